"""Functions on numbers: the built-in ones, `math`, and NumPy's on scalars."""

from __future__ import annotations

import ast
import math
from collections.abc import Callable
from fractions import Fraction
from functools import partial, reduce

from checker.readers.code.python.library.registry import Implementation, Table, native
from checker.readers.code.python.lookup import call_special
from checker.readers.code.python.machine import Machine
from checker.readers.code.python.operators import amount, binary, promoted
from checker.readers.code.python.sequences import as_index
from checker.readers.code.python.strings import concretely
from checker.readers.code.python.values import BOOL, FLOAT, INT, Infinity, Items, Number, Text, Types, scalar, unboxed
from checker.readers.code.values import NOTHING, UNSET, Value
from checker.terms.domain import Scalar
from checker.terms.expr import PI, Expr, Op, apply, ite, literal

BUILTINS, MATH, NUMPY, OPERATOR, FRACTIONS = Table(), Table(), Table(), Table(), Table()

MAX_COMBINATORIAL = 1_000


def node(py: Machine, op: Op, *operands: Expr | Scalar) -> Expr:
    kind = "ZeroDivisionError" if op is Op.DIV else "ValueError"
    return py.checked(apply(op, *operands, at=py.at), kind)


def on_numbers(compute: Callable[..., Expr], types: Types | None, count: range, method: str = "") -> Implementation:
    """A function of that many numbers. Without `types`, the result has those of its operands."""

    def function(py: Machine, *operands: Value) -> Value:
        numbers = [number for operand in operands if isinstance(number := unboxed(operand), Number)]
        if len(numbers) == len(operands) and len(numbers) in count:
            return Number(compute(py, *(amount(py, number) for number in numbers)), types or promoted(*numbers))
        if NOTHING in operands:
            py.fail("TypeError", "does arithmetic on None")
        answer = call_special(py, operands[0], method) if method and len(operands) == 1 else UNSET
        return py.unread_scalar(*operands) if answer is UNSET else answer

    return function


def _define(
    tables: list[Table], names: str, compute: Op | Callable[..., Expr], types: Types | None, *counts: int
) -> None:
    function = partial(lambda op, py, *xs: node(py, op, *xs), compute) if isinstance(compute, Op) else compute
    for name in names.split():
        implementation = on_numbers(function, types, range(min(counts or [1]), max(counts or [1]) + 1), f"__{name}__")
        for table in tables:
            table[name] = native(name, implementation, spread=True)


def _sign(py: Machine, x: Expr) -> Expr:
    return ite(apply(Op.GT, x, 0), literal(1), ite(apply(Op.LT, x, 0), literal(-1), literal(0)), py.at)


def _tanh(py: Machine, x: Expr) -> Expr:
    doubled = node(py, Op.EXP, x * 2)
    return apply(Op.DIV, doubled - 1, doubled + 1, at=py.at)


_BOTH = [MATH, NUMPY]
for _name, _op in (("floor", Op.FLOOR), ("ceil", Op.CEIL), ("trunc", Op.TRUNC)):
    _define([MATH], _name, _op, INT)
    _define([NUMPY], _name, _op, None)
for _name, _op in (
    ("sqrt", Op.SQRT),
    ("log2", Op.LOG2),
    ("exp", Op.EXP),
    ("sin", Op.SIN),
    ("cos", Op.COS),
    ("fabs", Op.ABS),
):
    _define(_BOTH, _name, _op, FLOAT)
