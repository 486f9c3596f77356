"""What a size, an offset or a conversion depends on, where a type is not known in full."""

from __future__ import annotations

import re
from collections.abc import Collection, Iterable

from checker.readers.code.cpp.numeric import Numeric
from checker.readers.code.cpp.running.scalars import fixed_value
from checker.readers.code.cpp.source.syntax import Node
from checker.readers.code.cpp.types import (
    Array,
    Class,
    PointerTo,
    ReferenceTo,
    Type,
    UnknownType,
    inner_types,
    unqualified,
)

_MEASURING = frozenset({"sizeof", "alignof", "offsetof"})


def type_name(type_: Type) -> str:
    """A spelling that is the same on both sides for the same type."""
    if isinstance(type_, Numeric):
        return str(type_)
    if isinstance(type_, PointerTo | ReferenceTo):
        return type_name(type_.target) + "*" * isinstance(type_, PointerTo)
    if isinstance(type_, Array):
        return f"{type_.template} {type_name(type_.element)}[{type_.length}]".lstrip()
    inner = [type_name(it) if isinstance(it, Type) else _number(it) for it in map(unqualified, inner_types(type_))]
    return getattr(type_, "name", type(type_).__name__) + f"<{', '.join(inner)}>" * bool(inner)


def _number(argument: object) -> str:
    return "_" if (known := fixed_value(argument)) is None else str(known)


def changes_in(texts: Iterable[str], changed: Collection[str]) -> list[str]:
    """The words of this code that have changed. If it measures anything, a changed layout counts too."""
    words = dict.fromkeys(word for text in texts for word in re.findall(r"\w+", text))
    measures = not _MEASURING.isdisjoint(words)
    return sorted(it for it in words if it in changed or (measures and f"layout {it}" in changed))


class MissingTypes:
    """The types that no file defines, and that make or convert a value. Another one may give another value."""

    def __init__(self) -> None:
        self.found: dict[str, set[str]] = {}

    def declared(self, name: Node, type_: Type) -> None:
        if isinstance(type_, UnknownType) and type_.name:
            self.add(f"`{name.text}`", type_.name)

    def cast(self, operand: str, target: Type, site: Node) -> None:
        named = target.target if isinstance(target, PointerTo) else target
        if isinstance(named, UnknownType) and (site.kind == "cast_expression" or site.first.text.endswith("_cast")):
            self.add(f"the cast of `{operand}`", named.name)

    def derived(self, type_: Type | None) -> None:
        lineage = type_.lineage if isinstance(type_, Class) else ()
        for it in (it for it in lineage if any(isinstance(base, UnknownType) for base in it.bases)):
            if clause := it.primary and it.primary.node.find("base_class_clause"):
                self.add(f"the base of `{it.name}`", clause.text)

    def add(self, subject: str, written: str) -> None:
        self.found.setdefault(subject, set()).add(re.sub(r"\w+\s*::|\s", "", written))
