"""Questions that hold only because some quotient is whole."""

import itertools
from random import Random

import pytest

from checker.prover.divisibility import with_exact_quotients
from checker.prover.monotone import prove_monotone
from checker.prover.portfolio import prove
from checker.prover.program import compiled
from checker.terms.domain import Domain
from checker.terms.expr import Op, all_of, apply, variable
from checker.terms.normal.lower import lower_condition

a, b, n, m = (variable(name, Domain(1, 2**20)) for name in "abnm")
g, h = (variable(name, Domain(1, 1024)) for name in "gh")


def divides(divisor, dividend):
    return apply(Op.EQ, apply(Op.MOD, dividend, divisor), 0)


def down(dividend, divisor):
    return apply(Op.FLOOR_DIV, dividend, divisor)


def up(dividend, divisor):
    return apply(Op.CEIL, dividend / divisor)


EQUAL = {
    "a factor": (down(a * n * b, g), a * (n / g) * b, [divides(g, n)]),
    "a ceiling": (up(a * n, g), a * down(n, g), [divides(g, n)]),
    "a sum": (down(a * n + b * m + 1, g), a * down(n, g) + b * down(m, g) + down(1, g), [divides(g, n), divides(g, m)]),
    "two divisors": (down(n * m * a, g * h), down(n, g) * down(m, h) * a, [divides(g, n), divides(h, m)]),
    "two divisors of one": (down(a * n, g) + down(b * n, h), n * (a / g + b / h), [divides(g, n), divides(h, n)]),
    "a product divides": (down(down(a * n, g) * b, h), a * b * n / g / h, [divides(g * h, n)]),
    "a chain": (down(a * n, h), a * down(n, g) * down(g, h), [divides(g, n), divides(h, g)]),
    "a quotient is divided": (down(a * n, g * h), a * n / g / h, [divides(g, n), divides(h, down(n, g))]),
    "by a quotient": (down(a * n, down(n, g)), a * g, [divides(g, n)]),
    "a product is divided": (down(a * n * m, g), a * down(n * m, g), [divides(g, n * m)]),
    "a sum is divided": (down(a * (n + m), g), a * down(n + m, g), [divides(g, n + m)]),
    "a constant": (down(a * n * b, g * 4), a * b * 2 * down(n, g * 8), [divides(g * 8, n)]),
    "spelled by rounding": (down(a * n, g), a * up(n, g), [apply(Op.EQ, up(n, g) * g, n)]),
    "a square": (down(n * n * 12, g * g), down(n, g) * down(n, g) * 12, [divides(g, n)]),
    "under a minimum": (down(a * apply(Op.MIN, n, m), g), a * apply(Op.MIN, n, m) / g, [divides(g, n), divides(g, m)]),
}
UNEQUAL = {
    "the other factor": (down(a * n, g), a / g * n, [divides(g, m)]),
    "two divisors of one": (down(n, g * h), n / g / h, [divides(g, n), divides(h, n)]),
    "one is left out": (down(a * n, g * h), a * down(n, g * h), [divides(g, n)]),
    "a square": (down(n, g * g), n / g / g, [divides(g, n)]),
    "only for large shards": (apply(Op.MIN, down(n, g * h), 900), n / g / h, [divides(g * h, n), apply(Op.GT, g, 70)]),
}


@pytest.mark.parametrize(("left", "right", "facts"), EQUAL.values(), ids=EQUAL)
def test_a_whole_quotient_leaves_its_floor(left, right, facts):
    assert prove(apply(Op.EQ, left, right), all_of(*facts)).proved


@pytest.mark.parametrize(("left", "right", "facts"), UNEQUAL.values(), ids=UNEQUAL)
def test_divisibility_proves_no_more_than_it_says(left, right, facts):
    assert prove(apply(Op.EQ, left, right), all_of(*facts)).refuted


def test_a_shard_is_monotone_where_it_divides_evenly():
    given = all_of(divides(g, n), divides(h, m))
    others = a * n * m - down(a * n, g) * down(m, h)
    assert prove_monotone(others, n, True, given).proved
    assert prove_monotone(others, g, True, given).proved
    assert prove_monotone(down(a * n, g) * (g - 1), g, True, given).proved
    assert prove_monotone(others, g, False, given).refuted


def test_the_rewrite_keeps_every_point():
    random = Random(0)
    x, y, z = (
        variable(name, domain) for name, domain in zip("xyz", (Domain(-4, 12), Domain(1, 6), Domain(1, 4)), strict=True)
    )
    tops = [x, x * y, x + y, x - z, x * 2, x * x, y, down(x, y), x * z + 1, x * 3 - 1]
    bottoms = [y, z, y * z, y * 2, y + z, -y, y * y]
    changed = 0
    for _ in range(150):
        facts = [divides(random.choice(bottoms), random.choice(tops)) for _ in range(2)]
        left, right = (random.choice([down, up])(random.choice(tops), random.choice(bottoms)) for _ in range(2))
        goal = lower_condition(all_of(*facts, apply(Op.LT, left, right)))
        exact = with_exact_quotients(goal)
        changed += exact is not goal
        for values in itertools.product(range(-4, 13), range(1, 7), range(1, 5)) if exact is not goal else ():
            point = dict(zip("xyz", values, strict=True))
            assert compiled(exact)(point) == compiled(goal)(point), (goal, point)
    assert changed > 20
