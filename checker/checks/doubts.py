"""A proof covers the inputs at which there is a value. So it is no stronger than the search for those that have none.

The same goes for the search for an overflow. If such a search neither finds a fault nor rules one out, the rows that
rest on it take its verdict.
"""

from collections.abc import Iterable
from dataclasses import replace

from checker.checks.evidence import undecided
from checker.design.claims import Reading
from checker.design.findings import Check, Kind, Report
from checker.design.graph import RuleKey
from checker.design.model import Doubt, Model
from checker.prover.verdict import Outcome, Verdict, weakest


def note_doubt(model: Model, outcome: Outcome, subjects: Iterable[str], reading: Reading | None = None) -> None:
    """Remember an undecided search for a fault in those names or rules: in their formulas, or in that code."""
    if not (outcome.proved or outcome.refuted):
        model.doubts.append(Doubt(outcome, frozenset(subjects), reading))


def with_doubts(model: Model, report: Report) -> Report:
    checks = [_weakened(model, check) if check.verdict is Verdict.PROVED else check for check in report.checks]
    findings = list(report.findings)
    for before, check in zip(report.checks, checks, strict=True):
        is_lost = check.verdict is Verdict.UNKNOWN and before.verdict is Verdict.PROVED
        if is_lost and not any(finding.kind is Kind.UNCHECKED for finding in findings):
            findings.append(undecided(check.subject, check.at, f"whether `{check.subject}` always has a value"))
    return replace(report, checks=checks, findings=findings)


def _weakened(model: Model, check: Check) -> Check:
    if not model.doubts:
        return check
    design, subject = model.design, check.subject
    keys = [subject] * (subject in design.names) + [RuleKey(it.name) for it in design.rules if it.name == subject]
    needed = {subject, *(name for key in keys for name in model.graph.rests_on(key))}

    def touches(doubt: Doubt) -> bool:
        shared = needed & doubt.subjects
        if doubt.reading is None or not shared.isdisjoint(model.code_definitions):
            return bool(shared)
        return bool(shared) and check.at.path == doubt.reading.entry.file

    outcome = weakest(*(doubt.outcome for doubt in model.doubts if touches(doubt)))
    return check if outcome.proved else replace(check, verdict=outcome.verdict, points=outcome.points)
