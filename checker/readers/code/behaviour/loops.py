"""Read a loop of unknown length as one pass on symbols.

    burst = limit               # `burst` becomes a symbol that starts as `limit`,
    while rows % burst:         # goes on while `rows % burst != 0`,
        burst -= 1              # and is followed by `burst - 1`

The symbol is the value at the start of the last pass, so the code after the loop is read as usual. Two loops leave the
same value in a variable if all three parts are equal, whatever their text is.
"""

from __future__ import annotations

from collections.abc import Callable, Hashable, Sequence
from contextlib import suppress
from dataclasses import replace
from functools import partial
from typing import Protocol

from checker.readers.code.behaviour.recorder import Recorder, flat_choice
from checker.readers.code.behaviour.result import Loops
from checker.readers.code.behaviour.symbols import Flat, Symbol, SymbolKind
from checker.readers.code.executor import Label, PathEnded, TooMuchWork
from checker.readers.code.loops import MAX_ITERATIONS, Loop, run_loop
from checker.readers.code.store import Cell
from checker.readers.code.values import UNSET, Opaque, Primitive, Value, options
from checker.terms.domain import Domain
from checker.terms.expr import FALSE, TRUE, Expr, Op, negate

UNROLLED_PASSES = 3
MAX_NESTED_UNROLLED = 1  # Loops that lie deeper than this are unrolled for one pass.
MAX_OPEN_PASSES = 8  # of a loop with a fixed bound that may also end early
MAX_ROUNDS = 8

NewSymbol = Callable[[Domain | None], Expr]


class LoopValues(Protocol):
    """What a front end says about the values in a loop's cells."""

    def flatten_cell(self, cell: Cell) -> Flat:
        """What the cell holds on the current path."""

    def stand_in(self, cell: Cell, held: Sequence[Value], new_symbol: NewSymbol) -> Value:
        """A value that can stand for each of those that the cell was seen to hold, none of which is a `Choice`."""

    def owner_of(self, cell: Cell) -> Expr | None:
        """The symbol of which the cell holds a part, if any."""

    def as_number(self, cell: Cell) -> Value:
        """What the cell holds, as a `Primitive` if it can be one."""


class _Unfinished(Exception):
    """Ends an attempt at a loop."""


