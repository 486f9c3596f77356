"""Prove or refute a document's formula or inequality, for every input that meets its conditions."""

from __future__ import annotations

import math
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass
from fractions import Fraction
from itertools import pairwise

from checker.checks.documents.examples import Examples, OutOfRange
from checker.checks.documents.judgement import FaultKind, Judgement
from checker.checks.documents.numbers import has_open_division, over_bare_numbers, units_in, with_bare_limits
from checker.checks.documents.target import Target
from checker.design.edits import ROUGHLY
from checker.design.model import Valuation
from checker.prover.portfolio import is_unsat, prove
from checker.prover.verdict import Outcome, Verdict
from checker.readers.prose.statement import Link, Statement
from checker.terms.definedness import defined
from checker.terms.domain import Point, Scalar
from checker.terms.evaluate import Evaluator
from checker.terms.expr import TRUE, Expr, Op, all_of, any_of, apply
from checker.terms.facts import Sort, sort_of

_ORDERS = {"<": Op.LT, "<=": Op.LE, ">": Op.GT, ">=": Op.GE, "!=": Op.NE}


@dataclass(frozen=True)
class StatementGoal:
    """What has to be proved: a statement, the value of its head, and the condition `given` under which it must hold."""

    statement: Statement
    target: Target
    given: Expr
    scope: Valuation
    examples: Examples

    def settings(self) -> Point:
        """The bare numbers of the inputs that are set to an allowed value."""
        settings = self.statement.premise.settings
        point: Point = {}
        for name in settings:
            with suppress(OutOfRange):
                point |= self.examples.point(settings, [name])
        return point

    def equals(self, name: str, value: Scalar) -> Expr:
        return apply(Op.EQ, self.scope.value(name) or TRUE, value)

    def assumed_settings(self) -> dict[str, Expr]:
        """The settings that a formula may rest on, as conditions, by their text."""
        premise = self.statement.premise
        assumed = ((name, value) for name, value in self.settings().items() if name in premise.assumed)
        return {f"{name} = {premise.settings[name].text}": self.equals(name, value) for name, value in assumed}


def is_text(expr: Expr) -> bool:
    return sort_of(expr) is Sort.TEXT


def are_incomparable(one: Expr, other: Expr) -> bool:
    """Whether one is a string and the other a number. An enum's member can equal either."""
    sorts = {sort_of(one), sort_of(other)}
    return Sort.TEXT in sorts and not sorts <= {Sort.TEXT, Sort.ENUM, Sort.MIXED}


def judge_formula(case: StatementGoal, link: Link) -> Judgement:
    term = link.term
    pairs = case.target.pairs(term.expr, term.unit, case.scope)
    if not pairs:
        return Judgement(FaultKind.UNCLEAR, term, reason="a name in it has no value")
    first, target = pairs[0]
    if are_incomparable(first, target):
        return Judgement(FaultKind.UNCHECKABLE, term, reason="it sets a number equal to a string")
    if defined(first) is not TRUE and is_unsat(all_of(case.given, defined(first), defined(target))):
        return Judgement(FaultKind.UNCHECKABLE, term, reason=f"`{term.text}` has no value for any allowed input")
    floored = [(apply(Op.FLOOR, written), aim) for written, aim in pairs if has_open_division(term.expr)]
    is_rough = link.relation == "≈" and not is_text(target)
    claims = [_near(*pair) if is_rough else apply(Op.EQ, *pair) for pair in (*pairs, *floored)]
    outcome = _any_holds(claims, case.given)
    if outcome.witness is None:
        if term.unit and case.target.needs_conversion(term.expr, term.unit):
            in_unit = [claims[len(pairs) - 1], *(claims[-1:] if floored else ())]
            if _any_holds(in_unit, case.given).refuted:
                reason = "it is right only in the rule file's unit, and the text names another"
                return Judgement(FaultKind.UNCHECKABLE, term, reason=reason)
        return decided(outcome, link)
    written, target = min(pairs, key=lambda pair: _distance(pair, outcome.witness or {}))
    return Judgement(FaultKind.DIFFERS, term, outcome, written, target, case.given)


def inequality_readings(case: StatementGoal) -> list[Expr]:
    """The inequality between physical values, and between bare numbers."""
    statement, scope = case.statement, case.scope
    terms = [term.shown if term.is_numeric else term.expr for term in statement.terms]
    steps = zip(statement.links, pairwise(terms), strict=True)
    physical = with_bare_limits(all_of(*(apply(_ORDERS[link.relation], *pair) for link, pair in steps)))
    ways = dict.fromkeys([physical, physical if units_in(physical) else over_bare_numbers(physical)])
    return list(filter(None, map(scope.resolve, ways)))


def judge_inequality(case: StatementGoal) -> Judgement:
    statement, readable = case.statement, inequality_readings(case)
    if not readable:
        return Judgement(FaultKind.UNCLEAR, reason="a name in it has no value")
    if defined(readable[0]) is not TRUE and is_unsat(all_of(case.given, defined(readable[0]))):
        return Judgement(FaultKind.UNCHECKABLE, reason="it has no value for any allowed input")
    outcome = _any_holds(readable, case.given)
    if outcome.witness is None:
        return decided(outcome, statement.links[0])
    return Judgement(FaultKind.FAILS, statement.links[0].term, outcome, readable[0], case.target.value, case.given)


def _near(written: Expr, target: Expr) -> Expr:
    larger = apply(Op.MAX, apply(Op.ABS, written), apply(Op.ABS, target))
    return any_of(apply(Op.EQ, written, target), apply(Op.LE, apply(Op.ABS, written - target), larger * ROUGHLY))


def _any_holds(claims: Sequence[Expr], given: Expr) -> Outcome:
    """The best outcome of one of the claims. If all are refuted, a witness at which none holds is preferred."""
    outcomes = []
    for claim in claims:
        outcomes.append(prove(claim, given))
        if outcomes[-1].proved:
            return outcomes[-1]
    for verdict in (Verdict.TESTED, Verdict.UNKNOWN):
        if open_ones := [outcome for outcome in outcomes if outcome.verdict is verdict]:
            return open_ones[0]
    together = prove(any_of(*claims), given) if len(claims) > 1 else outcomes[0]
    return together if together.refuted else outcomes[0]


def decided(outcome: Outcome, link: Link) -> Judgement:
    return Judgement(FaultKind.UNDECIDED if outcome.verdict is Verdict.UNKNOWN else None, link.term, outcome)


def _distance(pair: tuple[Expr, Expr], point: Point) -> float:
    """How many orders of magnitude lie between the two, which shows the reading that the author meant."""
    values = [Evaluator(point).get(expr) for expr in pair]
    ours, theirs = (abs(Fraction(it)) if isinstance(it, (int, Fraction)) else 0 for it in values)
    if not ours or not theirs:
        return math.inf
    ratio = Fraction(ours, theirs)
    return abs(math.log(ratio.numerator) - math.log(ratio.denominator))
