"""Random formulas, against the evaluator."""

import sympy

from checker.derive.derivation import derive
from checker.derive.runnable import sympy_expression
from checker.derive.solve import solve
from checker.derive.subject import Request, find_subject
from checker.design.declarations import Design, Name, Role
from checker.design.errors import SpecproofError
from checker.terms.evaluate import value_at
from checker.terms.expr import ref
from checker.terms.location import Location
from checker.terms.printing.text import show
from checker.terms.walk import rewrite, substitute
from tests.terms.printing.expressions import DOMAINS, Generator

AT = Location("rules/a.yaml", 1)


def cases(count):
    """Each formula's subject, with some points and its values there."""
    generate = Generator(seed=3)
    inputs = {name: Name(name, Role.INPUT, AT, domain=domain) for name, domain in DOMAINS.items()}
    for _ in range(count):
        expr = rewrite(generate.number(depth=3), finish=lambda _, copy: copy.args[0] if copy.data == "step" else copy)
        formula = Name("f", Role.QUANTITY, AT, formula=substitute(expr, {name: ref(name) for name in DOMAINS}))
        subject = find_subject(Request("f"), [Design(AT.path, {**inputs, "f": formula})], None)
        values = [(point, value) for point in generate.points(12) if (value := value_at(expr, point)) is not None]
        if values:
            yield subject, values


def test_each_point_is_in_one_regime_whose_formula_gives_its_value():
    for subject, values in cases(80):
        regimes = derive(subject).regimes
        for point, value in values:
            found = [value_at(it.formula, point) for it in regimes if value_at(it.condition, point)]
            assert found == [value], (show(subject.value.args[0]), point)


def test_a_complete_solution_holds_exactly_where_the_condition_does():
    solved = 0
    for subject, values in cases(80):
        for unknown, where in (("a", "f <= 2"), ("n", "f > a")):
            try:
                solution = solve(subject, unknown, where)
            except SpecproofError:
                continue
            solved += not solution.doubt
            for point, _ in [] if solution.doubt else values:
                assert bool(value_at(solution.answer, point)) == value_at(solution.where, point), point
    assert solved > 25


def test_sympy_gives_the_same_values():
    for subject, values in cases(80):
        expression = sympy_expression(subject)
        for point, value in values[:3]:
            found = expression.subs({sympy.Symbol(name): it for name, it in point.items()})
            assert found == value, (show(subject.value.args[0]), point)
