"""Open a project, and find its rule files: by `--rules`, else by `pyproject.toml`, else under `rules/`."""

from __future__ import annotations

import re
from collections.abc import Collection, Sequence
from pathlib import Path
from typing import TYPE_CHECKING

from checker.design.boundary import Boundary
from checker.design.context import RunContext
from checker.design.errors import InvalidProject, Problem, SpecproofError
from checker.design.findings import Finding, Kind, Severity, Side
from checker.terms.budgets import MAX_EFFORT
from checker.terms.location import Location

if TYPE_CHECKING:
    from checker.design.declarations import Design

DEFAULT_RULES = ("rules/*.yaml", "rules/*.yml")
NESTED_RULES = ("rules/**/*.yaml", "rules/**/*.yml")
SETTINGS_FILE = "pyproject.toml"


def open_project(root: Path, allow_paths: Sequence[Path] = (), effort: int = 1) -> RunContext:
    if type(effort) is not int or not 1 <= effort <= MAX_EFFORT:
        raise SpecproofError(f"the effort must be a whole number from 1 to {MAX_EFFORT:,}, not {effort!r}")
    if root.is_file():
        raise SpecproofError(f"{root} is a file, not a project folder; to name rule files, use --rules 'GLOB'")
    if not root.is_dir():
        raise SpecproofError(f"there is no folder {root}")
    for path in allow_paths:
        if not path.expanduser().exists():
            raise SpecproofError(f"--allow-path: there is no folder {path}")
    return RunContext(root, Boundary(root, allow_paths), effort=effort)


def load_rules(context: RunContext, rule_globs: Sequence[str] = ()) -> list[Design]:
    from checker.readers.rule_file.load import load_designs

    return load_designs(rule_paths(context, rule_globs), context)


def rule_paths(context: RunContext, rule_globs: Sequence[str] = ()) -> list[str]:
    """The files that these globs name, or else those in the settings, or else the default ones. Sorted."""
    for glob in rule_globs:
        if not (context.glob(glob) or context.skipped(glob)):
            raise SpecproofError(f"--rules {_matches_nothing(context, glob)}")
    globs = rule_globs or _configured_globs(context) or DEFAULT_RULES
    if skipped := [problem for glob in globs for problem in context.skipped(glob)]:
        raise InvalidProject(skipped)
    return sorted({path for glob in globs for path in context.glob(glob)})


def nested_rule_files(context: RunContext, rule_globs: Sequence[str], loaded: Collection[str]) -> list[Finding]:
    """A note for each rule file in a folder under `rules/` that the default globs left out, and that none includes."""
    if rule_globs or _configured_globs(context):
        return []
    nested = sorted({path for glob in NESTED_RULES for path in context.glob(glob)}.difference(loaded))
    links = sorted({problem for glob in NESTED_RULES for problem in context.skipped(glob)})
    reasons = [(it, "only those directly in rules/ are by default") for it in nested if may_be_rule_file(it, context)]
    hint = 'To check them all, add `rules = ["rules/**/*.yaml"]` under [tool.specproof] in pyproject.toml.'
    return [
        Finding(
            Kind.UNCHECKED,
            Severity.NOTE,
            "",
            f"`{path}` is not read as a rule file: {reason}",
            (Side("rule", Location(path, 1)),),
            hint=hint,
        )
        for path, reason in (*reasons, *((it.at.path, it.message) for it in links))
    ]


def may_be_rule_file(path: str, context: RunContext) -> bool:
    from checker.readers.rule_file.recognition import is_foreign

    try:
        return not is_foreign(context.read(path))
    except InvalidProject:
        return True


def has_settings(context: RunContext) -> bool:
    """Whether `pyproject.toml` has a [tool.specproof] table, or a fault near one."""
    text = _settings_text(context)
    try:
        return bool(text) and _settings(text) is not None
    except InvalidProject:
        return True


def _matches_nothing(context: RunContext, glob: str) -> str:
    advice = f"write {glob.rstrip('/')}/*.yaml" if context.is_folder(glob) else "paths start at the project folder"
    return f"`{glob}` matches no file; {advice}"


def _settings_text(context: RunContext) -> str:
    text = context.read(SETTINGS_FILE) if context.is_file(SETTINGS_FILE) else ""
    # Most such files have no settings of ours, and then neither their faults nor the time to parse them matter.
    return text if re.search(r"""(?m)(tool["'\s]*\.|^|[{,])["' \t]*specproof["' \t]*([].]|=(?!=))""", text) else ""


def _configured_globs(context: RunContext) -> list[str]:
    text = _settings_text(context)
    settings = (_settings(text) if text else None) or {}
    problems = [
        Problem(_place(text, key), f"unknown key `{key}` in [tool.specproof]; did you mean `rules`?")
        for key in settings
        if key != "rules"
    ]
    written = settings.get("rules", [])
    globs = [written] if isinstance(written, str) else written
    if not isinstance(globs, list) or not all(isinstance(glob, str) for glob in globs) or settings.get("rules") == []:
        raise InvalidProject(
            [*problems, Problem(_place(text, "rules"), "`rules` must be a list of one or more quoted globs")]
        )
    unmatched = [it for it in globs if not (context.glob(it) or context.skipped(it))]
    problems += [Problem(_place(text, it), _matches_nothing(context, it)) for it in unmatched]
    if problems:
        raise InvalidProject(problems)
    return globs


def _settings(text: str) -> dict[str, object] | None:
    import tomllib

    try:
        tools = tomllib.loads(text).get("tool")
    except tomllib.TOMLDecodeError as error:
        line = re.search(r"line (\d+)", str(error))
        at = Location(SETTINGS_FILE, int(line[1]) if line else len(text.splitlines()))
        raise InvalidProject([Problem(at, f"the file is not valid TOML: {error}")]) from None
    settings = tools.get("specproof") if isinstance(tools, dict) else None
    if settings is not None and not isinstance(settings, dict):
        raise InvalidProject([Problem(_place(text, "specproof"), "[tool.specproof] must be a table")])
    return settings


def _place(text: str, word: str) -> Location:
    """Where a word of our settings stands. TOML parsers keep no lines."""
    start = max(text.find("tool.specproof"), 0)
    return Location(SETTINGS_FILE, text.count("\n", 0, max(text.find(word, start), start)) + 1)
