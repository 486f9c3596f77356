import inspect
from fractions import Fraction

import pytest

from checker.terms.domain import Domain
from checker.terms.evaluate import value_at
from checker.terms.expr import Op, Width, apply, guard, index, ite, literal, named, variable, wrap
from checker.terms.location import Location
from checker.terms.printing.python import python

n = variable("n", Domain(0, 100))


def function(expr, name="f", fixed=None):
    module = {}
    exec(python({name: expr}, fixed=fixed or {}), module)
    return module[name]


def test_random_expressions_have_the_evaluators_values(generate):
    compared = 0
    for _ in range(300):
        expr = generate.number()
        printed = function(expr)
        for point in generate.points():
            arguments = {name: point[name] for name in inspect.signature(printed).parameters}
            if (expected := value_at(expr, point)) is None:
                with pytest.raises(ZeroDivisionError):
                    printed(**arguments)
            else:
                assert printed(**arguments) == expected
                compared += 1
    assert compared > 1000


def test_a_float_argument_means_its_decimal():
    assert function(variable("x", Domain(0, 1, None)) * 3)(x=0.1) == Fraction(3, 10)


@pytest.mark.parametrize("name", ["lambda", "min", "Fraction", "exact", "行数", "µ", "f"])
def test_any_name_can_be_a_parameter(name):
    assert function(apply(Op.MIN, variable(name, Domain(1, 9)) / 2, 3))(**{name: 5}) == Fraction(5, 2)


@pytest.mark.parametrize("name", ["lambda", "floor", "耗时"])
def test_any_name_can_be_the_function(name):
    assert function(apply(Op.FLOOR, n / 2), name)(n=5) == 2


def test_a_named_step_that_may_fail_is_computed_only_on_its_branch():
    share = named("share", literal(1) / n, Location("rules/a.yaml", 3))
    assert function(ite(apply(Op.GT, n, 0), share, literal(7)))(n=0) == 7


def test_a_fixed_input_is_no_parameter():
    printed = function(n + variable("k", Domain(1, 9)), fixed={"n": 3})
    assert list(inspect.signature(printed).parameters) == ["k"]
    assert printed(k=2) == 5


def test_no_value_raises():
    with pytest.raises(ValueError, match="no value"):
        function(guard(n, apply(Op.GT, n, 3)))(n=1)


@pytest.mark.parametrize(
    ("expr", "expected"),
    [
        (apply(Op.SUM, named("term", index("i") * n, None), index("i"), 1, n), 288),
        (apply(Op.CEIL, apply(Op.LOG2, n)), 3),
        (apply(Op.FLOOR, apply(Op.LOG, n * 125, 10)), 3),
        (apply(Op.SQRT, n * 2), 4),
        (apply(Op.POW, n, Fraction(2, 3)), 4),
        (wrap(n * 20, Width(8, True), None), -96),
        (apply(Op.BIT_AND, n + 7, apply(Op.SHIFT_LEFT, 1, 2)), 4),
    ],
)
def test_functions_are_exact(expr, expected):
    assert function(expr)(n=8) == expected


def test_a_chain_of_two_thousand_steps_runs():
    expr = n
    for count in range(2000):
        expr = named(f"q{count}", expr + 1, None)
    assert function(expr)(n=1) == 2001


def test_strings_and_paths_stay_text():
    text = '"""\nraise SystemExit #\\'
    step = named("s", ite(apply(Op.GT, n, 0), literal(text), literal("")), Location("a\nraise SystemExit", 1))
    assert function(ite(apply(Op.GT, n, 1), step, literal("")))(n=2) == text
