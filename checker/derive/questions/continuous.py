"""Finds formulas for the least value of a smoothed expression, with the varied inputs taken as real numbers.

For `a/x + b·x` that is `x = sqrt(a/b)`. The least value is where the slope is 0, where two arms meet, where a condition
stops holding, or at an end of the range. SymPy solves each of those equations for one input after another. The roots
are then tried at sampled values of the other inputs, and those that win there are kept. They are confirmed if no point
of a grid does better.
"""

from __future__ import annotations

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from enum import StrEnum
from fractions import Fraction
from itertools import product
from typing import Any, NamedTuple

import sympy

from checker.derive.conditions import conjuncts
from checker.derive.questions.points import nearest, number_at, spread
from checker.derive.questions.smoothing import arm_at, is_rounded, smoothed
from checker.derive.simplify import Simplifier
from checker.derive.symbolic import Atoms, NoAnswer, bounded, factorings
from checker.terms.conditions import met_at
from checker.terms.domain import Domain, Point
from checker.terms.expr import Expr, Op, all_of, apply
from checker.terms.facts import Sort, sort_of
from checker.terms.walk import postorder, rewrite

MAX_UNKNOWNS = 3
MAX_PIECES = 6
MAX_ROOTS = 150
_GRID = 48
_CALLS_TO_SOLVE = 300_000
_BESIDE = Fraction(1, 10**10)
_TOLERANCE = Fraction(1, 10**6)


class Reason(StrEnum):
    """Why a point can be the best, from the most telling to the least."""

    SLOPE = "where the slope is 0"
    KINK = "where two arms meet"
    LIMIT = "at the limit of the condition"
    END = "at an end of the range"


@dataclass(frozen=True)
class Candidate:
    """`value` is the smoothed value there, unless that has several formulas."""

    point: Mapping[str, Expr]
    value: Expr | None
    reasons: tuple[Reason, ...]


class Relaxation(NamedTuple):
    """The best allowed candidate is the optimum. That held at `agreed` samples, and failed at `missed`."""

    candidates: list[Candidate]
    agreed: int
    missed: int

    @property
    def is_confirmed(self) -> bool:
        return self.agreed > 0 and not self.missed


class _Surface(NamedTuple):
    """The points at which `form` is 0."""

    form: Any
    reason: Reason


class _Root(NamedTuple):
    point: tuple[Any, ...]
    reasons: tuple[Reason, ...]


