"""Scan the project's other source files for the functions that they define, and what they change before `main`.

These files are only cut into declarations, with no macro expanded. They are searched by name, so a function of the same
name in another class counts too.
"""

from __future__ import annotations

import re
from collections.abc import Callable, Iterator, Sequence
from typing import Any, NamedTuple, TypeAlias

from checker.design.claims import Unread
from checker.design.context import RunContext
from checker.readers.code.cpp.names.index import TranslationUnit
from checker.readers.code.cpp.numeric import numeric_named
from checker.readers.code.cpp.source.compile_commands import is_compiled
from checker.readers.code.cpp.source.files import SOURCE_SUFFIXES, texts_ending_with
from checker.readers.code.cpp.source.noise import looks_like_macro
from checker.readers.code.cpp.source.outline import declarations_in
from checker.readers.code.cpp.source.tokens import ASSIGNMENTS, SourceToken, lines_of, text_at
from checker.readers.code.cpp.source.vocabulary import CLASS_KEYS
from checker.terms.location import Location

_TAKES_A_REFERENCE = re.compile(r"[(,] (?!const )[\w: ]+ & ")
_DECLARES_ONLY = frozenset({"using", "typedef", "constexpr", "static_assert", "enum", "extern"})


Opener: TypeAlias = Callable[[str], TranslationUnit]


class FileDeclaration(NamedTuple):
    """A declaration at file level. `head` is its text without the bodies, and `tokens` all of it."""

    head: list[str]
    tokens: list[SourceToken]
    has_body: bool
    is_internal: bool
    namespaces: tuple[str, ...] = ()

    def may_define(self, word: str, path: Sequence[str], is_member: bool) -> bool:
        """Whether it may be the function or variable of that name in that namespace or class."""
        if self.is_internal or not set(self.namespaces) <= set(path) or (is_member and path[-1] not in self.head):
            return False
        if self.has_body and "(" in self.head:
            return self.name == word or word in self.head[: len(self.head) - self.head[::-1].index("(")]
        declared = self.head[: self.head.index("=")] if "=" in self.head else self.head
        return word in declared and ("extern" not in declared or declared is not self.head)

    def defines(self, word: str, is_method: bool) -> bool:
        """Whether it is the body of a function of that name which another file can call."""
        is_qualified = "(" in self.head and "::" in self.head[: self.head.index("(")][-3:]
        is_callable = "(" in self.head and not self.is_internal and (is_qualified or not is_method)
        return is_callable and self.name == word

    @property
    def name(self) -> str:
        """That of the class or function that it defines. For a member that is defined outside, that of the member."""
        if not self.has_body:
            return ""
        if "operator" in self.head:
            return "operator"
        if "(" in self.head:
            return self.head[self.head.index("(") - 1]
        keys = [place for place, text in enumerate(self.head[:-1]) if text in CLASS_KEYS]
        return self.head[keys[-1] + 1] if keys else ""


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
    heads = (
        re.findall(re.escape(word).encode() + rb"\b((?:[^;{]|\{\s*\}\s*[,)])*+)\{", text)
        if word.encode() in text
        else ()
    )
    return any(b"(" in head and head.count(b"(") >= head.count(b")") for head in heads)


def _defining(context: RunContext, own: TranslationUnit, word: str, is_method: bool) -> str | None:
    paths = (path for path, text in context.once(_other_texts, own).items() if _seems_to_have_body(text, word))
    found = (path for path in paths if any(it.defines(word, is_method) for it in context.once(_file_outline, path)))
    return next(found, None)


def _may_define(context: RunContext, word: str, path: tuple[str, ...], is_member: bool, is_function: bool) -> list[str]:
    needed = [word.encode(), *(it.encode() for it in path[-1:] if is_member)]
    return [
        file
        for file, text in context.once(texts_ending_with, SOURCE_SUFFIXES).items()
        if all(it in text for it in needed) and (not is_function or _seems_to_have_body(text, word))
        if any(it.may_define(word, path, is_member) for it in context.once(_file_outline, file))
    ]


def _early_write(context: RunContext, own: TranslationUnit, word: str, is_exported: bool) -> Unread | None:
    texts = context.once(_other_texts, own) if is_exported else {}
    others = [(context.once(_file_outline, path), False) for path, text in texts.items() if word.encode() in text]
    for outlines, is_own in [(context.once(_unit_outline, own), True), *others]:
        for early in outlines:
            if _runs_early(early, is_own) and any(_may_write(it, word) for it in _reached(early, outlines)):
                return _may_change(early, word)
    # A file that never names the variable may still call a function that writes it, as one that registers itself does.
    writers = _exported_writers(context.once(_unit_outline, own), word)
    for path, text in context.once(_other_texts, own).items() if writers else ():
        outlines = context.once(_file_outline, path) if any(it.encode() in text for it in writers) else []
        for early in (it for it in outlines if _runs_early(it, is_own=False)):
            if any(token.text in writers for it in _reached(early, outlines) for token in it.tokens):
                return _may_change(early, word)
    return None


