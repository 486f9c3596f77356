"""The prover's entry points: prove a claim, or find a point at which a condition holds.

    n = variable("n", Domain(1, 100))
    prove(apply(Op.GE, n * n, n)).proved    # True
    prove(apply(Op.LT, n, 10)).witness      # {"n": 10}

A claim is normalised, and `search.py` runs its tactics on it. A witness is shrunk, and then replayed on the expressions
as written. A claim that no tactic decides is tested at sample points. Answers are remembered.
"""

from itertools import chain, islice

from checker.prover import memory, sampling
from checker.prover.loop_search import search_with_loops
from checker.prover.program import compiled, lowest_point, ordered_variables
from checker.prover.search import Effort, Search
from checker.prover.series import with_closed_sums
from checker.prover.shrinking import shrink
from checker.prover.verdict import PROVED, UNKNOWN, Outcome, Verdict
from checker.terms.budgets import budget
from checker.terms.conditions import is_met
from checker.terms.definedness import defined
from checker.terms.domain import Point, tidy
from checker.terms.evaluate import evaluate
from checker.terms.expr import TRUE, Expr, ExpressionError, Op, all_of, negate
from checker.terms.loop import has_loops
from checker.terms.normal.logic import and_, not_
from checker.terms.normal.lower import lower_condition
from checker.terms.normal.term import NO, Sort, Term, TermKind
from checker.terms.values import NoValue, truth
from checker.terms.walk import postorder

ENUMERATION_LIMIT = 1_500_000
TESTED_POINTS = 1000
_TESTING_STEPS = 300_000


def prove(claim: Expr, given: Expr = TRUE, effort: Effort = Effort.FULL) -> Outcome:
    """Decide the claim over the points at which `given` is true and both have values."""
    try:
        if lower_condition(negate(claim)) is NO:
            return PROVED
        outcome = _ask(claim, given, effort, explains=effort is not Effort.QUICK)
    except ExpressionError:
        return UNKNOWN
    if outcome.witness is None:
        return UNKNOWN if outcome.verdict is Verdict.REFUTED else outcome
    return outcome if _replays(claim, given, outcome.witness) else UNKNOWN


def find(condition: Expr, effort: Effort = Effort.FULL) -> Outcome:
    """Look for a point at which the condition is true: `witness` is one, and `proved` says that there is none."""
    return prove(negate(condition), TRUE, effort)


def is_unsat(condition: Expr, effort: Effort = Effort.FULL) -> bool:
    """Whether it is proved that no point makes the condition true."""
    return is_proved(negate(condition), TRUE, effort)


def surely(claim: Expr, given: Expr = TRUE) -> bool:
    """Whether the cheapest tactics prove the claim."""
    return is_proved(claim, given, Effort.QUICK)


def is_proved(claim: Expr, given: Expr = TRUE, effort: Effort = Effort.FULL) -> bool:
    return verdict_of(claim, given, effort) is Verdict.PROVED


def verdict_of(claim: Expr, given: Expr, effort: Effort) -> Verdict:
    """For a caller that acts only on a proof. No time goes into a witness or a test, so a refutation is unconfirmed."""
    try:
        if lower_condition(negate(claim)) is NO:
            return Verdict.PROVED
        return _ask(claim, given, effort, explains=False).verdict
    except ExpressionError:
        return Verdict.UNKNOWN


def glance(claim: Expr, given: Expr = TRUE) -> Outcome:
    """What the cheapest tactics and one round of samples show. Unlike `Effort.QUICK`, this gives witnesses."""
    try:
        region, goal = _question(claim, given)
        if goal is NO or has_loops(claim, given):
            return PROVED if goal is NO else prove(claim, given, Effort.HUNT)
        outcome = Search(budget(ENUMERATION_LIMIT), Effort.QUICK).run(goal := with_closed_sums(goal))
        outcome = _with_small_witness(goal, _test(region, goal) if outcome is UNKNOWN else outcome)
    except ExpressionError:
        return UNKNOWN
    return outcome if outcome.witness is None or _replays(claim, given, outcome.witness) else UNKNOWN


