"""Expressions as their authors wrote them: names, spelling and lines kept, nothing simplified.

Every reader builds these. The meaning is Python's, in exact arithmetic: a Boolean counts as 0 or 1, a number is true
unless it is 0, and `AND`, `OR` and `ITE` evaluate only what they need. Expressions share their parts and can be
thousands deep, so they compare by identity and are walked with `walk.py`, never by recursion.
"""

from __future__ import annotations

from enum import Enum, auto
from typing import Any, NamedTuple

from checker.terms.domain import Domain, Number, Scalar, tidy
from checker.terms.location import Location
from checker.terms.unit import Unit


class Op(Enum):
    # Leaves
    LITERAL = auto()  # data: the Scalar
    PI = auto()
    INPUT = auto()  # data: Variable
    UNKNOWN = auto()  # data: Variable. A value that could not be read; equal names are one value.
    INDEX = auto()  # data: its name. Bound by the nearest SUM over that name.
    REF = auto()  # data: a declared name. Stands for its bare number until a Model resolves it.

    # Wrappers, which have the value of their first argument
    NAMED = auto()  # data: the quantity or variable that was assigned this value, at `at`
    BRANCH = auto()  # (condition, reached): the test of an `if` in the source, and when it is evaluated
    GUARD = auto()  # (value, condition): no value where the condition fails, which is reported elsewhere
    ENUM = auto()  # (value, name): also equal to the string that spells its name
    TO_FLOAT = auto()  # a conversion, while code is read. See `readers/code/floats.py`.

    # Units
    MEASURED = auto()  # data: Unit. A bare number in that unit, as a physical value.
    BARE = auto()  # data: Unit. A physical value, as a bare number in that unit.

    # Arithmetic
    ADD = auto()
    SUB = auto()
    MUL = auto()
    DIV = auto()
    NEG = auto()
    POW = auto()
    FLOOR_DIV = auto()
    MOD = auto()
    TRUNC_DIV = auto()  # C's `/` on integers
    TRUNC_MOD = auto()  # C's `%`
    FLOOR = auto()
    CEIL = auto()
    TRUNC = auto()
    ROUND = auto()  # ties go to the even neighbour
    ALIGN_UP = auto()
    ALIGN_DOWN = auto()
    MIN = auto()  # any number of arguments
    MAX = auto()
    ABS = auto()
    SQRT = auto()
    LOG = auto()  # (x) is natural; (x, base)
    LOG2 = auto()
    EXP = auto()
    SIN = auto()
    COS = auto()
    SUM = auto()  # (term, index, first, last), both ends included; 0 if last < first
    ROUNDED = auto()  # data: Precision. The float for an exact result; see `floats.rounded`.

    # Integers as unbounded two's complement
    BIT_AND = auto()
    BIT_OR = auto()
    BIT_XOR = auto()
    SHIFT_LEFT = auto()
    SHIFT_RIGHT = auto()
    WRAP = auto()  # data: Width. The integer of that type with the same low bits.

    # Conditions
    LT = auto()
    LE = auto()
    GT = auto()
    GE = auto()
    EQ = auto()
    NE = auto()
    NOT = auto()
    AND = auto()  # any number of arguments; the result is a Boolean
    OR = auto()
    ITE = auto()  # (condition, then, otherwise)

    __hash__ = object.__hash__  # Enum's own hash is written in Python, and ops key every table.


COMPARISONS = frozenset({Op.LT, Op.LE, Op.GT, Op.GE, Op.EQ, Op.NE})
# The operations that can turn a tiny error in an operand into a large one.
DECISIONS = COMPARISONS | {Op.FLOOR, Op.CEIL, Op.TRUNC, Op.ROUND, Op.FLOOR_DIV}


class Variable(NamedTuple):
    name: str
    domain: Domain


class Width(NamedTuple):
    bits: int
    signed: bool

    @property
    def low(self) -> int:
        return -(1 << self.bits - 1) if self.signed else 0

    @property
    def high(self) -> int:
        return self.low + (1 << self.bits) - 1

    def __str__(self) -> str:
        return f"{'' if self.signed else 'u'}int{self.bits}_t"


class ExpressionError(Exception):
    """The expression has no normal form: it does arithmetic on a string, or a number in it is too large."""


