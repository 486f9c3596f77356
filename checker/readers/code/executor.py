"""The symbolic executor that every language shares.

A front end walks its syntax tree as a plain interpreter would, and leaves paths to this class:

- Variables and fields are cells: `create` a `Record`, then `read` and `write` it by key. An alias is the same record.
- An `if` is `fork(branch(test, at), then, otherwise)`. Both arms run, and their cells and values are merged.
- A value may be a `Choice`. `each(value, action)` runs the action on each of its options, on that option's path.
- `gather(body)` hands the body a `Label`, and `leave(label, value)` jumps to its end: that is `return` and a switch's
  `break`. `call` is `gather` with the limits on recursion. Loops are in `loops.py`.
- `fail` records a raise; `checked(node)` records a division by zero and the like.
- A path that leaves or fails ends by `PathEnded`, which the enclosing `fork` or `gather` catches. A front end never
  catches it, and restores its own state, such as the current scope, with `finally`.
- What cannot be read is an `Opaque`. A test of one is `unknowns.new(why)`. An unreadable call must `havoc` what it is
  handed. `reading.py` turns the final state into a `Reading`.
"""

from __future__ import annotations

from collections.abc import Callable, Hashable, Iterable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import replace
from functools import partial
from typing import Any, NamedTuple, NoReturn, TypeVar

from checker.design.claims import Failure, Unread
from checker.design.findings import Assumption
from checker.readers.code.allowance import HAVOCKED_CELL, STEP, current_allowance
from checker.readers.code.effort import MAX_TESTS_DECIDED, ProofBudget
from checker.readers.code.floats import Floats
from checker.readers.code.spending import Spender, Spending
from checker.readers.code.store import BORN, Cell, State, merge, split
from checker.readers.code.unknowns import Unknowns
from checker.readers.code.values import (
    NOTHING,
    REST,
    UNSET,
    Bundle,
    Choice,
    Keeper,
    Marker,
    Opaque,
    Primitive,
    Record,
    Value,
    choose,
)
from checker.terms.budgets import budget
from checker.terms.definedness import own_undefinedness
from checker.terms.expr import FALSE, TRUE, Expr, ExpressionError, all_of, branch, literal, negate
from checker.terms.facts import constant_value
from checker.terms.location import Location

MAX_STEPS = 100_000  # Past this, calls and loops are unread; past twice this, everything is.
FORK_STEPS = 10
TICK = 1 / 16  # in steps: work that builds no formula, such as running a statement or adding two known numbers
MAX_CALL_DEPTH = 2_500
MAX_RECURSION = 256
MAX_OPTIONS = 1_024
_MAX_KEYS = 6

R = TypeVar("R", bound=Record)
T = TypeVar("T")
Action = Callable[[], Value | None]


class PathEnded(Exception):
    """The current path has left or failed."""


class TooMuchWork(Exception):
    """The code is past the limit on steps."""


class Label:
    """A place to which paths jump."""


class Arrival(NamedTuple):
    label: Label | None
    state: State
    value: Value


