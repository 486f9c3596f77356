"""`mismatch`: two sources give one name different values."""

from itertools import islice, takewhile
from typing import NamedTuple

from checker.checks.cause import explain
from checker.checks.evidence import complete, format_value, plot, side, unit_of
from checker.design.findings import Finding, Kind, Severity, Side
from checker.design.model import Model
from checker.terms.domain import Point
from checker.terms.evaluate import value_at
from checker.terms.expr import TRUE, Expr, Op
from checker.terms.facts import constant_value
from checker.terms.location import Location
from checker.terms.normal.lower import lower
from checker.terms.normal.term import Term
from checker.terms.walk import breadth_first, operands, rewrite

MAX_RENAMED_PARTS = 600
MAX_LEADING_LINES = 2  # the culprit, and the assignment or call that it is part of


class Source(NamedTuple):
    """One side's bare number for a name. `label` is a noun, such as "code", "rule" or "document"."""

    label: str
    at: Location
    value: Expr


def mismatch(
    model: Model,
    name: str,
    actual: Source,
    expected: Source,
    witness: Point,
    given: Expr = TRUE,
    *,
    aim: Expr | None = None,
) -> Finding:
    """`actual` is the likelier culprit. `aim` is what it should be, allowing for faults that are reported already."""
    aim = aim or expected.value
    point = complete(model, witness, actual.value, expected.value, aim, given)
    other = f"the other {expected.label}" if expected.label == actual.label else f"the {expected.label}"
    why = explain(actual.value, aim, point, given, other=other, expand=lambda node: not model.declares(node))
    copies: dict[Expr, Expr] = {}
    shown = _in_names_of(aim, actual.value, model, name, copies)
    marked = why.actual_part and copies.get(why.actual_part)
    lines = (at for at in (why.at, *why.trail) if at and _is_in_source(model, at, actual))
    leading = list(dict.fromkeys(takewhile(actual.at.__ne__, lines)))[:MAX_LEADING_LINES]
    declared = model.design.names.get(name)
    ours, theirs = (format_value(value_at(source.value, point), declared) for source in (actual, expected))
    unit = unit_of(declared)
    curves = {actual.label: actual.value, other.removeprefix("the "): expected.value}
    return Finding(
        Kind.MISMATCH,
        Severity.ERROR,
        name,
        f"`{name}` is {ours} in the {actual.label}, but {theirs} in {other}",
        (
            *(Side(actual.label, at) for at in leading),
            side(model, actual.label, actual.at, shown, name=name, point=point, marked=marked),
            side(model, expected.label, expected.at, expected.value, name=name, point=point, marked=why.expected_part),
        ),
        cause=why.cause,
        witness=point,
        plot=plot(model, f"{name} ({unit})" if unit else name, curves, point),
    )


def _is_in_source(model: Model, at: Location, source: Source) -> bool:
    """A formula that was handed to code, or that a document names, is not that source's line."""
    return at.path == source.at.path or at.path not in model.rule_files


def _in_names_of(expected: Expr, actual: Expr, model: Model, name: str, copies: dict[Expr, Expr]) -> Expr:
    """The actual side, with each part that equals a quantity of the expected side under that quantity's name."""
    names: dict[Term, Expr] = {}
    for part in islice(breadth_first(expected), MAX_RENAMED_PARTS):
        if part.op is Op.NAMED and part.normal is not None and part.data != name and model.declares(part):
            names.setdefault(lower(part), part)
    near = set(islice(breadth_first(actual), MAX_RENAMED_PARTS))
    top = actual
    while top.op in (Op.NAMED, Op.GUARD):
        top = operands(top)[0]

    def replace(node: Expr) -> Expr | None:
        if node not in near or (node.op is Op.NAMED and model.declares(node) and node.data != name):
            return node
        if node.normal is None or node.normal is top.normal or not node.args:
            return None
        return names.get(node.normal) if node.op is Op.NAMED or constant_value(node) is None else None

    return rewrite(actual, replace, done=copies)
