"""Apply the fixes of a report to the project's documents.

A check reports only the first fault of a statement, and one figure may feed another. So the edits are made in memory
and the project is checked again, until no fix is left. A figure that needs a second fix, as when two rule files want
different values for it, keeps its first text. Only then is anything written.
"""

import codecs
import os
from collections.abc import Callable, Iterable, Iterator
from difflib import unified_diff
from pathlib import Path
from typing import NamedTuple

from checker.design.atomic import write_atomically
from checker.design.context import RunContext
from checker.design.edits import DIGITS, Edit, edit_of
from checker.design.errors import SpecproofError
from checker.design.file_system import FileSystem, FileType
from checker.design.findings import Report

_Figure = tuple[str, int, int]  # a file, a line, and how many numbers stand before the figure on that line


class Fixed(NamedTuple):
    """The `contents` of the edited files, the number of `figures` changed, and the report on the edited project."""

    contents: dict[str, bytes]
    figures: int
    report: Report


def fix_documents(context: RunContext, check: Callable[[RunContext], Report], *, unsafe: bool) -> Fixed:
    """Work out every fix, and write nothing."""
    first = check(context)
    disputed: set[_Figure] = set()
    report, contents, done = first, dict[str, bytes](), set[_Figure]()
    while edits := {it: edits for it, edits in _edits(report, context, unsafe).items() if it not in disputed}:
        if again := {figure for figure, rivals in edits.items() if figure in done or len(rivals) > 1}:
            disputed |= again
            report, contents, done = first, {}, set()
            continue
        done |= edits.keys()
        for path in {figure[0] for figure in edits}:
            own = (edit for figure, rivals in edits.items() if figure[0] == path for edit in rivals.values())
            contents[path] = _edited(contents.get(path) or context.read_bytes(path), own)
        real = {os.path.realpath(context.root / path): content for path, content in contents.items()}
        report = check(context.on(_EditedFiles(context.files, real)))
    return Fixed(dict(sorted(contents.items())), len(done), report)


def write_fixes(fixed: Fixed, context: RunContext) -> None:
    """A linked document is edited where it really is, so the link stays."""
    files = {path: Path(os.path.realpath(context.root / path)) for path in fixed.contents}
    for path, file in files.items():
        if file.read_bytes() != context.read_bytes(path):
            raise SpecproofError(f"{path} changed while it was checked, so nothing was fixed; run the command again")
    for path, file in files.items():
        write_atomically(file, fixed.contents[path].decode())


def diff_of(fixed: Fixed, context: RunContext) -> Iterator[str]:
    """The lines of a unified diff, without their ends."""
    for path, content in fixed.contents.items():
        before, after = ([line.decode() for line in it.splitlines()] for it in (context.read_bytes(path), content))
        yield from unified_diff(before, after, f"a/{path}", f"b/{path}", lineterm="")


def _edits(report: Report, context: RunContext, unsafe: bool) -> dict[_Figure, dict[str, Edit]]:
    """For each figure, its edits by their new text. A file outside the repository is not ours to edit."""
    edits: dict[_Figure, dict[str, Edit]] = {}
    for finding in report.findings:
        edit = edit_of(finding)
        if not edit or not (edit.is_safe or unsafe):
            continue
        if (context.root / edit.at.path).resolve().is_relative_to(context.boundary.top):
            line = next(side.source for side in finding.sides if side.at == edit.at)
            figure = edit.at.path, edit.at.line, len(DIGITS.findall(line[: edit.at.start]))
            edits.setdefault(figure, {})[edit.new] = edit
    return edits


def _edited(content: bytes, edits: Iterable[Edit]) -> bytes:
    mark = codecs.BOM_UTF8 if content.startswith(codecs.BOM_UTF8) else b""
    lines = [line.decode() for line in content.removeprefix(mark).splitlines(keepends=True)]
    for at, _, new, _ in sorted(edits, key=lambda edit: -edit.at.start):
        line = lines[at.line - 1]
        lines[at.line - 1] = line[: at.start] + new + line[at.end :]
    return mark + "".join(lines).encode()


class _EditedFiles:
    """A file system in which some files, named by their real paths, have other contents."""

    def __init__(self, base: FileSystem, contents: dict[str, bytes]) -> None:
        self._base, self._contents = base, contents

    def resolve(self, path: str) -> str:
        return self._base.resolve(path)

    def refusal(self, path: str) -> str:
        return self._base.refusal(path)

    def type_of(self, path: str) -> FileType | None:
        return self._base.type_of(path)

    def entries(self, folder: str) -> dict[str, FileType]:
        return self._base.entries(folder)

    def size(self, file: str) -> int:
        return self._base.size(file)

    def content(self, file: str) -> bytes:
        return self._contents[file] if file in self._contents else self._base.content(file)
