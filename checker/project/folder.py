"""Find the project folder from a folder inside it."""

from collections.abc import Iterable, Sequence
from contextlib import suppress
from pathlib import Path

from checker.design.context import RunContext
from checker.design.errors import InvalidProject
from checker.design.git import repository_top
from checker.project.load import DEFAULT_RULES, NESTED_RULES, has_settings, may_be_rule_file


def find_project(rule_globs: Sequence[str] = ()) -> Path:
    """The nearest folder with rule files or settings, up to the top of the git repository. Else the current one.

    The path is relative, as `../..` is.
    """
    here = Path.cwd()
    top = repository_top(here) or here
    folders = [Path(*[".."] * steps) for steps in range(len(here.relative_to(top).parts) + 1)]
    named = (it for it in folders if rule_globs and all(_is_relative_match(it, glob) for glob in rule_globs))
    return next(named, None) or _first_project(folders) or Path()


def project_out_of_reach() -> Path | None:
    """A project above the current folder that `find_project` does not look at, as no git repository holds the two."""
    here = Path.cwd()
    if repository_top(here) or _is_project(here):
        return None
    return _first_project(Path(*[".."] * steps) for steps in range(1, len(here.parts)))


def _is_relative_match(folder: Path, glob: str) -> bool:
    """Whether the glob matches in this folder. One that is absolute or leads upwards cannot locate the project."""
    return not Path(glob).is_absolute() and ".." not in Path(glob).parts and bool(RunContext(folder).glob(glob))


def _first_project(folders: Iterable[Path]) -> Path | None:
    return next(filter(_is_project, folders), None)


def _is_project(folder: Path) -> bool:
    context = RunContext(folder)
    with suppress(InvalidProject):
        if has_settings(context):
            return True
    if any(context.skipped(glob) for glob in DEFAULT_RULES):
        return True
    return any(may_be_rule_file(path, context) for glob in NESTED_RULES for path in context.glob(glob))
