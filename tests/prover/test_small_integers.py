"""The tactic on bits and the closed forms of periodic sums, against trying every point."""

import itertools
from random import Random

from checker.prover.bit_vectors import solve_in_bits
from checker.prover.program import compiled
from checker.prover.sampling import enumerate_points
from checker.prover.series import with_closed_sums
from checker.terms.domain import Domain
from checker.terms.expr import Op, all_of, apply, index, ite, literal, variable
from checker.terms.normal.lower import lower, lower_condition

x, y, z = variable("x", Domain(-9, 8)), variable("y", Domain(1, 7)), variable("z", Domain(values=(0, 3, 16)))
OPERATIONS = (Op.ADD, Op.SUB, Op.MUL, Op.MUL, Op.MIN, Op.MAX, Op.FLOOR_DIV, Op.MOD, Op.TRUNC_DIV, Op.ITE)


def amount(random, depth):
    if not depth:
        return random.choice([x, y, z, literal(random.randint(-5, 9))])
    op, left, right = random.choice(OPERATIONS), amount(random, depth - 1), amount(random, depth - 1)
    if op is Op.ITE:
        return ite(apply(Op.LT, left, y), right, x)
    return apply(op, left, apply(Op.MAX, right, 1) if op.is_division else right)


def test_a_circuit_has_the_points_of_its_goal():
    random, verdicts = Random(0), []
    for _ in range(70):
        tests = (apply(op, amount(random, 2), amount(random, 2)) for op in (Op.EQ, random.choice([Op.LT, Op.GE])))
        if not (goal := lower_condition(all_of(*tests))).is_constant:
            verdicts.append(solve_in_bits(goal, 10**7).verdict)
            assert verdicts[-1] in ("unknown", enumerate_points(goal).verdict), goal
    assert min(map(verdicts.count, ("proved", "refuted"))) >= 5


def test_a_periodic_sum_has_the_value_of_its_terms():
    i, n, closed = index("i"), variable("n", Domain(0, 10**6)), 0
    moved, periods, levels = (i, i + x, n - i), (y, literal(4)), (literal(0), literal(1), y - 1, z)
    for op, *parts in itertools.product((Op.EQ, Op.LT, Op.GE), moved, periods, levels):
        test = apply(op, apply(Op.MOD, *parts[:2]), parts[2])
        total = lower(apply(Op.SUM, ite(test, literal(5), literal(2)), i, 0, n - 1))
        form = with_closed_sums(total)
        closed += form is not total
        for values in [(0, 0, 1, 0), (1, -3, 2, 3), (9, 5, 7, 3), (14, -9, 3, 0), (21, 2, 5, 16), (8, 1, 4, 3)]:
            point = dict(zip("nxyz", values, strict=True))
            assert compiled(form)(point) == compiled(total)(point), (total, point)
    assert closed > 50
