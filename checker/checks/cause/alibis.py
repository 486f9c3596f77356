"""What the values that code gets right say about where its fault is not."""

from collections.abc import Hashable, Iterable

from checker.terms.expr import COMPARISONS, Expr, Op
from checker.terms.walk import operands, postorder


class Alibis:
    def __init__(self, sound_values: Iterable[Expr]) -> None:
        self._nodes = set(postorder(*sound_values, children=operands))
        self._sites = {_site(node) for node in self._nodes}

    def is_sound(self, node: Expr) -> bool:
        """Whether it is part of a right value. A test proves nothing: its arms may agree just where it errs."""
        return node in self._nodes and node.op is not Op.BRANCH and node.op not in COMPARISONS

    def ran_right_elsewhere(self, node: Expr) -> bool:
        """A helper that gives the right value at one call is seldom the fault at another: its arguments are."""
        return node not in self._nodes and _site(node) in self._sites


def _site(node: Expr) -> Hashable:
    return node.at, node.op, node.data if node.op is Op.NAMED else None
