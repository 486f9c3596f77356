"""Read a loop of unknown length as one pass on symbols.

    burst = limit               # `burst` becomes a symbol that starts as `limit`,
    while rows % burst:         # goes on while `rows % burst != 0`,
        burst -= 1              # and is followed by `burst - 1`

The symbol is the value at the start of the last pass, so the code after the loop is read as usual. Two loops leave the
same value in a variable if all three parts are equal, whatever their text is.

Which cells a pass writes is first guessed from a sketch, in which each inner loop is a single pass. The real pass then
confirms the guess, or is made again. So the work does not grow exponentially with the depth of nesting.
"""

from __future__ import annotations

from collections.abc import Callable, Hashable, Mapping, Sequence
from contextlib import suppress
from dataclasses import replace
from functools import partial
from typing import Protocol

from checker.readers.code.behaviour.recorder import Recorder, flat_choice
from checker.readers.code.behaviour.result import Loops
from checker.readers.code.behaviour.symbols import Flat, Symbol, SymbolKind
from checker.readers.code.executor import Action, Label, PathEnded, TooMuchWork, Trial
from checker.readers.code.loops import MAX_ITERATIONS, Loop, run_loop
from checker.readers.code.store import Cell, State
from checker.readers.code.values import UNSET, Opaque, Primitive, Value, options
from checker.terms.domain import Domain
from checker.terms.expr import FALSE, TRUE, Expr, Op, literal, negate
from checker.terms.location import Location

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


class _Variables:
    """A stand-in and its symbol for each cell that a loop's passes write, and the cells that they emit to."""

    def __init__(self, run: Recorder, values: LoopValues, at: Location) -> None:
        self._run, self._values, self._at = run, values, at
        self.stand_ins: dict[Cell, Value] = {}
        self.symbols: dict[Cell, Symbol] = {}
        self.emitted: list[Cell] = []
        self._held: dict[Cell, list[Value]] = {}

    def install(self) -> None:
        for cell, value in self.stand_ins.items():
            self._run.write(*cell, value)

    def new_state(self, domain: Domain | None) -> Symbol:
        return self._run.symbol(SymbolKind.STATE, Flat(""), "", self._at, domain or Domain())

    def widen(self, changes: Mapping[Cell, Value], start: State, events: int) -> bool:
        """Allow for the changes of a pass that came after so many events. Returns whether that was done already."""
        run = self._run
        emitted = [cell for cell, it in changes.items() if cell[0] is run.emitted and it is not start.read(cell)]
        is_settled, self.emitted = set(emitted) == set(self.emitted), emitted
        for cell, after in changes.items():
            if cell[0] is run.emitted or after is self.stand_ins.get(cell):
                continue
            # What a call in the pass has made is new in each pass, as a record that is born in it is.
            if run.is_later(self._values.owner_of(cell), events):
                continue
            seen = self._held.setdefault(cell, [it for _, it in options(start.read(cell)) if it is not UNSET])
            seen += [it for _, it in options(after) if it is not UNSET]
            earlier, value = self.symbols.get(cell), self._values.stand_in(cell, seen, partial(self._new_symbol, cell))
            if earlier and _kind(value) == _kind(self.stand_ins[cell]):
                self.symbols[cell] = earlier
            else:
                self.stand_ins[cell], is_settled = value, False
        return is_settled

    def _new_symbol(self, cell: Cell, domain: Domain | None) -> Expr:
        self.symbols[cell] = self.new_state(domain)
        return self.symbols[cell].node


