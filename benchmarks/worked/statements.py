"""Find the statements in the worked designs' documents. This knows the few forms that those use, and no more."""

import re
from collections.abc import Container, Iterator
from dataclasses import dataclass, field, replace
from fractions import Fraction

from benchmarks.worked.formulas import FUNCTIONS, NUMBER, TOKEN, evaluate, has_names, plain_name
from benchmarks.worked.rulebook import Rulebook

Span = tuple[int, int]
RELATION = re.compile(r"\s*([=≈≤≥<>])\s*")


@dataclass(frozen=True)
class Statement:
    """`text` is a chain such as `a = b ≈ c`. `spans` are the parts of its line that a mutant may change."""

    line: int
    text: str
    spans: tuple[Span, ...]
    condition: str = ""
    setting: dict[str, Fraction] = field(default_factory=dict)


def read_statements(text: str, book: Rulebook) -> Iterator[Statement]:
    names = book.values(book.points[0])
    header: list[str] = []
    setting: dict[str, Fraction] = {}
    for number, line in enumerate(text.splitlines(), 1):
        if not line.startswith("|"):
            header = []
            said = _settings(line, book, names)
            setting = said if line.strip() else setting
            yield from (replace(it, setting=said) for it in _in_prose(number, line, book, names))
        elif not header:
            header = [line[slice(*cell)] for cell in _cells(line)]
        elif not line.startswith("|--"):
            yield from _in_row(number, line, header, setting, book, names)


def _in_prose(number: int, line: str, book: Rulebook, names: Container[str]) -> Iterator[Statement]:
    condition, condition_spans = "", ()
    for start, end in _chains(line, names):
        before, text = line[:start].rstrip(" `$"), line[start:end].replace("&", " ")
        if before.endswith(("If", "When", "当", "如果")):
            condition, condition_spans = text, ((start, end),)
        elif not _is_setting(text, book) and (relation := RELATION.search(line, start, end)):
            negated = before.endswith(("otherwise", "否则"))
            value = (relation.end() if has_names(line[start : relation.start()]) else start, end)
            yield Statement(number, text, (*condition_spans, value), f"not ({condition})" if negated else condition)
            condition_spans = ()


def _in_row(
    number: int, line: str, header: list[str], setting: dict[str, Fraction], book: Rulebook, names: Container[str]
) -> Iterator[Statement]:
    spans = _cells(line)
    cells = [line[slice(*span)] for span in spans]
    if header[0] == "Name":
        yield Statement(number, f"{cells[0]} = {cells[1]}", (spans[1],))
    elif header[0] in names:
        inputs = {name: evaluate(cell, {}) for name, cell in zip(header, cells, strict=True) if name in book.inputs}
        for title, cell, span in zip(header, cells, spans, strict=True):
            name, _, unit = title.removesuffix(")").partition(" (")
            yield Statement(number, f"{name} = {cell} {unit}".strip(), (span,), setting=setting | inputs)


def _cells(line: str) -> list[Span]:
    return [cell.span(1) for cell in re.finditer(r"\|[ `]*([^|]*?)[ `]*(?=\|)", line)]


def _settings(line: str, book: Rulebook, names: Container[str]) -> dict[str, Fraction]:
    chains = [line[slice(*span)].split(" = ") for span in _chains(line, names) if _is_setting(line[slice(*span)], book)]
    return {name: evaluate(chain[-1], {}) for chain in chains for name in chain[:-1]}


def _is_setting(text: str, book: Rulebook) -> bool:
    *left, right = text.split(" = ")
    return bool(left and all(name in book.inputs for name in left) and re.fullmatch(NUMBER, right))


def _chains(line: str, names: Container[str]) -> list[Span]:
    """The longest runs of names, numbers and signs that hold a relation."""
    runs: list[list[Span]] = [[]]
    depth = 0
    for token in TOKEN.finditer(line.partition("#")[0]):
        depth += token[0].count("(") - token[0].count(")")
        known = token["name"] and (plain_name(token[0]) in names or token[0] in FUNCTIONS)
        sign = token["sign"] or token[0] in "+-*/%()&=≈<>" or (token[0] == "," and depth > 0)
        if known or token["number"] or (sign and (runs[-1] or token[0] != "-")):
            runs[-1].append(token.span())
        else:
            runs.append([])
    return [(run[0][0], run[-1][1]) for run in runs if run and RELATION.search(line, run[0][0], run[-1][1])]
