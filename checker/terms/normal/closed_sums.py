"""Closed forms of sums whose index runs from 0 to count - 1."""

import math
from fractions import Fraction

from checker.terms.memo import per_run
from checker.terms.normal import functions
from checker.terms.normal.algebra import add, multiply, scale, shift, whole_power
from checker.terms.normal.polynomial import monomial, ratio
from checker.terms.normal.term import Term, TermKind


def power_sum(exponent: int, count: Term) -> Term:
    """Faulhaber's formula for 0^p + … + (count - 1)^p."""
    terms = (
        scale(whole_power(count, exponent + 1 - k), math.comb(exponent + 1, k) * _bernoulli(k) / (exponent + 1))
        for k in range(exponent + 1)
    )
    return add(*terms)


@per_run
def _bernoulli(order: int) -> Fraction:
    earlier = sum(math.comb(order + 1, k) * _bernoulli(k) for k in range(order))
    return Fraction(-earlier, order + 1) if order else Fraction(1)


def geometric_sum(term: Term, index: Term, count: Term) -> Term | None:
    """The sum of multiples of b^i, for constant b."""
    pieces = []
    for part, coefficient in term.parts.items():
        base, *others = (base for base in part.factors if index in base.variables)
        if others or base.kind is not TermKind.POWER or base.args[1] is not index or not base.args[0].is_constant:
            return None
        root, exponent = base.args[0], part.factors[base]
        growth = whole_power(root, exponent).constant - 1
        if root.constant <= 0:
            return None
        total = shift(whole_power(functions.power(root, count), exponent), -1)
        pieces.append(scale(multiply(total, monomial({**part.factors, base: 0})), ratio(coefficient, growth)))
    return add(*pieces)