class LoopReader:
    """The executor's `read_loop` while a behaviour is read."""

    def __init__(self, run: Recorder, values: LoopValues) -> None:
        self._run, self._values = run, values
        self._loops = self._depth = 0

    def __call__(self, loop: Loop) -> None:
        def whole(broken: Label) -> None:
            if not self._is_short(loop, broken):
                unrolls = self._run.request.loops is Loops.UNROLLED
                self._run.gather(lambda ended: (self._unroll if unrolls else self._summarise)(loop, broken, ended))
            loop.finish()

        self._run.gather(whole)

    def _pass(self, loop: Loop, broken: Label, ended: Label, must_go_on: bool = False) -> None:
        run = self._run
        test = run.decide(loop.test())
        if must_go_on and test is not TRUE and test is not FALSE:
            raise _Unfinished
        run.fork(negate(test), lambda: run.leave(ended))
        run.step()
        run.gather(lambda continued: (loop.body(broken, continued), None)[1])
        loop.advance()

    def _is_short(self, loop: Loop, broken: Label) -> bool:
        """Unroll the loop if its test never depends on the inputs."""
        run = self._run

        def passes(ended: Label) -> None:
            start = run.path
            for number in range(MAX_ITERATIONS + 1):
                if run.budget_exhausted or (run.path is not start and number > MAX_OPEN_PASSES):
                    break
                self._pass(loop, broken, ended, must_go_on=True)
            raise _Unfinished

        with suppress(_Unfinished), run.trial() as trial:
            ends = run.follow(run.state, lambda: run.gather(passes))
            trial.kept = True
            if not ends:
                raise PathEnded
        return trial.kept

    def _unroll(self, loop: Loop, broken: Label, ended: Label) -> None:
        run = self._run
        self._depth += 1
        try:
            for _ in range(UNROLLED_PASSES if self._depth <= MAX_NESTED_UNROLLED else 1):
                self._pass(loop, broken, ended)
        finally:
            self._depth -= 1
        run.fork(negate(run.decide(loop.test())), lambda: run.leave(ended))
        run.unfinished.append(run.path)
        raise PathEnded

    def _summarise(self, loop: Loop, broken: Label, ended: Label) -> None:
        run = self._run
        stand_ins, symbols, emitted, is_plain = self._written(loop, broken, ended)
        if run.request.loops is Loops.SOLVED and is_plain and self._is_solved(loop, list(stand_ins)):
            return
        run.has_open_loops = True
        run.assume(loop.at, "this loop gives the same results on both sides where its start and its steps are equal")
        self._loops += 1
        for cell in emitted:
            symbols[cell] = self._new_state(loop, None)
        for cell, symbol in symbols.items():
            symbol.head, symbol.operands = self._flatten(cell)
            symbol.reached, symbol.loop = run.path, self._loops
        run.events += symbols.values()
        for cell, value in stand_ins.items():
            run.write(*cell, value)
        for cell in emitted:
            run.emit_from_loop(cell[1], symbols[cell].node)
        events = len(run.events)
        self._pass(loop, broken, ended)
        for call in (it for it in run.events[events:] if it.origin is SymbolKind.CALL):
            call.head += " in each pass"  # It is not the one call that the other side makes before its loop.
        for cell, symbol in symbols.items():
            shape, symbol.following = self._flatten(cell)
            symbol.head, symbol.continues = f"{symbol.head} then {shape}", run.path
            part = run.symbols.get(str(cell[1]))
            symbol.label = part.label if part else _name_of(cell, run.read(*cell))
        run.unfinished.append(run.path)
        raise PathEnded

    def _written(
        self, loop: Loop, broken: Label, ended: Label
    ) -> tuple[dict[Cell, Value], dict[Cell, Symbol], list[Cell], bool]:
        """A stand-in and its symbol for each cell that a pass may write, the cells that it emits to, and whether all
        that it does is compute.
        """
        run = self._run
        stand_ins: dict[Cell, Value] = {}
        symbols: dict[Cell, Symbol] = {}

        def new_symbol(cell: Cell, domain: Domain | None) -> Expr:
            symbols[cell] = self._new_state(loop, domain)
            return symbols[cell].node

        held: dict[Cell, list[Value]] = {}
        for _ in range(MAX_ROUNDS):
            events = len(run.events)
            with run.trial() as trial:
                for cell, value in stand_ins.items():
                    run.write(*cell, value)
                ends = run.follow(run.state, lambda: self._pass(loop, broken, ended))
                changes = trial.changes(ends[0].state) if ends else {}
                is_plain = all(it.origin is not SymbolKind.CALL for it in run.events[events:])
            emitted = [cell for cell in changes if cell[0] is run.emitted]
            is_settled = True
            for cell, after in changes.items():
                # What a call in the pass has made is new in each pass, as a record that is born in it is.
                if cell in emitted or after is stand_ins.get(cell) or run.is_undone(self._values.owner_of(cell)):
                    continue
                seen = held.setdefault(cell, [it for _, it in options(run.read(*cell)) if it is not UNSET])
                seen += [it for _, it in options(after) if it is not UNSET]
                earlier, value = symbols.get(cell), self._values.stand_in(cell, seen, partial(new_symbol, cell))
                if earlier and _kind(value) == _kind(stand_ins[cell]):
                    symbols[cell] = earlier
                else:
                    stand_ins[cell], is_settled = value, False
            if is_settled:
                return stand_ins, symbols, emitted, is_plain and not emitted
        raise TooMuchWork

    def _new_state(self, loop: Loop, domain: Domain | None) -> Symbol:
        return self._run.symbol(SymbolKind.STATE, Flat(""), "", loop.at, domain or Domain())

    def _flatten(self, cell: Cell) -> Flat:
        if cell[0] is not self._run.emitted:
            return self._values.flatten_cell(cell)
        value = self._run.read(*cell)
        return flat_choice(value, lambda it: Flat("_", (it.expr,)) if isinstance(it, Primitive) else Flat("nothing"))

    def _is_solved(self, loop: Loop, cells: list[Cell]) -> bool:
        """Read the loop as a `code` entry does, and keep that unless it loses a variable that it started with."""
        run = self._run
        carried = [cell for cell in cells if self._values.as_number(cell) is not UNSET]

        def is_read(value: Value) -> bool:
            is_lost = isinstance(value, Opaque) or (isinstance(value, Primitive) and run.unknowns.within(value.expr))
            return not is_lost

        def solve() -> None:
            for cell in cells:
                run.write(*cell, self._values.as_number(cell))
            if any(isinstance(it, Opaque) for cell in carried for _, it in options(run.read(*cell))):
                raise _Unfinished
            run.read_loop = None
            try:
                run_loop(run, replace(loop, finish=lambda: None))
            finally:
                run.read_loop = self

        with suppress(_Unfinished), run.trial() as trial:
            if run.follow(run.state, solve) and not trial.jumps:
                trial.kept = all(is_read(it) for cell in carried for _, it in options(run.read(*cell)))
        return trial.kept


def _kind(value: Value) -> Hashable:
    return (value.merge_key(), value.domain) if isinstance(value, Primitive) else type(value).__name__


def _name_of(cell: Cell, value: Value) -> str:
    if isinstance(cell[1], str):
        return cell[1]
    node = value.expr if isinstance(value, Primitive) else None
    while node is not None and node.op is Op.ITE:
        node = node.args[1]
    return str(node.data) if node is not None and node.op is Op.NAMED else ""
