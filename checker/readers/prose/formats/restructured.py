"""Turn reStructuredText into blocks, with docutils. No directive reads another file or an address.

docutils keeps no columns, and its line numbers are often those of the enclosing directive. So each node's text is
looked for in the file, from where the node before it ended.
"""

import re
import textwrap
from collections.abc import Iterator

from docutils import nodes
from docutils.frontend import get_default_settings
from docutils.parsers.rst import Parser
from docutils.utils import new_document

from checker.readers.prose.blocks import Block, BlockKind, Directive, Heading, Markup, Row
from checker.readers.prose.formats.markdown_inline import MARKDOWN
from checker.readers.prose.patterns import regex
from checker.readers.prose.source_map import Anchor, Position, SourceMap

_SETTINGS = {
    "file_insertion_enabled": False,
    "raw_enabled": False,
    "report_level": 5,
    "halt_level": 5,
    "warning_stream": False,
    "syntax_highlight": "none",
    "line_length_limit": 2**31,
    "tab_width": 4,
}
_DIRECTIVE = regex(r"\s*\.\. +([\w:-]+) *::(.*)")
_OPTION = regex(r"\s*:[\w-]+:(?: .*)?")
_HOLDS_NO_PROSE = regex(
    r"code|doctest|^test|ipython|jupyter|plot|graph|mermaid|uml|include|toctree|^auto|^raw$|command|program|image|table"
)
_PLAIN_LANGUAGES = frozenset({"text", "none", "plain"})
_IS_PROGRAM = regex(r"(?m)^\s*(?:>>> |\$ |(?:import|from|def|class|assert|return|print)\b|#include|.*[;{]$)")
_TO_SPECPROOF = regex(r"specproof\s*[:：]\s*(.*)", re.DOTALL | re.IGNORECASE)
_REFERENCE = regex(r":(?!math:|code:|literal:|su[bp]:)[\w:.-]+:`[^`]*`|`[^`]*`__?(?!\w)|\[[\w#*]+\]_")
_SCRIPT = regex(r"(?:\\ )?:su([bp]):`([^`\n]*)`")
_ROLE = regex(r":(?:math|code|literal):(?=`)")


def _drop_hidden(text: str) -> str:
    text = _REFERENCE.sub(lambda match: " " + "\n" * match[0].count("\n"), _SCRIPT.sub(_script, text))
    return _ROLE.sub("", re.sub(r":math:`([^`]+)`", r"$`\1`$", text))


def _script(match: re.Match[str]) -> str:
    return f"{'_' if match[1] == 'b' else '^'}{{{match[2]}}}"


# Once its roles are respelled, the inline syntax is Markdown's.
RESTRUCTURED = Markup(
    _drop_hidden,
    MARKDOWN.spans,
    MARKDOWN.drop_formatting,
    rewrites=((_SCRIPT, lambda it: _SCRIPT.sub(_script, it)), (_REFERENCE, lambda _: " "), (_ROLE, lambda _: " ")),
)


def restructured_blocks(text: str) -> list[Block]:
    return list(_Walk(text.split("\n")).blocks(_parse(text), None))


def _parse(text: str) -> nodes.document:
    settings = get_default_settings(Parser)
    vars(settings).update(_SETTINGS)
    document = new_document("", settings)
    Parser().parse(text, document)
    return document


