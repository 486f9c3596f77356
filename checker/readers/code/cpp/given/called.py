"""List the parameters and locals of the called function before it runs, so that keys can be matched to them."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass, field

from checker.readers.code.cpp.declarators import declared_by, parameters_of
from checker.readers.code.cpp.machine import Machine
from checker.readers.code.cpp.names.linking import with_body
from checker.readers.code.cpp.names.lookup import constructors, member, resolve
from checker.readers.code.cpp.names.signatures import functions_of
from checker.readers.code.cpp.running.calls import NAME_KINDS
from checker.readers.code.cpp.running.functions import body_of
from checker.readers.code.cpp.scopes import Entity, Scope, block_of
from checker.readers.code.cpp.snippets import nodes_in
from checker.readers.code.cpp.source.syntax import Node, without_brackets
from checker.readers.code.cpp.source.tokens import text_at
from checker.readers.code.cpp.source.vocabulary import ends_a_type
from checker.readers.code.cpp.types import Class
from checker.readers.code.cpp.values import Overloads


@dataclass
class CalledFunction:
    """`outer` has its parameters and the locals of its outermost block, and `inner` the locals of other blocks.

    `spelled` has every name that its body uses. `receiver` is the part of `call` that makes its object.
    """

    scope: Scope
    receiver: Node | None = None
    outer: set[str] = field(default_factory=set)
    inner: set[str] = field(default_factory=set)
    spelled: set[str] = field(default_factory=set)


def called_function(m: Machine, site: Node | None) -> CalledFunction:
    """Overloads count as one function. With no function, the names are those that the rule file sees."""
    entities, receiver = _declarations(m, site) if site and site.kind == "call_expression" else ([], None)
    defined = [entity for entity in entities if entity.node.get("body")]
    if entities and not defined:
        defined = [with_body(m, it).main.entity for it in functions_of(m, Overloads(tuple(entities)), [])] or entities
    called = CalledFunction(block_of(defined[0]) if defined else m.scope, receiver)
    for entity in defined:
        called.outer.update(parameter.word for parameter in parameters_of(entity.declared.signature))
        if body := body_of(m, entity):
            called.outer |= outer_locals(body)
            called.inner.update(word for node in nodes_in(body) for word in _declared(node))
            called.spelled.update(node.text for node in nodes_in(body) if node.kind == "identifier")
    return called


def outer_locals(body: Node) -> set[str]:
    return {word for statement in body.named for word in _declared(statement)}


def is_declared_as_variable(m: Machine, word: str) -> bool:
    """Whether some local, member or variable at file level, and not only a parameter, may have this name."""
    tokens = m.unit.tokens
    return any(
        token.text == word and ends_a_type(text_at(tokens, place - 1)) and text_at(tokens, place + 1) in ("=", ";", "{")
        for place, token in enumerate(tokens)
        if text_at(tokens, place - 1) not in ("*", "&", "&&", ">")
    )


def _declarations(m: Machine, site: Node) -> tuple[list[Entity], Node | None]:
    callee, receiver, meaning = without_brackets(site["function"]), None, None
    if callee.kind == "field_expression":
        receiver = without_brackets(callee["argument"])
        owner = m.static_type(receiver)
        meaning = resolve(m, callee["field"], owner) if isinstance(owner, Class) else None
    elif callee.kind in NAME_KINDS:
        meaning = resolve(m, callee)
    if isinstance(meaning, Class):
        return constructors(m, meaning), site
    if not isinstance(meaning, Overloads) and isinstance(owner := m.static_type(callee), Class):
        found = member(m, owner, "operator()")
        meaning, receiver = m.realize(found, None) if isinstance(found, list) else None, callee
    return list(meaning.entities) if isinstance(meaning, Overloads) else [], receiver


def _declared(node: Node) -> Iterator[str]:
    for declared in declared_by(node) if node.kind in ("declaration", "for_range_loop") and node.get("type") else ():
        if declared.name and declared.name.kind == "structured_binding_declarator":
            yield from (part.text for part in declared.name.named)
        elif declared.name:
            yield declared.word
