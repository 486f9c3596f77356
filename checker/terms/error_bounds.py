"""How far floats can be from exact arithmetic, and whether that can change a decision.

A decision such as a floor changes only where its operand crosses a boundary, here a whole number. Two things are asked:

- Off the boundary, is the error smaller than the way to it? For integers `a` and `b`, `a / b` is at least `1 / b` from
  a whole number that it does not equal, and its error is below `a / b / 2^53`. So the answer is yes while `a <= 2^53`.
- On the boundary, is the float exact? One rounding of a whole number is. `50 * 1.1` is two roundings, and is not.
"""

from __future__ import annotations

import math
from collections.abc import Callable
from dataclasses import replace
from fractions import Fraction
from functools import reduce
from typing import NamedTuple

from checker.terms.estimates import (
    Estimate,
    after_operation,
    after_rounding,
    after_summing,
    scaled,
    tightened,
    unbounded,
    weighted_error,
)
from checker.terms.expr import Expr, ExpressionError, Op, apply
from checker.terms.interval import Interval
from checker.terms.normal.choice import as_number
from checker.terms.normal.lower import lower
from checker.terms.normal.term import Term, TermKind
from checker.terms.ratios import HUGE, Ratio, common_measure, odd_part
from checker.terms.walk import operands, postorder

_HARMLESS_SLIP = {Op.FLOOR: {1}, Op.FLOOR_DIV: {1}, Op.CEIL: {-1}}


class Safety(NamedTuple):
    """Conditions under which a decision in floats equals the `exact` one. `boundary` holds on its boundaries."""

    exact: Expr
    boundary: Expr
    off_boundary: bool
    on_boundary: bool

    @property
    def everywhere(self) -> bool:
        return self.off_boundary and self.on_boundary


class ErrorBounds:
    """Estimates expressions that hold `Op.ROUNDED`, and remembers each node.

    `form` gives the normal form from which ranges are taken, and `narrowed` may give a smaller range of an integer.
    """

    def __init__(
        self,
        form: Callable[[Expr], Term] = lower,
        narrowed: Callable[[Expr, Interval], Interval] = lambda _, span: span,
    ) -> None:
        self._form = form
        self._narrowed = narrowed
        self._rounds: dict[Expr, bool] = {}
        self._estimates: dict[Expr, Estimate] = {}

    def rounds(self, expr: Expr) -> bool:
        """Whether the value can carry a rounding error. The result of a decision, such as a floor, carries none."""
        known = self._rounds
        for node in postorder(expr, children=lambda it: () if it in known else _amounts(it)):
            if node not in known:
                known[node] = node.op is Op.ROUNDED or any(known[arg] for arg in _amounts(node))
        return known[expr]

    def safety(self, decision: Expr) -> Safety:
        parts = [self.estimate(arg) for arg in decision.args]
        exact = decision.with_args(tuple(part.exact for part in parts))
        if decision.op.is_comparison:
            return Safety(exact, apply(Op.EQ, *exact.args), *_comparison_safety(*parts))
        value = self.estimate(decision.args[0] / decision.args[1]) if decision.args[1:] else parts[0]
        steps = 2 if decision.op is Op.ROUND else 1
        edge = value.exact + Fraction(1, 2) if decision.op is Op.ROUND else value.exact
        is_clear = value.absolute < value.distance_to_multiples(steps) or (
            value.clearance is None and weighted_error(value) * value.ratio.scale.denominator * steps < 1
        )
        is_floor = decision.op is Op.TRUNC and value.span.low >= 0
        on_boundary = value.slips <= _HARMLESS_SLIP.get(Op.FLOOR if is_floor else decision.op, set())
        return Safety(exact, apply(Op.EQ, apply(Op.FLOOR, edge), edge), is_clear or value.is_exact, on_boundary)

    def estimate(self, expr: Expr) -> Estimate:
        known = self._estimates
        for node in postorder(expr, children=lambda it: () if it in known else self._parts(it)):
            if node not in known:
                known[node] = self._estimate(node, [known[arg] for arg in self._parts(node)])
        return known[expr]

    def _parts(self, node: Expr) -> tuple[Expr, ...]:
        term = None if self.rounds(node) else self._term(node)
        return () if term and (term.integer or term.is_constant) else _amounts(node)

    def _term(self, expr: Expr) -> Term | None:
        try:
            return as_number(self._form(expr))
        except ExpressionError:
            return None

    def _estimate(self, node: Expr, parts: list[Estimate]) -> Estimate:
        if node.op is Op.ROUNDED:
            return after_rounding(parts[0], node.data)
        inner = dict(zip(self._parts(node), parts, strict=True))
        exact = node.with_args(tuple(inner[arg].exact if arg in inner else arg for arg in node.args))
        term = self._term(exact)
        plain = Estimate(exact, term.range if term else Interval(-math.inf, math.inf))
        if not parts:
            return self._leaf(plain, term) if term else plain
        if node.op is Op.SUM:
            count = self._term(node.args[3] - node.args[2] + 1)
            result = after_summing(plain, parts[0], count.range.high if count else math.inf)
        else:
            result = after_operation(node.op, plain, parts)
        if result is None:
            return plain if all(part.is_exact for part in parts) else unbounded(plain)
        return tightened(result)

    def _leaf(self, plain: Estimate, term: Term) -> Estimate:
        if term.is_constant:
            return replace(plain, ratio=Ratio.of(term.constant))
        if term.kind is TermKind.VARIABLE and term.data.domain.values:
            return replace(plain, ratio=reduce(Ratio.__or__, map(Ratio.of, term.data.domain.values)))
        if not all(part.integer for part in term.parts):
            return plain
        plain = replace(plain, span=self._narrowed(plain.exact, plain.span))
        scale = common_measure(term.constant, *term.parts.values())
        top = HUGE if plain.size >= HUGE else min(max(math.ceil(plain.size / scale), 1), HUGE)
        odd_top = top
        if not term.constant and len(term.parts) == 1:
            factors = next(iter(term.parts)).factors
            odd_top = min(top, math.prod(_odd_bound(base) ** power for base, power in factors.items()))
        return replace(plain, ratio=Ratio(scale, top, 1, odd_top, 1))


