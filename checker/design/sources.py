"""The one door to a project's files, so that the cache knows all that a run looked at."""

from __future__ import annotations

import io
import os
import posixpath
from bisect import bisect_left
from collections.abc import Callable, Hashable, Iterable
from copy import copy
from itertools import islice
from pathlib import Path
from typing import Any, Self, TypeAlias, TypeVar, TypeVarTuple

from checker.design.boundary import Boundary, outside
from checker.design.disk import Disk, FileType
from checker.design.errors import InvalidProject, Problem
from checker.design.git import listed_files
from checker.design.walking import DANGLING, LEADS_OUTSIDE, FoundFile, once_each, walk, with_parents
from checker.design.wildcards import Glob, has_wildcard
from checker.terms.location import Location

MAX_FILE_BYTES = 8 * 2**20
_NAMES_SEEN_OUTSIDE = 20_000

FileQuery: TypeAlias = tuple[str, str]
_Result = TypeVar("_Result")
_Arguments = TypeVarTuple("_Arguments")


class Sources:
    """Paths are relative to `root`, with forward slashes. Only files within the `boundary` are read.

    The disk is asked each question once, so a file that changes during a run has one content for all of it.
    `asked` holds the questions put to this object, each the name of a method and its argument.
    """

    def __init__(self, root: Path, boundary: Boundary | None = None, disk: Disk | None = None) -> None:
        self.root = root.resolve()
        self.boundary = boundary or Boundary(root)
        self.asked: set[FileQuery] = set()
        self._disk = disk or Disk()
        self._answers: dict[FileQuery, Any] = {}
        self._computed: dict[Hashable, tuple[Any, set[FileQuery]]] = {}

    def once(self, compute: Callable[[Sources, *_Arguments], _Result], *arguments: *_Arguments) -> _Result:
        """`compute(self, *arguments)`, worked out once in a run: `sources.once(parse_document, path)`.

        Every caller is recorded as having read what `compute` read. The function and its arguments are the key, so
        pass a module-level function and hashable arguments. The result is shared: do not change it. An exception is
        not remembered.
        """
        key = (compute, *arguments)
        if key not in self._computed:
            fork = self.fork()
            try:
                self._computed[key] = compute(fork, *arguments), fork.asked
            finally:
                self.asked |= fork.asked
        result: _Result
        result, asked = self._computed[key]
        self.asked |= asked
        return result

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
        """True beyond the boundary too, so that such a file is refused aloud, and is not taken to be missing."""
        return bool(self.answer(("is_file", path)))

    def is_folder(self, path: str) -> bool:
        return bool(self.answer(("is_folder", path)))

    def glob(self, pattern: str) -> list[str]:
        """The files that match, sorted, each under one path. `Glob` has the syntax."""
        return list(self.answer(("glob", pattern)))

    def skipped(self, pattern: str) -> list[Problem]:
        """What `glob` left out although it matches, or may hold matches: dangling links, and what lies outside."""
        return list(self.answer(("skipped", pattern)))

    def ending_with(self, ending: str) -> list[str]:
        """The files whose path ends with this text, sorted, each under one path.

        Submodules, linked folders and what git ignores are searched. Installed packages are not.
        """
        return list(self.answer(("ending_with", ending)))

    def unignored(self, suffix: str) -> list[str]:
        """The files with this suffix, in any case, that git does not ignore.

        With them come the links and folders that may hide more. Reading one of those says why it was not entered.
        """
        return list(self.answer(("unignored", suffix)))

    def has_read(self, file: Path) -> bool:
        """Whether this object or a fork of it has read that file, under any of its names."""
        read = (path for (method, path), it in self._answers.items() if method == "read" and isinstance(it, bytes))
        paths = (self.root / path for path in read)
        return file.exists() and any(path.exists() and path.samefile(file) for path in paths)

    def fork(self) -> Self:
        """The same files, with a record of questions that starts empty."""
        fork = copy(self)
        fork.asked = set()
        return fork

    def answer(self, question: FileQuery) -> Any:
        self.asked.add(question)
        return self._recall(*question)

    def _recall(self, method: str, argument: str = "") -> Any:
        if (method, argument) not in self._answers:
            self._answers[method, argument] = _LOOKUPS[method](self, argument)
        return self._answers[method, argument]

    def _find(self, path: str) -> FoundFile:
        if "\0" in path:
            return FoundFile(path, "", None, "this is not a file name")
        written = os.path.join(self.root, path)
        real = self._disk.resolve(written)
        found = FoundFile(path, real, self._disk.type_of(real))
        is_linked = real != os.path.normpath(written)
        if real not in self.boundary:
            return found._replace(obstacle=LEADS_OUTSIDE if is_linked else outside("this is"))
        return found._replace(obstacle=DANGLING) if is_linked and found.type is None else found

    def _read(self, path: str) -> bytes | Problem:
        found, at = self._find(path), Location(path, 1)
        if found.obstacle:
            return Problem(at, found.obstacle)
        try:
            if found.type is FileType.FOLDER:
                # If it cannot be listed either, that is the cause to name.
                self._disk.entries(found.real)
            if found.type not in (FileType.FILE, None):
                return Problem(at, "this is not a regular file")
            if self._disk.size(found.real) > MAX_FILE_BYTES:
                return Problem(at, f"the file is larger than the limit of {MAX_FILE_BYTES // 2**20} MiB")
            return self._disk.content(found.real)
        except OSError as error:
            return Problem(at, f"cannot read the file: {error.strerror}")

    def _matching(self, pattern: str) -> list[FoundFile]:
        if "\0" in pattern:
            return []
        pattern = Path(os.path.relpath(self.root / pattern, self.root)).as_posix()
        if (named := self._find(pattern)).type is FileType.FILE or not has_wildcard(pattern):
            return [named] if named.type is FileType.FILE or named.obstacle else []
        glob = Glob(pattern)
        start = self._find(glob.start)
        if start.obstacle or start.type is not FileType.FOLDER:
            return [start] if start.obstacle else []
        return [
            it
            for it in walk(self._disk, self.boundary, start, glob.may_match_inside)
            if (it.type is not FileType.FOLDER and glob.matches(it.path))
            or (it.obstacle and glob.may_match_inside(it.path) and self._may_hide(it, glob.matches))
        ]

    def _may_hide(self, found: FoundFile, is_wanted: Callable[[str], bool]) -> bool:
        """Whether what the walk could not enter may be a folder with a wanted file in it."""
        if found.type is None:
            return not posixpath.splitext(found.path)[1][1:].isalpha()
        if found.type is not FileType.FOLDER:
            return False
        beyond = self._names_beyond(found)
        return len(beyond) == _NAMES_SEEN_OUTSIDE or any(it.obstacle or is_wanted(it.path) for it in beyond)

    def _names_beyond(self, link: FoundFile) -> list[FoundFile]:
        """The first files in a folder outside the boundary. Only their names are looked at."""
        return list(islice(walk(self._disk, None, link, lambda _: True, skips_packages=True), _NAMES_SEEN_OUTSIDE))

    def _walk(self, enters: Callable[[str], bool], *, skips_packages: bool = True) -> Iterable[FoundFile]:
        return walk(self._disk, self.boundary, self._find(""), enters, skips_packages=skips_packages)

    def _index(self, _: str) -> list[tuple[str, int, FoundFile]]:
        """Every file, by its path spelt backwards, so that those with one ending are neighbours."""
        files: list[FoundFile] = []
        for found in self._walk(lambda _: True):
            if found.type is FileType.FILE:
                files.append(found)
            elif found.type is FileType.FOLDER and found.obstacle == LEADS_OUTSIDE:
                # A header behind such a link must be refused aloud, or its `#ifndef` defaults would be believed.
                files += (it._replace(obstacle=LEADS_OUTSIDE) for it in self._names_beyond(found))
        return sorted((it.path[::-1], order, it) for order, it in enumerate(files) if it.type is FileType.FILE)

    def _ending_with(self, ending: str) -> list[str]:
        index: list[tuple[str, int, FoundFile]] = self._recall("index")
        first, last = (bisect_left(index, (ending[::-1] + end,)) for end in ("", "\U0010ffff"))
        whole = f"/{ending.removeprefix('/')}"
        # A path that ends in whole names goes first. Only such a one may tell of a file beyond the boundary.
        ranked = sorted((not f"/{it.path}".endswith(whole), order, it) for _, order, it in index[first:last])
        return once_each(it for is_partial, _, it in ranked if not (is_partial and it.obstacle))

    def _not_ignored(self, _: str) -> list[FoundFile]:
        listed = listed_files(self.root, "--cached", "--others")
        folders = {it for folder in {path.rpartition("/")[0] for path in listed} for it in with_parents(folder)}

        def is_kept(path: str) -> bool:
            if path in listed or path in folders:
                return True
            # Git lists nothing inside a link, or outside a repository.
            parents = with_parents(posixpath.dirname(path))
            is_beyond_git = not listed or any(it in listed and (self.root / it).is_symlink() for it in parents)
            return is_beyond_git and not posixpath.basename(path).startswith(".")

        return [it for it in self._walk(is_kept, skips_packages=not listed) if is_kept(it.path)]

    def _unignored(self, suffix: str) -> list[str]:
        def is_wanted(path: str) -> bool:
            return path.lower().endswith(suffix)

        found: list[FoundFile] = self._recall("not_ignored")
        return once_each(it for it in found if is_wanted(it.path) or (it.obstacle and self._may_hide(it, is_wanted)))


def _problems(found: Iterable[FoundFile]) -> list[Problem]:
    return sorted(Problem(Location(it.path, 1), it.obstacle) for it in found if it.obstacle)


_LOOKUPS: dict[str, Callable[[Sources, str], object]] = {
    "read": Sources._read,
    "is_file": lambda sources, path: sources._find(path).type is FileType.FILE,
    "is_folder": lambda sources, path: sources._find(path).type is FileType.FOLDER,
    "glob": lambda sources, pattern: once_each(it for it in sources._recall("matching", pattern) if not it.obstacle),
    "skipped": lambda sources, pattern: _problems(sources._recall("matching", pattern)),
    "ending_with": Sources._ending_with,
    "unignored": Sources._unignored,
    "matching": Sources._matching,
    "index": Sources._index,
    "not_ignored": Sources._not_ignored,
}
