"""Take the comments out of a document's fences, so that their sums can be read. The code around them is not."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import replace

from checker.readers.prose.blocks import Block, BlockKind
from checker.readers.prose.patterns import regex
from checker.readers.prose.statements.sums import may_hold_sum

# Between two operands, `//` divides.
_COMMENT = regex(r"(?:^|\s)#+ |(?:^\s*|[;{},]\s*|\s\s)//+ |(?:^|\s\s|[;,] )(?:--|/\*+) |^\s*\* ")
_HASH = regex(r"(?:^|\s)#+ ")
_CODE = regex(r"==|[;{]\s*$|\b(?:assert|print|return)\b")


def listing_comments(blocks: Iterable[Block]) -> Iterator[Block]:
    """A plain fence for each listing that has such comments, with all else blanked out. Columns are kept."""
    for block in blocks:
        if block.shape in (BlockKind.CODE, BlockKind.FENCE) and may_hold_sum(block.text):
            marker = _COMMENT if block.shape is BlockKind.CODE else _HASH
            text = "\n".join(_comment_of(line, marker) for line in block.text.split("\n"))
            if may_hold_sum(text):
                yield replace(block, shape=BlockKind.FENCE, text=text, lead=None)


def _comment_of(line: str, marker: re.Pattern[str]) -> str:
    found = marker.search(line)
    if not found or line.count('"', 0, found.start()) % 2 or _CODE.search(line, found.end()):
        return " " * len(line)
    return " " * found.end() + line[found.end() :].replace("*/", "  ")
