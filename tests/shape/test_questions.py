import pytest

from benchmarks.questions import judge


@pytest.mark.slow
def test_generated_questions_agree_with_brute_force():
    results = {seed: judge(seed) for seed in range(96)}
    assert {seed: result.fault for seed, result in results.items() if result.fault} == {}
    decided = [result for result in results.values() if result.verdict in ("proved", "refuted")]
    assert len(decided) >= 76
    assert {feature for result in decided for feature in result.features} == {"reals", "units", "cases", "thinned"}
