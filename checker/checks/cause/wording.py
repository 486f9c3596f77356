"""Describe in a few words how a wrong part of an expression differs from the right one."""

from collections.abc import Callable, Collection
from contextlib import suppress
from functools import reduce
from typing import NamedTuple

from checker.terms.expr import Expr, ExpressionError, Op, apply, literal
from checker.terms.facts import Sort, constant_value, same, simplified, sort_of
from checker.terms.printing.text import show
from checker.terms.printing.view import Expand
from checker.terms.walk import operands

MAX_QUOTED_LENGTH = 90
MAX_CHAIN = 64

_SIGNS = {
    Op.LT: "<",
    Op.LE: "<=",
    Op.GT: ">",
    Op.GE: ">=",
    Op.EQ: "==",
    Op.NE: "!=",
    Op.AND: "and",
    Op.OR: "or",
    Op.ADD: "+",
    Op.SUB: "-",
    Op.MUL: "*",
    Op.DIV: "/",
    Op.FLOOR_DIV: "//",
    Op.TRUNC_DIV: "/",
    Op.MOD: "%",
    Op.TRUNC_MOD: "%",
    Op.MIN: "min",
    Op.MAX: "max",
    Op.SHIFT_LEFT: "<<",
    Op.SHIFT_RIGHT: ">>",
    Op.BIT_AND: "&",
    Op.BIT_OR: "|",
    Op.BIT_XOR: "^",
}
ROUNDS_DOWN = "rounds down"
_ROUNDING = {
    **dict.fromkeys((Op.FLOOR, Op.FLOOR_DIV, Op.TRUNC, Op.TRUNC_DIV, Op.ALIGN_DOWN), ROUNDS_DOWN),
    **dict.fromkeys((Op.CEIL, Op.ALIGN_UP), "rounds up"),
    Op.ROUND: "rounds to the nearest",
}


class _Link(NamedTuple):
    """A term with its sign, or a factor with its exponent."""

    expr: Expr
    direction: int


_Join = Callable[[list[_Link]], Expr]


class Difference(NamedTuple):
    """`surplus` is set if one side only has a part too many: that part, on the wrong side or the right one."""

    words: str
    surplus: tuple[Expr | None, Expr | None] | None = None


