"""Loops: unrolled where the inputs bound them, summed in closed form, or else cut off."""

from __future__ import annotations

from collections.abc import Callable, Iterable
from contextlib import suppress
from dataclasses import dataclass, replace

from checker.design.claims import Unread
from checker.readers.code.closed_form import Recurrence
from checker.readers.code.executor import Executor, Label, PathEnded
from checker.readers.code.store import Cell, State
from checker.readers.code.values import Bundle, Marker, Opaque, Term, Value, options
from checker.terms.expr import FALSE, TRUE, Expr, ExpressionError, Op, apply, negate
from checker.terms.facts import constant_value
from checker.terms.location import Location

MAX_TURNS = 256
MAX_FIXED_TURNS = 4_096  # for a loop whose turns do not depend on the inputs
PROBED_TURNS = 32  # Of a loop that is not read whole, these are read for the failures in them.
FEW_TURNS = 8  # A loop that ends within these is not worth a closed form.


@dataclass(frozen=True)
class Loop:
    """`while test(): body(broken, continued); advance()`, and then `finish()` unless it was broken.

    `break` and `continue` are `leave` to the body's two labels. The three may run many times, also in trials that are
    undone, so all that they change must be in cells. For do-while, run the body once beforehand.
    """

    at: Location
    test: Callable[[], Expr]
    body: Callable[[Label, Label], object]
    advance: Callable[[], object] = lambda: None
    finish: Callable[[], object] = lambda: None


def run_loop(run: Executor, loop: Loop) -> None:
    def whole(broken: Label) -> None:
        _Turns(run, loop, broken).run_all()
        loop.finish()

    run.gather(whole)


def repeat_unread(run: Executor, turn: Callable[[], object], why: Unread) -> None:
    """Run `turn` an unknown number of times: all that it writes is unread."""

    def once() -> None:
        turn()

    written: dict[Cell, None] = {}
    held = _Held()
    while True:
        with run.trial() as trial:
            _forget(run, written, held, why)
            ends = run.follow(run.state, once)
            changes = trial.changes(ends[0].state) if ends else {}
        settled = changes.keys() <= written.keys()
        written |= dict.fromkeys(changes)
        if not held.grows_by([*changes.values(), *(run.read(*cell) for cell in changes)]) and settled:
            break
    _forget(run, written, held, why)
    # One more turn takes each jump out of the loop, on an unknown condition.
    run.fork(run.unknowns.new(why), once)
    _forget(run, written, held, why)


def _forget(run: Executor, written: Iterable[Cell], held: Bundle, why: Unread) -> None:
    for cell in written:
        run.write(*cell, Opaque(why, (run.read(*cell), held), spoiled=True))


class _Held(Bundle):
    """What the cells that a loop writes may refer to. A later turn can move any of it into any of them."""

    _most = 0

    def grows_by(self, values: Iterable[Value]) -> bool:
        """Add what a turn leaves. Each turn makes its values afresh, so only a greater number of them is news."""
        found = [it for value in values for _, it in options(value) if not isinstance(it, Term | Marker)]
        self.values |= dict.fromkeys(found)
        before, self._most = self._most, max(self._most, sum(not isinstance(it, Opaque) for it in found))
        return self._most > before


class _StillRunning(Exception):
    """Ends an attempt, with no merging of the paths that have left the loop."""


