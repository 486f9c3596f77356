"""Turns a condition on one input into ranges of that input: `ceil(n / 16) == 2` holds for `n` from 17 to 32."""

from __future__ import annotations

from collections.abc import Callable, Iterable
from dataclasses import dataclass
from itertools import groupby

from checker.prover.bisection import last_alike
from checker.prover.portfolio import find
from checker.terms.conditions import is_met
from checker.terms.domain import Domain, Number, Scalar, tidy
from checker.terms.evaluate import value_at
from checker.terms.expr import TRUE, Expr, Op, all_of, any_of, apply, negate
from checker.terms.walk import postorder, written_inputs

MAX_INTERVALS = 16
MAX_SHOWN_RUNS = 3
ENUMERATED_FIRST = 256  # values; trying so few is quicker than asking the prover
ENUMERATED_AT_MOST = 2**17


@dataclass(frozen=True)
class Runs:
    """The first and last value of each unbroken run; None where it has no end.

    If `until` is set, the runs are exact up to that value, and nothing is known above it.
    """

    spans: tuple[tuple[Scalar, Scalar | None], ...]
    until: Scalar | None = None


class _Undecided(Exception):
    pass


def runs_of(condition: Expr, unknown: Expr) -> Runs | None:
    """None if the input's values cannot be counted from a first one, or not even that one is decided."""
    domain: Domain = unknown.data.domain
    if domain.is_range and (domain.low is None or domain.step is None):
        return None
    line = _Line(is_met(condition), unknown)
    spans: list[tuple[Scalar, Scalar | None]] = []
    start = 0
    try:
        if domain.values is not None:
            values = domain.values if isinstance(domain.smallest, str) else sorted(domain.values)
            return Runs(tuple((it, it) for it in values if line.holds_for(it)))
        while len(spans) < MAX_INTERVALS:
            end = line.end_of_run(start)
            if line.holds(start):
                spans.append((line.value(start), None if end is None else line.value(end)))
            if end is None or end + 1 == domain.size:
                return Runs(tuple(spans))
            start = end + 1
    except _Undecided:
        pass
    return Runs(tuple(spans), line.value(start - 1)) if start else None


def condition_of(runs: Runs, unknown: Expr) -> Expr:
    parts = []
    for first, last in runs.spans:
        if first == last:
            parts.append(apply(Op.EQ, unknown, first))
        else:
            parts.append(all_of(apply(Op.LE, first, unknown), TRUE if last is None else apply(Op.LE, unknown, last)))
    return any_of(*parts)


def in_numbers(condition: Expr) -> Expr | None:
    """A condition on one input as a few ranges of it, where the prover finds them all."""
    unknown = next((node for node in postorder(condition) if node.op is Op.INPUT), None)
    if unknown is None or len(written_inputs(condition)) > 1 or not unknown.data.domain.is_range:
        return None
    runs = runs_of(condition, unknown)
    is_short = runs and runs.until is None and len(runs.spans) <= MAX_SHOWN_RUNS
    return condition_of(runs, unknown) if runs and is_short else None


class _Line:
    """A condition along one input's values, which are counted from 0."""

    def __init__(self, condition: Expr, unknown: Expr) -> None:
        self._condition = condition
        self._unknown = unknown
        self._name, self._domain = unknown.data

    def value(self, place: int) -> Number:
        return tidy(self._domain.low + place * self._domain.step)

    def holds(self, place: int) -> bool:
        return self.holds_for(self.value(place))

    def holds_for(self, value: Scalar) -> bool:
        truth = value_at(self._condition, {self._name: value})
        if truth is None:
            raise _Undecided
        return bool(truth)

    def end_of_run(self, start: int) -> int | None:
        """The last place up to which the condition is as at `start`."""
        end = None if self._domain.size is None else self._domain.size - 1
        truth = self.holds(start)
        while end is None or end - start >= ENUMERATED_FIRST:
            within = [apply(Op.GT, self._unknown, self.value(start))]
            within += [] if end is None else [apply(Op.LE, self._unknown, self.value(end))]
            change = find(all_of(*within, negate(self._condition) if truth else self._condition))
            if change.proved:
                return end
            if change.witness is None:
                break
            other = (change.witness[self._name] - self._domain.low) // self._domain.step
            end = last_alike(lambda place: self.holds(place) != truth, start, other)
        if end is None or end - start > ENUMERATED_AT_MOST:
            raise _Undecided
        return _last_of_first_run(range(start, end + 1), self.holds)


def _last_of_first_run(places: Iterable[int], key: Callable[[int], bool]) -> int:
    return max(next(groupby(places, key))[1])
