"""Decide which files a run may read, so that a project cannot pull the machine's other files into a report."""

import os
from collections.abc import Iterable
from pathlib import Path

from checker.design.git import repository_top

ALLOW_VARIABLE = "SPECPROOF_ALLOW_PATHS"


class Boundary:
    """The project folder, its git repository, and the folders that the user allows. Paths have their links resolved."""

    def __init__(self, root: Path, allow_paths: Iterable[str | os.PathLike[str]] = ()) -> None:
        self.top = repository_top(root) or root.resolve()
        from_environment = filter(None, os.environ.get(ALLOW_VARIABLE, "").split(os.pathsep))
        allowed = (os.path.realpath(os.path.expanduser(path)) for path in (*allow_paths, *from_environment))
        self._allowed = tuple(os.path.join(path, "") for path in allowed)
        self._own = os.path.join(self.top, "")

    def __contains__(self, path: str) -> bool:
        path = os.path.join(path, "")
        # Git's own folder is no part of the project, and in CI it holds a token.
        is_own = path.startswith(self._own) and ".git" not in path[len(self._own) :].lower().split(os.sep)
        return is_own or path.startswith(self._allowed)


def outside(what: str) -> str:
    """Why something is not read. `what` is the start of the sentence, such as "the file is"."""
    return f"{what} outside the project and its git repository; to read it, name its folder with `--allow-path DIR`"
