"""Scan every document and source file of a project, whatever rule files it has."""

from collections.abc import Sequence
from typing import NamedTuple

from checker.checks.parts import text_digest
from checker.checks.scan.result import FileScan
from checker.design.context import RunContext
from checker.design.errors import InvalidProject
from checker.design.findings import Report
from checker.design.walking import with_parents
from checker.design.wildcards import Glob
from checker.project.cache import Cache
from checker.project.check import Progress
from checker.project.load import load_rules, rule_paths
from checker.project.pool import map_in_order
from checker.readers.code.catalogue import Catalogue
from checker.readers.code.frontend import CPP_SUFFIXES, PYTHON_SUFFIXES, is_source_code
from checker.readers.prose.formats import DOCUMENT_SUFFIXES
from checker.reports.wording import count

_FILES_IN_BATCH = 20


class Scanned(NamedTuple):
    """`notices` say how much was read, and how much was not."""

    report: Report
    notices: list[str]


def scan_project(
    context: RunContext,
    excluded: Sequence[str] = (),
    rule_globs: Sequence[str] = (),
    *,
    cache: bool = True,
    jobs: int = 1,
    progress: Progress = None,
) -> Scanned:
    paths = _paths(context, excluded)
    with Cache(context, enabled=cache).parts("scan", "") as parts:
        digests = {path: text_digest(context, path) for path in paths}
        scans: dict[str, FileScan] = {path: parts.recall(path, digests[path]) for path in paths}
        stale = [path for path in paths if scans[path] is None]
        for path, scan in zip(stale, _scan_files(stale, context, jobs, progress), strict=True):
            scans[path] = scan
            parts.keep(scan, path, digests[path])
    report = Report()
    for scan in scans.values():
        report.extend(scan.report)
    left_open = sum(scan.left_open for scan in scans.values()) + _check_tables(scans, context, report)
    report.findings.sort(key=lambda finding: finding.sides[0].at)
    return Scanned(report, [_extent(scans, left_open), _coverage(scans, context, rule_globs)])


def _paths(context: RunContext, excluded: Sequence[str]) -> list[str]:
    """As in `.gitignore`, a glob with no `/` matches at any depth, and one that matches a folder excludes it all."""
    patterns = (it.removeprefix("./").rstrip("/") for it in excluded)
    globs = [Glob(it.removeprefix("/") if "/" in it else f"**/{it}") for it in patterns]

    def is_excluded(path: str) -> bool:
        return any(glob.matches(it) for glob in globs for it in with_parents(path))

    found = {
        path for suffix in (*DOCUMENT_SUFFIXES, *PYTHON_SUFFIXES, *CPP_SUFFIXES) for path in context.unignored(suffix)
    }
    return sorted(path for path in found if not is_excluded(path))


def _scan_files(paths: list[str], context: RunContext, jobs: int, progress: Progress) -> list[FileScan]:
    if not paths:
        return []
    from checker.checks.run import finished
    from checker.checks.scan.file import scan_file

    def scan(batch: range) -> list[FileScan]:
        own = context.afresh()
        scans = [scan_file(paths[index], own) for index in batch]
        return [it._replace(report=finished(it.report, own)) for it in scans]

    def tell(batch: range) -> None:
        if progress:
            progress(f"{batch.start + 1} of {len(paths)}: {paths[batch.start]}")

    batches = [range(len(paths))[start : start + _FILES_IN_BATCH] for start in range(0, len(paths), _FILES_IN_BATCH)]
    results = map_in_order(scan, batches, jobs=jobs, cost=lambda batch: 10 * len(batch), on_wait=tell)
    return [scan for batch in results for scan in batch]


def _check_tables(scans: dict[str, FileScan], context: RunContext, report: Report) -> int:
    """Returns how many of their defaults were left open."""
    if not (tables := [table for scan in scans.values() for table in scan.tables]):
        return 0
    from checker.checks.run import finished
    from checker.checks.scan.tables import ProjectDefaults

    defaults = ProjectDefaults((it for scan in scans.values() for it in scan.defaults), filter(is_source_code, scans))
    own = Report()
    left_open = sum(defaults.check(table, own) for table in tables)
    report.extend(finished(own, context))
    return left_open


def _extent(scans: dict[str, FileScan], left_open: int) -> str:
    read = [path for path, scan in scans.items() if scan.is_read]
    sources, unread = sum(map(is_source_code, read)), len(scans) - len(read)
    text = f"Scanned {count(len(read) - sources, 'document')} and {count(sources, 'source file')}."
    text += f" Could not read {count(unread, 'file')}." * bool(unread)
    return text + f" Left {count(left_open, 'stated value')} alone, as they may mean something else." * bool(left_open)


def _coverage(scans: dict[str, FileScan], context: RunContext, rule_globs: Sequence[str]) -> str:
    catalogue = Catalogue(it for scan in scans.values() for it in scan.functions)
    functions = catalogue.model_functions()
    seen = f"Saw {count(len(functions), 'model function')}"
    try:
        designs = load_rules(context, rule_globs) if rule_paths(context, rule_globs) else []
    except InvalidProject:
        return f"{seen}. The rule files cannot be read, and `specproof check` says why."
    covered = len(catalogue.covered_by(designs).intersection(functions))
    advice = " `specproof init . --list` lists them." * (covered < len(functions))
    return f"{seen}, and a rule file covers {covered}.{advice}"
