"""Find the loop or call that spent a reading's budget, so that a limit is reported there.

That is the innermost one that took at least half of the steps of all that encloses it. Of two nested loops it is the
outer one, since each run of the inner one is short. It is never a later call that merely found the budget empty.
"""

from collections.abc import Callable
from typing import NamedTuple

from checker.design.claims import Unread

Spender = Callable[[], Unread]  # its `reason` names the loop or call, as in "this loop"


class _Cost(NamedTuple):
    spender: Spender | None
    start: float
    steps: float


class Spending:
    """`steps` is always the reading's count so far."""

    def __init__(self) -> None:
        self._open: list[tuple[Spender, float]] = []
        self._heaviest = _Cost(None, -1, 0)

    def begin(self, spender: Spender, steps: float) -> None:
        self._open.append((spender, steps))

    def end(self, steps: float) -> None:
        self._heaviest = _heavier(self._heaviest, *self._open.pop(), steps)

    def culprit(self, steps: float) -> Unread | None:
        heaviest = self._heaviest
        for spender, start in reversed(self._open):
            heaviest = _heavier(heaviest, spender, start, steps)
        return heaviest.spender() if heaviest.spender else None


def _heavier(known: _Cost, spender: Spender, start: float, steps: float) -> _Cost:
    is_inside = known.start >= start
    return _Cost(spender, start, steps - start) if steps - start > known.steps * (2 if is_inside else 1) else known
