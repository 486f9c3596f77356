"""Find a project's rule files."""

from __future__ import annotations

import re
from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING

from checker.design.errors import InvalidProject, Problem, SpecproofError
from checker.design.sources import Sources
from checker.terms.location import Location

if TYPE_CHECKING:
    from checker.design.declarations import Design

DEFAULT_RULES = ("rules/*.yaml", "rules/*.yml")
SETTINGS_FILE = "pyproject.toml"


def load_project(root: Path, rule_globs: Sequence[str] = ()) -> tuple[Sources, list[Design]]:
    from checker.readers.rule_file.load import load_designs

    sources = open_project(root)
    return sources, load_designs(rule_paths(sources, rule_globs), sources)


def open_project(root: Path) -> Sources:
    if root.is_file():
        raise SpecproofError(f"{root} is a file, not a project folder; to name rule files, use --rules 'GLOB'")
    if not root.is_dir():
        raise SpecproofError(f"there is no folder {root}")
    return Sources(root)


def rule_paths(sources: Sources, rule_globs: Sequence[str] = ()) -> list[str]:
    """The files that these globs name, or else those in the settings, or else the default ones. Sorted."""
    for glob in rule_globs:
        if not sources.glob(glob):
            raise SpecproofError(f"--rules {_matches_nothing(sources, glob)}")
    globs = rule_globs or _configured_globs(sources) or DEFAULT_RULES
    return sorted({path for glob in globs for path in sources.glob(glob)})


def _matches_nothing(sources: Sources, glob: str) -> str:
    advice = f"write {glob.rstrip('/')}/*.yaml" if sources.is_folder(glob) else "paths start at the project folder"
    return f"`{glob}` matches no file; {advice}"


def _configured_globs(sources: Sources) -> list[str]:
    text = sources.read(SETTINGS_FILE) if sources.is_file(SETTINGS_FILE) else ""
    # Most such files have no settings of ours, and then neither their faults nor the time to parse them matter.
    if not re.search(r"""(?m)(tool["'\s]*\.|^|[{,])["' \t]*specproof["' \t]*([].]|=(?!=))""", text):
        return []
    settings = _settings(text)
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
    problems += [Problem(_place(text, it), _matches_nothing(sources, it)) for it in globs if not sources.glob(it)]
    if problems:
        raise InvalidProject(problems)
    return globs


def _settings(text: str) -> dict[str, object]:
    import tomllib

    try:
        tools = tomllib.loads(text).get("tool")
    except tomllib.TOMLDecodeError as error:
        line = re.search(r"line (\d+)", str(error))
        at = Location(SETTINGS_FILE, int(line[1]) if line else len(text.splitlines()))
        raise InvalidProject([Problem(at, f"the file is not valid TOML: {error}")]) from None
    settings = tools.get("specproof", {}) if isinstance(tools, dict) else {}
    if not isinstance(settings, dict):
        raise InvalidProject([Problem(_place(text, "specproof"), "[tool.specproof] must be a table")])
    return settings


def _place(text: str, word: str) -> Location:
    """Where a word of our settings stands. TOML parsers keep no lines."""
    start = max(text.find("tool.specproof"), 0)
    return Location(SETTINGS_FILE, text.count("\n", 0, max(text.find(word, start), start)) + 1)
