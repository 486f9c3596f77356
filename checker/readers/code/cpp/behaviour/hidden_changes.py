"""Tell whether an unread name may stand for something that the project has changed."""

from __future__ import annotations

import re
from collections.abc import Sequence
from itertools import dropwhile

from checker.readers.code.behaviour.result import ReadRequest
from checker.readers.code.cpp.behaviour.layouts import type_name
from checker.readers.code.cpp.declarators import last_word
from checker.readers.code.cpp.machine import Machine
from checker.readers.code.cpp.source.syntax import Node
from checker.readers.code.cpp.types import (
    TEXTS,
    UNTYPED,
    Array,
    Map,
)
from checker.readers.code.cpp.values import Overloads, type_of
from checker.readers.code.values import Value

_CONTAINER = re.compile(r"std::(?:(?:unordered_)?(?:multi)?(?:set|map)|deque|list|queue|stack)\b[^:]*$")


def is_changed_macro(m: Machine, request: ReadRequest, word: str) -> bool:
    """Such a macro was not expanded, as an `#if` around it is undecided."""
    return word in request.changed and word in m.unit.macros.table


def hides_a_change(m: Machine, request: ReadRequest, callee: Node, handed: Sequence[Value]) -> bool:
    """Whether an unread callee, or one of its template arguments, may have changed in the project."""
    word = last_word(callee.get("field") or callee)
    arguments = dropwhile(lambda text: text != "<", (it.text for it in (callee.get("field") or callee).tokens))
    if is_changed_macro(m, request, word) or not request.changed.isdisjoint([*arguments, f"defaults {word}"]):
        return True
    is_method = callee.kind == "field_expression"
    if word not in request.changed or word in request.skipped or (is_method and _has_standard_owner(handed)):
        return False
    return bool(m.others.defining(word, is_method)) or _is_virtual(m, word)


def _is_virtual(m: Machine, word: str) -> bool:
    text = " ".join(it.text for it in m.unit.tokens)
    return re.search(rf"\bvirtual [^;{{}}(]* {re.escape(word)} \(", text) is not None


def _has_standard_owner(handed: Sequence[Value]) -> bool:
    """Whether a method's object is a standard container or string, whose methods are none of the project's."""
    type_ = next((type_of(it) for it in reversed(handed) if not isinstance(it, Overloads)), UNTYPED)
    return isinstance(type_, Array | Map) or type_ in TEXTS or bool(_CONTAINER.match(type_name(type_)))
