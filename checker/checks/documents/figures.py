"""Check a figure: a name set equal to plain numbers, such as `t_gm ≈ 10.5 us`.

It may be a constant's value, a value under a condition, or the result of a worked example.
"""

import re
from contextlib import suppress
from dataclasses import replace
from fractions import Fraction

from checker.checks.documents.claims import StatementGoal, are_incomparable, is_text
from checker.checks.documents.examples import OutOfRange
from checker.checks.documents.judgement import FaultKind, Judgement
from checker.checks.documents.numbers import exact_value, is_decimal, is_times_100, units_in, written_number
from checker.checks.documents.sums import numeric_readings
from checker.design.declarations import Role
from checker.notation.units import describe
from checker.prover.portfolio import prove
from checker.prover.verdict import PROVED, Outcome, Verdict
from checker.readers.prose.statement import Link
from checker.terms.definedness import defined
from checker.terms.domain import Point
from checker.terms.evaluate import value_at
from checker.terms.expr import Expr, Op, all_of, any_of, apply
from checker.terms.facts import Sort, inputs_of, sort_of

_SHARE = re.compile(
    "(?i)ratio|rate|share|frac|util|eff|[mh]fu|mbu|occup|load|overhead|hit|miss|loss|gain|margin|headroom|waste|duty"
    "|sparsity|density|accura|cover|thresh|prob|usage|saving|bubble|availab|率|比|度"
)


def judge_figure(case: StatementGoal, link: Link) -> Judgement:
    judgement = _Figure(case, link, in_percent=True).judgement()
    if judgement.fault or "%" not in link.term.text or not (doubt := _doubt_of_percent(case)):
        return judgement
    if _Figure(case, link, in_percent=False).judgement().fault:
        reason = f"it is right only if `{case.statement.subject}` counts percent, but {doubt}"
        return Judgement(FaultKind.UNCHECKABLE, link.term, reason=reason)
    return judgement


def _doubt_of_percent(case: StatementGoal) -> str:
    """Why the name may not hold 85% as 85."""
    plain, declared = case.target.plain, case.target.declared
    spellings = " ".join([case.statement.subject, *(declared.aka if declared else ())])
    if sort_of(plain) is not Sort.NUMBER or re.search("(?i)pct|percent|百分", spellings):
        return ""
    if not prove(apply(Op.LE, plain, 1), case.given).refuted:
        return "that is never above 1"
    return "" if is_times_100(plain) or _SHARE.search(spellings) else "nothing says that it is a share"


