"""A search for a fault that is not decided leaves no row proved."""

import pytest

INPUTS = "inputs: {a: 1..10^6, b: 1..10^6, c: 1..10^6}\n"
NEVER_ZERO = "(a**3 + b**3 - c**3)"  # by Fermat's last theorem, which the prover does not know


def verdicts(report):
    return {row["subject"]: row["verdict"] for row in report["checks"]}


@pytest.mark.parametrize(
    "quantity",
    [f"formula: {NEVER_ZERO} / {NEVER_ZERO}", f"cases: [{{when: {NEVER_ZERO} != 0, then: 1}}]"],
)
def test_a_formula_that_may_have_no_value(project, quantity):
    rules = f"{INPUTS}quantities: {{q: {{{quantity}}}}}\nrules: {{one: {{holds: q == 1}}, other: {{holds: a > 0}}}}"
    assert verdicts(project.check({"rules/r.yaml": rules})) == {"one": "tested", "other": "proved"}


def test_code_that_may_raise(project):
    rules = INPUTS + "quantities: {q: a + b}\ncode: [{file: m.py, call: 'f(a, b, c)', gives: {q: result}}]"
    code = f"def f(a, b, c):\n    assert {NEVER_ZERO}\n    return a + b\n"
    (row,) = project.check({"rules/r.yaml": rules, "m.py": code})["checks"]
    assert row["verdict"] == "tested"


def test_code_that_may_overflow(project):
    rules = INPUTS + "rules: {small: {holds: q < 256}}\ncode: [{file: m.cpp, call: 'f(a, b, c)', gives: {q: result}}]"
    code = "unsigned char f(long a, long b, long c) { return 255 + (a * a * a + b * b * b == c * c * c); }"
    assert verdicts(project.check({"rules/r.yaml": rules, "m.cpp": code}))["small"] == "tested"


def test_a_witness_that_an_unread_assumption_may_rule_out_is_none(project):
    rules = """
    inputs: {n: 1..100}
    assume: [fits]
    quantities: {q: n}
    code: [{file: m.py, call: f(n), gives: {fits: "result[0]", q: "result[1]"}}]
    """
    code = "import lib\ndef f(n):\n    return lib.fits(n), min(n, 64)\n"
    report = project.check({"rules/r.yaml": rules, "m.py": code})
    assert {finding["kind"] for finding in report["findings"]} == {"unchecked"}
    assert report.verdicts("q") == {"unknown"}
