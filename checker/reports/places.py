"""Choose where GitHub shows a finding. It knows only the work tree, and reads paths from the repository's top."""

import posixpath

from checker.design.findings import Finding, Report, Side
from checker.reports.setting import Setting
from checker.terms.location import Location


def in_work_tree(finding: Finding) -> list[Side]:
    return [side for side in finding.sides if not side.revision]


def main_side(finding: Finding, report: Report, setting: Setting) -> Side | None:
    """The finding's first side in the work tree.

    A finding that is only in an earlier revision goes to the top of its file or, if that is gone, of another.
    """
    if sides := in_work_tree(finding):
        return sides[0]
    former = [side.at.path.removeprefix(f"{side.revision}:") for side in finding.sides]
    paths = [
        *former,
        finding.design,
        *(outline.design for outline in report.outlines),
        *(it.at.path for it in report.checks),
    ]
    return next((Side("", Location(path, 1)) for path in paths if former and (setting.root / path).is_file()), None)


def from_top(at: Location, setting: Setting) -> str:
    return posixpath.normpath((setting.folder_in_repository() / at.path).as_posix())
