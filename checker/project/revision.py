"""The file system of a git revision, which `diff` reads from git's object store without checking it out."""

from __future__ import annotations

import errno
import os
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any, NamedTuple, TypeAlias

from checker.design.disk import Disk
from checker.design.errors import SpecproofError
from checker.design.file_system import FileType
from checker.design.git import ObjectStore, git, listed_files
from checker.terms.memo import per_run

MAX_LINKS_FOLLOWED = 40
_LINK, _SUBMODULE = "120000", "160000"


class _Blob(NamedTuple):
    store: ObjectStore
    mode: str
    object: str

    def content(self) -> bytes:
        if self.object not in (known := _contents()):
            with _as_unreadable():
                known[self.object] = self.store.content(self.object)
        return known[self.object]

    def size(self) -> int:
        with _as_unreadable():
            return len(_contents()[self.object]) if self.object in _contents() else self.store.size(self.object)


@contextmanager
def _as_unreadable() -> Iterator[None]:
    """A blob that git cannot give costs only its own file."""
    try:
        yield
    except SpecproofError as error:
        raise OSError(errno.EIO, f"git lacks its content, as a partial clone may ({error})") from None


@per_run
def _contents() -> dict[str, bytes]:
    """By the name of the object, since two revisions share most of their files."""
    return {}


class _OnDisk(NamedTuple):
    """A file or folder that is read from the work tree. With a `refusal`, it can be listed but not read."""

    refusal: str = ""


_Folder: TypeAlias = dict[str, "_Folder | _Blob | _OnDisk"]


class RevisionFiles(Disk):
    """The disk as `git checkout` would leave it: what git ignores, or what is outside the repository, is as it is now.

    `ignored_read` has the ignored files whose content was asked for.
    """

    def __init__(self, root: Path, revision: str) -> None:
        self.top, self.commit = _top_of(root), commit_of(root, revision)
        self._top_names = [it for it in str(self.top).split(os.sep) if it]
        self._tree = _tree(self.top, self.commit)
        self.ignored_read: set[str] = set()

    def resolve(self, path: str) -> str:
        folder, name = os.path.split(os.path.normpath(path))
        path = os.path.join(self._real_folder(folder), name)
        return path if self._link_target(path) is None else self._follow_links(path)

    def _follow_links(self, path: str) -> str:
        parts = Path(path).parts
        for _ in range(MAX_LINKS_FOLLOWED):
            for depth in range(2, len(parts) + 1):
                if (target := self._link_target(os.path.join(*parts[:depth]))) is not None:
                    parts = Path(os.path.normpath(os.path.join(*parts[: depth - 1], target, *parts[depth:]))).parts
                    break
            else:
                break
        return os.path.join(*parts)

    def type_of(self, path: str) -> FileType | None:
        node = self._node(path)
        if isinstance(node, _OnDisk):
            return super().type_of(path)
        if isinstance(node, _Blob):
            return None if node.mode == _LINK else FileType.FILE
        return None if node is None else FileType.FOLDER

    def entries(self, folder: str) -> dict[str, FileType]:
        node = self._node(folder)
        if not isinstance(node, dict):
            return super().entries(folder) if isinstance(node, _OnDisk) else {}
        on_disk = super().entries(folder) if any(isinstance(it, _OnDisk) for it in node.values()) else {}
        types = {name: FileType.FOLDER if isinstance(it, dict) else on_disk.get(name) for name, it in node.items()}
        for name, it in node.items():
            if isinstance(it, _Blob):
                types[name] = FileType.LINK if it.mode == _LINK else FileType.FILE
        return {name: it for name, it in types.items() if it}

    def size(self, file: str) -> int:
        blob = self._blob(file)
        return blob.size() if blob else super().size(file)

    def content(self, file: str) -> bytes:
        if blob := self._blob(file):
            return blob.content()
        if Path(file).is_relative_to(self.top) and os.path.basename(file) != ".git":
            self.ignored_read.add(file)
        return super().content(file)

    def _blob(self, file: str) -> _Blob | None:
        """None for a file that is to be read from the disk."""
        node = self._node(file)
        if isinstance(node, _Blob):
            return node
        if isinstance(node, _OnDisk) and not node.refusal:
            return None
        raise OSError(errno.ENOENT, node.refusal if isinstance(node, _OnDisk) else "the revision has no such file")

    def _link_target(self, path: str) -> str | None:
        node = self._node(path)
        if isinstance(node, _OnDisk):
            return os.readlink(path) if os.path.islink(path) else None
        return os.fsdecode(node.content()) if isinstance(node, _Blob) and node.mode == _LINK else None

    def _node(self, path: str) -> _Folder | _Blob | _OnDisk | None:
        parts, top = [it for it in path.split(os.sep) if it not in ("", ".")], self._top_names
        node: _Folder | _Blob | _OnDisk | None = self._tree if parts[: len(top)] == top else _OnDisk()
        for part in parts[len(top) :]:
            if not isinstance(node, _OnDisk):
                node = node.get(part) if isinstance(node, dict) else None
        return node


