"""Each program of hidden_effects.cpp does something that is easy to miss. It gives what g++ gives, or is unread."""

import re
from pathlib import Path

import pytest

from checker.terms.evaluate import evaluate

POINTS = [(a, b) for a in (0, 1, 2, 7, 300) for b in (1, 9)]
INPUTS = {"a": "0..300", "b": "1..9"}

_PARTS = re.split(r"^// (.+)\n", Path(__file__).with_name("hidden_effects.cpp").read_text(), flags=re.MULTILINE)
PROGRAMS = dict(zip(_PARTS[1::2], _PARTS[2::2], strict=True))


@pytest.fixture(scope="module")
def compiled(run_with_gxx):
    return dict(zip(PROGRAMS, run_with_gxx(list(PROGRAMS.values()), POINTS), strict=True))


@pytest.mark.parametrize("name", PROGRAMS)
def test_a_program_is_never_misread(name, read, compiled):
    reading = read(PROGRAMS[name].partition("/* elsewhere */")[0], inputs=INPUTS)
    if not reading.unread:
        assert [evaluate(reading.values["x"], {"a": a, "b": b}) for a, b in POINTS] == compiled[name]


@pytest.mark.parametrize(
    "source",
    [
        "int g = 1, h = g + 1, k = 5; int f(int a, int b) { return a + g + h; }",
        "struct S { int x, y; }; int f(int a, int b) { S s{a, 10}; memset(&s.x, 0, sizeof s.x); return s.y; }",
        "struct S { int x[9], y; }; int f(int a, int b) { S s{{}, 10}; memset(s.x, 0, 4 * b); return s.y; }",
        "int g = 3, k = 1, h = ++k; int f(int a, int b) { return a + g; }",
        "struct D { int n; ~D(); }; int u(D d) { return d.n; } int f(int a, int b) { return u(D{a}) + b; }",
        "template <int N> int u() { static const int k = N; return k; } int f(int, int) { return u<9>() + u<1>(); }",
        "int f(int a, int b) { const int n = 5; static const int t[] = {n, 2 * n}; return t[1]; }",
        "int f(int a, int b) { std::vector<int> v{a, b}; auto w = std::move(v); return w[0] + w[1]; }",
        'int f(int a, int b) { std::string s = "x"; for (char c : s) {} return s == "x" ? 10 : 0; }',
    ],
)
def test_what_such_code_cannot_change_is_still_read(source, value):
    assert value(source) == 10


def test_endless_recursion_in_two_ways_is_cut_off_before_the_limit_on_steps(read):
    source = "int u(int n) { return u(n + 1) + u(n + 2); } int id(int n) { return n; }"
    assert read(source + "int f(int a, int b) { u(0); return id(a); }").unread == {}


@pytest.mark.parametrize(
    ("helper", "is_read"), [("void g(Out n) { n = 1; }", False), ("void g(Out n) { auto k = n; k = 1; }", True)]
)
def test_a_parameter_of_a_missing_type_may_be_a_reference(read, helper, is_read):
    source = f'#include "sdk.h"\n{helper}\nlong f(int a, int b) {{ long n = a; g(n); return n; }}'
    assert (not read(source).unread) == is_read
