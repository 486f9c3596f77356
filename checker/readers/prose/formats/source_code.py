"""Turn the docstrings and comments of a source file into blocks. Its code is not read.

Each docstring or comment is a section of its own, headed by the name of the function that it documents.
"""

import re
from collections.abc import Iterable, Sequence
from dataclasses import replace

from checker.design.declarations import CodeEntry
from checker.readers.code.comments import Comment, SourceLine
from checker.readers.prose.blocks import Block, Heading
from checker.readers.prose.formats.embedded import embedded_blocks
from checker.readers.prose.formats.markdown import markdown_blocks
from checker.readers.prose.patterns import regex

_IS_RESTRUCTURED = regex(r"(?m)^\s*(?:\.\. [\w-]+::|>>> |:(?:param|returns?)\b)|:math:`|::$")
_OLD_CODE = regex(
    r"\s*(?:(?:if|elif|for|while|def|class|with) .*:\s*$|(?:return|import|assert) |print\(|#\s*[a-z]|.*[;{}]\s*$)"
)
_NEXT_TERM = regex(r"(\s*)([-+*]) (?:\d[\d.]*|\w+|\(.*\))(?: ?[-+*/(].*)?$")
_OPEN_FORMULA = regex(r"^\s*(?:\w+ =|[＋−×]) .*[\w)]$")
_NO_BULLETS = {"+": "＋", "-": "−", "*": "×"}
_IS_LATEX = regex(r"\\[a-zA-Z]|[_^]\{")
# Doxygen's commands, each with Markdown of the same length.
_DOXYGEN = {"f$": " $ ", "f[": " $$", "f]": "$$ ", "code": "```c ", "endcode": "```     "}
_DOXYGEN_COMMAND = regex(r"[\\@](f[$\[\]]|(?:end)?code\b)")
_NOT_TOP_LEVEL = regex(r"(?s)\\begin\{d?cases\}.*?\\end\{d?cases\}|_\{[^{}]*\}")
_RELATION = regex(r"[=≈<>≤≥]|\\(?:approx|leq?|geq?|equiv|sim|propto)\b")


def comment_blocks(comments: Iterable[Comment]) -> list[Block]:
    blocks: list[Block] = []
    for comment in comments:
        heading = Heading(comment.owner, 0, comment.lines[0].line)
        groups = blocks[-1].group + 1 if blocks else 0
        for block in _blocks(comment):
            block.headings, block.group = (heading, *block.headings), block.group + groups
            blocks.append(block)
    return blocks


def _blocks(comment: Comment) -> list[Block]:
    lines = list(map(_as_prose, comment.lines))
    for place in range(1, len(lines)):
        lines[place] = _as_term(lines[place - 1], lines[place])
    if not _IS_RESTRUCTURED.search(comment.text):
        return embedded_blocks(lines, markdown_blocks)
    from checker.readers.prose.formats.restructured import restructured_blocks

    return embedded_blocks(lines, restructured_blocks)


def _as_prose(line: SourceLine) -> SourceLine:
    """Code that was commented out claims nothing."""
    if _OLD_CODE.match(line.text) and not _IS_LATEX.search(line.text):
        return line.after(len(line.text))
    return line._replace(text=_DOXYGEN_COMMAND.sub(lambda command: _DOXYGEN[command[1]], line.text))


def _as_term(above: SourceLine, line: SourceLine) -> SourceLine:
    """A `+` that carries on the formula above it starts no list, so it gets a sign that Markdown does not know."""
    sign = _NEXT_TERM.match(line.text)
    if not (sign and _OPEN_FORMULA.search(above.text)):
        return line
    return line._replace(text=sign[1] + _NO_BULLETS[sign[2]] + line.text[sign.end(2) :])


def with_named_results(blocks: Sequence[Block], entries: Iterable[CodeEntry]) -> Sequence[Block]:
    """Put `NAME =` before a function's one displayed formula, if an entry calls it and gives NAME as its `result`."""
    results = {
        _called(entry.call.text): name
        for entry in entries
        for name, wanted in entry.gives.items()
        if entry.call and wanted.text.strip() == "result"
    }
    displays: dict[Heading, list[Block]] = {}
    for block in blocks:
        if block.is_display and block.headings[0].text in results:
            displays.setdefault(block.headings[0], []).append(block)
    named = {
        display: _named(display, results[heading.text])
        for heading, (display, *others) in displays.items()
        if not others and not _RELATION.search(_NOT_TOP_LEVEL.sub("", display.text))
    }
    return [named.get(block, block) for block in blocks] if named else blocks


def _called(call: str) -> str:
    """`run` for `Model(Chip()).run<int>(f(n))`."""
    count = 1
    while count:
        call, count = re.subn(r"\([^()]*\)|<[^<>]*>", "", call)
    return re.split(r"\W", call.strip())[-1]


def _named(display: Block, name: str) -> Block:
    opener = display.text[:2] if display.text.startswith(("$$", "\\[")) else ""
    added = f" {name} = "
    text = opener + added + display.text.removeprefix(opener)
    return replace(display, text=text, source=display.source.shifted(len(added)))
