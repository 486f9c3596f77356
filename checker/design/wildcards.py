"""Match paths against a glob, one folder at a time, so that a search enters only the folders that can match."""

import posixpath
import re
from fnmatch import fnmatchcase

_WILDCARD = re.compile(r"[*?[]")


def has_wildcard(pattern: str) -> bool:
    return bool(_WILDCARD.search(pattern))


class Glob:
    """`**` crosses folders. As in a shell, a wildcard skips hidden names. `*.md` also matches `A.MD`.

    `start` is the folder before the first wildcard: `specs` for `specs/**/*.md`. The paths to match begin with it.
    """

    def __init__(self, pattern: str) -> None:
        parts = pattern.split("/")
        fixed = next((count for count, part in enumerate(parts) if has_wildcard(part)), len(parts) - 1)
        self.start = "/".join(parts[:fixed])
        self._fixed = fixed
        self._parts = parts[fixed:] + ["*"] * (parts[-1] == "**")

    def matches(self, path: str) -> bool:
        stem, suffix = posixpath.splitext(path)
        return any(len(self._parts) in self._positions(it) for it in {path, stem + suffix.lower()})

    def may_match_inside(self, folder: str) -> bool:
        return any(position < len(self._parts) for position in self._positions(folder))

    def _positions(self, path: str) -> set[int]:
        """How many parts of the pattern the path can have used up."""
        positions = self._past_stars({0})
        for name in path.split("/")[self._fixed :]:
            fitting = [it for it in positions if it < len(self._parts) and _fits(name, self._parts[it])]
            positions = self._past_stars({it + (self._parts[it] != "**") for it in fitting})
        return positions

    def _past_stars(self, positions: set[int]) -> set[int]:
        for position, part in enumerate(self._parts):
            if part == "**" and position in positions:
                positions.add(position + 1)
        return positions


def _fits(name: str, part: str) -> bool:
    return fnmatchcase(name, part) and (part.startswith(".") or not name.startswith("."))
