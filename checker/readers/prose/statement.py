"""The reader's output: the statements that a document makes. Their expressions are unresolved, as in a rule file."""

from __future__ import annotations

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field, replace
from enum import StrEnum
from functools import cached_property
from itertools import pairwise
from typing import NamedTuple

from checker.design.declarations import Condition
from checker.terms.expr import Expr, Op, measured
from checker.terms.location import Location
from checker.terms.unit import Unit
from checker.terms.walk import postorder, references


class Form(StrEnum):
    """What a statement was taken for."""

    EQUATION = "equation"
    INEQUALITY = "inequality"
    SUM = "sum"
    SETTING = "setting"
    CONDITION = "condition"
    HELPER = "helper"
    UNREADABLE = "unreadable"
    SKIPPED = "skipped"


@dataclass(frozen=True)
class Operand:
    """One side of a relation. It is right if one of its `readings` is, and the first is the likeliest.

    `unit` is one that a remark or a column's header gives it. `label` is a word after it, such as "rows". `helpers` are
    the definitions that were put in. `unclear` are the words around a setting that may give it another meaning.

    A sum that starts with it and does not hold is only a note if it has a `doubt`, or `follows_figure` and is far off.
    """

    text: str
    at: Location
    readings: tuple[Expr, ...]
    unit: Unit | None = None
    label: str = ""
    helpers: tuple[Location, ...] = ()
    unclear: str = ""
    doubt: str = ""
    follows_figure: bool = False

    @property
    def expr(self) -> Expr:
        return self.readings[0]

    @property
    def shown(self) -> Expr:
        """The likeliest reading, in the unit of its remark or column if it has none of its own."""
        has_own = any(node.op is Op.MEASURED for node in postorder(self.expr))
        return measured(self.expr, self.unit) if self.unit and not has_own else self.expr

    @cached_property
    def is_numeric(self) -> bool:
        return not references(self.expr)


class Link(NamedTuple):
    """A relation and its right side. `relation` is `=`, `≈`, or an inequality sign."""

    relation: str
    term: Operand


@dataclass(frozen=True)
class Premise:
    """What holds where a statement stands.

    `conditions` come from its sentence, and `granted` from the rule file, a directive or a heading. `hints` are
    comparisons in its sentence that may be meant as conditions. `settings` give inputs their values in an example.
    A formula may rest on those in `assumed`. `doubt` is a condition that is no formula. Those in `perhaps` narrow the
    conditions under one reading of the text and not under another. A figure that `is_general` is no mere example.
    `earlier` are the conditions of the rows above it, where the first that applies may be meant to win. A
    statement that `is_converse` must be false under its conditions.
    """

    conditions: tuple[Condition, ...] = ()
    granted: tuple[Condition, ...] = ()
    hints: tuple[Condition, ...] = ()
    settings: Mapping[str, Operand] = field(default_factory=dict)
    assumed: tuple[str, ...] = ()
    doubt: str = ""
    perhaps: tuple[Condition, ...] = ()
    earlier: tuple[Condition, ...] = ()
    is_general: bool = False
    is_converse: bool = False

    @property
    def text(self) -> str:
        parts = [condition.text for condition in (*self.granted, *self.conditions)]
        return " and ".join(f"({part})" if len(parts) > 1 and " or " in part else part for part in parts)


@dataclass(frozen=True)
class Statement:
    """`head`, related to each link in turn. `subject` is the declared name, or the helper, that it is about.

    `reason` says why it is unreadable or skipped. A statement with a `caveat` may not be meant as a claim: it counts if
    it is right, and is no finding if not. One with `unclear` words is never proved. `nearby_units` are those that the
    text around a sum mentions, and `labels` the words that say what its numbers count. A sum that the text only
    implies, as a table's total does, has a `basis`, which says why it was taken for one.
    """

    form: Form
    at: Location
    text: str
    subject: str = ""
    head: Operand | None = None
    links: tuple[Link, ...] = ()
    premise: Premise = field(default_factory=Premise)
    reason: str = ""
    caveat: str = ""
    unclear: str = ""
    nearby_units: tuple[Unit, ...] = ()
    labels: tuple[str, ...] = ()
    basis: str = ""
    doubt: str = ""  # why a wrong sum is only a note
    is_terse: bool = False  # whether it is a sum in a comment
    supposed: tuple[str, ...] = ()  # the texts, such as that of "With tile = 256", that may try another constant
    is_quotation: bool = False  # an issue's code or nameless formula, which is only looked for in the code

    @property
    def terms(self) -> list[Operand]:
        return [*filter(None, [self.head]), *(link.term for link in self.links)]

    def rewritten(self, change: Callable[[Expr], Expr]) -> Statement:
        """A copy with `change` applied to its values, conditions and settings.

        The units of remarks become part of the numbers.
        """

        def term(it: Operand) -> Operand:
            readings = (it.shown, *it.readings[1:]) if it.is_numeric else it.readings
            return replace(it, readings=tuple(map(change, readings)), unit=None if it.is_numeric else it.unit)

        conditions = tuple(replace(it, expr=change(it.expr)) for it in self.premise.conditions)
        settings = {name: term(it) for name, it in self.premise.settings.items()}
        links = tuple(Link(relation, term(it)) for relation, it in self.links)
        return replace(self, links=links, premise=replace(self.premise, conditions=conditions, settings=settings))

    def sums(self) -> list[Statement]:
        """A sum for each link between two numeric sides, such as the `2 × 3 = 6` of `x = 2 × 3 = 6`."""
        return [
            Statement(Form.SUM, term.at, self.text, self.subject, term, (link,), caveat=self.caveat)
            for (_, term), link in pairwise(self.links)
            if self.form is Form.EQUATION and term.is_numeric and link.term.is_numeric and term.expr.args
        ]
