"""List the formula, case or line of code that gives a quantity its value at a witness, as sides of a finding."""

from dataclasses import replace

from checker.checks.evidence import side
from checker.checks.execution_path import line_that_ran
from checker.design.findings import Side
from checker.design.model import Model, Valuation
from checker.design.witness import complete, format_value
from checker.terms.conditions import met_at
from checker.terms.domain import Point
from checker.terms.evaluate import value_at
from checker.terms.expr import TRUE, Expr, Op
from checker.terms.location import Location


def origin(model: Model, scope: Valuation, name: str, *points: Point) -> list[Side]:
    """The name's formula or the assignment that ran, with its value at each point, and the cases that apply there."""
    value = scope.value(name)
    if value is None:
        return [Side("formula", model.design.names[name].defined_at)]
    points = tuple(complete(model, point, value) for point in points)
    value = _giver(value, points[0]) if points else value
    declared = model.design.names[name]
    is_formula = declared.formula is not None and model.declares(value)
    ran = (
        line_that_ran(value.args[0], points[0], model.rule_files) if points and value.args and not is_formula else None
    )
    first = side(model, "formula" if is_formula else "code", ran or value.at or declared.at, value, name=name)
    values = " → ".join(format_value(value_at(scope.value(name) or value, point), declared) for point in points)
    return [replace(first, value=values), *(_cases_at(model, scope, name, points) if is_formula else ())]


def _giver(value: Expr, point: Point) -> Expr:
    """Of several code entries that define a name, the one that does so at the point."""
    while value.op is Op.ITE:
        value = value.args[1 if met_at(value.args[0], point) else 2]
    return value


def _cases_at(model: Model, scope: Valuation, name: str, points: tuple[Point, ...]) -> list[Side]:
    cases = model.design.names[name].cases
    tests = [scope.resolve(case.when.expr) if case.when else TRUE for case in cases]
    taken = (
        next((case for case, test in zip(cases, tests, strict=True) if test and met_at(test, point)), None)
        for point in points
    )
    lines = (at for case in taken if case for at in (case.at, case.then.at) if at)
    return [Side("case", at) for at in dict.fromkeys(lines)]


def without_repeats(*sides: Side) -> tuple[Side, ...]:
    """Leaves out a side that only points at a line which another shows."""
    shown = {each.at for each in sides if each.formula}
    kept: dict[tuple[Location, str], Side] = {}
    for each in sides:
        if each.formula or each.at not in shown:
            kept.setdefault((each.at, each.formula), each)
    return tuple(kept.values())
