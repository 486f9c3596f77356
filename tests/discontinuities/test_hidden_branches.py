"""Conditions that are used as numbers, and numbers that are used as conditions."""

import pytest

RULES = """
inputs:
  x: {{range: 0..10, type: real}}
  n: 0..1000
quantities:
  big: n > 500
  q: {formula}
rules:
  steady: {{of: q, continuous_in: {along}}}
"""


@pytest.mark.parametrize(
    ("formula", "along", "verdict"),
    [
        ("1 + sum(n > 100*i, i, 1, 5)", "n", "refuted"),
        ("1 + sum(i, i, 0, big)", "n", "refuted"),
        ("1 + abs(n > 100)", "n", "refuted"),
        ("exp(big)", "n", "refuted"),
        ("1 + align_up(big, 64)", "n", "refuted"),
        ("1 + 5*(n > 5 if x > 20 else n > 7)", "n", "refuted"),
        ("big if x > 2 else 3", "n", "refuted"),
        ("1 if x - 5 else 9", "x", "refuted"),
        ("sum(1 if x - i else 9, i, 1, 3)", "x", "refuted"),
        ("x if x - 5 else 5", "x", "proved"),
        ("abs(big) * (n - 500)", "n", "proved"),
    ],
)
def test_a_cast_hides_no_jump(check, formula, along, verdict):
    assert check(RULES.format(formula=formula, along=along)).verdicts("steady") == {verdict}


FORMULAS = [
    "1000 >> (n > 500)",
    "1 + abs(n > 500)",
    "exp(n > 500)",
    "7 % (2 + 3 * (n > 500))",
    "9 if n > 2000 else 1 + big",
]
PYTHON = [
    "1000 >> (n > 500)",
    "2 | (n > 500)",
    "1 + int(n > 500)",
    "1 + float(n > 500)",
    "(1, 4)[n > 500]",
    "{True: 4, False: 1}[n > 500]",
    "sum([1, n > 500])",
    "1 + (n > 500 if n > 3 else False)",
]
CPP = ["1000 >> (n > 500)", "2 | (n > 500)", "1 + static_cast<int>(n > 500)", "1 + !(n > 500)", "kRates[n > 500]"]


@pytest.mark.parametrize("formula", FORMULAS)
def test_any_operator_makes_a_branch_of_a_comparison(check, formula):
    report = check(f'inputs: {{n: 0..1000}}\nquantities: {{big: n > 500, q: "{formula}"}}')
    assert report.alarms == [("jump", "q")]


@pytest.mark.parametrize(("file", "value"), [*(("m.py", it) for it in PYTHON), *(("m.cpp", it) for it in CPP)])
def test_so_does_any_operator_in_code(project, file, value):
    sources = {
        "m.py": f"def f(n):\n    return {value}\n",
        "m.cpp": f"const int kRates[2] = {{1, 4}};\nint f(int n) {{ return {value}; }}\n",
    }
    rules = f"inputs: {{n: 0..1000}}\ncode: [{{file: {file}, call: f(n), gives: {{q: result}}}}]"
    assert project.check({"rules/r.yaml": rules, file: sources[file]}).alarms == [("jump", "q")]
