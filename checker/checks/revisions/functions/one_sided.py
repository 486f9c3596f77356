"""Tell which parts and tests that only one side reads a witness may still give a value.

    old: return stats().flops           new: return stats().macs * (2 if isinstance(layer, Conv) else 1)

A field or an item of a result that both sides have is as free as one of an input. So is a new test of such a value,
unless the other side asks something else about it, which may come to the same. A part that may be another
spelling of what the other side reads, as `len(x)` is of `x.shape[0]`, gets no value.
"""

from __future__ import annotations

import re
from collections.abc import Mapping, Sequence
from typing import TYPE_CHECKING

from checker.checks.revisions.functions.domains import LENGTH
from checker.checks.revisions.functions.parts import INDEX, SEARCH, parts_by_whole, sought_word
from checker.readers.code.behaviour.symbols import SymbolKind
from checker.terms.domain import BOOLEANS
from checker.terms.expr import Op
from checker.terms.walk import unwrapped

if TYPE_CHECKING:
    from checker.checks.revisions.functions.matching import Shared

_FIELD = re.compile(r"\.\w+")
_PART = re.compile(rf"{_FIELD.pattern}|\['\w+'\]|{INDEX.pattern}|{LENGTH}|has [.\[].*")
# Each of these parts of an array follows from the others.
_LAYOUT = frozenset({".shape", ".size", ".ndim", ".nbytes", ".itemsize", ".dtype", LENGTH})
_SAME_ARRAY = frozenset({".data", ".T"})


def mark_one_sided(shared: Mapping[str, Shared]) -> None:
    """Set `is_element` and `is_replaced` where they hold."""
    results = {it for it in shared.values() if it.symbol.origin is SymbolKind.CALL and it.is_known}
    by_whole = parts_by_whole(shared)
    for whole in (it for it in dict.fromkeys(shared.values()) if it in by_whole):
        parts = by_whole[whole]
        for it in parts:
            is_part = whole in results and it.symbol.origin is SymbolKind.VIEW and bool(_PART.fullmatch(it.symbol.head))
            results.update([it] * is_part)
            if len(it.sides) == 2:
                continue
            theirs = [one for one in parts if one.sides - it.sides]
            is_tag = it.symbol.head in (".value", ".name") and bool(whole.text)
            it.is_replaced |= whole.is_replaced or is_tag or any(_may_stand_for(it, one) for one in theirs)
            if whole.is_known and not it.is_known:
                it.is_element = (
                    is_part or _is_free_test(it, whole, parts, shared) or _is_free_measure(it, parts, shared)
                )


def _may_stand_for(lone: Shared, other: Shared) -> bool:
    """Whether a part of one side may follow from this part of the same object, which the other side reads."""
    ours, theirs = lone.symbol.head, other.symbol.head
    if {ours, theirs} <= _LAYOUT or theirs in lone.symbol.computed_from:
        return True
    if len(other.sides) == 2:
        return ours in _SAME_ARRAY
    by_place = any(
        INDEX.fullmatch(a) and (b == "keys()" or _FIELD.fullmatch(b)) for a, b in ((ours, theirs), (theirs, ours))
    )
    is_respelled = ours != theirs and ours.strip(".[]'_") == theirs.strip(".[]'_")
    return by_place or is_respelled or ours in _SAME_ARRAY or ours in other.symbol.computed_from


def _is_free_measure(call: Shared, uses: Sequence[Shared], shared: Mapping[str, Shared]) -> bool:
    """Whether it takes the place of the same measure of another array. Any other look at its own may tell it."""
    if (
        not call.symbol.is_measure
        or call.operands[1:]
        or any(it is not call and not it.symbol.tested_type for it in uses)
    ):
        return False
    return any(it.symbol.head == call.symbol.head and it.sides.isdisjoint(call.sides) for it in shared.values())


def _is_free_test(test: Shared, subject: Shared, uses: Sequence[Shared], shared: Mapping[str, Shared]) -> bool:
    if test.symbol.origin is not SymbolKind.VIEW or subject.symbol.origin is SymbolKind.STATE:
        return False
    # It may replace a test that only the other side makes.
    lone = (it for it in shared.values() if it.sides.isdisjoint(test.sides))
    if any(it in uses or it.node.data.domain == BOOLEANS for it in lone):
        return False
    if kind := test.symbol.tested_type:
        is_declared = any(it.is_whole or it.is_text for it in subject.usage.symbols)
        is_known = is_declared and kind[0] in ("int", "float", "str", "Integral", "Real", "Number")
        return not (is_known or subject.usage.may_be_none)
    if not SEARCH.fullmatch(test.symbol.head) or subject.text or subject.usage.is_asked_true:
        return False
    if not sought_word(test):
        sought = unwrapped(test.operands[1])
        return len(uses) == 1 and sought.op is Op.INPUT and shared[sought.data.name].is_known
    return all(map(sought_word, uses))
