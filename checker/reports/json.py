"""Write the report as JSON. Fields may be added within a version, but never removed or changed."""

import json
import re
from fractions import Fraction
from typing import Any

from checker.design.edits import edit_of
from checker.design.findings import Check, Finding, Report, Side
from checker.reports.harmless import COMMAND_BRACKET, CONTROLS
from checker.reports.setting import Setting
from checker.reports.wording import notices
from checker.terms.domain import Point, Scalar
from checker.terms.location import Location, Span

VERSION = 1


def render(report: Report, setting: Setting) -> str:
    return dump(
        {
            "version": VERSION,
            "findings": [_finding(finding) for finding in report.findings],
            "checks": [_check(check) for check in report.checks],
            "summary": report.summary,
            **_present(
                {"skipped": [{**it.at._asdict(), "text": it.text, "reason": it.reason} for it in report.skipped]}
            ),
            **_present({"notices": notices(report, setting)}),
        }
    )


def dump(document: object) -> str:
    """JSON text that keeps Chinese readable, and escapes what a terminal or a CI job would take as a command."""

    def escape(control: re.Match[str]) -> str:
        return "\n" if control[0] == "\n" else f"\\u{ord(control[0]):04x}"

    text = json.dumps(document, ensure_ascii=False, indent=2)
    return COMMAND_BRACKET.sub(escape, CONTROLS.sub(escape, text)) + "\n"


def point_data(point: Point) -> dict[str, int | float | str]:
    return {name: scalar_data(value) for name, value in point.items()}


def scalar_data(value: Scalar) -> int | float | str:
    """A fraction is a decimal if a reader of JSON gets it back exactly, and else a string such as "1/3"."""
    if not isinstance(value, Fraction):
        return value
    if value.denominator == 1:
        return value.numerator
    return float(value) if abs(value) < 2**53 and Fraction(repr(float(value))) == value else str(value)


def _finding(finding: Finding) -> dict[str, Any]:
    optional = {
        "witness_next": finding.witness_next and point_data(finding.witness_next),
        "units": finding.units,
        "reported_in": [at._asdict() for at in finding.reported_in],
        "condition": finding.condition,
        "hint": finding.hint,
        "fix": (edit := edit_of(finding)) and {**_place(edit.at), "text": edit.new, "safe": edit.is_safe},
    }
    return {
        "kind": finding.kind,
        "severity": finding.severity,
        "subject": finding.subject,
        "message": finding.message,
        "cause": finding.cause,
        "locations": [_place(at) for at in dict.fromkeys([*finding.locations, *finding.reported_in])],
        "witness": point_data(finding.witness or {}),
        "affects": finding.affects,
        **_present(optional),
        "sides": [_side(side) for side in finding.sides],
        "design": finding.design,
    }


def _place(at: Location) -> dict[str, Any]:
    """Columns count characters from 1, and `end_column` is the first one after the span."""
    columns = {"column": at.start + 1, "end_column": at.end + 1} if isinstance(at, Span) else {}
    return {**at._asdict(), **columns}


def _side(side: Side) -> dict[str, Any]:
    optional = {"formula": side.formula, "value": side.value, "source": side.source}
    return {"label": side.label, **_place(side.at), **_present(optional)}


def _check(check: Check) -> dict[str, Any]:
    assumes = [{**it.at._asdict(), "text": it.text} for it in check.assumes]
    return {
        "subject": check.subject,
        **check.at._asdict(),
        "against": check.against,
        "verdict": check.verdict,
        **_present({"condition": check.condition, "points": check.points, "assumes": assumes}),
        "design": check.design,
    }


def _present(fields: dict[str, Any]) -> dict[str, Any]:
    return {name: value for name, value in fields.items() if value}
