"""Formulas as trees: their text, their exact values, and random ones."""

from __future__ import annotations

import math
import operator
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from fractions import Fraction
from functools import cache
from random import Random
from typing import Any

Point = Mapping[str, int | Fraction]

COMPARISONS = ("<", "<=", ">", ">=", "==", "!=")
_COMPARISON_NAMES = ("lt", "le", "gt", "ge", "eq", "ne")
_INFIX: dict[str, Callable[..., Any]] = {
    "+": operator.add,
    "-": operator.sub,
    "*": operator.mul,
    "/": operator.truediv,
    "//": lambda a, b: Fraction(a // b),
    "%": operator.mod,
    "**": operator.pow,
    **{sign: getattr(operator, name) for sign, name in zip(COMPARISONS, _COMPARISON_NAMES, strict=True)},
}
_CALLS: dict[str, Callable[..., Any]] = {
    "min": min,
    "max": max,
    "abs": abs,
    "floor": math.floor,
    "ceil": math.ceil,
    "trunc": math.trunc,
    "round": round,
}
_exact: Callable[[int | Fraction | str], Fraction] = cache(Fraction)


@dataclass(frozen=True, eq=False)
class Tree:
    """A leaf's `op` is an input's name or a number. An `if` has (test, then, otherwise); a `rounding` wraps a test.

    A `counted` test is used as a number. `cases` has (test, value) for each case, and then the value otherwise.
    """

    op: str
    args: tuple[Tree, ...] = ()

    def __str__(self) -> str:
        op, args = self.op, self.args
        if op == "if":
            return f"({args[1]} if {args[0]} else {args[2]})"
        if op == "cases":
            return str(Tree("if", (*args[:2], Tree(op, args[2:]))) if args[1:] else args[0])
        if op in ("rounding", "counted"):
            return str(args[0])
        if op in _CALLS:
            return f"{op}({', '.join(map(str, args))})"
        if args:
            return f"({args[0]} {op} {args[1]})"
        return f"({op})" if op.startswith("-") else op


def tree(op: str, *args: Tree | int) -> Tree:
    return Tree(op, tuple(arg if isinstance(arg, Tree) else Tree(str(arg)) for arg in args))


@dataclass
class Run:
    """One evaluation. Tests in `held` have that outcome; `reached` records the others, by their place in the tree."""

    point: Point
    held: Mapping[tuple[int, ...], bool] = field(default_factory=dict)
    reached: dict[tuple[int, ...], bool] = field(default_factory=dict)

    def value(self, node: Tree) -> Any:
        """None if it divides by zero."""
        try:
            return self._value(node, ())
        except ZeroDivisionError:
            return None

    def _value(self, node: Tree, place: tuple[int, ...]) -> Any:
        def arg(number: int) -> Any:
            return self._value(node.args[number], (*place, number))

        op = node.op
        if not node.args:
            return _exact(self.point.get(op, op))
        if op == "if":
            test = self.held[place] if place in self.held else arg(0)
            if node.args[0].op != "rounding":
                self.reached[place] = test
            return arg(1 if test else 2)
        if op == "counted":
            self.reached[place] = self.held[place] if place in self.held else arg(0)
            return Fraction(self.reached[place])
        if op == "cases":
            # Cases have no order, so all are reached.
            numbers = range(0, len(node.args) - 1, 2)
            for number in numbers:
                self.reached[*place, number, -1] = self.held.get((*place, number, -1), arg(number))
            return arg(next((number + 1 for number in numbers if self.reached[*place, number, -1]), len(node.args) - 1))
        if op == "rounding":
            return arg(0)
        if op in ("and", "or"):
            return (arg(0) and arg(1)) if op == "and" else (arg(0) or arg(1))
        values = [arg(number) for number in range(len(node.args))]
        return Fraction(_CALLS[op](*values)) if op in _CALLS else _INFIX[op](*values)


class Generator:
    def __init__(self, random: Random, inputs: Sequence[str]) -> None:
        self._random = random
        self._inputs = inputs

    def leaf(self) -> Tree:
        random = self._random
        if random.random() < 0.62:
            return Tree(random.choice(self._inputs))
        return Tree(random.choice(("0", "1", "2", "2", "3", "4", "5", "8", "-1", "-2", "-3", "0.5", "1.5")))

    def number(self, depth: int, *, remainders: bool = True) -> Tree:
        random = self._random
        if depth <= 0 or random.random() < 0.12:
            return self.leaf()

        def operand() -> Tree:
            return self.number(depth - random.choice((1, 1, 2)), remainders=remainders)

        op = random.choice(("+", "+", "-", "-", "*", "*", "/", "//", "%", "**", "min", "max", "abs", "whole", "if"))
        if op == "if":
            return self.choice(depth, remainders=remainders)
        if op == "whole":
            return tree(random.choice(("floor", "ceil", "trunc", "round")), tree("/", operand(), operand()))
        if op == "**":
            return tree(op, operand(), random.choice((2, 2, 3, -1)))
        if op == "abs":
            return tree(op, operand())
        return tree("-" if op == "%" and not remainders else op, operand(), operand())

    def choice(self, depth: int, *, remainders: bool = True) -> Tree:
        """A test that is not marked as rounding holds no remainder, so that no spelling leaves that in doubt."""
        random = self._random
        if random.random() < 0.2:
            remainder = tree("%", self.number(1, remainders=False), random.choice((2, 3, 4, -3)))
            test = tree("rounding", tree(random.choice(COMPARISONS), remainder, random.choice((0, 0, 1))))
        else:
            test = self.condition(depth - 1, remainders=False)
        return tree("if", test, *(self.number(depth - 1, remainders=remainders) for _ in range(2)))

    def counted(self) -> Tree:
        """A comparison that some operator takes as a number."""
        random = self._random
        flag = tree("counted", tree(random.choice(COMPARISONS), Tree(random.choice(self._inputs)), self.leaf()))
        op = random.choice(("+", "*", "max", "min", "abs", "%", "//", "floor"))
        return tree(op, flag) if op in ("abs", "floor") else tree(op, flag, self.leaf())

    def cases(self) -> Tree:
        """Two or three stretches of one number."""
        random = self._random
        number = tree(random.choice("+-*"), Tree(random.choice(self._inputs)), self.leaf())
        low, high = sorted(random.sample(range(-3, 12), 2))
        tests = [tree("<", number, low), tree("and", tree(">=", number, low), tree("<=", number, high))]
        parts = (part for test in tests[: random.choice((1, 2, 2))] for part in (test, self.number(2)))
        return tree("cases", *parts, self.number(2))

    def divisibility(self) -> Tree:
        random = self._random
        modulus = random.choice((2, 3, 4, 5, Tree(self._inputs[-1])))
        dividend = random.choice((Tree("x"), Tree("x"), tree("+", Tree("x"), self.leaf()), tree("*", 2, Tree("x"))))
        return tree("rounding", tree("==", tree("%", dividend, modulus), random.choice((0, 0, 0, 1))))

    def thinning(self) -> Tree:
        """An assumption that leaves holes among the values of `x`."""
        random, x = self._random, Tree("x")
        low = random.randint(-3, 9)
        return random.choice(
            (
                self.divisibility(),
                self.divisibility(),
                tree("and", self.divisibility(), self.divisibility()),
                tree("or", self.divisibility(), self.condition(0)),
                tree("!=", x, self.leaf()),
                tree("or", tree("<", x, low), tree(">", x, low + random.randint(0, 5))),
                tree("==", tree("%", random.choice((12, 24, 60)), x), 0),
            )
        )

    def condition(self, depth: int, *, remainders: bool = True) -> Tree:
        random = self._random
        if random.random() < 0.2:
            parts = (self.condition(depth - 1, remainders=remainders) for _ in range(2))
            return tree(random.choice(("and", "or")), *parts)
        left = self.number(depth, remainders=remainders) if random.random() < 0.6 else Tree(random.choice(self._inputs))
        return tree(random.choice(COMPARISONS), left, self.number(depth - 1, remainders=remainders))

    def twins(self) -> tuple[Tree, Tree]:
        """Two spellings that are equal always, or only for some signs, or nearly."""
        a, b, c = (self.number(self._random.choice((0, 1, 1, 2))) for _ in range(3))
        quotient, remainder, ratio = tree("//", a, b), tree("%", a, b), tree("/", a, b)
        ceiling = tree("ceil", ratio)
        return self._random.choice(
            (
                (ceiling, tree("//", tree("-", tree("+", a, b), 1), b)),
                (ceiling, tree("-", 0, tree("//", tree("-", 0, a), b))),
                (ceiling, tree("+", tree("//", tree("-", a, 1), b), 1)),
                (ceiling, tree("if", tree("==", remainder, 0), quotient, tree("+", quotient, 1))),
                (ceiling, tree("if", tree(">", remainder, 0), tree("+", quotient, 1), quotient)),
                (tree("trunc", ratio), quotient),
                (tree("round", ratio), tree("floor", tree("+", ratio, Tree("0.5")))),
                (a, tree("+", tree("*", quotient, b), remainder)),
                (tree("//", quotient, c), tree("//", a, tree("*", b, c))),
                (tree("%", tree("+", a, tree("*", c, b)), b), remainder),
                (tree("%", tree("*", c, a), tree("*", c, b)), tree("*", c, remainder)),
                (tree("max", a, b), tree("if", tree(self._random.choice(COMPARISONS[:4]), a, b), a, b)),
                (tree("+", tree("max", a, b), tree("min", a, b)), tree("+", a, b)),
                (tree("*", c, tree("min", a, b)), tree("min", tree("*", c, a), tree("*", c, b))),
                (tree("abs", tree("*", a, b)), tree("*", tree("abs", a), tree("abs", b))),
                (tree("*", tree("+", a, b), c), tree("+", tree("*", a, c), tree("*", b, c))),
                (tree("*", ratio, b), a),
            )
        )
