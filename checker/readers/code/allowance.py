"""Limit the work of all the readings that one draft takes. Each reading has its own budget of steps besides.

That budget leaves out imports, and the havoc of code that is not run, which are most of the work in a large package.
This counts them too. It does not go by a clock, so a draft is the same on every machine.
"""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar

from checker.design.context import FileQuery, RunContext
from checker.terms.budgets import budget

MAX_WORK = 16_000_000

# What each kind of work counts for. A character of source counts 1, the first time that it is read.
EXPRESSION = 240
STEP = 60
HAVOCKED_CELL = 10
_READ_AGAIN = 1 / 16


class OutOfWork(Exception):
    """The readings have used up their allowance."""


class Allowance:
    """The readers add to `spent`. Past the limit, a reading is abandoned only if the allowance `is_enforced`."""

    def __init__(self) -> None:
        self.spent: float = 0
        self.is_enforced = False
        self._context: RunContext | None = None
        self._seen: set[FileQuery] = set()
        self._characters = 0
        self._asked = 0

    @property
    def is_spent(self) -> bool:
        return self.spent > budget(MAX_WORK)

    @contextmanager
    def reading(self, context: RunContext) -> Iterator[RunContext]:
        """Charges the work in the block, which must read its files through the context that it gets."""
        self._context, self._asked = context.fork(), 0
        token = _current.set(self)
        try:
            self.charge(0)
            yield self._context
        finally:
            _current.reset(token)
            context.asked |= self._context.asked

    def start_run(self) -> None:
        self.spent += self._characters * _READ_AGAIN

    def charge(self, work: float) -> None:
        self.spent += work
        if self._context and len(self._context.asked) != self._asked:
            self._charge_files(self._context)
        if self.is_enforced and self.is_spent:
            raise OutOfWork

    def _charge_files(self, context: RunContext) -> None:
        self._asked, fresh = len(context.asked), context.asked - self._seen
        self._seen |= fresh
        contents = (context.answer(it) for it in fresh if it[0] == "read")
        characters = sum(len(it) for it in contents if isinstance(it, bytes))
        self._characters += characters
        self.spent += characters


_current: ContextVar[Allowance | None] = ContextVar("allowance", default=None)


def current_allowance() -> Allowance:
    """That of the draft whose reading this is. Any other reading gets one that is never enforced."""
    return _current.get() or Allowance()