def scattered_points(condition: Expr, given: Expr, count: int) -> list[Point]:
    """Seeded points at which `given` is true, with some on each side of the condition if sampling finds them."""
    region, goal = _question(negate(condition), given)
    inside, meets, others = compiled(region), compiled(goal), lowest_point(region)
    sides: dict[bool, list[Point]] = {False: [], True: []}
    for point in islice(sampling.points(goal, seed=5), 10 * count):
        if inside(others | point):
            sides[bool(meets(point))].append(_as_inputs(region, others) | _as_inputs(goal, point))
    return [*sides[True][: count // 2], *sides[False][: count // 2]]


def _question(claim: Expr, given: Expr) -> tuple[Term, Term]:
    """The region in which the claim must hold, and the goal: the part of that region in which it fails."""
    region = and_(*map(lower_condition, (defined(given), given, defined(claim))))
    return region, and_(region, not_(lower_condition(claim)))


def _ask(claim: Expr, given: Expr, effort: Effort, *, explains: bool) -> Outcome:
    """An answer that `explains` has a small witness, or the count of the points that were tested."""
    region, goal = _question(claim, given)
    if goal is NO:
        return PROVED
    # Only the count of tested points depends on the region.
    key = f"{goal.key}{region.key[:8] * explains}{effort.name[0]}{budget(ENUMERATION_LIMIT)}"
    if key not in memory.ANSWERS:
        if has_loops(claim, given) and any(node.kind is TermKind.LOOP for node in postorder(goal)):
            outcome = search_with_loops(all_of(is_met(given), is_met(negate(claim))), region, goal, effort)
        else:
            goal, outcome = _searched(goal, effort)
            outcome = _test(region, goal) if explains and outcome is UNKNOWN else outcome
        memory.ANSWERS[key] = _with_small_witness(goal, outcome) if explains else Outcome(outcome.verdict)
    memory.USED.add(key)
    return memory.ANSWERS[key]


def _searched(goal: Term, effort: Effort) -> tuple[Term, Outcome]:
    """The goal with its sums closed, and what the tactics find of it."""
    try:
        goal = with_closed_sums(goal)
        return goal, Search(budget(ENUMERATION_LIMIT), effort).run(goal)
    except ExpressionError:
        # One case of a split has a number that is too large. The others can still be tested.
        return goal, UNKNOWN


def _with_small_witness(goal: Term, outcome: Outcome) -> Outcome:
    if outcome.witness is None:
        return outcome
    point = {name: outcome.witness.get(name, lowest) for name, lowest in lowest_point(goal).items()}
    return Outcome(Verdict.REFUTED, _as_inputs(goal, shrink(goal, point))) if compiled(goal)(point) else UNKNOWN


def _test(region: Term, goal: Term) -> Outcome:
    """Count the distinct points in the region at which the claim was seen to hold."""
    inside, fails = compiled(region), compiled(goal)
    count = max(50, min(TESTED_POINTS, _TESTING_STEPS // fails.cost))
    seen, others = set(), lowest_point(region)
    drawn = (islice(it, count) for it in (sampling.points(goal, seed=3), sampling.multiples(goal)))
    for point in chain(*drawn, sampling.boundary_points(goal, count // 50)):
        result = fails(point)
        if result:
            return Outcome(Verdict.REFUTED, point)
        if result is False and inside(others | point):
            seen.add(tuple(point.values()))
    return Outcome(Verdict.TESTED, points=len(seen)) if seen else UNKNOWN


def _as_inputs(goal: Term, point: Point) -> Point:
    inputs = dict(point)
    for each in ordered_variables(goal):
        if each.sort is Sort.NUMBER:
            inputs[each.data.name] = tidy(each.data.scale * point[each.data.name] + each.data.offset)
    return inputs


def _replays(claim: Expr, given: Expr, witness: Point) -> bool:
    """Evaluate the expressions as written, so that no witness rests on the normal form alone."""
    failure = all_of(negate(negate(given)), negate(claim))
    leaves = [node.data for node in postorder(failure) if node.op is Op.INPUT or node.op is Op.UNKNOWN]
    point = {name: witness.get(name, domain.smallest) for name, domain in leaves}
    try:
        return all(point[name] in domain for name, domain in leaves) and truth(evaluate(failure, point))
    except NoValue:
        return False