_define([BUILTINS, OPERATOR], "abs", Op.ABS, None)
_define([MATH], "log", Op.LOG, FLOAT, 1, 2)
_define([MATH], "pow", Op.POW, FLOAT, 2)
_define([MATH], "isqrt", lambda py, x: node(py, Op.FLOOR, node(py, Op.SQRT, x)), INT)
_define(_BOTH, "fmod", Op.TRUNC_MOD, FLOAT, 2)
_define(_BOTH, "log10", lambda py, x: node(py, Op.LOG, x, 10), FLOAT)
_define(_BOTH, "log1p", lambda py, x: node(py, Op.LOG, x + 1), FLOAT)
_define(_BOTH, "expm1", lambda py, x: node(py, Op.EXP, x) - 1, FLOAT)
_define(_BOTH, "exp2", lambda py, x: node(py, Op.POW, 2, x), FLOAT)
_define(_BOTH, "ldexp", lambda py, x, n: x * node(py, Op.POW, 2, n), FLOAT, 2)
_define(_BOTH, "cbrt", lambda py, x: _sign(py, x) * node(py, Op.POW, apply(Op.ABS, x), Fraction(1, 3)), FLOAT)
_define(_BOTH, "tan", lambda py, x: apply(Op.DIV, node(py, Op.SIN, x), node(py, Op.COS, x), at=py.at), FLOAT)
_define(_BOTH, "sinh", lambda py, x: (node(py, Op.EXP, x) - node(py, Op.EXP, -x)) / 2, FLOAT)
_define(_BOTH, "cosh", lambda py, x: (node(py, Op.EXP, x) + node(py, Op.EXP, -x)) / 2, FLOAT)
_define(_BOTH, "tanh", _tanh, FLOAT)
_define(_BOTH, "hypot", lambda py, *xs: node(py, Op.SQRT, reduce(Expr.__add__, (x * x for x in xs))), FLOAT, 2)
_define(_BOTH, "radians", lambda py, x: x * PI / 180, FLOAT)
_define(_BOTH, "degrees", lambda py, x: x * 180 / PI, FLOAT)
_define(
    _BOTH, "copysign", lambda py, x, y: apply(Op.ABS, x) * ite(apply(Op.LT, y, 0), literal(-1), literal(1)), FLOAT, 2
)
_define([NUMPY], "log", Op.LOG, FLOAT)
_define([NUMPY], "abs absolute", Op.ABS, None)
_define([NUMPY], "rint", Op.ROUND, FLOAT)
_define([NUMPY], "fix", Op.TRUNC, FLOAT)
_define([NUMPY], "sign", _sign, None)
_define([NUMPY], "square", lambda py, x: node(py, Op.POW, x, 2), None)
_define([NUMPY], "negative", Op.NEG, None)
_define([NUMPY], "minimum fmin", Op.MIN, None, 2)
_define([NUMPY], "maximum fmax", Op.MAX, None, 2)
_define([NUMPY], "float_power", Op.POW, FLOAT, 2)
_define([NUMPY], "logical_and", Op.AND, BOOL, 2)
_define([NUMPY], "logical_or", Op.OR, BOOL, 2)
_define([NUMPY], "logical_not", Op.NOT, BOOL)
_define([FRACTIONS], "Fraction", lambda py, x, *y: node(py, Op.DIV, x, *y) if y else x, INT | FLOAT, 1, 2)
_define([NUMPY], "float64 double float32", lambda py, x: x, FLOAT)

for _table in _BOTH:
    _table |= {"pi": Number(PI, FLOAT), "e": Number(apply(Op.EXP, 1), FLOAT), "inf": Infinity(1)}
MATH["tau"] = Number(PI * 2, FLOAT)

_OPERATORS: dict[type[ast.operator], tuple[str, str]] = {
    ast.Add: ("add", "add"),
    ast.Sub: ("sub", "subtract"),
    ast.Mult: ("mul", "multiply"),
    ast.Div: ("truediv", "divide true_divide"),
    ast.FloorDiv: ("floordiv", "floor_divide"),
    ast.Mod: ("mod", "mod remainder"),
    ast.Pow: ("pow", "power"),
    ast.LShift: ("lshift", "left_shift"),
    ast.RShift: ("rshift", "right_shift"),
}


def _operator(kind: type[ast.operator], py: Machine, left: Value, right: Value) -> Value:
    return binary(py, kind, left, right)


def _on_scalars(kind: type[ast.operator], py: Machine, left: Value, right: Value) -> Value:
    are_numbers = all(isinstance(it, Number) and it.types != BOOL for it in (left, right))
    return binary(py, kind, left, right) if are_numbers else py.unread(left, right)


for _kind, (_name, _numpy_names) in _OPERATORS.items():
    OPERATOR.add(_name)(partial(_operator, _kind))
    NUMPY.add(*_numpy_names.split())(partial(_on_scalars, _kind))
BUILTINS["pow"] = OPERATOR["pow"]


@BUILTINS.add("int")
def _int(py: Machine, value: Value | None = None, /, base: Value | None = None) -> Value:
    plain = unboxed(value or scalar(0, py.at))
    if isinstance(plain, Text):
        return concretely(py, int, plain, *filter(None, [base]))
    if isinstance(plain, Number) and float not in plain.types:
        return Number(amount(py, plain))
    return on_numbers(lambda py, x: node(py, Op.TRUNC, x), INT, range(1, 2), "__int__")(py, plain) or NOTHING


