"""Establish what holds in every iteration of a loop, and whether the loop ends.

Some invariants can be read off the steps: `left -= t; done += t` keeps `left + done`. Others are guessed, such as
`size <= its start`, and a guess is dropped unless it holds at the start and each iteration keeps it.
"""

from __future__ import annotations

import math
from collections.abc import Callable, Iterator, Sequence
from fractions import Fraction
from functools import cached_property
from hashlib import blake2b
from typing import TypeVar

from checker.terms.conditions import is_met
from checker.terms.definedness import defined
from checker.terms.domain import INTEGERS, Number
from checker.terms.expr import TRUE, Expr, Op, all_of, any_of, apply, literal, negate, unknown
from checker.terms.facts import bounds, is_integer
from checker.terms.interval import End, Interval
from checker.terms.loop import AtState, LoopForm, conjuncts_of, free_states, has_inner_loops, state
from checker.terms.loop_ranges import Ranges, domain_within
from checker.terms.memo import per_run
from checker.terms.normal.algebra import content, entries
from checker.terms.normal.choice import as_number
from checker.terms.normal.loops import variable_ranges
from checker.terms.normal.lower import lower
from checker.terms.normal.term import ONE, Term, TermKind
from checker.terms.routine import compiled_form
from checker.terms.walk import operands, postorder, unwrapped

MAX_GUESSED_VARIABLES = 6
_MAX_LIMITS = 2  # that one variable is guessed to stay within
_LEAST_PROGRESS = Fraction(1, 2**40)  # of a real that is to reach a limit

Key = TypeVar("Key")
# Whether it is proved that no point meets a condition, with no more than the ranges of the loops in it.
IsImpossible = Callable[[Expr], bool]


