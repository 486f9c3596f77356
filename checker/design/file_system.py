"""The operations that reading a project needs from a file system.

There are three file systems: the disk (`design/disk.py`), the files that git's index tracks (`project/tracked.py`) and
a git revision (`project/revision.py`). Globs and searches are written once, over this protocol, in `file_queries.py`.
"""

from enum import Enum, auto
from typing import Protocol


class FileType(Enum):
    FILE = auto()
    FOLDER = auto()
    LINK = auto()
    OTHER = auto()


class FileSystem(Protocol):
    """Paths are absolute. All methods but `resolve` and `refusal` take a path that `resolve` returned.

    `entries`, `size` and `content` raise `OSError` for what cannot be read.
    """

    def resolve(self, path: str) -> str:
        """The path with its links followed."""

    def refusal(self, path: str) -> str:
        """Why this path must not be read although it exists, or else an empty text."""

    def type_of(self, path: str) -> FileType | None:
        """None if nothing is there."""

    def entries(self, folder: str) -> dict[str, FileType]:
        """The names in a folder. Links among them are not followed."""

    def size(self, file: str) -> int:
        """In bytes."""

    def content(self, file: str) -> bytes: ...
