"""Places in users' files: a line, or a span of characters on a line."""

from __future__ import annotations

from typing import NamedTuple


class Location(NamedTuple):
    """A line. `path` is relative to the project folder, with forward slashes. Lines count from 1."""

    path: str
    line: int

    def __str__(self) -> str:
        return f"{self.path}:{self.line}"

    @property
    def whole_line(self) -> Location:
        """The same line, without columns."""
        return Location(self.path, self.line)


class Span(Location):
    """The characters `text[start:end]` of a line as it stands in the file. What covers several lines is cut to one.

    A span compares, hashes and sorts as its line does. Checks group and merge findings by line, so columns only ever
    change what a report points at:

        Span("a.py", 3, 4, 9) == Span("a.py", 3, 12, 13) == Location("a.py", 3)
    """

    start: int
    end: int

    def __new__(cls, path: str, line: int, start: int, end: int) -> Span:
        span = tuple.__new__(cls, (path, line))
        span.start, span.end = start, end
        return span

    # `_replace` builds its result with this. Moved to another file or line, a span has no columns.
    _make = Location._make  # type: ignore[assignment]

    def __getnewargs__(self) -> tuple[str, int, int, int]:
        """The arguments that build it again, for copies and for the cache."""
        return self.path, self.line, self.start, self.end


def covering(at: Location, *others: Location) -> Location:
    """The span widened to take in those of the others that are on its line."""
    if not isinstance(at, Span):
        return at
    start, end = at.start, at.end
    for other in others:
        if other == at and isinstance(other, Span):
            start, end = min(start, other.start), max(end, other.end)
    return at if (start, end) == (at.start, at.end) else Span(at.path, at.line, start, end)
