"""The elements of an array at an index that depends on the inputs."""

from __future__ import annotations

from dataclasses import replace

from checker.readers.code.behaviour.recorder import joined
from checker.readers.code.behaviour.result import Channel
from checker.readers.code.behaviour.symbols import Flat
from checker.readers.code.cpp.behaviour.flattening import flatten
from checker.readers.code.cpp.behaviour.objects import Objects
from checker.readers.code.cpp.behaviour.outputs import leaves
from checker.readers.code.cpp.behaviour.storage import Content, domain_of, spelled
from checker.readers.code.cpp.numeric import INT64, UINT64
from checker.readers.code.cpp.running.access import LENGTH
from checker.readers.code.cpp.source.syntax import Node
from checker.readers.code.cpp.types import (
    Array,
    Type,
)
from checker.readers.code.cpp.values import Num, Place, Storage
from checker.readers.code.values import UNSET
from checker.terms.expr import Expr


class OpenElements:
    def __init__(self, objects: Objects) -> None:
        self._objects, self._run = objects, objects.run
        self._elements: dict[Storage, tuple[Place, Expr, Place]] = {}

    def element(self, array: Place, index: Expr, type_: Type, site: Node) -> Place:
        """A copy of an element whose index is open. A write to it counts as an unread call that stores it."""
        flat = joined("item({})", [flatten(self._objects, array, site, stable=False), Flat("_", (index,))])
        copy = self._objects.memory.new(type_, destructor_handled=True)
        written = site.get("indices") or site.get("arguments")
        label = f"{self._label(array)}[{written.named[0].text if written and written.named else '…'}]"
        self._run.write(copy.storage, (), Content(self._run.view(flat, label, site.at, domain_of(type_))))
        self._objects.volatiles.mark([copy] * self._objects.volatiles.covers(array))
        self._elements[copy.storage] = array, index, copy
        return replace(copy, const=array.const, origin=site)

    def _label(self, array: Place) -> str:
        """Its path from an input. The code may reach two arrays by one name, as through an `operator[]`."""
        if array.storage in self._elements:
            return f"{self._label(self._elements[array.storage][0])}[…]{spelled(array.path)}"
        if array.storage in self._objects.symbols:
            return self._objects.label(array)
        return array.origin.text if array.origin else "an array"

    def wrote(self, place: Place, site: Node) -> None:
        if place.storage not in self._elements:
            return
        (array, index, copy), run = self._elements[place.storage], self._run
        operands = [array, Num(index, INT64), copy]
        flat = joined("[]=({})", (flatten(self._objects, it, site, stable=False) for it in operands))
        made = run.unread_call(flat, site.text, site.at, [], is_discarded=True)
        if array.storage in self._objects.symbols or array.storage in self._elements:
            name = f"{self._label(array)}[…]{spelled(place.path)}"
            run.emit(Channel.HANDED, f"the index of {name}", index, site.at)
            for leaf in leaves(self._objects.m, self._objects, name, place, site):
                run.emit(Channel.HANDED, leaf.path, leaf.value, site.at)
        self._replace_elements(array, made.node)

    def _replace_elements(self, array: Place, call: Expr) -> None:
        """After a write at an open index, every element is a part of that write's symbol."""
        for path in self._objects.memory.cells_in(array):
            if path[len(array.path)] is not LENGTH:
                self._run.write(array.storage, path, UNSET)
        if isinstance(array.type, Array) and array.type.template == "vector":
            size = array.part(LENGTH, UINT64)
            self._run.write(size.storage, size.path, self._objects.memory.content(size))
        self._run.write(array.storage, array.path, Content(call))
