"""Keep one design's word on each document's own names.

Every design that lists a document checks it against itself. To one design, the names of another look like the
document's own, so only the design that knows the document best is heard, and only on lines that no design checks.
"""

from collections import Counter
from collections.abc import Sequence
from dataclasses import replace

from checker.design.findings import Report
from checker.terms.location import Location


def with_one_reader_each(reports: Sequence[Report]) -> list[Report]:
    if len(reports) < 2:
        return list(reports)
    rows = [Counter(it.at.path for it in report.checks if not it.is_own) for report in reports]
    best: dict[str, int] = {}
    for place, counts in enumerate(rows):
        for path, count in counts.items():
            if path not in best or count > rows[best[path]][path]:
                best[path] = place
    checked: dict[Location, set[int]] = {}
    for place, report in enumerate(reports):
        for row in report.checks:
            if row.is_own:
                best.setdefault(row.at.path, place)
            elif row.subject:
                checked.setdefault(row.at, set()).add(place)

    def kept(place: int, report: Report) -> Report:
        def is_heard(at: Location) -> bool:
            return best.get(at.path) == place and checked.get(at, set()) <= {place}

        return replace(
            report,
            findings=[it for it in report.findings if not it.is_own or is_heard(it.sides[0].at)],
            checks=[it for it in report.checks if not it.is_own or is_heard(it.at)],
            skipped=[it for it in report.skipped if checked.get(it.at, set()) <= {place}],
        )

    return [kept(place, report) for place, report in enumerate(reports)]