@BUILTINS.add("float")
def _float(py: Machine, value: Value | None = None, /) -> Value:
    plain = unboxed(value or scalar(0, py.at))
    if isinstance(plain, (Text, Infinity)):
        return concretely(py, float, plain) if isinstance(plain, Text) else plain
    return on_numbers(lambda py, x: x, FLOAT, range(1, 2), "__float__")(py, plain) or NOTHING


@NUMPY.add("int64", "int_", "intp")
def _int64(py: Machine, value: Value, /) -> Value | None:
    return _int(py, value) if isinstance(value, Number) else py.unread(value)


@BUILTINS.add("round")
def _round(py: Machine, number: Value, ndigits: Value = NOTHING) -> Value | None:
    def to_digits(py: Machine, x: Expr, digits: Expr) -> Expr:
        scale = apply(Op.POW, 10, digits)
        return apply(Op.DIV, node(py, Op.ROUND, x * scale), scale, at=py.at)

    if ndigits is NOTHING:
        return on_numbers(lambda py, x: node(py, Op.ROUND, x), INT, range(1, 2), "__round__")(py, number)
    return py.run.each(
        ndigits,
        lambda it: _round(py, number) if it is NOTHING else on_numbers(to_digits, None, range(2, 3))(py, number, it),
    )


@NUMPY.add("round", "around")
def _numpy_round(py: Machine, number: Value, /, decimals: Value = NOTHING) -> Value | None:
    rounded = _round(py, number, decimals)
    return (
        Number(rounded.expr, promoted(number))
        if isinstance(rounded, Number) and isinstance(number, Number)
        else rounded
    )


@NUMPY.add("clip")
def _clip(py: Machine, a: Value, a_min: Value, a_max: Value) -> Value:
    raised = a if a_min is NOTHING else py.call(NUMPY["maximum"], a, a_min)
    return raised if a_max is NOTHING else py.call(NUMPY["minimum"], raised, a_max)


@NUMPY.add("divmod")
@BUILTINS.add("divmod")
def _divmod(py: Machine, left: Value, right: Value, /) -> Value:
    if not isinstance(unboxed(left), Number):
        return py.unread(left, right)
    return Items.of([binary(py, ast.FloorDiv, left, right), binary(py, ast.Mod, left, right)])


def _classify(name: str, py: Machine, value: Value, /) -> Value:
    if not isinstance(value, (Number, Infinity)):
        return py.unread_scalar(value)
    return scalar(name == ("isinf" if isinstance(value, Infinity) else "isfinite"))


for _name in ("isinf", "isfinite", "isnan"):
    for _table in _BOTH:
        _table.add(_name)(partial(_classify, _name))


@MATH.add("isclose")
def _isclose(
    py: Machine, a: Value, b: Value, *, rel_tol: Value | None = None, abs_tol: Value | None = None
) -> Value | None:
    def close(py: Machine, a: Expr, b: Expr, relative: Expr, absolute: Expr) -> Expr:
        larger = apply(Op.MAX, apply(Op.ABS, a), apply(Op.ABS, b))
        return node(py, Op.LE, apply(Op.ABS, a - b), apply(Op.MAX, relative * larger, absolute))

    return on_numbers(close, BOOL, range(4, 5))(py, a, b, rel_tol or scalar(Fraction(1, 10**9)), abs_tol or scalar(0))


def _tabulated(function: Callable[..., int], py: Machine, *operands: Value) -> Value:
    def compute(*numbers: int) -> object:
        grows = function not in (math.gcd, math.lcm)
        return NotImplemented if grows and max(numbers, default=0) > MAX_COMBINATORIAL else function(*numbers)

    return concretely(py, compute, *operands)


for _function in (math.gcd, math.lcm, math.comb, math.perm, math.factorial):
    MATH.add(_function.__name__)(partial(_tabulated, _function))
NUMPY |= {name: MATH[name] for name in ("gcd", "lcm")}


def bit_length(py: Machine, number: Value) -> Value:
    whole = as_index(py, number)
    return Number(node(py, Op.CEIL, node(py, Op.LOG2, apply(Op.ABS, whole) + 1))) if whole else py.unread(number)


def is_whole(py: Machine, number: Number) -> Value:
    return Number(node(py, Op.EQ, apply(Op.FLOOR, number.expr), number.expr), BOOL)
