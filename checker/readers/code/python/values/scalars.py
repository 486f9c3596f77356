"""Python's numbers, Booleans and strings, as expressions over the inputs."""

from __future__ import annotations

from collections.abc import Hashable
from enum import IntEnum
from fractions import Fraction
from typing import Self, TypeAlias

from checker.readers.code.values import Primitive, Value, either
from checker.terms.domain import BOOLEANS, INTEGERS, REALS, Domain, Scalar
from checker.terms.expr import FALSE, TRUE, Expr, ExpressionError, Op, Width, ite, literal
from checker.terms.facts import constant_value
from checker.terms.floats import DOUBLE, SINGLE, Precision
from checker.terms.location import Location

Types: TypeAlias = frozenset[type]

BOOL: Types = frozenset({bool})
INT: Types = frozenset({int})
FLOAT: Types = frozenset({float})
FRACTION: Types = frozenset({int, float, Fraction})  # it stands in for either, and does not round
INT64 = Width(64, signed=True)


class Maker(IntEnum):
    """Whether a number's type is Python's, NumPy's or JAX's. The greatest among the operands is the result's."""

    PYTHON = 0
    NUMPY = 1
    FLOAT32 = 2
    JAX = 3


Makers: TypeAlias = frozenset[Maker]
PYTHON: Makers = frozenset({Maker.PYTHON})


def made_by(*operands: Makers) -> Makers:
    least = max(map(min, operands), default=Maker.PYTHON)
    return frozenset({least, *(maker for makers in operands for maker in makers if maker > least)})


class PyNumber(Primitive):
    """A number or Boolean. Its Python type is one of `types`, and comes from one of `makers`.

    A `loose` one comes from the rule file, and may stand for an enum's member. For one that may be an integer or a
    float, `floating` is the condition under which it is a float, if that is known.
    """

    def __init__(
        self,
        expr: Expr,
        types: Types = INT,
        loose: bool = False,
        *,
        floating: Expr | None = None,
        makers: Makers = PYTHON,
    ) -> None:
        self.expr, self.types, self.loose, self.floating, self.makers = expr, types, loose, floating, makers

    def with_expr(self, expr: Expr) -> PyNumber:
        is_renamed = expr.op is Op.NAMED and expr.args[0] is self.expr
        return PyNumber(
            expr, self.types, self.loose, floating=self.floating if is_renamed else None, makers=self.makers
        )

    @property
    def rounds(self) -> bool:
        return float in self.types and Fraction not in self.types

    @property
    def is_float(self) -> Expr | None:
        return FALSE if float not in self.types else TRUE if self.types == FLOAT else self.floating

    @property
    def may_be_numpy(self) -> bool:
        return self.makers != PYTHON

    def widened(self, other: Self) -> PyNumber:
        if other.types <= self.types and other.loose >= self.loose and other.makers <= self.makers:
            return self
        return PyNumber(
            self.expr, self.types | other.types, self.loose and other.loose, makers=self.makers | other.makers
        )

    @property
    def domain(self) -> Domain | None:
        if self.types == INT and self.may_be_numpy:
            return Domain(INT64.low, INT64.high)
        return BOOLEANS if self.types == BOOL else REALS if float in self.types else INTEGERS

    @property
    def precision(self) -> Precision | None:
        return (SINGLE if Maker.FLOAT32 in self.makers else DOUBLE) if self.rounds else None

    def merge_key(self) -> Hashable:
        return PyNumber

    def merged(self, condition: Expr, other: Self) -> Value:
        types = self.types | other.types
        if types == BOOL or self.expr is other.expr:
            expr = either(condition, self.expr, other.expr)
        else:
            expr = ite(condition, self.expr, other.expr, condition.at)
        return self.or_other(condition, other, expr, self.loose and other.loose)

    def or_other(self, condition: Expr, other: PyNumber, expr: Expr, loose: bool = False) -> PyNumber:
        """The value of `expr`, which is this number where the condition holds, and else the other."""
        ours, theirs = self.is_float, other.is_float
        floating = either(condition, ours, theirs) if ours and theirs else None
        return PyNumber(expr, self.types | other.types, loose, floating=floating, makers=self.makers | other.makers)


class Text(Primitive):
    def __init__(self, expr: Expr, loose: bool = False) -> None:
        self.expr, self.loose = expr, loose

    def with_expr(self, expr: Expr) -> Text:
        return Text(expr, self.loose)

    @property
    def domain(self) -> None:
        return None

    def merge_key(self) -> Hashable:
        return Text, self.loose


class Infinity(Value):
    is_sentinel = True

    def __init__(self, sign: int) -> None:
        self.sign = sign

    def merge_key(self) -> Hashable:
        return Infinity, self.sign


def boolean(condition: Expr) -> PyNumber:
    return PyNumber(condition, BOOL)


def scalar(value: Scalar, at: Location | None = None, loose: bool = False) -> PyNumber | Text:
    """Wrap a constant. A `Fraction` becomes a float."""
    if isinstance(value, str):
        return Text(literal(value, at), loose)
    return PyNumber(literal(value, at), FLOAT if isinstance(value, Fraction) else frozenset({type(value)}), loose)


def constant(expr: Expr) -> Scalar | None:
    try:
        return constant_value(expr)
    except ExpressionError:
        return None
