"""Weigh the prose around the chains of one passage. Nobody declared these names, so any doubt ends a check."""

from __future__ import annotations

import re
from bisect import bisect_right
from collections.abc import Mapping, Sequence

from checker.notation.tokens import TokenKind
from checker.readers.prose.formulas.chains import Chain
from checker.readers.prose.lexicon.derivations import AMOUNT_WORD, OTHER_CASE, PICKS_CASE, RECALLS, is_introduction
from checker.readers.prose.lexicon.words import NUMBERED, Cue
from checker.readers.prose.own.statement import Prose
from checker.readers.prose.patterns import regex
from checker.readers.prose.scanning.stream import TokenStream

_WORDS = (TokenKind.WORD, TokenKind.KEYWORD, TokenKind.PRODUCT, TokenKind.UNIT)
_REFERS = NUMBERED | {"equation", "eq", "formula", "table", "figure"}
_NEAR = 3  # tokens
_CHANGES = regex(
    r"(?i)\b(?:rais|increas|reduc|decreas|lower|chang|bump|doubl|halv|grow|shrink)(?:e|es|ed|s|ing)? (?:the )?\W*$"
)
_IS_CHANGED = regex(
    r"(?i)\W*(?:(?:is|gets|was) (?:then |now )?(?:rais|increas|reduc|decreas|lower|chang|doubl|halv)ed"
    r"|(?:grows|rises|drops|shrinks|goes up|goes down) to"
    r"|改[为成]|调[整大小高低到为]|[增减提降][加大少小高低]?[到至为]|翻倍|减半)"
)


def changed_names(stream: TokenStream, formulas: Sequence[Chain], values: Mapping[str, str]) -> list[int]:
    """The places of the names whose values the words may change: "raise rows", "set rows to 16", "rows 扩大一倍".

    `values` has the figure that each name was last given. Any other figure close to the name may replace it.
    """
    in_formula = {place for chain in formulas for place in range(chain.start, chain.end)}

    def is_near_amount(place: int, step: int, reach: int) -> bool:
        for at in range(place + step, place + step * (reach + 1), step):
            token = stream[at]
            if at in in_formula or token.kind is TokenKind.NAME or stream.cue(at) in (Cue.STOP, Cue.COMMA):
                break
            if token.kind is TokenKind.NUMBER and stream.word(at - 1) not in _REFERS:
                return token.text != values[stream[place].value]
            if AMOUNT_WORD.search(token.text):
                return True
        return False

    def is_changed(at: int) -> bool:
        is_in_prose = at not in in_formula and stream[at].value in values and not stream.is_fenced
        if is_in_prose and (is_near_amount(at, 1, _NEAR) or is_near_amount(at, -1, _NEAR)):
            return True
        return bool(_CHANGES.search(stream.before(at)) or _IS_CHANGED.match(stream.after(at + 1)))

    return [at for at in range(len(stream)) if stream[at].kind is TokenKind.NAME and is_changed(at)]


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
