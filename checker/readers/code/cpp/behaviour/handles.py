"""Conversions of a value whose type no file defines, operators on one, and what it points to."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace

from checker.readers.code.behaviour.result import LARGEST
from checker.readers.code.behaviour.symbols import EQUALS, IS_NONE, IS_TRUE, Flat
from checker.readers.code.cpp.behaviour.aliases import Aliases
from checker.readers.code.cpp.behaviour.calls import UnreadCalls
from checker.readers.code.cpp.behaviour.casts import cast_pointer, checked
from checker.readers.code.cpp.behaviour.copies import is_pointee
from checker.readers.code.cpp.behaviour.layouts import MissingTypes
from checker.readers.code.cpp.behaviour.objects import Objects
from checker.readers.code.cpp.behaviour.optionals import optional_method, wrapped
from checker.readers.code.cpp.numeric import BOOL, INT64
from checker.readers.code.cpp.running import operators
from checker.readers.code.cpp.running.scalars import convert, fixed_value, load
from checker.readers.code.cpp.source.syntax import Node
from checker.readers.code.cpp.types import (
    UNTYPED,
    Basic,
    Compound,
    PointerTo,
    Type,
    UnknownType,
    arithmetic,
    held_by_optional,
    held_by_pointer,
)
from checker.readers.code.cpp.values import Num, Place, Pointer, Text, is_no_value, type_of
from checker.readers.code.names import is_logging
from checker.readers.code.values import Opaque, Value
from checker.terms.domain import BOOLEANS
from checker.terms.expr import FALSE, negate
from checker.terms.facts import constant_value

_COMPARISONS = ("==", "!=")


class HandleOperations:
    def __init__(self, objects: Objects, aliases: Aliases, calls: UnreadCalls, missing_types: MissingTypes) -> None:
        self._objects, self._aliases, self._calls, self._missing_types = objects, aliases, calls, missing_types

    def converted(self, value: Value, target: Type, site: Node) -> Value | None:
        objects, run, m = self._objects, self._objects.run, self._objects.m
        if is_pointee(value) and not isinstance(target, UnknownType | Compound):
            return convert(m, objects.scalar(value, site), target, site)
        if not isinstance(value, Num) and (operand := run.symbol_of(objects.symbol_of(value, site) or FALSE)):
            self._missing_types.cast(operand.label, target, site)
        if isinstance(target, UnknownType) and (optional := wrapped(objects, value, target, site)):
            return optional
        if isinstance(value, Place) and objects.is_handle(value) and held_by_pointer(target):
            return replace(value, type=target)
        if isinstance(target, UnknownType):
            if not isinstance(value, Num) or not target.name or value.type == target:
                return None if isinstance(value, Opaque) else value
            # What the type makes of the number is not known, but it is the same on both sides.
            node = run.view(
                Flat(f"as {target.name}", (value.expr,)), site.text, site.at, value.domain, usual=value.expr
            )
            return value.with_expr(node)
        if isinstance(value, Pointer):
            return None if m.context.typing else cast_pointer(run, objects, self._aliases, value, target, site)
        is_pointer = isinstance(value, Num) and isinstance(target, PointerTo) and constant_value(value.expr) is None
        symbol = objects.symbol_of(value, site) if objects.is_handle(value) or is_pointer else None
        if symbol is None:
            return None
        if target == BOOL:
            for it in run.symbols_in(symbol):
                it.may_be_pointer = True
            return Num(objects.as_of_now(run.test(symbol, IS_TRUE, site.at), value, site.at), BOOL)
        if arithmetic(target):
            return convert(m, objects.number(value, site), target, site)
        if isinstance(target, PointerTo):
            pointer = objects.pointer(symbol, target, site.at)
            pointer = replace(pointer, is_null=objects.as_of_now(pointer.is_null, value, site.at))
            if pointer.target and pointer.offset is None:
                source = value if isinstance(value, Place) else pointer.target
                pointer = replace(pointer, target=objects.copies.pointee(source, pointer.target))
            return checked(run, pointer, symbol, site)
        return objects.place(symbol, target) if isinstance(target, Compound) else value

    def operated(self, sign: str, left: Value, right: Value, site: Node, *, is_discarded: bool) -> Value | None:
        objects, m = self._objects, self._objects.m
        if any(held_by_optional(type_of(it)) or is_no_value(it) for it in (left, right)):
            return self._on_optionals(sign, left, right, site)
        if not (objects.is_handle(left) or objects.is_handle(right)):
            return None
        if sign == "<<" and is_discarded and site.kind == "binary_expression" and not _prints(left, site):
            self._calls.call("<<", site, [right, left], Basic.VOID, is_discarded=True)
            return left
        if is_pointee(left) or is_pointee(right):
            return operators.binary(m, sign, objects.scalar(left, site), objects.scalar(right, site), site, site.at)
        handle, other = (left, right) if objects.is_handle(left) else (right, left)
        symbol = objects.symbol_of(handle, site)
        head = IS_NONE if isinstance(other, Pointer) and other.target is None else ""
        head = (
            f"{EQUALS}{constant_value(other.expr)}"
            if isinstance(other, Text) and constant_value(other.expr) is not None
            else head
        )
        if symbol and head and sign in _COMPARISONS:
            holds = objects.as_of_now(objects.run.test(symbol, head, site.at), handle, site.at)
            return Num(holds if sign == "==" else negate(holds), BOOL)
        if (
            isinstance(handle, Place)
            and sign in _COMPARISONS
            and not -LARGEST <= (far := fixed_value(other) or 0) <= LARGEST
        ):
            # A sentinel such as `INT64_MIN` lies outside the values that a symbol has for arithmetic.
            number = objects.number(handle, site)
            if isinstance(number, Num) and objects.run.symbol_of(number.expr):
                holds = objects.run.view(
                    Flat(f"is {far}", (number.expr,)), f"{objects.label(handle)} == {far}", site.at, BOOLEANS
                )
                return Num(holds if sign == "==" else negate(holds), BOOL)
        texts = (it for it in (left, right) if isinstance(it, Text) or objects.symbol_of(it, site) in objects.texts)
        if sign == "+" and next(texts, None):
            return self._calls.pure(sign, [left, right], Basic.STRING, site)
        if isinstance(other, Num) or objects.is_handle(other):
            return operators.binary(m, sign, objects.number(left, site), objects.number(right, site), site, site.at)
        return self._calls.pure(sign, [left, right], BOOL if sign in _COMPARISONS else UNTYPED, site)

    def object_of(self, value: Value, site: Node) -> Place | None:
        held = load(self._objects.m, value, site) if isinstance(type_of(value), UnknownType) else value
        if isinstance(held, Place) and (self._objects.is_handle(held) or isinstance(held.type, Compound)):
            self._aliases.reached(held, value, site)
            return held
        if isinstance(held, Pointer) and held.target and held.offset is None:
            return held.target
        return self._objects.place(held.expr) if isinstance(held, Num) else None

    def pointee(self, handle: Place, site: Node, *, is_indexed: bool) -> Value:
        if not self._objects.is_handle(handle):
            return handle
        target = held_by_pointer(handle.type)
        if target and not isinstance(target, UnknownType) and not is_pointee(handle):
            typed = convert(self._objects.m, handle, PointerTo(target), site)
            if isinstance(typed, Pointer) and typed.target and (typed.offset is None) != is_indexed:
                return typed.target
            if isinstance(typed, Pointer) and typed.target and not is_indexed:
                return typed.target.part(0, target)
        pointer = self._objects.scalar(handle, site)
        pointer = self.object_of(pointer, site) or pointer
        return pointer if is_indexed or not isinstance(pointer, Place) else self._objects.pointee(pointer)

    def _on_optionals(self, sign: str, left: Value, right: Value, site: Node) -> Value:
        other = left if is_no_value(right) else right if is_no_value(left) else None
        is_set = other and sign in _COMPARISONS and optional_method(self._objects, other, "has_value", [], site)
        if isinstance(is_set, Num):
            return is_set if sign == "!=" else Num(negate(is_set.expr), BOOL)
        return self._calls.pure(sign, [left, right], BOOL, site)

    def as_numbers(self, values: Sequence[Value], site: Node) -> list[Value]:
        m = self._objects.m
        numbers = [self._objects.number(it, site) for it in values]
        own = next((type_of(it) for it in values if arithmetic(type_of(it))), INT64)
        return [
            convert(m, number, own, site)
            if isinstance(type_of(it), UnknownType) and arithmetic(type_of(number))
            else it
            for it, number in zip(values, numbers, strict=True)
        ]


def _prints(stream: Value, site: Node) -> bool:
    name = getattr(type_of(stream), "name", "")
    return not isinstance(stream, Place) or "stream" in name.lower() or is_logging(f"{name} {site['left'].text}")
