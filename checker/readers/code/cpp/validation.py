"""Check that an entry's `call` names a function that exists. A wrong name is an error, and unreadable code is not."""

from __future__ import annotations

from collections.abc import Iterator

from checker.design.claims import Unread
from checker.design.declarations import Snippet
from checker.design.errors import InvalidProject, Problem
from checker.readers.code.cpp.declarators import last_word, name_parts, parameters_of
from checker.readers.code.cpp.machine import Machine
from checker.readers.code.cpp.names.entities import Template
from checker.readers.code.cpp.names.lookup import resolve
from checker.readers.code.cpp.names.templates import template_parameters
from checker.readers.code.cpp.running.calls import NAME_KINDS
from checker.readers.code.cpp.scopes import Entity, Scope
from checker.readers.code.cpp.source.syntax import Node
from checker.readers.code.cpp.source.vocabulary import CASTS
from checker.readers.code.cpp.types import Class
from checker.readers.code.cpp.values import Overloads, Standard
from checker.readers.code.names import not_found

_SKETCHES = ("obj", "_", "load")


def require_callee(m: Machine, site: Node, call: Snippet) -> Unread | None:
    """Raise if the rule file must be mended. Return a reason if the function is in code that does not parse."""
    if site.kind != "call_expression":
        return None
    _require_arguments(m, site["arguments"], call)
    callee, owner = site["function"], None
    if callee.kind == "field_expression":
        if why := require_callee(m, callee["argument"], call):
            return why
        type_ = m.static_type(callee["argument"])
        if not isinstance(type_, Class):
            return None
        owner, callee = type_, callee["field"]
    elif callee.kind not in NAME_KINDS or last_word(callee) in (*CASTS, *_SKETCHES):
        return None
    meaning = resolve(m, callee, owner)
    if isinstance(meaning, Template):
        raise _needs_arguments(meaning.templates[0], call)
    if isinstance(meaning, Overloads):
        _require_count(meaning, site["arguments"].named, call)
    is_macro = callee.text in m.unit.macros.table
    return _missing(m, callee, owner, call) if isinstance(meaning, Standard | None) and not is_macro else None


def _needs_arguments(template: Entity, call: Snippet) -> InvalidProject:
    words = ", ".join(parameter.word for parameter in template_parameters(template))
    message = f"`{template.word}` is a template: write its arguments, as in `{template.word}<{words}>`"
    return InvalidProject([Problem(call.at, message)])


def _require_count(overloads: Overloads, arguments: list[Node], call: Snippet) -> None:
    signatures = [entity.declared.signature for entity in overloads.entities]
    may_be_object = any(isinstance(scope, Class) for scope in overloads.entities[0].scope.outwards())
    count = len(arguments) - (may_be_object and bool(arguments) and arguments[0].first.text in _SKETCHES)
    most = max(len(parameters_of(signature)) for signature in signatures)
    if count > most and not any(signature and "..." in signature.text for signature in signatures):
        message = f"the call has {len(arguments)} arguments, but `{overloads.entities[0].word}` takes at most {most}"
        raise InvalidProject([Problem(call.at, message)])


def _require_arguments(m: Machine, arguments: Node, call: Snippet) -> None:
    for name in _names_in(arguments):
        if resolve(m, name) is None and not m.is_given(name) and not _is_spelled(m, name.text):
            message = f"`{name.text}` is declared neither in the rule file nor in `{m.reader.entry.file}`"
            raise not_found(call.at, message, name.text, m.reader.model.design.names)


def _names_in(node: Node) -> Iterator[Node]:
    for child in node.named:
        is_label = child.role == "left" and node.kind == "assignment_expression"
        if child.kind == "identifier" and not is_label and child.text not in _SKETCHES:
            yield child
        elif child.kind != "qualified_identifier":
            yield from _names_in(child)


def _is_spelled(m: Machine, word: str) -> bool:
    """Whether the code uses the name, in which case a missing header may declare it."""
    is_used = m.unit.misses_headers and any(token.text == word for token in m.unit.tokens)
    return is_used or word in m.unit.macros.table


def _missing(m: Machine, callee: Node, owner: Class | None, call: Snippet) -> Unread:
    word = last_word(callee)
    qualifier = resolve(m, callee, skips_last=True) if name_parts(callee)[1:] else None
    if isinstance(qualifier, Template):
        raise _needs_arguments(qualifier.templates[0], call)
    owner = owner or (qualifier if isinstance(qualifier, Class) else None)
    declared = [name for scope in (owner.lineage if owner else m.unit.namespaces) for name in _declared_in(scope)]
    elsewhere = [name for name in declared if name.split("::")[-1] == word]
    spelled = next((token for token in m.unit.tokens if token.text == word), None)
    if spelled and not elsewhere and (m.unit.has_gaps or (owner and owner.is_open)):
        return Unread(spelled.at, f"the code that defines `{word}` does not parse, or is in a missing header")
    message = f"`{m.reader.entry.file}` has no function `{callee.text}`"
    if elsewhere:
        raise InvalidProject([Problem(call.at, f"{message}; did you mean `{elsewhere[0]}`?")])
    is_qualified = bool(name_parts(callee)[1:]) and not owner
    known = declared if is_qualified else [name.split("::")[-1] for name in declared]
    raise not_found(call.at, message, callee.text if is_qualified else word, known)


def _declared_in(scope: Scope) -> list[str]:
    outer = [it.name for it in scope.outwards() if it.name]
    return [
        "::".join([*reversed(outer), word]) for word, found in scope.entities.items() if isinstance(word, str) and found
    ]
