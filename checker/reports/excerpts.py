"""Quote a line of a user's file, split around the span that a finding points at."""

from typing import NamedTuple

from checker.design.findings import Side
from checker.reports.harmless import harmless
from checker.reports.wording import MAX_LINE_SHOWN, excerpt
from checker.terms.location import Span

_CONTEXT = 60  # characters kept before a span that is far along a long line


class Excerpt(NamedTuple):
    """The quoted line is `before + marked + after`. `marked` is empty if there is nothing to point at."""

    before: str
    marked: str = ""
    after: str = ""

    @property
    def text(self) -> str:
        return "".join(self)

    @property
    def carets(self) -> str:
        """The line to print under the text, as a terminal shows it after `harmless`."""
        start, end = (_width(harmless(text)) for text in (self.before, self.before + self.marked))
        return " " * start + "^" * max(end - start, 1) if self.marked else ""


def marked_excerpt(side: Side) -> Excerpt:
    """The side's line without its indentation. A long line is shortened so that the span stays in view."""
    at, line = side.at, side.source.rstrip()
    if not isinstance(at, Span):
        return Excerpt(excerpt(line))
    before, marked, after = line[: at.start].lstrip(), line[at.start : at.end], line[at.end :]
    if not marked.strip() or not (before or after.strip(";,")):
        # To mark a whole line would say nothing.
        return Excerpt(excerpt(line))
    if len(before) + len(marked) > MAX_LINE_SHOWN and len(before) > _CONTEXT:
        before = f"…{before[-_CONTEXT:]}"
    room = MAX_LINE_SHOWN - len(before)
    rest = (marked + after)[len(marked) : room]
    return Excerpt(before, marked[:room], rest + "…" * (len(marked) + len(after) > room))


def _width(text: str) -> int:
    """In a terminal's cells, of which a Chinese character takes two and a combining accent none."""
    if text.isascii():
        return len(text)
    from rich.cells import cell_len

    return cell_len(text)
