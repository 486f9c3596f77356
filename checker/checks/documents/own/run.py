"""Work through a document's own statements in order. Each defines a name, or is checked against the definitions.

size = rows * width        defines `size`
rows = 8, width = 4        gives values
size = 8 * 4 = 32          is checked, side by side
size = 64                  is a new plain value, since the result for these values has been stated
"""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import replace
from itertools import pairwise
from typing import NamedTuple

from checker.checks.documents.judgement import FaultKind
from checker.checks.documents.numbers import exact_value, written_number
from checker.checks.documents.own.algebra import ORDERS, Equivalence, FormulaMatch
from checker.checks.documents.own.evidence import doubt_of_figure, doubt_of_formulas, doubt_of_result
from checker.checks.documents.own.figures import judge_result, miscopies
from checker.checks.documents.own.findings import differing, doubted, stale_result
from checker.checks.documents.own.scope import OwnFormula, OwnName, SectionScope, place_if
from checker.design.findings import DEFINITION, Check, Finding, Severity
from checker.design.model import Model
from checker.prover.verdict import Verdict
from checker.readers.prose.own.statement import OwnStatement
from checker.readers.prose.statement import Link, Operand
from checker.terms.evaluate import value_at
from checker.terms.expr import Expr, ExpressionError, Op, all_of, apply, ref
from checker.terms.location import Location
from checker.terms.walk import references, substitute

_MAX_FORMULAS = 8  # of one name, kept for the examples that may go with an earlier one


class OwnResult(NamedTuple):
    """A statement that was checked. It is proved if there is no finding."""

    statement: OwnStatement
    finding: Finding | None = None
    definitions: tuple[Location, ...] = ()

    @property
    def is_doubted(self) -> bool:
        """Whether its finding is only a note. It is then neither proved nor refuted."""
        return self.finding is not None and self.finding.severity is Severity.NOTE

    @property
    def places(self) -> list[Location]:
        """The lines that took part."""
        return [it.at for it in (self.statement, self.statement.follows) if it] + list(self.definitions)

    @property
    def row(self) -> Check:
        at = self.finding.sides[0].at.whole_line if self.finding else self.statement.at
        return Check(self.statement.name, at, DEFINITION, Verdict.REFUTED if self.finding else Verdict.PROVED)


def check_own_statements(model: Model, statements: Sequence[OwnStatement]) -> Iterator[OwnResult]:
    checker = _Checker(model)
    for statement in statements:
        with suppress(ExpressionError):
            if results := checker.check(statement):
                yield min(results, key=lambda it: (not it.finding, it.is_doubted))


