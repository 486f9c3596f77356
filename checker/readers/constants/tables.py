"""Find the defaults that a document's tables state: in a column of defaults, or in the words of a row."""

import re
from collections.abc import Iterable, Iterator, Sequence
from html.parser import HTMLParser

from checker.readers.code.comments import SourceLine
from checker.readers.constants.values import StatedValue
from checker.readers.constants.wording import cell_value, stated_default
from checker.readers.prose.blocks import Block, BlockKind, Row
from checker.terms.location import Location

_Cells = list[SourceLine]

MENTIONS_DEFAULT = re.compile("(?i)default|默认|缺省")
_DEFAULT_COLUMN = re.compile(r"(?i)\W*(?:default(?:s| value)?|默认值?|缺省值?)\W*")
_FLAG = re.compile(r"(?<![\w-])--[A-Za-z][\w-]*")
_NAME = re.compile(r"[\s`*]*(-?[A-Za-z_]\w*)[\s`*]*(?:[(（][^()（）]*[)）]\s*)?")


def stated_in_tables(blocks: Sequence[Block], text: str, path: str) -> Iterator[list[StatedValue]]:
    """For each table that states a default, all its rows that have a name. A row that states none has no columns."""
    read = (it for it in blocks if it.shape is BlockKind.TABLE and all(d.verb != "ignore" for d in it.directives))
    tables = [list(map(_cells, block.rows)) for block in read]
    if any(block.shape is BlockKind.PROSE and "<table" in block.text for block in blocks):
        tables += _HtmlTables(text).tables
    for table in filter(None, tables):
        rows = list(_stated(table[0], table[1:], path))
        if any(row.text for row in rows):
            yield rows


def _cells(row: Row) -> _Cells:
    return [
        SourceLine(cell.replace("\\_", "_"), row.line, ())
        if "\\_" in cell
        else SourceLine(cell, row.line, [source.position(offset).column for offset in range(len(cell))])
        for cell, source in zip(row.cells, row.sources, strict=True)
    ]


def _stated(header: _Cells, rows: Iterable[_Cells], path: str) -> Iterator[StatedValue]:
    columns = [count for count, cell in enumerate(header) if _DEFAULT_COLUMN.fullmatch(cell.text)]
    for cells in filter(None, rows):
        if not (name := _name(cells[0].text)):
            continue
        if len(columns) == 1:
            stated = cell_value(name, cells[columns[0]], path) if len(cells) == len(header) else None
        else:
            worded = [it for cell in cells[1:] if (it := stated_default(name, [cell], path))]
            stated = worded[0] if len(worded) == 1 else None
        yield stated or StatedValue(name, "", Location(path, cells[0].line))


def _name(cell: str) -> str:
    flags = _FLAG.findall(cell)
    plain = _NAME.fullmatch(cell)
    return flags[0] if len(flags) == 1 else plain[1] if plain else ""


class _HtmlTables(HTMLParser):
    """The cells of the tables that a Markdown file writes in HTML. Each is placed where it mentions a default."""

    def __init__(self, text: str) -> None:
        super().__init__()
        self.tables: list[list[_Cells]] = []
        self._is_in_cell = False
        # The parser refuses what looks like a marked section.
        self.feed(text.replace("<![", "< ["))

    def handle_starttag(self, tag: str, attrs: object) -> None:
        if tag == "table":
            self.tables.append([])
            self._is_in_cell = False
        elif tag == "tr" and self.tables:
            self.tables[-1].append([])
            self._is_in_cell = False
        elif tag in ("td", "th") and self.tables and self.tables[-1]:
            self.tables[-1][-1].append(SourceLine("", self.getpos()[0], ()))
            self._is_in_cell = True
        elif tag in ("li", "br", "p"):
            self.handle_data("\n")

    def handle_endtag(self, tag: str) -> None:
        self._is_in_cell &= tag not in ("td", "th", "tr", "table")

    def handle_data(self, data: str) -> None:
        if self._is_in_cell:
            row, mention = self.tables[-1][-1], MENTIONS_DEFAULT.search(data)
            line = self.getpos()[0] + data.count("\n", 0, mention.start()) if mention else row[-1].line
            row[-1] = SourceLine(row[-1].text + data, line, ())
