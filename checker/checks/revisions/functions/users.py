"""Review the functions whose own code did not change, for as long as their share of the work lasts.

One edited helper may have a hundred callers, each larger than the last. They can only repeat what the helper's own row
says, or show it for unusual arguments, so they must not take most of the run. The user of a changed constant is another
matter, as the change shows nowhere else: it goes first, and it is a warning if it is left out.
"""

from __future__ import annotations

import posixpath
from collections.abc import Callable, Sequence
from contextlib import suppress
from typing import Any, Protocol, TypeVar

from checker.checks.revisions.functions.review import Review, Reviewer
from checker.checks.revisions.functions.selection import Selection, Touched
from checker.terms.budgets import budget
from checker.terms.work import Ceiling

USERS_WORK = 3_000_000  # after which no further user is started
CALLER_WORK = 800_000  # for one function that only calls those which are compared
CALLER_WEIGHT = 2  # Their work counts so many times, which gives them a smaller share.
DIRECT_WORK = 6_000_000  # for any other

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


class Users:
    """`all` are the users among the tasks. Those that are `direct` use a change that has no row of its own."""

    def __init__(self, tasks: Sequence[Touched], selection: Selection) -> None:
        edited = [it.new for it in tasks if it.is_edited]
        users = [it for it in tasks if it.is_reached and not it.is_edited]
        unreviewed = selection.changed.difference(*(it.new.words for it in tasks if it.is_edited or it.is_reached))
        self.direct = {it for it in users if not unreviewed.isdisjoint(it.new.mentions - it.new.words)}
        self.direct |= {it for it in users if selection.changed.isdisjoint(it.new.mentions - it.new.words)}
        words, files = {word for it in edited for word in it.words}, {*selection.new}
        folders = set(map(posixpath.dirname, files))

        def remoteness(user: Touched) -> tuple[bool, bool, bool, bool, int]:
            return (
                user not in self.direct,
                user.new.path not in files,
                words.isdisjoint(user.new.mentions),
                posixpath.dirname(user.new.path) not in folders,
                len(user.new.syntax),
            )

        self.all = sorted(users, key=remoteness)

    def reviewed(self, reviewer: Reviewer, each: Mapper) -> dict[Touched, Review]:
        """Each review has a limit of its own, so which of them are kept does not depend on the number of workers."""
        reviews: dict[Touched, Review] = {}
        left = budget(USERS_WORK)

        def review(user: Touched) -> tuple[Review | None, int]:
            ceiling = Ceiling(DIRECT_WORK if user in self.direct else CALLER_WORK)
            return ceiling.attempt(lambda: reviewer.review(user)), ceiling.used

        def keep(user: Touched, result: tuple[Review | None, int]) -> None:
            nonlocal left
            left -= result[1] * (1 if user in self.direct else CALLER_WEIGHT)
            if result[0]:
                reviews[user] = result[0]
            if left <= 0:
                raise _Enough

        with suppress(_Enough):
            each(review, self.all, keep)
        return reviews
