"""`rounding`: the rounding of a float changes a decision, and so a value breaks its formula or a rule."""

from collections.abc import Sequence
from dataclasses import replace
from fractions import Fraction
from typing import NamedTuple

from checker.checks.evidence import plot, side
from checker.checks.integer_spelling import integer_spelling
from checker.design.findings import Finding, Kind, Severity, Side
from checker.design.model import Model
from checker.design.witness import format_value
from checker.terms.domain import Point, magnitude
from checker.terms.evaluate import value_at
from checker.terms.expr import Expr, Op, any_of, apply
from checker.terms.facts import Sort, sort_of
from checker.terms.floats import decimal_digits
from checker.terms.location import Location
from checker.terms.values import Evaluated
from checker.terms.walk import operands, postorder, rewrite

NEGLIGIBLE = Fraction(1, 10**6)
_PYTHON_SUFFIXES = (".py", ".pyi")


class Slip(NamedTuple):
    """A `decision` that rounding changes at a point, its rounded `operand`, and the first `operation` that is off."""

    decision: Expr
    operand: Expr
    operation: Expr
    exact: dict[Expr, Expr]


def unrounded(value: Expr, done: dict[Expr, Expr] | None = None) -> Expr:
    return rewrite(value, finish=lambda node, copy: copy.args[0] if node.op is Op.ROUNDED else copy, done=done)


def are_close(one: Expr, other: Expr) -> Expr:
    """The condition that two values differ by one in a million at most."""
    equal = apply(Op.EQ, one, other)
    if {sort_of(one), sort_of(other)} != {Sort.NUMBER}:
        return equal
    return any_of(equal, apply(Op.LE, apply(Op.ABS, one - other), apply(Op.ABS, other) * NEGLIGIBLE))


def find_slip(value: Expr, point: Point) -> Slip | None:
    """Follow what differs from exact arithmetic back to its start."""
    exact: dict[Expr, Expr] = {}
    unrounded(value, exact)
    trail = [value]
    while True:
        node = trail[-1]
        used = node.args[:1] if node.op is Op.ROUNDED else node.args[2:] if node.op is Op.SUM else operands(node)
        if node.op is Op.ITE:
            used = (used[0], used[1 if value_at(used[0], point) else 2])
        changed = [arg for arg in used if value_at(arg, point) != value_at(exact[arg], point)]
        if not changed:
            break
        trail.append(max(changed, key=_has_operation) if node.op.is_comparison else changed[0])
    # In a sum, the operands of the term have no one value.
    trail += reversed(list(postorder(node.args[0], children=operands))) if node.op is Op.SUM else ()
    for place, decision in reversed(list(enumerate(trail[:-1]))):
        rounded = [it for it in trail[place:] if it.op is Op.ROUNDED]
        if decision.op.is_decision and rounded and exact[decision] is not decision:
            return Slip(decision, rounded[0], next((it for it in reversed(rounded) if it.at), rounded[0]), exact)
    return None


def _has_operation(value: Expr) -> bool:
    return any(node.op is Op.ROUNDED and node.at for node in postorder(value, children=operands))


def explained(model: Model, slip: Slip, point: Point, fallback: Location) -> tuple[list[Side], str, str]:
    """The lines, the cause and the integer spelling."""
    precision = slip.operation.data
    at = slip.operation.at or slip.decision.at or fallback
    sides = [side(model, "operation", at, slip.exact[slip.operation if slip.operation.at else slip.operand])]
    if slip.decision.at and slip.decision.at != at:
        sides.append(side(model, "decision", slip.decision.at, slip.exact[slip.decision]))
    shown = side(model, "", at, slip.exact[slip.operand]).formula
    got, meant = (value_at(it, point) for it in (slip.operand, slip.exact[slip.operand]))
    cause = f"`{shown}` is rounded in a `{precision}`, which changes the result"
    if isinstance(got, (int, Fraction)) and isinstance(meant, (int, Fraction)):
        digits = format_value(meant).split(" ≈")[0]
        cause = f"`{shown}` is {decimal_digits(got, precision, unlike=digits)} in a `{precision}`, not {digits}"
    return sides, cause, integer_spelling(slip.exact[slip.decision], at.path.endswith(_PYTHON_SUFFIXES))


def rounding(
    model: Model, name: str, at: Location, values: tuple[Expr, Expr], point: Point, breaks: Side, severity: Severity
) -> Finding:
    """`values` are the code's in floats and in exact arithmetic. `breaks` is the formula or rule."""
    in_floats, exact = values
    declared = model.design.names[name]
    got, meant = (value_at(value, point) for value in values)
    slip = find_slip(in_floats, point)
    sides, cause, spelling = explained(model, slip, point, at) if slip else ([], "", "")
    code = replace(side(model, "code", at, exact, name=name), value=format_value(got, declared))
    return Finding(
        Kind.ROUNDING,
        severity,
        name,
        f"float rounding makes `{name}` {format_value(got, declared)} instead of {format_value(meant, declared)}",
        (*sides, code, breaks),
        cause=cause,
        hint=(spelling or "Decide in integers.") + (_tolerance(got, meant, severity) if declared.formula else ""),
        witness=point,
        affects=tuple(model.graph.affects(name)),
        plot=plot(model, name, {"code": in_floats, "without rounding": exact}, point),
    )


def _tolerance(got: Evaluated | None, meant: Evaluated | None, severity: Severity) -> str:
    if isinstance(got, bool) or not isinstance(got, (int, Fraction)) or not isinstance(meant, (int, Fraction)):
        return ""
    amount = "0.0001%" if severity is Severity.WARNING else format_value(magnitude(got - meant)).split(" ≈")[0]
    return f" To accept the difference, give the entry `within: {amount}`."


def merged_by_line(findings: Sequence[Finding]) -> list[Finding]:
    """One `rounding` for each operation, however many formulas and rules it breaks."""
    merged: dict[Location | int, Finding] = {}
    for place, finding in enumerate(findings):
        key = finding.sides[0].at if finding.kind is Kind.ROUNDING else place
        if (earlier := merged.setdefault(key, finding)) is not finding:
            is_worse = finding.severity is Severity.ERROR and earlier.severity is not Severity.ERROR
            kept, other = (finding, earlier) if is_worse else (earlier, finding)
            affects = dict.fromkeys((*kept.affects, other.subject, *other.affects))
            merged[key] = replace(kept, affects=tuple(it for it in affects if it != kept.subject))
    return list(merged.values())
