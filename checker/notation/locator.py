"""Turn offsets in the text of a formula into lines and columns of the file that the text came from."""

from bisect import bisect_right
from collections.abc import Callable, Sequence
from itertools import accumulate
from typing import TypeAlias

from checker.terms.location import Location, Span

# For each character of a text, the start and end of what it stands for in the file's line. None if it was added.
Origins: TypeAlias = Sequence[tuple[int, int] | None]
# Finds the origins of one line of a text, from the number of the file's line and that line of the text.
Trace: TypeAlias = Callable[[int, str], Origins]


class Locator:
    """Locates parts of a text that starts on the line `first`. Without `trace`, it gives lines and no columns."""

    def __init__(self, text: str, first: Location, trace: Trace | None = None) -> None:
        self._first, self._trace = first, trace
        self._lines = text.split("\n")
        self._starts = list(accumulate((len(line) + 1 for line in self._lines[:-1]), initial=0))
        self._origins: dict[int, Origins] = {}

    def line(self, offset: int) -> Location:
        return Location(self._first.path, self._first.line + bisect_right(self._starts, offset) - 1)

    def span(self, start: int, end: int, on: Location | None = None) -> Location:
        """The part of `text[start:end]` that is on the line `on`, or else on its first line."""
        at = on or self.line(start)
        row = at.line - self._first.line
        if not self._trace or at.path != self._first.path or not 0 <= row < len(self._lines):
            return at
        if row not in self._origins:
            self._origins[row] = self._trace(at.line, self._lines[row])
        origins, offset = self._origins[row], self._starts[row]
        inside = range(max(start - offset, 0), min(end - offset, len(origins)))
        first = next(filter(None, map(origins.__getitem__, inside)), None)
        last = next(filter(None, map(origins.__getitem__, reversed(inside))), None)
        return Span(at.path, at.line, min(first[0], last[0]), max(first[1], last[1])) if first and last else at
