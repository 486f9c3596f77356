"""Reduce any C++ value to a shape and its numbers, by which the operands of symbols are compared."""

from __future__ import annotations

from collections.abc import Hashable, Sequence
from hashlib import sha256

from checker.readers.code.behaviour.recorder import flat_choice, joined
from checker.readers.code.behaviour.symbols import Flat
from checker.readers.code.cpp.behaviour.copies import Handle, is_pointee
from checker.readers.code.cpp.behaviour.layouts import type_name
from checker.readers.code.cpp.behaviour.objects import Objects
from checker.readers.code.cpp.behaviour.storage import Content, spelled
from checker.readers.code.cpp.machine import unread
from checker.readers.code.cpp.numeric import INT64
from checker.readers.code.cpp.running.scalars import load
from checker.readers.code.cpp.source.syntax import Node
from checker.readers.code.cpp.source.tokens import texts_held
from checker.readers.code.cpp.types import (
    arithmetic,
    held_by_optional,
    held_by_pointer,
)
from checker.readers.code.cpp.values import (
    Closure,
    Initializer,
    MapContent,
    Num,
    Overloads,
    Pack,
    Place,
    Pointer,
    Standard,
    Text,
    Wrapped,
)
from checker.readers.code.values import Choice, Marker, Opaque, Value
from checker.terms.domain import REALS
from checker.terms.expr import Op

MAX_DEPTH = 6  # of the pointers that are followed to tell two values apart


def flatten(
    objects: Objects, value: Value, site: Node, around: tuple[Hashable, ...] = (), *, stable: bool = True
) -> Flat:
    """Two values with equal shapes and operands are the same to any code that is handed them."""
    run = objects.run
    run.step()

    def parts(template: str, values: Sequence[Value], *more: Hashable) -> Flat:
        return joined(template, (flatten(objects, it, site, (*around, *more), stable=stable) for it in values))

    match value:
        case Choice():
            return flat_choice(value, lambda it: flatten(objects, it, site, around, stable=stable))
        case Num():
            return Flat("_", (value.expr,))
        case Text():
            return Flat("'_'", (value.expr,))
        case Marker() | Standard():
            return Flat(value.name)
        case Content():
            return Flat("_", (objects.resolved(value, site.at, None, stable=stable) or value.whole,))
        case Place() if (value.storage, value.path) in around or len(around) > MAX_DEPTH:
            return Flat("outer")
        case Place() if arithmetic(value.type) and not isinstance(objects.memory.content(value), Marker):
            return flatten(objects, load(objects.m, value, site), site, around)
        case Place():
            paths = objects.memory.cells_in(value)
            held = [objects.memory.content(value), *(run.read(value.storage, it) for it in paths)]
            names = "".join(spelled(it[len(value.path) :]) for it in paths)
            missed = objects.copies.missed(value) if value.storage in objects.symbols else ""
            is_wrapper = objects.is_handle(value) and (held_by_optional(value.type) or held_by_pointer(value.type))
            mark = "wrapped " if is_wrapper else "*" * is_pointee(value)
            shape = mark + (f"{names} in {{}}" if paths else "{}") + f" missed{missed}" * bool(missed)
            return parts(shape, held, (value.storage, value.path))
        case Pointer(target=Handle() as target, offset=None) if is_pointee(target):
            return flatten(objects, objects.copies.pointer(target), site, around, stable=stable)
        case Pointer():
            offset = [Num(value.offset, INT64)] if value.offset and value.offset.op is not Op.LITERAL else []
            moved = f"+{value.offset.data}" if value.offset and not offset and value.offset.data else ""
            # A template or an overload may treat the elements of another type differently.
            moved += f" {type_name(number)}" if (number := arithmetic(value.type.target)) else ""
            return (
                parts("&" * (value.offset is None) + f"{{}}{moved}", [value.target, *offset])
                if value.target
                else Flat("null")
            )
        case Initializer() | Pack() | Wrapped():
            return parts("({})", list(value.parts()))
        case MapContent():
            return parts("table({})", [it for row in value.rows for it in row])
        case Overloads() if _is_unchanged(objects, [it.word for it in value.entities]):
            return Flat(" ".join(sorted({it.word for it in value.entities})))
        case Closure() if _is_unchanged(objects, words := texts_held(value.node.tokens)):
            digest = sha256(" ".join(words).encode()).hexdigest()[:12]
            return parts(f"lambda {digest}({{}})", list(value.parts()), value)
    why = value.why if isinstance(value, Opaque) else unread(site, "uses code that has changed, and is not followed")
    return Flat("_", (run.unknowns.new(why, REALS),))


def _is_unchanged(objects: Objects, words: Sequence[str]) -> bool:
    request = objects.run.request
    return (request.changed - request.skipped).isdisjoint(words)
