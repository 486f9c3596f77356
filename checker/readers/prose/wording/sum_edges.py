"""Spot a calculation that may have been cut out of its line at the wrong place.

In `64 B for the node + 264 B for the list (56 B + 26 × 8 B) = 328 B`, the bracket is not what the `=` is about. The
grammar cannot read such a line as a whole, but it can see that more figures stand before the part that it did read.
"""

import re
from dataclasses import replace

from checker.notation.tokens import TokenKind
from checker.readers.prose.formulas.runs import OPERATORS
from checker.readers.prose.lexicon.words import NUMBERED, Cue
from checker.readers.prose.patterns import regex
from checker.readers.prose.scanning.stream import TokenStream
from checker.readers.prose.statement import Operand

_WITHIN = 24  # tokens
_ENDS_CLAUSE = (Cue.STOP, Cue.COMMA, Cue.THEN)
# A wide gap, or a narrow one where an `x` ends one column of a listing or a sign starts the next.
_ACROSS_COLUMNS = regex(r"\S {3,}\S|\d[x×]  [~\d(]|%  \d|[\w)%]  [-+−x][\w.(]")
_EVENLY_SPACED = regex(r"(?<! )( {2,})(\S)\1(?! )")
_RANGE = regex(r"(?<![\d.])(\d+)[-–](\d+) ?[A-Za-z%]")
_ADDS_TO_LINE = regex(r"(?:^|\n) {4,}\+ $")
_WIDTH = regex(r"^[\d.]+ x\d+$")  # as in `PCIe 5.0 x16`
_ADDS_IN_WORDS = regex(r"(?i)(?:^\W*then|\bplus|另加|再加上?|加上) ?$", re.MULTILINE)
_REMARK = regex(r"\(\d[\d.,]* ?[A-Za-z]+ each\)")
_OPEN_ROOT = regex(r"√ ?[\d.]+ ?[-+*×/]")
_TYPE_AS_LABEL = regex(r"\d [A-Za-z]+\d+\b(?![^(]*\))")  # as in `32 int8 + 2 fp16`
_AVERAGES = regex(r"(?i)\b(?:mean|average|half|share|fraction|log|root) of $")
_RANKS = regex(r"(?i)(?:\btop|\bfirst|\blast|前) ?$")


def with_its_edges(stream: TokenStream, start: int, end: int, side: Operand, *, is_first: bool) -> Operand:
    """The side of a sum that has these tokens, with what suggests that it starts or ends somewhere else."""
    written = stream.text[stream[start].start : stream[end - 1].end]
    follows_figure = is_first and _follows_figure(stream, start)
    if _ACROSS_COLUMNS.search(_EVENLY_SPACED.sub(r" \2 ", written)):
        doubt = "does not hold, but may run across two columns"
    elif _WIDTH.search(written):
        doubt = "does not hold, but its `x` may be a part of a name"
    elif any(int(low) < int(high) for low, high in _RANGE.findall(written)):
        doubt = "does not hold, but its `-` may give a range"
    elif _OPEN_ROOT.search(written):
        doubt = "does not hold, but its root may reach further"
    elif _TYPE_AS_LABEL.search(written) and stream.holds(start, end, "+"):
        doubt = "does not hold, but its labels may be types of different sizes"
    elif _ends_statement(stream, start, end):
        doubt = "does not hold, but its first figure may end another statement"
    elif is_first and _is_tail(stream, start, end, follows_figure):
        doubt = "does not hold, but may be the end of a longer sum"
    else:
        doubt = "does not hold, but its right side may go on" * _goes_on(stream, start, end)
    return replace(side, follows_figure=follows_figure, doubt=doubt)


def _ends_statement(stream: TokenStream, start: int, end: int) -> bool:
    """Whether a figure is a value by itself: that of `k=4 = 8 / 2`, or one whose line ends before a new calculation."""
    is_figure = sum(token.kind is TokenKind.NUMBER for token in stream.tokens[start:end]) == 1
    if not (is_figure and stream[start - 1].spells("=", "≈") and stream[end].spells("=", "≈")):
        return False
    is_set = stream[end].spaced and not (stream[start].spaced or stream[start - 1].spaced)
    return is_set or (end in stream.line_starts and stream.holds(end + 2, stream.line_end(end), *OPERATORS))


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
    if (follows_figure and stream.cue(start - 1) is Cue.ARROW) or _AVERAGES.search(stream.before(start)):
        return True
    if previous.text in ("×", "÷") or (stream.is_fenced and _ADDS_TO_LINE.search(stream.before(start))):
        return True
    # Markdown takes a wrapped line that starts with `+` for an item, which then closes a bracket that it did not open.
    closers = (at for at in range(end, min(len(stream), end + _WITHIN)) if stream[at].spells(")"))
    return not start and not stream.is_fenced and any(at not in stream.partners for at in closers)


def _goes_on(stream: TokenStream, start: int, end: int) -> bool:
    """Whether words follow a calculation, as in `= 2 × 4 MB big + 4 MB little`. A lone result may have a label."""
    is_word = stream[end].kind in (TokenKind.WORD, TokenKind.NAME) and not stream.cue(end)
    return is_word and not stream.is_cut(end) and stream.holds(start + 1, end, *OPERATORS)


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