class _Turns:
    def __init__(self, run: Executor, loop: Loop, broken: Label) -> None:
        self._run = run
        self._loop = loop
        self._broken = broken
        self._why = Unread(loop.at, f"this loop has no closed form, and may take more than {MAX_TURNS} turns")
        run.unknowns.feed(self._why)

    def run_all(self) -> None:
        if not (self._attempt(self._unroll_briefly) or self._sum_up() or self._attempt(self._unroll)):
            self._run.gather(self._cut_off)

    def _turn(self) -> None:
        def body(continued: Label) -> None:
            self._loop.body(self._broken, continued)

        self._run.step()
        self._run.gather(body)
        self._loop.advance()

    def _test(self, ended: Label) -> Expr:
        """Let the paths on which the test fails leave."""
        test = self._run.decide(self._loop.test())
        self._run.fork(negate(test), lambda: self._run.leave(ended))
        return test

    def _attempt(self, unroll: Callable[[Label], None]) -> bool:
        """Keep what `unroll` does if no path is still in the loop after it."""
        run = self._run

        def turns(ended: Label) -> None:
            unroll(ended)
            raise _StillRunning

        with suppress(_StillRunning), run.trial() as trial:
            ends = run.follow(run.state, lambda: run.gather(turns))
            trial.kept = True
            if not ends:
                raise PathEnded
        return trial.kept

    def _unroll_briefly(self, ended: Label) -> None:
        for _ in range(FEW_TURNS):
            if self._run.unknowns.written(self._test(ended)):
                return
            self._turn()
        self._test(ended)

    def _unroll(self, ended: Label) -> None:
        run = self._run
        start, unknown_before = run.path, len(run.unknowns.written(run.path))
        for turn in range(MAX_FIXED_TURNS + 1):
            test = self._test(ended)
            if run.path is not start:
                if unknowns := run.unknowns.written(run.path)[unknown_before:]:
                    self._why = run.unknowns.reason(unknowns[0])
                    return
                if turn >= FEW_TURNS and turn & (turn - 1) == 0 and self._has_ended(test):
                    raise PathEnded
                if turn >= MAX_TURNS:
                    return
            if run.tired or turn == MAX_FIXED_TURNS:
                return
            self._turn()

    def _has_ended(self, test: Expr) -> bool:
        """Whether no input gets this far. The last test alone is the smaller question, and often enough."""
        run = self._run
        with run.trial():
            run.state = State()
            if run.surely(negate(test)):
                return True
        return run.surely(FALSE)

    def _cut_off(self, ended: Label) -> None:
        """What the loop writes is unread."""

        def turn() -> None:
            self._turn()
            self._loop.test()

        self._probe()
        self._test(ended)
        turn()
        repeat_unread(self._run, turn, self._why)

    def _probe(self) -> None:
        """Keep the failures of the first turns, which are certain, and undo all else that those do."""
        run = self._run

        def turns(ended: Label) -> None:
            for _ in range(PROBED_TURNS):
                if run.tired or run.unknowns.written(self._test(ended)):
                    break
                self._turn()
            raise _StillRunning

        with run.trial() as trial:
            with suppress(_StillRunning):
                run.follow(run.state, lambda: run.gather(turns))
            failures = trial.failures
        run.failures += failures

    def _sum_up(self) -> bool:
        """Take the closed form, unless unrolling would read more."""
        run = self._run
        try:
            recurrence = self._recurrence()
            count = recurrence.count(MAX_TURNS) if recurrence else None
            if recurrence is None or count is None:
                return False
            fixed = constant_value(count)
            if isinstance(fixed, int) and fixed <= (MAX_TURNS if recurrence.solved else MAX_FIXED_TURNS):
                return False
            if not recurrence.solved and run.surely(apply(Op.LE, count, MAX_TURNS)):
                return False
            if recurrence.may_hide_failure:
                self._probe()
            recurrence.apply(count)
        except ExpressionError:
            return False
        self._loop.test()
        return True

    def _recurrence(self) -> Recurrence | None:
        """What one turn does to stand-ins for the cells that it writes. None if it can jump out of the loop."""
        run = self._run
        starts: dict[Cell, Value] = {}
        tests: list[Expr] = []
        held = _Held()

        def once() -> None:
            tests.append(self._loop.test())
            self._turn()

        while True:
            with run.trial() as trial:
                for cell, start in starts.items():
                    run.write(*cell, start)
                ends = run.follow(run.state, once)
                if not ends or trial.jumps or tests[-1] is TRUE:
                    return None
                changes, failures = trial.changes(ends[0].state), trial.failures
            wider = {cell: self._widened(starts.get(cell) or run.read(*cell), end) for cell, end in changes.items()}
            grows = held.grows_by([*changes.values(), *(run.read(*cell) for cell in changes)])
            if not grows and all(starts.get(cell) is start for cell, start in wider.items()):
                return Recurrence(run, self._why, tests[-1], starts, {**starts, **changes}, failures)
            starts |= {cell: self._stand_in(it, held) for cell, it in wider.items() if starts.get(cell) is not it}

    def _widened(self, start: Value, end: Value) -> Value:
        """The start, unless the next turn may begin with a value of another type."""
        if not isinstance(start, Term):
            return start
        if isinstance(end, Term) and end.merge_key() == start.merge_key():
            return start.widened(end)
        return Opaque(self._why, (end,), spoiled=True)

    def _stand_in(self, before: Value, held: Bundle) -> Value:
        if isinstance(before, Term) and before.domain is not None:
            return before.with_expr(self._run.unknowns.new(self._why, before.domain))
        if isinstance(before, Opaque):
            return replace(before, reaches=(*before.reaches, held))
        return Opaque(self._why, (held,), spoiled=True)
