"""How much work a run may spend before it leaves code unread or a question undecided.

Each limit is a constant beside the code that it bounds, and is read through `budget`, which multiplies it by the effort
of the current run:

    if steps > budget(MAX_STEPS): ...
"""

from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar

MAX_EFFORT = 1_000  # Z3 counts its steps in 32 bits.

_effort = ContextVar("effort", default=1)


def budget(limit: int) -> int:
    return limit * _effort.get()


@contextmanager
def scaled_budgets(effort: int) -> Iterator[None]:
    """Multiply every budget by `effort` within the block."""
    token = _effort.set(effort)
    try:
        yield
    finally:
        _effort.reset(token)
