"""Tell which Python functions a change still reaches, if some of its edits turn out to change nothing."""

from __future__ import annotations

from collections.abc import Collection, Iterable

from checker.checks.revisions.functions.leftovers import changed_definitions
from checker.checks.revisions.functions.selection import Selection, Touched
from checker.readers.code.frontend import PYTHON_SUFFIXES


def out_of_reach(selection: Selection, inert: Collection[Touched], functions: Iterable[Touched]) -> list[Touched]:
    """Those of the functions that mention nothing of the change but the `inert` ones, directly or not.

    Only in Python, and only if nothing has moved, do the words of a function show all that reaches it.
    """
    has_moved = any((it.old.path, it.old.scope) != (it.new.path, it.new.scope) for it in selection.functions)
    if not inert or has_moved or selection.old.keys() != selection.new.keys():
        return []
    harmless = {side for it in inert for side in (it.old, it.new)}
    reached = [it for it in changed_definitions(selection) if it not in harmless]
    definitions = [it for outline in (selection.new | selection.others).values() for it in outline.definitions]
    live: set[str] = set()
    while fresh := {word for it in reached for word in it.words} - live:
        live |= fresh
        reached = [it for it in definitions if not fresh.isdisjoint(it.mentions)]
    return [it for it in functions if it.new.path.endswith(PYTHON_SUFFIXES) and live.isdisjoint(it.new.mentions)]
