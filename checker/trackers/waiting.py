"""Reads from a response how long the server's rate limit asks clients to wait."""

import time
from contextlib import suppress
from datetime import UTC, datetime
from email.utils import parsedate_to_datetime

import httpx

# GitHub asks for a minute after a limit that comes with no time.
_UNSTATED_WAIT = 60.0


def rate_limit_wait(response: httpx.Response) -> float | None:
    """Seconds until the next request is welcome. None if this answer is no rate limit."""
    status, headers = response.status_code, response.headers
    if status not in (403, 429, 503):
        return None
    now = server_time(response).timestamp()
    after = headers.get("retry-after", "")
    if after.isdecimal():
        return float(after)
    with suppress(ValueError):
        return max(0.0, parsedate_to_datetime(after).timestamp() - now)
    for prefix in ("x-ratelimit", "ratelimit"):
        reset = headers.get(f"{prefix}-reset", "")
        if headers.get(f"{prefix}-remaining") == "0" and reset.isdecimal():
            return max(0.0, float(reset) - now) + 1
    return _UNSTATED_WAIT if status == 429 or "rate limit" in response.text.lower() else None


def server_time(response: httpx.Response) -> datetime:
    """The server's clock, which its other times refer to, and which may differ from ours."""
    try:
        return parsedate_to_datetime(response.headers.get("date", "")).astimezone(UTC)
    except (ValueError, OverflowError):
        return datetime.now(UTC)


def pause(seconds: float) -> None:
    time.sleep(seconds)
