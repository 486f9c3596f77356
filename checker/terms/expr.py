"""Expressions as their authors wrote them: names, spelling and lines kept, nothing simplified.

Every reader builds these. The meaning is Python's, in exact arithmetic: a Boolean counts as 0 or 1, a number is true
unless it is 0, and `AND`, `OR` and `ITE` evaluate only what they need. Expressions share their parts and can be
thousands deep, so they compare by identity and are walked with `walk.py`, never by recursion.
"""

# ruff: noqa: PIE796  (operations with equal traits are not aliases: see `Op.__new__`)

from __future__ import annotations

from enum import Enum, Flag, auto
from typing import Any, NamedTuple

from checker.terms.domain import Domain, Number, Scalar, tidy
from checker.terms.location import Location
from checker.terms.unit import Unit


class Trait(Flag):
    """The families that an operation can belong to. Code asks for them through the attributes of `Op`."""

    NONE = 0
    WRAPPER = auto()
    INTEGER_CONVERSION = auto()
    UNIT_CONVERSION = auto()
    QUOTIENT = auto()
    REMAINDER = auto()
    ROUNDING = auto()
    ALIGNMENT = auto()
    EXTREMUM = auto()
    BITWISE = auto()
    SHIFT = auto()
    ORDERING = auto()
    EQUALITY = auto()
    CONNECTIVE = auto()
    DECISION = auto()


