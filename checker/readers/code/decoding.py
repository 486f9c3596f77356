"""The text of source files that need not be UTF-8."""

import io

from checker.design.sources import Sources


def lenient_text(content: bytes) -> str:
    """A C++ compiler passes on a byte that is not UTF-8 as it is. Here it becomes the escape that spells it."""
    return io.TextIOWrapper(io.BytesIO(content), encoding="utf-8-sig", errors="backslashreplace").read()


def source_lines(sources: Sources, path: str) -> list[str]:
    """The lines of any file that a finding may quote."""
    return lenient_text(sources.read_bytes(path)).split("\n")
