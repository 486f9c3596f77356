"""Keep the parts of one object in step in a witness, as its length and its last item, or a key and its presence."""

from __future__ import annotations

import re
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from itertools import combinations
from typing import TYPE_CHECKING

from checker.checks.revisions.functions.domains import LENGTH
from checker.readers.code.behaviour.symbols import SymbolKind
from checker.terms.domain import BOOLEANS
from checker.terms.expr import Expr, Op, all_of, any_of, apply, literal, negate
from checker.terms.walk import unwrapped

if TYPE_CHECKING:
    from checker.checks.revisions.functions.matching import Shared

INDEX = re.compile(r"\[(-?\d+)\]")
SEARCH = re.compile(r"(?:in|startswith|endswith)\(_, (?:_|'_')\)")
_HAS = re.compile(r"has \['(.+)'\]")
_ENDS = ("startswith", "endswith")


def parts_by_whole(shared: Mapping[str, Shared]) -> dict[Shared, list[Shared]]:
    """The symbols whose first operand each one is. A whole comes before its parts."""
    parts: defaultdict[Shared, list[Shared]] = defaultdict(list)
    for it in dict.fromkeys(shared.values()):
        if it.operands and (first := unwrapped(it.operands[0])).op is Op.INPUT:
            parts[shared[first.data.name]].append(it)
    return parts


def part_limits(shared: Mapping[str, Shared]) -> Iterator[Expr]:
    for whole, parts in parts_by_whole(shared).items():
        known = [it for it in parts if it.is_known]
        lengths = [it.node for it in known if it.symbol.head == LENGTH]
        counts = {literal(it.unpacked) for side in whole.members for it in side if it.unpacked}
        yield from (
            limit
            for size in (*lengths, *sorted(counts, key=lambda it: it.data))
            for limit in _from_both_ends(known, size)
        )
        yield from (has.node for has, _, _ in unguarded(known) if not _is_required(known, has))
        if (
            whole.is_known
            and whole.usage.is_asked_true
            and whole.symbol.origin is not SymbolKind.INPUT
            and not whole.text
        ):
            is_true = whole.node if whole.node.data.domain == BOOLEANS else apply(Op.NE, whole.node, 0)
            yield from (apply(Op.EQ, is_true, apply(Op.NE, it, 0)) for it in lengths)
        if not any(it.symbol.head.startswith("['") for it in parts):  # The keys of a dict say nothing of each other.
            yield from _searches([it for it in known if sought_word(it)])


def _from_both_ends(parts: Sequence[Shared], size: Expr) -> Iterator[Expr]:
    """`xs[-1]` is `xs[1]` if there are two items."""
    items = {int(found[1]): it.node for it in parts if (found := INDEX.fullmatch(it.symbol.head))}
    for back, front in combinations(sorted(items), 2):
        if back < 0 <= front and items[back].data.domain.is_range and items[front].data.domain.is_range:
            yield any_of(apply(Op.NE, size, front - back), apply(Op.EQ, items[back], items[front]))


def unguarded(parts: Sequence[Shared]) -> Iterator[tuple[Shared, Shared, int]]:
    """Each test of whether an attribute or key is there, with that part and the side which reads it with no test."""
    by_step = {(it.symbol.head, it.operands): it for it in parts}
    for has in (it for it in parts if it.symbol.head.startswith("has ")):
        if part := by_step.get((has.symbol.head.removeprefix("has "), has.operands)):
            yield from ((has, part, side) for side in part.sides - has.sides)


def _is_required(parts: Sequence[Shared], has: Shared) -> bool:
    """Whether a side is known to fail without the part. If not, a witness must have it."""
    return any(it.is_required for test, part, side in unguarded(parts) if test is has for it in part.members[side])


def sought_word(test: Shared) -> str:
    """The fixed string that it searches for, if any."""
    if found := _HAS.fullmatch(test.symbol.head):
        return found[1]
    sought = unwrapped(test.operands[-1])
    is_fixed = SEARCH.fullmatch(test.symbol.head) and sought.op is Op.LITERAL and isinstance(sought.data, str)
    return sought.data if is_fixed else ""


def _searches(tests: Sequence[Shared]) -> Iterator[Expr]:
    """A string that has a word has its parts too, and it has only one start and one end."""
    ends = {it: next((end for end in _ENDS if it.symbol.head.startswith(end)), "") for it in tests}
    for pair in combinations(tests, 2):
        longer, shorter = sorted(pair, key=lambda it: (-len(sought_word(it)), not ends[it]))
        whole, part, end = sought_word(longer), sought_word(shorter), ends[shorter]
        if end and end != ends[longer]:
            continue
        if getattr(whole, end or "__contains__")(part):
            yield any_of(negate(longer.node), shorter.node)
        elif end:
            yield negate(all_of(longer.node, shorter.node))
