"""What `check` and `scan` share: their flags, and the way from a report to an exit status, with fixes and baselines."""

import os
from argparse import ArgumentParser, Namespace
from collections.abc import Callable, Sequence
from pathlib import Path

from checker.cli.options import add_jobs_argument, add_report_arguments, deliver, write_output
from checker.design.context import RunContext
from checker.design.errors import SpecproofError
from checker.design.findings import Report
from checker.project.baseline import apply_baseline, update_baseline
from checker.project.destination import require_safe
from checker.project.tracked import TrackedFiles
from checker.reports.harmless import harmless
from checker.reports.wording import count


def add_checking_arguments(parser: ArgumentParser) -> None:
    add_report_arguments(parser)
    parser.add_argument("--no-cache", action="store_true", help="neither read nor write the cache")
    add_jobs_argument(parser)
    parser.add_argument("--skip-untracked", action="store_true", help="leave out files that were never added to git")
    parser.add_argument("--baseline", type=Path, metavar="FILE", help="leave out the findings that this file lists")
    parser.add_argument("--update-baseline", action="store_true", help="write this run's findings to the baseline")
    parser.add_argument("--fix", action="store_true", help="rewrite stale figures in documents")
    summary = "with --fix or --diff, also rewrite the results of bare sums and derived cells"
    parser.add_argument("--unsafe-fixes", action="store_true", help=summary)
    parser.add_argument("--diff", action="store_true", help="show the edits of --fix, and write nothing")


def uses_cache(options: Namespace) -> bool:
    return not (options.no_cache or options.diff)


def run_checks(
    options: Namespace, context: RunContext, check: Callable[[RunContext], Report], notices: Sequence[str] = ()
) -> int:
    """Run `check`, fix and report as the options ask, and return the exit status. `check` may add to `notices`."""
    _require_consistent(options)
    if options.skip_untracked:
        context = context.on(TrackedFiles(context.root))
    if options.fix or options.diff:
        return _fix(options, context, check, notices)
    return _report(check(context), options, context, notices)


def _require_consistent(options: Namespace) -> None:
    if options.update_baseline and not options.baseline:
        raise SpecproofError("--update-baseline needs the file to write: add --baseline FILE")
    if options.update_baseline and (options.fix or options.diff):
        raise SpecproofError("fix the documents first, and then run --update-baseline")
    if options.baseline and options.output and os.path.realpath(options.baseline) == os.path.realpath(options.output):
        raise SpecproofError(f"cannot write {options.output}: it is the baseline; name another file")


def _report(report: Report, options: Namespace, context: RunContext, notices: Sequence[str]) -> int:
    if options.update_baseline:
        require_safe(options.baseline, context)
        update_baseline(report, options.baseline, context.root)
    report, hidden = apply_baseline(report, options.baseline, context.root) if options.baseline else (report, [])
    return deliver(report, options, context, [*notices, *hidden])


def _fix(options: Namespace, context: RunContext, check: Callable[[RunContext], Report], notices: Sequence[str]) -> int:
    """A finding that the baseline hides is not fixed."""
    from checker.project.fixing import diff_of, fix_documents, write_fixes

    hidden: list[str] = []

    def reported(edited: RunContext) -> Report:
        report = check(edited)
        if options.baseline:
            report, hidden[:] = apply_baseline(report, options.baseline, context.root)
        return report

    fixed = fix_documents(context, reported, unsafe=options.unsafe_fixes)
    if options.diff:
        lines = ("\t".join(map(harmless, line.split("\t"))) for line in diff_of(fixed, context))
        write_output("".join(f"{line}\n" for line in lines), options.output, context)
        return int(bool(fixed.contents))
    if options.output:
        require_safe(options.output, context)
    write_fixes(fixed, context)
    done = [f"Fixed {count(fixed.figures, 'figure')} in {', '.join(fixed.contents)}."] if fixed.contents else []
    return deliver(fixed.report, options, context, [*notices, *hidden, *done]) or int(bool(fixed.contents))
