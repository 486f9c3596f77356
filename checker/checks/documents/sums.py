"""`arithmetic`: a calculation on numbers alone, such as `(4096 + 4096) × 1024 × 2 B = 16.8 MB`."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from fractions import Fraction

from checker.checks.documents.excuses import other_meaning
from checker.checks.documents.judgement import RIGHT, Fault, Judgement
from checker.checks.documents.numbers import (
    binary_advice,
    decimal_units,
    exact_value,
    in_binary_units,
    same_value,
    units_in,
    with_units,
    without_units,
    written_number,
)
from checker.readers.markdown.statement import Link, Statement, Term
from checker.terms.expr import Expr, Op, measured
from checker.terms.unit import Unit
from checker.terms.walk import postorder

_DECIMAL_FACTORS = frozenset(Fraction(1000) ** power for power in (-4, -3, -2, -1, 1, 2, 3, 4)) | {60, 3600}
_BINARY_DIVISORS = frozenset({8, *(1024**power for power in range(1, 5))})


def judge_sum(statement: Statement) -> Judgement:
    """The first link that is wrong, if any."""
    terms, verdict = statement.terms, RIGHT
    for count, link in enumerate(statement.links):
        step = judge_step(terms[count], link, statement.nearby_units)
        # A later figure may be rounded from the exact value, and not from the rounded one before it.
        if step.fault and count and not judge_step(terms[0], link).fault:
            continue
        if step.fault is Fault.WRONG_SUM:
            return step
        verdict = verdict if verdict.fault else step
    return verdict


def judge_step(left: Term, link: Link, nearby_units: Sequence[Unit] = ()) -> Judgement:
    right, rough = link.term, link.relation == "≈"
    pairs = [(one, other) for one in numeric_readings(left) for other in numeric_readings(right)]
    if not pairs or any(exact_value(expr) is None for expr in pairs[0]):
        return Judgement(Fault.UNCLEAR, right, reason="a side has no value")
    if any(_agree(*pair, rough) for pair in pairs):
        return RIGHT
    first, second = pairs[0]
    for units in decimal_units(first, second):
        if _agree(in_binary_units(first, units), in_binary_units(second, units), rough):
            return Judgement(Fault.BINARY_UNIT, right, reason=binary_advice(units))
    if excuse := other_meaning(first, second, rough, nearby_units):
        return Judgement(Fault.UNCLEAR, right, reason=excuse)
    return Judgement(Fault.WRONG_SUM, right, written=second, target=first, other=left)


def numeric_readings(term: Term) -> list[Expr]:
    """Those that name nothing, each in the unit of its remark or column if it has none of its own."""
    readings = [it for it in term.readings if not any(node.op is Op.REF for node in postorder(it))]
    if term.unit is None:
        return readings
    scaled = [it if units_in(it) else measured(it, term.unit) for it in readings]
    return [*scaled, *(it for it in readings if not written_number(it))]


def _agree(left: Expr, right: Expr, rough: bool) -> bool:
    return any(same_value(*pair, rough) for pair in _ways_to_compare(left, right))


def _ways_to_compare(left: Expr, right: Expr) -> Iterator[tuple[Expr, Expr]]:
    """As physical values, and as bare numbers where the units are left out or converted in the calculation."""
    yield left, right
    ours, theirs = units_in(left), units_in(right)
    is_converted = bool(ours and theirs) and _converts(left)
    if (ours or theirs) and (is_converted or not ours or not theirs or len({*ours, *theirs}) == 1):
        yield without_units(left), without_units(right)
    if is_converted:
        yield left, without_units(right)
        yield with_units(left, _bits_as_count), right
    number = written_number(right)
    if number and (number.spelling or "").endswith("%") and any(node.data == 100 for node in postorder(left)):
        yield left / 100, right


def _bits_as_count(unit: Unit) -> Unit:
    return replace(unit, scale=unit.scale * 8) if "bit" in unit.spelling or "bps" in unit.spelling else unit


def _converts(expr: Expr) -> bool:
    """Whether it has a factor that turns one unit into another, as `/ 1024` and `× 1e6` do."""
    for node in postorder(expr):
        if node.op is Op.DIV or node.op is Op.MUL:
            factor = None if units_in(node.args[1]) else exact_value(node.args[1])
            if factor in _DECIMAL_FACTORS or (node.op is Op.DIV and factor in _BINARY_DIVISORS):
                return True
    return False
