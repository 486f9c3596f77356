"""Finds the least value of an expression over a few inputs, and proves that it is the least where it can.

Few points are all tried. Otherwise the ranges are halved, and each part is dropped once interval arithmetic shows that
it holds nothing better than the best point so far. If parts are left, the prover is asked for a better point.
"""

from __future__ import annotations

import heapq
import math
from collections.abc import Iterator, Mapping
from dataclasses import replace
from fractions import Fraction
from itertools import count, product

from checker.derive.questions.points import nearest, number_of, spread
from checker.prover.portfolio import find, prove
from checker.prover.verdict import PROVED, UNKNOWN, Outcome, Verdict
from checker.terms.budgets import budget
from checker.terms.domain import Domain, Number, Point, magnitude, tidy
from checker.terms.evaluate import evaluate
from checker.terms.expr import Expr, ExpressionError, Op, apply, literal, variable
from checker.terms.facts import bounds, constant_value
from checker.terms.interval import End, Interval
from checker.terms.values import Evaluated, NoValue, Undecidable, truth
from checker.terms.walk import operands, postorder, substitute

# Each is a number of points or parts, times the size of the expression.
ENUMERATION_STEPS = 400_000
HALVING_STEPS = 60_000
MAX_IMPROVEMENTS = 12
_MAX_PARTS = 2000
_REAL_SHARE = 10  # Halving never ends on a real input, and only has to find the right neighbourhood.
_SMALL_PART = 12
_GRID = 64
_MAX_MOVES = 400
_FINEST = Fraction(1, 2**44)

_Box = Mapping[str, Domain]


