"""Prove a function unchanged if the edit only touches its logging, its asserts and the names of its variables.

That needs no reading of its loops and helpers, so it holds for a function of any size.
"""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import replace

from checker.checks.revisions.functions.domains import NEW, OLD
from checker.checks.revisions.functions.notes import listed
from checker.checks.revisions.revision import Revision
from checker.design.findings import Check, Finding, Kind, Severity, Side
from checker.readers.code.behaviour.result import ReadRequest
from checker.readers.code.behaviour.skeleton import Skeleton
from checker.readers.code.frontend import FunctionRef, frontend_for

CONDITION = "all inputs, as only logging, asserts or names were edited"


def equal_skeletons(
    revisions: Sequence[Revision], functions: Sequence[FunctionRef], requests: Sequence[ReadRequest]
) -> Sequence[Skeleton]:
    """Those of both sides, or none if they differ."""
    found: list[Skeleton] = []
    for revision, function, request in zip(revisions, functions, requests, strict=True):
        frontend = frontend_for(function.path, revision.context)
        if (skeleton := frontend.skeleton(function, request) if frontend else None) is None:
            return ()
        found.append(skeleton)
    return found if found[OLD].words == found[NEW].words and found[NEW].divisions <= found[OLD].divisions else ()


def proved_row(row: Check, sides: Sequence[Skeleton], old: Revision) -> Check:
    texts = {it.text for it in sides[NEW].assumes}
    earlier = (replace(it, at=old.place(it.at)) for it in sides[OLD].assumes if it.text not in texts)
    return replace(row, condition=CONDITION, assumes=tuple(sorted({*sides[NEW].assumes, *earlier})))


def skeleton_notes(
    row: Check, sides: Sequence[Skeleton], functions: Sequence[FunctionRef], old: Revision
) -> Iterator[Finding]:
    def note(words: str, side: Side) -> Finding:
        return Finding(Kind.UNCHECKED, Severity.NOTE, row.subject, f"`{row.subject}` {words}", (side,))

    names = zip(functions[OLD].parameters, functions[NEW].parameters, strict=False)
    if pairs := [f"`{now}` for `{before}`" for before, now in names if before != now]:
        yield note(f"was compared with {listed(pairs)}", Side("code", row.at))
    if added := [at for key, at in sides[NEW].guards.items() if key not in sides[OLD].guards]:
        yield note("has a new guard", Side("code", added[0]))
    if lost := [at for key, at in sides[OLD].guards.items() if key not in sides[NEW].guards]:
        yield note("has lost a guard", old.side(f"code at {old.name}", lost[0]))
