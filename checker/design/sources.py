"""The one door to a project's files, so that the cache knows all that a run looked at."""

import os
import subprocess
from functools import cached_property
from pathlib import Path

from checker.design.errors import InvalidProject, Problem
from checker.terms.location import Location

MAX_FILE_BYTES = 8 * 2**20


class Sources:
    """Paths are relative to `root`, with forward slashes."""

    def __init__(self, root: Path) -> None:
        self.root = root

    def read(self, path: str) -> str:
        """The file's text, without a byte-order mark and with `\\n` line ends."""
        file = self.root / path
        try:
            if file.stat().st_size > MAX_FILE_BYTES:
                raise _invalid(path, f"the file is larger than the limit of {MAX_FILE_BYTES // 2**20} MiB")
            return file.read_text(encoding="utf-8-sig")
        except UnicodeDecodeError as error:
            line = error.object.count(b"\n", 0, error.start) + 1
            raise _invalid(path, "the file is not UTF-8; save it as UTF-8", line) from None
        except OSError as error:
            raise _invalid(path, f"cannot read the file: {error.strerror}") from None

    def is_file(self, path: str) -> bool:
        return (self.root / path).is_file()

    def is_folder(self, path: str) -> bool:
        return (self.root / path).is_dir()

    def glob(self, pattern: str) -> list[str]:
        """The files that match, sorted. `**` crosses folders."""
        return sorted(
            Path(os.path.relpath(file, self.root)).as_posix() for file in self.root.glob(pattern) if file.is_file()
        )

    def ending_with(self, ending: str) -> list[str]:
        """The files that git does not ignore whose path ends with this text, sorted."""
        return [path for path in self._listing if path.endswith(ending)]

    @cached_property
    def _listing(self) -> list[str]:
        command = ["git", "ls-files", "-z", "--cached", "--others", "--exclude-standard"]
        listed = subprocess.run(command, cwd=self.root, capture_output=True, check=False)
        if listed.returncode or not listed.stdout:
            return [path for path in self.glob("**/*") if not any(part.startswith(".") for part in path.split("/"))]
        return sorted({path for path in os.fsdecode(listed.stdout).split("\0") if self.is_file(path)})


def _invalid(path: str, message: str, line: int = 1) -> InvalidProject:
    return InvalidProject([Problem(Location(path, line), message)])
