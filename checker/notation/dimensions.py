"""Infers an expression's dimension, and raises `DimensionError` where two differ, as when bytes are added to seconds.

measure = infer(expr, lambda name: Measure.of(design.names[name].dimension))
"""

from __future__ import annotations

from collections.abc import Callable
from fractions import Fraction
from functools import reduce
from typing import NamedTuple

from checker.notation.operands import is_numeric
from checker.notation.units import BYTES, NUMBER, times
from checker.terms.evaluate import Evaluator
from checker.terms.expr import Expr, Op
from checker.terms.unit import Dimension
from checker.terms.walk import postorder


class Measure(NamedTuple):
    """What is known of a dimension.

    `slack` is how many of its bytes may have cancelled: `ceil(size / 4096)` is a size, or a count of pages.
    `free` says that it may stand beside anything, as 0 may, and a name of which only code knows the meaning.
    """

    dimension: Dimension = NUMBER
    slack: int = 0
    free: bool = False

    @staticmethod
    def of(dimension: Dimension | None) -> Measure:
        return Measure(dimension or NUMBER)

    @property
    def own(self) -> Dimension | None:
        """None for a plain number."""
        return None if self.dimension == NUMBER else self.dimension

    @property
    def may_be_plain(self) -> bool:
        return NUMBER in self.readings()

    def readings(self) -> list[Dimension]:
        """The dimensions that it may have, the likeliest first. A plain number may count bytes."""
        possible = [times(self.dimension, BYTES, -cancelled) for cancelled in range(min(self.slack, _MAX_SLACK) + 1)]
        return [*possible, BYTES] if NUMBER in possible else possible


FREE = Measure(free=True)
_MAX_SLACK = 8


class DimensionError(Exception):
    """`node` is the operation in which the two meet."""

    def __init__(self, node: Expr, left: Dimension, right: Dimension) -> None:
        super().__init__(node, left, right)
        self.node = node
        self.left = left
        self.right = right


def infer(expr: Expr, measure_of: Callable[[str], Measure]) -> Measure:
    """`measure_of` gives the measure of a name that has no unit of its own."""
    known: dict[Expr, Measure] = {}
    for node in postorder(expr):
        args = [known[arg] for arg in node.args]
        known[node] = measure_of(node.data) if node.op is Op.REF else _measure(node, args)
    return known[expr]


def meet(node: Expr, *measures: Measure) -> Measure:
    """The measure of values that are added, compared or chosen between."""

    def both(left: Measure, right: Measure) -> Measure:
        if left.free or right.free:
            return max(left, right, key=lambda it: (it.own is not None, not it.free))
        shared = [dimension for dimension in left.readings() if dimension in right.readings()]
        if not shared:
            raise DimensionError(node, left.dimension, right.dimension)
        if left == right:
            return left
        sizes = [dimension.bytes for dimension in shared]
        return Measure(max(shared), max(sizes) - min(sizes))

    return reduce(both, measures)


_ALIKE = frozenset({Op.ADD, Op.SUB, Op.MIN, Op.MAX, Op.MOD, Op.ALIGN_UP, Op.ALIGN_DOWN})
_AS_FIRST = frozenset({Op.NEG, Op.ABS, Op.SUM, Op.GUARD, Op.NAMED, Op.SHIFT_LEFT})
_OF_NUMBERS = frozenset({Op.EXP, Op.SIN, Op.COS})


def _measure(node: Expr, args: list[Measure]) -> Measure:
    op = node.op
    if op is Op.LITERAL:
        return FREE if node.data == 0 else Measure()
    if op is Op.MEASURED:
        if node.args[0].op is Op.REF:
            return Measure(node.data.dimension)
        return Measure(times(args[0].dimension, node.data.dimension))
    if op in _ALIKE:
        return meet(node, *args)
    if op.is_rounding:
        return _rounded(args[0], node.args[0])
    if op is Op.ITE:
        return meet(node, *args[1:])
    if op in (Op.MUL, Op.DIV, Op.FLOOR_DIV, Op.SHIFT_RIGHT):
        return _product(node, *args)
    if op is Op.POW or op is Op.SQRT:
        meet(node, *args[1:], Measure())
        return _power(args[0], Fraction(1, 2) if op is Op.SQRT else _fixed(node.args[1]))
    if op.is_comparison:
        meet(node, *args)
    elif op in _OF_NUMBERS:
        meet(node, args[0], Measure())
    return args[0] if op in _AS_FIRST else Measure()


def _product(node: Expr, left: Measure, right: Measure) -> Measure:
    if node.op is Op.MUL:
        return Measure(times(left.dimension, right.dimension), left.slack + right.slack, left.free or right.free)
    dimension = times(left.dimension, right.dimension, -1)
    if right.slack:
        return Measure(dimension, free=True)
    quotient = Measure(dimension, left.slack, left.free or right.free)
    return quotient if node.op is Op.DIV else _rounded(quotient, node)


def _rounded(measure: Measure, quotient: Expr) -> Measure:
    """A size that is divided by a bare number and rounded may be a count: the divisor was a size too."""
    divides = quotient.op in (Op.DIV, Op.FLOOR_DIV, Op.SHIFT_RIGHT)
    return measure._replace(slack=1) if divides and measure.dimension == BYTES else measure


def _fixed(exponent: Expr) -> object:
    return Evaluator({}).get(exponent) if is_numeric(exponent) else None


def _power(base: Measure, exponent: object) -> Measure:
    if base.own is None:
        return base
    if isinstance(exponent, (int, Fraction)):
        powers = [power * exponent for power in base.dimension]
        if all(power.denominator == 1 for power in powers):
            return Measure(Dimension(*map(int, powers)), free=base.free or base.slack > 0)
    # The root of a size, such as the side of a tile, is a plain number.
    return Measure(NUMBER if base.dimension == BYTES else base.dimension, free=True)
