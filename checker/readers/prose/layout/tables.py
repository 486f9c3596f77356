"""Rewrite a table as the sentences that it stands for, so that the rest of the reader needs no rules for tables.

| Condition | r_in |
| S ≤ L2    | 1    |    becomes    "if S ≤ L2," and "r_in = 1"
"""

import re
from collections import Counter
from collections.abc import Iterator
from itertools import pairwise
from typing import NamedTuple

from checker.design.declarations import Role
from checker.notation.tokens import TokenKind
from checker.readers.prose.blocks import Block
from checker.readers.prose.layout.cases import prose_case, stated_case, stated_name
from checker.readers.prose.layout.labels import CellLabel, as_unit, label_of
from checker.readers.prose.layout.passages import Passage
from checker.readers.prose.lexicon.modifiers import LATE_CHANGE
from checker.readers.prose.lexicon.words import ROUNDED_UP
from checker.readers.prose.patterns import regex
from checker.readers.prose.scanning.masking import clean_prose, readable
from checker.readers.prose.scanning.names import DocumentNames
from checker.readers.prose.wording.later_steps import is_step
from checker.readers.prose.wording.reach import SHARE
from checker.readers.prose.wording.stance import AIM_HEADING


def _header(words: str) -> re.Pattern[str]:
    return re.compile(words, re.IGNORECASE)


_VALUE = _header(
    r"\b(?:formulas?|expressions?|equations?|definition|values?|closed form|results?|examples?)\b"
    r"|结果|示例|公式|[算达系]式|[数取]值|^值|定义"
)
_CONDITION = _header(r"^(?:if|when|where)\b|\bconditions?\b|条件|判据")
_SCENARIO = _header(r"\b(?:case|scenario|regime|range)s?\b|场景|情[形况]|范围|判定")
_UNIT = _header(r"^(?:units?|单位)$")
_NO_VALUE = _header(
    r"\b(?:old|previous|before|was|wrong|min|max|minimum|maximum|range|limit|step|since|line|page|id|no|remarks?"
    r"|goal|target|notes?|comments?|descriptions?|meaning|source|share|depends|uses|inputs|aka|alias|symbol|name)\b"
    r"|^#|目标|旧|原|最[大小]|范围|[上下]限|[序编]号|备注|说明|含义|描述|来源|占比|依赖|符号|名称"
)
_CALCULATION = _header(r"\b(?:formula|calculation|expression)s?\b|公式|算式|计算")
_DESCRIPTION = _header(r"\b(?:description|meaning)\b|说明|含义|描述")
_RESULT = _header(r"\b(?:value|result|total)s?\b|结果|数值|^值|合计")
_HAS_ORDER = regex(r"[<>≤≥⩽⩾]|\\[lg]eq?\b")
_MARKED = _header(r"^(?:if|when|else|otherwise|若|当|如果|否则)")
_OTHERWISE = _header(r"^(?:otherwise|else|others?|default|否则|其[他它余](?:情况)?)$")
_ALWAYS = _header(r"always|any|all|all inputs|任意|总是")
_BLANK = _header(r"\W*|n/?a|none|tbd|same|ditto|无|同上|待定")
_ROUNDED_UP = _header(f"{ROUNDED_UP}|取整(?:方式)? 向上")
_SHARE = _header(rf"(?<![a-z]){SHARE}")
_SHARE_OR_SCALE = _header(rf"{SHARE}|[×x] ?\d+|(?:thousand|[mb]illion)s?|[百千万亿]+个?")
_BITS = regex("[01 ]+")
_LABEL_COLUMNS = 3
_FIGURE = regex(r"[≈~约]? ?-?\d[\d,.]*(?:e[-+]?\d+)? ?[A-Za-zµμ%/]*")


def table_passages(block: Block, lead: Passage | None, names: DocumentNames) -> Iterator[Passage]:
    return _Table(block, lead, names).passages()


class _Row(NamedTuple):
    """`label` is the name in the cell at `place`, if the row is about one. `stated` has that of each `name = …`."""

    line: int
    cells: list[str]
    place: int
    label: CellLabel
    stated: tuple[str, ...]


def _holds_conditions(row: _Row) -> bool:
    return bool(_CONDITION.fullmatch(readable(row.cells[0]))) and any(map(_HAS_ORDER.search, row.cells))


def _units_of(cells: list[str]) -> list[str]:
    """The unit in each cell, if the row holds nothing else."""
    units = [as_unit(cell.strip("()[]")) for cell in cells]
    is_only = all(unit or _BLANK.fullmatch(cell) or _UNIT.match(cell) for unit, cell in zip(units, cells, strict=True))
    return units if is_only and any(units) else []