def _amounts(node: Expr) -> tuple[Expr, ...]:
    """The operands whose errors pass into the result."""
    if node.op.is_decision or node.op.is_connective or node.op is Op.LOOP:
        return ()
    if node.op is Op.SUM or node.op is Op.ROUNDED:
        return node.args[:1]
    return node.args[1:] if node.op is Op.ITE else operands(node)


def _odd_bound(atom: Term) -> int:
    """An upper bound on the integer's odd part, which is what is left without its factors of two."""

    def arms(node: Term) -> tuple[Term, ...]:
        return (
            node.args[1:]
            if node.kind is TermKind.ITE
            else node.args
            if node.kind in (TermKind.MIN, TermKind.MAX)
            else ()
        )

    def bound(node: Term) -> int:
        if not node.integer:
            return HUGE
        if node.is_constant:
            return odd_part(int(node.constant))
        if node.kind is TermKind.VARIABLE and node.data.domain.values:
            return max(map(odd_part, node.data.domain.values))
        if node.kind is TermKind.POWER and node.args[0].is_constant and odd_part(int(node.args[0].constant)) == 1:
            return 1
        return int(min(abs(node.range).high, HUGE))

    return max(1, *(bound(node) for node in postorder(atom, children=arms) if not arms(node)))


def _comparison_safety(one: Estimate, other: Estimate) -> tuple[bool, bool]:
    """Whether floats compare as their exact values do where those differ, and where they are equal."""
    if one.is_exact and other.is_exact:
        return True, True
    sides = ((one, other), (other, one))
    if any(it.is_exact and not it.size and rest.relative < 1 for it, rest in sides):
        return True, True
    on_boundary = bool(one.rounded_once and one.rounded_once == other.rounded_once) or any(
        it.is_exact_fraction and it.ratio.is_dyadic and not rest.slips for it, rest in sides
    )
    if one.clearance and other.clearance:
        return False, on_boundary
    # An error matters only where the two are about as large as each other.
    size = HUGE if max(one.relative, other.relative) > Fraction(1, 4) else 2 * min(one.size, other.size)
    error = sum(min(it.absolute, scaled(it.relative, size)) for it in (one, other))
    rough, fraction = (one, other) if one.clearance else (other, one)
    if fraction.ratio.bottom < HUGE and error < rough.distance_to_multiples(fraction.ratio.denominator):
        return True, on_boundary
    is_rational = not rough.clearance and one.ratio.is_bounded and other.ratio.is_bounded
    weighted = sum(weighted_error(it) * it.ratio.scale.denominator * rest.ratio.denominator for it, rest in sides)
    return is_rational and weighted < 1, on_boundary
