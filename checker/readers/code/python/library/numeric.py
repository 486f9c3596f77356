"""Model the functions on numbers: the built-in ones, `math`, and NumPy's on scalars."""

from __future__ import annotations

import ast
import math
from collections.abc import Callable
from fractions import Fraction
from functools import partial, reduce

from checker.readers.code.python.comparisons import truth
from checker.readers.code.python.float_errors import refuse_large_integer, refuse_large_power
from checker.readers.code.python.library.registry import Implementation, Library, native
from checker.readers.code.python.lookup import call_special
from checker.readers.code.python.machine import Machine
from checker.readers.code.python.numpy_scalars import as_scalar, makers_of
from checker.readers.code.python.operators import amount, any_float, binary, promoted
from checker.readers.code.python.sequences import as_index
from checker.readers.code.python.strings import concretely
from checker.readers.code.python.type_errors import refuse_types
from checker.readers.code.python.values import (
    BOOL,
    FLOAT,
    FRACTION,
    INT,
    Infinity,
    Items,
    Maker,
    PyNumber,
    Text,
    Types,
    UnreadText,
    made_by,
    scalar,
    unboxed,
)
from checker.readers.code.values import NOTHING, UNSET, Opaque, Value
from checker.terms.domain import Scalar
from checker.terms.expr import PI, Expr, Op, apply, ite, literal
from checker.terms.floats import DOUBLE, LIBRARY, SINGLE, Accuracy, Precision

BUILTINS, MATH, NUMPY, OPERATOR, FRACTIONS = Library(), Library(), Library(), Library(), Library()

MAX_COMBINATORIAL = 1_000
MAX_EXPONENT = Fraction("709.782712893384")  # the logarithm of the largest double


def node(py: Machine, op: Op, *operands: Expr | Scalar) -> Expr:
    kind = "ZeroDivisionError" if op is Op.DIV else "ValueError"
    return py.checked(apply(op, *operands, at=py.at), kind)


def _to_whole(op: Op, py: Machine, x: Expr, rounds: bool) -> Expr:
    return node(py, op, *py.run.floats.held(op, x) if rounds else [x])


def _rounding(op: Op, types: Types | None, method: str) -> Implementation:
    """Model a function that turns a float into a whole number, where the float's rounding error can matter."""

    def function(py: Machine, *operands: Value) -> Value | None:
        rounds = any(isinstance(number := unboxed(it), PyNumber) and number.rounds for it in operands)
        return on_numbers(partial(_to_whole, op, rounds=rounds), types, range(1, 2), method)(py, *operands)

    return function


def _inexact(compute: Op | Callable[..., Expr], precision: Precision = LIBRARY) -> Callable[..., Expr]:
    def function(py: Machine, *operands: Expr) -> Expr:
        result = node(py, compute, *operands) if isinstance(compute, Op) else compute(py, *operands)
        return py.run.floats.marked(result, precision)

    return function


def _composite(compute: Callable[..., Expr]) -> Callable[..., Expr]:
    """Model a function by other operations. Their rounding is not that of the real function."""
    return _inexact(compute, DOUBLE.with_accuracy(Accuracy.UNKNOWN))


def _converter(precision: Precision) -> Callable[..., Expr]:
    return lambda py, x: py.run.floats.converted(x, precision, py.at)


def on_numbers(compute: Callable[..., Expr], types: Types | None, count: range, method: str = "") -> Implementation:
    """A function of that many numbers. Without `types`, the result has those of its operands."""

    def function(py: Machine, *operands: Value) -> Value:
        numbers = [number for operand in operands if isinstance(number := unboxed(operand), PyNumber)]
        if len(numbers) == len(operands) and len(numbers) in count:
            result = compute(py, *(amount(py, number) for number in numbers))
            if types:
                return PyNumber(result, types)
            like = PyNumber(result, promoted(*numbers), floating=any_float(*numbers))
            return as_scalar(py, like, makers_of(*numbers), py.at)
        if NOTHING in operands:
            py.fail("TypeError", "does arithmetic on None")
        for operand in operands if types != FRACTION else ():
            if isinstance(operand, (Text, UnreadText)):
                refuse_types(py, math.fabs, operand)
        answer = call_special(py, operands[0], method) if method and len(operands) == 1 else UNSET
        return py.unread_scalar(*operands) if answer is UNSET else answer

    return function


def _define(
    tables: list[Library], names: str, compute: Op | Callable[..., Expr], types: Types | None, *counts: int
) -> None:
    function = partial(lambda op, py, *xs: node(py, op, *xs), compute) if isinstance(compute, Op) else compute
    for name in names.split():
        implementation = on_numbers(function, types, range(min(counts or [1]), max(counts or [1]) + 1), f"__{name}__")
        for table in tables:
            table[name] = native(name, implementation, spread=True)


