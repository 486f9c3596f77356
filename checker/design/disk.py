"""The few operations on a file system that reading a project needs. A git revision stands in for it in `diff`."""

import os
import stat
from enum import Enum, auto
from pathlib import Path


class FileType(Enum):
    FILE = auto()
    FOLDER = auto()
    LINK = auto()
    OTHER = auto()


class Disk:
    """Paths are absolute. Every method but `resolve` takes a path that `resolve` gave."""

    def resolve(self, path: str) -> str:
        """The path with its links followed."""
        return os.path.realpath(path)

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
