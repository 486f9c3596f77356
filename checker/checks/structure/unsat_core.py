"""Shrink a set of conditions that cannot hold together to a smallest such set, for a `conflict` to name."""

from collections.abc import Callable, Sequence
from itertools import chain, combinations, islice
from typing import TypeVar

MAX_TRIED_SETS = 400

T = TypeVar("T")


def smallest_set(members: Sequence[T], clashes: Callable[[Sequence[T]], bool]) -> list[T]:
    """All of the members clash. None can be left out of the result, and within the limit no smaller set clashes."""
    core = list(members)
    for member in members:
        rest = [other for other in core if other is not member]
        if clashes(rest):
            core = rest
    # Every clash has the members without which the rest can hold, so only the others need choosing among.
    needed = [member for member in core if not clashes([other for other in members if other is not member])]
    optional = [member for member in members if member not in needed]
    extras = chain.from_iterable(combinations(optional, size) for size in range(1, len(core) - len(needed)))
    for extra in islice(extras, MAX_TRIED_SETS):
        trial = [member for member in members if member in needed or member in extra]
        if clashes(trial):
            return trial
    return core
