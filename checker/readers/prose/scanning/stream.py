"""The tokens of one passage, with what the prose adds to them: inline spans, line ends, bracket pairs and cue words.

Later steps refer to a token by its index in the stream, which they call its place.
"""

from bisect import bisect_left
from collections.abc import Iterator

from checker.notation.locator import Locator, Trace
from checker.notation.tokens import Token, TokenKind
from checker.readers.prose.lexicon import words
from checker.readers.prose.lexicon.words import Cue
from checker.readers.prose.scanning.masking import CLOSE, OPEN, readable
from checker.readers.prose.scanning.names import DocumentNames
from checker.readers.prose.scanning.phrases import with_phrases_joined
from checker.readers.prose.scanning.switches import with_switches_spelled
from checker.terms.location import Location

BRACKETS = {"(": ")", "[": "]", "{": "}", "⌈": "⌉", "⌊": "⌋", "\\cases": "\\end"}
_END = Token(TokenKind.NEWLINE, "", 0, 0, spaced=True)


class TokenStream:
    """The tokens of a passage. `spans` numbers the inline code or maths that each token is in, with 0 for prose.

    `preface` is the end of the text that introduces the passage, and `sequel` the start of the prose that follows it.
    """

    def __init__(
        self,
        text: str,
        at: Location,
        names: DocumentNames,
        *,
        is_fenced: bool = False,
        trace: Trace | None = None,
        preface: str = "",
        sequel: str = "",
    ) -> None:
        self.preface, self.sequel = preface, sequel
        self.is_fenced = is_fenced
        self.text = text
        self.names = names
        self.locate = Locator(text, at, trace)
        self.tokens: list[Token] = []
        self.spans: list[int] = []
        self.line_starts: set[int] = set()
        tokens = with_switches_spelled(list(with_phrases_joined(names.tokenize(text), text)), text, names)
        self._take(_without_layout(tokens))
        self.partners = self._match_brackets()
        self._places: dict[str, list[int]] = {}
        for place, token in enumerate(self.tokens):
            if token.kind in (TokenKind.SIGN, TokenKind.RELATION, TokenKind.KEYWORD):
                self._places.setdefault(token.value, []).append(place)

    def __len__(self) -> int:
        return len(self.tokens)

    def __getitem__(self, place: int) -> Token:
        """Beyond either end there is a line end."""
        return self.tokens[place] if 0 <= place < len(self.tokens) else _END

    def at(self, place: int) -> Location:
        return self.locate.line(self[place].start)

    def extent(self, start: int, end: int) -> Location:
        """The span of these tokens in the document, as far as they are on the first one's line."""
        return self.locate.span(self[start].start, self[end - 1].end)

    def source(self, start: int, end: int) -> str:
        return readable(self.text[self[start].start : self[end - 1].end]) if start < end else ""

    def before(self, place: int, length: int = 60) -> str:
        offset = self[place].start
        return self.text[max(0, offset - length) : offset].replace(OPEN, "").replace(CLOSE, "")

    def after(self, place: int, length: int = 60) -> str:
        """The text that follows the token before this place."""
        offset = self[place - 1].end
        return self.text[offset : offset + length].replace(OPEN, "").replace(CLOSE, "")

    def word(self, place: int) -> str:
        """A token that is not a number or a name, in lower case."""
        token = self[place]
        is_text = token.kind in (TokenKind.WORD, TokenKind.KEYWORD, TokenKind.SIGN, TokenKind.OTHER, TokenKind.FUNCTION)
        return str(token.value).lower() if is_text else ""

    def span(self, place: int) -> int:
        return self.spans[place] if 0 <= place < len(self.spans) else 0

    def is_cut(self, place: int) -> bool:
        """Whether a line end, or the edge of a span, comes just before this token."""
        return place >= len(self) or place in self.line_starts or self.span(place) != self.span(place - 1)

    def holds(self, start: int, end: int, *signs: str) -> bool:
        """Whether one of the signs stands between these places."""
        listed = (self._places.get(sign, []) for sign in signs)
        return any(bisect_left(places, start) < bisect_left(places, end) for places in listed)

    def line_end(self, place: int) -> int:
        """The place of the first token on a later line."""
        return next((at for at in range(place + 1, len(self)) if at in self.line_starts), len(self))

    def cue(self, place: int) -> Cue | None:
        word = self.word(place)
        if word == "." and self.word(place - 1) in words.ABBREVIATIONS:
            return None
        if word in (".", "!", "?") and not (self[place + 1].spaced or self.is_cut(place + 1)):
            return None if self.text[self[place + 1].start].isascii() else Cue.STOP
        if word == "if" and self.word(place + 1) == "not" and self.word(place + 2) in (",", ":"):
            return Cue.OTHERWISE
        return words.CUES.get(word)

    def _take(self, tokens: Iterator[Token]) -> None:
        span, spaced = 0, False
        for token in tokens:
            if token.kind is TokenKind.NEWLINE:
                self.line_starts.add(len(self.tokens))
                spaced = True
            elif token.kind is TokenKind.OTHER and token.value in (OPEN, CLOSE):
                span = token.end if token.value == OPEN else 0
                spaced = spaced or token.spaced
            else:
                for part in _split_chinese(token._replace(spaced=True) if spaced else token):
                    self.tokens.append(part)
                    self.spans.append(span)
                spaced = False

    def _match_brackets(self) -> dict[int, int]:
        """Both ways. A bracket that its span or sentence leaves open has no partner."""
        partners: dict[int, int] = {}
        waiting: list[int] = []
        for place, token in enumerate(self.tokens):
            while waiting and self.spans[waiting[-1]] not in (0, self.spans[place]):
                waiting.pop()
            if token.spells(*BRACKETS):
                waiting.append(place)
            elif waiting and token.spells(BRACKETS[self.tokens[waiting[-1]].value]):
                partners[place] = waiting.pop()
                partners[partners[place]] = place
            elif not self.spans[place] and self.cue(place) is Cue.STOP and token.value != "?":
                waiting.clear()
        return partners


