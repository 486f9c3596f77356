"""Find the words that a document uses as names: those before an `=`, and those in its formulas.

In "so total memory = 2 × layers × width", they are `total memory`, which has a formula, `layers` and `width`.
"""

import re
from collections.abc import Iterable, Iterator

from checker.notation.tokens import Token, TokenKind
from checker.notation.vocabulary import Vocabulary
from checker.readers.prose.formulas.chains import Chain, find_chains
from checker.readers.prose.formulas.runs import OPERATORS, Run
from checker.readers.prose.lexicon import harmless
from checker.readers.prose.lexicon.derivations import CHINESE_OPENING, is_introduction
from checker.readers.prose.patterns import regex
from checker.readers.prose.scanning.names import DocumentNames
from checker.readers.prose.scanning.stream import TokenStream

_MAX_WORDS = 4
_MAX_LENGTH = 40
_MAX_FACTORS = 4
_ORDINARY_WORD = regex(r"[A-Za-z][a-z]{2,}s?|[A-Z]{3,}s?|[^\x00-\u2fff]+")
_CALCULATES = (*OPERATORS, "\\frac", "√", "⌈", "⌊")


class Spellings:
    """`computed` are the names that some statement gives a formula, and `others` the rest."""

    def __init__(self) -> None:
        self.computed: dict[str, None] = {}
        self.has_claims = False  # whether a chain may be checked with no more than values
        self._valued: dict[str, None] = {}
        self._used: dict[str, None] = {}

    def take(self, streams: Iterable[TokenStream]) -> None:
        for stream in streams:
            for chain in find_chains(stream):
                self._take(stream, chain)

    @property
    def in_formulas(self) -> list[str]:
        """With the letters of what may be a product."""
        letters = (letter for word in self._used if len(word) <= _MAX_FACTORS and word.isascii() for letter in word)
        return [*self.computed, *self._used, *(it for it in letters if it.isalpha() and it != "a")]

    def others(self, names: DocumentNames) -> list[str]:
        """A word such as `bsh` that is never defined is left to be read as a product of shorter names."""
        defined = self.computed | self._valued
        letters = Vocabulary().local(helpers=(it for it in (*defined, *self._used, *names.declared) if len(it) == 1))
        free = (it for it in self._used if it not in defined and not (len(it) > 1 and letters.factors(it)))
        return [it for it in (*self._valued, *free) if it not in self.computed]

    def _take_join(self, stream: TokenStream, chain: Chain) -> None:
        """A label such as "Index size:" names a formula, if that is set apart and the label opens its line."""
        start = chain.start
        if (
            stream.span(start)
            and stream[start - 1].spells(":")
            and _calculates(chain.runs[0])
            and _holds_name(chain.runs[0])
        ):
            label = _defined(stream, Run(start - 2, start - 1, [stream[start - 2]]))
            if label and label == stream.source(0, start - 1) and not is_introduction(label):
                self.computed[label] = None

    def _take(self, stream: TokenStream, chain: Chain) -> None:
        first = chain.runs[0]
        if not chain.relations:
            self._take_join(stream, chain)
        if not chain.relations and not is_set_off(stream, chain):
            return
        is_result = chain.relations == ["="] and _calculates(first) and chain.runs[1].is_number
        self.has_claims |= (
            (len(chain.runs) > 2 or is_result) and not chain.is_order and any(map(_is_formula, chain.runs))
        )
        if chain.relations[:1] in (["="], ["≈"]) and not chain.worded:
            is_computed = any(map(_holds_name, chain.runs[1:])) and not _only_names(stream, chain)
            for run in chain.runs[:-1]:
                if name := _defined(stream, run):
                    self.has_claims |= name in self.computed
                    (self.computed if is_computed else self._valued)[name] = None
        for run in chain.runs:
            if _calculates(run) or (stream.span(run.start) and chain.relations and _holds_name(run)):
                self._used |= dict.fromkeys(_operands(stream, run))


def is_set_off(stream: TokenStream, chain: Chain) -> bool:
    """Whether a lone formula is marked as one, or has signs that prose does not, unlike "and/or"."""
    return bool(stream.is_fenced or stream.span(chain.start)) or any(it.spells("+", "*") for it in chain.tokens)


def _is_word(token: Token) -> bool:
    return token.kind is TokenKind.WORD and len(token.text) <= _MAX_LENGTH and token.text[0].isalpha()


def _holds_name(run: Run) -> bool:
    """`7B` and `4k` hold none, but `2P` does."""
    is_figure = len(run.core) == 2 and run.core[0].kind is TokenKind.NUMBER and run.core[1].text in tuple("kKMBGTx")
    return not is_figure and any(_is_word(it) or it.kind in (TokenKind.NAME, TokenKind.PRODUCT) for it in run.core)


def _only_names(stream: TokenStream, chain: Chain) -> bool:
    """As in `M = N = 4096` or `mode = fast`, but not in "x = batch size × 2", where the run ends early."""
    end = chain.end
    while end < chain.end + _MAX_WORDS and _is_word(stream[end]) and not (stream.is_cut(end) or stream.cue(end)):
        end += 1
    goes_on = end > chain.end and stream[end].spells(*OPERATORS)
    return not goes_on and all(len(run.core) == 1 or not _holds_name(run) for run in chain.runs)


def _calculates(run: Run) -> bool:
    return any(token.spells(*_CALCULATES) or token.kind is TokenKind.FUNCTION for token in run.core)


def _is_formula(run: Run) -> bool:
    return len(run.core) > 1 and _holds_name(run)


def _operands(stream: TokenStream, run: Run) -> Iterator[str]:
    for token, following in zip(run.core, (*run.core[1:], stream[run.end]), strict=False):
        is_call = following.spells("(", "[") and not following.spaced and len(token.text) > 1
        if _is_word(token) and not is_call:
            yield token.text
            # Beside `BDF`, `2B` is no size.
            yield from "B" * bool(
                stream.span(run.start) and re.fullmatch("[A-Z]{2,5}", token.text) and "B" in token.text
            )


def _defined(stream: TokenStream, run: Run) -> str:
    """The name before a sign. An ordinary word takes in those before it, since "peak memory" is not "memory"."""
    if len(run.tokens) != 1 or not _is_word(last := run.tokens[0]) or stream.cue(run.start):
        return ""
    if stream[run.start - 1].spells(*OPERATORS) and not stream.is_cut(run.start):
        return ""
    start = run.start
    while _ORDINARY_WORD.fullmatch(last.text) and run.start - start < _MAX_WORDS and _goes_back(stream, start):
        start -= 1
    words = stream.source(start, run.start + 1) if start < run.start else last.text
    return CHINESE_OPENING.sub("", words, count=1).strip()


def _goes_back(stream: TokenStream, start: int) -> bool:
    before = stream[start - 1]
    if stream.is_cut(start) or not _is_word(before) or stream.cue(start - 1) or stream[start].apart:
        return False
    word = before.text.lower()
    return not (word in harmless.PREPOSITIONS or word in harmless.DETERMINERS or is_introduction(word))