def _to_float(precision: Precision, py: Machine, value: Value, /) -> Value | None:
    convert = on_numbers(_converter(precision), FLOAT, range(1, 2))
    return convert(py, value) if isinstance(value, PyNumber) else py.unread_scalar(value)


def _sign(py: Machine, x: Expr) -> Expr:
    return ite(apply(Op.GT, x, 0), literal(1), ite(apply(Op.LT, x, 0), literal(-1), literal(0)), py.at)


def _signed(compute: Callable[..., Expr], types: Types | None, count: int) -> Implementation:
    """Model a function that depends on the sign of its last operand, where rounding error can matter."""

    def function(py: Machine, *operands: Value) -> Value | None:
        rounds = any(isinstance(it, PyNumber) and it.rounds for it in operands[-1:])

        def on_held(py: Machine, *xs: Expr) -> Expr:
            return compute(py, *xs[:-1], *py.run.floats.held(Op.LT, xs[-1], literal(0))[:1] if rounds else xs[-1:])

        return on_numbers(on_held, types, range(count, count + 1))(py, *operands)

    return function


def _copysign(py: Machine, x: Expr, y: Expr) -> Expr:
    return ite(apply(Op.LT, y, 0), -apply(Op.ABS, x), apply(Op.ABS, x))


def _logical(op: Op, count: int, py: Machine, /, *operands: Value) -> Value:
    if len(operands) != count or not all(isinstance(it, PyNumber) for it in operands):
        return py.unread_scalar(*operands)
    return PyNumber(apply(op, *(truth(py, it) for it in operands), at=py.at), BOOL)


def _exp(py: Machine, x: Expr) -> Expr:
    py.throw("OverflowError", "takes an exponential that is too large for a float", apply(Op.GT, x, MAX_EXPONENT))
    return node(py, Op.EXP, x)


def _tanh(py: Machine, x: Expr) -> Expr:
    doubled = node(py, Op.EXP, x * 2)
    return apply(Op.DIV, doubled - 1, doubled + 1, at=py.at)


_BOTH = [MATH, NUMPY]
for _name, _op in (("floor", Op.FLOOR), ("ceil", Op.CEIL), ("trunc", Op.TRUNC)):
    MATH[_name] = native(_name, _rounding(_op, INT, f"__{_name}__"), spread=True)
    NUMPY[_name] = native(_name, _rounding(_op, None, f"__{_name}__"), spread=True)
for _name, _op in (("rint", Op.ROUND), ("fix", Op.TRUNC)):
    NUMPY[_name] = native(_name, _rounding(_op, FLOAT, ""), spread=True)
for _op in (Op.LOG2, Op.EXP, Op.SIN, Op.COS):
    _define(_BOTH, _op.name.lower(), _inexact(_op), FLOAT)
_define([MATH], "exp", _inexact(_exp), FLOAT)
_define(_BOTH, "sqrt", _inexact(Op.SQRT, DOUBLE), FLOAT)
_define(_BOTH, "fabs", Op.ABS, FLOAT)
_define([BUILTINS, OPERATOR], "abs", Op.ABS, None)
_define([MATH], "log", lambda py, *xs: _inexact(Op.LOG, DOUBLE if xs[1:] else LIBRARY)(py, *xs), FLOAT, 1, 2)
_define([MATH], "pow", _inexact(lambda py, x, y: refuse_large_power(py, node(py, Op.POW, x, y))), FLOAT, 2)
_define([MATH], "isqrt", lambda py, x: node(py, Op.FLOOR, node(py, Op.SQRT, x)), INT)
_define(_BOTH, "fmod", lambda py, x, y: py.run.floats.remainder(node(py, Op.TRUNC_MOD, x, y)), FLOAT, 2)
_define(_BOTH, "log10", _inexact(lambda py, x: node(py, Op.LOG, x, 10)), FLOAT)
_define(_BOTH, "log1p", _composite(lambda py, x: node(py, Op.LOG, x + 1)), FLOAT)
_define(_BOTH, "expm1", _composite(lambda py, x: node(py, Op.EXP, x) - 1), FLOAT)
_define(_BOTH, "exp2", _inexact(lambda py, x: node(py, Op.POW, 2, x)), FLOAT)
_define(_BOTH, "ldexp", _inexact(lambda py, x, n: x * node(py, Op.POW, 2, n), DOUBLE), FLOAT, 2)
_define(
    _BOTH, "cbrt", _composite(lambda py, x: _sign(py, x) * node(py, Op.POW, apply(Op.ABS, x), Fraction(1, 3))), FLOAT
)
_define(
    _BOTH, "tan", _composite(lambda py, x: apply(Op.DIV, node(py, Op.SIN, x), node(py, Op.COS, x), at=py.at)), FLOAT
)
_define(_BOTH, "sinh", _composite(lambda py, x: (node(py, Op.EXP, x) - node(py, Op.EXP, -x)) / 2), FLOAT)
_define(_BOTH, "cosh", _composite(lambda py, x: (node(py, Op.EXP, x) + node(py, Op.EXP, -x)) / 2), FLOAT)
_define(_BOTH, "tanh", _composite(_tanh), FLOAT)
_define(
    _BOTH, "hypot", _composite(lambda py, *xs: node(py, Op.SQRT, reduce(Expr.__add__, (x * x for x in xs)))), FLOAT, 2
)
_define(_BOTH, "radians", _composite(lambda py, x: x * PI / 180), FLOAT)
_define(_BOTH, "degrees", _composite(lambda py, x: x * 180 / PI), FLOAT)
for _table in _BOTH:
    _table.add("copysign")(_signed(_copysign, FLOAT, 2))
