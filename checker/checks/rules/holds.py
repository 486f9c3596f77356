"""`holds`: a condition is true for every allowed input."""

from checker.checks.rules.constraints import holds
from checker.checks.rules.question import Answer, Counterexample, Question
from checker.design.model import Model
from checker.design.witness import complete, format_value
from checker.notation.units import base_unit
from checker.terms.conditions import met_at
from checker.terms.domain import Point
from checker.terms.evaluate import value_at
from checker.terms.expr import Expr, Op, bare
from checker.terms.printing.text import show
from checker.terms.unit import Unit
from checker.terms.walk import postorder


def check_holds(question: Question) -> Answer:
    condition = question.condition
    outcome = holds(question).prove(question.given)
    if outcome.witness is None:
        return Answer(outcome)
    point = complete(question.model, outcome.witness, condition, question.given)
    part = _false_part(condition, point)
    compared = part.args if part.op.is_comparison else ()
    unit = next(filter(None, (_unit_of_name(question.model, each) for each in compared)), None)
    curves = {show(each): bare(each, unit) if unit else each for each in compared}
    spelling = unit.spelling if unit else ""
    amounts = (
        f"`{text}` is {format_value(value_at(value, point))} {spelling}".rstrip()
        for text, value in curves.items()
        if any(node.op in (Op.NAMED, Op.INPUT) for node in postorder(value))
    )
    failure = Counterexample(
        f"`{show(part)}` is false", point, cause=" and ".join(amounts), curves=curves, y_label=spelling
    )
    return Answer(outcome, failure)


def _false_part(condition: Expr, point: Point) -> Expr:
    while condition.op is Op.AND:
        condition = next((part for part in condition.args if not met_at(part, point)), condition.args[0])
    return condition


def _unit_of_name(model: Model, expr: Expr) -> Unit | None:
    """Both sides of a comparison are shown in the unit of the first that has one."""
    if expr.op is Op.MEASURED:
        unit: Unit = expr.data
        return unit
    declared = model.design.names.get(expr.data) if expr.op is Op.NAMED else None
    return base_unit(declared.dimension) if declared and declared.dimension else None
