"""What the values that code gets right say about where its fault is not."""

from collections.abc import Hashable, Iterable

from checker.terms.expr import Expr, Op
from checker.terms.walk import operands, postorder

_KEEP_SOME_BITS = frozenset({Op.BIT_AND, Op.MOD, Op.TRUNC_MOD, Op.WRAP})


class PassingSlice:
    def __init__(self, sound_values: Iterable[Expr]) -> None:
        self._nodes = set(postorder(*sound_values, children=_deciding_parts))
        self._sites = {site(node) for node in self._nodes}

    def is_sound(self, node: Expr) -> bool:
        """Whether it is part of a right value."""
        return node in self._nodes

    def ran_right_elsewhere(self, node: Expr) -> bool:
        """A helper that gives the right value at one call is seldom the fault at another: its arguments are."""
        return node not in self._nodes and site(node) in self._sites


def _deciding_parts(node: Expr) -> tuple[Expr, ...]:
    """A test or a remainder proves nothing of what it reads: the error may lie just in what it drops."""
    if node.op in _KEEP_SOME_BITS:
        return ()
    return node.args[1:] if node.op is Op.ITE else operands(node)


def site(node: Expr) -> Hashable:
    """What the nodes share that one operation in the source makes, each time that it runs."""
    return node.at, node.op, node.data if node.op is Op.NAMED else None
