"""The arguments and the output step that commands share."""

import os
import sys
from argparse import ArgumentParser, Namespace
from collections.abc import Sequence
from importlib import import_module
from pathlib import Path

from checker.design.atomic import write_atomically
from checker.design.findings import Report
from checker.reports.setting import Setting
from checker.reports.wording import closing_line

FORMATS = ("text", "json", "sarif", "github", "markdown", "html")
_FORMAT_OF_SUFFIX = {".json": "json", ".sarif": "sarif", ".md": "markdown", ".html": "html"}


def add_project_arguments(parser: ArgumentParser) -> None:
    """Adds `directory` and `rules`. Call it after the command's own positional arguments."""
    parser.add_argument(
        "directory", nargs="?", type=Path, default=Path(), metavar="DIR", help="the project folder (default: this one)"
    )
    parser.add_argument(
        "--rules",
        action="append",
        default=[],
        metavar="GLOB",
        help="rule files, relative to DIR, in place of rules/*.yaml (repeatable)",
    )


def add_output_argument(parser: ArgumentParser) -> None:
    """Adds `output`, for `write_output`."""
    parser.add_argument("--output", "-o", type=Path, metavar="FILE", help="write to this file, not to standard output")


def add_report_arguments(parser: ArgumentParser) -> None:
    """Adds what `deliver` reads."""
    parser.add_argument("--format", choices=FORMATS, help="default: text, or what the suffix of --output says")
    add_output_argument(parser)
    parser.add_argument("--strict", action="store_true", help="fail on warnings, and on checks that were only tested")
    parser.add_argument("--verbose", "-v", action="store_true", help="list each check's condition and what it assumes")


def deliver(report: Report, options: Namespace, notices: Sequence[str] = ()) -> int:
    """Write the report as the options ask, and return the exit status."""
    output: Path | None = options.output
    form = options.format or _FORMAT_OF_SUFFIX.get(output.suffix.lower() if output else "", "text")
    colour = output is None and _shows_colour()
    setting = Setting(options.directory, options.strict, colour, tuple(notices), options.verbose)
    write_output(import_module(f"checker.reports.{form}").render(report, setting), output)
    if output:
        print(f"{closing_line(report)} Wrote {output}.", file=sys.stderr)
    elif form == "github":
        print(closing_line(report), file=sys.stderr)
    return 0 if report.passes(strict=options.strict) else 1


def write_output(text: str, output: Path | None) -> None:
    if output is None:
        sys.stdout.write(text)
    elif output.exists() and not output.is_file():
        # A device or a pipe must be written into, not replaced.
        output.write_text(text, encoding="utf-8", errors="backslashreplace")
    else:
        write_atomically(output.resolve() if output.is_symlink() else output, text)


def _shows_colour() -> bool:
    return sys.stdout.isatty() and not os.environ.get("NO_COLOR") and os.environ.get("TERM") != "dumb"
