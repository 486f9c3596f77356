"""Small inputs and seeded random expressions over them, for tests of the terms and the prover."""

from fractions import Fraction
from itertools import product

from checker.terms.domain import Domain
from checker.terms.expr import Op, Width, apply, index, ite, literal, variable, wrap
from checker.terms.walk import written_inputs

ARITHMETIC = [Op.ADD, Op.SUB, Op.MUL, Op.DIV, Op.FLOOR_DIV, Op.MOD, Op.MIN, Op.MAX, Op.ALIGN_UP, Op.ALIGN_DOWN]
ON_INTEGERS = [Op.TRUNC_DIV, Op.TRUNC_MOD, Op.BIT_AND, Op.BIT_OR, Op.BIT_XOR]
ROUNDINGS = [Op.FLOOR, Op.CEIL, Op.TRUNC, Op.ROUND]
COMPARISONS = [Op.LT, Op.LE, Op.GT, Op.GE, Op.EQ, Op.NE]
DOMAINS = [Domain(1, 6), Domain(0, 5), Domain(-3, 3), Domain(2, 14, 3), Domain(-8, -4), Domain(values=(1, 2, 4))]


def integer(name, low, high=None, step=1):
    return variable(name, Domain(low, high, step))


def every_point(*exprs):
    domains = written_inputs(*exprs)
    return [dict(zip(domains, values, strict=True)) for values in product(*domains.values())]


class Generator:
    def __init__(self, random):
        self.random = random
        self.inputs = [variable(name, random.choice(DOMAINS)) for name in "xyz"]
        self.leaves = list(self.inputs)

    def number(self, depth):
        pick = self.random.choice
        roll = self.random.random()
        if depth <= 0 or roll < 0.1:
            return pick(self.leaves) if pick([0, 1, 1]) else literal(pick([-2, 0, 1, 1, 2, 3, 4, 8, Fraction(1, 2)]))
        if roll < 0.6:
            return apply(pick(ARITHMETIC), self.number(depth - 1), self.number(depth - 1))
        if roll < 0.67:
            return apply(pick(ON_INTEGERS), self.whole(depth - 1), self.whole(depth - 1))
        if roll < 0.8:
            return apply(pick([*ROUNDINGS, Op.ABS, Op.NEG]), self.number(depth - 1))
        if roll < 0.83:
            return apply(Op.POW, self.number(depth - 1), pick([-1, 0, 2, 3]))
        if roll < 0.85:
            return apply(pick([Op.SHIFT_LEFT, Op.SHIFT_RIGHT]), self.whole(depth - 1), pick(self.inputs))
        if roll < 0.87:
            return wrap(self.whole(depth - 1), Width(3, pick([True, False])), None)
        if roll < 0.89:
            return self.total(depth)
        return ite(self.condition(depth - 1), self.number(depth - 1), self.number(depth - 1))

    def total(self, depth):
        turn = index(f"i{depth}")
        self.leaves.append(turn)
        term = self.number(depth - 1)
        self.leaves.pop()
        return apply(Op.SUM, term, turn, self.random.choice([0, 1]), self.random.choice(self.inputs))

    def whole(self, depth):
        return apply(Op.FLOOR, self.number(depth))

    def condition(self, depth):
        if depth > 0 and self.random.random() < 0.3:
            return apply(self.random.choice([Op.AND, Op.OR]), self.condition(depth - 1), self.condition(depth - 1))
        return apply(self.random.choice(COMPARISONS), self.number(depth), self.number(depth - 1))
