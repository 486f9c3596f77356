"""Cut the blocks of one section into passages, and those into tokens that can be traced to the file."""

from bisect import bisect_left, bisect_right
from collections.abc import Sequence
from functools import partial
from itertools import pairwise

from checker.notation.locator import Locator, Origins
from checker.readers.prose.blocks import Block, BlockKind
from checker.readers.prose.layout.displays import with_displayed_conditions
from checker.readers.prose.layout.passages import Passage, carry_on, text_passages
from checker.readers.prose.layout.tables import table_passages
from checker.readers.prose.scanning.columns import origins_in_cells, origins_in_line
from checker.readers.prose.scanning.masking import plain_forms, readable
from checker.readers.prose.scanning.names import DocumentNames
from checker.readers.prose.scanning.stream import TokenStream
from checker.terms.location import Location

MAX_LINE_LENGTH = 100_000
_NEARBY = 100  # characters


class SectionText:
    def __init__(self, path: str, blocks: Sequence[Block]) -> None:
        self._path, self._blocks = path, blocks

    def passages(self, names: DocumentNames) -> list[Passage]:
        passages: list[Passage] = []
        last_of: dict[Block | None, Passage] = {}
        for block in self._blocks:
            lead = last_of.get(block.lead)
            is_table = block.shape is BlockKind.TABLE
            for passage in table_passages(block, lead, names) if is_table else text_passages(block, lead):
                if is_table or not passages or not carry_on(passages[-1], passage):
                    passages.append(passage)
                last_of[block] = passages[-1]
                if passage.continues and lead:
                    # A full stop in a display ends the sentence that led to it.
                    last_of[block.lead] = passages[-1]
        if not names.declared:
            return passages
        for passage, following in pairwise(passages):
            is_next = following.block.shape is BlockKind.PROSE and following.block.lead in (None, passage.block.lead)
            if is_next and passage.block.shape is not BlockKind.TABLE:
                passage.sequel = passage.sequel or readable(following.text[:_NEARBY])
        return with_displayed_conditions(passages)

    def stream(self, passage: Passage, names: DocumentNames) -> TokenStream:
        is_fenced = passage.block.shape is BlockKind.FENCE
        at, trace = Location(self._path, passage.line), partial(self._origins, passage)
        above = [*(it.text for it in passage.block.headings[-1:]), *(it.text for it in passage.block.leads[:1])]
        preface = readable(plain_forms(above[-1][-_NEARBY:])).strip("*_") if above and names.declared else ""
        return TokenStream(
            passage.text, at, names, is_fenced=is_fenced, trace=trace, preface=preface, sequel=passage.sequel
        )

    def locator(self, passage: Passage) -> Locator:
        return Locator(passage.text, Location(self._path, passage.line), partial(self._origins, passage))

    def _origins(self, passage: Passage, line: int, cleaned: str) -> Origins:
        """Trace one line of a passage to the file. A passage may have taken in the blocks that follow its own."""
        if rows := passage.block.rows:
            place = min(bisect_left(rows, line, key=lambda it: it.line), len(rows) - 1)
            if any(row.line == line for row in rows[place + 1 : place + 2]):
                return [None] * len(cleaned)  # A notebook can have a whole table on one line.
            return origins_in_cells(cleaned, rows[place], passage.cells, passage.block.markup)
        last = self._blocks[bisect_right(self._blocks, line, key=lambda it: it.line) - 1]
        return origins_in_line(cleaned, passage.block if line in passage.block.lines else last, line)
