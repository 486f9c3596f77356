"""A document as a flat list of blocks, each with its lines, its headings and the directives that apply to it."""

from __future__ import annotations

import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from enum import Enum, auto
from typing import NamedTuple

from markdown_it.token import Token

from checker.readers.prose.sections import Heading, block_tokens, headings_of

MAX_DISPLAY_LINES = 200

_MATH_TAGS = frozenset({"math", "latex", "tex", "katex", "mathjax"})
_PLAIN_TAGS = frozenset(
    {"", "text", "txt", "plain", "plaintext", "none", "nohighlight", "formula", "formulas", "equation", "pseudo"}
    | {"pseudocode", "公式", "markdown", "md", "asciimath", "ascii", "unicode", "raw", "calc", "algorithm", "eq"}
    | {"eqn", "equations", "maths", "spec", "pseudo-code", "plain-text", "文本", "伪代码"}
)
_NO_PROGRAM_HAS = re.compile("[×·÷⌈⌊]")
_QUOTED_IN_PROGRAM = re.compile(r'#.*|(?:^|;)[ \t]*(?://|/?\*).*|"[^"\n]*"', re.MULTILINE)
_DIRECTIVE = re.compile(r"<!--\s*specproof\s*[:：]\s*(.*?)\s*-->", re.DOTALL | re.IGNORECASE)
_CONTAINERS = frozenset({"bullet_list", "ordered_list", "blockquote"})
# Put before a line of a display formula, so that a leading `+` or `=` starts no list and ends no heading.
GLUE = "\u2060"


class BlockKind(Enum):
    PROSE = auto()
    HEADING = auto()
    FENCE = auto()
    MATH = auto()
    TABLE = auto()
    CODE = auto()  # a fence that is not read


class Directive(NamedTuple):
    text: str
    line: int

    @property
    def verb(self) -> str:
        return re.split(r"\W", self.text.lower(), maxsplit=1)[0]


class Row(NamedTuple):
    line: int
    cells: tuple[str, ...]


@dataclass(eq=False)
class Block:
    """`text` starts on `line`. `lead` is the paragraph before the block's list, table, quote or fence.

    `group` is the same for all the blocks of one outermost list or quote.
    """

    shape: BlockKind
    line: int
    text: str = ""
    rows: list[Row] = field(default_factory=list)
    headings: tuple[Heading, ...] = ()
    directives: tuple[Directive, ...] = ()
    lead: Block | None = None
    group: int = 0

    @property
    def lines(self) -> range:
        return range(self.line, 1 + (self.rows[-1].line if self.rows else self.line + self.text.count("\n")))

    @property
    def leads(self) -> list[Block]:
        """Its lead, the lead of that, and so on."""
        return [self.lead, *self.lead.leads] if self.lead else []

    @property
    def is_display(self) -> bool:
        return self.shape is BlockKind.MATH or (self.shape is BlockKind.PROSE and self.text.startswith(("$$", "\\[")))


def read_blocks(text: str) -> list[Block]:
    tokens = block_tokens(_glue_displays(text))
    return list(_Walk(tokens).blocks())


def _glue_displays(text: str) -> str:
    """Keep each display formula of several lines in one paragraph."""
    lines = text.split("\n")
    opened: int | None = None
    for count, line in enumerate(lines):
        if opened is not None and (count - opened > MAX_DISPLAY_LINES or re.match(r"\s*(```|~~~|#+ )", line)):
            opened = None
        marks = re.sub(r"`[^`]*`", "", line).count("$$") + (line.strip() in ("\\[", "\\]"))
        if marks % 2 and opened is None:
            opened = count
        elif marks % 2 and opened is not None:
            quoted = r"^[>\s]*" if lines[opened].lstrip().startswith(">") else r"^\s*"
            for inner in range(opened + 1, count + 1):
                lines[inner] = re.sub(quoted, lambda margin: margin[0] + GLUE, lines[inner], count=1)
            opened = None
    return "\n".join(lines)


