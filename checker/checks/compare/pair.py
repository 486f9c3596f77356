"""The two sides of a comparison, as plain expressions that need no rule file."""

from typing import NamedTuple

from checker.design.declarations import Name, Tolerance
from checker.design.tolerance import agree
from checker.terms.expr import Expr
from checker.terms.location import Location


class Actual(NamedTuple):
    """One output of a function in `file`, last assigned at `at`.

    `written` is the expression as the code computes it, whose lines show which faults it reads. `value` is what gets
    compared: the same, or a form that is easier to prove. The outputs of one call share one `call` object.
    """

    name: str
    value: Expr
    written: Expr
    at: Location
    file: str
    call: object = None


class Expected(NamedTuple):
    """What the output should be. `label` is a noun for findings, such as "rule" or "code at HEAD".

    `within` is the difference that is allowed, and `declared` gives the unit in which to read it.
    """

    label: str
    at: Location
    value: Expr
    within: Tolerance | None = None
    declared: Name | None = None


class Pair(NamedTuple):
    """Two sides that should agree at every input for which `region` is true."""

    actual: Actual
    expected: Expected
    region: Expr

    def agree(self, actual: Expr | None = None, expected: Expr | None = None) -> Expr:
        """The condition that the sides agree, with another value in place of either if one is given."""
        other = self.expected
        return agree(actual or self.actual.value, expected or other.value, other.within, other.declared)
