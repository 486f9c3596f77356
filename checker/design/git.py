"""Ask git about a folder."""

import os
import subprocess
import weakref
from contextlib import suppress
from pathlib import Path

from checker.design.errors import SpecproofError

_GIT = ("git", "-c", "core.fsmonitor=false")


def git(folder: Path, *arguments: str, hooks_index: bool = False) -> bytes:
    """With `hooks_index`, a run inside a hook sees the index that the commit is built in, as by `git commit PATH`."""
    environment = _environment()
    if hooks_index and (index := os.environ.get("GIT_INDEX_FILE")):
        environment["GIT_INDEX_FILE"] = os.path.abspath(index)
    try:
        done = subprocess.run([*_GIT, *arguments], cwd=folder, env=environment, capture_output=True, check=False)
    except FileNotFoundError:
        raise SpecproofError("git is not installed") from None
    if done.returncode:
        raise SpecproofError(os.fsdecode(done.stderr).strip().split("\n")[0].removeprefix("fatal: "))
    return done.stdout


def _environment() -> dict[str, str]:
    # In a hook, git passes paths that hold only at the top of the work tree.
    environment = {name: value for name, value in os.environ.items() if name not in ("GIT_DIR", "GIT_INDEX_FILE")}
    # A partial clone would fetch what it lacks, and only `issues pull` may use the network.
    return environment | {"GIT_NO_LAZY_FETCH": "1"}


class ObjectStore:
    """Reads the blobs of a repository through a git process that stays, as starting one costs more than a read."""

    def __init__(self, repository: Path) -> None:
        self._repository = repository
        self._readers: dict[tuple[int, str], subprocess.Popen[bytes]] = {}  # A forked worker needs its own.

    def size(self, name: str) -> int:
        answer = self._ask("--batch-check", name)
        return answer[0] if answer else int(git(self._repository, "cat-file", "-s", name))

    def content(self, name: str) -> bytes:
        answer = self._ask("--batch", name)
        return answer[1] if answer else git(self._repository, "cat-file", "blob", name)

    def _ask(self, mode: str, name: str) -> tuple[int, bytes] | None:
        """None after a failure, for which a single command has the better message."""
        key = os.getpid(), mode
        # The reader is put back only after a whole answer, so that none is left in its pipe.
        reader = self._readers.pop(key, None) or self._start(mode)
        assert reader.stdin and reader.stdout
        with suppress(OSError):
            reader.stdin.write(f"{name}\n".encode())
            reader.stdin.flush()
            match reader.stdout.readline().split():
                case [_, b"blob", size]:
                    length = int(size) + 1 if mode == "--batch" else 0
                    if len(content := reader.stdout.read(length)) == length:
                        self._readers[key] = reader
                        return int(size), content[:-1]
        _stop(reader, os.getpid())
        return None

    def _start(self, mode: str) -> subprocess.Popen[bytes]:
        reader = subprocess.Popen(
            [*_GIT, "cat-file", mode],
            cwd=self._repository,
            env=_environment(),
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=subprocess.DEVNULL,
        )
        weakref.finalize(self, _stop, reader, os.getpid())
        return reader


def _stop(reader: subprocess.Popen[bytes], owner: int) -> None:
    if os.getpid() == owner:
        with suppress(OSError), reader:
            reader.kill()


def listed_files(folder: Path, *kinds: str, hooks_index: bool = False) -> set[str]:
    """The files of these kinds, as `git ls-files` names them, less the ignored ones. Empty outside a repository."""
    try:
        listing = git(folder, "ls-files", "-z", "--exclude-standard", *kinds, hooks_index=hooks_index)
    except SpecproofError:
        return set()
    return set(os.fsdecode(listing).split("\0")[:-1])


def repository_top(folder: Path) -> Path | None:
    """The top of the work tree that holds the folder, with links resolved. It needs no git to be installed."""
    folder = folder.resolve()
    return next((it for it in (folder, *folder.parents) if os.path.exists(it / ".git")), None)
