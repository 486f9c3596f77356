"""`rounding`: the rounding of a float changes a decision, and so a value breaks its formula or a rule."""

from collections.abc import Sequence
from dataclasses import replace
from fractions import Fraction
from typing import NamedTuple

from checker.checks.evidence import format_value, plot, side
from checker.design.findings import Finding, Kind, Severity, Side
from checker.design.model import Model
from checker.terms.domain import Point, magnitude
from checker.terms.evaluate import value_at
from checker.terms.expr import COMPARISONS, DECISIONS, Expr, ExpressionError, Op, any_of, apply, literal
from checker.terms.facts import Sort, is_integer, same, simplified, sort_of
from checker.terms.floats import Precision, decimal_digits
from checker.terms.interval import Interval
from checker.terms.location import Location
from checker.terms.printing.text import show
from checker.terms.values import Member, Value
from checker.terms.walk import operands, postorder, rewrite

NEGLIGIBLE = Fraction(1, 10**6)
_MAX_SPELLING_LENGTH = 100
_SIGNS = {Op.LT: "<", Op.LE: "<=", Op.GT: ">", Op.GE: ">=", Op.EQ: "==", Op.NE: "!="}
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
        trail.append(max(changed, key=_has_operation) if node.op in COMPARISONS else changed[0])
    # In a sum, the operands of the term have no one value.
    trail += reversed(list(postorder(node.args[0], children=operands))) if node.op is Op.SUM else ()
    for place, decision in reversed(list(enumerate(trail[:-1]))):
        rounded = [it for it in trail[place:] if it.op is Op.ROUNDED]
        if decision.op in DECISIONS and rounded and exact[decision] is not decision:
            operand = next((it for it in trail[place + 1 :] if it in decision.args), decision.args[0])
            return Slip(decision, operand, next((it for it in reversed(rounded) if it.at), rounded[0]), exact)
    return None


def _has_operation(value: Expr) -> bool:
    return any(node.op is Op.ROUNDED and node.at for node in postorder(value, children=operands))


def explained(model: Model, slip: Slip, point: Point, fallback: Location) -> tuple[list[Side], str, str]:
    """The lines, the cause and the integer spelling."""
    operand, precision = slip.exact[slip.operand], slip.operation.data
    at = slip.operation.at or slip.decision.at or fallback
    sides = [side(model, "operation", at, slip.exact[slip.operation if slip.operation.at else slip.operand])]
    if slip.decision.at and slip.decision.at != at:
        sides.append(side(model, "decision", slip.decision.at, slip.exact[slip.decision]))
    shown = side(model, "", at, operand).formula
    got, meant = (value_at(it, point) for it in (slip.operand, operand))
    if got is None or meant is None:
        cause = f"`{shown}` is rounded in a `{precision}`"
    else:
        cause = f"`{shown}` is {_as_printed(got, precision)} in a `{precision}`, but exactly {format_value(meant)}"
    return sides, cause, _integer_spelling(slip.exact[slip.decision], at.path.endswith(_PYTHON_SUFFIXES))


def _as_printed(value: Value, precision: Precision) -> str:
    return format_value(value) if isinstance(value, (Interval, Member, str)) else decimal_digits(value, precision)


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


def _tolerance(got: Value | None, meant: Value | None, severity: Severity) -> str:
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


def _integer_spelling(decision: Expr, in_python: bool) -> str:
    """A sentence, or nothing if the decision is not one on fractions."""
    op, operand = decision.op, decision.args[0] / decision.args[1] if decision.args[1:] else decision.args[0]
    if any(node.op in (Op.LOG, Op.LOG2) for node in postorder(operand, children=operands)):
        return "Count in integers: compare with the powers of the base, or use the bit length for base 2."
    try:
        if op in COMPARISONS:
            sides = [_as_fraction(arg) for arg in decision.args]
            if sides[0] is None or sides[1] is None:
                return ""
            (a, b), (c, d) = sides[0], sides[1]
            text = f"{show(simplified(a * d))} {_SIGNS[op]} {show(simplified(c * b))}"
        elif (fraction := _as_fraction(operand)) is None:
            return ""
        else:
            top, bottom = fraction
            if op is Op.ROUND:
                top, bottom = top * 2 + bottom, bottom * 2
            top, bottom = simplified(top + bottom - 1 if op is Op.CEIL else top), simplified(bottom)
            text = f"{_bracketed(top, '+-')} {'//' if in_python else '/'} {_bracketed(bottom, '+-*')}"
    except ExpressionError:
        return ""
    return f"Write it in integers: `{text}`." if len(text) <= _MAX_SPELLING_LENGTH else ""


def _bracketed(value: Expr, signs: str) -> str:
    text = show(value)
    return f"({text})" if any(sign in text for sign in signs) else text


def _as_fraction(value: Expr) -> tuple[Expr, Expr] | None:
    """A numerator and a denominator in integers."""
    one, found = literal(1), dict[Expr, tuple[Expr, Expr]]()

    def parts(node: Expr) -> tuple[Expr, ...]:
        return operands(node) if node.op in (Op.NAMED, Op.GUARD, Op.ADD, Op.SUB, Op.MUL, Op.DIV) else ()

    for node in postorder(value, children=parts):
        inner = [found[arg] for arg in parts(node)]
        if len(inner) == 1:
            found[node] = inner[0]
        elif inner:
            (a, b), (c, d) = inner
            if node.op in (Op.MUL, Op.DIV):
                found[node] = (a * c, b * d) if node.op is Op.MUL else (a * d, b * c)
            else:
                found[node] = (apply(node.op, a, c), b) if same(b, d) else (apply(node.op, a * d, c * b), b * d)
        elif node.op is Op.LITERAL:
            found[node] = literal(node.data.numerator), literal(node.data.denominator)
        elif is_integer(node):
            found[node] = node, one
        else:
            return None
    return found[value]
