"""Normalises powers, logarithms, trigonometric functions, absolute values and the various ways to round."""

import math
from collections.abc import Callable
from fractions import Fraction

from checker.terms import values
from checker.terms.domain import Number
from checker.terms.expr import ExpressionError
from checker.terms.floats import Accuracy, Precision, nearest, rounded_range
from checker.terms.interval import EVERYTHING, NOT_NEGATIVE, Interval, enclose
from checker.terms.normal import algebra, rounding
from checker.terms.normal.algebra import multiply, negative, scale, shift, subtract
from checker.terms.normal.choice import choose, extreme
from checker.terms.normal.comparison import at_most, below, is_zero, on_rows, table_in
from checker.terms.normal.term import ONE, ZERO, Facts, Term, TermKind, atom, constant
from checker.terms.ratios import common_measure, odd_part

_MAX_LOG_STEPS = 130
_HALF = Fraction(1, 2)
_COSINE_BY_SIXTHS: dict[int, Number] = {0: 1, 2: _HALF, 3: 0, 4: -_HALF, 6: -1, 8: -_HALF, 9: 0, 10: _HALF}

PI = atom(TermKind.FUNCTION, (), lambda: Facts(range=Interval(Fraction(314159, 10**5), Fraction(314160, 10**5))), "pi")


def by_table(term: Term, function: Callable[[Term], Term]) -> Term | None:
    """The function of a choice among constants, as a choice among its results."""
    table = table_in(term)
    if table is None:
        return None
    return on_rows(table, lambda row: function(shift(scale(row, term.parts[table]), term.constant)), choose)


def power(base: Term, exponent: Term) -> Term:
    if base.is_constant and exponent.is_constant:
        try:
            exact = values.power(base.constant, exponent.constant)
        except values.Undecidable:
            raise ExpressionError(f"a power in it has more than the limit of {values.MAX_NUMBER_BITS} bits") from None
        except values.NoValue:
            return ZERO
        if not isinstance(exact, Interval):
            return constant(exact)
    elif exponent.is_constant and exponent.integer:
        return algebra.whole_power(base, int(exponent.constant))
    if base is ONE:
        return ONE
    if (rows := by_table(exponent, lambda row: power(base, row))) is not None:
        return rows
    if exponent.is_constant and exponent.constant < 0:
        return algebra.reciprocal(power(base, negative(exponent)))
    if base.is_constant and base.constant > 0 and exponent.integer and not exponent.is_constant:
        lowest = exponent.range.low
        if lowest and -1024 < lowest < 1024:
            return multiply(power(base, constant(int(lowest))), power(base, shift(exponent, -int(lowest))))
        bits = values.bit_length(base.constant) - 1
        if bits > 1 and base.constant == 2**bits:
            return power(constant(2), scale(exponent, bits))
    return atom(TermKind.POWER, (base, exponent), lambda: _power_facts(base, exponent))


def _power_facts(base: Term, exponent: Term) -> Facts:
    counts = exponent.integer and exponent.range.low >= 0
    partial = not (counts or base.range.low > 0 or (base.range.low == 0 and exponent.range.low > 0))
    if base.range.low < 0:
        span = NOT_NEGATIVE if exponent.is_constant and not exponent.integer else EVERYTHING
    elif base.range.high == 0:
        span = Interval(0, 1)
    else:
        span = enclose("exp", enclose("log", base.range) * exponent.range) & NOT_NEGATIVE
        span &= Interval(1, math.inf) if base.range.low >= 1 and exponent.range.low >= 0 else EVERYTHING
    return Facts(range=span, integer=counts and base.integer, partial=partial)


def logarithm(value: Term, base: Term | None = None) -> Term:
    if base is not None and not (base.is_constant and base.constant > 1):
        return multiply(logarithm(value), algebra.reciprocal(logarithm(base)))
    if value.range.high <= 0:
        return ZERO
    if value.is_constant:
        exact = values.logarithm(value.constant, base.constant if base else None)
        if not isinstance(exact, Interval):
            return constant(exact)
    if value.kind is TermKind.POWER and value.args[0] is base:
        return value.args[1]
    if (rows := by_table(value, lambda row: logarithm(row, base))) is not None:
        return rows

    def facts() -> Facts:
        span = enclose("log", value.range & Interval(int(value.integer), math.inf))
        span = span * enclose("log", base.range).reciprocal() if base else span
        return Facts(range=span, partial=value.range.low <= 0)

    return atom(TermKind.LOG, (value, base) if base else (value,), facts)


