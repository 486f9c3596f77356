"""Seeded programs: what is read is what CPython computes."""

import random
import sys
import types

import pytest

from tests.python.generator import Generator
from tests.python.harness import POINTS, assert_agrees

PROGRAMS = 20
UNREADABLE = ["outside.touch(xs)", "outside.touch(r)", "outside.touch(d)", "outside.keep(ys)", "outside.poke()"]
UNREADABLE += ["t = outside.number()", "if outside.number() > 0: z += 1", "outside.call(lambda: r.add(1))"]
UNREADABLE += ["xs = [1, 2]; ys = [3, 4]; d = dict(x=1); p.n = 1; q.n = 2"]


def outside_library():
    """What the reader cannot see: it changes all that it is handed, at once or later."""
    kept = []

    def touch(value):
        if isinstance(value, list):
            value.append(17)
        elif isinstance(value, dict):
            value["x"] = 19
        else:
            value.n = 23

    def poke():
        while kept:
            touch(kept.pop())

    return types.SimpleNamespace(touch=touch, keep=kept.append, poke=poke, number=lambda: 1, call=lambda it: it())


def agrees(seed, extra=()):
    source = "import outside\n" + Generator(seed, extra).program()
    return assert_agrees(source, random.Random(seed).sample(POINTS, 25), may_be_unread=True)


@pytest.fixture(autouse=True)
def outside(monkeypatch):
    monkeypatch.setitem(sys.modules, "outside", outside_library())


def test_generated_programs_are_read_and_agree_with_cpython():
    assert sum(map(agrees, range(PROGRAMS))) >= 0.9 * PROGRAMS


def test_no_value_rests_on_what_an_unreadable_call_does():
    assert 0 < sum(agrees(seed, UNREADABLE) for seed in range(PROGRAMS)) < PROGRAMS
