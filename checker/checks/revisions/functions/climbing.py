"""Steer the inputs into a branch in which two large formulas differ, by hill climbing on the branch distance.

A change often lies behind a dozen tests, which no random sample passes and which are too much for the prover. The
distance says how far the tests on the way are from holding, and each step redraws an input of one that fails.
"""

from __future__ import annotations

from fractions import Fraction
from math import inf, log2
from random import Random
from typing import NamedTuple

from checker.terms.conditions import plainly_equal
from checker.terms.domain import Domain, Point, Scalar
from checker.terms.evaluate import Evaluator
from checker.terms.expr import Expr, Op
from checker.terms.values import truth
from checker.terms.walk import unwrapped, written_inputs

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


def climb(old: Expr, new: Expr, region: Expr) -> Point | None:
    """A point of the region at which the values differ. The caller bounds the work."""
    domains, random = written_inputs(old, new, region), Random(0)

    def distance(point: Point) -> _Distance:
        measure = _Measure(point)
        return _sum(measure.to(region), measure.to_differ(old, new))

    point = {name: 4 if it.is_range and 4 in it else it.smallest for name, it in domains.items()}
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
