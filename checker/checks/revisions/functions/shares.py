"""Share the work of a run among its functions, so that a few large ones do not make it long."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from contextlib import suppress
from functools import partial
from typing import Any, Protocol, TypeVar

from checker.checks.revisions.functions.review import Review, Reviewer
from checker.checks.revisions.functions.selection import Touched
from checker.readers.code.frontend import PYTHON_SUFFIXES
from checker.terms.budgets import budget
from checker.terms.work import Ceiling

EDITED_WORK = (
    10_000_000  # for one edited function, and for all that get so much. One that may compute no number gets half.
)
SMALL_WORK = 2_500_000  # for each one after those
SHALLOW_WORK = 4_000_000

_Result = TypeVar("_Result")


class Mapper(Protocol):
    """Gives a function's result for each of the tasks, perhaps on several cores. With `on_done`, the tasks are started
    in order, and it is called with each result in order.
    """

    def __call__(
        self,
        function: Callable[[Touched], _Result],
        tasks: Sequence[Touched],
        on_done: Callable[[Touched, Any], None] | None = None,
    ) -> list[_Result]: ...


class _Enough(Exception):
    """Ends the workers."""


def reviews_within(
    total: int,
    tasks: Sequence[Touched],
    reviewer: Reviewer,
    each: Mapper,
    most: Callable[[Touched], int],
    weight: Callable[[Touched], int] = lambda _: 1,
) -> tuple[dict[Touched, Review | None], int]:
    """The first of the tasks, until they have spent the total, and what is left of that.

    One that needs more than its `most` has no review. Each has a limit of its own, so which of them are kept does
    not depend on the number of workers.
    """
    reviews: dict[Touched, Review | None] = {}
    left = budget(total)

    def keep(task: Touched, result: tuple[Review | None, int]) -> None:
        nonlocal left
        reviews[task] = result[0]
        left -= result[1] * weight(task)
        if left <= 0:
            raise _Enough

    with suppress(_Enough):
        each(lambda it: _review(reviewer, it, most(it)), tasks, keep)
    return reviews, left


def review_edited(
    tasks: Sequence[Touched], reviewer: Reviewer, each: Mapper, is_model: Callable[[Touched], bool]
) -> tuple[dict[Touched, Review], bool]:
    """Every one is tried, and the smallest first. Also tells whether they left any of the run's work."""
    order = sorted(tasks, key=lambda it: (not is_model(it), len(it.new.syntax)))
    done, left = reviews_within(
        EDITED_WORK, order, reviewer, each, lambda it: EDITED_WORK // (1 if is_model(it) else 2)
    )
    rest = [it for it in tasks if it not in done]
    done |= zip(rest, (it for it, _ in each(lambda it: _review(reviewer, it, SMALL_WORK), rest)), strict=True)
    # Following a Python function's helpers often takes most of the work, so it gets one more try without that.
    again = [it for it, found in done.items() if found is None and it.new.path.endswith(PYTHON_SUFFIXES)]
    done |= zip(again, each(partial(_review_shallowly, reviewer), again), strict=True)
    return {it: found or reviewer.too_large(it) for it, found in done.items()}, left > 0


def _review_shallowly(reviewer: Reviewer, task: Touched) -> Review | None:
    return Ceiling(SHALLOW_WORK).attempt(lambda: reviewer.shallow().review(task))


def review_briefly(reviewer: Reviewer, task: Touched, skipped: frozenset[str] = frozenset()) -> Review:
    return Ceiling(SMALL_WORK).attempt(lambda: reviewer.review(task, skipped)) or reviewer.too_large(task)


def _review(reviewer: Reviewer, task: Touched, most: int) -> tuple[Review | None, int]:
    ceiling = Ceiling(most)
    return ceiling.attempt(lambda: reviewer.review(task)), ceiling.used
