"""Workflow commands, which GitHub Actions shows as annotations on the lines."""

from pathlib import Path

from checker.design.findings import Finding, Report, Severity
from checker.reports.harmless import harmless
from checker.reports.setting import Setting
from checker.reports.wording import by_severity, details, headline, notices

_LEVELS = {Severity.ERROR: "error", Severity.WARNING: "warning", Severity.NOTE: "notice"}


def render(report: Report, setting: Setting) -> str:
    folder = setting.folder_in_repository()
    commands = [_annotation(finding, folder) for finding in by_severity(report)]
    commands += [f"::notice title=specproof::{_data(notice)}" for notice in notices(report, setting)]
    return "".join(f"{command}\n" for command in commands)


def _annotation(finding: Finding, folder: Path) -> str:
    properties = [f"file={_property((folder / at.path).as_posix())},line={at.line}" for at in finding.locations[:1]]
    properties.append(f"title={_property(f'specproof {finding.kind} {finding.subject}'.rstrip())}")
    message = "%0A".join(map(_data, [headline(finding), *details(finding)]))
    return f"::{_LEVELS[finding.severity]} {','.join(properties)}::{message}"


def _data(text: str) -> str:
    return harmless(text).replace("%", "%25")


def _property(text: str) -> str:
    return _data(text).replace(":", "%3A").replace(",", "%2C")
