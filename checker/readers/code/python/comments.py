"""Find the docstrings and comments of a Python file."""

import ast
import io
import re
import tokenize
from collections.abc import Iterator

from checker.design.context import RunContext
from checker.readers.code.comments import Comment, SourceLine, dedented, joined
from checker.readers.code.python.syntax import parse_module, read_module

Documented = ast.FunctionDef | ast.AsyncFunctionDef | ast.ClassDef

_QUOTES = re.compile(r"([rRuU]?)('''|\"\"\"|'|\")")


def python_comments(context: RunContext, path: str) -> list[Comment]:
    text = context.once(read_module, path)
    lines = text.split("\n")
    docstrings = list(_docstrings(parse_module(path, text), "", lines))
    return sorted([*docstrings, *joined(_comments(text))], key=lambda comment: comment.lines[0].line)


def docstring_lines(body: list[ast.stmt], lines: list[str]) -> list[SourceLine]:
    """The docstring that opens a body, as it is written and without its indent. Empty if there is none."""
    match body[:1]:
        case [ast.Expr(value=ast.Constant(value=str()) as node)]:
            written = [SourceLine.at(lines[it - 1], it, 0) for it in range(node.lineno, (node.end_lineno or 0) + 1)]
        case _:
            return []
    # The tree counts columns in bytes.
    start, end = (
        len(line.text.encode()[:offset].decode())
        for line, offset in ((written[0], node.col_offset), (written[-1], node.end_col_offset))
    )
    quotes = _QUOTES.match(written[0].text, start)
    if not quotes:
        return []
    written[-1] = SourceLine.at(written[-1].text[: end - len(quotes[2])], written[-1].line, 0)
    first, *rest = written if "r" in quotes[1].lower() else map(_with_single_backslashes, written)
    return [*dedented([first.after(quotes.end())]), *dedented(rest)]


def _with_single_backslashes(line: SourceLine) -> SourceLine:
    if "\\\\" not in line.text:
        return line
    kept = [match.start() for match in re.finditer(r"\\\\|.", line.text)]
    return SourceLine("".join(line.text[it] for it in kept), line.line, [line.columns[it] for it in kept])


def _docstrings(body: list[ast.stmt], owner: str, lines: list[str]) -> Iterator[Comment]:
    if found := docstring_lines(body, lines):
        yield Comment(found, owner)
    pending: list[ast.AST] = list(body)
    for node in pending:
        if isinstance(node, Documented):
            yield from _docstrings(node.body, node.name, lines)
        else:
            pending += (it for it in ast.iter_child_nodes(node) if not isinstance(it, ast.expr))


def _comments(text: str) -> Iterator[Comment]:
    for token in tokenize.generate_tokens(io.StringIO(text).readline):
        if token.type == tokenize.COMMENT:
            (line, column), words = token.start, token.string.lstrip("#:")
            written = SourceLine.at(words, line, column + len(token.string) - len(words))
            yield Comment([written], code=token.line[:column].strip())
