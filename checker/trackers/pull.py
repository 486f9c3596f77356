"""Brings a folder of pulled issues up to date with its tracker."""

from collections.abc import Callable, Sequence
from contextlib import closing
from dataclasses import dataclass, field
from datetime import timedelta
from pathlib import Path

from checker.design.errors import SpecproofError
from checker.trackers.address import parse_address
from checker.trackers.client import Client, NotServed
from checker.trackers.folder import Folder
from checker.trackers.issue_file import render, revision_of
from checker.trackers.records import IssueComment, IssueRecord
from checker.trackers.tokens import how_to_sign_in
from checker.trackers.tracker import Tracker, find_tracker

# Trackers differ on whether "since" takes in that very second.
_OVERLAP = timedelta(seconds=1)


@dataclass
class Pulled:
    new: list[Path] = field(default_factory=list)
    changed: list[Path] = field(default_factory=list)
    unchanged: int = 0


def pull(url: str, into: Path, notify: Callable[[str], None], *, refresh: bool = False) -> Pulled:
    """Pull the issues. Each is written as soon as it is whole, so a failed pull keeps what it got for the next one."""
    address = parse_address(url)
    pulled = Pulled()
    with closing(Client(address.origin, notify)) as client:
        tracker = find_tracker(client, address)
        folder = Folder(into, tracker.address, with_token=client.has_token)
        since = None if refresh else folder.complete_until
        issues = (
            tracker.issues(since and since - _OVERLAP) if address.number is None else [tracker.issue(address.number)]
        )
        for name, revisions in folder.neighbours.items() if issues and since is None else ():
            if _is_other_name(name, revisions, tracker, issues):
                for copy in folder.adopt(name):
                    notify(f"{copy.as_posix()} is a second copy of an issue, under the name {name}; delete it")
        comments, is_whole = _Comments(tracker, notify), True
        for issue in issues:
            held, page = folder.stamp(issue.number), tracker.page_of(issue.number)
            if not refresh and held and (held.url.lower(), held.revision) == (page.lower(), revision_of(issue)):
                continue
            try:
                text = render(issue, comments.of(issue), page, folder.text(issue.number))
            except NotServed as refusal:
                if refusal.status not in (404, 410) or address.number is not None:
                    raise
                notify(f"{page} was deleted or hidden during the pull, and is left out")
                is_whole = False
                continue
            if file := folder.store(issue.number, text):
                (pulled.changed if held else pulled.new).append(file)
    if address.number is None and issues and is_whole and client.first_answered:
        # What changed while the pages were being read may have been missed, so it is listed again next time.
        folder.mark_complete(min(client.first_answered, max(issue.updated_at for issue in issues)))
    pulled.unchanged = (len(folder) if address.number is None else 1) - len(pulled.new) - len(pulled.changed)
    return pulled


def _is_other_name(name: str, revisions: set[str], tracker: Tracker, issues: Sequence[IssueRecord]) -> bool:
    """Whether the repository at that URL, whose files have these revisions, is the tracker's before or after a move."""
    try:
        theirs = find_tracker(tracker.client, parse_address(name)).first_issue()
    except SpecproofError:
        # The old name no longer leads anywhere, but an issue that has not changed since shows whose files they are.
        return not revisions.isdisjoint(map(revision_of, issues))
    return theirs is not None and theirs == tracker.first_issue()


class _Comments:
    """GitLab shows a public project's issues to anyone, but their comments only to a reader with a token."""

    def __init__(self, tracker: Tracker, notify: Callable[[str], None]) -> None:
        self._tracker, self._notify = tracker, notify
        self._is_refused = False

    def of(self, issue: IssueRecord) -> list[IssueComment] | None:
        """The issue's comments, or None if this reader may not see them."""
        if self._is_refused and issue.comment_count != 0:
            return None
        try:
            return self._tracker.comments(issue)
        except NotServed as refusal:
            if refusal.status not in (401, 403) or self._tracker.client.has_token:
                raise
        self._is_refused, site = True, self._tracker.address.origin
        self._notify(f"comments are left out, as {site} shows them only with a token; {how_to_sign_in(site)}")
        return None
