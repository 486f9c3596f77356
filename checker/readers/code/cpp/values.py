"""The values that a C++ expression can have while it is read: numbers, places, pointers, functions and the rest."""

from __future__ import annotations

from collections.abc import Callable, Hashable, Iterable
from dataclasses import dataclass, replace
from typing import Any, NamedTuple, Self, TypeAlias

from checker.design.claims import Unread
from checker.readers.code.cpp.numeric import Numeric
from checker.readers.code.cpp.scopes import Entity, Scope
from checker.readers.code.cpp.source.syntax import Node
from checker.readers.code.cpp.types import (
    UNTYPED,
    Array,
    Basic,
    Class,
    Enumeration,
    PointerTo,
    Type,
    UnknownType,
    Wrapper,
    arithmetic,
)
from checker.readers.code.values import Choice, Marker, Opaque, Primitive, Record, Value
from checker.terms.domain import Domain
from checker.terms.expr import FALSE, Expr, ite
from checker.terms.floats import Precision
from checker.terms.location import Location

Path: TypeAlias = tuple[Hashable, ...]

BLANK = Marker("blank")  # storage that was never given a value
ZERO = Marker("zero")  # storage that starts as zero, whatever its type


class Num(Primitive):
    """With an `UnknownType`, the value is exact but no arithmetic on it is.

    It `is_loose` while it comes straight from the rule file, and `is_pattern` if it is meant as bits, as `~x` is.
    """

    def __init__(
        self, expr: Expr, type_: Numeric | Enumeration | UnknownType, is_loose: bool = False, is_pattern: bool = False
    ) -> None:
        super().__init__(expr)
        self.type = type_
        self.is_loose = is_loose
        self.is_pattern = is_pattern

    def with_expr(self, expr: Expr) -> Num:
        return Num(expr, self.type, self.is_loose)

    @property
    def domain(self) -> Domain | None:
        number = arithmetic(self.type)
        return number.domain if number else None

    @property
    def precision(self) -> Precision | None:
        number = arithmetic(self.type)
        return number.precision if number and number.real else None

    def merge_key(self) -> Hashable:
        return Num, self.type, self.is_loose


class Picked(Num):
    """A number that is also a place, as the result of `std::min` is. A reference to it names the place."""

    def __init__(self, number: Num, place: Value) -> None:
        super().__init__(number.expr, number.type, number.is_loose)
        self.place = place


class Text(Primitive):
    def __init__(self, expr: Expr, type_: Type = Basic.TEXT) -> None:
        super().__init__(expr)
        self.type = type_

    def with_expr(self, expr: Expr) -> Text:
        return Text(expr, self.type)

    @property
    def domain(self) -> None:
        return None

    def merge_key(self) -> Hashable:
        return Text, self.type


@dataclass(frozen=True, eq=False)
class Lost(Opaque):
    """An unread value whose type is known."""

    type: Type = UNTYPED
    is_reference: bool = False


class Storage(Record):
    """The cells of one variable, keyed by the path to each part. `extras` has the undeclared fields that `obj` set.

    `destructor_handled` says that its destructor is run, or runs only after the call.
    With `unsteady`, it may change at any time.
    `bases` has each part that is built as the base of another class.

    `given` has the parts that `given` sets. Where a key of `given` leads on through an unread field or pointer,
    `stand_ins` has the storage that was made for what lies there, by the path and that step. Those that are `borrowed`
    came with a copy of the pointer. A stand-in on the way to a key's end `stands_for` the unread value.
    """

    def __init__(self, destructor_handled: bool = False) -> None:
        super().__init__()
        self.destructor_handled = destructor_handled
        self.is_owner = False  # of something that acts when it is destroyed, though its type is not known
        self.is_shared = False  # by the copies of a table, so that a write cannot be followed
        self.unsteady: Unread | None = None
        self.bases: set[tuple[Path, Type]] = set()
        self.extras: dict[Path, Type] = {}
        self.given: dict[Path, GivenCell] = {}
        self.stand_ins: dict[Path, Place] = {}
        self.borrowed: set[Path] = set()
        self.is_stand_in = False
        self.stands_for: Value | None = None
        self.sources: dict[Path, Hashable] = {}  # what each part is a copy of, or was made from
        self.literal: Initializer | None = None  # the rule file's `obj(...)` or list, if it holds one of no known type
        self.is_parameter = False  # that is passed by value


@dataclass(frozen=True, eq=False)
class Place(Value):
    """A variable or a part of one, named as `type` by the expression `origin`.

    `whole` is the class of the complete object, where that is known, and `array` the array of which it is an element.
    If it is an operand that another one writes, a copy of it is unread for the reason `unsequenced`.
    """

    storage: Storage
    path: Path
    type: Type
    const: bool = False
    temporary: bool = False
    whole: Class | None = None
    origin: Node | None = None
    array: Place | None = None
    unsequenced: Unread | None = None

    def part(self, key: Hashable, type_: Type, const: bool = False) -> Place:
        whole = type_ if isinstance(type_, Class) else None
        array = self if isinstance(self.type, Array) else None
        path = (*self.path, key)
        return Place(self.storage, path, type_, self.const or const, self.temporary, whole, self.origin, array)

    def named_by(self, origin: Node) -> Place:
        return Place(self.storage, self.path, self.type, self.const, self.temporary, self.whole, origin, self.array)

    def merge_key(self) -> Hashable:
        return self.storage, self.path, self.type, self.const, self.whole, self.unsequenced