def divide(dividend: Term, divisor: Term) -> Term:
    """The quotient. It recognises `log(x) / log(2)`, which is how code spells `log2(x)`."""
    if all(term.kind is TermKind.LOG and len(term.args) == 1 for term in (dividend, divisor)):
        base = divisor.args[0]
        if base.is_constant and base.constant > 1:
            return logarithm(dividend.args[0], base)
    return multiply(dividend, algebra.reciprocal(divisor))


def elementary(function: str, value: Term) -> Term:
    """`function` is "exp", "sin" or "cos"."""
    if value is ZERO:
        return constant(int(function != "sin"))
    if function != "exp" and list(value.parts) == [PI] and not value.constant:
        sixths = (6 * value.parts[PI] - 3 * (function == "sin")) % 12
        if sixths in _COSINE_BY_SIXTHS:
            return constant(_COSINE_BY_SIXTHS[int(sixths)])
    limits = NOT_NEGATIVE if function == "exp" else Interval(-1, 1)
    return atom(TermKind.FUNCTION, (value,), lambda: Facts(range=enclose(function, value.range) & limits), function)


def rounded(precision: Precision, value: Term, *additions: Term) -> Term:
    """The float for an exact result. It is an atom, unless that result is a float already."""
    is_known = precision.accuracy is not Accuracy.UNKNOWN
    if is_known and _is_float(value, precision):
        return value
    if is_known and (rows := by_table(value, lambda row: rounded(precision, row))) is not None:
        return rows

    def facts() -> Facts:
        return Facts(range=rounded_range(value.range, precision), integer=is_known and value.integer)

    return atom(TermKind.ROUNDED, (value, *additions), facts, precision)


def _is_float(value: Term, precision: Precision) -> bool:
    if value.is_constant:
        return nearest(value.constant, precision) == value.constant
    unit = common_measure(value.constant, *value.parts.values())
    if odd_part(unit.denominator) != 1:
        return False
    if odd_part(unit.numerator) == 1 and not value.constant and len(value.parts) == 1:
        only = next(iter(value.parts))
        if only.kind is TermKind.ROUNDED and only.data.digits <= precision.digits:
            return True
    is_small = abs(value.range).high * unit.denominator <= 1 << precision.digits
    return is_small and all(part.integer for part in value.parts)


def floor(term: Term) -> Term:
    """The floor. That of a logarithm becomes a count of the powers of its base, to match what a halving loop gives."""
    logs = [part for part in term.parts if not part.integer]
    if len(logs) == 1 and logs[0].kind is TermKind.LOG and len(logs[0].args) == 2 and term.parts[logs[0]] in (1, -1):
        sign = int(term.parts[logs[0]])
        rest = subtract(term, scale(logs[0], sign))
        if rest.integer and logs[0].range.width < _MAX_LOG_STEPS:
            return algebra.add(rest, scale(_rounded_log(logs[0], up=sign < 0), sign))
    return rounding.floor(term)


def _rounded_log(log: Term, *, up: bool) -> Term:
    value, base = log.args
    steps = range(math.floor(log.range.low), math.ceil(log.range.high) + 1)
    result = constant(steps[-1])
    for step in reversed(steps[:-1]):
        limit: Number = Fraction(base.constant) ** (step if up else step + 1)
        result = choose((at_most if up else below)(value, constant(limit)), constant(step), result)
    return result


def ceiling(term: Term) -> Term:
    return negative(floor(negative(term)))


def truncate(term: Term, dividend: Term | None = None, divisor: Term = ONE) -> Term:
    """Rounds towards 0. For a quotient with a positive divisor, it tests the sign of the dividend, which is simpler."""
    signed = dividend if dividend is not None and divisor.range.low >= 0 else term
    if signed.range.low >= 0 or signed.range.high <= 0:
        return floor(term) if signed.range.low >= 0 else ceiling(term)
    return choose(at_most(ZERO, signed), floor(term), ceiling(term))


def round_to_even(term: Term) -> Term:
    if term.integer:
        return term
    raised = shift(term, _HALF)
    half_up = floor(raised)
    return subtract(half_up, choose(is_zero(subtract(raised, half_up)), rounding.modulo(half_up, constant(2)), ZERO))


def absolute(term: Term) -> Term:
    if term.range.low >= 0 or term.range.high <= 0:
        return term if term.range.low >= 0 else negative(term)
    return extreme(TermKind.MAX, term, negative(term))
