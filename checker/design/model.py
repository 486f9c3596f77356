"""Work out each name of a design as an expression over the design's inputs.

With `tiles: ceil(n / tile)` and `padded: tiles * tile`, the value of `padded` is `ceil(n / tile) * tile`. The model
also holds the readings of the design's code, which define the quantities that have no formula.
"""

from __future__ import annotations

from collections.abc import Iterable, Mapping
from dataclasses import replace
from functools import cached_property
from typing import NamedTuple

from checker.design.claims import Reading
from checker.design.declarations import Design
from checker.design.findings import Assumption
from checker.design.graph import DependencyGraph
from checker.design.lemmas import Lemmas
from checker.prover.verdict import Outcome
from checker.terms.branches import mark_branches
from checker.terms.definedness import defined
from checker.terms.expr import Expr, Op, all_of, any_of, ite, named, negate, variable
from checker.terms.walk import postorder, references, rewrite


class UndecidedSearch(NamedTuple):
    """A search for a fault that the prover could not decide. With no `reading`, it is about the formulas alone."""

    outcome: Outcome
    subjects: frozenset[str]
    reading: Reading | None


class Valuation:
    """Gives each name one value: its formula, unless `overrides` has the name.

    An override of None, such as a value that code did not yield, leaves the name and all it feeds with no value.
    """

    def __init__(self, model: Model, overrides: Mapping[str, Expr | None]) -> None:
        self._model = model
        self._overrides = overrides
        self._values: dict[str, Expr | None] = {}

    def value(self, name: str) -> Expr | None:
        """The name's bare number over the inputs, with each quantity in it marked by `Op.NAMED`.

        None if it has no value: nothing defines it, or it rests on a cycle or a unit fault.
        """
        if name not in self._values:
            for needed in postorder(name, children=self._missing_needs):  # type: ignore[type-var]
                self._values[needed] = self._compute(needed)
        return self._values[name]

    def resolve(self, expr: Expr) -> Expr | None:
        """An expression of the rule file or of a document, over the inputs. None if a name in it has no value."""
        if any(self.value(name) is None for name in references(expr)):
            return None
        return rewrite(mark_branches(expr), lambda node: self._values[node.data] if node.op is Op.REF else None)

    def _missing_needs(self, name: str) -> list[str]:
        if name in self._overrides or name in self._model.graph.cyclic:
            return []
        return [needed for needed in self._model.graph.needs(name) if needed not in self._values]

    def _compute(self, name: str) -> Expr | None:
        model = self._model
        if name in self._overrides:
            return self._overrides[name]
        declared = model.design.names[name]
        if declared.domain is not None:
            return model.inputs[name]
        if name in model.graph.cyclic or name in model.design.ill_typed:
            return None
        if declared.formula is None:
            return model.code_definitions.get(name)
        if self._overrides and all(self._values[used] is model.value(used) for used in model.graph.needs(name)):
            return model.value(name)
        value = self.resolve(declared.formula)
        return value and named(name, value, declared.defined_at)

    def forget(self, changed: set[str]) -> None:
        self._values = {name: value for name, value in self._values.items() if name not in changed}


class Model(Valuation):
    """The values of a design's names. A quantity with no formula takes its value from the first code that gives it."""

    def __init__(self, design: Design) -> None:
        super().__init__(self, {})
        self.design = design
        self.graph = DependencyGraph(design)
        self.inputs = {name: variable(name, it.domain) for name, it in design.names.items() if it.domain is not None}
        self.readings: list[Reading] = []
        self.code_definitions: dict[str, Expr] = {}
        self.undecided_searches: list[UndecidedSearch] = []
        self._lemmas: dict[int, Lemmas] = {}

    @cached_property
    def allowed(self) -> Expr:
        """The assumptions, as one condition. One that names a quantity with no value yet is left out."""
        return all_of(*self._assumptions())

    @property
    def not_ruled_out(self) -> Expr:
        """The condition to assume while code is read. It allows the inputs at which an assumption has no value yet."""
        return all_of(*(any_of(negate(defined(condition)), condition) for condition in self._assumptions()))

    def _assumptions(self) -> list[Expr]:
        resolved = (self.resolve(assumption.expr) for assumption in self.design.assumptions)
        return [condition for condition in resolved if condition is not None]

    @cached_property
    def rule_files(self) -> frozenset[str]:
        design = self.design
        places = [it.at for it in design.names.values()] + [it.at for it in design.functions.values()]
        return frozenset({design.path, *(at.path for at in places)})

    def declares(self, marker: Expr) -> bool:
        """Whether an `Op.NAMED` stands for a name of the design, and not for a variable of some code."""
        declared = self.design.names.get(marker.data)
        return declared is not None and (declared.formula is None or marker.at == declared.defined_at)

    def marker(self, name: str, value: Expr) -> Expr:
        """The value wrapped in an `Op.NAMED` node that marks it as this name of the design."""
        return named(name, value, self.design.names[name].defined_at)

    def add_reading(self, reading: Reading) -> None:
        """Later code fills in the inputs for which earlier code gives a quantity no value."""
        self.readings.append(reading)
        fresh = [name for name in reading.claims if self.design.names[name].formula is None and name not in self.inputs]
        for name in fresh:
            value = named(name, reading.values[name], reading.claims[name].at)
            earlier = self.code_definitions.get(name)
            self.code_definitions[name] = value if earlier is None else _first_defined(earlier, value)
        if fresh:
            self.forget({*fresh, *self.graph.affects(*fresh)})
            self.__dict__.pop("allowed", None)

    def assumes(self, names: Iterable[str], *readings: Reading) -> tuple[Assumption, ...]:
        """What these readings take for granted, and so does the code that defines the names or what they need."""
        resting = [it for it in self.readings if it.assumes and not self.code_definitions.keys().isdisjoint(it.claims)]
        if resting:
            known = [name for name in names if name in self.design.names]
            needed = {used for name in known for used in (name, *self.graph.rests_on(name))}
            resting = [it for it in resting if any(n in needed and n in self.code_definitions for n in it.claims)]
        return tuple(sorted({each for reading in (*readings, *resting) for each in reading.assumes}))

    @cached_property
    def in_ieee(self) -> Model:
        """The model in which the code's floats round. It is this one if that changes nothing. Read all code first."""
        if not any(reading.ieee for reading in self.readings):
            return self
        model = Model(self.design)
        for reading in self.readings:
            model.add_reading(reading.ieee or reading)
        return model

    def lemmas(self, reading: Reading) -> Lemmas:
        if id(reading) not in self._lemmas:
            self._lemmas[id(reading)] = Lemmas(all_of(self.allowed, reading.returns))
        return self._lemmas[id(reading)]

    def scope_of(self, reading: Reading, *, restated: bool = False) -> Valuation:
        """The design with this code's values in place of the formulas.

        `restated` values are the same for every allowed input and easier to prove things of, but they may have the
        formulas' lines and branches in place of the code's.
        """
        if restated:
            claims = {
                name: replace(it, value=self.lemmas(reading).restated(it.value)) for name, it in reading.claims.items()
            }
            reading = replace(reading, claims=claims)
        values = {name: named(name, value, reading.claims[name].at) for name, value in reading.values.items()}
        return Valuation(self, {**dict.fromkeys(reading.unread), **values})


def _first_defined(earlier: Expr, later: Expr) -> Expr:
    covered = defined(earlier)
    return ite(covered, earlier, later)
