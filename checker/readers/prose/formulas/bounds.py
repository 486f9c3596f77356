"""Read the words that turn an `=` into a bound or a range.

N = 4096 or more          N >= 4096
up to N = 4096            N <= 4096
N is between 10 and 20    10 <= N <= 20, with ends that may be meant as open
"""

from __future__ import annotations

import re
from typing import TYPE_CHECKING

from checker.design.declarations import Role
from checker.notation.tokens import TokenKind
from checker.readers.prose.formulas.runs import Run, run_at
from checker.readers.prose.lexicon import harmless, words
from checker.readers.prose.lexicon.words import Cue
from checker.readers.prose.patterns import regex
from checker.readers.prose.scanning.stream import TokenStream

if TYPE_CHECKING:
    from checker.readers.prose.formulas.chains import Chain

_AFTER = {
    **dict.fromkeys(("or more", "at least", "以上", "minimum", "起"), ">="),
    **dict.fromkeys(("or less", "at most", "以下", "maximum", "max"), "<="),
    **dict.fromkeys(("or so", "roughly", "approximately", "approx", "上下"), "≈"),
}
_BEFORE = {
    **dict.fromkeys(("above", "beyond", "past", "超过", "大于"), ">"),
    **dict.fromkeys(("below", "小于", "低于"), "<"),
    **dict.fromkeys(("up to", "at most", "不超过"), "<="),
    **dict.fromkeys(("at least", "不小于"), ">="),
}
_OPEN_ENDED = ("以上", "以下")  # some writers include the number, and some do not
_HEDGE = regex(r"(?i)(?:\b(?:roughly|approximately)(?: speaking)?|大约|大致|近似|粗略地?)有?[\s,，]*$")
_OPENS_RANGE = regex(r"between|from|[在从]|[介位处]于")
_ENDS_RANGE = regex(r"之间|范围|区间|inclusive$")
_CLAUSE_ENDS = (Cue.COMMA, Cue.STOP, Cue.THEN)


def read_bounds(stream: TokenStream, chain: Chain) -> None:
    """Rewrite the chain in place if the words around it make it a bound or a range."""
    if not chain.relations:
        if not chain.is_elliptical and stream.names.named_in(chain.tokens):
            _range_in_words(stream, chain)
    elif chain.is_order and stream[chain.runs[0].end].spells("="):
        chain.is_premise = _is_input(stream, chain.runs[0])
    elif chain.relations[-1] in ("=", "is", "≈") and chain.runs[-1].tokens:
        is_input = _is_input(stream, chain.runs[0])
        if not (is_input and _range_of_values(stream, chain)):
            _bound_after(stream, chain)
        if is_input and chain.relations == ["="]:
            _bound_before(stream, chain)
        elif chain.relations == ["="] and _HEDGE.search(stream.before(chain.start)):
            chain.relations = ["≈"]


def _is_input(stream: TokenStream, run: Run) -> bool:
    return (
        len(run.tokens) == 1
        and run.tokens[0].kind is TokenKind.NAME
        and stream.names.role(run.tokens[0].value) is Role.INPUT
    )


def _bound_after(stream: TokenStream, chain: Chain) -> None:
    place = chain.end + harmless.is_counted(stream[chain.end].text)
    opener = stream.word(place) if stream[place].spells(",", "(") else ""
    place += bool(opener)
    word, is_last = stream.word(place), _ends_clause(stream, place + 1)
    if word in ("on", "up", "开始") and stream.word(chain.start - 1) in ("from", "从"):
        word = "or more" if is_last or word == "开始" else ""
    needs_end = bool(opener) or word in ("minimum", "maximum", "max", "roughly", "approximately")
    if word not in _AFTER or (needs_end and not is_last):
        return
    chain.relations[-1] = _AFTER[word]
    chain.is_open_ended = word in _OPEN_ENDED
    chain.extent = chain.start, place + 1 + (opener == "(" and stream[place + 1].spells(")"))
    if chain.is_order and _is_input(stream, chain.runs[0]):
        chain.is_premise = stream.cue(chain.start - 1) is not Cue.AND


