"""The error bounds against every point, in a float of so few digits that small inputs reach its limits."""

from fractions import Fraction
from itertools import product
from random import Random

import pytest

from checker.terms import floats
from checker.terms.domain import Domain
from checker.terms.error_bounds import ErrorBounds
from checker.terms.evaluate import Evaluator
from checker.terms.expr import Expr, Op, apply, literal, variable

TOY = floats.Precision(9)
CONSTANTS = ["0.1", "0.3", "0.7", "0.75", "1.1", "1.5", "1/3", "2", "3", "4", "5", "10", "-0.9", "-2"]


@pytest.fixture(autouse=True)
def _toy_floats(monkeypatch):
    monkeypatch.setitem(floats._MAX_EXPONENTS, TOY.digits, 128)


def rounded(value):
    return Expr(Op.ROUNDED, (value,), TOY)


def random_float(random, inputs, depth):
    if not depth:
        return rounded(random.choice([*inputs, literal(Fraction(random.choice(CONSTANTS)))]))
    op = random.choice(
        [Op.ADD, Op.SUB, Op.MUL, Op.MUL, Op.DIV, Op.DIV, Op.DIV, Op.MIN, Op.MAX, Op.NEG, Op.ABS, Op.SQRT]
    )
    first = random_float(random, inputs, depth - 1)
    if op in (Op.NEG, Op.ABS, Op.SQRT):
        return rounded(apply(op, apply(Op.ABS, first))) if op is Op.SQRT else apply(op, first)
    both = [first, random_float(random, [*inputs[1:]], random.randrange(depth))]
    random.shuffle(both)
    return apply(op, *both) if op in (Op.MIN, Op.MAX) else rounded(apply(op, *both))


def wrong_claims(seeds):
    """The seeds whose decision is called safe where it is not, and how many were called safe everywhere."""
    wrong, safe = [], 0
    for seed in seeds:
        random = Random(seed)
        ns, ms = Domain(random.choice([0, 1, -9]), random.choice([6, 20, 60, 130])), Domain(1, random.choice([2, 3, 7]))
        inputs = [variable("n", ns), variable("m", ms)]
        op = random.choice([Op.FLOOR, Op.CEIL, Op.TRUNC, Op.ROUND, Op.FLOOR_DIV, Op.LE, Op.EQ])
        others = [random_float(random, inputs[1:], random.randrange(2))] if op in (Op.FLOOR_DIV, Op.LE, Op.EQ) else []
        decision = apply(op, random_float(random, inputs, random.randint(1, 3)), *others)
        safety = ErrorBounds().safety(decision)
        safe += safety.everywhere
        for n, m in product(ns, ms) if safety.off_boundary else ():
            at = Evaluator({"n": n, "m": m})
            got, meant = at.get(decision), at.get(safety.exact)
            if None not in (got, meant) and got != meant and (safety.on_boundary or not at.get(safety.boundary)):
                wrong.append(seed)
                break
    return wrong, safe


def test_a_decision_that_is_called_safe_is_the_exact_one():
    wrong, safe = wrong_claims(range(150))
    assert wrong == []
    assert safe > 30