_define([NUMPY], "log", _inexact(Op.LOG), FLOAT)
_define([NUMPY], "abs absolute", Op.ABS, None)
NUMPY.add("sign")(_signed(_sign, None, 1))
_define([NUMPY], "negative", Op.NEG, None)
_define([NUMPY], "minimum fmin", lambda py, *xs: node(py, Op.MIN, *py.run.floats.infinities.in_minimum(xs)), None, 2)
_define([NUMPY], "maximum fmax", Op.MAX, None, 2)
_define([NUMPY], "float_power", _inexact(Op.POW), FLOAT, 2)
for _op, _count in ((Op.AND, 2), (Op.OR, 2), (Op.NOT, 1)):
    NUMPY.add(f"logical_{_op.name.lower()}")(partial(_logical, _op, _count))
NUMPY.add("float64", "double")(partial(_to_float, DOUBLE))
NUMPY.add("float32")(partial(_to_float, SINGLE))

for _table in _BOTH:
    _table |= {"pi": PyNumber(PI, FLOAT), "e": PyNumber(apply(Op.EXP, 1), FLOAT), "inf": Infinity(1)}
MATH["tau"] = PyNumber(PI * 2, FLOAT)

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
    are_numbers = all(isinstance(it, PyNumber) and it.types != BOOL for it in (left, right))
    if kind is ast.Pow and isinstance(left, PyNumber):
        left = PyNumber(
            left.expr, left.types, floating=left.floating, makers=made_by(left.makers, frozenset({Maker.NUMPY}))
        )
    return binary(py, kind, left, right) if are_numbers else py.unread(left, right)


for _kind, (_name, _numpy_names) in _OPERATORS.items():
    OPERATOR.add(_name)(partial(_operator, _kind))
    NUMPY.add(*_numpy_names.split())(partial(_on_scalars, _kind))
BUILTINS["pow"] = OPERATOR["pow"]
NUMPY.add("square")(lambda py, x: _on_scalars(ast.Pow, py, x, scalar(2, py.at)))


@FRACTIONS.add("Fraction")
def _fraction(py: Machine, *operands: Value) -> Value | None:
    if any(isinstance(it, PyNumber) and it.rounds and not py.run.floats.is_exact(it.expr) for it in operands):
        return Opaque(py.why("keeps the rounding error of a float, which cannot be read"))
    return on_numbers(lambda py, x, *y: node(py, Op.DIV, x, *y) if y else x, FRACTION, range(1, 3))(py, *operands)


@BUILTINS.add("int")
def _int(py: Machine, value: Value | None = None, /, base: Value | None = None) -> Value:
    plain = unboxed(value or scalar(0, py.at))
    if isinstance(plain, (Text, UnreadText)):
        return concretely(py, int, plain, *filter(None, [base]))
    if isinstance(plain, PyNumber) and float not in plain.types:
        return PyNumber(amount(py, plain))
    return _rounding(Op.TRUNC, INT, "__int__")(py, plain) or NOTHING


@BUILTINS.add("float")
def _float(py: Machine, value: Value | None = None, /) -> Value:
    plain = unboxed(value or scalar(0, py.at))
    if isinstance(plain, (Text, Infinity)):
        return concretely(py, float, plain) if isinstance(plain, Text) else plain
    if isinstance(plain, UnreadText):
        return py.unread_scalar(plain)
    if isinstance(plain, PyNumber):
        refuse_large_integer(py, plain)
    return on_numbers(_converter(DOUBLE), FLOAT, range(1, 2), "__float__")(py, plain) or NOTHING


