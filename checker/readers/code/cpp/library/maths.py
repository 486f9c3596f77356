"""Model the numeric functions of `<cmath>`, `<cstdlib>` and `<bit>`."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from fractions import Fraction
from functools import reduce

from checker.readers.code.cpp.machine import Machine
from checker.readers.code.cpp.numeric import (
    DOUBLE,
    FLOAT,
    INT,
    INT64,
    LONG_DOUBLE,
    LONG_LONG,
    UINT,
    UINT64,
    Numeric,
    common_type,
)
from checker.readers.code.cpp.running.arithmetic import as_type, fitted
from checker.readers.code.cpp.types import arithmetic
from checker.readers.code.cpp.values import Num
from checker.terms.expr import Expr, Op, apply, ite, literal
from checker.terms.facts import bounds
from checker.terms.floats import Accuracy, Precision
from checker.terms.location import Location

Maker = Callable[..., Expr]  # makes a node at the call's line, and records where it has no value

_HALF = Fraction(1, 2)


def _round(node: Maker, x: Expr) -> Expr:
    """Round to the nearest integer, with ties away from zero."""
    upwards = node(Op.FLOOR, x + _HALF)
    return upwards if bounds(x).low >= 0 else ite(node(Op.GE, x, 0), upwards, node(Op.CEIL, x - _HALF))


def _plain(op: Op) -> Callable[..., Expr]:
    return lambda node, *operands: node(op, *operands)


_ONE_REAL: dict[str, Callable[..., Expr]] = {
    **{
        op.name.lower(): _plain(op)
        for op in (Op.FLOOR, Op.CEIL, Op.TRUNC, Op.SQRT, Op.EXP, Op.LOG, Op.LOG2, Op.SIN, Op.COS)
    },
    **dict.fromkeys(("rint", "nearbyint"), _plain(Op.ROUND)),
    "round": _round,
    "fabs": _plain(Op.ABS),
    "log10": lambda node, x: node(Op.LOG, x, 10),
    "log1p": lambda node, x: node(Op.LOG, x + 1),
    "exp2": lambda node, x: node(Op.POW, 2, x),
    "tan": lambda node, x: node(Op.DIV, node(Op.SIN, x), node(Op.COS, x)),
}
_TWO_REALS: dict[str, Callable[..., Expr]] = {
    "pow": _plain(Op.POW),
    "fmin": _plain(Op.MIN),
    "fmax": _plain(Op.MAX),
    "fmod": _plain(Op.TRUNC_MOD),
    "hypot": lambda node, x, y: node(Op.SQRT, x * x + y * y),
    "ldexp": lambda node, x, n: node(Op.MUL, x, node(Op.POW, 2, n)),
}
_DECISIONS = {
    **{op.name.lower(): op for op in (Op.FLOOR, Op.CEIL, Op.TRUNC)},
    **dict.fromkeys(("round", "rint", "nearbyint"), Op.ROUND),
}
_ACCURACIES = {
    **dict.fromkeys(("fabs", "fmin", "fmax")),
    **dict.fromkeys(("sqrt", "ldexp"), Accuracy.NEAREST),
    **dict.fromkeys(("log1p", "tan", "hypot"), Accuracy.UNKNOWN),  # spelled with other functions here
}
_SUFFIXES = {"": None, "f": FLOAT, "l": LONG_DOUBLE}
_REALS = {
    name + suffix: (count, name, type_)
    for count, rules in ((1, _ONE_REAL), (2, _TWO_REALS))
    for name in rules
    for suffix, type_ in _SUFFIXES.items()
}
_TO_LONG = {
    f"{size}{name}{suffix}": (1, name, type_)
    for name in ("round", "rint")
    for size in ("l", "ll")
    for suffix, type_ in _SUFFIXES.items()
}


def _bit_width(x: Expr, bits: int) -> Expr:
    width = literal(0)
    for count in range(1, min(bits, int(min(bounds(x).high, 2**bits)).bit_length()) + 1):
        width = ite(apply(Op.GE, x, 1 << count - 1), literal(count), width)
    return width


def _trailing_zeros(x: Expr, bits: int) -> Expr:
    zeros = literal(0)
    for count in range(1, bits + 1):
        zeros = ite(apply(Op.EQ, apply(Op.MOD, x, 1 << count), 0), literal(count), zeros)
    return zeros


def _ones(x: Expr, bits: int) -> Expr:
    used = min(bits, int(min(bounds(x).high, 2**bits)).bit_length())
    return sum((apply(Op.MOD, apply(Op.FLOOR_DIV, x, 1 << bit), 2) for bit in range(used)), literal(0))


_COUNTS: dict[str, Callable[[Expr, int], Expr]] = {
    "bit_width": _bit_width,
    "countl_zero": lambda x, bits: literal(bits) - _bit_width(x, bits),
    "countr_zero": _trailing_zeros,
    "popcount": _ones,
}
_BUILT_IN = {
    f"__builtin_{name}{suffix}": (count, type_)
    for name, count in (("clz", "countl_zero"), ("ctz", "countr_zero"), ("popcount", "popcount"))
    for suffix, type_ in (("", UINT), ("l", UINT64), ("ll", UINT64))
}
_POWERS: dict[str, Callable[[Expr, int], Expr]] = {
    "bit_ceil": lambda x, bits: apply(Op.POW, 2, _bit_width(x - 1, bits)),
    "bit_floor": lambda x, bits: apply(Op.FLOOR_DIV, apply(Op.POW, 2, _bit_width(x, bits)), 2),
}

NAMES = frozenset({*_REALS, *_TO_LONG, *_BUILT_IN, *_COUNTS, *_POWERS, "abs", "labs", "llabs"})


def count_of_arguments(name: str) -> int:
    return _REALS[name][0] if name in _REALS else 1


def calculate(m: Machine, name: str, numbers: Sequence[Num], at: Location, *, overloaded: bool) -> Num | None:
    types = [type_ for number in numbers if (type_ := arithmetic(number.type))]
    if len(types) != len(numbers):
        return None

    def node(op: Op, *operands: Expr) -> Expr:
        return m.checked(apply(op, *operands, at=at), at)

    if name in _REALS or name in _TO_LONG:
        _, stem, declared = _REALS[name] if name in _REALS else _TO_LONG[name]
        own = [it if it.real and overloaded else DOUBLE for it in types[: 1 if stem == "ldexp" else None]]
        real = declared or reduce(common_type, own)
        result = _on_floats(m, stem, node, [as_type(m, number, real, at) for number in numbers], real.precision)
        if name in _TO_LONG:
            return Num(fitted(m, result, INT64.width, at), LONG_LONG if name.startswith("ll") else INT64)
        return Num(result, real)
    if name.endswith("abs"):
        type_ = {"labs": INT64, "llabs": LONG_LONG}.get(name, INT if m.unit.is_c else types[0].promoted)
        size = node(Op.ABS, as_type(m, numbers[0], type_, at))
        return Num(size if type_.real else fitted(m, size, type_.width, at), type_)
    return _on_bits(m, name, numbers[0], types[0], at)


def _on_floats(m: Machine, name: str, node: Maker, operands: Sequence[Expr], precision: Precision) -> Expr:
    floats = m.run.floats
    if name in _DECISIONS:
        return _ONE_REAL[name](node, *floats.held(_DECISIONS[name], *operands))
    if name == "fmin":
        operands = floats.infinities.in_minimum(operands)
    result = (_ONE_REAL | _TWO_REALS)[name](node, *operands)
    if name == "fmod":
        return floats.remainder(result, precision)
    accuracy = _ACCURACIES.get(name, Accuracy.LIBRARY)
    return floats.marked(result, precision.with_accuracy(accuracy)) if accuracy else result


def _on_bits(m: Machine, name: str, number: Num, type_: Numeric, at: Location) -> Num | None:
    count, type_ = _BUILT_IN.get(name, (name, type_))
    if type_.signed:
        return None
    x = as_type(m, number, type_, at)
    if name in _POWERS:
        return Num(fitted(m, _POWERS[name](x, type_.bits), type_.width, at), type_)
    if name in _BUILT_IN and count != "popcount":
        m.fail(at, f"calls `{name}` on 0", apply(Op.EQ, x, 0))
    return Num(_COUNTS[count](x, type_.bits), INT)
