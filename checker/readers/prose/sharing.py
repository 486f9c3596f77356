"""Read a document once for all the designs that look the same from inside it.

Reading depends on a design only through the words that it looks up. So each reading is stored with those words and
with what they meant. Another design reuses it if it gives them the same meanings. With fifty designs, a page about one
of them is read twice: once for that design, and once for all the others.
"""

from collections.abc import Callable, Sequence, Set
from dataclasses import dataclass, field
from typing import TypeAlias

from checker.readers.prose.own.statement import OwnStatement
from checker.readers.prose.scanning.names import DocumentNames
from checker.readers.prose.statement import Statement

Statements: TypeAlias = tuple[Sequence[Statement], Sequence[OwnStatement]]

_MAX_KEPT = 8  # readings of one document; each is tried for every later design


@dataclass
class SharedReadings:
    """The readings of one whole document."""

    _kept: list[tuple[Set[str], object, Statements]] = field(default_factory=list)

    def statements(self, names: DocumentNames, read: Callable[[DocumentNames], Statements]) -> Statements:
        """What `read(names)` gives."""
        for looked_up, meanings, statements in self._kept:
            if names.meanings_of(looked_up) == meanings:
                return statements
        words: set[str] = set()
        statements = read(names.watched(words))
        self._kept = [*self._kept[1 - _MAX_KEPT :], (words, names.meanings_of(words), statements)]
        return statements
