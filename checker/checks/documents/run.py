"""Check the statements of a design's documents and issues, or with no design, any document by itself."""

from __future__ import annotations

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace
from typing import NamedTuple

from checker.checks.documents.definitions import DocumentDefinitions, JudgedStatement
from checker.checks.documents.findings import (
    DOCUMENT,
    explained,
    not_understood,
    under_what_if,
    unreadable,
    with_one_binary_unit,
    without_design,
)
from checker.checks.documents.issues import Quotations, as_expected, as_note
from checker.checks.documents.judgement import DISAGREEMENTS, FaultKind, Judgement
from checker.checks.documents.neighbours import DocumentSums
from checker.checks.documents.reuse import open_names
from checker.checks.documents.sums import judge_sum
from checker.design.context import RunContext
from checker.design.declarations import Design, Role
from checker.design.errors import InvalidProject
from checker.design.findings import Assumption, Check, Finding, Kind, Report, Severity, Side, Skipped
from checker.design.model import Model
from checker.prover.verdict import Verdict
from checker.readers.prose.files import Document, read_documents, read_without_rules
from checker.readers.prose.statement import Form, Statement
from checker.terms.location import Span

ARITHMETIC = "arithmetic"  # what a sum is checked against


def check_documents(
    model: Model, context: RunContext, report: Report, known: Mapping[str, Report] | None = None
) -> dict[str, Report]:
    """Adds to a report that holds the code's findings, some of which an issue may turn into regressions.

    `known` has the results of the documents that need no check. Returns the results of the others, but for the issues
    that were looked for in the code.
    """
    known = known or {}
    # A document that needs no check may still define a name for another.
    skipped = () if open_names(model) else known
    listed = replace(model.design, documents=tuple(it for it in model.design.documents if it.path not in skipped))
    documents = {document.path: document for document in read_documents(listed, context)}
    plain = (statement for document in documents.values() if not document.issue for statement in document.statements)
    definitions, quotations = DocumentDefinitions(model, plain), Quotations(model, report)
    results = {}
    for path in dict.fromkeys(entry.path for entry in model.design.documents):
        if path in known:
            report.extend(known[path])
            continue
        start, document, is_quoted = _Mark.of(report), documents[path], False
        what_ifs, sums = _what_ifs(document, definitions), DocumentSums(document.statements)
        for statement in document.statements:
            before = _Mark.of(report)
            if statement.form in (Form.EQUATION, Form.INEQUALITY):
                claim = _Claim(model, document, statement, report, what_ifs)
                claim.check(definitions, quotations)
                is_quoted |= claim.is_quoted
            else:
                _check_alone(document, statement, report, sums)
            if _Mark.of(report) == before and (reason := _why_skipped(document, statement, definitions)):
                report.skipped.append(Skipped(statement.at, statement.text, reason))
        _check_against_itself(model, document, report, start)
        report.findings[start.findings :] = with_one_binary_unit(report.findings[start.findings :])
        if not is_quoted:
            results[path] = start.since(report)
    return results


class _Mark(NamedTuple):
    """How far a report has been filled."""

    findings: int
    checks: int
    skipped: int

    @classmethod
    def of(cls, report: Report) -> _Mark:
        return cls(len(report.findings), len(report.checks), len(report.skipped))

    def since(self, report: Report) -> Report:
        findings, checks = report.findings[self.findings :], report.checks[self.checks :]
        return Report(findings, checks, skipped=report.skipped[self.skipped :])


def _what_ifs(document: Document, definitions: DocumentDefinitions) -> dict[str, str]:
    """The constant of each text, such as "With tile = 256", that supposes another value than the design's."""
    return {
        statement.text: statement.subject
        for statement in document.statements
        if statement.form is Form.EQUATION and statement.text in statement.supposed
        if any(it.judgement.fault in DISAGREEMENTS for it in definitions.compare(statement))
    }


def _why_skipped(document: Document, statement: Statement, definitions: DocumentDefinitions) -> str:
    """For a statement that gave no row and no finding. Empty if it holds no declared name, or had another use."""
    if statement.form is Form.SKIPPED:
        return statement.reason
    if statement.form not in (Form.EQUATION, Form.INEQUALITY) or document.issue:
        return ""
    faults = [it.judgement for it in definitions.compare(statement) if it.judgement.fault]
    if faults and statement.caveat and faults[0].fault is not FaultKind.UNCLEAR:
        return f"it does not hold, but {statement.caveat}"
    return faults[0].reason if faults else ""