class _Walk:
    def __init__(self, lines: list[str]) -> None:
        self._lines = lines
        self._next = Position(1, 0)  # where the search for the next node starts
        self._headings: tuple[Heading, ...] = ()
        self._directives: tuple[Directive, ...] = ()
        self._level = self._group = 0

    def blocks(self, parent: nodes.Element, lead: Block | None) -> Iterator[Block]:
        """The blocks inside a node. `lead` is the paragraph that introduces it."""
        is_section = isinstance(parent, nodes.document | nodes.section)
        self._level += isinstance(parent, nodes.section)
        paragraph, inherited = lead, self._directives
        for node in parent.children:
            self._group += is_section
            if isinstance(node, nodes.comment):
                self._comment(node)
            elif isinstance(node, nodes.Element):
                for block in self._blocks_of(node, lead if isinstance(node, nodes.paragraph) else paragraph):
                    paragraph = block if isinstance(node, nodes.paragraph) else paragraph
                    yield block
                self._directives = inherited
        self._level -= isinstance(parent, nodes.section)

    def _comment(self, node: nodes.comment) -> None:
        line = self._find(node.astext()).anchors[0].position.line
        if match := _TO_SPECPROOF.match(node.astext()):
            self._directives += (Directive(" ".join(match[1].split()), line),)

    def _blocks_of(self, node: nodes.Element, lead: Block | None) -> Iterator[Block]:
        text = node.astext() if isinstance(node, nodes.FixedTextElement) else node.rawsource
        match node:
            case nodes.system_message():
                yield from self._unknown_directive(node, lead)
            case nodes.title() if isinstance(node.parent, nodes.section):
                block = self._new(BlockKind.HEADING, text, None)
                above = (it for it in self._headings if it.level < self._level)
                block.headings = self._headings = (*above, Heading(text, self._level, block.line))
                yield block
            case nodes.math_block():
                yield self._new(BlockKind.MATH, text, lead)
            case nodes.literal_block():
                classes = set(node["classes"])
                is_plain = classes & _PLAIN_LANGUAGES if "code" in classes else not _IS_PROGRAM.search(text)
                yield self._new(BlockKind.FENCE if is_plain else BlockKind.CODE, text, lead)
            case nodes.FixedTextElement():
                yield self._new(BlockKind.CODE, text, lead)
            case nodes.table():
                yield self._table(node, lead)
            case nodes.paragraph() | nodes.term() | nodes.line() | nodes.caption() if text.strip():
                yield self._new(BlockKind.PROSE, text.removesuffix(":") if text.endswith("::") else text, lead)
            case _ if not isinstance(node, nodes.TextElement):
                yield from self.blocks(node, lead)

    def _unknown_directive(self, message: nodes.system_message, lead: Block | None) -> Iterator[Block]:
        """Sphinx has directives and options that docutils refuses. It then quotes the directive in a message."""
        quoted = next((it.astext() for it in message.findall(nodes.literal_block)), "")
        first, *rest = quoted.split("\n")
        if not (directive := _DIRECTIVE.match(first)):
            return
        while rest and _OPTION.fullmatch(rest[0]):
            del rest[0]
        name, argument, body = directive[1], directive[2].strip(), textwrap.dedent("\n".join(rest)).strip("\n")
        if name == "math":
            yield self._new(BlockKind.MATH, body or argument, lead)
        elif _HOLDS_NO_PROSE.search(name):
            yield self._new(BlockKind.FENCE if argument in _PLAIN_LANGUAGES else BlockKind.CODE, body, lead)
        else:
            yield from self.blocks(_parse(body), lead)

    def _table(self, table: nodes.table, lead: Block | None) -> Block:
        rows = []
        for row in table.findall(nodes.row):
            cells = ["\n".join(it.rawsource for it in entry.findall(nodes.paragraph)) for entry in row.children]
            sources = [self._find(cell, wrapped=True) for cell in cells]
            placed = (it.anchors[0].position.line for it, cell in zip(sources, cells, strict=True) if cell)
            line = next(placed, self._next.line)
            rows.append(Row(line, tuple(cell.replace("\n", " ") for cell in cells), tuple(sources)))
        block = self._new(BlockKind.TABLE, "", lead)
        block.rows, block.line = rows, rows[0].line if rows else block.line
        return block

    def _new(self, shape: BlockKind, text: str, lead: Block | None) -> Block:
        source = self._find(text)
        line, is_display = source.anchors[0].position.line, shape is BlockKind.MATH
        return Block(
            shape, line, text, RESTRUCTURED, source, [], self._headings, self._directives, lead, self._group, is_display
        )

    def _find(self, text: str, *, wrapped: bool = False) -> SourceMap:
        """Find the text's lines, in order. Those of a `wrapped` cell share their lines with the cells after it."""
        anchors, offset, start = [], 0, self._next
        for part in text.split("\n"):
            if content := part.strip():
                found = self._search(content, start)
                anchors.append(Anchor(offset + len(part) - len(part.lstrip()), found or start))
                start = Position(found.line, found.column + len(content)) if found else start
                self._next = self._next if wrapped and len(anchors) > 1 else start
            offset += len(part) + 1
        return SourceMap(tuple(anchors) or (Anchor(0, start),))

    def _search(self, content: str, start: Position) -> Position | None:
        first_word = content.split()[0]
        for line in range(start.line, len(self._lines) + 1):
            written, begin = self._lines[line - 1], start.column if line == start.line else 0
            # docutils has turned tabs into spaces.
            column = written.find(first_word if "\t" in written.strip() else content, begin)
            if column >= 0 and not _is_markup(written, column):
                return Position(line, column)
        return None


def _is_markup(line: str, column: int) -> bool:
    """Whether the column is in a directive's name, or in an option with a number, such as `:header-rows: 1`."""
    directive = _DIRECTIVE.match(line)
    return column < directive.start(2) if directive else bool(re.fullmatch(r"\s+:[a-z-]+: [\d ,]+", line))
