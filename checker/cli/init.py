"""`specproof init [FILE::FUNCTION]`: write a starter rule file, or draft one from a function."""

import os
import sys
from argparse import ArgumentParser, Namespace
from pathlib import Path

from checker.cli.options import add_allow_argument, project_folder
from checker.design.atomic import write_atomically
from checker.design.context import RunContext
from checker.design.errors import SpecproofError
from checker.project.destination import require_safe
from checker.project.draft.starter import STARTER
from checker.project.load import open_project, rule_paths
from checker.reports.harmless import harmless
from checker.reports.wording import closing_line

STARTER_NAME = "model"


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument(
        "target",
        nargs="?",
        metavar="FILE::FUNCTION",
        help="a Python or C++ function, such as models/cost.py::Model.evaluate (default: write a starter)",
    )
    parser.add_argument(
        "--output", "-o", type=Path, metavar="FILE", help="the rule file to make (default: rules/FUNCTION.yaml)"
    )
    add_allow_argument(parser)


def run(options: Namespace) -> int:
    context = open_project(project_folder(None), options.allow_path, options.effort)
    if options.target is None:
        output = _new_file(options.output, STARTER_NAME, context)
        _save(output, STARTER, "Edit it", context)
        return 0
    from checker.project.draft.make import make_draft
    from checker.readers.code.frontend import frontend_for

    file, name = _split(options.target, context)
    frontend = frontend_for(file, context)
    if frontend is None:
        raise SpecproofError(f"{file} is not Python, C or C++ by its suffix")
    function = frontend.find(file, name)
    output = _new_file(options.output, function.short_name.strip("_"), context)
    draft = make_draft(function, frontend)
    for remark in draft.remarks:
        print(harmless(f"note: {remark}"))
    print(closing_line(draft.report))
    _save(output, draft.text, "Look over the ranges that are marked as guessed", context)
    if not draft.report.passes():
        print("specproof: the draft does not pass as it stands; the check shows why", file=sys.stderr)
    return 0 if draft.report.passes() else 1


def _split(target: str, context: RunContext) -> tuple[str, str]:
    from checker.readers.code.names import suggestion

    written, _, function = target.partition("::")
    if not written or not function:
        raise SpecproofError(f"write the function as FILE::FUNCTION, such as models/cost.py::evaluate, not `{target}`")
    # A shell completes a path from the current folder, and findings give it from the project's.
    file = _relative(Path(written) if os.path.lexists(written) else context.root / written, context)
    if not context.is_file(file):
        raise SpecproofError(f"there is no file {written}{suggestion(file, context.ending_with(Path(file).suffix))}")
    return file, function.removesuffix("()")


def _relative(path: Path, context: RunContext) -> str:
    return Path(os.path.relpath(path, context.root)).as_posix()


def _new_file(output: Path | None, name: str, context: RunContext) -> Path:
    output = output or Path(os.path.relpath(context.root / "rules" / f"{name}.yaml"))
    if os.path.lexists(output):
        raise SpecproofError(f"{output} already exists, and is never overwritten; name another with --output")
    require_safe(output, context)
    return output


def _save(output: Path, text: str, next_step: str, context: RunContext) -> None:
    # Drafting takes a while, in which the file may have been made.
    write_atomically(_new_file(output, "", context), text)
    path = _relative(output, context)
    option = "" if path in rule_paths(RunContext(context.root, context.boundary)) else f" --rules {path}"
    print(harmless(f"Wrote {path}. {next_step}, then run `specproof check{option}`."))
