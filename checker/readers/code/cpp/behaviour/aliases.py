"""Writes to an object that has several names: copies of one whose type is not known, casts, and kept pointers."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Hashable, Sequence

from checker.readers.code.behaviour.recorder import Recorder, joined
from checker.readers.code.behaviour.symbols import Flat
from checker.readers.code.cpp.behaviour.flattening import flatten
from checker.readers.code.cpp.behaviour.hand_over import hand_over
from checker.readers.code.cpp.behaviour.objects import Objects
from checker.readers.code.cpp.behaviour.storage import SymbolicMemory
from checker.readers.code.cpp.running.scalars import load
from checker.readers.code.cpp.source.syntax import Node
from checker.readers.code.cpp.types import UnknownType
from checker.readers.code.cpp.values import Closure, Num, Place, Pointer, Storage
from checker.readers.code.store import Cell
from checker.readers.code.values import Value, options


class Aliases:
    """A copy of a handle shares its storage, as a pointer would, but may be an object of its own. So what is done to
    a handle is only the same on both sides if it is done through the same one of as many copies.
    """

    def __init__(self, run: Recorder, memory: SymbolicMemory, objects: Objects) -> None:
        self._run, self._memory, self._objects = run, memory, objects
        self._holders: defaultdict[Storage, list[Cell]] = defaultdict(list)
        self._copy_used: dict[Storage, str] = {}
        self._lent: defaultdict[Storage, dict[Hashable, Value]] = defaultdict(dict)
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

    def may_change(self, values: Sequence[Value], site: Node) -> None:
        """Note the names through which an unread call gets objects of unknown type."""
        objects = self._objects
        for _, value in (option for it in values for option in options(it)):
            place = value.target if isinstance(value, Pointer) else value
            if isinstance(place, Place) and isinstance(place.type, UnknownType) and not place.const:
                for _, held in options(load(objects.m, place, site)):
                    if isinstance(held, Place) and objects.is_handle(held):
                        objects.copies.change(held)

    def overlap(self, one: Storage, other: Storage) -> None:
        """Note that two storages are the same memory, seen as different types."""
        group = self._overlapping.setdefault(one, [one])
        group += [other] * (other not in group)
        self._overlapping[other] = group

    def overlapping(self, place: Place) -> list[Place]:
        """The other views of its memory."""
        others = (it for it in self._overlapping.get(place.storage, ()) if it is not place.storage)
        return [self._objects.place(self._objects.symbols[it]) for it in others]

    def lend(self, keeper: Value, values: Sequence[Value]) -> None:
        """Note the pointers and lambdas that an unread method or constructor got, as its object may keep them."""
        if isinstance(keeper, Place) and keeper.storage in self._objects.symbols:
            for value in (it for it in values if isinstance(it, Closure) or self._points_to_a_variable(it)):
                self._lent[keeper.storage][value.merge_key()] = value

    def _points_to_a_variable(self, value: Value) -> bool:
        target = value.target if isinstance(value, Pointer) else None
        return target is not None and target.storage not in self._objects.symbols

    def kept_by(self, values: Sequence[Value]) -> list[Value]:
        places = self._memory.reach(values) if self._lent else ()
        return [value for it in places for value in self._lent.get(it.storage, {}).values()]

    def wrote(self, place: Place, site: Node) -> None:
        run, objects, cell = self._run, self._objects, (place.storage, place.path)
        if isinstance(place.type, UnknownType) and objects.is_handle(held := run.read(*cell)):
            assert isinstance(held, Place)
            run.write(*cell, objects.copied(held))
            self._holders[held.storage] += [cell] * (cell not in self._holders[held.storage])
        if place.storage in objects.symbols:
            objects.copies.change(place)
        if place.path and (which := self.copy_used(place)):
            run.write(*cell, run.each(run.read(*cell), lambda it: self._as_stored(it, which, site)))
        if (symbol := objects.symbols.get(place.storage)) and objects.owners(symbol):
            # A later call on an owner may see the store, so the two must keep their order.
            run.unread_call(Flat("a store", (symbol,)), site.text, site.at, run.root_of(symbol), is_discarded=True)
        if others := self.overlapping(place):
            flat = joined("overwritten by {}", [flatten(objects, objects.place(objects.symbols[place.storage]), site)])
            hand_over(objects, others, run.view(flat, site.text, site.at), site)

    def _as_stored(self, value: Value, which: str, site: Node) -> Value:
        if (symbol := self._objects.symbol_of(value, site)) is None:
            return value
        domain = value.domain if isinstance(value, Num) else None
        stored = self._run.view(Flat(f"stored{which}", (symbol,)), site.text, site.at, domain, usual=symbol)
        if isinstance(value, Num):
            return value.with_expr(stored)
        return self._objects.place(stored) if isinstance(value, Place) else value
