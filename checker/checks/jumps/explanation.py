"""Describe a jump for a finding: the test that flips, the values on both sides and their ratio."""

from collections.abc import Sequence
from fractions import Fraction

from checker.checks.evidence import side
from checker.design.declarations import Name
from checker.design.findings import Side
from checker.design.model import Model
from checker.design.witness import format_value
from checker.discontinuities.branches import Branch
from checker.discontinuities.crossings import OneSidedLimit
from checker.discontinuities.search import Jump, share
from checker.discontinuities.wording import change, percent, span
from checker.terms.values import Evaluated

MAX_BRANCHES_SHOWN = 6


def extent(jump: Jump, declared: Name) -> str:
    """The change in the actual values. Where the slope between the points makes up for the jump, a gap's ends."""
    return change(*(_hidden_gap(jump) or (jump.before, jump.after)), declared)


def _hidden_gap(jump: Jump) -> tuple[Evaluated, Evaluated] | None:
    if jump.before is None or jump.after is None or share(jump.before, jump.after) != 0:
        return None
    return next(((start, end) for start, end in reversed(jump.gaps) if start is not None and end is not None), None)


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
