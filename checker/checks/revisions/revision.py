"""One side of a comparison."""

from typing import NamedTuple

from checker.design.findings import Side
from checker.design.model import Model
from checker.design.sources import Sources
from checker.readers.code.decoding import source_lines
from checker.terms.location import Location


class Revision(NamedTuple):
    """`name` is as the user wrote it, and empty for the work tree."""

    name: str
    sources: Sources
    models: list[Model]

    def place(self, at: Location) -> Location:
        """As git spells a file of a revision, so that nobody looks for the line in the work tree."""
        return Location(f"{self.name}:{at.path}", at.line) if self.name else at

    def line(self, at: Location) -> str:
        return "".join(source_lines(self.sources, at.path)[at.line - 1 : at.line])

    def side(self, label: str, at: Location) -> Side:
        return Side(label, self.place(at), source=self.line(at), revision=self.name)
