"""Find a loose way of writing under which a sum that does not hold is right. Such a sum is only a note."""

import re
from fractions import Fraction

from checker.checks.documents.fixes import is_percentage
from checker.checks.documents.label_readings import LabelledSum, dimension_of
from checker.checks.documents.numbers import (
    exact_value,
    has_open_division,
    is_decimal,
    same_value,
    units_in,
    without_units,
    written_number,
)
from checker.checks.documents.sum_evidence import is_near
from checker.checks.documents.sum_rounding import doubt_of_rounding
from checker.notation.units import NUMBER
from checker.readers.prose.arithmetic.labels import are_alike, seconds_in
from checker.terms.expr import Op
from checker.terms.walk import postorder

_ROUGH = Fraction(106, 100)
_MANY = 100
_PADDED = Fraction(14, 10)
_MINUTE = 1 + Fraction(1, 20000)
_PARTS_OF_CELL = (2, 3, 4)
_UNSAID_COUNTS = (10**4, 10**5, 10**6)  # no slip of a prefix gives these
_UNSAID_SPANS = (7, 12, 30, 365)
_COPIES = re.compile("(?i)replica|backup|standby|follower|个?(?:副本|备份|从库)")
_BINARY_STEPS = [Fraction(1000, 1024) ** power for power in range(1, 5)]
_ELEMENT_SIZES = (2, 4, 8)
_SCALES = [Fraction(base) ** power for base in (1000, 1024) for power in range(-4, 5) if power]


def doubt_of_sum(it: LabelledSum) -> str:
    """Why the sum may be right although it does not hold, or "" if nothing suggests that."""
    if size := _element_size(it):
        return f"is right only if each element takes {size} bytes"
    if reason := doubt_of_rounding(it):
        return reason
    if written_number(it.right) and (exact_value(it.right) or 0) < 0 and it.bare.fits(-1):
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
    if it.words and any(edit.bare.fits(1) for edit in it.with_other_operator(Op.MUL, Op.DIV)):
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


def _is_scaled_already(it: LabelledSum) -> bool:
    """As in `128 × 56 × 3300 ÷ 10^6 = 23.7T`, and in `0.8 × 75.8% = 60.64` and `(94 + 70) / 2 = 82%`."""
    if units_in(it.left) or not written_number(it.right):
        return False
    if is_percentage(it.left) and not is_percentage(it.right):
        return it.fits(100)
    if is_percentage(it.right) and not is_percentage(it.left):
        return (exact_value(it.left) or 0) > 1 and it.fits(Fraction(1, 100))
    return bool(units_in(it.right)) and same_value(it.left, without_units(it.right), it.rough)


def _lacks_small_term(it: LabelledSum) -> bool:
    """As in `4 ports × 15 slots = 58 pods`, `16 B + 20 B ≈ 48 B` and `8 B × 10^7 = 80,000,056 B`."""
    is_new = bool(it.label and it.words) and not any(are_alike(it.label, word) for word in it.labels)
    is_count = not (units_in(it.right) or is_percentage(it.right))
    value, written = (exact_value(side) or 0 for side in it.bare[:2])
    if is_new and is_count and it.left.op is Op.MUL and 1 < it.off_by <= _ROUGH:
        return True
    has_rates = any(word.startswith("/") for word in it.labels)
    may_add = it.left.op is Op.ADD and (it.rough or (is_new and is_count and has_rates))
    if may_add and value < written <= value * _PADDED:
        return True
    is_slight = 1 < it.off_by < _MINUTE or (value > _MANY and abs(value - written) == 1)
    return is_slight and bool(it.label or units_in(it.right) or is_decimal(it.right)) and not is_percentage(it.right)


def _counts_original(it: LabelledSum) -> bool:
    """As in `15 shards × 2 replicas = 45`."""
    counts = (node.data for node in postorder(it.left) if node.op is Op.LITERAL and node.data in range(1, 6))
    return any(map(_COPIES.match, it.labels)) and any(it.fits(Fraction(count + 1) / count) for count in counts)


def _has_binary_multiple(it: LabelledSum) -> bool:
    """As in `2 × 1024³ / 32 = 64 million` and `2 × 1024 × 32B = 64 TFLOPs`."""
    number, value = written_number(it.right), exact_value(it.left) or 0
    is_scaled = number and ("e" in (number.spelling or "") or any(unit.scale > 1 for unit in units_in(it.right)))
    return bool(is_scaled) and any(value * step == exact_value(it.right) for step in _BINARY_STEPS)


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
