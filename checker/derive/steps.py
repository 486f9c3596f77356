"""The substitutions that lead from the inputs to a closed form."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import islice

from checker.checks.evidence import unit_of
from checker.derive.physical import Physical
from checker.derive.simplify import Simplifier
from checker.derive.subject import Subject
from checker.design.declarations import Name, Role
from checker.terms.expr import Expr, Op, named
from checker.terms.location import Location
from checker.terms.printing.text import show
from checker.terms.walk import operands, postorder, rewrite, written_inputs

MAX_SUBSTITUTED_SIZE = 70  # nodes; a longer formula is shown with the names of its steps
MAX_PRINTED_SIZE = 3000


@dataclass(frozen=True)
class Step:
    """`formula` is as written, and `substituted` over the inputs, if that differs and is short enough to read.

    `unit` is that of the name's bare number, unless the formula is an amount that says so itself.
    """

    name: str
    formula: Expr
    substituted: Expr | None
    at: Location | None
    unit: str


class Working:
    """One derivation's way of writing things: between physical values if that is exact, and else in bare numbers.

    With at most one input left free, numbers say more than the constants' names, so it `is_numeric`.
    """

    def __init__(self, subject: Subject, focus: Expr | None = None) -> None:
        self.subject = subject
        self._focus = focus or subject.value
        self._names = subject.model.design.names
        self._physical = Physical(subject.model.design)
        free = written_inputs(self._focus).keys() - subject.settings.keys()
        self.is_numeric = bool(subject.settings) and len(free) <= 1
        self.is_physical = not (self.is_numeric or subject.source) and self._physical.reads_true(self._focus)
        self._constants = self._constant_names(self._focus)
        self.simplify = Simplifier(subject.settings, subject.allowed, self._keeps, amounts=self.is_physical)
        self._step_names: dict[Expr, str] = {}
        self.constants: list[Step] = []
        self.steps: list[Step] = []
        self._work_out()

    def closed(self, expr: Expr) -> Expr:
        """A name's node or a condition, over the inputs that are not set."""
        simple = self.simplify(self._physical(expr) if self.is_physical else expr)
        return simple.args[0] if simple.op is Op.NAMED and simple.data == expr.data else simple

    def readable(self, simple: Expr) -> Expr:
        """A simplified expression, with the steps' names put back if it is too long or nests choices without them."""
        size = sum(1 for _ in islice(_written_out(simple), MAX_SUBSTITUTED_SIZE + 1))
        if size <= MAX_SUBSTITUTED_SIZE and not _has_choice(simple):
            return simple

        def name_again(node: Expr) -> Expr | None:
            name = self._step_names.get(node)
            return named(name, node, None) if name and name != self.subject.name and node.args else None

        return rewrite(simple, name_again)

    def _is_declared(self, node: Expr) -> bool:
        if node.op is not Op.NAMED or node.data not in self._names:
            return False
        return node is self.subject.scope.value(node.data) or node is self.subject.model.value(node.data)

    def _constant_names(self, *exprs: Expr) -> set[tuple[str, Location | None]]:
        varying: set[Expr] = set()
        nodes = list(postorder(*exprs, children=operands))
        for node in nodes:
            if node.op is Op.INPUT or not varying.isdisjoint(operands(node)):
                varying.add(node)
        constants = [node for node in nodes if node not in varying and self._is_declared(node)]
        # A constant that the code gives another value cannot go by the rule file's name.
        return {(node.data, node.at) for node in constants if node is self.subject.model.value(node.data)}

    def _keeps(self, node: Expr) -> bool:
        return not self.is_numeric and (node.data, node.at) in self._constants

    def _work_out(self) -> None:
        labels: dict[Expr, Expr] = {}
        for node, label in self._named_parts().items():
            declared = self._names.get(label)
            body, closed = self._body(node, labels), self.closed(node)
            labels[node] = named(label, node.args[0], node.at)
            if declared and closed.op is not Op.MEASURED:
                self._step_names.setdefault(closed, label)
            if declared and declared.role is Role.CONSTANT and label != self.subject.name:
                self.constants.append(Step(label, body, None, node.at, _unit_shown(declared, body)))
                continue
            is_short = self.simplify.size(closed) <= MAX_SUBSTITUTED_SIZE
            is_new = is_short and not _has_choice(closed) and show(closed) != show(body)
            self.steps.append(Step(label, body, closed if is_new else None, node.at, unit_of(declared)))

    def _named_parts(self) -> dict[Expr, str]:
        """Each named part that is worth a step, with a label of its own. Code may assign one name many times."""
        nodes = [node for node in postorder(self._focus, children=operands) if node.op is Op.NAMED]
        if not self.subject.model.readings:
            nodes.sort(key=lambda node: self.subject.model.graph.position[node.data])
        declared = {node.data: node for node in nodes if self._is_declared(node)}
        # What the code calls its result, or an argument, is only another name for the same step.
        aliases = {inner for node in declared.values() for inner in _names_under(node) if not self._is_declared(inner)}
        labels, counts = {}, Counter(self._names.keys())
        for node in nodes:
            if declared.get(node.data) is node:
                labels[node] = node.data
            elif node not in aliases and not _is_alias(node):
                counts[node.data] += 1
                labels[node] = node.data + "′" * min(counts[node.data] - 1, 1) + _ordinal(counts[node.data])
        return labels

    def _body(self, node: Expr, labels: dict[Expr, Expr]) -> Expr:
        """The formula of a step, down to the names of the earlier ones."""
        bodies: dict[Expr, Expr] = {}
        for part in postorder(node.args[0], children=lambda it: () if it in labels else operands(it)):
            if part in labels or part.op in (Op.NAMED, Op.BRANCH, Op.GUARD):
                bodies[part] = labels.get(part) or bodies[part.args[0]]
            else:
                bodies[part] = part.with_args(tuple(bodies[arg] for arg in part.args))
        return bodies[node.args[0]]


def _unit_shown(declared: Name, body: Expr) -> str:
    return "" if any(node.op is Op.MEASURED for node in _written_out(body)) else unit_of(declared)


def _written_out(expr: Expr) -> Iterator[Expr]:
    """Each node that a reader sees, as often as it is seen."""
    pending = [expr]
    while pending:
        yield (node := pending.pop())
        pending += () if node.op is Op.NAMED else node.args


def _has_choice(short: Expr) -> bool:
    return any(node.op is Op.ITE for node in _written_out(short))


def _ordinal(count: int) -> str:
    return str(count - 1) if count > 2 else ""


def _names_under(node: Expr) -> list[Expr]:
    """The wrappers directly inside a name."""
    found = []
    while node.op in (Op.NAMED, Op.GUARD, Op.WRAP):
        node = node.args[0]
        found.append(node)
    return found


def _is_alias(node: Expr) -> bool:
    inner = node.args[0]
    while inner.op in (Op.GUARD, Op.WRAP):
        inner = inner.args[0]
    return inner.op in (Op.NAMED, Op.INPUT)
