"""How C++ types are represented and compared. `const` is kept by the place or pointer that names a value."""

from __future__ import annotations

import re
from dataclasses import dataclass, field
from enum import Enum, auto
from typing import Any, TypeAlias

from checker.design.claims import Unread
from checker.readers.code.cpp.numeric import INT, Numeric, numeric_named
from checker.readers.code.cpp.scopes import Entity, Scope


class Basic(Enum):
    VOID = auto()
    AUTO = auto()
    TEXT = auto()  # `const char *`, and a literal
    STRING = auto()
    STRING_VIEW = auto()
    CALLABLE = auto()
    REJECTED = auto()  # what `enable_if` gives when its test fails


@dataclass(frozen=True)
class UnknownType:
    """A smart pointer or an atomic is not modelled, but in an expression it `acts_as` a pointer or a number.

    An undeclared template argument may be a constant instead. In a review it then has the symbol `as_value`.
    """

    name: str
    why: Unread | None = field(default=None, compare=False)
    acts_as: Type | None = field(default=None, compare=False)
    as_value: Any = field(default=None, compare=False)


@dataclass(frozen=True)
class PointerTo:
    target: Type
    const: bool = False


@dataclass(frozen=True)
class ReferenceTo:
    target: Type
    const: bool = False
    to_temporary: bool = False


@dataclass(frozen=True)
class Array:
    """`template` is "array" or "vector", or empty for a built-in array. A vector keeps its length in a cell."""

    element: Type
    length: int | None
    template: str = ""


@dataclass(frozen=True)
class Tuple:
    parts: tuple[Type, ...]


@dataclass(frozen=True)
class Map:
    """A constant table: `std::map` or `std::unordered_map`. With no `value` it is a set."""

    key: Type
    value: Type | None

    @property
    def row(self) -> Type:
        return Tuple((self.key, self.value)) if self.value else self.key


@dataclass(frozen=True)
class Wrapper:
    """`std::function`, which converts arguments and result to its own types."""

    returns: Type
    parameters: tuple[Type, ...]


class Enumeration(Scope):
    """`bound` holds its members."""

    underlying: Numeric = INT
    is_scoped = False
    is_fixed = False  # whether its underlying type is written or implied, and not found from its members


class Class(Scope):
    """A class, or one instance of a class template. It `has_gaps` if a member did not parse."""

    def __init__(self, parent: Scope, name: str, primary: Entity | None, arguments: tuple[Any, ...] = ()) -> None:
        super().__init__(parent, name)
        self.primary = primary
        self.arguments = arguments
        self.bases: list[Class | UnknownType] = []
        self.dependent_bases: list[Class] = []  # Their members are not found by a bare name.
        self.fields: list[Entity] = []
        self.has_gaps = False
        self.unnamed_parts: set[str] = set()  # the members of its unions and structs that have no name

    @property
    def lineage(self) -> list[Class]:
        """Its known bases and theirs, each before the class that derives from it, and last itself."""
        return [*(it for base in self.bases if isinstance(base, Class) for it in base.lineage), self]

    @property
    def is_open(self) -> bool:
        """Whether it may have members that are not known."""
        return any(it.has_gaps or not all(isinstance(base, Class) for base in it.bases) for it in self.lineage)


Type: TypeAlias = (
    Numeric | Basic | UnknownType | PointerTo | ReferenceTo | Array | Tuple | Map | Wrapper | Enumeration | Class
)
Compound: TypeAlias = Array | Tuple | Class

UNTYPED = UnknownType("")
_OPTIONAL = re.compile(r"(?:\w*::)*[oO]ptional\s*<(.*)>")
TEXTS = (Basic.TEXT, Basic.STRING, Basic.STRING_VIEW)


@dataclass(frozen=True)
class Qualified:
    """A `const` type as a template argument or under an alias, where it is not the same as the plain one.

    Unless it `is_certain`, it is only known to be `target` apart from `const`, `volatile` and references.
    """

    target: Type
    is_certain: bool = True


def unqualified(argument: Any) -> Any:
    return argument.target if isinstance(argument, Qualified) else argument


def with_const(argument: Any, const: bool = True) -> Any:
    return Qualified(argument) if const and not isinstance(argument, Qualified | ReferenceTo) else argument


def is_known(argument: Any) -> bool:
    """Whether a template argument is told from every other by its parts here."""
    if isinstance(argument, Qualified):
        return argument.is_certain and is_known(argument.target)
    if isinstance(argument, PointerTo | ReferenceTo):
        return is_known(argument.target)
    return (
        not isinstance(argument, UnknownType)
        and argument is not Basic.CALLABLE
        and all(map(is_known, inner_types(argument)))
    )


def inner_types(type_: Any) -> tuple[Any, ...]:
    """The arguments of the template of which the type is an instance, without the length of an array."""
    if isinstance(type_, Array):
        return (type_.element,)
    if isinstance(type_, Map):
        return (type_.key, type_.value) if type_.value else (type_.key,)
    return type_.parts if isinstance(type_, Tuple) else type_.arguments if isinstance(type_, Class) else ()


def is_same(one: Any, other: Any) -> bool | None:
    """Whether two types are one. None if that is not known."""
    if is_known(one) and is_known(other):
        return bool(one == other)
    cores = [referred(unqualified(it)) for it in (one, other)]
    if all(map(is_known, cores)):
        return None if cores[0] == cores[1] else False
    is_open = any(isinstance(it, UnknownType) for it in cores)
    return None if is_open or type(cores[0]) is type(cores[1]) else False


def arithmetic(type_: Type) -> Numeric | None:
    """The type in which values of this one are counted, if they are numbers."""
    if isinstance(type_, Enumeration):
        return type_.underlying
    return type_ if isinstance(type_, Numeric) else None


def held_by_optional(type_: Type) -> Type | None:
    """The `T` of a `std::optional<T>`. For a library's own `optional`, only a number's is known.

    None for any other type.
    """
    if not isinstance(type_, UnknownType) or not (found := _OPTIONAL.fullmatch(type_.name)):
        return None
    return type_.acts_as.target if isinstance(type_.acts_as, PointerTo) else numeric_named(found[1]) or UNTYPED


def held_by_pointer(type_: Type) -> Type | None:
    """The `T` of a `std::shared_ptr<T>` or a `std::unique_ptr<T>`."""
    pointer = type_.acts_as if isinstance(type_, UnknownType) and "_ptr" in type_.name.partition("<")[0] else None
    return pointer.target if isinstance(pointer, PointerTo) else None


def decayed(type_: Type) -> Type:
    """The type of a copy."""
    if isinstance(type_, ReferenceTo):
        return decayed(type_.target)
    if isinstance(type_, Numeric) and type_.is_bit_field:
        return UNTYPED
    return PointerTo(type_.element) if isinstance(type_, Array) and not type_.template else type_


def referred(type_: Type) -> Type:
    return type_.target if isinstance(type_, ReferenceTo) else type_


def derives_from(derived: Type, base: Type) -> bool:
    """Whether an object of one type can be named as the other, which may be the same."""
    if isinstance(derived, Array) and isinstance(base, Array) and None in (derived.length, base.length):
        return (derived.element, derived.template) == (base.element, base.template)
    return derived == base or (isinstance(derived, Class) and base in derived.lineage)


def class_around(scope: Scope) -> Class | None:
    return next((outer for outer in scope.outwards() if isinstance(outer, Class)), None)
