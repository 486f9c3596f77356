"""Store C++ variables in the executor's cells, and havoc what unread code could reach through pointers.

A variable has one cell for each scalar that was written in it. A part with no cell of its own has the content of the
nearest part around it, so one cell makes a whole array zero, or a whole object unread.
"""

from __future__ import annotations

from collections.abc import Callable, Hashable, Iterable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field, replace
from itertools import filterfalse
from typing import cast

from checker.design.claims import Unread
from checker.readers.code.allowance import HAVOCKED_CELL
from checker.readers.code.cpp.numeric import Numeric
from checker.readers.code.cpp.scopes import DeclarationKind, Entity
from checker.readers.code.cpp.types import Array, Class, PointerTo, Type, UnknownType
from checker.readers.code.cpp.values import BLANK, Closure, GivenCell, Overloads, Path, Place, Pointer, Storage
from checker.readers.code.executor import Executor
from checker.readers.code.store import BORN
from checker.readers.code.values import UNSET, Marker, Opaque, Primitive, Value, options
from checker.terms.location import Location

Cell = tuple[Storage, Path]
# What unread code leaves in a given place, from what was there before. None leaves it unread.
Leaves = Callable[[GivenCell, Value], Value | None]


@dataclass
class AccessSet:
    """The cells that an operand touches. `havocked` are those that unread code in it may write.

    `passed` is the place that the operand itself names, which a parameter may copy at any time.
    """

    read: set[Cell] = field(default_factory=set)
    written: set[Cell] = field(default_factory=set)
    havocked: set[Cell] = field(default_factory=set)
    passed: set[Cell] = field(default_factory=set)


