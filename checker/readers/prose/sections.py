"""Match the section that a `docs` entry names, as in `design.md#tiling`, against a document's headings."""

import re
import unicodedata
from collections.abc import Iterable, Iterator, Sequence
from itertools import groupby

from checker.design.declarations import DocumentEntry
from checker.readers.prose.blocks import Block, BlockKind


def covered_sections(
    blocks: Iterable[Block], entries: Sequence[DocumentEntry]
) -> Iterator[tuple[list[Block], list[DocumentEntry]]]:
    """The blocks from each heading to the next, with the entries that cover them, if any does."""
    for headings, group in groupby(blocks, key=lambda block: block.headings):
        covering = [
            entry
            for entry in entries
            if entry.section is None or any(names_heading(entry.section, heading.text) for heading in headings)
        ]
        if covering:
            yield list(group), covering


def heading_texts(blocks: Iterable[Block]) -> list[str]:
    return [block.text for block in blocks if block.shape is BlockKind.HEADING]


def slug(heading: str) -> str:
    """The anchor that GitHub gives a heading."""
    text = re.sub(r"\[([^\]]*)\]\([^)]*\)", r"\1", unicodedata.normalize("NFKC", heading))
    return re.sub(r"\s", "-", re.sub(r"[^\w\s-]", "", text.strip().lower()))


def names_heading(wanted: str, heading: str) -> bool:
    """Whether `wanted` is the heading's text or its anchor."""
    return wanted.strip() == heading or slug(wanted) == slug(heading) != ""
