"""Reads issues through the REST APIs of GitHub, Gitea (and so Forgejo) and GitLab.

`find_tracker` detects which of them a server has.
"""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, replace
from datetime import UTC, datetime
from typing import TypeVar

from pydantic import TypeAdapter, ValidationError

from checker.design.errors import SpecproofError
from checker.trackers.address import GITHUB, Address
from checker.trackers.client import Client, NotServed
from checker.trackers.records import IssueComment, IssueRecord

T = TypeVar("T")
_ISSUE, _ISSUES, _COMMENTS = TypeAdapter(IssueRecord), TypeAdapter(list[IssueRecord]), TypeAdapter(list[IssueComment])


@dataclass(frozen=True)
class Dialect:
    """Lists are asked for oldest first where that is possible, so that a new entry shifts no page.

    `restricted_query` picks the issues that only some readers of the repository may see.
    """

    issues_query: Mapping[str, str]
    since_key: str
    comments_path: str
    comments_query: Mapping[str, str]
    page_path: str = "issues"
    restricted_query: Mapping[str, str] | None = None


_GITHUB = Dialect(
    {"state": "all", "sort": "created", "direction": "asc", "per_page": "100"}, "since", "comments", {"per_page": "100"}
)
_GITEA = Dialect({"state": "all", "type": "issues", "limit": "50"}, "since", "comments", {})
_OLDEST_FIRST = {"order_by": "created_at", "sort": "asc", "per_page": "100"}
_GITLAB = Dialect(
    {"scope": "all", **_OLDEST_FIRST}, "updated_after", "notes", _OLDEST_FIRST, "-/issues", {"confidential": "true"}
)
_ONE = {"per_page": "1", "limit": "1"}


@dataclass(frozen=True)
class Tracker:
    """One repository's issues. `path` is that of its list of issues in the API."""

    client: Client
    address: Address
    dialect: Dialect
    path: str

    def issue(self, number: int) -> IssueRecord:
        issue = self._read(_ISSUE, self.client.get(f"{self.path}/{number}"))
        if issue.pull_request is not None:
            raise SpecproofError(f"{self.page_of(number)} is a pull request, and only issues are pulled")
        if issue.number != number:
            raise SpecproofError(f"{self.page_of(number)} has moved; pull it from its new address")
        return issue

    def issues(self, since: datetime | None) -> list[IssueRecord]:
        changed = {self.dialect.since_key: f"{since.astimezone(UTC):%Y-%m-%dT%H:%M:%SZ}"} if since else {}
        # A reader may have gained the right to see an issue that has not changed.
        restricted = self.dialect.restricted_query if since and self.client.has_token else None
        listed = {
            issue.number: issue
            for query in ([restricted, changed] if restricted else [changed])
            for page in self.client.pages(self.path, {**self.dialect.issues_query, **query})
            for issue in self._read(_ISSUES, page)
        }
        return [listed[number] for number in sorted(listed) if listed[number].pull_request is None]

    def first_issue(self) -> IssueRecord | None:
        """Identifies the repository by its first issue, which stays the same when the repository is renamed."""
        return next(iter(self._read(_ISSUES, self.client.get(self.path, {**self.dialect.issues_query, **_ONE}))), None)

    def comments(self, issue: IssueRecord) -> list[IssueComment]:
        if issue.comment_count == 0:
            return []
        pages = self.client.pages(
            f"{self.path}/{issue.number}/{self.dialect.comments_path}", self.dialect.comments_query
        )
        written = [comment for page in pages for comment in self._read(_COMMENTS, page) if not comment.system]
        return sorted(written, key=lambda comment: comment.created_at)

    def page_of(self, number: int) -> str:
        return f"{self.address.repository}/{self.dialect.page_path}/{number}"

    def probe(self) -> None:
        """Raise `NotServed` unless the server lists issues at this path."""
        self._read(TypeAdapter(list[object]), self.client.get(self.path, _ONE))

    def _read(self, shape: TypeAdapter[T], answer: bytes) -> T:
        try:
            return shape.validate_json(answer)
        except ValidationError as error:
            first = error.errors()[0]
            fault = ": ".join([*map(str, first["loc"][-1:]), first["msg"]])
            raise NotServed(f"{self.client.origin} does not answer as an issue tracker does ({fault})", 200) from None


def find_tracker(client: Client, address: Address) -> Tracker:
    if address.origin == GITHUB:
        repository = replace(address, segments=address.segments[:2])
        return Tracker(client, repository, _GITHUB, f"/repos/{'/'.join(repository.segments)}/issues")
    refusals = []
    for dialect, segments, path in _candidates(address.segments):
        tracker = Tracker(client, replace(address, segments=segments), dialect, path)
        try:
            tracker.probe()
        except NotServed as refusal:
            refusals.append(refusal)
        else:
            return tracker
    # An API that the server lacks may lead anywhere, such as to a sign-in page: the plainest refusal says most.
    raise min(refusals, key=lambda refusal: {401: 0, 403: 1, 404: 2}.get(refusal.status, 3))


def _candidates(segments: tuple[str, ...]) -> Iterator[tuple[Dialect, tuple[str, ...], str]]:
    """The ways to split a URL, each with the repository's segments and the path of its issues in the API.

    A server may be installed below a path, GitLab nests its groups, and a page may follow the repository's name.
    """
    *prefix, owner, name = segments
    yield _GITEA, segments, "/".join(("", *prefix, "api/v1/repos", owner, name, "issues"))
    for split in range(len(prefix) + 1):
        project = "%2F".join(segments[split:])
        yield _GITLAB, segments, "/".join(("", *segments[:split], "api/v4/projects", project, "issues"))
    first_two = segments[:2]
    if prefix:
        yield _GITEA, first_two, f"/api/v1/repos/{'/'.join(first_two)}/issues"
    yield _GITHUB, first_two, f"/api/v3/repos/{'/'.join(first_two)}/issues"
