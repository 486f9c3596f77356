"""`specproof init [TARGET]`: write a starter rule file, or draft rule files from a function, a file or a folder."""

from __future__ import annotations

import os
import re
import sys
from argparse import ArgumentParser, Namespace
from collections import Counter
from collections.abc import Iterator
from itertools import chain, count
from pathlib import Path, PurePosixPath
from typing import TYPE_CHECKING

from checker.cli.options import add_allow_argument, add_jobs_argument, project_folder
from checker.cli.progress import progress_bar
from checker.design.atomic import write_atomically
from checker.design.context import RunContext
from checker.design.errors import SpecproofError
from checker.project.destination import require_safe
from checker.project.draft.starter import STARTER
from checker.project.load import open_project, rule_paths
from checker.readers.code.catalogue import Listed, is_test_file
from checker.readers.code.frontend import frontend_for, is_source_code
from checker.readers.code.names import suggestion
from checker.reports import wording
from checker.reports.harmless import harmless

if TYPE_CHECKING:
    from checker.project.draft.batch import Attempt, Batch
    from checker.project.draft.make import Draft

STARTER_NAME = "model"
_NEXT_STEP = "Look over the ranges that are marked as guessed"
_MAX_NAME_LENGTH = 60


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument(
        "target",
        nargs="?",
        metavar="TARGET",
        help="FILE::FUNCTION in Python or C++, such as models/cost.py::Model.evaluate, or a FILE or DIR to draft each "
        "of its model functions (default: write a starter)",
    )
    parser.add_argument(
        "--output",
        "-o",
        type=Path,
        metavar="PATH",
        help="the rule file to make (default: rules/FUNCTION.yaml); for a FILE or DIR, their folder (default: rules)",
    )
    parser.add_argument("--list", action="store_true", help="only list the model functions of the FILE or DIR")
    add_jobs_argument(parser)
    add_allow_argument(parser)


def run(options: Namespace) -> int:
    context = open_project(project_folder(None), options.allow_path, options.effort)
    if options.target is None and not options.list:
        output = _new_file(options.output, STARTER_NAME, context)
        _say(f"Wrote {_save(output, STARTER, context)}. Edit it, then run `{_check_command(output, context)}`.")
        return 0
    written, colons, name = (options.target or ".").partition("::")
    if not written or (colons and not name):
        example = "such as models/cost.py::evaluate"
        raise SpecproofError(f"write the function as FILE::FUNCTION, {example}, not `{options.target}`")
    if colons and options.list:
        raise SpecproofError(f"--list takes a file or a folder, as in `specproof init --list {written}`")
    # A shell completes a path from the current folder, and findings give it from the project's.
    path = _relative(Path(written) if os.path.lexists(written) else context.root / written, context)
    if not colons and (context.root / path).is_dir():
        return _draft_all(_sources_in(path, context), options, context, is_folder=True)
    if not context.is_file(path):
        raise SpecproofError(f"there is no file {written}{suggestion(path, context.ending_with(Path(path).suffix))}")
    if not is_source_code(path):
        raise SpecproofError(f"{path} is not Python, C or C++ by its suffix")
    return _draft_one(path, name, options, context) if colons else _draft_all([path], options, context)


def _draft_one(path: str, name: str, options: Namespace, context: RunContext) -> int:
    from checker.project.draft.make import make_draft

    frontend = frontend_for(path, context)
    assert frontend is not None
    function = frontend.find(path, name if name.endswith("operator()") else name.removesuffix("()"))
    output = _new_file(options.output, next(_file_names(path, function.owner, function.short_name)), context)
    draft = make_draft(function, frontend)
    for line in (*_notes(draft), *(f"suggested rule: {says}" for says in draft.rules), *_doubts(draft)):
        _say(line)
    print(wording.closing_line(draft.report))
    _say(f"Wrote {_save(output, draft.text, context)}. {_NEXT_STEP}, then run `{_check_command(output, context)}`.")
    if not draft.report.passes():
        print("specproof: the draft does not pass as it stands; the check shows why", file=sys.stderr)
    return 0 if draft.report.passes() else 1


def _sources_in(folder: str, context: RunContext) -> list[str]:
    """Tests are left out, unless the folder is itself one of tests."""
    if folder.startswith(".."):
        raise SpecproofError(f"{folder} is outside the project folder; run `specproof init` in a folder that holds it")
    prefix = "" if folder == "." else f"{folder}/"
    inside = (path for path in context.unignored("") if path.startswith(prefix) and is_source_code(path))
    return sorted(path for path in inside if not is_test_file(path.removeprefix(prefix)))


