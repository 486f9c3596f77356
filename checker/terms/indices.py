"""Finds the free indices of an expression: `i` is free in `i * n`, but not in the sum of `i * n` over `i`."""

from checker.terms.expr import Expr, Op
from checker.terms.loop import LoopForm
from checker.terms.walk import operands, postorder


class FreeIndices:
    """Gives the names of the indices and loop variables that a node reads and does not bind. It remembers each node."""

    def __init__(self) -> None:
        self._free: dict[Expr, frozenset[str]] = {}

    def __call__(self, expr: Expr) -> frozenset[str]:
        free = self._free
        for node in postorder(expr, children=lambda it: () if it in free else it.args):
            if node in free:
                continue
            if node.op is Op.SUM:
                term, index, first, last = (free[arg] for arg in node.args)
                free[node] = (term - index) | first | last
            elif node.op is Op.LOOP:
                bound = {it.data.name for it in LoopForm.of(node).states}
                free[node] = frozenset().union(*(free[arg] for arg in operands(node))) - bound
            elif node.op is Op.STATE:
                free[node] = frozenset([node.data.name])
            else:
                free[node] = frozenset([node.data] if node.op is Op.INDEX else []).union(
                    *map(free.__getitem__, node.args)
                )
        return free[expr]
