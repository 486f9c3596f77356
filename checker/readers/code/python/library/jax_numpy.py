"""Model `jax.numpy` on scalars. It computes as NumPy does, but in `int32` and `float32`."""

from __future__ import annotations

from dataclasses import replace
from functools import partial

from checker.readers.code.python.library import iterables, numeric
from checker.readers.code.python.library.registry import Library, native
from checker.readers.code.python.machine import Machine
from checker.readers.code.python.numpy_scalars import JAX, as_jax, as_scalar, giving_scalars
from checker.readers.code.python.values import FLOAT, Arguments, Module, Native, PyNumber, text_of
from checker.readers.code.values import NOTHING, REST, Value
from checker.terms.expr import Op, apply
from checker.terms.floats import SINGLE, Accuracy

# These give one of their operands, a whole number, or the correctly rounded result of one operation.
_EXACT = (
    "floor ceil trunc rint fix abs absolute fabs sign negative minimum maximum fmin fmax clip where sqrt square add"
    " subtract multiply divide true_divide floor_divide mod remainder left_shift right_shift logical_and logical_or"
    " logical_not round around"
)
_APPROXIMATE = "exp exp2 expm1 log log2 log10 log1p sin cos tan sinh cosh tanh cbrt hypot radians degrees power"
_NUMPY = numeric.NUMPY | iterables.NUMPY


def _on_scalars(function: Native, is_exact: bool, py: Machine, arguments: Arguments) -> Value:
    def compute(*values: Value) -> Value:
        numbers = [it for it in values if isinstance(it, PyNumber)]
        if any(it is not NOTHING and not isinstance(it, PyNumber) for it in values) or arguments.rest:
            return py.unread_scalar(*arguments.values)
        if function.name in ("round", "around") and len(values) > 1:
            return py.unread_scalar()
        skipped = function.name == "where"
        are_floats = any(float in it.types for it in numbers[skipped:]) or function.name in ("sqrt", "fabs")
        narrow = [
            as_jax(py, it, as_float=are_floats and place >= skipped) if isinstance(it, PyNumber) else it
            for place, it in enumerate(values)
        ]
        count = len(arguments.positional)
        keywords = {_BOUNDS.get(name, name): it for name, it in zip(arguments.keywords, narrow[count:], strict=True)}
        if function.name == "clip":
            keywords = dict.fromkeys(("a_min", "a_max")[count - 1 :], NOTHING) | keywords
        result = function.action(py, Arguments(narrow[:count], keywords))
        return result if is_exact else py.run.each(result, partial(_approximate, py))

    return py.each_of([*arguments.positional, *arguments.keywords.values()], compute)


_BOUNDS = {"min": "a_min", "max": "a_max"}


def _approximate(py: Machine, value: Value) -> Value:
    if not isinstance(value, PyNumber) or value.types != FLOAT:
        return value
    rounded = py.run.floats.marked(apply(Op.TO_FLOAT, value.expr, at=py.at), SINGLE.with_accuracy(Accuracy.UNKNOWN))
    return value.with_expr(rounded)


def converted(kind: str, py: Machine, value: Value, /) -> Value:
    """`int32(x)` or `float32(x)`."""
    if not isinstance(value, PyNumber):
        return py.unread_scalar(value)
    plain = py.call(py.builtins.initial[kind], value)
    if kind == "int" and isinstance(plain, PyNumber) and (value.makers != JAX or float in value.types):
        return as_jax(py, PyNumber(plain.expr))
    return as_scalar(py, plain, JAX, py.at)


def _array(py: Machine, value: Value, dtype: Value = NOTHING) -> Value:
    if not isinstance(value, PyNumber):
        return py.unread(value)
    if dtype is NOTHING:
        return as_jax(py, value)
    kind = dtype.name.removesuffix("32") if isinstance(dtype, Native) else ""
    return converted(kind, py, value) if kind in ("int", "float") else py.unread_scalar()


JAX_NUMPY = Library({name: _NUMPY[name] for name in ("pi", "e", "inf")})
for _name in (*_EXACT.split(), *_APPROXIMATE.split()):
    _function = giving_scalars(_NUMPY[_name])
    assert isinstance(_function, Native)
    JAX_NUMPY[_name] = replace(_function, action=partial(_on_scalars, _function, _name in _EXACT.split()))
JAX_NUMPY.add("array", "asarray")(_array)
for _kind in ("int", "float"):
    JAX_NUMPY.add(f"{_kind}32")(partial(converted, _kind))


def configuration(py: Machine, numpy: Value) -> Module:
    """`jax.config`. Once the code may have turned on 64-bit numbers, no width is known."""

    def update(py: Machine, name: Value, value: Value, /) -> None:
        if text_of(name) in (None, "jax_enable_x64"):
            py.run.havoc([numpy], py.why("may change the widths of `jax.numpy`"))

    module = Module("jax.config")
    module.initial.update({"update": native("update", update), REST: py.outside()})
    return module