class Memory:
    """`foreign` holds the objects that unread pointers point to: any two of them may be one.

    `escaped` holds the pointers that were turned into numbers or stored in something unread, so that anything unread
    may lead to them. `retained` holds what was handed to functions in the project's other files, which may keep it.
    `lasting` holds the storage that was made before `main`.
    """

    def __init__(self, run: Executor) -> None:
        self._run = run
        self.globals: list[Place] = []
        self.globals_havocked: Unread | None = None
        self.globals_unsteady: Unread | None = None
        self.foreign: dict[Storage, Place] = {}
        self.lasting: set[object] = set()
        self.escaped: list[Value] = []
        self.retained: dict[Hashable, Value] = {}
        self.given_reads = 0
        self._accesses: AccessSet | None = None

    def new(self, type_: Type, temporary: bool = False, destructor_handled: bool = False) -> Place:
        whole = type_ if isinstance(type_, Class) else None
        return Place(self._run.create(Storage(destructor_handled)), (), type_, temporary=temporary, whole=whole)

    def content(self, place: Place) -> Value:
        """What the place holds. That is `BLANK` on the paths that gave it no value."""
        return self._content(place.storage, place.path)

    def _content(self, storage: Storage, path: Path) -> Value:
        held = self._written(storage, path)
        if self._accesses and held is not BLANK and not isinstance(held, Opaque):
            self._accesses.read.add((storage, path))
        return Opaque(storage.unsteady, (held,), havocked=True) if storage.unsteady else held

    def _written(self, storage: Storage, path: Path) -> Value:
        def around() -> Value:
            return self._written(storage, path[:-1]) if path else BLANK

        value = self._run.read(storage, path)
        if all(option is not UNSET for _, option in options(value)):
            return value
        return self._run.each(value, lambda option: around() if option is UNSET else option)

    def version(self, place: Place) -> list[Value]:
        """A value that stays equal until the place is written."""
        return [self._run.read(place.storage, place.path[:depth]) for depth in range(len(place.path) + 1)]

    def write(self, place: Place, value: Value) -> None:
        if self._accesses:
            self._accesses.written.add((place.storage, place.path))
        self._run.write(place.storage, place.path, value)

    def fill(self, place: Place, value: Value) -> None:
        """Give the place and all of its parts one content."""
        if self._accesses:
            self._accesses.written.add((place.storage, place.path))
        self._fill(place, value)

    def _fill(self, place: Place, value: Value) -> None:
        if place.storage.unsteady:
            self.escaped += [it for _, it in options(value) if isinstance(it, Pointer | Closure)]
        for path in (*self._inside(place), place.path):
            self._run.write(place.storage, path, value)

    def copy(self, target: Place, source: Place) -> None:
        for cell in self.given_in(source):
            self.note_read(cell)
        paths = (source.path, *self._inside(source))
        cells = [(path[len(source.path) :], self._content(source.storage, path)) for path in paths]
        self._run.step(len(cells))
        self.fill(target, cells[0][1])
        for rest, value in cells[1:]:
            self._run.write(target.storage, (*target.path, *rest), value)

    def relocate(self, target: Place, source: Place, why: Unread) -> None:
        """Model an elided copy, where the two are one object. A pointer into the source is not followed."""
        self.copy(target, source)
        for path in self._inside(target):
            held = self._run.read(target.storage, path)
            if any(_names(it, source.storage) for _, it in options(held)):
                self._run.write(target.storage, path, Opaque(why, (held, target), havocked=True))

    def has_equal_elements(self, array: Place) -> bool:
        """Whether no element has a cell of its own, so that all have the content of the whole."""
        depth, storage = len(array.path), array.storage
        return not storage.given and not any(isinstance(path[depth], int) for path in self._inside(array))

    def _inside(self, place: Place) -> list[Path]:
        if isinstance(place.type, Numeric):
            return []
        self._run.step(len(place.storage.keys) // 16)
        depth = len(place.path)
        paths = cast(dict[Path, object], {**place.storage.initial, **place.storage.keys})
        return [path for path in paths if len(path) > depth and path[:depth] == place.path]

    def havoc(self, values: Iterable[Value], why: Unread, leaves: Leaves | None = None) -> None:
        """Make unread all that code could write if handed the values. `leaves` says what stays in given places."""
        places, links = self._reach(values)
        cells = [cell for place in places if not place.const for cell in self.given_in(place)] if leaves else []
        before = {cell: self._written(cell.place.storage, cell.place.path) for cell in cells}
        if any(isinstance(link, Closure | Overloads) for link in links):
            self.globals_havocked = self.globals_havocked or why
        unread = Opaque(why, links, havocked=True)
        for place in places:
            if not place.const:
                self._fill(place, unread)
                if self._accesses:
                    self._accesses.havocked.add((place.storage, place.path))
                place.storage.unsteady = why if place.storage.is_shared else place.storage.unsteady
            for path in filter(_is_mutable, self._inside(place) if place.const else ()):
                self._run.write(place.storage, path, unread)
        for cell, held in before.items():
            if leaves and (left := leaves(cell, held)):
                self._run.write(cell.place.storage, cell.place.path, left)

    def unsettle(self, values: Iterable[Value], why: Unread) -> None:
        """Like `havoc`, but for good, because the code that gets the values runs at an unknown time."""
        places, links = self._reach(values)
        if any(isinstance(link, Closure | Overloads) for link in links):
            self.globals_unsteady = self.globals_unsteady or why
        for place in places:
            if not place.const:
                place.storage.unsteady = place.storage.unsteady or why

    def reaches_a_number(self, value: Value) -> bool:
        """Whether an unread pointer could point to a variable whose content is followed."""
        places, _ = self._reach([value])
        return any(not isinstance(it.type, UnknownType | PointerTo) and it.storage not in self.foreign for it in places)

    def cells_behind(self, value: Value) -> dict[Cell, Value]:
        """What is written in all that can be reached from the value."""
        cells = ((place.storage, path) for place in self._reach([value])[0] for path in self._inside(place))
        return {cell: self._run.read(*cell) for cell in cells}

    def _reach(self, values: Iterable[Value]) -> tuple[list[Place], tuple[Value, ...]]:
        """The places that can be reached, and the pointers and functions that may then be stored in any of them."""
        places: dict[object, Place] = {}
        links: list[Value] = []
        pending, seen = list(values), set()
        while pending:
            value = pending.pop()
            if value in seen or isinstance(value, (Primitive, Marker)) or self._was_undone(value):
                continue
            seen.add(value)
            self._run.step()
            self._run.allowance.charge(HAVOCKED_CELL)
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
                pending += [self._written(value.storage, value.path), *held]
                pending += self.stand_ins_in(value)
                pending += [value.storage.stands_for] if value.storage.stands_for else []
                pending += [Overloads(())] if _leads_to_globals(value.whole or value.type) else []
        return list(places.values()), tuple(links)

    def _was_undone(self, value: Value) -> bool:
        """Whether it is a foreign object that this path never made. Each trial of a loop's body leaves one behind."""
        if not isinstance(value, Place) or value.storage not in self.foreign or value.storage in self.lasting:
            return False
        return self._run.read(value.storage, BORN) is UNSET

    def overwrite_aliases(self, place: Place, why: Unread) -> None:
        """Before a write to a foreign object, make unread whatever may be the same storage."""
        if place.storage in self.foreign:
            others = [other for storage, other in self.foreign.items() if storage is not place.storage]
            for other in filterfalse(self._was_undone, others):
                apart = [cell.place for path, cell in other.storage.given.items() if path[-1:] != place.path[-1:]]
                kept = [(part, self._written(part.storage, part.path)) for part in apart]
                self.fill(replace(other, path=()), Opaque(why, havocked=True))
                for part, held in kept:
                    self.write(part, held)

    @contextmanager
    def recording(self, is_apart: bool = False) -> Iterator[AccessSet]:
        """Note every cell that is touched inside the block. If it `is_apart`, the blocks around it are not told."""
        outer, own = self._accesses, AccessSet()
        self._accesses = own
        try:
            yield own
        finally:
            self._accesses = outer
            if outer and not is_apart:
                outer.read |= own.read
                outer.written |= own.written
                outer.havocked |= own.havocked

    # Places that `given` sets

    def given_in(self, place: Place) -> list[GivenCell]:
        """The cells that `given` sets in the place itself, and not behind a pointer in it."""
        storage = place.storage
        cells = [cell for path, cell in storage.given.items() if _is_in(path, place)]
        fields = (
            it for path, it in storage.stand_ins.items() if _is_in(path[:-1], place) and isinstance(path[-1], str)
        )
        return [*cells, *(cell for part in fields for cell in self.given_in(part))]

    def stand_ins_in(self, place: Place) -> list[Place]:
        return [
            replace(part, const=place.const and isinstance(path[-1], str))
            for path, part in place.storage.stand_ins.items()
            if _is_in(path[:-1], place)
        ]

    def note_read(self, cell: GivenCell) -> None:
        self.given_reads += 1
        cell.last_read = self.given_reads
        cell.note_use()

    def read_given(self, place: Place, at: Location, is_typing: bool) -> Value:
        """The content of a given place. Until it is first assigned, that is the given value."""
        cell = place.storage.given[place.path]
        if not is_typing:
            self.note_read(cell)
        return self._run.each(self.content(place), lambda it: cell.with_width(cell.value if it is BLANK else it, at))

    def copy_stand_ins(self, target: Place, source: Place) -> None:
        """A copy of a pointer leads to the same stand-in, and a copy of a field is a new one."""
        for path, part in list(source.storage.stand_ins.items()):
            own = (*target.path, *path[len(source.path) :])
            if _is_in(path[:-1], source) and own not in target.storage.stand_ins:
                target.storage.borrowed.add(own)
                target.storage.stand_ins[own] = part if isinstance(path[-1], int) else self._twin(part)

    def _twin(self, part: Place) -> Place:
        twin = self.new(part.type, destructor_handled=True)
        twin.storage.is_stand_in, twin.storage.stands_for = True, part.storage.stands_for
        self.copy(twin, part)
        self.copy_stand_ins(twin, part)
        for path, cell in part.storage.given.items():
            twin.storage.given[path] = replace(cell, place=replace(cell.place, storage=twin.storage), is_building=False)
        return twin

    def drop_stand_ins(self, place: Place, has_moved: bool = False) -> None:
        """After a write to the place, forget the stand-ins that it had from another, or all if it `has_moved`."""
        storage = place.storage
        for path in [path for path in storage.stand_ins if _is_in(path[:-1], place)]:
            if has_moved or path in storage.borrowed:
                del storage.stand_ins[path]


def _is_in(path: Path, place: Place) -> bool:
    return path[: len(place.path)] == place.path


def _names(value: Value, storage: Storage) -> bool:
    parts = value.parts() if isinstance(value, Pointer | Closure) else ()
    return any(isinstance(part, Place) and part.storage is storage for part in parts)


def _is_mutable(path: Path) -> bool:
    return any(isinstance(key, Entity) and key.node.says("mutable") for key in path)


def _leads_to_globals(type_: Type) -> bool:
    """Whether code that is handed such an object can run the project's methods, or change a static member."""
    if isinstance(type_, Array) and isinstance(type_.element, Class):
        # The standard algorithms and containers construct, assign and compare elements.
        words = [(owner.name, str(word)) for owner in type_.element.lineage for word in owner.entities]
        return any(word == name or word.startswith(("operator", "~")) for name, word in words)
    lineage = type_.lineage if isinstance(type_, Class) else []
    members = (it for owner in lineage for found in owner.entities.values() for it in found)
    return any(
        (it.kind is DeclarationKind.VARIABLE and not it.declared.is_const)
        or it.word == "operator()"
        or (it.node.says("virtual", "override") and not it.word.startswith("~"))
        for it in members
    )
