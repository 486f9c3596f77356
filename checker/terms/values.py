"""Arithmetic on exact values, shared by the evaluators. An irrational value is an interval that encloses it."""

from __future__ import annotations

import math
from fractions import Fraction
from typing import NamedTuple, TypeAlias

from checker.terms.domain import Number, Scalar, tidy
from checker.terms.interval import Interval, as_interval, enclose

MAX_NUMBER_BITS = 12_000
_MAX_EXPONENT_BITS = 64

Real: TypeAlias = Number | Interval


class Member(NamedTuple):
    """An enum's member."""

    value: Scalar
    name: str


Evaluated: TypeAlias = Scalar | Interval | Member


class NoValue(Exception):
    """The expression is undefined at this point."""


class Undecidable(NoValue):
    """There may be a value, but it is too large, or enclosures cannot settle it."""


def real(value: Evaluated) -> Real:
    if isinstance(value, Member):
        value = value.value
    if isinstance(value, str):
        raise NoValue("arithmetic on a string")
    return int(value) if isinstance(value, bool) else value


def settled(value: Real) -> Real:
    """The number in its simplest type."""
    if type(value) is int and value.bit_length() <= MAX_NUMBER_BITS:
        return value
    if isinstance(value, Interval):
        return value.low if value.low == value.high and not isinstance(value.low, float) else value
    if bit_length(value) > 8 * MAX_NUMBER_BITS:
        raise Undecidable("the number is too large")
    return tidy(value)


def bit_length(value: Number) -> int:
    return max(value.numerator.bit_length(), value.denominator.bit_length())


def whole(value: Real) -> int:
    if isinstance(value, Interval):
        raise Undecidable("not known to be a whole number")
    if value.denominator != 1:
        raise NoValue("not a whole number")
    return value.numerator


def sign(value: Real) -> int:
    if not isinstance(value, Interval):
        return (value > 0) - (value < 0)
    if 0 in value and value.width:
        raise Undecidable("the enclosures overlap")
    return (value.low > 0) - (value.high < 0)


def at_most_zero(value: Real) -> bool:
    return value.high <= 0 or sign(value) < 0 if isinstance(value, Interval) else value <= 0


def equal(left: Evaluated, right: Evaluated) -> bool:
    for one, other in ((left, right), (right, left)):
        if isinstance(one, Member):
            if isinstance(other, Member):
                return equal(one.value, other.value)
            return other == one.name or equal(one.value, other)
    if isinstance(left, str) or isinstance(right, str):
        return left == right
    return sign(real(left) - real(right)) == 0


def truth(value: Evaluated) -> bool:
    if isinstance(value, Member):
        value = value.value
    return bool(sign(value)) if isinstance(value, Interval) else bool(value)


def divide(dividend: Real, divisor: Real) -> Real:
    if not sign(divisor):
        raise NoValue("division by zero")
    if type(dividend) is int and type(divisor) is int:
        return settled(Fraction(dividend, divisor)) if dividend % divisor else dividend // divisor
    return settled(dividend * (divisor.reciprocal() if isinstance(divisor, Interval) else 1 / Fraction(divisor)))


def floor(value: Real) -> int:
    if not isinstance(value, Interval):
        return math.floor(value)
    ends = value.floored()
    if ends.width:
        raise Undecidable("the enclosure holds a whole number")
    return int(ends.low)


def floor_divide(dividend: Real, divisor: Real) -> int:
    if type(dividend) is int and type(divisor) is int and divisor:
        return dividend // divisor
    return floor(divide(dividend, divisor))


def maximum(*values: Real) -> Real:
    if Interval not in map(type, values):
        return max(values)  # type: ignore[type-var]
    ranges = [as_interval(value) for value in values]
    return settled(Interval(max(each.low for each in ranges), max(each.high for each in ranges)))


def minimum(*values: Real) -> Real:
    if Interval not in map(type, values):
        return min(values)  # type: ignore[type-var]
    return -maximum(*(-value for value in values))


def power(base: Real, exponent: Real) -> Real:
    if not isinstance(exponent, Interval) and exponent.denominator == 1:
        return _whole_power(base, exponent.numerator)
    if sign(base) < 0 or (not sign(base) and sign(exponent) < 0):
        raise NoValue("a fractional power of a negative number, or division by zero")
    if not sign(base):
        return 0
    if not isinstance(base, Interval) and not isinstance(exponent, Interval):
        roots = [_exact_root(part, exponent.denominator) for part in (base.numerator, base.denominator)]
        if all(roots):
            return _whole_power(Fraction(roots[0], roots[1]), exponent.numerator)
    return elementary("exp", settled(exponent * logarithm(base)))


def logarithm(value: Real, base: Real | None = None) -> Real:
    if sign(value) <= 0:
        raise NoValue("the logarithm of a number that is not positive")
    natural = 0 if value == 1 else enclose("log", as_interval(value))
    if base is None:
        return natural
    quotient = divide(natural, logarithm(base))
    if isinstance(quotient, Interval) and quotient.is_bounded and not isinstance(base, Interval):
        nearest = tidy(Fraction(round(Fraction(quotient.low) * 60), 60))
        if nearest in quotient and not isinstance(value, Interval) and power(base, nearest) == value:
            return nearest
    return quotient


def elementary(function: str, value: Real) -> Real:
    """`function` is "exp", "sin" or "cos"."""
    return int(function != "sin") if value == 0 else enclose(function, as_interval(value))


def _whole_power(base: Real, exponent: int) -> Real:
    if exponent < 0:
        return divide(1, _whole_power(base, -exponent))
    if base not in (0, 1, -1):
        bits = 8 if isinstance(base, Interval) else bit_length(base) - 1
        if bits * exponent > MAX_NUMBER_BITS:
            return _enclosed_power(base, exponent)
    return settled(base**exponent)


def _enclosed_power(base: Real, exponent: int) -> Real:
    """An enclosure of a power such as 0.999^5000, which is small but has too many digits to be exact."""
    if exponent.bit_length() > _MAX_EXPONENT_BITS or not (result := as_interval(base) ** exponent).is_bounded:
        raise Undecidable("the power is too large")
    return result


def _exact_root(value: int, degree: int) -> int:
    """The exact root, or 0 if there is none."""
    if degree == 2:
        root = math.isqrt(value)
    elif value > 1 and degree > value.bit_length():
        return 0
    else:
        from sympy import integer_nthroot

        root = int(integer_nthroot(value, degree)[0])
    return root if value == 1 or root**degree == value else 0
