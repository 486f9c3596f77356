"""Copy a design's dependency graph into plain data, which the reports draw."""

from checker.checks.rules.stating import RuleConstraints, name_constraint
from checker.design.declarations import Name, Rule
from checker.design.findings import GraphNode, Outline
from checker.design.graph import RuleKey
from checker.design.model import Model
from checker.design.witness import unit_of
from checker.terms.printing.text import show
from checker.terms.walk import references


def outline(model: Model) -> Outline:
    design, graph = model.design, model.graph
    rules = RuleConstraints(model)
    nodes = [_name_node(design.names[name], graph.needs(name)) for name in graph.order]
    for it in {it.text: it for it in design.assumptions}.values():
        nodes.append(GraphNode(it.text, "assumption", it.at, tuple(references(it.expr)), it.text, "", show(it.expr)))
    for rule in design.rules:
        needs = tuple(graph.needs(RuleKey(rule.name)))
        nodes.append(GraphNode(rule.name, "rule", rule.at, needs, _statement(rule), "", rules.text(rule)))
    paths = [*(entry.file for entry in design.code), *(entry.path for entry in design.documents)]
    return Outline(design.path, tuple(nodes), tuple(dict.fromkeys(paths)))


def _name_node(name: Name, needs: list[str]) -> GraphNode:
    formula, constraint = show(name.formula) if name.formula else "", name_constraint(name)
    stated = show(constraint) if constraint else ""
    return GraphNode(name.name, name.role, name.at, tuple(needs), formula, unit_of(name), stated)


def _statement(rule: Rule) -> str:
    detail = rule.condition.text if rule.condition else ", ".join(rule.along)
    return f"{rule.of_text} {rule.kind.replace('_', ' ')} {detail}" if rule.of else detail
