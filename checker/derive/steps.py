"""Builds the steps of a derivation: each named part's formula, and that formula with the earlier steps substituted."""

from __future__ import annotations

from collections import Counter
from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from itertools import islice

from checker.derive.labels import label_parts
from checker.derive.physical import Physical
from checker.derive.simplify import Simplifier
from checker.derive.subject import Subject
from checker.derive.tidying import Factoring, with_numbers_worked_out
from checker.design.declarations import Case, Role
from checker.design.witness import unit_of
from checker.terms.expr import Expr, Op, measured, named
from checker.terms.facts import Sort, sort_of
from checker.terms.location import Location
from checker.terms.printing.text import show
from checker.terms.walk import operands, postorder, rewrite, written_inputs

MAX_SUBSTITUTED_SIZE = 70  # nodes; a longer formula is shown with the names of its steps
MIN_NAMED_SIZE = 4  # nodes; a smaller part is repeated rather than named


@dataclass(frozen=True)
class Step:
    """`formula` is as written, with its plain numbers worked out, and `substituted` over the inputs, if that
    differs and is short enough to read.

    `unit` is that of the name's bare number, unless the formula is an amount that says so itself.
    `cases` are the formula's arms, if the rule file gives it so: then their order does not matter.
    """

    name: str
    formula: Expr
    substituted: Expr | None
    at: Location | None
    unit: str
    cases: tuple[Case, ...] = ()


