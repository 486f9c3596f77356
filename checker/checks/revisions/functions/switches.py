"""Tell which unread calls of one side only switch on a branch that the other side lacks.

    tasks = rows / cores;
    if (platform.Arch() == kNext) tasks = (rows + cores - 1) / cores;      // added

The code changed in how it uses such a call, so a witness may give it a result. That is not so for a call that replaces
a test or a value, or that is handed one of the numbers, as it may compute what the other side spells out.
"""

from __future__ import annotations

from collections.abc import Sequence

from checker.checks.revisions.functions.domains import NEW
from checker.checks.revisions.functions.matching import Matching, Shared, folded
from checker.readers.code.behaviour.result import Effect
from checker.readers.code.behaviour.symbols import SymbolKind
from checker.terms.conditions import plainly_equal
from checker.terms.expr import Expr, Op, literal
from checker.terms.facts import Sort, sort_of
from checker.terms.walk import postorder, rewrite, unwrapped, written_inputs

MAX_CALLS = 8  # whose operands are searched
MAX_UNKNOWNS = 3  # in one switch


def mark_switches(matching: Matching, outputs: Sequence[Sequence[Effect]]) -> None:
    """Set `is_switch` on the unknowns of each test that, when it is off, leaves an output as the other side has it."""
    earlier = {(it.path, it.channel): it.value for it in outputs[0]}
    pairs = [(earlier[it.path, it.channel], it.value) for it in outputs[1] if (it.path, it.channel) in earlier]
    # Calls that are handed what a switch decides are not the same on both sides, and may hide it in the outputs.
    calls = [
        it for it in dict.fromkeys(matching.shared.values()) if not it.is_known and it.operands and NEW in it.sides
    ]
    for call in calls[:MAX_CALLS]:
        if (peer := matching.counterpart(call)) and len(peer.operands) == len(call.operands):
            pairs += [it for it in zip(peer.operands, call.operands, strict=True) if it[0] is not it[1]]
    for plain, switched in (*pairs, *(it[::-1] for it in pairs)):
        lone = matching.unknown_in(switched)
        if 0 < len(lone) <= MAX_UNKNOWNS and not matching.unknown_in(plain) and _are_apart(matching, lone, switched):
            names = {name for it in lone for name in it.names}
            if any(plainly_equal(plain, it) for it in _settings(switched, names)):
                for it in lone:
                    it.is_switch = True


def _are_apart(matching: Matching, lone: Sequence[Shared], value: Expr) -> bool:
    """Whether they are calls and constants that ask about nothing else from which the value is computed."""
    others = {matching.shared[name] for name in written_inputs(value)} - {*lone}
    others |= {matching.shared[name] for it in others for name in written_inputs(*it.operands)}
    handed = {matching.shared[name] for it in lone for name in written_inputs(*it.operands)}
    kinds = {it.symbol.origin for it in lone}
    is_query = SymbolKind.CALL in kinds and kinds <= {SymbolKind.CALL, SymbolKind.VIEW}
    return is_query and handed.isdisjoint(others) and sum(it.symbol.origin is SymbolKind.CALL for it in lone) == 1


def _settings(value: Expr, names: set[str]) -> list[Expr]:
    """The value with its one test of those variables false, and true."""

    def is_test(node: Expr) -> bool:
        is_atom = not node.op.is_transparent and node.op not in (Op.AND, Op.OR, Op.NOT, Op.ITE, Op.BRANCH)
        return is_atom and sort_of(node) is Sort.BOOL and bool(used := written_inputs(node)) and used.keys() <= names

    tests = [it for it in postorder(value, children=lambda it: () if is_test(it) else it.args) if is_test(it)]
    if not tests or not all(plainly_equal(tests[0], it) for it in tests):
        return []
    return [unwrapped(rewrite(value, {it: literal(holds) for it in tests}.get, folded)) for holds in (False, True)]
