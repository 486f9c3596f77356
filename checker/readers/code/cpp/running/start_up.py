"""Run the initializers of variables at file level, as happens before `main`. One may change another variable."""

from __future__ import annotations

from collections.abc import Iterator
from operator import attrgetter

from checker.readers.code.cpp.machine import Activation, Machine
from checker.readers.code.cpp.names.index import held_by
from checker.readers.code.cpp.names.lookup import resolve
from checker.readers.code.cpp.scopes import DeclarationKind, Entity, Scope, block_of
from checker.readers.code.cpp.types import Class


def may_be_changed(entity: Entity) -> bool:
    return entity.kind is DeclarationKind.VARIABLE and not (entity.declared.is_const and not entity.declared.layers)


def has_variables(m: Machine) -> bool:
    """Whether the file has any variable outside its functions that code could change."""

    def declares_one() -> bool:
        declared = (it for scope in m.unit.namespaces for found in scope.entities.values() for it in found)
        outside = (it for found in m.unit.outside.values() for it in found)
        return any(
            may_be_changed(it) or (it.kind is DeclarationKind.CLASS and _says_inline(it))
            for it in (*declared, *outside)
        )

    return bool(m.memory.globals) or m.once(has_variables, declares_one, True)


def start_up(m: Machine) -> None:
    """Run every initializer that is not a constant's, once, before anything that they could change is read."""

    def run_all() -> None:
        m.memory.globals_havocked = m.memory.globals_havocked or m.unit.early_function
        outside = [it for found in m.unit.outside.values() for it in found]
        declared = [it for scope in dict.fromkeys(m.unit.namespaces) for it in _declared_in(m, scope)]
        for entity in sorted([*declared, *filter(_runs_code, outside)], key=attrgetter("order")):
            with m.within(Activation(block_of(entity))):
                if isinstance(entity.scope, Class):
                    m.realize([entity], None)
                else:
                    resolve(m, entity.declared.name or entity.node)

    m.once(start_up, run_all, None)


def _runs_code(entity: Entity) -> bool:
    is_declaration = entity.node.says("extern") and not entity.declared.value
    return entity.kind is DeclarationKind.VARIABLE and not (
        entity.templates or is_declaration or entity.node.says("constexpr")
    )


def _declared_in(m: Machine, scope: Scope) -> Iterator[Entity]:
    for entity in dict.fromkeys(it for found in list(scope.entities.values()) for it in found):
        if _runs_code(entity) and (not isinstance(scope, Class) or entity.node.says("inline")):
            yield entity
        elif entity.kind is DeclarationKind.CLASS and not entity.templates and _says_inline(entity):
            owner = m.realize([entity], None)
            yield from _declared_in(m, owner) if isinstance(owner, Class) else ()


def _says_inline(entity: Entity) -> bool:
    body = entity.node.get("body")
    return body is not None and any(token.text == "inline" for token in held_by(body))
