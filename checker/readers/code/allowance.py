"""Limit the work of all the readings that one draft takes. Each reading has its own budget of steps besides.

That budget leaves out imports, and the havoc of code that is not run, which are most of the work in a large package.
This counts them too. It does not go by a clock, so a draft is the same on every machine.
"""

from __future__ import annotations

from collections.abc import Hashable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar

from checker.design.context import FileQuery, RunContext
from checker.terms.budgets import budget
from checker.terms.expr import Expr, Op
from checker.terms.walk import postorder

MAX_WORK = 13_000_000
UNLIMITED = 2**63

# What each kind of work counts for.
EXPRESSION = 240
STEP = 60
HAVOCKED_CELL = 10
PREPROCESSED_TOKEN = 20
# A character of Python counts for less than it costs, as giving up after a package is scanned would waste the scan.
_CHARACTER = 1 / 4
_READ_AGAIN = 1 / 32
_SEARCH = 100_000
_SEARCH_WITH_ENCLOSURES = 2_500_000  # Each point then takes interval arithmetic at a high precision.
_ENCLOSED = frozenset({Op.LOG, Op.LOG2, Op.EXP, Op.SIN, Op.COS})


class OutOfWork(Exception):
    """The readings have used up their allowance."""


class Allowance:
    """The readers add to `spent`. Past the limit, a reading is abandoned only if the allowance `is_enforced`.

    The source `is_scanned` if an earlier allowance has paid for reading it the first time.
    """

    def __init__(self, limit: int = MAX_WORK, *, is_scanned: bool = False) -> None:
        self._limit, self._is_scanned = limit, is_scanned
        self.spent: float = 0
        self.is_enforced = False
        self._context: RunContext | None = None
        self._seen: set[FileQuery] = set()
        self._units: set[Hashable] = set()
        self._characters = 0
        self._asked = 0

    @property
    def is_spent(self) -> bool:
        return self.spent > budget(self._limit)

    @property
    def is_half_spent(self) -> bool:
        return 2 * self.spent > budget(self._limit)

    @contextmanager
    def charging(self, context: RunContext) -> Iterator[RunContext]:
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

    def charge_unit(self, unit: Hashable, tokens: int) -> None:
        """For the use of a C++ translation unit, which is preprocessed and indexed only the first time."""
        self.charge(tokens * PREPROCESSED_TOKEN * (_READ_AGAIN if unit in self._units else 1))
        self._units.add(unit)

    def charge(self, work: float) -> None:
        self.spent += work
        if self._context and len(self._context.asked) != self._asked:
            self._charge_files(self._context)
        if self.is_enforced and self.is_spent:
            raise OutOfWork

    def charge_search(self, question: Expr) -> None:
        """Charges a search by the prover. It goes by the question, since the answer may be in a cache."""
        is_enclosed = any(it.op in _ENCLOSED for it in postorder(question))
        self.charge(_SEARCH_WITH_ENCLOSURES if is_enclosed else _SEARCH)

    def _charge_files(self, context: RunContext) -> None:
        self._asked, fresh = len(context.asked), context.asked - self._seen
        self._seen |= fresh
        contents = (context.answer(it) for it in fresh if it[0] == "read" and it[1].endswith((".py", ".pyi")))
        characters = sum(len(it) for it in contents if isinstance(it, bytes))
        self._characters += characters
        self.spent += characters * (_READ_AGAIN if self._is_scanned else _CHARACTER)


_current: ContextVar[Allowance | None] = ContextVar("allowance", default=None)


def current_allowance() -> Allowance:
    """That of the draft whose reading this is. Any other reading gets one with no limit."""
    return _current.get() or Allowance(UNLIMITED)
