"""Casts of a pointer whose target is a symbol: to another kind of pointer, or to a number."""

from __future__ import annotations

from dataclasses import replace

from checker.readers.code.behaviour.recorder import Recorder
from checker.readers.code.behaviour.symbols import Flat
from checker.readers.code.cpp.behaviour.aliases import Aliases
from checker.readers.code.cpp.behaviour.copies import is_pointee
from checker.readers.code.cpp.behaviour.layouts import type_name
from checker.readers.code.cpp.behaviour.objects import Objects
from checker.readers.code.cpp.behaviour.storage import domain_of, spelled
from checker.readers.code.cpp.numeric import BOOL
from checker.readers.code.cpp.source.syntax import Node
from checker.readers.code.cpp.source.vocabulary import CASTS
from checker.readers.code.cpp.types import Array, Basic, Class, PointerTo, Type, UnknownType, arithmetic, derives_from
from checker.readers.code.cpp.values import Num, Pointer
from checker.readers.code.values import Value
from checker.terms.domain import BOOLEANS
from checker.terms.expr import Expr, any_of, literal
from checker.terms.facts import constant_value


def cast_pointer(
    run: Recorder, objects: Objects, aliases: Aliases, pointer: Pointer, target: Type, site: Node
) -> Value | None:
    """None for a cast that the running code follows by itself."""
    place = pointer.target
    if place and isinstance(place.type, PointerTo) and target == PointerTo(PointerTo(Basic.VOID)):
        return replace(pointer, type=target)  # An allocator is to fill the pointer, as in `alloc((void**)&p)`.
    if place is None or (symbol := objects.symbols.get(place.storage)) is None or target == BOOL:
        return None
    actual = place.type.element if pointer.offset is not None and isinstance(place.type, Array) else place.type
    offset = pointer.offset or literal(0)
    operands, steps = (symbol, offset), spelled(place.path)
    if number := arithmetic(target):
        flat = Flat(f"the address of _{steps} + _ {type_name(actual)} as {type_name(number)}", operands)
        return Num(run.view(flat, site.text, site.at, domain_of(number)), number)
    if not isinstance(target, PointerTo) or target.target in (Basic.VOID, actual):
        return None
    if derives_from(place.whole or actual, target.target):
        return None
    # Members go by their names, so a class that may be related is the same object. Other elements are other numbers.
    is_object = isinstance(target.target, Class | UnknownType) and isinstance(actual, Class | UnknownType)
    if isinstance(actual, Class) and isinstance(target.target, Class):
        is_object = actual.is_open or target.target.is_open or derives_from(target.target, actual)
    if not is_object or steps or constant_value(offset) != 0:
        label = f"(({type_name(target.target)}*){objects.label(place)})"
        label += "'" * sum(it.label.rstrip("'") == label for it in run.symbols.values())
        symbol = run.view(
            Flat(f"_{steps} + _ {type_name(actual)} as {type_name(target.target)}", operands), label, site.at
        )
        aliases.overlap(place.storage, objects.place(symbol).storage)
    cast = replace(objects.pointer(symbol, target, site.at), is_null=pointer.is_null)
    if cast.target and cast.target.storage is place.storage and is_pointee(place):
        cast = replace(cast, target=replace(place, type=cast.target.type, whole=None))
    return checked(run, cast, symbol, site)


def checked(run: Recorder, pointer: Pointer, symbol: Expr, site: Node) -> Pointer:
    """A `dynamic_cast` gives null for an object of another class."""
    if site.first.text != "dynamic_cast":
        return pointer
    flat = Flat(f"is no {type_name(pointer.type.target)}", (symbol,))
    return replace(pointer, is_null=any_of(pointer.is_null, run.view(flat, f"!{site.text}", site.at, BOOLEANS)))


def cast_target(node: Node) -> Node | None:
    """How the expression spells the type that it casts to, if it is a cast."""
    if node.kind == "cast_expression":
        return node["type"]
    return node["function"].get("arguments") if node.kind == "call_expression" and node.first.text in CASTS else None
