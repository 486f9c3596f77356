"""Raise where Python's floats do, which is not always where real numbers have no value.

`10.0 ** 400` is a real number, but an `OverflowError`. `0.1 * 3 - 0.3` is zero, but not as a float, so dividing by it
raises nothing.
"""

from __future__ import annotations

import math
from contextlib import suppress
from itertools import product

from checker.design.claims import Failure
from checker.readers.code.python.machine import Machine
from checker.readers.code.python.values import INT, PyNumber
from checker.readers.code.values import Opaque
from checker.terms.definedness import own_undefinedness
from checker.terms.expr import FALSE, TRUE, Expr, ExpressionError, Op, all_of, any_of, apply, ite, literal, negate
from checker.terms.facts import bounds
from checker.terms.floats import DOUBLE
from checker.terms.interval import End
from checker.terms.walk import unwrapped

_BITS = DOUBLE.limit.bit_length() - 1
_HUGE = (Op.POW, Op.SHIFT_LEFT, Op.LITERAL)  # Only these are looked at, since a range takes a normal form to find.


def refuse_overflow(py: Machine, node: Expr, left: PyNumber, right: PyNumber) -> None:
    """For an operation whose result may be a float."""
    if node.op is Op.POW and (left.rounds or right.rounds):
        refuse_large_power(py, node)
    if left.rounds or right.rounds:
        refuse_large_integer(py, left)
        refuse_large_integer(py, right)
    elif node.op is Op.DIV and _may_be_huge(py, left):
        is_large = apply(Op.GE, apply(Op.ABS, left.expr), apply(Op.ABS, right.expr) * DOUBLE.limit)
        py.throw(
            "OverflowError",
            "has a quotient that is too large for a float",
            all_of(apply(Op.NE, right.expr, 0), is_large),
        )


def refuse_large_power(py: Machine, power: Expr) -> Expr:
    base, exponent = power.args
    with suppress(ExpressionError):
        sizes, exponents = abs(bounds(base)), bounds(exponent)
        corners: list[tuple[End, End]] = list(product((sizes.low, sizes.high), (exponents.low, exponents.high)))
        if any(
            0 < size < math.inf and -math.inf < times < math.inf and times * _log2(size) >= _BITS
            for size, times in corners
        ):
            magnitude = ite(apply(Op.EQ, base, 0), literal(1), apply(Op.ABS, base))
            is_large = apply(Op.GE, exponent * apply(Op.LOG2, magnitude), _BITS)
            py.throw("OverflowError", "takes a power that is too large for a float", is_large)
    return power


def _log2(size: End) -> float:
    return math.log2(size) if isinstance(size, float) else math.log2(size.numerator) - math.log2(size.denominator)


def refuse_large_integer(py: Machine, number: PyNumber) -> None:
    if _may_be_huge(py, number):
        is_large = apply(Op.GE, apply(Op.ABS, number.expr), DOUBLE.limit)
        py.throw("OverflowError", "converts an integer that is too large for a float", is_large)


def _may_be_huge(py: Machine, number: PyNumber) -> bool:
    with suppress(ExpressionError):
        if number.types == INT and unwrapped(number.expr).op in _HUGE:
            return DOUBLE.limit <= abs(bounds(number.expr)).high and not py.run.unknowns.within(number.expr)
    return False


def divide_floats(py: Machine, node: Expr, left: PyNumber, right: PyNumber) -> Opaque | None:
    """Raise where the divisor is zero. The result is unread if that is always so of the real number only."""
    run, divisor = py.run, node.args[1]
    if (divisor.op is Op.LITERAL and divisor.data) or (undefined := own_undefinedness(node)) is None:
        return None
    if node.op is Op.DIV and (left.may_be_numpy or right.may_be_numpy):
        # NumPy goes on with an infinity, which a later `min` or comparison may drop.
        run.floats.infinities.note_quotient(node)
        run.failures.append(Failure(all_of(run.path, undefined.condition), node.at or py.at, undefined.reason, node))
        return None
    may_cancel = right.rounds and unwrapped(divisor).op in (Op.ADD, Op.SUB)
    held = run.floats.held(Op.EQ, divisor, literal(0))[0] if may_cancel else divisor
    is_float_zero = TRUE if held is divisor else apply(Op.EQ, held.args[1], 0)
    if is_float_zero is TRUE or run.surely(any_of(negate(undefined.condition), is_float_zero)):
        py.checked(node, "ZeroDivisionError")
        return None
    why = py.why("may divide by a float that only its rounding error keeps from being zero")
    if not run.surely(negate(is_float_zero)):
        py.throw("ZeroDivisionError", undefined.reason, all_of(undefined.condition, is_float_zero), node)
    if run.decide(negate(undefined.condition)) is FALSE:
        return Opaque(why)
    run.warnings.append(why)
    return None
