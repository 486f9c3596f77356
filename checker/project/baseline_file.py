"""Read and write the file of a baseline."""

import json
import re
from pathlib import Path
from typing import Any, NamedTuple

from checker.design.atomic import write_atomically
from checker.design.errors import SpecproofError

VERSION = 1
_MARK = '"specproof": "baseline"'


class BaselineEntry(NamedTuple):
    """An accepted finding. The file keeps it under its fingerprint, in the order of these fields.

    `computed` and `affects` are the state in which it was accepted. An entry with no `computed` accepts any state.
    """

    design: str
    path: str
    subject: str
    kind: str
    source: str
    computed: str = ""
    affects: tuple[str, ...] = ()


def read_entries(file: Path) -> dict[str, BaselineEntry]:
    return _entries(_text(file), file)


def entries_to_update(file: Path) -> dict[str, BaselineEntry]:
    """The entries that an update starts from: none if the file is missing or empty, and both sides of a conflict."""
    text = _text(file) if file.exists() else ""
    return _entries(re.sub(r"(?m)^([<=>|])\1{6}.*$", "", text), file) if text.strip() else {}


def write_entries(file: Path, entries: dict[str, BaselineEntry]) -> None:
    # One sorted line for each entry, and the version last, so that every entry ends in a comma and merges alone.
    lines = [
        f'  "{name}": {json.dumps(_fields(entry), ensure_ascii=False)},\n'
        for entry, name in sorted((entry, name) for name, entry in entries.items())
    ]
    write_atomically(file, f'{{\n  {_MARK},\n{"".join(lines)}  "version": {VERSION}\n}}\n')


def _fields(entry: BaselineEntry) -> dict[str, object]:
    return {key: value for key, value in entry._asdict().items() if value or key not in BaselineEntry._field_defaults}


def _text(file: Path) -> str:
    try:
        return file.read_text(encoding="utf-8-sig")
    except FileNotFoundError:
        raise SpecproofError(f"there is no baseline {file}; add --update-baseline to make it") from None
    except UnicodeDecodeError:
        raise SpecproofError(f"{file} is not UTF-8; save it as UTF-8") from None


def _entries(text: str, file: Path) -> dict[str, BaselineEntry]:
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
    if not all(isinstance(it, dict) and isinstance(it.get("affects", []), list) for it in content.values()):
        raise SpecproofError(f"{file} has a damaged entry; delete the file, and make it again with --update-baseline")
    return {name: _entry(fields) for name, fields in content.items()}


def _entry(fields: dict[str, Any]) -> BaselineEntry:
    design, path, subject, kind, source, computed = (str(fields.get(key, "")) for key in BaselineEntry._fields[:-1])
    return BaselineEntry(design, path, subject, kind, source, computed, tuple(map(str, fields.get("affects", ()))))
