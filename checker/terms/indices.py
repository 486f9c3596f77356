"""Finds the free indices of an expression: `i` is free in `i * n`, but not in the sum of `i * n` over `i`."""

from checker.terms.expr import Expr, Op
from checker.terms.walk import postorder


class FreeIndices:
    """Gives the names of the indices that a node reads and does not bind. It remembers each node."""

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
            else:
                free[node] = frozenset([node.data] if node.op is Op.INDEX else []).union(
                    *map(free.__getitem__, node.args)
                )
        return free[expr]
