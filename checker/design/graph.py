"""The dependency graph of a design's names and rules."""

from __future__ import annotations

from functools import cached_property
from typing import NamedTuple

import networkx as nx

from checker.design.declarations import Design, Rule
from checker.terms.expr import Expr
from checker.terms.walk import references


class RuleKey(NamedTuple):
    """A rule's node, which a quantity of the same name cannot be mistaken for."""

    name: str


def expressions_of(rule: Rule) -> list[Expr]:
    conditions = [condition.expr for condition in (rule.condition, rule.when) if condition]
    return [rule.of, *conditions] if rule.of else conditions


class DependencyGraph:
    """An edge runs from each name to each formula or rule that reads it. A node's `declaration` is its constraint."""

    def __init__(self, design: Design) -> None:
        self.digraph: nx.DiGraph[str | RuleKey] = nx.DiGraph()
        self.digraph.add_nodes_from((name, {"declaration": it}) for name, it in design.names.items())
        for name, declared in design.names.items():
            if declared.formula is not None:
                self.digraph.add_edges_from((used, name) for used in references(declared.formula))
        for rule in design.rules:
            self.digraph.add_node(RuleKey(rule.name), declaration=rule)
            self.digraph.add_edges_from((used, RuleKey(rule.name)) for used in references(*expressions_of(rule)))

    def needs(self, node: str | RuleKey) -> list[str]:
        """The names that a formula or rule reads directly."""
        return [name for name in self.digraph.predecessors(node) if isinstance(name, str)]

    def rests_on(self, node: str | RuleKey) -> list[str]:
        """The names that a formula or rule reads, however indirectly, in dependency order."""
        return self._ordered(nx.ancestors(self.digraph, node))

    def affects(self, *names: str) -> list[str]:
        """The quantities that read these names, however indirectly, in dependency order."""
        reached = {node for layer in nx.bfs_layers(self.digraph, list(names)) for node in layer}
        return self._ordered(reached - set(names))

    @cached_property
    def order(self) -> list[str]:
        """Every name after those that it reads, and otherwise as declared."""
        place = {node: count for count, node in enumerate(self.digraph)}
        acyclic = self.digraph.copy()
        acyclic.remove_edges_from([edge for edge in self.digraph.edges if self.cyclic.issuperset(edge)])
        nodes = nx.lexicographical_topological_sort(acyclic, key=place.__getitem__)
        return [node for node in nodes if isinstance(node, str)]

    @cached_property
    def position(self) -> dict[str, int]:
        return {name: count for count, name in enumerate(self.order)}

    @cached_property
    def components(self) -> list[set[str]]:
        """Each largest set of names that depend on each other."""
        components = nx.strongly_connected_components(self.digraph)
        groups = [{node for node in component if isinstance(node, str)} for component in components]
        return sorted((g for g in groups if len(g) > 1 or any(self.digraph.has_edge(n, n) for n in g)), key=min)

    @cached_property
    def cyclic(self) -> frozenset[str]:
        return frozenset().union(*self.components)

    def _ordered(self, nodes: set[str | RuleKey]) -> list[str]:
        return sorted((node for node in nodes if isinstance(node, str)), key=self.position.__getitem__)
