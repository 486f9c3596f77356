"""Bound the variables of a loop by running it on intervals, until they no longer grow.

In `i = 0; while i < n: i += 4` with `n` up to 100, `i` is at most 99 in the body, and so at most 103 at the end. An end
that keeps moving is given up, and then found again from the test. A loop that counts down from a small start is also
run one iteration at a time, which bounds the counter even if the test never compares it. A counter that is always a
multiple of 256 is at least 256 where it is above 0.
"""

from __future__ import annotations

import math
from collections.abc import Iterator, Sequence
from typing import Any, NamedTuple

from checker.terms.domain import Domain
from checker.terms.expr import Op
from checker.terms.interval import Interval
from checker.terms.memo import per_run
from checker.terms.range_operations import ALWAYS, NEVER, TRUTH, limited, range_after, truth_of
from checker.terms.routine import Routine

MAX_COUNTDOWN_OPERATIONS = 20_000
_GIVES_WHOLE = frozenset({Op.FLOOR_DIV, Op.TRUNC_DIV, Op.FLOOR, Op.CEIL, Op.TRUNC, Op.ROUND})
_KEEPS_WHOLE = frozenset({Op.ADD, Op.SUB, Op.MUL, Op.NEG, Op.MIN, Op.MAX, Op.MOD, Op.TRUNC_MOD, Op.WRAP, Op.ITE})
_KEEPS_UNIT = frozenset({Op.ADD, Op.SUB, Op.NEG, Op.MIN, Op.MAX, Op.WRAP, Op.ITE})

Spans = tuple[Interval, ...]


class Ranges(NamedTuple):
    """The range of each variable wherever the loop makes its test, and where the test holds."""

    anywhere: Spans
    in_body: Spans


@per_run
def ranges_of(routine: Routine, arguments: Spans, units: tuple[int, ...] = ()) -> Ranges:
    """`units` has a divisor of each argument, or 1 if none is known."""
    analysis = _Analysis(routine, arguments, units)
    found = analysis.settled(analysis.starts)
    if analysis.may_wrap(found):
        # A range that was given up wraps around, and stays lost. One found with no wrap-arounds may hold with them too.
        guess = _Analysis(routine, arguments, units, wraps=False).settled(analysis.starts)
        found = _common(found, analysis.settled(guess))
    if kept := analysis.kept():
        # A variable that may keep its value cannot find a lost end again, so it starts afresh beside the others.
        guess = tuple(analysis.starts[place] if place in kept else span for place, span in enumerate(found))
        found = _common(found, analysis.settled(guess, patience=2))
    found = _common(found, analysis.counted_down(found))
    return Ranges(found, tuple((analysis.passing(found, routine.test) or found)[: len(found)]))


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


def _common(one: Spans, other: Spans) -> Spans:
    return tuple(map(Interval.__and__, one, other))


def _joined(one: Spans, other: Spans) -> Spans:
    return tuple(map(Interval.__or__, one, other))


def _units_of_slots(routine: Routine, arguments: Sequence[int]) -> list[int]:
    """For each slot, what divides its value in every iteration."""
    variables = list(arguments[: len(routine.sorts)])
    while True:
        units = [*variables, *arguments]
        for op, data, used in routine.steps:
            operands = [units[it] for it in (used[1:] if op is Op.ITE else used)]
            modulus = [1 << data.bits] if op is Op.WRAP else []
            units.append(math.gcd(*operands, *modulus) if op in _KEEPS_UNIT else 1)
        following = [math.gcd(unit, units[slot]) for unit, slot in zip(variables, routine.following, strict=True)]
        if following == variables:
            return units
        variables = following


