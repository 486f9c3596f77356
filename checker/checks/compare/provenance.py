"""Tell a value that is computed from a faulty operation from one that makes the same mistake again.

Both have one normal form, so only the lines tell them apart:

    rows = n // 16          # the fault
    area = rows * m         # inherits it
    size = n // 16 * m      # a fault of its own
"""

from collections.abc import Collection

from checker.design.model import Model
from checker.terms.expr import Expr, Op
from checker.terms.facts import constant_value
from checker.terms.location import Location
from checker.terms.normal.lower import lower
from checker.terms.walk import operands, postorder, unwrapped

_ARITHMETIC = frozenset({Op.ADD, Op.SUB, Op.MUL, Op.DIV, Op.FLOOR, Op.CEIL, Op.FLOOR_DIV})


def fed_by(model: Model, name: str) -> tuple[str, ...]:
    """The names whose formulas depend on this one, except those that code gives, which are compared by themselves."""
    anew = {given for other in model.readings for given in other.claims}
    return tuple(fed for fed in model.graph.affects(name) if fed not in anew)


class Provenance:
    """`wrong` is the faulty value, and `culprit` the line of its fault."""

    def __init__(self, wrong: Expr, culprit: Location, rule_files: Collection[str]) -> None:
        self._form, self._culprit, self._rule_files = lower(wrong), culprit, rule_files
        self._is_constant = constant_value(wrong) is not None
        core = unwrapped(wrong)
        self._carries: dict[Expr, bool] = {core: True} if self._is_code(core) else {}

    def carries(self, value: Expr) -> bool:
        """Whether the faulty operation is among those that make the value."""
        known = self._carries
        for node in postorder(value, children=lambda node: () if node in known else operands(node)):
            if node not in known:
                known[node] = node.at == self._culprit or any(known[arg] for arg in operands(node))
        return known[value]

    def is_copy(self, node: Expr) -> bool:
        """Whether other code computes the faulty value at this node."""
        return node.normal is self._form and self._is_code(unwrapped(node)) and not self.carries(node)

    def is_repeated_in(self, value: Expr) -> bool:
        """Whether the value makes the same mistake again. A number may equal a faulty constant by chance, so it counts
        only in a value that does not read that constant.
        """
        if self._is_constant and self.carries(value):
            return False
        return any(map(self.is_copy, postorder(value, children=operands)))

    def may_reach(self, value: Expr) -> bool:
        """Like `carries`, but also true if the value may have lost the faulty line. A constant that decides a branch,
        or the count of a loop in closed form, leaves no line in the value.
        """
        if self.carries(value):
            return True
        nodes = list(postorder(value, children=operands))
        has_lost_lines = self._is_constant or any(node.op in _ARITHMETIC and node.at is None for node in nodes)
        return has_lost_lines and not self.is_repeated_in(value)

    def _is_code(self, node: Expr) -> bool:
        return node.at is not None and node.at.path not in self._rule_files
