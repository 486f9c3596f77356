"""Weaken a `proved` verdict that rests on a search which the prover could not finish.

Code is proved equal to its formula only at the inputs where both have a value. Separate searches look for inputs with
no value (a division by zero, a gap between cases) and for overflows. If one of those neither finds a fault nor rules it
out, each verdict that depends on it drops to that search's own, `tested` or `unknown`.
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


def note_if_undecided(model: Model, outcome: Outcome, subjects: Iterable[str], reading: Reading | None = None) -> None:
    """Remember an undecided search for a fault in those names or rules: in their formulas, or in that code."""
    if not (outcome.proved or outcome.refuted):
        model.undecided_searches.append(UndecidedSearch(outcome, frozenset(subjects), reading))


def with_weakened_verdicts(model: Model, report: Report) -> Report:
    """The report, with no verdict stronger than the searches and assumptions that it rests on."""
    checks = [_weakened(model, check) if check.verdict is Verdict.PROVED else check for check in report.checks]
    findings = list(report.findings)
    for before, check in zip(report.checks, checks, strict=True):
        is_lost = check.verdict is Verdict.UNKNOWN and before.verdict is Verdict.PROVED
        if is_lost and not any(finding.kind is Kind.UNCHECKED for finding in findings):
            findings.append(undecided(check.subject, check.at, f"whether `{check.subject}` always has a value"))
    return _without_uncertain_witnesses(model, replace(report, checks=checks, findings=findings))


def _without_uncertain_witnesses(model: Model, report: Report) -> Report:
    """Turn findings with a witness into `unchecked` if an assumption that cannot be read might exclude the witness."""
    unread = {name for reading in model.readings for name in reading.unread}
    for assumption in model.design.assumptions if unread else ():
        needed = {used for name in references(assumption.expr) for used in (name, *model.graph.rests_on(name))}
        if model.resolve(assumption.expr) is None and not needed.isdisjoint(unread):
            break
    else:
        return report

    def conditional(finding: Finding) -> Finding:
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
    return replace(report, checks=checks, findings=[conditional(it) if it.witness else it for it in report.findings])


def _weakened(model: Model, check: Check) -> Check:
    if not model.undecided_searches:
        return check
    design, subject = model.design, check.subject
    keys = [subject] * (subject in design.names) + [RuleKey(it.name) for it in design.rules if it.name == subject]
    needed = {subject, *(name for key in keys for name in model.graph.rests_on(key))}

    def touches(search: UndecidedSearch) -> bool:
        shared = needed & search.subjects
        if search.reading is None or not shared.isdisjoint(model.code_definitions):
            return bool(shared)
        return bool(shared) and check.at.path == search.reading.entry.file

    outcome = weakest(*(search.outcome for search in model.undecided_searches if touches(search)))
    return check if outcome.proved else replace(check, verdict=outcome.verdict, points=outcome.points)
