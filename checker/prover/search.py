"""Runs the portfolio of tactics on a goal, cheapest first, until one finds a point that satisfies it or rules all out.

The outcome `proved` means that there is no such point, and `refuted` carries one. Every budget counts steps and never
time, so the answer is the same on every machine.
"""

from collections.abc import Callable, Iterator
from enum import Enum, auto

from checker.prover import sampling, smt, splitting
from checker.prover.divisibility import with_exact_quotients
from checker.prover.identities import with_identities
from checker.prover.narrowing import Goal, independent_parts, narrow
from checker.prover.program import compiled
from checker.prover.rounding_points import has_rounding, sample_roundings, sample_small_values
from checker.prover.signs import is_contradictory
from checker.prover.smt_text import is_linear, is_nonlinear
from checker.prover.verdict import PROVED, UNKNOWN, Outcome, Verdict
from checker.terms.budgets import budget
from checker.terms.domain import Point
from checker.terms.normal.term import NO, YES, Term

MAX_CASES = 400
_NODES_IN_A_CASE = 50  # A larger goal counts as several.
SOLVER_BUDGET = 1_000_000
_QUICK_SOLVER_BUDGET = 60_000
_MAX_SOLVED_CASES = 24
_SAMPLING_STEPS = 30_000
_QUICK_ENUMERATION = 4_000
_EARLY_SHARE = 10
_SMALL_GOAL = 30
_HUNT_SHARE = 8
_MAX_NARROWED_COST = 80
_MAX_QUICK_COST = 600


class Effort(Enum):
    QUICK = auto()  # the cheapest tactics
    HUNT = auto()  # for a search that only needs witnesses: no long solver run
    FULL = auto()


