"""Assembles one name's derivation (its steps, regimes, edges and solution) as data that every report format prints."""

from __future__ import annotations

from collections.abc import Collection, Iterator
from dataclasses import dataclass, replace

from checker.derive.conditions import Shortener, chained, is_light
from checker.derive.edges import Edge, find_edges
from checker.derive.intervals import in_numbers
from checker.derive.physical import with_units
from checker.derive.regimes import Region, Splitter
from checker.derive.solve import Solution
from checker.derive.steps import Step, Working
from checker.derive.subject import Subject
from checker.design.declarations import Condition, Name
from checker.design.errors import SpecproofError
from checker.prover.portfolio import find
from checker.terms.definedness import defined
from checker.terms.domain import Point
from checker.terms.evaluate import value_at
from checker.terms.expr import Expr, all_of, negate
from checker.terms.printing.display import fits
from checker.terms.values import Evaluated
from checker.terms.walk import substitute, written_inputs

MAX_PRINTED_SIZE = 3000  # nodes


@dataclass(frozen=True)
class Regime:
    """`sample` is None where the prover neither found a point nor ruled one out. `value` is the bare number there."""

    condition: Expr
    formula: Expr
    sample: Point | None
    value: Evaluated | None
    edge: Edge | None


@dataclass(frozen=True)
class Derivation:
    """Formulas relate physical values if `is_physical`, and else bare numbers. `caveats` say what is left undecided."""

    subject: Subject
    is_physical: bool
    inputs: list[Name]
    assumptions: list[Condition]
    constants: list[Step]
    steps: list[Step]
    regimes: list[Regime]
    solution: Solution | None
    caveats: list[str]


def derive(subject: Subject, solution: Solution | None = None) -> Derivation:
    design, working = subject.model.design, Working(subject)
    value = substitute(subject.value, subject.settings)
    given = all_of(subject.allowed, defined(value))
    regions, whole = Splitter(working.simplify, given).split(working.closed(subject.value))
    if not regions:
        which = "with these --set values" if subject.settings else "for any allowed input"
        raise SpecproofError(f"{subject.name} has no value {which}; `specproof check` shows why")
    written = written_inputs(value)
    inputs = [it for it in design.names.values() if it.name in written]
    if len(inputs) == 1 and inputs[0].domain and inputs[0].domain.is_range:
        name, lowest = inputs[0].name, inputs[0].domain.smallest
        regions.sort(key=lambda region: (region.sample is None, (region.sample or {}).get(name, lowest)))
    edges = find_edges(subject.model, value, regions, given)
    has_holes = find(all_of(subject.allowed, negate(given))).refuted
    if has_holes:
        regions = _without_holes(working, regions)
    regimes = [_regime(working, region, edge, inputs) for region, edge in zip(regions, edges, strict=True)]
    assumptions = [it for it in design.assumptions if _touches(it, subject, written)]
    caveats = list(_caveats(subject, regimes, whole=whole, has_holes=has_holes))
    formulas = [*(it.formula for it in working.steps), *(part for it in regimes for part in (it.condition, it.formula))]
    if not all(fits(it, limit=MAX_PRINTED_SIZE) for it in formulas):
        caveats.append("A formula is too long to print whole. The python format has all of it.")
    return Derivation(
        subject, working.is_physical, inputs, assumptions, working.constants, working.steps, regimes, solution, caveats
    )


def _without_holes(working: Working, regions: list[Region]) -> list[Region]:
    """Adds to each regime's condition that the value is defined, if that can be said briefly."""
    has_value = working.closed(defined(working.subject.value))
    if not is_light(has_value):
        return regions
    shorten = Shortener(working.simplify, working.subject.allowed)
    return [replace(it, conditions=tuple(shorten(has_value, *it.conditions))) for it in regions]


def _touches(assumption: Condition, subject: Subject, inputs: Collection[str]) -> bool:
    resolved = subject.model.resolve(assumption.expr)
    return resolved is not None and any(name in inputs for name in written_inputs(resolved))


def _regime(working: Working, region: Region, edge: Edge | None, inputs: list[Name]) -> Regime:
    subject = working.subject
    condition = all_of(*region.conditions)
    condition = (in_numbers(condition) if working.is_numeric else None) or chained(condition)
    condition = condition if working.is_physical else with_units(condition, subject.model.design)
    sample = value = None
    if region.sample is not None:
        sample = {it.name: region.sample.get(it.name, it.domain.smallest) for it in inputs if it.domain}
        value = value_at(subject.value, sample | subject.settings)
    return Regime(working.readable(condition), working.readable(region.formula), sample, value, edge)


def _caveats(subject: Subject, regimes: list[Regime], *, whole: bool, has_holes: bool) -> Iterator[str]:
    if not whole:
        yield "There are too many branches to list every regime, so some are left inside the formulas."
    for number, regime in enumerate(regimes, 1):
        if regime.sample is None:
            yield f"No input was found that reaches regime {number}, nor was it proved that none does."
    if has_holes:
        yield f"For some allowed inputs {subject.name} has no value, and no formula here applies to them."
