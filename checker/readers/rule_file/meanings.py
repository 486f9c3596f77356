"""Type-check formulas: their dimensions must agree, and they must do no arithmetic on a string."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import NamedTuple

from checker.design.declarations import Condition
from checker.design.findings import Finding, Kind, Severity, Side
from checker.notation.dimensions import FREE, DimensionError, Measure, infer
from checker.notation.units import BYTES, NUMBER, describe, times
from checker.readers.rule_file.formulas import Formulas
from checker.readers.rule_file.problems import quoted
from checker.readers.rule_file.sorts import FormulaSort, StringError, with_sort
from checker.readers.rule_file.tree import YamlScalar
from checker.terms.expr import Expr, Op, apply
from checker.terms.location import Location
from checker.terms.printing.text import show
from checker.terms.unit import Dimension

_VERBS = {Op.ADD: "adds", Op.SUB: "subtracts", **{op: "compares" for op in Op if op.is_comparison}}
_VERBS |= dict.fromkeys((Op.MIN, Op.MAX, Op.ITE), "chooses between")


class Meaning(NamedTuple):
    measure: Measure = FREE
    sort: FormulaSort | None = None


class Checked(NamedTuple):
    expr: Expr
    meaning: Meaning


@dataclass
class Meanings:
    """The type checker of one file. `known` lacks the names on a cycle, and those that only code defines."""

    formulas: Formulas
    known: dict[str, Meaning]
    findings: list[Finding] = field(default_factory=list)

    def check(self, expr: Expr, text: YamlScalar, subject: str) -> Checked:
        expr, sort = self.with_sort(expr, text)
        try:
            return Checked(expr, Meaning(infer(expr, lambda name: self.known.get(name, Meaning()).measure), sort))
        except DimensionError as error:
            clash = f"{describe(error.left)} and {describe(error.right)}"
            message = f"`{show(error.node)}` {_VERBS.get(error.node.op, 'mixes')} {clash}"
            self.fault(subject, message, {text.at: text, error.node.at or text.at: text}, error.left, error.right)
        return Checked(expr, Meaning())

    def with_sort(self, expr: Expr, text: YamlScalar) -> tuple[Expr, FormulaSort | None]:
        try:
            return with_sort(expr, lambda name: self.known.get(name, Meaning()).sort)
        except StringError:
            self.formulas.problems.add(text.at, f"{quoted(text)} uses a string as a number or a condition")
            return expr, None

    def read(self, text: YamlScalar, subject: str) -> Checked | None:
        expr = self.formulas.parse(text)
        return self.check(expr, text, subject) if expr else None

    def condition(self, text: YamlScalar, subject: str) -> Condition | None:
        checked = self.read(text, subject)
        return checked and self.as_condition(checked, text)

    def as_condition(self, checked: Checked, text: YamlScalar) -> Condition:
        """As in Python, a number is true unless it is 0."""
        sort = checked.meaning.sort
        if sort is FormulaSort.STRING:
            self.formulas.problems.add(text.at, f"{quoted(text)} is a string, not a condition")
        expr = apply(Op.NE, checked.expr, 0, at=text.at) if sort is FormulaSort.NUMBER else checked.expr
        return Condition(expr, " ".join(text.split()), text.at)

    def fault(self, subject: str, message: str, places: Mapping[Location, str], *clashing: Dimension) -> None:
        sides = tuple(Side("rule", at, str(text)) for at, text in places.items())
        self.findings.append(Finding(Kind.UNIT, Severity.ERROR, subject, message, sides, hint=_hint(*clashing)))


def _hint(left: Dimension, right: Dimension) -> str:
    if NUMBER in (left, right):
        return "give the plain number a unit, as in `5 us`"
    if BYTES in (times(left, right, -1), times(right, left, -1)):
        return "if one of the numbers counts bytes, give it `unit: B`"
    return ""
