"""`specproof graph`: print the dependency graph as Mermaid, DOT or JSON."""

from argparse import ArgumentParser, Namespace

from checker.cli.options import (
    add_jobs_argument,
    add_output_argument,
    add_project_arguments,
    open_context,
    tell_of_skipped,
    write_output,
)
from checker.cli.progress import progress_bar
from checker.project.check import check_project
from checker.reports.graph import dot, json, mermaid
from checker.reports.graph.view import views

_RENDERERS = {"mermaid": mermaid.render, "dot": dot.render, "json": json.render}
_FORMAT_OF_SUFFIX = {".dot": "dot", ".gv": "dot", ".json": "json"}


def add_arguments(parser: ArgumentParser) -> None:
    add_project_arguments(parser)
    parser.add_argument("--impact", metavar="NAME", help="show only this name and all that rests on it")
    parser.add_argument("--format", choices=_RENDERERS, help="default: mermaid, or what the suffix of --output says")
    add_output_argument(parser)
    parser.add_argument("--no-cache", action="store_true", help="neither read nor write the cache")
    add_jobs_argument(parser)


def run(options: Namespace) -> int:
    context = open_context(options)
    with progress_bar() as progress:
        report = check_project(context, options.rules, cache=not options.no_cache, jobs=options.jobs, progress=progress)
    tell_of_skipped(context, options.rules, {outline.design for outline in report.outlines})
    form = options.format or _FORMAT_OF_SUFFIX.get(options.output.suffix.lower() if options.output else "", "mermaid")
    write_output(_RENDERERS[form](views(report, options.impact)), options.output, context)
    return 0
