"""A table as a grid of figures, which can be turned so that its rows are read as columns."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from functools import cached_property, partial
from typing import NamedTuple

from checker.notation.locator import Locator
from checker.notation.units import parse_unit
from checker.readers.prose.arithmetic.figures import BILLION, FIGURE, Figure, figure_of
from checker.readers.prose.arithmetic.headers import MEAN
from checker.readers.prose.blocks import Block, Row
from checker.readers.prose.patterns import regex
from checker.readers.prose.scanning.columns import origins_in_cells
from checker.readers.prose.scanning.masking import clean_prose, readable
from checker.terms.location import Location

# Ticks, stars and the like, which may stand around a figure.
_ORNAMENT = r"[^\w()（）<>≤≥=+±/…~−–-]*"
_BEFORE = regex(rf"{_ORNAMENT}(?P<word>(?:提[升高]|[降减][低少]|下降|增[加长]|节[省约]|[快慢])了? ?)?")
_AFTER = regex(
    rf"(?: ?(?:±|\+/-) ?[\d.]+ ?\S*)?(?:-[A-Za-z/]+)?(?: ?(?P<word>[A-Za-z/]+|[\u4e00-\u9fff]{{1,3}}))?{_ORNAMENT}"
    rf"(?:[(（](?P<aside>[^()（）]*)[)）]{_ORNAMENT})?"
)
_REPEATS = regex(r"[×x*] ?\d+")  # as in `10 MB (×2)`, where the figure is not what the cell adds
_TITLE_UNIT = regex(r"(?:[(\[（,，/]|\bin\b|^) ?([^\s()\[\]（）,，]+) ?[)\]）]?[ ↑↓]*$")
_AROUND_MEAN = regex(r"(?i)geometric|harmonic|arithmetic|weighted|几何|算术|加权|[(（].*")
# Prose masks a price. Alone in a cell, it is a figure like any other.
_PRICE = regex(r"^([\s*~]*)\\?[$€£¥￥](?=\d[^$€£¥￥]*$)")
_SPACED_DIGITS = regex(r"[1-9]\d{0,2}(?: \d{3})+(?=(?: [A-Za-z]+)?$)")
_HAS_MULTIPLES = regex(r"\d ?[kKMT]\b")


class Cell(NamedTuple):
    """`aside` is the second figure of `630 ms (−25%)`."""

    text: str
    figure: Figure | None = None
    aside: Figure | None = None


@dataclass(frozen=True)
class Grid:
    """`titles` head the columns, and `rows` are the rest. It `is_turned` if its columns are the table's rows."""

    titles: Sequence[str]
    rows: Sequence[Sequence[Cell]]
    is_turned: bool = False

    @cached_property
    def columns(self) -> list[list[Figure | None]]:
        """The figures of each column. Those with no unit of their own have that of its title."""
        return [[_under(title, row[column].figure) for row in self.rows] for column, title in enumerate(self.titles)]

    @cached_property
    def labels(self) -> list[str]:
        """The words that each row starts with."""
        return [next((cell.text for cell in row[:3] if cell.text and not cell.figure), "") for row in self.rows]

    @cached_property
    def means(self) -> set[int]:
        """The rows of means. "Mean latency" in a list of metrics is none, nor is a word that many rows have."""
        counts = Counter(self.labels)
        return {
            row
            for row, label in enumerate(self.labels)
            if MEAN.search(label)
            and 3 * counts[label] <= len(self.rows) + 2
            and not (self.has_unlike_rows and re.search(r"\w\w", _AROUND_MEAN.sub("", MEAN.sub("", label))))
        }

    @cached_property
    def has_unlike_rows(self) -> bool:
        """Whether its rows are different metrics, such as a time and a size."""
        kinds = ({it.kind for it in column if it} for column in self.columns)
        return any(len(it) > 1 for it in kinds) or bool(re.search(r"(?i)metric|指标", " ".join(self.titles[:2])))

    @cached_property
    def has_units(self) -> bool:
        return any(it.unit for row in self.rows for cell in row for it in (cell.figure, cell.aside) if it)

    @cached_property
    def has_short_row(self) -> bool:
        """Whether a row of the table as it is written has too few cells."""
        rows = self.turned().rows if self.is_turned else self.rows
        return any(_is_short(it, rows[0]) for it in rows[1:])

    @property
    def line(self) -> str:
        """What the reader of the document calls one of the columns."""
        return "row" if self.is_turned else "column"

    def under_label(self, row: int, figure: Figure | None) -> Figure | None:
        """The figure, in the unit that the row's label gives if it has none."""
        return _under(self.labels[row], figure)

    def turned(self) -> Grid:
        titles = [self.titles[0], *(row[0].text for row in self.rows)]
        rows = [[Cell(title), *(row[column] for row in self.rows)] for column, title in enumerate(self.titles)]
        return Grid(titles, rows[1:], is_turned=True)