class Relaxed:
    """`objective` and `feasible` are simplified. `domains` has the closed range of each varied input's node."""

    def __init__(self, simplify: Simplifier, objective: Expr, feasible: Expr, domains: Mapping[Expr, Domain]) -> None:
        self._simplify = simplify
        self._atoms = Atoms(simplify, domains)
        self._ranges = {node.data.name: _hull(it) for node, it in domains.items()}
        self._nodes = list(domains)
        self._objective = smoothed(objective, simplify, self._atoms.varies)
        kept = [it for it in conjuncts(feasible) if self._atoms.varies(it) and not self._tests_a_remainder(it)]
        self._limits = smoothed(all_of(*kept), simplify, self._atoms.varies)
        self._feasible = rewrite(self._limits, finish=lambda _, it: _nearly(it) if self._is_equation(it) else it)
        self._roots: dict[tuple[Expr, ...], list[_Root]] = {}
        self._exprs: dict[Any, Expr | None] = {}

    def solve(self, samples: Sequence[Point]) -> Relaxation:
        """Each sample sets the other inputs, and has an allowed value of the varied ones."""
        if len(self._nodes) > MAX_UNKNOWNS:
            raise NoAnswer(f"formulas are found for at most {MAX_UNKNOWNS} inputs at once")
        gridded = [self._on_a_grid(sample) for sample in samples]
        for _, point in gridded:
            self._add_roots(point)
        roots = {it.point: it for each in reversed(self._roots.values()) for it in each}.values()
        ordered = sorted(roots, key=lambda it: sorted(map(list(Reason).index, it.reasons), reverse=True))
        winners: dict[_Root, set[Expr]] = {}
        agreed = missed = 0
        for least, sample in gridded:
            tried = [(found, root) for root in ordered if (found := self._near(root, sample))]
            if least is None and not tried:
                continue
            best = min((value for (value, _), _ in tried), default=None)
            if best is None or (least is not None and not _at_most(best, least)):
                missed += 1
                continue
            agreed += least is not None
            ties = [(point, root) for (value, point), root in tried if _at_most(value, best)]
            point, root = next((it for it in ties if it[1] in winners), ties[0])
            winners.setdefault(root, set()).add(self._arm(point)[0])
        if not winners or missed > agreed:
            raise NoAnswer("SymPy finds no formula for it")
        return Relaxation([self._candidate(it, winners[it]) for it in ordered if it in winners], agreed, missed)

    def _tests_a_remainder(self, condition: Expr) -> bool:
        parts = postorder(condition) if condition.op.is_equality else ()
        return any(is_rounded(it) and self._atoms.varies(it) for it in parts)

    def _is_equation(self, node: Expr) -> bool:
        return node.op is Op.EQ and self._atoms.varies(node) and sort_of(node.args[0]) is Sort.NUMBER

    def _value(self, point: Point) -> Fraction | None:
        return number_at(self._objective, point) if met_at(self._feasible, point) else None

    def _best_of(self, sample: Point, axes: Sequence[Sequence[Any]]) -> tuple[Fraction, Point] | None:
        points = (sample | dict(zip(self._ranges, values, strict=True)) for values in product(*axes))
        found = [(value, point) for point in points if (value := self._value(point)) is not None]
        return min(found, key=lambda it: it[0], default=None)

    def _on_a_grid(self, sample: Point) -> tuple[Fraction | None, Point]:
        count = max(6, round(_GRID ** (1.25 / len(self._ranges)))) if len(self._ranges) > 1 else _GRID
        axes = [[*spread(it, count), sample[name]] for name, it in self._ranges.items()]
        return self._best_of(sample, axes) or (None, sample)

    def _near(self, root: _Root, sample: Point) -> tuple[Fraction, Point] | None:
        """The best value just around a root. On a boundary, it may be allowed or small on only one side."""
        axes = []
        for form, domain in zip(root.point, self._ranges.values(), strict=True):
            value = number_at(expr, sample) if (expr := self._expr(form)) else None
            if value is None or not _at_most(abs(nearest(domain, value) - value), abs(value) * _BESIDE):
                return None
            value = Fraction(float(value)) if value.denominator > 1 / _BESIDE else value
            axes.append({nearest(domain, value + side * _BESIDE * (abs(value) or 1)) for side in (-1, 0, 1)})
        return self._best_of(sample, [sorted(it) for it in axes])

    def _expr(self, form: Any) -> Expr | None:
        if form not in self._exprs:
            try:
                self._exprs[form] = bounded(
                    lambda: self._atoms.shortest(*factorings(form), sympy.expand(form)), _CALLS_TO_SOLVE
                )
            except NoAnswer:
                self._exprs[form] = None
        return self._exprs[form]

    def _arm(self, point: Point) -> tuple[Expr, list[Expr]]:
        return arm_at(self._objective, point, self._simplify, self._atoms.varies)

    def _add_roots(self, point: Point) -> None:
        """Those of the piece that holds the point."""
        arm, tests = self._arm(point)
        limits = [arm_at(it, point, self._simplify, self._atoms.varies)[0] for it in self._differences([self._limits])]
        kinks = self._differences(tests)
        key = (arm, *kinks, *limits)
        if key in self._roots or len(self._roots) == MAX_PIECES:
            return
        form = bounded(lambda: self._atoms.form(arm))
        surfaces = [*self._surfaces(kinks, Reason.KINK), *self._surfaces(limits, Reason.LIMIT)]
        symbols = [self._atoms.symbol(it) for it in self._nodes]
        for symbol, domain in zip(symbols, self._ranges.values(), strict=True):
            surfaces += [_Surface(symbol - sympy.Rational(end), Reason.END) for end in (domain.low, domain.high)]
        self._roots[key] = []
        for root in _roots(form, symbols, surfaces):
            if len(self._roots[key]) == MAX_ROOTS:
                break
            self._roots[key].append(root)

    def _differences(self, conditions: Sequence[Expr]) -> list[Expr]:
        nodes = postorder(*conditions, children=lambda it: it.args if it.op.is_connective else ())
        compared = (it for it in nodes if it.op.is_comparison and self._atoms.varies(it))
        return [self._simplify(it.args[0] - it.args[1]) for it in compared if sort_of(it.args[0]) is Sort.NUMBER]

    def _surfaces(self, differences: Sequence[Expr], reason: Reason) -> Iterator[_Surface]:
        for difference in differences:
            try:
                yield _Surface(bounded(lambda it=difference: self._atoms.form(it)), reason)  # type: ignore[misc]
            except NoAnswer:
                continue

    def _candidate(self, root: _Root, arms: set[Expr]) -> Candidate:
        point = {name: expr for name, form in zip(self._ranges, root.point, strict=True) if (expr := self._expr(form))}
        placed = dict(zip(map(self._atoms.symbol, self._nodes), root.point, strict=True))
        try:
            values = {bounded(lambda it=arm: self._atoms.form(it).xreplace(placed)) for arm in arms}  # type: ignore[misc]
        except NoAnswer:
            values = set()
        value = self._expr(values.pop()) if len(values) == 1 else None
        is_plain = value and all(it.op is not Op.ITE for it in postorder(value))
        return Candidate(point, value if is_plain else None, tuple(dict.fromkeys(root.reasons)))


