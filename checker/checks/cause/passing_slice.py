"""Rule out lines as the cause of a mismatch, because they also compute values that are right.

    rows = ceil_div(n, 16)      # agrees with its formula
    cols = ceil_div(m, 8)       # does not

`ceil_div` gave the right value for `rows`, so the finding for `cols` points at the second call and not into the helper.
The operations behind the right values are known in fault localisation as the passing slice.
"""

from collections.abc import Hashable, Iterable

from checker.terms.expr import Expr, Op
from checker.terms.walk import operands, postorder

_KEEP_SOME_BITS = frozenset({Op.BIT_AND, Op.MOD, Op.TRUNC_MOD, Op.WRAP})


class PassingSlice:
    """The operations that the right values are computed from."""

    def __init__(self, sound_values: Iterable[Expr]) -> None:
        self._nodes = set(postorder(*sound_values, children=_deciding_parts))
        self._sites = {site(node) for node in self._nodes}

    def is_sound(self, node: Expr) -> bool:
        """Whether it is part of a right value."""
        return node in self._nodes

    def ran_right_elsewhere(self, node: Expr) -> bool:
        """Whether the same operation in the source is part of a right value at another call or iteration."""
        return node not in self._nodes and site(node) in self._sites


def _deciding_parts(node: Expr) -> tuple[Expr, ...]:
    """The operands that a right result vouches for. A test or a remainder drops information, and may hide an error."""
    if node.op in _KEEP_SOME_BITS:
        return ()
    return node.args[1:] if node.op is Op.ITE else operands(node)


def site(node: Expr) -> Hashable:
    """A key for an operation in the source, which is the same each time that it runs."""
    return node.at, node.op, node.data if node.op is Op.NAMED else None
