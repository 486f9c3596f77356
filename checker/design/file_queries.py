"""Answer queries about a project's files: read one, match a glob, or find those whose path has some ending.

A query is a name and one argument, such as `("glob", "rules/*.yaml")`. Each is put to the file system once, so a file
that changes during a run has one content for all of it. The methods of the run's context describe the queries.
"""

from __future__ import annotations

import os
import posixpath
from bisect import bisect_left
from collections.abc import Callable, Iterable
from itertools import islice
from pathlib import Path
from typing import Any, TypeAlias

from checker.design.boundary import Boundary, outside
from checker.design.errors import Problem
from checker.design.file_system import FileSystem, FileType
from checker.design.git import listed_files
from checker.design.walking import DANGLING, LEADS_OUTSIDE, FoundFile, once_each, walk, with_parents
from checker.design.wildcards import Glob, has_wildcard
from checker.terms.location import Location

MAX_FILE_BYTES = 8 * 2**20
_NAMES_SEEN_OUTSIDE = 20_000

FileQuery: TypeAlias = tuple[str, str]


class FileQueries:
    def __init__(self, root: Path, boundary: Boundary, files: FileSystem) -> None:
        self._root, self._boundary, self._files = root, boundary, files
        self._answers: dict[FileQuery, Any] = {}

    def answer(self, method: str, argument: str = "") -> Any:
        if (method, argument) not in self._answers:
            self._answers[method, argument] = _LOOKUPS[method](self, argument)
        return self._answers[method, argument]

    def paths_read(self) -> list[str]:
        return [path for (method, path), it in self._answers.items() if method == "read" and isinstance(it, bytes)]

    def _find(self, path: str) -> FoundFile:
        if "\0" in path:
            return FoundFile(path, "", None, "this is not a file name")
        written = os.path.join(self._root, path)
        real = self._files.resolve(written)
        found = FoundFile(path, real, self._files.type_of(real))
        is_linked = real != os.path.normpath(written)
        if real not in self._boundary:
            return found._replace(obstacle=LEADS_OUTSIDE if is_linked else outside("this is"))
        return found._replace(obstacle=DANGLING) if is_linked and found.type is None else found

    def _read(self, path: str) -> bytes | Problem:
        found, at = self._find(path), Location(path, 1)
        if obstacle := self._files.refusal(os.path.join(self._root, path)) or found.obstacle:
            return Problem(at, obstacle)
        try:
            if found.type is FileType.FOLDER:
                # If it cannot be listed either, that is the cause to name.
                self._files.entries(found.real)
            if found.type not in (FileType.FILE, None):
                return Problem(at, "this is not a regular file")
            if self._files.size(found.real) > MAX_FILE_BYTES:
                return Problem(at, f"the file is larger than the limit of {MAX_FILE_BYTES // 2**20} MiB")
            return self._files.content(found.real)
        except OSError as error:
            return Problem(at, f"cannot read the file: {error.strerror}")

    def _matching(self, pattern: str) -> list[FoundFile]:
        if "\0" in pattern:
            return []
        pattern = Path(os.path.relpath(self._root / pattern, self._root)).as_posix()
        if (named := self._find(pattern)).type is FileType.FILE or not has_wildcard(pattern):
            return [named] if named.type is FileType.FILE or named.obstacle else []
        glob = Glob(pattern)
        start = self._find(glob.start)
        if start.obstacle or start.type is not FileType.FOLDER:
            return [start] if start.obstacle else []
        return [
            it
            for it in walk(self._files, self._boundary, start, glob.may_match_inside)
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
        return list(islice(walk(self._files, None, link, lambda _: True, skips_packages=True), _NAMES_SEEN_OUTSIDE))

    def _walk(self, enters: Callable[[str], bool], *, skips_packages: bool = True) -> Iterable[FoundFile]:
        return walk(self._files, self._boundary, self._find(""), enters, skips_packages=skips_packages)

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
        index: list[tuple[str, int, FoundFile]] = self.answer("index")
        first, last = (bisect_left(index, (ending[::-1] + end,)) for end in ("", "\U0010ffff"))
        whole = f"/{ending.removeprefix('/')}"
        # A path that ends in whole names goes first. Only such a one may tell of a file beyond the boundary.
        ranked = sorted((not f"/{it.path}".endswith(whole), order, it) for _, order, it in index[first:last])
        return once_each(it for is_partial, _, it in ranked if not (is_partial and it.obstacle))

    def _not_ignored(self, _: str) -> list[FoundFile]:
        listed = listed_files(self._root, "--cached", "--others")
        folders = {it for folder in {path.rpartition("/")[0] for path in listed} for it in with_parents(folder)}

        def is_kept(path: str) -> bool:
            if path in listed or path in folders:
                return True
            # Git lists nothing inside a link, or outside a repository.
            parents = with_parents(posixpath.dirname(path))
            is_beyond_git = not listed or any(it in listed and (self._root / it).is_symlink() for it in parents)
            return is_beyond_git and not posixpath.basename(path).startswith(".")

        return [it for it in self._walk(is_kept, skips_packages=not listed) if is_kept(it.path)]

    def _unignored(self, suffix: str) -> list[str]:
        def is_wanted(path: str) -> bool:
            return path.lower().endswith(suffix)

        found: list[FoundFile] = self.answer("not_ignored")
        return once_each(it for it in found if is_wanted(it.path) or (it.obstacle and self._may_hide(it, is_wanted)))


def _problems(found: Iterable[FoundFile]) -> list[Problem]:
    return sorted(Problem(Location(it.path, 1), it.obstacle) for it in found if it.obstacle)


_LOOKUPS: dict[str, Callable[[FileQueries, str], object]] = {
    "read": FileQueries._read,
    "is_file": lambda files, path: files._find(path).type is FileType.FILE,
    "is_folder": lambda files, path: files._find(path).type is FileType.FOLDER,
    "glob": lambda files, pattern: once_each(it for it in files.answer("matching", pattern) if not it.obstacle),
    "skipped": lambda files, pattern: _problems(files.answer("matching", pattern)),
    "ending_with": FileQueries._ending_with,
    "unignored": FileQueries._unignored,
    "matching": FileQueries._matching,
    "index": FileQueries._index,
    "not_ignored": FileQueries._not_ignored,
}
