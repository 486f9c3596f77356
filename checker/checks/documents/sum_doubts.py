"""Find a loose way of calculating under which a sum that does not hold is right. Such a sum is only a note."""

import math
import re
from fractions import Fraction

from checker.checks.documents.fixes import is_percentage, ratio
from checker.checks.documents.label_readings import LabelledSum, dimension_of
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
from checker.checks.documents.sum_evidence import is_near
from checker.notation.numerals import last_figure, last_place
from checker.notation.units import NUMBER, binary_twin
from checker.readers.prose.arithmetic.labels import are_alike, seconds_in
from checker.terms.expr import Expr, Op, literal
from checker.terms.walk import postorder, rewrite

_ROUND = Fraction(11, 10)
_ROUGH = Fraction(106, 100)
_STEP = Fraction(1025, 1000)
_SLIGHT = Fraction(1001, 1000)
_FINE = Fraction(1, 1000)  # a decimal with fewer places may well be exact
_MAX_ROUNDED = 8
_MANY_STEPS = 100
_PADDED, _MINUTE = Fraction(14, 10), 1 + Fraction(1, 10**5)
_PARTS_OF_CELL = (2, 3, 4)
_UNSAID_COUNTS = (10**4, 10**5, 10**6)  # no slip of a prefix gives these
_UNSAID_SPANS = (7, 12, 30, 365)
_COPIES = re.compile("(?i)replica|backup|standby|follower|个?(?:副本|备份|从库)")
_FLOAT = 2**24
_DOUBLE = 1 + Fraction(1, 2**51)
_ELEMENT_SIZES = (2, 4, 8)
_SCALES = [Fraction(base) ** power for base in (1000, 1024) for power in range(-4, 5) if power]


def doubt_of_sum(it: LabelledSum) -> str:
    """Why the sum may be right although it does not hold, or "" if nothing suggests that."""
    if size := _element_size(it):
        return f"is right only if each element takes {size} bytes"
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
    if written_number(it.right) and (exact_value(it.right) or 0) < 0 and _bare(it).fits(-1):
        return "is right only if its sign merely marks a fall"
    if _is_scaled_already(it):
        return "is right only if its left side counts in the unit of its result"
    if _has_binary_multiple(it):
        return "is right only if its result counts in steps of 1024"
    if _counts_original(it):
        return "is right only if the original is counted beside its copies"
    if _lacks_small_term(it):
        return "is right only with a small term that it does not mention"
    if _combines_chances(it):
        return "does not hold, but its `×` may combine chances"
    if it.words and any(_bare(edit).fits(1) for edit in it.with_other_operator(Op.MUL, Op.DIV)):
        return "is right only if a `×` or `/` merely links its words"
    if _is_shape(it) and any(map(it.fits, _PARTS_OF_CELL)):
        return "is right only if it counts several things in each cell of a shape"
    if is_near(it):
        return ""
    if any(it.labels) and units_in(it.right) and any(map(it.fits, _UNSAID_COUNTS)):
        return "is right only with a large factor that it does not give"
    if any(map(seconds_in, it.labels)) and it.left.op is Op.MUL and any(map(it.fits, _UNSAID_SPANS)):
        return "is right only if one of its amounts is that of a shorter time"
    if _repeats_operand(it):
        return "does not hold, but its result only repeats one of its figures"
    if _lacks_unit(it):
        return "is right only with a unit that it does not give"
    if _has_labels_for_units(it):
        return "is right only if some of its units are mere labels"
    return "is right only if one of its factors merely describes the others" * _leaves_out_factor(it)


def _off_by(it: LabelledSum) -> Fraction:
    return Fraction(ratio(exact_value(it.left) or 0, exact_value(it.right) or 0))


def _bare(it: LabelledSum) -> LabelledSum:
    """Without the result's unit, if the left side has none."""
    return it if units_in(it.left) else it._replace(right=without_units(it.right))


def _is_rounded_up(it: LabelledSum) -> bool:
    """As in `250 / 80 = 4` and `1.2 GB + 0.2 GB ≈ 2 GB`, which leave room to spare."""
    number, value, written = written_number(it.right), *(exact_value(side) or 0 for side in _bare(it)[:2])
    if not (number and 0 < value < written):
        return False
    is_count = has_open_division(it.left) or any(map(is_decimal, postorder(it.left)))
    if is_count and not is_decimal(number) and math.ceil(value * number.data / written) == number.data:
        return True
    return it.rough and value * number.data / written > number.data - last_figure(number.spelling or "1") >= 0


def _repeats_operand(it: LabelledSum) -> bool:
    """As in `32 × 20 ms = 20 ms for all 32`."""
    alike = (figure for figure in it.operands if dimension_of(figure) == dimension_of(it.right))
    return it.left.op in (Op.MUL, Op.SUB) and any(exact_value(figure) == exact_value(it.right) for figure in alike)


