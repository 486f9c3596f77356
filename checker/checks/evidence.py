"""Build the parts that findings share: a side with its formula and value, and the "could not decide" finding."""

from checker.checks.computation import computation
from checker.checks.naming import in_design_names, opening, told_apart
from checker.checks.plots import plot
from checker.design.findings import Finding, Kind, Severity, Side
from checker.design.model import Model
from checker.design.witness import format_value
from checker.terms.domain import Point
from checker.terms.evaluate import value_at
from checker.terms.expr import Expr, Op
from checker.terms.location import Location, Span
from checker.terms.printing.mathml import mathml
from checker.terms.printing.text import show
from checker.terms.walk import postorder

__all__ = ["narrowed", "plot", "side", "undecided"]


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
    """One location of a finding, with `expr` printed and evaluated at the point. With `name`, `expr` is that name's
    value in its unit.
    """
    if expr is None:
        return Side(label, at)
    if not isinstance(at, Span) and not name:
        at = narrowed(at, expr, expr)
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


def narrowed(at: Location, whole: Expr, part: Expr | None) -> Location:
    """The span on the line `at` of a part of `whole`, or of the innermost operation there that uses it by name.

    If the line has neither, it is `at` itself.
    """
    if part is None:
        return at
    # For each node that holds the part, whether it may stand for it. One that spells it out on another line may not.
    holders: dict[Expr, bool] = {}
    for node in postorder(whole):
        below = [holders[arg] for arg in node.args if arg in holders]
        if node is part or below:
            is_placed = node.at == at and isinstance(node.at, Span) and node.op is not Op.NAMED
            if node.at and is_placed and (node is part or any(below)):
                return node.at
            holders[node] = any(below) or node.op is Op.NAMED or (node is part and not isinstance(node.at, Span))
    return at


def undecided(subject: str, at: Location, what: str, severity: Severity = Severity.WARNING) -> Finding:
    """A finding that the prover gave up. `what` completes "could not decide …"."""
    hint = "Narrower ranges for the inputs, or a `when`, may bring it within reach."
    return Finding(Kind.UNCHECKED, severity, subject, f"could not decide {what}", (Side("", at),), hint=hint)
