"""The blocks of a document: paragraphs, headings, fences, display formulas and tables.

Each adapter in `formats` turns a file into a flat list of these. The rest of the reader sees only blocks, so it works
the same for every format.
"""

from __future__ import annotations

import re
from collections.abc import Callable
from dataclasses import dataclass, field
from enum import Enum, auto
from functools import cached_property
from itertools import accumulate
from typing import NamedTuple

from checker.readers.prose.source_map import SourceMap


class BlockKind(Enum):
    PROSE = auto()
    HEADING = auto()
    FENCE = auto()  # preformatted text, which is read line by line
    MATH = auto()  # LaTeX with no delimiters
    TABLE = auto()
    CODE = auto()  # a program listing, which is not read


class Markup(NamedTuple):
    """A format's inline syntax. `scanning.masking.clean_prose` applies the first three parts in this order.

    `drop_hidden` removes what a reader would not see or count, such as comments and struck-out text. `spans` matches
    inline code, with its content in the group `code`, and inline maths, with its content in any other named group.
    `drop_formatting` removes emphasis, links and the like from the rest. Both functions keep every line end.

    `rewrites` repeat, on one line, those changes that hide or respell words and numbers, so that `scanning.columns` can
    trace cleaned text to the file. Each is a pattern, and a function from a match's text to what replaces it.
    """

    drop_hidden: Callable[[str], str]
    spans: re.Pattern[str]
    drop_formatting: Callable[[str], str]
    rewrites: tuple[tuple[re.Pattern[str], Callable[[str], str]], ...] = ()


class Heading(NamedTuple):
    text: str
    level: int
    line: int


class Directive(NamedTuple):
    """A comment addressed to specproof. `text` is what follows `specproof:`, such as `ignore` or `when M > 1`."""

    text: str
    line: int

    @property
    def verb(self) -> str:
        return re.split(r"\W", self.text.lower(), maxsplit=1)[0]


class Row(NamedTuple):
    """A row of a table. `sources` maps the text of each cell back to the file."""

    line: int
    cells: tuple[str, ...]
    sources: tuple[SourceMap, ...]


@dataclass(eq=False)
class Block:
    """One block. Its `text` starts on `line`, still holds its inline `markup`, and maps to the file by `source`.

    A table has `rows`, the header first, and no text. `headings` are those that the block stands under, outermost
    first. `lead` is the paragraph that introduces the block's list, table, quote or fence. All the blocks of one
    outermost list or quote share a `group`. A block `is_display` if it is a formula set on lines of its own.
    """

    shape: BlockKind
    line: int
    text: str
    markup: Markup
    source: SourceMap
    rows: list[Row] = field(default_factory=list)
    headings: tuple[Heading, ...] = ()
    directives: tuple[Directive, ...] = ()
    lead: Block | None = None
    group: int = 0
    is_display: bool = False

    @property
    def lines(self) -> range:
        return range(self.line, 1 + (self.rows[-1].line if self.rows else self.line + self.text.count("\n")))

    @cached_property
    def written_lines(self) -> dict[int, tuple[int, str]]:
        """Each line of the text with its offset, by the number of the line."""
        parts = self.text.split("\n")
        offsets = accumulate((len(part) + 1 for part in parts), initial=0)
        return dict(enumerate(zip(offsets, parts, strict=False), self.line))

    @property
    def leads(self) -> list[Block]:
        """Its lead, the lead of that, and so on."""
        return [self.lead, *self.lead.leads] if self.lead else []
