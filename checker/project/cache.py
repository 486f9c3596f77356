"""Keep results between runs, in `.specproof_cache`.

There are three levels. A design's report is reused while every file that it read is unchanged. Otherwise the results
of its unchanged parts are reused, and the parts that are checked again reuse the prover's answers. Files are compared
by content, never by time. A cache that is damaged, copied from elsewhere or read-only is treated as empty.
"""

import hashlib
import os
import sys
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from functools import cache
from itertools import islice
from pathlib import Path
from typing import Any

from checker.checks.parts import Parts
from checker.design.atomic import write_atomically
from checker.design.context import FileQuery, RunContext
from checker.design.errors import SpecproofError
from checker.project.codec import decode, encode
from checker.prover import memory

FOLDER = ".specproof_cache"
FOLDER_VARIABLE = "SPECPROOF_CACHE_DIR"

_SPARE_ANSWERS = 500
_TAG = "CACHEDIR.TAG"
_MARKERS = {".gitignore": "*\n", _TAG: "Signature: 8a477f597d28d172789f06886806bc55\n"}


class Cache:
    """Keeps one result for each task, valid while every file and listing that the task read is unchanged.

    `basis` is a digest of whatever else the result depends on, such as the loaded design.
    """

    def __init__(self, context: RunContext, *, enabled: bool = True) -> None:
        self._context = context
        self.enabled = enabled
        self._states: dict[FileQuery, str] = {}
        elsewhere = os.environ.get(FOLDER_VARIABLE)
        # Projects that share a folder each have a part of it, or their tasks would replace each other.
        self._folder = Path(elsewhere, _digest(str(context.root.resolve()))) if elsewhere else context.root / FOLDER
        places = Path(os.path.abspath(self._folder)), Path(os.path.realpath(self._folder))
        self._is_in_project = any(it.is_relative_to(context.boundary.top) for it in places)

    def recall(self, task: str, basis: str = "") -> Any:
        """The result of this task, or None if it must run again."""
        asked, result = self._load(task, basis) or ({}, None)
        return result if all(self._state(question) == state for question, state in asked.items()) else None

    def keep(self, task: str, result: object, read_through: RunContext, basis: str = "") -> None:
        if self.enabled:
            states = {question: self._state(question) for question in sorted(read_through.asked)}
            self._save(task, basis, (states, result))

    @contextmanager
    def parts(self, task: str, basis: str) -> Iterator[Parts]:
        """The results of the task's parts from the last run. Those of this run replace them."""
        task = f"parts of {task}"
        earlier = self._load(task, basis) or {}
        parts = Parts(earlier)
        yield parts
        if self.enabled and parts.current.keys() != earlier.keys():
            self._save(task, basis, parts.current)

    def prepare(self) -> None:
        """Make the folder and its markers. Do this before workers start: a marker written again voids all entries."""
        with suppress(SpecproofError, OSError):
            for name, text in _MARKERS.items() if self.enabled and not self._folder.is_symlink() else ():
                marker = self._folder / name
                if marker.is_symlink() or not marker.is_file() or marker.read_bytes() != text.encode():
                    write_atomically(marker, text)

    @contextmanager
    def prover_answers(self, task: str) -> Iterator[None]:
        """Load the prover's earlier answers, so that it works only on the questions that an edit changed."""
        task = f"answers for {task}"
        earlier = self._load(task, "") or {}
        memory.ANSWERS.update(earlier)
        memory.USED.clear()
        yield
        used = {key: memory.ANSWERS[key] for key in sorted(memory.USED)}
        # Older answers stay, latest first: parts that were not checked this time need them, and so does an undone edit.
        room = max(len(used), len(earlier) - len(used), _SPARE_ANSWERS)
        older = dict(islice(((key, answer) for key, answer in earlier.items() if key not in used), room))
        if self.enabled and not used.keys() <= earlier.keys():
            self._save(task, "", used | older)

    def _state(self, question: FileQuery) -> str:
        if question not in self._states:
            self._states[question] = _digest(repr(self._context.answer(question)))
        return self._states[question]

    def _file(self, task: str) -> Path:
        return self._folder / _digest(task)

    def _folder_identity(self) -> str:
        """Identifies this very folder, so that a cache which came in a clone or an archive is ignored.

        The system alone sets a file's inode and the time of its last change. A folder that the user chose outside the
        repository needs no mark, so CI can restore it.
        """
        if not self._is_in_project:
            return ""
        status = (self._folder / _TAG).lstat()
        return f"{self._context.root} {status.st_ino} {status.st_ctime_ns}"

    def _load(self, task: str, basis: str) -> Any:
        file = self._file(task)
        try:
            if not (self.enabled and file.is_file()) or file.is_symlink() or self._folder.is_symlink():
                return None
            seal, _, body = file.read_text(encoding="ascii").partition("\n")
            return decode(body) if seal == self._seal(task, basis, body) else None
        except (OSError, ValueError, LookupError, TypeError):
            return None

    def _save(self, task: str, basis: str, value: object) -> None:
        # ValueError: a number with too many digits for JSON.
        with suppress(SpecproofError, OSError, ValueError):
            if self._folder.is_symlink():
                return
            self.prepare()
            body = encode(value)
            write_atomically(self._file(task), f"{self._seal(task, basis, body)}\n{body}")

    def _seal(self, *parts: str) -> str:
        """A checksum that fails for an entry that is damaged, copied, or from another task, effort or version."""
        return _digest("\0".join([tool_identity(), self._folder_identity(), str(self._context.effort), *parts]))


@cache
def tool_identity() -> str:
    """Our own source, and the versions of Python and of every installed library, found without importing them."""
    package = Path(__file__).parent.parent
    source = hashlib.sha256(b"".join(file.read_bytes() for file in sorted(package.rglob("*.py"))))
    folders = [folder for folder in sys.path if os.path.isdir(folder) and os.access(folder, os.R_OK)]
    libraries = [name for folder in folders for name in sorted(os.listdir(folder)) if name.endswith("-info")]
    return " ".join([source.hexdigest(), sys.version, *libraries])


def _digest(text: str) -> str:
    return hashlib.sha256(text.encode(errors="backslashreplace")).hexdigest()[:32]
