"""A jump in words: its boundary, both values and their ratio."""

import math
from collections.abc import Sequence
from fractions import Fraction

from checker.checks.evidence import format_value, side
from checker.checks.jumps.branches import Branch
from checker.checks.jumps.crossings import Edge
from checker.checks.jumps.search import Jump, as_fraction, share
from checker.design.declarations import Name
from checker.design.findings import Side
from checker.design.model import Model
from checker.terms.domain import Point
from checker.terms.printing.text import show_number
from checker.terms.values import Value

MAX_BRANCHES_SHOWN = 6


def change(before: Value | None, after: Value | None, declared: Name) -> str:
    """As in "from 1 to 2 (2×)"."""
    words = f"from {format_value(before, declared)} to {format_value(after, declared)}"
    first, second = as_fraction(before), as_fraction(after)
    return f"{words} ({_short(second / first)}×)" if first and second and first * second > 0 else words


def percent(size: Fraction) -> str:
    return f"{_short(100 * size)}%"


def _short(number: Fraction) -> str:
    """Three digits, or as many as tell it from 1."""
    digits = 2 - math.floor(math.log10(number.numerator) - math.log10(number.denominator)) if number else 0
    while number != 1 and round(number, digits) == 1:
        digits += 1
    return show_number(round(number, max(digits, 0)))


def by(before: Value | None, after: Value | None) -> str:
    """As in " by 25%", and empty if no share describes it."""
    size = None if before is None or after is None else share(before, after)
    return f" by {percent(size)}" if isinstance(size, Fraction) else ""


def span(model: Model, name: str, point: Point, next_point: Point) -> str:
    """As in "between B = 8 and 9"."""
    here, there = (format_value(each[name], model.design.names[name]) for each in (point, next_point))
    return f"at {name} = {here}" if here == there else f"between {name} = {here} and {there}"


def cause(model: Model, jump: Jump, branches: Sequence[Branch]) -> str:
    """`branches` has the likeliest culprit first."""
    boundary = next((f"`{each.formula}`" for each in branch_sides(model, branches)), "a branch")
    size = f", which makes a gap of {percent(jump.size)}" if isinstance(jump.size, Fraction) else ""
    beyond = jump.point if isinstance(jump.crossing, Edge) else jump.next_point
    return f"{boundary} flips {span(model, jump.crossing.name, jump.point, beyond)}{size}"


def branch_sides(model: Model, branches: Sequence[Branch]) -> list[Side]:
    return [side(model, "branch", branch.at, branch.test) for branch in branches[:MAX_BRANCHES_SHOWN] if branch.at]
