"""The findings that a project has accepted for now, so that it fails only on new ones."""

import json
import re
from dataclasses import replace
from pathlib import Path
from typing import NamedTuple

from checker.design.atomic import write_atomically
from checker.design.errors import SpecproofError
from checker.design.findings import Finding, Report, Severity
from checker.reports.fingerprint import fingerprints
from checker.reports.wording import count, excerpt

VERSION = 1
_MARK = '"specproof": "baseline"'


class Entry(NamedTuple):
    """Only its fingerprint identifies an entry. These fields are for people, and order the file."""

    design: str
    path: str
    subject: str
    kind: str
    source: str


def apply_baseline(report: Report, file: Path, root: Path) -> tuple[Report, list[str]]:
    """The report without the known findings, and what to tell the user about the baseline."""
    known = _entries(_text(file), file)
    found = dict(zip(fingerprints(report.findings), report.findings, strict=True))
    new = [finding for name, finding in found.items() if name not in known]
    notices = [
        f"{entry.path}: the {f'{entry.kind} {entry.subject}'.rstrip()} in the baseline no longer occurs. "
        "Drop the stale entry with `--update-baseline`."
        for name, entry in known.items()
        if name not in found and _was_checked(entry, report, root)
    ]
    if len(new) < len(found):
        notices.append(f"Not shown: {count(len(found) - len(new), 'known finding')} in the baseline {file}.")
    return replace(report, findings=new), notices


def update_baseline(report: Report, file: Path, root: Path) -> None:
    """Accept this run's errors and warnings, and keep the entries of rule files that it left out."""
    entries = {name: entry for name, entry in _earlier(file).items() if not _was_checked(entry, report, root)}
    for name, finding in zip(fingerprints(report.findings), report.findings, strict=True):
        if finding.severity is not Severity.NOTE:
            entries[name] = _entry(finding)
    # One sorted line for each entry, and the version last, so that every entry ends in a comma and merges alone.
    lines = [
        f'  "{name}": {json.dumps(entry._asdict(), ensure_ascii=False)},\n'
        for entry, name in sorted((entry, name) for name, entry in entries.items())
    ]
    write_atomically(file, f'{{\n  {_MARK},\n{"".join(lines)}  "version": {VERSION}\n}}\n')


def _entry(finding: Finding) -> Entry:
    path, source = (finding.sides[0].at.path, excerpt(finding.sides[0].source)) if finding.sides else ("", "")
    return Entry(finding.design, path, finding.subject, finding.kind, source)


def _was_checked(entry: Entry, report: Report, root: Path) -> bool:
    """False if the entry's rule file is still there, but `--rules` left it out."""
    return any(outline.design == entry.design for outline in report.outlines) or not (root / entry.design).is_file()


def _earlier(file: Path) -> dict[str, Entry]:
    """The entries that an update starts from. Both sides of a merge conflict count."""
    text = _text(file) if file.exists() else ""
    return _entries(re.sub(r"(?m)^([<=>|])\1{6}.*$", "", text), file) if text.strip() else {}


def _text(file: Path) -> str:
    try:
        return file.read_text(encoding="utf-8-sig")
    except FileNotFoundError:
        raise SpecproofError(f"there is no baseline {file}; add --update-baseline to make it") from None
    except UnicodeDecodeError:
        raise SpecproofError(f"{file} is not UTF-8; save it as UTF-8") from None


def _entries(text: str, file: Path) -> dict[str, Entry]:
    try:
        content = json.loads(text)
    except json.JSONDecodeError as error:
        if re.search("(?m)^<{7}", text):
            raise SpecproofError(f"{file}:{error.lineno}: a merge conflict; --update-baseline settles it") from None
        raise SpecproofError(f"{file}:{error.lineno}: this is not a baseline ({error.msg})") from None
    if not isinstance(content, dict) or content.pop("specproof", None) != "baseline":
        raise SpecproofError(f"{file} is not a baseline; name another file")
    if (version := content.pop("version", None)) != VERSION:
        raise SpecproofError(f"{file} has version {version!r}, and this specproof reads version {VERSION}; upgrade it")
    if not all(isinstance(fields, dict) for fields in content.values()):
        raise SpecproofError(f"{file} has a damaged entry; delete the file, and make it again with --update-baseline")
    return {name: Entry(*(str(fields.get(key, "")) for key in Entry._fields)) for name, fields in content.items()}