class _Figure:
    def __init__(self, case: StatementGoal, link: Link, *, in_percent: bool) -> None:
        self._in_percent = in_percent
        self._case, self._link, self._premise = case, link, case.statement.premise
        self._readings = numeric_readings(link.term)
        self._value = case.target.value
        declared = case.target.declared
        self._is_constant = declared is not None and declared.role is Role.CONSTANT

    def judgement(self) -> Judgement:
        term, target, written = self._link.term, self._case.target, self._readings[0]
        if are_incomparable(written, self._value):
            return Judgement(FaultKind.UNCHECKABLE, term, reason="it sets a number equal to a string")
        if not is_text(written) and exact_value(written) is None:
            return Judgement(FaultKind.UNCHECKABLE, term, reason=f"`{term.text}` has no value")
        if (unit := target.clashes_with(written)) and target.declared and target.declared.dimension:
            reason = f"is {describe(target.declared.dimension)}, but `{term.text}` is {describe(unit.dimension)}"
            return Judgement(FaultKind.UNCLEAR if term.label else FaultKind.DIMENSION, term, reason=reason)
        if self._is_constant:
            return self._everywhere({})
        if self._premise.is_general:
            with suppress(OutOfRange):
                if self._left_out(point := self._point()):
                    return self._everywhere(point)
        if self._premise.conditions:
            return self._under_conditions()
        if self._premise.granted and not self._premise.settings:
            general = self._everywhere({})
            example = general if general.fault is None else self._example()
            return general if example.fault is FaultKind.WRONG_EXAMPLE else example
        return self._example()

    def _fits(self) -> Expr:
        """The condition on the inputs under which the figure is right."""
        if sort_of(self._readings[0]) is not Sort.NUMBER or sort_of(self._value) is not Sort.NUMBER:
            return apply(Op.EQ, self._value, self._readings[0])
        rough = self._link.relation == "≈"
        tests = {
            (window, value): window.holds(value)
            for reading in self._readings
            for window, value in self._case.target.windows(
                reading, rough=rough, is_constant=self._is_constant, in_percent=self._in_percent
            )
        }
        return any_of(*tests.values())

    def _shown(self) -> Expr:
        """The figure as a bare number of the name."""
        written = self._readings[0]
        return self._case.target.in_unit(written) if units_in(written) else written

    def _everywhere(self, point: Point) -> Judgement:
        case, term = self._case, self._link.term
        given = all_of(case.given, *(case.equals(name, value) for name, value in point.items()))
        outcome = prove(self._fits(), given)
        if outcome.witness is None and self._is_count():
            outcome = self._exactly(given, outcome)
        if outcome.witness is None:
            return Judgement(FaultKind.UNDECIDED if outcome.verdict is Verdict.UNKNOWN else None, term, outcome)
        return Judgement(FaultKind.DIFFERS, term, outcome, self._shown(), self._value, given)

    def _is_count(self) -> bool:
        number = written_number(self._readings[0])
        is_plain = number is not None and not is_decimal(number) and not units_in(self._readings[0])
        return is_plain and self._link.relation == "=" and sort_of(self._value) is Sort.NUMBER

    def _exactly(self, given: Expr, rounded: Outcome) -> Outcome:
        """Check the figure without rounding. `x = 1` may round one value, but not an x that runs from 1 to 1.9."""
        exact = prove(apply(Op.EQ, self._case.target.plain, self._readings[0]), given)
        if exact.witness is None:
            return exact
        seen = value_at(self._value, self._case.examples.filled(exact.witness))
        varies = isinstance(seen, (int, Fraction)) and prove(apply(Op.EQ, self._value, seen), given).refuted
        return exact if varies else rounded

    def _under_conditions(self) -> Judgement:
        general = self._everywhere({})
        if general.fault is not FaultKind.DIFFERS:
            return general
        with suppress(OutOfRange):
            point = self._point()
            if point and not self._case.examples.find(self._case.given, point).proved:
                if self._left_out(point) or not any(self._case.examples.is_range(name) for name in point):
                    return self._everywhere(point)
                return self._example()
        return general

    def _point(self) -> Point:
        case = self._case
        if not self._premise.settings:
            return {}
        conditions = (*self._premise.granted, *self._premise.conditions)
        resolved = filter(None, (case.scope.resolve(condition.expr) for condition in conditions))
        return case.examples.point(self._premise.settings, inputs_of(self._value, defined(self._value), *resolved))

    def _left_out(self, point: Point) -> list[str]:
        return [name for name in inputs_of(self._value) if name not in point]

    def _example(self) -> Judgement:
        case, term = self._case, self._link.term
        try:
            point = self._point()
        except OutOfRange as error:
            return Judgement(FaultKind.UNCHECKABLE, term, reason=str(error))
        possible = all_of(case.given, defined(self._value))
        fit = case.examples.find(all_of(possible, self._fits()), point)
        if fit.witness is not None:
            outcome = Outcome(Verdict.TESTED, points=1) if self._left_out(point) else PROVED
            return Judgement(None, term, outcome, point=fit.witness)
        if not fit.proved:
            return Judgement(FaultKind.UNDECIDED, term)
        some = case.examples.find(possible, point)
        if some.witness is None:
            reason = "the rule file allows no such inputs, or gives no value for them"
            return Judgement(FaultKind.UNCHECKABLE, term, reason=reason)
        needed = {name: some.witness[name] for name in inputs_of(self._value, possible) if name in some.witness}
        wrong = Judgement(
            FaultKind.WRONG_EXAMPLE, term, Outcome(Verdict.REFUTED, needed | case.settings()), self._shown()
        )
        return replace(wrong, target=self._value, given=case.given, point=point)