@dataclass(eq=False)
class GivenCell:
    """A place that `given` sets to `value`. `words` are those of its key.

    `last_read` is the count of all reads of such places at its own last one.
    `fills` counts the times that the given value stood in for an assignment, or for what an unread call left there.
    While it `is_building`, a constructor runs whose writes come before the value on entry.
    """

    place: Place
    value: Value
    words: frozenset[str]
    note_use: Callable[[], None]
    with_width: Callable[[Value, Location], Value]
    last_read: int = 0
    fills: int = 0
    is_building: bool = False


@dataclass(frozen=True, eq=False)
class Pointer(Value):
    """With an `offset`, `target` is the array that it points into. With no target it is null."""

    type: PointerTo
    target: Place | None = None
    offset: Expr | None = None
    is_null: Expr = FALSE

    def merge_key(self) -> Hashable:
        return Pointer, self.type, self.target and self.target.merge_key(), self.offset is None, self.is_null

    def merged(self, condition: Expr, other: Self) -> Value:
        if self.offset is None or other.offset is None or self.offset is other.offset:
            return self
        return Pointer(self.type, self.target, ite(condition, self.offset, other.offset), self.is_null)

    def parts(self) -> Iterable[Value]:
        return (replace(self.target, const=self.type.const),) if self.target else ()


class Item(NamedTuple):
    value: Value
    designator: str | int | None = None


@dataclass(frozen=True, eq=False)
class Initializer(Value):
    """A list in braces or in round brackets. One that `is_sketch` is `_` or `obj(...)`: the rest is unknown."""

    items: tuple[Item, ...] = ()
    is_braced: bool = True
    is_sketch: bool = False

    @property
    def values(self) -> list[Value]:
        return [item.value for item in self.items]

    def parts(self) -> Iterable[Value]:
        return self.values


def in_brackets(values: Iterable[Value]) -> Initializer:
    return Initializer(tuple(map(Item, values)), is_braced=False)


def is_loose(value: Value) -> bool:
    return isinstance(value, Num) and value.is_loose


def is_sketch(value: Value | None) -> bool:
    return isinstance(value, Initializer) and value.is_sketch


OMITTED = Initializer(is_sketch=True)
EMPTY = Initializer()


@dataclass(frozen=True, eq=False)
class Pack(Value):
    values: tuple[Value, ...]

    def parts(self) -> Iterable[Value]:
        return self.values


@dataclass(frozen=True, eq=False)
class Overloads(Value):
    """The functions of one name, with the `arguments` that are written for their templates.

    The `unseen` ones are declared too late to be chosen, but may hold the body of one that is not.
    It `is_partial` if the name also has functions that are not in the project.
    """

    entities: tuple[Entity, ...]
    arguments: tuple[Any, ...] | None = None
    unseen: frozenset[Entity] = frozenset()
    is_partial: bool = False


@dataclass(frozen=True, eq=False)
class Closure(Value):
    """A lambda. `scope` binds what it captures."""

    node: Node
    scope: Scope
    this: Value | None
    is_mutable: bool = False

    def parts(self) -> Iterable[Value]:
        captured = [value for value in self.scope.bound.values() if isinstance(value, Value)]
        return [*captured, self.this] if self.this else captured


@dataclass(frozen=True, eq=False)
class Wrapped(Value):
    type: Wrapper
    function: Value

    def parts(self) -> Iterable[Value]:
        return (self.function,)


@dataclass(frozen=True, eq=False)
class MapContent(Value):
    """The content of a `Map`: each key with the place of its `std::pair`."""

    type: Type
    rows: tuple[tuple[Value, Place], ...]


@dataclass(frozen=True, eq=False)
class Standard(Value):
    """A name of the standard library, without `std::`, as `numeric_limits::max`."""

    name: str
    arguments: tuple[Any, ...] = ()


NO_VALUE = Standard("nullopt")


def is_no_value(value: Value) -> bool:
    return isinstance(value, Standard) and value.name == NO_VALUE.name


def type_of(value: Value) -> Type:
    if isinstance(value, Num | Text | Place | Lost | Pointer | MapContent | Wrapped):
        return value.type
    if isinstance(value, Choice):
        types = {type_of(option) for _, option in value.options if not isinstance(option, Marker)}
        return types.pop() if len(types) == 1 else UNTYPED
    return Basic.CALLABLE if isinstance(value, Overloads | Closure) else UNTYPED
