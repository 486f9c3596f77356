"""`specproof derive NAME`: show the steps from the inputs to a closed form of one name."""

import os
import re
from argparse import ArgumentParser, Namespace
from importlib import import_module
from pathlib import Path

from checker.cli.options import add_output_argument, add_project_arguments, open_context, tell_of_skipped, write_output
from checker.design.errors import SpecproofError

_FORMAT_OF_SUFFIX = {".txt": "text", ".tex": "latex", ".md": "markdown", ".py": "python", ".json": "json"}


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("name", metavar="NAME", help="a name that a rule file declares")
    add_project_arguments(parser)
    parser.add_argument(
        "--set", action="append", default=[], metavar="X=VALUE", help="fix an input, or change a constant (repeatable)"
    )
    parser.add_argument("--from", dest="source", metavar="FILE", help="derive what this code computes")
    parser.add_argument("--solve", metavar="X", help="find the values of this input for which --where holds")
    parser.add_argument("--where", metavar="CONDITION", help="a condition in the rule file's names")
    parser.add_argument(
        "--format", choices=_FORMAT_OF_SUFFIX.values(), help="default: text, or what the suffix of --output says"
    )
    add_output_argument(parser)


def run(options: Namespace) -> int:
    from checker.derive.derivation import derive
    from checker.derive.solve import solve
    from checker.derive.subject import Request, find_subject
    from checker.project.load import load_rules

    if (options.solve is None) != (options.where is None):
        raise SpecproofError("--solve and --where go together, as in: --solve K --where 's_in <= L2'")
    settings, context = _settings(options.set), open_context(options)
    question = Request(options.name, settings, _in_project(options.source, context.root), options.solve)
    designs = load_rules(context, options.rules)
    tell_of_skipped(context, options.rules, {design.path for design in designs})
    subject = find_subject(question, designs, context)
    solution = None if options.solve is None else solve(subject, options.solve, options.where)
    form = options.format or _FORMAT_OF_SUFFIX.get(options.output.suffix.lower() if options.output else "", "text")
    render = import_module(f"checker.reports.derivation.{form}").render
    text = render(subject, solution) if form == "python" else render(derive(subject, solution))
    write_output(text, options.output, context)
    return 0


def _settings(arguments: list[str]) -> dict[str, str]:
    """`M=N=4096` sets both, and a comma that comes before a name and `=` starts another setting."""
    settings: dict[str, str] = {}
    for argument in arguments:
        for setting in re.split(r"[,，](?=[^,，]*=)", argument.replace("＝", "=")):
            *names, value = (part.strip() for part in setting.split("="))
            if not (names and all(names) and value):
                raise SpecproofError(f"--set {argument}: write a name and its value, as in --set B=16")
            for name in names:
                if settings.setdefault(name, value) != value:
                    raise SpecproofError(f"--set gives {name} two values, {settings[name]} and {value}")
    return settings


def _in_project(file: str | None, directory: Path) -> str | None:
    """The path as the rule file has it, from the project folder. A shell completes it from the current folder."""
    if file and Path(file).is_file() and (Path(file).is_absolute() or not (directory / file).is_file()):
        return os.path.relpath(Path(file).resolve(), directory.resolve())
    return file
