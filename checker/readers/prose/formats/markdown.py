"""Turn Markdown into blocks: CommonMark, with GitHub's tables, front matter and display formulas."""

import re
from collections.abc import Iterator

from markdown_it import MarkdownIt
from markdown_it.token import Token
from mdit_py_plugins.front_matter import front_matter_plugin

from checker.readers.prose.blocks import Block, BlockKind, Directive, Heading, Row
from checker.readers.prose.formats.markdown_inline import MARKDOWN
from checker.readers.prose.formats.own_report import is_own_report
from checker.readers.prose.patterns import regex
from checker.readers.prose.source_map import Anchor, Position, SourceMap, map_lines

MAX_DISPLAY_LINES = 200

# Inline markup is left as written, because `a*b*c` is a product here.
_PARSER = MarkdownIt("commonmark").enable("table").disable("inline").use(front_matter_plugin)
_MATH_TAGS = frozenset({"math", "latex", "tex", "katex", "mathjax"})
_PLAIN_TAGS = frozenset(
    {"", "text", "txt", "plain", "plaintext", "none", "nohighlight", "formula", "formulas", "equation", "pseudo"}
    | {"pseudocode", "公式", "markdown", "md", "asciimath", "ascii", "unicode", "raw", "calc", "algorithm", "eq"}
    | {"eqn", "equations", "maths", "spec", "pseudo-code", "plain-text", "文本", "伪代码"}
)
_NO_PROGRAM_HAS = regex("[×·÷⌈⌊]")
_QUOTED_IN_PROGRAM = regex(r'#.*|(?:^|;)[ \t]*(?://|/?\*).*|"[^"\n]*"', re.MULTILINE)
_DIRECTIVE = regex(r"<!--\s*specproof\s*[:：]\s*(.*?)\s*-->", re.DOTALL | re.IGNORECASE)
_CONTAINERS = frozenset({"bullet_list", "ordered_list", "blockquote"})
# Put before a line of a display formula, so that a leading `+` or `=` starts no list and ends no heading.
_GLUE = "\ufdd0"  # a noncharacter, which no document holds
_OPEN_FORMULA = regex(r"(?:=[^=]{0,200}[-+*/×·]|\w [<>≤≥] )[^=]{0,80}[A-Za-z\d)⌉⌋][`$]? *$")
_TERM = regex(
    r"(?P<item>(?P<margin>[> ]*)[-+*] )"
    r"(?:(?<=\+ )(?:[`$]\d[^=`$]*[`$]\.?|\d+ ?(?:B|bytes|字节)(?: of| for| for the)? ?[^\s=:]+)|"
    r"[(⌈⌊]*[\w.]+(?:[)⌉⌋]*(?: ?[-+*/×·] ?|\(|, )[(⌈⌊]*[\w.]+)*"
    r"[)⌉⌋]*(?: B| bytes)?[.,;]? *)",
    re.ASCII,
)


def markdown_blocks(text: str) -> list[Block]:
    """The blocks of a Markdown text. A report that specproof wrote has none."""
    if is_own_report(text):
        return []
    # The parser makes the same two changes, and its output is searched for in these lines.
    lines = re.split(r"\r\n?|\n", text.replace("\0", "\ufffd"))
    return list(_Walk(_PARSER.parse(_glue_footnotes(_glue_displays(_glue_terms(lines)))), lines).blocks())


def _glue_footnotes(text: str) -> str:
    """CommonMark takes a footnote of one word for the target of a link, and drops it."""
    return re.sub(r"(?m)^(?=\[\^[\w-]+\]:)", _GLUE, text)


def _glue_terms(written: list[str]) -> list[str]:
    """Keep with its formula a wrapped line such as `+ 64`, which CommonMark takes for a list."""
    lines, is_open = list(written), False
    for count, (above, line, below) in enumerate(zip(written, written[1:], [*written[2:], ""], strict=False), 1):
        term = _TERM.fullmatch(line)
        if term is None:
            is_open = False
            continue
        is_open = is_open or (bool(_OPEN_FORMULA.search(above)) and not above.startswith(term["item"]))
        if is_open and below.startswith(term["item"]):
            # Several bare names are a list.
            is_open = term["item"].endswith("+ ") and bool(_TERM.fullmatch(below)) and not line[2:].isidentifier()
        if is_open:
            lines[count] = term["margin"] + _GLUE + line[term.end("margin") :]
    return lines


