"""Tell from their tokens whether C++ expressions change nothing, with all the functions that they may call."""

from __future__ import annotations

import re
from collections import defaultdict
from collections.abc import Sequence
from functools import cached_property

from checker.readers.code.cpp.definitions import Definitions
from checker.readers.code.cpp.names.index import TranslationUnit
from checker.readers.code.cpp.numeric import numeric_named
from checker.readers.code.cpp.source.tokens import ASSIGNMENTS, SourceToken, text_at
from checker.readers.code.cpp.source.vocabulary import CASTS

_ACTING = ASSIGNMENTS | {"new", "delete", "goto", "break", "continue", "asm", "co_await"}
_NO_CALLS = frozenset({"if", "for", "return", "switch", "sizeof", "alignof", "decltype", "assert", "void", *CASTS})
_STANDARD = frozenset(
    {"size", "length", "empty", "c_str", "data", "str", "at", "front", "back", "count", "find", "begin", "end"}
    | {"min", "max", "abs", "ceil", "floor", "to_string", "setw", "setprecision", "setfill", "string", "unsigned"}
)


class Purity:
    """A name stands for every function that has it, as no types are worked out."""

    def __init__(self, unit: TranslationUnit, known: Definitions) -> None:
        self.unit, self._known = unit, known
        self._decided: dict[str, bool] = {}

    def is_declared(self, word: str) -> bool:
        return word in self._bodies or any(it.entities.get(word) for it in self.unit.namespaces)

    def only_reads(self, tokens: Sequence[SourceToken], *, is_body: bool = False) -> bool:
        for place, token in enumerate(tokens):
            text, after = token.text, text_at(tokens, place + 1)
            if text in _ACTING or token.holds or (text in ("return", "throw", "{") and not is_body):
                return False
            if text == ">>" and not after[:1].isdigit():  # It may read a stream.
                return False
            if after == "[" and self._may_be_a_map(text):  # A key that is missing is added.
                return False
            if after == "(" and not self._call_only_reads(tokens, place):
                return False
        return True

    def _call_only_reads(self, tokens: Sequence[SourceToken], place: int) -> bool:
        token = tokens[place]
        if token.text == ">":
            start = max((it for it in range(place) if tokens[it].text == "<"), default=0)
            return start > 0 and self._function_only_reads(tokens[start - 1].text)
        if token.text == ")":
            return place > 0 and numeric_named(tokens[place - 1].text) is not None
        return self._function_only_reads(token.text) if token.is_word else token.text != "]"

    def _function_only_reads(self, word: str) -> bool:
        if word in _NO_CALLS or numeric_named(word):
            return True
        if word not in self._decided:
            self._decided[word] = False  # for a call of itself
            bodies = self._bodies.get(word, ())
            is_library = word in _STANDARD
            self._decided[word] = (is_library or bool(bodies)) and all(
                self.only_reads(it, is_body=True) or (is_library and self._is_const(word)) for it in bodies
            )
        return self._decided[word]

    def _is_const(self, word: str) -> bool:
        return re.search(rf" {word} \( [^(){{}};]*\) const ", self._text) is not None

    def _may_be_a_map(self, word: str) -> bool:
        return word.isidentifier() and re.search(rf"map < [^;(){{}}]* >+ (?:& )?{word} ", self._text) is not None

    @cached_property
    def _bodies(self) -> dict[str, list[Sequence[SourceToken]]]:
        found: defaultdict[str, list[Sequence[SourceToken]]] = defaultdict(list)
        classes = {it.name for it in self._known.classes}
        for function in self._known.functions:
            # What a constructor or its destructor does is not all in its body.
            is_constructor = function.entity.word in classes
            found[function.entity.word].append(
                function.entity.node.first.beside("new") if is_constructor else function.tokens
            )
        return found

    @cached_property
    def _text(self) -> str:
        return " ".join(it.text for it in self.unit.tokens)
