"""Check a whole project."""

from collections.abc import Callable, Hashable, Iterable, Sequence
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import TypeAlias, TypeVar

from checker.design.findings import Finding, Report
from checker.design.sources import Sources
from checker.project.cache import Cache
from checker.project.load import nested_rule_files, open_project, rule_paths

Item = TypeVar("Item")
Progress: TypeAlias = Callable[[str], None] | None


def check_project(
    root: Path, rule_globs: Sequence[str] = (), *, cache: bool = True, allow_paths: Sequence[Path] = ()
) -> Report:
    return check_sources(open_project(root, allow_paths), rule_globs, cache=cache)


def check_sources(
    sources: Sources, rule_globs: Sequence[str] = (), *, cache: bool = True, progress: Progress = None
) -> Report:
    """Every design's findings and checks, or with no rule file, those of the arithmetic in the Markdown files."""
    report = _check(sources, rule_globs, cache, progress)
    left_out = nested_rule_files(sources, rule_globs, {outline.design for outline in report.outlines})
    return replace(report, findings=[*report.findings, *left_out])


def _check(sources: Sources, rule_globs: Sequence[str], cache: bool, progress: Progress) -> Report:
    store = Cache(sources, enabled=cache)
    if not (paths := rule_paths(sources, rule_globs)):
        return _recall_or_run(store, "arithmetic", "", sources, _check_arithmetic)
    task = f"designs of {list(rule_globs)}"
    # While nothing that loading looked at has changed, the designs' digests are known without loading them.
    digests = store.recall(task, basis=repr(paths)) or {}
    reports = [store.recall(_task_of(path), basis=digest) for path, digest in digests.items()]
    return merge(reports if reports and all(reports) else _load_and_check(store, task, paths, sources, progress))


def _load_and_check(store: Cache, task: str, paths: list[str], sources: Sources, progress: Progress) -> list[Report]:
    # Imported only on a miss, since these take many times as long to load as a cached run takes.
    from checker.checks.run import check_design
    from checker.project.digest import design_digest
    from checker.readers.rule_file.load import load_designs

    loading = sources.fork()
    designs = load_designs(paths, loading)
    digests = {design.path: design_digest(design) if store.enabled else "" for design in designs}
    store.keep(task, digests, loading, basis=repr(paths))
    return [
        _recall_or_run(
            store, _task_of(it.path), digests[it.path], sources, partial(check_design, it, progress=progress)
        )
        for it in designs
    ]


def _task_of(path: str) -> str:
    return f"design {path}"


def _check_arithmetic(sources: Sources) -> Report:
    from checker.checks.run import check_without_rules

    return check_without_rules(sources)


def _recall_or_run(store: Cache, task: str, basis: str, sources: Sources, work: Callable[[Sources], Report]) -> Report:
    report: Report | None = store.recall(task, basis)
    if report is None:
        watched = sources.fork()
        with store.prover_answers(task):
            report = work(watched)
        store.keep(task, report, watched, basis)
    return report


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
