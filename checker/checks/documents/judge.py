"""Decide whether one statement about a declared name is right, against the formulas or against some code."""

from __future__ import annotations

from collections.abc import Iterable
from dataclasses import replace
from functools import partial

from checker.checks.documents.claims import StatementGoal, judge_formula, judge_inequality
from checker.checks.documents.converse import judge_converse
from checker.checks.documents.examples import Examples
from checker.checks.documents.figures import judge_figure
from checker.checks.documents.judgement import DISAGREEMENTS, FaultKind, Judgement
from checker.checks.documents.numbers import (
    binary_advice,
    decimal_units,
    in_binary_units,
    over_bare_numbers,
    with_bare_limits,
    written_number,
)
from checker.checks.documents.sums import judge_step
from checker.checks.documents.target import Target, lone_name
from checker.design.declarations import Condition
from checker.design.model import Model, Valuation
from checker.prover.portfolio import find, is_unsat
from checker.prover.verdict import Verdict
from checker.readers.prose.premises.conditions import negated
from checker.readers.prose.statement import Form, Link, Premise, Statement
from checker.terms.definedness import defined
from checker.terms.expr import TRUE, Expr, ExpressionError, all_of, negate
from checker.terms.walk import references


class Judge:
    """Judges statements in one scope.

    `within` narrows the allowed inputs, for example to those that some code covers.
    """

    def __init__(self, model: Model, scope: Valuation, within: Expr = TRUE) -> None:
        self._model, self._scope = model, scope
        self._allowed = all_of(model.allowed, within)
        self._examples = Examples(model)

    def __call__(self, statement: Statement, value: Expr | None = None) -> Judgement:
        """The gravest fault of any link. `value`, if given, replaces the value of the statement's name."""
        judgement = self._as_written(statement, value)
        if judgement.fault in DISAGREEMENTS and (taken := self._taken_earlier(statement.premise)):
            conditions = (*statement.premise.conditions, *taken)
            statement = replace(statement, premise=replace(statement.premise, conditions=conditions))
            judgement = self._as_written(statement, value)
            judgement = replace(
                judgement, assumed=" and ".join(filter(None, [judgement.assumed, *(it.text for it in taken)]))
            )
        if judgement.fault in DISAGREEMENTS and statement.premise.perhaps:
            judgement = self._narrowed(statement, value, judgement)
        if judgement.fault in (*DISAGREEMENTS, FaultKind.UNCHECKABLE, FaultKind.WRONG_SUM):
            premise = statement.premise
            terms = (*statement.terms, *premise.settings.values())
            for units in decimal_units(*(it.shown for it in terms), *(it.expr for it in premise.conditions)):
                if not self._as_written(statement.rewritten(partial(in_binary_units, units=units)), value).fault:
                    return replace(judgement, fault=FaultKind.BINARY_UNIT, reason=binary_advice(units))
        return judgement

    def _taken_earlier(self, premise: Premise) -> list[Condition]:
        """The earlier rows that win over this one. After a row "n ≤ 8", the row "n ≤ 64" means 8 < n ≤ 64."""
        own, taken = self.region(premise.conditions), []
        for condition in () if premise.is_converse else premise.earlier:
            inner = self.region([condition])
            if inner is None or own is None or not is_unsat(all_of(self._allowed, inner, negate(own))):
                continue
            if find(all_of(self._allowed, own, negate(inner))).witness is not None:
                taken.append(negated(condition))
        return taken

    def _narrowed(self, statement: Statement, value: Expr | None, wide: Judgement) -> Judgement:
        """A statement is wrong only if it is wrong under the narrowest reading of its conditions."""
        premise = statement.premise
        narrow = replace(premise, conditions=(*premise.conditions, *premise.perhaps))
        judgement = self._as_written(replace(statement, premise=narrow), value)
        if judgement.fault in DISAGREEMENTS:
            return judgement
        if judgement.fault and not (premise.conditions or premise.granted):
            return wide
        meant = " and ".join(condition.text for condition in premise.perhaps)
        return Judgement(FaultKind.UNCHECKABLE, wide.term, reason=f"it is wrong unless its condition is “{meant}”")

    def region(self, conditions: Iterable[Condition]) -> Expr | None:
        """The inputs that meet the conditions. None if a name in them has no value."""
        resolved = [
            self._scope.resolve(it.expr if it.at.path in self._model.rule_files else with_bare_limits(it.expr))
            for it in conditions
        ]
        return None if None in resolved else all_of(*filter(None, resolved))

    def _as_written(self, statement: Statement, value: Expr | None) -> Judgement:
        try:
            case = self._case(statement, value)
            if isinstance(case, Judgement):
                return case
            if statement.premise.is_converse:
                return judge_converse(case, self._allowed)
            if statement.form is Form.INEQUALITY:
                return self._with_hints(case, None)
            return min(self._links(case), key=lambda judgement: judgement.rank)
        except ExpressionError as error:
            return Judgement(FaultKind.UNCHECKABLE, reason=str(error))

    def _case(self, statement: Statement, value: Expr | None) -> StatementGoal | Judgement:
        premise, target = statement.premise, self._target(statement, value)
        region = self.region((*premise.granted, *premise.conditions))
        if target is None or region is None:
            return Judgement(FaultKind.UNCLEAR, reason="a name in it has no value")
        given = all_of(self._allowed, region)
        if region is not TRUE and is_unsat(given):
            return Judgement(FaultKind.UNCHECKABLE, reason=f"no allowed input meets its condition, {premise.text}")
        if defined(target.value) is not TRUE and is_unsat(all_of(given, defined(target.value))):
            return Judgement(FaultKind.UNCHECKABLE, reason=f"`{statement.subject}` has no value where it applies")
        return StatementGoal(statement, target, given, self._scope, self._examples)

    def _target(self, statement: Statement, value: Expr | None) -> Target | None:
        head = statement.terms[0].expr
        if name := lone_name(head):
            value = value or self._scope.value(name)
            return Target(value, value, self._model.design.names[name]) if value else None
        physical, plain = self._scope.resolve(head), self._scope.resolve(over_bare_numbers(head))
        return Target(physical, plain) if physical and plain else None

    def _links(self, case: StatementGoal) -> Iterable[Judgement]:
        previous = None
        for link in case.statement.links:
            judgement = self._link(case, link)
            if previous and previous.is_numeric and link.term.is_numeric:
                judgement = self._after_sum(case, link, judgement, judge_step(previous, link))
            yield judgement
            previous = link.term

    def _after_sum(self, case: StatementGoal, link: Link, judgement: Judgement, step: Judgement) -> Judgement:
        """A figure may be rounded from the calculation before it, and must follow from it."""
        if judgement.fault in DISAGREEMENTS and step.holds and written_number(link.term.expr):
            roughly = self._link(case, link._replace(relation="≈"))
            return judgement if roughly.fault else roughly
        is_open = judgement.fault is None and judgement.outcome.verdict is Verdict.TESTED
        return (
            step
            if step.fault is FaultKind.WRONG_SUM and (is_open or judgement.fault is FaultKind.UNCLEAR)
            else judgement
        )

    def _link(self, case: StatementGoal, link: Link) -> Judgement:
        """The best verdict if some reading is right, and else the fault of the likeliest one."""
        judgements = []
        for reading in link.term.readings:
            one = link._replace(term=replace(link.term, readings=(reading,)))
            judgement = self._with_hints(case, one) if references(reading) else judge_figure(case, one)
            if judgement.outcome.proved and not judgement.fault:
                return judgement
            judgements.append(judgement)
        right = (it for it in judgements if not it.fault)
        comparable = (it for it in judgements if it.fault is not FaultKind.UNCHECKABLE)
        return next(right, None) or next(comparable, judgements[0])

    def _with_hints(self, case: StatementGoal, link: Link | None) -> Judgement:
        """Prove the link for every input, or else for those that the rest of the sentence may be about."""

        def judged(it: StatementGoal) -> Judgement:
            return judge_formula(it, link) if link else judge_inequality(it)

        judgement = judged(case)
        if judgement.fault not in DISAGREEMENTS:
            return judgement
        premise = case.statement.premise
        hints = {hint.text: resolved for hint in premise.hints if (resolved := self.region([hint]))}
        hints |= case.assumed_settings()
        narrower = all_of(case.given, *hints.values())
        if not hints or is_unsat(narrower):
            return judgement
        return replace(judged(replace(case, given=narrower)), assumed=" and ".join(hints))
