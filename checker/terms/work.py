"""Bound all the work of a block of code, whichever tactics and rewrites it goes to.

    allowance = Allowance(1_000_000)
    outcome = allowance.attempt(lambda: prove(claim), UNKNOWN)

The loops that take the time call `spend`: building terms, walking and evaluating expressions, and Z3. Their weights
make a unit about as long as a microsecond, but no clock is read. Outside an attempt nothing is counted.
"""

from collections.abc import Callable
from contextvars import ContextVar
from typing import TypeVar

from checker.terms.budgets import budget

_Result = TypeVar("_Result")
_Otherwise = TypeVar("_Otherwise")


class _OutOfWork(BaseException):
    """Ends an attempt. It is no `Exception`, so that no handler on the way takes it for an answer."""


class _PastCeiling(BaseException):
    """Ends all the attempts under a ceiling."""


class Allowance:
    """The units of work that some attempts share. An attempt inside another is charged only to its own allowance."""

    def __init__(self, limit: int) -> None:
        self.left = budget(limit)

    def attempt(
        self, action: Callable[[], _Result], otherwise: _Otherwise, most: int | None = None
    ) -> _Result | _Otherwise:
        """The action's result, or `otherwise` if it needs more than is left, or more than `most`."""
        kept = 0 if most is None else max(0, self.left - budget(most))
        if ceiling := _ceiling.get():
            kept = max(kept, self.left - ceiling.left)
        start = self.left
        self.left -= kept
        token, is_done = _current.set(self), False
        try:
            result, is_done = action(), True
            return result
        except _OutOfWork:
            return otherwise
        finally:
            _current.reset(token)
            self.left += kept
            charge(start - self.left, may_end=not is_done)

    def cut_to(self, limit: int) -> None:
        self.left = min(self.left, budget(limit))


class Ceiling:
    """A limit on the sum of all the attempts in a task, whichever allowances they have."""

    def __init__(self, limit: int) -> None:
        self.left, self.used = budget(limit), 0

    def attempt(self, task: Callable[[], _Result]) -> _Result | None:
        """The task's result, or None if it needs more."""
        token = _ceiling.set(self)
        try:
            return task()
        except _PastCeiling:
            return None
        finally:
            _ceiling.reset(token)


_current: ContextVar[Allowance | None] = ContextVar("allowance", default=None)
_ceiling: ContextVar[Ceiling | None] = ContextVar("ceiling", default=None)


def if_work_is_left(task: Callable[[], _Result], reserve: int | None) -> _Result | None:
    """The task's result, or None if it would leave less than the reserve of the ceiling. The caller then goes on.

    With no reserve, the ceiling ends the caller too.
    """
    if (outer := _ceiling.get()) is None or reserve is None:
        return task()
    inner = Ceiling(0)
    inner.left = spare = max(0, outer.left - reserve)
    try:
        return inner.attempt(task)
    finally:
        charge(min(inner.used, spare), may_end=False)


def charge(units: int, *, may_end: bool = True) -> None:
    """Count work towards the ceiling alone. Work that has its result is not thrown away, so the next charge ends it."""
    if ceiling := _ceiling.get():
        ceiling.left -= units
        ceiling.used += units
        if ceiling.left < 0 and may_end:
            raise _PastCeiling


def spend(units: int) -> None:
    """Count work. Call it only where the caller may be left with its tables in order."""
    if allowance := _current.get():
        allowance.left -= units
        if allowance.left < 0:
            raise _OutOfWork
