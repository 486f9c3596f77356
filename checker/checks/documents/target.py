"""The value of a statement's left side, and the units in which the other sides may be compared with it.

If `t` is declared in microseconds, `t = 5`, `t = 5 us` and `t = 0.005 ms` all say the same.
"""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass
from fractions import Fraction

from checker.checks.documents.numbers import (
    Window,
    over_bare_numbers,
    units_in,
    windows,
    without_units,
    written_number,
)
from checker.design.declarations import Name
from checker.design.model import Valuation
from checker.notation.units import BYTES, FLOPS, NUMBER, SECONDS, times
from checker.terms.expr import Expr, Op, bare, measured
from checker.terms.unit import Unit
from checker.terms.walk import postorder


def lone_name(expr: Expr) -> str:
    """The name, if the expression is nothing more."""
    node = expr.args[0] if expr.op is Op.MEASURED else expr
    return node.data if node.op is Op.REF else ""


def _is_scaled(expr: Expr) -> bool:
    return any(node.op is Op.MEASURED and node.data.scale != 1 for node in postorder(expr))


@dataclass(frozen=True)
class Target:
    """The value of a statement's head.

    For a name, `value` is its bare number. For a formula it is the physical value, and `plain` is over bare numbers.
    """

    value: Expr
    plain: Expr
    declared: Name | None = None

    @property
    def unit(self) -> Unit | None:
        return self.declared.unit if self.declared else None

    def in_unit(self, physical: Expr) -> Expr:
        return bare(physical, self.unit) if self.unit and self.unit.scale != 1 else physical

    def pairs(self, expr: Expr, remark: Unit | None, scope: Valuation) -> list[tuple[Expr, Expr]]:
        """A formula's value and what it should equal: between physical values, and between bare numbers."""
        if expr.op is Op.MEASURED and not lone_name(expr):
            # The whole formula's unit. If that is the name's own, it may also be just a reminder.
            pairs = self.pairs(expr.args[0], expr.data, scope)
            return pairs if expr.data.scale == (self.unit.scale if self.unit else 1) else pairs[-1:]
        physical = scope.resolve(expr)
        if physical is None:
            return []
        found = [(self.in_unit(physical), self.value)]
        needs_other = _is_scaled(expr) or found[0][0] is not physical or self.plain is not self.value
        plain = scope.resolve(over_bare_numbers(expr)) or physical if needs_other or remark else physical
        # Bare numbers are in the rule file's unit, so they say nothing for a formula that names another.
        unit = self.unit
        is_relabelled = remark and unit and remark.dimension == unit.dimension and unit.scale not in (1, remark.scale)
        if needs_other and not (self._fixes_unit(expr) or is_relabelled):
            found.append((plain, self.plain))
        if remark:
            found.append((self.in_unit(measured(plain, remark)), self.value))
        return found

    def needs_conversion(self, expr: Expr, remark: Unit) -> bool:
        """Whether a formula over base units is said to give another unit than the name's, as KiB for bytes."""
        unit = self.unit
        is_other = unit is not None and unit.dimension == remark.dimension and unit.scale == 1 != remark.scale
        return is_other and not _is_scaled(expr)

    def _fixes_unit(self, expr: Expr) -> bool:
        """Whether the written unit must be taken as it is: `5 s` is never 5 in some other unit of time."""
        unit = self.unit
        return unit is not None and unit.scale != 1 and any(it.dimension == unit.dimension for it in units_in(expr))

    def windows(self, expr: Expr, *, rough: bool, is_constant: bool, in_percent: bool) -> Iterator[tuple[Window, Expr]]:
        """Each range of values for which these numbers are right, and what must lie in it.

        A name that may be `in_percent` can hold `85%` as 85.
        """
        scale = self.unit.scale if self.unit else Fraction(1)
        number, has_units = written_number(expr), bool(units_in(expr))
        for window in windows(expr, rough=rough, is_constant=is_constant):
            if has_units or not number or not self.declared:
                yield window.scaled(1 / scale), self.value
            if not has_units or not (number or self._fixes_unit(expr)):
                yield window, self.plain
            if in_percent and number and (number.spelling or "").endswith("%"):
                yield window.scaled(100), self.plain
        # With no dimension declared, `timeout = 500 ms` may be what a bare 500 means.
        if has_units and self.declared and self.declared.dimension in (None, NUMBER) and not self._multiplies(expr):
            yield from ((it, self.plain) for it in windows(without_units(expr), rough=rough, is_constant=is_constant))

    def _multiplies(self, expr: Expr) -> bool:
        """The `k` of `32k` is part of the number, unless the name counts thousands, as `context_k` does."""
        name = self.declared.name.lower() if self.declared else ""
        return any(
            it.dimension == NUMBER and it.spelling in ("k", "K", "M") and not name.endswith(f"_{it.spelling.lower()}")
            for it in units_in(expr)
        )

    def clashes_with(self, expr: Expr) -> Unit | None:
        """The unit of a lone number, if the name has another dimension."""
        dimension = self.declared.dimension if self.declared else None
        unit = next(iter(units_in(expr)), None)
        if unit is None or not written_number(expr) or dimension is None or NUMBER in (dimension, unit.dimension):
            return None
        # `TFLOPs` and `TFLOPS` are used for each other, and an inferred dimension may lack what is only counted.
        alike = (
            [dimension, times(dimension, SECONDS), times(dimension, SECONDS, -1)] if dimension.flops else [dimension]
        )
        if self.unit is None:
            alike += [times(dimension, counted, power) for counted in (BYTES, FLOPS) for power in (1, -1)]
        return None if unit.dimension in alike else unit
