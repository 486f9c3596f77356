"""Chooses the values at which an answer is confirmed or a curve is drawn. The same question gets the same values."""

from __future__ import annotations

import math
from collections.abc import Mapping
from fractions import Fraction
from itertools import islice
from random import Random

from checker.prover.portfolio import find
from checker.terms.conditions import met_at
from checker.terms.domain import Domain, Number, Point, Scalar, tidy
from checker.terms.evaluate import value_at
from checker.terms.expr import Expr
from checker.terms.interval import Interval
from checker.terms.values import Evaluated, Member
from checker.terms.walk import written_inputs

_TRIES_PER_POINT = 25
_TYPICAL_SPAN = 2**24  # Real sizes are seldom near the top of a range that ends at 2^48.
_REAL_STEPS = 2**20


def number_of(value: Evaluated | None) -> Fraction | None:
    """A number, or the middle of its enclosure."""
    if isinstance(value, Member):
        value = value.value
    if isinstance(value, Interval):
        return (Fraction(value.low) + Fraction(value.high)) / 2 if value.is_bounded else None
    return None if value is None or isinstance(value, str) else Fraction(value)


def number_at(expr: Expr, point: Point) -> Fraction | None:
    return number_of(value_at(expr, point))


def nearest(domain: Domain, value: Number) -> Number:
    """The value of a range that is nearest."""
    if domain.step:
        origin = domain.low or 0
        value = origin + round(Fraction(value - origin) / domain.step) * domain.step
    value = value if domain.low is None else max(value, domain.low)
    return tidy(value if domain.high is None else min(value, domain.high))


def spread(domain: Domain, count: int) -> list[Scalar]:
    """All of a finite domain's values if there are few. Else about `count`, half by equal steps and half by ratios."""
    if domain.values is not None:
        return list(domain.values) if isinstance(domain.smallest, str) else sorted(domain.values)
    if domain.size is not None and domain.size <= count:
        return list(domain)
    assert domain.low is not None and domain.high is not None
    shares = [Fraction(it, count // 2) for it in range(count // 2 + 1)]
    even = (domain.low + (domain.high - domain.low) * it for it in shares)
    values = {nearest(domain, it) for it in (*even, *(_by_ratio(domain, domain.high, it) for it in shares))}
    return sorted(values)


def typical_points(given: Expr, count: int, *exprs: Expr, fixed: Point | None = None) -> list[Point]:
    """Points at which `given` is met, away from the ends of ranges. They set every input of the expressions."""
    domains, random = written_inputs(given, *exprs), Random(0)
    drawn = (_draw(domains, random, turn) | (fixed or {}) for turn in range(count * _TRIES_PER_POINT))
    points = list(islice((it for it in drawn if met_at(given, it)), count))
    if not points and (witness := find(given).witness) is not None:
        points = [{name: it.smallest for name, it in domains.items()} | witness | (fixed or {})]
    return list({tuple(it.items()): it for it in points}.values())


def _draw(domains: Mapping[str, Domain], random: Random, turn: int) -> Point:
    """Every other point is of powers of two, which meet the usual assumptions of divisibility."""
    point: Point = {}
    for name, domain in domains.items():
        if domain.values is not None:
            point[name] = random.choice(domain.values)
            continue
        low = min(0, (domain.high or 0) - 100) if domain.low is None else domain.low
        top = max(low, 1) * _TYPICAL_SPAN
        value = _by_ratio(Domain(low, None, domain.step), min(top, domain.high or top), Fraction(random.random()))
        point[name] = nearest(domain, 2 ** round(math.log2(value)) if turn % 2 and value > 1 else value)
    return point


def _by_ratio(domain: Domain, high: Number, share: Fraction) -> Number:
    """The value that is this share of the way up, on a logarithmic scale."""
    assert domain.low is not None
    width = high - domain.low
    unit: Number = domain.low if domain.low > 0 else domain.step or min(Fraction(width, 100), Fraction(1)) or 1
    ratio = Fraction(width) / unit + 1
    factor = 2 ** min((math.log2(ratio.numerator) - math.log2(ratio.denominator)) * float(share), 1000)
    return domain.low + unit * (Fraction(round(factor * _REAL_STEPS), _REAL_STEPS) - 1)
