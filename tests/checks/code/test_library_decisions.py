"""Library functions and keys that decide by a float see its rounding."""

import pytest


def check(project, expression, formula):
    return project.check(
        {
            "m.py": f"import math, fractions, numpy as np\ndef f(n):\n    return 1 * ({expression})\n",
            "rules/r.yaml": f"""
                inputs: {{n: 0..4}}
                quantities: {{v: "{formula}"}}
                code: [{{file: m.py, call: f(n), gives: {{v: result}}}}]
                """,
        }
    )


@pytest.mark.parametrize(
    ("expression", "formula"),
    [
        ("np.sign(0.1 * n - 0.3)", "max(-1, min(1, n - 3))"),
        ("math.copysign(1, 0.3 - 0.1 * n)", "1 if n <= 3 else -1"),
        ("np.logical_not(0.1 * n - 0.3)", "1 if n == 3 else 0"),
        ("math.isclose(0.1 * n, 0.3, rel_tol=0)", "1 if n == 3 else 0"),
        ("{0.3: n}.get(0.1 * 3, 0)", "n"),
        ("len({0.1 * 3, 0.3})", "1"),
        ("int(1e23) - 10**23 + n", "n"),
    ],
)
def test_rounding_is_found(project, expression, formula):
    assert check(project, expression, formula).of_kind("rounding")


@pytest.mark.parametrize(
    ("expression", "formula"),
    [
        ("math.isclose(0.1 * n, 0.3)", "1 if n == 3 else 0"),
        ("{0.5: n}[1 / 2]", "n"),
        ("1e23 * n", "10**23 * n"),
        ("math.ceil(fractions.Fraction(0.5) * n)", "ceil(n / 2)"),
    ],
)
def test_harmless_rounding_is_proved(project, expression, formula):
    assert check(project, expression, formula).verdicts("v") == {"proved"}


def test_a_fraction_of_an_inexact_float_is_unread(project):
    assert check(project, "math.ceil(fractions.Fraction(0.1) * 10 * n)", "n").of_kind("unchecked")
