"""Find a loose way of rounding under which a sum that does not hold is right. Such a sum is only a note."""

import math
import re
from fractions import Fraction

from checker.checks.documents.fixes import ratio
from checker.checks.documents.label_readings import LabelledSum
from checker.checks.documents.numbers import (
    FROM_OPERANDS,
    exact_value,
    has_open_division,
    in_binary_units,
    is_decimal,
    same_value,
    units_in,
    without_units,
    written_number,
)
from checker.notation.numerals import last_figure, last_place
from checker.notation.units import NUMBER, binary_twin
from checker.terms.expr import Expr, Op, literal
from checker.terms.walk import postorder, rewrite

_ROUND = Fraction(11, 10)
_ESTIMATED = Fraction(5, 4)
_ROUGH = Fraction(106, 100)
_STEP = Fraction(1025, 1000)
_SLIGHT = Fraction(1001, 1000)
_FINE = Fraction(1, 1000)  # a decimal with fewer places may well be exact
_MAGNIFYING = (Op.EXP, Op.LOG, Op.LOG2, Op.POW)
_MAX_ROUNDED = 8
_MANY_STEPS = 100
_FLOAT = 2**24
_DOUBLE = 1 + Fraction(1, 2**51)


def doubt_of_rounding(it: LabelledSum) -> str:
    """How the sum may have been rounded, or "" if no rounding explains it."""
    if _is_round_estimate(it) or _is_rough_figure(it) or _is_loosely_rounded(it):
        return "is right only as a round estimate"
    if _is_rounded_up(it):
        return "is right only if it is rounded up"
    if _converts_roughly(it):
        return "is right only if its unit is converted roughly"
    if _is_floating_point(it):
        return "is right only in floating point"
    if _has_rounded_operand(it):
        return "is right only if one of its figures has more digits than it shows"
    return ""


def _is_round_estimate(it: LabelledSum) -> bool:
    """As in `50 TB / 86400 s = 600 MB/s`, `4e9 / 86400 = 40,000` and `8e8 / 86400 = 10^4`."""
    ours, theirs = exact_value(it.left) or 0, exact_value(it.right) or 0
    if it.right.op is Op.POW and it.right.args[0].data == 10 and it.left.op is Op.POW:
        return ratio(ours, theirs) < 3  # `1024^8 = 10^24`
    if any(node.op is Op.POW and node.args[0].data in (2, 10) for node in postorder(it.right)):
        # Two close whole numbers, as in `16386 = 2^14`, are a slip.
        return not written_number(it.left) and ratio(ours, theirs) < _ROUND
    number = written_number(it.right)
    found = re.fullmatch(r"[1-9]{1,2}(00+)", number.spelling or "") if number else None
    if not (number and found and has_open_division(it.left)):
        return False
    is_cut_short = 0 < ours / theirs - 1 < min(Fraction(10 ** len(found[1]), number.data), Fraction(1, 5))
    return (is_cut_short and number.data >= 1000) or same_value(it.left, it.right, rough=True)


def _is_rough_figure(it: LabelledSum) -> bool:
    """As in `1000 / 300 = 3.5 TPS`: a labelled quotient that does not come out, of figures that may be rounded."""
    number = written_number(it.right)
    if not (number and (it.label or units_in(it.right)) and has_open_division(it.left)):
        return False
    digits = (number.spelling or "").replace(".", "").strip("0")
    is_inexact = (Fraction(exact_value(without_units(it.left)) or 0) * 1000).denominator > 1
    return is_inexact and 1 < it.off_by < (_ROUGH if len(digits) <= 2 else 1 + FROM_OPERANDS)


def _is_loosely_rounded(it: LabelledSum) -> bool:
    """As in `41 × 17 ≈ 645`, `1/61 + 1/62 = 0.0326` and `144M × 2.25 KB = 300 GB`."""
    number, off_by = written_number(it.right), it.off_by
    if it.rough and any(unit.dimension == NUMBER for unit in units_in(it.left)):
        return 1 < off_by <= _ESTIMATED  # `10M / 10^5 ≈ 120`
    if not (number and 1 < off_by < _ROUND) or it.rough:
        return it.rough and 1 < off_by < _ROUND
    is_converted = bool(units_in(it.left) and set(units_in(it.right)) - set(units_in(it.left)))
    is_amount = bool(units_in(it.right) or it.label or "e" in (number.spelling or ""))
    zeros = re.fullmatch(r"([1-9]\d*?)(0+)(?:e\d+)?", number.spelling or "")
    if zeros and is_converted and len(zeros[1]) == 1 < len(zeros[2]):
        return True
    if zeros and is_amount and off_by < 1 + FROM_OPERANDS:
        return True
    steps = number.data / Fraction(last_place(number.spelling or "1"))
    true_steps = steps * Fraction(exact_value(it.left) or 0) / Fraction(exact_value(it.right) or 1)
    is_one_quotient = it.left.op is Op.DIV and all(map(written_number, it.left.args))
    return not is_one_quotient and steps > _MANY_STEPS and true_steps.denominator > 1 and abs(true_steps - steps) < 2