def _combines_chances(it: LabelledSum) -> bool:
    """As in `2 × 99.9% ≈ 99.9999%`, where the product would be a certainty or more."""
    has_shares = is_percentage(it.left) and is_percentage(it.right) and it.left.op is Op.MUL
    return has_shares and (exact_value(it.right) or 0) < 1 <= (exact_value(it.left) or 0)


def _is_shape(it: LabelledSum) -> bool:
    sides = [figure.data for figure in it.left.args if figure.op is Op.LITERAL]
    return it.left.op is Op.MUL and len(sides) == 2 and sides[0] == sides[1] and bool(it.label)


def _is_rough_figure(it: LabelledSum) -> bool:
    """As in `1000 / 300 = 3.5 TPS`: a labelled quotient that does not come out, of figures that may be rounded."""
    number = written_number(it.right)
    if not (number and (it.label or units_in(it.right)) and has_open_division(it.left)):
        return False
    digits = (number.spelling or "").replace(".", "").strip("0")
    is_inexact = (Fraction(exact_value(without_units(it.left)) or 0) * 1000).denominator > 1
    return is_inexact and 1 < _off_by(it) < (_ROUGH if len(digits) <= 2 else 1 + FROM_OPERANDS)


def _has_rounded_operand(it: LabelledSum) -> bool:
    """As in `1,157 × 100 = 115,741` and `0.6065 / 0.0003 = 1807.9`, which go on from an earlier result's true value."""
    is_slight = _off_by(it) < _SLIGHT
    has_rounding = any(node.op.is_rounding for node in postorder(it.left))
    has_product = any(node.op in (Op.MUL, Op.DIV) for node in postorder(it.left))

    def may_be_rounded(node: Expr) -> bool:
        if node.op is not Op.LITERAL or not node.spelling:
            return False
        if is_decimal(node):
            return is_slight or has_rounding or last_place(node.spelling) <= _FINE
        return is_slight and node.data > 100 and node.data % 10 != 0 and node.data % 16 != 0

    def moved(figure: Expr, way: int) -> Fraction:
        value = figure.data + way * Fraction(last_place(figure.spelling or "1"), 2)
        return Fraction(exact_value(rewrite(it.left, {figure: literal(value)}.get)) or 0)

    figures = [node for node in postorder(it.left) if may_be_rounded(node)][:_MAX_ROUNDED]
    ends = (sorted(moved(figure, way) for way in (-1, 1)) for figure in figures)
    return has_product and any(low <= (exact_value(it.right) or 0) <= high for low, high in ends)


def _is_scaled_already(it: LabelledSum) -> bool:
    """As in `128 × 56 × 3300 ÷ 10^6 = 23.7T`, and in `0.8 × 75.8% = 60.64` and `(94 + 70) / 2 = 82%`."""
    if units_in(it.left) or not written_number(it.right):
        return False
    if is_percentage(it.left) and not is_percentage(it.right):
        return it.fits(100)
    if is_percentage(it.right) and not is_percentage(it.left):
        return (exact_value(it.left) or 0) > 1 and it.fits(Fraction(1, 100))
    return bool(units_in(it.right)) and same_value(it.left, without_units(it.right), it.rough)


def _is_loosely_rounded(it: LabelledSum) -> bool:
    """As in `41 × 17 ≈ 645`, `1/61 + 1/62 = 0.0326` and `144M × 2.25 KB = 300 GB`."""
    number, off_by = written_number(it.right), _off_by(it)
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


def _lacks_small_term(it: LabelledSum) -> bool:
    """As in `4 ports × 15 slots = 58 pods`, `16 B + 20 B ≈ 48 B` and `8 B × 10^7 = 80,000,056 B`."""
    is_new = bool(it.label and it.words) and not any(are_alike(it.label, word) for word in it.labels)
    is_count = not (units_in(it.right) or is_percentage(it.right))
    if is_new and it.left.op is Op.MUL and is_count and 1 < _off_by(it) <= _ROUGH:
        return True
    value, written = (exact_value(side) or 0 for side in _bare(it)[:2])
    if it.rough and it.left.op is Op.ADD and value < written <= value * _PADDED:
        return True
    is_slight = 1 < _off_by(it) < _MINUTE or (value > _MANY_STEPS and abs(value - written) == 1)
    return is_slight and bool(it.label or units_in(it.right))


def _counts_original(it: LabelledSum) -> bool:
    """As in `15 shards × 2 replicas = 45`."""
    counts = (node.data for node in postorder(it.left) if node.op is Op.LITERAL and node.data in range(1, 6))
    return any(map(_COPIES.match, it.labels)) and any(it.fits(Fraction(count + 1) / count) for count in counts)


