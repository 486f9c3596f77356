"""`std::optional`. As in Python, an input of that type is either None or its value.

One that the code has set holds `std::nullopt`, or a number that has the optional's type.
"""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace

from checker.readers.code.behaviour.symbols import IS_NONE
from checker.readers.code.cpp.behaviour.objects import Objects
from checker.readers.code.cpp.behaviour.storage import Content
from checker.readers.code.cpp.numeric import BOOL, INT64, Numeric
from checker.readers.code.cpp.running.initialization import temporary
from checker.readers.code.cpp.running.scalars import convert, load
from checker.readers.code.cpp.running.unreadable import unreadable_call
from checker.readers.code.cpp.source.syntax import Node
from checker.readers.code.cpp.types import UNTYPED, Class, Enumeration, Type, UnknownType, arithmetic, held_by_optional
from checker.readers.code.cpp.values import NO_VALUE, Num, Place, is_no_value, type_of
from checker.readers.code.values import NOTHING, Value, options
from checker.terms.expr import FALSE, TRUE, Expr, negate


def optional_method(objects: Objects, owner: Value, name: str, arguments: Sequence[Value], site: Node) -> Value | None:
    """None if the object is no optional, or holds something that is not followed."""
    m, run = objects.m, objects.run
    if not isinstance(type_of(owner), UnknownType) or not _may_be_optional(objects, owner):
        return None
    held = _held(objects, owner, site)
    if not all(_is_followed(objects, it, owner) for _, it in options(held)):
        return None
    types = (held_by_optional(type_of(it)) for it in (owner, *(it for _, it in options(held))))
    type_ = next(filter(None, types), UNTYPED)

    def value() -> Value:
        m.fail(site.at, "throws `std::bad_optional_access`", negate(has_value(objects, held, site)))
        return run.each(held, lambda it: _value_in(it, owner, type_))

    match name, arguments:
        case "has_value", []:
            return Num(has_value(objects, held, site), BOOL)
        case "value", []:
            return value()
        case "value_or", [other]:
            is_set = run.branch(has_value(objects, held, site), site.at)
            return run.fork(
                is_set, lambda: temporary(m, type_, value(), site), lambda: temporary(m, type_, other, site)
            )
        case "reset", [] if isinstance(owner, Place):
            m.memory.fill(owner, NO_VALUE)
            return NOTHING
    is_own = isinstance(owner, Place) and not all(objects.is_handle(it) for _, it in options(held))
    return unreadable_call(m, site, [*arguments, owner]) if is_own else None


def _may_be_optional(objects: Objects, owner: Value) -> bool:
    held = objects.memory.content(owner) if isinstance(owner, Place) else owner
    return any(held_by_optional(type_of(it)) or is_no_value(it) for it in (owner, *(it for _, it in options(held))))


def _held(objects: Objects, optional: Value, site: Node) -> Value:
    """The handle of an input, or what the code has stored in it."""

    def stored(option: Value) -> Value:
        if not isinstance(option, Place) or not objects.is_handle(option) or objects.copies.missed(option):
            return option
        return objects.run.each(objects.memory.content(option), lambda it: option if isinstance(it, Content) else it)

    return objects.run.each(load(objects.m, optional, site), stored)


def _is_followed(objects: Objects, held: Value, owner: Value) -> bool:
    if isinstance(held, Num):
        return bool(held_by_optional(held.type) or held_by_optional(type_of(owner)))
    return is_no_value(held) or (objects.is_handle(held) and held_by_optional(type_of(held)) is not None)


def has_value(objects: Objects, held: Value, site: Node) -> Expr:
    def of(option: Value) -> Value:
        if isinstance(option, Place) and (symbol := objects.symbol_of(option, site)):
            return Num(negate(objects.as_of_now(objects.run.test(symbol, IS_NONE, site.at), option, site.at)), BOOL)
        return Num(FALSE if is_no_value(option) else TRUE, BOOL)

    result = objects.run.each(held, of)
    assert isinstance(result, Num)
    return result.expr


def _value_in(held: Value, owner: Value, type_: Type) -> Value:
    """The code may assign to it, so it is a place where there is one."""
    if isinstance(held, Place):
        # What may be null itself cannot share the optional's symbol.
        return (
            replace(held, type=type_) if arithmetic(type_) or isinstance(type_, Class) else held.part("value()", type_)
        )
    number = type_ if arithmetic(type_) else INT64
    if isinstance(owner, Place):
        return replace(owner, type=number)
    return as_plain_number(held, number)


def as_plain_number(held: Value, type_: Type) -> Value:
    is_wrapped = isinstance(held, Num) and held_by_optional(held.type) is not None
    return (
        Num(held.expr, type_)
        if isinstance(held, Num) and is_wrapped and isinstance(type_, Numeric | Enumeration)
        else held
    )


def wrapped(objects: Objects, value: Value, optional: UnknownType, site: Node) -> Value | None:
    """A number as an optional, if that is known to hold numbers."""
    type_ = held_by_optional(optional)
    if not (type_ and arithmetic(type_) and isinstance(value, Num) and arithmetic(value.type)):
        return None
    number = convert(objects.m, value, type_, site)
    return Num(number.expr, optional) if isinstance(number, Num) else None
