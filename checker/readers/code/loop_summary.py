"""Read a loop with no closed form as one exact expression for each number that it leaves (`terms/loop.py`).

One iteration is run on stand-ins, which gives the loop's test and steps. It is then run again on stand-ins that have
the ranges which the loop keeps them in, so that the body has no wrap-around or failure that cannot happen.

The loop stops at the state from which an iteration would fail or jump out. `loops.py` runs that last iteration in the
ordinary way, which is how `break`, `return` and failures get their values and conditions.
"""

from __future__ import annotations

from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass, replace
from itertools import islice

from checker.design.claims import Failure, Unread
from checker.prover.iterations import longest_run
from checker.prover.loop_search import always_ends, holds_throughout
from checker.readers.code.executor import Executor
from checker.readers.code.loop_wraps import LoopWrap, body_wraps, counter_wraps, wraps_in_test
from checker.readers.code.stand_ins import StandIn, nothing
from checker.readers.code.store import Cell, State
from checker.readers.code.values import Opaque, Value
from checker.terms.conditions import is_met
from checker.terms.domain import BOOLEANS
from checker.terms.expr import TRUE, Expr, Op, all_of, any_of, apply, branch, named, negate, wrap
from checker.terms.facts import Sort, sort_of, unknowns_of
from checker.terms.location import Location
from checker.terms.loop import AtState, Ending, LoopForm, conjuncts_of, has_loops, state
from checker.terms.loop_ranges import domain_within
from checker.terms.normal.loops import variable_ranges
from checker.terms.normal.lower import lower
from checker.terms.routine import Routine, compiled_form
from checker.terms.walk import breadth_first, operands, postorder, rewrite, unwrapped

_MAX_CONTEXT_SIZE = 40  # nodes in one of the conditions under which invariants are sought
_MAX_CONTEXT_PARTS = 12
_MAX_WRAPS = 24
_PROOF_STEPS = 200

Site = tuple[Location, str]


@dataclass(frozen=True)
class Iteration:
    """What one iteration does to the symbols. `failures` have conditions that start at the iteration."""

    test: Expr
    completes: Expr
    ends: Mapping[Cell, Value]
    failures: tuple[Failure, ...]
    failures_in_test: int
    jumps: bool


@dataclass(frozen=True)
class Cells:
    """What the cells that a loop writes hold as an iteration begins. Unknowns from `first` on were made in it."""

    stand_ins: Mapping[Cell, StandIn]
    unread: Mapping[Cell, Value]
    first: int

    def filled(self, values: Mapping[Expr, Expr]) -> dict[Cell, Value]:
        return {**self.unread, **{cell: it.filled(values) for cell, it in self.stand_ins.items()}}


