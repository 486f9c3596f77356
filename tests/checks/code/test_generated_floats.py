"""A slice of `benchmarks/floats.py`."""

import shutil

import pytest

from benchmarks.floats import judge


@pytest.mark.skipif(not shutil.which("g++"), reason="g++ is not installed")
def test_no_verdict_disagrees_with_running_the_program():
    results = list(judge(range(30)))
    assert [(it.program.source, it.fault) for it in results if it.fault] == []
    verdicts = [it.verdict for it in results]
    assert verdicts.count("proved") >= 10
    assert verdicts.count("refuted") >= 5
    assert verdicts.count("proved") + verdicts.count("refuted") >= 27
