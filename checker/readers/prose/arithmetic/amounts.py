"""Read one side of a sum as people write it: `8 GPUs × 80 GB`, `96行/核 × 24`, `colour(32MB) + depth(16MB)`.

Each number is taken with the words that belong to it, as an `Amount`. What is left are signs that the grammar knows.
"""

from __future__ import annotations

import re
from dataclasses import dataclass, field

from checker.notation.tokens import Token, TokenKind
from checker.notation.units import parse_unit
from checker.readers.prose.arithmetic.labels import MULTIPLES, in_digits, is_label, seconds_in
from checker.readers.prose.lexicon.modifiers import REMARK_CALCULATES
from checker.readers.prose.scanning.stream import BRACKETS, TokenStream
from checker.terms.unit import Unit

_OPERATORS = ("+", "-", "*", "/", "**")
_OPERATOR_WORDS = {"x": "*", "X": "*", "times": "*", "plus": "+", "minus": "-"}
_OPERATOR_WORDS |= {"乘": "*", "乘以": "*", "除以": "/", "加": "+", "加上": "+", "减": "-", "减去": "-"}
_MAX_WORDS = 4  # of one label
_MAX_REMARK = 14  # tokens
_MAX_DEPTH = 8


@dataclass(eq=False)
class Amount:
    """A number, or the bracket that closes a group, with its words. Its figure ends at `figure_end`, and they at `end`.

    In `weights 2M tokens/day`, `name` is "weights", `multiple` is "M", `label` is "tokens" and `per` holds "day".
    One that `is_factor` ends in `x` or `倍`.
    """

    token: Token
    figure_end: int
    end: int
    multiple: str = ""
    unit: Unit | None = None
    label: str = ""
    per: list[str] = field(default_factory=list)
    name: str = ""
    is_factor: bool = False

    @property
    def words(self) -> list[str]:
        return list(filter(None, (self.name, self.multiple, self.label, *self.per, "x" * self.is_factor)))


@dataclass
class SumSide:
    """The tokens from `start` up to `end`, as amounts and signs. One that `is_rough` has a number after `~`."""

    start: int
    end: int
    parts: list[Amount | Token] = field(default_factory=list)
    is_rough: bool = False

    @property
    def amounts(self) -> list[Amount]:
        return [it for it in self.parts if isinstance(it, Amount)]

    @property
    def operators(self) -> set[str]:
        signs = {it.value for it in self.parts if isinstance(it, Token) and it.spells(*_OPERATORS, "\\frac")}
        return {"/" if it == "\\frac" else it for it in signs}

    @property
    def calculates(self) -> bool:
        return sum(it.token.kind is TokenKind.NUMBER for it in self.amounts) > 1


def side_at(stream: TokenStream, start: int, *, may_start_with_name: bool) -> SumSide | None:
    side = SumSide(start, start)
    return side if _Reader(stream, side).formula(0, may_start_with_name) else None


