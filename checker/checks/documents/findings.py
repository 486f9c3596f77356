"""Turn the judgement of a wrong or unreadable statement into a finding, with its message and evidence."""

from collections.abc import Sequence
from dataclasses import replace
from decimal import Context
from fractions import Fraction
from functools import partial

from checker.checks.documents.fixes import fix_of_figure, fix_of_sum, is_percentage, ratio
from checker.checks.documents.judgement import DISAGREEMENTS, FaultKind, Judgement
from checker.checks.documents.label_readings import dimension_of
from checker.checks.documents.numbers import (
    exact_value,
    has_open_division,
    is_times_100,
    units_in,
    without_units,
    written_number,
)
from checker.checks.documents.target import lone_name
from checker.checks.evidence import side, undecided
from checker.checks.mismatch import Source, mismatch
from checker.design.declarations import Name
from checker.design.edits import ROUGHLY
from checker.design.findings import Finding, Kind, Severity, Side
from checker.design.model import Model
from checker.design.witness import complete, format_value
from checker.notation.units import NUMBER
from checker.readers.prose.statement import Operand, Statement
from checker.terms.domain import Number
from checker.terms.evaluate import value_at
from checker.terms.expr import TRUE, Expr, Op
from checker.terms.facts import inputs_of
from checker.terms.location import Location
from checker.terms.printing.text import show_number
from checker.terms.values import Evaluated
from checker.terms.walk import postorder, unwrapped

DOCUMENT = "document"
_SET_ASIDE = "Mend it, or set it aside with `<!-- specproof: ignore -->` on the line before its block."
_BINARY_HINT = "`MB` is 10^6 bytes and `MiB` is 2^20; the figure is right for the binary unit."
_SHOWN_HELPERS = 8
_SHOWN_DIGITS = 12


def unreadable(statement: Statement) -> Finding:
    return _unchecked(statement, statement.at, f"cannot read `{statement.text}`: {statement.reason}")


def not_understood(statement: Statement, words: str, *, holds: bool) -> Finding:
    """The finding for words that may change a statement: a note if it is right without them, else a warning."""
    outcome = "holds" if holds else "does not hold"
    message = f"`{statement.text}` was not checked: “{words}” may change its meaning, and without that it {outcome}"
    hint = "Put what the words mean into the formula, or move them to a sentence of their own."
    finding = _unchecked(statement, statement.at, message, hint)
    return replace(finding, severity=Severity.NOTE) if holds else finding


def under_what_if(statement: Statement, what_if: str) -> Finding:
    """A warning for the constant's figure, which may be stale or only tried, and a note for what rests on it."""
    if statement.text != what_if:
        finding = _unchecked(statement, statement.at, f"`{statement.text}` was not checked: it supposes `{what_if}`")
        return replace(finding, severity=Severity.NOTE)
    hint = "Mend it if it is stale. If it only tries another value, start the sentence with “If”, or set it aside."
    return _unchecked(statement, statement.at, f"`{what_if}` is not the design's value, but may only be tried", hint)


def _unchecked(statement: Statement, at: Location, message: str, hint: str = _SET_ASIDE) -> Finding:
    sides = (Side(DOCUMENT, place) for place in dict.fromkeys((at, statement.at)))
    return Finding(Kind.UNCHECKED, Severity.WARNING, statement.subject, message, tuple(sides), hint=hint)


def without_design(statement: Statement, judgement: Judgement) -> Finding | None:
    """The finding for a fault that can be explained without the design's formulas."""
    at = judgement.term.at if judgement.term else statement.at
    match judgement.fault:
        case FaultKind.WRONG_SUM:
            return _wrong_sum(statement, judgement, at)
        case FaultKind.BINARY_UNIT:
            message = f"{judgement.reason} in `{statement.text}`"
            sides = tuple(Side(DOCUMENT, place) for place in dict.fromkeys((at, statement.at)))
            return Finding(Kind.UNIT, Severity.WARNING, statement.subject, message, sides, hint=_BINARY_HINT)
        case FaultKind.LOOSE_SUM:
            message = f"`{statement.text}` {judgement.reason}"
            return Finding(Kind.ARITHMETIC, Severity.NOTE, statement.subject, message, (Side(DOCUMENT, at),))
        case FaultKind.DIMENSION:
            message = f"`{statement.subject}` {judgement.reason}"
            return Finding(Kind.UNIT, Severity.ERROR, statement.subject, message, (Side(DOCUMENT, at),))
        case FaultKind.UNCHECKABLE:
            return _unchecked(statement, at, f"`{statement.text}` was not checked: {judgement.reason}")
        case FaultKind.UNDECIDED:
            return undecided(statement.subject, at, f"whether `{statement.text}` holds")
    return None


