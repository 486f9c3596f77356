"""Copy a design's dependency graph into plain data, which the reports draw."""

from checker.design.declarations import Rule
from checker.design.findings import GraphNode, Outline
from checker.design.graph import RuleKey
from checker.design.model import Model
from checker.design.witness import unit_of
from checker.terms.printing.text import show


def outline(model: Model) -> Outline:
    design, graph = model.design, model.graph
    names = (design.names[name] for name in graph.order)
    nodes = [
        GraphNode(
            it.name, it.role, it.at, tuple(graph.needs(it.name)), show(it.formula) if it.formula else "", unit_of(it)
        )
        for it in names
    ]
    nodes += [
        GraphNode(it.name, "rule", it.at, tuple(graph.needs(RuleKey(it.name))), _statement(it)) for it in design.rules
    ]
    paths = [*(entry.file for entry in design.code), *(entry.path for entry in design.documents)]
    return Outline(design.path, tuple(nodes), tuple(dict.fromkeys(paths)))


def _statement(rule: Rule) -> str:
    detail = rule.condition.text if rule.condition else ", ".join(rule.along)
    return f"{rule.of_text} {rule.kind.replace('_', ' ')} {detail}" if rule.of else detail
