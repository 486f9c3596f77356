"""Compare a stated figure, or a calculation on numbers, with the value that a document's definitions give."""

import math
import re
from dataclasses import replace
from fractions import Fraction

from checker.checks.documents.judgement import FaultKind, Judgement
from checker.checks.documents.numbers import exact_value, has_open_division, same_value, units_in, without_units
from checker.checks.documents.own.algebra import UNIT_FACTORS
from checker.checks.documents.sums import judge_step
from checker.readers.prose.statement import Link, Operand
from checker.terms.expr import Expr, Op
from checker.terms.walk import postorder

_TIME_AND_BITS = tuple(Fraction(step) ** power for step in (8, 60, 3600, 86400) for power in (1, -1))


def judge_result(formula: Operand, values: list[Expr], link: Link) -> Judgement:
    """`values` are the ways to work the formula out, the exact one first."""
    judgement = judge_step(replace(formula, readings=tuple(values), unit=None), link)
    if judgement.fault is FaultKind.WRONG_SUM and (reason := _other_meaning(values[0], link)):
        return Judgement(FaultKind.UNCLEAR, link.term, reason=reason)
    return judgement


def _other_meaning(value: Expr, link: Link) -> str:
    """A name may be in any unit, since nothing declares one."""
    figure = link.term
    if has_open_division(value) and math.ceil(exact_value(value) or 0) == exact_value(figure.shown):
        return "it may be rounded up"
    is_round = re.fullmatch(r"[1-9]\d?00+", figure.text.replace(",", ""))
    if is_round and Fraction(exact_value(value) or 0).denominator > 1 and same_value(value, figure.shown, rough=True):
        return "it may be a round estimate"
    written = f"{figure.text} {figure.label} {' '.join(it.spelling for it in units_in(value))}"
    factors = [Fraction(1), *UNIT_FACTORS]
    if re.search(r"(?i)bit|bps|[kmgt]b/s|min|hour|day|\bh\b|[分时天]", written):
        factors += [step * factor for step in _TIME_AND_BITS for factor in factors]
    if "%" in written or any((node.spelling or "").endswith("%") for node in postorder(value)):
        factors += [Fraction(100), Fraction(1, 100)]
    pairs = [(value, figure.shown), (without_units(value), without_units(figure.shown))]
    numbers = [(exact_value(left) or 0, right) for left, right in pairs]
    scaled = ((number * factor, right) for number, right in numbers for factor in factors)
    if any(same_value(Expr(Op.LITERAL, data=number), right, link.relation == "≈") for number, right in scaled):
        return "its names may be in other units"
    return ""


def miscopies(value: Expr, calculation: Expr) -> bool:
    """Whether a calculation has most of the numbers that the definitions give, and so is no other example."""
    ours, theirs = ({node.data for node in postorder(it) if node.op is Op.LITERAL} for it in (calculation, value))
    return len(theirs - ours) <= max(1, len(theirs) // 3)
