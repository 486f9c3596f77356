"""The command line, and the one place that turns errors into exit status 2."""

import argparse
import gc
import io
import os
import signal
import sys
from collections.abc import Sequence
from contextlib import suppress
from importlib import import_module
from typing import NoReturn

from checker.design.errors import InvalidProject, SpecproofError
from checker.reports.harmless import harmless

COMMANDS = {
    "check": "check that the rules, code, documents and issues agree",
    "derive": "show the steps from the inputs to a closed form of one name",
    "graph": "print the dependency graph, with its sources and verdicts",
    "diff": "prove that the code's values are unchanged since a git revision",
    "init": "draft a rule file, from a function or as a starter",
    "issues": "pull a tracker's issues into the project",
    "statements": "list the statements found in the documents, and how each was read",
}
_WITH_SUBCOMMANDS = {"issues"}
CUT_SHORT = 2


def run() -> NoReturn:
    """The console entry, which owns the process."""
    # Imports and checks make many objects and few cycles: at the default pace, collecting takes a fifth of the run.
    gc.set_threshold(500_000, 50, 100)
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(encoding="utf-8", errors="backslashreplace")
    status = main(sys.argv[1:])
    with suppress(OSError):
        sys.stdout.flush()
    # Every file is closed by now, and freeing SymPy's objects one by one is slow.
    os._exit(status)


def main(argv: Sequence[str]) -> int:
    """Run one command and return its exit status."""
    try:
        status = _dispatch(list(argv))
        sys.stdout.flush()
    except SystemExit as request:
        return request.code if isinstance(request.code, int) else CUT_SHORT
    except (Exception, KeyboardInterrupt) as error:
        if os.environ.get("SPECPROOF_DEBUG"):
            raise
        # The frames hold what filled the memory.
        error.__traceback__ = None
        with suppress(OSError):
            print("\n".join(map(harmless, _explain(error).split("\n"))), file=sys.stderr, flush=True)
        return CUT_SHORT
    return status


def _dispatch(argv: list[str]) -> int:
    if not argv or argv[0] not in COMMANDS:
        _answer_without_command(argv)
    name, *arguments = argv
    command = import_module(f"checker.cli.{name}")
    summary = COMMANDS[name]
    parser = argparse.ArgumentParser(
        prog=f"specproof {name}", description=f"{summary[0].upper()}{summary[1:]}.", allow_abbrev=False
    )
    command.add_arguments(parser)
    # Plain parsing refuses a DIR that follows a flag; the intermixed kind cannot do subcommands.
    parse = parser.parse_args if name in _WITH_SUBCOMMANDS else parser.parse_intermixed_args
    status: int = command.run(parse(arguments))
    return status


def _answer_without_command(argv: list[str]) -> NoReturn:
    from importlib.metadata import version

    parser = argparse.ArgumentParser(
        prog="specproof",
        description="Prove that a design's rules, code, documents and issues agree, or show where they do not.",
        epilog="Exit status: 0 no errors, 1 errors found, 2 an invalid project or call, or a run cut short.",
    )
    parser.add_argument("--version", action="version", version=f"specproof {version('specproof')}")
    commands = parser.add_subparsers(title="commands", metavar="COMMAND")
    for name, summary in COMMANDS.items():
        commands.add_parser(name, help=summary)
    parser.parse_args(argv)
    parser.print_help(sys.stderr)
    raise SystemExit(CUT_SHORT)


def _explain(error: BaseException) -> str:
    from checker.terms.expr import ExpressionError

    match error:
        case InvalidProject():
            return str(error)
        case SpecproofError() | ExpressionError():
            reason = str(error)
        case KeyboardInterrupt():
            reason = "interrupted"
        case MemoryError():
            reason = "out of memory; check fewer rule files at once, with --rules"
        case RecursionError():
            reason = "a formula or a file is nested too deeply to read; split it into named parts"
        case BrokenPipeError():
            reason = "the output was closed before it was all written"
        case OSError(strerror=str()):
            reason = f"{error.filename}: {error.strerror}" if error.filename else str(error.strerror)
        case _:
            reason = (
                f"internal error ({type(error).__name__}: {error}). "
                "This is a fault in specproof: please report it, with the output under SPECPROOF_DEBUG=1."
            )
    return f"specproof: {reason}"
