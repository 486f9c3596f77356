"""`specproof check`: compare a project's code, documents and issues with its rule files."""

from argparse import ArgumentParser, Namespace

from checker.cli.checking import add_checking_arguments, run_checks, uses_cache
from checker.cli.options import add_project_arguments, open_context
from checker.cli.progress import progress_bar
from checker.design.context import RunContext
from checker.design.findings import Report
from checker.project.check import check_project


def add_arguments(parser: ArgumentParser) -> None:
    add_project_arguments(parser)
    add_checking_arguments(parser)


def run(options: Namespace) -> int:
    def check(context: RunContext) -> Report:
        with progress_bar() as progress:
            cache = uses_cache(options)
            return check_project(context, options.rules, cache=cache, jobs=options.jobs, progress=progress)

    return run_checks(options, open_context(options), check)
