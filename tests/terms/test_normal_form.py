from fractions import Fraction
from random import Random

import pytest

from checker.terms.definedness import defined
from checker.terms.domain import Domain
from checker.terms.evaluate import evaluate, value_at
from checker.terms.expr import ExpressionError, Op, apply, index, ite, literal, variable
from checker.terms.facts import bounds, constant_value, is_integer, same, simplified
from checker.terms.walk import substitute
from tests.expressions import Generator, every_point, integer

n, size = integer("n", 1, 2**31), integer("size", 1, 4096)


def floor_div(a, b):
    return apply(Op.FLOOR_DIV, a, b)


def remainder(a, b):
    return apply(Op.MOD, a, b)


def check_against_evaluation(seed):
    expr = Generator(Random(seed)).number(3)
    plain, span, whole, has_value = simplified(expr), bounds(expr), is_integer(expr), defined(expr)
    for point in every_point(expr):
        value = value_at(expr, point)
        assert bool(evaluate(has_value, point)) == (value is not None), (seed, point)
        if value is not None:
            assert value_at(plain, point) == value, (seed, point)
            assert value in span, (seed, point)
            assert not whole or value == int(value), (seed, point)


@pytest.mark.parametrize("batch", range(4))
def test_normal_form_range_and_definedness_agree_with_evaluation(batch):
    for seed in range(100 * batch, 100 * batch + 100):
        check_against_evaluation(seed)


@pytest.mark.parametrize(
    "spelling",
    [
        floor_div(n + size - 1, size),
        -floor_div(-n, size),
        floor_div(n - 1, size) + 1,
        floor_div(n, size) + ite(remainder(n, size), literal(1), literal(0)),
        floor_div(n, size) + apply(Op.GT, remainder(n, size), 0),
        ite(apply(Op.EQ, remainder(n, size), 0), floor_div(n, size), floor_div(n, size) + 1),
        apply(Op.ALIGN_UP, n, size) / size,
        apply(Op.TRUNC_DIV, n + (size - 1), size),
        floor_div(n + remainder(-n, size), size),
        floor_div(n * 2 + size * 2 - 1, size * 2),
    ],
)
def test_spellings_of_ceiling_division_are_one_term(spelling):
    assert same(spelling, apply(Op.CEIL, n / size))


def test_terms_that_sympy_gets_wrong():
    y = integer("y", 1)
    floored = apply(Op.FLOOR, apply(Op.MAX, 8, y * 8 - 32) / 10)
    assert constant_value(substitute(simplified(floored), {"y": 22})) == 14
    assert constant_value(substitute(simplified(remainder(remainder(y, 4) * 2, 16)), {"y": 3})) == 6
    assert same(apply(Op.CEIL, y / 16), apply(Op.FLOOR, (y + 15) / 16))


def test_a_quotient_that_cancels_is_still_undefined_at_zero():
    x = integer("x", 0, 9)
    assert constant_value(x / x) == 1
    assert [evaluate(defined(x / x), {"x": value}) for value in (0, 1)] == [False, True]


def test_a_polynomial_sum_has_a_closed_form():
    i = index("i")
    assert same(apply(Op.SUM, i * i, i, 1, n), n * (n + 1) * (n * 2 + 1) / 6)


def test_closed_forms_of_long_sums_agree_with_evaluation():
    for seed in range(120):
        generator = Generator(Random(seed))
        i, (x, y, _) = index("i"), generator.inputs
        generator.leaves = [i, i, x, y]
        pick = generator.random.choice
        line = pick([i * x + y, y - i * 2, i - x, i * 3 - 7, x * 4 - i])
        term = pick(
            [
                apply(pick([Op.MIN, Op.MAX]), line, generator.number(1)),
                ite(apply(pick([Op.LT, Op.GE]), line, generator.number(0)), generator.number(1), generator.number(1)),
                apply(Op.POW, pick([2, 3, Fraction(1, 2)]), i * pick([1, 2, -1]) + pick([0, 1])) * x,
            ]
        )
        total = apply(Op.SUM, term, i, pick([0, 2]), variable("last", Domain(values=(-1, 0, 3, 12))))
        plain = simplified(total)
        for point in every_point(total):
            assert value_at(total, point) in (None, value_at(plain, point)), (seed, point)


def test_an_empty_sum_is_zero_although_its_term_has_no_value():
    x = integer("x", 0, 1000)
    total = simplified(apply(Op.SUM, literal(1) / x, index("i"), 1, x))
    assert [evaluate(total, {"x": value}) for value in (0, 7)] == [0, 1]


def test_decimals_are_exact():
    assert constant_value(literal(Fraction(1, 10)) * 3) == Fraction(3, 10)


def test_a_tower_of_powers_is_refused():
    with pytest.raises(ExpressionError, match="limit"):
        constant_value(apply(Op.POW, 9, apply(Op.POW, 9, 9)))


def test_a_deep_chain_needs_no_recursion():
    value = n
    for step in range(1200):
        value = apply(Op.MAX, floor_div(value * 3 + step, 2) - value, size)
    assert evaluate(simplified(value), {"n": 5, "size": 7}) == evaluate(value, {"n": 5, "size": 7})
