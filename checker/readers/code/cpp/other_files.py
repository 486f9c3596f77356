"""Scan the project's other source files for the functions that they define, and what they change before `main`.

These files are only cut into declarations, with no macro expanded. They are searched by name, so a function of the same
name in another class counts too.
"""

from __future__ import annotations

import re
from collections.abc import Callable, Iterable, Iterator
from functools import cached_property
from typing import Any, TypeAlias

from checker.design.claims import Unread
from checker.design.context import RunContext
from checker.readers.code.cpp.names.index import TranslationUnit
from checker.readers.code.cpp.numeric import numeric_named
from checker.readers.code.cpp.source.compile_commands import is_compiled
from checker.readers.code.cpp.source.files import SOURCE_SUFFIXES, texts_ending_with
from checker.readers.code.cpp.source.noise import looks_like_macro
from checker.readers.code.cpp.source.skim import FileDeclaration, file_declarations, skim
from checker.readers.code.cpp.source.tokens import ASSIGNMENTS
from checker.terms.location import Location

_TAKES_A_REFERENCE = re.compile(r"[(,] (?!const )[\w: ]+ & ")
_DECLARES_ONLY = frozenset({"using", "typedef", "constexpr", "static_assert", "enum", "extern"})


Opener: TypeAlias = Callable[[str], TranslationUnit]


class _Outline:
    """The declarations of one file."""

    def __init__(self, declarations: Iterable[FileDeclaration], *, is_own: bool) -> None:
        self.declarations = list(declarations)
        self._is_own = is_own
        self.by_name: dict[str, list[FileDeclaration]] = {}
        for declaration in self.declarations:
            self.by_name.setdefault(declaration.name, []).append(declaration)

    def naming(self, word: str) -> list[FileDeclaration]:
        return [it for it in self.declarations if it.names(word)]

    def with_callers(self, declarations: Iterable[FileDeclaration]) -> list[FileDeclaration]:
        """These, those that name one of these functions and classes, and so on."""
        found = list(declarations)
        seen = {""}
        for declaration in found:
            if declaration.name not in seen:
                seen.add(declaration.name)
                found += self.naming(declaration.name)
        return list(dict.fromkeys(found))

    def early_caller(self, declarations: Iterable[FileDeclaration]) -> FileDeclaration | None:
        """The first declaration that runs before `main` and may reach one of these."""
        callers = set(self.with_callers(declarations)) if self._early else set()
        return next((it for it in self._early if it in callers), None)

    @cached_property
    def _early(self) -> list[FileDeclaration]:
        return [it for it in self.declarations if _runs_early(it, self._is_own)]


class OtherFiles:
    def __init__(self, context: RunContext, own: TranslationUnit, open_: Opener | None = None) -> None:
        """`own` is the translation unit that is read. Entries that pass the same one share the work.

        `open_` indexes another source file for this entry. Without it, none is read.
        """
        self._context, self._own, self.open = context, own, open_

    def defining(self, word: str, is_method: bool) -> str | None:
        """A file that has a body for a function of this name."""
        return self._context.once(_defining, self._own, _searched(word), is_method)

    def may_define(self, word: str, path: tuple[str, ...], *, is_member: bool, is_function: bool) -> list[str]:
        """The source files that may define this function or variable. If the build lists some, only those."""
        paths = self._context.once(_may_define, _searched(word), path, is_member, is_function)
        return [it for it in paths if is_compiled(self._context, it)] or paths

    def data(self, path: str, at: Location) -> Any:
        """The content of the file that `load(path)` names at that line of the rule file."""
        from checker.readers.code.data_files import load_named

        return load_named(self._context, path, at)

    def of(self, unit: TranslationUnit) -> OtherFiles:
        return OtherFiles(self._context, unit.original, self.open)

    def is_assigned(self, word: str, is_exported: bool) -> bool:
        """Whether some function assigns a variable of this name or a part of it, or plainly lets a call do so."""
        return self._context.once(_is_assigned, self._own, word, is_exported)

    def early_write(self, word: str, is_exported: bool) -> Unread | None:
        """Why a variable at file level may not have its first value when `main` starts, for code that is not run."""
        return self._context.once(_early_write, self._own, word, is_exported)


def _searched(word: str) -> str:
    return "operator" if re.match(r"operator\b", word) else word.removeprefix("~")


def _seems_to_have_body(text: bytes, word: str) -> bool:
    """A quick test, which only spares the work of cutting up the files that merely call the function."""
    pattern = re.escape(word).encode() + rb"\b((?:[^;{]|\{\s*\}\s*[,)])*+)\{"
    return any(b"(" in it[1] and it[1].count(b"(") >= it[1].count(b")") for it in re.finditer(pattern, text))


def _naming(context: RunContext, word: str) -> dict[str, bytes]:
    """The source files in which the word stands, if only in a comment."""
    spelling = re.escape(word).encode()
    whole = re.compile(rb"%b(?<!\w%b)(?!\w)" % (spelling, spelling))
    texts = context.once(texts_ending_with, SOURCE_SUFFIXES)
    return {path: text for path, text in texts.items() if word.encode() in text and whole.search(text)}


