"""Read the tables that a document writes in HTML, as tables of plain rows and columns."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import NamedTuple

from checker.readers.prose.blocks import Block, BlockKind, Row
from checker.readers.prose.patterns import regex
from checker.readers.prose.source_map import SourceMap

_TAG = regex(r"(?is)<!--.*?-->|<(?P<end>/?)(?P<name>table|tr|t[dh])\b(?P<attributes>[^<>]*)>")
_WRAPPERS = regex(r"(?i)(?:\s|</?(?:b|i|em|strong|span|font|p|div|center|code|u)\b[^<>]*>)*")
_MAX_SPAN = 100
_DITTO = "ditto"  # a figure that spans several cells must not be added twice


class _Cell(NamedTuple):
    text: str
    source: SourceMap
    is_header: bool
    rows: int
    columns: int


def html_tables(blocks: Sequence[Block]) -> Iterator[Block]:
    """A blank line ends a block of HTML, so one table may run over several. A table inside another is read alone."""
    opener: Block | None = None
    rows: list[list[_Cell]] = []
    for block in blocks:
        if block.shape is BlockKind.CODE or not (opener or (block.shape is BlockKind.PROSE and "<table" in block.text)):
            continue
        tags = [it for it in _TAG.finditer(block.text) if it["name"]]
        for tag, end in zip(tags, [*(it.start() for it in tags[1:]), len(block.text)], strict=False):
            name = tag["name"].lower()
            if name == "table":
                if tag["end"] and opener and (spread := _spread(rows)):
                    yield replace(opener, shape=BlockKind.TABLE, text="", rows=spread)
                opener, rows = None if tag["end"] else block, []
            elif name == "tr" and not tag["end"]:
                rows.append([])
            elif rows and not tag["end"]:
                rows[-1].append(_cell(block, tag, end))


def _cell(block: Block, tag: re.Match[str], end: int) -> _Cell:
    def span(name: str) -> int:
        found = re.search(rf"(?i){name}span\W+(\d{{1,4}})", tag["attributes"])
        return min(max(1, int(found[1])), _MAX_SPAN) if found else 1

    wrappers = _WRAPPERS.match(block.text, tag.end(), end)
    start = wrappers.end() if wrappers else tag.end()
    text = re.sub(r"</\w+>|<br ?/?>|\n", lambda it: " " * len(it[0]), block.text[start:end]).rstrip()
    return _Cell(text, block.source.shifted(-start), tag["name"].lower() == "th", span("row"), span("col"))


def _spread(rows: list[list[_Cell]]) -> list[Row]:
    """With each cell in all the places that it spans, and the rows of the header made into one."""
    rows = [row for row in rows if row]
    grid: list[dict[int, _Cell]] = [{} for _ in rows]
    for count, row in enumerate(rows):
        column = 0
        for cell in row:
            while column in grid[count]:
                column += 1
            copy = cell._replace(text=_DITTO) if count and re.match(r"\W*\d", cell.text) else cell
            for places in grid[count : count + cell.rows]:
                places |= dict.fromkeys(range(column, column + cell.columns), copy)
            grid[count][column] = cell
    if not grid or any(places.keys() != set(range(len(grid[0]))) for places in grid):
        return []
    titled = next((count for count, row in enumerate(rows) if not all(it.is_header for it in row)), 0)
    depth = max(titled, *(it.rows for it in rows[0]))
    titles = [" ".join(dict.fromkeys(places[at].text for places in grid[:depth])) for at in range(len(grid[0]))]
    header, *body = (_row(places, row[0]) for places, row in zip(grid, rows, strict=True))
    return [header._replace(cells=tuple(titles)), *body[depth - 1 :]]


def _row(places: dict[int, _Cell], first: _Cell) -> Row:
    cells = [places[at] for at in sorted(places)]
    return Row(first.source.position(0).line, tuple(it.text for it in cells), tuple(it.source for it in cells))
