"""Read the formulas of constants and quantities, and convert each to a bare number in the name's own unit."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import replace
from typing import NamedTuple

from checker.design.declarations import Case, Name
from checker.notation.dimensions import DimensionError, Measure, meet
from checker.notation.operands import choice_of
from checker.notation.units import describe
from checker.readers.rule_file import schema
from checker.readers.rule_file.formulas import Formulas
from checker.readers.rule_file.meanings import Checked, Meaning, Meanings
from checker.readers.rule_file.sorts import FormulaSort, common_sort
from checker.readers.rule_file.tree import YamlScalar
from checker.terms.expr import Expr, bare
from checker.terms.walk import postorder, references


class Written(NamedTuple):
    text: YamlScalar
    expr: Expr


class Arm(NamedTuple):
    """One case of a definition. It has no `when` if it is an `otherwise` or the whole formula."""

    then: Written
    when: Written | None = None


class Definition(NamedTuple):
    arms: list[Arm]
    has_cases: bool = False
    unit: YamlScalar | None = None

    @property
    def needs(self) -> list[str]:
        return references(*(part.expr for arm in self.arms for part in arm if part))


def parse_constant(entry: schema.Constant, formulas: Formulas) -> Definition | None:
    expr = formulas.parse_value(entry.value)
    return Definition([Arm(Written(entry.value, expr))], unit=entry.unit) if expr else None


def parse_quantity(name: Name, entry: schema.Quantity, formulas: Formulas) -> Definition | None:
    if entry.cases is None:
        formula = _written(entry.formula, formulas)
        return formula and Definition([Arm(formula)], unit=entry.unit)
    if entry.formula is not None or not entry.cases:
        fault = "both `formula` and `cases`; keep one" if entry.cases else "no case under `cases`"
        formulas.problems.add(name.at, f"`{name.name}` has {fault}")
    for extra in [case.otherwise for case in entry.cases if case.otherwise is not None][1:]:
        formulas.problems.add(extra.at, f"`{name.name}` has a second `otherwise`")
    arms = [arm for case in entry.cases if (arm := _parse_case(name, case, formulas))]
    return Definition(arms, has_cases=True, unit=entry.unit) if arms else None


def _written(text: YamlScalar | None, formulas: Formulas) -> Written | None:
    expr = None if text is None else formulas.parse(text)
    return None if text is None or expr is None else Written(text, expr)


def _parse_case(name: Name, case: schema.CaseSpec, formulas: Formulas) -> Arm | None:
    when, then, otherwise = (_written(text, formulas) for text in (case.when, case.then, case.otherwise))
    present = [text for text in (case.when, case.then, case.otherwise) if text is not None]
    if len(present) != (2 if case.otherwise is None else 1):
        formulas.problems.add(
            present[0].at if present else name.at, "a case has `when` and `then`, or `otherwise` alone"
        )
    return Arm(otherwise) if otherwise else Arm(then, when) if then and when else None


def in_order(definitions: Mapping[str, Definition]) -> list[str]:
    """Sorts the names so that each follows those that it reads, as far as cycles allow."""

    def needs(name: str) -> list[str]:
        return [needed for needed in definitions[name].needs if needed in definitions]

    return list(postorder(*definitions, children=needs))  # type: ignore[type-var]


def define(name: Name, definition: Definition, meanings: Meanings) -> tuple[Name, bool]:
    """Returns the name with its formula and dimension, and whether its units agree."""
    faults = len(meanings.findings)
    values = [meanings.check(arm.then.expr, arm.then.text, name.name) for arm in definition.arms]
    _refuse_lost_quotes(definition, values, meanings)
    cases = []
    for arm, value in zip(definition.arms, values, strict=True):
        test = arm.when and meanings.as_condition(
            meanings.check(arm.when.expr, arm.when.text, name.name), arm.when.text
        )
        then = _in_own_unit(name, value, arm.then.text, definition, meanings)
        cases.append(Case(test, then, test.at if test else arm.then.text.at))
    measure = Measure(name.unit.dimension) if name.unit else _shared_measure(name, definition, values, meanings)
    # One fault, one finding.
    del meanings.findings[faults + 1 :]
    meanings.known[name.name] = Meaning(measure, common_sort(*(value.meaning.sort for value in values)))
    defined = replace(
        name,
        formula=choice_of([(case.when.expr if case.when else None, case.then) for case in cases]),
        dimension=name.dimension or (None if measure.free else measure.own),
        cases=tuple(cases) if definition.has_cases else (),
        formula_at=None if definition.has_cases else cases[0].at,
    )
    return defined, len(meanings.findings) == faults


def _in_own_unit(name: Name, value: Checked, text: YamlScalar, definition: Definition, meanings: Meanings) -> Expr:
    measure = value.meaning.measure
    if name.unit is None or definition.unit is None:
        return value.expr
    if value.meaning.sort is FormulaSort.STRING:
        meanings.formulas.problems.add(definition.unit.at, f"`{name.name}` is a string, so it has no unit")
    if measure.own is None:
        return value.expr
    if not measure.free and name.unit.dimension not in measure.readings():
        if measure.may_be_plain:
            return value.expr
        message = f"the formula gives {describe(measure.dimension)}, but `{name.name}` is in {name.unit.spelling}"
        places = {definition.unit.at: f"unit: {definition.unit}", text.at: text}
        meanings.fault(name.name, message, dict(reversed(places.items())), measure.dimension, name.unit.dimension)
    return bare(value.expr, name.unit)


def _shared_measure(name: Name, definition: Definition, values: list[Checked], meanings: Meanings) -> Measure:
    shared = values[0].meaning.measure
    for arm, value in zip(definition.arms, values, strict=True):
        try:
            shared = meet(value.expr, shared, value.meaning.measure)
        except DimensionError as error:
            message = f"one case of `{name.name}` is {describe(error.left)}, and another is {describe(error.right)}"
            places = {it.then.text.at: it.then.text for it in (arm, *definition.arms)}
            meanings.fault(name.name, message, places, error.left, error.right)
            return Meaning().measure
    return shared


def _refuse_lost_quotes(definition: Definition, values: list[Checked], meanings: Meanings) -> None:
    """Reports `then: 'B'` among string cases: YAML drops the quotes, so it would be read as the name B."""
    sorts = [value.meaning.sort for value in values]
    for arm, sort in zip(definition.arms, sorts, strict=True):
        text = arm.then.text
        if FormulaSort.STRING in sorts and sort is FormulaSort.NUMBER and text.is_quoted and text.isidentifier():
            message = f"YAML took the quotes of `{text}`, so it is a name; quote this: \"'{text}'\""
            meanings.formulas.problems.add(text.at, message)
