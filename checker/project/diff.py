"""Compare a project with itself at a git revision."""

import os
from collections.abc import Sequence
from pathlib import Path

from checker.checks.revisions.revision import Revision
from checker.checks.revisions.run import compare_revisions
from checker.checks.run import load_model
from checker.design.context import RunContext
from checker.design.errors import InvalidProject, SpecproofError
from checker.design.findings import Report
from checker.design.model import Model
from checker.project.load import load_rules, nested_rule_files, rule_paths
from checker.project.revision import RevisionFiles
from checker.readers.rule_file.load import load_designs


def diff_project(context: RunContext, revision: str, rule_globs: Sequence[str] = ()) -> tuple[Report, list[str]]:
    """The report, and notices to print beside it."""
    designs = load_rules(context, rule_globs)
    files = RevisionFiles(context.root, revision)
    old = Revision(revision, context.on(files), [])
    try:
        old.models.extend(_models(old.context, rule_globs))
    except InvalidProject as invalid:
        raise InvalidProject(it._replace(at=old.place(it.at)) for it in invalid.problems) from None
    new = Revision("", context, [load_model(design, context) for design in designs if design.code])
    left_out = nested_rule_files(context, rule_globs, {design.path for design in designs})
    if not old.models and not new.models:
        advice = left_out[0].message if left_out else "`specproof init` drafts one"
        raise SpecproofError(f"no rule file lists any `code`, here or at {revision}; {advice}")
    report = compare_revisions(old, new)
    report.findings += left_out
    ignored = sorted(Path(os.path.relpath(file, context.root)).as_posix() for file in files.ignored_read)
    notices = [f"Git ignores {path}, so the work tree's copy was read on both sides." for path in ignored]
    return report, notices


def _models(context: RunContext, rule_globs: Sequence[str]) -> list[Model]:
    # A rule file that is new since the revision is no error there.
    paths = sorted({path for glob in rule_globs for path in context.glob(glob)}) if rule_globs else rule_paths(context)
    return [load_model(design, context) for design in load_designs(paths, context) if design.code]
