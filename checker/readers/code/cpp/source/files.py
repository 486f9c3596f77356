"""List the project's source files and headers, for searches of their text."""

from checker.design.context import RunContext
from checker.design.errors import InvalidProject

SOURCE_SUFFIXES = (".c", ".cc", ".cpp", ".cxx", ".c++", ".cu", ".hip", ".cce", ".asc")
HEADER_SUFFIXES = (".h", ".hh", ".hpp", ".hxx", ".cuh", ".inc", ".inl", ".h.in")


def texts_ending_with(context: RunContext, suffixes: tuple[str, ...]) -> dict[str, bytes]:
    """The content of each such file of the project that can be read."""
    texts = {}
    for path in sorted({path for suffix in suffixes for path in context.ending_with(suffix)}):
        try:
            texts[path] = context.read_bytes(path)
        except InvalidProject:  # It is too large, or outside the project.
            continue
    return texts
