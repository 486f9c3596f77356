"""Tell which items at computed indices are inputs, as `sizes[level]` and `ops[name].cost` are.

A caller may put any number there, so a witness may choose one even if only one side reads it. It must only give equal
values to items whose indices are equal. A setting that an input's method looks up, as `node.get_attr("rows")` does, is
such an item too.
"""

from __future__ import annotations

import re
from collections import defaultdict
from collections.abc import Hashable, Iterator, Mapping, Sequence
from itertools import combinations
from typing import TYPE_CHECKING, NamedTuple

from checker.checks.revisions.functions.domains import LENGTH
from checker.readers.code.behaviour.symbols import SymbolKind
from checker.terms.domain import BOOLEANS
from checker.terms.expr import Expr, Op, all_of, any_of, apply, literal, negate
from checker.terms.walk import unwrapped, written_inputs

if TYPE_CHECKING:
    from checker.checks.revisions.functions.matching import Shared

MAX_ALIASES = 6  # the indices at which one field of one container is read
_ITEM = "item(_, _)"
_SETTING = "setting"
_FIXED = re.compile(r"\[(\d+)\]")
_FIELD = re.compile(r"\.\w+|\['\w+'\]")


class _Path(NamedTuple):
    """The way from a parameter to a value, whose `steps` leave the `indices` out."""

    steps: tuple[Hashable, ...]
    indices: tuple[Expr, ...] = ()


def mark_elements(shared: Mapping[str, Shared]) -> Iterator[Expr]:
    """Set `is_element` where it holds, and give the conditions that go with that. Operands come before their users."""
    owners = list(dict.fromkeys(shared.values()))
    paths: dict[Shared, _Path] = {}
    groups: defaultdict[tuple[Hashable, ...], list[Shared]] = defaultdict(list)
    # `sizes[-1]`, `sizes.back()` and `sizes["a"]` may be any item, and so may what is computed from the container.
    otherwise_read = {
        name
        for it in owners
        if it.symbol.head not in (_ITEM, LENGTH, ".size()") and not _FIXED.fullmatch(it.symbol.head)
        for name in written_inputs(*it.operands)
    }
    for it in owners:
        head, first = it.symbol.head, unwrapped(it.operands[0]) if it.operands else None
        whole = shared[first.data.name] if first and first.op is Op.INPUT else None
        path = paths.get(whole) if whole else None
        if it.symbol.origin is SymbolKind.INPUT and not it.operands:
            paths[it] = _Path((it,))
        elif path and it.symbol.is_setting and not _is_named_elsewhere(it, owners):
            paths[it] = _Path((*path.steps, _SETTING, it), path.indices)
        elif not (whole and path) or it.symbol.origin is SymbolKind.CALL:
            continue
        elif fixed := _FIXED.fullmatch(head):
            paths[it] = _Path((*path.steps, _ITEM), (*path.indices, literal(int(fixed[1]))))
        elif _FIELD.fullmatch(head) and len(it.operands) == 1:
            paths[it] = _Path((*path.steps, head), path.indices)
        elif head == _ITEM and _is_plain_index(it, shared, whole.node.data.name in otherwise_read):
            paths[it] = _Path((*path.steps, _ITEM), (*path.indices, it.operands[1]))
        elif head == LENGTH and _SETTING in path.steps:
            paths[it] = _Path((*path.steps, head), path.indices)
        if it in paths and paths[it].indices:
            groups[paths[it].steps].append(it)
        elif it in paths and _SETTING in paths[it].steps:
            it.is_element = True
    crowded = {steps for steps, group in groups.items() if len(group) > MAX_ALIASES or not _are_alike(group)}
    for steps, group in groups.items():
        if all(it.is_known for it in group) or any(steps[:end] in crowded for end in range(len(steps) + 1)):
            continue
        indices = written_inputs(*(index for it in group for index in paths[it].indices))
        if all(shared[name].is_known for name in indices):
            for it in group:
                it.is_element = True
            for one, other in combinations(group, 2):
                pairs = list(zip(paths[one].indices, paths[other].indices, strict=True))
                if not any(a.op is b.op is Op.LITERAL and a.data != b.data for a, b in pairs):
                    same = all_of(*(apply(Op.EQ, *it) for it in pairs))
                    yield any_of(negate(same), apply(Op.EQ, one.node, other.node))


def _is_named_elsewhere(setting: Shared, owners: Sequence[Shared]) -> bool:
    """Whether an attribute, a key or another call has the name of the setting, and so may hold or set its value."""
    keys = _texts(setting)
    return any(it is not setting and not keys.isdisjoint({it.symbol.head.strip(".[]'"), *_texts(it)}) for it in owners)


def _texts(owner: Shared) -> set[str]:
    nodes = map(unwrapped, owner.operands)
    return {it.data for it in nodes if it.op is Op.LITERAL and isinstance(it.data, str)}


def _is_plain_index(item: Shared, shared: Mapping[str, Shared], is_otherwise_read: bool) -> bool:
    has_text = any(shared[name].text for name in written_inputs(item.operands[1]))
    return len(item.sides) == 2 or not (is_otherwise_read or has_text)


def _are_alike(group: list[Shared]) -> bool:
    """Whether one equation says that two of them are the same."""
    return not group[1:] or all(len(it.names) == 1 and it.node.data.domain != BOOLEANS for it in group)
