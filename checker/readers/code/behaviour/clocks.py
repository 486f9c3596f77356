"""Leave out the readings of a clock on which nothing depends, such as those that only time a step for the log."""

from __future__ import annotations

from dataclasses import replace

from checker.readers.code.behaviour.result import Behaviour
from checker.readers.code.behaviour.symbols import SymbolKind
from checker.terms.walk import written_inputs

CLOCKS = frozenset(
    {f"time.{it}{unit}" for it in ("time", "perf_counter", "monotonic", "process_time") for unit in ("", "_ns")}
    | {"timeit.default_timer"}
)


def without_idle_clocks(behaviour: Behaviour) -> Behaviour:
    symbols = behaviour.symbols
    events = [symbols[it] for it in behaviour.events]
    if not any(it.is_clock for it in events):
        return behaviour
    pending = [part for it in behaviour.outputs for part in (it.value, it.given, it.written)]
    pending += [it.condition for it in behaviour.failures]
    pending += [it.node for it in events if it.origin is SymbolKind.CALL and not it.is_clock]
    used: set[str] = set()
    while fresh := written_inputs(*pending).keys() - used:
        used |= fresh
        found = [symbols[it] for it in fresh]
        pending = [part for it in found for part in (*it.operands, *it.following, it.continues, it.reached)]
    return replace(behaviour, events=tuple(it.name for it in events if it.name in used or not it.is_clock))
