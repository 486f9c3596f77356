"""Finds the access token for a server in the environment's variables."""

import os
import re
from dataclasses import dataclass, field

from checker.design.errors import SpecproofError
from checker.trackers.address import GITHUB, origin_named

# The token's variable, the variable that names its server, and the server if none is named.
_OWNERS = (
    ("GH_TOKEN", "GITHUB_SERVER_URL", GITHUB),
    ("GITHUB_TOKEN", "GITHUB_SERVER_URL", GITHUB),
    ("GH_ENTERPRISE_TOKEN", "GH_HOST", ""),
    ("GITHUB_ENTERPRISE_TOKEN", "GH_HOST", ""),
    ("GITLAB_TOKEN", "GITLAB_HOST", "https://gitlab.com"),
    ("GITEA_TOKEN", "GITEA_HOST", ""),
    ("FORGEJO_TOKEN", "FORGEJO_HOST", ""),
)


@dataclass(frozen=True)
class AccessToken:
    variable: str
    secret: str = field(repr=False)


def token_for(origin: str) -> AccessToken | None:
    for variable, host_variable, default in _OWNERS:
        secret = os.environ.get(variable, "").strip()
        if secret and origin_named(os.environ.get(host_variable) or default) == origin:
            if not re.fullmatch(r"[!-~]+", secret):
                raise SpecproofError(f"{variable} holds a space or a character that no token has")
            return AccessToken(variable, secret)
    return None


def how_to_sign_in(origin: str) -> str:
    """What to set so that this server is sent a token."""
    for variable, host_variable, default in _OWNERS:
        if default == origin and not os.environ.get(host_variable):
            return f"set {variable}"
    for variable, host_variable, default in reversed(_OWNERS):
        if default != GITHUB and os.environ.get(variable):
            return f"set {host_variable}={origin} if {variable} belongs to this server"
    return f"set GITEA_TOKEN and GITEA_HOST={origin} (or GITLAB_TOKEN and GITLAB_HOST, GH_ENTERPRISE_TOKEN and GH_HOST)"
