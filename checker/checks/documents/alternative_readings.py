"""Look for another reading under which a sum that seems wrong is right. Such a sum is neither proved nor reported.

For example, `20 × (100/64 + 1) = 40` is right if `/` is integer division.
"""

import math
import re
from collections.abc import Callable, Sequence
from fractions import Fraction
from functools import reduce
from operator import xor
from typing import NamedTuple

from checker.checks.documents.numbers import (
    FROM_OPERANDS,
    exact_value,
    in_binary_units,
    is_decimal,
    same_value,
    units_in,
    without_units,
    written_number,
)
from checker.notation.units import BYTES
from checker.readers.prose.statements.divisions import rounded
from checker.terms.expr import Expr, Op, apply, literal, measured
from checker.terms.unit import Unit
from checker.terms.walk import postorder, rewrite

_WORD_SIZES = (8, 16, 32, 64)
_UNIT_SLIPS = [Fraction(step) ** power for step in (8, 10, 100, 1000, 10**6) for power in (-1, 1)]


class _Sum(NamedTuple):
    left: Expr
    right: Expr
    rough: bool
    nearby_units: Sequence[Unit]

    @property
    def values(self) -> tuple[Fraction, Fraction]:
        return Fraction(exact_value(self.left) or 0), Fraction(exact_value(self.right) or 0)

    @property
    def has_bits(self) -> bool:
        return any(unit.dimension == BYTES and unit.scale < 1 for unit in units_in(self.left))

    def has(self, *ops: Op) -> bool:
        return any(node.op in ops for node in postorder(self.left, self.right))


def other_meaning(left: Expr, right: Expr, rough: bool, nearby_units: Sequence[Unit]) -> str:
    found = _Sum(left, right, rough, nearby_units)
    return next((meaning for meaning, applies in _MEANINGS.items() if applies(found)), "")


def _implies_unit(it: _Sum) -> bool:
    """Whether a unit is left out, as in `256 × 16 = 4 TB` where the text speaks of 16 GB."""
    theirs = units_in(it.right)
    alike = [unit for unit in it.nearby_units if theirs and unit.dimension == theirs[-1].dimension]
    implied = [] if units_in(it.left) else [measured(it.left, unit) for unit in alike]
    pairs = [
        pair for left in implied for pair in ((left, it.right), (in_binary_units(left), in_binary_units(it.right)))
    ]
    return any(same_value(*pair, it.rough) for pair in pairs)


def _pairs_things(it: _Sum) -> bool:
    """Whether `=` only pairs two things, as `910B = 192 KB` gives a chip's memory.

    A wrong conversion is nearly right, or off by a unit's factor.
    """
    number = written_number(it.right)
    if number and it.left.op is Op.POW and it.left.args[0].data == 10:
        return not re.fullmatch(r"[0.]*10*(?:e.*)?", number.spelling or "")
    figure, ours, theirs = written_number(it.left), units_in(it.left), units_in(it.right)
    if not (figure and number):
        # In `cache 20% = 2M × 2 KB`, the share is a label.
        return bool(figure and (figure.spelling or "").endswith("%") and theirs)
    value, written = it.values
    if not value or not written or (ours and theirs and (ours[0].dimension != theirs[0].dimension or ours == theirs)):
        return True
    if it.rough and not (ours or theirs):
        return True
    ratio = value / written
    return not (Fraction(1, 2) <= ratio <= 2 or any(abs(ratio / slip - 1) < Fraction(1, 12) for slip in _UNIT_SLIPS))


def _fills_bytes(it: _Sum) -> bool:
    """Whether bits are rounded up to whole bytes, as in `18 bits = 3 bytes`."""
    value, written = it.values
    return it.has_bits and bool(units_in(it.right)) and math.ceil(value) == written


def _counts_addresses(it: _Sum) -> bool:
    """Whether bits stand for as many bytes as they can address, as in `16 bit = 64 KiB`."""
    size = it.values[0]
    is_width = bool(written_number(it.left)) and it.has_bits and size <= 16
    return is_width and exact_value(in_binary_units(it.right)) == 2 ** int(size * 8)


def _gives_magnitude(it: _Sum) -> bool:
    """Whether a power of ten is only the nearest one, as in `86,400 ≈ 10^5`."""
    sides = (without_units(it.left), without_units(it.right))
    low, high = sorted(it.values)
    return it.rough and any(side.op is Op.POW and side.args[0].data == 10 for side in sides) and high < 3 * low


def _wraps(it: _Sum) -> bool:
    value, written = it.values
    is_at_an_end = abs(written) < 2 or (written < 0) != (value < 0)
    return is_at_an_end and any(abs(value - written) == 2**bits for bits in _WORD_SIZES)


