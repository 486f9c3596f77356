"""Check a whole project: load its rule files, check each design that the cache has no result for, and merge them.

Designs are independent of each other, so several processes can check them at once.
"""

from __future__ import annotations

import os
from collections.abc import Callable, Hashable, Iterable, Sequence
from dataclasses import replace
from typing import TYPE_CHECKING, TypeAlias, TypeVar

from checker.design.context import FileQuery, RunContext
from checker.design.findings import Finding, Report
from checker.project.cache import Cache
from checker.project.load import nested_rule_files, rule_paths
from checker.project.own_results import with_one_reader_each
from checker.project.pool import map_in_order

if TYPE_CHECKING:
    from checker.design.declarations import Design

Item = TypeVar("Item")
Progress: TypeAlias = Callable[[str], None] | None

_ARITHMETIC = "arithmetic"  # the cache's name for a project with no rule file


def check_project(
    context: RunContext, rule_globs: Sequence[str] = (), *, cache: bool = True, jobs: int = 1, progress: Progress = None
) -> Report:
    """Every design's findings and checks, or with no rule file, those of the documents by themselves.

    With more than one of `jobs` this process may fork, so only a caller that owns the process should ask for that.
    """
    report = _check(context, rule_globs, cache, jobs, progress)
    left_out = nested_rule_files(context, rule_globs, {outline.design for outline in report.outlines})
    return replace(report, findings=[*report.findings, *left_out])


def _check(context: RunContext, rule_globs: Sequence[str], cache: bool, jobs: int, progress: Progress) -> Report:
    store = Cache(context, enabled=cache)
    if not (paths := rule_paths(context, rule_globs)):
        return store.recall(_ARITHMETIC) or _check_arithmetic(store, context)
    task = f"designs of {list(rule_globs)}"
    # While nothing that loading looked at has changed, the designs' digests are known without loading them.
    digests = store.recall(task, basis=repr(paths)) or {}
    reports = {path: store.recall(_task_of(path), basis=digest) for path, digest in digests.items()}
    if reports and all(reports.values()):
        return merge(list(reports.values()))

    # Imported only on a miss, since these take many times as long to load as a cached run takes.
    from checker.project.digest import design_digest
    from checker.readers.rule_file.load import load_designs

    loading = context.fork()
    designs = load_designs(paths, loading)
    if not digests:
        digests = {design.path: design_digest(design) if store.enabled else "" for design in designs}
        store.keep(task, digests, loading, basis=repr(paths))
        reports = {path: store.recall(_task_of(path), basis=digest) for path, digest in digests.items()}
    stale = [design for design in designs if reports[design.path] is None]
    reports |= _check_designs(stale, digests, store, context, jobs, progress)
    return merge(list(reports.values()))


def _check_designs(
    designs: list[Design], digests: dict[str, str], store: Cache, context: RunContext, jobs: int, progress: Progress
) -> dict[str, Report]:
    from checker.checks.run import check_design

    store.prepare()
    parent = os.getpid()

    def check(design: Design) -> tuple[Report, set[FileQuery]]:
        task, basis, watched = _task_of(design.path), digests[design.path], context.fork()
        with store.prover_answers(task), store.parts(task, basis) as parts:
            report = check_design(design, watched, progress if os.getpid() == parent else None, parts)
        store.keep(task, report, watched, basis)
        return report, watched.asked

    on_wait = (lambda design: progress(design.path)) if progress else None
    results = map_in_order(check, designs, jobs=jobs, cost=_cost, on_wait=on_wait)
    # This process must know what the workers read, to refuse to write a report over it.
    for question in sorted({it for _, asked in results for it in asked if it[0] == "read"}):
        context.answer(question)
    return {design.path: report for design, (report, _) in zip(designs, results, strict=True)}


def _cost(design: Design) -> float:
    """A rough time to check the design, in milliseconds."""
    return 2 * len(design.names) + 15 * len(design.rules) + 20 * len(design.code) + 2 * len(design.documents)


def _task_of(path: str) -> str:
    return f"design {path}"


def _check_arithmetic(store: Cache, context: RunContext) -> Report:
    from checker.checks.run import check_without_rules

    watched = context.fork()
    with store.prover_answers(_ARITHMETIC):
        report = check_without_rules(watched)
    store.keep(_ARITHMETIC, report, watched)
    return report


def merge(reports: Sequence[Report]) -> Report:
    """One report, in which what several designs repeat, as for a document that they share, appears once."""
    reports = with_one_reader_each(reports)
    return Report(
        findings=_without_repeats((report.findings for report in reports), _finding_key),
        checks=_without_repeats((report.checks for report in reports), lambda check: replace(check, design="")),
        outlines=[outline for report in reports for outline in report.outlines],
        skipped=_without_repeats((report.skipped for report in reports), lambda it: (it.at, it.text)),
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
