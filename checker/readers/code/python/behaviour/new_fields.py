"""Tell whether an object that has no annotation is of the class that has gained or lost a field."""

from __future__ import annotations

import re
from collections.abc import Mapping, Sequence

from checker.readers.code.names import words_of
from checker.readers.code.python.behaviour.outline import OPTIONS

_SYNONYMS = {
    **dict.fromkeys(("cfg", "conf", "configs", "configuration"), "config"),
    **dict.fromkeys((OPTIONS, "arguments", "opt", "opts", "options", "flags"), "args"),
}


def may_be_field(declared: Mapping[str, Sequence[str]], word: str, path: str, lines: Sequence[str]) -> bool:
    """Whether `word`, at the end of a path such as `self.cfg.word`, is the field that one of the classes declares.

    It is if the module reads another of that class's fields from an object of this name. It also is if the object is
    named after the class, or if the module reads nothing else from it and its name is only the class's initial.
    """
    owner = ["", *re.findall(r"[^\W\d]\w*", path)[:-1]][-1]
    read = set(re.findall(rf"""\b{owner}(?:\.get\(["']|\[["']|, ["']|\.)(\w+)""", "\n".join(lines))) - {word}
    return any(
        not read.isdisjoint(fields) or _words(owner) & _words(cls) or (not read and owner == cls[0].lower())
        for cls, fields in declared.items()
        if word in fields
    )


def _words(name: str) -> set[str]:
    return {_SYNONYMS.get(it, it) for it in words_of(name)}
