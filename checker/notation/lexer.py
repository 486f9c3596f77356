"""Cuts a formula or prose into tokens. It never fails. The vocabulary decides which words are names."""

import re
from typing import Any

from checker.notation import numerals
from checker.notation.functions import arity, function_named, needs_no_brackets
from checker.notation.latex import BOND, EDGE, FRACTION
from checker.notation.plain import make_plain
from checker.notation.symbols import KEYWORDS, SOFT_KEYWORDS, SYMBOL, SYMBOLS
from checker.notation.tokens import CLOSING, OPENING, Token, TokenKind
from checker.notation.units import parse_unit, stands_alone, unit_end
from checker.notation.vocabulary import LETTERS, UNSPACED, UNSPACED_START, Vocabulary

_STARTS_NO_NAME = frozenset("+-*/=<>^×),:\n")
_GAP = re.compile(rf"(?:[^\S\n]|{EDGE})*")
_WORD = re.compile(rf"{LETTERS}(?:'+(?![\w']))?|\\[A-Za-z]+")
_DOTTED = re.compile(r"[A-Za-z_]\w*(?:\.[A-Za-z_]\w*)+|[0-9]+(?:\.[0-9]+){2,}", re.ASCII)
_LIBRARY = re.compile(r"(?:(?:math|np|numpy)\.|std::)(?=\w+\(|pi\b)")
_GOES_ON = re.compile(r"_|\.[A-Za-z_]|'(?![\w'])")
_STRING = re.compile(r""""([^"\n]{0,200})"|(?<![A-Za-z0-9_)'])'([^'\n]{0,200})'(?![A-Za-z0-9])""")
_CALL = re.compile(rf"[ {EDGE}]*[(\[{{]")
_OPERAND = re.compile(rf"[ {EDGE}]*[\w(\[{{⌈⌊√{FRACTION}]")
_SUM_LIMITS = re.compile(rf"[∑Σ]{EDGE}*_(?=\{{)")
# After one of these, the `B` of `2B` is a factor, or the start of the next statement.
_NOT_AFTER_UNIT = re.compile(rf"\^|\*\*|=(?!=)|[ {EDGE}]*[⌈⌊√{FRACTION}]|{EDGE}*\(")
_SHORT_WORDS = re.compile(
    r"a[mnst]|b[ey]|do|go|he|i[st]|m[ey]|no|o[fn]|so|to|u[ps]|we|all|are|but|can|for|ha[ds]|its|per|the|was|each|"
    r"tha[nt]|then|this|when|with|means?",
    re.IGNORECASE,
)
_PADDED_TEXT = re.compile(r"\\[a-z]+\{ ")
_ARGUMENTS_AHEAD = re.compile(r"[^()\[\]{}\n]{0,200}?, ")


def tokenize(text: str, vocabulary: Vocabulary) -> list[Token]:
    return _Lexer(text, vocabulary).run()


