"""Execute loops symbolically, for every language.

A loop is unrolled if the inputs' ranges bound its length, or replaced by a closed form (`closed_form.py`). If neither
works it is cut off, and all that it writes becomes unread.
"""

from __future__ import annotations

from collections.abc import Callable, Iterable
from contextlib import suppress
from dataclasses import dataclass, replace

from checker.design.claims import Unread
from checker.readers.code.closed_form import Recurrence
from checker.readers.code.executor import Executor, Label, PathEnded
from checker.readers.code.store import Cell, State
from checker.readers.code.values import NOTHING, Bundle, Marker, Opaque, Primitive, Value, options
from checker.terms.budgets import budget
from checker.terms.expr import FALSE, TRUE, Expr, ExpressionError, Op, apply, negate
from checker.terms.facts import constant_value
from checker.terms.location import Location

MAX_ITERATIONS = 256
MAX_FIXED_ITERATIONS = 4_096  # for a loop whose iterations do not depend on the inputs
PROBED_ITERATIONS = 32  # Of a loop that is not read whole, these are read for the failures in them.
FEW_ITERATIONS = 8  # A loop that ends within these is not worth a closed form.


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
        _Iterations(run, loop, broken).run_all()
        loop.finish()

    read = run.read_loop
    run.spend(lambda: Unread(loop.at, "this loop"), lambda: (read(loop) or NOTHING) if read else run.gather(whole))


def repeat_unread(run: Executor, iteration: Callable[[], object], why: Unread) -> None:
    """Run `iteration` an unknown number of times: all that it writes is unread."""

    def once() -> None:
        iteration()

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
    # One more iteration takes each jump out of the loop, on an unknown condition.
    run.fork(run.unknowns.new(why), once)
    _forget(run, written, held, why)


def _forget(run: Executor, written: Iterable[Cell], held: Bundle, why: Unread) -> None:
    for cell in written:
        run.write(*cell, Opaque(why, (run.read(*cell), held), havocked=True))


class _Held(Bundle):
    """What the cells that a loop writes may refer to. A later iteration can move any of it into any of them."""

    _most = 0

    def grows_by(self, values: Iterable[Value]) -> bool:
        """Add the values that an iteration leaves, and say whether there are more of them than before.

        Only their number is compared, because each iteration makes its values afresh.
        """
        found = [it for value in values for _, it in options(value) if not isinstance(it, Primitive | Marker)]
        self.values |= dict.fromkeys(found)
        before, self._most = self._most, max(self._most, sum(not isinstance(it, Opaque) for it in found))
        return self._most > before


class _StillRunning(Exception):
    """Ends an attempt, with no merging of the paths that have left the loop."""


class _Iterations:
    def __init__(self, run: Executor, loop: Loop, broken: Label) -> None:
        self._run = run
        self._loop = loop
        self._broken = broken
        self._why = Unread(
            loop.at, f"this loop has no closed form, and may take more than {budget(MAX_ITERATIONS)} iterations"
        )
        run.unknowns.feed(self._why)

    def run_all(self) -> None:
        if not (self._attempt(self._unroll_briefly) or self._sum_up() or self._attempt(self._unroll)):
            if self._run.budget_exhausted:
                self._why = self._run.exhaustion(self._loop.at)
            self._run.gather(self._cut_off)

    def _iteration(self) -> None:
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

        def iterations(ended: Label) -> None:
            unroll(ended)
            raise _StillRunning

        with suppress(_StillRunning), run.trial() as trial:
            ends = run.follow(run.state, lambda: run.gather(iterations))
            trial.kept = True
            if not ends:
                raise PathEnded
        return trial.kept

    def _unroll_briefly(self, ended: Label) -> None:
        for _ in range(FEW_ITERATIONS):
            if self._run.unknowns.written(self._test(ended)):
                return
            self._iteration()
        self._test(ended)

    def _unroll(self, ended: Label) -> None:
        run = self._run
        start, unknown_before = run.path, len(run.unknowns.written(run.path))
        for iteration in range(budget(MAX_FIXED_ITERATIONS) + 1):
            test = self._test(ended)
            if run.path is not start:
                if unknowns := run.unknowns.written(run.path)[unknown_before:]:
                    self._why = run.unknowns.reason(unknowns[0])
                    return
                if iteration >= FEW_ITERATIONS and iteration & (iteration - 1) == 0 and self._has_ended(test):
                    raise PathEnded
                if iteration >= budget(MAX_ITERATIONS):
                    return
            if run.budget_exhausted or iteration == budget(MAX_FIXED_ITERATIONS):
                return
            self._iteration()

    def _has_ended(self, test: Expr) -> bool:
        """Whether no input gets this far. The last test alone is the smaller question, and often enough."""
        run = self._run
        with run.trial():
            run.state = State()
            if run.surely(negate(test)):
                return True
        return run.surely(FALSE)

    def _cut_off(self, ended: Label) -> None:
        """Give up on the loop, and make all that it writes unread."""

        def iteration() -> None:
            self._iteration()
            self._loop.test()

        self._probe()
        self._test(ended)
        iteration()
        repeat_unread(self._run, iteration, self._why)

    def _probe(self) -> None:
        """Keep the failures of the first iterations, which are certain, and undo all else that those do."""
        run = self._run

        def iterations(ended: Label) -> None:
            for _ in range(PROBED_ITERATIONS):
                if run.budget_exhausted or run.unknowns.written(self._test(ended)):
                    break
                self._iteration()
            raise _StillRunning

        with run.trial() as trial:
            with suppress(_StillRunning):
                run.follow(run.state, lambda: run.gather(iterations))
            failures = trial.failures
        run.failures += failures

    def _sum_up(self) -> bool:
        """Take the closed form, unless unrolling would read more."""
        run = self._run
        try:
            recurrence = self._recurrence()
            count = recurrence.count(budget(MAX_ITERATIONS)) if recurrence else None
            if recurrence is None or count is None:
                return False
            fixed = constant_value(count)
            if isinstance(fixed, int) and fixed <= (
                budget(MAX_ITERATIONS) if recurrence.solved else budget(MAX_FIXED_ITERATIONS)
            ):
                return False
            if not recurrence.solved and run.surely(apply(Op.LE, count, budget(MAX_ITERATIONS))):
                return False
            if recurrence.may_hide_failure:
                self._probe()
            recurrence.apply(count)
        except ExpressionError:
            return False
        self._loop.test()
        return True

    def _recurrence(self) -> Recurrence | None:
        """What one iteration does to stand-ins for the cells that it writes. None if it can jump out of the loop."""
        run = self._run
        starts: dict[Cell, Value] = {}
        tests: list[Expr] = []
        held = _Held()

        def once() -> None:
            tests.append(self._loop.test())
            self._iteration()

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
        """The start, unless the next iteration may begin with a value of another type."""
        if not isinstance(start, Primitive):
            return start
        if isinstance(end, Primitive) and end.merge_key() == start.merge_key():
            return start.widened(end)
        return Opaque(self._why, (end,), havocked=True)

    def _stand_in(self, before: Value, held: Bundle) -> Value:
        if isinstance(before, Primitive) and before.domain is not None:
            return before.with_expr(self._run.unknowns.new(self._why, before.domain))
        if isinstance(before, Opaque):
            return replace(before, reaches=(*before.reaches, held))
        return Opaque(self._why, (held,), havocked=True)
