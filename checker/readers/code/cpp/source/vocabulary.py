"""Guess from their neighbours which words name types, templates and values.

A parser needs this to tell `(T) - x` from `(a) - x`, and `f<a, b>(c)` from two comparisons.
"""

from collections.abc import Sequence
from dataclasses import dataclass, field

from checker.readers.code.cpp.numeric import numeric_named
from checker.readers.code.cpp.source.tokens import SourceToken, closing_angle, outermost, text_at

CASTS = ("static_cast", "const_cast", "reinterpret_cast", "dynamic_cast")
CLASS_KEYS = frozenset({"struct", "class", "union"})
SPECIFIERS = frozenset({"static", "inline", "constexpr", "consteval", "extern", "virtual", "explicit", "friend"})
_TYPE_INTRODUCERS = CLASS_KEYS | {"enum", "typename", "using"}
KEYWORDS = frozenset(
    _TYPE_INTRODUCERS
    | SPECIFIERS
    | {"const", "volatile", "mutable", "typedef", "template", "namespace", "operator", "public", "private", "protected"}
    | {"return", "else", "case", "do", "throw", "new", "delete", "sizeof", "goto", "if", "for", "while", "switch"}
)
_AFTER_A_VARIABLE = frozenset("=;,)[{:>")


@dataclass
class WordRoles:
    types: set[str] = field(default_factory=set)
    templates: set[str] = field(default_factory=set)
    values: set[str] = field(default_factory=set)
    outer: "WordRoles | None" = None

    def is_type(self, word: str) -> bool:
        if word in self.types or word in self.values:
            return word in self.types
        if self.outer:
            return self.outer.is_type(word)
        return word in ("void", "auto") or word.endswith("_t") or numeric_named(word) is not None

    def is_value(self, word: str) -> bool:
        if word in self.types or word in self.templates:
            return False
        return word in self.values or bool(self.outer and self.outer.is_value(word))


def vocabulary_of(tokens: Sequence[SourceToken], outer: WordRoles | None = None) -> WordRoles:
    found = WordRoles(outer=outer)
    texts = ["", *(token.text for token in tokens), ""]
    for position, (before, word, after) in enumerate(zip(texts, texts[1:], texts[2:], strict=False)):
        if not word.isidentifier():
            continue
        if word == "template" and after == "<":
            found.templates.update(_template_name(tokens, position + 1))
        elif word == "typedef":
            found.types.update(_typedef_names(tokens, position))
        elif word in KEYWORDS:
            continue
        elif before in _TYPE_INTRODUCERS and after != "::":
            found.types.add(word)
        elif after in _AFTER_A_VARIABLE and (after == "=" or before in (".", "->") or ends_a_type(before)):
            found.values.add(word)
    found.values -= {word for word in found.values if numeric_named(word)}
    return found


def ends_a_type(text: str) -> bool:
    return text in ("*", "&", "&&", ">") or (text.isidentifier() and text not in KEYWORDS)


def _template_name(tokens: Sequence[SourceToken], angle: int) -> list[str]:
    start = closing_angle(tokens, angle)
    for position in range(start + 1, len(tokens)) if start else ():
        if tokens[position].text in ("(", "=", "{", ";", ":", "final"):
            return [tokens[position - 1].text]
    return []


def _typedef_names(tokens: Sequence[SourceToken], start: int) -> list[str]:
    names = []
    for position, _ in outermost(tokens, start):
        if tokens[position].text in ",;":
            names.append(text_at(tokens, position - 1))
        if tokens[position].text == ";":
            break
    return names
