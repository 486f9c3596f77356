"""Find which flag, field or attribute a row of a table names, and compare their defaults.

A name is looked for in the nearest folder above the document that has code, and then in the whole project. It must
name exactly one thing there. Among the definitions of many files a common name is met by chance, so the table's other
rows must then name things in the same file too.
"""

import posixpath
from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence

from checker.checks.scan.findings import compare
from checker.design.findings import Report
from checker.design.walking import with_parents
from checker.readers.constants.values import Holder, NamedValue, StatedValue

_FEW_FILES = 3


class ProjectDefaults:
    """The defaults in all of a project's code, by name. `sources` are the paths of all its source files."""

    def __init__(self, values: Iterable[NamedValue], sources: Iterable[str]) -> None:
        self._by_key: defaultdict[str, list[NamedValue]] = defaultdict(list)
        for value in values:
            self._by_key[_key(value.name)].append(value)
        defining = {
            it.at.path for values in self._by_key.values() for it in values if it.holder is not Holder.PARAMETER
        }
        self._files_under = Counter(folder for path in defining for folder in _folders(path))
        self._with_code = {folder for path in sources for folder in _folders(path)}

    def check(self, table: Sequence[StatedValue], report: Report) -> int:
        """Add the table's comparisons to the report. Returns how many defaults were found, but left open."""
        home = next((it for it in _folders(table[0].at.path) if it in self._with_code), "")
        candidates = [(row, self._candidates(row.name, home)) for row in table]
        rows_in = Counter(path for _, found in candidates for path in {it.at.path for it in found})
        left_open = 0
        for row, found in candidates:
            if not (row.text and (named := [it for it in found if it.holder is not Holder.PARAMETER])):
                continue
            real = named[0]
            is_tied = rows_in[real.at.path] >= max(2, len(table) / 2) or (
                self._files_under[home] <= _FEW_FILES and home in _folders(real.at.path)
            )
            # An operator registers its attributes once for each interface.
            is_one = len(named) == 1 or (real.holder is Holder.ATTRIBUTE and self._files_under[home] <= _FEW_FILES)
            own = Report()
            if is_tied and is_one and all(compare(it, row, {}, own) for it in named):
                rivals = Report()
                for parameter in (it for it in found if it not in named):
                    compare(parameter, row, {}, rivals)
                is_disputed = len(own.findings) < len(named) or len(rivals.findings) < len(rivals.checks)
                if not (own.findings and is_disputed):
                    report.extend(Report(own.findings[:1], own.checks[:1]))
                    continue
            left_open += 1
        return left_open

    def _candidates(self, name: str, home: str) -> list[NamedValue]:
        """A name that is written as a flag means a flag, if there is one."""
        found = self._by_key.get(_key(name), [])
        if name.startswith("-"):
            found = [it for it in found if it.holder is Holder.FLAG] or [
                it for it in found if it.holder is Holder.FIELD
            ]
        near = [it for it in found if home in _folders(it.at.path)]
        # A flag may have several spellings that differ only in their dashes.
        return list({it.at: it for it in near or found}.values())


def _key(name: str) -> str:
    return name.lstrip("-").replace("-", "_")


def _folders(path: str) -> list[str]:
    """The folders that hold a file, nearest first."""
    return sorted({"", *with_parents(posixpath.dirname(path))}, key=len, reverse=True)
