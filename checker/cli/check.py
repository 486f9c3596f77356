"""`specproof check`: check a project, apply its baseline, and write the report."""

import os
from argparse import ArgumentParser, Namespace
from pathlib import Path

from checker.cli.options import add_jobs_argument, add_project_arguments, add_report_arguments, deliver, open_context
from checker.cli.progress import progress_bar
from checker.design.errors import SpecproofError
from checker.project.baseline import apply_baseline, update_baseline
from checker.project.check import check_in_context
from checker.project.destination import require_safe
from checker.project.tracked import TrackedFiles


def add_arguments(parser: ArgumentParser) -> None:
    add_project_arguments(parser)
    add_report_arguments(parser)
    parser.add_argument("--no-cache", action="store_true", help="neither read nor write the cache")
    add_jobs_argument(parser)
    parser.add_argument("--skip-untracked", action="store_true", help="leave out files that were never added to git")
    parser.add_argument("--baseline", type=Path, metavar="FILE", help="leave out the findings that this file lists")
    parser.add_argument("--update-baseline", action="store_true", help="write this run's findings to the baseline")


def run(options: Namespace) -> int:
    if options.update_baseline and not options.baseline:
        raise SpecproofError("--update-baseline needs the file to write: add --baseline FILE")
    if options.baseline and options.output and os.path.realpath(options.baseline) == os.path.realpath(options.output):
        raise SpecproofError(f"cannot write {options.output}: it is the baseline; name another file")
    context = open_context(options)
    if options.skip_untracked:
        context = context.on(TrackedFiles(context.root))
    with progress_bar() as progress:
        report = check_in_context(
            context, options.rules, cache=not options.no_cache, jobs=options.jobs, progress=progress
        )
    if not options.baseline:
        return deliver(report, options, context)
    if options.update_baseline:
        require_safe(options.baseline, context)
        update_baseline(report, options.baseline, context.root)
    report, notices = apply_baseline(report, options.baseline, context.root)
    return deliver(report, options, context, notices)
