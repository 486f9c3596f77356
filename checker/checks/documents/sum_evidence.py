"""Weigh the evidence that a sum which does not hold was meant as a calculation. Only then is it an error.

An `=` may also pair two things, and a factor may go without saying. Three things speak against that: the units and
labels of the two sides work out, a typical slip explains the result, and the sums around it are right.
"""

from fractions import Fraction
from typing import NamedTuple

from checker.checks.documents.fixes import is_percentage, ratio
from checker.checks.documents.label_readings import LabelledSum, dimension_of
from checker.checks.documents.numbers import (
    exact_value,
    is_decimal,
    same_value,
    units_in,
    without_units,
    written_number,
)
from checker.notation.units import NUMBER
from checker.readers.prose.arithmetic.labels import are_alike, seconds_in
from checker.terms.expr import Expr, Op
from checker.terms.walk import postorder

_ENOUGH, _ENOUGH_IF_TERSE = 3, 4  # points
_NEAR = Fraction(22, 10)
_FAR = 64
_STALE_FACTORS = [Fraction(factor) for factor in (3, 4, 8, 16)]
_SLIPS_OF_SCALE = [Fraction(10) ** power for power in (-3, -2, -1, 1, 2, 3)] + [Fraction(1024), Fraction(1, 1024)]


class Neighbours(NamedTuple):
    """Of the sums close to one, how many are right, and how many may be no calculations."""

    right: int = 0
    doubted: int = 0


def is_calculation(it: LabelledSum, neighbours: Neighbours, *, is_terse: bool) -> bool:
    """A comment `is_terse`: it leaves more unsaid than prose does, so it takes more evidence."""
    points = _points_for_kinds(it)
    if is_close(it) or _has_typical_slip(it):
        points += 2 if is_close(it) and neighbours.doubted <= neighbours.right else int(_has_typical_slip(it))
        points += neighbours.right > neighbours.doubted
    elif _leaves_room(it):
        points = 0
    enough = _ENOUGH_IF_TERSE if is_terse else _ENOUGH
    return points >= enough or _has_wrong_operator(it)


def is_near(it: LabelledSum) -> bool:
    """Whether the result is between about half and twice the right one."""
    ours, theirs = (Fraction(exact_value(side) or 0) for side in (it.left, it.right))
    if not (ours and theirs):
        return not it.words and abs(ours - theirs) <= 1
    return ratio(ours, theirs) <= (_NEAR if ours * theirs > 0 else 1)


def is_close(it: LabelledSum) -> bool:
    """Whether it is near, or would be if its left side were in the result's unit."""
    has_hundred = any(node.op is Op.LITERAL and node.data == 100 for node in it.left.args)
    if is_percentage(it.right) and it.left.op is Op.MUL and has_hundred and is_near(it._replace(left=it.left / 100)):
        return True
    return is_near(it) or (not units_in(it.left) and is_near(it._replace(right=without_units(it.right))))


def _leaves_room(it: LabelledSum) -> bool:
    """Whether a result that no slip explains may be right: it is too far off, or the wording may hide a factor."""
    values = [exact_value(side) or 0 for side in (it.left, it.right)]
    if not all(values) or ratio(*values) > _FAR or it.rough:
        return True
    # A stale operand is often off by a small whole factor.
    if it.left.op is Op.ADD or any(it.fits(factor) or it.fits(1 / factor) for factor in _STALE_FACTORS):
        return False
    return bool(it.words) and (len(it.operands) > 2 or any(map(seconds_in, it.words)))


def _points_for_kinds(it: LabelledSum) -> int:
    """3 if the sides plainly measure one thing, 2 if they seem to, 1 if they may, and else 0 or less."""
    ours, theirs = dimension_of(it.left), dimension_of(it.right)
    is_result = bool(written_number(it.right))
    steps = {node.op for node in postorder(it.left) if len(node.args) == 2}
    only_adds = steps <= {Op.ADD, Op.SUB}
    if written_number(it.left):
        # The figure may only end a phrase, or be a measurement beside an estimate.
        if is_result:
            return 2 - bool(it.words)
        is_bare = not units_in(it.right) and (is_decimal(it.left) or _is_pair(it.right))
        return -1 if it.rough or is_bare else 1
    if it.words and not is_result:
        return 0
    if ours != theirs:
        if ours and theirs and NUMBER not in (ours, theirs):
            return int(ours._replace(seconds=0) == theirs._replace(seconds=0) != NUMBER)
        # Labelled things that are added have no size until something says how large each is.
        return 1 + (is_result and (it.counts_bytes or only_adds) and not (only_adds and it.words))
    if ours != NUMBER:
        return 2 + is_result
    if words := it.words:
        if any(are_alike(it.label, word) for word in words):
            return 1 + is_result
        # A product may count a new thing, but `4 cores + 2 disks = 10 connections` adds unlike ones.
        return int(not (only_adds and it.label and len(set(words)) > 1 and not _is_miscounted(it)))
    if _is_pair(it.left) and not (units_in(it.left) or is_percentage(it.right) or it.label == "x"):
        return 1
    # `items 2+3` may only list two things.
    is_list = it.left.op is Op.ADD and all(node.op is Op.LITERAL and node.data < 100 for node in it.left.args)
    return 2 + (is_result and not (it.label or is_list) and Op.DIV not in steps)


def _is_pair(side: Expr) -> bool:
    """A lone `/`, `-` or `%` may only stand between two settings."""
    return side.op not in (Op.ADD, Op.MUL, Op.POW) and len(side.args) == 2 and all(map(written_number, side.args))


def _is_miscounted(it: LabelledSum) -> bool:
    """Whether a term may have been miscounted: the result is off by less than the largest."""
    terms = [Fraction(node.data) for node in postorder(it.left) if node.op is Op.LITERAL]
    written, value = (Fraction(exact_value(without_units(side)) or 0) for side in (it.right, it.left))
    return abs(written - value) < max(terms)


def _has_typical_slip(it: LabelledSum) -> bool:
    """Whether the result has the wrong prefix or number of zeros, or takes bits for bytes."""
    if not written_number(it.right):
        return False
    if it.differs_by_bits:
        return True
    bare = it._replace(left=without_units(it.left), right=without_units(it.right))
    if (units_in(it.left) and same_value(bare.left, bare.right, rough=True)) or any(map(it.fits, _SLIPS_OF_SCALE)):
        return True
    return any(same_value(bare.left * ten, bare.right, it.rough) for ten in (10, Fraction(1, 10)))


def _has_wrong_operator(it: LabelledSum) -> bool:
    """Whether another operator in one place gives the result and its unit, as in `176 × 176 / 4 B = 121 KiB`."""
    edits = it.with_other_operator(Op.ADD, Op.SUB, Op.MUL, Op.DIV)
    alike = (edit for edit in edits if dimension_of(edit.left) == dimension_of(it.right))
    return bool(units_in(it.right)) and any(edit.fits(1) for edit in alike)
