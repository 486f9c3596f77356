"""The parts of a finding that every check builds alike: its sides, values and witness."""

from decimal import Context
from fractions import Fraction

from checker.checks.plots import plot
from checker.design.declarations import Name
from checker.design.findings import Finding, Kind, Severity, Side
from checker.design.model import Model
from checker.notation.units import base_unit
from checker.terms.domain import Point
from checker.terms.evaluate import value_at
from checker.terms.expr import Expr, Op
from checker.terms.interval import Interval
from checker.terms.location import Location
from checker.terms.printing.idioms import Expand
from checker.terms.printing.mathml import mathml
from checker.terms.printing.text import show, show_number
from checker.terms.values import Member, Value
from checker.terms.walk import postorder, written_inputs

__all__ = ["complete", "format_value", "plot", "side", "undecided", "unit_of"]

MAX_OPENED_LENGTH = 200  # A longer formula reads better in the code's own names.
MAX_EXACT_LENGTH = 20
_WRAPPERS = frozenset({Op.NAMED, Op.GUARD, Op.WRAP, Op.BARE, Op.MEASURED})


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
    expand = _opening(model, expr, name)
    formula = show(expr, expand=expand)
    value = "" if point is None else format_value(value_at(expr, point), model.design.names.get(name))
    return Side(
        label, at, f"{name} = {formula}" if name else formula, mathml(expr, expand=expand, marked=marked), value
    )


def _opening(model: Model, expr: Expr, name: str) -> Expand:
    """Opens the name itself and, if the result stays short, the variables of code."""
    outer: set[Expr] = set()
    for node in postorder(expr, children=lambda node: node.args[:1] if node.op in _WRAPPERS else ()):
        if node.op is Op.NAMED and (node.data == name or (name and not model.declares(node))):
            outer.add(node)

    def opens_variables(node: Expr) -> bool:
        return node in outer or not model.declares(node)

    return opens_variables if len(show(expr, expand=opens_variables)) <= MAX_OPENED_LENGTH else outer.__contains__


def unit_of(declared: Name | None) -> str:
    """The spelling of the unit that the name's bare number is in."""
    if declared is None:
        return ""
    if declared.unit:
        return declared.unit.spelling
    return base_unit(declared.dimension).spelling if declared.dimension else ""


def format_value(value: Value | None, declared: Name | None = None) -> str:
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
