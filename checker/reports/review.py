"""The table with which a review of changed functions opens: each function, its verdict, and a few words on why."""

from collections.abc import Iterator
from typing import NamedTuple

from checker.design.findings import Check, Finding, Kind, Report, Severity
from checker.prover.verdict import Verdict
from checker.reports.wording import by_severity, count, point_text

_WORDS = {
    Verdict.REFUTED: "changed",
    Verdict.UNKNOWN: "not decided",
    Verdict.TESTED: "no change found",
    Verdict.PROVED: "proved unchanged",
}


class ReviewRow(NamedTuple):
    """`finding` counts from 1 in the order of `by_severity`, and is 0 if no finding is about the function."""

    check: Check
    verdict: str
    detail: str
    finding: int


def review_rows(report: Report) -> list[ReviewRow]:
    """What needs attention comes first. A report that is no review has no rows."""
    findings = by_severity(report)
    rows = (_row(check, findings) for check in report.checks if report.is_review and not check.design)
    return sorted(rows, key=lambda it: (list(_WORDS).index(it.check.verdict), it.finding or len(findings) + 1))


def _row(check: Check, findings: list[Finding]) -> ReviewRow:
    number, finding = next(_about(check, findings), (0, None))
    if finding is None:
        detail = f"equal at {count(check.points, 'point')}, but not proved" if check.verdict is Verdict.TESTED else ""
    elif finding.subject != check.subject:
        detail = f"through `{finding.subject}`"
    elif finding.kind is Kind.MISMATCH:
        at = f" at {point_text(finding.witness, {})}" if finding.witness else ""
        detail = finding.cause or finding.message.partition("changed: ")[2] + at
        detail += "; no caller is affected" * (finding.severity is Severity.NOTE)
    else:
        detail = finding.cause or finding.message.removeprefix(f"`{check.subject}` ")
    return ReviewRow(check, _WORDS[check.verdict], detail, number)


def _about(check: Check, findings: list[Finding]) -> Iterator[tuple[int, Finding]]:
    numbered = list(enumerate(findings, 1))
    own = [(number, it) for number, it in numbered if it.subject == check.subject]
    # Functions of one name may be in several files.
    own.sort(key=lambda it: not any(side.at.path == check.at.path for side in it[1].sides))
    if check.verdict is Verdict.REFUTED:
        yield from (it for it in own if it[1].kind is Kind.MISMATCH)
        yield from (it for it in numbered if check.subject in it[1].affects)
    else:
        yield from (it for it in own if it[1].kind is not Kind.MISMATCH)
