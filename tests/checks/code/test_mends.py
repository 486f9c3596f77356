"""One run lists all that an entry needs, and pasting that makes it readable."""

import json
import re

import pytest

RULES = "inputs: {n: 1..9, k: 1..9}\ncode:\n  - file: %s\n    call: f(n)\n    gives: {v: result}\n"
PYTHON = "import lib\nfrom lib import Base, timer, traced\n"


@pytest.mark.parametrize(
    ("file", "source", "count"),
    [
        ("m.py", "def f(n): return n * lib.size() + lib.cfg['rows'] // lib.pick(n, 'a') + lib.chip.cores", 4),
        ("m.py", "def f(n):\n    if lib.fast(n):\n        return lib.a\n    return g(n)\ndef g(m): return lib.b[m]", 3),
        ("m.py", "@traced(level=2)\ndef f(n):\n    assert lib.ok(n)\n    return n + lib.pad", 3),
        ("m.py", "class A(Base):\n    def __init__(s, n): s.n = n * lib.k\ndef f(n): return A(n).n", 2),
        ("m.py", "def f(n):\n    x = 0\n    with timer('a'):\n        x = 8 // (n - 1)\n    return x + lib.pad", 2),
        (
            "m.py",
            "def f(n):\n    rows, columns = lib.x.shape\n    a, b = lib.grid(n)\n    return rows * columns * b",
            3,
        ),
        ("m.cpp", '#include "sdk.h"\nlong f(long n) { return n * sdk::Cores() + sdk::Pad(n, 2); }', 2),
    ],
)
def test_the_hint_works_when_pasted(project, file, source, count):
    report = project.check({file: PYTHON * file.endswith(".py") + source, "rules/r.yaml": RULES % file})
    (table,) = {re.search(r"`(given: \{.*?\})`", it["hint"])[1] for it in report.of_kind("unchecked")}
    assert len(re.findall(r": (?:FORMULA|0)[,}]", table)) == count
    pasted = f"{RULES % file}    {table.replace('FORMULA', 'k')}\n"
    assert not project.check({"rules/r.yaml": pasted}).of_kind("unchecked")


def test_a_key_that_is_given_already_is_not_asked_for(project):
    source = "import lib\ndef f(n): return len(lib.sizes())\n"
    report = project.check({"m.py": source, "rules/r.yaml": RULES % "m.py" + "    given: {lib.sizes(): k}\n"})
    assert not any("lib.sizes():" in (it.get("hint") or "") for it in report["findings"])


def test_one_hint_states_every_width(project):
    keys = ['cfg.Get("a")', "B()", "C()", "D()", "E()"]
    rules = f"{RULES % 'm.cpp'}    given: {json.dumps(dict.fromkeys(keys, '9999 * k'))}\n"
    report = project.check({"m.cpp": f"long f(int n) {{ return {' * '.join(keys)}; }}", "rules/r.yaml": rules})
    table = re.search(r"`(given: \{.*\})`", report.of_kind("unchecked")[0]["hint"])[1]
    pasted = f"{RULES % 'm.cpp'}    {table.replace('FORMULA', '9999 * k')}\n"
    assert not project.check({"rules/r.yaml": pasted}).of_kind("unchecked")


def test_a_macro_with_too_many_values_says_so(project):
    source = '#include "sdk.h"\nint f(int n) {\n#if TILE > 4\nn *= 2;\n#endif\nreturn n; }'
    report = project.check({"m.cpp": source, "rules/r.yaml": RULES % "m.cpp" + "    given: {TILE: 9 * k}\n"})
    assert "at most 16 combinations" in report.of_kind("unchecked")[0]["hint"]