class _Checker:
    def __init__(self, model: Model) -> None:
        self._declared, self._scope, self._algebra = model.design.names, SectionScope(model), Equivalence(model)

    def check(self, statement: OwnStatement) -> list[OwnResult]:
        scope, name = self._scope, statement.name
        scope.enter(statement.headings)
        if statement.is_setting:
            scope.set_value(name, next(iter(statement.sides), None), statement)
            return []
        if _sets_several(statement):
            for it in (name, *(side.expr.data for side in statement.sides[:-1] if side)):
                scope.set_value(it, None if statement.caveat else statement.sides[-1], statement)
            return []
        with scope.setting(statement):
            results = [] if statement.caveat else list(self._step(statement))
            if name in self._declared or not _is_equation(statement):
                return results
            if not statement.caveat:
                results += self._links(statement)
            if name and statement.sides[0] and statement.sides[0].is_numeric:
                results += self._figure(statement, statement.sides[0])
            elif name:
                results += self._define(statement, is_step=bool(results and statement.follows))
        return results

    def _links(self, statement: OwnStatement) -> Iterator[OwnResult]:
        sides, relations = statement.sides, statement.relations
        if _is_unsolved(statement) and (statement.prose.case or not (sides[1] and sides[1].is_numeric)):
            return
        for place, (earlier, later) in enumerate(pairwise(sides), 1):
            if earlier is None or later is None or earlier.is_numeric:
                continue
            if not statement.name and earlier.expr.op is Op.REF:
                continue
            if later.is_numeric:
                formula = OwnFormula(earlier, statement)
                yield from self._results(statement, [formula], place)
            elif relations[place] == "=" and not statement.conditions:
                yield from self._formulas(statement, earlier, later)

    def _formulas(
        self, statement: OwnStatement, earlier: Operand, later: Operand, *, may_lose_names: bool = False
    ) -> Iterator[OwnResult]:
        found = self._compared(earlier.expr, later.expr, may_lose_names=may_lose_names)
        for theirs, ours in ((a, b) for a in earlier.readings for b in later.readings):
            if found and found.outcome.refuted and (theirs, ours) != (earlier.expr, later.expr):
                other = self._compared(theirs, ours, may_lose_names=may_lose_names)
                found = other if other and other.outcome.proved else found
        yield from _result(statement, (later.text, later.at), (earlier.text, earlier.at), found)

    def _compared(self, earlier: Expr, later: Expr, *, may_lose_names: bool) -> FormulaMatch | None:
        """As they are written, with the formulas of their names put in, and with the values too."""
        scope, found = self._scope, None
        readings = [[scope.expand(it, with_values=values) for it in (earlier, later)] for values in (False, True)]
        for theirs, ours in readings:
            if earlier.op.is_condition:
                is_closed = not references(theirs.expr, ours.expr)
                this = None if is_closed else self._algebra.same_condition(theirs.expr, ours.expr)
            else:
                this = self._algebra.same_value(theirs.expr, ours.expr, may_lose_names=may_lose_names)
            if this and this.outcome.proved:
                return this
            is_same_names = set(references(theirs.expr)) == set(references(ours.expr))
            if theirs.is_rough or ours.is_rough or (this is None and is_same_names and references(ours.expr)):
                return None
            found = this if this and this.is_slip and not (found and found.is_slip) else found or this
            if readings[0][0].expr is readings[1][0].expr and readings[0][1].expr is readings[1][1].expr:
                break
        return found

    def _results(self, statement: OwnStatement, formulas: Sequence[OwnFormula], first: int) -> Iterator[OwnResult]:
        """Check the numeric sides from the `first` on against the last formula, unless they go with an earlier one."""
        formula = formulas[-1]
        value = self._scope.expand(formula.side.expr)
        value = value._replace(is_rough=value.is_rough or formula.is_rough)
        if references(value.expr) or exact_value(value.expr) is None:
            return
        is_near = value.oldest >= statement.group
        is_worked = bool(first and statement.name and is_near)
        is_set_up = bool(statement.settings and value.newest) or (is_near and statement.is_listed)
        # A formula beside the figure shows that the values are meant to be put in.
        is_apart = statement.prose.is_other if first else bool(statement.prose.case)
        is_stated = not first and self._scope[statement.name].stated_at > value.newest
        if not is_worked and (is_stated or (is_apart and not is_set_up)):
            return
        is_rough, places = value.is_rough, (formula.side.at, *value.places)
        for relation, side in zip(statement.relations[first:], statement.sides[first:], strict=True):
            if side is None or not side.is_numeric or relation not in ("=", "≈"):
                return
            is_rough |= relation == "≈"
            link = Link("≈" if is_rough else "=", side)
            judgement = judge_result(formula.side, self._ways(formula.side.expr, value.expr), link)
            if judgement.fault is None:
                yield OwnResult(statement, None, places)
                continue
            is_calculation = not written_number(side.expr)
            if judgement.fault is not FaultKind.WRONG_SUM or self._fits_earlier(formulas[:-1], link):
                return
            if is_near or not is_calculation or miscopies(value.expr, side.expr):
                finding = stale_result(statement, formula.side, value, judgement)
                doubt = doubt_of_result(statement, formula, value) or doubt_of_figure(side, value)
                yield OwnResult(statement, doubted(finding, doubt), places)
            return

    def _ways(self, formula: Expr, exact: Expr) -> list[Expr]:
        """The exact value, and the one from the rounded figures that the document gave for its names."""
        scope = self._scope
        stated = {name: it for name in references(formula) if (it := scope[name].stated)}
        figures = {
            name: figure
            for name, (figure, then) in stated.items()
            if exact_value(then) == exact_value(scope.expand(ref(name)).expr)
        }
        return [exact, *([scope.expand(substitute(formula, figures)).expr] if figures else [])]

    def _fits_earlier(self, formulas: Sequence[OwnFormula], link: Link) -> bool:
        values = ((it.side, self._scope.expand(it.side.expr).expr) for it in formulas)
        known = ((side, value) for side, value in values if not references(value))
        return any(judge_result(side, [value], link).fault is not FaultKind.WRONG_SUM for side, value in known)

    def _figure(self, statement: OwnStatement, figure: Operand) -> list[OwnResult]:
        """A stated result if the name's formula has all its values, and else a new plain value."""
        scope, name = self._scope, statement.name
        formulas = [it for it in scope[name].formulas if self._applies(it, statement)]
        is_assigned = any(it.is_assigned and it.statement.group == statement.group for it in formulas[-1:])
        # After `R = N`, a figure for `R` is another choice, and no result.
        is_choice = is_assigned or any(it.side.expr.op is Op.REF for it in formulas[-1:])
        is_checked = formulas and not (statement.caveat or statement.conditions or is_choice)
        results = list(self._results(statement, formulas, 0)) if is_checked else []
        if not all(it.is_doubted for it in results):
            self._note_result(statement, formulas[-1], results)
        else:
            is_exact = not (statement.caveat or statement.conditions or "≈" in statement.relations)
            scope.set_value(name, figure if is_exact else replace(figure, readings=(ref(name),)), statement)
        return results

    def _note_result(self, statement: OwnStatement, formula: OwnFormula, results: list[OwnResult]) -> None:
        scope, last = self._scope, statement.sides[-1]
        is_right = last and last.is_numeric and not any(it.finding for it in results)
        stated = (last.shown, scope.expand(formula.side.expr).expr) if last and is_right else None
        scope[statement.name] = replace(scope[statement.name], value=None, stated=stated, stated_at=next(scope.serials))

    def _applies(self, formula: OwnFormula, statement: OwnStatement) -> bool:
        test = self._scope.expand(all_of(*(it.expr for it in formula.statement.conditions))).expr
        return not references(test) and value_at(test, {}) is True

    def _define(self, statement: OwnStatement, *, is_step: bool) -> list[OwnResult]:
        scope, name = self._scope, statement.name
        symbolic = [(at, it) for at, it in enumerate(statement.sides) if it and not it.is_numeric]
        if not symbolic or statement.caveat:
            scope[name] = OwnName()
            return []
        place, side = symbolic[0]
        formula, earlier = OwnFormula(side, statement, "≈" in statement.relations[: place + 1]), scope[name].formulas
        scope[name] = OwnName()
        if name in references(scope.expand(side.expr, with_values=False).expr):
            # It solves an earlier formula for one of its names, or assigns.
            return []
        has_values = not references(scope.expand(side.expr).expr)
        formula = formula._replace(is_assigned=has_values and statement.is_listed)
        results = []
        if earlier and not is_step and _restates(earlier[-1], formula):
            results = list(self._formulas(statement, earlier[-1].side, side, may_lose_names=statement.prose.recalls))
        is_wrong = any(it.finding and not it.is_doubted for it in results)
        is_the_same = bool(results or is_step) and not any(it.finding for it in results)
        formula = formula._replace(rivalled_at=place_if(bool(earlier) and not is_the_same, statement))
        scope[name] = OwnName(earlier if is_wrong else (*earlier[1 - _MAX_FORMULAS :], formula))
        last = statement.sides[-1]
        if last and last.is_numeric and not has_values:
            scope.set_value(name, last if "≈" not in statement.relations else None, statement)
        elif last and last.is_numeric:
            self._note_result(statement, formula, list(self._links(statement)))
        return results

    def _step(self, statement: OwnStatement) -> Iterator[OwnResult]:
        earlier = statement.follows
        if earlier is None or earlier.caveat or None in (*earlier.sides, *statement.sides):
            return
        if earlier.name in self._declared and statement.name in self._declared:
            return
        if statement.only_explains and _names(earlier, statement.name) != _names(statement, statement.name):
            return
        theirs, ours = _condition(earlier), _condition(statement)
        if theirs and ours:
            found = self._compared(theirs, ours, may_lose_names=True)
            yield from _result(statement, (statement.text, statement.at), (earlier.text, earlier.at), found)
        elif _is_equation(earlier) and _is_equation(statement) and "≈" not in statement.relations[:1]:
            yield from self._equation_step(earlier, statement)

    def _equation_step(self, earlier: OwnStatement, statement: OwnStatement) -> Iterator[OwnResult]:
        theirs, ours = earlier.sides[-1], statement.sides[0]
        assert theirs and ours
        if statement.name and statement.name != earlier.name and statement.name in _names(earlier, ""):
            yield from self._solved(earlier, statement, ours)
        elif statement.name in ("", earlier.name) and not (_is_unsolved(earlier) or _is_unsolved(statement)):
            is_symbolic = not (theirs.is_numeric or ours.is_numeric)
            yield from self._formulas(statement, theirs, ours, may_lose_names=True) if is_symbolic else ()

    def _solved(self, earlier: OwnStatement, statement: OwnStatement, solution: Operand) -> Iterator[OwnResult]:
        """Put the solution into the equation that it was solved from."""
        sides = [*([ref(earlier.name)] if earlier.name else []), *(it.expr for it in earlier.sides if it)]
        if len(sides) < 2 or "≈" in earlier.relations or not _names(statement, "") <= _names(earlier, ""):
            return
        if statement.name not in references(sides[0], sides[-1]) or statement.name in references(solution.expr):
            return
        left, right = (substitute(it, {statement.name: solution.expr}) for it in (sides[0], sides[-1]))
        # Each side is given all the names, since a name on one side only is no doubt here.
        padding = sum((ref(name) * 0 for name in references(left, right)), start=left * 0)
        found = self._algebra.same_value(left + padding, right + padding)
        if found and found.outcome.refuted:
            finding = differing(statement.name, (statement.text, statement.at), (earlier.text, earlier.at), found)
            message = f"`{statement.text}` does not solve `{earlier.text}`"
            sides_ = tuple(replace(it, value="") for it in finding.sides)
            finding = replace(finding, message=message, sides=sides_)
            yield OwnResult(statement, doubted(finding, doubt_of_formulas(statement, found)))
        elif found:
            yield OwnResult(statement)


