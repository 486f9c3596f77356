"""Answers `--sensitivity`: by how many percent a name moves for 1% of each input and constant.

That is `x/f · ∂f/∂x`, taken on the arms that the exact values choose, with rounding smoothed. For `f = a + b·x` it is
`b·x/f`. Each is confirmed against a difference quotient in exact arithmetic.
"""

from __future__ import annotations

from dataclasses import dataclass, replace
from fractions import Fraction

import sympy

from checker.derive.conditions import Shortener, chained
from checker.derive.labels import label_parts
from checker.derive.overflow import without_overflow
from checker.derive.physical import Physical
from checker.derive.questions.asked import require_number, require_value
from checker.derive.questions.points import nearest, number_at, typical_points
from checker.derive.questions.smoothing import arm_at, is_rounded, smoothed
from checker.derive.regimes import Region, Splitter
from checker.derive.simplify import Simplifier
from checker.derive.subject import Subject
from checker.derive.symbolic import Atoms, NoAnswer, bounded, factorings
from checker.design.declarations import Role
from checker.terms.conditions import met_at
from checker.terms.domain import Domain, Number, Point, tidy
from checker.terms.expr import Expr, Op, all_of, apply, literal, named
from checker.terms.facts import Sort, sort_of
from checker.terms.location import Location
from checker.terms.walk import operands, postorder, rewrite, substitute, written_inputs

MAX_REGIMES = 8
CONFIRMING_POINTS = 3
_CALLS_TO_FACTOR = 200_000
_NUDGE = Fraction(1, 10**12)
_TOLERANCE = Fraction(1, 10**6)


@dataclass(frozen=True)
class ExactStep:
    """With nothing smoothed, the name moves by the share `change` when the parameter goes from `start` to `end`."""

    start: Number
    end: Number
    change: Fraction


@dataclass(frozen=True)
class Influence:
    """One input or constant. `value` is that of `formula`, if the set inputs settle it. With no formula, `doubt` says
    why. A formula may read the name itself, which then stands for its smoothed value.
    """

    name: str
    role: Role
    at: Location | None
    formula: Expr | None
    value: Fraction | None = None
    step: ExactStep | None = None
    doubt: str = ""

    @property
    def is_idle(self) -> bool:
        return self.value == 0 and not self.doubt and not (self.step and self.step.change)


@dataclass(frozen=True)
class Ranking:
    """The influences in one regime, the strongest first. Those with no value are ranked at a typical point."""

    condition: Expr
    influences: list[Influence]


@dataclass(frozen=True)
class Sensitivity:
    rankings: list[Ranking]
    is_physical: bool
    is_smoothed: bool
    remarks: list[str]


def sensitivity(subject: Subject) -> Sensitivity:
    require_number(subject, "--sensitivity")
    require_value(subject, "--sensitivity")
    return _Study(*without_overflow(subject, restrict=False)).run()


