"""Answers `--plot X`: a name's exact values along one input, cut where its regime changes."""

from __future__ import annotations

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from fractions import Fraction
from itertools import pairwise
from typing import NamedTuple

from checker.derive.derivation import Regime
from checker.derive.questions.asked import closed_domain, require_number, require_value, varied_input
from checker.derive.questions.points import nearest, number_of, spread, typical_points
from checker.derive.subject import Subject
from checker.design.errors import SpecproofError
from checker.discontinuities.crossings import Crossings
from checker.discontinuities.search import jump_at, share
from checker.terms.conditions import met_at
from checker.terms.domain import Domain, Number, Point
from checker.terms.evaluate import Evaluator
from checker.terms.expr import Expr
from checker.terms.facts import inputs_of
from checker.terms.walk import postorder, substitute, written_inputs

MAX_POINTS = 480
MAX_BOUNDARIES = 16  # from one regime to one other; two that alternate must not hide a third
_STEPS = 150_000  # points, times the size of the formula
_REAL_HALVINGS = 40
_NO_JUMP = Fraction(1, 10**6)


class Sample(NamedTuple):
    """`y` is None where the point is not allowed or has no value. Regimes are counted from 1."""

    x: Number
    y: Fraction | None
    regime: int | None


class RegimeEdge(NamedTuple):
    """Neighbouring samples in different regimes. `size` is that of the jump: 0 for none, and infinite from 0."""

    before: Sample
    after: Sample
    size: Fraction | float


@dataclass(frozen=True)
class SampledCurve:
    """`others` has the values that were chosen for the inputs that are neither set nor plotted."""

    along: str
    others: Point
    samples: list[Sample]
    boundaries: list[RegimeEdge]


def curve(subject: Subject, spelling: str, regimes: Sequence[Regime], through: Number | None = None) -> SampledCurve:
    """`through` is a value of the input that must be among the samples."""
    require_number(subject, "--plot")
    unknown = varied_input(subject, spelling, "--plot")
    given = require_value(subject, "--plot")
    domain = closed_domain(unknown, given, "--plot")
    return _Tracer(subject, unknown.data.name, domain, given, regimes).trace(through)


class _Tracer:
    def __init__(self, subject: Subject, name: str, domain: Domain, given: Expr, regimes: Sequence[Regime]) -> None:
        self._subject, self._name, self._domain, self._given, self._regimes = subject, name, domain, given, regimes
        self._value = substitute(subject.value, subject.settings)
        self._crossings = Crossings(subject.model)
        self._others = self._telling_point()

    def _telling_point(self) -> Point:
        """Of a few allowed points, the one from which the input passes through most regimes and values."""
        typical = typical_points(self._given, 8, self._value)
        if not typical:
            raise SpecproofError(f"--plot: no point was found at which {self._subject.name} has a value")
        edges = [it.edge.jump.point for it in self._regimes if it.edge and it.edge.jump.crossing.name == self._name]
        xs = spread(self._domain, 16)

        def interest(point: Point) -> tuple[int, bool, int]:
            samples = [it for x in xs if (it := self._sample(x, point)).y is not None]
            whole = [it for it in point.values() if isinstance(it, int) and it > 0]
            return (
                len({it.regime for it in samples}),
                len({it.y for it in samples}) > 1,
                sum(it.bit_count() == 1 for it in whole),
            )

        return max([*typical, *(typical[0] | it for it in edges)], key=interest)

    def _sample(self, x: object, others: Point | None = None) -> Sample:
        assert isinstance(x, int | Fraction)
        evaluator = Evaluator((self._others if others is None else others) | {self._name: x})
        y = number_of(evaluator.get(self._value)) if evaluator.get(self._given) else None
        numbers = (number for number, it in enumerate(self._regimes, 1) if evaluator.get(it.condition))
        return Sample(x, y, None if y is None else next(numbers, None))

    def trace(self, through: Number | None) -> SampledCurve:
        size = sum(1 for _ in postorder(self._value, self._given))
        known = [it.sample for it in self._regimes if it.sample] + [self._others]
        xs = {
            *spread(self._domain, max(48, min(MAX_POINTS, _STEPS // size))),
            *(it[self._name] for it in known if self._name in it),
        }
        samples = sorted(map(self._sample, xs if through is None else {*xs, through}))
        valued = [it for it in samples if it.y is not None]
        # An assumption such as `n % 16 == 0` leaves few samples, which are still one curve.
        samples = [
            it for it in samples if it.y is not None or met_at(self._subject.allowed, self._others | {self._name: it.x})
        ]
        if not valued:
            raise SpecproofError(f"--plot: {self._subject.name} has no value along {self._name}")
        boundaries: list[RegimeEdge] = []
        crossed: Counter[tuple[int, int]] = Counter()
        for before, after in pairwise(samples):
            while before.regime and after.regime and before.regime != after.regime:
                crossed[before.regime, after.regime] += 1
                if crossed[before.regime, after.regime] > MAX_BOUNDARIES:
                    break
                boundaries.append(self._boundary(before, after))
                before = boundaries[-1].after
        samples = sorted({*samples, *(it for each in boundaries for it in each[:2])}, key=lambda it: it.x)
        matter = inputs_of(self._value)
        others = {
            name: self._others[name] for name in self._subject.model.inputs if name in matter and name != self._name
        }
        return SampledCurve(self._name, others, samples, boundaries)

    def _boundary(self, before: Sample, after: Sample) -> RegimeEdge:
        """The first change of regime between two samples."""
        domain = self._domain
        for _ in range(0 if domain.values else _REAL_HALVINGS if domain.is_real else 256):
            middle = self._sample(nearest(domain, Fraction(before.x + after.x) / 2))
            if middle.x in (before.x, after.x) or middle.regime is None:
                break
            before, after = (middle, after) if middle.regime == before.regime else (before, middle)
        assert before.y is not None and after.y is not None
        if domain.is_real:
            size = share(before.y, after.y) or 0
            is_slight = abs(after.y - before.y) < _NO_JUMP * max(abs(before.y), abs(after.y), _NO_JUMP)
            return RegimeEdge(before, after, 0 if is_slight else size)
        step = self._crossings.step(self._name)
        lowest = {name: it.smallest for name, it in written_inputs(self._value).items()}
        point = lowest | self._others | {self._name: before.x}
        return RegimeEdge(before, after, jump_at(self._crossings, self._value, step, point).size or 0)