def _ends_clause(stream: TokenStream, place: int) -> bool:
    return place >= len(stream) or stream.cue(place) in _CLAUSE_ENDS or stream[place].spells(")")


def _bound_before(stream: TokenStream, chain: Chain) -> None:
    """Read "up to N = 4096", but not "the table above N = 4096", where the word belongs to what precedes it."""
    place = chain.start - 1
    relation = _BEFORE.get(stream.word(place))
    if stream.word(place) in ("at", "from") and stream.word(place - 1) == "starting":
        relation, place = ">=", place - 1
    if relation and (stream[place - 1].kind is not TokenKind.WORD or stream.cue(place - 1) or relation in ("<=", ">=")):
        chain.relations, chain.extent, chain.is_premise = [relation], (place, chain.end), True


def _range_of_values(stream: TokenStream, chain: Chain) -> bool:
    """`N = 1 to 64`, `N = 1–64` or `N = 1~64`."""
    name, low = chain.runs[:2]
    high = None
    if len(chain.runs) == 3 and stream[low.end].spells("~"):
        high = chain.runs[2]
    elif len(chain.runs) == 2 and stream.word(low.end) in words.UP_TO:
        high = run_at(stream, low.end + 1, is_value=True, sets_input=True)
    elif len(chain.runs) == 2 and words.RANGE.fullmatch(stream.source(low.start, low.end)) and len(low.tokens) == 3:
        low, high = Run(low.start, low.start + 1, low.tokens[:1]), Run(low.end - 1, low.end, low.tokens[2:])
    if high is None or not (low.is_number and high.is_number) or not _ascends(low, high):
        return False
    chain.extent, chain.is_premise, chain.worded = (chain.start, high.end), True, False
    chain.runs, chain.relations = [low, name, high], ["<=", "<="]
    return True


def _ascends(low: Run, high: Run) -> bool:
    """Whether the ends of a range rise. A unit or scale on the second end alone may be meant for both."""
    ends = [run.core[0].value for run in (low, high)]
    is_plain = all(re.fullmatch(r"[\d.]+", end) for end in ends) and len(low.core) == len(high.core)
    return is_plain and (len(low.core) > 1 or float(ends[0]) < float(ends[1]))


def _range_in_words(stream: TokenStream, chain: Chain) -> None:
    """As in "N is between 10 and 20", "N from 10 to 20", "N 在 10 到 20 之间" or "N 在 20 以上"."""
    place = chain.end + (stream.word(chain.end) in ("is", "lies", "stays", "ranges", "runs", "falls"))
    place += stream.word(place) in ("always", "strictly")
    opener = stream.word(place)
    low = run_at(stream, place + 1, is_value=True, sets_input=True) if _OPENS_RANGE.fullmatch(opener) else None
    if low is None or low.core[0].kind is TokenKind.WORD:
        return
    joint = stream.word(low.end)
    if joint in ("or more", "or less", *_OPEN_ENDED):
        chain.runs, chain.relations, chain.worded = [*chain.runs, low], ["="], True
        _bound_after(stream, chain)
        return
    is_joined = (
        joint in words.UP_TO or stream[low.end].spells("~") or (opener != "from" and joint in ("and", "和", "与"))
    )
    high = run_at(stream, low.end + 1, is_value=True, sets_input=True) if is_joined else None
    if (
        high is None
        or high.core[0].kind is TokenKind.WORD
        or (low.is_number and high.is_number and not _ascends(low, high))
    ):
        return
    closer = _ENDS_RANGE.match(stream.word(high.end))
    if opener == "在" and not closer:
        return
    is_strict = stream.word(place - 1) == "strictly"
    is_closed = opener in ("from", "从") or re.match(
        r"(?i)[\s,，(（之间]*(?:inclusive|含两端|含端点)", stream.after(high.end)
    )
    chain.extent, chain.worded = (chain.start, high.end + bool(closer)), True
    chain.runs, chain.relations = [low, chain.runs[0], high], ["<" if is_strict else "<="] * 2
    chain.is_open_ended = not (is_strict or is_closed)
