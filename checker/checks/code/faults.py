"""Reported faults, and how to leave them out of later comparisons."""

from __future__ import annotations

from dataclasses import dataclass, field

from checker.design.claims import Reading
from checker.design.findings import Finding
from checker.design.model import Model, Scope
from checker.terms.evaluate import Evaluator
from checker.terms.expr import Expr
from checker.terms.facts import Sort, constant_value, interchangeable, sort_of
from checker.terms.normal.lower import lower
from checker.terms.walk import rewrite


@dataclass
class Fault:
    """`heirs` are the wanted names that are wrong only through this one."""

    name: str
    reading: Reading
    wrong: Expr
    right: Expr
    finding: Finding
    at_witness: Evaluator
    heirs: list[str] = field(default_factory=list)


class Allowance:
    """Two ways to leave the known faults out of a comparison: put them into the formula, or mend them in the code."""

    def __init__(self, model: Model, faults: list[Fault], reading: Reading) -> None:
        own_last = sorted(faults, key=lambda fault: fault.reading is reading)
        self._wrong = {fault.name: model.marker(fault.name, fault.wrong) for fault in own_last if _fits_formulas(fault)}
        self._model = model
        self._scope = Scope(model, self._wrong)
        mendable = [fault for fault in own_last if interchangeable(fault.wrong, fault.right)]
        # Equal constants are seldom the same thing, so those are known only by their node.
        self._by_node = {fault.wrong: fault.right for fault in mendable}
        self._by_form = {lower(f.wrong): f.right for f in mendable if constant_value(f.wrong) is None}
        self._mended: dict[Expr, Expr] = {}

    def faulty_formula(self, name: str) -> Expr | None:
        formula = self._model.design.names[name].formula
        if formula is None or name not in self._wrong:
            return formula and self._scope.value(name)
        return self._scope.resolve(formula)

    def mended_code(self, value: Expr) -> Expr:
        return rewrite(value, lambda node: self._by_node.get(node) or self._by_form.get(node.normal), done=self._mended)


def _fits_formulas(fault: Fault) -> bool:
    """A string in place of a number would leave the formulas that read it with no meaning."""
    return sort_of(fault.right) is Sort.TEXT or sort_of(fault.wrong) not in (Sort.TEXT, Sort.MIXED)