@NUMPY.add("int64", "int_", "intp")
def _int64(py: Machine, value: Value, /) -> Value | None:
    return _int(py, value) if isinstance(value, PyNumber) else py.unread(value)


@BUILTINS.add("round")
def _round(py: Machine, number: Value, ndigits: Value = NOTHING) -> Value | None:
    def to_digits(py: Machine, x: Expr, digits: Expr) -> Expr:
        scale = apply(Op.POW, 10, digits)
        rounds = isinstance(plain := unboxed(number), PyNumber) and plain.rounds
        (held,) = py.run.floats.held(lambda it: apply(Op.ROUND, it * scale), x) if rounds else (x,)
        result = apply(Op.DIV, node(py, Op.ROUND, held * scale), scale, at=py.at)
        return py.run.floats.marked(result, whole=True) if rounds else result

    if ndigits is NOTHING:
        return _rounding(Op.ROUND, INT, "__round__")(py, number)
    return py.run.each(
        ndigits,
        lambda it: _round(py, number) if it is NOTHING else on_numbers(to_digits, None, range(2, 3))(py, number, it),
    )


@NUMPY.add("round", "around")
def _numpy_round(py: Machine, number: Value, /, decimals: Value = NOTHING) -> Value | None:
    if decimals is not NOTHING and isinstance(number, PyNumber) and number.rounds:
        # Unlike `round`, it scales in floats.
        scale = binary(py, ast.Pow, scalar(10, py.at), decimals)
        return binary(py, ast.Div, _round(py, binary(py, ast.Mult, number, scale)) or NOTHING, scale)
    rounded = _round(py, number, decimals)
    return (
        PyNumber(rounded.expr, promoted(number))
        if isinstance(rounded, PyNumber) and isinstance(number, PyNumber)
        else rounded
    )


@NUMPY.add("clip")
def _clip(py: Machine, a: Value, a_min: Value, a_max: Value) -> Value:
    raised = a if a_min is NOTHING else py.call(NUMPY["maximum"], a, a_min)
    return raised if a_max is NOTHING else py.call(NUMPY["minimum"], raised, a_max)


@NUMPY.add("divmod")
@BUILTINS.add("divmod")
def _divmod(py: Machine, left: Value, right: Value, /) -> Value:
    if not isinstance(unboxed(left), PyNumber):
        return py.unread(left, right)
    return Items.of([binary(py, ast.FloorDiv, left, right), binary(py, ast.Mod, left, right)])


def _classify(name: str, py: Machine, value: Value, /) -> Value:
    if not isinstance(value, (PyNumber, Infinity)):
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
        floats, larger = py.run.floats, apply(Op.MAX, apply(Op.ABS, a), apply(Op.ABS, b))
        gap = apply(Op.ABS, floats.marked(apply(Op.SUB, a, b, at=py.at)))
        allowed = apply(Op.MAX, floats.marked(apply(Op.MUL, relative, larger, at=py.at)), absolute)
        if floats.takes_as_real(a, b, py.at, of_floats=True):
            return node(py, Op.LE, gap, allowed)
        return node(py, Op.LE, *floats.held(Op.LE, gap, allowed))

    return on_numbers(close, BOOL, range(4, 5))(py, a, b, rel_tol or scalar(Fraction(1, 10**9)), abs_tol or scalar(0))


def _tabulated(function: Callable[..., int], py: Machine, *operands: Value) -> Value:
    def compute(*numbers: int) -> object:
        grows = function not in (math.gcd, math.lcm)
        return NotImplemented if grows and max(numbers, default=0) > MAX_COMBINATORIAL else function(*numbers)

    for operand in operands:
        as_index(py, operand)
    return concretely(py, compute, *operands)


for _function in (math.gcd, math.lcm, math.comb, math.perm, math.factorial):
    MATH.add(_function.__name__)(partial(_tabulated, _function))
NUMPY |= {name: MATH[name] for name in ("gcd", "lcm")}


def bit_length(py: Machine, number: Value) -> Value:
    whole = as_index(py, number)
    return PyNumber(node(py, Op.CEIL, node(py, Op.LOG2, apply(Op.ABS, whole) + 1))) if whole else py.unread(number)


def is_whole(py: Machine, number: PyNumber) -> Value:
    floor, ceiling = (_to_whole(op, py, number.expr, number.rounds) for op in (Op.FLOOR, Op.CEIL))
    return PyNumber(node(py, Op.EQ, floor, ceiling), BOOL)
