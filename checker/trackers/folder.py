"""The folder that issues are pulled into: which file holds which issue, and how far each repository was read."""

import os
import re
from contextlib import suppress
from datetime import datetime
from itertools import chain, count
from pathlib import Path
from typing import Literal

from pydantic import AwareDatetime, BaseModel, ValidationError

from checker.design.atomic import write_atomically
from checker.trackers.address import Address
from checker.trackers.issue_file import Stamp, read_stamp

_PROGRESS_FILE = ".pulled.json"


class _Progress(BaseModel):
    """Every issue of a repository that last changed before `since` was pulled; `issues` is how many it had."""

    since: AwareDatetime
    issues: int


class _ProgressFile(BaseModel):
    version: Literal[1] = 1
    repositories: dict[str, _Progress] = {}


class Folder:
    """Holds one repository's side of the folder. Trackers ignore the case of a repository's name, and so does this."""

    def __init__(self, path: Path, address: Address) -> None:
        self._path = path
        self._repository = address.repository.lower()
        self._slug = re.sub(r"[^a-z0-9]+", "-", "-".join(address.segments[-2:]).lower()).strip("-")[:100]
        self._files: dict[int, tuple[Path, Stamp]] = {}
        own = re.compile(re.escape(self._repository) + r"(?:/-)?/issues/([0-9]+)")
        for file in sorted(path.glob("*.md")):
            stamp = read_stamp(_text_of(file))
            if stamp and (url := own.fullmatch(stamp.url.lower())):
                self._files.setdefault(int(url[1]), (file, stamp))
        self._progress = _ProgressFile()
        # A damaged file, as after a merge, costs only a full listing.
        with suppress(ValidationError):
            self._progress = _ProgressFile.model_validate_json(_text_of(path / _PROGRESS_FILE))

    def __len__(self) -> int:
        return len(self._files)

    def revision(self, number: int) -> str | None:
        """None for an issue that is not here."""
        return self._files[number][1].revision if number in self._files else None

    def store(self, number: int, text: str) -> Path | None:
        """The file written, or None if it already had this text."""
        file = self._files[number][0] if number in self._files else self._free_name(number)
        if _text_of(file) == text:
            return None
        write_atomically(file, text)
        if stamp := read_stamp(text):
            self._files[number] = file, stamp
        return file

    @property
    def complete_until(self) -> datetime | None:
        """None if the repository was never pulled whole, or a file of it has since been deleted."""
        progress = self._progress.repositories.get(self._repository)
        return progress.since if progress and progress.issues == len(self) else None

    def mark_complete(self, until: datetime) -> None:
        progress = _Progress(since=until, issues=len(self))
        if self._progress.repositories.get(self._repository) != progress:
            self._progress.repositories[self._repository] = progress
            write_atomically(self._path / _PROGRESS_FILE, self._progress.model_dump_json(indent=2) + "\n")

    def _free_name(self, number: int) -> Path:
        stems = chain((f"{number}", f"{self._slug}-{number}"), (f"{self._slug}-{number}-{n}" for n in count(2)))
        return next(file for stem in stems if not os.path.lexists(file := self._path / f"{stem}.md"))


def _text_of(file: Path) -> str:
    return file.read_text(encoding="utf-8-sig", errors="replace") if file.is_file() else ""
