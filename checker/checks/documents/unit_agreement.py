"""Tell whether the two sides of a sum, whose numbers agree, also measure the same thing.

`8 × 80 GB = 640 GB/s` and `3 days × 24 = 72 minutes` are right as numbers, but are not proved.
"""

from collections.abc import Sequence
from fractions import Fraction
from itertools import product

from checker.checks.documents.label_readings import dimension_of
from checker.checks.documents.numbers import exact_value, in_binary_units, same_value, units_in
from checker.notation.units import NUMBER
from checker.terms.expr import Expr, Op
from checker.terms.walk import postorder

_PREFIXES = (Fraction(step) ** power for step in (1000, 1024) for power in range(-4, 5) if power)
_CONVERSIONS = frozenset({8, 60, 3600, 24, 1440, 86400, 7, 30, 12, 52, 365, *_PREFIXES})
_MAX_CONVERSIONS = 4
_CALENDAR = Fraction(1, 50)  # a month is about 30 days


def have_like_units(lefts: Sequence[Expr], rights: Sequence[Expr], label: str, rough: bool) -> bool:
    """Each side is given by its readings, and `label` is the word after the result.

    One side may leave its unit out, unless the result puts another word in its place.
    """
    ours, theirs = _with_spans_of_time(lefts), _with_spans_of_time(rights)
    if not all(map(_has_dimension, ours)):
        return True
    if not all(map(_has_dimension, theirs)):
        return not label or any(dimension_of(it) == NUMBER for it in ours)
    alike = (pair for pair in product(ours, theirs) if dimension_of(pair[0]) == dimension_of(pair[1]))
    return any(_is_converted(*pair, rough) for pair in alike)


def _with_spans_of_time(readings: Sequence[Expr]) -> list[Expr]:
    """The readings in which each word of time is a unit."""
    counts = [sum(bool(unit.dimension.seconds) for unit in units_in(it)) for it in readings]
    return [it for it, count in zip(readings, counts, strict=True) if count == max(counts)]


def _has_dimension(expr: Expr) -> bool:
    return any(unit.dimension != NUMBER for unit in units_in(expr))


def _is_converted(left: Expr, right: Expr, rough: bool) -> bool:
    """Whether the sides are equal, or differ by factors that the calculation itself applies to change the unit."""
    if same_value(left, right, rough) or not any(unit.dimension.seconds for unit in units_in(left) + units_in(right)):
        return True
    operands = (it for node in postorder(left) if node.op in (Op.MUL, Op.DIV) for it in node.args if not it.args)
    steps = [Fraction(it.data) for it in operands if it.op is Op.LITERAL and it.data in _CONVERSIONS]
    factors = {Fraction(1)}
    for step in steps[-_MAX_CONVERSIONS:]:
        factors |= {it * step**power for it in factors for power in (1, -1)}
    for one, other in ((left, right), (in_binary_units(left), in_binary_units(right))):
        value, written = exact_value(one) or 0, exact_value(other) or 0
        if any(
            same_value(one * it, other, rough) or abs(value * it - written) <= written * _CALENDAR for it in factors
        ):
            return True
    return False
