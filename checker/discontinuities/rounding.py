"""Recognise two kinds of choice that make no jump.

n // 16 + (1 if n % 16 else 0)      the test only rounds
a if a < b else b                   a kink: the arms meet where the test flips
"""

from checker.terms.expr import Expr, ExpressionError, Op
from checker.terms.facts import constant_value
from checker.terms.normal.algebra import multiply, scale, subtract
from checker.terms.normal.choice import as_number
from checker.terms.normal.comparison import at_most
from checker.terms.normal.logic import not_
from checker.terms.normal.lower import lower, lower_condition
from checker.terms.normal.polynomial import ratio
from checker.terms.normal.term import Term, TermKind


def plain(expr: Expr) -> Expr:
    """The expression under its names, units and conversions."""
    while expr.op.is_transparent or expr.op.is_unit_conversion:
        expr = expr.args[0]
    return expr


def is_rounding(test: Expr) -> bool:
    """Whether it compares a remainder with a constant, in any spelling."""
    try:
        return _is_written_so(plain(test)) or _comes_to_it(lower_condition(test))
    except ExpressionError:
        return False


def _is_written_so(test: Expr) -> bool:
    if not test.op.is_comparison:
        return _is_remainder(test)
    return any(_is_remainder(one) and constant_value(other) is not None for one, other in (test.args, test.args[::-1]))


def _is_remainder(expr: Expr) -> bool:
    expr = plain(expr)
    if expr.op is Op.BIT_AND:
        return any(
            isinstance(mask, int) and mask > 0 and not mask & mask + 1 for mask in map(constant_value, expr.args)
        )
    return expr.op.is_remainder


def _comes_to_it(test: Term) -> bool:
    """As `n - n // t * t > 0` and `n // t * t < n` do."""
    test = test.args[0] if test.kind is TermKind.NOT else test
    if test.kind is not TermKind.AT_MOST_ZERO and test.kind is not TermKind.IS_ZERO:
        return False
    compared = test.args[0]
    for quotient in (atom for atom in compared.atoms if atom.kind is TermKind.FLOOR):
        dividend, divisor = quotient.args
        remainder = subtract(dividend, multiply(divisor, quotient))
        for part, size in list(remainder.parts.items())[:1]:
            if subtract(compared, scale(remainder, ratio(compared.parts.get(part, 0), size))).is_constant:
                return True
    return False


def is_kink(choice: Expr) -> bool:
    """Whether an `ITE` of numbers takes the smaller or the larger of its arms, which therefore meet at its boundary."""
    try:
        test, then, otherwise = lower_condition(choice.args[0]), *(as_number(lower(arm)) for arm in choice.args[1:])
        orders = (at_most(then, otherwise), at_most(otherwise, then))
    except ExpressionError:
        return False
    return then is otherwise or test in orders or not_(test) in orders
