"""Python's kinds of value."""

from __future__ import annotations

import ast
import builtins
from collections.abc import Callable, Hashable, Iterable
from dataclasses import dataclass, field, replace
from enum import IntEnum
from fractions import Fraction
from functools import cached_property
from itertools import zip_longest
from typing import TYPE_CHECKING, Self, TypeAlias

from checker.readers.code.values import NOTHING, Marker, Opaque, Primitive, Record, Value, choose, either
from checker.terms.domain import INTEGERS, REALS, Domain, Scalar
from checker.terms.expr import FALSE, TRUE, Expr, ExpressionError, Op, Width, ite, literal
from checker.terms.facts import constant_value
from checker.terms.location import Location

if TYPE_CHECKING:
    from checker.readers.code.python.frames import Frame
    from checker.readers.code.python.machine import Machine

Types: TypeAlias = frozenset[type]
GuardedItem: TypeAlias = tuple[Expr, Value]
Consumer: TypeAlias = Callable[[Value], object]

BOOL: Types = frozenset({bool})
INT: Types = frozenset({int})
FLOAT: Types = frozenset({float})
FRACTION: Types = frozenset({int, float, Fraction})  # it stands in for either, and does not round
INT64 = Width(64, signed=True)

CONTENT = Marker("content")  # the key of the cell that holds a container's `Items`
NOT_IMPLEMENTED = Marker("NotImplemented")


class Maker(IntEnum):
    """Whose type a number has. The greatest among the operands decides that of a result."""

    PYTHON = 0
    NUMPY = 1
    FLOAT32 = 2


Makers: TypeAlias = frozenset[Maker]
PYTHON: Makers = frozenset({Maker.PYTHON})


def made_by(*operands: Makers) -> Makers:
    least = max(map(min, operands), default=Maker.PYTHON)
    return frozenset({least, *(maker for makers in operands for maker in makers if maker > least)})


class PyNumber(Primitive):
    """It has one of the `types`, of one of the `makers`.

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
        return None if self.types == BOOL else REALS if float in self.types else INTEGERS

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
    def __init__(self, sign: int) -> None:
        self.sign = sign

    def merge_key(self) -> Hashable:
        return Infinity, self.sign


@dataclass(frozen=True, eq=False)
class Outside(Opaque):
    """Something that the project does not define, such as a library or `_`. It is reported where it is used."""

    predicate: str = ""
    receiver: Value | None = None  # the object whose method it may be

    def merge_key(self) -> Hashable:
        return Outside, self.receiver

    def merged(self, condition: Expr, other: Self) -> Value:
        return replace(self, reaches=tuple(dict.fromkeys(self.reaches + other.reaches)))


class UnreadText(Opaque):
    """A string whose text is not known."""


@dataclass(frozen=True, eq=False)
class Items(Value):
    """A tuple, or what a container holds: those of the entries whose conditions are true.

    `cls` is a named tuple's class. What a set holds is not `ordered`.
    """

    entries: tuple[GuardedItem, ...] = ()
    cls: Class | None = None
    ordered: bool = True

    @staticmethod
    def of(values: Iterable[Value], cls: Class | None = None) -> Items:
        return Items(tuple((TRUE, value) for value in values), cls)

    @cached_property
    def dense(self) -> bool:
        return all(present is TRUE for present, _ in self.entries)

    def parts(self) -> list[Value]:
        return [value for _, value in self.entries]

    def merge_key(self) -> Hashable:
        return Items, self.cls, self.ordered

    def merged(self, condition: Expr, other: Self) -> Value:
        entries = []
        for ours, theirs in zip_longest(self.entries, other.entries):
            (here, one), (there, another) = ours or (FALSE, theirs[1]), theirs or (FALSE, ours[1])
            entries.append(
                ours if ours is theirs else (either(condition, here, there), choose(condition, one, another))
            )
        return Items(tuple(entries), self.cls, self.ordered)


class List(Record):
    pass


class Set(Record):
    pass


class Dict(Record):
    """Each value has a cell of its own, so that a loop can sum it up. `factory` is a `defaultdict`'s."""

    factory: Value = NOTHING


@dataclass(frozen=True, eq=False)
class DictView(Value):
    """`shows` is "keys", "values" or "items"."""

    mapping: Dict
    shows: str

    def parts(self) -> Iterable[Value]:
        return (self.mapping,)


@dataclass(frozen=True, eq=False)
class Range(Value):
    start: Expr
    stop: Expr
    step: Expr


class PyIterator(Record):
    """An iterator. `produce(consume, any_order)` hands each item to the consumer as it is made."""

    def __init__(self, produce: Callable[[Consumer, bool], object], sources: Iterable[Value] = ()) -> None:
        super().__init__()
        self.produce, self._sources = produce, tuple(sources)

    def parts(self) -> Iterable[Value]:
        return self._sources


@dataclass
class Arguments:
    """`rest` stands for an unreadable `*args` or `**kwargs`, which may fill any parameter that is left."""

    positional: list[Value] = field(default_factory=list)
    keywords: dict[str, Value] = field(default_factory=dict)
    rest: Opaque | None = None

    @property
    def values(self) -> list[Value]:
        return [*self.positional, *self.keywords.values(), *([self.rest] if self.rest else [])]

    def after(self, *first: Value) -> Arguments:
        return Arguments([*first, *self.positional], self.keywords, self.rest)


