"""The tokens that the lexer makes, and the error that the parser raises at one."""

from __future__ import annotations

from enum import Enum, auto
from typing import Any, NamedTuple


class TokenKind(Enum):
    """Each comment says what the token's `value` holds."""

    NUMBER = auto()  # its plain spelling: "131328", "16.80", "8.1e11", "30%"
    UNIT = auto()  # the Unit
    NAME = auto()  # the declared name, or a helper's spelling
    PRODUCT = auto()  # the names that were written with nothing between them: ("B", "D", "F")
    WORD = auto()  # an unknown word or run of Chinese, with LaTeX undone: "t_lat"
    FUNCTION = auto()  # its name
    STRING = auto()  # the text between the quotes
    KEYWORD = auto()  # and or not in ∈ ∉ if else True False pi
    RELATION = auto()  # = == != < <= > >= ≈ ~
    SIGN = auto()  # + - * / // % ** << >> ( ) [ ] { } ⌈ ⌉ ⌊ ⌋ | √ ∑ , ? : → & \\ \frac \cases \end
    NEWLINE = auto()
    OTHER = auto()  # any other character, with full width undone, or a dotted run such as `cfg.tile` or `1.9.2`


class Token(NamedTuple):
    """`start` and `end` are offsets in the text as given. `spaced` says that white space comes before it.

    `rival` is another way to read the same text, such as the declared name `B` for the unit in `2B`.
    `text` is the spelling, with LaTeX undone. `apart` says that the space before it is wide, as `\\quad` is, and
    `wordy` that it is written as prose would be.
    """

    kind: TokenKind
    value: Any
    start: int
    end: int
    spaced: bool = False
    rival: tuple[Token, ...] = ()
    text: str = ""
    apart: bool = False
    wordy: bool = False

    def spells(self, *values: str) -> bool:
        """Whether this is one of those signs, relations or keywords."""
        return self.kind in _GRAMMATICAL and self.value in values


_GRAMMATICAL = (TokenKind.SIGN, TokenKind.RELATION, TokenKind.KEYWORD)
OPENING = ("(", "[", "{", "⌈", "⌊")
CLOSING = (")", "]", "}", "⌉", "⌋")


class NotationError(Exception):
    """The text is no formula. `start` and `end` are the offender's offsets; `unknown` is set if it is a new word."""

    def __init__(self, message: str, start: int, end: int, unknown: str = "") -> None:
        super().__init__(message)
        self.message = message
        self.start = start
        self.end = end
        self.unknown = unknown
