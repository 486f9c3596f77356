"""Match the section that a `docs` entry names, as in `design.md#tiling`, against a document's headings."""

import re
import unicodedata
from collections.abc import Iterable

from checker.readers.prose.blocks import Block, BlockKind


def heading_texts(blocks: Iterable[Block]) -> list[str]:
    return [block.text for block in blocks if block.shape is BlockKind.HEADING]


def slug(heading: str) -> str:
    """The anchor that GitHub gives a heading."""
    text = re.sub(r"\[([^\]]*)\]\([^)]*\)", r"\1", unicodedata.normalize("NFKC", heading))
    return re.sub(r"\s", "-", re.sub(r"[^\w\s-]", "", text.strip().lower()))


def names_heading(wanted: str, heading: str) -> bool:
    """Whether `wanted` is the heading's text or its anchor."""
    return wanted.strip() == heading or slug(wanted) == slug(heading) != ""
