"""Decide whether a sum that does not hold is an error, or only a note.

A slip leaves a result near the right one. Most results that are further off than twice or half are not slips: the `=`
pairs two things, or a factor goes without saying. So such a result is an error only if both sides plainly measure the
same thing, or if one small edit mends it.
"""

import math
import re
from fractions import Fraction

from checker.checks.documents.fixes import is_percentage, ratio
from checker.checks.documents.label_readings import LabelledSum, dimension_of
from checker.checks.documents.numbers import (
    exact_value,
    has_open_division,
    in_binary_units,
    is_decimal,
    same_value,
    units_in,
    without_units,
    written_number,
)
from checker.notation.units import BYTES, NUMBER
from checker.readers.prose.arithmetic.labels import MULTIPLES, are_alike
from checker.terms.expr import Expr, Op
from checker.terms.walk import postorder, rewrite

_NEAR = Fraction(22, 10)
_ROUND = Fraction(11, 10)
_OPERATORS = (Op.ADD, Op.SUB, Op.MUL, Op.DIV)
_MAX_OPERATORS = 12
_ELEMENT_SIZES = (2, 4, 8)
_SCALES = [Fraction(base) ** power for base in (1000, 1024) for power in range(-4, 5) if power]


def doubt_of_sum(it: LabelledSum) -> str:
    """Why the sum may be right although it does not hold, or "" if nothing suggests that."""
    if size := _element_size(it):
        return f"is right only if each element takes {size} bytes"
    if _is_round_estimate(it):
        return "is right only as a round estimate"
    if it.label and has_open_division(it.left) and math.ceil(exact_value(it.left) or 0) == exact_value(it.right):
        return "is right only if it is rounded up"
    if _is_near(it.left, it.right):
        return ""
    if _lacks_unit(it):
        return "is right only with a unit that it does not give"
    if _has_labels_for_units(it):
        return "is right only if some of its units are mere labels"
    if not _repeats_operand(it) and (_looks_like_slip(it) or _measures_one_thing(it) or _has_wrong_operator(it)):
        return ""
    return "is so far from holding that its sides may measure different things"


def _is_near(left: Expr, right: Expr) -> bool:
    ours, theirs = exact_value(left) or 0, exact_value(right) or 0
    return not (ours and theirs) or ratio(ours, theirs) <= _NEAR


def _has_labels_for_units(it: LabelledSum) -> bool:
    """As in `10 min × 60 s × 5 Mbps / 8 = 375 MB`, where `60 s` is what a minute has."""
    is_unlike = len(units_in(it.left)) > 1 and dimension_of(it.left) not in (None, dimension_of(it.right))
    return is_unlike and same_value(without_units(it.left), without_units(it.right), it.rough)


def _repeats_operand(it: LabelledSum) -> bool:
    """As in `1 thread × 10,000 connections = 1 thread`, which says what is needed."""
    number = written_number(it.right)
    operands = [node.data for node in postorder(it.left) if node.op is Op.LITERAL]
    return bool(number and it.label) and len(operands) > 1 and operands[0] == exact_value(it.right)


def _looks_like_slip(it: LabelledSum) -> bool:
    """Whether a lone result is near as a bare number, or has one zero too many or too few."""
    left, right = without_units(it.left), without_units(it.right)
    tens = (_fits(it, ten) or same_value(left * ten, right, it.rough) for ten in (10, Fraction(1, 10)))
    return bool(written_number(it.right)) and (_is_near(left, right) or any(tens))


def _has_wrong_operator(it: LabelledSum) -> bool:
    """Whether another operator in one place gives the result and its unit, as in `176 × 176 / 4 B = 121 KiB`."""
    steps = [node for node in postorder(it.left) if node.op in _OPERATORS][:_MAX_OPERATORS]
    edits = (rewrite(it.left, {node: Expr(op, node.args)}.get) for node in steps for op in _OPERATORS)
    alike = (left for left in edits if exact_value(left) and dimension_of(left) == dimension_of(it.right))
    return bool(units_in(it.right)) and any(_fits(it._replace(left=left), 1) for left in alike)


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


def _fits(it: LabelledSum, factor: Fraction | int) -> bool:
    pairs = ((it.left, it.right), (in_binary_units(it.left), in_binary_units(it.right)))
    return any(same_value(left * factor, right, it.rough) for left, right in pairs)


def _counts_bytes(it: LabelledSum) -> bool:
    """Whether a product of whole numbers gives a size, as in `512 × 1024 = 2 MB`."""
    nodes = list(postorder(it.left))
    is_product = all(node.op in (Op.MUL, Op.ADD, Op.POW) for node in nodes if len(node.args) == 2)
    is_size = (dimension_of(it.left), dimension_of(it.right)) == (NUMBER, BYTES)
    return is_size and is_product and not any(map(is_decimal, nodes))


def _has_element_size(it: LabelledSum) -> bool:
    return any(node.op is Op.LITERAL and node.data in _ELEMENT_SIZES for node in postorder(it.left))


def _element_size(it: LabelledSum) -> int | None:
    """A product that has an element's size already would not leave one out."""
    sizes = _ELEMENT_SIZES if _counts_bytes(it) and not _has_element_size(it) else ()
    return next((size for size in sizes if _fits(it, size)), None)


def _lacks_unit(it: LabelledSum) -> bool:
    """As in `108 × 128 × 1.41 = 19.5 TFLOPS`, and in `7168 × 165888 = 1.2` under "in billions"."""
    number = written_number(it.right)
    converts = any(node.op is Op.DIV and exact_value(node.args[1]) in _SCALES for node in postorder(it.left))
    if not (number and it.left.args) or converts or (_counts_bytes(it) and _has_element_size(it)):
        return False
    if scaled := re.fullmatch(r"[\d.]+e(\d+)", number.spelling or ""):
        return _fits(it, 10 ** int(scaled[1]))  # `3 × 20 = 60 万`
    ours, theirs = units_in(it.left), units_in(it.right)
    has_one_multiple = not (ours and theirs) and any(unit.dimension == NUMBER for unit in (*ours, *theirs))
    if has_one_multiple and same_value(without_units(it.left), without_units(it.right), it.rough):
        return True
    is_bare = dimension_of(it.left) == NUMBER != dimension_of(it.right) or (number is it.right and is_decimal(number))
    return is_bare and any(_fits(it, scale) for scale in _SCALES)


def _measures_one_thing(it: LabelledSum) -> bool:
    ours, theirs = dimension_of(it.left), dimension_of(it.right)
    if ours != theirs:
        return _counts_bytes(it)
    words = [word for word in it.labels if word and word not in MULTIPLES]
    is_alike = ours != NUMBER or any(are_alike(it.label, word) for word in words)
    if not written_number(it.right):
        return not (words or units_in(it.left))
    is_pair = it.left.op is Op.DIV and not units_in(it.left) and all(map(written_number, it.left.args))
    if is_pair and not is_percentage(it.right):
        return False  # `80 / 6 = 79.6` may give what was measured at two settings.
    return is_alike or not words