class _Walk:
    def __init__(self, tokens: list[Token]) -> None:
        self._tokens = tokens
        self._upcoming = iter(headings_of(tokens))
        self._headings: tuple[Heading, ...] = ()
        self._waiting: list[Directive] = []
        self._active: list[tuple[Directive, int]] = []  # each with the last line that it covers
        self._group = 0
        self._paragraph: Block | None = None
        self._leads: list[Block | None] = []

    def blocks(self) -> Iterator[Block]:
        for count, token in enumerate(self._tokens):
            self._group += token.level == 0
            self._follow_nesting(token)
            if token.map is None or token.type == "inline":
                continue
            if token.type != "html_block":
                self._start_directives(token.map[1])
            block = self._block(token, count, token.map[0] + 1)
            if block is not None:
                yield self._placed(block)

    def _follow_nesting(self, token: Token) -> None:
        name = token.type.rpartition("_")[0]
        if name in _CONTAINERS:
            if token.nesting > 0:
                self._leads.append(self._paragraph)
            else:
                self._leads.pop()
                self._paragraph = None
        elif token.type == "list_item_open":
            self._paragraph = self._leads[-1]
        elif token.type in ("heading_open", "hr"):
            self._paragraph = None

    def _start_directives(self, last_line: int) -> None:
        self._active += [(directive, last_line) for directive in self._waiting]
        self._waiting = []

    def _block(self, token: Token, count: int, line: int) -> Block | None:
        match token.type:
            case "heading_open":
                heading = next(self._upcoming)
                self._headings = (*(above for above in self._headings if above.level < heading.level), heading)
                return Block(BlockKind.HEADING, line, heading.text)
            case "paragraph_open":
                return self._prose(self._tokens[count + 1].content, line)
            case "html_block":
                return self._html(token.content, line)
            case "fence":
                return Block(_fence_shape(token), line + 1, token.content)
            case "code_block":
                return Block(BlockKind.FENCE, line, token.content)
            case "table_open":
                return Block(BlockKind.TABLE, line, rows=list(self._rows(count)))
        return None

    def _prose(self, text: str, line: int) -> Block:
        """A directive inside a paragraph is about that paragraph, if it states anything."""
        self._waiting += _directives(text, line)
        if re.search("[=＝≈≤≥]", _DIRECTIVE.sub("", text)):
            self._start_directives(line)
        return Block(BlockKind.PROSE, line, text)

    def _html(self, text: str, line: int) -> Block | None:
        self._waiting += _directives(text, line)
        if not re.sub(r"(?s)<!--.*?(-->|\Z)|</?\w[^<>]*>", "", text).strip():
            return None
        self._start_directives(line)
        is_code = re.match(r"\s*<(script|style|pre)\b", text, re.IGNORECASE)
        return Block(BlockKind.CODE if is_code else BlockKind.PROSE, line, text.strip())

    def _rows(self, start: int) -> Iterator[Row]:
        line, cells = 0, list[str]()
        for count in range(start, len(self._tokens)):
            token = self._tokens[count]
            if token.type == "table_close":
                return
            if token.type == "tr_open" and token.map:
                line, cells = token.map[0] + 1, []
            elif token.type == "inline":
                cells.append(token.content)
            elif token.type == "tr_close":
                yield Row(line, tuple(cells))

    def _placed(self, block: Block) -> Block:
        self._active = [(directive, last) for directive, last in self._active if last >= block.line]
        block.directives = tuple(directive for directive, _ in self._active)
        block.headings = self._headings
        block.group = self._group
        if block.shape is BlockKind.PROSE and not block.is_display:
            block.lead = self._leads[-1] if self._leads else None
            self._paragraph = block
        elif block.shape is not BlockKind.HEADING:
            block.lead = self._paragraph
        return block


def _directives(text: str, line: int) -> list[Directive]:
    outside_code = re.sub(r"`[^`\n]*<!--[^`\n]*`", "", text)
    found = _DIRECTIVE.finditer(outside_code)
    return [Directive(match[1], line + outside_code.count("\n", 0, match.start())) for match in found]


def _fence_shape(token: Token) -> BlockKind:
    tag = next(iter(re.findall(r"[\w+#-]+", token.info.lower())), "")
    if tag in _MATH_TAGS:
        return BlockKind.MATH
    if tag in _PLAIN_TAGS:
        return BlockKind.FENCE
    return BlockKind.FENCE if _NO_PROGRAM_HAS.search(_QUOTED_IN_PROGRAM.sub("", token.content)) else BlockKind.CODE
