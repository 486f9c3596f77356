"""Replaces sums of powers, of floored quotients and of periodic terms in a goal with their closed forms.

The normal form keeps these sums as atoms, because their range and direction are easier to see that way.
"""

import math
from fractions import Fraction

from checker.prover.program import compiled
from checker.terms.domain import Domain
from checker.terms.normal.algebra import add, multiply, negative, scale, shift, subtract
from checker.terms.normal.choice import choose, extreme
from checker.terms.normal.comparison import at_most, is_zero
from checker.terms.normal.functions import divide, power
from checker.terms.normal.logic import and_
from checker.terms.normal.rebuild import replace
from checker.terms.normal.rounding import floor_divide, modulo
from checker.terms.normal.term import ONE, ZERO, Stepping, Term, TermKind, constant, variable
from checker.terms.walk import postorder

_MAX_PERIOD = 32


def with_closed_sums(goal: Term) -> Term:
    sums = (node for node in compiled(goal).nodes if node.kind is TermKind.SERIES and node.total)
    closed = {node: form for node in sums if (form := _closed(*node.args))}
    return replace(goal, closed) if closed else goal


def _closed(term: Term, index: Term, count: Term) -> Term | None:
    forms = (form(term, index, count) for form in (_of_quotients, _of_powers, _of_remainder_test, _by_periods))
    return next((form for form in forms if form is not None), None)


def _of_remainder_test(term: Term, index: Term, count: Term) -> Term | None:
    """The closed form of a sum that chooses by `(a + i) % b == c` or `< c`, as in "every fourth layer", or None."""
    if term.kind is not TermKind.ITE or any(index in arm.variables for arm in term.args[1:]):
        return None
    test, then, otherwise = term.args
    floors = [it for it in postorder(test) if it.kind is TermKind.FLOOR and index in it.variables]
    if test.kind not in (TermKind.AT_MOST_ZERO, TermKind.IS_ZERO) or len(floors) != 1:
        return None
    dividend, period = floors[0].args
    slope = dividend.parts.get(index, 0)
    start = subtract(dividend, scale(index, slope))
    if slope not in (1, -1) or not (start.integer and period.integer and period.range.low > 0):
        return None
    remainder = subtract(dividend, multiply(period, floors[0]))
    sign = 1 if test.args[0].parts.get(index) == slope else -1
    level = subtract(remainder, scale(test.args[0], sign))  # The test compares the remainder with this.
    if not level.integer or index in level.variables | start.variables | period.variables:
        return None
    first = start if slope == 1 else add(start, ONE, negative(count))

    def below(limit: Term) -> Term:
        """How many of the remainders are below the limit."""
        limit = extreme(TermKind.MAX, ZERO, extreme(TermKind.MIN, limit, period))
        if limit is ONE or limit is shift(period, -1):
            # Floors alone count one remainder, and those are how formulas put it.
            return having(ZERO) if limit is ONE else subtract(count, having(limit))
        ends = [
            add(multiply(floor_divide(end, period), limit), extreme(TermKind.MIN, modulo(end, period), limit))
            for end in (add(first, count), first)
        ]
        return subtract(*ends)

    def having(value: Term) -> Term:
        before = shift(subtract(first, value), -1)
        return subtract(floor_divide(add(before, count), period), floor_divide(before, period))

    if test.kind is TermKind.IS_ZERO:
        passing = choose(and_(at_most(ZERO, level), at_most(shift(level, 1), period)), having(level), ZERO)
    else:
        passing = below(shift(level, 1)) if sign == 1 else subtract(count, below(level))
    return add(multiply(passing, then), multiply(subtract(count, passing), otherwise))


def _by_periods(term: Term, index: Term, count: Term) -> Term | None:
    """The closed form of a sum whose term repeats after a few places, or None."""
    floors = [it for it in postorder(term) if it.kind is TermKind.FLOOR and index in it.variables]
    if not floors or not all(it.args[1].is_constant and it.args[1].integer for it in floors):
        return None
    period = math.lcm(*(int(it.args[1].constant) for it in floors))
    # The index's own range could settle a test that the shifted one must keep.
    free = variable(Stepping("#period", Domain(low=0)))
    if period > _MAX_PERIOD or replace(term, {index: shift(free, period)}) is not replace(term, {index: free}):
        return None
    places = range(min(period, int(min(index.range.high, period)) + 1))
    times = (floor_divide(shift(count, period - 1 - place), constant(period)) for place in places)
    return add(
        *(multiply(it, replace(term, {index: constant(place)})) for place, it in zip(places, times, strict=True))
    )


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
