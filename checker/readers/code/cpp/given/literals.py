"""Turn what the rule file writes, such as `obj(a=A)`, a list or `load("a.json")`, into C++ values.

An object or a list is an `Initializer`, so it becomes whatever type it is stored in. Where no file declares that type,
it is held as it is written, until the code passes it to a type that is known.
"""

from __future__ import annotations

from collections.abc import Callable, Mapping
from dataclasses import replace
from fractions import Fraction
from math import isfinite
from typing import Any

from checker.design.claims import Unread
from checker.design.declarations import GivenFile, GivenItems, GivenNone, GivenObject, GivenOptional, GivenValue
from checker.readers.code.cpp.machine import Machine
from checker.readers.code.cpp.numeric import DOUBLE
from checker.readers.code.cpp.running.initialization import initialize, own_type
from checker.readers.code.cpp.running.scalars import loose
from checker.readers.code.cpp.source.syntax import Node
from checker.readers.code.cpp.types import Array, Basic, Compound, PointerTo, Tuple, Type, UnknownType
from checker.readers.code.cpp.values import Initializer, Item, Num, Place, Pointer
from checker.readers.code.values import Opaque, Value
from checker.terms.expr import TRUE, Expr, literal
from checker.terms.location import Location

NULL = Pointer(PointerTo(Basic.VOID), is_null=TRUE)


def given_value(m: Machine, written: GivenValue, at: Location, arguments: Mapping[str, Expr] | None = None) -> Value:
    match written:
        case GivenNone():
            return NULL
        case GivenObject(attributes):
            fields = tuple(Item(given_value(m, part, at, arguments), name) for name, part in attributes)
            return Initializer(fields, is_sketch=True)
        case GivenItems(items):
            return Initializer(tuple(Item(given_value(m, part, at, arguments)) for part in items))
        case GivenFile(path, where):
            return loaded(m, path, where)
        case GivenOptional():
            return Opaque(Unread(at, "`None if …` is for Python; in C++, give the pointer a Boolean"))
    return loose(m.reader.resolve(written, at, arguments))


def loaded(m: Machine, path: str, at: Location) -> Value:
    """The content of a data file. A table is like `obj(...)`."""
    unreadable: Value = Opaque(Unread(Location(path, 1), "this value is not a number, a string, a list or a table"))

    def value_of(data: Any, around: tuple[int, ...]) -> Value:
        inside = (*around, id(data))
        m.run.step()
        if id(data) in around:
            return unreadable
        if isinstance(data, dict):
            return Initializer(
                tuple(Item(value_of(it, inside), str(key.value)) for key, it in data.items()), is_sketch=True
            )
        if isinstance(data, list):
            return Initializer(tuple(Item(value_of(it, inside)) for it in data))
        scalar = Fraction(repr(data.value)) if isinstance(data.value, float) and isfinite(data.value) else data.value
        if not isinstance(scalar, int | Fraction | str):
            return NULL if scalar is None else unreadable
        number = loose(literal(scalar, Location(path, data.line)))
        return (
            Num(number.expr, DOUBLE, is_loose=True)
            if isinstance(scalar, Fraction) and isinstance(number, Num)
            else number
        )

    return m.once((loaded, path), lambda: value_of(m.others.data(path, at), ()), unreadable)


def part_of(whole: Initializer, key: object) -> Value | None:
    """A field of an object by its name, or an item of a list by its position."""
    keys = [item.designator for item in whole.items] if whole.is_sketch else list(range(len(whole.items)))
    return whole.items[keys.index(key)].value if key in keys else None  # type: ignore[arg-type]


def with_scalars(value: Value, change: Callable[[Value], Value]) -> Value:
    if not isinstance(value, Initializer):
        return change(value)
    return replace(value, items=tuple(item._replace(value=with_scalars(item.value, change)) for item in value.items))


def stored(m: Machine, value: Initializer, type_: Type, site: Node, *, is_tuple: bool = False) -> Place:
    """A new object that holds the value."""
    is_unknown = isinstance(type_, UnknownType) or type_ is Basic.AUTO
    if is_unknown:
        own = Tuple(tuple(map(own_type, value.values))) if is_tuple else own_type(value)
        type_ = Array(own.element, None, "vector") if isinstance(own, Array) else own
    place = m.memory.new(type_, destructor_handled=True)
    if isinstance(type_, PointerTo) and not value.is_sketch:
        m.memory.write(place, pointer_to(m, value, type_, site))
    else:
        initialize(m, place, value, site)
    if is_unknown:
        place.storage.literal, place.storage.is_shared = value, True
    return place


def pointer_to(m: Machine, value: Value, type_: PointerTo, site: Node) -> Pointer:
    """A pointer to a new variable that holds the value. For a list of numbers, to the first of them."""
    if isinstance(value, Initializer) and not value.is_sketch and not isinstance(type_.target, Compound):
        return Pointer(type_, stored(m, value, Array(type_.target, len(value.items)), site), literal(0))
    target = m.memory.new(type_.target, destructor_handled=True)
    initialize(m, target, value, site)
    return Pointer(type_, replace(target, whole=None))
