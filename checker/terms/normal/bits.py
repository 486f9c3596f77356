"""Normalises bitwise operations and integer wraparound to arithmetic: `n & 15` becomes `n - 16·⌊n/16⌋`."""

import re

from checker.terms.expr import Width
from checker.terms.interval import EVERYTHING, Interval
from checker.terms.normal.algebra import add, entries, scale, shift, subtract
from checker.terms.normal.functions import by_table
from checker.terms.normal.rounding import floor_divide, modulo
from checker.terms.normal.term import ZERO, Facts, Term, TermKind, atom, constant


def bit_and(left: Term, right: Term) -> Term:
    if left is right:
        return left
    for value, mask in ((left, right), (right, left)):
        if mask.is_constant:
            return _masked(value, int(mask.constant))
    for value, other in ((left, right), (right, left)):
        if _lies_below(other, value):
            return ZERO
        if (rows := by_table(other, lambda row, value=value: bit_and(value, row))) is not None:  # type: ignore[misc]
            return rows

    def facts() -> Facts:
        ceilings = [term.range.high for term in (left, right) if term.range.low >= 0]
        return Facts(range=Interval(0, min(ceilings)) if ceilings else EVERYTHING, integer=True)

    return atom(TermKind.BIT_AND, tuple(sorted((left, right))), facts)


def bit_or(left: Term, right: Term) -> Term:
    return subtract(add(left, right), bit_and(left, right))


def bit_xor(left: Term, right: Term) -> Term:
    return subtract(add(left, right), scale(bit_and(left, right), 2))


def wrap(value: Term, width: Width) -> Term:
    if width.low <= value.range.low and value.range.high <= width.high:
        return value
    return shift(modulo(shift(value, -width.low), constant(1 << width.bits)), width.low)


def _masked(value: Term, mask: int) -> Term:
    if mask < 0:
        return subtract(value, _masked(value, ~mask))

    def from_bit(bit: int) -> Term:
        return scale(floor_divide(value, constant(1 << bit)), 1 << bit)

    runs = re.finditer("1+", f"{mask:b}"[::-1])
    return add(*(subtract(from_bit(run.start()), from_bit(run.end())) for run in runs))


def _lies_below(small: Term, large: Term) -> bool:
    """Whether every bit of one is below the lowest bit that the other can have."""
    if small.range.low < 0 or not small.range.is_bounded or not all(part.integer for part in large.parts):
        return False
    unit = 1 << int(small.range.high).bit_length()
    return all(coefficient % unit == 0 for _, coefficient in entries(large))
