"""Check a whole project."""

from collections.abc import Callable, Hashable, Iterable, Sequence
from dataclasses import replace
from pathlib import Path
from typing import TypeVar

from checker.design.findings import Finding, Report
from checker.project.load import load_project

Item = TypeVar("Item")


def check_project(
    root: Path, rule_globs: Sequence[str] = (), *, cache: bool = True, progress: Callable[[str], None] | None = None
) -> Report:
    """Every design's findings and checks, or with no rule file, those of the arithmetic in the Markdown files."""
    from checker.checks.run import check_design, check_without_rules

    sources, designs = load_project(root, rule_globs)
    if not designs:
        return merge([check_without_rules(sources)])
    return merge([check_design(design, sources, progress) for design in designs])


def merge(reports: Sequence[Report]) -> Report:
    """One report, in which what several designs repeat, as for a document that they share, appears once."""
    return Report(
        findings=_without_repeats((report.findings for report in reports), _finding_key),
        checks=_without_repeats((report.checks for report in reports), lambda check: replace(check, design="")),
        outlines=[outline for report in reports for outline in report.outlines],
    )


def _finding_key(finding: Finding) -> Hashable:
    return finding.kind, finding.severity, finding.subject, finding.message, tuple(finding.locations)


def _without_repeats(groups: Iterable[list[Item]], key: Callable[[Item], Hashable]) -> list[Item]:
    """Repeats inside one group stay: they are different statements on one line."""
    kept: list[Item] = []
    earlier: set[Hashable] = set()
    for group in groups:
        keys = [key(item) for item in group]
        kept += [item for item, its_key in zip(group, keys, strict=True) if its_key not in earlier]
        earlier.update(keys)
    return kept
