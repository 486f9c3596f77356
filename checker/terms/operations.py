"""What each operation of an expression computes from the values of its operands."""

from __future__ import annotations

import operator
from collections.abc import Callable
from fractions import Fraction
from typing import Any

from checker.terms import values as exact
from checker.terms.expr import Op
from checker.terms.floats import rounded
from checker.terms.interval import enclose
from checker.terms.values import Evaluated, Member, NoValue, Real, real, truth, whole

_SMALL = 2**256


def _ceil(value: Real) -> int:
    return -exact.floor(-value)


def _trunc(value: Real) -> int:
    return _ceil(value) if exact.at_most_zero(value) else exact.floor(value)


def _round(value: Real) -> int:
    return round(value) if isinstance(value, (int, Fraction)) else exact.floor(value + Fraction(1, 2))


def _two_to(count: Real) -> Real:
    if whole(count) < 0:
        raise NoValue("a negative shift")
    return exact.power(2, count)


_ARITHMETIC: dict[Op, Callable[..., Real]] = {
    Op.ADD: operator.add,
    Op.SUB: operator.sub,
    Op.MUL: operator.mul,
    Op.DIV: exact.divide,
    Op.NEG: operator.neg,
    Op.POW: exact.power,
    Op.FLOOR_DIV: exact.floor_divide,
    Op.MOD: lambda a, b: a - b * exact.floor_divide(a, b),
    Op.TRUNC_DIV: lambda a, b: _trunc(exact.divide(a, b)),
    Op.TRUNC_MOD: lambda a, b: a - b * _trunc(exact.divide(a, b)),
    Op.FLOOR: exact.floor,
    Op.CEIL: _ceil,
    Op.TRUNC: _trunc,
    Op.ROUND: _round,
    Op.ALIGN_UP: lambda x, a: -exact.floor_divide(-x, a) * a,
    Op.ALIGN_DOWN: lambda x, a: exact.floor_divide(x, a) * a,
    Op.MIN: exact.minimum,
    Op.MAX: exact.maximum,
    Op.ABS: abs,
    Op.SQRT: lambda x: exact.power(x, Fraction(1, 2)),
    Op.LOG: exact.logarithm,
    Op.LOG2: lambda x: exact.logarithm(x, 2),
    Op.EXP: lambda x: exact.elementary("exp", x),
    Op.SIN: lambda x: exact.elementary("sin", x),
    Op.COS: lambda x: exact.elementary("cos", x),
    Op.PI: lambda: enclose("pi"),
    Op.BIT_AND: lambda a, b: whole(a) & whole(b),
    Op.BIT_OR: lambda a, b: whole(a) | whole(b),
    Op.BIT_XOR: lambda a, b: whole(a) ^ whole(b),
    Op.SHIFT_LEFT: lambda a, count: a * _two_to(count),
    Op.SHIFT_RIGHT: lambda a, count: exact.floor_divide(a, _two_to(count)),
}

_TESTS: dict[Op, Callable[..., bool]] = {
    Op.LE: lambda a, b: exact.at_most_zero(real(a) - real(b)),
    Op.GE: lambda a, b: exact.at_most_zero(real(b) - real(a)),
    Op.LT: lambda a, b: not exact.at_most_zero(real(b) - real(a)),
    Op.GT: lambda a, b: not exact.at_most_zero(real(a) - real(b)),
    Op.EQ: exact.equal,
    Op.NE: lambda a, b: not exact.equal(a, b),
    Op.NOT: lambda a: not truth(a),
}


# None leaves the case to the general operation.
_ON_INTEGERS: dict[Op, Callable[[int, int], Any]] = {
    Op.ADD: operator.add,
    Op.SUB: operator.sub,
    Op.MUL: lambda a, b: a * b if -_SMALL < a < _SMALL else None,
    Op.FLOOR_DIV: lambda a, b: a // b if b else None,
    Op.MOD: lambda a, b: a % b if b else None,
    Op.TRUNC_DIV: lambda a, b: a // b if a >= 0 < b else None,
    Op.TRUNC_MOD: lambda a, b: a % b if a >= 0 < b else None,
    Op.NEG: lambda a, _: -a,
    Op.NOT: lambda a, _: not a,
    Op.MIN: min,
    Op.MAX: max,
    Op.BIT_AND: operator.and_,
    Op.LT: operator.lt,
    Op.LE: operator.le,
    Op.GT: operator.gt,
    Op.GE: operator.ge,
    Op.EQ: operator.eq,
    Op.NE: operator.ne,
}


def operation(op: Op, data: Any) -> Callable[..., Evaluated]:
    """The function of a node that needs all of its operands. It raises `NoValue` where there is none."""
    if op in _ARITHMETIC:
        return lambda *operands: exact.settled(_ARITHMETIC[op](*map(real, operands)))
    if op is Op.ENUM:
        return lambda value, name: Member(value if isinstance(value, str) else whole(real(value)), str(name))
    if op is Op.MEASURED:
        return lambda value: exact.settled(real(value) * data.scale)
    if op is Op.BARE:
        return lambda value: exact.divide(real(value), data.scale)
    if op is Op.ROUNDED:
        return lambda *operands: rounded(data, *map(real, operands))
    if op is Op.WRAP:
        return lambda value: int((whole(real(value)) - data.low) % (1 << data.bits) + data.low)
    return _TESTS[op]


def operation_on_integers(op: Op, data: Any) -> Callable[[int, int], Any] | None:
    """A quicker function of the first and the last operand, if both are integers."""
    if op is Op.WRAP:
        low, high = data.low, data.high
        return lambda value, _: value if low <= value <= high else None
    return _ON_INTEGERS.get(op)
