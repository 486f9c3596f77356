"""Edits that change what `f` does, in ways that are easy to miss. `«old¦new»` marks each edit."""

import re
from pathlib import Path

import pytest

CHANGES = re.findall(r"# (.*)\n([^#]*)", Path(__file__).with_name("python_changes.txt").read_text(encoding="utf-8"))


def side(text, number):
    parts = re.split(r"--- (.*)\n", re.sub(r"«(.*?)¦(.*?)»", rf"\g<{number}>", text, flags=re.S))
    return dict(zip(parts[1::2], parts[2::2], strict=True))


@pytest.mark.parametrize("text", [text for _, text in CHANGES], ids=[title for title, _ in CHANGES])
def test_a_change_is_neither_proved_away_nor_passed_over(text, diff):
    verdicts = [it["verdict"] for it in diff(side(text, 1), side(text, 2))["checks"] if it["subject"].endswith("f")]
    assert verdicts in (["refuted"], ["unknown"])


@pytest.mark.parametrize(
    "text",
    [
        "class A:\n «pass¦K = 2»\n def f(self, n): return n * self.K\nclass C(A):\n «K = 2¦pass»\n",
        "import typing\nclass T(typing.NamedTuple):\n «a: int; b: int¦b: int; a: int»\ndef f(t: T): return t.a * t.b\n",
        "class Job:\n h: int\n «¦tp: int = 1»\ndef f(x): return x.h * 12«¦ // x.tp»\n",
        "def f(x: bool, n): return n * 2 if x« is True¦» else n\n",
        "def f(x, n): return «n * 2¦n + n» if x is True else n\n",
        "def f(c, n): c.«rows¦lines» = n * 2\n",
        "T = [2]\ndef g():\n out = []\n out.append(T)\n out.clear()\ndef f(n): return n * «T[0]¦2»\n",
        "K = 2\ndef g():\n x = K\n x += 1\n lib.use(K)\ndef f(n): return n * «K¦2»\n",
        "def f(a):\n t = 0\n for b in a:\n  for c in b:\n   for d in c:\n    for e in d:\n     for g in e:\n"
        "      for h in g:\n       for i in h: t += «i * 2¦i + i»\n return t\n",
        "def times(k): return lambda n: n * k\ntwice = times(2)\ndef f(n): return «twice(n)¦2 * n» + 1\n",
    ],
    ids=[
        "moved up",
        "fields by name",
        "known by its fields",
        "a declared flag",
        "the same strict test",
        "a renamed store",
        "a table in a list that changes",
        "a number that is handed on",
        "deep loops",
        "a fixed closure",
    ],
)
def test_an_equal_edit_is_proved(text, diff):
    review = diff(*(side(f"--- m.py\n{text}", it) for it in (1, 2)))
    assert [it["verdict"] for it in review["checks"]] == ["proved"]
    assert "error" not in [it["severity"] for it in review["findings"]]


def test_an_equal_store_into_each_item_is_proved(diff):
    text = "--- m.py\ndef f(rows, k):\n    for row in rows:\n        row.n = «k * 2¦k + k»\n"
    assert [it["verdict"] for it in diff(side(text, 1), side(text, 2))["checks"]] == ["proved"]


@pytest.mark.parametrize(
    "text",
    [
        "def f(n, k): return n * min(k, «4¦8»)\ndef g(n): return f(n, 2) + 1\nif __name__ == '__main__': f(1, 6)\n",
        "class A:\n def f(self, n): return n * «2¦3»\nclass B:\n def f(self, n): return n * 5\n"
        "def g(b: B, n): return b.f(n) + 1\n",
    ],
    ids=["a script calls it", "only a namesake is called"],
)
def test_a_change_stays_an_error_unless_all_its_callers_are_proved(text, diff):
    assert [kind for kind, _ in diff(*(side(f"--- m.py\n{text}", it) for it in (1, 2))).alarms] == ["mismatch"]


@pytest.mark.parametrize(
    "text",
    [
        "def f(*, «a, b¦b, a»): return a * 2 + b\n",
        "import math\ndef f(n, k, b): return «math.ceil(n * k / b)¦(n * k + b - 1) // b»\n",
        "class A:\n def f(self, n):\n  «pass¦self.calls += 1»\n  return n * 3\n",
    ],
    ids=["the order of keyword parameters", "a dividend past 2^53", "a new counter"],
)
def test_a_harmless_edit_is_no_error(text, diff):
    findings = diff(*(side(f"--- m.py\n{text}", it) for it in (1, 2)))["findings"]
    assert "error" not in [it["severity"] for it in findings]


@pytest.mark.parametrize(
    "body",
    [
        "for i in range(a):\n  for j in range(a): out[i][j] = j * «2¦3»\n",
        "t = 0\n for x in a:\n  last = 0\n  for y in x.ops:\n   t += last * «2¦3»\n   last = y.size\n return t\n",
    ],
    ids=["a store", "a carried value"],
)
def test_a_change_that_needs_two_passes_of_an_inner_loop_is_an_error(body, diff):
    review = diff(*(side(f"--- m.py\ndef f(a, out):\n {body}", it) for it in (1, 2)))
    assert [(it["kind"], it["severity"]) for it in review["findings"]] == [("mismatch", "error")]


@pytest.mark.parametrize(
    "text",
    [
        "import functools\n@functools.cache\ndef f(n«¦: int»): return n * 2\n",
        "class B:\n def __len__(self): return self.n * «2¦3»\ndef f(n: int, k: int): return «n * k¦k * n» or 1\n",
    ],
    ids=["an annotation that nothing reads", "a special method that numbers lack"],
)
def test_a_change_that_cannot_reach_it_costs_no_proof(text, diff):
    assert diff(*(side(f"--- m.py\n{text}", it) for it in (1, 2))).verdicts("f") == {"proved"}