def _without_layout(tokens: list[Token]) -> Iterator[Token]:
    """Drops the `&` that aligns a LaTeX row, and the `\\\\` before a row that carries a formula on."""
    in_cases = 0
    for place, token in enumerate(tokens):
        in_cases = max(0, in_cases + token.spells("\\cases") - token.spells("\\end"))
        if in_cases or not token.spells("&", "\\\\"):
            yield token
            continue
        ahead = (it for it in tokens[place + 1 : place + 6] if it.kind is not TokenKind.NEWLINE and not it.spells("&"))
        following = next(ahead, _END)
        carries_on = following.kind is TokenKind.RELATION or following.spells("+", "-", "*", "/")
        if token.value == "&" and _is_unary_minus(tokens, place + 1):
            carries_on = False
        previous = tokens[place - 1]
        aligns = token.value == "&" and (
            previous.kind in (TokenKind.RELATION, TokenKind.NEWLINE) or previous.spells("\\\\")
        )
        if not carries_on and not aligns:
            yield token
        elif token.value != "&":
            yield token._replace(kind=TokenKind.NEWLINE)


def _is_unary_minus(tokens: list[Token], place: int) -> bool:
    """As in `x & -x`."""
    minus, operand = (*tokens[place : place + 2], _END, _END)[:2]
    return minus.spells("-") and minus.spaced and not operand.spaced


def _split_chinese(token: Token) -> Iterator[Token]:
    if token.kind is not TokenKind.WORD or token.value.isascii():
        yield token
        return
    offset = token.start
    for part in filter(None, words.CHINESE_CUE.split(token.value)):
        end = token.end if offset - token.start + len(part) == len(token.value) else offset + len(part)
        yield Token(TokenKind.WORD, part, offset, end, token.spaced and offset == token.start, text=part)
        offset += len(part)
