"""List the files under a folder, following links, and say what could not be listed."""

import os
from collections import deque
from collections.abc import Callable, Collection, Iterable, Iterator
from itertools import accumulate
from typing import NamedTuple

from checker.design.boundary import Boundary, outside
from checker.design.file_system import FileSystem, FileType

# Installed packages, and what tools keep for themselves.
_TOOL_FOLDERS = frozenset(
    {".git", ".hg", ".svn", ".cache", ".specproof_cache", ".mypy_cache", ".ruff_cache", ".pytest_cache", ".hypothesis"}
    | {"__pycache__", "__pypackages__", ".eggs", "site-packages", "dist-packages", "node_modules"}
)
_ENVIRONMENT_MARKERS = ("pyvenv.cfg", "conda-meta")

DANGLING = "the link leads to nothing"
LEADS_OUTSIDE = outside("the link leads")


class FoundFile(NamedTuple):
    """`path` starts at the project folder, and `real` is absolute, with links resolved.

    `obstacle` says why it cannot be read. Only then may it be a folder, or of no type.
    """

    path: str
    real: str
    type: FileType | None = FileType.FILE
    obstacle: str = ""


def walk(
    files: FileSystem,
    boundary: Boundary | None,
    start: FoundFile,
    enters: Callable[[str], bool],
    *,
    skips_packages: bool = False,
) -> Iterator[FoundFile]:
    """Breadth first, with what a link leads to after everything else. With no boundary, links are left out."""
    folders, links, followed = deque([start]), deque[FoundFile](), set[str]()
    while folders or links:
        if not folders:
            link = links.popleft()
            target = files.resolve(link.real)
            found = FoundFile(link.path, target, files.type_of(target))
            if found.type is None:
                yield found._replace(obstacle=DANGLING)
            elif boundary is None or target not in boundary:
                yield found._replace(obstacle=LEADS_OUTSIDE)
            elif found.type is FileType.FILE:
                yield found
            elif found.type is FileType.FOLDER and enters(link.path):
                # Each link once, and none that leads up to itself, or the walk would not end.
                if link.real not in followed and not link.real.startswith(os.path.join(target, "")):
                    folders.append(found)
                followed.add(link.real)
            continue
        folder = folders.popleft()
        try:
            entries = files.entries(folder.real)
        except OSError as error:
            yield folder._replace(obstacle=f"the folder cannot be listed: {error.strerror}")
            continue
        if skips_packages and folder.path and _is_not_source(files, folder, entries):
            continue
        prefix, real_prefix = folder.path and f"{folder.path}/", os.path.join(folder.real, "")
        for name in sorted(entries.keys() - (_TOOL_FOLDERS if skips_packages else {".git"})):
            found = FoundFile(prefix + name, real_prefix + name, entries[name])
            if found.type is FileType.FILE:
                yield found
            elif found.type is FileType.FOLDER and enters(found.path):
                folders.append(found)
            elif found.type is FileType.LINK and boundary is not None:
                links.append(found)


def once_each(found: Iterable[FoundFile]) -> list[str]:
    """The sorted paths. Of several that lead to one file, the first stays."""
    first: dict[str, str] = {}
    for it in found:
        first.setdefault(it.real, it.path)
    return sorted(first.values())


def with_parents(path: str) -> Iterator[str]:
    """`a`, `a/b` and `a/b/c` for `a/b/c`."""
    return accumulate(path.split("/"), "{}/{}".format)


def _is_not_source(files: FileSystem, folder: FoundFile, names: Collection[str]) -> bool:
    """Whether it is a virtual environment, or another work tree of a repository, which repeats its files."""
    if any(marker in names for marker in _ENVIRONMENT_MARKERS):
        return True
    pointer = os.path.join(folder.real, ".git")
    try:
        is_pointer = ".git" in names and files.type_of(pointer) is FileType.FILE
        return is_pointer and files.content(pointer).strip().split(b"/")[-2:-1] == [b"worktrees"]
    except OSError:
        return False
