"""Find the comments of a C or C++ file."""

import re
from collections.abc import Iterator

from checker.design.context import RunContext
from checker.readers.code.comments import Comment, SourceLine, joined
from checker.readers.code.decoding import source_lines

# Literals are matched too, so that a `//` inside one opens no comment.
_COMMENT = re.compile(
    r"""R"(?P<fence>[^\s()\\]{0,16})\(.*?\)(?P=fence)" | "(?:\\.|[^"\\\n])*" | (?<![\da-fA-F])'(?:\\.|[^'\\\n])+'
    | //[/!<]*(?P<line>[^\n]*) | /\*[*!<]*?(?P<block>(?![*!<]).*?|)(?:\*+/|\Z)""",
    re.VERBOSE | re.DOTALL,
)
_MARGIN = re.compile(r"\s*\*+(?=\s|$)|")
_DECLARED = re.compile(r"(?:\s*template\s*<.*>)?[^(){};=#]*?(\w+)\s*\(", re.DOTALL)
_LINES_OF_A_DECLARATION = 4


def cpp_comments(context: RunContext, path: str) -> list[Comment]:
    """A comment right above a function's declaration documents that function."""
    lines = source_lines(context, path)
    comments = joined(_comments("\n".join(lines)))
    return [it if it.code else it._replace(owner=_declared_after(it.lines[-1].line, lines)) for it in comments]


def _comments(text: str) -> Iterator[Comment]:
    line, counted = 1, 0
    for match in _COMMENT.finditer(text):
        if (group := match.lastgroup) not in ("line", "block"):
            continue
        line, counted = line + text.count("\n", counted, match.start()), match.start()
        line_start = text.rfind("\n", 0, match.start()) + 1
        first, *rest = match[group].split("\n")
        written = [SourceLine.at(first, line, match.start(group) - line_start)]
        for number, part in enumerate(rest, line + 1):
            margin = _MARGIN.match(part)
            written.append(SourceLine.at(part, number, 0).after(margin.end() if margin else 0))
        yield Comment(written, code=text[line_start : match.start()].strip())


def _declared_after(line: int, lines: list[str]) -> str:
    following = lines[line : line + _LINES_OF_A_DECLARATION]
    declared = following and following[0].strip() and _DECLARED.match("\n".join(following))
    return declared[1] if declared else ""
