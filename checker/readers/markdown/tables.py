"""A table, written out as the sentences that it stands for: "if CONDITION,", "NAME = CELL"."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from checker.design.declarations import Role
from checker.notation.tokens import Kind
from checker.notation.units import parse_unit
from checker.readers.markdown.blocks import Block
from checker.readers.markdown.masking import CLOSE, OPEN, clean_prose, readable
from checker.readers.markdown.names import Names
from checker.readers.markdown.passages import Passage


def _header(words: str) -> re.Pattern[str]:
    return re.compile(words, re.IGNORECASE)


_VALUE = _header(
    r"\b(?:formulas?|expressions?|equations?|definition|values?|closed form)\b|公式|[算达系]式|[数取]值|^值|定义"
)
_CONDITION = _header(r"^(?:if|when|where)\b|\bconditions?\b|条件|判据")
_SCENARIO = _header(r"\b(?:case|scenario|regime|range)s?\b|场景|情[形况]|范围|判定")
_UNIT = _header(r"^(?:units?|单位)$")
_NO_VALUE = _header(
    r"\b(?:old|previous|before|was|wrong|min|max|minimum|maximum|range|limit|step|since|line|page|id|no|remarks?"
    r"|notes?|comments?|descriptions?|meaning|source|share|depends|uses|inputs|aka|alias|symbol|name)\b"
    r"|^#|旧|原|最[大小]|范围|[上下]限|[序编]号|备注|说明|含义|描述|来源|占比|依赖|符号|名称"
)
_LABEL = re.compile(r"(?P<name>.+?)\s*(?:[(\[](?P<inner>[^()\[\]]+)[)\]]|(?:[/,，]|\bin\b)\s*(?P<after>\S+))")
_HAS_ORDER = re.compile(r"[<>≤≥⩽⩾]|\\[lg]eq?\b")
_STARTS_WITH_RELATION = re.compile(rf"[\s{OPEN}]*(?:[=≈~<>≤≥约]|about\b|\\(?:approx|sim|[lg]eq?)\b)")
_MARKED = _header(r"^(?:if|when|else|otherwise|若|当|如果|否则)")
_OTHERWISE = _header(r"^(?:otherwise|else|others?|default|否则|其[他它余](?:情况)?)$")


class Label(NamedTuple):
    """A cell that names something. `names` has several for a header such as `M = N` or `M × N × K`."""

    names: tuple[str, ...] = ()
    unit: str = ""
    alike: bool = False


def table_passages(block: Block, lead: Passage | None, names: Names) -> Iterator[Passage]:
    return _Table(block, lead, names).passages()


class _Table:
    def __init__(self, block: Block, lead: Passage | None, names: Names) -> None:
        self._block, self._lead, self._names = block, lead, names
        self._header, *self._body = [[clean_prose(cell) for cell in row.cells] for row in block.rows]
        self._lines = [row.line for row in block.rows[1:]]
        self._titles = [readable(cell) for cell in self._header]
        self._labels = [self._label(cell) for cell in self._header]

    def passages(self) -> Iterator[Passage]:
        row_labels = [self._row_label(cells) for cells in self._body]
        named_columns = any(self._is_claim(label) for label in self._labels)
        columns = {} if named_columns else self._value_columns(row_labels)
        # Each column of values is an example of its own, which its header may set up.
        heads = [Passage(self._block, title, self._block.line, self._lead) for title in self._header]
        yield from heads
        rows = zip(self._lines, self._body, row_labels, strict=True)
        for line, cells, (place, label) in sorted(rows, key=lambda row: self._is_claim(row[2][1])):
            premise, used = self._premise(line, cells, named_columns)
            yield premise
            for column, cell in enumerate(cells):
                if column in used or not cell:
                    continue
                if self._is_claim(self._labels[column]):
                    yield Passage(self._block, _stated(self._labels[column], cell), line, premise)
                elif label.names and column > place and column in columns:
                    unit = label.unit or self._labels[column].unit or self._unit_cell(cells)
                    text = _stated(label._replace(unit=unit), cell)
                    earlier = premise if used else heads[column]
                    passage = Passage(self._block, text, line, premise, earlier)
                    heads[column] = heads[column] if self._is_claim(label) else passage
                    yield passage
                else:
                    yield Passage(self._block, cell, line, premise)

    def _premise(self, line: int, cells: list[str], named_columns: bool) -> tuple[Passage, set[int]]:
        """The row's settings and conditions, and the columns that hold them."""
        settings, conditions = {}, {}
        for column, (cell, label, title) in enumerate(zip(cells, self._labels, self._titles, strict=True)):
            text = readable(cell)
            if label.names and not self._is_claim(label):
                settings[column] = _stated(label, cell)
            elif _OTHERWISE.match(text) and (_CONDITION.search(title) or _SCENARIO.search(title) or not column):
                conditions[column] = "otherwise"
            elif label.names or not re.search(r"\w", text) or re.fullmatch("always|any|all|任意|总是", text, re.I):
                continue
            elif _CONDITION.search(title) or (_HAS_ORDER.search(text) and (named_columns or _SCENARIO.search(title))):
                conditions[column] = cell if _MARKED.match(text) else f"if {cell}"
            elif "=" in text and self._sets_input(text):
                settings[column] = cell
        text = "".join(f"{part}, " for part in (*settings.values(), *conditions.values()))
        return Passage(self._block, text, line, self._lead), {*settings, *conditions}

    def _sets_input(self, text: str) -> bool:
        named = [token.value for token in self._names.tokenize(text) if token.kind is Kind.NAME]
        return bool(named) and all(self._names.role(name) is Role.INPUT for name in named)

    def _is_claim(self, label: Label) -> bool:
        return len(label.names) == 1 and self._names.role(label.names[0]) is not Role.INPUT

    def _label(self, cell: str) -> Label:
        text = readable(cell)
        if (whole := self._names_in(text)).names:
            return whole
        parts = _LABEL.fullmatch(text)
        if parts is None:
            return Label()
        aside = (parts["inner"] or parts["after"]).strip()
        unit = re.sub(r"^(?:in |单位:?)\s*", "", aside)
        if unit == "%" or parse_unit(unit):
            return self._names_in(parts["name"])._replace(unit=unit)
        if not parts["inner"]:
            return Label()
        before = self._names_in(parts["name"])
        # `t_gm (A100)` or `size (thousands)` may be another thing than the name; a gloss has several words.
        is_gloss = self._names_in(aside).names == before.names or re.fullmatch(r"[^\d=]*[^\x00-\x7f/ ]*", aside)
        return (before if is_gloss else Label()) if before.names else self._names_in(aside)

    def _names_in(self, text: str) -> Label:
        tokens = [token for token in self._names.tokenize(text.strip("()")) if token.kind is not Kind.NEWLINE]
        if not tokens or not all(token.kind is Kind.NAME for token in tokens[::2]) or len(tokens) % 2 == 0:
            return Label()
        names = tuple(token.value for token in tokens[::2])
        if len(names) > 1 and not all(self._names.role(name) is Role.INPUT for name in names):
            return Label()
        alike = all(token.spells("=") for token in tokens[1::2])
        return Label(names, alike=alike) if alike or all(t.spells("*", ",", "/") for t in tokens[1::2]) else Label()

    def _row_label(self, cells: list[str]) -> tuple[int, Label]:
        labels = ((column, self._label(cell)) for column, cell in enumerate(cells[:3]))
        named = (found for found in labels if found[1].names and not _VALUE.search(self._titles[found[0]]))
        return next(named, (0, Label()))

    def _value_columns(self, row_labels: list[tuple[int, Label]]) -> dict[int, None]:
        """The columns that give the values of the names in the rows. Among several that might, none is guessed."""
        named = [
            (place, label, cells) for (place, label), cells in zip(row_labels, self._body, strict=True) if label.names
        ]
        open_columns = [
            column
            for column, title in enumerate(self._titles)
            if not (_NO_VALUE.search(title) or _CONDITION.search(title) or _UNIT.match(title))
        ]
        titled = [column for column in open_columns if _VALUE.search(self._titles[column])]
        likely = [
            column
            for column in open_columns
            if any(column > place and self._names.is_formula(readable(cells[column])) for place, _, cells in named)
        ]
        sets_inputs = any(not self._is_claim(label) for _, label, _ in named) or any("=" in t for t in self._titles)
        return dict.fromkeys(titled or (likely if len(likely) == 1 or sets_inputs else ()))

    def _unit_cell(self, cells: list[str]) -> str:
        units = (readable(cell) for cell, title in zip(cells, self._titles, strict=True) if _UNIT.match(title))
        return next((unit for unit in units if unit == "%" or parse_unit(unit)), "")


def _stated(label: Label, cell: str) -> str:
    """The cell as a statement about the label's name."""
    if label.unit:
        cell = re.sub(rf"^([^A-Za-z]*\d(?:e[-+]?\d+)?)(?={CLOSE}?$)", lambda n: n[1] + _suffix(label.unit), cell)
    if len(label.names) > 1 and not label.alike:
        values = re.split(r"\s*[×x*/,，]\s*", readable(cell).strip("()[]"))
        values = values if len(values) == len(label.names) else ["?"] * len(label.names)
        return ", ".join(f"{name} = {value}" for name, value in zip(label.names, values, strict=True))
    head = " = ".join(label.names)
    if _STARTS_WITH_RELATION.match(cell):
        return f"{head} {cell}"
    return f"{head} = {cell}"


def _suffix(unit: str) -> str:
    return unit if unit == "%" else f" {unit}"