class Expr:
    """One node. `at` is the line of its operator; `spelling` is a number's text, as in `16.80`."""

    __slots__ = ("args", "at", "data", "defined", "normal", "op", "spelling")

    def __init__(
        self,
        op: Op,
        args: tuple[Expr, ...] = (),
        data: Any = None,
        at: Location | None = None,
        spelling: str | None = None,
    ) -> None:
        self.op = op
        self.args = args
        self.data = data
        self.at = at
        self.spelling = spelling
        # Filled on demand, by `lower.py` and `definedness.py`.
        self.normal: Any = None
        self.defined: Expr | None = None

    def with_args(self, args: tuple[Expr, ...]) -> Expr:
        return self if args == self.args else Expr(self.op, args, self.data, self.at, self.spelling)

    def __add__(self, other: Expr | Number) -> Expr:
        return apply(Op.ADD, self, other)

    def __sub__(self, other: Expr | Number) -> Expr:
        return apply(Op.SUB, self, other)

    def __mul__(self, other: Expr | Number) -> Expr:
        return apply(Op.MUL, self, other)

    def __truediv__(self, other: Expr | Number) -> Expr:
        return apply(Op.DIV, self, other)

    def __neg__(self) -> Expr:
        return apply(Op.NEG, self)

    def __repr__(self) -> str:
        return f"<{self.op.name} {'' if self.data is None else self.data!r} of {len(self.args)}>"


TRUE = Expr(Op.LITERAL, data=True)
FALSE = Expr(Op.LITERAL, data=False)
PI = Expr(Op.PI)


def literal(value: Scalar, at: Location | None = None, spelling: str | None = None) -> Expr:
    if isinstance(value, bool):
        return TRUE if value else FALSE
    return Expr(Op.LITERAL, data=value if isinstance(value, str) else tidy(value), at=at, spelling=spelling)


def apply(op: Op, *args: Expr | Scalar, at: Location | None = None) -> Expr:
    return Expr(op, tuple(arg if isinstance(arg, Expr) else literal(arg) for arg in args), at=at)


def variable(name: str, domain: Domain) -> Expr:
    return Expr(Op.INPUT, data=Variable(name, domain))


def unknown(name: str, domain: Domain, at: Location | None = None) -> Expr:
    return Expr(Op.UNKNOWN, data=Variable(name, domain), at=at)


def index(name: str) -> Expr:
    return Expr(Op.INDEX, data=name)


def ref(name: str, at: Location | None = None) -> Expr:
    return Expr(Op.REF, data=name, at=at)


def named(name: str, value: Expr, at: Location | None) -> Expr:
    return Expr(Op.NAMED, (value,), name, at)


def branch(condition: Expr, reached: Expr, at: Location | None) -> Expr:
    return Expr(Op.BRANCH, (condition, reached), at=at)


def guard(value: Expr, condition: Expr) -> Expr:
    return value if condition is TRUE else Expr(Op.GUARD, (value, condition))


def measured(value: Expr, unit: Unit) -> Expr:
    return Expr(Op.MEASURED, (value,), unit, value.at)


def bare(value: Expr, unit: Unit) -> Expr:
    return Expr(Op.BARE, (value,), unit, value.at)


def wrap(value: Expr, width: Width, at: Location | None) -> Expr:
    return Expr(Op.WRAP, (value,), width, at)


def ite(condition: Expr, then: Expr, otherwise: Expr, at: Location | None = None) -> Expr:
    if condition is TRUE or condition is FALSE:
        return then if condition is TRUE else otherwise
    return Expr(Op.ITE, (condition, then, otherwise), at=at)


def negate(condition: Expr) -> Expr:
    if condition is TRUE or condition is FALSE:
        return literal(condition is FALSE)
    return Expr(Op.NOT, (condition,), at=condition.at)


def all_of(*conditions: Expr) -> Expr:
    """The conjunction of Booleans, with literal ones folded."""
    return _join(Op.AND, conditions, neutral=TRUE, decisive=FALSE)


def any_of(*conditions: Expr) -> Expr:
    return _join(Op.OR, conditions, neutral=FALSE, decisive=TRUE)


def _join(op: Op, conditions: tuple[Expr, ...], neutral: Expr, decisive: Expr) -> Expr:
    parts = tuple(dict.fromkeys(part for part in conditions if part is not neutral))
    if decisive in parts:
        return decisive
    if len(parts) < 2:
        return parts[0] if parts else neutral
    return Expr(op, parts)
