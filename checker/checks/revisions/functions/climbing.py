"""Steer the inputs into a branch in which two large formulas differ, by hill climbing on the branch distance.

A change often lies behind a dozen tests, which no random sample passes and which are too much for the prover. The
distance says how far the tests on the way are from holding, and each step redraws an input of one that fails.
"""

from __future__ import annotations

from collections.abc import Sequence
from fractions import Fraction
from math import inf, log2
from random import Random
from typing import NamedTuple

from checker.checks.revisions.functions.domains import NEW, OLD
from checker.checks.revisions.functions.matching import folded
from checker.checks.revisions.functions.proofs import is_large
from checker.checks.revisions.functions.view import PairView
from checker.checks.rounding import unrounded
from checker.terms.conditions import plainly_equal
from checker.terms.definedness import defined
from checker.terms.domain import Domain, Point, Scalar
from checker.terms.evaluate import Evaluator
from checker.terms.expr import FALSE, TRUE, Expr, Op, all_of
from checker.terms.facts import Sort, sort_of
from checker.terms.values import truth
from checker.terms.walk import rewrite, unwrapped, written_inputs

MAX_IDLE_STEPS = 150  # in a row, that bring it no closer
MAX_BITS = 20  # of an input that is drawn
_COMPARISONS = (Op.EQ, Op.NE, Op.LT, Op.LE, Op.GT, Op.GE)


class _Distance(NamedTuple):
    """`failing` are the tests that make it up."""

    size: float = 0
    failing: tuple[Expr, ...] = ()


def _sum(*parts: _Distance) -> _Distance:
    return _Distance(sum(it.size for it in parts), tuple(test for it in parts for test in it.failing))


def _least(*parts: _Distance) -> _Distance:
    return min(parts, key=lambda it: it.size)


class _Measure:
    """The distances at one point."""

    def __init__(self, point: Point) -> None:
        self.at = Evaluator(point)
        self._done: dict[tuple[Expr, object], _Distance] = {}

    def to(self, test: Expr, holds: bool = True) -> _Distance:
        if (test, holds) not in self._done:
            self._done[test, holds] = self._to(test, holds)
        return self._done[test, holds]

    def _to(self, test: Expr, holds: bool) -> _Distance:
        value = self.at.get(test)
        if value is not None and truth(value) == holds:
            return _Distance()
        if test.op.is_transparent or test.op in (Op.NOT, Op.BRANCH):
            return self.to(test.args[0], holds != (test.op is Op.NOT))
        if test.op in (Op.AND, Op.OR):
            join = _sum if (test.op is Op.AND) == holds else _least
            return join(*(self.to(it, holds) for it in test.args))
        if test.op is Op.LITERAL:
            return _Distance(inf)
        sides = [self.at.get(it) for it in test.args] if test.op in _COMPARISONS else []
        numbers = [abs(int(it)) for it in sides if isinstance(it, int | Fraction)]
        if len(numbers) != 2:
            return _Distance(1, (test,))
        # Sizes span many orders of magnitude, so their ratio counts.
        gap = abs(log2(1 + numbers[0]) - log2(1 + numbers[1]))
        return _Distance(0.5 + gap / (gap + 8) / 2, (test,))

    def to_differ(self, old: Expr, new: Expr) -> _Distance:
        if (old, new) not in self._done:
            self._done[old, new] = self._to_differ(unwrapped(old), unwrapped(new))
        return self._done[old, new]

    def _to_differ(self, old: Expr, new: Expr) -> _Distance:
        if plainly_equal(old, new):
            return _Distance(inf)
        values = self.at.get(old), self.at.get(new)
        if None not in values and values[0] != values[1]:
            return _Distance()
        if old.op is new.op is Op.ITE:
            ways = [
                _sum(self.to(old.args[0], holds), self.to(new.args[0], holds), arms)
                for holds in (True, False)
                if (arms := self.to_differ(old.args[2 - holds], new.args[2 - holds])).size < inf
            ]
            if ways:
                return _least(*ways)
        return _Distance(1 if None in values else 0.5, (old, new))


def worth_climbing(view: PairView, pairs: Sequence[tuple[int, int]]) -> list[tuple[int, int]]:
    """The pairs of large outputs that differ in more than a test of what only one side has.

    Those with no such unknown come first, and Booleans last, as they give little to go by.
    """
    settled: dict[Expr, dict[Expr, Expr]] = {FALSE: {}, TRUE: {}}

    def with_tests(answer: Expr, value: Expr) -> Expr:
        def settle(node: Expr) -> Expr | None:
            inputs = [it for it in node.args if node.op.is_comparison and unwrapped(it).op is Op.INPUT]
            return answer if view.matching.unknown_in(*inputs) else None

        return rewrite(value, settle, folded, settled[answer])

    ranks = {}
    for before, now in pairs:
        old, new = view.outputs[OLD][before], view.outputs[NEW][now]
        values = unrounded(old.value), unrounded(new.value)
        if plainly_equal(*values) or not is_large(new.value):
            continue
        has_unknowns = bool(view.matching.unknown_in(*values, old.given, new.given))
        if not (has_unknowns and any(plainly_equal(*(with_tests(answer, it) for it in values)) for answer in settled)):
            ranks[before, now] = has_unknowns, sort_of(new.value) is Sort.BOOL
    return sorted(ranks, key=ranks.__getitem__)


def climb_outputs(view: PairView, before: int, now: int) -> Point | None:
    """Ordinary inputs at which the outputs differ, off the branches that rest on what only one side has."""
    outputs = view.outputs[OLD][before], view.outputs[NEW][now]
    old, new = (view.without_unknowns(it.value) for it in outputs)
    region = all_of(view.compared, *(view.without_unknowns(it.given) for it in outputs))
    if (old, new) == (outputs[OLD].value, outputs[NEW].value):
        return climb(unrounded(old), unrounded(new), all_of(region, view.ordinary(old, new)))
    region = all_of(region, defined(old), defined(new))
    start = climb(unrounded(old), unrounded(new), region)
    return start and climb(unrounded(old), unrounded(new), all_of(region, view.ordinary(old, new)), start)


def climb(old: Expr, new: Expr, region: Expr, start: Point | None = None) -> Point | None:
    """A point of the region at which the values differ. The caller bounds the work."""
    domains, random = written_inputs(old, new, region), Random(0)

    def distance(point: Point) -> _Distance:
        measure = _Measure(point)
        return _sum(measure.to(region), measure.to_differ(old, new))

    point = {name: 4 if it.is_range and 4 in it else it.smallest for name, it in domains.items()}
    point |= start or {}
    best, idle = distance(point), 0
    while (idle := idle + 1) <= MAX_IDLE_STEPS:
        if not best.failing or not (names := list(written_inputs(random.choice(best.failing)))):
            break
        chosen = random.sample(names, min(len(names), random.choice((1, 1, 2, 3))))
        other = point | {name: _redrawn(point, name, names, domains[name], random) for name in chosen}
        if other != point and (tried := distance(other)).size <= best.size:
            point, best, idle = other, tried, idle * (tried.size == best.size)
    return None if best.size else point


def _redrawn(point: Point, name: str, beside: list[str], domain: Domain, random: Random) -> Scalar:
    if domain.values:
        return random.choice(domain.values)
    value = point[name]
    near = [value * 4, value // 4, value + 1] if isinstance(value, int) else []
    far = [2 ** random.randrange(bits) for bits in (3, 8, MAX_BITS, MAX_BITS)]
    return random.choice([it for it in (*near, *far, point[random.choice(beside)]) if it and it in domain] or [value])