class _Reader:
    """Each method adds to the side and moves its end, and says whether it found what it looks for."""

    def __init__(self, stream: TokenStream, side: SumSide) -> None:
        self._stream, self._side = stream, side

    def formula(self, depth: int, may_start_with_name: bool = True) -> bool:
        side = self._side
        if depth > _MAX_DEPTH or not self._term(depth, may_start_with_name):
            return False
        while sign := self._operator(side.end):
            end, count = side.end, len(side.parts)
            side.parts.append(sign)
            side.end += 1
            if not self._term(depth, may_have_name=not sign.spells("-", "**")):
                side.end, side.parts[count:] = end, []
                break
        return True

    def _operator(self, place: int) -> Token | None:
        token = self._stream[place]
        if token.kind is TokenKind.WORD and token.text in _OPERATOR_WORDS:
            return token._replace(kind=TokenKind.SIGN, value=_OPERATOR_WORDS[token.text])
        # The `-` of `OPT-175B` is a hyphen.
        previous = self._stream[place - 1]
        is_hyphen = (
            token.spells("-") and not token.spaced and previous.kind is TokenKind.WORD and len(previous.text) > 1
        )
        return token if token.spells(*_OPERATORS) and not (is_hyphen and previous.text.isascii()) else None

    def _take(self) -> None:
        self._side.parts.append(self._stream[self._side.end])
        self._side.end += 1

    def _term(self, depth: int, may_have_name: bool) -> bool:
        stream, side = self._stream, self._side
        if stream[side.end].spells("~") and stream[side.end + 1].kind is TokenKind.NUMBER:
            side.end += 1
            side.is_rough = True
        token = stream[side.end]
        if token.kind is TokenKind.NUMBER:
            side.end += 1
            return self._amount(token)
        if token.kind is TokenKind.WORD and (count := in_digits(token.text)):
            side.end += 1
            return self._amount(token._replace(kind=TokenKind.NUMBER, value=count[0], wordy=True), label=count[1])
        if token.spells("\\frac"):
            self._take()
            return self._group(depth) and self._group(depth)
        if token.kind is TokenKind.FUNCTION and stream[side.end + 1].spells("("):
            self._take()
        if stream[side.end].spells(*BRACKETS):
            return self._group(depth)
        return may_have_name and self._named(depth)

    def _group(self, depth: int) -> bool:
        stream, side = self._stream, self._side
        closer = stream.partners.get(side.end)
        if closer is None or closer < side.end:
            return False
        self._take()
        if not self.formula(depth + 1) or side.end != closer:
            return False
        side.end += 1
        return self._amount(stream[closer])

    def _named(self, depth: int) -> bool:
        """A name before its amount: `weights 14 GB`, `colour(32MB)`."""
        stream, side = self._stream, self._side
        end = self._words_end(side.end)
        if end == side.end and re.fullmatch("[A-Z]", stream[end].text) and stream[end + 1].spells("("):
            end += 1
        name, count = stream.source(side.end, end), len(side.parts)
        side.end = end = end + (stream[end].spells(":") and bool(side.parts))
        if not name or stream.is_cut(end) or not self._term(depth, may_have_name=False):
            return False
        numbers = [it for it in side.parts[count:] if isinstance(it, Amount) and it.token.kind is TokenKind.NUMBER]
        numbers[0].name = name
        return len(numbers) == 1

    def _words_end(self, start: int) -> int:
        stream, end = self._stream, start
        while end < start + _MAX_WORDS and self._is_word(end) and (end == start or not stream.is_cut(end)):
            end += 1
            while stream[end].spells("-") and not (stream[end].spaced or stream[end + 1].spaced):
                if stream[end + 1].kind not in (TokenKind.WORD, TokenKind.KEYWORD):
                    break
                end += 2
        return end

    def _is_word(self, place: int) -> bool:
        token, following = self._stream[place], self._stream[place + 1]
        is_word = token.kind is TokenKind.WORD and is_label(token.text) and token.text not in _OPERATOR_WORDS
        is_word = is_word and not (token.text.isascii() and in_digits(token.text))
        return is_word and not following.spells("**") and self._stream.cue(place) is None

    def _amount(self, token: Token, label: str = "") -> bool:
        stream, side = self._stream, self._side
        amount = Amount(token, side.end, side.end, label=label)
        side.parts.append(amount)
        self._scale(amount)
        amount.figure_end = amount.end
        while amount.end not in stream.line_starts and (self._per(amount) or self._label(amount)):
            pass
        self._remark(amount)
        side.end = amount.end
        return True

    def _scale(self, amount: Amount) -> None:
        """Take what belongs to the figure itself: a multiple, a unit, or the `x` of `2.5x`."""
        stream = self._stream
        token = stream[amount.end]
        if token.kind in (TokenKind.WORD, TokenKind.UNIT) and token.text in MULTIPLES:
            amount.multiple = token.text
            amount.end += 1
            token = stream[amount.end]
        if amount.end in stream.line_starts:
            return
        if token.kind in (TokenKind.WORD, TokenKind.UNIT) and (unit := parse_unit(token.text)):
            amount.unit = unit
            amount.end += 1
        elif token.text == "percent" and amount.token.kind is TokenKind.NUMBER:
            amount.token = amount.token._replace(value=f"{amount.token.value}%")
            amount.end += 1
        elif (token.text in ("x", "X", "×") and not token.spaced) or token.text.startswith("倍"):
            following = stream[amount.end + 1]
            multiplies = following.spells(*BRACKETS) and not following.spaced and stream.text[following.start] != "（"
            amount.is_factor = following.kind is not TokenKind.NUMBER and not multiplies
            amount.end += amount.is_factor

    def _label(self, amount: Amount) -> bool:
        stream, place = self._stream, amount.end
        end = self._words_end(place)
        # Two letters against a number, as in `2bs`, are symbols.
        is_symbol = not stream[place].spaced and stream[place].text.isascii() and len(stream[place].text) < 3
        if amount.label or end == place or is_symbol:
            return False
        amount.label, amount.end = stream.source(place, end), end
        return True

    def _per(self, amount: Amount) -> bool:
        """Take the `/day` of `6 TB/day`, or the `per node` of `8 GPUs per node`."""
        stream, place = self._stream, amount.end
        sign, word = stream[place], stream[place + 1]
        is_time = word.kind in (TokenKind.WORD, TokenKind.UNIT) and seconds_in(word.text) is not None
        if not (sign.spells("/") or sign.text in ("per", "每")) or not (is_time or self._is_word(place + 1)):
            return False
        if stream[place + 2].kind is TokenKind.NUMBER and sign.spaced:
            return False
        # In `1024 / batch`, the word is a divisor.
        if not (amount.unit or amount.words or is_time or sign.text == "per" or re.match("[^ -~]$", word.text)):
            return False
        amount.end = place + 2 if is_time else self._words_end(place + 1)
        amount.per.append(stream.source(place + 1, amount.end))
        return True

    def _remark(self, amount: Amount) -> None:
        """Take a bracket of words that stands inside the sum, as in `2 (K and V) × 32 (layers)`."""
        stream, place = self._stream, amount.end
        closer = stream.partners.get(place, -1)
        if not (stream[place].spells("(") and place + 1 < closer <= place + _MAX_REMARK):
            return
        inside, text = stream.tokens[place + 1 : closer], stream.source(place + 1, closer)
        goes_on = self._operator(closer + 1) or stream[closer + 1].spells("=", "≈", ")", "}")
        has_words = any(it.kind in (TokenKind.WORD, TokenKind.UNIT) for it in inside)
        calculates = inside[0].kind is TokenKind.NUMBER or any(it.spells("+", "*", "**") for it in inside)
        if goes_on and has_words and not REMARK_CALCULATES.search(text) and (stream[place].spaced or not calculates):
            unit = None if amount.unit or len(text) == 1 else parse_unit(text)
            amount.unit, amount.label, amount.end = amount.unit or unit, amount.label or text, closer + 1
