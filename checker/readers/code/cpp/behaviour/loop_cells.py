"""What the reader of loops needs to know about the cells of C++ variables."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from dataclasses import replace

from checker.readers.code.behaviour.loops import NewSymbol
from checker.readers.code.behaviour.symbols import Flat
from checker.readers.code.cpp.behaviour.flattening import flatten
from checker.readers.code.cpp.behaviour.objects import Objects
from checker.readers.code.cpp.behaviour.storage import Content
from checker.readers.code.cpp.running.scalars import load
from checker.readers.code.cpp.source.syntax import Node
from checker.readers.code.cpp.types import (
    UNTYPED,
    arithmetic,
)
from checker.readers.code.cpp.values import (
    Num,
    Place,
    Pointer,
    Storage,
)
from checker.readers.code.store import Cell
from checker.readers.code.values import UNSET, Marker, Value, options
from checker.terms.expr import Expr


class LoopCells:
    """The `LoopValues`. `site` gives the expression that is being read."""

    def __init__(self, objects: Objects, site: Callable[[], Node]) -> None:
        self._objects, self._run, self._memory, self._site = objects, objects.run, objects.memory, site

    def flatten_cell(self, cell: Cell) -> Flat:
        held = self._run.read(*cell)
        is_storage = isinstance(cell[0], Storage) and isinstance(cell[1], tuple)
        if is_storage and any(it is UNSET for _, it in options(held)):
            held = self._memory.content(Place(cell[0], cell[1], UNTYPED))  # type: ignore[arg-type]
        return flatten(self._objects, held, self._site(), stable=False)

    def stand_in(self, cell: Cell, held: Sequence[Value], new_symbol: NewSymbol) -> Value:
        numbers = [it for it in held if isinstance(it, Num)]
        first = held[0] if held else None
        if numbers and all(isinstance(it, (Num, Marker, Content)) for it in held) and numbers[-1].domain:
            return numbers[-1].with_expr(new_symbol(numbers[-1].domain))
        if isinstance(first, Content) and all(
            isinstance(it, Content) and (it.whole, it.steps) == (first.whole, first.steps) for it in held
        ):
            return replace(first, version=new_symbol(None))
        if isinstance(first, Pointer) and first.offset and all(it.merge_key() == first.merge_key() for it in held):
            return replace(first, offset=new_symbol(None))
        return Content(new_symbol(None))

    def owner_of(self, cell: Cell) -> Expr | None:
        return self._objects.symbols.get(cell[0]) if isinstance(cell[0], Storage) else None

    def as_number(self, cell: Cell) -> Value:
        place = self._memory.written.get(cell)
        held = self._run.read(*cell)
        return load(self._objects.m, place, self._site()) if place and arithmetic(place.type) else held
