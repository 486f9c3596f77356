"""Conditions that the checks on a design's shape share."""

from checker.terms.domain import Point
from checker.terms.evaluate import value_at
from checker.terms.expr import Expr, all_of, negate
from checker.terms.hazards import defined
from checker.terms.values import truth


def is_met(condition: Expr) -> Expr:
    """True where the condition is, and false, not undefined, where it has no value."""
    return all_of(defined(condition), negate(negate(condition)))


def met_at(condition: Expr, point: Point) -> bool:
    value = value_at(condition, point)
    return value is not None and truth(value)
