"""Chooses how to spell an exact number: as a decimal, with an exponent, or as a fraction."""

from decimal import Context, Decimal
from fractions import Fraction
from typing import NamedTuple

from checker.terms.domain import Number

MAX_DECIMAL_DIGITS = 12  # past this, a shorter fraction reads better than a decimal
ZEROS_WORTH_AN_EXPONENT = 6


class Spelled(NamedTuple):
    """A magnitude: `digits` times ten to `exponent`, or `digits` over `denominator`."""

    digits: str
    exponent: int = 0
    denominator: str = ""


def spell(value: Number) -> Spelled:
    top, bottom = Decimal(abs(value.numerator)), Decimal(value.denominator)
    context = Context(prec=value.numerator.bit_length() + 3 * value.denominator.bit_length() + 1)
    decimal = context.normalize(context.divide(top, bottom))
    length = len(decimal.as_tuple().digits)
    too_long = value.denominator > 1 and length > max(MAX_DECIMAL_DIGITS, top.adjusted() + bottom.adjusted() + 2)
    if too_long or Fraction(decimal) != abs(value):
        return Spelled(f"{top:f}", denominator=f"{bottom:f}")
    exponent = decimal.adjusted()
    if exponent + 1 - length >= ZEROS_WORTH_AN_EXPONENT or -exponent >= ZEROS_WORTH_AN_EXPONENT:
        return Spelled(f"{context.scaleb(decimal, -exponent):f}", exponent)
    return Spelled(f"{decimal:f}")