class LoopSummary:
    """Make one with `summarised`. `failures` are those that may stop the loop."""

    def __init__(self, run: Executor, cells: Cells, iteration: Iteration, symbols: Mapping[Expr, Expr]) -> None:
        """`symbols` gives the stand-in's symbol for each one that the iteration was run on."""
        self._run, self._cells, self._iteration = run, cells, iteration
        self._starts: dict[Expr, Expr] = {}
        self._steps: dict[Expr, Expr] = {}
        for cell, stand_in in cells.stand_ins.items():
            starts = stand_in.matched(run.read(*cell), nothing)
            steps = stand_in.matched(iteration.ends[cell], lambda symbol: symbol)
            if (
                starts is not None
                and steps is not None
                and not any(map(_has_name, [*starts.values(), *steps.values()]))
            ):
                self._starts |= starts
                self._steps |= steps
        self._symbols = symbols
        while lost := [it for it, step in self._steps.items() if not self.is_read(step)]:
            self._steps = {it: step for it, step in self._steps.items() if it not in lost}
        self.failures = [it for it in iteration.failures if self.is_read(it.condition)]
        self._states = {
            it: state(f"@{_name_of(step)}@{it.data.name}", it.data.domain) for it, step in self._steps.items()
        }
        self._closed: dict[Expr, Expr] = {}
        self._idle: set[Expr] = set()
        self._origins: dict[Expr, Expr] = {}  # for a node that has lost idle wraps below it
        self._unwrapped: dict[Expr, Expr] = {}
        self._last_wraps: dict[Expr, Expr] = {}
        self._context = _context(run)
        self.form = self._formed()

    def is_read(self, expr: Expr) -> bool:
        """Whether it rests on no unknown that changes with the iteration, other than the followed variables."""
        unknowns, followed = self._run.unknowns, {it.data.name for it in self._steps}
        followed |= {it.data.name for it, symbol in self._symbols.items() if symbol in self._steps}
        return all(name in followed or unknowns.order(name) < self._cells.first for name in unknowns.written(expr))

    def _formed(self) -> LoopForm:
        iteration = self._iteration
        early = iteration.failures[: iteration.failures_in_test]
        test = all_of(*(negate(it.condition) for it in self.failures if it in early), iteration.test)
        completes = all_of(*(negate(it.condition) for it in self.failures if it not in early), iteration.completes)
        steps = tuple(
            self._close(step).args[0] if it in self._last_wraps else self._close(step)
            for it, step in self._steps.items()
        )
        starts = tuple(self._starts[it] for it in self._steps)
        return LoopForm(
            tuple(self._states.values()), starts, steps, self._close(test), self._close(completes), self._context
        )

    def _close(self, expr: Expr) -> Expr:
        """Put the loop's variables in. What then varies between iterations is no longer one name or one branch."""

        def variable(node: Expr) -> Expr | None:
            if node.op is Op.UNKNOWN:
                return self._states.get(self._symbols.get(node, node))
            return None if self._run.unknowns.within(node) else node

        def finish(node: Expr, copy: Expr) -> Expr:
            if node.op is Op.BRANCH and copy.args[0] is node.args[0]:
                return branch(node.args[0], self._run.path, node.at)
            return copy.args[0] if copy is not node and node.op in (Op.NAMED, Op.BRANCH) else copy

        closed = rewrite(expr, variable, finish, self._closed)
        return rewrite(closed, finish=self._unless_idle, done=self._unwrapped) if self._idle else closed

    @property
    def routine(self) -> Routine:
        return compiled_form(self.form, tuple(range(len(self._steps))))[0]

    def narrowed(self) -> dict[Expr, Expr]:
        """For each integer's symbol, a new one with the range that it has in the body."""
        routine, arguments = compiled_form(self.form, tuple(range(len(self._steps))))
        spans = variable_ranges(routine, [lower(it) for it in arguments]).in_body
        unknowns, found = self._run.unknowns, {}
        for (symbol, variable), span in zip(self._states.items(), spans, strict=True):
            domain = domain_within(variable.data.domain, span & lower(symbol).range)
            found[symbol] = unknowns.new(unknowns.reason(symbol.data.name), domain)
            self._run.floats.stands_for(found[symbol], self._starts[symbol], self._steps[symbol])
        return found

    def is_whole(self, why: Unread) -> bool:
        """Whether unrolling the loop would read no more than this does. `why` is the reason of what it loses."""
        cells = self._cells.stand_ins
        return (
            len(self.failures) == len(self._iteration.failures)
            and all(symbol in self._steps for it in cells.values() for symbol in it.symbols)
            and all(
                isinstance(end := self._iteration.ends[it], Opaque) and end.why is not why for it in self._cells.unread
            )
        )

    @property
    def drifts(self) -> bool:
        """Whether a float is computed from its own earlier value, so that its roundings add up."""
        form = self.form
        reals = (place for place, it in enumerate(form.states) if it.data.domain.is_real)
        return any(not form.is_kept(it) and it in form.read_by(form.steps[it]) for it in reals)

    @property
    def is_fixed(self) -> bool:
        """Whether every input takes the same number of iterations."""
        arguments = compiled_form(self.form, self.form.needed_for([]))[1]
        return all(lower(it).is_constant for it in arguments)

    @property
    def ends_by_unknown(self) -> bool:
        """Whether its length rests on an unknown, as it does on the variables of an outer loop."""
        return bool(unknowns_of(self.endless))

    @property
    def ends(self) -> Mapping[Cell, Value]:
        return self._iteration.ends

    @property
    def is_steered(self) -> bool:
        """Whether branches in the body decide what the test sees, as in a bisection."""
        form = self.form
        return any(map(form.is_kept, form.read_by(form.test)))

    def longest(self, limit: int) -> int:
        return longest_run(self.form, limit)

    def rule_out_what_cannot_happen(self) -> None:
        """Drop the wrap-arounds and the failures that the loop's invariants exclude."""
        self._drop_idle_wraps()
        for place, symbol in enumerate(self._steps):
            if self._wraps_only_to_end(place):
                self._last_wraps[symbol] = self.form.steps[place]
                self.form = self._formed()
        form = self.form
        results = {it: form.result(place) for place, it in enumerate(form.states)}
        wrapped = {
            self._states[it]: wrap(results[self._states[it]], w.data, w.at) for it, w in self._last_wraps.items()
        }
        # The code makes its last test on the wrapped values, and the summary on the others.
        endings = [AtState(results), *([AtState(results | wrapped)] if wrapped else [])]

        def is_possible(failure: Failure) -> bool:
            condition = self._close(failure.condition)
            if failure in self._iteration.failures[: self._iteration.failures_in_test]:
                return not all(self._run.surely(negate(at_end(condition))) for at_end in endings)
            return not self._throughout(negate(condition))

        self.failures = list(filter(is_possible, self.failures))
        self.form = self._formed()

    def _drop_idle_wraps(self) -> None:
        """Those of the counters come first, since the ranges of all else follow from theirs."""
        self._drop_idle(counter_wraps)
        self._drop_idle(body_wraps)
        if self._drop_idle(wraps_in_test):  # A test with no wrap-around may bound the counters.
            self._drop_idle(counter_wraps)
            self._drop_idle(body_wraps)

    def _drop_idle(self, stage: Callable[[LoopForm], Iterator[LoopWrap]]) -> bool:
        form, found = self.form, len(self._idle)
        types = {variable: lower(symbol).range for symbol, variable in self._states.items()}
        for each in islice(stage(form), _MAX_WRAPS):
            self._run.step(_PROOF_STEPS)
            if each.is_idle(rewrite(each.node.args[0], finish=self._unless_idle), types):
                self._idle |= {each.node, self._origins.get(each.node, each.node)}
        if len(self._idle) == found:
            return False
        self._unwrapped.clear()
        self.form = self._formed()
        return True

    def _unless_idle(self, node: Expr, copy: Expr) -> Expr:
        self._origins.setdefault(copy, node)
        return copy.args[0] if node in self._idle else copy

    def _wraps_only_to_end(self, place: int) -> bool:
        """Whether a step wraps around only where the test then fails either way, as an unsigned `size -= 16` may."""
        form, step = self.form, self.form.steps[place]
        if step.op is not Op.WRAP or place not in form.read_by(form.test):
            return False
        after = dict(zip(form.states, form.steps, strict=True))
        tests = (is_met(AtState({**after, form.states[place]: it})(form.test)) for it in (step, step.args[0]))
        is_harmless = any_of(apply(Op.EQ, step, step.args[0]), negate(any_of(*tests)))
        return self._throughout(any_of(negate(form.completes), is_harmless))

    def _throughout(self, claim: Expr) -> bool:
        self._run.step(_PROOF_STEPS)
        return holds_throughout(self.form, claim)

    def may_fail_at(self, failure: Failure) -> bool:
        """Whether a failure of the last iteration was not ruled out for every iteration."""
        site = _site(failure)
        tried = [it for it in self._iteration.failures if _site(it) == site]
        return not tried or any(it in self.failures or not self.is_read(it.condition) for it in tried)

    @property
    def needs_last_iteration(self) -> bool:
        return self._iteration.jumps or bool(self.failures)

    @property
    def unread_failures(self) -> list[Failure]:
        return [it for it in self._iteration.failures if not self.is_read(it.condition)]

    @property
    def endless(self) -> Expr:
        return self.form.result(Ending.ENDLESS)

    @property
    def always_ends(self) -> bool:
        self._run.step(_PROOF_STEPS)
        return always_ends(self.form)

    def finals(self, at: Location) -> dict[Cell, Value]:
        """What the cells that are followed hold when the loop stops."""
        form, results = self.form, {}
        for place, (symbol, step) in enumerate(self._steps.items()):
            assignment = _assignment(step)
            result = form.result(place, assignment.at if assignment else at)
            if wrapping := self._last_wraps.get(symbol):
                result = wrap(result, wrapping.data, wrapping.at)
            results[symbol] = result
        cells = {cell: it for cell, it in self._cells.stand_ins.items() if all(map(results.get, it.symbols))}
        results |= _as_floats(self._run, cells, results)
        for symbol, step in self._steps.items():
            if (assignment := _assignment(step)) and symbol.data.domain != BOOLEANS:
                results[symbol] = named(assignment.data, results[symbol], assignment.at)
        return {cell: it.filled(results) for cell, it in cells.items()}


