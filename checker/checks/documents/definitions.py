"""Check documents against each other on quantities that no formula or code defines.

The first statement that defines such a quantity is the reference, and later ones are compared with it.
"""

from __future__ import annotations

from collections.abc import Iterable
from dataclasses import replace
from typing import NamedTuple

from checker.checks.documents.judge import Judge
from checker.checks.documents.judgement import DISAGREEMENTS, FaultKind, Judgement
from checker.checks.documents.numbers import over_bare_numbers, units_in
from checker.checks.documents.reuse import open_names
from checker.checks.documents.sums import numeric_readings
from checker.checks.documents.target import Target, lone_name
from checker.design.model import Model, Valuation
from checker.prover.portfolio import is_unsat
from checker.readers.prose.statement import Form, Statement
from checker.terms.definedness import defined
from checker.terms.domain import REALS
from checker.terms.expr import TRUE, Expr, all_of, guard, ite, named, variable
from checker.terms.facts import inputs_of
from checker.terms.walk import postorder, references

MAX_DEFINITIONS = 32  # of one name, each under its own condition


class JudgedStatement(NamedTuple):
    """A statement's judgement. `earlier` is the statement that it was compared with, if not a formula or code."""

    judgement: Judgement
    earlier: Statement | None = None


class DocumentDefinitions:
    """The documents' own definitions. In `scope` a name has the value that they give it, or else any value."""

    def __init__(self, model: Model, statements: Iterable[Statement]) -> None:
        self._model = model
        self._open = open_names(model)
        self._defining: dict[str, list[Statement]] = {}
        for statement in filter(self._may_define, statements):
            earlier = self._defining.setdefault(statement.subject, [])
            if len(earlier) < MAX_DEFINITIONS and all(it.premise.text for it in earlier):
                earlier.append(statement)
        self._circular: set[str] = set()  # left free, as the documents define other names by them
        self._values: dict[str, Expr | None] = {name: variable(name, REALS) for name in self._open}
        self.scope = Valuation(model, self._values) if self._open else model
        self.judge = Judge(model, self.scope)
        self._define_all()

    def _may_define(self, statement: Statement) -> bool:
        premise = statement.premise
        if statement.form is not Form.EQUATION or lone_name(statement.terms[0].expr) not in self._open:
            return False
        relation, term = statement.links[0]
        is_general = not term.is_numeric or bool(premise.conditions) or not self._model.inputs
        return (
            is_general
            and relation == "="
            and not (statement.caveat or statement.unclear or premise.is_converse or premise.perhaps)
            and not (premise.doubt or premise.hints or premise.assumed)
        )

    def _define_all(self) -> None:
        def needs(name: str) -> list[str]:
            if name not in self._defining:
                return self._model.graph.needs(name)
            return [used for statement in self._defining[name] for used in _names_used(statement)]

        finished: set[str] = set()
        for name in postorder(*self._defining, children=needs):  # type: ignore[type-var]
            if name in self._defining and finished.issuperset(needs(name)):
                self._define(name)
            elif self._defining.pop(name, None):
                self._circular.add(name)
            finished.add(name)

    def _define(self, name: str) -> None:
        values = {id(it): value for it in self._defining[name] if (value := self._value_of(it))}
        self._defining[name] = [it for it in self._defining[name] if id(it) in values]
        result: Expr | None = None
        for value in reversed(values.values()):
            result = value if result is None else ite(defined(value), value, result)
        if result is not None:
            self._values[name] = result

    def _value_of(self, statement: Statement) -> Expr | None:
        """The name's bare number, where the statement's conditions hold."""
        term, declared = statement.links[0].term, self._model.design.names[statement.subject]
        written = numeric_readings(term)[0] if term.is_numeric else term.expr
        is_physical = units_in(written) or any(self._model.design.names[name].dimension for name in references(written))
        value = self.scope.resolve(written if is_physical else over_bare_numbers(written))
        region = self.judge.region((*statement.premise.granted, *statement.premise.conditions))
        if value is None or region is None:
            return None
        value = Target(value, value, declared).in_unit(value) if is_physical else value
        return guard(named(statement.subject, value, statement.at), region)

    def compare(self, statement: Statement) -> list[JudgedStatement]:
        name = lone_name(statement.terms[0].expr)
        if name not in self._open or name in self._circular:
            return [JudgedStatement(self._unless_free(self.judge(statement)))]
        others = self._defining.get(name, [])
        own = next((count for count, other in enumerate(others) if other is statement), None)
        found = [self._against(statement, other) for other in others[:own]]
        if own is not None:
            # Its condition must be met, and its later links must follow from its first.
            alone = self.judge(
                replace(statement, links=statement.links[1:] or statement.links), self._value_of(statement)
            )
            if len(statement.links) > 1 or alone.fault:
                found.append(JudgedStatement(alone, statement))
        return [it for it in found if it]

    def _against(self, statement: Statement, earlier: Statement) -> JudgedStatement | None:
        """Compare a statement with an earlier one. None if their conditions never hold together."""
        value = self._value_of(earlier)
        region = self.judge.region((*statement.premise.granted, *statement.premise.conditions))
        if value is None or (
            defined(value) is not TRUE and is_unsat(all_of(self._model.allowed, region or TRUE, defined(value)))
        ):
            return None
        judgement = self.judge(statement, value)
        if judgement.fault is FaultKind.UNCHECKABLE and earlier.premise.text and statement.premise.settings:
            return None
        # The allowances go both ways: either may be the one that leaves out a final floor, or uses bare numbers.
        if judgement.fault in DISAGREEMENTS and self._may_define(statement) and (later := self._value_of(statement)):
            turned = self.judge(replace(earlier, links=earlier.links[:1]), later)
            judgement = judgement if turned.fault or judgement.term != statement.links[0].term else turned
        return JudgedStatement(self._unless_free(judgement), earlier)

    def _unless_free(self, judgement: Judgement) -> Judgement:
        """Two sides that rest on different undefined names may or may not agree."""
        if judgement.fault not in DISAGREEMENTS or not self._open:
            return judgement
        ours, theirs = (self._open.intersection(inputs_of(it or TRUE)) for it in (judgement.written, judgement.target))
        free = ours if judgement.fault is FaultKind.FAILS else ours ^ theirs
        if not free:
            return judgement
        return Judgement(
            FaultKind.UNCHECKABLE, judgement.term, reason=f"it rests on `{min(free)}`, which nothing defines"
        )


def _names_used(statement: Statement) -> list[str]:
    conditions = (*statement.premise.granted, *statement.premise.conditions)
    return references(statement.links[0].term.expr, *(condition.expr for condition in conditions))
