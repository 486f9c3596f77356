"""`cycle`: formulas depend on each other, so none of them has a value."""

from collections.abc import Iterator

import networkx as nx

from checker.checks.evidence import side
from checker.design.findings import Finding, Kind, Severity, Side
from checker.design.model import Model

MAX_NAMES_IN_PATH = 12


def cycles(model: Model) -> Iterator[Finding]:
    """One finding for each set of formulas that depend on each other, however many loops run through it."""
    names = model.design.names
    place = {name: count for count, name in enumerate(names)}
    for component in model.graph.components:
        members = sorted(component, key=place.__getitem__)
        first = next((name for name in members if model.design.owns(names[name].at)), None)
        if first is None:
            continue
        path = _shortest_loop(model, first, component)
        shown = path if len(path) <= MAX_NAMES_IN_PATH else [*path[: MAX_NAMES_IN_PATH - 2], "…", *path[-2:]]
        yield Finding(
            Kind.CYCLE,
            Severity.ERROR,
            first,
            f"`{first}` depends on itself: {' → '.join(shown)}",
            tuple(each for name in dict.fromkeys([*path, *members]) for each in _sides(model, name)),
            hint="Make one of them an input, or write it without the others.",
            affects=tuple(model.graph.affects(*members)),
        )


def _shortest_loop(model: Model, name: str, component: set[str]) -> list[str]:
    """From the name back to itself, each name reading the next."""
    read = [needed for needed in model.graph.needs(name) if needed in component]
    distance = nx.single_source_shortest_path_length(model.graph.digraph, name)
    loop = nx.shortest_path(model.graph.digraph, name, min(read, key=distance.__getitem__))
    return [name, *(node for node in reversed(loop) if isinstance(node, str))]


def _sides(model: Model, name: str) -> Iterator[Side]:
    declared = model.design.names[name]
    yield side(model, "formula", declared.defined_at, declared.formula, name=name)
    if declared.at != declared.defined_at:
        yield Side("quantity", declared.at)
