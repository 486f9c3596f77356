"""Restate the idioms of code as a design would: `(n + 15) // 16 * 16` is `align_up(n, 16)`."""

from collections.abc import Iterator

from checker.prover.portfolio import surely
from checker.terms.expr import Expr, Op, apply, literal
from checker.terms.facts import Sort, constant_value, sort_of
from checker.terms.walk import postorder, rewrite, unwrapped


class Restater:
    """Keeps the parts that expressions share. Nothing wraps around where `allowed` holds."""

    def __init__(self, allowed: Expr) -> None:
        self._allowed = allowed
        self._done: dict[Expr, Expr] = {}

    def __call__(self, expr: Expr) -> Expr:
        return rewrite(expr, lambda node: self(node.args[0]) if node.op is Op.GUARD else None, self._finish, self._done)

    def _finish(self, original: Expr, node: Expr) -> Expr:
        if node.op is Op.WRAP:
            return node.args[0]
        node = _without_enums(node)
        if node.op in (Op.AND, Op.OR):
            # Not under `allowed`, which would make every part of an assumption equal to the whole.
            return next((part for part in node.args if surely(apply(Op.EQ, part, node))), node)
        while better := next((it for it in _candidates(node) if surely(apply(Op.EQ, it, node), self._allowed)), None):
            node = better
        return node


def _without_enums(node: Expr) -> Expr:
    """A member is its name beside a string, and its number beside a number."""
    if node.op in (Op.ITE, Op.NAMED) or not any(it.op is Op.ENUM for arg in node.args for it in _outcomes(arg)):
        return node
    outcomes = [it for arg in node.args for it in _outcomes(arg) if it.op not in (Op.ITE, Op.NAMED, Op.ENUM)]
    by_name = any(sort_of(outcome) is Sort.TEXT for outcome in outcomes)

    def replace(part: Expr) -> Expr | None:
        return part.args[by_name] if part.op is Op.ENUM else None if part.op in (Op.ITE, Op.NAMED) else part

    return node.with_args(tuple(_without_cast(rewrite(arg, replace)) for arg in node.args))


def _outcomes(value: Expr) -> Iterator[Expr]:
    return postorder(value, children=lambda it: {Op.ITE: it.args[1:], Op.NAMED: it.args}.get(it.op, ()))


def _without_cast(value: Expr) -> Expr:
    """A number that is cast to an enum is a choice between its members, and else that number."""
    *_, last = (it for it in _outcomes(value) if it.op not in (Op.ITE, Op.NAMED))
    return last if last.op is Op.INPUT and surely(apply(Op.EQ, value, last)) else value


def _candidates(node: Expr) -> Iterator[Expr]:
    match node.op, node.args:
        case Op.TRUNC_DIV, args:
            yield apply(Op.FLOOR_DIV, *args)
        case Op.EQ | Op.NE, [left, right] if left.op is Op.LITERAL and right.op is not Op.LITERAL:
            yield apply(node.op, right, left)
        case Op.TRUNC_MOD, args:
            yield apply(Op.MOD, *args)
        case Op.FLOOR_DIV, [top, bottom]:
            yield from (apply(Op.CEIL, term / bottom) for term in _leading_terms(top))
        case Op.ALIGN_DOWN, [top, step]:
            yield from (apply(Op.ALIGN_UP, term, step) for term in _leading_terms(top))
        case Op.MUL, [count, _] if count.op is Op.CEIL and count.args[0].op is Op.DIV:
            yield apply(Op.ALIGN_UP, *count.args[0].args)
        case Op.MUL, [count, _] if count.op is Op.FLOOR_DIV:
            yield apply(Op.ALIGN_DOWN, *count.args)
        case Op.BIT_AND, [value, mask] if isinstance(bits := constant_value(mask), int) and bits:
            yield apply(Op.MOD, value, bits + 1) if bits & 1 else apply(Op.ALIGN_DOWN, value, bits & -bits)
        case Op.SHIFT_LEFT, [value, count] if value.op is Op.LITERAL and value.data == 1:
            yield apply(Op.POW, literal(2), count)
        case Op.ITE, [test, *arms] if {*map(unwrapped, unwrapped(test).args)} == {*map(unwrapped, arms)}:
            if all(sort_of(arm) is Sort.NUMBER for arm in arms):
                yield from (apply(op, *arms) for op in (Op.MIN, Op.MAX))


def _leading_terms(total: Expr) -> Iterator[Expr]:
    """`n + b` and `n`, for `n + b - 1`."""
    for _ in range(2):
        if total.op in (Op.ADD, Op.SUB):
            total = total.args[0]
            yield total
