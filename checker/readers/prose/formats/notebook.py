"""Turn a Jupyter notebook's Markdown cells into blocks. Code cells and their outputs are not read."""

import json
from collections.abc import Iterator
from json.decoder import scanstring  # type: ignore[attr-defined]
from json.scanner import py_make_scanner  # type: ignore[attr-defined]
from typing import Any

from checker.design.errors import InvalidProject, Problem
from checker.readers.code.comments import SourceLine
from checker.readers.prose.blocks import Block
from checker.readers.prose.formats.embedded import embedded_blocks
from checker.readers.prose.formats.markdown import markdown_blocks
from checker.readers.prose.patterns import regex
from checker.terms.location import Location

# What spells one character in a JSON string.
_CHARACTER = regex(r"(?i)\\ud[89ab]..\\ud[c-f]..|\\u....|\\.|.")


class _String(str):
    """A JSON string that knows the offset of its first character in the file."""

    start: int


def notebook_blocks(text: str, path: str) -> list[Block]:
    """The cells are read as one document, so a heading holds until the next."""
    lines: list[SourceLine] = []
    for strings in _markdown_cells(text, path):
        lines += _lines(strings, text)
        lines.append(SourceLine("", lines[-1].line, ()))
    return embedded_blocks(lines, markdown_blocks) if lines else []


def _markdown_cells(text: str, path: str) -> Iterator[list[_String]]:
    try:
        notebook = _decoder().decode(text)
    except json.JSONDecodeError as error:
        raise InvalidProject([Problem(Location(path, error.lineno), f"this is not valid JSON: {error.msg}")]) from None
    cells = notebook.get("cells") if isinstance(notebook, dict) else None
    if not isinstance(cells, list):
        raise InvalidProject([Problem(Location(path, 1), "this is no notebook of format 4, as it has no `cells`")])
    for cell in cells:
        if isinstance(cell, dict) and cell.get("cell_type") == "markdown":
            source = cell.get("source")
            if strings := [it for it in (source if isinstance(source, list) else [source]) if isinstance(it, _String)]:
                yield strings


def _decoder() -> json.JSONDecoder:
    def parse_string(text: str, start: int, strict: bool) -> tuple[_String, int]:
        value, end = scanstring(text, start, strict)
        string = _String(value)
        string.start = start
        return string, end

    decoder: Any = json.JSONDecoder()
    decoder.parse_string = parse_string
    decoder.scan_once = py_make_scanner(decoder)  # The scanner in C does not call `parse_string`.
    return decoder  # type: ignore[no-any-return]


def _lines(strings: list[_String], text: str) -> Iterator[SourceLine]:
    """A line that several strings make up is placed at the first."""
    line, counted = text.count("\n", 0, strings[0].start) + 1, strings[0].start
    first, characters, columns = line, list[str](), list[int]()
    for string in strings:
        line, counted = line + text.count("\n", counted, string.start), string.start
        margin = text.rfind("\n", 0, string.start) + 1
        first = first if characters else line
        for character, written in zip(string, _CHARACTER.finditer(text, string.start), strict=False):
            if character == "\n":
                yield SourceLine("".join(characters), first, columns)
                first, characters, columns = line, [], []
            elif character != "\r":
                characters.append(character)
                columns.append(written.start() - margin)
    yield SourceLine("".join(characters), first, columns)