@dataclass(frozen=True)
class Signature:
    name: str
    positional: tuple[str, ...]
    keyword_only: tuple[str, ...] = ()
    defaults: dict[str, Value] = field(default_factory=dict)
    positional_only: int = 0
    star: str | None = None
    double_star: str | None = None


class Function(Record):
    mutable = False

    def __init__(self, node: ast.FunctionDef | ast.AsyncFunctionDef | ast.Lambda, signature: Signature, home: Frame):
        super().__init__()
        self.node, self.signature, self.home = node, signature, home

    def parts(self) -> Iterable[Value]:
        return self.signature.defaults.values()


@dataclass(frozen=True, eq=False)
class Native(Value):
    """A function that the reader itself supplies. One that `binds` is a method. It keeps the values in `holds`."""

    name: str
    action: Callable[[Machine, Arguments], Value]
    binds: bool = False
    holds: tuple[Value, ...] = ()

    def parts(self) -> Iterable[Value]:
        return self.holds


@dataclass(frozen=True, eq=False)
class Bound(Value):
    function: Value
    receiver: Value

    def parts(self) -> Iterable[Value]:
        return self.function, self.receiver


@dataclass(frozen=True, eq=False)
class Descriptor(Value):
    """`kind` is "property", "cached_property", "staticmethod" or "classmethod"."""

    kind: str
    function: Value
    setter: Value = NOTHING


class Module(Record):
    """`path` is empty for a library."""

    def __init__(self, name: str, path: str = "", lines: list[str] | None = None) -> None:
        super().__init__()
        self.name, self.path, self.lines = name, path, lines or []

    def exposes(self, value: Value) -> bool:
        """Code that is handed a module is not handed all that this one imports."""
        return not isinstance(value, Module)


@dataclass(frozen=True)
class Field:
    """One of a dataclass or named tuple. An `InitVar` is not `stored`."""

    name: str
    default: Value | None = None
    factory: Value | None = None
    init: bool = True
    keyword_only: bool = False
    compare: bool = True
    stored: bool = True


class Class(Record):
    """A base that cannot be read is an `Opaque` in `mro`. `members` are an enum's."""

    def __init__(self, name: str, ancestors: Iterable[Class | Opaque] = (), node: ast.ClassDef | None = None) -> None:
        super().__init__()
        self.name, self.node = name, node
        self.mro: list[Class | Opaque] = [self, *ancestors]
        self.known = [cls for cls in self.mro if isinstance(cls, Class)]
        self.mutable = node is not None
        self.fields: dict[str, Field] | None = None
        self.frozen = False
        self.is_tuple = False
        self.mixes_in = False
        self.has_abc_meta = False
        self.members: dict[str, Instance] | None = None


class Instance(Record):
    """A `sketch` is made by `obj(...)`. `plain` is the number or string that an `IntEnum` or the like also is."""

    def __init__(self, cls: Class, sketch: bool = False) -> None:
        super().__init__()
        self.cls, self.sketch = cls, sketch
        self.mutable = not any(base.frozen for base in cls.known)
        self.plain: Primitive | None = None


@dataclass(frozen=True, eq=False)
class Super(Value):
    after: Class
    receiver: Value

    def parts(self) -> Iterable[Value]:
        return (self.receiver,)


@dataclass(frozen=True, eq=False)
class Raised(Value):
    """An exception on its way to a handler. `reason` completes "the code …"."""

    exception: Value
    at: Location
    reason: str
    culprit: Expr | None = None


OBJECT = Class("object")
NAMESPACE_VIEW = Class("dict", [OBJECT])
EXCEPTIONS: dict[str, Class] = {}
for _kind in sorted(
    (kind for kind in vars(builtins).values() if isinstance(kind, type) and issubclass(kind, BaseException)),
    key=lambda kind: len(kind.__mro__),
):
    _ancestors = [EXCEPTIONS.get(base.__name__, OBJECT) for base in _kind.__mro__[1:]]
    EXCEPTIONS.setdefault(_kind.__name__, Class(_kind.__name__, _ancestors))


def boolean(condition: Expr) -> PyNumber:
    return PyNumber(condition, BOOL)


def scalar(value: Scalar, at: Location | None = None, loose: bool = False) -> PyNumber | Text:
    """A `Fraction` is a float."""
    if isinstance(value, str):
        return Text(literal(value, at), loose)
    return PyNumber(literal(value, at), FLOAT if isinstance(value, Fraction) else frozenset({type(value)}), loose)


def unboxed(value: Value) -> Value:
    return value.plain or value if isinstance(value, Instance) else value


def constant(expr: Expr) -> Scalar | None:
    try:
        return constant_value(expr)
    except ExpressionError:
        return None


def text_of(value: Value) -> str | None:
    """The string, if the value is the same one for all inputs."""
    plain = unboxed(value)
    return text if isinstance(plain, Text) and isinstance(text := constant(plain.expr), str) else None


def integer_of(value: Value) -> int | None:
    plain = unboxed(value)
    return int(number) if isinstance(plain, PyNumber) and isinstance(number := constant(plain.expr), int) else None
