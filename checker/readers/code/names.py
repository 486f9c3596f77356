"""Helpers on names that all front ends share: spot logging calls, find an imported file, and suggest a spelling."""

import posixpath
import re
from collections.abc import Iterable, Sequence

from checker.design.context import RunContext
from checker.design.errors import InvalidProject, Problem
from checker.readers.rule_file.problems import nearest
from checker.terms.location import Location

_WORD = re.compile(r"[A-Z]+(?![a-z])\d*|[A-Z]?[a-z]+\d*")  # A digit belongs to its word: `Log2` is not `Log`.
_LOGGING = re.compile(
    r"log|logger|logging|trace|debug|p?print|print(?:ln|k)"
    r"|a?log[vdiwef]|[dpv]log|dvlog|(?:spd|sys)log"
    r"|v?(?:f|s|sn|d|as)?w?printf"
)


def words_of(name: str) -> list[str]:
    """The words of a name, in lower case: `get`, `core` and `count` for `GetCoreCount` or `get_core.count`."""
    return [word.lower() for word in _WORD.findall(name)]


def is_logging(name: str) -> bool:
    """Whether a whole word of a call's name, with its qualifiers as in `self.logger.info`, says that it logs.

    Ask only about a call for which the project has no body.
    """
    return any(_LOGGING.fullmatch(word) for word in words_of(name))


def locate(context: RunContext, endings: Sequence[str], beside: str, search: Sequence[str]) -> str | None:
    """The file that an import or include in the file `beside` means, given the ways in which its path may end."""
    here = posixpath.dirname(beside)
    for folder in (here, *search):
        for ending in endings:
            if context.is_file(path := posixpath.normpath(posixpath.join(folder, ending))):
                return path
    found = [path for end in endings for path in context.ending_with(end) if f"/{path}".endswith(f"/{end}")]
    return min(found, key=lambda path: (posixpath.relpath(f"/{path}", f"/{here}").count("/"), path), default=None)


def require_file(context: RunContext, path: str, at: Location) -> None:
    if not context.is_file(path):
        raise not_found(at, f"there is no file `{path}`", path, context.ending_with(posixpath.splitext(path)[1]))


def not_found(at: Location, message: str, name: str, known: Iterable[str]) -> InvalidProject:
    """The error to raise for a missing file, function or parameter, with the nearest spelling."""
    return InvalidProject([Problem(at, message + suggestion(name, known))])


def suggestion(name: str, known: Iterable[str]) -> str:
    spelling = nearest(name, sorted(known))
    return f"; did you mean `{spelling}`?" if spelling else ""
