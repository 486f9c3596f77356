"""Apply and update a baseline: the list of findings that a project accepts, so that only new ones fail a run."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Sequence
from dataclasses import replace
from pathlib import Path

from checker.design.errors import SpecproofError
from checker.design.findings import Finding, Report, Severity, Side
from checker.project.baseline_file import BaselineEntry, entries_to_update, read_entries, write_entries
from checker.reports.fingerprint import computation_of, fingerprint, fingerprints
from checker.reports.wording import count, excerpt


def apply_baseline(report: Report, file: Path, root: Path) -> tuple[Report, list[str]]:
    """The report without the known findings, and what to tell the user about the baseline."""
    known = read_entries(file)
    matched = _match(report.findings, known)
    changes = {place: _change(known[name], report.findings[place]) for place, name in sorted(matched.items())}
    hidden = {place for place, change in changes.items() if not change}
    notices = [
        f"{_describe(known[matched[place]])} {change}, so it is shown. Accept it again with `--update-baseline`."
        for place, change in changes.items()
        if change
    ]
    used = set(matched.values())
    notices += [
        f"{_describe(entry)} no longer occurs. Drop the stale entry with `--update-baseline`."
        for name, entry in known.items()
        if name not in used and _was_checked(entry, report, root)
    ]
    if hidden:
        notices.append(f"Not shown: {count(len(hidden), 'known finding')} in the baseline {file}.")
    if any(not known[matched[place]].computed for place in hidden):
        notices.append(
            "The baseline does not record how its faulty values are computed, so it would hide a further fault in "
            "them. `--update-baseline` records that."
        )
    return replace(report, findings=[it for place, it in enumerate(report.findings) if place not in hidden]), notices


def update_baseline(report: Report, file: Path, root: Path) -> None:
    """Accept this run's errors and warnings, and keep the entries of rule files that it left out."""
    earlier = entries_to_update(file)
    if other := _other_project(earlier.values(), file, root):
        raise SpecproofError(
            f"{file} is the baseline of the project in {other}, and an update from {root.resolve()} would drop its "
            "entries; name that folder as DIR"
        )
    entries = {name: entry for name, entry in earlier.items() if not _was_checked(entry, report, root)}
    for name, finding in zip(fingerprints(report.findings), report.findings, strict=True):
        if finding.severity is not Severity.NOTE:
            entries[name] = _entry(finding)
    write_entries(file, entries)


def _entry(finding: Finding) -> BaselineEntry:
    path, source = (finding.sides[0].at.path, excerpt(finding.sides[0].source)) if finding.sides else ("", "")
    affects = tuple(sorted(finding.affects))
    return BaselineEntry(finding.design, path, finding.subject, finding.kind, source, computation_of(finding), affects)


def _match(findings: Sequence[Finding], known: dict[str, BaselineEntry]) -> dict[int, str]:
    """The name of the entry for each finding that has one, by the finding's place in the list. Each is used once.

    An entry's line may have become a later side of its finding, and a twin on a line with the same text may be gone.
    So what is not found under its own fingerprint is looked for under each side, and as each occurrence.
    """
    own = fingerprints(findings)
    twins: dict[tuple[str, str, str], int] = defaultdict(int)
    for entry in known.values():
        twins[entry.kind, entry.subject, entry.path] += 1
    matched: dict[int, str] = {}
    free = dict(known)

    def under_side(finding: Finding, side: Side) -> Iterable[str]:
        last = twins[finding.kind, finding.subject, side.at.path]
        return (fingerprint(finding, side, occurrence) for occurrence in range(1, last + 1))

    def under_any_side(place: int) -> Iterable[str]:
        return (name for side in findings[place].sides for name in under_side(findings[place], side))

    def assign(names: Callable[[int], Iterable[str]], *, unchanged: bool) -> None:
        for place, finding in enumerate(findings):
            candidates = () if place in matched or not free else (it for it in names(place) if it in free)
            if name := next((it for it in candidates if not (unchanged and _change(free[it], finding))), None):
                matched[place] = name
                del free[name]

    assign(lambda place: [own[place]], unchanged=True)
    assign(under_any_side, unchanged=True)
    assign(lambda place: [own[place]], unchanged=False)
    return matched


def _change(entry: BaselineEntry, finding: Finding) -> str:
    """Why the entry does not cover the finding, or nothing if it does."""
    if not entry.computed:
        return ""
    if entry.computed != computation_of(finding):
        return "was accepted when its value was computed in another way"
    joined = ", ".join(f"`{name}`" for name in finding.affects if name not in entry.affects)
    return joined and f"has spread to {joined}"


def _describe(entry: BaselineEntry) -> str:
    return f"{entry.path}: the {f'{entry.kind} {entry.subject}'.rstrip()} in the baseline"


def _was_checked(entry: BaselineEntry, report: Report, root: Path) -> bool:
    """False if the entry's rule file is still there, but `--rules` left it out."""
    return any(outline.design == entry.design for outline in report.outlines) or not (root / entry.design).is_file()


def _other_project(entries: Iterable[BaselineEntry], file: Path, root: Path) -> Path | None:
    """A folder above the baseline that has more of the files which its entries name than the project has."""
    paths = {path for entry in entries for path in (entry.design, entry.path) if path}
    file, root = file.resolve(), root.resolve()

    def present(folder: Path) -> int:
        return sum((folder / path).is_file() for path in paths)

    folders = [it for it in file.parents if it.is_relative_to(root) or not file.is_relative_to(root)]
    best = max([root, *folders], key=present)
    return None if best == root else best
