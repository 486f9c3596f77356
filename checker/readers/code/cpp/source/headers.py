"""Find the project's file that an `#include` refers to.

The compiler's own order comes first: beside the including file for `"name"`, then the folders of `search`, then those
of `compile_commands.json`. The build may have others, so any file of the project whose path ends with the name may be
meant.
"""

from __future__ import annotations

import posixpath
import re
from collections import Counter
from collections.abc import Collection, Sequence
from itertools import chain
from typing import NamedTuple

from checker.design.claims import Unread
from checker.design.context import RunContext
from checker.design.errors import InvalidProject, Problem
from checker.readers.code.candidates import Candidates
from checker.readers.code.cpp.source.compile_commands import Flags
from checker.readers.code.cpp.source.files import HEADER_SUFFIXES, SOURCE_SUFFIXES, texts_ending_with
from checker.readers.code.cpp.source.standard import STANDARD_HEADERS, is_system_header
from checker.readers.code.cpp.source.tokens import SourceToken, text_at
from checker.readers.code.decoding import lenient_text
from checker.terms.location import Location

MAX_LISTED = 6
_DEFINITION = re.compile(rb"#[ \t]*(?:cmake)?define[ \t]+(\w+)")


def source_text(context: RunContext, path: str) -> str:
    text = lenient_text(context.read_bytes(path))
    if "#\0" in text or ";\0" in text:
        raise InvalidProject([Problem(Location(path, 1), "the file is UTF-16; save it as UTF-8")])
    return text


def times_defined(context: RunContext, name: str) -> int:
    """How many `#define`s of this macro the whole project has."""
    return context.once(_definitions)[name.encode()]


def defines_for_itself(context: RunContext, path: str, name: str) -> bool:
    """Whether the file has a `#define` of this macro that is no mere default."""
    text = context.read_bytes(path)
    return name.encode() in _DEFINITION.findall(text) and not _test_of(name).search(text)


def _test_of(name: str) -> re.Pattern[bytes]:
    return re.compile(rb"#[ \t]*(?:el)?if[^\n]*\b" + re.escape(name.encode()) + rb"\b")


def is_tested_anywhere(context: RunContext, name: str) -> bool:
    """Whether an `#if` in some source file of the project has this name."""
    pattern = _test_of(name)
    texts = context.once(texts_ending_with, SOURCE_SUFFIXES).values()
    return any(name.encode() in text and pattern.search(text) for text in texts)


def _definitions(context: RunContext) -> Counter[bytes]:
    texts = [context.once(texts_ending_with, suffixes).values() for suffixes in (SOURCE_SUFFIXES, HEADER_SUFFIXES)]
    return Counter(name for text in chain(*texts) for name in _DEFINITION.findall(text))


class Include(NamedTuple):
    name: str
    is_angled: bool
    at: Location


def include_of(words: Sequence[SourceToken], at: Location) -> Include:
    name = "".join(word.text for word in words).strip('"<>').replace("\\", "/")
    return Include(posixpath.normpath(name), text_at(words, 0) == "<", at)


class Headers:
    def __init__(self, context: RunContext, search: Sequence[str], flags: Flags, candidates: Candidates) -> None:
        self.context = context
        self._search = search
        self._flags = flags
        self._candidates = candidates
        self.nearest: dict[str, int] = {}  # the folder of each choice's first option, and how far away it is

    def exists(self, include: Include) -> bool:
        return bool(self._options(include, ()))

    def find(self, include: Include, reading: Sequence[str], is_next: bool = False) -> str | None:
        """None for a header that is not in the project. `reading` has the files that are open, from the outermost.

        `is_next` is for `#include_next`, which skips those.
        """
        options = self._options(include, reading if is_next else ())
        if len(options) < 2:
            return options[0] if options else None
        here = "/" + posixpath.dirname(reading[0])
        options.sort(key=lambda path: (not path, posixpath.relpath(f"/{path}", here).count("/"), path))
        if None not in options:
            folder = _folder_of(str(options[0]), include)
            self.nearest[folder] = len(posixpath.relpath(f"/{folder}", here).split("/"))
        return self._candidates.pick(_ambiguous(include, options), options, (include.name, *options))

    def _options(self, include: Include, skipped: Collection[str]) -> list[str | None]:
        name, context = include.name, self.context
        if include.is_angled and name in STANDARD_HEADERS:
            return [None]
        beside = [] if include.is_angled else [posixpath.dirname(include.at.path)]
        for folder in (*beside, *self._search, *(self._flags.quoted if beside else ()), *self._flags.folders):
            path = posixpath.normpath(posixpath.join(folder, name))
            if path not in skipped and context.is_file(path):
                return [path]
        found = [path for path in context.ending_with(name) if f"/{path}".endswith(f"/{name}")]
        # A header that includes its own name wraps another one.
        others = [path for path in found if path != include.at.path and path not in skipped]
        return [*self._distinct(others), *([None] if is_system_header(name) else [])]

    def _distinct(self, paths: list[str]) -> list[str]:
        """Copies of one header are one option, unless they include what lies beside them."""
        if len(paths) < 2:
            return paths
        first: dict[bytes | str, str] = {}
        for path in paths:
            content = self.context.read_bytes(path)
            is_alone = b"include" not in content.replace(b"#include <", b"") and b"once" not in content
            first.setdefault(content if is_alone else path, path)
        return list(first.values())


def _folder_of(path: str, include: Include) -> str:
    return path.removesuffix(include.name).rstrip("/") or "."


def _ambiguous(include: Include, options: Sequence[str | None]) -> Unread:
    names = [f"`{path}`" if path else "the system's" for path in options]
    names[MAX_LISTED:] = [f"{len(names) - MAX_LISTED} more"] if names[MAX_LISTED + 1 :] else names[MAX_LISTED:]
    folder = _folder_of(str(options[0]), include)
    return Unread(
        include.at,
        f"the header `{include.name}` may be {', '.join(names[:-1])} or {names[-1]}",
        hint=f"name the folder that the build uses, as in `search: [{folder}]`",
    )
