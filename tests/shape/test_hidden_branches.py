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
