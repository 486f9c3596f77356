"""The parts of a finding that every check builds alike: its sides, values and witness."""

from decimal import Context
from fractions import Fraction

from checker.checks.computation import computation
from checker.checks.naming import in_design_names, opening, told_apart
from checker.checks.plots import plot
from checker.design.declarations import Name
from checker.design.findings import Finding, Kind, Severity, Side
from checker.design.model import Model
from checker.notation.units import base_unit
from checker.terms.domain import Point
from checker.terms.evaluate import value_at
from checker.terms.expr import Expr
from checker.terms.interval import Interval
from checker.terms.location import Location
from checker.terms.printing.mathml import mathml
from checker.terms.printing.text import show, show_number
from checker.terms.values import Evaluated, Member
from checker.terms.walk import written_inputs

__all__ = ["complete", "format_value", "plot", "side", "undecided", "unit_of"]

MAX_EXACT_LENGTH = 20


def side(
    model: Model,
    label: str,
    at: Location,
    expr: Expr | None = None,
    *,
    name: str = "",
    point: Point | None = None,
    marked: Expr | None = None,
) -> Side:
    """`expr` is a condition or value; with `name`, it is that name's bare number."""
    if expr is None:
        return Side(label, at)
    value = "" if point is None else format_value(value_at(expr, point), model.design.names.get(name))
    copies: dict[Expr, Expr] = {}
    shown = in_design_names(model, expr, name, copies)
    renamed: dict[Expr, Expr] = {}
    shown, expand = told_apart(model, shown, opening(model, shown, name), renamed, name)
    marked = marked and copies.get(marked, marked)
    formula, typeset = (
        show(shown, expand=expand),
        mathml(shown, expand=expand, marked=marked and renamed.get(marked, marked)),
    )
    return Side(
        label, at, f"{name} = {formula}" if name else formula, typeset, value, computation=computation(model, expr)
    )


def unit_of(declared: Name | None) -> str:
    """The spelling of the unit that the name's bare number is in."""
    if declared is None:
        return ""
    if declared.unit:
        return declared.unit.spelling
    return base_unit(declared.dimension).spelling if declared.dimension else ""


def format_value(value: Evaluated | None, declared: Name | None = None) -> str:
    if value is None:
        return "no value"
    if isinstance(value, Member):
        return value.name
    if isinstance(value, (bool, str)):
        return show_number(value)
    if isinstance(value, Interval):
        text = f"≈ {_rounded(Fraction(value.low))}" if value.is_bounded else "too large to show"
    else:
        text = show_number(value)
        if len(text) > MAX_EXACT_LENGTH and value.denominator > 1:
            text = f"≈ {_rounded(Fraction(value))}"
        elif "/" in text:
            text += f" ≈ {_rounded(Fraction(value), digits=6)}"
    return f"{text} {unit_of(declared)}".rstrip()


def _rounded(value: Fraction, digits: int = 12) -> str:
    context = Context(prec=digits)
    return show_number(Fraction(context.divide(value.numerator, value.denominator)))


def complete(model: Model, point: Point, *exprs: Expr) -> Point:
    """The point with every input that the expressions mention, in the order of their declaration."""
    filled = {name: domain.smallest for name, domain in written_inputs(*exprs).items()} | point
    return {name: filled[name] for name in (*model.inputs, *filled) if name in filled}


def undecided(subject: str, at: Location, what: str, severity: Severity = Severity.WARNING) -> Finding:
    """`what` completes "could not decide …"."""
    hint = "Narrower ranges for the inputs, or a `when`, may bring it within reach."
    return Finding(Kind.UNCHECKED, severity, subject, f"could not decide {what}", (Side("", at),), hint=hint)