def with_one_binary_unit(findings: Sequence[Finding], *, as_note: bool = False) -> list[Finding]:
    """One file's findings, with those of `KB` for `KiB` made into one. It is a habit, and not many faults."""
    habit = [it for it in findings if it.hint == _BINARY_HINT]
    if not habit:
        return list(findings)
    first, *others = habit
    more = f", and likewise in {len(others)} more place{'s' * (len(others) > 1)}" if others else ""
    one = replace(
        first,
        severity=Severity.NOTE if as_note else first.severity,
        message=first.message + more,
        sides=(*first.sides, *(side for it in others for side in it.sides if side.label == DOCUMENT)),
    )
    return [one if it is first else it for it in findings if it is first or it.hint != _BINARY_HINT]


def _wrong_sum(statement: Statement, judgement: Judgement, at: Location) -> Finding:
    left, right = judgement.other, judgement.term
    assert left and right and judgement.target and judgement.written
    value = in_units_of(judgement.target, judgement.written)
    message = f"`{left.text}` is {value}, not {right.text}"
    if not left.expr.args and right.expr.args and not units_in(right.expr):
        message = f"`{right.text}` is {in_units_of(judgement.written, judgement.target)}, not {left.text}"
    sides = (Side(DOCUMENT, place) for place in dict.fromkeys((at, left.at)))
    fix = fix_of_sum(judgement.target, judgement.written) or fix_of_sum(judgement.written, judgement.target)
    if _measure_other_things(judgement.target, judgement.written):
        message, fix = f"`{left.text}` does not have the dimension of {right.text}", None
    hint = statement.basis and f"This figure was checked because {statement.basis}."
    return Finding(Kind.ARITHMETIC, Severity.ERROR, statement.subject, message, tuple(sides), hint=hint, fix=fix)


def _measure_other_things(calculation: Expr, figure: Expr) -> bool:
    """A bare side may leave its unit out, and a `/day` may be a mere label."""
    sides = [it for it in map(dimension_of, (calculation, figure)) if it and it != NUMBER]
    return len({it._replace(seconds=0) for it in sides}) > 1


def in_units_of(calculation: Expr, figure: Expr) -> str:
    """Its value in the figure's unit, unless that is further from the figure than the bare number is."""
    unit = next(iter(units_in(figure)), None)
    physical, plain, written = (exact_value(it) or 0 for it in (calculation, without_units(calculation), figure))
    number = written_number(figure)
    # With fewer digits than a long figure has, the two could look the same.
    short = partial(_short, digits=sum(map(str.isdigit, number.spelling or "")) if number else 0)
    if unit is None and is_percentage(figure):
        options = [physical * 100, *[physical] * is_times_100(calculation)]
        return f"{short(min(options, key=lambda it: ratio(it, written * 100)))}%"
    if unit is None:
        # The bare number may be the very figure that is wrong, as in `128 MiB / 4 KiB = 32`.
        return short(physical if plain == written else min(physical, plain, key=lambda it: ratio(it, written)))
    options = [physical / unit.scale, *([] if units_in(calculation) else [plain])]
    nearest = min(options, key=lambda it: ratio(it, written / unit.scale))
    return f"{short(nearest)} {unit.spelling}"


def _short(value: Number, digits: int = 0) -> str:
    rounded = Fraction(Context(prec=max(6, digits)).divide(value.numerator, value.denominator))
    is_short = rounded == value or (value.denominator == 1 and abs(value) < 10**_SHOWN_DIGITS)
    return show_number(value) if is_short else f"about {show_number(rounded)}"


def explained(model: Model, statement: Statement, judgement: Judgement, against: Side) -> Finding | None:
    """The finding for a judgement. `against` has the label and place of what the statement was compared with."""
    if judgement.fault not in DISAGREEMENTS:
        finding = without_design(statement, judgement)
        is_compared = finding and finding.kind is Kind.UNIT
        return replace(finding, sides=(*finding.sides, against)) if finding and is_compared else finding
    assert judgement.term
    if statement.premise.doubt:
        message = (
            f"`{statement.text}` does not hold for every input, and its condition, "
            f"“{statement.premise.doubt}”, cannot be read"
        )
        hint = "Write the condition as a formula, or give it in `<!-- specproof: when CONDITION -->` before the block."
        return _unchecked(statement, judgement.term.at, message, hint)
    if judgement.fault is FaultKind.FAILS:
        finding = _violation(model, statement, judgement, against)
    elif judgement.fault is FaultKind.DIFFERS and lone_name(statement.terms[0].expr):
        finding = _mismatch(model, statement, judgement, against)
    else:
        finding = _wrong_value(model, statement, judgement, against)
    # Where two documents disagree, either may be the stale one. Code may be at fault too, but a rule file is the rule.
    if judgement.fault is not FaultKind.FAILS and against.label != DOCUMENT:
        declared = model.design.names.get(lone_name(statement.terms[0].expr))
        finding = replace(finding, fix=fix_of_figure(judgement, declared, is_safe=against.label != "code"))
    shown = finding.locations
    helpers = (Side("helper", at) for at in judgement.term.helpers[:_SHOWN_HELPERS] if at not in shown)
    start = [] if statement.at in shown else [Side(DOCUMENT, statement.at)]
    return replace(finding, sides=(*finding.sides, *helpers, *start))


