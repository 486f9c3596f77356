"""Compare each value that code gives with its formula, or with the earlier code that defines it."""

from __future__ import annotations

from dataclasses import dataclass, replace

from checker.checks.code.faults import Allowance, Fault
from checker.checks.code.overflow import Overflows
from checker.checks.evidence import side, undecided
from checker.checks.mismatch import Source, mismatch
from checker.checks.tolerance import agree
from checker.design.claims import Reading
from checker.design.findings import Check, Finding, Kind, Report, Severity, Side
from checker.design.model import Model
from checker.prover.ladder import find, prove
from checker.prover.verdict import UNKNOWN, Outcome, Verdict
from checker.terms.evaluate import Evaluator
from checker.terms.expr import TRUE, Expr, ExpressionError, Op, all_of, any_of, apply
from checker.terms.facts import same
from checker.terms.hazards import defined
from checker.terms.location import Location
from checker.terms.walk import operands, postorder


@dataclass(frozen=True)
class _Pair:
    """A wanted value, what it should be, and the inputs on which the code gives it."""

    name: str
    reading: Reading
    expected: Source
    given: Expr
    value: Expr


class Comparison:
    """Call `compare` in dependency order, so that a fault is met before what inherits it, and then `close`."""

    def __init__(self, model: Model, report: Report) -> None:
        self._model = model
        self._report = report
        self._overflows = Overflows(model)
        self._faults: list[Fault] = []
        self._carriers: list[Fault] = []
        self._allowances: dict[int, Allowance] = {}
        self._proved: set[tuple[int, str]] = set()

    def compare(self, name: str, reading: Reading, references: list[Source]) -> None:
        claim = reading.claims[name]
        given = all_of(self._model.allowed, reading.returns, claim.assigned)
        if find(given).proved:
            self._never_given(name, reading, references)
            return
        lemmas = self._model.lemmas(reading)
        value = lemmas.restated(claim.value)
        pairs = [_Pair(name, reading, expected, given, value) for expected in references]
        outcomes = [self._decide(pair) for pair in pairs]
        # A formula that has the wrap-around in it asks for it.
        intended = self._model.design.names[name].formula is not None and any(o and o.proved for o in outcomes)
        overflows = not intended and self._overflows.search(name, claim, given)
        for pair, outcome in zip(pairs, outcomes, strict=True):
            if outcome is None:
                continue
            self.add_row(name, reading, pair.expected.at.path, outcome)
            if outcome.verdict is Verdict.UNKNOWN:
                what = f"whether `{name}` agrees with the {pair.expected.label}"
                self._report.findings.append(undecided(name, claim.at, what, Severity.ERROR))
            elif outcome.refuted:
                self._blame(self._short_of_overflow(pair) if overflows else pair)
            elif outcome.proved and reading.entry.within is None and claim.assigned is TRUE:
                lemmas.learn(claim.value, pair.expected.value)

    def add_row(self, name: str, reading: Reading, against: str, outcome: Outcome) -> None:
        entry, claim = reading.entry, reading.claims.get(name)
        at = claim.at if claim else reading.unread[name].at
        conditions = [entry.when.text] if entry.when else []
        if claim and claim.assigned is not TRUE:
            conditions.append(side(self._model, "", at, claim.assigned).formula)
        place = at if at.path == entry.file else Location(entry.file, 1)
        self._report.checks.append(
            Check(name, place, against, outcome.verdict, " and ".join(conditions), outcome.points)
        )
        if outcome.proved:
            self._proved.add((id(reading), name))

    def close(self) -> None:
        self._report.findings += self._overflows.found.values()
        for fault in self._faults:
            fed = (
                name for name in self._model.graph.affects(fault.name) if (id(fault.reading), name) not in self._proved
            )
            affects = sorted({*fed, *fault.heirs} - {fault.name}, key=self._model.graph.position.__getitem__)
            self._report.findings.append(replace(fault.finding, affects=tuple(affects)))

    def _agree(self, pair: _Pair, value: Expr, expected: Expr) -> Expr:
        return agree(value, expected, pair.reading.entry.within, self._model.design.names[pair.name].unit)

    def _decide(self, pair: _Pair) -> Outcome | None:
        """None if two entries never both give the name."""
        value, expected = pair.value, pair.expected.value
        try:
            if find(all_of(pair.given, defined(value), defined(expected))).proved:
                return None if self._model.design.names[pair.name].formula is None else Outcome(Verdict.UNKNOWN)
            agreement = self._agree(pair, value, expected)
        except ExpressionError:
            return UNKNOWN
        for fault in self._faults:
            if fault.at_witness.get(pair.given) and fault.at_witness.get(agreement) is False:
                return Outcome(Verdict.REFUTED, fault.finding.witness)
        return prove(agreement, pair.given)

    def _short_of_overflow(self, pair: _Pair) -> _Pair:
        exact = self._overflows.exact(pair.value)
        return replace(pair, value=exact, given=all_of(pair.given, apply(Op.EQ, pair.value, exact)))

    def _blame(self, pair: _Pair) -> None:
        """Report the value, unless all that is wrong with it is reported already."""
        model, value, expected = self._model, pair.value, pair.expected.value
        excuses, aim = [self._agree(pair, value, expected)], expected
        if self._faults:
            allowance = self._allowance(pair.reading)
            aim, mended = allowance.faulty_formula(pair.name) or expected, allowance.mended_code(value)
            if same(value, aim) or same(mended, expected):
                self._inherit(pair.name, value)
                return
            others = (self._agree(pair, value, aim), self._agree(pair, mended, expected))
            excuses += [all_of(defined(other), other) for other in others]
        witness = prove(any_of(*excuses), pair.given).witness
        if witness is None:
            self._inherit(pair.name, value)
            if self._faults:
                self._carriers.append(
                    replace(self._faults[-1], name=pair.name, reading=pair.reading, wrong=value, right=expected)
                )
                self._allowances.clear()
            return
        actual = Source("code", pair.reading.claims[pair.name].at, value)
        finding = mismatch(model, pair.name, actual, pair.expected, witness, pair.given, aim=aim)
        self._faults.append(Fault(pair.name, pair.reading, value, expected, finding, Evaluator(finding.witness or {})))
        self._allowances.clear()

    def _allowance(self, reading: Reading) -> Allowance:
        if id(reading) not in self._allowances:
            self._allowances[id(reading)] = Allowance(self._model, [*self._faults, *self._carriers], reading)
        return self._allowances[id(reading)]

    def _inherit(self, name: str, value: Expr) -> None:
        """The graph lists what a fault feeds. This adds what only the code's own flow of data does."""
        if len(self._faults) == 1:
            self._faults[0].heirs.append(name)
        elif self._faults:
            forms = {node.normal for node in postorder(value, children=operands)}
            for fault in self._faults:
                if fault.wrong.normal in forms:
                    fault.heirs.append(name)

    def _never_given(self, name: str, reading: Reading, references: list[Source]) -> None:
        """No comparison passes for nothing. A `when` that no input meets, or a call that fails, has its finding."""
        for expected in references:
            self.add_row(name, reading, expected.at.path, UNKNOWN)
        if not find(all_of(self._model.allowed, reading.returns)).proved:
            snippet = reading.entry.gives[name]
            sides = (Side("code", reading.claims[name].at), Side("wanted", snippet.at))
            message = f"`{name}` was not checked: the code assigns `{snippet.text}` for no allowed input"
            self._report.findings.append(Finding(Kind.UNCHECKED, Severity.ERROR, name, message, sides))
