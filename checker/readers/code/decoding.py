"""Decode source files that may not be valid UTF-8."""

import io

from checker.design.context import RunContext


def lenient_text(content: bytes) -> str:
    """Decode C++ source. A compiler passes on a byte that is not UTF-8, so it becomes the escape that spells it."""
    return io.TextIOWrapper(io.BytesIO(content), encoding="utf-8-sig", errors="backslashreplace").read()


def source_lines(context: RunContext, path: str) -> list[str]:
    """The lines of any file that a finding may quote."""
    return lenient_text(context.read_bytes(path)).split("\n")
