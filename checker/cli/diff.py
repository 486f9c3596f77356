"""`specproof diff REV`: compare the code's values with those at a git revision."""

from argparse import ArgumentParser, Namespace

from checker.cli.options import add_project_arguments, add_report_arguments, deliver, open_context
from checker.project.diff import diff_project


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("revision", metavar="REV", help="a commit, branch or tag to compare the work tree with")
    add_project_arguments(parser)
    add_report_arguments(parser)


def run(options: Namespace) -> int:
    context = open_context(options)
    report, notices = diff_project(context, options.revision, options.rules)
    if_empty = f"No value is given both here and at {options.revision}, so nothing was compared."
    return deliver(report, options, context, notices, if_empty)