class _Table:
    def __init__(self, block: Block, lead: Passage | None, names: DocumentNames) -> None:
        self._block, self._lead, self._names = block, lead, names
        self._header = [clean_prose(cell, block.markup) for cell in block.rows[0].cells]
        body = block.rows[1:]
        if units := body and _units_of([readable(clean_prose(cell, block.markup)) for cell in body[0].cells]):
            self._header = [f"{it} ({unit})" if unit else it for it, unit in zip(self._header, units, strict=False)]
            body = body[1:]
        self._titles = [readable(cell) for cell in self._header]
        self._labels = [label_of(cell, names) for cell in self._header]
        self._rows: list[_Row] = []
        for line, cells, _ in body:
            self._rows.append(self._row(line, [clean_prose(cell, block.markup) for cell in cells]))
        self._condition_rows = [row for row in self._rows if _holds_conditions(row)]
        self._rows = [row for row in self._rows if not _holds_conditions(row)]
        self._times_stated = Counter(subject for row in self._rows for subject in self._subjects(row))
        self._cases: list[str] = []
        for column in range(len(self._header)):
            self._cases.append(self._column_case(column))
        self._has_named_columns = any(map(self._is_claim, self._labels))
        self._value_columns = [] if self._has_named_columns else self._find_value_columns()

    def passages(self) -> Iterator[Passage]:
        if self._varies_constant():
            reason = "its table tries several values of a constant"
            yield from (Passage(self._block, row.cells[0], row.line, skipped=reason) for row in self._rows)
            return
        if self._sets_bits():
            reason = "its figures may be bits"
            yield from (Passage(self._block, row.cells[0], row.line, skipped=reason) for row in self._rows)
            return
        # Each column of values is a case of its own, which its header and the rows of inputs set up.
        cases = [f"{case}," if case else header for case, header in zip(self._cases, self._header, strict=True)]
        heads = [
            Passage(self._block, case, self._block.line, self._lead, cells=(column,))
            for column, case in enumerate(cases)
        ]
        yield from heads
        latest = list(heads)
        for row in sorted(self._rows, key=lambda row: not self._sets_inputs(row.label)):
            premise, used = self._premise(row)
            step = self._step(row) if self._names.declared else ""
            yield premise
            if self._is_left_unread(row):
                reason = "no header says which column holds its value"
                yield Passage(self._block, row.cells[row.place], row.line, skipped=reason)
            for column, cell in enumerate(row.cells):
                if column in used or _BLANK.fullmatch(readable(cell)):
                    continue
                text = self._text(row, column)
                text = f"goal: {text}" if AIM_HEADING.fullmatch(self._titles[column]) else text
                is_case = bool(self._cases[column])
                read = (column, column + 1) if self._has_result(row, column) else (column,)
                if used or (column not in self._value_columns and not is_case):
                    own = (
                        [Passage(self._block, cases[column], self._block.line, premise, cells=(column,))]
                        if is_case
                        else []
                    )
                    yield from own
                    yield Passage(self._block, text, row.line, own[0] if own else premise, cells=read, sequel=step)
                    continue
                passage = Passage(self._block, text, row.line, heads[column], latest[column], cells=read, sequel=step)
                latest[column] = passage if self._sets_inputs(row.label) else latest[column]
                yield passage

    def _varies_constant(self) -> bool:
        """Such a table is about other designs, and a fix would make all its rows alike."""
        roles = [self._names.role(it.names[0]) if self._is_claim(it) else None for it in self._labels]
        columns = (at for at, role in enumerate(roles) if role is Role.CONSTANT and Role.QUANTITY in roles)
        figures = ({readable(row.cells[at]) for row in self._rows} for at in columns)
        return any(sum(bool(_FIGURE.fullmatch(it)) for it in column) > 1 for column in figures)

    def _sets_bits(self) -> bool:
        """Whether a name's column has only figures such as `01` and `10`."""
        named = (at for at, label in enumerate(self._labels) if label.names)
        columns = ([readable(row.cells[at]) for row in self._rows] for at in named)
        return any(_BITS.fullmatch(" ".join(it)) and any(re.match("0[01]", cell) for cell in it) for it in columns)

    def _is_left_unread(self, row: _Row) -> bool:
        if self._has_named_columns or self._value_columns or not self._is_claim(row.label):
            return False
        return sum(self._names.is_formula(readable(cell)) for cell in row.cells[row.place + 1 :]) > 1

    def _column_case(self, column: int) -> str:
        """From its header, or from a row of conditions. A header in prose counts if a row repeats one name."""
        header, title = self._header[column], self._titles[column]
        cells = [header, *(row.cells[column] for row in self._condition_rows if column)]
        if cases := [case for cell in cells if (case := stated_case(cell, self._names))]:
            return ", ".join(cases)
        if any(_OTHERWISE.match(readable(cell)) for cell in cells) and any(self._cases[:column]):
            return "otherwise"
        is_compared = any(row.stated[column] and row.stated.count(row.stated[column]) > 1 for row in self._rows)
        return prose_case(header) if is_compared and not _VALUE.search(title) else ""

    def _row_case(self, row: _Row) -> dict[int, str]:
        """By its column, the label that tells the row from others which state the same names."""
        has_rivals = self._has_named_columns and not row.label.names and len(self._rows) > 1
        if not has_rivals and all(self._times_stated[it] < 2 for it in self._subjects(row)):
            return {}
        for column, cell in enumerate(row.cells[:_LABEL_COLUMNS]):
            if self._labels[column].names or column in self._value_columns or row.stated[column]:
                break
            is_name = row.label.names and column == row.place
            if not is_name and (case := stated_case(cell, self._names) or prose_case(cell)):
                return {column: case}
        return {}

    def _subjects(self, row: _Row) -> list[tuple[int, str]]:
        """Each name that the row states, with its column."""
        own = [(row.place, row.label.names[0])] if self._is_claim(row.label) else []
        return [*own, *((column, name) for column, name in enumerate(row.stated) if name)]

    def _text(self, row: _Row, column: int) -> str:
        cell, label = row.cells[column], self._labels[column]
        if not self._is_claim(label) and column > row.place and column in self._value_columns and row.label.names:
            label = row.label._replace(unit=row.label.unit or self._column_unit(column) or self._row_unit(row))
            if scale := LATE_CHANGE.search(self._titles[column]):
                label = label._replace(remark=scale[0].strip("()（）"))
        elif not self._is_claim(label):
            return self._without_name(row, column)
        label = label._replace(remark=label.remark or self._share(row, column))
        states_itself = re.match(r"[^=]*[A-Za-z\u4e00-\u9fff][^=]*=", cell) and self._starts_statement(cell, label)
        text = cell if states_itself else label.stating(cell)
        return f"rounded up: {text}" if "/" in cell and self._rounds_up(row) else text

    def _share(self, row: _Row, column: int) -> str:
        """Words such as "per core" in the column's header, or those or "×2" alone in a cell beside the row's name."""
        cells = (_SHARE_OR_SCALE.fullmatch(readable(cell)) for cell in row.cells if row.label.names)
        found = next(filter(None, (_SHARE.search(self._titles[column]), *cells)), None)
        return found[0] if found else ""

    def _step(self, row: _Row) -> str:
        """A remark that may calculate on, such as "plus a header"."""
        cells = zip(self._titles, map(readable, row.cells), strict=True)
        remarks = (cell for title, cell in cells if _NO_VALUE.search(title) and not _ROUNDED_UP.fullmatch(cell))
        return next(filter(is_step, remarks), "")

    def _rounds_up(self, row: _Row) -> bool:
        """Whether a cell says only that, or "up" under "Rounding"."""
        cells = zip(self._titles, map(readable, row.cells), strict=True)
        return any(_ROUNDED_UP.fullmatch(cell) or _ROUNDED_UP.fullmatch(f"{title} {cell}") for title, cell in cells)

    def _starts_statement(self, cell: str, label: CellLabel) -> bool:
        """Whether the cell says `NAME = …` of the label's own name."""
        tokens = self._names.tokenize(readable(cell))
        return any(name.value in label.names and sign.spells("=", "≈") for name, sign in pairwise(tokens))

    def _without_name(self, row: _Row, column: int) -> str:
        """A formula that describes a name, a helper, a calculation beside its result, or else just the cell."""
        cell, title = row.cells[column], self._titles[column]
        if row.label.names and not self._value_columns and _DESCRIPTION.search(title) and self._calculates(cell):
            return row.label.stating(cell)
        if not _CALCULATION.search(title) or "=" in cell:
            return cell
        if self._has_result(row, column) and _FIGURE.fullmatch(result := readable(row.cells[column + 1])):
            unit = self._column_unit(column + 1) * result[-1].isdigit()
            cell = f"{cell} {'=' * (result[0] not in '≈~约')} {result} {unit}"
        name = readable(row.cells[column - 1]) if column else ""
        return f"{name} = {cell}" if name.isidentifier() and self._names.declared else cell

    def _has_result(self, row: _Row, column: int) -> bool:
        """Whether the column holds calculations, and the next one their results."""
        is_calculation = _CALCULATION.search(self._titles[column]) and column + 1 < len(row.cells)
        return bool(is_calculation and _RESULT.search(self._titles[column + 1]))

    def _calculates(self, cell: str) -> bool:
        text = readable(cell)
        return bool(re.search(r"[+*/×·÷⌈⌊]", text)) and self._names.is_formula(text) and not _FIGURE.fullmatch(text)

    def _premise(self, row: _Row) -> tuple[Passage, set[int]]:
        """The row's settings and conditions, and the columns that hold them."""
        settings: dict[int, str] = {}
        conditions: dict[int, str] = {}
        for column, (cell, label, title) in enumerate(zip(row.cells, self._labels, self._titles, strict=True)):
            text = readable(cell)
            is_case = _CONDITION.search(title) or _SCENARIO.search(title)
            if _OTHERWISE.match(text) and (is_case or not column):
                conditions[column] = "otherwise"
            elif self._sets_inputs(label):
                if _HAS_ORDER.search(text):
                    is_whole = set(label.names) & set(self._names.named_in(self._names.tokenize(text)))
                    conditions[column] = f"if {cell if is_whole else label.stating(cell)}"
                else:
                    settings[column] = label.stating(cell)
            elif label.names or _BLANK.fullmatch(text) or _ALWAYS.fullmatch(text):
                continue
            elif _CONDITION.search(title) or (_HAS_ORDER.search(text) and (self._has_named_columns or is_case)):
                conditions[column] = cell if _MARKED.match(text) else self._titled_case(cell)
            elif re.match(r"\w+ ?=", text) and not _CALCULATION.search(title) and self._names_only_inputs(text):
                settings[column] = cell
        key = self._labels[0]
        if not settings and not conditions and key.names and self._names.is_choice(key.names[0]):
            conditions[0] = f"if {key.stating(row.cells[0])}"
        elif not settings and not conditions:
            conditions = self._row_case(row)
        text = "".join(f"{part}, " for part in (*settings.values(), *conditions.values()))
        used = (*settings, *conditions)
        return Passage(self._block, text, row.line, self._lead, cells=used), set(used)

    def _titled_case(self, cell: str) -> str:
        """A title such as "Fits:" is no part of the condition, though prose that "and" joins to it is."""
        has_title = re.match(r"[^=<>≤≥]*[:;]", cell) and _HAS_ORDER.search(cell)
        return (has_title and stated_case(cell, self._names)) or f"if {cell}"

    def _names_only_inputs(self, text: str) -> bool:
        named = [token.value for token in self._names.tokenize(text) if token.kind is TokenKind.NAME]
        return bool(named) and all(self._names.role(name) is Role.INPUT for name in named)

    def _sets_inputs(self, label: CellLabel) -> bool:
        return bool(label.names) and not self._is_claim(label)

    def _is_claim(self, label: CellLabel) -> bool:
        return len(label.names) == 1 and self._names.role(label.names[0]) is not Role.INPUT

    def _row(self, line: int, cells: list[str]) -> _Row:
        """A name often follows a number or a description."""
        stated = tuple(stated_name(cell, self._names) for cell in cells)
        for column, cell in enumerate(cells[:3]):
            if not _VALUE.search(self._titles[column]) and (label := label_of(cell, self._names)).names:
                return _Row(line, cells, column, label, stated)
        # A name that has several rows, each with a condition, may be written once.
        above = self._rows[-1] if self._rows else None
        if above and not cells[above.place] and any(map(_CONDITION.search, self._titles)):
            return _Row(line, cells, above.place, above.label, stated)
        return _Row(line, cells, 0, CellLabel(), stated)

    def _find_value_columns(self) -> list[int]:
        """The columns that give the values of the names in the rows. Among several that might, none is guessed."""
        named = [row for row in self._rows if row.label.names]
        possible = [
            column
            for column, title in enumerate(self._titles)
            if not (_NO_VALUE.search(title) or _CONDITION.search(title) or _UNIT.match(title))
        ]
        titled = [column for column in possible if _VALUE.search(self._titles[column])]
        likely = [
            column
            for column in possible
            if any(column > row.place and self._names.is_formula(readable(row.cells[column])) for row in named)
        ]
        are_cases = any(self._sets_inputs(row.label) for row in named) or any(self._cases)
        return titled or (likely if len(likely) == 1 or are_cases else [])

    def _column_unit(self, column: int) -> str:
        title = self._titles[column]
        aside = re.search(r"[(\[（]([^()\[\]]+)[)\]）]$|(?:/|\bin) ?(\S+)$", title)
        return as_unit(title) or (as_unit((aside[1] or aside[2]).strip()) if aside else "")

    def _row_unit(self, row: _Row) -> str:
        cells = zip(map(readable, row.cells), self._titles, strict=True)
        units = (cell for cell, title in cells if _UNIT.match(title) or cell.startswith(("in ", "单位")))
        return next(filter(None, map(as_unit, units)), "")
