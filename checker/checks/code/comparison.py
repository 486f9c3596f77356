"""Compare each value that code gives with its formula, or with the earlier code that defines it."""

from dataclasses import replace

from checker.checks.code.against_formulas import AgainstFormulas, Obligation
from checker.checks.code.in_floats import InFloats
from checker.checks.code.overflow import Overflows
from checker.checks.code.unread import never_assigned, nowhere_defined
from checker.checks.evidence import side, undecided
from checker.checks.mismatch import Source
from checker.design.claims import Reading
from checker.design.findings import Check, Kind, Report, Severity
from checker.design.model import Model
from checker.prover.portfolio import is_unsat, prove
from checker.prover.search import Effort
from checker.prover.verdict import UNKNOWN, Outcome, Verdict
from checker.terms.definedness import defined
from checker.terms.expr import TRUE, ExpressionError, Op, all_of, apply
from checker.terms.location import Location


class Comparison:
    """Makes the verdicts and findings for the code of a design. Call `compare` in dependency order, then `close`."""

    def __init__(self, model: Model, report: Report) -> None:
        self._model = model
        self._report = report
        self._overflows = Overflows(model)
        self._comparer = AgainstFormulas(model)
        self._in_floats = InFloats(model)
        self._proved: set[tuple[int, str]] = set()

    def compare(self, name: str, reading: Reading, references: list[Source]) -> None:
        claim, declared = reading.claims[name], self._model.design.names[name]
        given = all_of(self._model.allowed, reading.returns, claim.assigned)
        if is_unsat(given):
            self._never_given(name, reading, references)
            return
        value = self._model.lemmas(reading).restated(claim.value)
        goals = filter(
            self._overlap, (Obligation(declared, reading, value, expected, given) for expected in references)
        )
        decided = [(goal, *self._decide(goal)) for goal in goals]
        # A formula that has the wrap-around in it asks for it.
        intended = declared.formula is not None and any(outcome.proved for _, outcome, _ in decided)
        overflows = not intended and self._overflows.search(name, claim, given, reading)
        for goal, exact, inherits in decided:
            outcome, unrounded = self._in_floats.revised(goal, exact)
            self.add_row(name, reading, goal.expected.at.path, outcome)
            if exact.proved and reading.entry.within is None and claim.assigned is TRUE:
                self._model.lemmas(reading).learn(claim.value, goal.expected.value)
            if outcome.proved:
                continue
            if inherits and not exact.proved:
                self._comparer.inherit(goal.pair)
                self._comparer.pass_on(goal.pair)
            elif outcome.refuted and unrounded:
                witness = outcome.witness if unrounded is goal and not overflows else None
                self._comparer.refuted((self._short_of_overflow(unrounded) if overflows else unrounded).pair, witness)
            elif outcome.verdict is Verdict.UNKNOWN:
                what = f"whether `{name}` agrees with the {goal.expected.label}"
                self._report.findings.append(undecided(name, claim.at, what, Severity.ERROR))

    def refute_disputed(self, name: str, reading: Reading, references: list[Source]) -> bool:
        """Report a value that depends on an unknown, if it is wrong at an input where it does not."""
        claim, declared = reading.disputed[name], self._model.design.names[name]
        certain = replace(reading, claims={**reading.claims, name: claim})
        given = all_of(self._model.allowed, reading.returns, claim.assigned)
        for expected in references:
            goal = Obligation(declared, certain, claim.value, expected, given)
            if (outcome := prove(goal.agree(), given, Effort.HUNT)).refuted:
                self.add_row(name, reading, expected.at.path, outcome)
                overflows = self._overflows.search(name, claim, given, reading)
                rest = self._short_of_overflow(goal) if overflows else goal
                self._comparer.refuted(rest.pair, None if overflows else outcome.witness)
                return True
        return False

    def add_row(self, name: str, reading: Reading, against: str, outcome: Outcome) -> None:
        entry, claim = reading.entry, reading.claims.get(name)
        at = claim.at if claim else reading.unread[name].at
        conditions = [entry.when.text] if entry.when else []
        if claim and claim.assigned is not TRUE:
            conditions.append(side(self._model, "", at, claim.assigned).formula)
        place = at if at.path == entry.file else Location(entry.file, 1)
        row = Check(name, place, against, outcome.verdict, " and ".join(conditions), outcome.points)
        self._report.checks.append(replace(row, assumes=self._model.assumes([name], reading)))
        if outcome.proved:
            self._proved.add((id(reading), name))

    def close(self) -> None:
        self._report.findings += [
            *self._overflows.found.values(),
            *self._in_floats.findings,
            *self._comparer.findings(self._proved),
        ]

    def _overlap(self, goal: Obligation) -> bool:
        """Whether both sides have a value at some input. Two entries need not, but code and its formula must."""
        if not is_unsat(all_of(goal.given, defined(goal.value), defined(goal.expected.value))):
            return True
        if goal.declared.formula is not None:
            self.add_row(goal.declared.name, goal.reading, goal.expected.at.path, UNKNOWN)
            if not any(finding.kind in (Kind.UNDEFINED, Kind.GAP) for finding in self._report.findings):
                self._report.findings.append(nowhere_defined(goal.declared, goal.reading))
        return False

    def _decide(self, goal: Obligation) -> tuple[Outcome, bool]:
        """The outcome, and whether any difference is only inherited."""
        try:
            inherits = self._comparer.only_inherits(goal.pair)
            return self._comparer.compare(*goal.pair, Effort.HUNT if inherits else Effort.FULL), inherits
        except ExpressionError:
            return UNKNOWN, False

    def _short_of_overflow(self, goal: Obligation) -> Obligation:
        exact = self._overflows.exact(goal.value)
        return replace(goal, value=exact, given=all_of(goal.given, apply(Op.EQ, goal.value, exact)))

    def _never_given(self, name: str, reading: Reading, references: list[Source]) -> None:
        """Record `unknown` for a value that no input gives. An unmet `when` or a failing call has its own finding."""
        for expected in references:
            self.add_row(name, reading, expected.at.path, UNKNOWN)
        if not is_unsat(all_of(self._model.allowed, reading.returns)):
            self._report.findings.append(never_assigned(name, reading))
