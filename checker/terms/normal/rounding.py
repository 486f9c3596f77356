"""Normalises floors, ceilings and remainders to one kind of atom, `⌊a/b⌋`.

Whole multiples of the divisor are taken out, and the dividend's sign is fixed. For positive integers,
`(n + b - 1) // b`, `-(-n // b)` and `(n - 1) // b + 1` therefore all become `⌊(n - 1)/b⌋ + 1`.
"""

import math

from checker.terms.domain import magnitude
from checker.terms.memo import per_run
from checker.terms.normal import algebra
from checker.terms.normal.algebra import add, multiply, negative, reciprocal, scale, shift, subtract
from checker.terms.normal.polynomial import fixed_residue, nonzero_range, polynomial, ratio
from checker.terms.normal.term import ONE, ZERO, Facts, Term, TermKind, atom, constant

# Nested floors are merged only while the divisor stays this small, so that a long chain stays linear.
_MAX_MERGED_DIVISOR = 2**192
_MAX_MERGED_PARTS = 8


@per_run
def floor(term: Term) -> Term:
    if term.integer:
        return term
    if term.is_constant:
        return constant(math.floor(term.constant))
    dividend, divisor = algebra.as_fraction(term)
    size = ratio(1, algebra.content(k for side in (dividend, divisor) for _, k in algebra.entries(side)))
    dividend, divisor = scale(dividend, size), scale(divisor, size)
    if divisor is ZERO:
        return ZERO
    if all(part.integer for side in (dividend, divisor) for part in side.parts):
        return _integer_quotient(dividend, divisor)
    whole = polynomial(math.floor(term.constant), {p: math.trunc(k) for p, k in term.parts.items() if p.integer})
    return add(whole, _floor_atom(subtract(term, whole), ONE))


def floor_divide(dividend: Term, divisor: Term) -> Term:
    return floor(multiply(dividend, reciprocal(divisor)))


def modulo(dividend: Term, divisor: Term) -> Term:
    return subtract(dividend, multiply(divisor, floor_divide(dividend, divisor)))


def _integer_quotient(dividend: Term, divisor: Term) -> Term:
    """The floor of a quotient in which both sides have whole coefficients and integer parts."""
    if divisor.range.high <= 0:
        dividend, divisor = negative(dividend), negative(divisor)
    whole, rest = _whole_multiples(dividend, divisor)
    if rest is ZERO or divisor.range.low < 0:
        return add(whole, _floor_atom(rest, divisor))
    if algebra.entries(rest)[0][1] < 0:
        # ⌊a/b⌋ = -1 - ⌊(-a-1)/b⌋: of the two, keep the one whose dividend starts positive.
        return subtract(shift(whole, -1), _positive_quotient(shift(negative(rest), -1), divisor))
    return add(whole, _positive_quotient(rest, divisor))


def _positive_quotient(dividend: Term, divisor: Term) -> Term:
    common = algebra.content([*dividend.parts.values(), *(k for _, k in algebra.entries(divisor))])
    dividend = polynomial(dividend.constant // common, {p: k // common for p, k in dividend.parts.items()})
    divisor = scale(divisor, ratio(1, common))
    whole = 0
    if divisor.is_constant:
        whole = dividend.constant // divisor.constant
        dividend = shift(dividend, -whole * divisor.constant)
        residue = fixed_residue(int(dividend.constant), dividend.parts, int(divisor.constant))
        if residue is not None:
            return shift(scale(shift(dividend, -residue), ratio(1, divisor.constant)), whole)
    return shift(_merged(dividend, divisor) or _floor_atom(dividend, divisor), whole)


def _whole_multiples(dividend: Term, divisor: Term) -> tuple[Term, Term]:
    """The multiples of the divisor that plainly come out, and what is left."""
    lead, lead_coefficient = algebra.leading(divisor, sorted(divisor.atoms))
    multiples = {
        algebra.monomial_quotient(part, lead): math.trunc(ratio(coefficient, lead_coefficient))
        for part, coefficient in algebra.entries(dividend)
        if all(part.factors.get(base, 0) >= exponent for base, exponent in lead.factors.items())
    }
    whole = polynomial(0, multiples)
    rest = subtract(dividend, multiply(whole, divisor))
    # Taking a + b out of a alone would only trade a for -b, and lose the dividend's sign.
    if len(divisor.parts) > 1 and len(rest.parts) >= len(dividend.parts):
        return ZERO, dividend
    return whole, rest


def _merged(dividend: Term, divisor: Term) -> Term | None:
    """⌊(⌊x⌋ + c)/d⌋ is ⌊(x + c)/d⌋ for a positive integer d."""
    floors = [base for base in dividend.atoms if base.kind is TermKind.FLOOR]
    if len(floors) != 1 or any(floors[0] in part.factors for part in dividend.parts if part is not floors[0]):
        return None
    inner, sign = floors[0], dividend.parts.get(floors[0])
    top, bottom = inner.args
    if sign not in (1, -1) or not (top.integer and bottom.integer and bottom.range.low >= 0):
        return None
    if sum(len(term.parts) for term in (top, bottom, dividend, divisor)) > _MAX_MERGED_PARTS:
        return None
    merged_divisor = multiply(bottom, divisor)
    if merged_divisor.range.high > _MAX_MERGED_DIVISOR and inner.depth > 8:
        return None
    if any(magnitude(k) > _MAX_MERGED_DIVISOR for _, k in algebra.entries(merged_divisor)):
        return None
    rest = subtract(dividend, scale(inner, sign))
    top = top if sign == 1 else subtract(shift(bottom, -1), top)
    return floor_divide(add(top, multiply(rest, bottom)), merged_divisor)


def _floor_atom(dividend: Term, divisor: Term) -> Term:
    if dividend.is_constant and divisor.is_constant:
        return constant(dividend.constant // divisor.constant)

    def facts() -> Facts:
        span = dividend.range * nonzero_range(divisor).reciprocal()
        if divisor.integer:
            span &= abs(dividend.range) | -abs(dividend.range)
        return Facts(range=span.floored(), integer=True, partial=0 in divisor.range)

    return atom(TermKind.FLOOR, (dividend, divisor), facts)
