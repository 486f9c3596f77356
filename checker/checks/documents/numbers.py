"""Work out which true values a written number may stand for, allowing for its rounding and its unit.

`16.8 MB` is a right way to write any size from about 16.75 MB to 16.85 MB. Such an interval is a `Window`.
"""

from __future__ import annotations

import math
import re
from collections.abc import Callable, Collection, Iterator
from fractions import Fraction
from itertools import combinations, product
from typing import NamedTuple

from checker.design.edits import ROUGHLY
from checker.notation.numerals import last_place
from checker.notation.units import binary_twin
from checker.terms.domain import Number, tidy
from checker.terms.evaluate import Evaluator, value_at
from checker.terms.expr import Expr, Op, all_of, apply, measured
from checker.terms.interval import Interval
from checker.terms.unit import Unit
from checker.terms.walk import postorder, references, rewrite

FROM_OPERANDS = Fraction(2, 100)  # how far the rounding of its operands may move a result
_MAX_UNITS = 3


class Window(NamedTuple):
    """An interval of true values. It includes each end that is not open."""

    low: Number
    high: Number
    open_low: bool = False
    open_high: bool = False

    def meets(self, other: Window) -> bool:
        return not (self._is_below(other) or other._is_below(self))

    def _is_below(self, other: Window) -> bool:
        return self.high < other.low or (self.high == other.low and (self.open_high or other.open_low))

    def holds(self, value: Expr) -> Expr:
        if self.low == self.high:
            return apply(Op.EQ, value, self.low)
        above = apply(Op.GT if self.open_low else Op.GE, value, self.low)
        return all_of(above, apply(Op.LT if self.open_high else Op.LE, value, self.high))

    def within(self, limits: Window) -> Window:
        """The part that lies inside the limits, which include their ends."""
        low, high = max(self.low, limits.low), min(self.high, limits.high)
        return Window(low, high, self.open_low and low == self.low, self.open_high and high == self.high)

    def scaled(self, factor: Number) -> Window:
        return self._replace(low=tidy(self.low * factor), high=tidy(self.high * factor))

    def widened(self, share: Fraction) -> Window:
        """The window, widened by a share of the larger magnitude of its ends."""
        ends = [end * factor for end in (self.low, self.high) for factor in (1 - share, 1 / (1 - share))]
        return Window(min(ends), max(ends))


def windows(expr: Expr, *, rough: bool = False, is_constant: bool = False) -> list[Window]:
    """The physical values that the expression may stand for. Empty if it has no value."""
    exact = spread(expr)
    if exact is None:
        return []
    number = written_number(expr)
    if number is None:
        whole = [Window(math.floor(exact.low), math.floor(exact.high))] if has_open_division(expr) else []
        return [exact.widened(ROUGHLY) if rough else exact, *whole]
    value = exact_value(expr) or 0
    spelling, scale = number.spelling or "1", math.prod(unit.scale for unit in units_in(expr))
    step = Fraction(last_place(spelling)) * scale
    # Rounding reaches half a step either way, and truncation a whole step away from 0.
    below, above = (step if value <= 0 else step / 2), (step if value >= 0 else step / 2)
    found = [Window(value - below, value + above, value <= 0, value >= 0)]
    # `76,000` is rounded to thousands, but the zeros of `4000` and `180` are taken as exact.
    if is_constant:
        found = [found[0].within(Window(value, value).widened(ROUGHLY))]
    elif zeros := re.fullmatch(r"\d+[1-9](00+)(?:e\d+)?", spelling):
        half = 10 ** len(zeros[1]) * step / 2
        found.append(Window(value - half, value + half))
    return [*found, Window(value, value).widened(ROUGHLY)] if rough else found


def same_value(left: Expr, right: Expr, rough: bool = False) -> bool:
    """Whether two numeric sides agree. A lone number may be rounded from the other side."""
    if written_number(left) and not written_number(right):
        left, right = right, left
    if not rough and _is_a_step_short(right, of=left):
        return False
    theirs = windows(right, rough=rough)
    if written_number(right):
        return any(window.meets(value) for value in filter(None, [spread(left)]) for window in theirs)
    # One side may drop its remainder. If both could, `1/2 + 1/3` would be `2/5`.
    ours = windows(left)
    return any(one.meets(other) for one, other in (*product(ours[:1], theirs), *product(ours, theirs[:1])))


def _is_a_step_short(figure: Expr, of: Expr) -> bool:
    """As in `1.5 × 2 = 2`, which only the rounding of 1.5 and a truncation together would explain."""
    number, exact, written = written_number(figure), exact_value(of), exact_value(figure)
    if not (number and number.data and exact and written):
        return False
    share = Fraction(last_place(number.spelling or "1")) / Fraction(number.data)
    return share > 2 * FROM_OPERANDS and exact == written * (1 + share)


