"""The file system for `--skip-untracked`: the work tree, less the files that git's index lacks."""

import os
from pathlib import Path

from checker.design.disk import Disk
from checker.design.file_system import FileType
from checker.design.git import listed_files

_NOT_ADDED = "git does not track this file, so the commit would lack it; `git add` it"


class TrackedFiles(Disk):
    """A file that git neither tracks nor ignores is in no listing, and is an error where it is named."""

    def __init__(self, root: Path) -> None:
        # Git lists a link to a folder, or a nested repository, and not the files inside.
        self._untracked = {str(root / it) for it in listed_files(root, "--others", hooks_index=True)}

    def refusal(self, path: str) -> str:
        file = Path(os.path.normpath(path))
        return "" if self._untracked.isdisjoint(map(str, (file, *file.parents))) else _NOT_ADDED

    def entries(self, folder: str) -> dict[str, FileType]:
        found = super().entries(folder)
        return {name: it for name, it in found.items() if os.path.join(folder, name) not in self._untracked}