class Minimum:
    """Searches the points of `domains` at which `feasible` is met. Both expressions read no other inputs."""

    def __init__(self, objective: Expr, feasible: Expr, domains: _Box) -> None:
        self._objective = objective
        self._feasible = feasible
        self._domains = domains
        self._cost = sum(1 for _ in postorder(objective, feasible, children=operands))
        self._seen: dict[tuple[object, ...], Fraction | None] = {}
        self._is_exact = True
        self._value: Evaluated | None = None
        self.least: Fraction | None = None
        # The points at which the least value was seen. They are all that there are if it `tried_all`.
        self.points: list[Point] = []
        self.tried_all = False

    def search(self) -> Outcome:
        """`proved` says that no point is better, also if there is none."""
        size = _size(self._domains)
        if size * self._cost <= budget(ENUMERATION_STEPS):
            self._try_all(self._domains)
            self.tried_all = self._is_exact
            return self._outcome(is_complete=True)
        per_input = max(4, round(_GRID ** (1 / len(self._domains))))
        self._try_all({name: Domain(values=tuple(spread(it, per_input))) for name, it in self._domains.items()})
        if not self.points:
            if (somewhere := find(self._feasible)).witness is None:
                return PROVED if somewhere.proved else UNKNOWN
            self.offer(somewhere.witness)
        self._descend()
        if self._halve():
            return self._outcome(is_complete=True)
        self._descend()
        return UNKNOWN

    def certify(self, at: Mapping[str, Expr] | None = None) -> Outcome:
        """Asks the prover for better points until it has none. `at` is an exact point that is as good as the best."""
        for _ in range(MAX_IMPROVEMENTS if self.points else 0):
            least = self.least
            best = substitute(self._objective, at or self.points[0])
            outcome = prove(apply(Op.GE, self._objective, best), self._feasible)
            if outcome.witness is None:
                return outcome if outcome.proved else self._outcome(is_complete=False, more=outcome.points)
            self.offer(outcome.witness)
            self._descend()
            if at or self.least == least:
                return outcome if at else self._outcome(is_complete=False)
        return self._outcome(is_complete=False)

    def offer(self, point: Point) -> bool:
        """Tries a point, and returns whether it is the best so far."""
        point = {name: point.get(name, it.smallest) for name, it in self._domains.items()}
        key = tuple(point.values())
        if key in self._seen:
            return False
        value = self._evaluate(point)
        number = self._seen[key] = number_of(value)
        if number is None:
            return False
        if self.least is not None and value != self._value and _overlap(value, self._value):
            self._is_exact = False
        if self.least is None or number < self.least:
            self.least, self._value, self.points = number, value, [point]
            return True
        if number == self.least:
            self.points.append(point)
        return False

    def _evaluate(self, point: Point) -> Evaluated | None:
        try:
            return evaluate(self._objective, point) if truth(evaluate(self._feasible, point)) else None
        except Undecidable:
            self._is_exact = False
        except NoValue:
            pass
        return None

    def _outcome(self, *, is_complete: bool, more: int = 0) -> Outcome:
        tried = sum(it is not None for it in self._seen.values())
        return PROVED if is_complete and self._is_exact else Outcome(Verdict.TESTED, points=tried + more)

    def _try_all(self, box: _Box) -> None:
        ordered = (spread(it, it.size or 0) if it.size else [it.smallest] for it in box.values())
        for values in product(*ordered):
            self.offer(dict(zip(box, values, strict=True)))

    def _descend(self) -> None:
        """From the best point, moves each input in ever smaller steps while that helps."""
        ranges = {name: it for name, it in self._domains.items() if it.is_range}
        share = Fraction(1, 2)
        for _ in range(_MAX_MOVES if self.points else 0):
            here = self.points[0]
            near = (here | {name: value} for name, it in ranges.items() for value in _around(it, here[name], share))
            if not any(map(self.offer, near)):
                share /= 2
                if share < _FINEST:
                    return

    def _halve(self) -> bool:
        """Whether every part has been dropped or tried."""
        parts = min(_MAX_PARTS, HALVING_STEPS // self._cost)
        is_real = any(it.is_real for it in self._domains.values())
        order = count()
        heap: list[tuple[End, int, _Box]] = [(-math.inf, next(order), self._domains)]
        for _ in range(budget(parts // _REAL_SHARE if is_real else parts)):
            if not heap or (self.least is not None and heap[0][0] >= self._ceiling):
                return True
            box = heapq.heappop(heap)[2]
            if _size(box) <= _SMALL_PART:
                self._try_all(box)
                continue
            self.offer({name: _middle(it) if it.is_range else it.smallest for name, it in box.items()})
            for half in _halves(box):
                if (floor := self._floor(half)) is not None:
                    heapq.heappush(heap, (floor, next(order), half))
        return False

    @property
    def _ceiling(self) -> End:
        """What the least value is surely not above."""
        return self._value.high if isinstance(self._value, Interval) else self.least or 0

    def _floor(self, box: _Box) -> End | None:
        """What the value is surely not below in the box. None if no point of it is feasible."""
        narrowed = {
            name: literal(it.smallest) if _size({name: it}) == 1 else variable(name, it) for name, it in box.items()
        }
        done: dict[Expr, Expr] = {}
        try:
            if constant_value(substitute(self._feasible, narrowed, done)) is False:
                return None
            return bounds(substitute(self._objective, narrowed, done)).low
        except ExpressionError:
            return -math.inf


def _overlap(one: Evaluated | None, other: Evaluated | None) -> bool:
    """Whether enclosures leave open which is less."""
    (a, b), (c, d) = ((it.low, it.high) if isinstance(it, Interval) else (number_of(it),) * 2 for it in (one, other))
    return isinstance(one, Interval) | isinstance(other, Interval) and a <= d and c <= b  # type: ignore[operator]


def _size(box: _Box) -> float:
    return math.prod(it.size or (1 if it.low == it.high else math.inf) for it in box.values())


def _around(domain: Domain, value: object, share: Fraction) -> Iterator[Number]:
    assert isinstance(value, int | Fraction) and domain.low is not None and domain.high is not None
    step = (magnitude(value) or domain.high - domain.low) * share
    # Powers of two keep a real input's fractions short.
    step = Fraction(2) ** (step.numerator.bit_length() - step.denominator.bit_length()) if step else step
    yield from (nearest(domain, value + sign * max(step, domain.step or 0)) for sign in (-1, 1))


def _middle(domain: Domain) -> Number:
    """A wide range of positive numbers is halved by ratio."""
    low, high = domain.low, domain.high
    assert low is not None and high is not None
    start = max(low, domain.step or 0) if low >= 0 else 0
    is_wide = start > 0 and high > 16 * start
    middle = start * math.isqrt(int(high / Fraction(start))) if is_wide else Fraction(low + high) / 2
    return tidy(low + (middle - low) // domain.step * domain.step if domain.step else middle)


def _halves(box: _Box) -> list[_Box]:
    def width(name: str) -> float | Fraction:
        it = box[name]
        if it.low is None or it.high is None:
            return math.inf if (it.size or 0) > 1 else 0
        return Fraction(it.high - it.low) / (min(magnitude(it.low), magnitude(it.high)) + (it.step or _FINEST))

    name = max(box, key=width)
    domain = box[name]
    if domain.values is not None:
        cut = len(domain.values) // 2
        halves = Domain(values=domain.values[:cut]), Domain(values=domain.values[cut:])
    else:
        middle = _middle(domain)
        halves = replace(domain, high=middle), replace(domain, low=tidy(middle + (domain.step or 0)))
    return [{**box, name: half} for half in halves]