class _Lexer:
    def __init__(self, original: str, vocabulary: Vocabulary) -> None:
        self.original = original
        self.vocabulary = vocabulary
        self.text, self.starts, self.ends = make_plain(original)
        self.tokens: list[Token] = []
        self.place = 0
        self.gap = ""
        # For each open bracket, whether commas in it separate items.
        self.lists: list[bool] = []

    def run(self) -> list[Token]:
        while True:
            start = self._past_gap(self.place)
            if start == len(self.text):
                return self.tokens
            self.gap, self.place = self.text[self.place : start], start
            for token in self._next():
                self._track_brackets(token)
                self.tokens.append(token)

    def _next(self) -> list[Token]:
        text, start = self.text, self.place
        if text[start] in _STARTS_NO_NAME and (symbol := SYMBOL.match(text, start)):
            return [self._take(*SYMBOLS[symbol[0]], symbol.end())]
        if library := _LIBRARY.match(text, start):
            start = self.place = library.end()
        if limits := _SUM_LIMITS.match(text, start):
            return [self._take(TokenKind.SIGN, "∑", limits.end())]
        found = self.vocabulary.match(text, start)
        if found and _GOES_ON.match(text, found[1]):
            found = None
        if token := self._string() or self._unit(found) or self._function(found):
            return [token]
        if found:
            return [self._name(*found)]
        if size := numerals.SIZEOF.match(text, start):
            return [self._take(TokenKind.NUMBER, numerals.size_of(size), size.end())]
        if dotted := _DOTTED.match(text, start):
            return [self._take(TokenKind.OTHER, dotted[0], dotted.end())]
        if numeral := numerals.NUMERAL.match(text, start):
            return self._number(numeral)
        if symbol := SYMBOL.match(text, start):
            return [self._take(*SYMBOLS[symbol[0]], symbol.end())]
        if UNSPACED_START.match(text, start):
            return [self._unspaced_run()]
        if word := _WORD.match(text, start):
            return [self._word(word[0].replace(BOND, " "), word.end())]
        if text[start] == "!" and re.match(r"[A-Za-z(]", text[start + 1 : start + 2]) and not self._after_operand():
            return [self._take(TokenKind.KEYWORD, "not", start + 1)]
        return [self._take(TokenKind.OTHER, text[start], start + 1)]

    def _token(self, kind: TokenKind, value: Any, start: int, end: int) -> Token:
        gap = self.gap if start == self.place else " " * (self.text[start - 1] == " ")
        width = len(gap) - gap.count(EDGE)
        after_line_end = start == self.place and bool(self.tokens) and self.tokens[-1].kind is TokenKind.NEWLINE
        text = self.text[start:end].replace(EDGE, "").replace(BOND, " ")
        first, last = self.starts[start], self.ends[end - 1]
        # Two spaces before a bracket or a fraction are more often a slip than a break.
        # So are one before `\text{` and one inside it.
        is_padded = _PADDED_TEXT.match(self.original, first) is not None
        wide = width > 1 + (kind in (TokenKind.SIGN, TokenKind.FUNCTION) or is_padded) and not re.search(
            r"\\[,;: ]|，|\\space *$", self.original[max(0, first - 10) : first]
        )
        wordy = (
            kind is TokenKind.NAME
            and EDGE not in gap
            and bool(re.fullmatch(rf"[A-Za-z][a-z]{{2,}}|.*[ {UNSPACED}].*", text))
        )
        return Token(kind, value, first, last, bool(width) or after_line_end, (), text, wide, wordy)

    def _take(self, kind: TokenKind, value: Any, end: int, rival: tuple[Token, ...] = ()) -> Token:
        token = self._token(kind, value, self.place, end)
        self.place = end
        return token._replace(rival=rival) if rival else token

    def _past_gap(self, place: int) -> int:
        gap = _GAP.match(self.text, place)
        return gap.end() if gap else place

    def _track_brackets(self, token: Token) -> None:
        if token.spells(*OPENING):
            before = self.tokens[-1] if self.tokens else token
            if before.kind is TokenKind.FUNCTION:
                self.lists.append(arity(before.value, self.vocabulary)[1] > 1)
            else:
                self.lists.append(before.spells("in", "∈", "∉") or token.value == "[")
        elif token.spells(*CLOSING) and self.lists:
            self.lists.pop()

    def _after_operand(self) -> bool:
        kinds = (TokenKind.NUMBER, TokenKind.UNIT, TokenKind.NAME, TokenKind.PRODUCT)
        return bool(self.tokens) and (self.tokens[-1].kind in kinds or self.tokens[-1].spells(*CLOSING))

    def _after_number(self) -> bool:
        """True after `2`, `2^20` and `2^{20}`, but not after `x^2`."""
        shape = "".join(
            "0" if it.kind is TokenKind.NUMBER else it.value if it.kind is TokenKind.SIGN else "x"
            for it in self.tokens[-6:]
        )
        power = re.search(r"(.)\*\*[{(]?-?0[})]?$", shape)
        return power[1] == "0" if power else shape.endswith("0")

    def _string(self) -> Token | None:
        string = _STRING.match(self.text, self.place)
        if not string:
            return None
        inside = string[0][1:-1]
        # In prose, quotes may stand around a whole statement.
        if re.search("[=≈≤≥]", inside) and not (self.tokens and self.tokens[-1].kind is TokenKind.RELATION):
            return None
        written = self.original[self.starts[self.place] : self.ends[string.end() - 1]]
        return self._take(
            TokenKind.STRING, inside.replace(EDGE, "") if "\\" in written else written[1:-1], string.end()
        )

    def _unit(self, found: tuple[str, int] | None) -> Token | None:
        end = unit_end(self.text, self.place, lambda word: bool(self.vocabulary.find(word, exactly=True)))
        if end is None or (found and found[1] > end) or _GOES_ON.match(self.text, end):
            return None
        spelling = re.sub(f"[ {EDGE}]", "", self.text[self.place : end])
        unit = parse_unit(spelling)
        if unit is None or (spelling == "min" and _CALL.match(self.text, end)):
            return None
        rival = self._as_names(found, end)
        if not self._after_number():
            is_unit = not rival and (self._after_operand() or stands_alone(re.split("[/*]", spelling)[0]))
        elif rival and rival[0].kind is not TokenKind.WORD:
            following = self.vocabulary.match(self.text, self._past_gap(end))
            factor_follows = following and following[1] - self._past_gap(end) == 1
            is_unit = not (spelling in ("h", "min") or factor_follows or _NOT_AFTER_UNIT.match(self.text, end))
        else:
            is_unit = True
        return self._take(TokenKind.UNIT, unit, end, rival) if is_unit else None

    def _as_names(self, found: tuple[str, int] | None, end: int) -> tuple[Token, ...]:
        """What could be a unit, read as declared names."""
        word = self.text[self.place : end]
        if found and found[1] == end:
            return (self._token(TokenKind.NAME, found[0], self.place, end),)
        if factors := self._factors(word):
            return (self._token(TokenKind.PRODUCT, factors, self.place, end),)
        if found and self.text[found[1]] == "/" and (below := self.vocabulary.find(self.text[found[1] + 1 : end])):
            name, cut = found
            parts = (
                (TokenKind.NAME, name, self.place, cut),
                (TokenKind.SIGN, "/", cut, cut + 1),
                (TokenKind.NAME, below, cut + 1, end),
            )
            return tuple(self._token(*part) for part in parts)
        return ()

    def _function(self, found: tuple[str, int] | None) -> Token | None:
        word = _WORD.match(self.text, self.place)
        own = (
            name for name in self.vocabulary.functions if not name.isascii() and self.text.startswith(name, self.place)
        )
        spelling = max((word[0] if word else "", *own), key=len)
        end = self.place + len(spelling)
        name = function_named(spelling, self.vocabulary) if spelling else None
        if name is None or (found and found[1] > end):
            return None
        if _CALL.match(self.text, end):
            is_call = not found or spelling == name
        else:
            is_call = not found and needs_no_brackets(name) and bool(_OPERAND.match(self.text, end))
        return self._take(TokenKind.FUNCTION, name, end) if is_call else None

    def _name(self, name: str, end: int) -> Token:
        written = self.text[self.place : end]
        if written in KEYWORDS:
            return self._take(TokenKind.KEYWORD, written, end)
        rival = (self._token(TokenKind.STRING, written, self.place, end),) if written in self.vocabulary.words else ()
        return self._take(TokenKind.NAME, name, end, rival)

    def _word(self, word: str, end: int) -> Token:
        if keyword := KEYWORDS.get(word) or SOFT_KEYWORDS.get(word):
            return self._take(TokenKind.KEYWORD, keyword, end)
        if word in self.vocabulary.words:
            return self._take(TokenKind.STRING, word, end)
        if self._after_operand():
            spaced = bool(self.gap) and self.text[end : end + 1] == " " and _OPERAND.match(self.text, end)
            if word == "mod" and spaced:
                return self._take(TokenKind.SIGN, "%", end)
            if (word == "x" and spaced) or (re.fullmatch(r"(?:x[0-9]+)+", word) and self._after_number()):
                return self._take(TokenKind.SIGN, "*", self.place + 1)
        if factors := self._factors(word):
            return self._take(TokenKind.PRODUCT, factors, end)
        return self._take(TokenKind.WORD, word, end)

    def _factors(self, word: str) -> tuple[str, ...]:
        if self.gap and not word.isupper() and _SHORT_WORDS.fullmatch(word) and not self._after_sign():
            return ()
        return tuple(self.vocabulary.find(factor) or factor for factor in self.vocabulary.factors(word))

    def _after_sign(self) -> bool:
        return bool(self.tokens) and self.tokens[-1].spells("+", "-", "*", "/")

    def _unspaced_run(self) -> Token:
        """Up to the next name or keyword."""
        text, end = self.text, self.place + 1
        while UNSPACED_START.match(text, end) and not self.vocabulary.match(text, end) and not SYMBOL.match(text, end):
            end += 1
        word = text[self.place : end]
        return self._take(TokenKind.STRING if word in self.vocabulary.words else TokenKind.WORD, word, end)

    def _number(self, numeral: re.Match[str]) -> list[Token]:
        rival: tuple[Token, ...] = ()
        if grouped := numerals.GROUPED.match(self.text, self.place):
            could_be_items = bool(self.lists) and self.lists[-1] and ",0" not in grouped[0]
            if not could_be_items or self._commas_are_spaced(grouped.end()):
                numeral, rival = grouped, self._as_items(grouped) if could_be_items else ()
        spelling, end = numerals.plain_spelling(numeral[0]), numeral.end()
        if re.fullmatch(r"[0-9.]+", spelling) and not (self.tokens and self.tokens[-1].spells("**")):
            if power := numerals.POWER_OF_TEN.match(self.text, end):
                return self._scientific(spelling, power)
            scale = numerals.SCALE.match(self.text, end)
            if scale and not self.vocabulary.match(self.text, scale.start(1)):
                spelling, end = f"{spelling}e{numerals.SCALES[scale[1]]}", scale.end()
        in_words = None if self.vocabulary.find("percent") else numerals.PERCENT_WORD.match(self.text, end)
        if percent := numerals.PERCENT.match(self.text, end) or in_words:
            spelling, end = f"{spelling}%", percent.end()
        return [self._take(TokenKind.NUMBER, spelling, end, rival)]

    def _as_items(self, grouped: re.Match[str]) -> tuple[Token, ...]:
        parts = re.compile("[^,]+|,").finditer(self.text, *grouped.span())
        return tuple(
            self._token(TokenKind.SIGN if it[0] == "," else TokenKind.NUMBER, it[0], *it.span()) for it in parts
        )

    def _commas_are_spaced(self, end: int) -> bool:
        """Whether the list's own commas have a space after them, as in `max(1,536, N)`."""
        after_comma = bool(self.gap) and self.tokens[-1].spells(",")
        return after_comma or bool(_ARGUMENTS_AHEAD.match(self.text, end))

    def _scientific(self, digits: str, power: re.Match[str]) -> list[Token]:
        """`8.1 × 10^11` is one number. After a division sign, `2 × 10^6` may as well be a divisor and a factor."""
        exponent = str(power[2] or power[3] or power[4]).lstrip("+")
        whole = self._token(TokenKind.NUMBER, f"{digits}e{exponent}", self.place, power.end())
        if not (self.tokens and self.tokens[-1].spells("/", "//", "%")):
            self.place = power.end()
            return [whole]
        sign = self._token(TokenKind.SIGN, "*", *power.span("sign"))
        scale = self._token(TokenKind.NUMBER, f"1e{exponent}", power.end("sign"), power.end())
        if "." in digits and power["sign"] != "*":
            divisor = self._token(TokenKind.NUMBER, digits, self.place, power.start())
            return [self._take(TokenKind.NUMBER, whole.value, power.end(), (divisor, sign, scale))]
        return [self._take(TokenKind.NUMBER, digits, power.start())]
