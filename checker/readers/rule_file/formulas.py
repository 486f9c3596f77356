"""Parse the formulas of one rule file, and report their errors with advice."""

from __future__ import annotations

import re
from collections.abc import Mapping
from contextlib import suppress

from checker.design.declarations import DeclaredFunction, Name
from checker.notation.functions import BUILT_IN
from checker.notation.lexer import tokenize
from checker.notation.parser import parse
from checker.notation.tokens import NotationError, Token, TokenKind
from checker.notation.units import SPELLINGS, parse_unit
from checker.notation.vocabulary import Vocabulary
from checker.readers.rule_file.problems import Problems, quoted
from checker.readers.rule_file.tree import YamlScalar
from checker.terms.expr import Expr, measured
from checker.terms.unit import Unit

# Among spellings that differ only in case, the last is the one that is offered.
_UNITS = sorted(SPELLINGS, key=lambda spelling: (spelling.endswith("B"), spelling))
_FRACTION_WITH_UNIT = re.compile(r"(\d+/\d+) (\D.*)")


class Formulas:
    def __init__(
        self, names: Mapping[str, Name], functions: Mapping[str, DeclaredFunction], problems: Problems
    ) -> None:
        self.names = names
        self.problems = problems
        self.vocabulary = Vocabulary(names, functions)

    def parse(self, text: YamlScalar, vocabulary: Vocabulary | None = None) -> Expr | None:
        """Parses the text. If it is no formula, reports that and returns None."""
        vocabulary = vocabulary or self.vocabulary
        tokens = [
            token for token in tokenize(text, vocabulary) if token.kind is not TokenKind.OTHER or token.value != "$"
        ]
        for place, token in enumerate(tokens):
            if any(part.spells(",") for part in token.rival):
                with suppress(NotationError):
                    parse([*tokens[:place], *token.rival, *tokens[place + 1 :]], vocabulary)
                    advice = "leave the comma out, or put a space after it"
                    self.problems.add(text.at, f"`{token.text}` may be one number or several; {advice}")
        return self._parse(text, tokens, vocabulary)

    def parse_value(self, text: YamlScalar) -> Expr | None:
        """Parses a constant's value or a range's end. There, a unit is a unit even if a name has its spelling."""
        if (fraction := _FRACTION_WITH_UNIT.fullmatch(text)) and (unit := parse_unit(fraction[2])):
            amount = self.parse(text.part(fraction[1]))
            return amount and measured(amount, unit)
        nameless = Vocabulary(functions=self.vocabulary.functions)
        try:
            return parse(tokenize(text, nameless), nameless, locate=text.locator)
        except NotationError:
            return self.parse(text)

    def find(self, spelling: YamlScalar, what: str = "name") -> Name | None:
        name = self.vocabulary.find(spelling)
        if name is None:
            advice = self.problems.advice(spelling, self.names)
            if "," in spelling or "，" in spelling:
                advice = "; write several as a list, `[a, b]`"
            self.problems.add_unknown(spelling.at, f"unknown {what} {quoted(spelling)}{advice}")
        return self.names[name] if name else None

    def _parse(self, text: YamlScalar, tokens: list[Token], vocabulary: Vocabulary) -> Expr | None:
        try:
            return parse(tokens, vocabulary, locate=text.locator)
        except NotationError as error:
            if not error.unknown:
                self.problems.add(text.at, f"cannot read {quoted(text)}: {error.message}")
                return None
            at = text.place_of(error.unknown)
            self.problems.add_unknown(at, error.message + self._advice(text, error, tokens))
            self._other_unknown_words(text, [token for token in tokens if token.start >= error.end], error.unknown)
        return None

    def _other_unknown_words(self, text: YamlScalar, tokens: list[Token], reported: str) -> None:
        # The index of a sum is a word too.
        if "sum" not in text and "∑" not in text and not text.is_quoted:
            words = dict.fromkeys(
                token.text for token in tokens if token.kind is TokenKind.WORD and token.text != reported
            )
            for word in words:
                self.problems.add_unknown(
                    text.place_of(word), f"unknown name `{word}`{self.problems.advice(word, self.names)}"
                )

    def _advice(self, text: YamlScalar, error: NotationError, tokens: list[Token]) -> str:
        word = error.unknown
        if "function" in error.message.partition("`")[0]:
            return self.problems.advice(word, [*BUILT_IN, *self.vocabulary.functions], "declare it under `functions`")
        spellings = [spelling for name in self.names.values() for spelling in (name.name, *name.aka)]
        before = [token for token in tokens if token.end <= error.start]
        if before and before[-1].kind is TokenKind.NUMBER:
            return self.problems.advice(word, [*spellings, *_UNITS])
        near = self.problems.advice(word, spellings)
        if not before and re.fullmatch(r"[\w -]+" if text.is_quoted else r"\w+", text):
            taken = "YAML took its quotes, so " if text.is_quoted else ""
            return f"{near}{' If' if near else '; if'} it is a string, {taken}quote this: \"'{text}'\""
        if any(word in name.domain.values for name in self.names.values() if name.domain and name.domain.values):
            return f'; if it is a string, quote this: "{word}"'
        return near or "; declare it under `inputs`, `constants` or `quantities`"


def read_unit(text: YamlScalar | None, problems: Problems) -> Unit | None:
    unit = parse_unit(str(text)) if text else None
    if text and unit is None:
        advice = problems.advice(text, _UNITS, "units are made of bit, B, s, Hz and FLOP, and a count needs none")
        problems.add(text.at, f"unknown unit {quoted(text)}{advice}")
    return unit
