"""A project's files as a git revision has them. Only git's object store is read."""

from __future__ import annotations

import os
import posixpath
from collections.abc import Iterator
from copy import copy
from fnmatch import fnmatchcase
from pathlib import Path
from typing import Any, NamedTuple, TypeAlias

from checker.design.errors import Problem, SpecproofError
from checker.design.git import git
from checker.design.sources import MAX_FILE_BYTES, Question, Sources, too_large
from checker.terms.location import Location

MAX_LINKS_FOLLOWED = 40
_LINK, _SUBMODULE = "120000", "160000"


class _File(NamedTuple):
    repository: Path
    mode: str
    object: str

    def content(self) -> bytes:
        return git(self.repository, "cat-file", "blob", self.object)


_Folder: TypeAlias = dict[str, "_Folder | _File"]


class RevisionSources(Sources):
    def __init__(self, root: Path, revision: str) -> None:
        super().__init__(root)
        try:
            top, prefix = os.fsdecode(git(root, "rev-parse", "--show-toplevel", "--show-prefix")).split("\n")[:2]
        except SpecproofError as error:
            raise SpecproofError(
                f"{root.resolve()} is not inside a git repository that can be read ({error})"
            ) from None
        try:
            found = git(root, "rev-parse", "--verify", "--quiet", "--end-of-options", revision).decode().strip()
            commit = git(root, "rev-parse", "--verify", "--quiet", f"{found}^{{commit}}").decode().strip()
            self._top = _tree(Path(top), commit)
        except SpecproofError:
            raise SpecproofError(f"`{revision}` is not a revision of this repository; `git log` lists them") from None
        self._prefix = prefix

    def answer(self, question: Question) -> Any:
        if question not in self._answers:
            self._answers[question] = self._look_up(*question)
        return self._answers[question]

    def fork(self) -> Sources:
        return copy(self)

    def _look_up(self, method: str, argument: str) -> object:
        if method == "ending_with":
            return sorted(path for path in self._matches("", ["**"], hidden=True) if path.endswith(argument))
        path = Path(os.path.relpath(self.root / argument, self.root)).as_posix()
        entry = self._entry(path)
        if method == "read":
            return _content(entry, argument)
        if method == "glob":
            return [path] if isinstance(entry, _File) else sorted(set(self._matches("", path.split("/"))))
        return isinstance(entry, _File if method == "is_file" else dict)

    def _entry(self, path: str) -> _Folder | _File | None:
        """Links are followed for as long as they stay in the repository."""
        parts = posixpath.normpath(self._prefix + path).split("/")
        for _ in range(MAX_LINKS_FOLLOWED):
            entry: _Folder | _File | None = self._top
            for depth, part in enumerate(parts):
                entry = entry if part == "." else entry.get(part) if isinstance(entry, dict) else None
                if isinstance(entry, _File) and entry.mode == _LINK:
                    target = posixpath.join(*parts[:depth], os.fsdecode(entry.content()), *parts[depth + 1 :])
                    parts = posixpath.normpath(target).split("/")
                    break
            else:
                return entry
        return None

    def _matches(self, path: str, pattern: list[str], *, hidden: bool = False) -> Iterator[str]:
        entry = self._entry(path or ".")
        if not pattern or not isinstance(entry, dict):
            yield from [path] if isinstance(entry, _File) and not pattern else []
            return
        first, *rest = pattern
        shown = [name for name in entry if hidden or first.startswith(".") or not name.startswith(".")]
        if first == "**":
            yield from self._matches(path, rest or ["*"], hidden=hidden)
            names, rest = [name for name in shown if isinstance(entry[name], dict)], pattern
        else:
            names = [first] if first == ".." else [name for name in shown if fnmatchcase(name, first)]
        for name in names:
            yield from self._matches(posixpath.join(path, name), rest, hidden=hidden)


def _content(entry: _Folder | _File | None, path: str) -> bytes | Problem:
    if not isinstance(entry, _File):
        return Problem(Location(path, 1), "the revision has no such file")
    if int(git(entry.repository, "cat-file", "-s", entry.object)) > MAX_FILE_BYTES:
        return too_large(path)
    return entry.content()


def _tree(repository: Path, commit: str) -> _Folder:
    top: _Folder = {}
    for line in os.fsdecode(git(repository, "ls-tree", "-r", "-z", "--full-tree", commit)).split("\0")[:-1]:
        details, path = line.split("\t", 1)
        mode, _, name = details.split()
        *folders, last = path.split("/")
        folder: Any = top
        for part in folders:
            folder = folder.setdefault(part, {})
        folder[last] = _submodule(repository / path, name) if mode == _SUBMODULE else _File(repository, mode, name)
    return top


def _submodule(folder: Path, commit: str) -> _Folder:
    """Empty unless it is checked out and has that commit."""
    try:
        return _tree(folder, commit) if (folder / ".git").exists() else {}
    except SpecproofError:
        return {}
