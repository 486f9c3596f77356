"""`continuous_in` along a real input, where a branch holds on a very short stretch."""

import pytest

RULES = """
inputs:
  x: {{range: 0..10, type: real}}
quantities:
  q: {formula}
rules:
  steady: {{of: q, continuous_in: x, within: 1%}}
"""


@pytest.mark.parametrize(
    ("formula", "verdict"),
    [
        ("1 if abs(x - 1) < 1e-15 else 5", "refuted"),
        ("1 if abs(x - 1) < 1e-50 else 5", "refuted"),
        ("1 if abs(x - 1) < 1e-200 else 5", "refuted"),
        ("1 if (x - 1) * (x - 1 - 1e-13) < 0 else 5", "refuted"),
        ("2 if abs(x - 1) < 1e-15 else x + 1", "proved"),
        ("2 if abs(x - 3) < 1 else 1 + abs(x - 3)", "proved"),
        ("sum(1 if abs(x - i) < 1e-15 else 5, i, 1, 3)", "refuted"),
        ("sum(x if x < i else i, i, 1, 3)", "proved"),
        ("4 if x * x < 4 else x + 2", "proved"),
        ("4 if sqrt(x) < 2 else x", "proved"),
    ],
)
def test_a_narrow_branch_is_not_stepped_over(check, formula, verdict):
    assert check(RULES.format(formula=formula)).verdicts("steady") == {verdict}


@pytest.mark.parametrize(
    ("formula", "boundary", "verdict"),
    [
        ("0 if sin(x) < 0.5 else (x - pi/6)^2", "sin(x) < 0.5", "tested"),
        ("x if 2*x*x < 1 else x + 4", "2*x*x < 1", "proved"),
    ],
)
def test_arms_that_meet_inside_a_fine_step_prove_no_jump(check, formula, boundary, verdict):
    rules = f"""
    inputs:
      x: {{range: 0..1, type: real}}
    rules:
      step: {{of: "{formula}", jumps_at: {boundary}}}
    """
    assert check(rules).verdicts("step") == {verdict}
