"""Check whether the code still has a fault that an issue quotes.

Issues quote wrong formulas on purpose, so such a formula is compared with the code. If the code matches it and the
issue is closed as fixed, that is a regression.
"""

from __future__ import annotations

from dataclasses import replace
from functools import cached_property

from checker.checks.documents.judge import Judge
from checker.checks.documents.judgement import DISAGREEMENTS, FaultKind, Judgement
from checker.checks.documents.target import lone_name
from checker.checks.mismatch import Source, mismatch
from checker.design.claims import Reading
from checker.design.findings import Finding, Kind, Report, Severity, Side
from checker.design.model import Model, Valuation
from checker.design.witness import complete
from checker.prover.portfolio import find, is_proved, prove
from checker.readers.issues import Issue
from checker.readers.prose.statement import Statement
from checker.terms.domain import Point
from checker.terms.evaluate import value_at
from checker.terms.expr import Op, all_of, apply, negate
from checker.terms.walk import references

ISSUE = "issue"
_OF_CODE = (Kind.MISMATCH, Kind.REGRESSION, Kind.OVERFLOW, Kind.ROUNDING)


def as_in_issue(finding: Finding) -> Finding:
    sides = tuple(replace(it, label=ISSUE) if it.label == "document" else it for it in finding.sides)
    return replace(
        finding, sides=sides, message=finding.message.replace(" in the document,", " in the issue,"), fix=None
    )


def as_note(finding: Finding, prefix: str = "") -> Finding:
    kind = Kind.MISMATCH if finding.kind is Kind.VIOLATION else finding.kind
    return replace(
        as_in_issue(finding), kind=kind, severity=Severity.NOTE, message=prefix + as_in_issue(finding).message, hint=""
    )


def as_expected(finding: Finding, issue: Issue) -> Finding:
    """The finding for a statement under "Expected" that disagrees with the rules."""
    prefix = f"{issue} expects what the rules do not give: "
    if not issue.is_fixed or finding.severity is not Severity.ERROR:
        return as_note(finding, prefix if finding.severity is Severity.ERROR else "")
    return replace(as_in_issue(finding), kind=Kind.MISMATCH, message=prefix + as_in_issue(finding).message)


class Quotations:
    """Looks in the code for the wrong formulas that issues quote, and links the code's findings to those issues."""

    def __init__(self, model: Model, report: Report) -> None:
        self._model, self._report = model, report
        self._issues: dict[int, list[Issue]] = {}  # by a finding's place in the report
        self._plain_messages: dict[int, str] = {}

    @cached_property
    def _codes(self) -> list[tuple[Reading, Valuation, Judge]]:
        scopes = ((reading, self._model.scope_of(reading)) for reading in self._model.readings)
        return [(reading, scope, Judge(self._model, scope, reading.returns)) for reading, scope in scopes]

    def look_for(self, statement: Statement, by_rules: Judgement, issue: Issue) -> bool | None:
        """Whether some code does what the statement says. None if no code could be compared with it."""
        answers = []
        for reading, scope, judge in self._codes:
            names = (
                references(statement.terms[0].expr) if by_rules.fault is not FaultKind.FAILS else [statement.subject]
            )
            if all(scope.value(name) in (None, self._model.value(name)) for name in names):
                continue
            by_code = self._by_code(statement, by_rules, reading, scope, judge)
            if by_code.fault is None:
                places = self._findings_behind(statement.subject, reading, scope, by_code.point)
                for place in places or (self._add_mismatch(statement.subject, reading) if issue.is_fixed else []):
                    self._mark(place, statement, issue)
            answers.append(by_code.fault)
        if None in answers:
            return True
        return (
            False if any(fault in DISAGREEMENTS for fault in answers) and FaultKind.UNDECIDED not in answers else None
        )

    def _by_code(
        self, statement: Statement, by_rules: Judgement, reading: Reading, scope: Valuation, judge: Judge
    ) -> Judgement:
        judgement = judge(statement)
        if judgement.fault is FaultKind.FAILS and judgement.written and by_rules.written:
            # "x < y" reports that it happens, if the rules never allow it.
            if is_proved(negate(by_rules.written), by_rules.given):
                seen = find(all_of(judgement.given, judgement.written)).witness
                return judgement if seen is None else Judgement(point=seen)
        elif judgement.fault in DISAGREEMENTS and (name := lone_name(statement.terms[0].expr)):
            # Its other names may mean what the rules say, while the code has those wrong too.
            mixed = Judge(self._model, self._model, reading.returns)(statement, scope.value(name))
            return judgement if mixed.fault else mixed
        return judgement

    def _findings_behind(self, name: str, reading: Reading, scope: Valuation, point: Point) -> list[int]:
        """The code's finding on the name, or else those whose fault the name inherits."""
        findings = self._report.findings
        own = {
            place: finding.subject
            for place, finding in enumerate(findings)
            if finding.kind in _OF_CODE and finding.subject in reading.claims and _is_about(finding, reading)
        }
        direct = [place for place, subject in own.items() if subject == name]
        causes = set(self._model.graph.rests_on(name))
        roots = [place for place, subject in own.items() if subject in causes or name in findings[place].affects]
        shown = [place for place in roots if point and self._differs(own[place], scope, point)]
        return direct or shown or roots[:1]

    def _differs(self, name: str, scope: Valuation, point: Point) -> bool:
        values = [value for value in (scope.value(name), self._model.value(name)) if value]
        return len({value_at(value, complete(self._model, point, *values)) for value in values}) > 1

    def _add_mismatch(self, name: str, reading: Reading) -> list[int]:
        """Report a difference that the entry's `within` tolerates, because an issue was filed about it."""
        model, expected = self._model, self._model.value(name)
        if name not in reading.claims or expected is None:
            return []
        witness = prove(apply(Op.EQ, reading.values[name], expected), model.allowed).witness
        if witness is None:
            return []
        code = Source("code", reading.claims[name].at, reading.claims[name].value)
        rule = Source("rule", model.design.names[name].defined_at, expected)
        self._report.findings.append(mismatch(model, name, code, rule, witness, model.allowed))
        return [len(self._report.findings) - 1]

    def _mark(self, place: int, statement: Statement, issue: Issue) -> None:
        finding = self._report.findings[place]
        if not issue.is_fixed:
            finding = replace(finding, reported_in=tuple(dict.fromkeys((*finding.reported_in, statement.at))))
        else:
            issues = self._issues.setdefault(place, [])
            is_new = issue not in issues
            issues += [issue] * is_new
            plain = self._plain_messages.setdefault(place, finding.message)
            quoted = [] if statement.at in finding.locations else [Side(ISSUE, statement.at, statement.text)]
            message = f"the fault of {' and '.join(map(str, issues))} is in the code: {plain}"
            finding = replace(finding, kind=Kind.REGRESSION, message=message, sides=(*finding.sides, *quoted))
        self._report.findings[place] = finding


def _is_about(finding: Finding, reading: Reading) -> bool:
    places = {side.at for side in finding.sides if side.label == "code"}
    if finding.kind in (Kind.OVERFLOW, Kind.ROUNDING):
        return any(at.path == reading.entry.file for at in finding.locations)
    return reading.claims[finding.subject].at in places and not any(
        it.label in ("document", ISSUE) for it in finding.sides[:1]
    )
