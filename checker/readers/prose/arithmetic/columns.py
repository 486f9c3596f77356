"""Find how a table's derived columns are calculated, and state each of their cells as a sum.

A header such as "Speed-up" says that a column is derived, but not from what. So each formula that the header allows is
tried on each choice of operands, and the rule that most cells bear out is applied to them all:

    | Before | After | Speed-up |
    | 12.6   | 4.2   | 3.0x     |     Before / After holds in three rows of four,
    | 48.4   | 12.1  | 4.0x     |     so the last row claims that 190 / 38 = 6.2x
    | 756    | 168   | 4.5x     |
    | 190    | 38    | 6.2x     |

Among so many rules, some would fit a few cells by chance. So a rule must also make sense: it never subtracts a count
from a time, or takes a percentage for a factor.
"""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import pairwise, permutations
from math import isclose, log
from typing import NamedTuple

from checker.readers.prose.arithmetic.calculations import (
    DIFFERENCE,
    FALL,
    RATIO,
    RISE,
    ROUNDED_FIGURES,
    SHARE,
    Calculation,
    Formula,
)
from checker.readers.prose.arithmetic.figures import Figure
from checker.readers.prose.arithmetic.grid import Grid
from checker.readers.prose.arithmetic.headers import (
    BASELINE,
    CALCULATED,
    CHANGES,
    COUNTED,
    MEAN,
    RATIOS,
    SHARES,
    TOTAL,
    UNDIRECTED,
)
from checker.readers.prose.patterns import regex
from checker.readers.prose.statement import Statement

MIN_SUPPORT = 3  # cells
_MIN_CELLS = 2  # of a column that is too short for that
_NEAREST = 12  # columns that may be operands, and rows that may be a baseline
_SAMPLE = 9  # rows on which a rule is tried first
_ODDS, _ODDS_IF_UNNAMED = 20, 2000  # against a fit by chance
_BY_CHANCE = "does not hold, but the other cells may fit that rule by chance"
_AS_A_SLIP = 0.55  # how far the odd cell of a short column may be off
_COMPARES = regex(r"(?i)[(（][^()（）]*(?:\b(?:vs|over|from|than|against|to|yoy|qoq)\b|[对比较])")
_LOOSELY, _CLOSELY = 0.15, 0.03
# How far a cell may be off before it is worth a finding. A mean of ratios is not quite the ratio of the means.
_HIDDEN_DIGITS, _OF_MEANS = 0.005, 0.05


class _Series(NamedTuple):
    """A figure for each row, and what a message calls them. One that `is_base` holds those of other rows."""

    name: str
    figures: Sequence[Figure | None]
    is_base: bool = False


class _Rule(NamedTuple):
    formula: Formula
    operands: tuple[_Series, _Series]
    factor: int = 1

    @property
    def has_base(self) -> bool:
        return any(it.is_base for it in self.operands)

    @property
    def text(self) -> str:
        return self.formula.text.format(*(it.name for it in self.operands))


def derived_cells(grid: Grid) -> Iterator[Statement]:
    if len(grid.rows) < _MIN_CELLS:
        return
    numeric = [place for place, column in enumerate(grid.columns) if sum(map(bool, column)) > 0]
    for order, place in enumerate(numeric):
        title, asides = grid.titles[place], [row[place].aside for row in grid.rows]
        near = sorted(numeric[max(0, order - _NEAREST) : order + _NEAREST], key=lambda it: (abs(it - place), it))
        is_derived = any(words.search(title) for words in (RATIOS, CHANGES, SHARES))
        is_derived = is_derived or (not grid.is_turned and _are_changes(grid.columns[place]))
        has_asides = _are_changes(asides)
        if not (is_derived or has_asides or "/" in title):
            continue
        own, *others = (_Series(f"“{grid.titles[it]}”", grid.columns[it]) for it in near[: _NEAREST + 1])
        if is_derived or _names_operands(title, others):
            yield from _Column(grid, place, own, others).statements()
        if has_asides:
            yield from _Column(grid, place, own._replace(figures=asides), [own, *others], own).statements()