def _has_binary_multiple(it: LabelledSum) -> bool:
    """As in `2 × 1024³ / 32 = 64 million`."""
    number = written_number(it.right)
    scaled = re.fullmatch(r"\d+e(3|6|9|12)", number.spelling or "") if number else None
    step = Fraction(1000, 1024) ** (int(scaled[1]) // 3) if scaled else 0
    return bool(step) and (exact_value(it.left) or 0) * step == exact_value(it.right)


def _converts_roughly(it: LabelledSum) -> bool:
    """As in `2048 × 4096 × 2 = 16.4 MB`, which is within one step of 1000 for 1024 of a right figure."""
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
    if number and is_decimal(number) and 1 < _off_by(it) < _DOUBLE:
        return True
    return it.left.op is Op.SUB and same_value(rewrite(it.left, finish=rounded), it.right)


def _has_labels_for_units(it: LabelledSum) -> bool:
    """As in `10 min × 60 s × 5 Mbps / 8 = 375 MB`, where `60 s` is what a minute has."""
    is_unlike = len(units_in(it.left)) > 1 and dimension_of(it.left) not in (None, dimension_of(it.right))
    return is_unlike and same_value(without_units(it.left), without_units(it.right), it.rough)


def _leaves_out_factor(it: LabelledSum) -> bool:
    """As in `60 partitions × 60 readers × 600 rows = 36,000 rows`, where each partition has one reader."""
    nodes = list(postorder(it.left))
    is_product = all(node.op is Op.MUL for node in nodes if len(node.args) == 2)
    counts = (node.data for node in nodes if node.op is Op.LITERAL and node.data > 2)
    return is_product and len(it.words) > 1 and any(it.fits(1 / Fraction(count)) for count in counts)


def _is_round_estimate(it: LabelledSum) -> bool:
    """As in `50 TB / 86400 s = 600 MB/s`, `4e9 / 86400 = 40,000` and `8e8 / 86400 = 10^4`."""
    ours, theirs = exact_value(it.left) or 0, exact_value(it.right) or 0
    if any(node.op is Op.POW and node.args[0].data in (2, 10) for node in postorder(it.right)):
        # Two close whole numbers, as in `16386 = 2^14`, are a slip.
        return not written_number(it.left) and ratio(ours, theirs) < _ROUND
    number = written_number(it.right)
    found = re.fullmatch(r"[1-9]{1,2}(00+)", number.spelling or "") if number else None
    if not (number and found and has_open_division(it.left)):
        return False
    is_cut_short = 0 < ours / theirs - 1 < min(Fraction(10 ** len(found[1]), number.data), Fraction(1, 5))
    return (is_cut_short and number.data >= 1000) or same_value(it.left, it.right, rough=True)


def _has_element_size(it: LabelledSum) -> bool:
    return any(node.op is Op.LITERAL and node.data in _ELEMENT_SIZES for node in postorder(it.left))


def _element_size(it: LabelledSum) -> int | None:
    """A product that has an element's size already would not leave one out."""
    sizes = _ELEMENT_SIZES if it.counts_bytes and not _has_element_size(it) else ()
    return next((size for size in sizes if it.fits(size)), None)


def _lacks_unit(it: LabelledSum) -> bool:
    """As in `108 × 128 × 1.41 = 19.5 TFLOPS`, and in `7168 × 165888 = 1.2` under "in billions"."""
    number = written_number(it.right)
    converts = any(node.op is Op.DIV and exact_value(node.args[1]) in _SCALES for node in postorder(it.left))
    if not (number and it.left.args) or converts or (it.counts_bytes and _has_element_size(it)):
        return False
    if scaled := re.fullmatch(r"[\d.]+e(\d+)", number.spelling or ""):
        return it.fits(10 ** int(scaled[1]))  # `3 × 20 = 60 万`
    if is_percentage(it.right) and not has_open_division(it.left) and it.fits(Fraction(1, 100)):
        return True  # `0.2 × 3 = 0.6%`
    ours, theirs = units_in(it.left), units_in(it.right)
    has_one_multiple = not theirs and any(unit.dimension == NUMBER for unit in ours)
    if has_one_multiple and same_value(without_units(it.left), without_units(it.right), it.rough):
        return True
    if theirs and not ours and it.left.op is Op.MUL and any(map(it.fits, (10**3, 10**6))) and len(it.operands) == 2:
        return True  # `300 × 5 = 1.5G`
    is_bare = dimension_of(it.left) == NUMBER != dimension_of(it.right) or (number is it.right and is_decimal(number))
    # A whole number with three zeros too few is a slip, but not one with six.
    scales = _SCALES if is_bare else [scale for scale in _SCALES if number is it.right and scale * 2000 < 1]
    return any(map(it.fits, scales))
