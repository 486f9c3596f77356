"""What the searching methods of `std::string` give for a known text."""

from __future__ import annotations

from collections.abc import Sequence

from checker.readers.code.cpp.numeric import BOOL, INT, UINT64

NOT_FOUND = 2**64 - 1
SEARCHES = {"compare": INT, "find": UINT64, "rfind": UINT64, "starts_with": BOOL, "ends_with": BOOL}


def search(text: str, method: str, arguments: Sequence[object]) -> int | bool | None:
    """None for a form that is not modelled. Of `compare`, only the sign means anything."""
    if not all(it.isascii() for it in (text, *arguments) if isinstance(it, str)):
        return None
    match method, arguments:
        case "compare", [str(other)]:
            return (text > other) - (text < other)
        case "compare", [int(start), int(count), str(other)] if 0 <= start <= len(text) and count >= 0:
            return search(text[start : start + count], method, [other])
        case "find", [str(part)]:
            return text.find(part) % (NOT_FOUND + 1)
        case "rfind", [str(part), 0]:
            return 0 if text.startswith(part) else NOT_FOUND
        case "starts_with", [str(part)]:
            return text.startswith(part)
        case "ends_with", [str(part)]:
            return text.endswith(part)
    return None
