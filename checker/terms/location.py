"""A place in a user's file."""

from typing import NamedTuple


class Location(NamedTuple):
    """`path` is relative to the project folder, with forward slashes. Lines count from 1."""

    path: str
    line: int

    def __str__(self) -> str:
        return f"{self.path}:{self.line}"
