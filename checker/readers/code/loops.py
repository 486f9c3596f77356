"""Execute loops symbolically, for every language.

A short loop is unrolled. A longer one is replaced by a closed form (`closed_form.py`), or else by a summary, which is
an exact expression that holds the loop (`loop_summary.py`). If what ends it cannot be read, it is cut off, and all that
it writes becomes unread.
"""

from __future__ import annotations

import itertools
import math
from collections.abc import Callable, Collection, Iterable, Mapping
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import partial
from typing import NamedTuple

from checker.design.claims import Unread
from checker.prover.loop_search import is_within
from checker.readers.code.closed_form import Recurrence
from checker.readers.code.executor import Executor, Label, PathEnded
from checker.readers.code.loop_summary import Cells, LoopSummary, summarised
from checker.readers.code.stand_ins import StandIn, stand_in_for
from checker.readers.code.store import Cell, State
from checker.readers.code.values import NOTHING, Bundle, Marker, Opaque, Primitive, Value, options
from checker.terms.budgets import budget
from checker.terms.expr import FALSE, TRUE, Expr, ExpressionError, Op, all_of, apply, negate
from checker.terms.facts import constant_value
from checker.terms.location import Location
from checker.terms.work import charge

FORGETTING_WORK = 20  # for each cell that an unread loop writes
MAX_ITERATIONS = 256
MAX_FIXED_ITERATIONS = 4_096  # for a loop whose iterations do not depend on the inputs
PROBED_ITERATIONS = 32  # Of a loop that is not read whole, these are read for the failures in them.
FEW_ITERATIONS = 8  # A loop that ends within these is not worth a closed form.
MAX_UNROLLED_OPERATIONS = 800  # of a loop that has a summary too
MAX_UNROLLING_STEPS = 25_000  # the same, where the summary leaves something unread
_EARLY_STEPS = 10_000
_BRIEF_STEPS = 600
_FEWEST = 2  # iterations that are unrolled although each has an inner loop's summary
_MAX_WIDENINGS = 6


@dataclass(frozen=True)
class Loop:
    """`while test(): body(broken, continued); advance()`, and then `finish()` unless it was broken.

    `break` and `continue` are `leave` to the body's two labels. The three may run many times, also in trials that are
    undone, so all that they change must be in cells. For do-while, run the body once beforehand.

    `condense` is shown the cells that are about to become unread. It may put what can be known of them, such as a
    list's length, into cells of their own, and then says so.
    """

    at: Location
    test: Callable[[], Expr]
    body: Callable[[Label, Label], object]
    advance: Callable[[], object] = lambda: None
    finish: Callable[[], object] = lambda: None
    condense: Callable[[Iterable[Cell]], bool] = lambda _: False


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


