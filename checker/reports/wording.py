"""The phrases that every format shares."""

import re
from collections.abc import Sequence

from checker.design.edits import edit_of
from checker.design.findings import Check, Finding, Report, Severity
from checker.prover.verdict import Verdict
from checker.reports.setting import Setting
from checker.terms.domain import Point, Scalar

MAX_NAMES_SHOWN = 12
MAX_LINE_SHOWN = 400

_NOTHING_COMPARED = "Nothing was compared. `specproof statements` shows what was read in the documents."
_NOTHING_FOUND = "Nothing was found to check. `specproof init FILE::FUNCTION` drafts a rule file for a function."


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


def skipped_count(report: Report) -> str:
    if not report.skipped:
        return ""
    verb = "was" if len(report.skipped) == 1 else "were"
    statements = count(len(report.skipped), "statement")
    return f"{statements} with a declared name {verb} skipped; `specproof statements` says why."


def notices(report: Report, setting: Setting) -> list[str]:
    """What the reader must know beside the findings: what fails only under `--strict`, and what was left out."""
    said = [_only_tested(check) for check in report.checks if setting.strict and check.verdict is Verdict.TESTED]
    if not report.checks and not report.count(Severity.ERROR):
        said.append(setting.if_empty or (_NOTHING_COMPARED if report.outlines else _NOTHING_FOUND))
        said += ["`--strict` refuses a run that compared nothing."] * setting.strict
    return [*said, *setting.notices]


def _only_tested(check: Check) -> str:
    points = f" at {count(check.points, 'point')}" if check.points else ""
    return f"{check.at}: {check.subject or 'this'} was tested{points} but not proved, which `--strict` refuses."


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


def listed(words: Sequence[str], conjunction: str) -> str:
    """`a, b and c`."""
    return f" {conjunction} ".join(filter(None, (", ".join(words[:-1]), *words[-1:])))


def excerpt(line: str) -> str:
    line = line.strip()
    return line if len(line) <= MAX_LINE_SHOWN else f"{line[:MAX_LINE_SHOWN]}…"


def remarks(finding: Finding) -> list[tuple[str, str]]:
    """What follows a finding's sides: each label with its text."""
    here = finding.witness or {}
    moved = {name: value for name, value in (finding.witness_next or {}).items() if here.get(name) != value}
    labelled = [
        ("cause", finding.cause),
        ("differs", finding.condition),
        ("witness", point_text(here, finding.units)),
        ("next point", point_text(moved, finding.units)),
        ("affects", names_text(finding.affects)),
        ("already reported", ", ".join(map(str, finding.reported_in))),
        ("help", finding.hint),
        ("fix", fix_text(finding)),
    ]
    return [(label, text) for label, text in labelled if text]


def fix_text(finding: Finding) -> str:
    edit = edit_of(finding)
    return f"`--fix{'' if edit.is_safe else ' --unsafe-fixes'}` writes {edit.new} for {edit.old}" if edit else ""


def details(finding: Finding) -> list[str]:
    """The sides and remarks as plain lines."""
    lines = []
    for side in finding.sides:
        said = " → ".join(filter(None, (side.formula, side.value))) or excerpt(side.source)
        lines.append(f"{side.label} ({side.at}): {said}" if said else f"{side.label} ({side.at})")
    return lines + [f"{label}: {text}" for label, text in remarks(finding)]


def headline(finding: Finding) -> str:
    """The message, after the subject unless it names that itself."""
    if not finding.subject or re.search(rf"(?<![\w-]){re.escape(finding.subject)}(?![\w-])", finding.message):
        return finding.message
    return f"{finding.subject}: {finding.message}"


def quoted_parts(text: str) -> list[tuple[str, bool]]:
    """The pieces of a message, each with whether it stood in backticks."""
    return [(part, bool(number % 2)) for number, part in enumerate(re.split("`([^`]+)`", text)) if part]
