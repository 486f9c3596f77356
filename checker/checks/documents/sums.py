"""Check a calculation on numbers alone, such as `(4096 + 4096) × 1024 × 2 B = 16.8 MB`."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace
from fractions import Fraction

from checker.checks.documents.alternative_readings import other_meaning
from checker.checks.documents.judgement import RIGHT, FaultKind, Judgement
from checker.checks.documents.label_readings import LabelledSum, dimension_of, meaning_of_labels
from checker.checks.documents.loose_sums import first_operand, last_terms, with_brackets
from checker.checks.documents.numbers import (
    binary_advice,
    decimal_units,
    exact_value,
    in_binary_units,
    is_times_100,
    same_value,
    units_in,
    with_units,
    without_units,
    written_number,
)
from checker.checks.documents.sum_doubts import doubt_of_sum
from checker.checks.documents.sum_evidence import Neighbours, is_calculation, is_close
from checker.checks.documents.unit_agreement import have_like_units
from checker.notation.units import NUMBER
from checker.readers.prose.statement import Link, Operand, Statement
from checker.terms.expr import Expr, Op, measured
from checker.terms.unit import Unit
from checker.terms.walk import postorder, rewrite

NO_CALCULATION = "does not hold, but too little shows that it is meant as a calculation"
_ALONE = Neighbours()
_OUT_OF = "its `/` may mean “out of”, or start another sum"
_UNLIKE_UNITS = "its numbers agree, but its units do not"
_MAX_CONVERSIONS = 4
_UNIT_FACTORS = frozenset({8, 60, 3600, *(Fraction(step) ** power for step in (1000, 1024) for power in range(-4, 5))})


def judge_sum(statement: Statement, neighbours: Neighbours = _ALONE) -> Judgement:
    """Judge each link in order, and stop at the first that is wrong."""
    terms, verdict = statement.terms, RIGHT
    for count, link in enumerate(statement.links):
        step = judge_step(terms[count], link, statement.nearby_units, statement.labels)
        if not step.holds and _is_out_of(terms[count], *statement.links[count : count + 2]):
            return verdict if verdict.fault else Judgement(FaultKind.UNCLEAR, link.term, reason=_OUT_OF)
        # A later figure may be rounded from the exact value, and not from the rounded one before it.
        if not step.holds and count and judge_step(terms[0], link).holds:
            continue
        if step.fault is FaultKind.WRONG_SUM and (doubt := statement.doubt or terms[count].doubt or link.term.doubt):
            step = replace(step, fault=FaultKind.LOOSE_SUM, reason=doubt)
        elif step.fault is FaultKind.WRONG_SUM and not statement.basis:
            step = _weighed(step, statement, count, neighbours)
        neighbours = neighbours._replace(right=neighbours.right + step.holds)
        if step.fault is FaultKind.WRONG_SUM:
            return step
        verdict = step if verdict.holds and step.fault else verdict
    return verdict


def _is_out_of(left: Operand, link: Link, following: Link | None = None) -> bool:
    """Whether a spaced `/` ends the sum, as in `4 × 16 KB = 64 KB / 192 KB`, and does not carry it on."""
    right = link.term.expr
    start = first_operand(right)
    if start is None or not re.match(r"[\d.,]+ ?\w* / ", link.term.text):
        return False
    if following and judge_step(link.term, following).holds:
        return False
    pairs = ((left.expr, start), (in_binary_units(left.expr), in_binary_units(start)))
    return any(_agree(*pair, link.relation == "≈") for pair in pairs)


def _weighed(wrong: Judgement, statement: Statement, count: int, neighbours: Neighbours) -> Judgement:
    """The milder fault, if the link is a step of a running calculation, only lacks brackets, or may be no sum."""
    left, link = statement.terms[count], statement.links[count]
    rough, right, goes_on = link.relation == "≈", link.term, count + 1 < len(statement.links)
    starts = filter(
        None, map(first_operand, numeric_readings(right) if goes_on or not written_number(left.expr) else ())
    )
    if any(_agree(value, start, rough) for start in starts for value in numeric_readings(left)):
        reason = "goes on calculating after an `=`, so its sides are not equal"
    elif goes_on and not written_number(right.expr) and left.text.startswith(right.text):
        reason = "works out only a part of its left side, so its sides are not equal"
    elif not count and _names_next_step(statement):
        reason = "does not hold, but its first side may only say what is then worked out"
    elif any(statement.labels) and any(_agree(it, wrong.written or right.expr, rough) for it in last_terms(left)):
        reason = "is right only if its result is that of its last terms"
    elif _lacks_brackets(left, right, rough) or _lacks_brackets(right, left, rough):
        reason = "is right only with brackets that it does not have"
    else:
        assert wrong.target and wrong.written
        found = LabelledSum(wrong.target, wrong.written, rough, statement.labels, right.label)
        reason = doubt_of_sum(found)
        is_part = left.follows_figure and not is_close(found)
        if not reason and (is_part or not is_calculation(found, neighbours, is_terse=statement.is_terse)):
            reason = NO_CALCULATION
    return replace(wrong, fault=FaultKind.LOOSE_SUM, reason=reason) if reason else wrong


def _lacks_brackets(side: Operand, other: Operand, rough: bool) -> bool:
    return any(_agree(it, value, rough) for it in with_brackets(side) for value in numeric_readings(other))


def _names_next_step(statement: Statement) -> bool:
    """As in `a 224 image with 14 × 14 patches = (224/14)² = 256`, where the calculation that follows is right."""
    head, links = statement.terms[0], statement.links
    is_phrase = head.follows_figure or bool(written_number(head.expr))
    return (
        is_phrase
        and len(links) > 1
        and not written_number(links[0].term.expr)
        and judge_step(links[0].term, links[1]).holds
    )


def judge_step(left: Operand, link: Link, nearby_units: Sequence[Unit] = (), labels: Sequence[str] = ()) -> Judgement:
    right, rough = link.term, link.relation == "≈"
    pairs = [(one, other) for one in numeric_readings(left) for other in numeric_readings(right)]
    if not pairs or any(exact_value(expr) is None for expr in pairs[0]):
        return Judgement(FaultKind.UNCLEAR, right, reason="a side has no value")
    if any(_agree(*pair, rough) for pair in pairs):
        is_alike = have_like_units(numeric_readings(left), numeric_readings(right), right.label, rough)
        return RIGHT if is_alike else Judgement(FaultKind.UNLIKE_UNITS, right, reason=_UNLIKE_UNITS)
    for one, other in pairs:
        for units in decimal_units(one, other):
            if _agree(in_binary_units(one, units), in_binary_units(other, units), rough):
                return Judgement(FaultKind.BINARY_UNIT, right, reason=binary_advice(units))
    converted = [(_without_steps(one, [step]), other) for one, other in pairs for step in _conversions(one, other)]
    # A step that only converts a unit would make a near miss seem far off, and its right value absurd.
    near = [pair for pair in converted if _distance(pair) == (False, 0) and not _agree(*pair, rough)]
    first, second = min((*pairs, *near), key=_distance)
    excuse = other_meaning(first, second, rough, nearby_units)
    if excuse or (labels and (excuse := meaning_of_labels(LabelledSum(first, second, rough, labels, right.label)))):
        return Judgement(FaultKind.UNCLEAR, right, reason=excuse)
    return Judgement(FaultKind.WRONG_SUM, right, written=second, target=first, other=left)


def _distance(pair: tuple[Expr, Expr]) -> tuple[bool, int]:
    """Whether only one side has a time in it, and about how often one must be doubled to reach the other."""
    low, high = sorted(abs(Fraction(exact_value(it) or 0)) for it in pair)
    times = {dimension.seconds for dimension in map(dimension_of, pair) if dimension}
    return len(times) > 1, int(high / low).bit_length() // 2 if low else 0


def numeric_readings(term: Operand) -> list[Expr]:
    """The readings that hold no name, each in the unit of its remark or column if it has none of its own."""
    readings = [it for it in term.readings if not any(node.op is Op.REF for node in postorder(it))]
    if term.unit is None:
        return readings
    scaled = [it if units_in(it) else measured(it, term.unit) for it in readings]
    return [*scaled, *(it for it in readings if not written_number(it))]


def _agree(left: Expr, right: Expr, rough: bool) -> bool:
    return any(same_value(*pair, rough) for pair in _ways_to_compare(left, right)) or _converts(left, right, rough)


def _ways_to_compare(left: Expr, right: Expr) -> Iterator[tuple[Expr, Expr]]:
    """The two sides as physical values, and as bare numbers where one has no units or all units are the same."""
    yield left, right
    ours, theirs = set(units_in(left)), set(units_in(right))
    units = ours | theirs
    # `128 MiB / 4 KiB` is never 32.
    are_independent = len({unit.dimension for unit in units}) == len(units)
    is_one_sided = bool(units) and not (ours and theirs)
    # A unit may be left out on one side, but a multiple is a part of its number: `4 × 8` is not 32k.
    has_multiple = any(unit.dimension == NUMBER for unit in units)
    if (are_independent and not has_multiple) if is_one_sided else len(units) == 1:
        yield without_units(left), without_units(right)
    if ours and theirs and all(unit.dimension == NUMBER for unit in ours):
        # `2.8M / 2048 = 1367 hours`
        yield left, with_units(right, lambda unit: unit if unit.dimension == NUMBER else None)
    number = written_number(right)
    if number and (number.spelling or "").endswith("%") and is_times_100(left):
        yield left / 100, right


def _converts(left: Expr, right: Expr, rough: bool) -> bool:
    """Whether the calculation itself turns one unit into the other, as `4096 B / 1024 = 4 KiB` does."""
    if not (steps := _conversions(left, right)):
        return False
    for dropped in (steps, *([step] for step in steps)):
        if same_value(_without_steps(left, dropped), right, rough):
            bare = (left, without_units(left), with_units(left, _bits_as_count))
            return any(same_value(it, aim, rough) for it in bare for aim in (without_units(right), right))
    return False


def _conversions(left: Expr, right: Expr) -> list[Expr]:
    steps = [node for node in postorder(left) if _is_conversion(node)][-_MAX_CONVERSIONS:]
    return steps if units_in(left) and units_in(right) else []


def _is_conversion(node: Expr) -> bool:
    if node.op not in (Op.MUL, Op.DIV) or units_in(node.args[1]):
        return False
    return exact_value(node.args[1]) in _UNIT_FACTORS


def _without_steps(expr: Expr, steps: list[Expr]) -> Expr:
    return rewrite(expr, finish=lambda node, copy: copy.args[0] if node in steps else copy)


def _bits_as_count(unit: Unit) -> Unit:
    return replace(unit, scale=unit.scale * 8) if "bit" in unit.spelling or "bps" in unit.spelling else unit
