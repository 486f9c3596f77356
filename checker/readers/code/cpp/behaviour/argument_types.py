"""The integer types that unread calls are handed. An equal number of another type may choose another overload."""

from __future__ import annotations

import re
from collections import defaultdict
from collections.abc import Sequence
from typing import NamedTuple

from checker.readers.code.cpp.behaviour.casts import cast_target
from checker.readers.code.cpp.behaviour.layouts import type_name
from checker.readers.code.cpp.numeric import BOOL, CHAR
from checker.readers.code.cpp.running.scalars import fixed_value
from checker.readers.code.cpp.source.syntax import Node, without_brackets
from checker.readers.code.cpp.types import arithmetic
from checker.readers.code.cpp.values import Initializer, type_of
from checker.readers.code.values import Value

# These functions of C's library and methods of the standard containers take each number by value, and in one type.
TAKES_PLAIN_NUMBERS = re.compile(
    r"(?:std::|::)?(?:mem(?:set|cpy|move|cmp)(?:_s)?|[mc]alloc|realloc|aligned_alloc|posix_memalign|strn(?:cpy|cmp|cat)"
    r"|f(?:read|write|seek)|m(?:un)?map|madvise|u?sleep)|\.(?:resize|reserve|substr)"
)


class _Argument(NamedTuple):
    """`types` is empty for a value whose type is not known."""

    site: Node
    text: str
    types: str
    is_cast: bool


class ArgumentTypes:
    def __init__(self) -> None:
        self._found: defaultdict[tuple[str, int], dict[_Argument, None]] = defaultdict(dict)

    def note(self, name: str, site: Node, values: Sequence[Value], *, is_getter: bool) -> None:
        """A getter is taken to make the same of a constant index, whatever its type."""
        if TAKES_PLAIN_NUMBERS.fullmatch(name):
            return
        listed = site.get("arguments")
        for place, value in enumerate(values[: len(listed.named)] if listed else values):
            types = map(type_of, value.values if isinstance(value, Initializer) else [value])
            names = ", ".join(type_name(it) + getattr(it, "keyword", "") for it in types if arithmetic(it))
            written = without_brackets(listed.named[place] if listed else site)
            if is_getter and fixed_value(value) is not None and type_of(value) not in (BOOL, CHAR):
                continue
            argument = _Argument(site, written.text, names, bool(cast_target(written)))
            self._found[name.lstrip("."), place][argument] = None

    def premises(self) -> dict[str, object]:
        """Calls may change places, so the types are counted, and are paired only where the arguments have one text.

        A value whose type is not known may have any, unless the other side has a cast in its place.
        """
        found: dict[str, object] = {}
        for (name, place), calls in self._found.items():
            why = (
                f"argument {place + 1} of `{name}(…)` is of another type than it was, which may choose another overload"
            )
            known = sorted(it.types for it in calls if it.types)
            if len(known) == len(calls):
                found[why] = set(known)
            found[f"{why}\n{len(known)} known of {len(calls)}"] = known
            if vague := [it.is_cast for it in calls if it.is_cast or not it.types]:
                found[f"{why}\n{len(vague)} vague of {len(calls)}"] = sum(vague)
            for text in {it.text: None for it in calls if it.types}:
                found[f"{why}\n`{text}`"] = {it.types for it in calls if it.text == text and it.types}
        return found