class Executor:
    def __init__(self, assumed: Expr) -> None:
        """`assumed` holds for every input of interest."""
        self.assumed = assumed
        self.state = State()
        self.unknowns = Unknowns()
        self.failures: list[Failure] = []
        self.assumes: dict[Assumption, None] = {}
        self.warnings: list[Unread] = []
        self.compared: dict[tuple[str, str | None], None] = {}
        self.waiting: list[Arrival] = []
        self.sites: list[Callable[[], str]] = []
        self.steps: float = 0
        self.allowance = current_allowance()
        self.allowance.start_run()
        self.is_sketching = False
        self.summaries = 0  # how many loops were summarised
        self.spending = Spending()
        self.watcher: Callable[[Value], None] | None = None  # is shown what is read, where that may be unread
        self.written: dict[Record, None] = {}  # on any path, since a front end last cleared this
        self.read_loop: Callable[[Any], None] | None = None  # takes the place of `run_loop`, for `behaviour/`
        self.effort = ProofBudget()
        self.floats = Floats(self.assume)
        self._calls: dict[Hashable, list[Expr]] = {}
        self._bottomless: set[Hashable] = set()

    # Cells

    def create(self, record: R) -> R:
        self.state.cells[record, BORN], record.is_created = BORN, True
        return record

    def exists(self, record: Record) -> bool:
        """False for one that was made on another path, or in a trial that was undone."""
        return not record.is_created or self.state.read((record, BORN)) is not UNSET

    def read(self, record: Record, key: Hashable) -> Value:
        """`UNSET` on the paths that never wrote the cell: there, see whether the record's `REST` is havocked."""
        value = self.state.read((record, key))
        if self.watcher and isinstance(value, (Opaque, Choice)):
            self.watcher(value)
        return value

    def write(self, record: Record, key: Hashable, value: Value) -> None:
        record.keys[key] = None
        self.state.cells[record, key] = value
        self.written[record] = None

    def havoc(self, values: Iterable[Value], why: Unread) -> list[Value]:
        """Make unread every cell that can be reached from the values. Returns all that was reached."""
        # Each cell may now refer to anything else that was reached.
        reached = Bundle()
        unread = Opaque(why, (reached,), havocked=True)

        def havoc(roots: list[Value]) -> None:
            reached.add(self.havoc_more(roots, unread, {reached: None}))

        plain = []
        for value in values:
            if isinstance(value, Choice):
                for guard, option in value.options:
                    if isinstance(option, Record):
                        self.fork(guard, partial(havoc, [option]))
                    else:
                        plain.append(option)
            else:
                plain.append(value)
        havoc(plain)
        return [it for it in reached.values if not isinstance(it, Keeper)]

    def havoc_more(self, values: Iterable[Value], unread: Opaque, done: dict[Value, None]) -> list[Value]:
        """Write `unread` to all that the values reach and that is not `done`. Returns what `done` gained."""
        pending, passed, keepers = list(values), [], []
        while pending:
            value = pending.pop()
            if value in done or isinstance(value, (Primitive, Marker)):
                continue
            done[value] = None
            passed.append(value)
            self.steps += 1
            pending += value.parts()
            if isinstance(value, Record):
                pending += self._havoc_cells(value, unread)
            elif isinstance(value, Keeper):
                keepers.append(value)
            elif self.watcher and isinstance(value, Opaque):
                self.watcher(value)
        for keeper in keepers[:1]:
            keeper.act(unread)
        return passed

    def _havoc_cells(self, record: Record, unread: Opaque) -> list[Value]:
        read = self.state.read
        held = {key: read((record, key)) for key in (*record.initial, *record.keys, REST)}
        self.steps += len(held) // 8
        self.allowance.charge(len(held) * HAVOCKED_CELL)
        if record.mutable and self.exists(record):
            for key, value in held.items():
                if value is not UNSET or key is REST:
                    self.write(record, key, unread)
        return list(filter(record.exposes, dict.fromkeys(held.values())))

    # Conditions

    @property
    def path(self) -> Expr:
        return self.state.path

    def decide(self, condition: Expr) -> Expr:
        """`TRUE` or `FALSE` where that is cheap to see on this path, and else the condition itself."""
        if condition is TRUE or condition is FALSE:
            return condition
        if (known := self.state.knows(condition)) is not None:
            return literal(known)
        if self.effort.tests_in(condition) > MAX_TESTS_DECIDED:
            return condition
        try:
            constant = constant_value(condition)
            self.steps += self.effort.of_normal_form(condition)
            self.allowance.spent += STEP
        except ExpressionError:
            return condition
        return condition if constant is None else literal(bool(constant))

    def surely(self, claim: Expr) -> bool:
        """Whether the claim is proved on this path. This asks the prover, so use it sparingly."""
        if (decided := self.decide(claim)) is TRUE:
            return True
        proved, steps = self.effort.prove(decided, all_of(self.survived, self.path))
        self.steps += steps
        self.allowance.charge(steps * STEP)
        return proved

    @property
    def survived(self) -> Expr:
        """The inputs of interest for which nothing has certainly raised so far."""
        raised = (failure.condition for failure in self.failures if failure.culprit is None)
        return all_of(self.assumed, *(negate(self.unknowns.certainly(condition)) for condition in raised))

    def branch(self, condition: Expr, at: Location) -> Expr:
        """Mark a test that the source makes, for the checks on jumps. A loop's own test is not marked."""
        condition = self.decide(condition)
        return condition if condition is TRUE or condition is FALSE else branch(condition, self.path, at)

    # Paths

    def fork(self, condition: Expr, then: Action, otherwise: Action = lambda: None) -> Value:
        """Run each action where it applies, and merge. An action that returns None gives `NOTHING`."""
        condition = self.decide(condition)
        if condition is TRUE or condition is FALSE:
            return (then() if condition is TRUE else otherwise()) or NOTHING
        self.step(FORK_STEPS + self.state.depth // 64)
        base, mark = self.state, len(self.waiting)
        yes, no = split(base, condition)
        return self._join([*self.follow(yes, then), *self.follow(no, otherwise)], base, mark)

    def each(self, value: Value, action: Callable[[Value], Value | None]) -> Value:
        """Run the action on each option of a value that may be a `Choice`."""
        if not isinstance(value, Choice):
            return action(value) or NOTHING
        count = len(value.options)
        self.step(count**2 // 4 + count**3 // 256)  # Guards grow with their number.
        live = [(guard, option) for guard, option in value.options if self.decide(guard) is not FALSE]
        if not live:
            raise PathEnded
        return self.first([(guard, partial(action, option)) for guard, option in live])

    def first(self, cases: Sequence[tuple[Expr, Action]]) -> Value:
        """Run the first case whose condition holds. The last one takes what is left, whatever its condition."""
        if len(cases) > MAX_OPTIONS:
            raise TooMuchWork
        if len(cases) == 1:
            return cases[0][1]() or NOTHING

        def body(done: Label) -> Value | None:
            for condition, action in cases[:-1]:
                self.fork(condition, lambda action=action: self.leave(done, action() or NOTHING))  # type: ignore[misc]
            return cases[-1][1]()

        return self.gather(body)

    def gather(self, body: Callable[[Label], Value | None]) -> Value:
        """Run the body, and merge the path that reaches its end with those that `leave` to its label."""
        base, mark, label = self.state, len(self.waiting), Label()
        through = self.follow(base, lambda: body(label))
        return self._join([*self._take(label, mark), *through], base, mark)

    def leave(self, label: Label, value: Value = NOTHING) -> NoReturn:
        self.waiting.append(Arrival(label, self.state, value))
        raise PathEnded

    def intercept(self, body: Action, resume: Callable[[Arrival], Value | None]) -> Value:
        """Run the body, then `resume` each path out of it, as `finally` does. One that reached the end has no label."""
        base, mark = self.state, len(self.waiting)
        through = self.follow(base, body)
        arrivals = [*self.waiting[mark:], *through]
        del self.waiting[mark:]
        resumed = [end for arrival in arrivals for end in self.follow(arrival.state, partial(resume, arrival))]
        return self._join(resumed, base, mark)

    def follow(self, state: State, action: Action) -> list[Arrival]:
        """Run an action from a state. Gives the path that reaches its end, if there is one."""
        self.state = state
        try:
            value = action()
        except PathEnded:
            return []
        return [Arrival(None, self.state, value or NOTHING)]

    def _take(self, label: Label, mark: int) -> list[Arrival]:
        recent = self.waiting[mark:]
        self.waiting[mark:] = [arrival for arrival in recent if arrival.label is not label]
        return [arrival for arrival in recent if arrival.label is label]

    def _join(self, arrivals: list[Arrival], base: State, mark: int) -> Value:
        if not arrivals:
            raise PathEnded
        _, state, value = arrivals[-1]
        for arrival in reversed(arrivals[:-1]):
            state, selector = merge(arrival.state, state)
            value = choose(selector, arrival.value, value)
            self.step(len(state.cells) // 8)
        if len(self.waiting) == mark and state is not base:
            # Every other path has failed, and what holds there does not matter: the path is the base's again.
            base.cells.update(state.changes_since(base))
            state = base
        self.state = state
        return value

    # Calls

    def call(
        self,
        function: Hashable,
        body: Callable[[Label], Value | None],
        cut_off: Callable[[], Value],
        site: Callable[[], str],
    ) -> Value:
        """`gather` for a function's body. Past a limit, `cut_off` must treat the call as unreadable.

        `site` gives the text of the call, which is empty unless it is an expression of the code.
        """
        paths = self._calls.setdefault(function, [])
        depth = len(paths)
        if depth >= MAX_RECURSION:
            self._bottomless.add(function)
        elif depth == 0:
            self._bottomless.discard(function)
        if function in self._bottomless and depth < MAX_RECURSION:
            return cut_off()  # Else a function that calls itself twice would go to the limit from every level.
        if depth >= 2 and depth & (depth - 1) == 0 and paths[0] is not self.path and self.surely(FALSE):
            raise PathEnded
        unknown_depth = depth >= 2 and self.unknowns.within(self.path) and paths[-1] is not self.path
        if depth >= MAX_RECURSION or len(self.sites) >= MAX_CALL_DEPTH or self.budget_exhausted or unknown_depth:
            return cut_off()
        paths.append(self.path)
        self.sites.append(site)
        try:
            return self.gather(body)
        finally:
            paths.pop()
            self.sites.pop()

    # Failures

    def fail(self, at: Location, reason: str, when: Expr = TRUE, culprit: Expr | None = None, key: str = "") -> None:
        """The call ends with no value where `when` holds. `reason` completes "the code …".

        `key` is the text of the look-up that fails, if it is one.
        """
        when = self.decide(when)
        if when is not FALSE:
            keys = filter(None, (key, *(site() for site in self.sites[:_MAX_KEYS][::-1]))) if when is TRUE else ()
            self.failures.append(Failure(all_of(self.path, when), at, reason, culprit, tuple(keys)))
        if when is TRUE:
            raise PathEnded

    def checked(self, node: Expr, at: Location) -> Expr:
        """The node, after recording where its own operation has no value."""
        if undefined := own_undefinedness(node):
            self.fail(at, undefined.reason, undefined.condition, node)
        return node

    def assume(self, at: Location, text: str) -> None:
        """Record an allowance that the reading rests on, for the rows' `assumes`."""
        self.assumes[Assumption(at, text)] = None

    # Limits and trials

    def step(self, count: float = 1) -> None:
        """Count work. Call it for each statement."""
        self.steps += count
        self.allowance.charge(count * STEP)
        if self.steps > 2 * budget(MAX_STEPS):
            raise TooMuchWork

    @property
    def budget_exhausted(self) -> bool:
        return self.steps > budget(MAX_STEPS)

    def spend(self, spender: Spender, work: Callable[[], T]) -> T:
        """Run a loop or a call, and keep account of its steps."""
        spending = self.spending
        spending.begin(spender, self.steps)
        try:
            return work()
        finally:
            spending.end(self.steps)

    def exhaustion(self, fallback: Location) -> Unread:
        """Why code is unread once the budget is spent."""
        culprit = self.spending.culprit(self.steps) or Unread(fallback, "the code")
        reason = f"{culprit.reason} spends the budget of {budget(MAX_STEPS):,} steps for reading an entry"
        return replace(culprit, reason=reason, hint="`--effort 4` allows four times as many steps.")

    @contextmanager
    def sketching(self) -> Iterator[None]:
        """Within this, no proofs are spent on tidying a loop's summary, since it will be made again."""
        before, self.is_sketching = self.is_sketching, True
        try:
            yield
        finally:
            self.is_sketching = before

    @contextmanager
    def trial(self) -> Iterator[Trial]:
        """Run something and then undo it, unless it is kept."""
        trial = Trial(self)
        try:
            yield trial
        finally:
            if not trial.kept:
                self.state = trial.base
                del self.failures[trial.failures_before :]
                del self.waiting[trial.waiting_before :]
        if trial.kept:
            self._join([Arrival(None, self.state, NOTHING)], trial.base, trial.waiting_before)


class Trial:
    def __init__(self, run: Executor) -> None:
        self.base = run.state
        self.failures_before = len(run.failures)
        self.waiting_before = len(run.waiting)
        self.kept = False
        self._run = run
        run.state = State(self.base)

    @property
    def failures(self) -> list[Failure]:
        return self._run.failures[self.failures_before :]

    @property
    def jumps(self) -> list[Arrival]:
        return self._run.waiting[self.waiting_before :]

    def changes(self, state: State) -> dict[Cell, Value]:
        """What a path has written since the trial began, in records that are older than that."""
        cells = state.changes_since(self.base)
        return {cell: value for cell, value in cells.items() if (cell[0], BORN) not in cells}
