"""State a table's totals as sums of their parts.

A row headed "Total" claims the sum of the rows above it, unless they are rates or peaks, or may be only some of the
parts. A column headed so is read in the same way, on the turned grid.
"""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import accumulate
from math import isclose

from checker.notation.units import BYTES, parse_unit
from checker.readers.prose.arithmetic.calculations import PRODUCT, ROUNDED_FIGURES, SUM, Calculation
from checker.readers.prose.arithmetic.figures import Figure
from checker.readers.prose.arithmetic.grid import Grid
from checker.readers.prose.arithmetic.headers import (
    CHANGES,
    MEAN,
    OVERLAP,
    PART_OF_ROW,
    PARTIAL,
    PLAIN_TOTAL,
    QUALIFIES_TOTAL,
    RATE,
    SUBTOTAL,
    TOTAL,
)
from checker.readers.prose.arithmetic.labels import stem
from checker.readers.prose.patterns import regex
from checker.readers.prose.statement import Statement
from checker.terms.unit import Dimension, Unit

_NOTHING = regex(r"[-–—/]*|n/?a|none|无", re.IGNORECASE)
_LEFT_OUT = regex(r"…|\.\.\.|⋯|⋮|^\W*etc\b")
_NESTED = regex(r"[-–—└├│↳→·•]")
_VALUES = regex(r"(?i)\b(?:value|result)s?\b|值|结果")
_FACTS = regex(r"(?i)metric|param|spec|propert|指标|参数|规格|属性")
_EACH = regex("(?i)per|each|每")
_REPEATED = regex(r"\d ?[A-Za-z]* each$|[(（](?:[x×] ?\d+|\d+ ?[x×])[)）]|^\d+ ?[x×] \D|\D [x×] ?\d+$")
_ADJUSTS = regex(r"[(（] ?[-+−] ?\d[\d.,]* ?[^\W\d]{3}")  # as in `2 (+1 deferred)`
_SLIGHTLY, _IF_MEASURED, _FAR = 0.0005, 0.03, 3
_UNIT_WORD = regex(r"(?<![\dA-Za-z])(?<!\d )[A-Za-zμµ]{2,}")  # but not that of a figure
_MAX_WIDTH = 12  # of a table in which other columns are searched for weights


def totals(grid: Grid, introduction: str, remark: str) -> Iterator[Statement]:
    """`introduction` is the text that leads to the table, and `remark` the paragraph after it."""
    ends = [row for row, label in enumerate(grid.labels) if TOTAL.match(label) and not SUBTOTAL.search(label)]
    for start, row in zip([-1, *ends], ends, strict=False):
        parts = range(start + 1, row) if row else range(1, (ends[1:] or [len(grid.rows)])[0])
        rows = [it for it in parts if not MEAN.fullmatch(grid.labels[it])]
        if len(rows) > 1:
            total = _Total(grid, row, rows, introduction, remark, is_only=len(ends) == 1)
            yield from total.across() if grid.is_turned else total.down()


