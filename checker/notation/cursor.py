"""The base of the parser: it keeps the position in the tokens, looks ahead, and backs up after an error."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from typing import TypeAlias

from checker.notation.locator import Locator
from checker.notation.tokens import CLOSING, NotationError, Token, TokenKind
from checker.terms.expr import Expr
from checker.terms.location import Location

MAX_NESTING = 64

CasesRow: TypeAlias = tuple[Expr | None, Expr]

_STEPPED_OVER = ("\n", "\\\\", "&")
_ARITHMETIC = ("+", "-", "*", "/")


class Cursor:
    """Steps over line ends. With `whole`, all the tokens are one formula; without, prose may follow it."""

    def __init__(self, tokens: Sequence[Token], start: int, end: int, locate: Locator | None, *, whole: bool) -> None:
        self._tokens = tokens
        self._start = start
        self._end = end
        self._locate = locate
        self._whole = whole
        self._nesting = 0
        self._brackets = 0
        self._operand_ends = [start]
        last = tokens[end - 1].end if end > start else 0
        self._nothing = Token(TokenKind.OTHER, "", last, last)
        self.consumed = start
        self.rows: dict[Expr, tuple[CasesRow, ...]] = {}

    @property
    def in_prose(self) -> bool:
        """Whether the formula could end here, and a sentence go on."""
        return not self._whole and not self._brackets

    @property
    def previous(self) -> Token:
        return self._tokens[self.consumed - 1] if self.consumed > self._start else self._nothing

    @property
    def at_line_end(self) -> bool:
        return self.consumed < self._end and self._tokens[self.consumed].kind is TokenKind.NEWLINE

    def peek(self, ahead: int = 0) -> Token:
        """Past the end, an `OTHER` token with no text."""
        if not ahead and self.consumed < self._end and self._tokens[self.consumed].value not in _STEPPED_OVER:
            return self._tokens[self.consumed]
        place = self._next(self.consumed)
        for _ in range(ahead):
            place = self._next(place + 1)
        return self._tokens[place] if place < self._end else self._nothing

    def remaining(self) -> Iterator[Token]:
        return (self._tokens[place] for place in range(self.consumed, self._end))

    def take(self) -> Token:
        token = self.peek()
        self.consumed = min(self._next(self.consumed) + 1, self._end)
        return token

    def accept(self, *values: str) -> Token | None:
        return self.take() if self.peek().spells(*values) else None

    def close(self, opening: Token, *closing: str) -> Token:
        if token := self.accept(*closing):
            return token
        if self.peek() is self._nothing:
            raise self.error(f"`{opening.value}` is never closed", opening)
        raise self.unexpected(f"`{closing[0]}`")

    def finish(self) -> None:
        token = self.peek()
        if token.spells(*CLOSING):
            raise self.error(f"`{token.value}` closes nothing", token)
        if token is not self._nothing:
            raise self.unexpected("an operator")

    def at(self, token: Token, first: Token | None = None) -> Location | None:
        """On the token's line, the span of what has been read since `first`, or else since the token itself."""
        return self.since(first or token, self._locate.line(token.start)) if self._locate else None

    def since(self, first: Token, on: Location | None) -> Location | None:
        """On the line `on`, the span of what has been read from `first` on."""
        return self._locate.span(first.start, self.previous.end, on) if self._locate and on else on

    def error(self, message: str, token: Token) -> NotationError:
        return NotationError(message, token.start, token.end)

    def unknown(self, token: Token, what: str = "name") -> NotationError:
        return NotationError(f"unknown {what} `{token.text}`", token.start, token.end, token.text)

    def unexpected(self, wanted: str) -> NotationError:
        token = self.peek()
        if token is self._nothing:
            return self.error(f"the formula ends where {wanted} should follow", self.previous)
        if token.kind is TokenKind.WORD and not self.in_prose:
            return self.unknown(token, "name or unit" if self.previous.kind is TokenKind.NUMBER else "name")
        return self.error(
            f"found `{token.text if token.text.isprintable() else token.value}` where {wanted} should be", token
        )

    @contextmanager
    def nested(self, *, bracket: bool = False) -> Iterator[None]:
        if self._nesting >= MAX_NESTING:
            raise self.error(f"the formula is nested deeper than the limit of {MAX_NESTING}", self.previous)
        self._nesting += 1
        self._brackets += bracket
        try:
            yield
        finally:
            self._nesting -= 1
            self._brackets -= bracket

    def note_operand(self) -> None:
        if not self._brackets:
            self._operand_ends.append(self.consumed)

    def retreat(self) -> int:
        """After an error, the end of the last operand that was read whole."""
        return max((end for end in self._operand_ends if end < self._end), default=self._start)

    def _next(self, place: int) -> int:
        """Also steps over the `\\\\ &` that breaks a long formula at an operator."""
        tokens = self._tokens
        while place < self._end and tokens[place].kind is TokenKind.NEWLINE:
            place += 1
        after = place
        while after < self._end and (tokens[after].kind is TokenKind.NEWLINE or tokens[after].spells("\\\\", "&")):
            after += 1
        if place < after < self._end and not (self._brackets and self._in_cases(place)):
            broken = tokens[after].spells(*_ARITHMETIC) or (
                place > self._start and tokens[place - 1].spells(*_ARITHMETIC)
            )
            return after if broken else place
        return place

    def _in_cases(self, place: int) -> bool:
        return any(self._tokens[before].spells("\\cases") for before in range(self._start, place))
