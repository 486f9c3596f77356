"""Recognise an issue file by its front matter, read its state, and find the lines that say what is expected."""

import re
from collections.abc import Sequence
from dataclasses import dataclass

from checker.design.errors import InvalidProject, Problem
from checker.readers.prose.blocks import Block, BlockKind
from checker.terms.location import Location

_FRONT_MATTER = re.compile(r"\s*---[ \t]*\n(.*?)\n---[ \t]*(?:\n|\Z)", re.DOTALL)
_STATES = {"open": True, "opened": True, "closed": False}
# The words, without spaces or signs, in which trackers and their usual labels say that an issue was not fixed.
_UNFIXED = {
    "not_planned": re.compile("notplanned|w(?:on|illno)t(?:fix|do)|invalid|rejected|notabug|不予?修复|不予?处理|无效"),
    "duplicate": re.compile("duplicated?|重复"),
    "moved": re.compile("moved"),
}
_OTHER_REASONS = ("completed", "fixed", "reopened", "null", "")
_DECORATION = r"[\W\d_]*"
_EXPECTED = r"(?:expected(?![a-z])|期望|预期)"
_WHAT = r"(?:\s*(?:behaviou?r|results?|output|formula|行为|结果|表现|输出))?"
_COLON = r"[*_\s]*[:：]"
_EXPECTED_HEADING = re.compile(_DECORATION + _EXPECTED, re.IGNORECASE)
_EXPECTED_LINE = re.compile(r"[*_\s]*" + _EXPECTED + _WHAT + _COLON, re.IGNORECASE)
_ACTUAL_LINE = re.compile(r"[*_\s]*(?:actual|observed|got|实际|现状)" + _WHAT + _COLON, re.IGNORECASE)


@dataclass(frozen=True)
class Issue:
    """An issue's number and state. A closed issue that is not fixed was rejected, or continues in another."""

    number: str
    is_open: bool
    is_fixed: bool

    def __str__(self) -> str:
        return f"{'open' if self.is_open else 'closed'} issue #{self.number}"


def reason_named(words: str) -> str:
    """`not_planned` for "Won't Fix". Empty unless the words say that an issue was closed without a fix."""
    letters = re.sub(r"[\W_]+", "", words.lower())
    return next((reason for reason, pattern in _UNFIXED.items() if pattern.fullmatch(letters)), "")


def read_issue(path: str, text: str) -> Issue | None:
    """The issue that the front matter describes. None for an ordinary document."""
    front = _FRONT_MATTER.match(text)
    if front is None:
        return None
    # Not read as YAML: a title typed by hand often holds a colon.
    number, state = (_field(front, key) for key in ("issue", "state"))
    if number is None or state is None:
        return None

    def invalid(field: re.Match[str], message: str) -> InvalidProject:
        at = Location(path, text.count("\n", 0, field.start(1)) + 1)
        return InvalidProject([Problem(at, f"an issue's {message}, not `{field[1].strip()}`")])

    if state[1].lower() not in _STATES:
        raise invalid(state, "`state` is `open` or `closed`")
    reason = _field(front, "state_?reason", value=r"[^\n#]*")
    unfixed = reason and reason_named(reason[1])
    if reason and not unfixed and reason[1].lower().strip("\"'~ \t") not in _OTHER_REASONS:
        raise invalid(reason, "`state_reason` is `completed`, `not_planned`, `duplicate` or `moved`")
    is_open = _STATES[state[1].lower()]
    return Issue(number[1].removeprefix("#"), is_open, is_fixed=not (is_open or unfixed))


def _field(front: re.Match[str], key: str, value: str = r"""#?[^\s"']+""") -> re.Match[str] | None:
    pattern = re.compile(rf"""^["']?{key}["']?[^\S\n]*[:：][^\S\n]*["']?({value})""", re.MULTILINE | re.IGNORECASE)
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
        if block.shape is BlockKind.PROSE:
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