def _check_against_itself(model: Model, document: Document, report: Report, start: _Mark) -> None:
    """A finding against the design wins over one on the same line. One on a sum gives way, as its fix is unsafe."""
    if not document.own:
        return
    from checker.checks.documents.own.run import check_own_statements

    added = start.since(report)
    faulty = {it.sides[0].at for it in added.findings if it.subject and it.severity is Severity.ERROR}
    compared = {it.at for it in added.checks if it.subject}
    results = [
        result
        for result in check_own_statements(model, document.own)
        if result.row.at not in (faulty if result.finding else compared)
    ]
    findings = [it.finding for it in results if it.finding]
    figures = {_place(it.fix.at) for it in findings if it.fix}
    checked = {at for result in results for at in result.places}
    report.findings[start.findings :] = [
        *(it for it in added.findings if not (it.fix and _place(it.fix.at) in figures)),
        *findings,
    ]
    report.checks += (it.row for it in results if not it.is_doubted)
    report.skipped[start.skipped :] = [it for it in added.skipped if it.at not in checked]


def _place(at: Span) -> tuple[int, int]:
    return at.line, at.start


def check_plain_arithmetic(paths: Sequence[str], context: RunContext) -> Report:
    """A file that cannot be read is a warning, as nobody listed it."""
    report, model = Report(), Model(Design(""))
    for path in paths:
        try:
            document = read_without_rules(path, context)
        except InvalidProject as invalid:
            report.findings += (
                Finding(
                    Kind.UNCHECKED,
                    Severity.WARNING,
                    "",
                    f"{path} was not checked: {message}",
                    (Side(DOCUMENT, at, source=" "),),
                )
                for at, message in invalid.problems
            )
            continue
        own = Report()
        start, sums = _Mark.of(own), DocumentSums(document.statements)
        for statement in document.statements:
            _check_alone(document, statement, own, sums)
        _check_against_itself(model, document, own, start)
        report.extend(_with_units_as_note(own))
    return report


def _with_units_as_note(report: Report) -> Report:
    """With no rule file, nothing says that `KB` must be 1000 bytes, so it refutes nothing."""
    findings = with_one_binary_unit(report.findings, as_note=True)
    noted = {at for it in report.findings if it.kind is Kind.UNIT for at in it.locations}
    faults = {at for it in findings if it.severity is not Severity.NOTE for at in it.locations}
    checks = [it for it in report.checks if it.verdict is not Verdict.REFUTED or it.at not in noted - faults]
    return replace(report, findings=findings, checks=checks)


def _check_alone(document: Document, statement: Statement, report: Report, sums: DocumentSums | None = None) -> None:
    if statement.form is Form.UNREADABLE:
        _add(document, unreadable(statement), report)
    elif statement.form is Form.SUM:
        judgement = (sums or DocumentSums(())).judge(statement)
        if not (statement.caveat if judgement.fault else statement.unclear):
            _add(document, without_design(statement, judgement), report)
            _add_row(document, statement, judgement, ARITHMETIC, report)


def _add(document: Document, finding: Finding | None, report: Report) -> None:
    if finding:
        report.findings.append(as_note(finding) if document.issue else finding)


def _add_row(
    document: Document,
    statement: Statement,
    judgement: Judgement,
    against: str,
    report: Report,
    assumes: tuple[Assumption, ...] = (),
) -> None:
    """An issue has rows only for what is proved, since the rest may be wrong on purpose."""
    if judgement.fault in (FaultKind.UNCLEAR, FaultKind.UNLIKE_UNITS, FaultKind.UNCHECKABLE, FaultKind.LOOSE_SUM):
        return
    is_wrong = judgement.fault not in (None, FaultKind.UNDECIDED)
    verdict = Verdict.REFUTED if is_wrong else judgement.outcome.verdict
    if verdict is Verdict.PROVED or not document.issue:
        report.checks.append(replace(_row(statement, judgement, against, verdict), assumes=assumes))


def _row(statement: Statement, judgement: Judgement, against: str, verdict: Verdict) -> Check:
    condition = " and ".join(filter(None, (statement.premise.text, judgement.assumed)))
    return Check(statement.subject, statement.at, against, verdict, condition, judgement.outcome.points)


