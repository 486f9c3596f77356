"""Write the report for a terminal, as a compiler prints its errors.

Each side of a finding quotes its line, with carets under the part that differs:

     --> models/tiling.py:4
    4 | tiles = n // tile
      |         ^^^^^^^^^
"""

from collections.abc import Callable, Iterator
from typing import TypeAlias

from checker.design.findings import Finding, Report, Side
from checker.reports.excerpts import marked_excerpt
from checker.reports.harmless import harmless
from checker.reports.provisos import Proviso, proviso_counts, provisos
from checker.reports.setting import Setting
from checker.reports.wording import (
    by_severity,
    headline,
    notices,
    remarks,
    severity_counts,
    skipped_count,
    verdict_counts,
)

Paint: TypeAlias = Callable[[str, str], str]

_STYLES = {"error": "1;31", "warning": "1;33", "note": "1;36", "good": "1;32", "frame": "34", "strong": "1"}
MAX_PLACES = 3  # that are named for one assumption


def render(report: Report, setting: Setting) -> str:
    def paint(style: str, text: str) -> str:
        return f"\x1b[{_STYLES[style]}m{harmless(text)}\x1b[0m" if setting.colour else harmless(text)

    blocks = ["\n".join(_finding(finding, paint)) for finding in by_severity(report)]
    blocks += [f"{paint('note', 'note')}: {harmless(notice)}" for notice in notices(report, setting)]
    if setting.verbose:
        blocks += ["\n".join(_proviso(proviso, paint)) for proviso in provisos(report)]
    outcome = "good" if report.passes(strict=setting.strict) else "error"
    closing = f"{paint(outcome, severity_counts(report))}. {verdict_counts(report)}."
    if counts := proviso_counts(report):
        closing = f"{counts}{'' if setting.verbose else '; `--verbose` lists them'}.\n{closing}"
    if skipped := skipped_count(report):
        closing = f"{skipped}\n{closing}"
    return "\n\n".join([*blocks, closing]) + "\n"


def _proviso(proviso: Proviso, paint: Paint) -> Iterator[str]:
    yield paint("strong", proviso.heading)
    if proviso.condition:
        yield f"  {paint('frame', 'where:')} {harmless(proviso.condition)}"
    places: dict[str, list[str]] = {}
    for each in proviso.assumes:
        places.setdefault(each.text, []).append(str(each.at))
    for text, all_places in places.items():
        more = len(all_places) - MAX_PLACES
        listed = ", ".join(all_places[:MAX_PLACES]) + f" and {more} more" * (more > 0)
        yield f"  {paint('frame', 'assumes:')} {harmless(f'{text} ({listed})')}"


def _finding(finding: Finding, paint: Paint) -> Iterator[str]:
    yield f"{paint(finding.severity, f'{finding.severity}[{finding.kind}]')}: {paint('strong', headline(finding))}"
    margin = " " * max((len(str(side.at.line)) for side in finding.sides), default=1)
    previous = None
    for side in finding.sides:
        if side.at != previous:
            yield from _place(side, margin, paint, finding.severity)
        previous = side.at
        for label, text in ((side.label, side.formula), ("value", side.value)):
            if text:
                yield f"{margin} {paint('frame', '|')}   {paint('frame', f'{label}:')} {harmless(text)}"
    for label, text in remarks(finding):
        yield f"{margin} {paint('frame', '=')} {paint('strong', f'{label}:')} {harmless(text)}"


def _place(side: Side, margin: str, paint: Paint, style: str) -> Iterator[str]:
    label = "" if side.formula or not side.label else f" ({side.label})"
    yield f"{margin}{paint('frame', '-->')} {harmless(f'{side.at}{label}')}"
    if side.source.strip():
        quoted = marked_excerpt(side)
        yield f"{paint('frame', f'{side.at.line:>{len(margin)}} |')} {harmless(quoted.text)}"
        if carets := quoted.carets:
            yield f"{margin} {paint('frame', '|')} {paint(style, carets)}"
