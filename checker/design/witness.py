"""Complete a witness with the inputs that it leaves open, and print the values at it with their units."""

from decimal import Context
from fractions import Fraction

from checker.design.declarations import Name
from checker.design.model import Model
from checker.notation.units import base_unit
from checker.terms.domain import Point
from checker.terms.expr import Expr
from checker.terms.interval import Interval
from checker.terms.printing.text import show_number
from checker.terms.values import Evaluated, Member
from checker.terms.walk import written_inputs

MAX_EXACT_LENGTH = 20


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
