"""Write the report as SARIF 2.1.0, for code scanning and editors."""

from dataclasses import replace
from importlib.metadata import version
from typing import Any
from urllib.parse import quote

from checker.design.edits import edit_of
from checker.design.findings import Finding, Kind, Report, Side
from checker.reports.fingerprint import fingerprints
from checker.reports.json import dump
from checker.reports.kinds import KINDS
from checker.reports.places import from_top, in_work_tree, main_side
from checker.reports.setting import Setting
from checker.reports.wording import details, fix_text, headline, notices
from checker.terms.location import Span

_SCHEMA = "https://docs.oasis-open.org/sarif/sarif/v2.1.0/errata01/os/schemas/sarif-schema-2.1.0.json"
# Bare brackets would make a link of users' text, and bare braces a placeholder.
_ESCAPES = str.maketrans({"\\": "\\\\", "[": "\\[", "]": "\\]", "{": "{{", "}": "}}"})


def render(report: Report, setting: Setting) -> str:
    named = zip(report.findings, fingerprints(report.findings), strict=True)
    notes = [{"level": "note", "message": _message(notice)} for notice in notices(report, setting)]
    run = {
        "tool": {"driver": {"name": "specproof", "version": version("specproof"), "rules": [_rule(k) for k in Kind]}},
        "invocations": [{"executionSuccessful": True, "toolExecutionNotifications": notes}],
        "columnKind": "utf16CodeUnits",
        "results": [_result(finding, fingerprint, report, setting) for finding, fingerprint in named],
        "properties": {"summary": report.summary},
    }
    return dump({"$schema": _SCHEMA, "version": "2.1.0", "runs": [run]})


def _rule(kind: Kind) -> dict[str, Any]:
    about = KINDS[kind]
    return {
        "id": kind,
        "shortDescription": {"text": about.title},
        "fullDescription": {"text": about.meaning},
        "help": {"text": f"{about.meaning} {about.mend}"},
    }


def _result(finding: Finding, fingerprint: str, report: Report, setting: Setting) -> dict[str, Any]:
    main = main_side(finding, report, setting)
    return {
        "ruleId": finding.kind,
        "ruleIndex": list(Kind).index(finding.kind),
        "level": finding.severity,
        "message": _message("\n".join([headline(finding), *details(finding)])),
        # GitHub shows the first location only, so the other sides are related ones.
        "locations": [_location(main, setting)] if main else [],
        "relatedLocations": [
            {"id": number, **_location(side, setting), "message": _message(side.label)}
            for number, side in enumerate(in_work_tree(finding)[1:], 1)
        ],
        # Code scanning matches alerts by the second key alone.
        "partialFingerprints": {"specproof/v1": fingerprint, "primaryLocationLineHash": f"{fingerprint}:1"},
        **_fixes(finding, setting),
    }


def _fixes(finding: Finding, setting: Setting) -> dict[str, Any]:
    if (edit := edit_of(finding)) is None:
        return {}
    side = next(replace(side, at=edit.at) for side in finding.sides if side.at == edit.at)
    place = _location(side, setting)["physicalLocation"]
    replacement = {"deletedRegion": place["region"], "insertedContent": {"text": edit.new}}
    change = {"artifactLocation": place["artifactLocation"], "replacements": [replacement]}
    return {"fixes": [{"description": _message(fix_text(finding)), "artifactChanges": [change]}]}


def _location(side: Side, setting: Setting) -> dict[str, Any]:
    uri = quote(from_top(side.at, setting), errors="surrogateescape")
    return {"physicalLocation": {"artifactLocation": {"uri": uri}, "region": _region(side)}}


def _region(side: Side) -> dict[str, int]:
    """Columns count UTF-16 code units, as editors do, so an emoji takes two."""
    region = {"startLine": max(side.at.line, 1)}
    if isinstance(side.at, Span):
        for name, offset in (("startColumn", side.at.start), ("endColumn", side.at.end)):
            region[name] = 1 + offset + sum(character > "\uffff" for character in side.source[:offset])
    return region


def _message(text: str) -> dict[str, str]:
    return {"text": text.translate(_ESCAPES)}
