"""Seeded random expressions over a few small inputs."""

import random
from fractions import Fraction

from checker.terms.domain import BOOLEANS, Domain
from checker.terms.expr import Op, apply, ite, literal, named, variable

DOMAINS = {"a": Domain(-9, 9), "n": Domain(1, 40), "x_1": Domain(0, 2, Fraction(1, 4)), "on": BOOLEANS}
UNARY = (Op.NEG, Op.FLOOR, Op.CEIL, Op.TRUNC, Op.ROUND, Op.ABS)
BINARY = (Op.ADD, Op.SUB, Op.MUL, Op.DIV) * 3
BINARY += (Op.FLOOR_DIV, Op.MOD, Op.TRUNC_DIV, Op.TRUNC_MOD, Op.ALIGN_UP, Op.ALIGN_DOWN, Op.MIN, Op.MAX)
NUMBERS = (0, 1, 2, 3, 16, -1, -5, Fraction(1, 3), Fraction(-2, 7), Fraction(5, 4), 10**9, Fraction(1, 10**7))


class Generator:
    def __init__(self, seed):
        self.random = random.Random(seed)
        self.inputs = {name: variable(name, domain) for name, domain in DOMAINS.items()}

    def number(self, depth=4):
        pick = self.random.choice
        kind = self.random.random() if depth else 0
        if kind < 0.1:
            return pick([literal(pick(NUMBERS)), *(self.inputs[name] for name in ("a", "n", "x_1"))])
        if kind < 0.25:
            return apply(pick(UNARY), self.number(depth - 1))
        if kind < 0.3:
            return apply(Op.POW, self.number(depth - 1), pick([2, 3, -1]))
        if kind < 0.4:
            return ite(self.condition(depth - 1), self.number(depth - 1), self.number(depth - 1))
        if kind < 0.45:
            return named("step", self.number(depth - 1), None)
        return apply(pick(BINARY), self.number(depth - 1), self.number(depth - 1))

    def condition(self, depth):
        pick = self.random.choice
        kind = self.random.random() if depth else 1
        if kind < 0.1:
            return self.inputs["on"]
        if kind < 0.2:
            return apply(Op.NOT, self.condition(depth - 1))
        if kind < 0.45:
            return apply(pick([Op.AND, Op.OR]), self.condition(depth - 1), self.condition(depth - 1))
        return apply(pick([Op.LT, Op.LE, Op.GT, Op.GE, Op.EQ, Op.NE]), self.number(depth), self.number(depth))

    def points(self, count=8):
        return [{name: self.random.choice(list(domain)) for name, domain in DOMAINS.items()} for _ in range(count)]
