"""A project as the next commit will have it."""

import posixpath
from copy import copy
from pathlib import Path
from typing import Any

from checker.design.errors import Problem
from checker.design.git import listed_files
from checker.design.sources import Question, Sources
from checker.terms.location import Location

_NOT_ADDED = "git does not track this file, so the commit would lack it; `git add` it"


class TrackedSources(Sources):
    """A file that git neither tracks nor ignores matches no wildcard, and is an error where it is named."""

    def __init__(self, root: Path) -> None:
        super().__init__(root)
        self._untracked = listed_files(root, "--others", hooks_index=True)

    def answer(self, question: Question) -> Any:
        method, argument = question
        found = super().answer(question)
        if method != "ending_with" and (path := posixpath.normpath(argument)) in self._untracked:
            return Problem(Location(path, 1), _NOT_ADDED) if method == "read" else found
        return [path for path in found if path not in self._untracked] if isinstance(found, list) else found

    def fork(self) -> Sources:
        fork = copy(self)
        fork.asked = set()
        return fork
