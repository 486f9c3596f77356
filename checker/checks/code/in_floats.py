"""Decide a comparison again with the code's floats rounded, where that may change it."""

from dataclasses import replace

from checker.checks.code.against_formulas import Obligation
from checker.checks.rounding import are_close, rounding
from checker.design.findings import Finding, Severity, Side
from checker.design.model import Model
from checker.design.witness import complete
from checker.prover.portfolio import prove
from checker.prover.search import Effort
from checker.prover.verdict import Outcome, Verdict
from checker.readers.code.idle_rounding import are_alike, may_differ
from checker.terms.domain import Point
from checker.terms.evaluate import value_at
from checker.terms.expr import TRUE, Expr, Op, all_of, any_of, apply, negate


class InFloats:
    def __init__(self, model: Model) -> None:
        self._model = model
        self.findings: list[Finding] = []

    def revised(self, goal: Obligation, exact: Outcome) -> tuple[Outcome, Obligation | None]:
        """The verdict, and the goal at the inputs where a difference is not down to rounding, if it has any."""
        if self._model.in_ieee is self._model:
            return exact, goal
        name, twin = goal.declared.name, self._twin(goal)
        is_changed = may_differ(name, goal.reading, twin.reading) or not are_alike(
            twin.expected.value, goal.expected.value
        )
        outcome = prove(twin.agree(), twin.given) if is_changed else exact
        claim = twin.reading.claims[name]
        if outcome.proved and goal.reading.entry.within is None and claim.assigned is TRUE:
            self._model.in_ieee.lemmas(twin.reading).learn(claim.value, twin.expected.value)
        if not is_changed:
            return exact, goal
        if outcome.witness is None:
            return Outcome(Verdict.TESTED) if exact.proved and outcome.verdict is Verdict.UNKNOWN else outcome, None
        unchanged = (apply(Op.EQ, *it) for it in ((goal.value, twin.value), (goal.expected.value, twin.expected.value)))
        # A fault of the formula itself is best shown where rounding adds nothing to it.
        plain = replace(goal, given=all_of(goal.given, twin.given, *unchanged))
        mixed = replace(twin, reading=goal.reading, given=all_of(twin.given, negate(goal.agree())))
        rest = next((it for it in (plain, mixed) if exact.refuted and prove(it.agree(), it.given).refuted), None)
        has_rest = rest is not None
        given = all_of(twin.given, goal.agree()) if has_rest else twin.given
        if (witness := prove(twin.agree(), given, Effort.HUNT).witness if has_rest else outcome.witness) is not None:
            self.findings.append(self._finding(goal, twin, given, witness))
        return outcome, rest

    def _twin(self, goal: Obligation) -> Obligation:
        name, model, floats = goal.declared.name, self._model, self._model.in_ieee
        reading = goal.reading.ieee or goal.reading
        # The other side is earlier code, or a formula, which may read what code defines.
        earlier = (it.ieee or it for it in model.readings if it.values.get(name) is goal.expected.value)
        expected = next((it.values[name] for it in earlier), None) or floats.value(name) or goal.expected.value
        claim = reading.claims[name]
        return replace(
            goal,
            reading=reading,
            value=floats.lemmas(reading).restated(claim.value),
            expected=goal.expected._replace(value=expected),
            given=all_of(floats.allowed, reading.returns, claim.assigned),
        )

    def _finding(self, goal: Obligation, twin: Obligation, given: Expr, witness: Point) -> Finding:
        name, expected = goal.declared.name, twin.expected.value
        tolerable = any_of(twin.agree(), are_close(twin.value, expected))
        point = complete(self._model, witness, twin.value, expected, given)
        large = prove(tolerable, given, Effort.HUNT).witness if value_at(tolerable, point) else point
        point = complete(self._model, large or point, twin.value, expected, given)
        at, values = twin.reading.claims[name].at, (twin.reading.claims[name].value, goal.reading.claims[name].value)
        other = Side(goal.expected.label, goal.expected.at)
        if value_at(apply(Op.EQ, *values), point):
            at, values, other = goal.expected.at, (expected, goal.expected.value), Side("code", at)
        return rounding(
            self._model, name, at, values, point, other, Severity.WARNING if large is None else Severity.ERROR
        )
