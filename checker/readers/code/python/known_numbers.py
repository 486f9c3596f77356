"""Tell which numbers are computed from literals alone, and keep their formulas short.

A model of many small objects adds up thousands of known terms. Every later check would walk that sum, so a long one is
replaced by its value. A short one stays as it is written, since findings point into it.
"""

from __future__ import annotations

from contextlib import suppress
from fractions import Fraction

from checker.readers.code.floats import Floats
from checker.terms.evaluate import evaluate
from checker.terms.expr import Expr, ExpressionError, Op, literal
from checker.terms.values import NoValue, Undecidable
from checker.terms.walk import postorder

MAX_DEPTH = 400  # operations and assignments, one on top of the other


class KnownNumbers:
    def __init__(self, floats: Floats) -> None:
        self._floats = floats
        self._depths: dict[Expr, int] = {}  # 0 for what is not known, and -1 for what is known but not rational

    def __contains__(self, number: Expr) -> bool:
        return bool(self._depth(number))

    def shortened(self, number: Expr, *, is_float: bool) -> Expr:
        """The number, or its value if it is known, rational and deep."""
        if self._depth(number) <= MAX_DEPTH:
            return number
        with suppress(NoValue, Undecidable, ExpressionError):
            if isinstance(value := evaluate(number, {}), int | Fraction):
                exact = literal(value, number.at)
                return self._floats.abridged(number, exact) if is_float else exact
        self._depths[number] = -1
        return number

    def _depth(self, number: Expr) -> int:
        depths = self._depths
        if (found := depths.get(number)) is not None:
            return found
        is_shallow = all(it in depths for it in number.args)
        for node in [number] if is_shallow else postorder(number, children=lambda it: () if it in depths else it.args):
            if node not in depths:
                inner = [depths[it] for it in node.args]
                if not inner:
                    depths[node] = int(node.op is Op.LITERAL)
                else:
                    depths[node] = 0 if 0 in inner else -1 if -1 in inner else 1 + max(inner)
        return depths[number]
