"""Adds, multiplies, divides and factors terms, as sparse polynomials in their atoms."""

import math
from collections.abc import Iterable
from functools import reduce

from checker.terms.domain import Number
from checker.terms.expr import ExpressionError
from checker.terms.memo import per_run
from checker.terms.normal.polynomial import monomial, polynomial, ratio
from checker.terms.normal.term import ONE, ZERO, Facts, Term, TermKind, atom, constant

MAX_PARTS = 96
MAX_DEGREE = 4096


def add(*terms: Term) -> Term:
    terms = tuple(term for term in terms if term is not ZERO)
    if len(terms) < 2:
        return terms[0] if terms else ZERO
    parts = dict(terms[0].parts)
    for term in terms[1:]:
        for part, coefficient in term.parts.items():
            parts[part] = parts.get(part, 0) + coefficient
    total = polynomial(sum(term.constant for term in terms), parts)
    return group(total) if len(total.parts) > MAX_PARTS else total


@per_run
def scale(term: Term, factor: Number) -> Term:
    if factor == 1:
        return term
    return polynomial(term.constant * factor, {part: k * factor for part, k in term.parts.items()})


def shift(term: Term, amount: Number) -> Term:
    return polynomial(term.constant + amount, term.parts) if amount else term


def negative(term: Term) -> Term:
    return scale(term, -1)


@per_run
def subtract(left: Term, right: Term) -> Term:
    return ZERO if left is right else add(left, negative(right))


@per_run
def multiply(left: Term, right: Term) -> Term:
    return _cancel_groups(_expand(left, right))


def _expand(left: Term, right: Term) -> Term:
    if left.is_constant or right.is_constant:
        return scale(right, left.constant) if left.is_constant else scale(left, right.constant)
    if len(left.parts) * len(right.parts) > MAX_PARTS:
        shorter, longer = sorted((left, right), key=lambda term: (len(term.parts), term.key))
        left, right = shorter, group(longer)
    parts: dict[Term, Number] = {}
    for one, size in entries(left):
        for other, other_size in entries(right):
            part = _monomial_product(one, other)
            parts[part] = parts.get(part, 0) + size * other_size
    return polynomial(0, parts)


@per_run
def _monomial_product(left: Term, right: Term) -> Term:
    factors = dict(left.factors)
    for base, exponent in right.factors.items():
        factors[base] = factors.get(base, 0) + exponent
        if abs(factors[base]) > MAX_DEGREE:
            raise ExpressionError(f"an exponent in it is above the limit of {MAX_DEGREE}")
    return monomial(factors)


def product(terms: Iterable[Term]) -> Term:
    return reduce(multiply, terms, ONE)


