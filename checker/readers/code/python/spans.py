"""The columns of Python's syntax nodes. `ast` counts them in UTF-8 bytes, and a span counts characters."""

import ast
from collections.abc import Sequence

from checker.terms.location import Location, Span


def span_of(path: str, lines: Sequence[str], node: ast.AST | None, line: int = 0) -> Location:
    """The part of the node that is on `line`, or else on its first line. `lines` are those of its file."""
    start_line, end_line = getattr(node, "lineno", 1), getattr(node, "end_lineno", None)
    line = line or start_line
    if end_line is None or line > len(lines):
        return Location(path, line)
    text = lines[line - 1]
    start = _column(text, getattr(node, "col_offset", 0)) if line == start_line else len(text) - len(text.lstrip())
    end = _column(text, getattr(node, "end_col_offset", 0)) if line == end_line else len(text.rstrip())
    return Span(path, line, start, end) if start < end else Location(path, line)


def _column(text: str, offset: int) -> int:
    return offset if text.isascii() else len(text.encode()[:offset].decode(errors="ignore"))
