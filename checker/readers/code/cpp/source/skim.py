"""Cut a file into its declarations at file level, with no macro expanded and no body lexed until it is asked for."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property

from checker.readers.code.cpp.source.outline import declarations_in
from checker.readers.code.cpp.source.tokens import SourceToken, lines_of, texts_of
from checker.readers.code.cpp.source.vocabulary import CLASS_KEYS
from checker.terms.location import Location

_COMMENT = r"//(?:\\[ \t]*\n|[^\n])*+|/\*.*?(?:\*/|\Z)"
_STRING = r'"(?:\\.|[^"\\\n])*+"'
_NOT_CODE = re.compile(
    rf"""{_COMMENT}
      | "(?<=R")(?P<fence>[^\s()\\]{{0,16}})\(.*?\)(?P=fence)" | {_STRING}
      | '(?:\\.|[^'\\\n])' | '(?<![\dA-Fa-f]')(?:\\.|[^'\\\n])++'
      | \n[^\S\n]*+(?:/\*[^\n]*?\*/[^\S\n]*+)?\#(?:\\[ \t]*\n|{_COMMENT}|{_STRING}|[^\n])*+""",
    re.VERBOSE | re.DOTALL,
)
_BRACE = re.compile("[{}]")


@dataclass(frozen=True, eq=False)
class FileDeclaration:
    """A declaration at file level. `head` is its text without the bodies."""

    at: Location
    head: list[str]
    bodies: Sequence[SourceToken]
    has_body: bool
    is_internal: bool
    namespaces: tuple[str, ...] = ()

    @cached_property
    def texts(self) -> list[str]:
        """The head, and then the bodies."""
        return [*self.head, *_unfolded(self.bodies)]

    @cached_property
    def words(self) -> frozenset[str]:
        return frozenset(self.texts)

    @cached_property
    def _spelling(self) -> str:
        return " ".join([*self.head, *(token.text for token in self.bodies)])

    def names(self, word: str) -> bool:
        return word in self._spelling and word in self.words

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
        if self.name != word or "(" not in self.head or self.is_internal:
            return False
        return not is_method or "::" in self.head[: self.head.index("(")][-3:]

    @cached_property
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


def skim(text: str, path: str) -> list[FileDeclaration]:
    """Directives are dropped, so every arm of an `#if` is there."""
    return list(file_declarations(_folded(_NOT_CODE.sub(_blank, "\n" + text), Location(path, 0))))


def file_declarations(
    tokens: Sequence[SourceToken], is_internal: bool = False, namespaces: tuple[str, ...] = ()
) -> Iterator[FileDeclaration]:
    for declaration in declarations_in(tokens):
        head = _unfolded(declaration)
        held = [inner for token in declaration for inner in token.holds or ()]
        if "(" not in head and ("namespace" in head or head[0] == "extern") and held:
            names = [it for it in head[1:] if it.isidentifier() and head[0] == "namespace"]
            inside = _folded(held[0].text, held[0].at) if held[0].is_added else held
            yield from file_declarations(inside, is_internal or head[:2] == ["namespace", "{"], (*namespaces, *names))
        else:
            has_body = any(token.holds is not None for token in declaration)
            is_static = is_internal or "static" in head[:3]
            yield FileDeclaration(declaration[0].at, head, held, has_body, is_static, namespaces)


def _blank(match: re.Match[str]) -> str:
    text = match[0]
    return {'"': '""', "'": "'c'"}.get(text[0], " ") + "\n" * text.count("\n")


def _folded(code: str, at: Location) -> list[SourceToken]:
    """The tokens outside all braces. What a pair of braces holds is one token, which `is_added`."""
    tokens: list[SourceToken] = []
    start, line, depth = 0, at.line, 0

    def take(end: int, *, is_inside: bool) -> None:
        nonlocal start, line
        part = code[start:end]
        if is_inside:
            tokens.append(SourceToken(part, Location(at.path, line), is_added=True))
        else:
            tokens.extend(token for it in lines_of(part, at.path, line) for token in it)
        start, line = end, line + part.count("\n")

    for brace in _BRACE.finditer(code):
        if brace[0] == "{":
            depth += 1
            if depth == 1:
                take(brace.end(), is_inside=False)
        elif depth:
            depth -= 1
            if not depth:
                take(brace.start(), is_inside=True)
    take(len(code), is_inside=depth > 0)
    return tokens


def _unfolded(tokens: Sequence[SourceToken]) -> list[str]:
    return [text for token in tokens for text in (texts_of(token.text) if token.is_added else (token.text,))]
