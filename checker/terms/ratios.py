"""Bounds the numerator and denominator of a rational value, for the analysis of float errors.

The bounds say how close the value can come to another without being equal. For example, `a / b` with `b <= 64` is
either a whole number or at least 1/64 away from one, so a smaller error cannot carry it across one.
"""

from __future__ import annotations

import math
from dataclasses import dataclass
from fractions import Fraction

from checker.terms.domain import Number, magnitude

HUGE = 2**256  # stands for "no bound"


@dataclass(frozen=True)
class Ratio:
    """The value is `scale * p / q`, for integers with |p| <= `top` and 0 < q <= `bottom`.

    `odd_top` and `odd_bottom` bound what is left of p and q without their factors of two.
    """

    scale: Fraction
    top: int
    bottom: int
    odd_top: int
    odd_bottom: int

    @staticmethod
    def of(value: Number) -> Ratio:
        return Ratio(Fraction(magnitude(value)), 1, 1, 1, 1)

    @property
    def numerator(self) -> int:
        return self.scale.numerator * self.top

    @property
    def denominator(self) -> int:
        return self.scale.denominator * self.bottom

    @property
    def is_bounded(self) -> bool:
        return max(self.top, self.bottom) < HUGE

    @property
    def is_dyadic(self) -> bool:
        """Whether the denominator is always a power of two."""
        return self.odd_bottom == 1 and odd_part(self.scale.denominator) == 1

    def fits(self, digits: int) -> bool:
        """Whether a float with so many digits holds the value, wherever its denominator is a power of two."""
        return odd_part(self.scale.numerator) * self.odd_top <= 1 << digits

    def inverse(self) -> Ratio:
        return Ratio(1 / self.scale, self.bottom, self.top, self.odd_bottom, self.odd_top) if self.scale else ANY

    def __mul__(self, other: Ratio) -> Ratio:
        tops, bottoms = self.top * other.top, self.bottom * other.bottom
        odd_tops, odd_bottoms = self.odd_top * other.odd_top, self.odd_bottom * other.odd_bottom
        return _capped(self.scale * other.scale, tops, bottoms, odd_tops, odd_bottoms)

    def __add__(self, other: Ratio) -> Ratio:
        scale, ours, theirs = _common(self.scale, other.scale)
        top = ours * self.top * other.bottom + theirs * other.top * self.bottom
        return _capped(scale, top, self.bottom * other.bottom, top, self.odd_bottom * other.odd_bottom)

    def __or__(self, other: Ratio) -> Ratio:
        """Bounds that hold for a value that is either of the two."""
        scale, ours, theirs = _common(self.scale, other.scale)
        top = max(ours * self.top, theirs * other.top)
        odd_top = max(odd_part(ours) * self.odd_top, odd_part(theirs) * other.odd_top)
        return _capped(scale, top, max(self.bottom, other.bottom), odd_top, max(self.odd_bottom, other.odd_bottom))


ANY = Ratio(Fraction(1), HUGE, HUGE, HUGE, HUGE)


def odd_part(value: int) -> int:
    return abs(value) // (value & -value) if value else 0


def common_measure(*values: Number) -> Fraction:
    """The largest number of which all are whole multiples."""
    return Fraction(math.gcd(*(it.numerator for it in values)), math.lcm(*(it.denominator for it in values)))


def _common(one: Fraction, other: Fraction) -> tuple[Fraction, int, int]:
    scale = common_measure(one, other) or Fraction(1)
    return scale, int(one / scale), int(other / scale)


def _capped(scale: Fraction, *bounds: int) -> Ratio:
    if max(scale.numerator, scale.denominator) >= HUGE:
        return ANY
    return Ratio(scale, *(min(max(bound, 1), HUGE) for bound in bounds))
