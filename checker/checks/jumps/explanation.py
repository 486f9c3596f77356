"""A jump in words: its boundary, both values and their ratio."""

import math
from collections.abc import Sequence
from fractions import Fraction

from checker.checks.evidence import format_value, side
from checker.checks.jumps.branches import Branch
from checker.checks.jumps.crossings import OneSidedLimit
from checker.checks.jumps.search import Jump, as_fraction, share
from checker.design.declarations import Name
from checker.design.findings import Side
from checker.design.model import Model
from checker.terms.domain import Point
from checker.terms.printing.text import show_number
from checker.terms.values import Evaluated

MAX_BRANCHES_SHOWN = 6


def change(before: Evaluated | None, after: Evaluated | None, declared: Name) -> str:
    """As in "from 1 to 2 (2×)"."""
    start, end = format_value(before, declared), format_value(after, declared)
    first, second = as_fraction(before), as_fraction(after)
    if first is not None and second is not None and start.removeprefix("≈ ") == end.removeprefix("≈ "):
        return f"from {start} by {_short(second - first)}"
    words = f"from {start} to {end}"
    return f"{words} ({_short(second / first)}×)" if first and second and first * second > 0 else words


def extent(jump: Jump, declared: Name) -> str:
    """The change in the actual values. Where the slope between the points makes up for the jump, a gap's ends."""
    return change(*(_hidden_gap(jump) or (jump.before, jump.after)), declared)


def _hidden_gap(jump: Jump) -> tuple[Evaluated, Evaluated] | None:
    if jump.before is None or jump.after is None or share(jump.before, jump.after) != 0:
        return None
    return next(((start, end) for start, end in reversed(jump.gaps) if start is not None and end is not None), None)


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


def cause(model: Model, jump: Jump, branches: Sequence[Branch], declared: Name) -> str:
    """`branches` has the likeliest culprit first."""
    boundary = next((f"`{each.formula}`" for each in branch_sides(model, branches)), "a branch")
    size = f", which makes a gap of {percent(jump.size)}" if isinstance(jump.size, Fraction) else ""
    beyond = jump.point if isinstance(jump.crossing, OneSidedLimit) else jump.next_point
    offset = f" (the slope makes up for it: both points have {format_value(jump.before, declared)})"
    flips = f"{boundary} flips {span(model, jump.crossing.name, jump.point, beyond)}"
    return flips + size + (offset if _hidden_gap(jump) else "")


def branch_sides(model: Model, branches: Sequence[Branch]) -> list[Side]:
    return [side(model, "branch", branch.at, branch.test) for branch in branches[:MAX_BRANCHES_SHOWN] if branch.at]