def summarised(run: Executor, cells: Cells, test: Callable[[], Expr], body: Callable[[], object]) -> LoopSummary | None:
    """None if what ends the loop cannot be read."""

    def summary(narrow: Mapping[Expr, Expr]) -> LoopSummary | None:
        if (iteration := _one_iteration(run, cells, narrow, test, body)) is None:
            return None
        found = LoopSummary(run, cells, iteration, {new: old for old, new in narrow.items()})
        return found if found.is_read(iteration.test) and found.is_read(iteration.completes) else None

    with run.sketching():
        sketch = summary({})
    return sketch if sketch is None or run.is_sketching else summary(sketch.narrowed())


def _one_iteration(
    run: Executor, cells: Cells, narrow: Mapping[Expr, Expr], test: Callable[[], Expr], body: Callable[[], object]
) -> Iteration | None:
    """The test sees the stand-ins' own symbols, and the body the `narrow` ones."""
    own = {symbol: symbol for it in cells.stand_ins.values() for symbol in it.symbols}
    wide, inside = (cells.filled(it | _as_floats(run, cells.stand_ins, it)) for it in (own, own | dict(narrow)))
    outer_path = run.path
    tested: list[tuple[State, int]] = []

    def once() -> None:
        condition = run.decide(test())
        run.state = State(run.state, condition)
        run.state = State(run.state, rewrite(condition, narrow.get) if narrow else TRUE)
        tested.append((run.state, len(trial.failures)))
        for cell in cells.stand_ins:
            if run.read(*cell) is wide[cell]:
                run.write(*cell, inside[cell])
        body()

    with run.trial() as trial:
        for cell, value in wide.items():
            run.write(*cell, value)
        ends = run.follow(run.state, once)
        if not ends or trial.changes(ends[0].state).keys() - wide.keys():
            return None
        entered, in_test = tested[0]
        condition = (entered.parent or entered).condition_since(trial.base)
        since = {outer_path: TRUE} if outer_path is not TRUE else {}
        failures = tuple(replace(it, condition=rewrite(it.condition, since.get)) for it in trial.failures)
        changes, completes = trial.changes(ends[0].state), ends[0].state.condition_since(entered)
        return Iteration(condition, completes, changes, failures, in_test, bool(trial.jumps))