def _are_changes(figures: Sequence[Figure | None]) -> bool:
    """Whether they say by their own form that they are derived, as `1.5x` and `+12%` do."""
    marked = [it.mark == "x" or (it.mark == "%" and bool(it.sign)) for it in figures if it]
    return sum(marked) >= MIN_SUPPORT or (len(marked) >= _MIN_CELLS and all(marked))


def _is_ratio(series: _Series) -> bool:
    return bool(RATIOS.search(series.name)) and not any(it.unit or it.mark == "%" for it in series.figures if it)


def _is_neutral(series: _Series) -> bool:
    return all(it.value in (0, 1) for it in series.figures if it)


def _is_numbering(series: _Series) -> bool:
    """Whether it only numbers the rows. Workers may be counted so too, but then its header says that."""
    numbers = [it.number for it in series.figures if it and not (it.unit or it.mark)]
    steps = {later - earlier for earlier, later in pairwise(numbers)}
    return len(numbers) >= MIN_SUPPORT and steps == {1} and not COUNTED.search(series.name)


def _names_operands(title: str, others: list[_Series]) -> bool:
    """Whether a header such as "New / Old" divides two other columns. The `s` of "Bytes/s" does not name "Size"."""
    parts = [part.strip() for part in title.split("/")]
    starts = [re.compile(rf"(?i).{re.escape(part)}(?![a-z])") for part in parts if part]
    return len(parts) == 2 and all(any(start.match(it.name) for it in others) for start in starts)


