"""Review the functions whose own code did not change, for as long as their share of the work lasts.

One edited helper may have a hundred callers, each larger than the last. They can only repeat what the helper's own row
says, or show it for unusual arguments, so they must not take most of the run. The user of a changed constant is another
matter, as the change shows nowhere else: it goes first, and it is a warning if it is left out.
"""

from __future__ import annotations

import posixpath
from collections.abc import Mapping, Sequence

from checker.checks.revisions.functions.reach import out_of_reach
from checker.checks.revisions.functions.review import Review, Reviewer
from checker.checks.revisions.functions.selection import Selection, Touched
from checker.checks.revisions.functions.shares import Mapper, reviews_within

USERS_WORK = 3_000_000  # after which no further user is started
CALLER_WORK = 800_000  # for one function that only calls those which are compared
CALLER_WEIGHT = 2  # Their work counts so many times, which gives them a smaller share.
DIRECT_WORK = 6_000_000  # for any other


class Users:
    """`all` are the users among the tasks. Those that are `direct` use a change that has no row of its own."""

    def __init__(self, tasks: Sequence[Touched], selection: Selection) -> None:
        self._selection = selection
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

    def reviewed(
        self, reviewer: Reviewer, each: Mapper, edited: Mapping[Touched, Review], *, with_callers: bool
    ) -> dict[Touched, Review]:
        """A user that only reaches functions which do just what they did needs no reading."""
        spared = out_of_reach(self._selection, [it for it, found in edited.items() if found.is_inert], self.all)
        reviews, _ = reviews_within(
            USERS_WORK,
            [it for it in self.all if it not in spared and (with_callers or it in self.direct)],
            reviewer,
            each,
            lambda it: DIRECT_WORK if it in self.direct else CALLER_WORK,
            lambda it: 1 if it in self.direct else CALLER_WEIGHT,
        )
        reviews |= {it: reviewer.review(it._replace(is_reached=False)) for it in spared}
        return {it: found for it, found in reviews.items() if found}
