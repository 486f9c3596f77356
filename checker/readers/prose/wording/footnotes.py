"""Find the footnotes that may change a statement in their sentence, as `[^1]: Plus one for the tail.` does."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from checker.readers.prose.blocks import Block, BlockKind
from checker.readers.prose.lexicon import modifiers
from checker.readers.prose.patterns import regex
from checker.readers.prose.wording.asides import withdraws
from checker.readers.prose.wording.later_steps import alters, is_step
from checker.terms.location import Location, Span

_LABELLED = r"\[\^[\w-]+\]|\[(?:\d+|#[\w-]*|\*)\]_"
_MARKER = regex(rf"{_LABELLED}|[†‡]|(?<=[\w)`$])\\?\*(?![*\w(])(?! ?[\w(])")
_FOOTNOTE = regex(rf"(?m)^(?P<mark>{_LABELLED}|[†‡]|\\\*):? *(?P<text>.+(?:\n(?![\[†‡\\]).+)*)")
_CITATION = regex(
    r"(?i)https?://\S+|\]\([^)]*\)|\b(?:19|20)\d\d\b|(?:\b(?:section|chapter|page|pp?|table|figure|fig|eq|vol|rfc)\.?"
    r"|[§#第表图]) ?\d[\d.–-]*"
)
_FIGURE = regex(r"(?<![A-Za-z\d.:-])\d")
_SENTENCE_END = regex(r"[.!?] |[。！？]")
_QUOTED = 60  # characters


class _Note(NamedTuple):
    """It bears on these columns of its line."""

    columns: range
    text: str


class Footnotes:
    def __init__(self, blocks: Sequence[Block]) -> None:
        prose = [it for it in blocks if it.shape in (BlockKind.PROSE, BlockKind.TABLE)]
        found = (it for block in prose for it in _FOOTNOTE.finditer(block.text))
        self._texts = {it["mark"].lstrip("\\"): " ".join(it["text"].split()) for it in found}
        self._notes: dict[int, list[_Note]] = {}
        for block in prose:
            for line, note in self._notes_in(block):
                self._notes.setdefault(line, []).append(note)

    def doubt(self, *places: Location) -> str:
        """The start of a footnote that may change what stands at one of the places, or "" if there is none."""
        notes = ((at, note) for at in places for note in self._notes.get(at.line, ()))
        return next((note.text for at, note in notes if not isinstance(at, Span) or at.start in note.columns), "")

    def _notes_in(self, block: Block) -> Iterator[tuple[int, _Note]]:
        cells = (pair for row in block.rows for pair in zip(row.cells, row.sources, strict=True))
        for text, source in cells if block.rows else [(block.text, block.source)]:
            for marker in _MARKER.finditer(text):
                before = text[text.rfind("\n", 0, marker.start()) + 1 : marker.start()]
                if before and (doubt := self._doubt_of(marker[0].lstrip("\\"))):
                    line, column = source.position(marker.start())
                    start = max((it.end() for it in _SENTENCE_END.finditer(before[:-1])), default=None)
                    columns = range(0 if start is None else column - len(before) + start, column)
                    yield line, _Note(range(2**31) if block.rows else columns, doubt)

    def _doubt_of(self, marker: str) -> str:
        """A Markdown marker with no footnote is plain text. The footnotes of reStructuredText are not read."""
        if (text := self._texts.get(marker)) is None:
            return marker * marker.endswith("_")
        changes = is_step(text) or alters(text) or withdraws(text) or modifiers.ADJUSTMENT.match(text)
        return text[:_QUOTED] if changes or _FIGURE.search(_CITATION.sub("", text)) else ""
