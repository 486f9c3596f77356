"""Bring a folder up to date with a tracker."""

from collections.abc import Callable
from contextlib import closing
from dataclasses import dataclass, field
from datetime import timedelta
from pathlib import Path

from checker.trackers.address import parse_address
from checker.trackers.client import Client
from checker.trackers.folder import Folder
from checker.trackers.issue_file import render, revision_of
from checker.trackers.tracker import find_tracker

# Trackers differ on whether "since" takes in that very second.
_OVERLAP = timedelta(seconds=1)


@dataclass
class Pulled:
    new: list[Path] = field(default_factory=list)
    changed: list[Path] = field(default_factory=list)
    unchanged: int = 0


def pull(url: str, into: Path, notify: Callable[[str], None], *, refresh: bool = False) -> Pulled:
    """Each issue is written as soon as it is whole, so a pull that fails keeps what it got, and the next goes on."""
    address = parse_address(url)
    pulled = Pulled()
    with closing(Client(address.origin, notify)) as client:
        tracker = find_tracker(client, address)
        folder = Folder(into, tracker.address)
        since = None if refresh else folder.complete_until
        issues = (
            tracker.issues(since and since - _OVERLAP) if address.number is None else [tracker.issue(address.number)]
        )
        for issue in issues:
            held = folder.revision(issue.number)
            if refresh or held != revision_of(issue):
                text = render(issue, tracker.comments(issue), tracker.page_of(issue.number))
                if file := folder.store(issue.number, text):
                    (pulled.changed if held else pulled.new).append(file)
    if address.number is None and issues and client.first_answered:
        # What changed while the pages were being read may have been missed, so it is listed again next time.
        folder.mark_complete(min(client.first_answered, max(issue.updated_at for issue in issues)))
    pulled.unchanged = (len(folder) if address.number is None else 1) - len(pulled.new) - len(pulled.changed)
    return pulled
