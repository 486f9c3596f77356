"""Pair the outputs of two revisions: by path, then by value, and then by position."""

from __future__ import annotations

import re
from collections import defaultdict
from collections.abc import Hashable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from difflib import SequenceMatcher

from checker.checks.revisions.functions.renames import Renames, by_position
from checker.checks.revisions.functions.view import PairView
from checker.readers.code.behaviour.result import Channel, Effect
from checker.readers.code.frontend import PYTHON_SUFFIXES
from checker.terms.conditions import normal_form, plainly_equal
from checker.terms.expr import Op
from checker.terms.location import Location
from checker.terms.walk import unwrapped

_METHOD_CALL = re.compile(r"(the call |argument \w+ of ).*?((?:\.\w+|\[\]=)\(…\).*)")


@dataclass
class PairedOutputs:
    """Each pair and each output without one is given by its place among its side's outputs.

    `moved` has the values that are now stored in another field, and not just under another name.
    """

    pairs: list[tuple[int, int]] = field(default_factory=list)
    removed: list[int] = field(default_factory=list)
    added: list[int] = field(default_factory=list)
    moved: list[tuple[int, int]] = field(default_factory=list)


def paired_outputs(old: Sequence[Effect], new: Sequence[Effect], renames: Renames) -> PairedOutputs:
    """The outputs are over common variables."""
    found = PairedOutputs(removed=list(range(len(old))), added=list(range(len(new))))
    paths = [renames.path(it.path) for it in old]

    def pair(before: int, now: int) -> None:
        if before in found.removed and now in found.added and _kind(old[before]) == _kind(new[now]):
            if _is_put_in_a_dict(old[before].path, new[now].path):
                return
            found.pairs.append((before, now))
            found.removed.remove(before)
            found.added.remove(now)

    for before, now in _around_insertions(old, new, paths):
        pair(before, now)
    places = {(it.path, _kind(it)): place for place, it in enumerate(new)}
    for before, output in enumerate(old):
        pair(before, places.get((paths[before], _kind(output)), -1))
    for before in list(found.removed):
        pair(before, places.get((old[before].path, _kind(old[before])), -1))
    # The variable that holds the object of a method may have been renamed.
    by_method = {_without_receiver(new[it]): it for it in reversed(found.added)}
    for before in list(found.removed):
        if method := _without_receiver(old[before]):
            pair(before, by_method.get(method, -1))
    movable = [it for it in found.removed if old[it].channel not in (Channel.DEFAULT, Channel.HANDED, Channel.MESSAGE)]
    for before in movable:
        for now in list(found.added):
            if unwrapped(old[before].value).op is not Op.LITERAL and plainly_equal(old[before].value, new[now].value):
                if old[before].channel is new[now].channel and (old[before].cell or new[now].cell):
                    found.moved.append((before, now))
                else:
                    pair(before, now)
    found.moved = [(before, now) for before, now in found.moved if before in found.removed and now in found.added]
    # A stored value has a name of its own, which only a renamed declaration changes.
    for channel in (Channel.RETURNED, Channel.PRINTED, Channel.MESSAGE):
        names = [
            {path: place for place, (path, it) in enumerate(zip(spelled, side, strict=True)) if it.channel is channel}
            for spelled, side in ((paths, old), ([it.path for it in new], new))
        ]
        for gone, come in by_position(list(names[0]), list(names[1])):
            pair(names[0][gone], names[1][come])
    for before in list(found.removed):
        for now in list(found.added):
            if paths[before] == f"{new[now].path}[0]" or new[now].path == f"{paths[before]}[0]":
                pair(before, now)
    return found


def pair_with_entry(paired: PairedOutputs, views: Sequence[PairView], starts: Sequence[Location]) -> None:
    """Give a side an output that leaves a field as it was, if only the other adds to it or has a moved store there."""
    lones = paired.removed, paired.added
    for side, lone in enumerate(lones):
        if any(views[0].outputs[1 - side][it].channel is Channel.HANDED for it in lones[1 - side]):
            continue  # A call that only the other side makes may store there.
        moved, own = {it[side] for it in paired.moved}, views[0].outputs[side]
        for place in [it for it in lone if own[it].before or (own[it].cell and it in moved)]:
            for view in views:
                stored = view.outputs[side][place]
                entry = stored.before or view.matching.restated(side, stored.cell or stored.value)
                view.outputs[1 - side].append(replace(stored, value=entry, at=starts[1 - side]))
            last = len(views[0].outputs[1 - side]) - 1
            paired.pairs.append((last, place) if side else (place, last))
            lone.remove(place)


def _around_insertions(old: Sequence[Effect], new: Sequence[Effect], paths: Sequence[str]) -> Iterator[tuple[int, int]]:
    """Repeated outputs are numbered. If a side has more of them, those with equal values are the ones that stayed."""
    groups: defaultdict[Hashable, tuple[list[int], list[int]]] = defaultdict(lambda: ([], []))
    for side, (outputs, spelled) in enumerate(((old, paths), (new, [it.path for it in new]))):
        for place, it in enumerate(outputs):
            if it.channel in (Channel.HANDED, Channel.PRINTED) and it.at.path.endswith(PYTHON_SUFFIXES):
                groups[re.sub(r" #\d+$", "", spelled[place]), _kind(it)][side].append(place)
    for olds, news in (it for it in groups.values() if all(it) and len(it[0]) != len(it[1])):
        values = [normal_form(old[it].value) for it in olds], [normal_form(new[it].value) for it in news]
        for _, start, end, new_start, new_end in SequenceMatcher(None, *values, autojunk=False).get_opcodes():
            yield from zip(olds[start:end], news[new_start:new_end], strict=False)


def _without_receiver(output: Effect) -> str:
    found = _METHOD_CALL.fullmatch(output.path)
    is_python = output.at.path.endswith(PYTHON_SUFFIXES)
    return found[1] + found[2] if found and is_python and output.channel is Channel.HANDED else ""


def _is_put_in_a_dict(*paths: str) -> bool:
    """Whether one is the whole result and the other an entry of it, which no caller can use alike."""
    whole, part = sorted(paths, key=len)
    return whole.startswith("result") and "[" not in whole and part.startswith(f"{whole}['")


def _kind(output: Effect) -> tuple[Channel, bool]:
    return output.channel, output.is_text
