"""Take apart what a C++ function returns or stores into numbers, Booleans and strings, each named by its path."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import replace

from checker.readers.code.behaviour.recorder import Leaf, Recorder, merged_leaves
from checker.readers.code.behaviour.result import Effect
from checker.readers.code.cpp.behaviour.flattening import flatten
from checker.readers.code.cpp.behaviour.objects import Objects
from checker.readers.code.cpp.behaviour.storage import Content, SymbolicMemory, spelled
from checker.readers.code.cpp.machine import Machine
from checker.readers.code.cpp.names.written_types import entity_type
from checker.readers.code.cpp.numeric import UINT64
from checker.readers.code.cpp.running.access import LENGTH, length_of
from checker.readers.code.cpp.running.scalars import load
from checker.readers.code.cpp.source.syntax import Node
from checker.readers.code.cpp.types import Array, Class, Compound, ReferenceTo, Tuple
from checker.readers.code.cpp.values import BLANK, Num, Place, Text
from checker.readers.code.values import Marker, Value, options
from checker.terms.expr import FALSE, TRUE, Expr, Op, all_of, any_of, apply, ite, negate
from checker.terms.facts import bounds

MAX_ELEMENTS = 32


def leaves(m: Machine, objects: Objects, path: str, value: Value, site: Node) -> list[Leaf]:
    """What cannot be taken apart, such as a pointer, is one symbol."""
    return merged_leaves(_leaves(m, objects, path, value, site, TRUE))


def in_order_of_writing(m: Machine, stores: Sequence[Effect]) -> list[Effect]:
    """Two calls spelled alike may give two objects, so their stores share a path. The first output has the first store
    that an input leads to, whichever branch makes it.
    """
    outputs = list(stores[:1])
    for store in stores[1:]:
        left = store.written
        for place, it in enumerate(outputs):
            taken, left = all_of(left, negate(it.written)), m.run.decide(all_of(left, it.written))
            given = any_of(it.given, all_of(taken, store.given))
            outputs[place] = replace(
                it, value=ite(taken, store.value, it.value), given=given, written=any_of(it.written, taken)
            )
        if left is not FALSE:
            outputs.append(replace(store, path=f"{store.path} #{len(outputs) + 1}", given=left, written=left))
    return outputs


def _leaves(m: Machine, objects: Objects, path: str, value: Value, site: Node, given: Expr) -> Iterator[Leaf]:
    run = m.run
    assert isinstance(run, Recorder)
    for condition, one in options(value):
        here = all_of(given, condition)
        if isinstance(one, (Num, Text)):
            yield Leaf(path, one.expr, here, isinstance(one, Text))
        elif isinstance(one, Marker):
            continue
        elif isinstance(one, Place) and not isinstance(one.type, Compound) and not objects.is_handle(one):
            for test, held in options(m.memory.content(one)):
                if held is not BLANK:
                    typed = objects.typed(held, one.type, site) or (
                        load(m, one, site) if isinstance(held, Marker) else held
                    )
                    yield from _leaves(m, objects, path, typed, site, all_of(here, test))
        elif isinstance(one, Place) and (parts := _parts(m, one, site)) is not None:
            for part, present in parts:
                yield from _leaves(m, objects, path + spelled(part.path[-1:]), part, site, all_of(here, present))
        else:
            flat = flatten(objects, one, site, stable=False)
            usual = flat.operands[0] if flat.shape in ("&_", "*_") else None
            whole = flat.operands[0] if flat.shape == "_" else run.view(flat, path, site.at, usual=usual)
            if usual and (symbol := run.symbol_of(whole)):
                symbol.doubt = "which is an object on one side, and may be a pointer to it on the other"
            yield Leaf(path, whole, here)


def _parts(m: Machine, place: Place, site: Node) -> list[tuple[Place, Expr]] | None:
    """The fields or elements, each with the condition that it is there."""
    type_, memory = place.type, m.memory
    assert isinstance(memory, SymbolicMemory)
    if isinstance(memory.content(place), Content) and not isinstance(type_, Class) and not memory.cells_in(place):
        return None
    if isinstance(type_, Tuple):
        return [(place.part(*it), TRUE) for it in enumerate(type_.parts) if not isinstance(it[1], ReferenceTo)]
    if isinstance(type_, Class) and not type_.is_open:
        fields = ((it, entity_type(m, it)) for owner in type_.lineage for it in owner.fields)
        return [(place.part(*it), TRUE) for it in fields if not isinstance(it[1], ReferenceTo)]
    length = length_of(m, place, site) if isinstance(type_, Array) else None
    if not isinstance(type_, Array) or length is None or bounds(length).high > MAX_ELEMENTS:
        return None
    elements = [
        (place.part(index, type_.element), apply(Op.GT, length, index)) for index in range(int(bounds(length).high))
    ]
    size = [(place.part(LENGTH, UINT64), TRUE)] * (type_.template == "vector")
    return [*size, *((part, m.run.decide(present)) for part, present in elements)]
