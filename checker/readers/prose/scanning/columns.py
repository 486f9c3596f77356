"""Find where each character of a cleaned passage stands in its line of the document.

Cleaning strips markup, undoes full-width forms and, for a table, adds the names from the header. To get back, the
block's own text loses what a reader does not see, and the two texts are aligned word by word:

    line:     | tile | ~~32~~ **６４** |
    passage:  tile = 64                       `64` is the `６４`, and `tile =` is not from this cell

Numbers and words are aligned whole, so a number has its exact columns or none.
"""

from __future__ import annotations

import re
from collections.abc import Callable, Sequence
from difflib import SequenceMatcher
from typing import NamedTuple

from checker.notation.locator import Origins
from checker.readers.prose.blocks import Block, Markup, Row
from checker.readers.prose.patterns import regex
from checker.readers.prose.scanning.masking import CLOSE, LATEX_ASIDES, OPEN, SPACED_THOUSANDS, plain_forms
from checker.readers.prose.source_map import SourceMap

MAX_ALIGNED_WORDS = 2000  # aligning texts that differ takes quadratic time

_WORD = regex(rf"\d+(?:[.,]\d+)*|[A-Za-z](?:_?[A-Za-z\d])*|[^\s`${OPEN}{CLOSE}]")
_UNSEEN = regex(r"/\*.*?\*/|\x1b\[[\d;]*m")  # comments in fences, and colour codes
_NOT_ASCII = regex(r"[^\0-\x7f]")
_PUNCTUATION = str.maketrans("，（）", ",()")


class _Traced(NamedTuple):
    """A text, with the origin of each of its characters."""

    text: str
    origins: Origins

    def replaced(self, pattern: re.Pattern[str], new: Callable[[str], str]) -> _Traced:
        """Each character that is put in stands for all that it replaces."""
        text, done = list[str](), 0
        origins: list[tuple[int, int] | None] = []
        for match in pattern.finditer(self.text):
            if (part := new(match[0])) != match[0]:
                first, last = self.origins[match.start()], self.origins[match.end() - 1]
                text += self.text[done : match.start()], part
                origins += [*self.origins[done : match.start()], *[first and last and (first[0], last[1])] * len(part)]
                done = match.end()
        return _Traced("".join(text) + self.text[done:], [*origins, *self.origins[done:]]) if done else self


def origins_in_line(cleaned: str, block: Block, line: int) -> Origins:
    """For the part of a passage that was made from this line of the block."""
    offset, written = block.written_lines.get(line, (0, ""))
    return _aligned(cleaned, _visible(written, block.source, offset, line, block.markup))


def origins_in_cells(cleaned: str, row: Row, used: Sequence[int], markup: Markup) -> Origins:
    """For a passage that was put together from the `used` ones of a table row's cells, in that order."""
    parts = [_visible(row.cells[column], row.sources[column], 0, row.line, markup) for column in used]
    # The passage has `NAME = CELL`. With the sign, a cell's `1` is not taken for that of the name `T_{1}`.
    text = "".join(f" = {part.text}" for part in parts)
    return _aligned(cleaned, _Traced(text, [origin for part in parts for origin in (None, None, None, *part.origins)]))


def _visible(written: str, source: SourceMap, offset: int, line: int, markup: Markup) -> _Traced:
    """Text from this offset of a block or cell, without what is hidden, and spelled as cleaning spells it."""
    places = (source.position(offset + count) for count in range(len(written)))
    traced = _Traced(written, [(it.column, it.column + 1) if it.line == line else None for it in places])
    traced = traced.replaced(SPACED_THOUSANDS, lambda _: "").replaced(_NOT_ASCII, plain_forms)
    for pattern, new in markup.rewrites:
        traced = traced.replaced(pattern, new)
    return traced.replaced(_UNSEEN, lambda _: " ").replaced(LATEX_ASIDES, lambda it: it if it == "~" else " ")


def _aligned(cleaned: str, visible: _Traced) -> Origins:
    ours, theirs = (list(_WORD.finditer(text.translate(_PUNCTUATION))) for text in (cleaned, visible.text))
    words = [[word[0] for word in side] for side in (ours, theirs)]
    blocks: Sequence[tuple[int, int, int]] = ()
    if words[0] == words[1]:
        blocks = [(0, 0, len(ours))]
    elif max(map(len, words)) <= MAX_ALIGNED_WORDS:
        blocks = SequenceMatcher(None, words[0], words[1], autojunk=False).get_matching_blocks()
    origins: list[tuple[int, int] | None] = [None] * len(cleaned)
    for here, there, length in blocks:
        for word, twin in zip(ours[here : here + length], theirs[there : there + length], strict=True):
            origins[word.start() : word.end()] = visible.origins[twin.start() : twin.end()]
    return origins
