"""Edits that show in no pair of outputs: a replaced call, evaluated text, a moved pointer or another type."""

import pytest

PYTHON = "import lib\n"
CPP = '#include <memory>\n#include "ext.h"\nstruct S { long a; };\n'


def verdicts(report):
    return [row["verdict"] for row in report["checks"] if row["subject"] == "f"]


@pytest.mark.parametrize(
    "code",
    [
        "def f(t, n):\n    t.«add_¦sub_»(n * 2)\n    return n * 2\n",
        "def f(s, n):\n    lib.«grow¦shrink»(s, n * 2)\n    return n * 2\n",
        "def f(n):\n    t = lib.zeros(n)\n    «t.add_(3)¦pass»\n    return t, n * 2\n",
        'def f(n, m):\n    a = «n¦m»\n    return eval("a * 2") * 2\n',
        "def f(n, m):\n    a = «n¦m»\n    return lib.size(**locals()) * 2\n",
        'K = «1¦2»\ndef h(a):\n    return eval("a * K")\ndef f(n):\n    return h(n) * 2«¦ + 0»\n',
    ],
)
def test_python_is_not_called_unchanged(review, code):
    assert verdicts(review({"m.py": PYTHON + code})) == ["unknown"]


@pytest.mark.parametrize(
    "code",
    [
        "«long¦float» f(long n) { return n * 2 + 1; }",
        "double f(float a, float b, double c) { «float¦double» t = a * b; return t * c + a * a; }",
        "double f(float a, double c) { return «a¦(double)a» * a * c + a * 0.1f; }",
        "template <class A, class B> long f(long n) { return static_cast<«A¦B»>(n) * 2; }",
        "long f() { «long a = pool_size; grow();¦grow(); long a = pool_size;» return a * 2; }",
        "long f(Ext& t, long n) { t.«add¦sub»(n * 3); return n * 2; }",
        "long f(std::unique_ptr<S>& p, long n) { «auto q = std::move(p)¦auto& q = p»; return p ? n * 2 : n; }",
        "long f(std::shared_ptr<Ext> p, long n) { auto q = «std::move(p)¦p»; return p ? n * 2 : n; }",
    ],
)
def test_cpp_is_not_called_unchanged(review, code):
    assert verdicts(review({"m.cpp": CPP + code})) == ["unknown"]


@pytest.mark.parametrize(
    ("path", "code"),
    [
        ("m.py", PYTHON + "def f(t, n):\n    t.add_(«n * 2¦2 * n»)\n    «pass¦lib.sync()»\n    return n * 2\n"),
        ("m.py", PYTHON + "def f(n):\n    a = «n * 2¦n + n»\n    return lib.size(**locals()) * 2\n"),
        ("m.cpp", CPP + "«long¦double» f(int n) { return n * 2L; }"),
        ("m.cpp", CPP + "template <class A, class B> A f(A n, B k) { A t = «n * k¦k * n»; return t; }"),
        ("m.cpp", CPP + "long f(std::unique_ptr<S> p, long n) { keep(std::move(p)); return «n * 2¦2 * n»; }"),
    ],
)
def test_the_same_effects_stay_proved(review, path, code):
    assert verdicts(review({path: code})) == ["proved"]


@pytest.mark.parametrize("edit", ["«sorted(xs)[-1]¦max(xs)»", "«xs[0]¦next(iter(xs))»"])
def test_an_empty_input_is_no_new_failure_where_an_index_failed_before(review, edit):
    report = review({"m.py": f"def f(xs):\n    return {edit} * 2\n"})
    assert [it["kind"] for it in report["findings"]] == ["unchecked"]
