"""Gathers the answers to the design questions of one request. SymPy is imported only for those that need it."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING

from checker.derive.solve import condition_in
from checker.derive.subject import Subject
from checker.terms.domain import Number
from checker.terms.expr import TRUE, Op

if TYPE_CHECKING:
    from checker.derive.questions.growth import Growth
    from checker.derive.questions.optimum import Optimum
    from checker.derive.questions.plot import SampledCurve
    from checker.derive.questions.sensitivity import Sensitivity


@dataclass(frozen=True)
class Questions:
    """Inputs are as the user spelled them. `optimize` are those to minimise, or to maximise, under `where`."""

    growth: str | None = None
    sensitivity: bool = False
    optimize: Sequence[str] = ()
    maximizes: bool = False
    where: str | None = None


@dataclass(frozen=True)
class Answers:
    growth: Growth | None = None
    sensitivity: Sensitivity | None = None
    optimum: Optimum | None = None
    curve: SampledCurve | None = None

    def best_along(self, name: str) -> Number | None:
        """The exact best value of this input, if it alone was varied."""
        best = self.optimum and self.optimum.unknowns == [name] and self.optimum.best
        value = best.point[name] if best else None
        return value.data if value and value.op is Op.LITERAL else None


NO_ANSWERS = Answers()


def answer(subject: Subject, questions: Questions) -> Answers:
    """All but the curve, which needs the regimes."""
    grown = ranked = best = None
    if questions.growth is not None:
        from checker.derive.questions.growth import growth

        grown = growth(subject, questions.growth)
    if questions.sensitivity:
        from checker.derive.questions.sensitivity import sensitivity

        ranked = sensitivity(subject)
    if questions.optimize:
        from checker.derive.questions.optimum import optimum

        where = TRUE if questions.where is None else condition_in(subject, questions.where)
        best = optimum(subject, questions.optimize, where, maximizes=questions.maximizes)
    return Answers(grown, ranked, best)
