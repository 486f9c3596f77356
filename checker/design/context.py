"""The context of one run: its file system, what it has computed from the files, and its budgets.

Every read of a user's file goes through this object, which records it. The result cache relies on that record to know
when a result is out of date.

    with RunContext(root) as context:
        task = context.fork()
        task.once(parse_document, "specs/gemm.md")  # parsed here, and shared with every other fork
        task.asked  # {("read", "specs/gemm.md")}
"""

from __future__ import annotations

import io
from collections.abc import Callable, Hashable
from contextlib import ExitStack
from copy import copy
from pathlib import Path
from typing import Any, Self, TypeVar, TypeVarTuple

from checker.design.boundary import Boundary
from checker.design.disk import Disk
from checker.design.errors import InvalidProject, Problem
from checker.design.file_queries import FileQueries
from checker.design.file_queries import FileQuery as FileQuery
from checker.design.file_system import FileSystem
from checker.terms.budgets import scaled_budgets
from checker.terms.location import Location
from checker.terms.memo import memo_scope, release_memos

_Result = TypeVar("_Result")
_Arguments = TypeVarTuple("_Arguments")


class RunContext:
    """Paths are relative to `root`, with forward slashes. Only files within the `boundary` are read.

    `asked` holds the queries put to this object. Inside a `with` block, `effort` multiplies the budgets. Leaving the
    block empties the memo tables of the normal form, the prover and the parsers.
    """

    def __init__(
        self, root: Path, boundary: Boundary | None = None, files: FileSystem | None = None, *, effort: int = 1
    ) -> None:
        self.root = root.resolve()
        self.boundary = boundary or Boundary(root)
        self.files = files or Disk()
        self.effort = effort
        self.asked: set[FileQuery] = set()
        self._queries = FileQueries(self.root, self.boundary, self.files)
        self._computed: dict[Hashable, tuple[Any, set[FileQuery]]] = {}
        self._scopes: list[ExitStack] = []

    def __enter__(self) -> Self:
        self._scopes.append(scope := ExitStack())
        scope.enter_context(memo_scope())
        scope.enter_context(scaled_budgets(self.effort))
        return self

    def __exit__(self, *_: object) -> None:
        self._scopes.pop().close()

    def on(self, files: FileSystem) -> RunContext:
        """A context for the same project on another file system, such as a git revision."""
        return RunContext(self.root, self.boundary, files, effort=self.effort)

    def once(self, compute: Callable[[RunContext, *_Arguments], _Result], *arguments: *_Arguments) -> _Result:
        """`compute(self, *arguments)`, worked out once in a run: `context.once(parse_document, path)`.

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
        paths = (self.root / path for path in self._queries.paths_read())
        return file.exists() and any(path.exists() and path.samefile(file) for path in paths)

    def fork(self) -> Self:
        """A view of the same run, whose record of queries starts empty."""
        fork = copy(self)
        fork.asked = set()
        return fork

    def afresh(self) -> Self:
        """A fork that lets go of all that was computed so far, so that a run over many files stays small.

        It empties the memo tables too, so the caller must hold no term of the normal form.
        """
        release_memos()
        fork = self.fork()
        fork._computed = {}
        return fork

    def answer(self, query: FileQuery) -> Any:
        self.asked.add(query)
        return self._queries.answer(*query)
