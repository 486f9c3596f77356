"""Cheap questions about an expression that its normal form answers: its range, its sort, whether two are the same.

The answers hold wherever the expression has a value. No search is made, so `same` can miss an equality, and `bounds`
can be wider than the true range.
"""

from checker.terms.domain import Scalar
from checker.terms.expr import Expr
from checker.terms.interval import Interval
from checker.terms.normal.choice import as_number
from checker.terms.normal.lower import lower
from checker.terms.normal.term import Sort, TermKind
from checker.terms.normal.write_back import write_back

__all__ = [
    "Sort",
    "bounds",
    "constant_value",
    "inputs_of",
    "interchangeable",
    "is_integer",
    "same",
    "simplified",
    "sort_of",
    "unknowns_of",
]


def constant_value(expr: Expr) -> Scalar | None:
    """The value, if the normal form is a constant. An enum's member gives its number."""
    term = lower(expr)
    term = term.args[0] if term.kind is TermKind.ENUM else term
    return term.data if term.is_constant else None


def bounds(expr: Expr) -> Interval:
    """An interval that holds every value of the expression."""
    return as_number(lower(expr)).range


def is_integer(expr: Expr) -> bool:
    return sort_of(expr) not in (Sort.TEXT, Sort.MIXED) and as_number(lower(expr)).integer


def sort_of(expr: Expr) -> Sort:
    return lower(expr).sort


def same(left: Expr, right: Expr) -> bool:
    """Whether the two have one normal form, which proves them equal wherever both have values."""
    return lower(left) is lower(right)


def interchangeable(left: Expr, right: Expr) -> bool:
    """Whether one can replace the other where they are equal. An enum's member and its name cannot."""
    return {sort_of(left), sort_of(right)} in ({Sort.TEXT}, {Sort.NUMBER}, {Sort.BOOL}, {Sort.NUMBER, Sort.BOOL})


def inputs_of(*exprs: Expr) -> list[str]:
    """The names of the inputs that are left in the normal forms, sorted."""
    return _names(exprs, unread=False)


def unknowns_of(*exprs: Expr) -> list[str]:
    return _names(exprs, unread=True)


def simplified(expr: Expr) -> Expr:
    """The normal form, written back as an expression."""
    return write_back(lower(expr))


def _names(exprs: tuple[Expr, ...], *, unread: bool) -> list[str]:
    return sorted({each.data.name for expr in exprs for each in lower(expr).variables if each.data.unread == unread})