class Invariants:
    """`form` is the loop with one more variable, which counts its iterations. Facts are over its states.

    All of them hold where the loop has a value and `context` is true.
    """

    def __init__(self, form: LoopForm, is_impossible: IsImpossible) -> None:
        self.count = state("@iterations", INTEGERS)
        self.form = form.with_variable(self.count, literal(0), self.count + 1)
        self.context = is_met(form.context)
        self._is_impossible = is_impossible
        self._routine, arguments = compiled_form(self.form, tuple(range(len(self.form.states))))
        self._arguments = [lower(it) for it in arguments]
        spelled = " ".join([self._routine.key, *(it.key for it in self._arguments)])
        self.key = blake2b(spelled.encode(), digest_size=8).hexdigest()

    @cached_property
    def ranges(self) -> Ranges:
        return variable_ranges(self._routine, self._arguments)

    @cached_property
    def most_iterations(self) -> End:
        """A variable that moves one way in every iteration can only cross its range once."""
        paces = ((place, abs(increment.range).low) for place, increment in self._increments.items())
        widths = ((self.ranges.in_body[place].width, pace) for place, pace in paces if pace > 0)
        return min((width // pace + 1 for width, pace in widths if not isinstance(width, float)), default=math.inf)

    def some_iteration(self, name: str) -> AtState:
        """Symbols for the variables in an iteration that passed the test. Equal loops get equal symbols."""
        return self._symbols(name, (*self.ranges.in_body[:-1], Interval(0, self.most_iterations)))

    @cached_property
    def iterations(self) -> Expr:
        """A symbol for how many iterations the loop completes."""
        return unknown(f"?{self.key}", domain_within(INTEGERS, Interval(0, self.most_iterations)))

    def _symbols(self, name: str, spans: Sequence[Interval]) -> AtState:
        pairs = enumerate(zip(self.form.states, spans, strict=True))
        return AtState(
            {it: unknown(f"?{self.key}.{name}.{n}", domain_within(it.data.domain, span)) for n, (it, span) in pairs}
        )

    @cached_property
    def plainly_goes_on(self) -> Expr:
        """The test, and what else lets the body complete, short of what inner loops decide."""
        parts = conjuncts_of(self.form.completes)
        return all_of(self.form.test, *(it for it in parts if not has_inner_loops(it)))

    @cached_property
    def always(self) -> Expr:
        """What holds each time that the loop makes its test."""
        return all_of(*map(_where_defined, [*self._by_increment(), *self._conserved()]))

    @cached_property
    def in_body(self) -> Expr:
        """What also holds wherever the test does."""
        form, now, first = self.form, self._now, self._first
        guesses = [it for it in map(_where_defined, self._guesses()) if self._follows(first(it), first(form.test))]
        known = all_of(now(self.always), now(self.plainly_goes_on), self._next(form.test))
        while True:
            given = all_of(known, *map(now, guesses))
            kept = [guess for guess in guesses if self._follows(self._next(guess), given)]
            if kept == guesses:
                return all_of(*kept)
            guesses = kept

    @cached_property
    def ends(self) -> bool:
        """Whether some bounded amounts fall in every iteration, each where the earlier ones stay as they are."""
        now, goes_on = self._now, self.plainly_goes_on
        stalled = all_of(now(self.always), now(goes_on), self._next(goes_on))
        ranks = list(self._ranks())
        for with_guesses in (False, True):
            if with_guesses:
                stalled = all_of(stalled, now(self.in_body), self._next(self.in_body))
            for rank in [*ranks, *ranks[:2]]:
                before, after = now(rank), self._next(rank)
                is_whole = is_integer(before)
                falls = apply(Op.LT, after, before) if is_whole else apply(Op.LE, after, before - _LEAST_PROGRESS)
                if self._follows(all_of(falls, apply(Op.GE, before, 0)), stalled):
                    return True
                if is_whole and self._follows(all_of(apply(Op.LE, after, before), apply(Op.GE, before, 0)), stalled):
                    stalled = all_of(stalled, apply(Op.EQ, after, before))
        return self._follows(literal(False), stalled)

    def ways_to_fail(self, claim: Expr) -> Iterator[Expr]:
        """Conditions that any iteration meets which passes the test and fails the claim, the cheapest first."""
        now = self._now
        yield (fails := self._fails(now(claim), all_of(now(self.always), now(self.form.test))))
        yield all_of(fails, now(self.in_body))

    def way_to_fail_at_test(self, claim: Expr) -> Expr:
        """A condition that is met wherever the loop makes its test and the claim fails."""
        now = self._symbols("test", self.ranges.anywhere)
        return self._fails(now(claim), now(self.always))

    def ways_to_break(self, claim: Expr) -> list[Expr]:
        """Conditions of which one is met if the claim fails at the start, or an iteration does not keep it."""
        now, claim = self._now, is_met(claim)
        before = all_of(now(self.always), now(claim), now(self.plainly_goes_on))
        return [self._fails(self._first(claim), TRUE), self._fails(self._next(claim), before)]

    def _fails(self, claim: Expr, given: Expr) -> Expr:
        return all_of(self.context, is_met(given), is_met(negate(claim)))

    def _follows(self, claim: Expr, given: Expr) -> bool:
        return self._is_impossible(self._fails(claim, given))

    @cached_property
    def _first(self) -> AtState:
        return AtState(dict(zip(self.form.states, self.form.starts, strict=True)))

    @cached_property
    def _now(self) -> AtState:
        return self.some_iteration("any")

    @cached_property
    def _next(self) -> AtState:
        return AtState({it: self._now(step) for it, step in zip(self.form.states, self.form.steps, strict=True)})

    @cached_property
    def _integers(self) -> list[int]:
        """The places of the integer variables that are worth a look. The count is the last."""
        form = self.form
        whole = [place for place, it in enumerate(form.states[:-1]) if it.data.domain == INTEGERS]
        carried = [it for it in whole if it in form.read_by(form.steps[it])]
        plain = [it for it in carried if not (has_inner_loops(form.steps[it]) and form.is_kept(it))]
        deciding = form.needed_for([])
        return sorted(plain, key=lambda place: place not in deciding)[:MAX_GUESSED_VARIABLES]

    @cached_property
    def _increments(self) -> dict[int, Term]:
        form, now = self.form, self._symbols("any", self.ranges.in_body)
        return {it: as_number(lower(now(form.steps[it] - form.states[it]))) for it in self._integers}

    def _by_increment(self) -> Iterator[Expr]:
        form = self.form
        symbols = {lower(self._now(it)) for it in form.states}
        for place, increment in self._increments.items():
            now, start = form.states[place], form.starts[place]
            if increment.variables.isdisjoint(symbols) and not increment.is_constant:
                # The variables cancel, so any values in their ranges give the increment.
                inside = AtState({it: literal(self._now(it).data.domain.smallest) for it in form.states})
                yield apply(Op.EQ, now, start + self.count * inside(form.steps[place] - now))
            # A wrap-around, or a choice among steps, may hide their size but not what divides them all.
            unit = content(size for _, size in entries(increment))
            if unit > 1 and not increment.is_constant and all(part.integer for part in increment.parts):
                yield apply(Op.EQ, apply(Op.MOD, now - start, unit), 0)
            for op, end in ((Op.GE, increment.range.low), (Op.LE, increment.range.high)):
                if not isinstance(end, float):
                    yield apply(op, now, start + self.count * end)

    def _conserved(self) -> Iterator[Expr]:
        """Sums of variables whose increments cancel, found by Gaussian elimination."""
        rows: list[tuple[dict[Term, Number], dict[int, Number]]] = [({ONE: 1}, {len(self.form.states) - 1: 1})]
        for place, increment in self._increments.items():
            if increment.is_constant:
                continue
            row = _linear_form(increment)
            weights: dict[int, Number] = {place: 1}
            for other, other_weights in rows:
                lead = next(iter(other))
                factor = Fraction(row.get(lead, 0)) / other[lead]
                row, weights = _less(row, other, factor), _less(weights, other_weights, factor)
            if row:
                rows.append((row, dict(weights)))
            else:
                moved = ((self.form.states[it] - self.form.starts[it]) * weight for it, weight in weights.items())
                yield apply(Op.EQ, sum(moved, literal(0)), 0)

    def _guesses(self) -> Iterator[Expr]:
        form = self.form
        for place in self._integers:
            now, span, increment = form.states[place], self.ranges.in_body[place], self._increments[place].range
            if increment.low < 0 < increment.high:
                yield from (apply(op, now, form.starts[place]) for op in (Op.GE, Op.LE))
            yield from (apply(Op.GE, now, low) for low in (0, 1) if span.low < low <= span.high and increment.low < 0)
            for limit in self._limits(place):
                yield from (apply(op, now, limit) for op in (Op.LT, Op.LE) if increment.high > 0)

    def _limits(self, place: int) -> list[Expr]:
        """What the loop compares with, or divides by, something that is made of this variable alone."""
        form, found = self.form, []

        def inner(node: Expr) -> tuple[Expr, ...]:
            return operands(node) if free_states(node) and node.op is not Op.LOOP else ()

        for node in postorder(form.completes, form.steps[place], *self._unordered_tests, children=inner):
            if (node.op.is_comparison or node.op.is_remainder) and form.read_by(node) == {place}:
                found += [it for it in node.args if not form.read_by(it) and is_integer(it)]
        return [it for it in found if defined(it) is TRUE and bounds(it).high > 0][:_MAX_LIMITS]

    @property
    def _unordered_tests(self) -> list[Expr]:
        """The test itself already says what an ordering in it would be guessed for."""
        return [it for it in conjuncts_of(self.form.test) if not it.op.is_ordering]

    def _ranks(self) -> Iterator[Expr]:
        """Amounts that may fall towards 0: the room that the test leaves, and each variable's way to a bound."""
        form = self.form
        for test in conjuncts_of(self.plainly_goes_on):
            is_negated = test.op is Op.NOT
            test = unwrapped(test.args[0]) if is_negated else test
            if test.op.is_comparison and form.read_by(test) and _is_small(test):
                op, (left, right) = test.op.negated if is_negated else test.op, test.args
                yield from [right - left] * (op in (Op.LT, Op.LE, Op.NE))
                yield from [left - right] * (op in (Op.GT, Op.GE, Op.NE))
        for place in sorted(set(self._integers) & set(form.needed_for([]))):
            now, span, increment = form.states[place], self.ranges.in_body[place], self._increments[place].range
            if increment.low < 0:
                yield now if isinstance(span.low, float) else now - span.low
            if increment.high > 0:
                yield from (limit - now for limit in _upper_limits(span, self._limits(place)))


@per_run
def invariants_of(form: LoopForm, is_impossible: IsImpossible) -> Invariants:
    return Invariants(form, is_impossible)


def _where_defined(fact: Expr) -> Expr:
    """A fact may quote a part of the body that has no value where the body does not run."""
    return any_of(negate(defined(fact)), fact)


def _upper_limits(span: Interval, limits: list[Expr]) -> list[Expr]:
    return limits if isinstance(span.high, float) else [literal(span.high)]


def _is_small(test: Expr) -> bool:
    return sum(1 for _ in postorder(test, children=lambda it: operands(it) if free_states(it) else ())) <= 16


def _linear_form(increment: Term) -> dict[Term, Number]:
    """The coefficient of each part. A choice between two numbers counts as its test, which others may share."""
    form: dict[Term, Number] = {}
    for part, size in entries(increment):
        pieces = {part: size}
        if part.kind is TermKind.ITE and part.args[1].is_constant and part.args[2].is_constant:
            test, then, otherwise = part.args
            pieces = {test: size * (then.constant - otherwise.constant), ONE: size * otherwise.constant}
        form = _less(form, pieces, -1)
    return form


def _less(one: dict[Key, Number], other: dict[Key, Number], factor: Number) -> dict[Key, Number]:
    found = {key: one.get(key, 0) - factor * other.get(key, 0) for key in {**one, **other}}
    return {key: size for key, size in found.items() if size}
