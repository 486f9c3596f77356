"""Compare a project with itself at a git revision."""

from collections.abc import Sequence
from pathlib import Path

from checker.checks.revisions.revision import Revision
from checker.checks.revisions.run import compare_revisions
from checker.checks.run import load_model
from checker.design.errors import InvalidProject, SpecproofError
from checker.design.findings import Report
from checker.design.model import Model
from checker.design.sources import Sources
from checker.project.load import load_project, rule_paths
from checker.project.revision import RevisionDisk
from checker.readers.rule_file.load import load_designs


def diff_project(root: Path, revision: str, rule_globs: Sequence[str] = ()) -> tuple[Report, list[str]]:
    """The report, and what its reader must know beside the findings."""
    sources, designs = load_project(root, rule_globs)
    earlier = Sources(root, sources.boundary, RevisionDisk(sources.root, revision))
    old = Revision(revision, earlier, [])
    try:
        old.models.extend(_models(earlier, rule_globs))
    except InvalidProject as invalid:
        raise InvalidProject(it._replace(at=old.place(it.at)) for it in invalid.problems) from None
    new = Revision("", sources, [load_model(design, sources) for design in designs if design.code])
    if not old.models and not new.models:
        raise SpecproofError(f"no rule file lists any `code`, here or at {revision}; `specproof init` drafts one")
    notices = [] if old.models else [f"At {revision} no rule file lists any `code`, so nothing was compared."]
    return compare_revisions(old, new), notices


def _models(sources: Sources, rule_globs: Sequence[str]) -> list[Model]:
    # A rule file that is new since the revision is no error there.
    paths = sorted({path for glob in rule_globs for path in sources.glob(glob)}) if rule_globs else rule_paths(sources)
    return [load_model(design, sources) for design in load_designs(paths, sources) if design.code]
