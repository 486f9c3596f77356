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

Point = Mapping[str, int]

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
_exact: Callable[[int | str], Fraction] = cache(Fraction)


@dataclass(frozen=True, eq=False)
class Tree:
    """A leaf's `op` is an input's name or a number. An `if` has (test, then, otherwise); a `rounding` wraps a test."""

    op: str
    args: tuple[Tree, ...] = ()

    def __str__(self) -> str:
        op, args = self.op, self.args
        if op == "if":
            return f"({args[1]} if {args[0]} else {args[2]})"
        if op == "rounding":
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