def written_number(expr: Expr) -> Expr | None:
    """The literal, if the expression is only that with a sign and a unit."""
    while expr.op in (Op.MEASURED, Op.NEG):
        expr = expr.args[0]
    return expr if expr.op is Op.LITERAL and expr.spelling else None


def exact_value(expr: Expr) -> Number | None:
    """The expression's value, or a very close approximation if that is irrational."""
    value = value_at(expr, {})
    if isinstance(value, Interval):
        return Fraction(value.low) if value.is_bounded else None
    return value if isinstance(value, (int, Fraction)) else None


def spread(expr: Expr) -> Window | None:
    """The value, allowing for the rounding of each decimal in it, as far as that may move a result."""

    def loosened(node: Expr) -> Expr | None:
        if node.op is Op.POW:
            return node.with_args((rewrite(node.args[0], loosened), node.args[1]))
        if not is_decimal(node):
            return None
        half = Fraction(last_place(node.spelling or "1"), 2)
        return Expr(Op.LITERAL, data=Interval(node.data - half, node.data + half))

    exact, loose = _as_window(value_at(expr, {})), _as_window(Evaluator({}).get(rewrite(expr, loosened)))
    if exact is None or loose is None:
        return exact
    slack = max(-exact.low, exact.high) * FROM_OPERANDS
    return loose.within(Window(exact.low - slack, exact.high + slack))


def _as_window(value: object) -> Window | None:
    if isinstance(value, Interval) and value.is_bounded:
        return Window(Fraction(value.low), Fraction(value.high))
    return Window(value, value) if isinstance(value, (int, Fraction)) else None


def is_decimal(node: Expr) -> bool:
    return node.op is Op.LITERAL and "." in (node.spelling or "")


def is_times_100(expr: Expr) -> bool:
    """Whether it has a factor of 100, which may turn a share into percent."""
    return any(node.op is Op.MUL and 100 in (it.data for it in node.args) for node in postorder(expr))


def has_open_division(expr: Expr) -> bool:
    """Whether it has a `/` with no rounding written around it."""

    def unrounded(node: Expr) -> tuple[Expr, ...]:
        return () if node.op.is_rounding or node.op.is_alignment or node.op is Op.FLOOR_DIV else node.args

    parts = postorder(expr, children=unrounded)
    return any(node.op is Op.DIV for node in parts)


def _is_amount(node: Expr) -> bool:
    return node.op is Op.MEASURED and node.args[0].op is not Op.REF


def units_in(expr: Expr) -> list[Unit]:
    """The units that are written in it. Those that its names bring are not."""
    return [node.data for node in postorder(expr) if _is_amount(node)]


def with_units(expr: Expr, change: Callable[[Unit], Unit | None]) -> Expr:
    """The expression with each written unit changed, or dropped where `change` gives None."""

    def changed(node: Expr, copy: Expr) -> Expr:
        if not _is_amount(node) or (unit := change(node.data)) is node.data:
            return copy
        return measured(copy.args[0], unit) if unit else copy.args[0]

    return rewrite(expr, finish=changed)


def without_units(expr: Expr) -> Expr:
    return with_units(expr, lambda unit: None)


def in_binary_units(expr: Expr, units: Collection[Unit] | None = None) -> Expr:
    """The expression with `MiB` for `MB` and so on, for these units or for all."""
    return with_units(expr, lambda unit: (binary_twin(unit) if units is None or unit in units else None) or unit)


def decimal_units(*exprs: Expr) -> Iterator[tuple[Unit, ...]]:
    """Each set of the written units that may have been meant as binary, the smallest first."""
    units = list(dict.fromkeys(unit for expr in exprs for unit in units_in(expr) if binary_twin(unit)))[:_MAX_UNITS]
    return (chosen for count in range(1, len(units) + 1) for chosen in combinations(units, count))


def binary_advice(units: Collection[Unit]) -> str:
    twins = {unit.spelling: twin.spelling for unit in units if (twin := binary_twin(unit))}
    return " and ".join(f"`{written}` is written for `{meant}`" for written, meant in twins.items())


def over_bare_numbers(expr: Expr) -> Expr:
    return rewrite(expr, lambda node: node.args[0] if node.op is Op.MEASURED and not _is_amount(node) else None)


def with_bare_limits(condition: Expr) -> Expr:
    """Read a bare number in a comparison, as in `t > 5`, in the unit of the name."""

    def changed(node: Expr, copy: Expr) -> Expr:
        is_bare = node.op.is_comparison and not units_in(copy) and not all(map(references, copy.args))
        return over_bare_numbers(copy) if is_bare else copy

    return rewrite(condition, finish=changed)
