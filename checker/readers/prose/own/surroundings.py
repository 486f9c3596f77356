"""Weigh the prose around the chains of one passage. Nobody declared these names, so any doubt ends a check."""

from __future__ import annotations

import re
from bisect import bisect_right
from collections.abc import Sequence

from checker.notation.tokens import TokenKind
from checker.readers.prose.formulas.chains import Chain
from checker.readers.prose.lexicon.derivations import OTHER_CASE, PICKS_CASE, RECALLS, is_introduction
from checker.readers.prose.lexicon.words import NUMBERED, Cue
from checker.readers.prose.own.statement import Prose
from checker.readers.prose.scanning.stream import TokenStream

_WORDS = (TokenKind.WORD, TokenKind.KEYWORD, TokenKind.PRODUCT, TokenKind.UNIT)
_REFERS = NUMBERED | {"equation", "eq", "formula", "table", "figure"}
_CHANGES = re.compile(
    r"(?i)\b(?:rais|increas|reduc|decreas|lower|chang|bump|doubl|halv|grow|shrink)(?:e|es|ed|s|ing)? (?:the )?\W*$"
)
_IS_CHANGED = re.compile(
    r"(?i)\W*(?:(?:is|gets|was) (?:then |now )?(?:rais|increas|reduc|decreas|lower|chang|doubl|halv)ed"
    r"|(?:grows|rises|drops|shrinks|goes up|goes down) to"
    r"|改[为成]|调[整大小高低到为]|[增减提降][加大少小高低]?[到至为]|翻倍|减半)"
)


def changed_names(stream: TokenStream) -> list[int]:
    """The places of the names whose values the words change, as in "raise rows to 16" and "rows 改为 16"."""
    names = (at for at in range(len(stream)) if stream[at].kind is TokenKind.NAME)
    return [at for at in names if _CHANGES.search(stream.before(at)) or _IS_CHANGED.match(stream.after(at + 1))]


def may_open_case(text: str) -> bool:
    return bool(OTHER_CASE.search(text) or PICKS_CASE.search(text) or re.search(r"\d", text))


class Surroundings:
    def __init__(self, stream: TokenStream, chains: Sequence[Chain]) -> None:
        self._stream = stream
        formulas = [it for it in chains if it.relations or (stream.span(it.start) and len(it.tokens) > 1)]
        self._in_formula = {place for chain in formulas for place in range(chain.start, chain.end)}
        self._settings = {it.start for it in formulas if it.relations and it.runs[-1].is_number}
        stops = (at + 1 for at in range(len(stream)) if stream.cue(at) is Cue.STOP and at not in self._in_formula)
        self._starts = [0, *stops]
        ends = [*self._starts[1:], len(stream)]
        self.sentences = [self._prose(*extent) for extent in zip(self._starts, ends, strict=True)]

    def sentence_of(self, place: int) -> int:
        return bisect_right(self._starts, place) - 1

    @property
    def last(self) -> Prose:
        """The sentence that leads to a list, a table or a display."""
        return self.sentences[self.sentence_of(max(0, len(self._stream) - 1))]

    def _prose(self, start: int, end: int) -> Prose:
        stream = self._stream
        places = [at for at in range(start, end) if at not in self._in_formula]
        # "With", "when" and "时" around a value only set it.
        places = [at for at in places if not (stream.cue(at) and self._is_beside_setting(at))]
        words = [stream[at].text for at in places if stream[at].kind in _WORDS]
        unknown = [word for word in words if not is_introduction(word)]
        figures = [stream[at].text for at in places if self._is_figure(at)]
        said = " ".join(words)
        found, picks = OTHER_CASE.search(" ".join(unknown)), PICKS_CASE.search(said) if unknown else None
        case = found[0] if found else next(iter(figures), "")
        is_plain = not unknown and not figures
        return Prose(case or (picks[0] if picks else ""), bool(case), is_plain, bool(words), bool(RECALLS.search(said)))

    def _is_beside_setting(self, place: int) -> bool:
        return place + 1 in self._settings or (self._stream.cue(place) is Cue.WHEN and place - 1 in self._in_formula)

    def _is_figure(self, place: int) -> bool:
        stream = self._stream
        is_reference = stream.word(place - 1) in _REFERS or (place == 0 and stream.word(1) in (".", ")"))
        return stream[place].kind is TokenKind.NUMBER and not is_reference
