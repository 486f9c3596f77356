"""Add to the statements of one section the sums that this package finds in its blocks."""

import re
from collections.abc import Iterator, Sequence
from functools import cache
from itertools import zip_longest

from checker.design.declarations import Design, DocumentEntry
from checker.readers.prose.arithmetic.changes import MAY_HOLD_CHANGE, changes
from checker.readers.prose.arithmetic.columns import derived_cells
from checker.readers.prose.arithmetic.grid import grid_of
from checker.readers.prose.arithmetic.labelled import labelled_sums
from checker.readers.prose.arithmetic.totals import totals
from checker.readers.prose.blocks import Block, BlockKind
from checker.readers.prose.layout.html_tables import html_tables
from checker.readers.prose.patterns import regex
from checker.readers.prose.scanning.names import DocumentNames
from checker.readers.prose.section_text import MAX_LINE_LENGTH, SectionText
from checker.readers.prose.statement import Form, Statement
from checker.readers.prose.statements.sums import may_hold_sum
from checker.terms.location import Span

_HAS_DIGIT = regex(r"\d")
_HAS_OPERATOR = regex(r"[-+*/×·÷−xX乘除加减]|times|cdot|frac|div|plus|minus")


def with_arithmetic(
    stated: Sequence[Statement], blocks: Sequence[Block], entries: Sequence[DocumentEntry]
) -> list[Statement]:
    """A figure that one of the `stated` statements gives is checked there, unless that is a sum with a caveat."""
    path, ignored = entries[0].path, [text for entry in entries for text in entry.ignore]
    taken = {place for it in stated if _is_checked(it) for place in _places(it)}
    found, own = [], set(blocks)
    for block, following in (*zip_longest(blocks, blocks[1:]), *((it, None) for it in html_tables(blocks))):
        if any(directive.verb == "ignore" for directive in block.directives):
            continue
        lines = {row.line: " | ".join(row.cells) for row in block.rows} if ignored else {}
        for statement in (*(_in_passages(path, block) if block in own else ()), *_in_table(path, block, following)):
            line = statement.at.line
            written = (lines.get(line) or block.written_lines.get(line, (0, ""))[1]) if ignored else ""
            if _places(statement)[0] not in taken and not any(text in written for text in ignored):
                taken.update(_places(statement))
                found.append(statement)
    caveats = {place: it.caveat for it in found for place in _places(it)}

    def is_replaced(it: Statement) -> bool:
        return it.form is Form.SUM and all(at in caveats and (it.caveat or not caveats[at]) for at in _places(it))

    return [*(it for it in stated if not is_replaced(it)), *found]


def _is_checked(statement: Statement) -> bool:
    if statement.form is Form.SUM:
        # Two lone figures may be only the end of a labelled sum.
        return not statement.caveat and bool(_HAS_OPERATOR.search(statement.text))
    return statement.form in (Form.EQUATION, Form.INEQUALITY)


def _places(statement: Statement) -> list[tuple[int, int | str]]:
    """Where its results start. One with no columns is known by its digits."""
    return [
        (term.at.line, term.at.start if isinstance(term.at, Span) else re.sub(r"\D", "", term.text))
        for _, term in statement.links
    ]


@cache
def _no_names() -> DocumentNames:
    """These sums mean the same under any design."""
    return DocumentNames(Design(""))


def _in_passages(path: str, block: Block) -> Iterator[Statement]:
    written = block.text or "\n".join(" = ".join(row.cells) for row in block.rows)
    if not (may_hold_sum(written) or MAY_HOLD_CHANGE.search(written)):
        return
    text = SectionText(path, [block])
    for passage in text.passages(_no_names()):
        if len(passage.text) > MAX_LINE_LENGTH:
            continue
        if MAY_HOLD_CHANGE.search(passage.text):
            yield from changes(passage.text, text.locator(passage).span)
        if may_hold_sum(passage.text) and _HAS_OPERATOR.search(passage.text):
            yield from labelled_sums(text.stream(passage, _no_names()))


def _in_table(path: str, table: Block, following: Block | None) -> Iterator[Statement]:
    if not any(_HAS_DIGIT.search(cell) for row in table.rows[1:] for cell in row.cells):
        return
    introduction = " ".join([*(it.text for it in table.headings[-1:]), table.lead.text if table.lead else ""])
    remark = following.text if following and following.shape is BlockKind.PROSE else ""
    grid = grid_of(path, table)
    views = (grid, grid.turned())
    found = [it for view in views for it in (*totals(view, introduction, remark), *derived_cells(view))]
    # A figure may be a total and also follow a column's rule. Only its first statement is kept.
    yield from sorted(found, key=lambda it: bool(it.caveat))
