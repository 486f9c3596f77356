"""Look for a reading of its words under which a labelled sum that seems wrong is right.

For example, `4 warps × 2 = 256 threads` is right if a warp has 32 threads. Such a sum is neither proved nor reported.
"""

from __future__ import annotations

import math
import re
from collections.abc import Callable, Iterator, Sequence
from fractions import Fraction
from typing import NamedTuple

from checker.checks.documents.fixes import ratio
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
from checker.notation.dimensions import DimensionError, Measure, infer
from checker.notation.numerals import last_place
from checker.notation.units import BYTES, NUMBER, SECONDS
from checker.readers.prose.arithmetic.labels import MULTIPLES, are_alike, seconds_in
from checker.terms.expr import Expr, Op
from checker.terms.unit import Dimension, Unit
from checker.terms.walk import postorder, rewrite

_MOST_ROUNDING = 0.07  # of one figure such as `8k`
_ROUGHLY = 0.05
_MAX_OPERATORS = 12
_DAY = 86400
_WORKING_TIME = (Fraction(5, 7), Fraction(8, 24), Fraction(40, 168))


class LabelledSum(NamedTuple):
    """`labels` are the words of the left side, with "/row" for a rate that nothing cancels. `label` is the result's."""

    left: Expr
    right: Expr
    rough: bool
    labels: Sequence[str]
    label: str

    @property
    def ratio(self) -> Fraction:
        """What is written, over what is calculated."""
        return _value(self.right) / _value(self.left)

    @property
    def bare_ratio(self) -> Fraction:
        return _value(without_units(self.right)) / (_value(without_units(self.left)) or 1)

    @property
    def off_by(self) -> Fraction:
        """The larger side over the smaller."""
        return Fraction(ratio(_value(self.left), _value(self.right)))

    @property
    def bare(self) -> LabelledSum:
        """Without the result's unit, if the left side has none."""
        return self if units_in(self.left) else self._replace(right=without_units(self.right))

    @property
    def slack(self) -> float:
        """How far the rounding of the result may have moved it, as a share of itself."""
        number = written_number(self.right)
        own = last_place(number.spelling or "1") / abs(number.data) if number else 0
        return max(min(float(own), 0.25), _ROUGHLY * self.rough, 1e-9)

    @property
    def words(self) -> list[str]:
        return [word for word in self.labels if word and word not in MULTIPLES]

    @property
    def operands(self) -> list[Expr]:
        """The figures of the left side, with their units."""
        parts = postorder(self.left, children=lambda node: () if written_number(node) else node.args)
        return [node for node in parts if written_number(node)]

    def with_other_operator(self, *operators: Op) -> Iterator[LabelledSum]:
        """The sum with one of these operators put for another, in each place where the result has a value."""
        steps = [node for node in postorder(self.left) if node.op in operators][:_MAX_OPERATORS]
        edits = (rewrite(self.left, {node: Expr(op, node.args)}.get) for node in steps for op in operators)
        return (self._replace(left=left) for left in edits if exact_value(left))

    @property
    def differs_by_bits(self) -> bool:
        """Whether it has a unit of bits, and is off by about as much as bits and bytes differ."""
        units = (*units_in(self.left), *units_in(self.right))
        has_bits = any(unit.dimension.bytes and re.search("bit|b(?:ps|/|$)", unit.spelling) for unit in units)
        return has_bits and any(map(self._replace(rough=True).fits, (Fraction(8), Fraction(1, 8))))

    @property
    def counts_bytes(self) -> bool:
        """Whether a product of whole numbers gives a size, as in `512 × 1024 = 2 MB`."""
        nodes = list(postorder(self.left))
        is_product = all(node.op in (Op.MUL, Op.ADD, Op.POW) for node in nodes if len(node.args) == 2)
        is_size = (dimension_of(self.left), dimension_of(self.right)) == (NUMBER, BYTES)
        return is_size and is_product and not any(map(is_decimal, nodes))

    def fits(self, factor: Fraction | int) -> bool:
        """Whether it would hold with one more factor on the left."""
        pairs = ((self.left, self.right), (in_binary_units(self.left), in_binary_units(self.right)))
        return any(same_value(left * factor, right, self.rough) for left, right in pairs)

    def is_near(self, ratio: Fraction, slack: float = 0) -> bool:
        return math.isclose(ratio, 1, rel_tol=self.slack + slack)


def meaning_of_labels(it: LabelledSum) -> str:
    is_ordinary = all(Fraction(1, 10**60) < _value(side) < 10**60 for side in (it.left, it.right))
    return next((meaning for meaning, applies in _MEANINGS.items() if is_ordinary and applies(it)), "")


def _value(expr: Expr) -> Fraction:
    return Fraction(exact_value(expr) or 0)


def dimension_of(expr: Expr) -> Dimension | None:
    try:
        return infer(expr, lambda name: Measure()).dimension
    except DimensionError:
        return None


def _is_multiple(unit: Unit) -> bool:
    return unit.spelling in MULTIPLES and unit.dimension == NUMBER


