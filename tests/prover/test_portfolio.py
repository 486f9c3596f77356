from fractions import Fraction
from itertools import product
from random import Random

import pytest

from checker.prover import portfolio, smt
from checker.prover.monotone import prove_monotone
from checker.prover.portfolio import find, prove
from checker.prover.series import with_closed_sums
from checker.prover.verdict import Verdict
from checker.terms.domain import Domain
from checker.terms.evaluate import Evaluator, value_at
from checker.terms.expr import Op, all_of, apply, index, ite, literal, variable
from checker.terms.facts import simplified
from checker.terms.normal.lower import lower
from checker.terms.normal.write_back import write_back
from checker.terms.walk import postorder, written_inputs
from tests.expressions import Generator, every_point, formula, integer

M, N, K = (integer(name, 1, 10**6) for name in "MNK")


def ceil(value):
    return apply(Op.CEIL, value)


def check_against_brute_force(seed):
    generator = Generator(Random(seed))
    claim, given = generator.condition(2), generator.condition(1)
    failing = [p for p in every_point(claim, given) if value_at(given, p) and value_at(claim, p) is False]
    outcome = prove(claim, given)
    assert not (outcome.proved and failing), seed
    if outcome.refuted:
        lowest = {name: domain.smallest for name, domain in written_inputs(claim, given).items()}
        assert lowest | outcome.witness in failing, seed
    return outcome.verdict


def test_the_symbolic_tactics_agree_with_brute_force(monkeypatch):
    monkeypatch.setattr(portfolio, "ENUMERATION_LIMIT", 0)
    verdicts = [check_against_brute_force(seed) for seed in range(300)]
    assert verdicts.count(Verdict.PROVED) > 50
    assert verdicts.count(Verdict.REFUTED) > 50


def test_one_boundary_point_among_a_quintillion():
    size = integer("size", 1, 10**18)
    limit = 987_654_321_987_654_321
    outcome = prove(apply(Op.EQ, apply(Op.LT, size, limit), apply(Op.LE, size, limit)))
    assert outcome.witness == {"size": limit}


@pytest.mark.parametrize("limit", [2**27, 123_456_789])
def test_a_boundary_of_a_product_is_found(limit):
    volume = (M + N) * K
    witness = prove(apply(Op.EQ, apply(Op.LT, volume, limit), apply(Op.LE, volume, limit))).witness
    assert (witness["M"] + witness["N"]) * witness["K"] == limit


def test_no_input_of_a_witness_can_be_lowered():
    witness = find(all_of(apply(Op.GT, M * N, 5000), apply(Op.GT, M, N + 3))).witness
    m, n = witness["M"], witness["N"]
    assert all(not (a * b > 5000 and a > b + 3 and b >= 1) for a, b in [(m - 1, n), (m, n - 1)])


def test_witnesses_keep_to_the_steps_of_an_input():
    assert find(apply(Op.GT, integer("x", 5, 500, 16), 100)).witness == {"x": 101}


@pytest.mark.parametrize(
    "claim",
    [
        apply(Op.GE, ceil(M / N) * N, M),
        apply(Op.LT, (ceil(M / N) - 1) * N, M),
        apply(Op.LE, ceil(M / ceil(M / N)), N),
        apply(Op.GE, (ceil(N / 176) * M + ceil(M / 176) * N) / (M + N), 1),
        apply(Op.EQ, apply(Op.MIN, M, N) + apply(Op.MAX, M, N), M + N),
        apply(Op.EQ, M / (M + N) + N / (M + N), 1),
        apply(Op.EQ, (M * M - N * N) / (M + N), M - N),
        apply(Op.EQ, literal(1) / (literal(1) / M + literal(1) / N), M * N / (M + N)),
        apply(Op.EQ, ceil(ceil(M / N) / K), ceil(M / (N * K))),
        apply(Op.EQ, apply(Op.SUM, apply(Op.MIN, N, M - index("i") * N), index("i"), 0, ceil(M / N) - 1), M),
        apply(Op.EQ, K * apply(Op.LOG, M * N) / apply(Op.LOG, 2), K * (apply(Op.LOG2, M) + apply(Op.LOG2, N))),
        apply(Op.EQ, apply(Op.EQ, M * K, apply(Op.MAX, M * K, N * K)), apply(Op.GE, M, N)),
        apply(Op.LE, apply(Op.SQRT, M * N), (M + N) / 2),
    ],
)
def test_facts_of_tiling_are_proved(claim):
    assert prove(claim).proved


def test_a_real_input_is_refuted_between_whole_numbers():
    hit = variable("hit", Domain(0, 1, None))
    assert 0 < prove(apply(Op.EQ, hit * hit, hit)).witness["hit"] < 1
    assert prove(apply(Op.LE, hit * (literal(1) - hit), Fraction(1, 4))).proved


