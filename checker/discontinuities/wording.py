"""Phrases for a change between two points, which findings and derivations share."""

import math
from fractions import Fraction

from checker.design.declarations import Name
from checker.design.model import Model
from checker.design.witness import format_value
from checker.discontinuities.search import as_fraction, share
from checker.terms.domain import Point
from checker.terms.printing.text import show_number
from checker.terms.values import Evaluated


def change(before: Evaluated | None, after: Evaluated | None, declared: Name) -> str:
    """As in "from 1 to 2 (2×)"."""
    start, end = format_value(before, declared), format_value(after, declared)
    first, second = as_fraction(before), as_fraction(after)
    if first is not None and second is not None and start.removeprefix("≈ ") == end.removeprefix("≈ "):
        return f"from {start} by {_short(second - first)}"
    words = f"from {start} to {end}"
    return f"{words} ({_short(second / first)}×)" if first and second and first * second > 0 else words


def percent(size: Fraction) -> str:
    return f"{_short(100 * size)}%"


def _short(number: Fraction) -> str:
    """Three digits, or as many as tell it from 1."""
    digits = 2 - math.floor(math.log10(abs(number.numerator)) - math.log10(number.denominator)) if number else 0
    while number != 1 and round(number, digits) == 1:
        digits += 1
    return show_number(round(number, max(digits, 0)))


def by(before: Evaluated | None, after: Evaluated | None) -> str:
    """As in " by 25%", and empty if no share describes it."""
    size = None if before is None or after is None else share(before, after)
    return f" by {percent(size)}" if isinstance(size, Fraction) else ""


def span(model: Model, name: str, point: Point, next_point: Point) -> str:
    """As in "between B = 8 and 9"."""
    here, there = (format_value(each[name], model.design.names[name]) for each in (point, next_point))
    return f"at {name} = {here}" if here == there else f"between {name} = {here} and {there}"
