"""`holds`: a condition is true for every allowed input."""

from checker.checks.conditions import met_at
from checker.checks.evidence import complete, format_value
from checker.checks.rules.question import Answer, Failure, Question
from checker.prover.ladder import prove
from checker.terms.domain import Point
from checker.terms.evaluate import value_at
from checker.terms.expr import COMPARISONS, Expr, Op
from checker.terms.printing.text import show


def check_holds(question: Question) -> Answer:
    condition = question.condition
    outcome = prove(condition, question.given)
    if outcome.witness is None:
        return Answer(outcome)
    point = complete(question.model, outcome.witness, condition, question.given)
    part = _false_part(condition, point)
    compared = part.args if part.op in COMPARISONS else ()
    operands = [each for each in compared if not _is_number_as_written(each)]
    cause = " and ".join(f"`{show(each)}` is {_amount(each, point)}" for each in operands)
    curves = {show(each): each for each in compared}
    return Answer(outcome, Failure(f"`{show(part)}` is false", point, cause=cause, curves=curves))


def _false_part(condition: Expr, point: Point) -> Expr:
    while condition.op is Op.AND:
        condition = next((part for part in condition.args if not met_at(part, point)), condition.args[0])
    return condition


def _is_number_as_written(expr: Expr) -> bool:
    return (expr.args[0] if expr.op is Op.MEASURED else expr).op is Op.LITERAL


def _amount(expr: Expr, point: Point) -> str:
    """A name is shown in its own unit."""
    if expr.op is Op.MEASURED:
        return f"{format_value(value_at(expr.args[0], point))} {expr.data.spelling}"
    return format_value(value_at(expr, point))
