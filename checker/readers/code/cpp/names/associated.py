"""Argument-dependent lookup: a call also finds the functions that are declared beside the types of its arguments."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace
from typing import Any

from checker.readers.code.cpp.machine import Machine
from checker.readers.code.cpp.names.index import FRIEND, TemplateInstance
from checker.readers.code.cpp.scopes import DeclarationKind, Entity, Namespace
from checker.readers.code.cpp.types import (
    Class,
    Enumeration,
    PointerTo,
    ReferenceTo,
    class_around,
    inner_types,
    unqualified,
)
from checker.readers.code.cpp.values import Overloads, Standard, type_of
from checker.readers.code.values import Value


def with_those_of_arguments(m: Machine, found: Any, word: str, arguments: Sequence[Value]) -> Any:
    """`found` is what the name means by ordinary lookup, if anything."""
    ordinary = found if isinstance(found, Overloads) else Overloads((), is_partial=isinstance(found, Standard))
    more: list[Entity] = []
    for owner in _associated([type_of(argument) for argument in arguments]):
        home = next(scope for scope in owner.outwards() if isinstance(scope, Namespace))
        here = m.unit.root.namespace(home.path)
        more += [*owner.entities.get((FRIEND, word), ()), *(here.entities.get(word, ()) if here else ())]
    more = [
        entity
        for entity in more
        if entity.kind in (DeclarationKind.FUNCTION, DeclarationKind.UNREAD, DeclarationKind.IMPORT)
    ]
    if not more or any(class_around(entity.scope) for entity in ordinary.entities):
        return found
    added = m.realize(list(dict.fromkeys(more)), None)
    if not isinstance(added, Overloads):
        return added if any(entity.why for entity in more) else found
    # A template sees what is declared up to where it is used.
    late = frozenset() if _is_in_template(m) else added.unseen
    seen = {*ordinary.entities} - ordinary.unseen | {*added.entities} - late
    entities = tuple(dict.fromkeys([*ordinary.entities, *added.entities]))
    is_partial = ordinary.is_partial or added.is_partial
    return replace(ordinary, entities=entities, unseen=frozenset(entities) - seen, is_partial=is_partial)


def _associated(types: list[Any]) -> list[Class | Enumeration]:
    """The classes and enums in these types, with their bases and the classes around them."""
    found: dict[Class | Enumeration, None] = {}
    while types:
        type_ = unqualified(types.pop(0))
        types += [type_.target] if isinstance(type_, PointerTo | ReferenceTo) else inner_types(type_)
        if isinstance(type_, Class | Enumeration):
            around = class_around(type_.parent) if type_.parent else None
            found |= dict.fromkeys([*(type_.lineage if isinstance(type_, Class) else [type_]), *filter(None, [around])])
    return list(found)


def _is_in_template(m: Machine) -> bool:
    return any(isinstance(scope, TemplateInstance) for scope in m.scope.outwards())