def test_what_no_tactic_decides_is_only_tested():
    outcome = prove(apply(Op.NE, M * M * M + N * N * N, K * K * K))
    assert outcome.verdict is Verdict.TESTED
    assert outcome.points > 0


def test_traffic_is_monotone_in_depth():
    group = apply(Op.MAX, 1, apply(Op.FLOOR, literal(2**27) / (K * 704)))
    traffic = K * ite(apply(Op.LE, (M + N) * K, 2**27), M + N, ceil(N / group) * M + ceil(M / group) * N)
    assert prove_monotone(traffic, K, rising=True).proved
    assert prove_monotone(traffic, K, rising=False).refuted


@pytest.mark.parametrize("rising", [True, False])
def test_monotonicity_agrees_with_brute_force(monkeypatch, rising):
    monkeypatch.setattr(portfolio, "ENUMERATION_LIMIT", 0)
    for seed in range(80):
        generator = Generator(Random(seed))
        value, x = generator.number(2), generator.inputs[0]
        steps = [
            (value_at(value, point), value_at(value, point | {"x": later}))
            for point in every_point(value, x)
            for later in x.data.domain
            if later > point["x"]
        ]
        holds = all(a is None or b is None or (a <= b if rising else a >= b) for a, b in steps)
        outcome = prove_monotone(value, x, rising)
        assert not (outcome.refuted if holds else outcome.proved), seed


WIDE = {"n": (1, 10**6), "m": (1, 10**6), "t": (1, 4096), "u": (1, None), "h": Domain(0, 1, None)}


@pytest.mark.parametrize(
    "claim",
    [
        "abs(round(n/t) - n/t) <= 0.5",
        "round(n/t) >= n//t",
        "sum(i//2, i, 0, m) == (m//2) * ((m + 1)//2)",
        "sum(i % 4, i, 0, 4*m - 1) == 6*m",
        "sum(ceil(i/t), i, 1, t*m) == t*m*(m + 1)/2",
        "sum(t * (n//i), i, 1, m) == t * sum(n//i, i, 1, m)",
        "sum(1/i, i, 1, m) <= m",
        "log2(u + 1) > log2(u)",
        "log(n*m) >= log(n)",
        "2^ceil(log2(u)) >= u",
        "1 - exp(-h) <= h",
        "(1 - h) * sum(h^i, i, 0, t) == 1 - h^(t + 1)",
    ],
)
def test_facts_of_rounding_sums_and_logarithms_are_proved(claim):
    assert prove(formula(claim, **WIDE)).proved


@pytest.mark.parametrize(
    "term",
    ["(i + a)//t", "(a - i)//t", "ceil((a - i)/t)", "a*((i - a) % t)", "(2*i + a)//t / a", "(a/2)^i", "t^(i + t)"],
)
def test_closed_forms_of_long_sums_agree_with_evaluation(term):
    total = formula(f"sum({term}, i, 2, m)", a=(-3, 3), t=(1, 4), m=(0, 1000))
    forms = simplified(total), write_back(with_closed_sums(lower(total)))
    for values in product((-3, 0, 2), range(1, 5), (0, 2, 3, 14)):
        point = dict(zip("atm", values, strict=True))
        assert all(value_at(total, point) in (None, value_at(form, point)) for form in forms), point


@pytest.mark.parametrize(
    ("value", "along"), [("sum(ceil(i/t), i, 1, m)", "t"), ("n / sum(ceil(i/t), i, 1, m)", "m"), ("h^t", "t")]
)
def test_sums_and_powers_that_fall(value, along):
    assert prove_monotone(formula(value, **WIDE), formula(along, **WIDE), rising=False).proved


def test_a_power_with_too_many_digits_is_enclosed():
    assert prove(formula("1.0001^t < 1.5", **WIDE)).witness == {"t": 4055}
    assert prove(formula("(-0.9999)^4001 < -0.6")).proved
    assert not prove(formula("(-0.9999)^4001 >= 0")).proved


def test_a_sum_that_is_never_short_is_still_tested():
    assert prove(formula("sum(1/i, i, 1, s) < 6", s=(512, 8192))).witness == {"s": 512}


def test_sums_inside_sums_are_not_multiplied_out():
    total = formula("sum(sum(sum(n//(i + j + k + 1), k, 0, a), j, 0, a), i, 0, a)", a=(1, 200), **WIDE)
    assert len(list(postorder(lower(total)))) < 2000
    assert prove(apply(Op.LT, total, 100)).refuted
    assert Evaluator({"a": 200, "n": 1}).get(total) is None


def test_high_powers_are_kept_from_the_solver():
    goal = lower(formula("(n + m + t + u)^40 < (n + m)^40", **WIDE))
    assert smt.solve(goal, 60_000).verdict is Verdict.UNKNOWN
