"""An HTTP client that sends requests to one server only, so that its access token cannot reach another."""

from collections.abc import Callable, Iterator, Mapping
from contextlib import suppress
from datetime import datetime
from itertools import count

import httpx

from checker.design.errors import SpecproofError
from checker.trackers import waiting
from checker.trackers.address import GITHUB, origin_of
from checker.trackers.tokens import how_to_sign_in, token_for

MAX_ATTEMPTS = 4
MAX_WAIT_SECONDS = 120
MAX_REDIRECTS = 5
MAX_PAGES = 5000
MAX_ANSWER_BYTES = 64 * 2**20
TIMEOUT_SECONDS = 30
_BROKEN_OFF = (httpx.ReadError, httpx.WriteError, httpx.RemoteProtocolError)


class NotServed(SpecproofError):
    """The server answered, but not with what was asked for. `status` is the HTTP status of its answer."""

    def __init__(self, message: str, status: int) -> None:
        super().__init__(message)
        self.status = status


class Client:
    """`notify` is told of each wait for a rate limit. `first_answered` is by the server's clock."""

    def __init__(self, site: str, notify: Callable[[str], None]) -> None:
        self.origin = "https://api.github.com" if site == GITHUB else site
        self.first_answered: datetime | None = None
        self._site = site
        self._notify = notify
        self._token = token_for(site)
        headers = {"Accept": "application/json", "User-Agent": "specproof"}
        if self._token:
            headers["Authorization"] = f"Bearer {self._token.secret}"
        try:
            self._http = httpx.Client(headers=headers, timeout=TIMEOUT_SECONDS)
        except (ImportError, OSError, ValueError, httpx.InvalidURL) as error:
            raise SpecproofError(f"cannot use the proxy or SSL_CERT_FILE set in the environment: {error}") from None

    @property
    def has_token(self) -> bool:
        return self._token is not None

    def close(self) -> None:
        self._http.close()

    def get(self, path: str, query: Mapping[str, str] | None = None) -> bytes:
        return self._follow(httpx.URL(self.origin + path, params=query)).content

    def pages(self, path: str, query: Mapping[str, str]) -> Iterator[bytes]:
        url = httpx.URL(self.origin + path, params=query)
        seen: set[httpx.URL] = set()
        while url not in seen and len(seen) < MAX_PAGES:
            seen.add(url)
            response = self._follow(url)
            yield response.content
            if "next" not in response.links:
                return
            link = self._join(url, response.links["next"]["url"])
            # A server behind a proxy links to its own idea of its address: take only the page from that.
            url = link if origin_of(link) == self.origin else url.copy_with(query=link.query)
        raise SpecproofError(f"the pages of {self.origin}{path} go round in a circle, or past {MAX_PAGES}")

    def _follow(self, url: httpx.URL) -> httpx.Response:
        for _ in range(MAX_REDIRECTS + 1):
            response = self._retry(url)
            if response.is_success:
                return response
            if not response.has_redirect_location:
                raise NotServed(self._refusal(response), response.status_code)
            url = self._join(url, response.headers["location"])
            if origin_of(url) != self.origin:
                moved = f"{self.origin} redirects to {origin_of(url)}; if the repository is there, pull from there"
                raise NotServed(self._redacted(moved), response.status_code)
        raise NotServed(f"{self.origin} redirects more than {MAX_REDIRECTS} times", response.status_code)

    def _retry(self, url: httpx.URL) -> httpx.Response:
        for attempt in count(1):
            backoff = 2.0 ** (attempt - 2)
            try:
                response = self._send(url)
            except (httpx.HTTPError, httpx.InvalidURL) as error:
                if not isinstance(error, _BROKEN_OFF) or attempt == MAX_ATTEMPTS:
                    reason = self._redacted(str(error)) or type(error).__name__
                    raise SpecproofError(f"cannot reach {self.origin}: {reason}") from None
                waiting.pause(backoff)
                continue
            if (wait := waiting.rate_limit_wait(response)) is not None:
                self._wait_out_limit(wait, attempt)
            elif not response.is_server_error:
                break
            elif attempt == MAX_ATTEMPTS:
                raise SpecproofError(self._refusal(response))
            else:
                waiting.pause(backoff)
        return response

    def _wait_out_limit(self, seconds: float, attempt: int) -> None:
        if seconds > MAX_WAIT_SECONDS or attempt == MAX_ATTEMPTS:
            advice = "" if self._token else f", or {how_to_sign_in(self._site)}"
            raise SpecproofError(f"{self.origin} limits the rate of requests; pull again in {seconds:.0f} s{advice}")
        self._notify(f"{self.origin} limits the rate of requests; waiting {seconds:.0f} s")
        waiting.pause(seconds)

    def _send(self, url: httpx.URL) -> httpx.Response:
        with self._http.stream("GET", url) as response:
            body = bytearray()
            for chunk in response.iter_bytes():
                body += chunk
                if len(body) > MAX_ANSWER_BYTES:
                    raise SpecproofError(f"{self.origin} sent more than {MAX_ANSWER_BYTES // 2**20} MiB in one answer")
        self.first_answered = self.first_answered or waiting.server_time(response)
        response.headers.pop("content-encoding", None)
        return httpx.Response(response.status_code, headers=response.headers, content=bytes(body))

    def _join(self, url: httpx.URL, link: str) -> httpx.URL:
        try:
            return url.join(link)
        except (httpx.InvalidURL, ValueError):
            raise SpecproofError(f"{self.origin} sent a link that is no URL") from None

    def _refusal(self, response: httpx.Response) -> str:
        status = response.status_code
        answer = f"HTTP {status}"
        with suppress(ValueError, LookupError, TypeError):
            answer += ": " + " ".join(self._redacted(str(response.json()["message"])).split())[:200]
        if status in (401, 403) and self._token:
            return f"{self._site} refuses the token in {self._token.variable} ({answer})"
        if status in (401, 403):
            return f"{self._site} wants a token ({answer}); {how_to_sign_in(self._site)}"
        if status == 410:
            return f"{self._site} has deleted that issue, or the repository's issues are turned off ({answer})"
        if status == 404:
            advice = f"check that {self._token.variable} may read it" if self._token else how_to_sign_in(self._site)
            return f"{self._site} has no such repository or issue (HTTP {status}); if it is private, {advice}"
        return f"{self._site} fails to answer ({answer})"

    def _redacted(self, text: str) -> str:
        return text.replace(self._token.secret, "…") if self._token else text
