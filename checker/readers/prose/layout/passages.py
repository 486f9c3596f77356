"""Cut blocks into passages. A passage is text that is read as one unit: a paragraph, a line of a fence, or a cell."""

from __future__ import annotations

import re
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import pairwise

from checker.readers.prose.blocks import Block, BlockKind
from checker.readers.prose.patterns import regex
from checker.readers.prose.scanning.masking import CLOSE, OPEN, clean_code, clean_math, clean_prose, plain_forms
from checker.readers.prose.wording.later_steps import is_step

_GOES_ON = regex(r"[-+*/×·÷−=≈(\[]\s*$")
_CARRIES_ON = regex(r"\s*[=≈]|[+×] (?:\d|\(|\w+(?:$| [-+*/×]))|[-−*] [\d.]+$|\s+(?:[-+*−]\s|[×·÷)\]]|/(?!/))")
_FINISHES = regex(rf"[\s{OPEN}]*[=≈]|(?:if|when|whenever|for|provided|unless) [^,:;]*\.?$")
_UPDATES = regex(r"(?:.*[:)])?\s*(\w+) *(?:= *\1\b *[-+*/]|(?:[-+*/%&|]|//|<<|>>)=|\+\+|--;?$)")
_FRACTION_BAR = regex(r"( +)[-─—]{3,}")
_BOLD_RESULT = regex(r"(?<=[=≈] )\*\*(~?\d[^*]{0,30})\*\*")
_SIDE_BY_SIDE = regex(r"\s*=[^=]+\s{3}=")  # columns of a diagram, each of which goes on from the line above
_COMMENT = regex(r"#.*|/\*.*?\*/")


@dataclass(eq=False)
class Passage:
    """Cleaned `text` that starts on `line`.

    It takes the open conditions of `lead`, and the settings of `earlier`, or else of `lead`. If it `continues` the
    lead's sentence, a full stop ends those conditions; otherwise they hold throughout.
    """

    block: Block
    text: str
    line: int
    lead: Passage | None = None
    earlier: Passage | None = None
    continues: bool = False
    skipped: str = ""  # why it is not read
    displays_condition: bool = False  # whether it ends in a condition that was a block of its own
    cells: tuple[int, ...] = ()  # in a table, the columns of its row that the text was made from
    sequel: str = ""  # the text that follows it, or a remark in its row or on its line


def text_passages(block: Block, lead: Passage | None) -> Iterator[Passage]:
    """The passages of any block but a table."""
    if block.shape is BlockKind.FENCE:
        yield from _fence_lines(block, lead)
    elif block.shape is BlockKind.MATH:
        text = OPEN + clean_math(plain_forms(block.text).replace("$", " ")) + CLOSE
        yield Passage(block, text, block.line, lead, continues=True)
    elif block.shape is not BlockKind.CODE:
        yield Passage(block, clean_prose(block.text, block.markup), block.line, lead, continues=block.is_display)


def carry_on(display: Passage, passage: Passage) -> bool:
    """Joins to a display formula the paragraph that finishes it: "when x > 0.", or "= …"."""
    gap = passage.line - display.line - display.text.count("\n")
    is_open = display.block.is_display and passage.block.directives == display.block.directives and 0 < gap <= 3
    if not is_open or passage.block.shape is BlockKind.FENCE or not _FINISHES.match(passage.text):
        return False
    display.text += "\n" * gap + passage.text
    return True


def _fence_lines(block: Block, lead: Passage | None) -> Iterator[Passage]:
    """A line takes the conditions of the lines that it is indented under."""
    above: list[tuple[int, Passage]] = []
    previous = None
    lines = list(_joined_lines(block))
    changed = {found[1]: line for line, text in lines if (found := _UPDATES.match(text))}
    altered: set[str] = set()
    for (line, text), (_, following) in pairwise([*lines, (0, "")]):
        indent = len(text) - len(text.lstrip())
        while above and above[-1][0] >= indent:
            above.pop()
        parent = above[-1][1] if above else lead
        if previous and parent is lead and re.search("[:,，时则]$", previous.text.rstrip()):
            parent = previous
        previous = Passage(block, text, line, parent, previous)
        comment = _COMMENT.search(block.written_lines[line + text.count("\n")][1])
        remark = comment[0].strip("#/* ") if comment else ""
        previous.sequel = remark if remark and is_step(remark) else following.strip()
        if changed.get(text.partition("=")[0].strip(), 0) > line:
            previous.skipped = "a later line changes the name"
        elif altered.intersection(re.findall(r"\w+", text.partition("=")[2])):
            previous.skipped = "an earlier line changes a name in it"
        elif "=" in text and (bar := _FRACTION_BAR.fullmatch(following)) and len(bar[1]) > text.rindex("="):
            previous.skipped = "it may be the top of a fraction"
        altered.update(found[1] for found in filter(None, [_UPDATES.match(text)]))
        above.append((indent, previous))
        yield previous


def _joined_lines(block: Block) -> Iterator[tuple[int, str]]:
    """Each line, with those that carry its formula on."""
    first, parts, depth = 0, list[str](), 0
    for line, written in enumerate(plain_forms(block.text).expandtabs(4).split("\n"), block.line):
        text = clean_code(_BOLD_RESULT.sub(r"  \1  ", _COMMENT.sub("", written))).rstrip()
        if parts and not (text and _belongs(parts, text, depth)):
            yield first, "\n".join(parts)
            parts, depth = [], 0
        if text:
            first = first if parts else line
            parts.append(text)
            depth += text.count("(") - text.count(")")
    if parts:
        yield first, "\n".join(parts)


def _belongs(parts: list[str], text: str, depth: int) -> bool:
    if "=" not in parts[-1] and _SIDE_BY_SIDE.match(text):
        return False
    if re.match(r"\s*[=≈](?![=>])", text) or (" if " in parts[-1] and re.match(r"\s*else [^:=]+$", text)):
        return True
    if "=" in re.sub("[<>=!]=", "", text) or not re.search("[=≈]", parts[0]) or re.match(r"\s*[-=]{3}", text):
        return False
    return bool(depth > 0 or _GOES_ON.search(parts[-1]) or _CARRIES_ON.match(text))
