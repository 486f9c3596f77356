"""`specproof init [FILE::FUNCTION]`: write a starter rule file, or draft one from a function."""

import os
import sys
from argparse import ArgumentParser, Namespace
from pathlib import Path

from checker.cli.options import add_allow_argument, project_folder
from checker.design.atomic import write_atomically
from checker.design.errors import SpecproofError
from checker.design.sources import Sources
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
    sources = open_project(project_folder(None), options.allow_path)
    if options.target is None:
        output = _new_file(options.output, STARTER_NAME, sources)
        _save(output, STARTER, "Edit it", sources)
        return 0
    from checker.project.draft.make import make_draft
    from checker.readers.code.frontend import frontend_for

    file, name = _split(options.target, sources)
    frontend = frontend_for(file, sources)
    if frontend is None:
        raise SpecproofError(f"{file} is not Python, C or C++ by its suffix")
    function = frontend.find(file, name)
    output = _new_file(options.output, function.short_name.strip("_"), sources)
    draft = make_draft(function, frontend)
    for remark in draft.remarks:
        print(harmless(f"note: {remark}"))
    print(closing_line(draft.report))
    _save(output, draft.text, "Look over the ranges that are marked as guessed", sources)
    if not draft.report.passes():
        print("specproof: the draft does not pass as it stands; the check shows why", file=sys.stderr)
    return 0 if draft.report.passes() else 1


def _split(target: str, sources: Sources) -> tuple[str, str]:
    from checker.readers.code.names import suggestion

    written, _, function = target.partition("::")
    if not written or not function:
        raise SpecproofError(f"write the function as FILE::FUNCTION, such as models/cost.py::evaluate, not `{target}`")
    # A shell completes a path from the current folder, and findings give it from the project's.
    file = _relative(Path(written) if os.path.lexists(written) else sources.root / written, sources)
    if not sources.is_file(file):
        raise SpecproofError(f"there is no file {written}{suggestion(file, sources.ending_with(Path(file).suffix))}")
    return file, function.removesuffix("()")


def _relative(path: Path, sources: Sources) -> str:
    return Path(os.path.relpath(path, sources.root)).as_posix()


def _new_file(output: Path | None, name: str, sources: Sources) -> Path:
    output = output or Path(os.path.relpath(sources.root / "rules" / f"{name}.yaml"))
    if os.path.lexists(output):
        raise SpecproofError(f"{output} already exists, and is never overwritten; name another with --output")
    require_safe(output, sources)
    return output


def _save(output: Path, text: str, next_step: str, sources: Sources) -> None:
    # Drafting takes a while, in which the file may have been made.
    write_atomically(_new_file(output, "", sources), text)
    path = _relative(output, sources)
    option = "" if path in rule_paths(Sources(sources.root, sources.boundary)) else f" --rules {path}"
    print(harmless(f"Wrote {path}. {next_step}, then run `specproof check{option}`."))
