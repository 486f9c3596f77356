"""The comments and docstrings of a source file, without their markers, and with their places in the file."""

from collections.abc import Iterable, Sequence
from typing import NamedTuple

from checker.design.context import RunContext
from checker.readers.code.frontend import PYTHON_SUFFIXES


class SourceLine(NamedTuple):
    """A line of text that stands inside a file of another format. `columns` has one column for each character."""

    text: str
    line: int
    columns: Sequence[int]

    @classmethod
    def at(cls, text: str, line: int, column: int) -> "SourceLine":
        return cls(text, line, range(column, column + len(text)))

    def after(self, count: int) -> "SourceLine":
        """The line without its first characters."""
        return SourceLine(self.text[count:], self.line, self.columns[count:])


class Comment(NamedTuple):
    """A docstring, or a run of comment lines.

    `owner` is the function or class that it documents, if any. A trailing comment has the `code` before it on its line.
    """

    lines: list[SourceLine]
    owner: str = ""
    code: str = ""

    @property
    def text(self) -> str:
        return "\n".join(line.text for line in self.lines)


def comments_of(context: RunContext, path: str) -> list[Comment]:
    """Those of a Python, C or C++ file, in its order."""
    if path.lower().endswith(PYTHON_SUFFIXES):
        from checker.readers.code.python.comments import python_comments

        return context.once(python_comments, path)
    from checker.readers.code.cpp.source.comments import cpp_comments

    return context.once(cpp_comments, path)


def joined(comments: Iterable[Comment]) -> list[Comment]:
    """Join the comments that fill neighbouring lines. A trailing comment stays by itself."""
    runs: list[Comment] = []
    for comment in comments:
        if runs and not (comment.code or runs[-1].code) and runs[-1].lines[-1].line + 1 == comment.lines[0].line:
            runs[-1].lines.extend(comment.lines)
        else:
            runs.append(comment)
    return [run._replace(lines=dedented(run.lines)) for run in runs]


def dedented(lines: Sequence[SourceLine]) -> list[SourceLine]:
    indent = min((len(it.text) - len(it.text.lstrip()) for it in lines if it.text.strip()), default=0)
    return [line.after(indent) for line in lines]
