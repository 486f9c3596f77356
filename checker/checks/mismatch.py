"""Build a `mismatch` finding: two sources give one name different values at a witness."""

from collections.abc import Iterator
from contextlib import suppress
from itertools import takewhile
from typing import NamedTuple

from checker.checks.cause import Explanation, explain
from checker.checks.evidence import narrowed, plot, side
from checker.design.findings import Finding, Kind, Severity, Side
from checker.design.model import Model
from checker.design.witness import complete, format_value, unit_of
from checker.terms.domain import Point
from checker.terms.evaluate import value_at
from checker.terms.expr import TRUE, Expr, ExpressionError, Op
from checker.terms.facts import same
from checker.terms.location import Location, Span
from checker.terms.walk import postorder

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
    """The finding, with its cause and the lines that lead to it.

    `actual` is the likelier culprit. `aim` is what it should be, allowing for faults that are reported already.
    """
    aim = aim or expected.value
    point = complete(model, witness, actual.value, expected.value, aim, given)
    other = f"the other {expected.label}" if expected.label == actual.label else f"the {expected.label}"
    why = explain(
        actual.value,
        aim,
        point,
        given,
        other=other,
        expand=lambda node: node.data == name or not model.declares(node),
        sound=_sound_values(model, name, actual),
    )
    lines = (at for at in (why.at, *why.trail) if at and _is_in_source(model, at, actual))
    leading = list(dict.fromkeys(takewhile(actual.at.__ne__, lines)))[:MAX_LEADING_LINES]
    culprit, *others = *leading, actual.at
    *leading, actual_at = _faulty_part(culprit, actual.value, why), *(at.whole_line for at in others)
    declared = model.design.names.get(name)
    expected_at = _expected_part(expected, why.expected_part, declared.formula if declared else None)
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
            side(model, actual.label, actual_at, actual.value, name=name, point=point, marked=why.actual_part),
            side(model, expected.label, expected_at, expected.value, name=name, point=point, marked=why.expected_part),
        ),
        cause=why.cause,
        witness=point,
        plot=plot(model, f"{name} ({unit})" if unit else name, curves, point),
    )


def _faulty_part(at: Location, value: Expr, why: Explanation) -> Location:
    """The span of what differs on the line that is most likely at fault."""
    part = narrowed(at.whole_line, value, why.actual_part)
    return part if isinstance(part, Span) else why.at if why.at == at and isinstance(why.at, Span) else at


def _expected_part(expected: Source, part: Expr | None, formula: Expr | None) -> Location:
    """The span of what differs on the expected side. If that is a name, it is the name's use in `formula`."""
    if formula and part and part.op in (Op.INPUT, Op.NAMED):
        name = part.data.name if part.op is Op.INPUT else part.data
        uses = [node.at for node in postorder(formula) if node.op is Op.REF and node.data == name]
        if len(uses) == 1 and uses[0] and uses[0] == expected.at:
            return uses[0]
    return narrowed(expected.at.whole_line, expected.value, part)


def _sound_values(model: Model, name: str, source: Source) -> Iterator[Expr]:
    """The other values of the same call that have the same normal form as their formulas, and so are right."""
    calls = (it for it in model.readings if name in it.claims and it.claims[name].at == source.at)
    for other, claim in (item for reading in calls for item in reading.claims.items()):
        formula = model.design.names[other].formula and model.value(other)
        with suppress(ExpressionError):
            if formula and same(formula, claim.value):
                yield claim.value


def _is_in_source(model: Model, at: Location, source: Source) -> bool:
    """Whether the line is the source's own, and not that of a rule file's formula which the source only uses."""
    return at.path == source.at.path or at.path not in model.rule_files
