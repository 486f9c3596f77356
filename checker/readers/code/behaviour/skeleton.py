"""A function's code without the statements that change no output, and without the names of its variables."""

from __future__ import annotations

from collections.abc import Hashable, Mapping
from dataclasses import dataclass

from checker.design.findings import Assumption
from checker.terms.location import Location


@dataclass(frozen=True)
class Skeleton:
    """Two functions with equal `words` give the same outputs, wherever both pass their guards.

    `guards` are the asserts that were left out, each by a key for its place and its test. `divisions` has such a key
    for each other statement that was left out and that may divide by zero.
    """

    words: tuple[str, ...]
    guards: Mapping[Hashable, Location]
    divisions: frozenset[Hashable]
    assumes: tuple[Assumption, ...]
    undefined_macros: frozenset[str] = frozenset()
