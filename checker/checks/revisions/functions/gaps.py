"""Tell why the outputs that were paired may not speak for the whole function."""

from __future__ import annotations

import re
from collections.abc import Iterable, Sequence
from itertools import product

from checker.checks.revisions.functions.domains import NEW, OLD
from checker.checks.revisions.functions.outputs import PairedOutputs
from checker.checks.revisions.functions.view import PairView
from checker.prover.portfolio import is_unsat
from checker.prover.search import Effort
from checker.readers.code.behaviour.result import Channel, Effect
from checker.readers.code.behaviour.symbols import SymbolKind
from checker.readers.code.frontend import PYTHON_SUFFIXES
from checker.terms.expr import TRUE, Expr
from checker.terms.walk import written_inputs


def gap(view: PairView, paired: PairedOutputs, gone: Sequence[Effect], come: Sequence[Effect]) -> str:
    """The reason, if there is one. `gone` and `come` are the outputs that only one side has."""
    is_compared = any(
        view.outputs[NEW][now].channel not in (Channel.DEFAULT, Channel.MESSAGE) for _, now in paired.pairs
    )
    is_other = any(
        one.channel is other.channel is Channel.RETURNED
        and (one.path.startswith(other.path) or other.path.startswith(one.path))
        for one in gone
        for other in come
    )
    # What cannot be read has no parts, so it may be any of the outputs that only the other side shows.
    is_other |= any(
        one.channel is other.channel is not Channel.DEFAULT and (_is_unread(view, one) or _is_unread(view, other))
        for one in gone
        for other in come
    )
    if is_other or (not is_compared and any(it.channel is not Channel.DEFAULT for it in (*gone, *come))):
        return "it gives other things than it did, so its values cannot be paired"
    if moved := [it for it in paired.moved if it[OLD] in paired.removed and it[NEW] in paired.added]:
        before, now = (view.outputs[side][moved[0][side]].path for side in (OLD, NEW))
        return f"it stores in `{now}` what it stored in `{before}`"
    if retyped := _defaults(gone) & _defaults(come):
        return f"{min(retyped)} is of another type than it was"
    if respelled := _callees(gone) & _callees(come):
        return f"it passes other arguments to `{min(respelled)}`, or passes them in another way"
    for before, now in product(_effects(gone), _effects(come)):
        if before.rpartition(".")[0] == now.rpartition(".")[0]:
            return f"it calls `{now}` where it called `{before}`"
    if label := _changes_result(view):
        return f"only one side calls `{label}` on the object that it returns"
    if view.both_return is not TRUE and is_unsat(view.both_return, Effort.QUICK):
        return "no input gives it a result on both sides"
    return ""


def may_lack_item(view: PairView, failing: Expr) -> bool:
    """Whether a failure rests on a length, and the old code takes an item that an empty sequence lacks."""
    shared = view.matching.shared
    is_of_length = any(shared[name].symbol.head == "length" for name in written_inputs(failing) if name in shared)
    heads = (it.symbol.head for it in shared.values() if OLD in it.sides)
    return is_of_length and any(re.fullmatch(r"\[-?\d+\]", head) for head in heads)


def _is_unread(view: PairView, output: Effect) -> bool:
    return any(it.symbol.origin is SymbolKind.UNREAD for it in view.matching.unknown_in(output.value))


def _effects(outputs: Iterable[Effect]) -> list[str]:
    """The functions that are called for their effect."""
    handed = (it.path for it in outputs if it.channel is Channel.HANDED)
    return [found[1] for path in handed if (found := re.match(r"the call (.*?)\(…\)", path.replace("->", ".")))]


def _changes_result(view: PairView) -> str:
    """A method that only one side calls, for its effect, on an unread object that it returns."""
    returned = {it.value for side in view.outputs for it in side if it.channel is Channel.RETURNED}
    calls = (it for it in view.matching.shared.values() if it.symbol.is_discarded and len(it.sides) == 1)
    methods = (it for it in calls if it.operands and it.symbol.head.startswith((".", "[]=")))
    return next((it.symbol.label for it in methods if it.operands[0] in returned), "")


def _defaults(outputs: Iterable[Effect]) -> set[str]:
    return {it.path.partition("[")[0] for it in outputs if it.channel is Channel.DEFAULT}


def _callees(outputs: Iterable[Effect]) -> set[str]:
    handed = (it for it in outputs if it.channel is Channel.HANDED and it.at.path.endswith(PYTHON_SUFFIXES))
    return {found[1] for it in handed if (found := re.fullmatch(r"argument \w+ of (.*\(…\))(?: in a loop)?", it.path))}
