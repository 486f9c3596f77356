"""Models IEEE 754 binary floats with exact fractions: rounding to a precision, and the error that it can make."""

from __future__ import annotations

import math
from collections.abc import Callable
from decimal import Context
from enum import StrEnum
from fractions import Fraction
from functools import lru_cache
from typing import NamedTuple

from checker.terms.domain import Number, magnitude, tidy
from checker.terms.interval import EVERYTHING, End, Interval, between
from checker.terms.values import Real, Undecidable

MAX_REPLAYED_ADDITIONS = 20_000

_MAX_EXPONENTS = {24: 128, 53: 1024, 64: 16384}
_NAMES = {24: "float", 53: "double", 64: "long double"}
_DOUBTFUL_DIGITS = 12  # of a result whose accuracy is not known; no proof rests on this


class Accuracy(StrEnum):
    NEAREST = "nearest"  # arithmetic, conversions and square roots
    LIBRARY = "library"  # less than one unit in the last place off: either neighbour of the true result
    UNKNOWN = "unknown"  # many operations, such as a loop's


class Precision(NamedTuple):
    """How an operation rounds its exact result. `digits` counts the bits of the significand."""

    digits: int
    accuracy: Accuracy = Accuracy.NEAREST

    @property
    def limit(self) -> int:
        """The least power of two that overflows."""
        return 1 << _MAX_EXPONENTS[self.digits]

    @property
    def relative_error(self) -> Fraction:
        """A bound for a result that does not underflow, if the accuracy is known."""
        return Fraction(1, 2**self.digits + 1) if self.accuracy is Accuracy.NEAREST else Fraction(2, 2**self.digits)

    def spacing(self, size: Number) -> Fraction:
        """The unit in the last place of a number of that size."""
        exponent = size.numerator.bit_length() - size.denominator.bit_length()
        exponent += size >= Fraction(2) ** exponent
        lowest = 3 - _MAX_EXPONENTS[self.digits]
        return Fraction(2) ** ((max(exponent, lowest) if size else lowest) - self.digits)

    def with_accuracy(self, accuracy: Accuracy) -> Precision:
        return Precision(self.digits, accuracy)

    def __str__(self) -> str:
        return _NAMES[self.digits]


SINGLE, DOUBLE, EXTENDED = Precision(24), Precision(53), Precision(64)
LIBRARY = Precision(DOUBLE.digits, Accuracy.LIBRARY)


def nearest(value: Number, precision: Precision) -> Number:
    """The nearest float, and at a tie the even one."""
    if type(value) is int and value.bit_length() <= precision.digits:
        return value
    if precision.digits == DOUBLE.digits and value.numerator.bit_length() < _MAX_EXPONENTS[DOUBLE.digits]:
        return tidy(Fraction(value.numerator / value.denominator))
    return _to_float(value, precision, round)


def _to_float(value: Number, precision: Precision, to_whole: Callable[[Fraction], int]) -> Number:
    spacing = precision.spacing(magnitude(value))
    return tidy(to_whole(value / spacing) * spacing)


def rounded_range(span: Interval, precision: Precision) -> Interval:
    """Holds every result that the accuracy allows, for an exact result in the span."""
    if precision.accuracy is Accuracy.UNKNOWN:
        return EVERYTHING

    def down(end: End) -> End:
        if isinstance(end, float):
            return end
        is_nearest = precision.accuracy is Accuracy.NEAREST
        return nearest(end, precision) if is_nearest else _to_float(end, precision, math.floor)

    return between(down(span.low), -down(-span.high))


def rounded(precision: Precision, value: Real, *additions: Real, strictly: bool = False) -> Real:
    """The float that the machine has for an exact result.

    `additions` are the start, step and count of a loop that adds up to the value. A library function is replayed as
    correctly rounded. `strictly` gives an enclosure of all that it may return instead, which is what a proof needs.
    """
    if additions and (total := _added_up(precision.digits, *additions)) is not None:
        return total
    span = value if isinstance(value, Interval) else Interval(value, value)
    if max(-span.low, span.high) >= precision.limit or (strictly and precision.accuracy is Accuracy.UNKNOWN):
        raise Undecidable("the float is not known")
    if precision.accuracy is Accuracy.UNKNOWN:
        margin = Fraction(1, 2 ** (precision.digits - _DOUBTFUL_DIGITS))
        return span * Interval(1 - margin, 1 + margin)
    if not isinstance(value, Interval) and not (strictly and precision.accuracy is Accuracy.LIBRARY):
        return nearest(value, precision)
    ends = rounded_range(span, precision if strictly else Precision(precision.digits))
    return ends.low if ends.low == ends.high and not isinstance(ends.low, float) else ends


def _added_up(digits: int, start: Real, step: Real, count: Real) -> Number | None:
    if isinstance(start, Interval) or isinstance(step, Interval):
        return None
    if not isinstance(count, int) or not 0 <= count <= MAX_REPLAYED_ADDITIONS:
        return None
    totals = _running_totals(digits, start, step)
    while len(totals) <= count:
        totals.append(nearest(totals[-1] + step, Precision(digits)))
    return totals[count]


@lru_cache(maxsize=32)
def _running_totals(digits: int, start: Number, step: Number) -> list[Number]:
    """The totals of a loop that adds in floats. The list is cached, and grows as later totals are needed."""
    return [start]


def decimal_digits(value: Number, precision: Precision, unlike: str) -> str:
    """A float in the fewest digits that tell it from its neighbours, and from another number's spelling."""
    if value.denominator == 1:
        return str(value)
    spellings = (Context(prec=digits).divide(value.numerator, value.denominator) for digits in range(1, 40))
    telling = (it for it in spellings if nearest(Fraction(it), Precision(precision.digits)) == value)
    return next((str(it) for it in telling if str(it.normalize()) != unlike), str(float(value)))