def _is_rounded_up(it: LabelledSum) -> bool:
    """As in `250 / 80 = 4` and `1.2 GB + 0.2 GB ≈ 2 GB`, which leave room to spare."""
    number, value, written = written_number(it.right), *(exact_value(side) or 0 for side in it.bare[:2])
    if not (number and 0 < value < written):
        return False
    is_count = has_open_division(it.left) or any(map(is_decimal, postorder(it.left)))
    if is_count and not is_decimal(number) and math.ceil(value * number.data / written) == number.data:
        return True
    return it.rough and value * number.data / written > number.data - last_figure(number.spelling or "1") >= 0


def _converts_roughly(it: LabelledSum) -> bool:
    """As in `2048 × 4096 × 2 = 16.4 MB`, which is within one step of 1000 for 1024 of a right figure."""
    is_binary = any("iB" in unit.spelling for unit in units_in(it.left) if unit not in units_in(it.right))
    if is_binary and it.fits(Fraction(1000, 1024)):
        return True  # `280 KiB / 100 KB/s = 2.80 s`
    units = [unit for unit in units_in(it.right) if binary_twin(unit) or "iB" in unit.spelling]
    units = [unit for unit in units if unit not in units_in(it.left)]
    if not (units and written_number(it.right)):
        return False
    decimal, binary = (exact_value(side) or 0 for side in (it.right, in_binary_units(it.right)))
    return decimal / _STEP <= (exact_value(it.left) or 0) <= binary * _STEP


def _is_floating_point(it: LabelledSum) -> bool:
    """As in `1/√2 = 0.7071067811865476`, and in `(1e16 + 1) - 1e16 = 0`, where a small term is lost."""

    def rounded(node: Expr, copy: Expr) -> Expr:
        sizes = [abs(Fraction(exact_value(term) or 0)) for term in copy.args] if node.op is Op.ADD else [Fraction(0)]
        return copy.args[sizes.index(max(sizes))] if 0 < min(sizes) * _FLOAT <= max(sizes) else copy

    number = written_number(it.right)
    if number and is_decimal(number) and 1 < it.off_by < _DOUBLE:
        return True
    return it.left.op is Op.SUB and same_value(rewrite(it.left, finish=rounded), it.right)


def _has_rounded_operand(it: LabelledSum) -> bool:
    """As in `1,157 × 100 = 115,741` and `0.6065 / 0.0003 = 1807.9`, which go on from an earlier result's true value."""
    is_slight = it.off_by < _SLIGHT
    # These steps can make much of a small error.
    magnifies = any(node.op.is_rounding or node.op in _MAGNIFYING for node in postorder(it.left))
    has_product = any(node.op in (Op.MUL, Op.DIV, *_MAGNIFYING) for node in postorder(it.left))

    def may_be_rounded(node: Expr) -> bool:
        if node.op is not Op.LITERAL or not node.spelling:
            return False
        if is_decimal(node) or "e-" in node.spelling:
            return is_slight or magnifies or last_place(node.spelling) <= _FINE
        return is_slight and node.data > 100 and node.data % 10 != 0 and node.data % 16 != 0

    def moved(figure: Expr, way: int) -> Fraction:
        value = figure.data + way * Fraction(last_place(figure.spelling or "1"), 2)
        return Fraction(exact_value(rewrite(it.left, {figure: literal(value)}.get)) or 0)

    figures = [node for node in postorder(it.left) if may_be_rounded(node)][:_MAX_ROUNDED]
    ends = (sorted(moved(figure, way) for way in (-1, 1)) for figure in figures)
    return has_product and any(low <= (exact_value(it.right) or 0) <= high for low, high in ends)