def _is_assigned(context: RunContext, own: TranslationUnit, word: str, is_exported: bool) -> bool:
    texts = context.once(_other_texts, own) if is_exported else {}
    others = [it for path, text in texts.items() if word.encode() in text for it in context.once(_file_outline, path)]
    outlines = [it for it in (*context.once(_unit_outline, own), *others) if it.name]
    fillers = "|".join(re.escape(it.name) for it in outlines if _TAKES_A_REFERENCE.search(" ".join(it.head)))
    target = rf"(?:\w+ :: )*{word} (?:\. \w+ |\[ [^;\]]*\] )*"
    forms = [
        rf"(?:[;{{}})]|else) {target}(?:(?:[-+*/%&|^]|<<|>>)?=|\+\+|--|\() ",
        rf"(?:\+\+|--|[(,] &) {target}",
        rf" (?:{fillers}) \( (?:[^;()]* , )?{target}[,)]" if fillers else "(?!)",
    ]
    bodies = (" ".join(["{", *(token.text for token in it.tokens[len(it.head) :]), ""]) for it in outlines)
    return any(f" {word} " in body and re.search("|".join(forms), body) for body in bodies)


def _may_change(early: FileDeclaration, word: str) -> Unread:
    return Unread(early.tokens[0].at, f"this may run before `main`, and change `{word}`", word)


def _exported_writers(outlines: Sequence[FileDeclaration], word: str) -> set[str]:
    """The free functions and the classes through which another file may write the variable."""
    named = [(it, {token.text for token in it.tokens}) for it in outlines if it.name]
    writers = [it for it, words in named if word in words and _may_write(it, word)]
    for writer in writers:
        writers += [it for it, words in named if writer.name in words and not any(it is seen for seen in writers)]
    return {it.name for it in writers if not it.is_internal and not it.defines(it.name, is_method=True)}


def _other_texts(context: RunContext, own: TranslationUnit) -> dict[str, bytes]:
    return {
        path: text for path, text in context.once(texts_ending_with, SOURCE_SUFFIXES).items() if path not in own.files
    }


def _unit_outline(_: RunContext, unit: TranslationUnit) -> list[FileDeclaration]:
    return list(_outlines(unit.tokens))


def _file_outline(context: RunContext, path: str) -> list[FileDeclaration]:
    lines = lines_of(context.read_bytes(path).decode(errors="replace").replace("\r\n", "\n"), path)
    return list(_outlines([token for line in lines if line[0].text != "#" for token in line]))


def _outlines(
    tokens: Sequence[SourceToken], is_internal: bool = False, namespaces: tuple[str, ...] = ()
) -> Iterator[FileDeclaration]:
    for declaration in declarations_in(tokens):
        head = [token.text for token in declaration]
        held = [inner for token in declaration for inner in token.holds or ()]
        if "(" not in head and ("namespace" in head or head[0] == "extern") and held:
            names = [it for it in head[1:] if it.isidentifier() and head[0] == "namespace"]
            yield from _outlines(held, is_internal or head[:2] == ["namespace", "{"], (*namespaces, *names))
        else:
            has_body = any(token.holds is not None for token in declaration)
            yield FileDeclaration(
                head, [*declaration, *held], has_body, is_internal or "static" in head[:3], namespaces
            )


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


def _reached(start: FileDeclaration, outlines: Sequence[FileDeclaration]) -> list[FileDeclaration]:
    """The declaration, the functions and classes that it names, and theirs."""
    by_name: dict[str, list[FileDeclaration]] = {}
    for outline in outlines:
        by_name.setdefault(outline.name, []).append(outline)
    reached = [start]
    for outline in reached:
        reached += [found for token in outline.tokens for found in by_name.pop(token.text, ())]
    return reached


def _may_write(outline: FileDeclaration, word: str) -> bool:
    """Whether the variable is assigned, or handed to something, other than in its own declaration."""
    tokens, calls = outline.tokens, []
    for place, token in enumerate(tokens):
        before, after = text_at(tokens, place - 1), text_at(tokens, place + 1)
        if token.text == "(":
            calls.append(before.isidentifier() and before not in ("if", "while", "switch", "return", "sizeof"))
        elif token.text == ")" and calls:
            calls.pop()
        elif token.text == word and (calls or place >= len(outline.head) or "=" in outline.head[:place]):
            is_handed = any(calls[-1:]) and before in ("(", ",") and after in (")", ",")
            if is_handed or before in ("&", "++", "--", ">>") or after in (*ASSIGNMENTS, ".", "["):
                return True
    return False
