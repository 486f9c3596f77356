"""Parses the URL of a repository or an issue."""

import re
from dataclasses import dataclass

import httpx

from checker.design.errors import SpecproofError

GITHUB = "https://github.com"
_PATH = re.compile(
    r"(?P<repository>(?:/[^/]+?){2,}?)(?:\.git)?"
    r"(?:(?:/-)?/(?P<part>issues|work_items|pulls?|merge_requests)(?:/(?P<number>[0-9]{1,18})(?:/.*)?)?"
    # Any other page of a GitLab project, or a page that shows a repository's files.
    r"|/-(?:/.*)?|/(?:tree|blob|(?:src|commits)/(?:branch|tag|commit))/.+)?/*"
)
_EXAMPLE = "https://HOST/OWNER/REPOSITORY, with /issues/NUMBER for one issue"


@dataclass(frozen=True)
class Address:
    """`origin` is the scheme, host and port. `number` is None for the whole repository."""

    origin: str
    segments: tuple[str, ...]
    number: int | None

    @property
    def repository(self) -> str:
        return "/".join((self.origin, *self.segments))


def parse_address(text: str) -> Address:
    # No message repeats the text, which may hold a password.
    try:
        url = _url(text)
    except (httpx.InvalidURL, ValueError):
        raise SpecproofError(f"cannot read that URL; write {_EXAMPLE}") from None
    if url.userinfo:
        raise SpecproofError("leave the user and password out of the URL; a token is read from the environment")
    path = _PATH.fullmatch(url.raw_path.decode().partition("?")[0])
    if url.scheme not in ("http", "https") or not url.host or path is None:
        raise SpecproofError(f"that URL names no repository; write {_EXAMPLE}")
    if path["part"] not in (None, "issues", "work_items"):
        raise SpecproofError("that URL names pull requests, and only issues are pulled")
    number = int(path["number"]) if path["number"] else None
    origin = GITHUB if url.host in ("github.com", "www.github.com") else origin_of(url)
    return Address(origin, tuple(path["repository"].split("/")[1:]), number)


def origin_of(url: httpx.URL) -> str:
    return f"{url.scheme}://{url.netloc.decode()}"


def origin_named(host: str) -> str | None:
    """The origin of a host name or URL from the environment."""
    try:
        return origin_of(_url(host))
    except (httpx.InvalidURL, ValueError):
        return None


def _url(text: str) -> httpx.URL:
    scheme, _, rest = text.strip().partition("://")
    return httpx.URL(f"{scheme.lower()}://{rest}" if rest else f"https://{scheme}")
