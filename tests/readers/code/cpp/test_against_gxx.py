"""Generated programs mean what they do under g++. `SPECPROOF_PROGRAMS` sets how many."""

import os

import pytest

from benchmarks.cpp_programs import AGREES, DISAGREES, judge
from checker.terms.evaluate import evaluate
from tests.readers.code.cpp.generated import program

SEEDS = range(int(os.environ.get("SPECPROOF_PROGRAMS", "40")))
RANGES = [("-300..300", [-300, -1, 0, 1, 17, 128, 300]), ("-2^40..2^40", [-(2**40), -(2**31), 2**31 - 1, 2**32 + 5])]
POINTS = [(a, b) for _, values in RANGES for a in values for b in values]


@pytest.fixture(scope="module")
def compiled(run_with_gxx):
    return run_with_gxx([program(seed) for seed in SEEDS], POINTS)


@pytest.mark.parametrize("seed", SEEDS)
def test_a_generated_program_gives_what_gxx_gives(seed, read, compiled):
    range_, values = RANGES[seed % 2]
    reading = read(program(seed), inputs={"a": range_, "b": range_})
    assert reading.unread == {}
    expected = {(a, b): result for (a, b), result in zip(POINTS, compiled[seed], strict=True) if {a, b} <= {*values}}
    assert {(a, b): evaluate(reading.values["x"], {"a": a, "b": b}) for a, b in expected} == expected


@pytest.mark.usefixtures("run_with_gxx")
def test_generated_methods_with_given_and_unread_calls_give_what_gxx_gives():
    outcomes = dict(zip(SEEDS, judge(SEEDS), strict=True))
    assert [seed for seed, outcome in outcomes.items() if outcome == DISAGREES] == []
    assert list(outcomes.values()).count(AGREES) > len(SEEDS) / 2