class _Total:
    """One row of totals, and the rows that may be its parts."""

    def __init__(self, grid: Grid, row: int, rows: list[int], introduction: str, remark: str, *, is_only: bool) -> None:
        self._grid, self._row, self._rows, self._is_only = grid, row, rows, is_only
        self._label, self._introduction = grid.labels[row], introduction
        labels = [grid.rows[it][0].text for it in rows] + [grid.labels[it] for it in rows]
        self._is_partial = bool(PARTIAL.search(f"{introduction} {grid.titles[0]}")) or any(
            _LEFT_OUT.search(it) or PART_OF_ROW.search(it) or SUBTOTAL.search(it) or _NESTED.match(it) for it in labels
        )
        cells = [cell.text for it in (*rows, row) for cell in grid.rows[it]]
        self._has_repeats = any(map(_REPEATED.search, cells))
        self._may_overlap = any(map(OVERLAP.search, (introduction, remark, *cells)))
        self._cells = {place: it for place in range(len(grid.titles)) if (it := self._figure(place, row))}

    def down(self) -> Iterator[Statement]:
        sums = {
            place: it for place in self._cells if not self._has_rates(place) and (it := self._sum(place, self._rows))
        }
        right = {place for place, it in sums.items() if _adds_up(it, self._cells[place])}
        for place, calculation in sums.items():
            caveat = ROUNDED_FIGURES if place in right else self._doubt(place, calculation, sums, right)
            stated = calculation.stating(self._cells[place], f"its row is headed “{self._label}”", caveat)
            # Bare numbers may add up although they count days and weeks.
            labels = {stem(it.label): it.label for it in calculation.operands if it.label}
            unclear = ", ".join(labels.values()) if len(labels) > 1 else self._qualifier(place, calculation)
            yield replace(stated, unclear=unclear, doubt=self._looseness(place, calculation))

    def across(self) -> Iterator[Statement]:
        """The parts of a column of totals are seldom all the other columns, so the rows must show which they are."""
        near = self._rows[-_MAX_WIDTH:]
        choices = [(SUM, near[start:end]) for end in range(len(near), 1, -1) for start in range(end - 1)]
        choices += [(PRODUCT, [one, other]) for one in near for other in near if one < other]
        best: dict[int, Calculation] = {}
        most = 0
        for formula, rows in choices:
            sums = {place: it._replace(formula=formula) for place in self._cells if (it := self._sum(place, rows))}
            sums = {place: it for place, it in sums.items() if formula is SUM or len(it.operands) == 2}
            # A factor of 1 shows nothing.
            telling = {at: it for at, it in sums.items() if formula is SUM or all(f.value != 1 for f in it.operands)}
            count = sum(_adds_up(it, self._cells[place]) for place, it in telling.items())
            if count > most:
                best, most = sums, count
        is_borne_out = most > (1 if PLAIN_TOTAL.fullmatch(self._label) else 2) and 2 * most > len(best)
        if not most:
            best = {place: it for place in self._cells if (it := self._sum(place, self._rows))}
        for place, calculation in best.items():
            cell, titles = self._cells[place], [self._grid.labels[it] for it in self._rows]
            caveat = ROUNDED_FIGURES * _adds_up(calculation, cell)
            if not caveat and (MEAN.search(self._grid.titles[place]) or RATE.search(self._grid.titles[place])):
                caveat = "its parts may be rates or peaks"
            elif not caveat and not is_borne_out:
                is_plain = len(best) <= 2 and PLAIN_TOTAL.fullmatch(self._label) and not RATE.search(" ".join(titles))
                is_plain = is_plain and bool(most or cell.unit) and not self._is_partial and calculation.formula is SUM
                caveat = self._other_meaning(place, calculation) if is_plain else "the table does not show its parts"
            stated = calculation.stating(cell, f"its column is headed “{self._label}”", caveat)
            yield replace(stated, doubt=self._looseness(place, calculation))

    def _looseness(self, place: int, calculation: Calculation) -> str:
        """Why a total that does not hold is only a note."""
        cell = self._cells[place]
        value = (calculation.value or 0) / (1 if calculation.is_bare else cell.scale)
        texts = (self._grid.rows[row][place].text for row in (*self._rows, self._row))
        if any(map(_ADJUSTS.search, texts)):
            return "does not hold, but a remark may add to one of its figures"
        if self._grid.has_short_row:
            return "does not hold, but a row with too few cells may have its figures in other columns"
        if cell.is_rough and 0 < cell.number - value < cell.last_figure:
            return "is right only if it is rounded up"
        share = _IF_MEASURED if self._grid.has_units else _SLIGHTLY
        if abs(cell.number - value) <= min(len(calculation.operands) / 2 + 1, abs(cell.number) * share):
            return "is right only if its parts are rounded"
        is_far = cell.value < max(it.value for it in calculation.operands) or cell.number > value * _FAR
        return "is so far from holding that it may total something else" * (
            is_far and not PLAIN_TOTAL.fullmatch(self._label)
        )

    def _has_rates(self, place: int) -> bool:
        """Sizes add up even if they are savings, or are "per GPU" and no column counts such things."""
        words = [it[0] for it in RATE.finditer(self._grid.titles[place])]
        if self._cells[place].kind != ("", BYTES):
            return bool(words)
        has_counts = any(it and not (it.unit or it.mark) for column in self._grid.columns for it in column)
        return any(not CHANGES.fullmatch(it) and (has_counts or not _EACH.fullmatch(it)) for it in words)

    def _qualifier(self, place: int, calculation: Calculation) -> str:
        """A word that may scale or limit the total, or a unit in the words around it that the figures lack."""
        if found := QUALIFIES_TOTAL.search(self._label):
            return found[0]
        units = {it.unit for it in (self._cells[place], *calculation.operands)}
        texts = [self._label, self._grid.titles[place], self._introduction * (None in units)]
        named = (parse_unit(word) for text in texts for word in _UNIT_WORD.findall(text))
        scales: dict[Dimension, Unit] = {}
        for unit in filter(None, (*(units if len(units - {None}) == 1 else ()), *named)):
            if scales.setdefault(unit.dimension, unit).scale != unit.scale and len(units - {None}) < 2:
                return unit.spelling
        return ""

    def _figure(self, place: int, row: int) -> Figure | None:
        """A bare figure takes its column's unit, or else its row's. In "Total (GB)", the row's comes first."""
        labelled = self._grid.under_label(row, self._grid.rows[row][place].figure)
        if labelled and labelled.unit and TOTAL.match(self._grid.labels[row]):
            return labelled
        return self._grid.under_label(row, self._grid.columns[place][row])

    def _sum(self, place: int, rows: Sequence[int]) -> Calculation | None:
        figures = [self._figure(place, row) for row in rows]
        texts = (self._grid.rows[row][place].text for row, it in zip(rows, figures, strict=True) if not it)
        parts = [it for it in figures if it]
        if len(parts) < 2 or not all(map(_NOTHING.fullmatch, texts)):
            return None
        # A unit is often written only in the total, or only in the parts.
        is_bare = not self._cells[place].unit or not any(it.unit for it in parts)
        is_bare = is_bare and len({it.unit for it in parts}) == 1 and self._cells[place].unit != parts[0].unit
        is_multiple = any(it.unit and not any(it.unit.dimension) for it in (self._cells[place], parts[0]))
        return Calculation(SUM, parts, is_bare=is_bare and not is_multiple)

    def _doubt(self, place: int, calculation: Calculation, sums: dict[int, Calculation], right: set[int]) -> str:
        """Why a total that is not the sum of its column may still be right."""
        cell, title = self._cells[place], self._grid.titles[place]
        is_confirmed = any(self._cells[it].mark != "%" for it in right)
        falls_short = all((it.value or 0) < self._cells[at].value for at, it in sums.items())
        if not is_confirmed and (self._is_partial or not self._is_only or (len(sums) > 1 and falls_short)):
            return "the table may list only some of its parts, or some twice"
        if not is_confirmed and not (self._row and (PLAIN_TOTAL.fullmatch(self._label) or self._names(title, cell))):
            return "it may be the total of something else"
        if not is_confirmed and len(sums) > 1 and all(_lies_between(self._cells[at], it) for at, it in sums.items()):
            return "it may be a peak or a mean"
        if self._is_list(title) and not is_confirmed and not calculation.is_near(cell, 0.5):
            return "it may be the total of something else"
        # If another column adds up, a wrong share is found against that one.
        is_share = cell.mark == "%" and isclose(calculation.value or 0, 1, rel_tol=0.01 if is_confirmed else 0.1)
        is_rate = cell.unit and cell.unit.dimension.seconds < 0
        has_peaks = any(re.search(r"(?i)\bpeak|峰值", self._grid.labels[row]) for row in (self._row, *self._rows))
        if (cell.mark and not is_share) or is_rate or has_peaks:
            return "its parts may be rates or peaks"
        return self._other_meaning(place, calculation)

    def _names(self, title: str, cell: Figure) -> bool:
        """Whether a label such as "Total memory" closes a column of memory, and is no entry in a list of facts."""
        is_last = self._row == len(self._grid.rows) - 1 and not re.search(r"[\d(（]", self._label)
        return is_last and bool(cell.unit) and not self._is_list(title) and not RATE.search(self._label)

    def _is_list(self, title: str) -> bool:
        """Whether the table may list facts, and not parts."""
        return bool(_VALUES.search(title) or _FACTS.search(self._grid.titles[0]))

    def _other_meaning(self, place: int, calculation: Calculation) -> str:
        cell, parts = self._cells[place], calculation.operands
        kinds = {it.kind for it in parts}
        if len(kinds) > 1 or len({it.label.rstrip("s") for it in (*parts, cell)} - {""}) > 1:
            return "its parts are not alike"
        if cell.unit and cell.label and not any(it.label == cell.label for it in parts):
            return f"`{cell.label}` may change what the total means"
        values = [it.value / (it.scale if calculation.is_bare else cell.scale) for it in parts]
        if any(cell.may_be(it, it) for it in (max(values), sum(values) / len(values))):
            return "it may be a peak or a mean"
        if values[-1] == cell.number and values == sorted(values, reverse=True):
            return "its rows may be stages, of which it repeats the last"
        # Beside decimals, whole numbers are measurements too, and each may be off by a half.
        is_measured = any(
            "." in it.digits for column in self._grid.columns[:_MAX_WIDTH] for it in column if it and not it.mark
        )
        if is_measured and abs(sum(values) - cell.number) <= min(len(values) / 2, abs(cell.number) / 100):
            return ROUNDED_FIGURES
        if self._has_repeats and cell.number > sum(values):
            return "its parts may be counted several times"
        if self._is_list(self._grid.titles[place]) and any(isclose(sum(values) - it, cell.number) for it in values):
            return "one of its rows may be a fact, and no part"
        if self._may_overlap and max(values) <= cell.number < sum(values):
            return "its parts may overlap"
        last_rows = accumulate(reversed(values[1:]))
        if not PLAIN_TOTAL.fullmatch(self._label) and any(cell.may_be(it, it) for it in last_rows):
            return "it may be the total of only its last rows"
        if any(cell.may_be(it, it) for it in _without_subtotals(values)):
            return "the table may list some of its parts twice"
        if any(cell.may_be(it, it) for it in self._weighted(place, values)):
            return "its parts may be counted several times"
        if any(it.is_rough for it in (cell, *parts)) and isclose(sum(values), cell.number, rel_tol=0.15):
            return "it is a rough estimate"
        return ""

    def _weighted(self, place: int, values: list[float]) -> Iterator[float]:
        """The sums and means of the values under each other column as weights."""
        rows = [row for row in self._rows if self._grid.columns[place][row]]
        for column in self._grid.columns[:_MAX_WIDTH]:
            weights = [it.number if (it := column[row]) else 1.0 for row in rows]
            if column is not self._grid.columns[place] and len(weights) == len(values) and sum(weights) != 0:
                total = sum(weight * value for weight, value in zip(weights, values, strict=True))
                yield from (total, total / sum(weights))


