"""Write the dependency graph as a Mermaid flowchart."""

import re

from checker.reports.graph.view import COLOURS, GraphView, label
from checker.reports.harmless import harmless

_SHAPES = {"input": "([{}])", "constant": "({})", "quantity": "[{}]", "assumption": "[/{}/]", "rule": "{{{{{}}}}}"}


def render(views: list[GraphView]) -> str:
    lines = ["flowchart LR"]
    for number, view in enumerate(views):
        lines.append(f"  subgraph d{number}[{_quoted([harmless(view.design)])}]")
        for place, row in enumerate(view.rows):
            lines.append(f"    d{number}n{place}{_SHAPES[row.node.role].format(_quoted(label(row)))}:::{row.state}")
        lines += [f"    d{number}n{start} --> d{number}n{end}" for start, end in view.edges()]
        lines.append("  end")
    states = {row.state for view in views for row in view.rows}
    lines += [
        f"  classDef {state} fill:{fill},stroke:{stroke},color:#1f2328"
        for state, (fill, stroke) in COLOURS.items()
        if state in states
    ]
    return "\n".join(lines) + "\n"


def _quoted(lines: list[str]) -> str:
    """Mermaid reads HTML, Markdown, maths and icons in a label, so every other sign is written as its number."""
    signs = r"[^\w ./():-]|(?<![^\W_])_|_(?![^\W_])|:(?=[^\d ])|^-|(?<=\d)[.)](?= )"
    return '"' + "<br>".join(re.sub(signs, lambda sign: f"#{ord(sign[0])};", line) for line in lines) + '"'
