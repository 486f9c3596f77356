"""Model how NumPy's scalars differ from Python's numbers: `int64` wraps, `bool_` adds as `or`, and nothing raises.

JAX's scalars do the same, in `int32` and `float32`.
"""

from __future__ import annotations

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import replace

from checker.readers.code.python.machine import Machine
from checker.readers.code.python.sequences import sequence_content
from checker.readers.code.python.values import (
    BOOL,
    FLOAT,
    INT,
    INT64,
    PYTHON,
    Arguments,
    Items,
    Maker,
    Makers,
    Native,
    PyNumber,
    made_by,
)
from checker.readers.code.values import Opaque, Value, options
from checker.terms.expr import Op, Width, any_of, apply, ite, wrap
from checker.terms.floats import SINGLE, Accuracy
from checker.terms.location import Location

_NUMPY: Makers = frozenset({Maker.NUMPY})
JAX: Makers = frozenset({Maker.JAX})
INT32 = Width(32, signed=True)
_ON_BOOLEANS = {Op.ADD: Op.OR, Op.MUL: Op.AND, Op.BIT_OR: Op.OR, Op.BIT_AND: Op.AND, Op.BIT_XOR: Op.NE}
_TAKE_BOOLEANS = ("logical_and", "logical_or", "logical_not", "sum", "prod", "mean", "int64", "int_", "float64")


def makers_of(*values: Value) -> Makers:
    """Whose types a result computed from these values may have: Python's or NumPy's."""
    numbers = [[it for _, it in options(value) if isinstance(it, PyNumber)] for value in values]
    return made_by(*(frozenset().union(*(it.makers for it in some)) for some in numbers if some))


def arithmetic(
    py: Machine, op: Op, left: PyNumber, right: PyNumber, at: Location, plain: Callable[[PyNumber, PyNumber], Value]
) -> Value:
    """An operation with a NumPy scalar on one side. `plain` gives what Python's numbers would."""
    makers = made_by(left.makers, right.makers)
    if makers == JAX:
        as_float = op is Op.DIV or FLOAT in (left.types, right.types)
        left, right = as_jax(py, left, as_float=as_float), as_jax(py, right, as_float=as_float)
    if bool in left.types and bool in right.types:
        if Maker.PYTHON in makers or left.types != BOOL or right.types != BOOL:
            return Opaque(py.why("may be on NumPy's Booleans, which add as `or`"))
        if op in _ON_BOOLEANS:
            return PyNumber(apply(_ON_BOOLEANS[op], left.expr, right.expr, at=at), BOOL, makers=makers)
        if op is Op.SUB:
            py.fail("TypeError", "subtracts one of NumPy's Booleans from another")
        if op is not Op.DIV:
            return Opaque(py.why("gives one of NumPy's narrow integers"))
    is_whole_power = op is Op.POW and float not in left.types | right.types and Maker.PYTHON not in makers
    if is_whole_power:
        py.throw("ValueError", "raises a NumPy integer to a negative power", apply(Op.LT, right.expr, 0))
    with _uncaught(py):
        result = plain(left, right)
    if is_whole_power and isinstance(result, PyNumber):
        result = PyNumber(result.expr)
    return as_scalar(py, result, makers, at)