def _forget(run: Executor, written: Collection[Cell], held: Bundle, why: Unread) -> None:
    charge(len(written) * FORGETTING_WORK)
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
        if not (self._attempt(self._unroll_briefly) or self._in_general()):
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
        run = self._run
        start, summaries, last_step = run.path, run.summaries, run.steps + _BRIEF_STEPS
        for _ in range(FEW_ITERATIONS):
            is_costly = run.summaries > summaries or run.steps > last_step
            if run.unknowns.written(self._test(ended)) or (is_costly and run.path is not start):
                return
            self._iteration()
        self._test(ended)

    def _unroll(self, ended: Label, most: float = math.inf, last_step: float = math.inf) -> None:
        run = self._run
        start, unknown_before = run.path, len(run.unknowns.written(run.path))
        for iteration in range(budget(MAX_FIXED_ITERATIONS) + 1):
            test = self._test(ended)
            if run.path is not start:
                if unknowns := run.unknowns.written(run.path)[unknown_before:]:
                    self._why = run.unknowns.reason(unknowns[0])
                    return
                is_due = iteration == most or (iteration >= FEW_ITERATIONS and iteration & (iteration - 1) == 0)
                if is_due and self._has_ended(test):
                    raise PathEnded
                if iteration >= min(most, budget(MAX_ITERATIONS)):
                    return
            if run.budget_exhausted or run.steps > last_step or iteration == budget(MAX_FIXED_ITERATIONS):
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

    def _in_general(self) -> bool:
        """Take a closed form or a summary, or else unroll the loop, whichever reads more. False if none works."""
        run = self._run
        try:
            general = self._general_iteration()
            recurrence = general and general.recurrence
            count = recurrence.count(budget(MAX_ITERATIONS)) if recurrence else None
            if recurrence and count and recurrence.solved:
                fixed = constant_value(count)
                if isinstance(fixed, int) and fixed <= budget(MAX_ITERATIONS):
                    return self._attempt(self._unroll)
                if not recurrence.may_hide_failure:
                    return self._take_closed_form(recurrence, count)
            before = run.steps
            summary = general and summarised(run, general.cells, self._loop.test, self._iteration)
            if summary is None and recurrence and count:
                is_short = not recurrence.solved and self._is_short(count)
                if is_short and self._attempt(self._unroll):
                    return True
                return self._in_general() if self._condenses(general) else self._take_closed_form(recurrence, count)
            if summary is None or general is None:
                return self._attempt(self._unroll)
            if self._unrolls_instead(summary, (run.steps - before) / 2):
                return True
            if self._condenses(general):
                return self._in_general()
            if not run.is_sketching:
                summary.rule_out_what_cannot_happen()
            closed = recurrence.values(count) if recurrence and count and not summary.failures else {}
            self._take_summary(summary, general.cells, closed)
        except ExpressionError:
            return self._attempt(self._unroll)
        return True

    def _condenses(self, general: _General | None) -> bool:
        return general is not None and self._loop.condense(general.cells.unread)

    def _is_short(self, count: Expr) -> bool:
        if isinstance(fixed := constant_value(count), int):
            return fixed <= budget(MAX_FIXED_ITERATIONS)
        return self._run.surely(apply(Op.LE, count, budget(MAX_ITERATIONS)))

    def _unrolls_instead(self, summary: LoopSummary, steps_in_one: float) -> bool:
        """Try to unroll a loop that seems short. It is then a plain formula, whose branches and floats can be seen."""
        if summary.ends_by_unknown:
            return False
        routine, steps = summary.routine, budget(MAX_UNROLLING_STEPS)
        most = budget(MAX_FIXED_ITERATIONS if summary.is_fixed else MAX_ITERATIONS)
        if routine.inner:
            most = _FEWEST
        elif summary.is_whole(self._why) and not summary.drifts:
            if is_within(summary.form, FEW_ITERATIONS):
                return self._attempt(partial(self._unroll, most=FEW_ITERATIONS))
            if self._run.steps > budget(_EARLY_STEPS):
                return False  # On a long path, it takes long to prove that the loop has ended.
            most = 0 if summary.is_steered else min(most, MAX_UNROLLED_OPERATIONS // routine.size)
            most, steps = max(most, FEW_ITERATIONS), budget(_EARLY_STEPS) // 2
        elif not summary.is_fixed:
            most = max(FEW_ITERATIONS, min(most, int(steps / max(steps_in_one, 1))))
        last_step = self._run.steps + steps
        return summary.longest(most) <= most and self._attempt(partial(self._unroll, most=most, last_step=last_step))

    def _take_closed_form(self, recurrence: Recurrence, count: Expr) -> bool:
        if recurrence.may_hide_failure:
            self._probe()
        recurrence.apply(count)
        self._loop.test()
        return True

    def _take_summary(self, summary: LoopSummary, cells: Cells, closed: Mapping[Cell, Value]) -> None:
        """Set the cells to what they hold when the loop stops, and run what is left of the last iteration."""
        run, at = self._run, self._loop.at
        finals, ends = {**summary.finals(at), **closed}, summary.ends
        if summary.unread_failures:
            self._probe()
        if not closed and (run.is_sketching or not summary.always_ends):
            run.fail(at, "never leaves this loop", summary.endless)
        run.failures += [replace(it, condition=all_of(run.path, it.condition)) for it in summary.unread_failures]
        for cell, end in ends.items():
            why = end.why if isinstance(end, Opaque) else self._why
            run.write(*cell, finals.get(cell) or Opaque(why, (run.read(*cell), end, cells.unread.get(cell, end)), True))
        run.summaries += 1
        mark = len(run.failures)

        def last_iteration(ended: Label) -> None:
            self._test(ended)
            self._iteration()
            raise PathEnded  # The loop would have gone on from here, so no input gets this far.

        try:
            run.gather(last_iteration) if summary.needs_last_iteration else self._loop.test()
        finally:
            run.failures[mark:] = filter(summary.may_fail_at, run.failures[mark:])

    def _general_iteration(self) -> _General | None:
        """Run iterations on stand-ins for the cells that they write, until those stand for all that is written."""
        run = self._run
        first = run.unknowns.count
        stand_ins: dict[Cell, StandIn] = {}
        starts: dict[Cell, Value] = {}
        tests: list[Expr] = []
        held = _Held()

        def once() -> None:
            tests.append(self._loop.test())
            self._iteration()

        for attempt in itertools.count():
            with run.trial() as trial, run.sketching():
                for cell, start in starts.items():
                    run.write(*cell, start)
                ends = run.follow(run.state, once)
                if not ends:
                    return None
                changes, failures, jumps = trial.changes(ends[0].state), trial.failures, trial.jumps
            grows = held.grows_by([*changes.values(), *(run.read(*cell) for cell in changes)])
            misfits = [
                cell
                for cell, end in changes.items()
                if cell not in starts or (cell in stand_ins and not stand_ins[cell].fits(end))
            ]
            if not grows and not misfits:
                break
            for cell in misfits:
                before, end = run.read(*cell), changes[cell]
                seen = [before, end, *([starts[cell]] if cell in starts else [])]
                found = stand_in_for(seen, partial(run.unknowns.new, self._why)) if attempt < _MAX_WIDENINGS else None
                if found and found.fits(before):
                    stand_ins[cell], starts[cell] = found, found.filled({})
                else:
                    stand_ins.pop(cell, None)
                    starts[cell] = self._unread(before, held)
        cells = Cells(stand_ins, {cell: it for cell, it in starts.items() if cell not in stand_ins}, first)
        if jumps or tests[-1] is TRUE:
            return _General(cells, None)
        return _General(cells, Recurrence(run, self._why, tests[-1], starts, {**starts, **changes}, failures, first))

    def _unread(self, before: Value, held: Bundle) -> Value:
        if isinstance(before, Opaque):
            return Opaque(before.why, (*before.reaches, held), before.havocked, varies=before.varies)
        return Opaque(self._why, (held,), havocked=True)


class _General(NamedTuple):
    """A loop that can jump out of its body has no recurrence."""

    cells: Cells
    recurrence: Recurrence | None
