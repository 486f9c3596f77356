"""Chooses which parts of a value get a step of their own in a derivation, and the name of each step."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterator
from typing import NamedTuple

from checker.derive.subject import Subject
from checker.design.declarations import Name
from checker.terms.expr import Expr, Op
from checker.terms.facts import same
from checker.terms.indices import FreeIndices
from checker.terms.location import Location
from checker.terms.walk import operands, postorder


class StepLabel(NamedTuple):
    """`declared` is None for a variable that only the code has."""

    text: str
    at: Location | None
    declared: Name | None


def label_parts(subject: Subject, expr: Expr) -> dict[Expr, StepLabel]:
    """A label for each such part, inner parts first. Labels are unique, even where code assigns one name often."""
    model, names = subject.model, subject.model.design.names
    indices = FreeIndices()
    nodes = [node for node in postorder(expr, children=operands) if not indices(node)]
    if not model.readings:
        stated = sorted((it for it in nodes if it.op is Op.NAMED), key=lambda it: model.graph.position[it.data])
        return {node: StepLabel(node.data, node.at, names[node.data]) for node in stated}
    known = _declared_parts(subject, nodes)
    arms = _arms(nodes)
    own = [it for it in nodes if it.op is Op.NAMED and not (it in known or it in arms or _is_alias(it, known))]
    assignments = Counter(node.data for node in own)
    taken, serials = {label.text for label in known.values()}, Counter[str]()
    for node in own:
        text = node.data
        # A variable has a quantity's name only if it has its value, or the step would misstate the quantity.
        declared = names.get(text) if text not in taken and _is_stated_alike(subject, node) else None
        while not declared and (text in names or text in taken or assignments[text] > 1):
            serials[node.data] += 1
            text = f"{node.data}_{serials[node.data]}"
        taken.add(text)
        known[node] = StepLabel(text, node.at, declared)
    return {node: known[node] for node in nodes if node in known}


def _is_stated_alike(subject: Subject, variable: Expr) -> bool:
    declared = subject.model.design.names.get(variable.data)
    stated = subject.model.value(declared.name) if declared and declared.formula else None
    return stated is not None and same(stated, variable)


def _declared_parts(subject: Subject, nodes: list[Expr]) -> dict[Expr, StepLabel]:
    """A variable that the code gives as a quantity goes by the quantity's name, wherever the code uses it."""
    names, present = subject.model.design.names, set(nodes)
    given: dict[Expr, StepLabel] = {}
    for name, claim in subject.claims.items():
        *wrappers, core = _unwrapping(claim.value)
        part = next((it for it in reversed(wrappers) if it.op is Op.NAMED), core)
        is_own = part.args and core.op is not Op.INPUT and not any(map(subject.states, wrappers))
        if is_own and part in present:
            given.setdefault(part, StepLabel(name, part.at if part.op is Op.NAMED else claim.at, names[name]))
    taken = {label.text for label in given.values()}
    stated = {node.data: node for node in nodes if subject.states(node) and node.data not in taken}
    return given | {node: StepLabel(name, node.at, names[name]) for name, node in stated.items()}


def _arms(nodes: list[Expr]) -> set[Expr]:
    """What one side of an `if` assigns to a variable reads best inside the choice, unless it is a choice itself."""
    uses = Counter(arg for node in nodes for arg in operands(node))
    assignments = Counter(node.data for node in nodes if node.op is Op.NAMED)
    arms = (arm for node in nodes if node.op is Op.ITE for arm in node.args[1:] if arm.op is Op.NAMED)
    return {it for it in arms if uses[it] == 1 and assignments[it.data] > 1 and [*_unwrapping(it)][-1].op is not Op.ITE}


def _is_alias(node: Expr, known: dict[Expr, StepLabel]) -> bool:
    inner = node.args[0]
    while inner.op.is_transparent and inner.op is not Op.NAMED:
        inner = inner.args[0]
    return inner.op in (Op.NAMED, Op.INPUT) or inner in known


def _unwrapping(node: Expr) -> Iterator[Expr]:
    """The wrappers from the outside in, and last what they hold."""
    yield node
    while node.op.is_transparent:
        yield (node := node.args[0])
