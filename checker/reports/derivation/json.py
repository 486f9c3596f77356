"""Write a derivation as JSON. Fields may be added within a version, but never removed or changed."""

from __future__ import annotations

from fractions import Fraction
from typing import TYPE_CHECKING, Any

from checker.derive.derivation import Derivation, Regime
from checker.derive.edges import Edge
from checker.derive.questions.answers import NO_ANSWERS, Answers
from checker.derive.questions.points import number_of
from checker.derive.settings import domain_text
from checker.derive.solve import Solution
from checker.derive.steps import Step
from checker.design.witness import format_value, unit_of
from checker.reports.derivation.wording import notes, set_constants, unit, written
from checker.reports.json import dump, point_data, scalar_data
from checker.terms.evaluate import value_at
from checker.terms.values import Evaluated

if TYPE_CHECKING:
    from checker.derive.questions.growth import Growth
    from checker.derive.questions.optimum import Optimum
    from checker.derive.questions.plot import SampledCurve
    from checker.derive.questions.sensitivity import Influence, Sensitivity

VERSION = 1


def render(derivation: Derivation, answers: Answers = NO_ANSWERS) -> str:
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
            "function": subject.function,
            "growth": answers.growth and _growth(answers.growth),
            "sensitivity": answers.sensitivity and _sensitivity(answers.sensitivity),
            "optimum": answers.optimum and _optimum(answers.optimum),
            "plot": answers.curve and _curve(answers.curve),
            "complete": not derivation.caveats and not (solution and solution.doubt),
            "notes": [*notes(derivation), *([solution.doubt] if solution and solution.doubt else [])],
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


def _growth(growth: Growth) -> dict[str, Any]:
    cases = [
        {
            "condition": written(it.condition),
            "regime": written(it.regime),
            "term": written(it.term.whole),
            "coefficient": written(it.term.coefficient),
            "order": written(it.term.order),
            "confirmed": it.confirmed,
        }
        for it in growth.cases
    ]
    return {"along": growth.along, "cases": cases, "notes": growth.remarks}


def _sensitivity(sensitivity: Sensitivity) -> dict[str, Any]:
    regimes = [
        {"condition": written(it.condition), "ranking": list(map(_influence, it.influences))}
        for it in sensitivity.rankings
    ]
    return {"smoothed": sensitivity.is_smoothed, "regimes": regimes, "notes": sensitivity.remarks}


def _influence(influence: Influence) -> dict[str, Any]:
    step = influence.step
    return {
        "name": influence.name,
        "role": str(influence.role),
        "path": influence.at and influence.at.path,
        "line": influence.at and influence.at.line,
        "formula": influence.formula and written(influence.formula),
        "value": _rounded(influence.value),
        "step": step and {"from": _value(step.start), "to": _value(step.end), "change": _rounded(step.change)},
        "confirmed": not influence.doubt,
    }


def _optimum(optimum: Optimum) -> dict[str, Any]:
    best, continuous = optimum.best, optimum.continuous
    return {
        "goal": "maximize" if optimum.maximizes else "minimize",
        "over": optimum.unknowns,
        "where": written(optimum.where),
        "free": optimum.free,
        "best": best
        and {
            "point": {name: _value(value_at(it, {})) for name, it in best.point.items()},
            "value": _value(best.value),
            "approximately": _rounded(number_of(best.value)),
            "formula": best.formula and written(best.formula),
            "verdict": str(best.outcome.verdict),
            "ties": list(map(point_data, best.ties)),
        },
        "continuous": continuous
        and {
            "candidates": [
                {
                    "point": {name: written(formula) for name, formula in it.point.items()},
                    "value": it.value and written(it.value),
                    "reasons": list(map(str, it.reasons)),
                }
                for it in continuous.candidates
            ],
            "confirmed": continuous.is_confirmed,
        },
    }


def _curve(curve: SampledCurve) -> dict[str, Any]:
    return {
        "along": curve.along,
        "chosen": point_data(curve.others),
        "points": [[_value(it.x), _rounded(it.y), it.regime] for it in curve.samples],
        "jumps": [[_value(it.before.x), _value(it.after.x)] for it in curve.boundaries if it.size],
    }


def _rounded(number: Fraction | None) -> float | None:
    return None if number is None or abs(number) > 10**300 else float(number)


def _value(value: Evaluated | None) -> object:
    if value is None:
        return None
    return scalar_data(value) if isinstance(value, int | Fraction | str) else format_value(value)
