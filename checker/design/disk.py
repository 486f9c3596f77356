"""The file system of the disk: a project's files as they are now."""

import os
import stat
from collections.abc import Callable
from functools import cache, cached_property
from pathlib import Path

from checker.design.file_system import FileType


class Disk:
    def resolve(self, path: str) -> str:
        folder, name = os.path.split(path)
        if name in ("", ".", ".."):
            return self._follow_links(path)
        path = os.path.join(self._real_folder(folder), name)
        return self._follow_links(path) if os.path.islink(path) else path

    def _follow_links(self, path: str) -> str:
        return os.path.realpath(path)

    @cached_property
    def _real_folder(self) -> Callable[[str], str]:
        """A search for modules or headers asks about many names in few folders."""
        return cache(self._follow_links)

    def refusal(self, path: str) -> str:
        return ""

    def type_of(self, path: str) -> FileType | None:
        try:
            mode = os.stat(path).st_mode
        except OSError:
            return None
        return FileType.FILE if stat.S_ISREG(mode) else FileType.FOLDER if stat.S_ISDIR(mode) else FileType.OTHER

    def entries(self, folder: str) -> dict[str, FileType]:
        with os.scandir(folder) as entries:
            return {entry.name: _entry_type(entry) for entry in entries}

    def size(self, file: str) -> int:
        return os.path.getsize(file)

    def content(self, file: str) -> bytes:
        return Path(file).read_bytes()


def _entry_type(entry: "os.DirEntry[str]") -> FileType:
    if entry.is_symlink():
        return FileType.LINK
    return FileType.FILE if entry.is_file() else FileType.FOLDER if entry.is_dir() else FileType.OTHER
