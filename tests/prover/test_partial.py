"""Points at which a part of a claim has no value, though the claim has one."""

from fractions import Fraction
from random import Random

import pytest

from checker.prover import portfolio, sampling
from checker.prover.narrowing import Goal
from checker.prover.portfolio import prove
from checker.prover.program import compiled
from checker.prover.search import Effort
from checker.prover.splitting import by_branch
from checker.terms.evaluate import Evaluator
from checker.terms.facts import Sort, same
from checker.terms.interval import as_interval
from checker.terms.normal.lower import lower
from checker.terms.normal.term import TermKind
from checker.terms.values import real
from checker.terms.walk import postorder
from tests.expressions import WideGenerator, every_point, formula

SMALL = {"x": (0, 50), "y": (0, 5), "n": (0, 1000)}


def term_at(term, point):
    own = dict(point)
    for each in term.variables:
        if each.sort is Sort.NUMBER:
            own[each.data.name] = Fraction(point[each.data.name] - each.data.offset) / each.data.scale
    return compiled(term)(own)


def some_points(random, *exprs):
    points = every_point(*exprs)
    return random.sample(points, min(len(points), 24))


@pytest.mark.parametrize(
    ("claim", "witness"),
    [
        ("y > 0 or (x if x*y <= 50 else 50/y) <= 0", {"x": 1, "y": 0}),
        ("y > 0 or (x <= 5 and x + 100//y <= 25)", {"x": 6, "y": 0}),
        ("sum(1/max(i - 3, 1), i, 0, n) < 5", {"n": 4}),
    ],
)
def test_a_guarded_division_keeps_its_guard(claim, witness):
    assert prove(formula(claim, **SMALL)).witness == witness


def test_a_bound_is_kept_beside_a_tighter_one_that_divides():
    assert term_at(lower(formula("x <= 5 and x + 100//y <= 25", **SMALL)), {"x": 6, "y": 0}) is False


def test_a_branch_on_a_quotient_is_still_a_minimum():
    assert same(formula("x//y if x//y <= n else n", **SMALL), formula("min(x//y, n)", **SMALL))
    assert prove(formula("(x/y if x/y <= n else n) == min(x/y, n)", **SMALL)).proved


def test_an_inner_sum_does_not_capture_the_outer_index():
    total = "sum(sum(i*j*j, j, 0, 2), i, sum(k, k, 0, n), sum(k, k, 0, n) + 2)"
    assert prove(formula(f"{total} == 15*sum(k, k, 0, n) + 15", **SMALL)).proved
    assert prove(formula(f"{total} == 15*sum(k, k, 0, n) + 27", **SMALL)).refuted


@pytest.mark.parametrize("batch", range(2))
def test_the_normal_form_has_a_value_wherever_its_expression_has(batch):
    for seed in range(150 * batch, 150 * batch + 150):
        random = Random(seed)
        expr = WideGenerator(random).number(3)
        term = lower(expr)
        is_exact = all(node.kind not in (TermKind.LOG, TermKind.POWER, TermKind.FUNCTION) for node in postorder(term))
        for point in some_points(random, expr):
            value, lowered = Evaluator(point).get(expr), term_at(term, point)
            if value is not None and (is_exact or lowered is not None):
                assert (as_interval(real(value)) & as_interval(real(lowered)) & term.range).width >= 0, (seed, point)


def test_the_cases_of_a_split_cover_every_point():
    goals = [formula("(n if y*n*x < 1 else (x if x + 9//y > 4 else 2*n)) > 3", x=(0, 5), y=(0, 5), n=(0, 5))]
    goals += [WideGenerator(Random(seed)).condition(2) for seed in range(150)]
    for seed, condition in enumerate(goals):
        goal = lower(condition)
        cases = by_branch(Goal(goal))
        for point in some_points(Random(seed), condition) if cases else ():
            if term_at(goal, point) is True:
                assert any(term_at(case.goal, point) for case in cases), (seed, point)


def test_no_tactic_proves_what_a_point_refutes(monkeypatch):
    monkeypatch.setattr(portfolio, "ENUMERATION_LIMIT", 0)
    monkeypatch.setattr(sampling, "sample", lambda goal, count: None)
    proved = 0
    for seed in range(80):
        random = Random(seed)
        generator = WideGenerator(random)
        claim, given = generator.condition(1), generator.condition(1)
        if prove(claim, given, Effort.HUNT).proved:
            proved += 1
            for point in some_points(random, claim, given):
                assert not (Evaluator(point).get(given) and Evaluator(point).get(claim) is False), (seed, point)
    assert proved > 10