def _roots(form: Any, symbols: Sequence[Any], surfaces: Sequence[_Surface]) -> Iterator[_Root]:
    """For given values of the others, the first symbol is best where the slope is 0 or on a surface."""
    if not symbols:
        yield _Root((), ())
        return
    first, *rest = symbols
    for surface in (_Surface(sympy.diff(form, first), Reason.SLOPE), *surfaces):
        for value in _solved(surface.form, first):
            placed = {first: value}
            others = [it._replace(form=it.form.xreplace(placed)) for it in surfaces if it is not surface]
            for later in _roots(form.xreplace(placed), rest, others):
                known = dict(zip(rest, later.point, strict=True))
                yield _Root((value.xreplace(known), *later.point), (surface.reason, *later.reasons))


def _solved(form: Any, symbol: Any) -> list[Any]:
    if not form.has(symbol):
        return []

    def work() -> list[Any]:
        # With no assumptions on it, SymPy drops no root for a sign that it cannot tell.
        free = sympy.Symbol(
            "unknown", **{"positive" if symbol.is_positive and not _is_linear(form, symbol) else "real": True}
        )
        equation = sympy.together(form.xreplace({symbol: free})).as_numer_denom()[0]
        found = sympy.solve(equation, free, check=False, simplify=False, cubics=False, quartics=False)
        return [it for it in found if not it.has(sympy.I)]

    try:
        return bounded(work, _CALLS_TO_SOLVE)
    except NoAnswer:
        return []


def _is_linear(form: Any, symbol: Any) -> bool:
    return not sympy.diff(form, symbol).has(symbol)


def _hull(domain: Domain) -> Domain:
    values = [it for it in domain.values or () if not isinstance(it, str)]
    return Domain(min(values), max(values), None) if values else Domain(domain.low, domain.high, None)


def _nearly(equation: Expr) -> Expr:
    left, right = equation.args
    return apply(Op.LE, apply(Op.ABS, left - right), (apply(Op.ABS, left) + apply(Op.ABS, right)) * _BESIDE * 10)


def _at_most(value: Fraction, limit: Fraction) -> bool:
    return value <= limit + _TOLERANCE * max(abs(value), abs(limit))