def _as_floats(run: Executor, stand_ins: Mapping[Cell, StandIn], values: Mapping[Expr, Expr]) -> dict[Expr, Expr]:
    """A float that a loop carries has been rounded any number of times."""
    numbers = (pair for it in stand_ins.values() for pair in it.numbers)
    return {
        symbol: run.floats.accumulated(values[symbol], [values[symbol]], sample.precision)
        for symbol, sample in numbers
        if sample.precision
    }


def _context(run: Executor) -> Expr:
    """The small conditions that hold where the loop begins."""

    def is_small(part: Expr) -> bool:
        return sum(1 for _ in islice(breadth_first(part, _unnamed), _MAX_CONTEXT_SIZE + 1)) <= _MAX_CONTEXT_SIZE

    parts = [it for it in conjuncts_of(all_of(run.survived, run.path)) if is_small(it) and not has_loops(it)]
    return all_of(*parts[-_MAX_CONTEXT_PARTS:])


def _unnamed(node: Expr) -> list[Expr]:
    return [unwrapped(arg) for arg in operands(node)]


def _has_name(value: Expr) -> bool:
    """Whether it may be an enum's member, which also equals its name. A loop's variable holds only a number."""

    def arms(node: Expr) -> tuple[Expr, ...]:
        return node.args[1:] if node.op is Op.ITE else node.args[:1] if node.op.is_wrapper else ()

    leaves = (it for it in postorder(value, children=arms) if it.op in (Op.ENUM, Op.LITERAL, Op.INPUT))
    return any(sort_of(it) not in (Sort.NUMBER, Sort.BOOL) for it in leaves)


def _assignment(step: Expr) -> Expr | None:
    """The node of an assignment in the body that gives the step its value."""
    arms = postorder(step, children=lambda it: it.args[1:] if it.op is Op.ITE else ())
    return next((it for it in arms if it.op is Op.NAMED), None)


def _name_of(step: Expr) -> str:
    assignment = _assignment(step)
    return assignment.data if assignment else "variable"


def _site(failure: Failure) -> Site:
    return failure.at, failure.reason
