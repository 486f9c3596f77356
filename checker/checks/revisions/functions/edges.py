"""Find an input at which a difference in the last place of a float shows through a coarser rounding.

`round(size / 1e9, 2)` hides nearly every error in `size`, so sampling never finds one. But the rounded operand is often
linear in some input. That input can be solved for a place where the operand is next to a step of the rounding.
"""

from __future__ import annotations

from collections.abc import Iterator
from fractions import Fraction
from itertools import islice, product
from math import ceil, floor
from random import Random

from checker.checks.rounding import unrounded
from checker.readers.code.behaviour.result import LARGEST
from checker.terms.conditions import met_at, normal_form
from checker.terms.domain import Point
from checker.terms.evaluate import Evaluator
from checker.terms.expr import Expr, Op
from checker.terms.walk import operands, postorder, written_inputs

_SIZES = (10, 8, 12, 5) * 8  # in bits, of the inputs that are not solved for
MAX_FRUITLESS = 12  # starts in a row for one input, at which the two sides round the same operands
MAX_STEPS = 400  # of the rounding, from one start
MAX_TRIED = 6  # of those
_CLOSE = Fraction(1, 2**52)
_STEP_AT = {Op.ROUND: Fraction(1, 2), Op.FLOOR: Fraction(0), Op.CEIL: Fraction(0), Op.TRUNC: Fraction(0)}


def at_an_edge(old: Expr, new: Expr, base: Point, shows: Expr) -> Point | None:
    """A point that meets `shows`. It is `base`, but for the inputs under the roundings that differ."""
    before, now = (
        {normal_form(it): it for it in postorder(value, children=operands) if it.op in _STEP_AT} for value in (old, new)
    )
    olds, news = (
        [it for key, it in before.items() if key not in now],
        [it for key, it in now.items() if key not in before],
    )
    numbers = [name for name, it in written_inputs(*news).items() if it.is_range and LARGEST in it and name in base]
    random, fruitless = Random(0), dict.fromkeys(numbers if olds else (), 0)
    for bits, free in product(_SIZES, fruitless):
        if fruitless[free] >= MAX_FRUITLESS:
            continue
        start = base | {it: random.getrandbits(bits) | 1 for it in numbers} | {free: LARGEST - random.getrandbits(45)}
        at = Evaluator(start)
        differing = [it for one, it in product(olds, news) if one.op is it.op and _barely_differ(at, one, it)]
        fruitless[free] = 0 if differing else fruitless[free] + 1
        for point in islice(_edges(differing[-1], start, free), MAX_TRIED) if differing else ():
            if met_at(shows, point):
                return point
    return None


def _barely_differ(at: Evaluator, old: Expr, new: Expr) -> bool:
    one, other = at.get(old.args[0]), at.get(new.args[0])
    return isinstance(one, Fraction) and isinstance(other, Fraction) and 0 < abs(one - other) < abs(one) * _CLOSE * 16


def _edges(rounding: Expr, start: Point, free: str) -> Iterator[Point]:
    """The points below the start at which the exact operand is within a float's error of a step, if it is linear."""
    exact, high = unrounded(rounding.args[0]), int(start[free])
    places = low, _, _ = high - high // 8 * 2, high - high // 8, high
    found = (Evaluator(start | {free: it}).get(exact) for it in places)
    values = [Fraction(it) for it in found if isinstance(it, (int, Fraction))]
    if len(set(values)) < len(places) or abs(values[0] + values[2] - 2 * values[1]) > abs(values[1]) * _CLOSE:
        return
    bottom, _, top = values
    run = Fraction(high - low) / (top - bottom)
    for step in range(ceil(min(bottom, top)), floor(max(bottom, top)))[:MAX_STEPS]:
        solution = low + (step + _STEP_AT[rounding.op] - bottom) * run
        if abs(solution - round(solution)) < solution * _CLOSE:
            yield start | {free: round(solution)}
