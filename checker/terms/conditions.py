"""Test conditions and compare expressions without failing where they have no value."""

from collections.abc import Hashable

from checker.terms.definedness import defined
from checker.terms.domain import Point
from checker.terms.evaluate import value_at
from checker.terms.expr import Expr, ExpressionError, all_of, negate
from checker.terms.facts import same
from checker.terms.normal.lower import lower
from checker.terms.values import truth


def is_met(condition: Expr) -> Expr:
    """True where the condition is, and false, not undefined, where it has no value."""
    return all_of(defined(condition), negate(negate(condition)))


def plainly_equal(one: Expr, other: Expr) -> bool:
    """Whether they have one normal form, and so are equal wherever both have values."""
    try:
        return one is other or same(one, other)
    except ExpressionError:
        return False


def normal_form(expr: Expr) -> Hashable:
    """A key that is equal for expressions that are `plainly_equal`."""
    try:
        return lower(expr)
    except ExpressionError:
        return expr


def met_at(condition: Expr, point: Point) -> bool:
    value = value_at(condition, point)
    return value is not None and truth(value)