class LoopReader:
    """The executor's `read_loop` while a behaviour is read."""

    def __init__(self, run: Recorder, values: LoopValues) -> None:
        self._run, self._values = run, values
        self._loops = 0
        self._is_sketching = False
        self._sketched = 0  # how many inner loops were read as a single pass

    def __call__(self, loop: Loop) -> None:
        def whole(broken: Label) -> None:
            if not self._is_short(loop, broken):
                unrolls = self._run.request.loops is Loops.UNROLLED
                read = self._unroll if unrolls else self._sketch if self._is_sketching else self._summarise
                self._run.gather(partial(read, loop, broken))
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
        passes = run.request.passes[run.loop_depth] if run.loop_depth < len(run.request.passes) else 1
        run.has_nested_loops |= run.loop_depth > 0
        run.loop_depth += 1
        try:
            for _ in range(passes):
                self._pass(loop, broken, ended)
        finally:
            run.loop_depth -= 1
        test = run.decide(loop.test())
        run.unfinished.append((run.path, test))
        run.fork(negate(test), lambda: run.leave(ended))
        raise PathEnded

    def _sketch(self, loop: Loop, broken: Label, ended: Label) -> None:
        run = self._run
        self._sketched += 1
        before = {key: run.read(run.emitted, key) for key in run.emitted.keys}
        self._pass(loop, broken, ended)
        for key in [it for it in run.emitted.keys if run.read(run.emitted, it) is not before.get(it, UNSET)]:
            run.write(run.emitted, key, before.get(key, UNSET))
            run.emit_from_loop(key, literal(0), run.loop_depth + 1)

    def _summarise(self, loop: Loop, broken: Label, ended: Label) -> None:
        run, variables = self._run, _Variables(self._run, self._values, loop.at)
        one_pass = partial(self._pass, loop, broken, ended)
        run.loop_depth += 1
        try:
            is_plain = self._guess(variables, one_pass)
            if run.request.loops is Loops.SOLVED and is_plain and self._is_solved(loop, list(variables.stand_ins)):
                return
            run.has_open_loops = True
            run.assume(
                loop.at, "this loop gives the same results on both sides where its start and its steps are equal"
            )
            for _ in range(MAX_ROUNDS):
                with run.trial() as trial:
                    trial.kept = self._general_pass(variables, one_pass, trial)
                    if trial.kept:
                        raise PathEnded
        finally:
            run.loop_depth -= 1
        raise TooMuchWork

    def _guess(self, variables: _Variables, one_pass: Action) -> bool:
        """Find the cells that a pass is likely to write. Returns whether all that it does is compute."""
        run, sketched = self._run, self._sketched
        for _ in range(MAX_ROUNDS):
            events, self._is_sketching = len(run.events), True
            with run.trial() as trial:
                variables.install()
                try:
                    ends = run.follow(run.state, one_pass)
                finally:
                    self._is_sketching = False
                is_plain = all(it.origin is not SymbolKind.CALL for it in run.events[events:])
                is_settled = variables.widen(trial.changes(ends[0].state) if ends else {}, trial.base, events)
            # With no inner loop, a real pass costs no more than another sketch.
            if is_settled or (sketched == self._sketched and run.request.loops is not Loops.SOLVED):
                break
        return is_plain and not variables.emitted

    def _general_pass(self, variables: _Variables, one_pass: Action, trial: Trial) -> bool:
        """Make the pass that stands for each one. It is void if it writes what the variables do not allow for."""
        run = self._run
        self._loops += 1
        symbols = variables.symbols | {cell: variables.new_state(None) for cell in variables.emitted}
        for cell, symbol in symbols.items():
            symbol.head, symbol.operands = self._flatten(cell)
            symbol.reached, symbol.loop = run.path, self._loops
        run.events += symbols.values()
        variables.install()
        for cell in variables.emitted:
            run.emit_from_loop(cell[1], symbols[cell].node, run.loop_depth)
        events, prepared = len(run.events), dict(run.state.cells)
        if not (ends := run.follow(run.state, one_pass)):
            return True
        changes = {cell: it for cell, it in trial.changes(ends[0].state).items() if it is not prepared.get(cell)}
        if not variables.widen(changes, trial.base, events):
            return False
        for call in (it for it in run.events[events:] if it.origin is SymbolKind.CALL):
            call.head += " in each pass"  # It is not the one call that the other side makes before its loop.
        for cell, symbol in symbols.items():
            shape, symbol.following = self._flatten(cell)
            symbol.head, symbol.continues = f"{symbol.head} then {shape}", run.path
            symbol.failures_before = len(run.failures)
            part = run.symbols.get(str(cell[1]))
            symbol.label = part.label if part else _name_of(cell, run.read(*cell))
            if cell[0] is run.emitted and isinstance(cell[1], tuple):  # Many may have one value, as an index.
                symbol.label = str(cell[1][1])
        run.unfinished.append((TRUE, run.path))
        return True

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