def _is_short(row: Sequence[Cell], model: Sequence[Cell]) -> bool:
    """Whether it has words in place of figures and then ends early, as if those words spanned several columns."""
    has_words = any(other.figure and it.text and not it.figure for it, other in zip(row[1:], model[1:], strict=True))
    return has_words and bool(model[-1].figure) and not row[-1].text


def grid_of(path: str, table: Block) -> Grid:
    texts = [[readable(clean_prose(_PRICE.sub(r"\1", cell), table.markup)) for cell in row.cells] for row in table.rows]
    width = len(texts[0])
    in_billions = any(_HAS_MULTIPLES.search(text) for row in texts[1:] for text in row)
    rows = []
    for row, written in zip(table.rows[1:], texts[1:], strict=True):
        cells = [
            _cell(text, partial(_locate, path, table, row, column, text), in_billions)
            for column, text in enumerate(written[:width])
        ]
        rows.append(cells + [Cell("")] * (width - len(cells)))
    return Grid(texts[0], rows)


def _locate(path: str, table: Block, row: Row, column: int, text: str, start: int, end: int) -> Location:
    # In HTML, each cell may have a line of its own.
    row = row._replace(line=row.sources[column].position(0).line) if row.sources[column].anchors else row
    locator = Locator(text, Location(path, row.line), lambda *_: origins_in_cells(text, row, (column,), table.markup))
    return locator.span(start, end)


def _cell(text: str, locate: Callable[[int, int], Location], in_billions: bool) -> Cell:
    if spaced := _SPACED_DIGITS.match(text):
        text = spaced[0].replace(" ", ",") + text[spaced.end() :]
    figure, after = _lone_figure(text, 0, len(text), locate)
    if figure and re.search(r"\dB$|\.\d+ B$" if in_billions else r"\.\d+B$", figure.text):
        figure = replace(figure, unit=BILLION)
    has_aside = after and after["aside"]
    return Cell(text, figure, _lone_figure(text, *after.span("aside"), locate)[0] if after and has_aside else None)


def _lone_figure(
    text: str, start: int, end: int, locate: Callable[[int, int], Location]
) -> tuple[Figure | None, re.Match[str] | None]:
    """The figure that this part of the text is, and the match of what follows it."""
    found = FIGURE.search(text, start, end)
    before = found and _BEFORE.fullmatch(text, start, found.start())
    after = found and _AFTER.fullmatch(text, found.end(), end)
    if not (found and before and after) or _REPEATS.fullmatch(after["aside"] or ""):
        return None, None
    figure = figure_of(found, locate)
    return replace(figure, label=figure.label or after["word"] or before["word"] or ""), after


def _under(title: str, figure: Figure | None) -> Figure | None:
    if figure is None or figure.unit or figure.mark:
        return figure
    if re.search(r"(?<!\d)%", title):
        return replace(figure, mark="%")
    found = _TITLE_UNIT.search(title)
    unit = found and parse_unit(found[1])
    return replace(figure, unit=unit) if unit else figure
