"""Decide a question that holds loops. Lemmas can prove it, and running the loops can refute or test it.

A point that only meets the lemmas is no witness. Its inputs are tried on the loops themselves, like any sample.
"""

from __future__ import annotations

import math
from collections.abc import Iterable, Iterator
from contextlib import suppress
from itertools import filterfalse, islice

from checker.prover import sampling, smt
from checker.prover.bit_vectors import solve_in_bits
from checker.prover.invariants import invariants_of
from checker.prover.loop_lemmas import Detail, without_loops
from checker.prover.narrowing import Goal, narrow
from checker.prover.program import compiled, lowest_point, ordered_variables
from checker.prover.routes import by_route
from checker.prover.search import Effort, Search
from checker.prover.series import with_closed_sums
from checker.prover.verdict import PROVED, UNKNOWN, Outcome, Verdict
from checker.prover.windows import ways_to_meet, windows
from checker.terms.budgets import budget
from checker.terms.conditions import is_met
from checker.terms.domain import Point
from checker.terms.expr import Expr, ExpressionError, Op, all_of, any_of
from checker.terms.loop import Ending, LoopForm, conjuncts_of, has_loops
from checker.terms.memo import per_run
from checker.terms.normal.lower import lower_condition
from checker.terms.normal.term import NO, Term, TermKind
from checker.terms.walk import breadth_first

MAX_WORK = 3_000_000  # operations in the sampled runs for one question
MAX_WAYS = 8  # to fail, each of which is asked about on its own
MAX_POINTS = 1_000
_HUNT_SHARE = 8
_LARGE_GOAL = 400  # nodes, past which its nearest parts are tried first
_NEAREST_PARTS = 2
_SMALL_PART = 60
_FIRST_POINTS = 24
_RUNS_IN_A_BISECTION = 24
_ENUMERATION_LIMIT = 200_000
_SOLVER_BUDGET = 150_000
_BITS_BUDGET = 20_000_000


