"""What a reader should see in place of a node: no wrappers, and plain maths for the idioms of code."""

from collections.abc import Callable

from checker.terms.expr import Expr, Op, apply, literal

Expand = Callable[[Expr], bool]

_INVISIBLE = frozenset({Op.BRANCH, Op.GUARD, Op.WRAP, Op.BARE, Op.TO_FLOAT, Op.ROUNDED})
_OPPOSITE = {Op.LT: Op.GE, Op.LE: Op.GT, Op.GT: Op.LE, Op.GE: Op.LT, Op.EQ: Op.NE, Op.NE: Op.EQ}
_CONDITIONS = frozenset({*_OPPOSITE, Op.NOT, Op.AND, Op.OR})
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
            elif node.op in _INVISIBLE or self._opens(node) or (node.op is Op.MEASURED and self._hides_unit(node)):
                node = node.args[0]
            else:
                return node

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


def plainer(node: Expr, visible: Callable[[Expr], Expr]) -> Expr | None:
    """A more familiar spelling of the node, if there is one. `visible` looks through an operand's wrappers."""
    match node.op:
        case Op.NOT:
            inner = visible(node.args[0])
            if inner.op is Op.NOT and visible(inner.args[0]).op in _CONDITIONS:
                return inner.args[0]
            return apply(_OPPOSITE[inner.op], *inner.args) if inner.op in _OPPOSITE else None
        case Op.NEG:
            inner = visible(node.args[0])
            if inner.op is Op.FLOOR_DIV and (top := visible(inner.args[0])).op is Op.NEG:
                return apply(Op.CEIL, top.args[0] / inner.args[1])
        case Op.FLOOR_DIV:
            return apply(Op.FLOOR, node.args[0] / node.args[1])
        case Op.TRUNC_DIV:
            return apply(Op.TRUNC, node.args[0] / node.args[1])
        case Op.TRUNC_MOD:
            return node.args[0] - node.args[1] * apply(Op.TRUNC_DIV, *node.args)
        case Op.SHIFT_LEFT:
            return node.args[0] * apply(Op.POW, 2, node.args[1])
        case Op.SHIFT_RIGHT:
            return apply(Op.FLOOR_DIV, node.args[0], apply(Op.POW, 2, node.args[1]))
        case Op.ADD:
            right = visible(node.args[1])
            negative = right.op is Op.LITERAL and not isinstance(right.data, str) and right.data < 0
            return node.args[0] - literal(-right.data) if negative else None
        case Op.ITE:
            condition, then, otherwise = map(visible, node.args)
            return condition if then.data is True and otherwise.data is False and condition.op in _OPPOSITE else None
    return None
