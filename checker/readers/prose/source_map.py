"""Map the characters of a block's text back to their lines and columns in the file.

A block's text lacks the markers around it, so its columns differ from the file's:

    file     "> - n = 2\\n>   m = 3"
    text     "n = 2\\nm = 3"
    anchors  offset 0 is line 1, column 4; offset 6 is line 2, column 4
"""

from bisect import bisect_right
from collections.abc import Sequence
from typing import NamedTuple


class Position(NamedTuple):
    """Lines count from 1. Columns count code points from 0."""

    line: int
    column: int


class Anchor(NamedTuple):
    """From `offset` to the next anchor, the text is a copy of the file from `position` on."""

    offset: int
    position: Position


class SourceMap(NamedTuple):
    """The anchors of one text, in order. A new one is needed at each line, and after each escape that was decoded."""

    anchors: tuple[Anchor, ...]

    def position(self, offset: int) -> Position:
        """Where the character at this offset of the text stands in the file."""
        following = bisect_right(self.anchors, offset, key=lambda anchor: anchor.offset)
        start, (line, column) = self.anchors[max(0, following - 1)]
        return Position(line, max(0, column + offset - start))

    def shifted(self, count: int) -> "SourceMap":
        """The map of the same text with `count` characters put before it, or dropped if `count` is negative."""
        return SourceMap(tuple(Anchor(offset + count, position) for offset, position in self.anchors))


def map_lines(text: str, file_lines: Sequence[str], first_line: int) -> SourceMap:
    """Map a text whose lines are those of the file from `first_line` on, less their margins."""
    anchors, offset = [], 0
    for line, part in enumerate(text.split("\n"), first_line):
        # The indent is left out of the search, since a parser may have turned its tabs into spaces.
        content = part.lstrip()
        column = file_lines[line - 1].rfind(content) if content else 0
        anchors.append(Anchor(offset, Position(line, column - (len(part) - len(content)))))
        offset += len(part) + 1
    return SourceMap(tuple(anchors))
