"""`specproof diff REV`."""

from argparse import ArgumentParser, Namespace

from checker.cli.options import add_project_arguments, add_report_arguments, deliver
from checker.project.diff import diff_project


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("revision", metavar="REV", help="a commit, branch or tag to compare the work tree with")
    add_project_arguments(parser)
    add_report_arguments(parser)


def run(options: Namespace) -> int:
    report, notices = diff_project(options.directory, options.revision, options.rules)
    return deliver(report, options, notices)