class Op(Enum):
    """The operation of a node. Each member declares its traits, which `op.is_comparison` and the like then answer."""

    # Leaves
    LITERAL = Trait.NONE  # data: the Scalar
    PI = Trait.NONE
    INPUT = Trait.NONE  # data: Variable
    UNKNOWN = Trait.NONE  # data: Variable. A value that could not be read; equal names are one value.
    INDEX = Trait.NONE  # data: its name. Bound by the nearest SUM over that name.
    STATE = Trait.NONE  # data: Variable. A variable of the LOOP that lists this very node.
    REF = Trait.NONE  # data: a declared name. Stands for its bare number until a Model resolves it.

    # Wrappers, which have the value of their first argument
    NAMED = Trait.WRAPPER  # data: the quantity or variable that was assigned this value, at `at`
    BRANCH = Trait.WRAPPER  # (condition, reached): the test of an `if` in the source, and when it is evaluated
    GUARD = Trait.WRAPPER  # (value, condition): no value where the condition fails, which is reported elsewhere
    TO_FLOAT = Trait.WRAPPER  # a conversion, while code is read. See `readers/code/floats.py`.

    # Enums and units
    ENUM = Trait.NONE  # (value, name): also equal to the string that spells its name
    MEASURED = Trait.UNIT_CONVERSION  # data: Unit. A bare number in that unit, as a physical value.
    BARE = Trait.UNIT_CONVERSION  # data: Unit. A physical value, as a bare number in that unit.

    # Arithmetic
    ADD = Trait.NONE
    SUB = Trait.NONE
    MUL = Trait.NONE
    DIV = Trait.QUOTIENT
    NEG = Trait.NONE
    POW = Trait.NONE
    FLOOR_DIV = Trait.QUOTIENT | Trait.DECISION
    MOD = Trait.REMAINDER
    TRUNC_DIV = Trait.QUOTIENT  # C's `/` on integers
    TRUNC_MOD = Trait.REMAINDER  # C's `%`
    FLOOR = Trait.ROUNDING | Trait.DECISION
    CEIL = Trait.ROUNDING | Trait.DECISION
    TRUNC = Trait.ROUNDING | Trait.DECISION
    ROUND = Trait.ROUNDING | Trait.DECISION  # ties go to the even neighbour
    ALIGN_UP = Trait.ALIGNMENT
    ALIGN_DOWN = Trait.ALIGNMENT
    MIN = Trait.EXTREMUM  # any number of arguments
    MAX = Trait.EXTREMUM
    ABS = Trait.NONE
    SQRT = Trait.NONE
    LOG = Trait.NONE  # (x) is natural; (x, base)
    LOG2 = Trait.NONE
    EXP = Trait.NONE
    SIN = Trait.NONE
    COS = Trait.NONE
    SUM = Trait.NONE  # (term, index, first, last), both ends included; 0 if last < first
    LOOP = Trait.NONE  # data: which of its results. See `loop.py`.
    ROUNDED = Trait.NONE  # data: Precision. The float for an exact result; see `floats.rounded`.

    # Integers as unbounded two's complement
    BIT_AND = Trait.BITWISE
    BIT_OR = Trait.BITWISE
    BIT_XOR = Trait.BITWISE
    SHIFT_LEFT = Trait.SHIFT
    SHIFT_RIGHT = Trait.SHIFT
    WRAP = Trait.INTEGER_CONVERSION  # data: Width. The integer of that type with the same low bits.

    # Conditions
    LT = Trait.ORDERING | Trait.DECISION
    LE = Trait.ORDERING | Trait.DECISION
    GT = Trait.ORDERING | Trait.DECISION
    GE = Trait.ORDERING | Trait.DECISION
    EQ = Trait.EQUALITY | Trait.DECISION
    NE = Trait.EQUALITY | Trait.DECISION
    NOT = Trait.CONNECTIVE
    AND = Trait.CONNECTIVE  # any number of arguments; the result is a Boolean
    OR = Trait.CONNECTIVE
    ITE = Trait.NONE  # (condition, then, otherwise)

    def __new__(cls, _traits: Trait) -> Op:
        # Members with equal traits must not become aliases, so each gets a value of its own.
        member = object.__new__(cls)
        member._value_ = len(cls.__members__) + 1
        return member

    def __init__(self, traits: Trait) -> None:
        # These are plain attributes, because every walk over an expression reads them.
        self.is_wrapper = Trait.WRAPPER in traits
        # A wrapper or a conversion to an integer type: a node that stands for no operator in the source.
        self.is_transparent = self.is_wrapper or Trait.INTEGER_CONVERSION in traits
        self.is_unit_conversion = Trait.UNIT_CONVERSION in traits
        self.is_quotient = Trait.QUOTIENT in traits
        self.is_remainder = Trait.REMAINDER in traits
        self.is_division = self.is_quotient or self.is_remainder
        self.is_rounding = Trait.ROUNDING in traits  # of one number, to a whole number
        self.is_alignment = Trait.ALIGNMENT in traits
        self.is_extremum = Trait.EXTREMUM in traits
        self.is_bitwise = Trait.BITWISE in traits
        self.is_shift = Trait.SHIFT in traits
        self.is_ordering = Trait.ORDERING in traits
        self.is_equality = Trait.EQUALITY in traits
        self.is_comparison = self.is_ordering or self.is_equality
        self.is_connective = Trait.CONNECTIVE in traits
        self.is_condition = self.is_comparison or self.is_connective
        # It can turn a float's tiny error in an operand into a large one.
        self.is_decision = Trait.DECISION in traits

    @property
    def mirrored(self) -> Op:
        """The comparison that says the same with its operands swapped: `>` for `<`."""
        return _MIRRORED[self]

    @property
    def negated(self) -> Op:
        """The comparison that says the opposite: `>=` for `<`."""
        return _NEGATED[self]

    __hash__ = object.__hash__  # Enum's own hash is written in Python, and ops key every table.


_MIRRORED = {Op.LT: Op.GT, Op.LE: Op.GE, Op.GT: Op.LT, Op.GE: Op.LE, Op.EQ: Op.EQ, Op.NE: Op.NE}
_NEGATED = {Op.LT: Op.GE, Op.LE: Op.GT, Op.GT: Op.LE, Op.GE: Op.LT, Op.EQ: Op.NE, Op.NE: Op.EQ}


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
