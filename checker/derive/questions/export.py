"""Turns the answers to design questions into expressions over bare numbers, for the Python format and the API."""

from __future__ import annotations

from collections.abc import Mapping
from functools import reduce
from typing import TYPE_CHECKING, Any

from checker.derive.questions.answers import Answers
from checker.derive.runnable import sympy_expression
from checker.derive.subject import Subject
from checker.design.results import Extremum
from checker.prover.verdict import Verdict
from checker.terms.expr import FALSE, TRUE, Expr, bare, guard, ite
from checker.terms.walk import substitute

if TYPE_CHECKING:
    from checker.derive.questions.growth import Growth
    from checker.derive.questions.optimum import Optimum
    from checker.derive.questions.sensitivity import Sensitivity


def as_bare(subject: Subject, value: Expr, *, is_physical: bool) -> Expr:
    """A value of the subject as its bare number."""
    unit = subject.model.design.names[subject.name].unit
    return bare(value, unit) if is_physical and unit and unit.scale != 1 else value


def leading_term(subject: Subject, growth: Growth) -> Expr:
    term = _by_cases([(it.condition, it.term.whole) for it in growth.cases], is_whole=True)
    return as_bare(subject, term, is_physical=growth.is_physical)


def elasticities(sensitivity: Sensitivity) -> dict[str, Expr]:
    """By name, the strongest first. One has no value in a regime in which it is not known or not confirmed."""
    cases: dict[str, list[tuple[Expr, Expr]]] = {}
    for ranking in sensitivity.rankings:
        for it in ranking.influences:
            if it.formula and not it.doubt:
                cases.setdefault(it.name, []).append((ranking.condition, it.formula))
    return {name: _by_cases(each, is_whole=False) for name, each in cases.items()}


def extremum(subject: Subject, optimum: Optimum) -> Extremum:
    def forms(point: Mapping[str, Expr]) -> dict[str, Any]:
        return {name: sympy_expression(subject, it) for name, it in point.items()}

    best, continuous = optimum.best, optimum.continuous
    candidates = tuple(forms(it.point) for it in continuous.candidates) if continuous else ()
    if best:
        value = sympy_expression(subject, substitute(subject.value, best.point))
        return Extremum(forms(best.point), value, best.outcome.verdict, candidates)
    assert continuous is not None
    formula = continuous.candidates[0].value
    value = formula and sympy_expression(subject, as_bare(subject, formula, is_physical=optimum.is_physical))
    return Extremum(candidates[0], value, Verdict.TESTED if continuous.is_confirmed else Verdict.UNKNOWN, candidates)


def functions(subject: Subject, answers: Answers) -> dict[str, Expr]:
    """What the Python format defines beside the name itself."""
    found = {}
    if answers.growth:
        found[f"{subject.name}_growth"] = leading_term(subject, answers.growth)
    if answers.sensitivity:
        found |= {f"{name}_sensitivity": it for name, it in elasticities(answers.sensitivity).items()}
    if answers.optimum and answers.optimum.best:
        found |= {f"{name}_best": it for name, it in answers.optimum.best.point.items()}
    if answers.optimum and answers.optimum.continuous:
        for number, candidate in enumerate(answers.optimum.continuous.candidates, 1):
            found |= {f"{name}_candidate_{number}": it for name, it in candidate.point.items()}
    return found


def _by_cases(cases: list[tuple[Expr, Expr]], *, is_whole: bool) -> Expr:
    condition, value = cases[-1]
    last = value if is_whole or condition is TRUE else ite(condition, value, guard(value, FALSE))
    return reduce(lambda rest, case: ite(case[0], case[1], rest), reversed(cases[:-1]), last)
