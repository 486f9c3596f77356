"""`specproof derive NAME`: show the steps from the inputs to a closed form of one name, and answer questions on it."""

from __future__ import annotations

import os
import re
from argparse import ArgumentParser, Namespace
from dataclasses import replace
from importlib import import_module
from pathlib import Path
from typing import TYPE_CHECKING

from checker.cli.options import add_output_argument, add_project_arguments, open_context, tell_of_skipped, write_output
from checker.design.errors import SpecproofError

if TYPE_CHECKING:
    from checker.derive.derivation import Derivation
    from checker.derive.subject import Request, Subject
    from checker.design.context import RunContext

_FORMAT_OF_SUFFIX = {
    ".txt": "text",
    ".tex": "latex",
    ".md": "markdown",
    ".py": "python",
    ".json": "json",
    ".html": "html",
    ".svg": "svg",
}


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("name", metavar="NAME", help="a name that a rule file declares, or FILE::FUNCTION")
    add_project_arguments(parser)
    parser.add_argument(
        "--set", action="append", default=[], metavar="X=VALUE", help="fix an input, or change a constant (repeatable)"
    )
    summary = "narrow an input, or let a constant vary, as in tile=16..176 (repeatable)"
    parser.add_argument("--over", action="append", default=[], metavar="X=RANGE", help=summary)
    parser.add_argument("--from", dest="source", metavar="FILE", help="derive what this code computes")
    parser.add_argument("--value", metavar="NAME", help="which of the values of FILE::FUNCTION to derive")
    parser.add_argument("--solve", metavar="X", help="find the values of this input for which --where holds")
    parser.add_argument("--growth", metavar="X", help="find the leading term as this input grows")
    parser.add_argument("--sensitivity", action="store_true", help="rank the inputs and constants by their effect")
    goal = parser.add_mutually_exclusive_group()
    for flag, word in (("--minimize", "least"), ("--maximize", "greatest")):
        summary = f"find the values of these inputs at which NAME is {word} (X,Y or repeated)"
        goal.add_argument(flag, action="append", default=[], metavar="X", help=summary)
    parser.add_argument("--where", metavar="CONDITION", help="a condition for --solve, --minimize or --maximize")
    parser.add_argument("--plot", metavar="X", help="draw NAME along this input")
    summary = "default: what the suffix of --output says, or else svg for a plot alone, and text"
    parser.add_argument("--format", choices=_FORMAT_OF_SUFFIX.values(), help=summary)
    add_output_argument(parser)


def run(options: Namespace) -> int:
    from checker.derive.derivation import derive
    from checker.derive.questions.answers import Questions, answer
    from checker.derive.questions.plot import curve
    from checker.derive.solve import solve
    from checker.derive.subject import Request

    optimize = [it.strip() for each in options.minimize or options.maximize for it in re.split("[,，、]", each)]
    questions = Questions(options.growth, options.sensitivity, tuple(optimize), bool(options.maximize), options.where)
    if not optimize and (options.solve is None) != (options.where is None):
        raise SpecproofError(
            "--solve and --where go together, as in: --solve K --where 's_in <= L2'; --where also limits --minimize"
        )
    form = _format(options, asks_more=questions != Questions())
    varied = [it for it in (options.growth, *optimize) if it is not None]
    settings, ranges, context = _settings(options.set), _ranges(options.over), open_context(options)
    source = _in_project(options.source, context.root)
    request = Request(options.name, settings, source, options.solve or options.plot, varied, ranges, options.value)
    subject = _subject(request, options.rules, context)
    solution = None if options.solve is None else solve(subject, options.solve, options.where)
    answers = answer(subject, questions)
    render = import_module(f"checker.reports.derivation.{form}").render
    if form == "python" and options.plot is None:
        text = render(subject, solution, answers)
    else:
        derivation = derive(subject, solution)
        along = options.plot if options.plot is not None or form != "html" else _only_axis(derivation)
        if along is not None:
            answers = replace(answers, curve=curve(subject, along, derivation.regimes, answers.best_along(along)))
        text = render(subject, solution, answers) if form == "python" else render(derivation, answers)
    write_output(text, options.output, context)
    return 0


def _format(options: Namespace, *, asks_more: bool) -> str:
    is_plot = options.plot is not None
    suffix = options.output.suffix.lower() if options.output else ""
    form: str = options.format or _FORMAT_OF_SUFFIX.get(suffix, "svg" if is_plot and not asks_more else "text")
    if form == "svg" and (asks_more or not is_plot):
        raise SpecproofError("the svg format holds a plot and nothing else; use it with --plot X, or use --format html")
    return form


def _subject(request: Request, rules: list[str], context: RunContext) -> Subject:
    from checker.derive.function import function_subject
    from checker.derive.subject import find_subject
    from checker.project.load import load_rules

    file, is_function, name = request.name.replace("：：", "::").partition("::")
    if is_function:
        return function_subject(replace(request, name=f"{_in_project(file, context.root)}::{name}"), context)
    designs = load_rules(context, rules)
    tell_of_skipped(context, rules, {design.path for design in designs})
    return find_subject(request, designs, context)


def _only_axis(derivation: Derivation) -> str | None:
    """The input along which a page shows the name unasked: the only one that is free, if a curve can be drawn."""
    from checker.terms.facts import Sort, sort_of

    domain = derivation.inputs[0].domain if len(derivation.inputs) == 1 else None
    is_closed = domain and domain.is_range and None not in (domain.low, domain.high)
    return derivation.inputs[0].name if is_closed and sort_of(derivation.subject.value) is Sort.NUMBER else None


def _ranges(arguments: list[str]) -> dict[str, str]:
    return _settings(arguments, "--over", "range, as in --over tile=16..176")


def _settings(arguments: list[str], flag: str = "--set", wanted: str = "value, as in --set B=16") -> dict[str, str]:
    """`M=N=4096` sets both, and a comma that comes before a name and `=` starts another setting."""
    settings: dict[str, str] = {}
    for argument in arguments:
        for setting in re.split(r"[,，](?=[^,，]*=)", argument.replace("＝", "=")):
            *names, value = (part.strip() for part in setting.split("="))
            if not (names and all(names) and value):
                raise SpecproofError(f"{flag} {argument}: write a name and its {wanted}")
            for name in names:
                if settings.setdefault(name, value) != value:
                    raise SpecproofError(f"{flag} gives {name} two values, {settings[name]} and {value}")
    return settings


def _in_project(file: str | None, directory: Path) -> str | None:
    """The path as the rule file has it, from the project folder. A shell completes it from the current folder."""
    if file and Path(file).is_file() and (Path(file).is_absolute() or not (directory / file).is_file()):
        return os.path.relpath(Path(file).resolve(), directory.resolve())
    return file