def _has_other_convention(it: _Sum) -> bool:
    """Whether it may assume another base of `log` or its ceiling, degrees, or other rules for ties and remainders."""
    if it.has(Op.SIN, Op.COS) or (it.has(Op.MOD, Op.FLOOR_DIV) and it.has(Op.NEG)):
        return True

    def variant(base: int) -> Expr:
        def changed(node: Expr, copy: Expr) -> Expr:
            if node.op is Op.ROUND:
                return apply(Op.FLOOR, copy.args[0] + Fraction(1, 2))
            return apply(Op.LOG, *copy.args, base) if node.op is Op.LOG and len(node.args) == 1 else copy

        return rewrite(it.left, finish=changed)

    def in_whole_steps(expr: Expr) -> Expr:
        return rewrite(expr, finish=lambda node, copy: apply(Op.CEIL, copy) if node.op in (Op.LOG, Op.LOG2) else copy)

    if not it.has(Op.LOG, Op.LOG2, Op.ROUND):
        return False
    return any(same_value(left, it.right, it.rough) for left in (variant(2), variant(10), in_whole_steps(variant(2))))


def _rests_on_rounded_figures(it: _Sum) -> bool:
    """Whether it goes on with a rounded value, as in `1000/3 × 2 = 333 × 2` and `2 × 45,088,768 = 2 × 45M`."""
    value, written = it.values
    # A difference of close figures keeps the whole error of their rounding.
    size = abs(Fraction(exact_value(it.right.args[0]) or 0)) if it.right.op is Op.SUB else 0
    has_power = any("e" in (node.spelling or "") or node.op is Op.POW for node in postorder(it.right))
    is_rounded = value.denominator > 1 or any(unit.scale > 1 for unit in units_in(it.right))
    is_rounded = is_rounded or any(map(is_decimal, postorder(it.left)))
    is_rounded = is_rounded or (has_power and it.right.op is Op.MUL)
    return not written_number(it.right) and is_rounded and abs(value - written) < max(abs(value), size) * FROM_OPERANDS


def _divides_integers(it: _Sum) -> bool:
    """Whether it is right with integer division, as `20 × (100/64 + 1) = 40` is."""
    whole = exact_value(rounded(it.right)) if it.has(Op.DIV) else None
    return whole is not None and exact_value(rounded(it.left)) == whole and bool(whole or written_number(it.right))


def _compares(it: _Sum) -> bool:
    """Whether `>>` or `<<` means "much greater" or "much less", as in `3 × 16 = 48 >> 4`."""
    shifts = (Op.SHIFT_LEFT, Op.SHIFT_RIGHT)
    left = it.left.args[1] if it.left.op in shifts and it.left.args[1].args else it.left
    right = it.right.args[0] if it.right.op in shifts else it.right
    return (left, right) != (it.left, it.right) and same_value(left, right, it.rough)


def _is_exclusive_or(it: _Sum) -> bool:
    """As in `3^5 = 6` and `1^1^2 = 2`."""
    numbers, rest = [], it.left
    while rest.op is Op.POW:
        numbers.append(rest.args[0])
        rest = rest.args[1]
    are_whole = numbers and all(node.op is Op.LITERAL and node.data % 1 == 0 for node in (*numbers, rest))
    return bool(are_whole) and reduce(xor, (int(node.data) for node in (*numbers, rest))) == it.values[1]


def _is_binary(it: _Sum) -> bool:
    """As in `1010 - 1 = 1001`."""
    numbers = [node for node in postorder(it.left, it.right) if node.op is Op.LITERAL]
    if not all(re.fullmatch("[01]{1,64}", node.spelling or "") for node in numbers):
        return False
    values = {node: literal(int(node.spelling or "", 2)) for node in numbers}
    return exact_value(rewrite(it.left, values.get)) == exact_value(rewrite(it.right, values.get))


def _is_in_percent(it: _Sum) -> bool:
    """Whether a share lacks its sign, as in `996/1000 = 99.6`."""
    is_share = it.left.op is Op.DIV and 0 < it.values[0] <= 1 and not units_in(it.right)
    number = written_number(it.right)
    return bool(is_share and number and "%" not in (number.spelling or "") and same_value(it.left * 100, it.right))


def _rounds_to_tens(it: _Sum) -> bool:
    number = written_number(it.right)
    if (
        number is None
        or number.data < 100
        or number.data % 10
        or number.data % 100 == 0
        or "." in (number.spelling or "")
    ):
        return False
    scales = [Fraction(1), *(unit.scale for unit in units_in(it.right))]
    values = [
        Fraction(exact_value(left) or 0) / scale for left in (it.left, without_units(it.left)) for scale in scales
    ]
    return any(value.denominator > 1 and abs(value - number.data) <= 5 for value in values)


_MEANINGS: dict[str, Callable[[_Sum], bool]] = {
    "its left side may be in a unit that the text mentions": _implies_unit,
    "it may pair two things, and not convert a unit": _pairs_things,
    "its bits may be rounded up to whole bytes": _fills_bytes,
    "its bits may be those of an address": _counts_addresses,
    "it may give only an order of magnitude": _gives_magnitude,
    "it may be about integers that wrap around": _wraps,
    "its functions may follow another convention": _has_other_convention,
    "it may be calculated from rounded figures": _rests_on_rounded_figures,
    "its divisions may drop the remainder": _divides_integers,
    "its `>>` or `<<` may compare, and not shift": _compares,
    "it may be about bits": _is_exclusive_or,
    "its numbers may be binary": _is_binary,
    "its result may be a percentage": _is_in_percent,
    "its result may be rounded to tens": _rounds_to_tens,
}
