"""Symbols for new objects whose construction is not read."""

from __future__ import annotations

from collections.abc import Sequence

from checker.readers.code.behaviour.recorder import joined
from checker.readers.code.behaviour.symbols import Flat
from checker.readers.code.cpp.behaviour.calls import UnreadCalls
from checker.readers.code.cpp.behaviour.flattening import flatten
from checker.readers.code.cpp.behaviour.layouts import changes_in, type_name
from checker.readers.code.cpp.behaviour.objects import Objects
from checker.readers.code.cpp.behaviour.storage import Content
from checker.readers.code.cpp.machine import unread
from checker.readers.code.cpp.names.lookup import constructors
from checker.readers.code.cpp.numeric import INT64
from checker.readers.code.cpp.running.scalars import load
from checker.readers.code.cpp.running.special import classes_inside
from checker.readers.code.cpp.source.syntax import Node
from checker.readers.code.cpp.types import (
    Class,
    UnknownType,
    held_by_optional,
)
from checker.readers.code.cpp.values import NO_VALUE, Place, type_of
from checker.readers.code.values import Opaque, Value


class UnreadConstructors:
    def __init__(self, objects: Objects, calls: UnreadCalls) -> None:
        self._m, self._run, self._objects, self._calls = objects.m, objects.run, objects, calls

    def started(self, place: Place, start: Value, site: Node) -> bool:
        """A constructor may make something else of the symbol, but that is the same on both sides."""
        name = place.type.name if isinstance(place.type, Class) and constructors(self._m, place.type) else ""
        if not isinstance(type_of(start), UnknownType):
            return False
        held = load(self._m, start, site)
        if not isinstance(held, Place) or not self._objects.is_handle(held):
            return False
        if name in self._run.request.changed:
            self._objects.memory.fill(
                place, Opaque(unread(site, "may be built by a constructor that has changed"), (held,))
            )
            return True
        flat = flatten(self._objects, held, site, stable=False)
        is_itself = flat.shape in ("_", "*_") and not name
        symbol = flat.operands[0] if is_itself else self._run.view(joined(f"{name}({{}})", [flat]), site.text, site.at)
        self._objects.memory.fill(place, Content(symbol))
        return True

    def constructed(self, place: Place, handed: Sequence[Value], site: Node) -> None:
        classes = [it.name for it in classes_inside(self._m, place.type)]
        if changed := changes_in([*classes, "sizeof"], self._run.request.changed):
            why = unread(site, f"is built by a constructor that cannot be read, and `{changed[0]}` has changed")
            handed = [*handed, self._m.unknown(INT64, why)]
        assert isinstance(place.type, Class)
        handed = [*handed, *(it for it in place.type.arguments if isinstance(it, Value))]
        name = "::".join([*place.type.path[:-1], type_name(place.type)])
        made = self._calls.call(name, site, handed, place.type, is_discarded=False)
        assert isinstance(made, Place)
        self._objects.memory.fill(place, self._objects.memory.content(made))

    def empty(self, type_: UnknownType, site: Node) -> Value:
        """Each is an object of its own."""
        if changes_in([type_.name], self._run.request.changed):
            return self._m.unknown(type_, unread(site, "is of a type that cannot be read, and has changed"))
        if held_by_optional(type_):
            return NO_VALUE
        label = f"{type_.name}{{}}"
        made = self._run.unread_call(Flat(label), label, site.at, [], is_discarded=False)
        return self._objects.place(made.node, type_)
