"""Read a document that stands inside another file, as Markdown does in a notebook and a docstring in a program.

The inner text is parsed by itself. Its blocks are then moved to the lines and columns that it has in the outer file.
"""

from collections.abc import Callable, Sequence
from dataclasses import replace

from checker.readers.code.comments import SourceLine
from checker.readers.prose.blocks import Block, BlockKind, Row
from checker.readers.prose.source_map import Anchor, Position, SourceMap


def embedded_blocks(lines: Sequence[SourceLine], adapter: Callable[[str], Sequence[Block]]) -> list[Block]:
    def line_of(inner: int) -> int:
        return lines[min(inner, len(lines)) - 1].line

    blocks: list[Block] = []
    moved: dict[Block | None, Block] = {}
    for block in adapter("\n".join(line.text for line in lines)):
        moved[block] = replace(
            block,
            line=line_of(block.line),
            source=_mapped(block.text, block.source, lines),
            rows=[_moved_row(row, line_of(row.line), lines) for row in block.rows],
            headings=tuple(it._replace(line=line_of(it.line)) for it in block.headings),
            directives=tuple(it._replace(line=line_of(it.line)) for it in block.directives),
            lead=moved.get(block.lead),
        )
        breaks = block.text.rstrip("\n").count("\n")
        is_folded = line_of(block.line + breaks) - line_of(block.line) < breaks
        blocks += _on_one_line(moved[block]) if is_folded else [moved[block]]
    return blocks


def _moved_row(row: Row, line: int, lines: Sequence[SourceLine]) -> Row:
    return Row(line, row.cells, tuple(_mapped(*cell, lines) for cell in zip(row.cells, row.sources, strict=True)))


def _mapped(text: str, inner: SourceMap, lines: Sequence[SourceLine]) -> SourceMap:
    anchors: list[Anchor] = []
    for offset in range(len(text) or 1):
        number, column = inner.position(offset)
        line = lines[min(number, len(lines)) - 1]
        if anchors and column >= len(line.columns):
            continue
        position = Position(line.line, line.columns[column] if column < len(line.columns) else 0)
        if not anchors or position != SourceMap((anchors[-1],)).position(offset):
            anchors.append(Anchor(offset, position))
    return SourceMap(tuple(anchors))


def _on_one_line(block: Block) -> list[Block]:
    """For text whose line ends are escapes, as in a notebook cell that is one JSON string."""
    if block.shape is not BlockKind.FENCE:
        block.text = block.text.replace("\n", " ")
        return [block]
    parts, offset = [], 0
    for text in block.text.split("\n"):
        parts.append(replace(block, text=text, source=block.source.shifted(-offset)))
        offset += len(text) + 1
    return parts