def _glue_displays(written: list[str]) -> str:
    """Keep each display formula of several lines in one paragraph."""
    lines = list(written)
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
                lines[inner] = re.sub(quoted, lambda margin: margin[0] + _GLUE, lines[inner], count=1)
            opened = None
    return "\n".join(lines)


class _Walk:
    """One pass over the parser's tokens, which tracks the open headings, lists and directives."""

    def __init__(self, tokens: list[Token], lines: list[str]) -> None:
        self._tokens, self._lines = tokens, lines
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
                heading = Heading(self._tokens[count + 1].content.replace(_GLUE, ""), int(token.tag[1]), line)
                self._headings = (*(above for above in self._headings if above.level < heading.level), heading)
                return self._new(BlockKind.HEADING, line, heading.text)
            case "paragraph_open":
                return self._prose(self._tokens[count + 1].content, line)
            case "html_block":
                return self._html(token.content, line)
            case "fence":
                return self._new(_fence_shape(token), line + 1, token.content)
            case "code_block":
                return self._new(BlockKind.FENCE, line, token.content)
            case "table_open":
                table = self._new(BlockKind.TABLE, line, "")
                table.rows += self._rows(count)
                return table
        return None

    def _new(self, shape: BlockKind, line: int, glued: str) -> Block:
        is_display = shape is BlockKind.MATH or (shape is BlockKind.PROSE and glued.startswith(("$$", "\\[")))
        text = glued.replace(_GLUE, "")
        return Block(shape, line, text, MARKDOWN, map_lines(text, self._lines, line), is_display=is_display)

    def _prose(self, text: str, line: int) -> Block:
        """A directive inside a paragraph applies to it if it holds a relation, and otherwise to the next block."""
        self._waiting += _directives(text, line)
        if re.search("[=＝≈≤≥]", _DIRECTIVE.sub("", text)):
            self._start_directives(line)
        return self._new(BlockKind.PROSE, line, text)

    def _html(self, text: str, line: int) -> Block | None:
        self._waiting += _directives(text, line)
        if not re.sub(r"(?s)<!--.*?(-->|\Z)|</?\w[^<>]*>", "", text).strip():
            return None
        self._start_directives(line)
        is_code = re.match(r"\s*<(script|style|pre)\b", text, re.IGNORECASE)
        return self._new(BlockKind.CODE if is_code else BlockKind.PROSE, line, text.strip())

    def _rows(self, start: int) -> Iterator[Row]:
        line, cells = 0, list[str]()
        for count in range(start, len(self._tokens)):
            token = self._tokens[count]
            if token.type == "table_close":
                return
            if token.type == "tr_open" and token.map:
                line, cells = token.map[0] + 1, []
            elif token.type == "inline":
                cells.append(token.content.replace(_GLUE, ""))
            elif token.type == "tr_close":
                yield Row(line, tuple(cells), tuple(_map_cells(cells, self._lines[line - 1], line)))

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


def _map_cells(cells: list[str], written: str, line: int) -> Iterator[SourceMap]:
    """Find each cell in its row. The parser has dropped the backslash of each `\\|`."""
    column = 0
    for cell in cells:
        anchors, offset = [], 0
        for part in re.split(r"(?=\|)", cell):
            column = max(column, written.find(part, column))
            anchors.append(Anchor(offset, Position(line, column)))
            offset, column = offset + len(part), column + len(part)
        yield SourceMap(tuple(anchors))


def _directives(text: str, line: int) -> list[Directive]:
    outside_code = re.sub(r"`[^`\n]*<!--[^`\n]*`", "", text)
    found = _DIRECTIVE.finditer(outside_code)
    return [Directive(match[1], line + outside_code.count("\n", 0, match.start())) for match in found]


def _fence_shape(token: Token) -> BlockKind:
    """A fence tagged with a programming language is read only if it holds signs that no program has, such as `×`."""
    tag = next(iter(re.findall(r"[\w+#-]+", token.info.lower())), "")
    if tag in _MATH_TAGS:
        return BlockKind.MATH
    if tag in _PLAIN_TAGS:
        return BlockKind.FENCE
    return BlockKind.FENCE if _NO_PROGRAM_HAS.search(_QUOTED_IN_PROGRAM.sub("", token.content)) else BlockKind.CODE