def _top_of(root: Path) -> Path:
    try:
        return Path(os.fsdecode(git(root, "rev-parse", "--show-toplevel")).removesuffix("\n")).resolve()
    except SpecproofError as error:
        raise SpecproofError(f"{root} is not inside a git repository that can be read ({error})") from None


def commit_of(root: Path, revision: str) -> str:
    try:
        found = git(root, "rev-parse", "--verify", "--quiet", "--end-of-options", revision).decode().strip()
        git(root, "cat-file", "-e", commit := f"{found}^{{commit}}")
    except SpecproofError:
        if git(_top_of(root), "rev-parse", "--is-shallow-repository").strip() == b"true":
            raise SpecproofError(
                f"`{revision}` is not in this shallow clone; fetch the history with `git fetch --unshallow`, "
                "or give actions/checkout `fetch-depth: 0`"
            ) from None
        raise SpecproofError(f"`{revision}` is not a revision of this repository; `git log` lists them") from None
    return commit


def _tree(repository: Path, commit: str) -> _Folder:
    top: _Folder = {}
    store = ObjectStore(repository)
    for line in os.fsdecode(git(repository, "ls-tree", "-r", "-z", "--full-tree", commit)).split("\0")[:-1]:
        details, path = line.split("\t", 1)
        mode, _, name = details.split()
        _add(top, path, _submodule(repository / path, name) if mode == _SUBMODULE else _Blob(store, mode, name))
    for path in sorted(listed_files(repository, "--others", "--ignored", "--directory")):
        _add_ignored(top, repository, path.removesuffix("/"))
    return top


def _add(top: _Folder, path: str, node: _Folder | _Blob | _OnDisk) -> object:
    """Put the node at the path, unless one is there already. Returns the one that is there afterwards."""
    *folders, last = path.split("/")
    folder: Any = top
    for part in folders:
        folder = folder.setdefault(part, {})
        if not isinstance(folder, dict):
            return None
    return folder.setdefault(last, node)


def _add_ignored(top: _Folder, repository: Path, path: str) -> None:
    file = repository / path
    if isinstance(_add(top, path, _OnDisk()), dict) and file.is_dir() and not file.is_symlink():
        # The revision has files in a folder that is ignored today.
        for name in sorted(os.listdir(file)):
            _add_ignored(top, repository, f"{path}/{name}")


def _submodule(folder: Path, commit: str) -> _Folder | _OnDisk:
    """Empty if it is not checked out, as it is in the work tree."""
    try:
        return _tree(folder, commit) if (folder / ".git").exists() else {}
    except SpecproofError:
        return _OnDisk(
            f"its submodule lacks the commit {commit[:12]}, as a shallow clone does; "
            "run `git fetch --unshallow` or `git fetch` in the submodule"
        )
