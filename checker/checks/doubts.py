"""A proof covers the inputs at which there is a value. So it is no stronger than the search for those that have none.

The same goes for the search for an overflow. If such a search neither finds a fault nor rules one out, the rows that
rest on it take its verdict.
"""

from collections.abc import Iterable
from dataclasses import replace

from checker.checks.evidence import undecided
from checker.design.claims import Reading
from checker.design.findings import Check, Finding, Kind, Report, Side
from checker.design.graph import RuleKey
from checker.design.model import Model, UndecidedSearch
from checker.prover.verdict import Outcome, Verdict, weakest
from checker.terms.walk import references


def note_doubt(model: Model, outcome: Outcome, subjects: Iterable[str], reading: Reading | None = None) -> None:
    """Remember an undecided search for a fault in those names or rules: in their formulas, or in that code."""
    if not (outcome.proved or outcome.refuted):
        model.doubts.append(UndecidedSearch(outcome, frozenset(subjects), reading))


def with_doubts(model: Model, report: Report) -> Report:
    checks = [_weakened(model, check) if check.verdict is Verdict.PROVED else check for check in report.checks]
    findings = list(report.findings)
    for before, check in zip(report.checks, checks, strict=True):
        is_lost = check.verdict is Verdict.UNKNOWN and before.verdict is Verdict.PROVED
        if is_lost and not any(finding.kind is Kind.UNCHECKED for finding in findings):
            findings.append(undecided(check.subject, check.at, f"whether `{check.subject}` always has a value"))
    return _without_doubtful_witnesses(model, replace(report, checks=checks, findings=findings))


def _without_doubtful_witnesses(model: Model, report: Report) -> Report:
    """An assumption that reads an unread value narrows nothing here, but it may rule out any witness."""
    unread = {name for reading in model.readings for name in reading.unread}
    for assumption in model.design.assumptions if unread else ():
        needed = {used for name in references(assumption.expr) for used in (name, *model.graph.rests_on(name))}
        if model.resolve(assumption.expr) is None and not needed.isdisjoint(unread):
            break
    else:
        return report

    def doubted(finding: Finding) -> Finding:
        message = f"unless the assumption `{assumption.text}`, which cannot be read, rules it out: {finding.message}"
        sides = (*finding.sides, Side("assumption", assumption.at))
        return Finding(Kind.UNCHECKED, finding.severity, finding.subject, message, sides, cause=finding.cause)

    shown = {name for it in report.findings if it.witness for name in (it.subject, *it.affects)}
    checks = [
        replace(check, verdict=Verdict.UNKNOWN)
        if check.verdict is Verdict.REFUTED and check.subject in shown
        else check
        for check in report.checks
    ]
    return replace(report, checks=checks, findings=[doubted(it) if it.witness else it for it in report.findings])


def _weakened(model: Model, check: Check) -> Check:
    if not model.doubts:
        return check
    design, subject = model.design, check.subject
    keys = [subject] * (subject in design.names) + [RuleKey(it.name) for it in design.rules if it.name == subject]
    needed = {subject, *(name for key in keys for name in model.graph.rests_on(key))}

    def touches(doubt: UndecidedSearch) -> bool:
        shared = needed & doubt.subjects
        if doubt.reading is None or not shared.isdisjoint(model.code_definitions):
            return bool(shared)
        return bool(shared) and check.at.path == doubt.reading.entry.file

    outcome = weakest(*(doubt.outcome for doubt in model.doubts if touches(doubt)))
    return check if outcome.proved else replace(check, verdict=outcome.verdict, points=outcome.points)
