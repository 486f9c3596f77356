"""Replace a file whole or not at all."""

import os
import stat
from contextlib import suppress
from pathlib import Path

from checker.design.errors import SpecproofError


def write_atomically(path: Path, text: str) -> None:
    """Write UTF-8, making folders as needed. A link at `path` is replaced, never written through."""
    draft = path.parent / f".specproof-{os.urandom(6).hex()}.tmp"
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        with draft.open("x", encoding="utf-8", errors="backslashreplace", newline="") as file:
            file.write(text)
        if path.is_file():
            draft.chmod(stat.S_IMODE(path.stat().st_mode))
        draft.replace(path)
    except OSError as error:
        raise SpecproofError(f"cannot write {path}: {error.strerror}") from None
    finally:
        with suppress(OSError):
            draft.unlink()
