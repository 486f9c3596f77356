"""Build the coverage table: which files are checked against each name of a design, and with what verdict."""

from collections import defaultdict
from typing import NamedTuple

from checker.design.findings import Check, GraphNode, Kind, Outline, Report, Severity
from checker.prover.verdict import Outcome, weakest

UNCHECKED = "unchecked"
AFFECTED = "affected"
GIVEN = "given"


class CoverageCell(NamedTuple):
    verdict: str
    checks: list[Check]


class CoverageRow(NamedTuple):
    """`state` is a verdict, or says why there is none. `cells` is keyed by the file under check."""

    node: GraphNode
    state: str
    cells: dict[str, CoverageCell]
    rules: list[str]


class Coverage(NamedTuple):
    design: str
    rows: list[CoverageRow]
    columns: list[str]
    silent_sources: list[str]

    @property
    def unchecked(self) -> list[CoverageRow]:
        return [row for row in self.rows if row.node.role == "quantity" and not row.cells and not row.rules]

    @property
    def table(self) -> list[CoverageRow]:
        """The rows: quantities, constants, then rules. An included constant that nothing here checks is left out."""
        shown = [row for row in self.rows if row.cells or row.node.role != "constant" or self._owns(row)]
        return [row for role in ("quantity", "constant", "rule") for row in shown if row.node.role == role]

    def _owns(self, row: CoverageRow) -> bool:
        return row.node.at.path == self.design


def coverage(outline: Outline, report: Report) -> Coverage:
    checks: defaultdict[str, list[Check]] = defaultdict(list)
    for check in report.checks:
        # A row that several designs repeat is listed under the first of them only.
        if check.design == outline.design or (check.at.path in outline.sources and check.against != check.design):
            checks[check.subject].append(check)
    rules: defaultdict[str, list[str]] = defaultdict(list)
    for node in outline.nodes:
        for needed in node.needs if node.role == "rule" else ():
            rules[needed].append(node.name)
    faults = _faults(outline.design, report)
    rows = []
    for node in outline.nodes:
        if node.role == "assumption":
            rows.append(CoverageRow(node, GIVEN, {}, []))
            continue
        own = [check for check in checks[node.name] if check.design == outline.design or check.against == node.at.path]
        rows.append(
            CoverageRow(node, _state(node, own, faults), _cells(own), [] if node.role == "rule" else rules[node.name])
        )
    used = {path: None for row in rows for path in row.cells}
    columns = [path for path in dict.fromkeys([*outline.sources, outline.design, *used]) if path in used]
    return Coverage(outline.design, rows, columns, [path for path in outline.sources if path not in used])


def _faults(design: str, report: Report) -> dict[str, str]:
    errors = [it for it in report.findings if it.design == design and it.severity is Severity.ERROR]
    inherited = {name: AFFECTED for finding in errors for name in finding.affects}
    unread = {finding.subject: "unknown" for finding in errors if finding.kind is Kind.UNCHECKED}
    return inherited | unread | {it.subject: "refuted" for it in errors if it.kind is not Kind.UNCHECKED}


def _state(node: GraphNode, checks: list[Check], faults: dict[str, str]) -> str:
    # A rule may share its name with a quantity, but has rows of its own and inherits nothing.
    if node.name in faults and (node.role != "rule" or faults[node.name] != AFFECTED):
        return faults[node.name]
    if checks:
        return _weakest(checks)
    return GIVEN if node.role in ("input", "constant") else UNCHECKED


def _cells(checks: list[Check]) -> dict[str, CoverageCell]:
    by_file: defaultdict[str, list[Check]] = defaultdict(list)
    for check in checks:
        by_file[check.at.path].append(check)
    return {path: CoverageCell(_weakest(group), group) for path, group in by_file.items()}


def _weakest(checks: list[Check]) -> str:
    return weakest(*(Outcome(check.verdict) for check in checks)).verdict
