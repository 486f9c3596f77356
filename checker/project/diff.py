"""Compare a project with itself at a git revision: the functions that changed, or the values of its `code` entries."""

import os
from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from fnmatch import fnmatchcase
from pathlib import Path
from typing import Any, TypeVar

from checker.checks.revisions.functions.leftovers import not_compared
from checker.checks.revisions.functions.run import compared_functions, review_functions
from checker.checks.revisions.functions.selection import Selection, Touched, is_test_file, select
from checker.checks.revisions.revision import Revision
from checker.design.context import RunContext
from checker.design.declarations import Design
from checker.design.errors import InvalidProject
from checker.design.findings import Finding, Kind, Report
from checker.design.model import Model
from checker.design.wildcards import Glob
from checker.project.changes import FileChanges, has_no_commit, parse_range
from checker.project.load import load_rules, nested_rule_files, rule_paths
from checker.project.pool import map_in_order
from checker.project.revision import RevisionFiles
from checker.reports.wording import count, names_text

FUNCTION_COST = 40  # in milliseconds, for the pool
LINE_COST = 4

_Result = TypeVar("_Result")


def diff_project(
    context: RunContext,
    revisions: str,
    rule_globs: Sequence[str] = (),
    *,
    everything: bool = False,
    only: Sequence[str] = (),
    jobs: int = 1,
    progress: Callable[[str], None] | None = None,
) -> tuple[Report, list[str]]:
    """The report, and notices to print beside it.

    With `everything`, all changed functions are compared even if there are `code` entries. `only` has globs of the
    files whose functions are.
    """
    if revisions == "HEAD" and has_no_commit(context.root):
        return Report(is_review=True), ["The repository has no commit yet."]
    names = parse_range(context.root, revisions)
    files = RevisionFiles(context.root, names.old)
    old = Revision(names.old, context.on(files), [])
    new = Revision("", context.on(RevisionFiles(context.root, names.new)) if names.new else context, [])
    designs = load_rules(new.context, rule_globs)
    try:
        earlier = _designs(old.context, rule_globs)
        old.models.extend(_models(earlier, old.context))
    except InvalidProject as invalid:
        raise InvalidProject(it._replace(at=old.place(it.at)) for it in invalid.problems) from None
    new.models.extend(_models(designs, new.context))

    def each(
        function: Callable[[Touched], _Result],
        tasks: Sequence[Touched],
        on_done: Callable[[Touched, Any], None] | None = None,
    ) -> list[_Result]:
        places = {task: f"{place} of {len(tasks)}" for place, task in enumerate(tasks, 1)}

        def on_wait(task: Touched) -> None:
            if progress and task.new.function:
                progress(f"{places[task]}: {task.new.function.name}")

        # Tasks of equal cost start in order.
        usual = sum(map(_cost, tasks)) / max(1, len(tasks))
        cost = (lambda _: usual) if on_done else _cost
        return map_in_order(function, tasks, jobs=jobs, cost=cost, on_wait=on_wait, on_done=on_done)

    changes = FileChanges(old.context, new.context)
    is_wanted = _file_filter(only)
    selection = select(old, new, changes.files(), changes.search, is_wanted)
    tasks, notices = compared_functions(selection, is_wanted), list[str]()
    report = Report()
    if old.models or new.models:
        from checker.checks.revisions.run import compare_revisions, unreached

        report = compare_revisions(old, new)
        report.findings += unreached(tasks, new) if old.models and not everything else []
    if everything or not old.models:
        functions, skipped = review_functions(old, new, selection, tasks, each)
        if callers := [f"`{it.new.function.name}`" for it in skipped if it.new.function]:
            notices.append(
                f"Not compared: {count(len(callers), 'caller')} whose own code did not change ({names_text(callers)})."
                " `--effort N` multiplies the limit on their work."
            )
        report = _merged(functions, report)
        notices += _left_out(selection, is_wanted)
        data = [it for it in changes.data_files() if is_wanted(it) and not new.models]
        if others := [*not_compared(selection, report.checks, is_wanted), *data]:
            notices.append(f"Changed, but not compared: {names_text([f'`{it}`' for it in others])}.")
    report.findings += nested_rule_files(new.context, rule_globs, {design.path for design in designs})
    ignored = sorted(Path(os.path.relpath(file, context.root)).as_posix() for file in files.ignored_read)
    return report, notices + [
        f"Git ignores {path}, so the work tree's copy was read on both sides." for path in ignored
    ]


def _designs(context: RunContext, rule_globs: Sequence[str]) -> list[Design]:
    # A rule file that is new since the revision is no error there.
    paths = sorted({path for glob in rule_globs for path in context.glob(glob)}) if rule_globs else rule_paths(context)
    if not paths:
        return []
    from checker.readers.rule_file.load import load_designs

    return load_designs(paths, context)


def _models(designs: Sequence[Design], context: RunContext) -> Iterator[Model]:
    for design in (it for it in designs if it.code):
        from checker.checks.run import load_model

        yield load_model(design, context)


def _file_filter(only: Sequence[str]) -> Callable[[str], bool]:
    """A glob also takes in all of a folder that it names, and one with no `/` matches a file's name anywhere."""
    patterns = [it.removeprefix("./").rstrip("/") for it in only]
    globs = [Glob(it) for pattern in patterns for it in (pattern, f"{pattern}/**")]

    def is_wanted(path: str) -> bool:
        if not only:
            return not path.startswith("../") and not is_test_file(path)
        is_named = any(fnmatchcase(path.rpartition("/")[2], it) for it in patterns)
        return is_named or any(path.startswith(f"{it.start}/" * bool(it.start)) and it.matches(path) for it in globs)

    return is_wanted


def _cost(touched: Touched) -> float:
    function = touched.new.function
    return (
        FUNCTION_COST + LINE_COST * len(function.lines) if function and (touched.is_edited or touched.is_reached) else 0
    )


def _merged(functions: Report, entries: Report) -> Report:
    """A change that both show is reported once, for its function."""
    places = {it.sides[0].at: place for place, it in enumerate(functions.findings) if it.kind is Kind.MISMATCH}
    others: list[Finding] = []
    for finding in entries.findings:
        place = places.get(finding.sides[0].at) if finding.kind is Kind.MISMATCH else None
        if place is None or functions.findings[place].severity is not finding.severity:
            others.append(finding)
        else:
            own = functions.findings[place]
            affects = dict.fromkeys([*own.affects, finding.subject, *finding.affects])
            functions.findings[place] = replace(own, affects=tuple(it for it in affects if it != own.subject))
    functions.extend(replace(entries, findings=others))
    return functions


def _left_out(selection: Selection, is_wanted: Callable[[str], bool]) -> Iterator[str]:
    for definitions, words in ((selection.added, "New, and so not compared"), (selection.removed, "Removed")):
        functions = (it.function for it in definitions if is_wanted(it.path))
        if names := [f"`{it.name}`" for it in functions if it and it.computes_number]:
            yield f"{words}: {names_text(names)}."
    if selection.unparsed:
        yield f"{count(len(selection.unparsed), 'file')} could not be read."
    if selection.not_searched:
        files = count(len(selection.not_searched), "more file")
        yield f"At least {files} may use what changed, and went unread. `--effort N` multiplies the limit."
