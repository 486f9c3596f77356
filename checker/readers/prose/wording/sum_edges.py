"""Spot a calculation that may have been cut out of its line at the wrong place.

In `64 B for the node + 264 B for the list (56 B + 26 × 8 B) = 328 B`, the bracket is not what the `=` is about. The
grammar cannot read such a line as a whole, but it can see that more figures stand before the part that it did read.
"""

import re
from dataclasses import replace

from checker.notation.tokens import TokenKind
from checker.readers.prose.lexicon.words import NUMBERED, Cue
from checker.readers.prose.patterns import regex
from checker.readers.prose.scanning.stream import TokenStream
from checker.readers.prose.statement import Operand

_WITHIN = 24  # tokens
_ENDS_CLAUSE = (Cue.STOP, Cue.COMMA, Cue.THEN)
# The `x` ends one column of a listing, or the sign starts the next.
_ACROSS_COLUMNS = regex(r"\d[x×] {2,}[~\d(]|% {2,}\d|[\w)%] {2,}[-+−x][\w.(]")
_RANGE = regex(r"(?<![\d.])(\d+)[-–](\d+) ?[A-Za-z%]")
_ADDS_TO_LINE = regex(r"(?:^|\n) {4,}\+ $")
_WIDTH = regex(r"^[\d.]+ x\d+$")  # as in `PCIe 5.0 x16`
_ADDS_IN_WORDS = regex(r"(?i)(?:^\W*then|\bplus|另加|再加上?|加上) ?$", re.MULTILINE)
_REMARK = regex(r"\(\d[\d.,]* ?[A-Za-z]+ each\)")
_RANKS = regex(r"(?i)(?:\btop|\bfirst|\blast|前) ?$")


def with_its_start(stream: TokenStream, start: int, end: int, head: Operand) -> Operand:
    """The first side of a sum, which has these tokens, with what suggests that the sum starts somewhere else."""
    written, follows_figure = stream.text[stream[start].start : stream[end - 1].end], _follows_figure(stream, start)
    if _ACROSS_COLUMNS.search(written):
        doubt = "does not hold, but may run across two columns"
    elif _WIDTH.search(written):
        doubt = "does not hold, but its `x` may be a part of a name"
    elif any(int(low) < int(high) for low, high in _RANGE.findall(written)):
        doubt = "does not hold, but its `-` may give a range"
    else:
        doubt = "does not hold, but may be the end of a longer sum" * _is_tail(stream, start, end, follows_figure)
    return replace(head, follows_figure=follows_figure, doubt=doubt)


def _is_tail(stream: TokenStream, start: int, end: int, follows_figure: bool) -> bool:
    """Whether it is a remark on a figure, a factor of a letter, or terms that add to earlier ones."""
    previous, is_bracket = stream[start - 1], stream.partners.get(start) == end - 1
    if follows_figure and (is_bracket or _RANKS.search(stream.before(start))):
        return True
    if previous.kind is TokenKind.WORD and _REMARK.match(stream.source(start, end)) and not stream.is_cut(start):
        return True
    if is_bracket and re.fullmatch("[A-Za-z]", previous.text) and not stream.is_cut(start):
        return True
    if _ADDS_IN_WORDS.search(stream.before(start)) and stream.holds(start, end, "+"):
        return True
    return stream.is_fenced and bool(_ADDS_TO_LINE.search(stream.before(start)))


def _follows_figure(stream: TokenStream, start: int) -> bool:
    """Whether its clause has a number before it, other than one that counts steps."""
    for place in range(start - 1, max(-1, start - _WITHIN), -1):
        token = stream[place]
        is_new_line = stream.is_fenced and place + 1 in stream.line_starts
        is_outer_bracket = token.spells("(") and stream.partners.get(place, start) >= start
        is_sign = token.kind is TokenKind.RELATION and not token.spells("~")
        if is_new_line or is_outer_bracket or is_sign or stream.cue(place) in _ENDS_CLAUSE:
            return False
        if token.kind is TokenKind.NUMBER:
            return stream.word(place - 1) not in NUMBERED and stream.word(place + 1) not in (".", ")")
    return False
