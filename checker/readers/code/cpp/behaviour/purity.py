"""Tell from their tokens whether C++ expressions change nothing, with all the functions that they may call."""

from __future__ import annotations

import re
from collections import defaultdict
from collections.abc import Sequence
from functools import cached_property

from checker.readers.code.cpp.definitions import Definitions, FunctionBody
from checker.readers.code.cpp.names.index import TranslationUnit
from checker.readers.code.cpp.numeric import numeric_named
from checker.readers.code.cpp.source.tokens import ASSIGNMENTS, SourceToken, text_at
from checker.readers.code.cpp.source.vocabulary import CASTS

_ACTING = ASSIGNMENTS | {"new", "delete", "goto", "break", "continue", "asm", "co_await"}
_NO_CALLS = frozenset({"if", "for", "return", "switch", "sizeof", "alignof", "decltype", "assert", "void", *CASTS})
_FUNCTIONS = frozenset({"min", "max", "abs", "ceil", "floor", "to_string", "setw", "setprecision", "setfill"})
_METHODS = frozenset({"size", "length", "empty", "c_str", "at", "front", "back", "count", "find", "begin", "end"})
_SEQUENCES = frozenset({"*", "[", "vector", "array", "deque", "string"})
_CONTAINERS = _SEQUENCES - {"*"} | {"map", "unordered_map", "set", "unordered_set", "list"}
_SIGNS = frozenset({"+", "-", "*", "/", "%", "&", "|", "^", "~", "!", "<", ">", "<<", ">>", "==", "!=", "<=", ">="})
_OVERLOADED = {it: f"operator{it}" for it in (*_SIGNS, "->", "&&", "||", ",")} | {"[": "operator[]"}
_COUNTS_CHARACTERS = re.compile(r'".*%[\dlh]*n')
_NO_TYPES = frozenset({"return", "else", "case", "throw", "delete", "do"})


class Purity:
    """A name stands for every function or variable that has it, as no types are worked out."""

    def __init__(self, unit: TranslationUnit, known: Definitions) -> None:
        self.unit, self._known = unit, known
        self._decided: dict[str, bool] = {}

    def is_declared(self, word: str) -> bool:
        return word in self._functions or any(it.entities.get(word) for it in self.unit.namespaces)

    def only_reads(self, tokens: Sequence[SourceToken], *, is_body: bool = False) -> bool:
        for place, token in enumerate(tokens):
            text, before, after = token.text, text_at(tokens, place - 1), text_at(tokens, place + 1)
            if text in _ACTING or token.holds or (text in ("return", "throw", "{") and not is_body):
                return False
            if text == ">>" and not after[:1].isdigit():  # It may read a stream.
                return False
            if (text == "&" and before in ("(", ",", "<<")) or counts_characters([token]):
                return False
            if after == "[" and not self._is_one_of(text, _SEQUENCES):  # A map adds a key that is missing.
                return False
            if after == "(" and not self._call_only_reads(tokens, place):
                return False
            if text in _OVERLOADED and not self._all_only_read(_OVERLOADED[text]):
                return False
        return self._all_only_read("operator cast")

    def _call_only_reads(self, tokens: Sequence[SourceToken], place: int) -> bool:
        if tokens[place].text == ">":
            place = max((it for it in range(place) if tokens[it].text == "<"), default=1) - 1
        word, before = tokens[place].text, text_at(tokens, place - 1)
        if word == ")":
            return numeric_named(before) is not None
        if not tokens[place].is_word:
            return word != "]"
        if word in _NO_CALLS or numeric_named(word):
            return True
        owner = text_at(tokens, place - 2)
        if (before, owner) == ("::", "std"):
            return word in _FUNCTIONS
        if before == "." and word in _METHODS and self._is_one_of(owner, _CONTAINERS):
            return True
        return word in self._functions and self._all_only_read(word)

    def _all_only_read(self, word: str) -> bool:
        if word not in self._decided:
            self._decided[word] = word.startswith("operator")  # for a call of itself; most bodies spell their own sign
            self._decided[word] = all(map(self._function_only_reads, self._functions.get(word, ())))
        return self._decided[word]

    def _function_only_reads(self, function: FunctionBody) -> bool:
        word = function.entity.word
        if word in self._classes:  # What a constructor or its destructor does is not all in its body.
            return False
        if word.startswith("operator") and _has_const_operands(function):
            return True
        return self.only_reads(function.tokens, is_body=True)

    def _is_one_of(self, word: str, types: frozenset[str]) -> bool:
        """Whether each declaration of the name has one of these types or templates. `*` and `[` stand for theirs."""
        if not word.isidentifier():
            return False
        pattern = rf"(\w+) (?:< [^;(){{}}=]*?>+ )?(?:const )?(\*|&|) ?\b{word} (?=([;,=){{(:[]))"
        found = [it for it in re.findall(pattern, self._text) if it[0] not in _NO_TYPES]
        return bool(found) and all(not types.isdisjoint(it) for it in found)

    @cached_property
    def _functions(self) -> dict[str, list[FunctionBody]]:
        found: defaultdict[str, list[FunctionBody]] = defaultdict(list)
        for function in self._known.functions:
            found[function.entity.word].append(function)
        return found

    @cached_property
    def _classes(self) -> set[str]:
        return {it.name for it in self._known.classes}

    @cached_property
    def _text(self) -> str:
        return " ".join(it.text for it in self.unit.tokens)


def counts_characters(tokens: Sequence[SourceToken]) -> bool:
    """Whether a format has `%n`, by which `printf` stores a number."""
    return any(_COUNTS_CHARACTERS.match(it.text) for it in tokens)


def _has_const_operands(operator: FunctionBody) -> bool:
    """Whether it can change none of them but a stream."""
    signature = operator.entity.declared.signature
    is_friend = operator.entity.node.says("friend") or len(operator.parameters) == 2
    written = (it.owner for it in operator.parameters if it.layers)
    return (not operator.is_member or is_friend or bool(signature and signature.says("const"))) and all(
        it.says("const") or "ostream" in it.text for it in written
    )
