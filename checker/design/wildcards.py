"""Match paths against a glob, one folder at a time, so that a search enters only the folders that can match."""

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
        self._parts = parts[fixed:] + ["*"] * (parts[-1] == "**")
        # For each folder, how many parts of the pattern its path can have used up.
        self._positions = {self.start: self._past_stars({0})}

    def matches(self, path: str) -> bool:
        folder, _, name = path.rpartition("/")
        stem, dot, suffix = name.rpartition(".")
        last = len(self._parts) - 1
        fits = _fits(name, self._parts[last]) or (bool(dot) and _fits(f"{stem}.{suffix.lower()}", self._parts[last]))
        return fits and last in self._positions_of(folder)

    def may_match_inside(self, folder: str) -> bool:
        return any(position < len(self._parts) for position in self._positions_of(folder))

    def _positions_of(self, folder: str) -> set[int]:
        if not folder and self.start:
            return set()
        if folder not in self._positions:
            parent, _, name = folder.rpartition("/")
            open_ = (it for it in self._positions_of(parent) if it < len(self._parts))
            after = {it + (self._parts[it] != "**") for it in open_ if _fits(name, self._parts[it])}
            self._positions[folder] = self._past_stars(after)
        return self._positions[folder]

    def _past_stars(self, positions: set[int]) -> set[int]:
        for position, part in enumerate(self._parts):
            if part == "**" and position in positions:
                positions.add(position + 1)
        return positions


def _fits(name: str, part: str) -> bool:
    return fnmatchcase(name, part) and (part.startswith(".") or not name.startswith("."))