def _others_naming(context: RunContext, own: TranslationUnit, word: str) -> Iterator[_Outline]:
    return (context.once(_file_outline, path) for path in context.once(_naming, word) if path not in own.files)


def _defining(context: RunContext, own: TranslationUnit, word: str, is_method: bool) -> str | None:
    for path, text in context.once(_naming, word).items():
        if path not in own.files and _seems_to_have_body(text, word):
            namesakes = context.once(_file_outline, path).by_name.get(word, ())
            if any(it.defines(word, is_method) for it in namesakes):
                return path
    return None


def _may_define(context: RunContext, word: str, path: tuple[str, ...], is_member: bool, is_function: bool) -> list[str]:
    return [
        file
        for file, text in context.once(_naming, word).items()
        if not is_member or file in context.once(_naming, path[-1])
        if not is_function or _seems_to_have_body(text, word)
        if any(it.may_define(word, path, is_member) for it in context.once(_file_outline, file).declarations)
    ]


def _early_write(context: RunContext, own: TranslationUnit, word: str, is_exported: bool) -> Unread | None:
    unit = context.once(_unit_outline, own)
    for outline in (unit, *(_others_naming(context, own, word) if is_exported else ())):
        if early := outline.early_caller(context.once(_writers, outline, word)):
            return _may_change(early, word)
    # A file that never names the variable may still call a function that writes it, as one that registers itself does.
    for writer in unit.with_callers(it for it in context.once(_writers, unit, word) if it.name):
        is_callable = writer.name and not writer.is_internal and not writer.defines(writer.name, is_method=True)
        for outline in _others_naming(context, own, writer.name) if is_callable else ():
            if early := context.once(_early_user, outline, writer.name):
                return _may_change(early, word)
    return None


def _writers(_: RunContext, outline: _Outline, word: str) -> list[FileDeclaration]:
    return [it for it in outline.naming(word) if _may_write(it, word)]


def _early_user(_: RunContext, outline: _Outline, word: str) -> FileDeclaration | None:
    return outline.early_caller(outline.naming(word))


def _is_assigned(context: RunContext, own: TranslationUnit, word: str, is_exported: bool) -> bool:
    outlines = (context.once(_unit_outline, own), *(_others_naming(context, own, word) if is_exported else ()))
    defined = [it for outline in outlines for it in outline.declarations if it.name]
    users = [it for it in defined if it.names(word)]
    called = frozenset().union(*(it.words for it in users))
    fillers = {it.name for it in defined if it.name in called and _TAKES_A_REFERENCE.search(" ".join(it.head))}
    target = rf"(?:\w+ :: )*{word} (?:\. \w+ |\[ [^;\]]*\] )*"
    forms = [
        rf"(?:[;{{}})]|else) {target}(?:(?:[-+*/%&|^]|<<|>>)?=|\+\+|--|\() ",
        rf"(?:\+\+|--|[(,] &) {target}",
        rf" (?:{'|'.join(map(re.escape, fillers))}) \( (?:[^;()]* , )?{target}[,)]" if fillers else "(?!)",
    ]
    return any(re.search("|".join(forms), " ".join(["{", *it.texts[len(it.head) :], ""])) for it in users)


def _may_change(early: FileDeclaration, word: str) -> Unread:
    return Unread(early.at.whole_line, f"this may run before `main`, and change `{word}`", word)


def _unit_outline(_: RunContext, unit: TranslationUnit) -> _Outline:
    return _Outline(file_declarations(unit.tokens), is_own=True)


def _file_outline(context: RunContext, path: str) -> _Outline:
    text = context.read_bytes(path).decode("utf-8-sig", errors="replace").replace("\r\n", "\n")
    return _Outline(skim(text, path), is_own=False)


def _runs_early(outline: FileDeclaration, is_own: bool) -> bool:
    """In the file that is read, all is run but macros of missing headers and the static members of templates."""
    head = outline.head
    if outline.has_body:
        return not is_own and ("constructor" in head or (head[-1] == ";" and head[-2] != "}"))
    if looks_like_macro(head[0]) and head[1:2] == ["("]:
        return True
    if _DECLARES_ONLY.intersection(head) or (is_own and head[0] != "template"):
        return False
    is_prototype = "(" in head and "=" not in head and _lists_types(head[head.index("(") + 1 :])
    return not is_prototype


def _lists_types(texts: list[str]) -> bool:
    return texts[0] in (")", "void", "const") or numeric_named(texts[0]) is not None


def _may_write(outline: FileDeclaration, word: str) -> bool:
    """Whether the variable is assigned, or handed to something, other than in its own declaration."""
    texts, calls = outline.texts, []
    for place, (before, text, after) in enumerate(zip(["", *texts], texts, [*texts[1:], ""], strict=False)):
        if text == "(":
            calls.append(before.isidentifier() and before not in ("if", "while", "switch", "return", "sizeof"))
        elif text == ")" and calls:
            calls.pop()
        elif text == word and (calls or place >= len(outline.head) or "=" in outline.head[:place]):
            is_handed = any(calls[-1:]) and before in ("(", ",") and after in (")", ",")
            if is_handed or before in ("&", "++", "--", ">>") or after in (*ASSIGNMENTS, ".", "["):
                return True
    return False
