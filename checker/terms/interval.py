"""Closed intervals with exact ends: the range of a term, or an enclosure of an irrational value."""

from __future__ import annotations

import math
from dataclasses import dataclass
from fractions import Fraction
from functools import lru_cache
from typing import Any, TypeAlias

from checker.terms.domain import Number, tidy

End: TypeAlias = Number | float  # a float is only ever an infinity

# Ends are widened to stay within these, so that a long chain cannot make them grow without bound.
_LARGEST = 2**400
_FINEST = 2**256
_WORKING_BITS = 160


@dataclass(slots=True, unsafe_hash=True)  # Never changed; a frozen one is three times slower to make.
class Interval:
    low: End
    high: End

    def __contains__(self, value: Number) -> bool:
        return self.low <= value <= self.high

    def __neg__(self) -> Interval:
        return Interval(-self.high, -self.low)

    def __add__(self, other: Interval | Number) -> Interval:
        other = as_interval(other)
        return between(self.low + other.low, self.high + other.high)

    def __sub__(self, other: Interval | Number) -> Interval:
        return self + -other

    def __rsub__(self, other: Number) -> Interval:
        return -self + other

    def __mul__(self, other: Interval | Number) -> Interval:
        other = as_interval(other)
        if self.low > 0 and other.low > 0:
            return between(self.low * other.low, self.high * other.high)
        ends = [a * b if a and b else 0 for a in (self.low, self.high) for b in (other.low, other.high)]
        return between(min(ends), max(ends))

    __radd__ = __add__
    __rmul__ = __mul__

    def __pow__(self, exponent: int) -> Interval:
        if exponent < 0:
            return self.reciprocal() ** -exponent
        if exponent < 2:
            return self if exponent else Interval(1, 1)
        size = abs(self)
        square = (size * size) ** (exponent // 2)
        return square * self if exponent % 2 else square

    def __abs__(self) -> Interval:
        return Interval(max(self.low, -self.high, 0), max(self.high, -self.low))

    def __and__(self, other: Interval) -> Interval:
        return Interval(max(self.low, other.low), min(self.high, other.high))

    def __or__(self, other: Interval) -> Interval:
        return Interval(min(self.low, other.low), max(self.high, other.high))

    def reciprocal(self) -> Interval:
        """The range of 1/x over the members other than 0."""
        if self.low < 0 < self.high or self.low == self.high == 0:
            return EVERYTHING
        if self.low < 0:
            return -(-self).reciprocal()
        return between(_inverse(self.high), _inverse(self.low))

    def floored(self) -> Interval:
        return Interval(_floor(self.low), _floor(self.high))

    def whole(self) -> Interval:
        """The range of the integers in it."""
        return Interval(-_floor(-self.low), _floor(self.high))

    @property
    def is_bounded(self) -> bool:
        return self.low != -math.inf and self.high != math.inf

    @property
    def width(self) -> End:
        return self.high - self.low


EVERYTHING = Interval(-math.inf, math.inf)
NOT_NEGATIVE = Interval(0, math.inf)


def between(low: End, high: End) -> Interval:
    if type(low) is int and type(high) is int and -_LARGEST <= low <= high <= _LARGEST:
        return Interval(low, high)
    return Interval(_widened_down(low), -_widened_down(-high))


def as_interval(value: Interval | Number) -> Interval:
    return value if isinstance(value, Interval) else between(value, value)


@lru_cache(maxsize=4096)
def enclose(function: str, argument: Interval | None = None) -> Interval:
    """The range of "log", "exp", "sin" or "cos" over an interval, or an enclosure of "pi"."""
    from mpmath import iv

    iv.prec = _WORKING_BITS
    if argument is None:
        return _from_mpmath(+getattr(iv, function))
    if function == "exp":
        # Beyond these ends the result is widened anyway, and its exact form would fill the memory.
        argument = Interval(*(min(max(end, -1000), 1000) for end in (argument.low, argument.high)))
    low, high = (
        iv.mpf(end) if isinstance(end, float) else iv.mpf(end.numerator) / end.denominator
        for end in (argument.low, argument.high)
    )
    return _from_mpmath(getattr(iv, function)(iv.mpf([low.a, high.b])))


def _from_mpmath(result: Any) -> Interval:
    from mpmath.libmp import finf, fninf, to_rational

    low, high = result._mpi_
    return between(
        -math.inf if low == fninf else Fraction(*map(int, to_rational(low))),
        math.inf if high == finf else Fraction(*map(int, to_rational(high))),
    )


def _widened_down(end: End) -> End:
    if not -_LARGEST <= end <= _LARGEST:
        return _LARGEST if end > 0 else -math.inf
    if isinstance(end, (int, float)):
        return end
    return tidy(end if end.denominator <= _FINEST else Fraction(math.floor(end * _FINEST), _FINEST))


def _inverse(end: End) -> End:
    if isinstance(end, float):
        return 0
    return 1 / Fraction(end) if end else math.inf


def _floor(end: End) -> End:
    return end if isinstance(end, float) else math.floor(end)