class Working:
    """One derivation's way of writing things: between physical values if that is exact, and else in bare numbers.

    With at most one input left free, numbers say more than the constants' names, so it `is_numeric`.
    """

    def __init__(self, subject: Subject, focus: Expr | None = None, like: Working | None = None) -> None:
        """`focus` is the expression whose steps are worked out. It writes things as `like` does, if that is given."""
        self.subject = subject
        self._focus = focus or subject.value
        self._physical = Physical(subject.model.design)
        free = written_inputs(self._focus).keys() - subject.settings.keys()
        self.is_numeric: bool = like.is_numeric if like else bool(subject.settings) and len(free) <= 1
        is_bare = self.is_numeric or subject.source or subject.is_bare or (like and not like.is_physical)
        self.is_physical: bool = not is_bare and self._physical.reads_true(self._focus)
        self._varying = _varying(self._focus)
        self._constants = self._constant_names()
        self.simplify = Simplifier(subject.settings, subject.allowed, self._keeps, amounts=self.is_physical)
        self._factoring = Factoring(self.simplify)
        self._step_names: dict[Expr, str] = {}
        self.constants: list[Step] = []
        self.steps: list[Step] = []
        self._work_out()

    def closed(self, expr: Expr) -> Expr:
        """A name's node or a condition, over the inputs that are not set."""
        simple = self.simplify(self._physical(expr) if self.is_physical else expr)
        return simple.args[0] if simple.op is Op.NAMED and simple.data == expr.data else simple

    def varying(self, *inputs: Expr, expr: Expr | None = None) -> Expr:
        """The closed form of the value, or of `expr`, in which each of these inputs is one node, with no unit on it."""
        plain = set(map(self.simplify, inputs))
        closed = self.closed(expr or self.subject.value)
        units = [it for it in postorder(closed) if it.op is Op.MEASURED and it.args[0] in plain]
        return self.simplify.replacing(closed, {it: it.args[0] * it.data.scale for it in units})

    def readable(self, simple: Expr) -> Expr:
        """A simplified expression, factored. A step's name is put back where its formula would be repeated, and
        everywhere if the expression is too long or nests choices without the names.
        """
        size = sum(1 for _ in islice(_written_out(simple), MAX_SUBSTITUTED_SIZE + 1))
        if size > MAX_SUBSTITUTED_SIZE or _has_choice(simple):
            return self._with_names(simple, lambda _: True)
        factored = self._factoring(simple) if sort_of(simple) is Sort.NUMBER else simple
        uses = Counter(_written_out(factored))
        return self._with_names(factored, lambda it: uses[it] > 1 and len([*_written_out(it)]) >= MIN_NAMED_SIZE)

    def _with_names(self, simple: Expr, wanted: Callable[[Expr], bool]) -> Expr:
        def name_again(node: Expr) -> Expr | None:
            name = self._step_names.get(node)
            is_named = name and name != self.subject.name and node.args and wanted(node)
            return named(name, node, None) if name and is_named else node if node.op is Op.NAMED else None

        return rewrite(simple, name_again)

    def _constant_names(self) -> set[tuple[str, Location | None]]:
        fixed = (it for it in postorder(self._focus, children=operands) if it not in self._varying)
        if self.subject.function:
            labels = label_parts(self.subject, self._focus)
            return {
                (it.data, it.at) for it in fixed if it in labels and labels[it].text == it.data != self.subject.name
            }
        # A constant that the code gives another value cannot go by the rule file's name.
        return {(it.data, it.at) for it in fixed if self.subject.states(it) and it is self.subject.model.value(it.data)}

    def _keeps(self, node: Expr) -> bool:
        if self.is_numeric or (node.data, node.at) not in self._constants:
            return False
        declared = self.subject.model.design.names.get(node.data)
        unit = declared.unit if declared else None
        return self.is_physical or unit is None or unit.scale == 1

    def _work_out(self) -> None:
        names: dict[Expr, Expr] = {}
        for node, (label, at, declared) in label_parts(self.subject, self._focus).items():
            body, closed = _body(node, names), self.closed(node)
            names[node] = named(label, node, at)
            if label in self.subject.set_constants and label != self.subject.name:
                continue
            if declared and declared.unit and declared.role is Role.CONSTANT and body.op is Op.LITERAL:
                body = measured(body, declared.unit)
            if closed.op is not Op.MEASURED:
                self._step_names.setdefault(closed, label)
            is_short = self.simplify.size(closed) <= MAX_SUBSTITUTED_SIZE and not _has_choice(closed)
            is_constant = declared.role is Role.CONSTANT if declared else node not in self._varying
            body = body if is_constant else with_numbers_worked_out(body)
            closed = self.readable(closed) if is_short else closed
            is_new = is_short and sort_of(closed) is not Sort.BOOL and show(closed) != show(body)
            if is_constant and label != self.subject.name:
                is_amount = any(it.op is Op.MEASURED for it in postorder(body, children=_shown))
                substituted = closed if is_new and not is_amount else None
                self.constants.append(Step(label, body, substituted, at, "" if is_amount else unit_of(declared)))
            else:
                cases = declared.cases if declared and at == declared.defined_at else ()
                cases = tuple(replace(it, then=with_numbers_worked_out(it.then)) for it in cases)
                self.steps.append(Step(label, body, closed if is_new else None, at, unit_of(declared), cases))


def _body(node: Expr, names: dict[Expr, Expr]) -> Expr:
    """The formula of a step, down to the names of the earlier ones."""
    bodies: dict[Expr, Expr] = {}
    for part in postorder(node, children=lambda it: () if it in names else operands(it)):
        if part in names or part.op.is_wrapper:
            bodies[part] = names.get(part) or bodies[part.args[0]]
        else:
            bodies[part] = part.with_args(tuple(bodies[arg] for arg in part.args))
    return bodies[node]


def _varying(expr: Expr) -> set[Expr]:
    """The parts that rest on an input."""
    varying: set[Expr] = set()
    for node in postorder(expr, children=operands):
        if node.op is Op.INPUT or not varying.isdisjoint(operands(node)):
            varying.add(node)
    return varying


def _shown(node: Expr) -> tuple[Expr, ...]:
    return () if node.op is Op.NAMED else node.args


def _written_out(expr: Expr) -> Iterator[Expr]:
    """Each node that a reader sees, as often as it is seen."""
    pending = [expr]
    while pending:
        yield (node := pending.pop())
        pending += _shown(node)


def _has_choice(short: Expr) -> bool:
    return any(node.op is Op.ITE for node in _written_out(short))
