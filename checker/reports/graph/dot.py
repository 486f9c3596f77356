"""Write the dependency graph in Graphviz's DOT language."""

from checker.reports.graph.view import COLOURS, GraphView, label
from checker.reports.harmless import harmless

_SHAPES = {"input": "ellipse", "constant": "note", "quantity": "box", "assumption": "parallelogram", "rule": "hexagon"}
_ESCAPES = str.maketrans({"\\": "\\\\", '"': '\\"', "&": "&amp;"})


def render(views: list[GraphView]) -> str:
    lines = ["digraph specproof {", "  rankdir=LR;", '  node [style=filled, fontname="sans-serif", fontsize=10];']
    for number, view in enumerate(views):
        lines += [f"  subgraph cluster_{number} {{", f"    label={_quoted([harmless(view.design)])};"]
        for place, row in enumerate(view.rows):
            fill, stroke = COLOURS[row.state]
            style = f'shape={_SHAPES[row.node.role]}, fillcolor="{fill}", color="{stroke}"'
            lines.append(f"    d{number}n{place} [label={_quoted(label(row))}, {style}];")
        lines += [f"    d{number}n{start} -> d{number}n{end};" for start, end in view.edges()]
        lines.append("  }")
    return "\n".join([*lines, "}"]) + "\n"


def _quoted(lines: list[str]) -> str:
    return '"' + "\\n".join(line.translate(_ESCAPES) for line in lines) + '"'
