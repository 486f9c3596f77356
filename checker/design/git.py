"""Ask git about a folder."""

import os
import subprocess
from pathlib import Path

from checker.design.errors import SpecproofError


def git(folder: Path, *arguments: str, hooks_index: bool = False) -> bytes:
    """With `hooks_index`, a run inside a hook sees the index that the commit is built in, as by `git commit PATH`."""
    # In a hook, git passes paths that hold only at the top of the work tree.
    environment = {name: value for name, value in os.environ.items() if name not in ("GIT_DIR", "GIT_INDEX_FILE")}
    if hooks_index and (index := os.environ.get("GIT_INDEX_FILE")):
        environment["GIT_INDEX_FILE"] = os.path.abspath(index)
    # A partial clone would fetch what it lacks, and only `issues pull` may use the network.
    environment["GIT_NO_LAZY_FETCH"] = "1"
    command = ["git", "-c", "core.fsmonitor=false", *arguments]
    try:
        done = subprocess.run(command, cwd=folder, env=environment, capture_output=True, check=False)
    except FileNotFoundError:
        raise SpecproofError("git is not installed") from None
    if done.returncode:
        raise SpecproofError(os.fsdecode(done.stderr).strip().split("\n")[0].removeprefix("fatal: "))
    return done.stdout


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
