"""Write a derivation as JSON. Fields may be added within a version, but never removed or changed."""

from __future__ import annotations

from fractions import Fraction
from typing import Any

from checker.derive.derivation import Derivation, Regime
from checker.derive.edges import Edge
from checker.derive.settings import domain_text
from checker.derive.solve import Solution
from checker.derive.steps import Step
from checker.design.witness import format_value, unit_of
from checker.reports.derivation.wording import set_constants, unit, written
from checker.reports.json import dump, point_data, scalar_data
from checker.terms.values import Evaluated

VERSION = 1


def render(derivation: Derivation) -> str:
    subject, solution = derivation.subject, derivation.solution
    return dump(
        {
            "version": VERSION,
            "name": subject.name,
            "unit": unit(subject),
            "design": subject.model.design.path,
            "from": subject.source,
            "set": point_data(subject.settings),
            "set_constants": set_constants(subject),
            "physical": derivation.is_physical,
            "inputs": [{"name": it.name, "values": domain_text(it), "unit": unit_of(it)} for it in derivation.inputs],
            "when": written(subject.when),
            "assumptions": [{"condition": written(it.expr), **it.at._asdict()} for it in derivation.assumptions],
            "constants": list(map(_step, derivation.constants)),
            "steps": list(map(_step, derivation.steps)),
            "regimes": list(map(_regime, derivation.regimes)),
            "solution": solution and _solution(solution),
            "complete": not derivation.caveats and not (solution and solution.doubt),
            "notes": [*derivation.caveats, *([solution.doubt] if solution and solution.doubt else [])],
        }
    )


def _step(step: Step) -> dict[str, Any]:
    return {
        "name": step.name,
        "formula": written(step.formula),
        "substituted": step.substituted and written(step.substituted),
        "unit": step.unit,
        "path": step.at and step.at.path,
        "line": step.at and step.at.line,
    }


def _regime(regime: Regime) -> dict[str, Any]:
    return {
        "condition": written(regime.condition),
        "formula": written(regime.formula),
        "sample": None if regime.sample is None else point_data(regime.sample),
        "value": _value(regime.value),
        "edge": regime.edge and _edge(regime.edge),
    }


def _edge(edge: Edge) -> dict[str, Any]:
    jump = edge.jump
    return {
        "regimes": [edge.out_of, edge.into],
        "along": jump.crossing.name,
        "point": point_data(jump.point),
        "point_next": point_data(edge.beyond),
        "value": _value(jump.before),
        "value_next": _value(jump.after),
        "jumps": jump.size != 0,
        "size": scalar_data(jump.size) if isinstance(jump.size, Fraction) else None,
        "decided": edge.decided,
    }


def _solution(solution: Solution) -> dict[str, Any]:
    spans = solution.spans
    return {
        "for": solution.unknown,
        "where": written(solution.where),
        "answer": written(solution.answer),
        "ranges": None if spans is None else [list(map(_value, span)) for span in spans],
        "complete": not solution.doubt,
    }


def _value(value: Evaluated | None) -> object:
    if value is None:
        return None
    return scalar_data(value) if isinstance(value, int | Fraction | str) else format_value(value)
