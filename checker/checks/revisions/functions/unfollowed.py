"""Withdraw the proofs that a change may reach by a way that the reading does not follow.

A proof takes an unread method to be the same on both sides, an operand to be a number or a plain container, and an
annotation to do nothing. Each of those fails if the change itself edits such a method or annotation.
"""

from __future__ import annotations

from collections.abc import Iterator, Mapping
from dataclasses import replace

from checker.checks.revisions.functions.leftovers import changed_definitions, definitions_used_by
from checker.checks.revisions.functions.review import Review
from checker.checks.revisions.functions.selection import Selection, Touched, source_word
from checker.design.findings import Finding, Kind, Severity, Side
from checker.prover.verdict import Verdict
from checker.readers.code.behaviour.outline import OutlineItem
from checker.readers.code.frontend import PYTHON_SUFFIXES

_ANNOTATE = "Annotate the object with its class."


def doubt_unfollowed(reviews: Mapping[Touched, Review], selection: Selection) -> None:
    doubts = _Doubts(reviews, selection)
    for touched, review in reviews.items():
        row, is_python = review.row, touched.new.path.endswith(PYTHON_SUFFIXES)
        if row and row.verdict is Verdict.PROVED and is_python and (doubt := next(doubts.of(touched, review), None)):
            review.row = replace(row, verdict=Verdict.UNKNOWN)
            message = f"cannot tell whether `{row.subject}` has changed"
            severity = Severity.WARNING if touched.is_edited else Severity.NOTE
            review.findings += [
                Finding(Kind.UNCHECKED, severity, row.subject, message, (Side("code", row.at),), *doubt)
            ]


class _Doubts:
    def __init__(self, reviews: Mapping[Touched, Review], selection: Selection) -> None:
        self._selection = selection
        self._retyped = {it.new: name for it in selection.functions if (name := _retyped(it))}
        verdicts = {it: found.row.verdict for it, found in reviews.items() if found.row}
        open_ = [
            it
            for it in selection.functions
            if verdicts.get(it) is Verdict.REFUTED or (it.is_edited and verdicts.get(it) is not Verdict.PROVED)
        ]
        self._methods = {_word(it.new): it.new for it in open_ if it.new.scope and it.new.useful}
        self._refuted = {it.new for it in open_ if verdicts.get(it) is Verdict.REFUTED}
        # No input can be of a class that only one side has.
        old, new = (
            {it.scope for outline in side.values() for it in outline.definitions}
            for side in (selection.old, selection.new)
        )
        paired = {side for it in selection.functions for side in (it.old, it.new)}
        lone = [it for it in changed_definitions(selection) if it not in paired and it.scope in old & new]
        self._special = [it for it in (*(it.new for it in open_), *lone) if it.scope and _word(it).startswith("__")]

    def of(self, touched: Touched, review: Review) -> Iterator[tuple[str, str]]:
        """Each cause, with its hint."""
        unread = self._methods.keys() & (review.unread_members - review.helpers) if touched.is_reached else ()
        for word in sorted(unread):
            cause = f"it uses `{word}` of an object whose class is not known, and {self._state(self._methods[word])}"
            yield cause, _ANNOTATE
        for used in definitions_used_by([touched.new], self._selection) if self._retyped or self._special else ():
            if name := self._retyped.get(used):
                where = f" in `{_name(used)}`" * (used is not touched.new)
                yield f"the annotation of `{name}`{where} has changed, and a decorator or other code may act on it", ""
            for method in self._special:
                if method is not touched.new and self._may_run(used, method):
                    yield f"it may run `{_word(method)}` without naming it, and {self._state(method)}", ""

    def _state(self, method: OutlineItem) -> str:
        return f"`{_name(method)}` {'has' if method in self._refuted else 'may have'} changed"

    def _may_run(self, user: OutlineItem, method: OutlineItem) -> bool:
        """A function may be handed an object of a class that its file never names. It can call such an object only
        through a variable, or through an attribute that is no method. One that a module holds is followed.
        """
        methods, word = user.special_methods(), _word(method)
        if word != "__call__":
            return word in methods
        outlines = (self._selection.new | self._selection.others).values()
        defined = {_word(it) for outline in outlines for it in outline.definitions if it.scope}
        kinds = ("calls", "calls a member") if self._sees(user, method) else ("calls",)
        return any(kind in kinds and name not in defined for kind, _, name in (it.rpartition(" ") for it in methods))

    def _sees(self, user: OutlineItem, method: OutlineItem) -> bool:
        """Whether the file of the user has or names the class of the method, or its module."""
        outline = self._selection.new.get(user.path) or self._selection.others[user.path]
        return user.path == method.path or not outline.sources.isdisjoint([method.scope, source_word(method.path)])


def _retyped(touched: Touched) -> str:
    """The first name that has another annotation, if something may act on that."""
    old, new = touched.old.annotations, touched.new.annotations
    return next((key.partition(" ")[2] for key in new if old.get(key, new[key]) != new[key]), "")


def _word(definition: OutlineItem) -> str:
    return definition.function.short_name if definition.function else ""


def _name(definition: OutlineItem) -> str:
    return definition.function.name if definition.function else definition.path
