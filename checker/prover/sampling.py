"""Tactics that evaluate a goal exactly at chosen points: seeded random ones, those beside a boundary, or all of them.

Faults often show only where a comparison changes its outcome, so `boundary_points` bisects to such places.
"""

import math
from collections.abc import Iterator
from fractions import Fraction
from itertools import islice, product
from random import Random
from typing import Any

from checker.prover.divisibility import divisibility_in
from checker.prover.program import compiled, compiled_for_proof, lowest_point, ordered_variables
from checker.prover.verdict import PROVED, UNKNOWN, Outcome, Verdict
from checker.terms.domain import Domain, Number, Point, Scalar, tidy
from checker.terms.interval import Interval
from checker.terms.normal.term import Term, TermKind

_UNBOUNDED_REACH = 2**48
_REAL_HALVINGS = 24
_MAX_FACTORED = 2**60
_MAX_PRODUCTS = 4


def draw(domain: Domain, random: Random) -> Scalar:
    if domain.values is not None:
        return random.choice(domain.values)
    low = domain.low if domain.low is not None else min(0, domain.high or 0) - 2 ** random.randrange(48)
    high = domain.high if domain.high is not None else max(0, low) + _UNBOUNDED_REACH
    mode = random.randrange(10)
    if mode < 2:
        return high if mode else low
    if domain.is_real:
        reach = high - low if domain.high is not None else 10 ** random.randrange(9)
        return tidy(low + reach * Fraction(random.randrange(1001), 1000))
    width = int(high - low)
    if mode < 4:
        return low + random.randint(0, width)
    near = 1 << random.randrange(width.bit_length() + 1)
    if mode < 6:
        return min(max(near + random.randint(-1, 1), low), high)
    start = 0 if low < 0 < high and mode < 8 else low
    return min(max(start + random.randint(-near if start > low else 0, near), low), high)


def points(goal: Term, seed: int = 0) -> Iterator[Point]:
    random = Random(seed)
    variables = ordered_variables(goal)
    yield lowest_point(goal)
    while True:
        yield {each.data.name: draw(each.data.domain, random) for each in variables}


def sample(goal: Term, count: int) -> Point | None:
    test = compiled(goal)
    return next((point for point in islice(points(goal), count) if test(point)), None)


def sample_multiples(goal: Term, count: int) -> Point | None:
    test = compiled(goal)
    return next((point for point in islice(multiples(goal), count) if test(point)), None)


def multiples(goal: Term) -> Iterator[Point]:
    """Points that are moved to meet the goal's conditions of divisibility, as random ones seldom do."""
    quotients = [it for it in divisibility_in(goal)[1] if len(it.parts) == 1 and not it.constant]
    random = Random(7)
    for point in points(goal, seed=8) if quotients else ():
        for quotient in quotients * 2:
            value = compiled(quotient)(point)
            factors = next(iter(quotient.parts)).factors
            inputs = [it for it, power in factors.items() if it.kind is TermKind.VARIABLE and power == 1]
            if isinstance(value, Fraction) and inputs:
                name, domain, *_ = random.choice(inputs).data
                now: Any = point[name]
                unit = Fraction(value / now).denominator
                fitting = [it for it in (now - now % unit, now - now % unit + unit) if it in domain]
                point[name] = fitting[0] if fitting else now
        yield point


def sample_boundaries(goal: Term, count: int) -> Point | None:
    test = compiled(goal)
    return next((point for point in boundary_points(goal, count) if test(point)), None)


def boundary_points(goal: Term, count: int) -> Iterator[Point]:
    """Points on each side of a comparison's boundary. Each search starts where the last ended, to meet corners."""
    compared = _compared(goal)
    random, fresh = Random(1), points(goal, seed=2)
    point = next(fresh)
    for attempt in range(count if compared else 0):
        term = compared[attempt % len(compared)]
        along = random.choice([each for each in ordered_variables(term) if each.data.domain.is_range])
        found = [{**point, along.data.name: value} for value in _crossing(term, point, along, random)]
        yield from found
        point = random.choice(found) if found and random.randrange(3) else next(fresh)


def sample_divisors(goal: Term, count: int) -> Point | None:
    """Try the divisors of a limit as inputs. A product can equal the limit only there, which chance seldom hits."""
    products = [t for t in _compared(goal) if 1 < abs(t.constant.numerator) < _MAX_FACTORED and len(t.variables) > 1]
    if not products:
        return None
    from sympy import divisors

    test, random, fresh = compiled(goal), Random(4), points(goal, seed=6)
    # A strict limit on integers is stored one further along.
    limits = [(term, term.constant.numerator + shift) for term in products[-_MAX_PRODUCTS:] for shift in (0, -1, 1)]
    factored = [(term, [int(each) for each in divisors(limit)]) for term, limit in limits]
    for attempt in range(count):
        term, factors = factored[attempt % len(factored)]
        point = next(fresh)
        for each in ordered_variables(term):
            fitting = [factor for factor in factors if factor in each.data.domain]
            if fitting and random.randrange(4):
                point[each.data.name] = random.choice(fitting)
        for along in (each for each in ordered_variables(term) if each.data.domain.is_range):
            for value in _crossing(term, point, along, random):
                if test(found := {**point, along.data.name: value}):
                    return found
    return None


def _compared(goal: Term) -> list[Term]:
    compared = [node.args[0] for node in compiled(goal).nodes if node.kind in (TermKind.AT_MOST_ZERO, TermKind.IS_ZERO)]
    return [term for term in compared if any(each.data.domain.is_range for each in term.variables)]


def _crossing(term: Term, point: Point, along: Term, random: Random) -> list[Number]:
    name, domain = along.data.name, along.data.domain
    program = compiled(term)

    def value(at: Number) -> Any:
        result = program({**point, name: at})
        return result.low if isinstance(result, Interval) else result or 0

    tries: list[Any] = [point[name], domain.low, domain.high, draw(domain, random)]
    signs = {at: value(at) > 0 for at in sorted({at for at in tries if at is not None})}
    low = next(iter(signs))
    high = next((at for at in signs if signs[at] != signs[low]), None)
    if high is None:
        return []
    for _ in range(_REAL_HALVINGS if domain.is_real else int(high - low).bit_length()):
        middle = Fraction(low + high, 2) if domain.is_real else (low + high) // 2
        low, high = (middle, high) if (value(middle) > 0) == signs[next(iter(signs))] else (low, middle)
    if not domain.is_real or any(isinstance(value(end), float) for end in (low, high)):
        return [at for at in (low, high, low - 1, high + 1) if at in domain]
    # Where the comparison is linear, its root is exactly here.
    return [tidy(low + (high - low) * Fraction(value(low)) / (value(low) - value(high))), tidy(low), tidy(high)]


def enumeration_cost(goal: Term) -> float:
    sizes = [each.data.domain.size for each in goal.variables]
    return math.inf if None in sizes else math.prod(sizes) * compiled(goal).cost


def enumerate_points(goal: Term) -> Outcome:
    variables = ordered_variables(goal)
    names, test = [each.data.name for each in variables], compiled(goal)
    certain = compiled_for_proof(goal)
    outcome = PROVED
    for values in product(*(each.data.domain for each in variables)):
        point = dict(zip(names, values, strict=True))
        result = test(point)
        if result:
            return Outcome(Verdict.REFUTED, point)
        if result is None or (certain is not test and outcome.proved and certain(point) is None):
            outcome = UNKNOWN
    return outcome
