"""A project as the next commit will have it."""

import posixpath
from typing import Any

from checker.design.errors import Problem
from checker.design.git import listed_files
from checker.design.sources import FileQuery, Sources
from checker.design.walking import with_parents
from checker.terms.location import Location

_NOT_ADDED = "git does not track this file, so the commit would lack it; `git add` it"


class TrackedSources(Sources):
    """A file that git neither tracks nor ignores matches no wildcard, and is an error where it is named."""

    def __init__(self, sources: Sources) -> None:
        super().__init__(sources.root, sources.boundary)
        self._answers = sources._answers
        # Git lists a link to a folder, or a nested repository, and not the files inside.
        self._untracked = {it.removesuffix("/") for it in listed_files(self.root, "--others", hooks_index=True)}

    def answer(self, question: FileQuery) -> Any:
        method, argument = question
        found = super().answer(question)
        if method not in ("ending_with", "unignored") and self._is_untracked(path := posixpath.normpath(argument)):
            return Problem(Location(path, 1), _NOT_ADDED) if method == "read" else found
        if not isinstance(found, list):
            return found
        return [it for it in found if not self._is_untracked(it.at.path if method == "skipped" else it)]

    def _is_untracked(self, path: str) -> bool:
        return not self._untracked.isdisjoint(with_parents(path))
