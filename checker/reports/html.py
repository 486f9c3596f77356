"""Write the report as one HTML file that works offline and has no script."""

from collections.abc import Sequence
from itertools import groupby

from checker.design.findings import Report, Severity, Side
from checker.reports import wording
from checker.reports.excerpts import marked_excerpt
from checker.reports.kinds import KINDS
from checker.reports.page import chart, layers
from checker.reports.page.coverage import coverage
from checker.reports.page.templates import fill
from checker.reports.provisos import proviso_counts, provisos
from checker.reports.review import review_rows
from checker.reports.setting import Setting


def render(report: Report, setting: Setting) -> str:
    return fill(
        "report.html",
        wording=wording,
        kinds=KINDS,
        plots=chart,
        layers=layers,
        panels=_panels,
        quote=marked_excerpt,
        report=report,
        passes=report.passes(strict=setting.strict),
        severities={severity: report.count(severity) for severity in Severity},
        findings=wording.by_severity(report),
        functions=review_rows(report),
        notices=wording.notices(report, setting),
        provisos=provisos(report),
        proviso_counts=proviso_counts(report),
        designs=[coverage(outline, report) for outline in report.outlines if outline.nodes],
    )


def _panels(sides: Sequence[Side]) -> list[list[Side]]:
    """Groups the sides into panels, by file and label. If all are in one file, each formula gets its own panel."""
    one_file = len({side.at.path for side in sides}) == 1
    panels: dict[object, list[Side]] = {}
    for at, run in groupby(sides, key=lambda side: side.at):
        first, *others = run
        key = at if one_file and first.formula else (first.label, at.path)
        panels.setdefault(key, []).extend([first, *others])
    return list(panels.values())
