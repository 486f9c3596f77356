"""`--effort` multiplies the budgets."""

import pytest

import checker
from checker.project import pool
from checker.readers.code import executor

SLOW = "def f(n):\n    for i in range(20):\n        for j in range(20):\n            n = step(n)\n    return n\n"
RULES = "inputs: {n: 1..9}\nquantities: {v: n + 400}\ncode: [{file: m.py, call: f(n), gives: {v: result}}]\n"


@pytest.fixture
def slow(project, monkeypatch):
    monkeypatch.setattr(executor, "MAX_STEPS", 200)
    return project.write({"m.py": f"{SLOW}def step(n): return n + 1\n", "rules/a.yaml": RULES, "rules/b.yaml": RULES})


def test_a_cached_result_is_for_one_effort(slow):
    assert [slow.run("check", "--effort", effort).status for effort in ("1", "100", "1")] == [1, 0, 1]


def test_it_reaches_the_workers(slow, monkeypatch):
    monkeypatch.setattr(pool, "STARTUP_COST", 1e-9)
    assert slow.run("check", "--effort", "100", "--jobs", "2").status == 0


def test_the_api_takes_it(slow):
    assert not checker.load(slow.root).check().passes()
    checker.verify(slow.root, effort=100)


@pytest.mark.parametrize("effort", ["0", "1.5", "1001"])
def test_it_is_a_whole_number_in_range(slow, effort):
    run = slow.run("check", "--effort", effort)
    assert run.status == 2
    assert "whole number" in run.err
