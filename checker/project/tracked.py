"""A project as the next commit will have it."""

import os
import posixpath
import subprocess
from copy import copy
from pathlib import Path
from typing import Any

from checker.design.errors import Problem
from checker.design.sources import Question, Sources
from checker.terms.location import Location

_NOT_ADDED = "git does not track this file, so the commit would lack it; `git add` it"


class TrackedSources(Sources):
    """A file that git neither tracks nor ignores matches no wildcard, and is an error where it is named."""

    def __init__(self, root: Path) -> None:
        super().__init__(root)
        self._untracked = _untracked(root)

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


def _untracked(root: Path) -> set[str]:
    """Empty outside a repository."""
    environment = {name: value for name, value in os.environ.items() if name != "GIT_DIR"}
    # `git commit PATH` builds the commit in an index of its own, which it names from the top of the work tree.
    if index := environment.get("GIT_INDEX_FILE"):
        environment["GIT_INDEX_FILE"] = os.path.abspath(index)
    command = ["git", "-c", "core.fsmonitor=false", "ls-files", "-z", "--others", "--exclude-standard"]
    listed = subprocess.run(command, cwd=root, env=environment, capture_output=True, check=False)
    return set(os.fsdecode(listed.stdout).split("\0")[:-1])