class _Column:
    """The cells of `own`. If they stand in brackets after other figures, those are `beside`."""

    def __init__(
        self, grid: Grid, place: int, own: _Series, sources: list[_Series], beside: _Series | None = None
    ) -> None:
        title, self._place = "change" if beside else grid.titles[place], place
        self._grid, self._title, self._own, self._beside = grid, title, own, beside
        # An efficiency may be a speed-up for each core. No other column is derived from a derived one.
        is_share = bool(SHARES.search(title))
        given = (
            it for it in sources if it is beside or not (_are_changes(it.figures) or (_is_ratio(it) and not is_share))
        )
        self._sources = [it for it in given if not _is_numbering(it)]
        self._cells = {row: it for row, it in enumerate(own.figures) if it and row not in grid.means}
        self._is_named = bool(CALCULATED.search(title)) or "/" in title
        self._odds = _ODDS if self._is_named else _ODDS_IF_UNNAMED
        self._has_percentages = any(it.mark == "%" for it in self._cells.values())
        self._has_signs = any(it.sign == "-" for it in self._cells.values())

    def statements(self) -> Iterator[Statement]:
        rows = list(self._cells)
        if len(rows) < _MIN_CELLS:
            return
        sample = rows[:: max(1, len(rows) // _SAMPLE)][: 2 * _SAMPLE]
        tried = list(self._rules())
        likely = [rule for rule in tried if self._is_likely(rule, sample)]
        supported = [(rule, support) for rule in likely if (support := self._support(rule))]
        if not supported:
            yield from self._in_short_column() if len(rows) <= MIN_SUPPORT else ()
            return
        best, support = max(supported, key=self._rank)
        # One cell that needs its whole numbers to be rounded may be wrong. Two show that they are.
        is_rounded = sum(not self._explains(best, row, is_rounded=False) for row in support) > 1
        rules = {row: rule for rule, its in (*supported, (best, support)) for row in its}
        grouped = self._with_own_base(best, [row for row in rows if row not in rules])
        against = self._going_other_way(best, support)
        basis = f"{len(support)} cells of the {self._grid.line} {self._own.name} are {best.text}"
        doubt = "" if self._is_beyond_chance(best, support, len(tried)) else _BY_CHANCE
        for row, cell in self._cells.items():
            rule = rules.get(row, best)
            calculation = self._calculation(rule, row)
            if not calculation or calculation.value is None:
                continue
            if self._explains(rule, row, is_rounded=is_rounded) or self._is_nearly(calculation, cell):
                caveat = ROUNDED_FIGURES
            else:
                caveat = "it may have another baseline" if row in grouped else self._excuse(rule, row)
            stated = self._stated(rule, row, calculation.stating(cell, basis, caveat), is_against=row in against)
            yield replace(stated, doubt=stated.doubt or doubt)

    def _is_beyond_chance(self, rule: _Rule, support: set[int], tried: int) -> bool:
        """Whether none of so many rules is likely to fit as well. Rows with the same operands count once."""
        calculations = ((self._calculation(rule, row), self._cells[row]) for row in sorted(support))
        odds = {tuple(figure.value for figure in it.operands): it.odds(cell) for it, cell in calculations if it}
        return sum(map(log, odds.values())) >= log(self._odds * tried)

    def _rank(self, supported: tuple[_Rule, set[int]]) -> tuple[int, int]:
        rule, rows = supported
        return len(rows), sum(self._facing(rule, row) is rule for row in rows)

    def _in_short_column(self) -> Iterator[Statement]:
        """Too few cells can bear a rule out, so each must do so exactly, and the odd one must fit no rule at all."""
        rules = [it for it in self._rules() if self._is_plain(it)]
        exact = [(it, {row for row in self._cells if self._is_exact(it, row)}) for it in rules]
        best, support = max(exact, key=self._rank, default=(None, set[int]()))
        if best is None or len(support) + 1 < len(self._cells):
            return
        # Each digit that comes out makes a fit by chance ten times less likely.
        digits = {self._cells[row].value: self._digits_shown(best, row) for row in support}
        rivals = sum(
            (best.has_base or not it.has_base) and self._calculation(it, max(support)) is not None for it in rules
        )
        if 10 ** sum(count for value, count in digits.items() if value not in (0, 1)) < self._odds * rivals:
            return
        goes_both_ways = bool(self._going_other_way(best, set(self._cells)))
        basis = f"the rest of the {self._grid.line} {self._own.name} is {best.text}"
        for row, cell in self._cells.items():
            if not (calculation := self._calculation(best, row)) or not calculation.value:
                continue
            if self._explains(best, row) or self._is_nearly(calculation, cell):
                caveat = ROUNDED_FIGURES
            elif any(self._is_exact(it, row) for it in rules) or not calculation.is_near(cell, _AS_A_SLIP):
                caveat = "it may compare the figures in another way"
            else:
                caveat = self._excuse(best, row)
            yield self._stated(best, row, calculation.stating(cell, basis, caveat), is_against=goes_both_ways)

    def _stated(self, rule: _Rule, row: int, stated: Statement, *, is_against: bool) -> Statement:
        """A cell that goes the other way than the rule is not proved, and one with a remark may have its own rule."""
        cell, calculation = self._cells[row], self._calculation(rule, row)
        is_unclear = (is_against or self._facing(rule, row) is not rule) and not cell.label
        doubt = calculation.doubt(cell) if calculation else ""
        if not self._beside and _COMPARES.search(self._grid.rows[row][self._place].text):
            doubt = "does not hold, but its remark may name another baseline"
        elif cell.is_rough and not self._is_named:
            doubt = _BY_CHANCE
        return replace(stated, unclear=self._title if is_unclear else "", doubt=doubt)

    def _digits_shown(self, rule: _Rule, row: int) -> int:
        """The cell's significant digits, and one more if nothing was rounded off."""
        cell, calculation = self._cells[row], self._calculation(rule, row)
        is_whole = bool(calculation and isclose(abs(calculation.value or 0), abs(cell.value)))
        return len(cell.digits.replace(".", "").strip("0")) + is_whole

    def _is_plain(self, rule: _Rule) -> bool:
        """Whether it compares like things in every row."""
        pairs = ([it.figures[row] for it in rule.operands] for row in self._cells)
        return all(one.kind == other.kind for one, other in pairs if one and other)

    def _is_exact(self, rule: _Rule, row: int) -> bool:
        return self._explains(rule, row, is_rounded=False) and self._is_within(rule, row, _HIDDEN_DIGITS)

    def _facing(self, rule: _Rule, row: int) -> _Rule:
        """Where the rows are different metrics, a gain is a rise in some and a fall in others."""
        cell, one, other = self._cells[row], *(it.figures[row] for it in rule.operands)
        if not (self._grid.has_unlike_rows and one and other) or rule.has_base:
            return rule
        if rule.formula is RATIO and cell.mark == "x" and one.value < other.value and cell.value > 1:
            return rule._replace(operands=rule.operands[::-1])
        if rule.formula in (RISE, FALL) and cell.mark == "%" and cell.sign and one.value != other.value:
            formula = RISE if (one.value > other.value) == (cell.sign == "+") else FALL
            return rule if formula is rule.formula else rule._replace(formula=formula)
        return rule

    def _going_other_way(self, rule: _Rule, support: set[int]) -> set[int]:
        """The few rises in a column of reductions, say, whose cells have no sign to show that they are such."""
        if self._has_signs or rule.formula not in (RISE, FALL) or UNDIRECTED.search(self._title):
            return set()
        values = {row: it.value or 0 for row in support if (it := self._calculation(rule, row))}
        ways = [{row for row, value in values.items() if value * sign > 0} for sign in (1, -1)]
        return min(ways, key=len)

    def _is_nearly(self, calculation: Calculation, cell: Figure) -> bool:
        """Whether it is only a little off, or a fine figure is rounded up."""
        rounded_up = cell.step / abs(cell.number) if abs(cell.number) >= 50 * cell.step else 0
        share = _OF_MEANS if MEAN.search(self._title) else _HIDDEN_DIGITS
        return calculation.is_near(cell, max(share, 1.01 * rounded_up))

    def _rules(self) -> Iterator[_Rule]:
        pairs = list(permutations(self._sources, 2))
        if self._beside:
            pairs = [pair for pair in pairs if any(it is self._beside for it in pair)]
        # Dividing by 1 or subtracting 0 would make any column that is nearly a copy of another seem derived.
        bases = [(it, base) for it in self._sources for base in self._bases(it) if not _is_neutral(base)]
        formulas = list(self._formulas())
        for pair in (*pairs, *bases, *(pair[::-1] for pair in bases)):
            has_base = any(it.is_base for it in pair)
            yield from (_Rule(it, pair, factor) for it, factor in formulas if not (it is SHARE and has_base))

    def _formulas(self) -> Iterator[tuple[Formula, int]]:
        """Each that the header and the cells' marks allow, with 100 for a percentage that has no sign."""
        marks = {it.mark for it in self._cells.values()}
        is_share = bool(SHARES.search(self._title))
        is_change = bool(CHANGES.search(self._title)) or ("%" in marks and (self._has_signs or not is_share))
        for factor in (1, 100) if "" in marks and (is_change or is_share) else (1,):
            yield RATIO, factor
            if is_change or (marks != {"x"} and re.search("加速|(?i:speed)", self._title)):
                yield from ((RISE, factor), (FALL, factor))
            if is_share:
                yield SHARE, factor
        if is_change:
            yield DIFFERENCE, 1

    def _bases(self, source: _Series) -> Iterator[_Series]:
        """What each row of the source may be compared with: another row, or the sum of them all."""
        figures, labels, row = source.figures, self._grid.labels, "column" if self._grid.is_turned else "row"
        present = [it for it in figures if it]
        yield _Series(f"that of the first {row}", present[:1] * len(figures), is_base=True)
        # A share is one of a whole, and not of the row before.
        if not SHARES.search(self._title) or CHANGES.search(self._title):
            yield _Series(f"that of the previous {row}", [None, *figures[:-1]], is_base=True)
        yield _Series(f"that of the last {row}", present[-1:] * len(figures), is_base=True)
        marked = [it if self._is_baseline(at) else None for at, it in enumerate(figures)]
        if any(marked):
            yield _Series(f"that of the baseline's {row}", _carried(marked), is_base=True)
            yield _Series(f"that of the baseline's {row}", _carried(marked[::-1])[::-1], is_base=True)
        parts = [it for it, label in zip(figures, labels, strict=True) if it and not TOTAL.match(label)]
        if parts and (SHARES.search(self._title) or RATIOS.search(self._title)):
            number = sum(it.value for it in parts) / parts[0].scale
            places = max(len(it.digits.partition(".")[2]) for it in parts)
            digits = f"{abs(number):.{places + 3 * any(it.unit != parts[0].unit for it in parts)}f}"
            text = f"{digits} {parts[0].unit.spelling}" if parts[0].unit else digits
            yield _Series("their sum", [replace(parts[0], text=text, digits=digits)] * len(figures), is_base=True)

    def _is_baseline(self, row: int) -> bool:
        cell = self._own.figures[row]
        return cell is None or cell.value in (0, 1) or bool(BASELINE.search(self._grid.labels[row]))

    def _calculation(self, rule: _Rule, row: int) -> Calculation | None:
        rule = self._facing(rule, row)
        return self._applied(rule, rule.operands[0].figures[row], rule.operands[1].figures[row], self._cells[row])

    def _applied(self, rule: _Rule, first: Figure | None, second: Figure | None, cell: Figure) -> Calculation | None:
        """None if the figures are missing, or are not of the kinds that the formula takes and gives."""
        if not (first and second):
            return None
        is_bare = False
        if first.kind != second.kind:
            # A ratio of unlike things, such as bytes for each row, has no mark.
            if rule.formula is not RATIO or cell.mark or cell.unit or first.mark or second.mark or rule.factor != 1:
                return None
            is_bare = True
        elif rule.formula is DIFFERENCE:
            is_multiple = bool(cell.unit and not any(cell.unit.dimension))
            is_bare = not (cell.unit or cell.mark) or not (first.unit or first.mark or is_multiple)
            if is_bare and cell.mark == "%" and not first.unit and max(abs(first.value), abs(second.value)) <= 1:
                is_bare = False  # as in 0.41 − 0.45 = −4%
            elif (
                cell.mark == "x" or (is_bare and first.unit != second.unit) or not (is_bare or cell.kind == first.kind)
            ):
                return None
        elif cell.kind[1] or (rule.factor != 1 and (cell.mark or (cell.label and cell.label == first.label))):
            return None
        # A factor is a ratio, but 提升 2 倍 and `+2x` may be a rise.
        if cell.mark == "x" and rule.formula is not RATIO and not (cell.sign or "倍" in cell.text):
            if rule.formula not in (RISE, FALL) or not self._has_percentages:
                return None
            # A column of changes may turn from `65% faster` to `45x faster` where the change is large.
            return Calculation(RATIO, sorted((first, second), key=lambda it: -it.value))
        if rule.formula is RATIO and re.match(r"faster|slower|less|fewer|smaller|lower|[快慢降减]", cell.label):
            first, second = sorted((first, second), key=lambda it: it.value, reverse=cell.value >= 1)
        is_unsigned = not cell.sign and (bool(cell.label) or not self._has_signs)
        return Calculation(rule.formula, (first, second), rule.factor, is_bare, is_unsigned)

    def _explains(self, rule: _Rule, row: int, *, is_rounded: bool = True) -> bool:
        calculation, cell = self._calculation(rule, row), self._cells[row]
        if calculation is None:
            return False
        if calculation.explains(cell, is_rounded=is_rounded):
            return True
        is_mixed = len({it.unit for it in calculation.operands}) > 1
        return is_mixed and calculation.in_binary().explains(cell.in_binary(), is_rounded=is_rounded)

    def _is_likely(self, rule: _Rule, sample: list[int]) -> bool:
        """A quick test, so that only a few rules are tried on every row of a long table."""
        misses = 0
        for row in sample:
            misses += not self._explains(rule, row)
            if 3 * misses > 2 * len(sample) or len(self._cells) - misses < MIN_SUPPORT:
                return False
        return True

    def _support(self, rule: _Rule) -> set[int]:
        """The rows that bear the rule out, if they are enough. Equal cells, and mere copies, may do so by chance."""
        rows = {row for row in self._cells if self._explains(rule, row) and self._is_within(rule, row, _LOOSELY)}
        # Any rule gives 1 for a baseline, so several of those are no more evidence than one.
        baselines = sum(rule.operands[0].figures[row] is rule.operands[1].figures[row] for row in rows)
        if len(rows) - max(0, baselines - 1) < MIN_SUPPORT or 2 * len(rows) <= len(self._cells):
            return set()
        calculated = (row for row in rows if not self._is_copy(rule, row))
        telling = {self._cells[row].value for row in calculated if self._is_within(rule, row, _CLOSELY)} - {0, 1}
        return rows if len(telling) > 1 or (telling and self._are_varied(rule, rows)) else set()

    def _is_copy(self, rule: _Rule, row: int) -> bool:
        """Whether nothing is taken away, so that the cell only repeats the other operand."""
        return rule.formula is DIFFERENCE and any(
            it.value == 0 for series in rule.operands if (it := series.figures[row])
        )

    def _is_within(self, rule: _Rule, row: int, share: float) -> bool:
        """Coarse operands explain almost any cell, so a cell is evidence only if it is also near what they give."""
        calculation = self._calculation(rule, row)
        return calculation is not None and calculation.is_near(self._cells[row], share)

    def _are_varied(self, rule: _Rule, rows: set[int]) -> bool:
        """Whether equal cells come from different operands, as in a speed-up that is 2.0x at every size."""
        pairs = [[it.figures[row] for it in rule.operands] for row in rows]
        return all(len({it.value for it in side if it}) >= MIN_SUPPORT for side in zip(*pairs, strict=True))

    def _with_own_base(self, rule: _Rule, rows: list[int]) -> set[int]:
        """The neighbours that break the rule by the same factor. They may be a group with a baseline of its own."""
        if not rule.has_base or rule.formula is DIFFERENCE:
            return set()
        shift = {RISE: 1, FALL: -1}.get(rule.formula, 0) * rule.factor
        factors = {}
        for row in rows:
            calculation = self._calculation(rule, row)
            if calculation and (value := calculation.value) is not None and value + shift:
                factors[row] = (self._cells[row].value + shift) / (value + shift)
        alike = (pair for pair in pairwise(factors) if isclose(*map(factors.__getitem__, pair), rel_tol=0.05))
        return {row for pair in alike if pair[1] - pair[0] <= 2 for row in pair}

    def _excuse(self, rule: _Rule, row: int) -> str:
        """Why a cell that breaks the rule may still be right."""
        cell, (first, second) = self._cells[row], rule.operands
        if cell.value in (0, 1) and (BASELINE.search(self._grid.labels[row]) or row == 0):
            return "it may be a baseline"
        if cell.mark == "x" and cell.sign == "-":
            return "a negative factor may stand for its inverse"
        one, other = first.figures[row], second.figures[row]
        if one is other:
            return "its row would be the baseline, so the column may follow no such rule"
        near = range(max(0, row - _NEAREST), min(len(self._grid.rows), row + _NEAREST))
        # A log of experiments compares each with the best so far, which may be any row.
        bases = [at for at in near if at != row and (at < row or self._is_baseline(at))]
        if second.is_base:
            rivals = [(one, first.figures[at]) for at in bases]
        elif first.is_base:
            rivals = [(second.figures[at], other) for at in bases]
        else:
            # Where each row is another metric, larger is better in some and smaller in others.
            rivals = [(other, one)] * (rule.formula is RATIO)
            unused = [it for it in self._sources if it is not first and it is not second]
            rivals += ((one, it.figures[row]) for it in unused if _is_rival(it, second, row))
            rivals += ((it.figures[row], other) for it in unused if _is_rival(it, first, row))
        others = [self._applied(rule, *pair, cell) for pair in rivals]
        if self._grid.has_unlike_rows and not (first.is_base or second.is_base):
            changes = (rule._replace(formula=it) for it in (RISE, FALL, DIFFERENCE) if cell.mark != "x")
            others += (self._applied(it, *pair, cell) for it in changes for pair in ((one, other), (other, one)))
            others += [self._applied(rule._replace(formula=RATIO), *it, cell) for it in ((one, other), (other, one))]
        return "it may compare the figures in another way" * any(it.is_near(cell, 0) for it in others if it)


def _is_rival(series: _Series, operand: _Series, row: int) -> bool:
    """Whether the column may take the operand's place in this row, as the best of several baselines does."""
    ours, theirs = series.figures[row], operand.figures[row]
    return bool(ours and theirs and ours.kind == theirs.kind and ours.unit == theirs.unit)


def _carried(marked: Sequence[Figure | None]) -> list[Figure | None]:
    """For each row, the last figure at or before it."""
    latest: list[Figure | None] = [None]
    for it in marked:
        latest.append(it or latest[-1])
    return latest[1:]
