"""Builds sums and products for display. Like parts are collected, but the author's order and brackets are kept.

For example, `2·(a + b) + (a + b)` becomes `3·(a + b)`, where the normal form would multiply it out.
"""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from fractions import Fraction
from typing import Any

from checker.terms.domain import Number, Scalar, tidy
from checker.terms.expr import Expr, Op, literal
from checker.terms.printing.numbers import spell

MAX_PARTS = 24  # a longer sum or product is one part of the next, so that long chains cost linear time
MAX_POWER = 64
MAX_FACTOR_DIGITS = 4
ARITHMETIC = frozenset({Op.ADD, Op.SUB, Op.MUL, Op.DIV, Op.NEG})

Terms = dict[Expr, Number]
Factors = dict[Expr, int]


def number_in(expr: Expr) -> Number | None:
    return expr.data if expr.op is Op.LITERAL and not isinstance(expr.data, str) else None


class Algebra:
    """Equal expressions that one `Algebra` has built are the same object."""

    def __init__(self) -> None:
        self._nodes: dict[tuple[Any, ...], Expr] = {}
        self._terms: dict[Expr, Terms] = {}
        self._factors: dict[Expr, tuple[Number, Factors]] = {}
        self.sizes: dict[Expr, int] = {}
        self.one = self.scalar(1)

    def node(self, op: Op, *args: Expr, data: Any = None) -> Expr:
        key = (op, args, data, type(data))
        if key not in self._nodes:
            made = self._nodes[key] = literal(data) if op is Op.LITERAL else Expr(op, args, data)
            self.sizes[made] = 1 if op is Op.NAMED else min(1 + sum(self.sizes[arg] for arg in args), 2**60)
        return self._nodes[key]

    def scalar(self, value: Scalar) -> Expr:
        return self.node(Op.LITERAL, data=tidy(value) if isinstance(value, Fraction) else value)

    def leaf(self, expr: Expr) -> Expr:
        """Takes in an expression from elsewhere, as one part."""
        self.sizes[expr] = 1
        return expr

    def arithmetic(self, op: Op, args: Sequence[Expr]) -> Expr | None:
        """One of the `ARITHMETIC` operations. None if it divides by the number 0."""
        if op is Op.NEG:
            return self.add([(args[0], -1)])
        parts = [(args[0], 1), (args[1], 1 if op in (Op.ADD, Op.MUL) else -1)]
        return self.add(parts) if op in (Op.ADD, Op.SUB) else self.multiply(parts)

    def terms(self, expr: Expr) -> Terms:
        """The expression as multiples of parts. The number alone is a multiple of `one`."""
        if expr in self._terms:
            return self._terms[expr]
        multiple, factors = self.factors(expr)
        return {self._product(1, factors): multiple} if multiple else {}

    def factors(self, expr: Expr) -> tuple[Number, Factors]:
        if (number := number_in(expr)) is not None:
            return +number, {}
        return self._factors.get(expr, (1, {expr: 1}))

    def add(self, parts: Iterable[tuple[Expr, Number]]) -> Expr:
        """The sum of these multiples."""
        parts = list(parts)
        collected = self._sum(self._collect(parts))
        opened = [(it, multiple * inner) for part, multiple in parts for it, inner in self._opened(part)]
        terms = self._collect(opened)
        # `(2·n + 31)/32` reads better than `n/16 + 0.96875`.
        if len(parts) == 1 and len(terms) > 1 and terms.get(self.one, 0).denominator > 1:
            return collected
        return min(collected, self._sum(terms), key=self.sizes.__getitem__)

    def multiply(self, parts: Iterable[tuple[Expr, int]]) -> Expr | None:
        """The product of these powers. None if it divides by the number 0."""
        multiple, factors = Fraction(1), Factors()
        for part, power in parts:
            number, own = self.factors(part)
            if not number and power < 0:
                return None
            multiple *= Fraction(number) ** power
            for factor, times in own.items():
                factors[factor] = factors.get(factor, 0) + times * power
        product = self._product(tidy(multiple), {factor: power for factor, power in factors.items() if power})
        return self.add([(product, 1)])

    def _opened(self, expr: Expr) -> Iterable[tuple[Expr, Number]]:
        """The terms, with a number that stands before a bracket multiplied into it."""
        for term, multiple in self.terms(expr).items():
            yield from ((inner, multiple * times) for inner, times in self._terms.get(term, {term: 1}).items())

    def _collect(self, parts: Iterable[tuple[Expr, Number]]) -> Terms:
        terms = Terms()
        for part, multiple in parts:
            for term, times in self.terms(part).items():
                terms[term] = terms.get(term, 0) + multiple * times
        return {term: tidy(multiple) for term, multiple in terms.items() if multiple}

    def _sum(self, terms: Terms) -> Expr:
        if len(terms) < 2:
            return next((self._scaled(term, multiple) for term, multiple in terms.items()), self.scalar(0))
        shared = {max(multiple, -multiple) for multiple in terms.values()}
        if len(shared) == 1 and (common := shared.pop()) != 1 and self.one not in terms:
            return self._scaled(self._sum({term: multiple // common for term, multiple in terms.items()}), common)
        first = next((term for term, multiple in terms.items() if multiple > 0), next(iter(terms)))
        total = self._scaled(first, terms[first])
        for term, multiple in terms.items():
            if term is not first:
                total = self.node(
                    Op.ADD if multiple > 0 else Op.SUB, total, self._scaled(term, max(multiple, -multiple))
                )
        if len(terms) <= MAX_PARTS:
            self._terms[total] = terms
        return total

    def _scaled(self, term: Expr, multiple: Number) -> Expr:
        number, factors = self.factors(term)
        return self._product(tidy(number * multiple), factors)

    def _product(self, multiple: Number, factors: Factors) -> Expr:
        if not multiple or not factors:
            return self.scalar(multiple)
        top, bottom = _split(multiple)
        above = [self._power(factor, power) for factor, power in factors.items() if power > 0]
        below = [self._power(factor, -power) for factor, power in factors.items() if power < 0]
        if top == -1 and above:
            above[0] = self.node(Op.NEG, above[0])
        elif top != 1 or not above:
            above.insert(0, self.scalar(top))
        if bottom != 1:
            below.insert(0, self.scalar(bottom))
        product = self.node(Op.DIV, self._chain(above), self._chain(below)) if below else self._chain(above)
        if len(factors) <= MAX_PARTS and all(abs(power) <= MAX_POWER for power in factors.values()):
            self._factors.setdefault(product, (multiple, factors))
        return product

    def _power(self, base: Expr, power: int) -> Expr:
        return base if power == 1 else self.node(Op.POW, base, self.scalar(power))

    def _chain(self, factors: list[Expr]) -> Expr:
        product = factors[0]
        for factor in factors[1:]:
            product = self.node(Op.MUL, product, factor)
        return product


def _split(multiple: Number) -> tuple[Number, int]:
    """The number to write above the line and the one below: `x/352` and `2·x/3`, but `1.75·x`."""
    spelled = spell(multiple)
    is_short = not spelled.denominator and len(spelled.digits.replace(".", "").strip("0")) <= MAX_FACTOR_DIGITS
    return (multiple, 1) if is_short and abs(multiple.numerator) != 1 else (multiple.numerator, multiple.denominator)
