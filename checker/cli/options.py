"""The arguments and the output step that commands share."""

import os
import sys
from argparse import ArgumentParser, ArgumentTypeError, Namespace
from collections.abc import Collection, Sequence
from importlib import import_module
from pathlib import Path

from checker.design.atomic import write_atomically
from checker.design.context import RunContext
from checker.design.findings import Report
from checker.project.destination import is_stream, require_safe
from checker.project.folder import find_project, project_out_of_reach
from checker.project.load import nested_rule_files, open_project
from checker.project.pool import available_cores
from checker.reports.harmless import harmless
from checker.reports.setting import Setting
from checker.reports.wording import closing_line

FORMATS = ("text", "json", "sarif", "github", "markdown", "html")
_FORMAT_OF_SUFFIX = {".json": "json", ".sarif": "sarif", ".md": "markdown", ".html": "html"}


def add_project_arguments(parser: ArgumentParser) -> None:
    """Adds what `open_context` reads. Call it after the command's own positional arguments."""
    add_folder_argument(parser)
    parser.add_argument(
        "--rules",
        action="append",
        default=[],
        metavar="GLOB",
        help="rule files, relative to DIR, in place of rules/*.yaml (repeatable)",
    )
    add_allow_argument(parser)


def add_folder_argument(parser: ArgumentParser) -> None:
    """Adds `directory`, for `project_folder`."""
    summary = "the project folder (default: the nearest with rule files in this git repository, or else this one)"
    parser.add_argument("directory", nargs="?", type=Path, metavar="DIR", help=summary)


def add_allow_argument(parser: ArgumentParser) -> None:
    """Adds `allow_path` and `effort`, for `open_project`."""
    summary = "a folder outside the project and its git repository whose files may be read (repeatable)"
    parser.add_argument("--allow-path", action="append", default=[], type=Path, metavar="DIR", help=summary)
    summary = "multiply the limits on reading code and on proving by N (default: 1)"
    parser.add_argument("--effort", type=_count, default=1, metavar="N", help=summary)


def add_jobs_argument(parser: ArgumentParser) -> None:
    summary = "use at most N processes (default: one for each core); the output is the same for any N"
    parser.add_argument("--jobs", "-j", type=_count, default=available_cores(), metavar="N", help=summary)


def _count(text: str) -> int:
    if not text.isdecimal() or int(text) < 1:
        raise ArgumentTypeError(f"expected a whole number of 1 or more, not {text!r}")
    return int(text)


def project_folder(directory: Path | None, rule_globs: Sequence[str] = ()) -> Path:
    """The folder that was named, or else the one that is found. The user is told if that is not the current one."""
    if directory is not None:
        return directory
    found = find_project(rule_globs)
    if found != Path():
        print(f"specproof: the project folder is {found}, and the paths shown start there", file=sys.stderr)
    elif not rule_globs and (above := project_out_of_reach()):
        advice = "outside a git repository, name it as DIR"
        print(f"specproof: this folder has no rule files, but {above} has; {advice}", file=sys.stderr)
    return found


def open_context(options: Namespace) -> RunContext:
    return open_project(project_folder(options.directory, options.rules), options.allow_path, options.effort)


def tell_of_skipped(context: RunContext, rule_globs: Sequence[str], designs: Collection[str]) -> None:
    """For a command that shows no findings: name the rule files that were left out, on standard error."""
    for note in nested_rule_files(context, rule_globs, designs):
        print(harmless(f"specproof: {note.message}. {note.hint}"), file=sys.stderr)


def add_output_argument(parser: ArgumentParser) -> None:
    """Adds `output`, for `write_output`."""
    parser.add_argument("--output", "-o", type=Path, metavar="FILE", help="write to this file, not to standard output")


def add_report_arguments(parser: ArgumentParser) -> None:
    """Adds what `deliver` reads."""
    parser.add_argument("--format", choices=FORMATS, help="default: text, or what the suffix of --output says")
    add_output_argument(parser)
    parser.add_argument(
        "--strict",
        action="store_true",
        help="fail on warnings, on checks that were only tested, and if nothing was compared",
    )
    parser.add_argument("--verbose", "-v", action="store_true", help="list each check's condition and what it assumes")


def deliver(
    report: Report, options: Namespace, context: RunContext, notices: Sequence[str] = (), if_empty: str = ""
) -> int:
    """Write the report as the options ask, and return the exit status."""
    output: Path | None = options.output
    form = options.format or _FORMAT_OF_SUFFIX.get(output.suffix.lower() if output else "", "text")
    colour = output is None and _shows_colour()
    setting = Setting(context.root, options.strict, colour, tuple(notices), options.verbose, if_empty)
    write_output(import_module(f"checker.reports.{form}").render(report, setting), output, context)
    if output:
        print(f"{closing_line(report)} Wrote {output}.", file=sys.stderr)
    elif form == "github":
        print(closing_line(report), file=sys.stderr)
    return 0 if report.passes(strict=options.strict) else 1


def write_output(text: str, output: Path | None, context: RunContext) -> None:
    if output is None:
        sys.stdout.write(text)
    elif is_stream(output):
        with output.open("a", encoding="utf-8", errors="backslashreplace") as stream:
            stream.write(text)
    else:
        require_safe(output, context)
        write_atomically(output, text)


def _shows_colour() -> bool:
    return sys.stdout.isatty() and not os.environ.get("NO_COLOR") and os.environ.get("TERM") != "dumb"