def _rounds_multiples(it: LabelledSum) -> bool:
    """As in `8k × 4.5e14 = 3.8e18`, where 8k stands for 8,400."""
    nodes = list(postorder(it.left))
    figures = [node.args[0] for node in nodes if node.op is Op.MEASURED and _is_multiple(node.data)]
    figures += [node for node in nodes if node.op is Op.LITERAL and "e" in (node.spelling or "")]
    shares = (last_place(node.spelling) / 2 / node.data for node in figures if node.spelling and node.data)
    slack = sum(min(float(share), _MOST_ROUNDING) for share in shares)
    return bool(slack) and it.is_near(it.ratio, slack)


def _mixes_bases(it: LabelledSum) -> bool:
    """As in `1M × 512 B = 500 MB`."""
    has_sizes = any(unit.dimension.bytes or unit.spelling in "kKMG" for unit in units_in(it.right) if unit.scale > 1)
    return has_sizes and any(it.is_near(it.ratio * Fraction(1024, 1000) ** power) for power in (-2, -1, 1, 2, 3))


def _has_other_calendar(it: LabelledSum) -> bool:
    """A month may be 30 days or 4 weeks, and days may be those of work."""
    spans = {seconds_in(word) or 0 for word in (*it.labels, it.label)}
    spans |= {int(unit.scale) for unit in units_in(it.right) if unit.dimension == SECONDS}
    if max(spans) < _DAY or len(spans - {0}) < 2:
        return False
    at_work = any(it.is_near(it.ratio / share, 0.05) for share in _WORKING_TIME)
    return at_work or (max(spans) > 7 * _DAY and it.is_near(it.ratio, 0.085))


def _estimates(it: LabelledSum) -> bool:
    """Whether a quotient or a large count is rounded to the digits before its zeros: `100M / 86400 s = 1000`."""
    number = written_number(it.right)
    zeros = re.fullmatch(r"\d*[1-9](0+)", number.spelling or "") if number else None
    if not (number and zeros):
        return False
    value = number.data / it.ratio
    is_estimate = it.rough or value.denominator > 1 or any(map(_is_multiple, units_in(it.right)))
    step = 10 ** len(zeros[1])
    is_close = abs(value - number.data) <= number.data / 5
    return is_estimate and is_close and -step / 2 <= value - number.data < (step if it.rough else step / 2)


def _rounds_up(it: LabelledSum) -> bool:
    """As in `100 rows / 16 = 7 tiles`."""
    return has_open_division(it.left) and not units_in(it.right) and math.ceil(_value(it.left)) == _value(it.right)


def _compares_otherwise(it: LabelledSum) -> bool:
    """As in `100 MB / 400 MB = 75% saved` and `225 / 7200 = 32x faster`."""
    value, written, number = _value(it.left), _value(it.right), written_number(it.right)
    if it.label == "x":
        return it.is_near(value * written, 0.02)
    is_share = bool(it.label and number and "%" in (number.spelling or ""))
    return is_share and it.is_near(abs(1 - value) / written)


def _leaves_out_scale(it: LabelledSum) -> bool:
    """As in `7B params × 2 bytes = 14`, and in `2 (bytes) × 4 GB = 8 GB`, whose first unit is only a label."""
    ours, theirs = dimension_of(it.left), dimension_of(it.right)
    if ours == theirs != NUMBER and units_in(it.left) and units_in(it.right):
        return False
    scales = [Fraction(base) ** power for base in (1000, 1024) for power in range(-4, 5)]
    has_scale = bool(units_in(it.left) or units_in(it.right))
    return has_scale and (it.is_near(it.bare_ratio) or any(it.is_near(it.ratio * scale) for scale in scales))


def _counts_other_things(it: LabelledSum) -> bool:
    """Whether a factor may be implied. A result that is only a little off is taken for a slip."""
    ours, theirs = dimension_of(it.left), dimension_of(it.right)
    is_far = not any(Fraction(11, 20) < ratio < Fraction(19, 10) for ratio in (it.ratio, it.bare_ratio))
    if not any(word and word not in MULTIPLES for word in (*it.labels, it.label)):
        # The `K` of `2K / 3 = 5` may be a name.
        units = units_in(it.left) + units_in(it.right)
        return is_far and len(units) == 1 and units[0].spelling in "KMBGT"
    if any(word.startswith("/") for word in it.labels):
        return is_far
    if ours and theirs and any(map(seconds_in, it.labels)):
        ours, theirs = ours._replace(seconds=0), theirs._replace(seconds=0)
    if ours == theirs and (ours != NUMBER or it.label in ("", "x") or it.left.op is Op.DIV):
        return False
    # The left side may count bytes without saying so.
    is_size = (ours, theirs) == (NUMBER, BYTES) and any(re.match(r"(?i)byte|字节", word) for word in it.labels)
    if is_size or (ours == theirs and any(are_alike(it.label, word) for word in it.labels)):
        return False
    return is_far


_MEANINGS: dict[str, Callable[[LabelledSum], bool]] = {
    "a figure such as `8k` may be rounded": _rounds_multiples,
    "it may mix steps of 1000 and of 1024": _mixes_bases,
    "its days or months may have another length": _has_other_calendar,
    "its result may be a round estimate": _estimates,
    "its result may be rounded up": _rounds_up,
    "its result may compare the two figures in another way": _compares_otherwise,
    "it may leave out a unit or a multiple": _leaves_out_scale,
    "its labels may imply another factor": _counts_other_things,
}