def as_scalar(py: Machine, value: Value, makers: Makers, at: Location) -> Value:
    """An exact result, as the scalar that NumPy makes of it."""
    if isinstance(value, Items):
        return Items.of(as_scalar(py, item, makers, at) for item in value.parts())
    if not isinstance(value, PyNumber) or makers == PYTHON:
        return value
    expr = value.expr
    width = INT32 if Maker.JAX in makers else INT64
    if int in value.types and Maker.JAX in makers and makers != JAX:
        # Its width depends on the path, so it is known only while it fits the narrower one.
        if not py.run.surely(apply(Op.EQ, wrap(expr, INT32, at), expr)) and float not in value.types:
            return Opaque(py.why("may be one of JAX's 32-bit integers, or a wider one"))
    elif value.types == INT:
        expr = wrap(expr, width, at)
    elif value.types == INT | FLOAT and value.is_float is not None:
        expr = ite(value.is_float, expr, wrap(expr, width, at))
    if value.types == FLOAT and makers == JAX:
        expr = py.run.floats.converted(expr, SINGLE, at)
    elif float in value.types and max(makers) >= Maker.FLOAT32:
        # Whether `float32` stays so beside a Python number depends on NumPy's version.
        expr = py.run.floats.marked(apply(Op.TO_FLOAT, expr, at=at), SINGLE.with_accuracy(Accuracy.UNKNOWN))
    return PyNumber(expr, value.types, floating=value.floating, makers=makers)


def as_jax(py: Machine, number: PyNumber, *, as_float: bool = False) -> PyNumber:
    """The number as an operand of JAX, which refuses an integer of Python that does not fit 32 bits."""
    py.run.assume(py.at, "JAX computes in 32 bits, as it does by default")
    expr = number.expr
    if number.types == INT and not number.may_be_numpy:
        misfit = any_of(apply(Op.LT, expr, INT32.low), apply(Op.GT, expr, INT32.high))
        py.throw("OverflowError", "hands JAX an integer that does not fit `int32`", misfit)
    if number.types == FLOAT or (as_float and number.types != BOOL):
        is_narrow = number.types == FLOAT and number.makers == JAX
        return PyNumber(expr if is_narrow else py.run.floats.converted(expr, SINGLE, py.at), FLOAT, makers=JAX)
    return PyNumber(expr, number.types, floating=number.floating, makers=JAX)


def giving_scalars(function: Value) -> Value:
    """One of NumPy's functions, from its counterpart on Python's numbers."""
    if not isinstance(function, Native):
        return function

    def action(py: Machine, arguments: Arguments) -> Value:
        operands = _numbers(py, arguments.values[function.name == "where" :])
        if function.name not in _TAKE_BOOLEANS and operands and all(bool in it.types for it in operands):
            return py.unread_scalar(*arguments.values)
        has_numbers = not any(isinstance(one, Opaque) for it in arguments.values for _, one in options(it))
        with _uncaught(py, has_numbers):
            result = function.action(py, arguments)
        return py.run.each(result, lambda it: typed(py, it, operands))

    def typed(py: Machine, result: Value, operands: list[PyNumber]) -> Value:
        if not isinstance(result, PyNumber):
            return as_scalar(py, result, made_by(_NUMPY, makers_of(*operands)), py.at)
        if function.name in ("float32", "float64", "double"):
            maker = Maker.FLOAT32 if function.name == "float32" else Maker.NUMPY
            return PyNumber(result.expr, FLOAT, makers=frozenset({maker}))
        if len(result.types) > 1:
            # The operands share one type, whichever of them is chosen.
            has_float = any(it.types == FLOAT for it in operands)
            result = PyNumber(result.expr, FLOAT if has_float else INT | FLOAT if float in result.types else INT)
        return as_scalar(py, result, made_by(_NUMPY, makers_of(*operands)), py.at)

    return replace(function, action=action)


def _numbers(py: Machine, values: list[Value]) -> list[PyNumber]:
    """The numbers among the values, and in those that are lists or tuples."""
    contents = (sequence_content(py, one) or one for value in values for _, one in options(value))
    flat = (item for it in contents for item in (it.parts() if isinstance(it, Items) else [it]))
    return [one for item in flat for _, one in options(item) if isinstance(one, PyNumber)]


@contextmanager
def _uncaught(py: Machine, applies: bool = True) -> Iterator[None]:
    """Where Python raises, NumPy warns and goes on with `inf`, `nan` or 0. That is no value, and no handler sees it."""
    handlers, py.handlers = py.handlers, () if applies else py.handlers
    try:
        yield
    finally:
        py.handlers = handlers
