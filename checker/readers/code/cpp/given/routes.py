"""Follow a key of `given` from its first name to the storage that it names.

Where the way leads through something unread, such as a pointer with no known value or a field of a type from a missing
header, a stand-in is made for what lies behind it. Any code that takes the same step from the same storage finds that
stand-in, however it spells the names.
"""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace

from checker.readers.code.cpp.declarators import last_word
from checker.readers.code.cpp.given.keys import is_call
from checker.readers.code.cpp.machine import Activation, Machine
from checker.readers.code.cpp.names.lookup import resolve
from checker.readers.code.cpp.names.written_types import entity_type
from checker.readers.code.cpp.running.access import dereference
from checker.readers.code.cpp.running.dispatch import call_functions
from checker.readers.code.cpp.running.names import as_object, member_value
from checker.readers.code.cpp.running.scalars import fixed_value
from checker.readers.code.cpp.scopes import Entity
from checker.readers.code.cpp.source.syntax import Node
from checker.readers.code.cpp.types import Array, Class, PointerTo, ReferenceTo, UnknownType
from checker.readers.code.cpp.values import Overloads, Place, Pointer, Storage, type_of
from checker.readers.code.values import Opaque, Value, options
from checker.terms.expr import literal
from checker.terms.facts import constant_value


def stand_in(value: Value, is_last: bool) -> Place:
    """New storage in place of a value that has none. It exists on every path, as a variable at file level does."""
    storage = Storage(destructor_handled=True)
    storage.is_stand_in = True
    storage.stands_for = None if is_last else value
    return Place(storage, (), type_of(value))


def is_reference(m: Machine, field: Entity) -> bool:
    return isinstance(entity_type(m, field), ReferenceTo)


def behind_reference(owner: Place, field: Entity, lost: Opaque, is_last: bool) -> Place:
    """The stand-in for what an unknown reference member names. Such a member is stored as a pointer."""
    return owner.storage.stand_ins.setdefault((*owner.path, field, 0), stand_in(lost, is_last))


def follow(m: Machine, root: Place, steps: Sequence[Node | int], site: Node) -> list[Place] | None:
    """The places that the steps may lead to. None if one of them is an operator of a class, or no storage at all."""
    places = [root]
    for count, step in enumerate(steps, 1):
        found = [_step(m, place, step, site, count == len(steps)) for place in places]
        if None in found:
            return None
        places = [place for some in found for place in some or ()]
    return places


def _step(m: Machine, owner: Place, step: Node | int, site: Node, is_last: bool) -> list[Place] | None:
    if isinstance(step, Node) and is_call(step):
        return _through_getter(m, owner, step, is_last)
    if isinstance(step, int) and not isinstance(owner.type, PointerTo | Array | UnknownType):
        return None

    def take() -> Value:
        if isinstance(step, int):
            return dereference(m, owner, site, literal(step) if step else None)
        return member_value(m, owner, step, site)

    with m.run.trial(), m.within(Activation(m.scope)):
        ends = m.run.follow(m.run.state, take)
    found = [option for end in ends for _, option in options(end.value)]
    if not all(isinstance(option, Place | Opaque) for option in found):
        return None
    places = [option for option in found if isinstance(option, Place)]
    holder = owner if isinstance(step, int) else as_object(m, owner, site)
    if isinstance(holder, Place) and (lost := next((it for it in found if isinstance(it, Opaque)), None)):
        field = resolve(m, step, holder.type) if isinstance(step, Node) and isinstance(holder.type, Class) else None
        if isinstance(field, Entity) and is_reference(m, field):
            places.append(behind_reference(holder, field, lost, is_last))
        else:
            path = (*holder.path, step if isinstance(step, int) else last_word(step))
            places.append(holder.storage.stand_ins.setdefault(path, stand_in(lost, is_last)))
    return [replace(place, origin=None) for place in places]


def _through_getter(m: Machine, owner: Place, call: Node, is_last: bool) -> list[Place] | None:
    """The member that a shipped stub's getter returns, or points to, for constant arguments."""
    getter = resolve(m, call["function"]["field"], owner.type) if isinstance(owner.type, Class) else None
    if not isinstance(getter, Overloads) or not all(entity.node.is_shipped for entity in getter.entities):
        return None

    def take() -> Value | None:
        arguments = [m.evaluate(node) for node in call["arguments"].named]
        return None if None in map(fixed_value, arguments) else call_functions(m, getter, arguments, call, owner)

    with m.run.trial(), m.within(Activation(m.scope, keeps_places=True)):
        ends = m.run.follow(m.run.state, take)
    found = [option for end in ends for _, option in options(end.value)]
    if not is_last:
        found = [it for it in found if not isinstance(it, Pointer) or it.target]
    places = [_target(it) for it in found]
    return [replace(it, const=False, origin=None) for it in places if it] if places and all(places) else None


def _target(value: Value) -> Place | None:
    if isinstance(value, Pointer) and value.target and value.offset is not None:
        index = constant_value(value.offset)
        return None if index is None else value.target.part(index, value.type.target)
    place = value.target if isinstance(value, Pointer) else value
    return place if isinstance(place, Place) and not place.temporary else None
