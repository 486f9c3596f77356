"""Read a table's header or row label as the names and unit that it gives: `t_gm (us)`, `M = N`, `M × N × K`."""

import re
from typing import NamedTuple

from checker.design.declarations import Role
from checker.notation.tokens import TokenKind
from checker.notation.units import parse_unit
from checker.readers.prose.lexicon.modifiers import ADJUSTMENT
from checker.readers.prose.patterns import regex
from checker.readers.prose.scanning.masking import CLOSE, OPEN, readable
from checker.readers.prose.scanning.names import DocumentNames
from checker.readers.prose.wording.reach import SHARE

_WITH_ASIDE = regex(r"(?P<name>.+?)\s*(?:[(\[（](?P<inner>[^()\[\]]+)[)\]）]|(?:[/,，]|\bin\b)\s*(?P<after>\S+))")
_STARTS_WITH_RELATION = regex(rf"[\s{OPEN}]*(?:[=≈~<>≤≥约]|about\b|\\(?:approx|sim|[lg]eq?)\b)")
_LEADING_CONDITION = regex(
    r"(?i)(?:(?:if|when)\b|若|当|如果)(?:\([^()]*\)|[^(),，:])*?(?:[,，:]|\bthen\b)(?: ?(?:then\b|则))?"
)
_GLOSSED = regex(rf"([^=]*?(?:[\u4e00-\u9fff] ?|: |[a-z] (?={OPEN}))){OPEN}?([A-Za-z]\w*){CLOSE}?")
_QUALIFIES = regex(r"(?i)[最平旧原每单占总的]|\b(?:max|min|mean|average|old|per|of|in|total)\b")
_LIMITS = regex(rf"(?i)at (?:most|least)$|{SHARE}|(?:without|excluding|not counting|except)\b|不[含计]|不包[含括]|除去")
_MAX_LENGTH = 80


class CellLabel(NamedTuple):
    """The names that a cell gives. Only inputs can be several, and they are `alike` if one value sets them all."""

    names: tuple[str, ...] = ()
    unit: str = ""
    alike: bool = False
    remark: str = ""  # one that may change every value under it, such as "worst case"

    def stating(self, cell: str) -> str:
        """The cell as a statement about the name."""
        if len(self.names) > 1 and not self.alike:
            values = re.split(r"\s*[×x*/,，]\s*", readable(cell).strip("()[]"))
            values = values if len(values) == len(self.names) else ["?"] * len(self.names)
            return ", ".join(f"{name} = {value}" for name, value in zip(self.names, values, strict=True))
        head = " = ".join(self.names)
        if self.unit == "%":
            cell = re.sub(rf"^([^A-Za-z]*\d)(?={CLOSE}?$)", r"\1%", cell)
        elif self.unit:
            head += f" ({self.unit})"
        if self.remark:
            cell += f" ({self.remark})"
        if condition := _LEADING_CONDITION.match(cell):
            return f"{condition[0]} {head} = {cell[condition.end() :]}"
        return f"{head} {cell}" if _STARTS_WITH_RELATION.match(cell) else f"{head} = {cell}"


def as_unit(text: str) -> str:
    unit = re.sub(r"^(?:in |单位[:为是]?)\s*", "", text)
    return unit if unit == "%" or parse_unit(unit) else ""


def label_of(cell: str, names: DocumentNames) -> CellLabel:
    text = readable(cell)
    if not names.declared or len(text) > _MAX_LENGTH:
        return CellLabel()
    if (whole := _names_in(text, names)).names:
        return whole
    parts = _WITH_ASIDE.fullmatch(text)
    if parts is None:
        return _after_gloss(cell, names)
    aside = (parts["inner"] or parts["after"]).strip()
    before = _names_in(parts["name"], names)
    if unit := as_unit(aside):
        return (before if before.names else label_of(parts["name"], names))._replace(unit=unit)
    if not parts["inner"]:
        return CellLabel()
    if before.names and re.search("[<>≤≥=]", aside):
        return before
    if before.names and (ADJUSTMENT.match(f"{aside})") or _LIMITS.match(aside)):
        return before._replace(remark=aside)
    if re.fullmatch(r"(?i)log\w{0,2}|ln|lg|sqrt|exp|max|min|mean|avg|sum|std|[Δ√∑]", parts["name"]):
        return CellLabel()
    inside = _names_in(aside, names)
    # `t_gm (A100)` or `size (thousands)` may be another thing than the name; a gloss is several words, or Chinese.
    is_gloss = inside.names == before.names or re.fullmatch(r"[A-Za-z]+(?: [A-Za-z]+)+|[^\x00-\x7f]{3,}", aside)
    return (before if is_gloss else CellLabel()) if before.names else inside


def _after_gloss(cell: str, names: DocumentNames) -> CellLabel:
    """The name that follows a description, as in `分组预算 D`, `budget: D`, or words and then inline code."""
    glossed = _GLOSSED.fullmatch(cell.strip())
    return _names_in(glossed[2], names) if glossed and not _QUALIFIES.search(glossed[1]) else CellLabel()


def _names_in(text: str, names: DocumentNames) -> CellLabel:
    tokens = [token for token in names.tokenize(text.strip("()")) if token.kind is not TokenKind.NEWLINE]
    if len(tokens) % 2 == 0 or not all(token.kind is TokenKind.NAME for token in tokens[::2]):
        return CellLabel()
    listed = tuple(token.value for token in tokens[::2])
    if len(listed) > 1 and not all(names.role(name) is Role.INPUT for name in listed):
        return CellLabel()
    alike = all(token.spells("=") for token in tokens[1::2])
    is_list = all(token.spells("*", ",", "/") for token in tokens[1::2])
    return CellLabel(listed, alike=alike) if alike or is_list else CellLabel()
