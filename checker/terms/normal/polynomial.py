"""Builds the terms for sums and products of atoms, and works out their ranges."""

import math
from collections.abc import Mapping
from fractions import Fraction
from itertools import product
from operator import attrgetter

from checker.terms.domain import Number, tidy
from checker.terms.interval import Interval, as_interval, between
from checker.terms.normal.term import ONE, Facts, Term, TermKind, checked, constant, intern, pinned

_MAX_RESIDUES = 256
_MAX_PLAIN_BITS = 400  # A larger product could not be added to an infinite end, which is a float.
_KEY = attrgetter("key")


def monomial(factors: Mapping[Term, int]) -> Term:
    """The product of these powers of atoms."""
    atoms = tuple(sorted((atom for atom, exponent in factors.items() if exponent), key=_KEY))
    exponents = tuple(factors[atom] for atom in atoms)
    if not atoms or exponents == (1,):
        return atoms[0] if atoms else ONE
    return intern(TermKind.PRODUCT, atoms, exponents, lambda: _product_facts(atoms, exponents))


def polynomial(offset: Number, parts: Mapping[Term, Number]) -> Term:
    """A constant plus multiples of monomials. `ONE` may be one of the monomials."""
    offset = checked(offset + parts.get(ONE, 0))
    kept = {term: checked(parts[term]) for term in sorted(parts, key=_KEY) if parts[term] and term is not ONE}
    if not kept:
        return constant(offset)
    if not offset and list(kept.values()) == [1]:
        return next(iter(kept))
    return pinned(intern(TermKind.SUM, tuple(kept), (offset, tuple(kept.values())), lambda: _sum_facts(offset, kept)))


def nonzero_range(term: Term) -> Interval:
    """The term's range as a divisor: an integer's range loses an end that is 0."""
    low, high = term.range.low, term.range.high
    return Interval(1 if low == 0 else low, -1 if high == 0 else high) if term.integer and low < high else term.range


def fixed_residue(offset: int, parts: Mapping[Term, Number], modulus: int) -> int | None:
    """The remainder of a polynomial in integers if it is always the same, as that of n² + n by 2 is."""
    atoms = list({atom: None for term in parts for atom in term.factors})
    if len(atoms) > 8 or modulus ** len(atoms) > _MAX_RESIDUES:
        return None
    for residues in product(range(modulus), repeat=len(atoms)):
        at = dict(zip(atoms, residues, strict=True))
        terms = (k * math.prod(pow(at[a], e, modulus) for a, e in term.factors.items()) for term, k in parts.items())
        if sum(terms) % modulus:
            return None
    return offset % modulus


def _product_facts(atoms: tuple[Term, ...], exponents: tuple[int, ...]) -> Facts:
    span = as_interval(1)
    for atom, exponent in zip(atoms, exponents, strict=True):
        span *= (atom.range if exponent > 0 else nonzero_range(atom)) ** exponent
    divisors = [atom for atom, exponent in zip(atoms, exponents, strict=True) if exponent < 0]
    integer = not divisors and all(atom.integer for atom in atoms)
    return Facts(range=span, integer=integer, partial=any(0 in divisor.range for divisor in divisors))


def _sum_facts(offset: Number, parts: dict[Term, Number]) -> Facts:
    integer = all(term.integer for term in parts)
    denominator = math.lcm(offset.denominator, *(k.denominator for k in parts.values()))
    if integer and denominator > 1:
        scaled = {term: k * denominator for term, k in parts.items()}
        integer = fixed_residue(int(offset * denominator), scaled, denominator) == 0
    span = _plain_range(as_interval(offset), parts)
    if len(parts) > 1:
        span &= _range_with_remainders(offset, parts)
    return Facts(range=span, integer=integer)


def _plain_range(start: Interval, parts: Mapping[Term, Number]) -> Interval:
    low, high = start.low, start.high
    for term, coefficient in parts.items():
        if coefficient:
            span = term.range
            if type(coefficient) is not int or coefficient.bit_length() > _MAX_PLAIN_BITS:
                span, coefficient = span * coefficient, 1
            low += coefficient * (span.low if coefficient > 0 else span.high)
            high += coefficient * (span.high if coefficient > 0 else span.low)
    return between(low, high)


def _range_with_remainders(offset: Number, parts: dict[Term, Number]) -> Interval:
    """Plain ranges miss that a - b·⌊a/b⌋ is small. Write b·⌊a/b⌋ as a less that remainder, where a then cancels."""
    left, span = dict(parts), as_interval(offset)
    floors = {atom for term in parts for atom in term.factors if atom.kind is TermKind.FLOOR}
    for floor in sorted(floors, key=lambda atom: (-atom.depth, atom.key))[:8]:
        dividend, divisor = floor.args
        if divisor.range.low < 0 or not any(left.get(term) for term in dividend.parts):
            continue
        multiples = {monomial({**term.factors, floor: 1}): k for term, k in divisor.parts.items()}
        multiples |= {floor: divisor.constant} if divisor.constant else {}
        first = next(iter(multiples))
        share = ratio(left.get(first, 0), multiples[first])
        for sign, terms in ((-1, multiples), (1, dividend.parts)):
            for term, coefficient in terms.items():
                left[term] = left.get(term, 0) + sign * share * coefficient
        remainder = Interval(0, divisor.range.high - (dividend.integer and divisor.integer))
        span += (dividend.constant - remainder) * share
    return _plain_range(span, left)


def ratio(dividend: Number, divisor: Number) -> Number:
    if type(dividend) is int and type(divisor) is int and not dividend % divisor:
        return dividend // divisor
    return tidy(Fraction(dividend) / divisor)