def _draft_all(paths: list[str], options: Namespace, context: RunContext, *, is_folder: bool = False) -> int:
    from checker.project.draft.batch import Batch

    folder = options.output or Path(os.path.relpath(context.root / "rules"))
    if not options.list and (folder.is_file() or folder.suffix in (".yaml", ".yml")):
        raise SpecproofError(f"--output names a folder for a FILE or DIR, unlike {folder}; or draft one FILE::FUNCTION")
    counts: Counter[str] = Counter()
    written: list[Path] = []

    def save(attempt: Attempt) -> None:
        function, draft = attempt.function, attempt.draft
        if draft is None:
            counts["failed"] += 1
            _say(f"{_target(function)} is not drafted: {attempt.why_not}")
            return
        owner = re.split(r"\.|::", function.scope)[-1]
        taken = {it.stem.lower() for it in folder.glob("*.y*ml")}
        name = next(it for it in _file_names(function.path, owner, function.word) if it.lower() not in taken)
        written.append(folder / f"{name}.yaml")
        suggested = wording.count(len(draft.rules), "suggested rule")
        _say(f"Wrote {_save(written[-1], draft.text, context)} for {_target(function)}, with {suggested}.")
        for line in (*_notes(draft), *_doubts(draft)):
            _say(f"  {line}")
        counts["doubts"] += len(draft.doubts)

    with progress_bar() as progress:
        batch = Batch(context, paths, options.jobs, progress)
        if batch.unlisted and not is_folder:
            raise SpecproofError(batch.unlisted[0])
        for problem in batch.unlisted:
            print(harmless(f"specproof: skipped {problem}"), file=sys.stderr)
        if not options.list:
            batch.draft(save)
    if options.list:
        for function in batch.catalogue.model_functions():
            _say(_target(function))
    summary = _summary(batch, len(paths), None if options.list else len(written), counts)
    print(summary, file=sys.stderr if options.list else sys.stdout)
    if written:
        _say(f"{_NEXT_STEP}, then run `{_check_command(written[0], context, folder / '*.yaml')}`.")
    return 1 if counts["failed"] and not written else 0


def _summary(batch: Batch, files: int, drafted: int | None, counts: Counter[str]) -> str:
    found = batch.catalogue.model_functions()
    parts = {
        "drafted": drafted,
        "could not be drafted": counts["failed"] or None,
        "already covered by a rule file": len(batch.covered.intersection(found)) or None,
    }
    sentences = [
        f"{wording.count(len(found), 'model function')} in {wording.count(files, 'file')}",
        ", ".join(f"{number} {words}" for words, number in parts.items() if number is not None and found),
        f"{wording.count(len(batch.unlisted), 'file')} could not be read" if batch.unlisted else "",
        f"{wording.count(counts['doubts'], 'rule')} that almost held may show a bug" if counts["doubts"] else "",
    ]
    return " ".join(f"{sentence}." for sentence in sentences if sentence)


def _notes(draft: Draft) -> list[str]:
    return [f"note: {remark}" for remark in draft.remarks]


def _doubts(draft: Draft) -> Iterator[str]:
    for doubt in draft.doubts:
        first, *others = doubt.sentences()
        yield from (f"may be a bug: {first}", *(f"  {sentence}" for sentence in others))


def _target(function: Listed) -> str:
    return f"{function.path}::{function.name}"


def _file_names(path: str, owner: str, word: str) -> Iterator[str]:
    """The function's name, and then ever longer ones. A constructor or an operator goes by its class."""
    is_special = word == owner or word.startswith(("__", "operator"))
    word = "" if word in (owner, "__init__", "__post_init__") else word
    wishes = [[word]] * (not is_special or not owner) + [[owner, word], [PurePosixPath(path).stem, owner, word]]
    names = [re.sub(r"[\W_]+", "_", "_".join(it)).strip("_")[:_MAX_NAME_LENGTH] or STARTER_NAME for it in wishes]
    return chain(names, (f"{names[-1]}_{number}" for number in count(2)))


def _relative(path: Path, context: RunContext) -> str:
    return Path(os.path.relpath(path, context.root)).as_posix()


def _new_file(output: Path | None, name: str, context: RunContext) -> Path:
    output = output or Path(os.path.relpath(context.root / "rules" / f"{name}.yaml"))
    if os.path.lexists(output):
        raise SpecproofError(f"{output} already exists, and is never overwritten; name another with --output")
    require_safe(output, context)
    return output


def _save(output: Path, text: str, context: RunContext) -> str:
    # Drafting takes a while, in which the file may have been made.
    write_atomically(_new_file(output, "", context), text)
    return _relative(output, context)


def _check_command(output: Path, context: RunContext, pattern: Path | None = None) -> str:
    if _relative(output, context) in rule_paths(RunContext(context.root, context.boundary)):
        return "specproof check"
    return "specproof check --rules " + (f"'{_relative(pattern, context)}'" if pattern else _relative(output, context))


def _say(line: str) -> None:
    # A progress bar may be on the terminal's last line.
    print("\r\x1b[K" * (sys.stdout.isatty() and sys.stderr.isatty()) + harmless(line), flush=True)
