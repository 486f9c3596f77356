"""Bound the variables of a loop by running it on intervals, until they no longer grow.

In `i = 0; while i < n: i += 4` with `n` up to 100, `i` is at most 99 in the body, and so at most 103 at the end. An end
that keeps moving is given up, and then found again from the test.
"""

from __future__ import annotations

import math
from collections.abc import Callable, Sequence
from functools import reduce
from typing import Any, NamedTuple

from checker.terms.domain import Domain
from checker.terms.expr import Op
from checker.terms.floats import rounded_range
from checker.terms.interval import EVERYTHING, NOT_NEGATIVE, Interval
from checker.terms.memo import per_run
from checker.terms.routine import Routine

TRUTH = Interval(0, 1)


class Ranges(NamedTuple):
    """The range of each variable wherever the loop makes its test, and where the test holds."""

    anywhere: tuple[Interval, ...]
    in_body: tuple[Interval, ...]


@per_run
def ranges_of(routine: Routine, arguments: tuple[Interval, ...]) -> Ranges:
    analysis = _Analysis(routine, arguments)
    found = analysis.settled(analysis.starts)
    if kept := analysis.kept():
        # A variable that may keep its value cannot find a lost end again, so it starts afresh beside the others.
        guess = tuple(analysis.starts[place] if place in kept else span for place, span in enumerate(found))
        found = tuple(map(Interval.__and__, found, analysis.settled(guess, patience=2)))
    return Ranges(found, tuple(analysis.passing(found, routine.test)[: len(found)]))


def domain_within(sort: Domain, span: Interval) -> Domain:
    """The values of that sort which lie in the span. It is never empty."""
    span = span if sort.is_real else span.whole()
    if not sort.is_range or span.low > span.high:
        return sort
    low, high = (None if isinstance(end, float) else end for end in (span.low, span.high))
    return Domain(low, high, sort.step)


def _widened(old: Interval, new: Interval) -> Interval:
    low = old.low if new.low >= old.low else 0 if new.low >= 0 else -math.inf
    return Interval(low, old.high if new.high <= old.high else math.inf)


class _Analysis:
    def __init__(self, routine: Routine, arguments: tuple[Interval, ...]) -> None:
        self._routine, self._arguments = routine, arguments
        self._first_step = len(routine.sorts) + routine.arguments
        self.starts = arguments[: len(routine.sorts)]

    def settled(self, now: tuple[Interval, ...], patience: int = 0) -> tuple[Interval, ...]:
        """Ranges that hold the starts, and that no iteration leaves. An end may move `patience` times."""
        while True:
            following = self._following(now)
            wider = tuple(map(Interval.__or__ if patience > 0 else _widened, now, following))
            if wider == now:
                return tuple(map(Interval.__and__, now, following))
            now, patience = wider, patience - 1

    def kept(self) -> set[int]:
        """The variables whose next value may be their own."""
        passed_on: list[set[int]] = [{slot} for slot in range(self._first_step)]
        for op, _, used in self._routine.steps:
            arms = used[1:] if op is Op.ITE else used if op.is_extremum or op is Op.LOOP else ()
            passed_on.append(set().union(*(passed_on[slot] for slot in arms)))
        return {place for place, slot in enumerate(self._routine.following) if place in passed_on[slot]}

    def _following(self, now: tuple[Interval, ...]) -> tuple[Interval, ...]:
        routine = self._routine
        slots = self.passing(now, routine.test, routine.completes, wanted=routine.following)
        ends = (slots[slot] | start for slot, start in zip(routine.following, self.starts, strict=True))
        return tuple(end if sort.is_real else end.whole() for end, sort in zip(ends, routine.sorts, strict=True))

    def passing(self, now: tuple[Interval, ...], *tests: int, wanted: Sequence[int] = ()) -> list[Any]:
        """The ranges of the variables and the wanted slots, in an iteration in which the tests hold."""
        compared = [it for test in tests for it in self._comparisons(test, holds=True)]
        slots = self._evaluated(now, [slot for _, *pair in compared for slot in pair], {})
        limits: dict[int, Interval] = {}
        for op, left, right in compared:
            for relation, slot, other in ((op, left, right), (op.mirrored, right, left)):
                is_whole = slot < len(now) and not self._routine.sorts[slot].is_real
                span = _limited(limits.get(slot, slots[slot]), relation, slots[other], is_whole)
                if span.low <= span.high:
                    limits[slot] = span
        return self._evaluated(tuple(limits.get(slot, span) for slot, span in enumerate(now)), wanted, limits)

    def _comparisons(self, slot: int, holds: bool) -> list[tuple[Op, int, int]]:
        if slot < self._first_step:
            return []
        op, _, slots = self._routine.steps[slot - self._first_step]
        if op is Op.NOT or op is (Op.AND if holds else Op.OR):
            return [it for part in slots for it in self._comparisons(part, holds != (op is Op.NOT))]
        return [(op if holds else op.negated, slots[0], slots[1])] if op.is_comparison else []

    def _evaluated(self, now: tuple[Interval, ...], wanted: Sequence[int], limits: dict[int, Interval]) -> list[Any]:
        steps, needed = list(enumerate(self._routine.steps, self._first_step)), set(wanted)
        for slot, (op, _, used) in reversed(steps):
            if slot in needed and not op.is_condition:
                needed.update(used[1:] if op is Op.ITE else used)
        slots: list[Any] = [*now, *self._arguments]
        for slot, (op, data, used) in steps:
            span = _after(op, data, [slots[it] for it in used]) if slot in needed else None
            slots.append(span & limits[slot] if span and slot in limits and _meet(span, limits[slot]) else span)
        return slots


def _meet(one: Interval, other: Interval) -> bool:
    return one.low <= other.high and other.low <= one.high


def _limited(span: Interval, op: Op, other: Interval, is_whole: bool) -> Interval:
    if op is Op.NE:
        is_point = is_whole and other.low == other.high
        return Interval(
            span.low + (is_point and span.low == other.low), span.high - (is_point and span.high == other.low)
        )
    if op is Op.GT or op is Op.GE:
        return -_limited(-span, op.mirrored, -other, is_whole)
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
    Op.ITE: lambda _, *arms: reduce(Interval.__or__, arms),
    Op.SQRT: lambda _: NOT_NEGATIVE,
    Op.SHIFT_LEFT: _shifted_left,
    Op.SHIFT_RIGHT: _shifted_right,
    Op.BIT_AND: lambda *spans: next((Interval(0, it.high) for it in spans if it.low >= 0), EVERYTHING),
}


def _after(op: Op, data: Any, spans: list[Any]) -> Any:
    """The range of an operation's result. For an inner loop, that of each of its variables."""
    if op.is_condition:
        return TRUTH
    if op is Op.LOOP:
        if isinstance(data, Routine):
            return ranges_of(data, tuple(spans)).anywhere
        return spans[0][data] if isinstance(data, int) else TRUTH
    if op is Op.WRAP:
        whole = Interval(data.low, data.high)
        return spans[0] if spans[0] & whole == spans[0] else whole
    if op is Op.ROUNDED:
        return rounded_range(spans[0], data)
    return _OPERATIONS[op](*spans) if op in _OPERATIONS else EVERYTHING
