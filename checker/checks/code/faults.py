"""Reported faults, and how to leave them out of later comparisons."""

from __future__ import annotations

from collections.abc import Collection, Sequence
from dataclasses import dataclass, field

from checker.checks.provenance import Provenance
from checker.design.claims import Reading
from checker.design.findings import Finding
from checker.design.model import Model, Valuation
from checker.terms.evaluate import Evaluator
from checker.terms.expr import Expr
from checker.terms.facts import Sort, constant_value, interchangeable, sort_of
from checker.terms.normal.lower import lower
from checker.terms.walk import rewrite


@dataclass(eq=False)
class Fault:
    """`heirs` are the wanted names that are wrong only through this one."""

    name: str
    reading: Reading
    wrong: Expr
    right: Expr
    finding: Finding
    at_witness: Evaluator
    provenance: Provenance
    heirs: list[str] = field(default_factory=list)

    def reaches(self, name: str, reading: Reading) -> bool:
        """Whether the code's value of that name is computed from the fault."""
        value = reading.claims[name].value
        is_near = reading.entry.file == self.reading.entry.file
        return self.provenance.may_reach(value) if is_near else self.provenance.carries(value)


class Allowance:
    """Two ways to leave the known faults out of a comparison: put them into the formula, or mend them in the code."""

    def __init__(self, model: Model, faults: Sequence[Fault], repeated: Collection[Fault], reading: Reading) -> None:
        """The code makes each `repeated` fault once more by itself, which a faulty formula would excuse as well."""
        own_last = sorted(faults, key=lambda fault: fault.reading is reading)
        excusing = [fault for fault in own_last if fault not in repeated and _fits_formulas(fault)]
        self._wrong = {fault.name: model.marker(fault.name, fault.wrong) for fault in excusing}
        self._model = model
        self._scope = Valuation(model, self._wrong)
        mendable = [fault for fault in own_last if interchangeable(fault.wrong, fault.right)]
        # Equal constants are seldom the same thing, so those are known only by their node.
        self._by_node = {fault.wrong: fault.right for fault in mendable}
        self._by_form = {lower(f.wrong): f for f in mendable if constant_value(f.wrong) is None}
        self._mended: dict[Expr, Expr] = {}

    def faulty_formula(self, name: str) -> Expr | None:
        formula = self._model.design.names[name].formula
        if formula is None or name not in self._wrong:
            return formula and self._scope.value(name)
        return self._scope.resolve(formula)

    def mended_code(self, value: Expr) -> Expr:
        return rewrite(value, self._mend, done=self._mended)

    def _mend(self, node: Expr) -> Expr | None:
        fault = self._by_form.get(node.normal)
        return self._by_node.get(node) or (None if fault is None or fault.provenance.is_copy(node) else fault.right)


def _fits_formulas(fault: Fault) -> bool:
    """A string in place of a number would leave the formulas that read it with no meaning."""
    return sort_of(fault.right) is Sort.TEXT or sort_of(fault.wrong) not in (Sort.TEXT, Sort.MIXED)
