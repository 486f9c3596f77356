"""Let other code run where a generator yields to its caller, or where a coroutine waits."""

from __future__ import annotations

from checker.readers.code.behaviour.recorder import joined
from checker.readers.code.behaviour.result import Loops
from checker.readers.code.behaviour.symbols import Flat, Symbolic
from checker.readers.code.python.behaviour.machine import SymbolicMachine
from checker.readers.code.python.behaviour.parts import hand_over
from checker.readers.code.python.sequences import append
from checker.readers.code.python.values import CONTENT, Items, PyIterator, PyNumber
from checker.readers.code.values import UNSET, Value


def drained(py: SymbolicMachine, stream: PyIterator) -> Value:
    """The items of an iterator that the function returns."""
    made = py.new_list(Items())

    def take(item: Value) -> None:
        append(py, made, item)
        pause(py, "a `yield`")

    py.iterate(stream, take)
    return py.run.read(made, CONTENT)


def pause(py: SymbolicMachine, label: str) -> None:
    """Other code sees what was stored so far, and may change any input. A witness presumes that it does not."""
    run = py.run
    if py.request.loops is Loops.UNROLLED:
        return
    stored = sorted((run.symbols[str(it)] for it in py.stores.keys), key=lambda it: it.label)
    seen = {it.head + str(place): run.read(py.stores, it.name) for place, it in enumerate(stored)}
    shared = sorted(py.globals_set, key=lambda it: it[1])
    seen |= {name: run.read(holder, name) for holder, name in shared}
    values = (py.flatten(it) for it in seen.values() if it is not UNSET)
    made = run.unread_call(joined("pause {}", values), label, py.at, [], is_discarded=True)
    made.is_pause = True
    hand_over(py, [py.symbolic(it) for it in (*py.parameters, py.surroundings)], made.node)
    for holder, name in shared:
        if isinstance(held := run.read(holder, name), (PyNumber, Symbolic)):
            left = run.view(Flat(f"left in {name}", (made.node,)), name, py.at, usual=held.expr)
            run.write(holder, name, py.symbolic(left))


def awaited(py: SymbolicMachine, value: Value) -> Value:
    """What unread code gives in the end. A coroutine of the project was run at its call."""
    if not isinstance(value, Symbolic):
        return value
    pause(py, "an `await`")
    return py.symbolic(py.run.view(Flat("await", (value.expr,)), py.label, py.at, usual=value.expr))
