"""Chooses the node that is printed in place of another: it hides wrappers and conversions, and uses plain maths."""

from collections.abc import Callable

from checker.terms.expr import Expr, Op
from checker.terms.idioms import plainer

Expand = Callable[[Expr], bool]

_NAMES = frozenset({Op.NAMED, Op.REF, Op.INPUT, Op.UNKNOWN})


class View:
    """Maps each node to the one that is shown for it, which has the same value."""

    def __init__(self, expand: Expand | None) -> None:
        self._expand = expand
        self._shown: dict[Expr, Expr] = {}

    def __call__(self, node: Expr) -> Expr:
        if node not in self._shown:
            shown = self._visible(node)
            while (better := plainer(shown, self._visible)) is not None:
                shown = self._visible(better)
            self._shown[node] = shown
        return self._shown[node]

    def _visible(self, node: Expr) -> Expr:
        while True:
            if node.op is Op.ENUM:
                node = node.args[1] if node.args[1].op is Op.LITERAL else node.args[0]
            elif self._hides(node):
                node = node.args[0]
            else:
                return node

    def _hides(self, node: Expr) -> bool:
        if node.op is Op.NAMED:
            return self._opens(node)
        if node.op is Op.MEASURED:
            return self._hides_unit(node)
        return node.op.is_transparent or node.op is Op.BARE or node.op is Op.ROUNDED

    def _opens(self, node: Expr) -> bool:
        return node.op is Op.NAMED and self._expand is not None and self._expand(node)

    def _hides_unit(self, node: Expr) -> bool:
        """A name stands for its physical value, so only numbers show a unit."""
        inner = node.args[0]
        while self._opens(inner) or inner.op is Op.GUARD:
            inner = inner.args[0]
        if inner.op is Op.LITERAL:
            return False
        return inner.op in _NAMES or inner.op is Op.BARE or node.data.scale == 1
