"""Pair a member that a change takes away with the one that now gets its values.

map->rows = rows;        becomes        map->dims[kRows] = rows;
"""

from __future__ import annotations

import re
from collections import defaultdict
from collections.abc import Collection

from checker.readers.code.behaviour.outline import FileOutline, Store


def moved_members(old: Collection[FileOutline], new: Collection[FileOutline]) -> dict[str, str]:
    """The steps to the new member for each old one. Every store in the one must have become a store in the other."""
    before, now = _members(old), _members(new)
    gone, come = _stores(old), _stores(new)
    by_stores = {stores: steps for steps, stores in come.items() if _member(steps) not in before}
    shared = [stores for side in (gone, come) for stores in side.values()]
    return {
        steps: by_stores[stores]
        for steps, stores in gone.items()
        if stores in by_stores and shared.count(stores) == 2 and steps.isidentifier() and steps not in now
    }


def _stores(outlines: Collection[FileOutline]) -> dict[str, frozenset[Store]]:
    found: defaultdict[str, set[Store]] = defaultdict(set)
    for store in (it for each in outlines for it in each.stores):
        found[store.steps].add(store._replace(steps=""))
    return {steps: frozenset(it) for steps, it in found.items()}


def _members(outlines: Collection[FileOutline]) -> set[str]:
    return {word for it in outlines for word in it.members}


def _member(steps: str) -> str:
    return re.split(r"\W", steps)[0]