def _multiples(span: Interval, unit: int) -> Interval:
    """The range of the multiples of `unit` in the span."""
    if unit < 2:
        return span
    low = span.low if isinstance(span.low, float) else -(-span.low // unit) * unit
    return Interval(low, span.high if isinstance(span.high, float) else span.high // unit * unit)


class _Analysis:
    """Without `wraps`, every integer type is taken to be wide enough, so the ranges are only a guess."""

    def __init__(self, routine: Routine, arguments: Spans, units: Sequence[int], *, wraps: bool = True) -> None:
        self._routine, self._arguments, self._wraps = routine, arguments, wraps
        self._first_step = len(routine.sorts) + routine.arguments
        self._steps = dict(enumerate(routine.steps, self._first_step))
        self.starts = arguments[: len(routine.sorts)]
        self._is_whole = [not it.is_real for it in routine.sorts]
        self._is_whole += [it.low == it.high and it == it.whole() for it in arguments]
        for op, _, used in routine.steps:
            are_whole = all(self._is_whole[it] for it in (used[1:] if op is Op.ITE else used))
            self._is_whole.append(op in _GIVES_WHOLE or (op in _KEEPS_WHOLE and are_whole))
        self._units = _units_of_slots(routine, units or [1] * len(arguments))

    def settled(self, now: Spans, patience: int = 0) -> Spans:
        """Ranges that hold the starts, and that no iteration leaves. An end may move `patience` times."""
        while True:
            following = _joined(self.starts, self._following(now) or self.starts)
            wider = _joined(now, following) if patience > 0 else tuple(map(_widened, now, following))
            if wider == now:
                return _common(now, following)
            now, patience = wider, patience - 1

    def may_wrap(self, now: Spans) -> bool:
        wraps = [slot for slot, step in self._steps.items() if step.op is Op.WRAP]
        slots = self._evaluated(now, wraps, {})
        return any(slots[it] != slots[self._steps[it].slots[0]] for it in wraps)

    def counted_down(self, known: Spans) -> Spans:
        """The ranges of all iterations, if the loop ends before a countdown passes 0. Otherwise, those known."""
        now = seen = self.starts
        affordable = MAX_COUNTDOWN_OPERATIONS // self._routine.size
        for _ in range(max((it for it in self._countdowns(known) if it <= affordable), default=0)):
            if (following := self._following(now)) is None:
                return seen
            now, seen = following, _joined(seen, following)
        return known

    def _countdowns(self, known: Spans) -> Iterator[int]:
        """For each variable that falls by a constant, and may yet reach 0 or wrap, the tests until it has passed 0."""
        for place, slot in enumerate(self._routine.following):
            while (step := self._steps.get(slot)) and step.op is Op.WRAP:
                slot = step.slots[0]
            if step and step.op in (Op.ADD, Op.SUB) and step.slots[0] == place:
                if not 0 <= (argument := step.slots[1] - len(known)) < len(self._arguments):
                    continue
                pace = (self._arguments[argument] if step.op is Op.SUB else -self._arguments[argument]).low
                start = self.starts[place].high
                if pace > 0 and start < math.inf and (known[place].low < 0 or known[place].high > start):
                    yield int(start // pace) + 2

    def kept(self) -> set[int]:
        """The variables whose next value may be their own."""
        passed_on: list[set[int]] = [{slot} for slot in range(self._first_step)]
        for op, _, used in self._routine.steps:
            arms = used[1:] if op is Op.ITE else used if op.is_extremum or op is Op.LOOP else ()
            passed_on.append(set().union(*(passed_on[slot] for slot in arms)))
        return {place for place, slot in enumerate(self._routine.following) if place in passed_on[slot]}

    def _following(self, now: Spans) -> Spans | None:
        """None if no iteration completes."""
        routine = self._routine
        if (slots := self.passing(now, routine.test, routine.completes, wanted=routine.following)) is None:
            return None
        ends = zip(routine.following, routine.sorts, strict=True)
        return tuple(
            slots[slot] if sort.is_real else _unless_empty(slots[slot].whole(), slots[slot]) for slot, sort in ends
        )

    def passing(self, now: Spans, *tests: int, wanted: Sequence[int] = ()) -> list[Any] | None:
        """The ranges of the variables and the wanted slots, in an iteration in which the tests hold, if they can."""
        slots = self._evaluated(now, tests, {})
        if any(slots[test] == NEVER for test in tests):
            return None
        limits: dict[int, Interval] = {}
        for test in tests:
            for op, slot, other in self._comparisons(test, holds=True):
                span = limited(limits.get(slot, slots[slot]), op, slots[other], self._is_whole[slot])
                self._limit(slot, span, slots, limits)
        return self._evaluated(tuple(limits.get(slot, span) for slot, span in enumerate(now)), wanted, limits)

    def _limit(self, slot: int, span: Interval, slots: list[Any], limits: dict[int, Interval]) -> None:
        """Note a slot's range, and what follows for the terms of a sum: `i + 4 < 100` bounds `i`."""
        pending = [(slot, span)]
        while pending:
            slot, span = pending.pop()
            span = _multiples(span & limits.get(slot, slots[slot]), self._units[slot])
            if span.low > span.high or span == limits.get(slot, slots[slot]):
                continue
            is_first = slot not in limits
            limits[slot] = span
            if not is_first or slot not in self._steps:
                continue
            op, _, used = self._steps[slot]
            if op is Op.WRAP and slots[slot] is slots[used[0]]:
                pending.append((used[0], span))
            elif op is Op.ADD:
                pending += [(used[0], span - slots[used[1]]), (used[1], span - slots[used[0]])]
            elif op is Op.SUB:
                pending += [(used[0], span + slots[used[1]]), (used[1], slots[used[0]] - span)]

    def _comparisons(self, slot: int, holds: bool) -> list[tuple[Op, int, int]]:
        """Those that follow from the condition, each from both sides."""
        if slot < self._first_step:
            return []
        op, _, slots = self._steps[slot]
        if op is Op.NOT or op is (Op.AND if holds else Op.OR):
            return [it for part in slots for it in self._comparisons(part, holds != (op is Op.NOT))]
        if not op.is_comparison:
            return []
        op = op if holds else op.negated
        return [(op, slots[0], slots[1]), (op.mirrored, slots[1], slots[0])]

    def _evaluated(self, now: Spans, wanted: Sequence[int], limits: dict[int, Interval]) -> list[Any]:
        """For an inner loop, a slot has the range of each of its variables."""
        needed = set(wanted)
        for slot, step in reversed(self._steps.items()):
            if slot in needed:
                needed.update(step.slots)
        slots: list[Any] = [*now, *self._arguments]
        for slot in self._steps:
            span = self._after(slot, slots) if slot in needed else None
            slots.append(_unless_empty(span & limits[slot], span) if span and slot in limits else span)
        return slots

    def _after(self, slot: int, slots: list[Any]) -> Any:
        op, data, used = self._steps[slot]
        if op is Op.ITE:
            test = truth_of(slots[used[0]])
            then, otherwise = (
                self._arm(used[0], holds, arm, slots) for holds, arm in ((True, used[1]), (False, used[2]))
            )
            return then if test == ALWAYS else otherwise if test == NEVER else then | otherwise
        spans = [slots[it] for it in used]
        if op is Op.LOOP:
            if isinstance(data, Routine):
                return ranges_of(data, tuple(spans)).anywhere
            return spans[0][data] if isinstance(data, int) else TRUTH
        if op.is_division and self._is_whole[used[1]] and spans[1].low == 0 < spans[1].high:
            least = max(self._units[used[1]], 1)
            spans[1] = Interval(least, max(spans[1].high, least))  # A quotient by 0 has no value.
        return spans[0] if op is Op.WRAP and not self._wraps else range_after(op, data, spans)

    def _arm(self, test: int, holds: bool, arm: int, slots: list[Any]) -> Interval:
        """Its range where it is chosen: `1 if x == 0 else x` is never 0."""
        span: Interval = slots[arm]
        for op, slot, other in self._comparisons(test, holds):
            if slot == arm:
                span = _unless_empty(limited(span, op, slots[other], self._is_whole[arm]), span)
        return span


def _unless_empty(span: Interval, otherwise: Interval) -> Interval:
    return span if span.low <= span.high else otherwise