class _Claim:
    """One statement about a declared name."""

    def __init__(
        self, model: Model, document: Document, statement: Statement, report: Report, what_ifs: Mapping[str, str]
    ) -> None:
        self._model, self._document, self._statement, self._report = model, document, statement, report
        self._what_ifs = what_ifs
        self.is_quoted = False  # whether it was looked for in the code

    def check(self, definitions: DocumentDefinitions, quotations: Quotations) -> None:
        comparisons = definitions.compare(self._statement)
        if self._statement.is_quotation:
            # Under "Expected" too it may be the old code, or a part of the new.
            for comparison in (it for it in comparisons[:1] if it.judgement.fault in DISAGREEMENTS):
                self._quoted(comparison, quotations)
            return
        for comparison in _up_to_first_fault(comparisons):
            if comparison.judgement.fault in DISAGREEMENTS and self._document.issue:
                self._quoted(comparison, quotations)
            elif comparison.judgement.fault and self._statement.caveat:
                continue
            elif what_if := self._what_if():
                _add(self._document, under_what_if(self._statement, what_if), self._report)
                break
            elif words := self._unclear(comparison.judgement):
                holds = comparison.judgement.fault is None
                _add(self._document, not_understood(self._statement, words, holds=holds), self._report)
                break
            else:
                _add(self._document, self._finding(comparison), self._report)
                if not (comparison.judgement.fault in DISAGREEMENTS and self._statement.premise.doubt):
                    against = self._against(comparison).at.path
                    assumes = self._model.assumes([self._statement.subject])
                    _add_row(self._document, self._statement, comparison.judgement, against, self._report, assumes)
        if all(comparison.judgement.fault is FaultKind.UNCLEAR for comparison in comparisons):
            for calculation in self._statement.sums():
                _check_alone(self._document, calculation, self._report)

    def _what_if(self) -> str:
        """The text that gives another value to a constant on which the statement rests."""
        subject = self._statement.subject
        tried = (it for it in self._statement.supposed if it in self._what_ifs)
        return next((it for it in tried if self._what_ifs[it] in (subject, *self._model.graph.rests_on(subject))), "")

    def _unclear(self, judgement: Judgement) -> str:
        """The words that are not understood, in the statement or in a setting on which its verdict rests."""
        statement, premise = self._statement, self._statement.premise
        if judgement.fault not in (None, *DISAGREEMENTS):
            return ""
        is_example = any(link.term.is_numeric for link in statement.links) and statement.form is Form.EQUATION
        is_constant = self._model.design.names[statement.subject].role is Role.CONSTANT
        used = premise.settings if is_example and not is_constant else premise.assumed if judgement.assumed else ()
        relevant = [name for name in used if name in self._model.graph.rests_on(statement.subject)]
        return next(filter(None, (statement.unclear, *(premise.settings[name].unclear for name in relevant))), "")

    def _quoted(self, comparison: JudgedStatement, quotations: Quotations) -> None:
        statement, issue, report = self._statement, self._document.issue, self._report
        assert issue
        if statement.at.line in self._document.expected and not (statement.caveat or statement.unclear):
            if (issue.is_open or issue.is_fixed) and (finding := self._finding(comparison)):
                report.findings.append(as_expected(finding, issue))
                if report.findings[-1].severity is Severity.ERROR:
                    against = self._against(comparison).at.path
                    report.checks.append(_row(statement, comparison.judgement, against, Verdict.REFUTED))
            return
        self.is_quoted = True
        is_in_code = quotations.look_for(statement, comparison.judgement, issue)
        if is_in_code is False and issue.is_open and not statement.caveat and (finding := self._finding(comparison)):
            prefix = f"{issue} looks fixed, as neither the rules nor the code do this: "
            report.findings.append(as_note(finding, "" if statement.premise.doubt else prefix))
        for calculation in statement.sums():
            if judge_sum(calculation).fault is FaultKind.WRONG_SUM:
                _check_alone(self._document, calculation, report)

    def _finding(self, comparison: JudgedStatement) -> Finding | None:
        return explained(self._model, self._statement, comparison.judgement, self._against(comparison))

    def _against(self, comparison: JudgedStatement) -> Side:
        if comparison.earlier:
            return Side(DOCUMENT, comparison.earlier.at)
        subject = self._statement.subject
        by_code = self._model.code_definitions.get(subject)
        givers = (reading.claims[subject].at for reading in self._model.readings if subject in reading.claims)
        return Side("code", next(givers)) if by_code else Side("rule", self._model.design.names[subject].defined_at)


def _up_to_first_fault(comparisons: Iterable[JudgedStatement]) -> Iterable[JudgedStatement]:
    for comparison in comparisons:
        yield comparison
        if comparison.judgement.fault not in (None, FaultKind.UNCLEAR):
            return
