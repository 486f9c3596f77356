"""Select what a graph shows: each design's names and rules, with their checks and verdicts."""

from __future__ import annotations

from collections.abc import Iterator
from typing import NamedTuple

from checker.design.errors import SpecproofError
from checker.design.findings import Report
from checker.reports.harmless import harmless
from checker.reports.page.coverage import CoverageRow, coverage

# Fill and outline, for each verdict and for each reason why there is none.
COLOURS = {
    "proved": ("#d3f0d9", "#1a7f37"),
    "refuted": ("#ffd7d5", "#cf222e"),
    "tested": ("#fff1c2", "#9a6700"),
    "unknown": ("#fff1c2", "#9a6700"),
    "affected": ("#ffe7d1", "#bc4c00"),
    "unchecked": ("#ffffff", "#6e7781"),
    "given": ("#eaeef2", "#6e7781"),
}


class GraphView(NamedTuple):
    """The graph of one design. `rows` are in dependency order."""

    design: str
    rows: list[CoverageRow]

    def edges(self) -> Iterator[tuple[int, int]]:
        """Pairs of row numbers, from each name to each row that reads it."""
        places = {row.node.name: place for place, row in enumerate(self.rows) if row.node.is_name}
        for place, row in enumerate(self.rows):
            yield from ((places[name], place) for name in row.node.needs if name in places)


def views(report: Report, impact: str | None = None) -> list[GraphView]:
    """A view of each design. With `impact`, it holds only that name and what depends on it."""
    if not report.outlines:
        raise SpecproofError("the project has no rule file; `specproof init` drafts one")
    whole = [GraphView(it.design, _in_use(it.design, coverage(it, report).rows)) for it in report.outlines]
    if impact is None:
        return [view for view in whole if view.rows]
    if reached := [GraphView(view.design, rows) for view in whole if (rows := _reached(view.rows, impact))]:
        return reached
    from checker.derive.settings import unknown_name

    raise SpecproofError(f"--impact: {unknown_name(impact, (row.node.name for view in whole for row in view.rows))}")


def only_view(report: Report, design: str | None) -> GraphView:
    """The view of the named rule file, or else of the only one that no other includes."""
    every = views(report)
    included = {node.at.path for it in report.outlines for node in it.nodes if node.at.path != it.design}
    chosen = [view for view in every if (view.design == design if design else view.design not in included)]
    if len(chosen) != 1:
        raise SpecproofError(f"name one of the rule files: {', '.join(view.design for view in every)}")
    return chosen[0]


def label(row: CoverageRow) -> list[str]:
    """The lines of a node's box."""
    node = row.node
    lines = [node.name + (f" ({node.unit})" if node.unit else ""), str(node.at)]
    lines += [f"{path}: {cell.verdict}" for path, cell in row.cells.items()]
    if row.state != "given" and all(cell.verdict != row.state for cell in row.cells.values()):
        lines.append(row.state)
    return list(map(harmless, lines))


def _in_use(design: str, rows: list[CoverageRow]) -> list[CoverageRow]:
    """Leaves out the names of an included file that this design does not use."""
    needed = {name for row in rows for name in row.node.needs}
    return [row for row in rows if row.node.at.path == design or row.cells or row.node.name in needed]


def _reached(rows: list[CoverageRow], start: str) -> list[CoverageRow]:
    readers: dict[str, list[int]] = {}
    for place, row in enumerate(rows):
        for name in row.node.needs:
            readers.setdefault(name, []).append(place)
    pending = [place for place, row in enumerate(rows) if row.node.name == start]
    found = set()
    while pending:
        if (place := pending.pop()) not in found:
            found.add(place)
            pending += readers.get(rows[place].node.name, []) if rows[place].node.is_name else []
    return [rows[place] for place in sorted(found)]
