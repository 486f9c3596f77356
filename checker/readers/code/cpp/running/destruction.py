"""Destructors, which run on every way out of a block."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence

from checker.readers.code.cpp.machine import Machine
from checker.readers.code.cpp.names.index import held_by
from checker.readers.code.cpp.names.lookup import member
from checker.readers.code.cpp.names.written_types import entity_type
from checker.readers.code.cpp.running.dispatch import call_functions
from checker.readers.code.cpp.running.unreadable import unreadable_call
from checker.readers.code.cpp.source.syntax import Node
from checker.readers.code.cpp.types import Array, Class
from checker.readers.code.cpp.values import Overloads, Place
from checker.readers.code.executor import Arrival
from checker.readers.code.values import Value


def has_destructor(m: Machine, value: Value) -> bool:
    return any(_destructors(m, value))


def _destructors(m: Machine, place: Value) -> Iterator[tuple[Place, Value]]:
    """Those of the object and its parts that are not empty, in the order in which they run."""
    if not isinstance(place, Place):
        return
    type_ = place.type
    if (
        isinstance(type_, Array)
        and isinstance(type_.element, Class)
        and has_destructor(m, place.part(0, type_.element))
    ):
        for index in reversed(range(type_.length or 0)):
            yield from _destructors(m, place.part(index, type_.element))
    for owner in reversed(type_.lineage) if isinstance(type_, Class) else ():
        declared = member(m, owner, f"~{owner.name}") or []
        if any(entity.why or ((body := entity.node.get("body")) and held_by(body)) for entity in declared):
            yield place, m.realize(declared, None)
        for field in reversed(owner.fields):
            yield from _destructors(m, place.part(field, entity_type(m, field)))


def until_destroyed(m: Machine, objects: Sequence[Value], action: Callable[[], None], site: Node) -> None:
    def destroy(arrival: Arrival) -> None:
        for this, destructor in (pair for place in reversed(objects) for pair in _destructors(m, place)):
            if isinstance(destructor, Overloads):
                call_functions(m, destructor, [], site, this, by_object=False)
            else:
                unreadable_call(m, site, [this, destructor])
        if arrival.label:
            m.run.leave(arrival.label, arrival.value)

    m.run.intercept(action, destroy)
