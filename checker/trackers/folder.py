"""Manages the folder of pulled issues: which file holds which issue, and how far each repository was read."""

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
_ISSUE_URL = re.compile(r"(?P<repository>.+?)(?:/-)?/issues/(?P<number>[0-9]{1,18})")


class _Progress(BaseModel):
    """Every issue of a repository that last changed before `since` was pulled; `issues` is how many it had.

    That holds only for what the reader could see, so `with_token` must be the same for the next pull to rely on it.
    """

    since: AwareDatetime
    issues: int
    with_token: bool | None = None


class _ProgressFile(BaseModel):
    version: Literal[1] = 1
    repositories: dict[str, _Progress] = {}


class Folder:
    """Holds one repository's side of the folder. Trackers ignore the case of a repository's name, and so does this."""

    def __init__(self, path: Path, address: Address, *, with_token: bool) -> None:
        self._with_token = with_token
        self._path = path
        self._repository = address.repository.lower()
        self._slug = re.sub(r"[^a-z0-9]+", "-", "-".join(address.segments[-2:]).lower()).strip("-")[:100]
        self._others: dict[str, dict[int, tuple[Path, Stamp]]] = {}
        for file in sorted(path.glob("*.md")):
            stamp = read_stamp(_text_of(file))
            url = _ISSUE_URL.fullmatch(stamp.url) if stamp else None
            if stamp and url and url["repository"].lower().startswith(f"{address.origin}/"):
                self._others.setdefault(url["repository"].lower(), {}).setdefault(int(url["number"]), (file, stamp))
        self._files = self._others.pop(self._repository, {})
        self._progress = _ProgressFile()
        # A damaged file, as after a merge, costs only a full listing.
        with suppress(ValidationError):
            self._progress = _ProgressFile.model_validate_json(_text_of(path / _PROGRESS_FILE))

    def __len__(self) -> int:
        return len(self._files)

    def stamp(self, number: int) -> Stamp | None:
        """The stamp of the issue's file, or None if the issue has not been pulled."""
        return self._files[number][1] if number in self._files else None

    def text(self, number: int) -> str:
        return _text_of(self._files[number][0]) if number in self._files else ""

    @property
    def neighbours(self) -> dict[str, set[str]]:
        """The URL of each other repository of the same server that has files here, with their revisions."""
        return {name: {stamp.revision for _, stamp in files.values()} for name, files in self._others.items()}

    def adopt(self, name: str) -> list[Path]:
        """Takes a neighbour's files for this repository's own. Returns those of issues that it already has."""
        files = self._others.pop(name)
        copies = [file for number, (file, _) in files.items() if number in self._files]
        self._files = files | self._files
        self._progress.repositories.pop(name, None)
        return copies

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
        """None if the repository was never pulled whole, or by another kind of reader, or a file of it is gone."""
        progress = self._progress.repositories.get(self._repository)
        holds = progress and (progress.issues, progress.with_token) == (len(self), self._with_token)
        return progress.since if progress and holds else None

    def mark_complete(self, until: datetime) -> None:
        progress = _Progress(since=until, issues=len(self), with_token=self._with_token)
        if self._progress.repositories.get(self._repository) != progress:
            self._progress.repositories[self._repository] = progress
            write_atomically(self._path / _PROGRESS_FILE, self._progress.model_dump_json(indent=2) + "\n")

    def _free_name(self, number: int) -> Path:
        stems = chain((f"{number}", f"{self._slug}-{number}"), (f"{self._slug}-{number}-{n}" for n in count(2)))
        return next(file for stem in stems if not os.path.lexists(file := self._path / f"{stem}.md"))


def _text_of(file: Path) -> str:
    return file.read_text(encoding="utf-8-sig", errors="replace") if file.is_file() else ""
