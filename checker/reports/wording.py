"""The phrases that every format shares."""

from collections.abc import Sequence

from checker.design.findings import Check, Finding, Report, Severity
from checker.prover.verdict import Verdict
from checker.terms.domain import Point, Scalar

MAX_NAMES_SHOWN = 12
MAX_LINE_SHOWN = 400


def by_severity(report: Report) -> list[Finding]:
    """Errors first, and otherwise in the order of the checks, in which a cause comes before its effects."""
    return sorted(report.findings, key=lambda finding: list(Severity).index(finding.severity))


def count(number: int, noun: str) -> str:
    return f"{number} {noun}{'' if number == 1 else 's'}"


def severity_counts(report: Report) -> str:
    counts = [count(report.count(severity), severity) for severity in Severity if report.count(severity)]
    return ", ".join(counts) or "No findings"


def verdict_counts(report: Report) -> str:
    counts = ", ".join(f"{number} {verdict}" for verdict, number in report.summary.items())
    return f"{count(len(report.checks), 'check')}: {counts}"


def closing_line(report: Report) -> str:
    return f"{severity_counts(report)}. {verdict_counts(report)}."


def only_tested(report: Report) -> list[Check]:
    return [check for check in report.checks if check.verdict is Verdict.TESTED]


def tested_phrase(check: Check) -> str:
    points = f" at {count(check.points, 'point')}" if check.points else ""
    return f"{check.subject or 'this'} was tested{points}, not proved"


def value_text(value: Scalar) -> str:
    if isinstance(value, bool):
        return str(value).lower()
    if isinstance(value, str):
        return f'"{value}"'
    from checker.terms.printing.text import show_number

    return show_number(value)


def point_text(point: Point, units: dict[str, str]) -> str:
    return ", ".join(f"{name} = {value_text(value)} {units.get(name, '')}".rstrip() for name, value in point.items())


def names_text(names: Sequence[str]) -> str:
    more = len(names) - MAX_NAMES_SHOWN
    return ", ".join(names[:MAX_NAMES_SHOWN]) + (f" and {more} more" if more > 0 else "")


def excerpt(line: str) -> str:
    line = line.strip()
    return line if len(line) <= MAX_LINE_SHOWN else f"{line[:MAX_LINE_SHOWN]}…"


def remarks(finding: Finding) -> list[tuple[str, str]]:
    """What follows a finding's sides: each label with its text."""
    here = finding.witness or {}
    moved = {name: value for name, value in (finding.witness_next or {}).items() if here.get(name) != value}
    labelled = [
        ("cause", finding.cause),
        ("witness", point_text(here, finding.units)),
        ("next point", point_text(moved, finding.units)),
        ("affects", names_text(finding.affects)),
        ("already reported", ", ".join(map(str, finding.reported_in))),
        ("help", finding.hint),
    ]
    return [(label, text) for label, text in labelled if text]


def headline(finding: Finding) -> str:
    """The message, after the subject unless it names that itself."""
    words = finding.message.replace("`", " ").replace(":", " ").replace(",", " ").replace("'s ", " ").split()
    return (
        finding.message if not finding.subject or finding.subject in words else f"{finding.subject}: {finding.message}"
    )