class _Study:
    """Works on the formula with nothing set, since a set input has an influence too."""

    def __init__(self, subject: Subject, remarks: list[str]) -> None:
        self._subject = subject
        self._value, self._constants = _with_named_constants(subject)
        physical = Physical(subject.model.design)
        self._is_physical = not subject.source and physical.reads_true(self._value)
        self._simplify = Simplifier({}, subject.model.allowed, self._keeps, amounts=self._is_physical)
        self._formula = self._simplify(physical(self._value) if self._is_physical else self._value)
        self._inputs = [it for it in subject.model.inputs if it in written_inputs(self._formula)]
        self._is_fixed = set(self._inputs) <= subject.settings.keys()
        self._remarks = dict.fromkeys(remarks)

    def _keeps(self, node: Expr) -> bool:
        return node.data in self._constants and self._constants[node.data].at == node.at

    def run(self) -> Sensitivity:
        subject = self._subject
        pinned = (apply(Op.EQ, subject.model.inputs[name], it) for name, it in subject.settings.items())
        given = all_of(*pinned, require_value(subject, "--sensitivity"))
        regions = [Region((), self._formula, None)]
        if not self._is_fixed:
            regions = Splitter(self._simplify, given).split(self._formula)[0]
        if len(regions) > MAX_REGIMES:
            self._remarks[f"Only {MAX_REGIMES} of {len(regions)} regimes are shown; set more inputs."] = None
        rankings = [it for region in regions[:MAX_REGIMES] if (it := self._ranking(region, given))]
        is_smoothed = any(map(is_rounded, postorder(self._value, children=operands)))
        return Sensitivity(rankings, self._is_physical, is_smoothed, list(self._remarks))

    def _ranking(self, region: Region, given: Expr) -> Ranking | None:
        settings, within = self._subject.settings, all_of(given, *region.conditions)
        points = typical_points(substitute(within, settings), CONFIRMING_POINTS, self._value, fixed=settings)
        if not points:
            self._remarks["A regime in which no input was found is left out."] = None
            return None
        arm, tests = arm_at(region.formula, points[0], self._simplify)
        points = [it for it in points if met_at(all_of(*tests), it)]
        if (
            any(it.op.is_ordering and met_at(apply(Op.EQ, *it.args), points[0]) for it in postorder(*tests))
            and self._is_fixed
        ):
            self._remarks["The point is on the edge of a regime, so a move the other way may have another effect."] = (
                None
            )
        conditions = list(region.conditions)
        if tests and not self._is_fixed:
            further = Shortener(self._simplify, given)(*map(self._simplify, tests), known=conditions)
            conditions += further
            if further:
                self._remarks["There are too many branches to list every regime; set more inputs."] = None
        ranked = [
            self._influence(name, arm, points) for name in (*self._inputs, *self._constants) if self._is_number(name)
        ]
        ranked.sort(key=lambda it: -it[0])
        return Ranking(chained(all_of(*conditions)), [it[1] for it in ranked])

    def _is_number(self, name: str) -> bool:
        return sort_of(self._constants.get(name) or self._subject.model.inputs[name]) is Sort.NUMBER

    def _influence(self, name: str, arm: Expr, points: list[Point]) -> tuple[Fraction, Influence]:
        """Its strength at the first point, and the influence."""
        declared, constant = self._subject.model.design.names.get(name), self._constants.get(name)
        role, at = (Role.CONSTANT, constant.at) if constant else (Role.INPUT, declared.at if declared else None)
        found = Influence(name, role, at, None, step=self._exact_step(name, points[0]) if self._is_fixed else None)
        smooth = smoothed(arm_at(self._opened(arm, name), points[0], self._simplify)[0], self._simplify)
        parts = postorder(smooth, children=lambda it: () if _stands_for(it, name) else it.args)
        targets = [it for it in parts if _stands_for(it, name)]
        if not targets:
            return Fraction(0), replace(found, formula=literal(0), value=Fraction(0))
        try:
            formula, closed = self._elasticity(smooth, targets)
        except NoAnswer as reason:
            return Fraction(-1), replace(found, doubt=str(reason))
        results = [_agrees(smooth, targets, formula, point) for point in points]
        if not any(it is not None for it in results):
            return Fraction(-1), replace(found, doubt=f"{self._subject.name} is 0 or has no slope here")
        strength = number_at(closed, points[0])
        is_settled = written_inputs(closed).keys() <= self._subject.settings.keys()
        doubt = "not confirmed" if False in results else ""
        return abs(strength or Fraction(0)), replace(
            found, formula=formula, value=strength if is_settled else None, doubt=doubt
        )

    def _opened(self, formula: Expr, name: str) -> Expr:
        """The formula with each constant that is computed from this one written out."""
        holders: set[Expr] = set()
        for node in postorder(formula):
            if any(arg in holders or _stands_for(arg, name) for arg in node.args):
                holders.add(node)

        def finish(node: Expr, copy: Expr) -> Expr:
            return copy.args[0] if node.op is Op.NAMED else copy

        return self._simplify(rewrite(formula, lambda it: None if it in holders else it, finish))

    def _elasticity(self, smooth: Expr, targets: list[Expr]) -> tuple[Expr, Expr]:
        """The formula that is shortest to read, and the one in lowest terms."""
        atoms = Atoms(self._simplify, targets)
        form = bounded(lambda: atoms.form(smooth))
        slope = bounded(lambda: sum(it * sympy.diff(form, it) for it in map(atoms.symbol, targets)))
        if form == 0:
            raise NoAnswer(f"{self._subject.name} is 0 once it is smoothed")
        try:
            closed = bounded(lambda: atoms.shortest(*factorings(slope / form)[::-1]), _CALLS_TO_FACTOR)
            top = bounded(lambda: atoms.shortest(*factorings(slope)), _CALLS_TO_FACTOR)
        except NoAnswer:
            closed, top = bounded(lambda: (atoms.expr(slope / form), atoms.expr(slope)))
        itself = self._simplify.keeping(self._subject.name, smooth)
        over_itself = self._simplify(top / itself)
        return min(closed, over_itself, key=self._simplify.size), closed

    def _exact_step(self, name: str, point: Point) -> ExactStep | None:
        """1% more, or the next value if that is further. At the top of a range, the step is down."""
        node = self._constants.get(name) or self._subject.model.inputs[name]
        start, before = number_at(node, point), number_at(self._value, point)
        if not (start and before):
            return None
        declared = self._subject.model.design.names.get(name)
        is_count = start.denominator == 1 and not (declared and declared.unit and declared.unit.scale != 1)
        domain = node.data.domain if node.op is Op.INPUT else Domain(step=1 if is_count else None)
        for end in _steps_from(tidy(start), domain):
            moved = rewrite(self._value, lambda it, end=end: literal(end) if _stands_for(it, name, bare=True) else None)  # type: ignore[misc]
            if (after := number_at(moved, point)) is not None:
                return ExactStep(tidy(start), end, after / before - 1)
        return None


