"""Find out whether a type, or any class inside it, has its own code for being copied, moved or destroyed."""

from __future__ import annotations

from checker.readers.code.cpp.declarators import Declarator, last_word, parameters_of
from checker.readers.code.cpp.machine import Machine
from checker.readers.code.cpp.names.index import held_by
from checker.readers.code.cpp.names.lookup import constructors, member
from checker.readers.code.cpp.names.written_types import entity_type
from checker.readers.code.cpp.scopes import DeclarationKind, Entity
from checker.readers.code.cpp.types import Array, Class, Map, Tuple, Type


def types_inside(m: Machine, type_: Type) -> list[Type]:
    """The type itself, and those of all its bases, fields and elements."""
    found = [type_]
    for outer in found:
        parts: list[Type] = []
        if isinstance(outer, Class):
            parts = [*outer.bases, *(entity_type(m, field) for field in outer.fields)]
        elif isinstance(outer, Array | Tuple | Map):
            parts = (
                [*outer.parts] if isinstance(outer, Tuple) else [outer.row if isinstance(outer, Map) else outer.element]
            )
        m.run.step(len(parts) // 8)
        found += [part for part in dict.fromkeys(parts) if isinstance(part, _HOLDERS) and part not in found]
    return found


_HOLDERS = (Class, Array, Tuple, Map)


def classes_inside(m: Machine, type_: Type) -> list[Class]:
    return [it for it in types_inside(m, type_) if isinstance(it, Class)]


def is_written(entity: Entity) -> bool:
    return not entity.node.find("default_method_clause", "delete_method_clause")


def own_destructor(m: Machine, owner: Class) -> list[Entity]:
    """The declarations of the class's destructor, unless it is known to do nothing."""
    declared: list[Entity] = member(m, owner, f"~{owner.name}") or []
    bodies = [body for entity in declared if (body := entity.node.get("body"))]
    is_elsewhere = not bodies and all(map(is_written, declared))
    return declared if is_elsewhere or any(map(held_by, bodies)) or any(it.why for it in declared) else []


def acts_when_destroyed(m: Machine, type_: Type) -> bool:
    return any(own_destructor(m, owner) for owner in classes_inside(m, type_))


def copiers(m: Machine, owner: Class) -> list[Entity]:
    """The constructors and `operator=` that the class has in place of the compiler's copies and moves."""
    declared = [
        *constructors(m, owner),
        *owner.entities.get("operator=", ()),
        *m.unit.outside.get((owner.name, "operator="), ()),
    ]
    return [
        it for it in declared if is_written(it) and (it.kind is DeclarationKind.UNREAD or _takes_its_own(it, owner))
    ]


def _takes_its_own(entity: Entity, owner: Class) -> bool:
    first = _first_parameter(entity)
    return first is not None and (last_word(first.owner.get("type") or first.owner) == owner.name or is_greedy(entity))


def is_greedy(entity: Entity) -> bool:
    """Whether it is like `template <class T> C(T&&)`, which may be preferred to the copy constructor."""
    first = _first_parameter(entity)
    if first is None or not entity.templates or not first.is_reference or first.is_const:
        return False
    return any(token.text == first.owner["type"].text for token in entity.templates[-1].tokens)


def is_mover(entity: Entity) -> bool:
    first = _first_parameter(entity)
    return first is not None and any(token.text == "&&" for token in first.owner.tokens)


def _first_parameter(entity: Entity) -> Declarator | None:
    return next(iter(parameters_of(entity.declared.signature)), None)


def acts_when_copied(m: Machine, type_: Type) -> bool:
    return any(copiers(m, owner) for owner in classes_inside(m, type_))
