"""Writes to an object that has several names: the copies of one whose type is not known, and casts of a pointer."""

from __future__ import annotations

from collections import defaultdict

from checker.readers.code.behaviour.recorder import Recorder, joined
from checker.readers.code.behaviour.symbols import Flat
from checker.readers.code.cpp.behaviour.objects import Objects, SymbolicMemory
from checker.readers.code.cpp.source.syntax import Node
from checker.readers.code.cpp.types import UnknownType
from checker.readers.code.cpp.values import Num, Place, Storage
from checker.readers.code.store import Cell
from checker.readers.code.values import Value


class Aliases:
    """A copy of a handle shares its storage, as a pointer would, but may be an object of its own. So what is done to
    a handle is only the same on both sides if it is done through the same one of as many copies.
    """

    def __init__(self, run: Recorder, memory: SymbolicMemory, objects: Objects) -> None:
        self._run, self._memory, self._objects = run, memory, objects
        self._holders: defaultdict[Storage, list[Cell]] = defaultdict(list)
        self._copy_used: dict[Storage, str] = {}
        self._overlapping: dict[Storage, list[Storage]] = {}

    def reached(self, handle: Place, through: Value, site: Node) -> None:
        """Note through which variable the code at `site` names a part of the handle."""
        access = site.get("function") or site
        if access.kind in ("field_expression", "subscript_expression"):
            is_pointer = access.kind == "field_expression" and access["operator"].text == "->"
            holders = [] if is_pointer else self._holders[handle.storage]
            cell = (through.storage, through.path) if isinstance(through, Place) else None
            number = holders.index(cell) + 1 if cell in holders else 0
            self._copy_used[handle.storage] = f" through copy {number} of {len(holders)}" * bool(holders)

    def copy_used(self, value: Value) -> str:
        """Words that tell the copy that was last named from the others. Empty if there are none."""
        return self._copy_used.get(value.storage, "") if isinstance(value, Place) else ""

    def overlap(self, one: Storage, other: Storage) -> None:
        """Note that two storages are the same memory, seen as different types."""
        group = self._overlapping.setdefault(one, [one])
        group += [other] * (other not in group)
        self._overlapping[other] = group

    def overlapping(self, place: Place) -> list[Place]:
        """The other views of its memory."""
        others = (it for it in self._overlapping.get(place.storage, ()) if it is not place.storage)
        return [self._objects.place(self._objects.symbols[it]) for it in others]

    def wrote(self, place: Place, site: Node) -> None:
        run, objects, cell = self._run, self._objects, (place.storage, place.path)
        if isinstance(place.type, UnknownType) and objects.is_handle(held := run.read(*cell)):
            assert isinstance(held, Place)
            self._holders[held.storage] += [cell] * (cell not in self._holders[held.storage])
        if place.path and (which := self.copy_used(place)):
            run.write(*cell, run.each(run.read(*cell), lambda it: self._as_stored(it, which, site)))
        if others := self.overlapping(place):
            flat = joined("overwritten by {}", [objects.flatten(objects.place(objects.symbols[place.storage]), site)])
            objects.hand_over(others, run.view(flat, site.text, site.at), site)

    def _as_stored(self, value: Value, which: str, site: Node) -> Value:
        if (symbol := self._objects.symbol_of(value, site)) is None:
            return value
        domain = value.domain if isinstance(value, Num) else None
        stored = self._run.view(Flat(f"stored{which}", (symbol,)), site.text, site.at, domain, usual=symbol)
        if isinstance(value, Num):
            return value.with_expr(stored)
        return self._objects.place(stored) if isinstance(value, Place) else value