def search_with_loops(failure: Expr, region: Term, goal: Term, effort: Effort) -> Outcome:
    """Look for a point that meets `failure`, whose normal form is `goal`. Tested points are counted in `region`."""
    if effort is Effort.QUICK:
        return PROVED if is_impossible(failure) else UNKNOWN
    runs = _Runs(region, goal, budget(MAX_WORK) // (1 if effort is Effort.FULL else _HUNT_SHARE))
    return next((it for it in _tactics(failure, runs, effort) if it is not UNKNOWN), None) or runs.outcome()


def is_impossible(condition: Expr) -> bool:
    """Whether the cheapest tactics show that no point meets a condition, which has a value everywhere."""
    if _is_impossible_in_range(condition):
        return True
    return has_loops(condition) and search_lemmas(condition, Detail.CANDIDATES, Effort.QUICK).proved


def _is_impossible_in_range(condition: Expr) -> bool:
    return search_lemmas(condition, Detail.RANGES, Effort.QUICK).proved


def holds_throughout(form: LoopForm, claim: Expr) -> bool:
    """Whether a claim about a loop's variables is proved for every iteration that passes the test."""
    return any(map(is_impossible, invariants_of(form, _is_impossible_in_range).ways_to_fail(claim)))


def holds_at_every_test(form: LoopForm, claim: Expr) -> bool:
    facts = invariants_of(form, _is_impossible_in_range)
    return is_impossible(facts.way_to_fail_at_test(claim)) or all(map(is_impossible, facts.ways_to_break(claim)))


def always_ends(form: LoopForm) -> bool:
    """Whether the loop is proved to end wherever its context holds."""
    return invariants_of(form, _is_impossible_in_range).ends


def is_within(form: LoopForm, iterations: int) -> bool:
    """Whether the ranges of its variables keep the loop within so many iterations."""
    return invariants_of(form, _is_impossible_in_range).most_iterations <= iterations


def _tactics(failure: Expr, runs: _Runs, effort: Effort) -> Iterator[Outcome]:
    if runs.is_large:
        nearest = _nearest(failure)
        attempts = [(Detail.RANGES, Effort.QUICK), (Detail.CANDIDATES, Effort.HUNT)]
        yield PROVED if any(search_lemmas(nearest, *attempt).proved for attempt in attempts) else UNKNOWN
    points = runs.points()
    yield runs.try_each(points[:_FIRST_POINTS], share=10)
    if runs.is_large and effort is Effort.FULL:
        yield PROVED if is_ruled_out_locally(failure) else UNKNOWN
    attempts = [(Detail.RANGES, Effort.QUICK), (Detail.CANDIDATES, effort)]
    yield from (runs.judged(search_lemmas(failure, *attempt)) for attempt in attempts)
    yield runs.try_all()
    yield runs.try_each(sorted(points[_FIRST_POINTS:], key=_size), share=2)
    if effort is Effort.FULL:
        yield from (runs.judged(search_lemmas(failure, it, Effort.HUNT)) for it in (Detail.EVERYTHING, Detail.UNROLLED))
    yield runs.try_boundaries()


def search_lemmas(condition: Expr, detail: Detail, effort: Effort) -> Outcome:
    """Search the condition with lemmas for its loops. A witness may be a point that only the lemmas admit."""
    try:
        goal = with_closed_sums(lower_condition(without_loops(condition, detail, _is_impossible_in_range)))
        return PROVED if goal is NO else _search(goal, effort)
    except ExpressionError:
        return UNKNOWN


@per_run
def _search(goal: Term, effort: Effort) -> Outcome:
    def tactics() -> Iterator[Outcome]:
        yield Search(budget(_ENUMERATION_LIMIT), Effort.QUICK).run(goal)
        if effort is Effort.QUICK:
            return
        # Lemmas pass values on by equations, which need no more than that equal operands give equal results.
        yield smt.solve(goal, _SOLVER_BUDGET, linear=True)
        yield smt.solve(goal, _SOLVER_BUDGET)
        if effort is Effort.FULL:
            yield _in_bits(narrow(Goal(goal)))
            yield Search(budget(_ENUMERATION_LIMIT), Effort.HUNT).run(goal)

    return next((it for it in tactics() if it is not UNKNOWN), UNKNOWN)


def _in_bits(problem: Goal) -> Outcome:
    outcome = PROVED if problem.goal is NO else solve_in_bits(problem.goal, budget(_BITS_BUDGET))
    return outcome if outcome.witness is None else Outcome(Verdict.REFUTED, problem.restore(outcome.witness))


def _nearest(condition: Expr) -> Expr:
    """A condition that this one implies: its small parts and its last ones, which are nearest to what is asked."""
    parts = conjuncts_of(condition)
    kept = [it for it in parts[:-_NEAREST_PARTS] if _is_small(it)] + parts[-_NEAREST_PARTS:]
    if kept[-1].op is Op.OR:
        kept[-1] = any_of(*map(_nearest, kept[-1].args))
    return is_met(all_of(*kept))


def is_ruled_out_locally(failure: Expr) -> bool:
    """Whether the steps and decisions nearest to its last part show that no point meets a large condition."""
    *others, fault = conjuncts_of(failure)
    with suppress(ExpressionError):
        routes = by_route(all_of(*filter(_is_small, others)), fault, all_of(*filterfalse(_is_small, others)))
        if routes and all(any(map(_is_ruled_out, conditions)) for conditions in routes):
            return True
        ways = list(islice(ways_to_meet(failure), MAX_WAYS + 1))
        return len(ways) <= MAX_WAYS and all(any(map(_is_ruled_out, windows(it))) for it in ways)
    return False


def _is_ruled_out(condition: Expr) -> bool:
    if not has_loops(condition):
        return search_lemmas(condition, Detail.EVERYTHING, Effort.HUNT).proved
    return any(search_lemmas(condition, it, Effort.HUNT).proved for it in (Detail.RANGES, Detail.CANDIDATES))


def _is_small(expr: Expr) -> bool:
    return sum(1 for _ in islice(breadth_first(expr), _SMALL_PART + 1)) <= _SMALL_PART


def _size(point: Point) -> int:
    """Loops tend to be short where the inputs are small, so more points fit into the budget in this order."""
    return max((abs(int(value)).bit_length() for value in point.values() if not isinstance(value, str)), default=0)


class _Runs:
    """Runs the goal at points, within a budget of operations, and counts those at which it was seen to be false."""

    def __init__(self, region: Term, goal: Term, work: int) -> None:
        self._goal, self._program, self._inside = goal, compiled(goal), compiled(region)
        self._others = lowest_point(region)
        self._budget, self._spent = work, 0
        self._tried: set[tuple[object, ...]] = set()
        self._passed = 0
        self._is_doubtful = False

    @property
    def is_large(self) -> bool:
        return len(self._program.nodes) > _LARGE_GOAL

    def points(self) -> list[Point]:
        return list(islice(sampling.points(self._goal, seed=3), MAX_POINTS))

    def try_each(self, points: Iterable[Point], share: int) -> Outcome:
        """Spend at most one such share of the budget."""
        limit = self._spent + self._budget // share
        for point in points:
            if (key := tuple(point.values())) in self._tried:
                continue
            if self._spent > limit:
                break
            self._tried.add(key)
            result, work = self._program.with_work(point)
            self._spent += work
            if result:
                return Outcome(Verdict.REFUTED, point)
            self._is_doubtful |= result is None
            self._passed += result is False and bool(self._inside(self._others | point))
        return UNKNOWN

    def try_all(self) -> Outcome:
        sizes = [each.data.domain.size or math.inf for each in self._goal.variables]
        is_affordable = math.prod(sizes) * self._average <= 2 * self._budget
        return sampling.enumerate_points(self._goal) if is_affordable and not self._is_doubtful else UNKNOWN

    def try_boundaries(self) -> Outcome:
        count = min(MAX_POINTS // 20, self._budget // (4 * _RUNS_IN_A_BISECTION * self._average))
        return self.try_each(sampling.boundary_points(self._goal, 0 if self._is_doubtful else count), share=4)

    def judged(self, outcome: Outcome) -> Outcome:
        """The outcome of a search for another goal, which every point of this one meets."""
        if outcome.witness is None:
            return outcome
        ours = {each.data.name: each.data.domain for each in ordered_variables(self._goal)}
        found = {name: value for name, value in outcome.witness.items() if name in ours and value in ours[name]}
        return self.try_each([lowest_point(self._goal) | found], share=1)

    def outcome(self) -> Outcome:
        """A run that was cut off says nothing for a loop's ending, so that does not count as tested."""
        asks_for_ending = any(it.kind is TermKind.LOOP and it.data.which is Ending.ENDLESS for it in self._asked)
        if not self._passed or (self._is_doubtful and asks_for_ending):
            return UNKNOWN
        return Outcome(Verdict.TESTED, points=self._passed)

    @property
    def _asked(self) -> list[Term]:
        return [node for node in self._program.nodes if node not in self._inside.place]

    @property
    def _average(self) -> int:
        return self._spent // max(len(self._tried), 1) + 1
