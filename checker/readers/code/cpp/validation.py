"""Tell a `call` that names nothing, which is invalid, from one whose function cannot be read."""

from __future__ import annotations

from checker.design.claims import Unread
from checker.design.declarations import Snippet
from checker.design.errors import InvalidProject, Problem
from checker.readers.code.cpp.declarators import last_word, name_parts, parameters_of
from checker.readers.code.cpp.machine import Machine
from checker.readers.code.cpp.names.lookup import resolve
from checker.readers.code.cpp.running.calls import NAME_KINDS
from checker.readers.code.cpp.scopes import Scope
from checker.readers.code.cpp.snippets import RULE_NAME
from checker.readers.code.cpp.source.syntax import Node
from checker.readers.code.cpp.types import Class
from checker.readers.code.cpp.values import Overloads
from checker.readers.code.names import not_found


def require_callee(m: Machine, site: Node, call: Snippet) -> Unread | None:
    """Raises for what the rule file must mend. Gives a reason if the function is there, but in code that does not parse."""
    callee = site.get("function") if site.kind == "call_expression" else None
    if callee is None:
        return None
    _require_arguments(m, site, call)
    owner = None
    if callee.kind == "field_expression":
        receiver = callee["argument"]
        if why := require_callee(m, receiver, call):
            return why
        owner, callee = m.static_type(receiver), callee["field"]
        if not isinstance(owner, Class):
            return None
    elif callee.kind not in NAME_KINDS or callee.text == "obj" or last_word(callee).endswith("_cast"):
        return None
    meaning = resolve(m, callee, owner)
    if isinstance(meaning, Overloads):
        _require_count(meaning, site, call)
    return _missing(m, callee, owner, call) if meaning is None else None


def _require_count(overloads: Overloads, site: Node, call: Snippet) -> None:
    signatures = [entity.declared.signature for entity in overloads.entities]
    arguments = site["arguments"].named
    count = len(arguments) - (bool(arguments) and arguments[0].first.text in ("obj", "_"))
    most = max(len(parameters_of(signature)) for signature in signatures)
    if count > most and not any(signature and "..." in signature.text for signature in signatures):
        message = f"`{overloads.entities[0].word}` takes at most {most} arguments, and the call has {len(arguments)}"
        raise InvalidProject([Problem(call.at, message)])


def _require_arguments(m: Machine, site: Node, call: Snippet) -> None:
    pending = list(site["arguments"].named)
    while pending:
        node = pending.pop()
        if node.kind == "identifier" and node.role not in ("function", "left") and node.text != "_":
            word = node.text
            if (
                not word.startswith(RULE_NAME)
                and resolve(m, node) is None
                and not m.is_given(node)
                and not _is_spelled(m, word)
            ):
                message = f"`{word}` is declared neither in the rule file nor in `{m.reader.entry.file}`"
                raise not_found(call.at, message, word, m.reader.model.design.names)
        elif node.kind != "qualified_identifier":
            pending += node.named


def _is_spelled(m: Machine, word: str) -> bool:
    return word in m.unit.macros.table or any(token.text == word for token in m.unit.tokens)


def _missing(m: Machine, callee: Node, owner: Class | None, call: Snippet) -> Unread:
    word = last_word(callee)
    declared = [name for scope in ([*owner.lineage] if owner else m.unit.namespaces) for name in _names_in(scope)]
    is_elsewhere = any(name.split("::")[-1] == word for name in declared)
    qualifier = resolve(m, callee["scope"]) if len(name_parts(callee)) > 1 and callee.get("scope") else None
    spelled = next((token for token in m.unit.tokens if token.text == word), None)
    if spelled and not is_elsewhere and (m.unit.has_gaps or (owner and owner.is_open)):
        return Unread(spelled.at, f"the code around `{word}` does not parse, or is in a missing header")
    if isinstance(qualifier, Class):
        declared = [f"{qualifier.name}::{name}" for name in qualifier.entities if isinstance(name, str)]
    message = f"`{m.reader.entry.file}` has no function `{callee.text}`"
    raise not_found(
        call.at, message, callee.text, [name for name in declared if name.endswith(f"::{word}")] or declared
    )


def _names_in(scope: Scope) -> list[str]:
    outer = [] if isinstance(scope, Class) else [it.name for it in scope.outwards() if it.name]
    return [
        "::".join([*reversed(outer), name]) for name, found in scope.entities.items() if isinstance(name, str) and found
    ]
