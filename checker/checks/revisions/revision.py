"""One revision of a project for `diff`: its files, its designs, and how findings cite its lines."""

from typing import NamedTuple

from checker.design.context import RunContext
from checker.design.findings import Side
from checker.design.model import Model
from checker.readers.code.decoding import source_lines
from checker.terms.location import Location


class Revision(NamedTuple):
    """`name` is as the user wrote it, and empty for the work tree.

    `borrowed` has the rule files that the revision is read through but does not have, and `lender` their context.
    """

    name: str
    context: RunContext
    models: list[Model]
    borrowed: frozenset[str] = frozenset()
    lender: RunContext | None = None

    def place(self, at: Location) -> Location:
        """As git spells a file of a revision, so that nobody looks for the line in the work tree."""
        return Location(f"{self.name}:{at.path}", at.line) if self.name and at.path not in self.borrowed else at

    def line(self, at: Location) -> str:
        context = self.lender if self.lender and at.path in self.borrowed else self.context
        return "".join(source_lines(context, at.path)[at.line - 1 : at.line])

    def side(self, label: str, at: Location) -> Side:
        return Side(label, self.place(at), source=self.line(at), revision="" if at.path in self.borrowed else self.name)
