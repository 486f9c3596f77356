from contextlib import closing

import pytest

from checker.design.errors import SpecproofError
from checker.trackers.address import parse_address
from checker.trackers.client import Client
from checker.trackers.tracker import find_tracker


@pytest.mark.parametrize(
    ("url", "repository", "number"),
    [
        ("https://git.example/a/b", "https://git.example/a/b", None),
        (" git.example/a/b.git/ ", "https://git.example/a/b", None),
        ("HTTPS://Git.Example:443/a/b/issues?state=open", "https://git.example/a/b", None),
        ("http://git.example:3000/sub/a/b/issues/24#issuecomment-1", "http://git.example:3000/sub/a/b", 24),
        ("https://git.example/a/b/c/-/issues/3", "https://git.example/a/b/c", 3),
        ("https://git.example/a/b/-/work_items/3/", "https://git.example/a/b", 3),
        ("https://git.example/a/issues", "https://git.example/a/issues", None),
        ("https://git.example/a/issues/issues/2", "https://git.example/a/issues", 2),
        ("https://git.example/a/b/c/-/tree/main?ref_type=heads", "https://git.example/a/b/c", None),
        ("https://git.example/a/b/-/blob/main/docs/issues/3", "https://git.example/a/b", None),
        ("https://git.example/a/b/-/boards", "https://git.example/a/b", None),
        ("https://git.example/sub/a/b/src/branch/main", "https://git.example/sub/a/b", None),
        ("https://git.example/a/b/tree/main/specs/issues", "https://git.example/a/b", None),
        ("https://git.example/a/tree/issues/3", "https://git.example/a/tree", 3),
        ("http://www.github.com/a/b", "https://github.com/a/b", None),
    ],
)
def test_urls_as_people_paste_them(url, repository, number):
    address = parse_address(url)
    assert (address.repository, address.number) == (repository, number)


@pytest.mark.parametrize(
    ("url", "reason"),
    [
        ("", "names no repository"),
        ("https://git.example/a", "names no repository"),
        ("file:///a/b/c", "names no repository"),
        ("git@git.example:a/b.git", "cannot read"),
        ("https://me:hunter2@git.example/a/b", "password"),
        ("https://git.example/a/b/pull/3/files", "pull requests"),
        ("https://git.example/a/b/-/merge_requests/3", "pull requests"),
    ],
)
def test_other_urls_are_refused_unquoted(url, reason):
    with pytest.raises(SpecproofError, match=reason) as refusal:
        parse_address(url)
    assert "hunter2" not in str(refusal.value)


def test_github_has_its_api_on_another_host():
    address = parse_address("https://github.com/a/b/tree/main")
    with closing(Client(address.origin, print)) as client:
        tracker = find_tracker(client, address)
    assert client.origin + tracker.path == "https://api.github.com/repos/a/b/issues"
    assert tracker.page_of(3) == "https://github.com/a/b/issues/3"