def _steps_from(start: Number, domain: Domain) -> list[Number]:
    if domain.values is not None:
        values = sorted(it for it in domain.values if not isinstance(it, str))
        return [*[it for it in values if it > start][:1], *[it for it in values if it < start][-1:]]
    size = max(abs(Fraction(start)) / 100, domain.step or 0)
    return [end for it in (start + size, start - size) if (end := nearest(domain, it)) != start]


def _stands_for(node: Expr, name: str, *, bare: bool = False) -> bool:
    """Whether the node is the constant or the input. Unless it must be `bare`, the input may have its unit."""
    node = node.args[0] if node.op is Op.MEASURED and node.args[0].op is Op.INPUT and not bare else node
    return (node.op is Op.NAMED and node.data == name) or (node.op is Op.INPUT and node.data.name == name)


def _agrees(smooth: Expr, targets: list[Expr], formula: Expr, point: Point) -> bool | None:
    """Whether the formula is the central difference quotient. None if either has no value."""

    def scaled(factor: Fraction) -> Fraction | None:
        return number_at(rewrite(smooth, lambda it: it * factor if it in targets else None), point)

    below, here, above, claimed = (
        scaled(1 - _NUDGE),
        number_at(smooth, point),
        scaled(1 + _NUDGE),
        number_at(formula, point),
    )
    if below is None or above is None or claimed is None or not here:
        return None
    return abs((above - below) / (2 * _NUDGE * here) - claimed) <= _TOLERANCE * max(Fraction(1), abs(claimed))


def _with_named_constants(subject: Subject) -> tuple[Expr, dict[str, Expr]]:
    """The value in which only the constants are named, each as its step is, and those nodes by their names."""
    labels = label_parts(subject, subject.value)
    fixed: set[Expr] = set()
    for node in postorder(subject.value, children=operands):
        if node.op is not Op.INPUT and fixed.issuperset(operands(node)):
            fixed.add(node)
    constants: dict[str, Expr] = {}

    def finish(node: Expr, copy: Expr) -> Expr:
        label = labels.get(node)
        is_constant = label and (label.declared.role is Role.CONSTANT if label.declared else node in fixed)
        if label and is_constant and label.text != subject.name:
            constants[label.text] = named(label.text, copy.args[0] if copy.op is Op.NAMED else copy, label.at)
            return constants[label.text]
        is_unit_of_its_own = node is subject.value or subject.states(node)
        return copy.args[0] if node.op is Op.NAMED and not is_unit_of_its_own else copy

    return rewrite(subject.value, finish=finish), constants
