"""Variables as cells of the executor.

A variable has one cell for each scalar that was written in it. A part with no cell of its own has the content of the
nearest part around it, so one cell makes a whole array zero, or a whole object unread.
"""

from __future__ import annotations

from collections.abc import Iterable
from dataclasses import replace
from typing import cast

from checker.design.claims import Unread
from checker.readers.code.cpp.numeric import Numeric
from checker.readers.code.cpp.types import Class, PointerTo, Type, UnknownType
from checker.readers.code.cpp.values import BLANK, Closure, Overloads, Path, Place, Pointer, Storage
from checker.readers.code.executor import Executor
from checker.readers.code.values import UNSET, Marker, Opaque, Term, Value, options


class Memory:
    """`foreign` holds the objects that unread pointers point to: any two of them may be one.

    `escaped` holds the pointers that were turned into numbers or stored in something unread, so that anything unread
    may lead to them.
    """

    def __init__(self, run: Executor) -> None:
        self._run = run
        self.globals: list[Place] = []
        self.globals_spoiled: Unread | None = None
        self.foreign: dict[Storage, Place] = {}
        self.escaped: list[Value] = []

    def new(self, type_: Type, temporary: bool = False) -> Place:
        whole = type_ if isinstance(type_, Class) else None
        return Place(self._run.create(Storage()), (), type_, temporary=temporary, whole=whole)

    def content(self, place: Place) -> Value:
        """`BLANK` on the paths that gave it no value."""
        return self._content(place.storage, place.path)

    def _content(self, storage: Storage, path: Path) -> Value:
        def around() -> Value:
            return self._content(storage, path[:-1]) if path else BLANK

        value = self._run.read(storage, path)
        if all(option is not UNSET for _, option in options(value)):
            return value
        return self._run.each(value, lambda option: around() if option is UNSET else option)

    def write(self, place: Place, value: Value) -> None:
        self._run.write(place.storage, place.path, value)

    def fill(self, place: Place, value: Value) -> None:
        """Give the place and all of its parts one content."""
        for path in (*self._inside(place), place.path):
            self._run.write(place.storage, path, value)

    def copy(self, target: Place, source: Place) -> None:
        paths = (source.path, *self._inside(source))
        cells = [(path[len(source.path) :], self._content(source.storage, path)) for path in paths]
        self._run.step(len(cells))
        self.fill(target, cells[0][1])
        for rest, value in cells[1:]:
            self._run.write(target.storage, (*target.path, *rest), value)

    def _inside(self, place: Place) -> list[Path]:
        if isinstance(place.type, Numeric):
            return []
        self._run.step(len(place.storage.keys) // 16)
        depth = len(place.path)
        paths = cast(dict[Path, object], {**place.storage.initial, **place.storage.keys})
        return [path for path in paths if len(path) > depth and path[:depth] == place.path]

    def spoil(self, values: Iterable[Value], why: Unread) -> None:
        """Make unread all that code which is handed the values could write."""
        places, links = self._reach(values)
        if any(isinstance(link, Closure | Overloads) for link in links):
            self.globals_spoiled = self.globals_spoiled or why
        unread = Opaque(why, links, spoiled=True)
        for place in places:
            if not place.const:
                self.fill(place, unread)

    def reaches_a_number(self, value: Value) -> bool:
        """Whether an unread pointer could point to a variable whose content is followed."""
        places, _ = self._reach([value])
        return any(not isinstance(it.type, UnknownType | PointerTo) and it.storage not in self.foreign for it in places)

    def _reach(self, values: Iterable[Value]) -> tuple[list[Place], tuple[Value, ...]]:
        """The places that can be reached, and the pointers and functions that may then be stored in any of them."""
        places: dict[object, Place] = {}
        links: list[Value] = []
        pending, seen = list(values), set()
        while pending:
            value = pending.pop()
            if value in seen or isinstance(value, Term | Marker):
                continue
            seen.add(value)
            self._run.step()
            pending += value.parts()
            if isinstance(value, Pointer | Closure | Overloads):
                links.append(value)
            if isinstance(value, Closure | Overloads):
                pending += self.globals
            elif isinstance(value, Opaque):
                links += [part for part in value.reaches if isinstance(part, Place) and part not in links]
                pending += [*self.foreign.values(), *self.escaped]
            elif isinstance(value, Place) and places.setdefault(value.merge_key(), value) is value:
                held = [self._run.read(value.storage, path) for path in self._inside(value)]
                pending += [self.content(value), *held]
        return list(places.values()), tuple(links)

    def overwrite_aliases(self, place: Place, why: Unread) -> None:
        """Before a write to a foreign object, make unread whatever may be the same storage."""
        if place.storage in self.foreign:
            others = [other for storage, other in self.foreign.items() if storage is not place.storage]
            for other in others:
                self.fill(replace(other, path=()), Opaque(why, spoiled=True))
