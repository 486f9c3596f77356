"""Write findings as workflow commands, which GitHub Actions shows as annotations on the lines."""

from collections import Counter

from checker.design.findings import Finding, Report, Severity, Side
from checker.reports.harmless import harmless
from checker.reports.places import from_top, main_side
from checker.reports.setting import Setting
from checker.reports.wording import by_severity, count, details, headline, notices
from checker.terms.location import Span

# GitHub makes this many annotations of each level for a step, and leaves the rest in the log.
MAX_ANNOTATIONS = 10

_LEVELS = {Severity.ERROR: "error", Severity.WARNING: "warning", Severity.NOTE: "notice"}


def render(report: Report, setting: Setting) -> str:
    said = notices(report, setting)
    commands = [_annotation(it, main_side(it, report, setting), setting) for it in by_severity(report)]
    commands += map(_notice, said)
    totals = Counter(finding.severity for finding in report.findings) + Counter({Severity.NOTE: len(said)})
    if any(total > MAX_ANNOTATIONS for total in totals.values()):
        # It goes first, so that it is among those shown.
        commands.insert(0, _notice(_not_shown(totals + Counter([Severity.NOTE]))))
    return "".join(f"{command}\n" for command in commands)


def _not_shown(totals: Counter[Severity]) -> str:
    more = [count(totals[it] - MAX_ANNOTATIONS, f"more {it}") for it in Severity if totals[it] > MAX_ANNOTATIONS]
    return f"GitHub shows only {MAX_ANNOTATIONS} annotations of each level. This step's log has {', '.join(more)}."


def _notice(text: str) -> str:
    return f"::notice title=specproof::{_data(text)}"


def _annotation(finding: Finding, side: Side | None, setting: Setting) -> str:
    properties = [f"file={_property(from_top(side.at, setting))},line={side.at.line}"] if side else []
    if side and isinstance(at := side.at, Span):
        properties.append(f"endLine={at.line},col={at.start + 1},endColumn={at.end + 1}")
    properties.append(f"title={_property(f'specproof {finding.kind} {finding.subject}'.rstrip())}")
    message = "%0A".join(map(_data, [headline(finding), *details(finding)]))
    return f"::{_LEVELS[finding.severity]} {','.join(properties)}::{message}"


def _data(text: str) -> str:
    return harmless(text).replace("%", "%25")


def _property(text: str) -> str:
    return _data(text).replace(":", "%3A").replace(",", "%2C")
