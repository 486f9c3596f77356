"""A formula applied to figures, which can be tried quickly in floats and then stated as a sum.

Calculation(RATIO, (before, after)).explains(cell)    ->    the sum `190.00 / 38.00 = 5.00x`
"""

from __future__ import annotations

import operator
from collections.abc import Callable, Sequence
from functools import reduce
from itertools import product
from math import copysign, isclose
from typing import Any, NamedTuple

from checker.readers.prose.arithmetic.figures import Figure
from checker.readers.prose.statement import Form, Link, Operand, Statement
from checker.terms.expr import Expr

ROUNDED_FIGURES = "it may be calculated from figures with more digits"
_SHOWN_PARTS = 6
_SLIGHTLY, _AS_ROUNDING = 0.02, 0.2
_ODDS_IF_EXACT = 100
_FAR, _POINTS = 3, 25  # a change is far off if it is so as a factor and in percentage points


class Formula(NamedTuple):
    """`compute` takes floats or expressions alike. `text` has a place for each operand."""

    text: str
    compute: Callable[..., Any]


RATIO = Formula("{0} / {1}", operator.truediv)
DIFFERENCE = Formula("{0} − {1}", operator.sub)
PRODUCT = Formula("{0} × {1}", operator.mul)
RISE = Formula("({0} − {1}) / {1}", lambda new, old: (new - old) / old)
FALL = Formula("({1} − {0}) / {1}", lambda new, old: (old - new) / old)
SHARE = Formula("{0} / ({0} + {1})", lambda part, rest: part / (part + rest))
SUM = Formula("", lambda *parts: reduce(operator.add, parts))


class Calculation(NamedTuple):
    """If it `is_bare`, units and percent signs are ignored. If it `is_unsigned`, only its magnitude counts."""

    formula: Formula
    operands: Sequence[Figure]
    factor: int = 1
    is_bare: bool = False
    is_unsigned: bool = False

    @property
    def value(self) -> float | None:
        return self._at([it.number for it in self.operands])

    def explains(self, result: Figure, *, is_rounded: bool = False) -> bool:
        """Whether the result follows from some numbers that the operands may have been rounded from."""
        values = self._extremes(is_rounded=is_rounded)
        if not values or self.value is None:
            return False
        scale = 1 if self.is_bare else result.scale
        low, high = min(values) / scale, max(values) / scale
        return self.is_near(result, 0) or result.rounds(low, high) or (self.is_unsigned and result.rounds(-high, -low))

    def odds(self, result: Figure) -> float:
        """Against its coming as close to the result by chance. Coarse figures come close to much."""
        scale = 1 if self.is_bare else result.scale
        written, value = abs(result.number), abs(self.value or 0) / scale
        ends = [abs(it) / scale for it in self._extremes(is_rounded=False)]
        width = max(result.step, 2 * abs(value - written), max(ends, default=0) - min(ends, default=0))
        is_exact = isclose(value, written) and written not in (0, 1)
        return max(1, written / width, _ODDS_IF_EXACT * is_exact)

    def is_near(self, result: Figure, share: float) -> bool:
        """Whether the result is the value rounded, or is off by no more than this share."""
        value = (self.value or 0) / (1 if self.is_bare else result.scale)
        value = copysign(value, result.number) if self.is_unsigned else value
        return result.may_be(value, value) or isclose(value, result.number, rel_tol=share)

    def doubt(self, result: Figure) -> str:
        """Why a result that this does not explain is no evidence of a slip. Nobody wrote the calculation down."""
        if self.is_near(result, _SLIGHTLY):
            return "is off by less than 2%, so may rest on figures that the page does not show"
        is_measured = self.formula not in (SUM, DIFFERENCE) and any(it.unit for it in self.operands)
        if is_measured and self.is_near(result, _AS_ROUNDING) and self.explains(result, is_rounded=True):
            return "is right only if the measurements that it rests on are rounded"
        value = (self.value or 0) / (1 if self.is_bare else result.scale)
        if self.formula in (RATIO, SHARE) or not value:
            return ""
        is_opposed = not self.is_unsigned and (value < 0) != (result.number < 0)
        is_far = not 1 / _FAR < abs(result.number / value) < _FAR and abs(abs(value) - abs(result.number)) > _POINTS
        is_other = (is_opposed and not isclose(-value, result.number, rel_tol=0.1)) or (result.mark == "%" and is_far)
        return "is so far from holding that it may compare other figures" * is_other

    def in_binary(self) -> Calculation:
        return self._replace(operands=[it.in_binary() for it in self.operands])

    def stating(self, result: Figure, basis: str, caveat: str = "") -> Statement:
        """The sum that says that the result is this calculation."""
        is_flipped = self.is_unsigned and ((self.value or 0) < 0) != (result.number < 0)
        if is_flipped and self.formula in (DIFFERENCE, RISE, FALL):
            opposite = {RISE: FALL, FALL: RISE}.get(self.formula)
            other = self._replace(formula=opposite) if opposite else self._replace(operands=self.operands[::-1])
            return other._replace(is_unsigned=False).stating(result, basis, caveat)
        text = self._text()
        expr: Expr = self.formula.compute(*(it.expr(bare=self.is_bare) for it in self.operands))
        if self.factor != 1:
            expr, text = expr * self.factor, f"({text}) × {self.factor}"
        if is_flipped:
            expr, text = -expr, f"−({text})"
        at, relation = result.locate(), "≈" if result.is_rough else "="
        link = Link(relation, Operand(result.text, at, (result.expr(bare=self.is_bare, at=at),)))
        head = Operand(text, at, (expr,))
        return Statement(Form.SUM, at, f"{text} = {result.text}", "", head, (link,), caveat=caveat, basis=basis)

    def _extremes(self, *, is_rounded: bool) -> list[float]:
        """Its values with each operand at either end of what it may have been rounded from."""
        slacks = [it.slack(is_rounded=is_rounded) for it in self.operands]
        ends = [(it.number - slack, it.number + slack) for it, slack in zip(self.operands, slacks, strict=True)]
        corners = zip(*ends, strict=True) if self.formula is SUM else product(*ends)
        return [value for corner in corners if (value := self._at(corner)) is not None]

    def _at(self, numbers: Sequence[float]) -> float | None:
        if not self.is_bare:
            numbers = [number * it.scale for number, it in zip(numbers, self.operands, strict=True)]
        try:
            return float(self.formula.compute(*numbers) * self.factor)
        except ZeroDivisionError:
            return None

    def _text(self) -> str:
        texts = [it.text for it in self.operands]
        if self.formula is not SUM:
            return self.formula.text.format(*texts)
        return " + ".join(texts if len(texts) <= _SHOWN_PARTS else [*texts[:2], "…", texts[-1]])
