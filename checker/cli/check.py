"""`specproof check`."""

from argparse import ArgumentParser, Namespace

from checker.cli.options import add_project_arguments, add_report_arguments, deliver
from checker.cli.progress import progress_bar
from checker.project.check import check_project


def add_arguments(parser: ArgumentParser) -> None:
    add_project_arguments(parser)
    add_report_arguments(parser)
    parser.add_argument("--no-cache", action="store_true", help="neither read nor write the cache")


def run(options: Namespace) -> int:
    with progress_bar() as progress:
        report = check_project(options.directory, options.rules, cache=not options.no_cache, progress=progress)
    return deliver(report, options)
