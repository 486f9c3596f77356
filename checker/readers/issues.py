"""An issue's front matter, and the parts of it that say what is expected."""

import re
from collections.abc import Sequence
from dataclasses import dataclass

from checker.design.errors import InvalidProject, Problem
from checker.readers.markdown.blocks import Block, Shape
from checker.terms.location import Location

_FRONT_MATTER = re.compile(r"\s*---[ \t]*\n(.*?)\n---[ \t]*(?:\n|\Z)", re.DOTALL)
_STATES = {"open": True, "opened": True, "closed": False}
_DECORATION = r"[\W\d_]*"
_EXPECTED = r"(?:expected(?![a-z])|期望|预期)"
_WHAT = r"(?:\s*(?:behaviou?r|results?|output|formula|行为|结果|表现|输出))?"
_COLON = r"[*_\s]*[:：]"
_EXPECTED_HEADING = re.compile(_DECORATION + _EXPECTED, re.IGNORECASE)
_EXPECTED_LINE = re.compile(r"[*_\s]*" + _EXPECTED + _WHAT + _COLON, re.IGNORECASE)
_ACTUAL_LINE = re.compile(r"[*_\s]*(?:actual|observed|got|实际|现状)" + _WHAT + _COLON, re.IGNORECASE)


@dataclass(frozen=True)
class Issue:
    number: str
    is_open: bool

    def __str__(self) -> str:
        return f"{'open' if self.is_open else 'closed'} issue #{self.number}"


def read_issue(path: str, text: str) -> Issue | None:
    """None for a document that is no issue."""
    front = _FRONT_MATTER.match(text)
    if front is None:
        return None
    # Not read as YAML: a title typed by hand often holds a colon.
    number, state = (_field(front, key) for key in ("issue", "state"))
    if number is None or state is None:
        return None
    if state[1].lower() not in _STATES:
        at = Location(path, text.count("\n", 0, state.start(1)) + 1)
        raise InvalidProject([Problem(at, f"an issue's `state` is `open` or `closed`, not `{state[1]}`")])
    return Issue(number[1], _STATES[state[1].lower()])


def _field(front: re.Match[str], key: str) -> re.Match[str] | None:
    pattern = re.compile(rf"""^["']?{key}["']?[^\S\n]*[:：][^\S\n]*["']?#?([^\s"']+)""", re.MULTILINE | re.IGNORECASE)
    return pattern.search(front.string, *front.span(1))


def expected_lines(blocks: Sequence[Block]) -> set[int]:
    """The lines that stand under "Expected"."""
    lines: set[int] = set()
    opener: Block | None = None
    for block in blocks:
        if any(_EXPECTED_HEADING.match(heading.text) for heading in block.headings) or _follows(block, opener):
            lines.update(block.lines)
            continue
        opener = None
        if block.shape is Shape.PROSE:
            for line, text in enumerate(block.text.split("\n"), block.line):
                if _EXPECTED_LINE.match(text):
                    opener = block
                elif _ACTUAL_LINE.match(text):
                    opener = None
                if opener:
                    lines.add(line)
    return lines


def _follows(block: Block, opener: Block | None) -> bool:
    """Whether a block is in the list, fence or display that a paragraph leads to."""
    return opener is not None and opener in block.leads
