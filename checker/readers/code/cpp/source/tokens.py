"""Split C++ source into lines of tokens, and match the brackets among them."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from checker.design.claims import Unread
from checker.terms.location import Location, Span
from checker.terms.memo import per_run

_TOKEN = re.compile(
    r"""
    (?P<gap>(?:[^\S\n]+|//(?:\\[ \t]*\n|[^\n])*|/\*.*?(?:\*/|\Z)|\\[ \t]*\n)*)
    (?P<text>
        (?:u8|[uUL])?R"(?P<fence>[^\s()\\]{0,16})\(.*?\)(?P=fence)"
      | (?:u8|[uUL])?(?:"(?:\\.|[^"\\\n])*"|'(?:\\.|[^'\\\n])+')
      | \.?\d(?:[eEpP][+-]|'\w|[\w.])*
      | [\w$]+
      | <<=|>>=|<=>|\.\.\.|->\*|\#\#|::|->|\+\+|--|<<|>>|&&|\|\||[-+*/%&|^<>=!]=
      | . | \Z
    )""",
    re.VERBOSE | re.DOTALL,
)
ASSIGNMENTS = frozenset({"=", "+=", "-=", "*=", "/=", "%=", "&=", "|=", "^=", "<<=", ">>=", "++", "--"})
JUMPS = frozenset({"return", "break", "continue", "goto", "throw"})
TESTS_A_MACRO = "this `#if` tests"
MISSING_HEADER = "a missing header"
ANOTHER_BUILD = "another build"
_CLOSERS = {"(": ")", "[": "]", "{": "}"}


class UndecidedIf(NamedTuple):
    """An `#if` that cannot be decided, because `source` may define `name`.

    With `ANOTHER_BUILD` it is an arm that is kept although this build skips it, and `arm` is the line where it ends.
    """

    at: Location
    name: str
    arm: int = 0
    source: str = MISSING_HEADER

    def hides_from(self, at: Location) -> bool:
        """Whether it is an arm of another build, and the place lies outside it."""
        return self.source == ANOTHER_BUILD and not self.at.line <= at.line < self.arm

    @property
    def unread(self) -> Unread:
        return Unread(self.at, f"{TESTS_A_MACRO} `{self.name}`, which {self.source} may define", self.name)


class InStub(Location):
    """The place of code in a stub set that ships with specproof, which has no file in the project.

    It is the first line of the file that is read. While a stub's function runs, it is the line of the call, and
    `written` is what the project's code spells there.
    """

    written = ""


class SourceToken(NamedTuple):
    """`hidden` names the macros that made it. A token `holds` those that are set aside for later.

    The parser is shown `disguise` in place of the text, where it would misread that.
    A token that `is_added` is there for the parser alone. `pragma` has those before it that may change a result.
    """

    text: str
    at: Location
    spaced: bool = True
    hidden: frozenset[str] = frozenset()
    undecided: UndecidedIf | None = None
    holds: Sequence[SourceToken] | None = None
    disguise: str = ""
    is_added: bool = False
    pragma: str = ""

    @property
    def is_word(self) -> bool:
        return self.text.isidentifier()

    def after(self, pragma: str) -> SourceToken:
        return self._replace(pragma=f"{pragma} {self.pragma}".strip())

    def beside(self, text: str) -> list[SourceToken]:
        """New tokens at this one's place, from text that has a space between them."""
        return [SourceToken(part, self.at, undecided=self.undecided) for part in text.split()]


@per_run
def lines_of(text: str, path: str, first_line: int = 1) -> tuple[tuple[SourceToken, ...], ...]:
    """The logical lines that hold any token, without comments."""
    lines: list[list[SourceToken]] = [[]]
    line, column = first_line, 0
    for gap, word, _ in _TOKEN.findall(text):
        column += len(gap)
        if "\n" in gap:
            line, column = line + gap.count("\n"), len(gap.rpartition("\n")[2])
        if word == "\n":
            lines.append([])
        elif word:
            lines[-1].append(SourceToken(word, Span(path, line, column, column + len(word)), bool(gap)))
        column += len(word)
        if "\n" in word:
            line, column = line + word.count("\n"), len(word.rpartition("\n")[2])
    return tuple(tuple(line) for line in lines if line)


def texts_of(text: str) -> list[str]:
    """The tokens' texts alone, which is much quicker."""
    return [word for _, word, _ in _TOKEN.findall(text) if word and word != "\n"]


def tokens_of(text: str, at: Location) -> list[SourceToken]:
    """The tokens of a short text, all at one place."""
    return [token._replace(at=at) for line in lines_of(text, "") for token in line]


def texts_held(tokens: Sequence[SourceToken]) -> list[str]:
    """The text of each token, followed by those of the tokens that it holds."""
    return [it.text for token in tokens for it in (token, *(token.holds or ()))]


def spelled(tokens: Sequence[SourceToken]) -> str:
    return "".join(" " * token.spaced + token.text for token in tokens if not token.is_added).strip()


def text_at(tokens: Sequence[SourceToken], position: int) -> str:
    return tokens[position].text if 0 <= position < len(tokens) else ""


def closing(tokens: Sequence[SourceToken], start: int) -> int:
    """Where the bracket at `start` closes, or the end if it never does."""
    opener = tokens[start].text
    closer, depth = _CLOSERS[opener], 0
    for position in range(start, len(tokens)):
        text = tokens[position].text
        if text == opener:
            depth += 1
        elif text == closer:
            depth -= 1
            if not depth:
                return position
    return len(tokens)


def outermost(tokens: Sequence[SourceToken], start: int = 0) -> Iterator[tuple[int, int]]:
    """The first and last position of each token or bracketed group."""
    while start < len(tokens):
        end = closing(tokens, start) if tokens[start].text in _CLOSERS else start
        yield start, end
        start = end + 1


def closing_angle(tokens: Sequence[SourceToken], start: int) -> int | None:
    """Where the `<` at `start` closes, if it can open a list of template arguments."""
    depth = 0
    for position, _ in outermost(tokens, start):
        text = tokens[position].text
        if text in (";", "{", "}", ")", "]"):
            break
        depth += {"<": 1, ">": -1, ">>": -2}.get(text, 0)
        if depth <= 0:
            return position
    return None


def split_at_commas(tokens: Sequence[SourceToken]) -> list[list[SourceToken]]:
    parts: list[list[SourceToken]] = [[]]
    for start, end in outermost(tokens):
        if tokens[start].text == ",":
            parts.append([])
        else:
            parts[-1] += tokens[start : end + 1]
    return parts