def _result(
    statement: OwnStatement, later: tuple[str, Location], earlier: tuple[str, Location], found: FormulaMatch | None
) -> Iterator[OwnResult]:
    if found and found.outcome.refuted:
        finding = differing(statement.name, later, earlier, found)
        yield OwnResult(statement, doubted(finding, doubt_of_formulas(statement, found)))
    elif found:
        yield OwnResult(statement)


def _is_equation(statement: OwnStatement) -> bool:
    return all(relation in ("", "=", "≈") for relation in statement.relations)


def _sets_several(statement: OwnStatement) -> bool:
    """As `M = N = K = 64` does."""
    *names, last = statement.sides or [None]
    are_names = bool(statement.name and names) and all(it and it.expr.op is Op.REF for it in names)
    return are_names and set(statement.relations) == {"="} and bool(last and written_number(last.expr))


def _is_unsolved(statement: OwnStatement) -> bool:
    """Two sides with no name before them are an equation to solve, and need not be equal."""
    return not statement.name and len(statement.sides) == 2


def _names(statement: OwnStatement, but: str) -> set[str]:
    return {statement.name, *references(*(side.expr for side in statement.sides if side))} - {"", but}


def _condition(statement: OwnStatement) -> Expr | None:
    """The statement, if it is an inequality."""
    sides, relations = [it.shown if it.is_numeric else it.expr for it in statement.sides if it], statement.relations[1:]
    if statement.name or not relations or not all(it in ORDERS for it in relations):
        return None
    return all_of(*(apply(ORDERS[it], *pair) for it, pair in zip(relations, pairwise(sides), strict=True)))


def _restates(earlier: OwnFormula, later: OwnFormula) -> bool:
    """Whether a second formula for a name is meant to be the first. If not, it replaces it."""
    one, other = earlier.statement, later.statement
    if earlier.is_rough or later.is_rough or one.conditions or other.conditions or one.headings != other.headings:
        return False
    if one.group == other.group and other.is_listed:
        return False
    prose = other.prose
    return (prose.recalls and not prose.case) or (prose.is_plain and prose.has_words and one.cases == other.cases)
