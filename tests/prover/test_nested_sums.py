import pytest

from checker.prover.portfolio import prove
from checker.terms.evaluate import Evaluator
from checker.terms.facts import simplified
from tests.expressions import formula


@pytest.mark.parametrize("inner", ["min(k*k, j)", "(1 if k*k < j else 0)"])
def test_the_innermost_index_is_not_taken_for_the_outermost(inner):
    text = f"sum(sum(i*sum({inner}, k, 0, n), j, 0, n), i, 0, n)"
    total = formula(text, n=(0, 1000))
    value = Evaluator({"n": 3})(total)
    assert Evaluator({"n": 3})(simplified(total)) == value
    assert not prove(formula(f"n != 3 or {text} != {value}", n=(0, 1000))).proved


def test_deep_sums_are_written_back_with_distinct_indices():
    text = "n // (1 + a + 2*b + 3*c + 4*d + 5*e + 6*f + 7*g)"
    for name in "gfedcba":
        text = f"sum({text}, {name}, 0, m)"
    total, point = formula(text, n=(0, 1000), m=(0, 1000)), {"n": 100, "m": 1}
    assert Evaluator(point)(simplified(total)) == Evaluator(point)(total)
