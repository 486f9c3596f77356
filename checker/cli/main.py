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
from typing import NoReturn, TextIO

from checker.design.errors import InvalidProject, SpecproofError
from checker.reports.harmless import harmless
from checker.terms.budgets import scaled_budgets

COMMANDS = {
    "check": "check that the rules, code, documents and issues agree",
    "scan": "look for stale figures in all documents, comments and documented defaults",
    "derive": "show the steps from the inputs to a closed form of one name",
    "graph": "print the dependency graph, with its sources and verdicts",
    "diff": "prove that the code's values are unchanged since a git revision",
    "init": "draft rule files from a function, a file or a folder, or write a starter",
    "issues": "pull a tracker's issues into the project",
    "statements": "list the statements found in the documents, and how each was read",
}
_WITH_SUBCOMMANDS = {"issues"}
CUT_SHORT = 2
_signals: list[int] = []


def run() -> NoReturn:
    """The console entry, which owns the process."""
    for number in (signal.SIGINT, signal.SIGTERM):
        signal.signal(number, _interrupt)
    sys.unraisablehook = _interrupt_again
    # Imports and checks make many objects and few cycles: at the default pace, collecting takes a fifth of the run.
    gc.set_threshold(500_000, 50, 100)
    status = CUT_SHORT
    # A second Ctrl-C can arrive while the first is being reported.
    with suppress(BrokenPipeError, KeyboardInterrupt):
        sys.stdout, sys.stderr = _as_utf8(sys.stdout), _as_utf8(sys.stderr)
        status = main(sys.argv[1:])
    with suppress(OSError, KeyboardInterrupt):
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
            print("\n".join(map(harmless, _explain(error))), file=sys.stderr, flush=True)
        return CUT_SHORT
    return status


def _as_utf8(stream: TextIO | None) -> TextIO:
    if isinstance(stream, io.TextIOWrapper):
        stream.reconfigure(encoding="utf-8", errors="backslashreplace")
    # Python has no stream for a descriptor that the shell closed.
    return stream or io.StringIO()


def _interrupt(number: int, frame: object) -> NoReturn:
    _signals.append(number)
    raise KeyboardInterrupt


def _interrupt_again(unraisable: "sys.UnraisableHookArgs") -> None:
    """Python would print and then drop an interrupt that lands in a finalizer, and Z3 runs many of those."""
    if _signals:
        import _thread
        import threading

        threading.Timer(0.01, _thread.interrupt_main).start()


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
    options = parse(arguments)
    with scaled_budgets(getattr(options, "effort", 1)):
        status: int = command.run(options)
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


def _explain(error: BaseException) -> list[str]:
    # Libraries wrap an interrupt in errors of their own.
    if _signals or isinstance(error, KeyboardInterrupt):
        return ["specproof: interrupted"]
    return (str(error) if isinstance(error, InvalidProject) else f"specproof: {_reason(error)}").split("\n")


def _reason(error: BaseException) -> str:
    match error:
        case SpecproofError():
            return str(error)
        case MemoryError():
            return "out of memory; check fewer rule files at once, with --rules"
        case RecursionError():
            return "a formula or a file is nested too deeply to read; split it into named parts"
        case BrokenPipeError():
            return "the output was closed before it was all written"
        case OSError(strerror=str()):
            return f"{error.filename}: {error.strerror}" if error.filename else str(error.strerror)
    # These two come from layers that cannot import `SpecproofError`.
    from checker.prover.smt import SolverStuck
    from checker.terms.expr import ExpressionError

    if isinstance(error, ExpressionError | SolverStuck):
        return str(error)
    return (
        f"internal error ({type(error).__name__}: {error}). "
        "This is a fault in specproof: please report it, with the output under SPECPROOF_DEBUG=1."
    )
