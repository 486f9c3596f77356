"""`specproof diff REV`: compare the functions that changed since a git revision with their old selves."""

from argparse import ArgumentParser, Namespace

from checker.cli.options import add_jobs_argument, add_project_arguments, add_report_arguments, deliver, open_context
from checker.cli.progress import progress_bar
from checker.project.diff import diff_project


def add_arguments(parser: ArgumentParser) -> None:
    summary = "a commit, branch or tag to compare the work tree with, or A..B or A...B to compare two commits"
    parser.add_argument("revision", metavar="REV", help=summary)
    add_project_arguments(parser)
    summary = "compare every changed function, even if rule files have `code` entries"
    parser.add_argument("--all", action="store_true", help=summary)
    summary = "compare only the functions of these files, which may be tests (repeatable)"
    parser.add_argument("--only", action="append", default=[], metavar="GLOB", help=summary)
    add_report_arguments(parser)
    add_jobs_argument(parser)


def run(options: Namespace) -> int:
    context = open_context(options)
    with progress_bar() as progress:
        report, notices = diff_project(
            context,
            options.revision,
            options.rules,
            everything=options.all,
            only=options.only,
            jobs=options.jobs,
            progress=progress,
        )
    if report.is_review:
        where = f" in {', '.join(options.only)}" if options.only else ""
        if_empty = f"No function that computes a number{where} has changed, so nothing was compared."
    else:
        if_empty = f"No value is given both here and at {options.revision}, so nothing was compared."
    return deliver(report, options, context, notices, if_empty)