def _lies_between(cell: Figure, calculation: Calculation) -> bool:
    values = [it.value for it in calculation.operands]
    return min(values) <= cell.value <= max(values)


def _adds_up(calculation: Calculation, cell: Figure) -> bool:
    """Whole counts are exact, but whole amounts of a unit may be rounded."""
    figures = (cell, *calculation.operands)
    if calculation.formula is SUM and all(
        it.digits.isdigit() and not (it.is_rough or it.unit or it.mark) for it in figures
    ):
        value = calculation.value or 0
        return isclose(value, cell.number) or (cell.step > 1 and cell.may_be(value, value))
    return calculation.explains(cell, is_rounded=cell.mark == "%") or calculation.in_binary().explains(cell.in_binary())


def _without_subtotals(values: list[float]) -> Iterator[float]:
    """The sum without each row that is the sum of the rows next to it."""
    sums = list(accumulate(values, initial=0.0))
    for at, value in enumerate(values):
        before = (sums[at] - sums[start] for start in range(max(0, at - _MAX_WIDTH), at - 1))
        after = (sums[end] - sums[at + 1] for end in range(at + 3, min(len(sums), at + _MAX_WIDTH)))
        if any(isclose(value, it, rel_tol=0.005) for it in (*before, *after)):
            yield sums[-1] - value
