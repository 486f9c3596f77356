"""Refuse to write a report or a baseline over a source file, or through a symbolic link."""

import os
from pathlib import Path

from checker.design.context import RunContext
from checker.design.errors import SpecproofError
from checker.readers.prose.formats.own_report import is_own_report


def is_stream(file: Path) -> bool:
    """Whether it is a device or a pipe, such as `/dev/stdout`, which must be written into and not replaced."""
    path = Path(os.path.abspath(file))
    if path.parent in (Path("/dev"), Path("/dev/fd"), Path("/proc/self/fd")):
        return True
    return not file.is_symlink() and (file.is_fifo() or file.is_char_device())


def require_safe(file: Path, context: RunContext) -> None:
    """Raises if the path leads through a link that came with the project, or names a file that the run has read."""
    if is_stream(file):
        return
    # A link above the project, such as /tmp on macOS, is the machine's own.
    inside = [it for it in file.parents if it.parent.resolve().is_relative_to(context.boundary.top)]
    if link := next((it for it in (file, *inside) if it.is_symlink()), None):
        raise SpecproofError(
            f"cannot write {file}: {link} is a symbolic link, and nothing is written through one; name the real path"
        )
    if context.has_read(file) and not is_own_report(file.read_text(encoding="utf-8", errors="replace")):
        raise SpecproofError(f"cannot write {file}: this run read it as a source; name another file")
