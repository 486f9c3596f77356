from itertools import pairwise

import pytest

from checker.design.findings import Curve, GraphNode, Plot
from checker.reports.page import chart, layers
from checker.reports.page.coverage import CoverageRow, coverage
from checker.terms.location import Location


def plot(x, y):
    return Plot("x", "y", x, (Curve("code", y),), x[0])


@pytest.mark.parametrize(
    "values",
    [(5, 5), (0, 0), (-3, 7), (1, 1e18), (1e-9, 2e-9), (2.0**53, 2.0**53 + 2), (1e12, 1e12 + 1), (-1e299, 1e299)],
)
def test_a_plot_stays_in_its_frame_with_distinct_ticks(values):
    drawn = chart.chart(plot(values, values))
    assert all(chart.LEFT <= x <= chart.RIGHT and chart.TOP <= y <= chart.BOTTOM for x, y in drawn.lines[0].dots)
    for axis in (drawn.x, drawn.y):
        labels = [label for _, label in axis.ticks]
        assert 2 <= len(labels) == len(set(labels)) <= 8


def test_a_curve_breaks_where_it_has_no_value():
    assert chart.chart(plot((1, 2, 3, 4, 5), (1, 2, None, 4, 5))).lines[0].path.count("M") == 2


def test_a_plot_with_no_value_is_not_drawn():
    assert chart.chart(plot((1, 2), (None, float("inf")))) is None


def test_each_name_has_the_state_of_its_checks(report):
    covered = coverage(report.outlines[0], report)
    states = {row.node.name: row.state for row in covered.rows}
    assert states == {
        "B": "given",
        "K": "given",
        "D": "refuted",
        "r_in": "affected",
        "wave": "tested",
        "spare": "unchecked",
    }
    assert {path: cell.verdict for path, cell in covered.rows[2].cells.items()} == {
        "models/a.py": "refuted",
        "specs/a.md": "proved",
    }
    assert [row.node.name for row in covered.unchecked] == ["r_in", "spare"]


def row(name, needs, state="proved"):
    return CoverageRow(GraphNode(name, "quantity", Location("a.yaml", 1), tuple(needs)), state, {}, [])


def test_boxes_stand_below_what_they_read_and_never_overlap():
    rows = [row(f"数量_{n}" * (n % 3 + 1), []) for n in range(30)]
    for n in range(60):
        rows.append(row(f"q{n}", [rows[n * 7 % len(rows)].node.name, rows[n % 5].node.name]))
    boxes = layers.draw(rows).boxes
    assert len(boxes) == 90
    assert all(source.y < box.y for box in boxes for source in box.needs)
    for left, right in pairwise(sorted(boxes, key=lambda box: (box.y, box.x))):
        assert left.y < right.y or left.x + left.width / 2 <= right.x - right.width / 2


def test_a_huge_graph_keeps_its_faults():
    rows = [row(f"q{n}", [f"q{n - 1}"], "refuted" if n == 1990 else "proved") for n in range(2000)]
    drawing = layers.draw(rows)
    assert drawing.left_out == 2000 - layers.MAX_NODES_DRAWN
    assert "q1990" in [box.label for box in drawing.boxes]