class Wording:
    """`other` names the right side, as in "the rule"; `its_ops` are the operations that it has."""

    def __init__(self, other: str, its_ops: Collection[Op], expand: Expand) -> None:
        self._other = other
        self._its_ops = its_ops
        self._expand = expand

    def difference(self, wrong: Expr, right: Expr, *, divides: bool = False) -> Difference:
        """`divides` says that the part stands in a divisor, so that a factor of it counts inversely."""
        ours, theirs = self._bare(wrong), self._bare(right)
        with suppress(ExpressionError):
            if words := self._operation(ours, theirs):
                return Difference(words)
            varies = constant_value(wrong) is None or constant_value(right) is None
            if varies and constant_value(wrong) not in (0, 1) and {sort_of(wrong), sort_of(right)} == {Sort.NUMBER}:
                for difference in (self._factors(wrong, right, divides), self._terms(wrong, right)):
                    if difference.words:
                        return difference
        return Difference(self._contrast(wrong, right))

    def _operation(self, wrong: Expr, right: Expr) -> str:
        rounds, should = rounding_of(wrong), rounding_of(right)
        if wrong.op is Op.ADD and right.op is Op.CEIL and same(wrong, apply(Op.FLOOR, right.args[0]) + 1):
            return f"rounds down and adds 1 where {self._other} rounds up: one too many if the division is exact"
        if rounds != should and same(before_rounding(wrong), before_rounding(right)):
            return f"{rounds} where {self._other} {should}"
        if len(wrong.args) != len(right.args) or not all(map(same, operands(wrong), operands(right))):
            swapped = wrong.op is right.op and not wrong.op.is_comparison and wrong.args == right.args[::-1]
            return f"the operands of `{_SIGNS[wrong.op]}` are swapped" if swapped and wrong.op in _SIGNS else ""
        if wrong.op is right.op or wrong.op not in _SIGNS or right.op not in _SIGNS:
            return ""
        verb = "has" if right.op in self._its_ops else "needs"
        return f"`{_SIGNS[wrong.op]}` where {self._other} {verb} `{_SIGNS[right.op]}`"

    def _factors(self, wrong: Expr, right: Expr, divides: bool) -> Difference:
        extra, missing = self._leftovers(wrong, right, Op.MUL, Op.DIV)
        if extra and missing:
            return Difference(self._exchange(extra, missing, wrong, right, _product))
        links = [_Link(link.expr, -link.direction if divides else link.direction) for link in extra or missing]
        return self._surplus("factor", bool(extra), links, _product)

    def _terms(self, wrong: Expr, right: Expr) -> Difference:
        extra, missing = self._leftovers(wrong, right, Op.ADD, Op.SUB)
        if not (extra and missing):
            return self._surplus("term", bool(extra), extra or missing, _sum)
        gap = wrong - right
        is_offset = constant_value(gap) is not None and constant_value(wrong) is None
        offset = f"off by {show(simplified(gap))}" if is_offset else ""
        return Difference(self._exchange(extra, missing, wrong, right, _sum) or offset)

    def _exchange(self, extra: list[_Link], missing: list[_Link], wrong: Expr, right: Expr, join: _Join) -> str:
        """Words for what is left of each side, if something has cancelled."""
        ours, theirs = join(extra), join(missing)
        return "" if same(ours, wrong) and same(theirs, right) else self._contrast(ours, theirs)

    def _surplus(self, noun: str, is_extra: bool, links: list[_Link], join: _Join) -> Difference:
        text = self._quote(join(links)) if links else ""
        if not text:
            return Difference("")
        surplus = (links[0].expr, None) if is_extra else (None, links[0].expr)
        return Difference(f"{'extra' if is_extra else 'missing'} {noun} {text}", surplus if len(links) == 1 else None)

    def _contrast(self, wrong: Expr, right: Expr) -> str:
        ours, theirs = self._quote(wrong), self._quote(right)
        return f"`{ours}` where {self._other} has `{theirs}`" if ours and theirs and ours != theirs else ""

    def _quote(self, part: Expr) -> str:
        texts = (show(part, expand=self._expand), show(part))
        return next((text for text in texts if len(text) <= MAX_QUOTED_LENGTH), "")

    def _leftovers(self, wrong: Expr, right: Expr, join: Op, undo: Op) -> tuple[list[_Link], list[_Link]]:
        """Names are opened only where that lets more cancel."""
        attempts = (
            _cancel(self._chain(wrong, join, undo, opens), self._chain(right, join, undo, opens))
            for opens in (self._expand, lambda _: True)
        )
        return min(attempts, key=lambda left: (all(left), len(left[0]) + len(left[1])))

    def _chain(self, expr: Expr, join: Op, undo: Op, opens: Expand) -> list[_Link]:
        links: list[_Link] = []
        pending = [_Link(expr, 1)]
        while pending:
            link = pending.pop()
            node = self._bare(link.expr, opens)
            if node.op in (join, undo) and len(links) + len(pending) < MAX_CHAIN:
                pending.append(_Link(node.args[1], link.direction * (1 if node.op is join else -1)))
                pending.append(_Link(node.args[0], link.direction))
            elif constant_value(node) != int(join is Op.MUL):
                links.append(link)
        return links

    def _bare(self, node: Expr, opens: Expand | None = None) -> Expr:
        while (
            (node.op.is_transparent and node.op is not Op.NAMED)
            or (node.op is Op.NAMED and (opens or self._expand)(node))
            or (node.op.is_unit_conversion and node.data.scale == 1)
        ):
            node = node.args[0]
        return node


def rounding_of(node: Expr) -> str:
    return _ROUNDING.get(node.op, "does not round")


def before_rounding(node: Expr) -> Expr:
    if node.op in (Op.FLOOR_DIV, Op.TRUNC_DIV):
        return node.args[0] / node.args[1]
    return node.args[0] if node.op in _ROUNDING else node


def _cancel(ours: list[_Link], theirs: list[_Link]) -> tuple[list[_Link], list[_Link]]:
    extra, missing = [], list(theirs)
    for link in ours:
        twin = next((it for it in missing if it.direction == link.direction and same(it.expr, link.expr)), None)
        if twin is None:
            extra.append(link)
        else:
            missing.remove(twin)
    return extra, missing


def _product(links: list[_Link]) -> Expr:
    above, below = ([link.expr for link in links if link.direction == direction] for direction in (1, -1))
    top = reduce(Expr.__mul__, above or [literal(1)])
    return top / reduce(Expr.__mul__, below) if below else top


def _sum(links: list[_Link]) -> Expr:
    first, *rest = links
    total = first.expr if first.direction > 0 else -first.expr
    for link in rest:
        total = total + link.expr if link.direction > 0 else total - link.expr
    return total