class Search:
    """One search and its budgets. `enumeration_limit` is the most steps that trying every point may take."""

    def __init__(self, enumeration_limit: int, effort: Effort = Effort.FULL) -> None:
        self._enumeration_limit = enumeration_limit
        self._quick = effort is Effort.QUICK
        self._full = effort is Effort.FULL
        self._cases = MAX_CASES if self._full else MAX_CASES // _HUNT_SHARE
        self._solved_cases = _MAX_SOLVED_CASES if self._full else _MAX_SOLVED_CASES // _HUNT_SHARE

    def run(self, goal: Term) -> Outcome:
        if not self._quick and has_rounding(goal) and (point := sample_small_values(goal)) is not None:
            return _found(point)
        if (point := sampling.sample(goal, 8)) is not None:
            return _found(point)
        if with_exact_quotients(goal) is NO:
            return PROVED
        if not self._quick and (point := sampling.sample_multiples(goal, 40)) is not None:
            return _found(point)
        if compiled(goal).cost > _MAX_NARROWED_COST:
            # Rewriting a large goal is slow, so every point is tried first if there are few.
            if sampling.enumeration_cost(goal) <= self._enumeration_limit // _EARLY_SHARE:
                return sampling.enumerate_points(goal)
            if self._quick and compiled(goal).cost > _MAX_QUICK_COST:
                return UNKNOWN
        return self._narrowed(Goal(goal), self._whole_portfolio)

    def _narrowed(self, problem: Goal, portfolio: Callable[[Term], Iterator[Outcome]]) -> Outcome:
        problem = narrow(problem)
        if (exact := with_exact_quotients(problem.goal)) is not problem.goal:
            problem = narrow(Goal(exact, problem.solved))
        if problem.goal is NO:
            return PROVED
        point: Point | None = {}
        parts = [] if problem.goal is YES else independent_parts(problem.goal)
        for part in sorted(parts, key=lambda part: (compiled(part).cost, part.key)):
            outcome = next((each for each in portfolio(part) if each is not UNKNOWN), UNKNOWN)
            if outcome.proved:
                return PROVED
            point = None if point is None or outcome.witness is None else point | outcome.witness
        return UNKNOWN if point is None else _found(problem.restore(point))

    def _first_tactics(self, goal: Term) -> Iterator[Outcome]:
        yield _found(sampling.sample(goal, 24))
        if sampling.enumeration_cost(goal) <= min(_QUICK_ENUMERATION, self._enumeration_limit):
            yield sampling.enumerate_points(goal)
        if is_linear(goal):
            yield smt.solve(goal, _QUICK_SOLVER_BUDGET if self._quick else budget(SOLVER_BUDGET))
        else:
            yield from self._nonlinear_tactics(goal)

    def _nonlinear_tactics(self, goal: Term) -> Iterator[Outcome]:
        """Reasoning by signs and Z3. The first is quicker for a small goal, and the second for a large one."""
        is_small = compiled(goal).cost <= _SMALL_GOAL
        if is_small and is_contradictory(goal):
            yield PROVED
        yield smt.solve(goal, _QUICK_SOLVER_BUDGET, is_nonlinear)
        if not is_small and (self._quick or not splitting.has_branches(goal)) and is_contradictory(goal):
            yield PROVED

    def _whole_portfolio(self, goal: Term) -> Iterator[Outcome]:
        yield from self._first_tactics(goal)
        if not self._quick and has_rounding(goal):
            # No later tactic knows more of a float than its error.
            if sampling.enumeration_cost(goal) > self._enumeration_limit // _EARLY_SHARE:
                yield _found(sample_roundings(goal))
            if sampling.enumeration_cost(goal) <= self._enumeration_limit:
                yield sampling.enumerate_points(goal)
        if self._quick:
            cases = splitting.by_listed_value(Goal(goal)) if compiled(goal).cost <= _MAX_NARROWED_COST else []
            if cases and all(self._narrowed(case, self._first_tactics).proved for case in cases):
                yield PROVED
            return
        if (plainer := with_identities(goal)) is not goal:
            yield self._narrowed(Goal(plainer), self._case_portfolio)
        count = max(20, min(400, _SAMPLING_STEPS // compiled(goal).cost))
        yield _found(sampling.sample(goal, count))
        yield _found(sampling.sample_boundaries(goal, count // 8))
        yield self._by_cases(goal)
        yield _found(sampling.sample_boundaries(goal, count))
        if not self._full:
            return
        yield _found(sampling.sample_divisors(goal, count))
        if shared := smt.shared_subterms(goal):
            yield smt.solve(goal, _QUICK_SOLVER_BUDGET, shared.__contains__)
        yield smt.solve(goal, budget(SOLVER_BUDGET))
        if sampling.enumeration_cost(goal) <= self._enumeration_limit:
            yield sampling.enumerate_points(goal)

    def _case_portfolio(self, goal: Term) -> Iterator[Outcome]:
        yield from self._first_tactics(goal)
        yield self._by_cases(goal)

    def _by_cases(self, goal: Term) -> Outcome:
        if self._cases <= 0 or is_linear(goal):
            return UNKNOWN
        cases = splitting.by_branch(Goal(goal))
        if not cases:
            outcome = _found(sampling.sample_boundaries(goal, 12))
            if outcome is UNKNOWN and self._solved_cases > 0:
                self._solved_cases -= 1
                outcome = smt.solve(goal, _QUICK_SOLVER_BUDGET)
            if outcome is not UNKNOWN:
                return outcome
            cases = splitting.by_divisor(Goal(goal))
        result = PROVED if cases else UNKNOWN
        for case in cases:
            self._cases -= 0 if case.goal is NO else 1 + compiled(case.goal).cost // _NODES_IN_A_CASE
            outcome = self._narrowed(case, self._case_portfolio) if self._cases >= 0 else UNKNOWN
            if outcome.refuted:
                return outcome
            if not outcome.proved:
                # No proof can come of this split now, so only a witness is worth a little more looking.
                result, self._cases = UNKNOWN, min(self._cases, 12)
        return result


def _found(point: Point | None) -> Outcome:
    return UNKNOWN if point is None else Outcome(Verdict.REFUTED, point)
