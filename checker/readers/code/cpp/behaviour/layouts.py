"""What a size or an offset depends on, where a type is not known in full."""

from __future__ import annotations

import re
from collections.abc import Collection, Iterable

from checker.readers.code.cpp.numeric import Numeric
from checker.readers.code.cpp.types import Array, PointerTo, ReferenceTo, Type, inner_types, unqualified

_MEASURING = frozenset({"sizeof", "alignof", "offsetof"})


def type_name(type_: Type) -> str:
    """A spelling that is the same on both sides for the same type."""
    if isinstance(type_, Numeric):
        return str(type_)
    if isinstance(type_, PointerTo | ReferenceTo):
        return type_name(type_.target) + "*" * isinstance(type_, PointerTo)
    if isinstance(type_, Array):
        return f"{type_.template} {type_name(type_.element)}[{type_.length}]".lstrip()
    inner = [type_name(it) if isinstance(it, Type) else "_" for it in map(unqualified, inner_types(type_))]
    return getattr(type_, "name", type(type_).__name__) + f"<{', '.join(inner)}>" * bool(inner)


def changes_in(texts: Iterable[str], changed: Collection[str]) -> list[str]:
    """The words of this code that have changed. If it measures anything, a changed layout counts too."""
    words = dict.fromkeys(word for text in texts for word in re.findall(r"\w+", text))
    measures = not _MEASURING.isdisjoint(words)
    return sorted(it for it in words if it in changed or (measures and f"layout {it}" in changed))
