"""Errors that end a run with exit status 2."""

from collections.abc import Iterable
from typing import NamedTuple

from checker.terms.location import Location


class SpecproofError(Exception):
    """The project or the call is invalid, or the run was cut short. The message is for the user."""


class Problem(NamedTuple):
    """What is wrong with a file, and how to mend it."""

    at: Location
    message: str

    def __str__(self) -> str:
        return f"{self.at}: {self.message}"


class InvalidProject(SpecproofError):
    def __init__(self, problems: Iterable[Problem]) -> None:
        self.problems = sorted(set(problems))
        super().__init__("\n".join(map(str, self.problems)))
