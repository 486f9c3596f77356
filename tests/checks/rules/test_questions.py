import pytest

from benchmarks.questions import judge


@pytest.mark.slow
def test_generated_questions_agree_with_brute_force():
    results = {seed: judge(seed) for seed in range(96)}
    assert {seed: result.fault for seed, result in results.items() if result.fault} == {}
    decided = [result for result in results.values() if result.verdict in ("proved", "refuted")]
    assert len(decided) >= 76
    assert {feature for result in decided for feature in result.features} == {"reals", "units", "cases", "thinned"}


def test_a_float_quotient_that_is_always_zero_is_read(check):
    rules = "inputs: {x: 0..10}\nassume: [x > 0]\nquantities: {q: 0}\n"
    rules += "code: [{file: models/m.py, call: f(x), gives: {q: result}}]"
    code = "from math import ceil\ndef f(x):\n    return ceil((x * 1 - x * 1) / (x * 1 / 25))\n"
    assert check(rules, code).verdicts("q") == {"proved"}


def test_a_branch_that_flips_just_past_the_end_of_a_real_range_is_no_jump():
    result = judge(50847)
    assert not result.fault and result.verdict != "refuted"


def test_a_jump_at_the_kink_of_a_minimum_is_shown_at_the_kink():
    result = judge(62945)
    assert (result.verdict, result.fault) == ("refuted", "")
