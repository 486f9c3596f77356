"""The one door to a project's files, so that the cache knows all that a run looked at."""

from __future__ import annotations

import io
import os
import re
import stat
from collections.abc import Callable
from fnmatch import fnmatchcase
from pathlib import Path
from typing import Any, TypeAlias

from checker.design.errors import InvalidProject, Problem
from checker.terms.location import Location

MAX_FILE_BYTES = 8 * 2**20

Question: TypeAlias = tuple[str, str]


class Sources:
    """Paths are relative to `root`, with forward slashes.

    The disk is asked each question once, so a file that changes during a run has one content for all of it.
    `asked` holds the questions put to this object, each the name of a method and its argument.
    """

    def __init__(self, root: Path) -> None:
        self.root = root.absolute()
        self.asked: set[Question] = set()
        self._answers: dict[Question, Any] = {}

    def read(self, path: str) -> str:
        """The file's text, without a byte-order mark and with `\\n` line ends."""
        content = self.read_bytes(path)
        try:
            return io.TextIOWrapper(io.BytesIO(content), encoding="utf-8-sig").read()
        except UnicodeDecodeError as error:
            line = error.object.count(b"\n", 0, error.start) + 1
            raise InvalidProject([Problem(Location(path, line), "the file is not UTF-8; save it as UTF-8")]) from None

    def read_bytes(self, path: str) -> bytes:
        """The file's content, for a reader whose language has its own rules of decoding."""
        content: bytes | Problem = self.answer(("read", path))
        if isinstance(content, Problem):
            raise InvalidProject([content])
        return content

    def is_file(self, path: str) -> bool:
        return bool(self.answer(("is_file", path)))

    def is_folder(self, path: str) -> bool:
        return bool(self.answer(("is_folder", path)))

    def glob(self, pattern: str) -> list[str]:
        """The files that match, sorted. `**` crosses folders. As in a shell, a wildcard skips hidden names."""
        return list(self.answer(("glob", pattern)))

    def ending_with(self, ending: str) -> list[str]:
        """The files that git does not ignore whose path ends with this text, sorted."""
        return list(self.answer(("ending_with", ending)))

    def fork(self) -> Sources:
        """The same files, with a record of questions that starts empty."""
        fork = Sources(self.root)
        fork._answers = self._answers
        return fork

    def answer(self, question: Question) -> Any:
        self.asked.add(question)
        return self._recall(question)

    def _recall(self, question: Question) -> Any:
        if question not in self._answers:
            method, argument = question
            self._answers[question] = _LOOKUPS[method](self, argument)
        return self._answers[question]

    def _read(self, path: str) -> bytes | Problem:
        file, at = self.root / path, Location(path, 1)
        try:
            status = file.stat()
            if not stat.S_ISREG(status.st_mode):
                return Problem(at, "this is not a regular file")
            if status.st_size > MAX_FILE_BYTES:
                return too_large(path)
            return file.read_bytes()
        except OSError as error:
            return Problem(at, f"cannot read the file: {error.strerror}")
        except ValueError:
            return Problem(at, "this is not a file name")

    def _glob(self, pattern: str) -> list[str]:
        if os.path.isfile(self.root / pattern):
            return [self._relative(self.root / pattern)]
        if not re.search(r"[*?[]", pattern):
            return []
        parts = [re.sub(r"\*+", "*", part) if part != "**" else part for part in self._relative(pattern).split("/")]
        hidden = [part for part in parts if part.startswith(".")]
        files = self.root.glob("/".join([*parts, "*"] if parts[-1] == "**" else parts))
        paths = {self._relative(file) for file in files if os.path.isfile(file)}
        return sorted(path for path in paths if all(_is_shown(name, hidden) for name in path.split("/")))

    def _ending_with(self, ending: str) -> list[str]:
        listing: list[str] = self._recall(("listing", ""))
        return [path for path in listing if path.endswith(ending) and os.path.isfile(self.root / path)]

    def _relative(self, path: str | Path) -> str:
        return Path(os.path.relpath(self.root / path, self.root)).as_posix()


def too_large(path: str) -> Problem:
    return Problem(Location(path, 1), f"the file is larger than the limit of {MAX_FILE_BYTES // 2**20} MiB")


def _is_shown(name: str, hidden_patterns: list[str]) -> bool:
    return not name.startswith(".") or any(fnmatchcase(name, pattern) for pattern in hidden_patterns)


def _listed_by_git(root: Path) -> list[str]:
    """Empty where git is missing, or the folder is outside a repository or ignored by it."""
    from checker.design.git import listed_files

    return sorted(listed_files(root, "--cached", "--others"))


def _listed_by_walking(root: Path) -> list[str]:
    """Every file but those that a repository would ignore: hidden ones, and installed packages."""
    paths: list[str] = []
    for folder, folders, files in os.walk(root):
        if "pyvenv.cfg" in files and Path(folder) != root:
            folders.clear()
            continue
        folders[:] = [name for name in folders if not name.startswith(".") and name != "node_modules"]
        inside = Path(folder).relative_to(root)
        paths += [(inside / name).as_posix() for name in files if not name.startswith(".")]
    return sorted(paths)


_LOOKUPS: dict[str, Callable[[Sources, str], object]] = {
    "read": Sources._read,
    "is_file": lambda sources, path: os.path.isfile(sources.root / path),
    "is_folder": lambda sources, path: os.path.isdir(sources.root / path),
    "glob": Sources._glob,
    "ending_with": Sources._ending_with,
    "listing": lambda sources, _: _listed_by_git(sources.root) or _listed_by_walking(sources.root),
}
