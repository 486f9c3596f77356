"""Run the initializers of variables at file level, as happens before `main`. One may change another variable."""

from __future__ import annotations

from collections.abc import Iterator
from functools import partial
from operator import attrgetter

from checker.readers.code.cpp.machine import Activation, Machine
from checker.readers.code.cpp.names.index import TranslationUnit, held_by
from checker.readers.code.cpp.names.lookup import resolve
from checker.readers.code.cpp.scopes import DeclarationKind, Entity, Scope, block_of
from checker.readers.code.cpp.source.tokens import texts_held
from checker.readers.code.cpp.types import Class


def may_be_changed(entity: Entity) -> bool:
    return entity.kind is DeclarationKind.VARIABLE and not (entity.declared.is_const and not entity.declared.layers)


def has_variables(m: Machine) -> bool:
    """Whether the files that are read have any variable outside their functions that code could change."""

    def declares_one(unit: TranslationUnit) -> bool:
        return any(
            may_be_changed(it) or (it.kind is DeclarationKind.CLASS and _says_inline(it)) for it in _entities(unit)
        )

    return bool(m.memory.globals) or any(
        m.once((has_variables, unit), partial(declares_one, unit), True) for unit in m.linked
    )


def _entities(unit: TranslationUnit) -> list[Entity]:
    tables = [*(scope.entities.values() for scope in unit.namespaces), unit.outside.values()]
    return [entity for table in tables for found in table for entity in found]


def start_up(m: Machine) -> None:
    """Run the initializers that may change another variable, once, before any that they could change is read."""
    for unit in list(m.linked):
        with m.within(Activation(unit.root)):
            m.once((start_up, unit), partial(_initialize_all, m), None)


def _initialize_all(m: Machine) -> None:
    m.memory.globals_havocked = m.memory.globals_havocked or m.unit.early_function
    outside = [it for found in m.unit.outside.values() for it in found]
    declared = [it for scope in dict.fromkeys(m.unit.namespaces) for it in _declared_in(m, scope)]
    by_word: dict[str, list[Entity]] = {}
    for entity in _entities(m.unit):
        by_word.setdefault(entity.word, []).append(entity)
    for entity in sorted([*declared, *filter(_runs_code, outside)], key=attrgetter("order")):
        if _keeps_to_itself(entity, by_word):
            continue  # It runs when its own variable is named, if ever.
        with m.within(Activation(block_of(entity))):
            if isinstance(entity.scope, Class):
                m.realize([entity], None)
            else:
                resolve(m, entity.declared.name or entity.node)


def _keeps_to_itself(variable: Entity, by_word: dict[str, list[Entity]]) -> bool:
    """Whether all that its initializer names, directly or not, is a constant, a plain struct or a function's body."""
    reached, seen = [variable], {variable.word}
    for entity in reached:
        words = set(texts_held(entity.node.tokens))
        if entity.kind is DeclarationKind.CLASS and words & {"(", "static"}:
            return False
        named = [it for word in words - seen for it in by_word.get(word, ())]
        seen |= words
        bodies = {it.word for it in named if it.node.get("body")}
        if "extern" in words or any(
            may_be_changed(it) or it.why or (it.kind is DeclarationKind.FUNCTION and it.word not in bodies)
            for it in named
        ):
            return False
        reached += named
    return True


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