def whole_power(base: Term, exponent: int) -> Term:
    if exponent < 0:
        return whole_power(reciprocal(base), -exponent)
    if exponent < 2:
        return base if exponent else ONE
    if exponent > MAX_DEGREE and not base.is_constant:
        raise ExpressionError(f"an exponent in it is above the limit of {MAX_DEGREE}")
    half = whole_power(base, exponent // 2)
    return product([half, half, base] if exponent % 2 else [half, half])


@per_run
def reciprocal(term: Term) -> Term:
    if term.is_constant:
        return constant(ratio(1, term.constant)) if term.constant else ZERO
    top, bottom = as_fraction(term)
    if top is ZERO:
        return ZERO
    size, shared, rest = factor_out(top)
    inverse = {base: -exponent for base, exponent in shared.factors.items()}
    if rest is not ONE:
        divisor = group(rest)
        inverse[divisor] = inverse.get(divisor, 0) - 1
    return scale(multiply(bottom, monomial(inverse)), ratio(1, size))


def group(term: Term) -> Term:
    if term.kind is not TermKind.SUM:
        return term
    return atom(TermKind.GROUP, (term,), lambda: Facts(range=term.range, integer=term.integer))


def ungrouped(term: Term) -> Term:
    return term.args[0] if term.kind is TermKind.GROUP else term


def divisors(term: Term) -> dict[Term, int]:
    """The atoms that the term divides by, with their highest powers."""
    found: dict[Term, int] = {}
    for part in term.parts:
        for base, exponent in part.factors.items():
            if exponent < 0:
                found[base] = max(found.get(base, 0), -exponent)
    return found


def cleared(term: Term, powers: dict[Term, int]) -> Term:
    """The term multiplied by these powers of its divisors, so that it no longer divides by them."""
    if not powers:
        return term
    pieces = []
    for part, coefficient in entries(term):
        exponents = {base: part.factors.get(base, 0) + powers.get(base, 0) for base in (*part.factors, *powers)}
        opened = [whole_power(ungrouped(base), exponents.pop(base)) for base in powers]
        pieces.append(scale(product([monomial(exponents), *opened]), coefficient))
    return add(*pieces)


@per_run
def as_fraction(term: Term) -> tuple[Term, Term]:
    """A numerator and a denominator that divide by nothing."""
    powers = divisors(term)
    return cleared(term, powers), cleared(ONE, powers)


def entries(term: Term) -> list[tuple[Term, Number]]:
    """The monomials and their coefficients, with the constant as a multiple of `ONE`."""
    return [*term.parts.items(), (ONE, term.constant)] if term.constant else list(term.parts.items())


def content(coefficients: Iterable[Number]) -> Number:
    """The largest number of which all are whole multiples; 1 if all are 0."""
    numbers = list(coefficients)
    return ratio(math.gcd(*(k.numerator for k in numbers)), math.lcm(*(k.denominator for k in numbers))) or 1


def shared_factors(term: Term) -> dict[Term, int]:
    """The atoms that multiply every part, with their lowest powers."""
    parts = [part for part, _ in entries(term)]
    lowest = {base: min(part.factors.get(base, 0) for part in parts) for base in parts[0].factors} if parts else {}
    return {base: exponent for base, exponent in lowest.items() if exponent > 0}


def without(term: Term, factors: dict[Term, int]) -> Term:
    """The term divided by factors that all of its parts have."""
    if not factors:
        return term
    lowered = (({b: e - factors.get(b, 0) for b, e in part.factors.items()}, k) for part, k in term.parts.items())
    return polynomial(0, {monomial(exponents): k for exponents, k in lowered})


def factor_out(term: Term) -> tuple[Number, Term, Term]:
    """A number, a monomial and a rest, whose product is the term. Multiples of one sum have the same rest."""
    shared = shared_factors(term)
    rest = without(term, shared)
    size = content(k for _, k in entries(rest))
    if rest is ZERO:
        return 1, ONE, ZERO
    size = size if entries(rest)[0][1] > 0 else -size
    return size, monomial(shared), scale(rest, ratio(1, size))


def split_by(term: Term, base: Term) -> dict[int, Term]:
    """The coefficient of each power of one atom."""
    by_power: dict[int, dict[Term, Number]] = {}
    for part, coefficient in entries(term):
        by_power.setdefault(part.factors.get(base, 0), {})[monomial({**part.factors, base: 0})] = coefficient
    return {exponent: polynomial(0, parts) for exponent, parts in by_power.items()}


def leading(term: Term, atoms: list[Term]) -> tuple[Term, Number]:
    """The greatest entry, in the lexicographic order of these atoms."""
    return max(entries(term), key=lambda entry: [entry[0].factors.get(base, 0) for base in atoms])


def monomial_quotient(dividend: Term, divisor: Term) -> Term:
    bases = (*dividend.factors, *divisor.factors)
    return monomial({base: dividend.factors.get(base, 0) - divisor.factors.get(base, 0) for base in bases})


def _cancel_groups(term: Term) -> Term:
    """Cancel a sum against the same sum as a divisor."""
    for base in divisors(term):
        if base.kind is TermKind.GROUP and (above := split_by(term, base).get(-1)):
            quotient = _exact_quotient(above, base.args[0])
            if quotient is not None:
                others = {part: k for part, k in term.parts.items() if part.factors.get(base) != -1}
                term = add(polynomial(term.constant, others), quotient)
    return term


def _exact_quotient(dividend: Term, divisor: Term) -> Term | None:
    if not set(divisor.atoms) <= set(dividend.atoms) or len(entries(dividend)) < len(entries(divisor)):
        return None
    atoms = sorted(dividend.atoms)
    lead, lead_coefficient = leading(divisor, atoms)
    quotient = ZERO
    for _ in entries(dividend):
        top, coefficient = leading(dividend, atoms)
        if any(top.factors.get(base, 0) < exponent for base, exponent in lead.factors.items()):
            return None
        step = scale(monomial_quotient(top, lead), ratio(coefficient, lead_coefficient))
        quotient, dividend = add(quotient, step), subtract(dividend, _expand(step, divisor))
        if dividend is ZERO:
            return quotient
    return None
