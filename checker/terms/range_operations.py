"""The range of an operation's result, from the ranges of its operands. A condition's range lies within 0 and 1."""

from __future__ import annotations

import math
from collections.abc import Callable, Sequence
from typing import Any

from checker.terms.expr import Op
from checker.terms.floats import rounded_range
from checker.terms.interval import EVERYTHING, NOT_NEGATIVE, Interval

TRUTH, NEVER, ALWAYS = Interval(0, 1), Interval(0, 0), Interval(1, 1)


def range_after(op: Op, data: Any, spans: Sequence[Interval]) -> Interval:
    if op.is_comparison:
        return NEVER if _excludes(op, *spans) else ALWAYS if _excludes(op.negated, *spans) else TRUTH
    if op is Op.NOT:
        return ALWAYS - truth_of(spans[0])
    if op is Op.AND or op is Op.OR:
        return _OPERATIONS[Op.MIN if op is Op.AND else Op.MAX](*map(truth_of, spans))
    if op.is_condition:
        return TRUTH
    if op is Op.WRAP:
        whole = Interval(data.low, data.high)
        return spans[0] if spans[0] & whole == spans[0] else whole
    if op is Op.ROUNDED:
        return rounded_range(spans[0], data)
    return _OPERATIONS[op](*spans) if op in _OPERATIONS else EVERYTHING


def truth_of(span: Interval) -> Interval:
    return NEVER if span == NEVER else TRUTH if 0 in span else ALWAYS


def _excludes(op: Op, left: Interval, right: Interval) -> bool:
    if op is Op.GT or op is Op.GE:
        return _excludes(op.mirrored, right, left)
    if op is Op.NE:
        return left.low == left.high == right.low == right.high
    if op is Op.EQ:
        return left.high < right.low or right.high < left.low
    return left.low >= right.high if op is Op.LT else left.low > right.high


def limited(span: Interval, op: Op, other: Interval, is_whole: bool) -> Interval:
    """The part of the span that can stand in that relation to some value of the other. It may be empty."""
    if op is Op.NE:
        is_point = is_whole and other.low == other.high
        return Interval(
            span.low + (is_point and span.low == other.low), span.high - (is_point and span.high == other.low)
        )
    if op is Op.GT or op is Op.GE:
        return -limited(-span, op.mirrored, -other, is_whole)
    if op is Op.EQ:
        return span & other
    high = -(-other).floored().low - 1 if op is Op.LT and is_whole else other.high
    return span & Interval(-math.inf, high)


def _truncated(span: Interval) -> Interval:
    down, up = span.floored(), -(-span).floored()
    return Interval(down.low if span.low >= 0 else up.low, down.high if span.high >= 0 else up.high)


def _quotient(dividend: Interval, divisor: Interval) -> Interval:
    return dividend * divisor.reciprocal()


def _remainder(dividend: Interval, divisor: Interval) -> Interval:
    most = abs(divisor).high
    return Interval(0, min(most, dividend.high)) if min(dividend.low, divisor.low) >= 0 else Interval(-most, most)


def _shifted_left(value: Interval, count: Interval) -> Interval:
    return value * Interval(1, 2 ** math.ceil(max(count.high, 0)) if count.high <= 128 else math.inf)


def _shifted_right(value: Interval, count: Interval) -> Interval:
    return _quotient(value, Interval(2 ** math.floor(min(max(count.low, 0), 128)), math.inf)).floored()


_OPERATIONS: dict[Op, Callable[..., Interval]] = {
    Op.ADD: Interval.__add__,
    Op.SUB: Interval.__sub__,
    Op.MUL: Interval.__mul__,
    Op.NEG: Interval.__neg__,
    Op.ABS: Interval.__abs__,
    Op.DIV: _quotient,
    Op.FLOOR_DIV: lambda a, b: _quotient(a, b).floored(),
    Op.TRUNC_DIV: lambda a, b: _truncated(_quotient(a, b)),
    Op.MOD: _remainder,
    Op.TRUNC_MOD: _remainder,
    Op.FLOOR: Interval.floored,
    Op.CEIL: lambda a: -(-a).floored(),
    Op.TRUNC: _truncated,
    Op.ROUND: lambda a: a.floored() | -(-a).floored(),
    Op.MIN: lambda *spans: Interval(min(it.low for it in spans), min(it.high for it in spans)),
    Op.MAX: lambda *spans: Interval(max(it.low for it in spans), max(it.high for it in spans)),
    Op.SQRT: lambda _: NOT_NEGATIVE,
    Op.SHIFT_LEFT: _shifted_left,
    Op.SHIFT_RIGHT: _shifted_right,
    Op.BIT_AND: lambda *spans: next((Interval(0, it.high) for it in spans if it.low >= 0), EVERYTHING),
}