def _mismatch(model: Model, statement: Statement, judgement: Judgement, against: Side) -> Finding:
    assert judgement.term and judgement.written and judgement.target
    actual, expected = (
        Source(DOCUMENT, judgement.term.at, judgement.written),
        Source(against.label, against.at, judgement.target),
    )
    aim = _before_final_floor(judgement.target) if has_open_division(judgement.term.expr) else None
    witness = judgement.outcome.witness or {}
    finding = mismatch(model, statement.subject, actual, expected, witness, judgement.given, aim=aim)
    where = " and ".join(filter(None, (statement.premise.text, judgement.assumed)))
    finding = replace(finding, message=f"{finding.message}, where {where}") if where else finding
    if not any(relation == "≈" and term.text == judgement.term.text for relation, term in statement.links):
        return finding
    sides = (
        replace(it, formula=it.formula.replace(" = ", " ≈ ", 1)) if it.at == actual.at else it for it in finding.sides
    )
    return replace(finding, sides=tuple(sides), message=f"{finding.message}; `≈` allows {ROUGHLY * 100}%")


def _before_final_floor(value: Expr) -> Expr | None:
    """What a bare `/` has to equal, so that the floor which it may leave out is not named as the cause."""
    top = unwrapped(value)
    if top.op is Op.FLOOR_DIV:
        return Expr(Op.DIV, top.args, at=top.at)
    return top.args[0] if top.op is Op.FLOOR else None


def _wrong_value(model: Model, statement: Statement, judgement: Judgement, against: Side) -> Finding:
    head, term, target = statement.terms[0], judgement.term, judgement.target
    assert term and target and judgement.written
    name, is_example = lone_name(head.expr), judgement.fault is FaultKind.WRONG_EXAMPLE
    point = complete(model, judgement.outcome.witness or {}, target, judgement.written)
    left_out = [it for it in inputs_of(target) if it not in judgement.point] if is_example else []
    if left_out:
        message = f"no value of {', '.join(left_out)} makes `{name or head.text}` {term.text}"
    else:
        message = f"`{name or head.text}` is {_like(term, value_at(target, point), model.design.names.get(name))}"
    message += " in this example" * bool(judgement.point) + f", not {term.text}" * (not left_out)
    sides = (
        Side(DOCUMENT, term.at, statement.text),
        side(model, against.label, against.at, target, name=name, point=point),
    )
    kind = Kind.ARITHMETIC if is_example else Kind.MISMATCH
    return Finding(kind, Severity.ERROR, statement.subject, message, sides, witness=point)


def _like(term: Operand, value: Evaluated | None, declared: Name | None) -> str:
    """The true value, in the unit in which the document gives its own."""
    units = units_in(term.shown)
    if not units or not term.is_numeric or not isinstance(value, (int, Fraction)):
        return format_value(value, declared)
    scale = declared.unit.scale if declared and declared.unit else 1
    return f"{_short(value * scale / units[-1].scale)} {units[-1].spelling}"


def _violation(model: Model, statement: Statement, judgement: Judgement, against: Side) -> Finding:
    claim = judgement.written or TRUE
    point = complete(model, judgement.outcome.witness or {}, claim, judgement.given)
    outermost = postorder(claim, children=lambda node: () if node.op is Op.NAMED else node.args)
    read = {node.data: node for node in outermost if node.op is Op.NAMED and node.data in model.design.names}
    values = (
        side(model, against.label, node.at or against.at, node, name=name, point=point) for name, node in read.items()
    )
    where = f", where {statement.premise.text}" if statement.premise.text else ""
    message = f"`{statement.text}` does not hold for every input{where}"
    if statement.premise.is_converse:
        message = f"`{statement.text}` is said to hold only under its condition, but also holds{where[1:]}"
    sides = (Side(DOCUMENT, statement.at, statement.text), *values)
    return Finding(Kind.VIOLATION, Severity.ERROR, statement.subject, message, sides, witness=point)
