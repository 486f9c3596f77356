"""Small inputs and seeded random expressions over them, for tests of the terms and the prover."""

from fractions import Fraction
from itertools import product
from types import SimpleNamespace

from checker.notation.parser import parse_text
from checker.notation.vocabulary import Vocabulary
from checker.terms.domain import BOOLEANS, Domain, tidy
from checker.terms.expr import Op, Width, apply, index, ite, literal, variable, wrap
from checker.terms.walk import substitute, written_inputs

ARITHMETIC = [Op.ADD, Op.SUB, Op.MUL, Op.DIV, Op.FLOOR_DIV, Op.MOD, Op.MIN, Op.MAX, Op.ALIGN_UP, Op.ALIGN_DOWN]
ON_INTEGERS = [Op.TRUNC_DIV, Op.TRUNC_MOD, Op.BIT_AND, Op.BIT_OR, Op.BIT_XOR]
ROUNDINGS = [Op.FLOOR, Op.CEIL, Op.TRUNC, Op.ROUND]
COMPARISONS = [Op.LT, Op.LE, Op.GT, Op.GE, Op.EQ, Op.NE]
DOMAINS = [Domain(1, 6), Domain(0, 5), Domain(-3, 3), Domain(2, 14, 3), Domain(-8, -4), Domain(values=(1, 2, 4))]
OTHER_DOMAINS = [
    Domain(0, 1, None),
    Domain(-1, 2, None),
    Domain(1, None, None),
    Domain(0),
    Domain(-2, None, 2),
    Domain(values=(0, Fraction(1, 2), 3)),
]


def integer(name, low, high=None, step=1):
    return variable(name, Domain(low, high, step))


def formula(text, **domains):
    """A formula over inputs, each given by its domain or by the ends of its range."""
    inputs = {name: variable(name, it if isinstance(it, Domain) else Domain(*it)) for name, it in domains.items()}
    vocabulary = Vocabulary(dict.fromkeys(inputs, SimpleNamespace(unit=None, aka=())), {})
    return substitute(parse_text(text, vocabulary), inputs)


def every_point(*exprs):
    """Of a real or unbounded input, a few values."""
    domains = written_inputs(*exprs)
    return [dict(zip(domains, values, strict=True)) for values in product(*map(_some_values, domains.values()))]


def _some_values(domain):
    if domain.size is not None:
        return domain
    offsets = [0, Fraction(1, 3), Fraction(1, 2), 1, 2, 3] if domain.is_real else [0, 1, 2, 3, 4, 1000]
    return [tidy(value) for offset in offsets if (value := domain.low + offset * (domain.step or 1)) in domain]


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
            shift, value = pick([Op.SHIFT_LEFT, Op.SHIFT_RIGHT]), self.whole(depth - 1)
            return apply(shift, value, apply(Op.FLOOR, pick(self.inputs)))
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


class WideGenerator(Generator):
    """Also reals, unbounded ranges, words, flags, roots, logarithms, powers, and operations behind a guard."""

    def __init__(self, random):
        self.random = random
        self.inputs = [variable(name, random.choice(DOMAINS[:3] + OTHER_DOMAINS)) for name in "xy"]
        self.leaves = [*self.inputs, *self.inputs, variable("z", Domain(0, 3))]
        self.word = variable("word", Domain(values=("nd", "nz")))
        self.flag = variable("flag", BOOLEANS)

    def number(self, depth):
        pick, roll = self.random.choice, self.random.random()
        if depth <= 0 or roll < 0.55:
            return super().number(depth)
        a, b, c = self.number(depth - 1), pick(self.leaves), self.number(0)
        if roll < 0.63:
            return apply(pick([Op.SQRT, Op.LOG2, Op.LOG, Op.EXP]), a)
        if roll < 0.68:
            return apply(pick(ROUNDINGS), apply(pick([Op.SQRT, Op.LOG2]), a))
        if roll < 0.75:
            return apply(Op.POW, pick([2, -1, 0, Fraction(1, 2), b]), pick([c, Fraction(1, 3), Fraction(-3, 2)]))
        if roll < 0.78:
            return self.condition(depth - 1) + a
        quotient = apply(pick([Op.DIV, Op.FLOOR_DIV]), pick([a, literal(24)]), pick([b, b - c]))
        if roll < 0.86:
            return ite(apply(pick(COMPARISONS), c * b, quotient.args[0]), *self.random.sample([c, quotient], 2))
        if roll < 0.9:
            return apply(Op.DIV, a, apply(Op.MAX, b - c, 1))
        return ite(apply(pick([Op.GT, Op.NE]), quotient.args[1], 0), apply(pick(ARITHMETIC), quotient, c), a)

    def whole(self, depth):
        return apply(Op.FLOOR, super().number(depth))

    def total(self, depth):
        total = super().total(depth)
        return total.with_args((*total.args[:3], variable("last", Domain(values=(-1, 2, 11)))))

    def condition(self, depth):
        pick, roll = self.random.choice, self.random.random()
        if roll < 0.08:
            return apply(pick([Op.EQ, Op.NE]), ite(self.flag, self.word, literal("nd")), pick(["nd", "nz", "", 1]))
        if roll < 0.2:
            a, b, limit = self.number(0), pick(self.leaves), pick([0, 1, 2])
            longer = apply(Op.LE, a + apply(Op.FLOOR_DIV, 24, b), limit + pick([4, 8]))
            return apply(pick([Op.AND, Op.OR]), apply(pick([Op.LE, Op.GT]), a, limit), longer)
        return super().condition(depth)
