"""A few seeded inputs of small numbers at which both sides of a function have a result.

Most changes show at almost any such input, and one evaluation serves all outputs, which is far cheaper than a question
to the prover for each. Random inputs seldom pass a model's asserts, so those that a failing test reads are drawn again.
"""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from fractions import Fraction
from functools import cached_property
from random import Random

from checker.checks.revisions.functions.domains import LENGTH, NEW
from checker.checks.revisions.functions.view import PairView
from checker.readers.code.behaviour.result import Channel, Effect
from checker.readers.code.behaviour.symbols import RAISES
from checker.terms.definedness import defined
from checker.terms.domain import Domain, Point, Scalar
from checker.terms.evaluate import Evaluator
from checker.terms.expr import TRUE, Expr, Op, all_of, any_of, apply, negate
from checker.terms.values import truth
from checker.terms.walk import written_inputs
from checker.terms.work import Allowance

SAMPLING_WORK = 700_000
MAX_REPAIRS = 40
_POOLS = ((1, 2), (2, 4, 8), (2, 3, 5, 7), (1, 2, 4, 64, 1024), (1, 3, 16, 100, 4096), (256, 4096, 2**16)) * 3
_ROUND = len(_POOLS) // 3
_FRACTION = Fraction(37, 100)  # Real inputs get it in the smallest samples, once integers have had their turn.


class SmallInputs:
    def __init__(self, view: PairView) -> None:
        self._view, self._random, self._work = view, Random(0), Allowance(SAMPLING_WORK)
        # What only one side has gets no value, and so neither does what rests on it.
        known = (it for it in view.model.design.names.values() if view.matching.shared[it.name].is_known)
        self._domains = {it.name: it.domain for it in known if it.domain}

    def differ(self, old: Effect, new: Effect) -> bool:
        shows = all_of(old.given, new.given, apply(Op.NE, old.value, new.value))
        return any(_holds(at, shows) for _, at in self._points)

    def meeting(self, condition: Expr) -> Point | None:
        """A sample at which the condition holds, with only the inputs that it mentions."""
        point = next((point for point, at in self._points if _holds(at, condition)), None)
        return point and {name: point.get(name, it.smallest) for name, it in written_inputs(condition).items()}

    @cached_property
    def _points(self) -> list[tuple[Point, Evaluator]]:
        found: list[tuple[Point, Evaluator]] = []
        self._work.attempt(lambda: found.extend(self._drawn()), None)
        return found

    def _drawn(self) -> Iterator[tuple[Point, Evaluator]]:
        results = [it.given for it in self._view.outputs[NEW] if it.channel is Channel.RETURNED]
        failures = [negate(any_of(*results))] if results and TRUE not in results else []  # as it returns None
        failures += [it.condition for side in self._view.failures for it in side]
        failures += [*map(negate, self._view.matching.limits), *self._view.going_on]
        # Last, a sample is steered off the branches on which a result rests on what only one side has.
        values = [it.value for side in self._view.outputs for it in side[:1] if it.channel is Channel.RETURNED]
        known = (self._view.without_unknowns(it) for it in values if self._view.matching.unknown_in(it))
        failures += [it for value in known if (it := negate(defined(value))) is not TRUE]
        reals = [name for name, it in self._domains.items() if it.is_real and 1 + _FRACTION in it]
        for place, pool in enumerate(_POOLS):
            point = {name: self._draw(name, pool) for name in self._domains}
            if place % _ROUND < 2 and place >= _ROUND:
                point |= {name: self._random.randrange(2) + _FRACTION for name in reals}
            at, passed = _first_met(failures, point)
            for attempt in range(MAX_REPAIRS):
                if passed == len(failures):
                    break
                names = [it for it in written_inputs(failures[passed]) if it in point]
                chosen = self._random.sample(names, min(len(names), 1 + attempt % 4 * attempt // 4))
                least = int(attempt % 5 != 4)  # Some guards let only 0 pass.
                other = point | {name: self._draw(name, (least, least * self._random.choice(pool))) for name in chosen}
                if (tried := _first_met(failures, other))[1] >= passed:
                    point, (at, passed) = other, tried
            if _holds(at, self._view.compared):
                # The outputs are evaluated here, so that the allowance decides how many samples a function gets.
                for output in (it for side in self._view.outputs for it in side):
                    at.get(output.value)
                yield point, at

    def _draw(self, name: str, pool: Sequence[int]) -> Scalar:
        domain = self._domains[name]
        shared = self._view.matching.shared[name]
        if shared.symbol.head == RAISES and len(shared.sides) == 1:
            return False
        if name.endswith(" is None") or shared.symbol.head == RAISES:
            return not self._random.randrange(6)
        if shared.symbol.head == LENGTH and self._view.going_on and self._random.randrange(3):
            pool = (1, 2, 3, 4)  # Longer sequences are not read to their end.
        if shared.symbol.tested_type:  # They exclude each other.
            return not self._random.randrange(3)
        return self._random.choice(domain.values or [it for it in pool if it in domain] or [domain.smallest])


def smaller(witness: Point, shows: Expr) -> Point:
    """The witness with 1, or the first of its choices, for as many inputs as halving finds."""
    point = dict(witness)
    plain = {name: _plainest(it) for name, it in written_inputs(shows).items() if name in point}
    pending = [[name for name in plain if point[name] != plain[name]]]
    for names in pending:
        if _holds(Evaluator(other := point | {it: plain[it] for it in names}), shows):
            point = other
        elif names[1:]:
            pending += [names[: len(names) // 2], names[len(names) // 2 :]]
    return point


def _plainest(domain: Domain) -> Scalar:
    return 1 if domain.is_range and 1 in domain else domain.smallest


def _first_met(conditions: Sequence[Expr], point: Point) -> tuple[Evaluator, int]:
    at = Evaluator(point)
    return at, next((place for place, it in enumerate(conditions) if _holds(at, it)), len(conditions))


def _holds(at: Evaluator, condition: Expr) -> bool:
    value = at.get(condition)
    return value is not None and truth(value)
