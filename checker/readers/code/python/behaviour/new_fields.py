"""Tell whether an object that has no annotation is of the class that has gained or lost a field."""

from __future__ import annotations

import re
from collections.abc import Mapping, Sequence
from enum import IntEnum

from checker.readers.code.python.behaviour.outline import OPTIONS


class Evidence(IntEnum):
    """What a module reads from the object, beside the field in question."""

    NONE = 0
    SOME = 1  # another of the class's fields; or it is the `args` of a module that declares options
    STRONG = 2  # several of them, and little that the class lacks


MANY_FIELDS = 4
_PARSED = ("args", "opts", "options", "flags")


def evidence_of_field(declared: Mapping[str, Sequence[str]], word: str, path: str, lines: Sequence[str]) -> Evidence:
    """How likely `word`, at the end of a path such as `self.cfg.word`, is the field that one of the classes declares.

    A name like that of the class says nothing: a library's `config` may have had that field all along.
    """
    owner = ["", *re.findall(r"[^\W\d]\w*", path)[:-1]][-1]
    read = set(re.findall(rf"""\b{owner}(?:\.get\(["']|\[["']|, ["']|\.)(\w+)""", "\n".join(lines))) - {word}
    classes = [set(fields) for fields in declared.values() if word in fields]
    if any(len(read & it) >= MANY_FIELDS * max(1, len(read - it)) for it in classes):
        return Evidence.STRONG
    is_parsed = word in declared.get(OPTIONS, ()) and any(".add_argument(" in it for it in lines)
    return Evidence.SOME if any(read & it for it in classes) or (is_parsed and owner in _PARSED) else Evidence.NONE
