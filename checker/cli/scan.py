"""`specproof scan`: look for stale figures in every document, comment and documented default."""

from argparse import ArgumentParser, Namespace

from checker.cli.checking import add_checking_arguments, run_checks, uses_cache
from checker.cli.options import add_project_arguments, open_context
from checker.cli.progress import progress_bar
from checker.design.context import RunContext
from checker.design.findings import Report
from checker.project.scan import scan_project


def add_arguments(parser: ArgumentParser) -> None:
    add_project_arguments(parser)
    summary = "leave out the files and folders that match (repeatable)"
    parser.add_argument("--exclude", action="append", default=[], metavar="GLOB", help=summary)
    add_checking_arguments(parser)


def run(options: Namespace) -> int:
    notices: list[str] = []

    def scan(context: RunContext) -> Report:
        with progress_bar() as progress:
            cache, jobs = uses_cache(options), options.jobs
            scanned = scan_project(context, options.exclude, options.rules, cache=cache, jobs=jobs, progress=progress)
        notices[:] = scanned.notices
        return scanned.report

    return run_checks(options, open_context(options), scan, notices)
