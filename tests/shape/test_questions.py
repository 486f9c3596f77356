import pytest

from benchmarks.questions import judge


@pytest.mark.slow
def test_generated_questions_agree_with_brute_force():
    results = {seed: judge(seed) for seed in range(72)}
    assert {seed: result.fault for seed, result in results.items() if result.fault} == {}
    assert sum(result.verdict in ("proved", "refuted") for result in results.values()) >= 64
