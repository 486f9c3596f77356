"""Find where each character of a cleaned passage stands in its line of the document.

Cleaning strips markup, undoes full-width forms and, for a table, adds the names from the header. To get back, the
document's line loses what a reader does not see, and the two texts are aligned word by word:

    line:     | tile | ~~32~~ **６４** |
    passage:  tile = 64                       `64` is the `６４`, and `tile =` is not from this cell

Numbers and words are aligned whole, so a number has its exact columns or none.
"""

from __future__ import annotations

import html
import re
from collections.abc import Callable, Sequence
from difflib import SequenceMatcher
from typing import NamedTuple

from checker.notation.locator import Origins
from checker.readers.prose.scanning.masking import CLOSE, LATEX_ASIDES, OPEN, SPACED_THOUSANDS, plain_forms

MAX_ALIGNED_WORDS = 2000  # aligning texts that differ takes quadratic time

_WORD = re.compile(rf"\d+(?:[.,]\d+)*|[A-Za-z](?:_?[A-Za-z\d])*|[^\s`${OPEN}{CLOSE}]")
_UNSEEN = re.compile(
    r"<!--.*?(?:-->|$)|/\*.*?\*/|(?<!~)~~(?=[^\s~]).{1,4000}?~~|<(del|s|strike)>.{0,4000}?</\1>|\[\^\w+\]"
    r"""|!\[[^\]]*\]\([^)]*\)|(?<=\])\([^()\s]*[./#][^()\s]*(?: "[^"]*")?\)|\\(?=[_*|<>~#+.=-])"""
    r"""|</?[a-z][a-z\d-]*(?:\s+[\w:-]+\s*=\s*(?:"[^"]*"|'[^']*'))+\s*/?>|\x1b\[[\d;]*m""",
    re.IGNORECASE,
)
_RESPELLED = re.compile(r"</?su[bp]>| per second\b|&#?\w{1,12};")
_SPELLINGS = {"<sub>": "_{", "<sup>": "^{", "</sub>": "}", "</sup>": "}", " per second": "/s"}
_NOT_ASCII = re.compile(r"[^\0-\x7f]")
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


def origins_in_line(cleaned: str, line: str) -> Origins:
    return _aligned(cleaned, _visible(line, 0, len(line)))


def origins_in_cells(cleaned: str, line: str, cells: Sequence[str], used: Sequence[int]) -> Origins:
    """For a passage that was put together from the `used` ones of a table row's cells, in that order."""
    extents, start = [], 0
    for cell in cells:
        # The row has a backslash before each `|` that belongs to a cell.
        escaped = cell.replace("|", "\\|")
        found = [(place, len(it)) for it in (cell, escaped) if (place := line.find(it, start)) >= 0]
        start, length = min(found, default=(start, 0))
        extents.append((start, start + length))
        start += length
    parts = [_visible(line, *extents[column]) for column in used]
    # The passage has `NAME = CELL`. With the sign, a cell's `1` is not taken for that of the name `T_{1}`.
    text = "".join(f" = {part.text}" for part in parts)
    return _aligned(cleaned, _Traced(text, [origin for part in parts for origin in (None, None, None, *part.origins)]))


def _visible(line: str, start: int, end: int) -> _Traced:
    """A part of the line without what is hidden, and spelled as cleaning spells it."""
    traced = _Traced(line[start:end], list(zip(range(start, end), range(start + 1, end + 1), strict=True)))
    traced = traced.replaced(SPACED_THOUSANDS, lambda _: "").replaced(_NOT_ASCII, plain_forms)
    for hidden in (_UNSEEN, LATEX_ASIDES):
        traced = traced.replaced(hidden, lambda it: it if it == "~" else "" if it == "\\" else " ")
    return traced.replaced(_RESPELLED, lambda it: _SPELLINGS.get(it) or plain_forms(html.unescape(it)))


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
