"""Find what differs between two sides and shows in no output: a type, a handler, or a change to an input."""

from __future__ import annotations

from collections.abc import Iterator, Sequence

from checker.checks.revisions.functions.domains import NEW, OLD
from checker.checks.revisions.functions.matching import Matching
from checker.readers.code.behaviour.result import Behaviour
from checker.readers.code.behaviour.symbols import SymbolKind
from checker.readers.code.frontend import PYTHON_SUFFIXES
from checker.terms.walk import written_inputs


def unseen_differences(sides: Sequence[Behaviour], proof: Matching, witness: Matching) -> Iterator[str]:
    """Each is a reason not to call the function unchanged."""
    old, new = (it.unread_types for it in sides)
    for subject in sorted(old.keys() & new.keys()):
        if old[subject] - new[subject] and new[subject] - old[subject]:
            yield f"{subject} is of another type than it was"
    for reason, premise in sides[NEW].premises.items():
        if sides[OLD].premises.get(reason, premise) != premise:
            yield reason.partition("\n")[0]
    for matching in (proof, witness):
        for it in dict.fromkeys(matching.shared.values()):
            label = it.symbol.label.removesuffix(" raises")
            shields = [{text for one in side for text in one.shields} for side in it.members]
            if all(shields) and shields[OLD] != shields[NEW]:
                yield f"an error in `{label}` meets another `except` or `finally` than it did"
            extended = [any(one.is_extended for one in side) for side in it.members]
            if extended[OLD] != extended[NEW] and it.symbol.origin is SymbolKind.INPUT:
                yield f"only one side changes `{label}` in place"
            if matching is proof and it.symbol.is_change and len(it.sides) == 1:
                yield f"`{label}` may change its object, and is not the same call on both sides"
    if sides[NEW].at.path.endswith(PYTHON_SUFFIXES):
        yield from _other_receivers(witness)


def _other_receivers(matching: Matching) -> Iterator[str]:
    calls = (it for it in dict.fromkeys(matching.shared.values()) if it.symbol.is_discarded and len(it.sides) == 1)
    receivers: list[dict[str, set[str]]] = [{}, {}]
    for it in (it for it in calls if it.operands and it.symbol.head.startswith((".", "[]="))):
        names = (
            name for name in written_inputs(it.operands[0]) if matching.shared[name].symbol.origin is SymbolKind.INPUT
        )
        receivers[min(it.sides)].setdefault(it.symbol.head.partition("(")[0], set()).update(names)
    for method in sorted(receivers[OLD].keys() & receivers[NEW].keys()):
        old, new = (it[method] for it in receivers)
        if old - new and new - old:
            yield f"it does to `{min(new - old)}` what it did to `{min(old - new)}`"
