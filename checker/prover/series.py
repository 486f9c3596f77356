"""Replaces sums of powers and of floored quotients in a goal with their closed forms.

The normal form keeps these sums as atoms, because their range and direction are easier to see that way.
"""

from fractions import Fraction

from checker.prover.program import compiled
from checker.terms.normal.algebra import add, multiply, negative, scale, shift, subtract
from checker.terms.normal.choice import choose
from checker.terms.normal.comparison import is_zero
from checker.terms.normal.functions import divide, power
from checker.terms.normal.rebuild import replace
from checker.terms.normal.rounding import floor_divide
from checker.terms.normal.term import ONE, Term, TermKind


def with_closed_sums(goal: Term) -> Term:
    sums = (node for node in compiled(goal).nodes if node.kind is TermKind.SERIES and node.total)
    closed = {node: form for node in sums if (form := _of_quotients(*node.args) or _of_powers(*node.args))}
    return replace(goal, closed) if closed else goal


def _of_powers(term: Term, index: Term, count: Term) -> Term | None:
    """The closed form of a geometric sum of b^(a + i), or None for any other sum."""
    if term.kind is not TermKind.POWER:
        return None
    base, exponent = term.args
    start = subtract(exponent, index)
    if index in start.variables | base.variables or not start.integer or start.range.low < 0:
        return None
    growth = shift(base, -1)
    return choose(is_zero(growth), count, divide(subtract(power(base, add(start, count)), power(base, start)), growth))


def _of_quotients(term: Term, index: Term, count: Term) -> Term | None:
    """The closed form of a sum of ⌊(a ± i)/b⌋, such as a count of the tiles under a diagonal, or None."""
    if term.kind is not TermKind.FLOOR:
        return None
    dividend, divisor = term.args
    slope = dividend.parts.get(index, 0)
    start = subtract(dividend, scale(index, slope))
    if slope not in (1, -1) or index in start.variables | divisor.variables:
        return None
    if not (start.integer and divisor.integer and divisor.range.low >= 0):
        return None

    def up_to(end: Term) -> Term:
        """The sum of ⌊i/b⌋ for i from 0 to `end` - 1."""
        quotient = floor_divide(end, divisor)
        return multiply(quotient, subtract(end, scale(multiply(divisor, shift(quotient, 1)), Fraction(1, 2))))

    first = start if slope == 1 else add(start, ONE, negative(count))
    return subtract(up_to(add(first, count)), up_to(first))
