"""Write the dependency graph as JSON. Fields may be added within a version, but never removed or changed."""

from typing import Any

from checker.reports.graph.view import GraphView
from checker.reports.json import dump
from checker.reports.page.coverage import CoverageRow

VERSION = 1


def render(views: list[GraphView]) -> str:
    nodes, edges = [], []
    for view in views:
        ids = [f"{view.design}:{key(row)}" for row in view.rows]
        nodes += [{"id": it, "design": view.design, **attributes(row)} for it, row in zip(ids, view.rows, strict=True)]
        edges += [{"from": ids[start], "to": ids[end]} for start, end in view.edges()]
    return dump({"version": VERSION, "nodes": nodes, "edges": edges})


def key(row: CoverageRow) -> str:
    """A node's unique id. The name alone will not do, since a rule may have the name of a quantity."""
    return row.node.name if row.node.is_name else f"{row.node.role}:{row.node.name}"


def attributes(row: CoverageRow) -> dict[str, Any]:
    node = row.node
    checks = [check for cell in row.cells.values() for check in cell.checks]
    return {
        "name": node.name,
        "role": node.role,
        **node.at._asdict(),
        "formula": node.formula,
        "unit": node.unit,
        "constraint": node.constraint,
        "verdict": str(row.state),
        "sources": [{**check.at._asdict(), "verdict": str(check.verdict)} for check in checks],
    }
