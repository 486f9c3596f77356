"""Expressions as ordinary SymPy, for the public API and for display. No verdict rests on this form.

Roundings and remainders are built unevaluated, because SymPy's own rules for them give wrong values.
"""

import operator
from collections.abc import Callable
from typing import Any

import sympy
from sympy.logic.boolalg import Boolean

from checker.terms.expr import Expr, Op
from checker.terms.walk import operands, postorder


def _floor(value: Any) -> Any:
    return sympy.floor(value, evaluate=bool(value.is_number))


def _ceiling(value: Any) -> Any:
    return sympy.ceiling(value, evaluate=bool(value.is_number))


def _trunc(value: Any) -> Any:
    return sympy.sign(value) * _floor(sympy.Abs(value))


def _round(value: Any) -> Any:
    half = sympy.S.Half
    return _floor((value + half) / 2) + _ceiling((value - half) / 2)


def _bitwise(name: str, function: Callable[[int, int], int]) -> Any:
    def on_integers(_: Any, left: Any, right: Any) -> Any:
        return sympy.Integer(function(int(left), int(right))) if left.is_Integer and right.is_Integer else None

    return type(name, (sympy.Function,), {"eval": classmethod(on_integers)})


_ON_NUMBERS: dict[Op, Callable[..., Any]] = {
    Op.PI: lambda: sympy.pi,
    Op.ADD: operator.add,
    Op.SUB: operator.sub,
    Op.MUL: operator.mul,
    Op.DIV: operator.truediv,
    Op.NEG: operator.neg,
    Op.POW: operator.pow,
    Op.FLOOR_DIV: lambda a, b: _floor(a / b),
    Op.MOD: lambda a, b: a - b * _floor(a / b),
    Op.TRUNC_DIV: lambda a, b: _trunc(a / b),
    Op.TRUNC_MOD: lambda a, b: a - b * _trunc(a / b),
    Op.FLOOR: _floor,
    Op.CEIL: _ceiling,
    Op.TRUNC: _trunc,
    Op.ROUND: _round,
    Op.ALIGN_UP: lambda x, a: a * _ceiling(x / a),
    Op.ALIGN_DOWN: lambda x, a: a * _floor(x / a),
    Op.MIN: sympy.Min,
    Op.MAX: sympy.Max,
    Op.ABS: sympy.Abs,
    Op.SQRT: sympy.sqrt,
    Op.LOG: sympy.log,
    Op.LOG2: lambda x: sympy.log(x, 2),
    Op.EXP: sympy.exp,
    Op.SIN: sympy.sin,
    Op.COS: sympy.cos,
    Op.SUM: lambda term, index, first, last: sympy.Sum(term, (index, first, sympy.Max(last, first - 1))),
    Op.BIT_AND: _bitwise("BitAnd", operator.and_),
    Op.BIT_OR: _bitwise("BitOr", operator.or_),
    Op.BIT_XOR: _bitwise("BitXor", operator.xor),
    Op.SHIFT_LEFT: lambda a, count: a * 2**count,
    Op.SHIFT_RIGHT: lambda a, count: _floor(a / 2**count),
    Op.LT: sympy.Lt,
    Op.LE: sympy.Le,
    Op.GT: sympy.Gt,
    Op.GE: sympy.Ge,
    Op.EQ: sympy.Eq,
    Op.NE: sympy.Ne,
}
_ON_CONDITIONS = {Op.NOT: sympy.Not, Op.AND: sympy.And, Op.OR: sympy.Or}


def to_sympy(expr: Expr, symbol: Callable[[str], Any] | None = None) -> Any:
    """A name is `symbol(name)`, by default a plain `Symbol`. A string is a `Str`."""
    make = symbol or sympy.Symbol
    done: dict[Expr, Any] = {}
    for node in postorder(expr, children=operands):
        done[node] = _convert(node, [done[arg] for arg in operands(node)], make)
    return done[expr]


def _convert(node: Expr, args: list[Any], symbol: Callable[[str], Any]) -> Any:
    op = node.op
    if op in _ON_NUMBERS:
        return _ON_NUMBERS[op](*map(_number, args))
    if op in _ON_CONDITIONS:
        return _ON_CONDITIONS[op](*map(_condition, args))
    if op is Op.LITERAL:
        return sympy.core.symbol.Str(node.data) if isinstance(node.data, str) else _exact(node.data)
    if op is Op.ITE:
        return sympy.Piecewise((args[1], _condition(args[0])), (args[2], True))
    if op.is_unit_conversion:
        return _number(args[0]) * _exact(node.data.scale if op is Op.MEASURED else 1 / node.data.scale)
    if op is Op.WRAP:
        return args[0] - 2**node.data.bits * _floor((args[0] - node.data.low) / 2**node.data.bits)
    if args:
        return args[0]
    if op is Op.INDEX:
        return sympy.Symbol(node.data, integer=True)
    return symbol(node.data if op is Op.REF else node.data.name)


def _exact(value: Any) -> Any:
    if isinstance(value, bool):
        return sympy.true if value else sympy.false
    return sympy.Rational(value.numerator, value.denominator)


def _number(value: Any) -> Any:
    return sympy.Piecewise((1, value), (0, True)) if isinstance(value, Boolean) and not value.is_Symbol else value


def _condition(value: Any) -> Any:
    return value if isinstance(value, Boolean) else sympy.Ne(value, 0)
