"""Collect all the errors of a rule file, and suggest the spelling that was probably meant."""

from collections.abc import Iterable
from difflib import get_close_matches

from checker.design.errors import InvalidProject, Problem
from checker.terms.location import Location

# Looking for a near spelling among thousands of names is slow, and nobody reads this far.
_MAX_SUGGESTIONS = 50
_MAX_QUOTED = 80


class Problems:
    def __init__(self) -> None:
        self.found: list[Problem] = []
        self.lacks_names = False

    def add(self, at: Location, message: str) -> None:
        self.found.append(Problem(at, message))

    def add_unknown(self, at: Location, message: str) -> None:
        """Reports an unknown name, unless an included file that might declare it could not be read."""
        if not self.lacks_names:
            self.add(at, message)

    def advice(self, written: str, known: Iterable[str], otherwise: str = "") -> str:
        """The end of a message: "; did you mean …?"."""
        meant = nearest(written, known) if len(self.found) < _MAX_SUGGESTIONS else None
        return f"; did you mean `{meant}`?" if meant else otherwise and f"; {otherwise}"

    def raise_any(self) -> None:
        if self.found or self.lacks_names:
            raise InvalidProject(self.found)


def nearest(written: str, known: Iterable[str]) -> str | None:
    folded = {spelling.casefold(): spelling for spelling in known if spelling != written}
    wanted = written[:_MAX_QUOTED].casefold()
    close = get_close_matches(wanted, folded, n=1, cutoff=0.6)
    # In a short word, two swapped letters leave too little in common.
    close = close or [spelling for spelling in folded if sorted(spelling) == sorted(wanted)]
    return folded[close[0]] if close else None


def quoted(text: str) -> str:
    line = " ".join(text.split())
    return f"`{line[:_MAX_QUOTED]}…`" if len(line) > _MAX_QUOTED else f"`{line}`"


def listed(words: Iterable[str]) -> str:
    return ", ".join(f"`{word}`" for word in words)
