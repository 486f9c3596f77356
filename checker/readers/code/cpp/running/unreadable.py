"""Calls and statements that cannot be read: they spoil what they could reach, and may jump."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace

from checker.design.claims import Unread
from checker.readers.code.cpp.machine import Machine, quoted
from checker.readers.code.cpp.names.index import held_by
from checker.readers.code.cpp.names.lookup import visible
from checker.readers.code.cpp.names.written_types import layout
from checker.readers.code.cpp.running.scalars import fixed_value
from checker.readers.code.cpp.scopes import Block, Entity, Kind
from checker.readers.code.cpp.source.noise import looks_like_macro
from checker.readers.code.cpp.source.syntax import Node
from checker.readers.code.cpp.source.tokens import Token, text_at
from checker.readers.code.cpp.source.vocabulary import KEYWORDS, ends_a_type
from checker.readers.code.cpp.types import UNTYPED, Array, Type
from checker.readers.code.cpp.values import Lost, Overloads, Place, Pointer
from checker.readers.code.names import is_logging
from checker.readers.code.values import Opaque, Value, options

_RETURNS = re.compile(r"RETURN|(?<![A-Z])RET(?![A-Z])|GOTO|BAIL")
_CHECKS = re.compile(
    r"CHECK|CHK|REQUIRE|ENSURE|VERIFY|VALIDATE|EXPECT|PROPAGATE|(?<![A-Z])(?:TRY|IF|FAIL|GE_ASSERT)(?![A-Z])"
)
_ON_BYTES = re.compile(r"(?:mem(?:set|cpy|move)(?:_s)?|bzero)$")
_AFTER_A_DECLARED_NAME = frozenset("=;,{([")


def _callee_name(site: Node) -> str:
    callee = site.get("function") or site
    return "".join(token.text if token.is_word else "." for token in _outside_brackets(callee.tokens))


def _outside_brackets(tokens: Sequence[Token]) -> Iterator[Token]:
    depth = 0
    for token in tokens:
        depth -= token.text in (")", "]", ">")
        if depth <= 0:
            yield token
        depth += token.text in ("(", "[", "<")


def unreadable_call(
    m: Machine, site: Node, handed: Sequence[Value], returns: Type = UNTYPED, why: Unread | None = None
) -> Value:
    """`why` is for a function that exists but cannot be followed."""
    if (given := m.given_by_name(site, returns)) is not None:
        return given
    reason = f"{quoted(site)} cannot be read"
    if not is_logging(_callee_name(site)):
        m.unreadable_calls += 1
        callee = site.get("function")
        made = [Overloads(())] if callee and _may_run_own_code(m, callee.tokens) else []
        changed = why or Unread(site.at, f"{reason}, and may change what it is handed", site.text)
        m.memory.spoil([*handed, *made, *_overrun(m, site, handed)], changed)
    why = why or Unread(site.at, f"{reason}: no file that was found defines what it calls", site.text)
    return Lost(why, tuple(handed), type=returns)


def _overrun(m: Machine, site: Node, handed: Sequence[Value]) -> Iterator[Place]:
    """The whole variable, where a function on raw bytes may write past the part of it that it is handed."""
    listed = site.get("arguments")
    if not listed or not _ON_BYTES.search(_callee_name(site)):
        return
    arguments = [value for value in handed if value is not m.context.this][-len(listed.named) :]
    for _, first in options(arguments[0]) if arguments else ():
        part = first.target if isinstance(first, Pointer) else first
        if isinstance(part, Place) and part.path:
            count, room = fixed_value(arguments[-1]), layout(m, part.type)
            fits = isinstance(part.type, Array) if count is None or room is None else count <= room[0]
            if not fits and (part is not first or isinstance(part.type, Array)):
                yield Place(part.storage, (), UNTYPED)


def _may_run_own_code(m: Machine, callee: Sequence[Token]) -> bool:
    return any(token.text in m.unit.function_pointers for token in callee) or names_active_class(m, callee[1:])


def names_active_class(m: Machine, tokens: Sequence[Token], prefix: str = "") -> bool:
    """Whether they name a class that declares a constructor or a destructor, or with the prefix `~` a destructor."""
    found = [visible(m, token.text) for token in tokens if token.is_word and token.text not in KEYWORDS]
    classes = [it for entities in found if isinstance(entities, list) for it in entities if it.kind is Kind.CLASS]
    return any(
        f"{prefix} {it.word} (" in " " + " ".join(token.text for token in held_by(body))
        or it.node.find("base_class_clause")
        for it in classes
        if (body := it.node.get("body"))
    )


def may_return(name: str) -> bool:
    """Whether a macro of a missing header is named like one that leaves the function."""
    return looks_like_macro(name) and bool(_RETURNS.search(name) or (_CHECKS.search(name) and not is_logging(name)))


def maybe_return(m: Machine, why: Unread) -> None:
    label, returns = m.context.returned, m.context.returns
    if label is not None:
        result = Lost(why, spoiled=True, type=returns)
        m.run.fork(m.run.unknowns.new(why), lambda: m.run.leave(label, result))


def unreadable_statement(m: Machine, tokens: Sequence[Token], why: Unread, may_declare: bool = True) -> list[Value]:
    """Spoil every variable that the tokens name, and take each jump that they spell. Gives those variables."""
    m.unreadable_calls += 1
    words = {token.text for token in tokens}
    named = variables_named(m, tokens) + ([Overloads(())] if "delete" in words else [])
    m.memory.spoil(named, why)
    for word in _declared_in(tokens) if may_declare and isinstance(m.scope, Block) else ():
        m.scope.bound[word] = Opaque(why, tuple(named), spoiled=True)
    if "return" in words or "co_return" in words or any(map(may_return, words)):
        maybe_return(m, why)
    for word, label in (("break", m.context.broken), ("continue", m.context.continued)):
        if word in words and label is not None:
            m.run.fork(m.run.unknowns.new(why), lambda label=label: m.run.leave(label))  # type: ignore[misc]
    return named


def variables_named(m: Machine, tokens: Sequence[Token]) -> list[Value]:
    """What code of these tokens could write."""
    words = dict.fromkeys(token.text for token in tokens if token.is_word)
    return [value for word in words for value in _reached_by(m, word)]


def _reached_by(m: Machine, word: str) -> list[Value]:
    found = visible(m, word) if word not in KEYWORDS else None
    this = [m.context.this] if m.context.this else []
    if isinstance(found, Value):
        return [found]
    if not isinstance(found, list):
        return this if word == "this" else []
    entities: list[Entity] = found
    if all(entity.kind is Kind.FIELD for entity in entities):
        return [_field(owner, entities[0]) for value in this for _, owner in options(value)]
    acts = any(entity.kind in (Kind.FUNCTION, Kind.UNREAD, Kind.CLASS, Kind.IMPORT) for entity in entities)
    meaning = m.realize(entities, None)
    return [Overloads(()), *this] if acts else [meaning] if isinstance(meaning, Value) else []


def _field(owner: Value, field: Entity) -> Value:
    return replace(owner.part(field, UNTYPED), const=False) if isinstance(owner, Place) else owner


def _declared_in(tokens: Sequence[Token]) -> Iterator[str]:
    """The names that a statement may declare for those after it."""
    depth = 0
    is_declaration = False
    for position, token in enumerate(tokens):
        before = text_at(tokens, position - 1)
        if token.text == "=" and not is_declaration and not depth:
            return
        if token.is_word and text_at(tokens, position + 1) in (*_AFTER_A_DECLARED_NAME, "]"):
            is_declaration |= not depth and ends_a_type(before)
            is_bound = before in ("[", ",") and any(it.text == "auto" for it in tokens[:2])
            if is_bound or (is_declaration and not depth and (ends_a_type(before) or before == ",")):
                yield token.text
        depth += (token.text in ("(", "{")) - (token.text in (")", "}"))
