"""Run the destructors of a block's objects on every way out of the block."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace

from checker.readers.code.cpp.machine import Machine
from checker.readers.code.cpp.names.written_types import entity_type
from checker.readers.code.cpp.running.dispatch import call_functions
from checker.readers.code.cpp.running.special import acts_when_destroyed, own_destructor
from checker.readers.code.cpp.running.unreadable import unreadable_call
from checker.readers.code.cpp.source.syntax import Node
from checker.readers.code.cpp.types import Array, Class, Map, Tuple
from checker.readers.code.cpp.values import Overloads, Place
from checker.readers.code.executor import Arrival
from checker.readers.code.values import Value


def has_destructor(m: Machine, value: Value) -> bool:
    return isinstance(value, Place) and value.storage.destructor_handled and any(_destructors(m, value))


def _destructors(m: Machine, place: Value) -> Iterator[tuple[Place, Value | None]]:
    """Those of the object and its parts that are not empty, in the order in which they run. None is a container's."""
    if not isinstance(place, Place):
        return
    type_ = place.type
    if place.storage.is_owner:
        yield place, None
    elif isinstance(type_, Tuple | Map) or (isinstance(type_, Array) and type_.template == "vector"):
        if acts_when_destroyed(m, type_):
            yield place, None
    elif isinstance(type_, Array) and acts_when_destroyed(m, type_):
        for index in reversed(range(type_.length or 0)):
            yield from _destructors(m, place.part(index, type_.element))
    for owner in reversed(type_.lineage) if isinstance(type_, Class) else ():
        if declared := own_destructor(m, owner):
            yield replace(place, type=owner, whole=owner, const=False), m.realize(declared, None)
        for field in reversed(owner.fields):
            yield from _destructors(m, place.part(field, entity_type(m, field)))


def until_destroyed(m: Machine, objects: Sequence[Value], action: Callable[[], None], site: Node) -> None:
    def destroy(arrival: Arrival) -> None:
        for this, destructor in (pair for place in reversed(objects) for pair in _destructors(m, place)):
            if isinstance(destructor, Overloads):
                call_functions(m, destructor, [], site, this, by_object=False)
            elif not (m.symbols and m.symbols.destroyed(this, site)):
                unreadable_call(m, site, [this, destructor or Overloads(())])
        if arrival.label:
            m.run.leave(arrival.label, arrival.value)

    m.run.intercept(action, destroy)
