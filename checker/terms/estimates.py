"""Error analysis: bounds how far a float can be from its exact value, one operation at a time.

`after_operation` passes the operands' errors on to the result, and `after_rounding` adds the error of rounding it. For
integers `a` and `b` below 2^53, `a / b` has exact operands and one rounding, so its relative error is at most 2^-53.
`error_bounds.py` uses these bounds to tell whether a floor or a comparison can come out differently in floats.
"""

from __future__ import annotations

import math
from collections.abc import Callable
from dataclasses import dataclass, replace
from fractions import Fraction
from functools import reduce

from checker.terms.domain import Number, magnitude
from checker.terms.expr import Expr, Op
from checker.terms.floats import Accuracy, Precision, nearest
from checker.terms.interval import Interval
from checker.terms.ratios import ANY, HUGE, Ratio

_EITHER_WAY = frozenset({-1, 1})
_FINEST_ERROR = 2**200
_MAX_POWER = 8
_MAX_LOG_PARTS = 4
_LN_2 = Fraction(7, 10)  # from above


@dataclass(frozen=True)
class Estimate:
    """A computed float beside its `exact` value. The errors are bounds, and `HUGE` stands for none.

    `slips` has the signs that the error can have where the exact value is a fraction over a power of two, as every
    boundary of a floor is. `rounded_once` gives the digits, if the float is the one nearest to the exact value.
    `weighted` bounds the error times the ratio's q, which is telling since a large divisor makes an error small.
    An irrational value has a `clearance(k)`, which is its least distance from the multiples of 1/k that it does not
    equal; its `ratio` holds where it is rational.
    """

    exact: Expr
    span: Interval
    ratio: Ratio = ANY
    absolute: Number = 0
    relative: Number = 0
    slips: frozenset[int] = frozenset()
    rounded_once: int | None = None
    clearance: Callable[[int], Number] | None = None
    weighted: Number = HUGE
    bias: int = 0  # the sign of a rounded literal's error

    @property
    def is_exact(self) -> bool:
        return not self.absolute

    @property
    def size(self) -> Number:
        high = abs(self.span).high
        return HUGE if isinstance(high, float) else high

    @property
    def least(self) -> Number:
        """A lower bound on the absolute value, wherever the value is not 0."""
        low = abs(self.span).low
        return max(0 if isinstance(low, float) else low, self.distance_to_multiples(1))

    @property
    def is_exact_fraction(self) -> bool:
        return self.is_exact and self.clearance is None and self.ratio.is_bounded

    def is_float(self, digits: int) -> bool:
        return self.is_exact_fraction and self.ratio.is_dyadic and self.ratio.fits(digits)

    def distance_to_multiples(self, parts: int) -> Number:
        if self.clearance:
            return self.clearance(parts)
        return Fraction(1, parts * self.ratio.denominator) if self.ratio.bottom < HUGE else 0


def weighted_error(value: Estimate) -> Number:
    ratio = value.ratio
    by_size = scaled(value.relative, ratio.scale * ratio.top) if ratio.top < HUGE else HUGE
    return min(scaled(value.absolute, ratio.bottom), by_size, value.weighted if ratio.is_bounded else HUGE)


def unbounded(value: Estimate) -> Estimate:
    return replace(value, absolute=HUGE, relative=HUGE, slips=_EITHER_WAY, rounded_once=None, weighted=HUGE, bias=0)


def tightened(value: Estimate) -> Estimate:
    """The estimate with its absolute error bounded by its relative one, and the other way round."""
    absolute, relative, low = value.absolute, value.relative, abs(value.span).low
    if value.clearance is None and value.ratio.top < HUGE:
        reach = value.ratio.scale * value.ratio.top
        value = replace(value, span=value.span & Interval(-reach, reach))
    if relative < HUGE and value.size < HUGE:
        absolute = min(absolute, relative * value.size)
    if absolute < HUGE and low and not isinstance(low, float):
        relative = min(relative, Fraction(absolute) / low)
    return replace(
        value,
        absolute=_coarse(absolute),
        relative=_coarse(relative) if absolute else 0,
        weighted=_coarse(value.weighted),
    )


def _coarse(error: Number) -> Number:
    """The bound, rounded up so that its digits do not grow along a long chain. An error of 1 or more proves nothing."""
    if error >= 1:
        return HUGE
    return error if error.denominator <= _FINEST_ERROR else Fraction(math.ceil(error * _FINEST_ERROR), _FINEST_ERROR)


def scaled(error: Number, factor: Number) -> Number:
    """The bound times a factor. `HUGE`, which means unbounded, stays `HUGE` however small the factor is."""
    return 0 if not error else HUGE if max(error, factor) >= HUGE else error * factor


def after_rounding(value: Estimate, precision: Precision) -> Estimate:
    if (value.is_float(precision.digits) and value.size < precision.limit) or (value.is_exact and not value.size):
        return value
    tiny = Fraction(2**8, precision.limit)
    if precision.accuracy is Accuracy.UNKNOWN or value.size >= precision.limit or 0 < value.least < tiny:
        return unbounded(value)
    is_nearest, unit = precision.accuracy is Accuracy.NEAREST, precision.relative_error
    once = precision.digits if is_nearest and value.is_exact else None
    if once and not value.span.width and not isinstance(number := value.span.low, float):
        error = nearest(number, precision) - number
        bias = (error > 0) - (error < 0)
        relative: Number = abs(error / Fraction(number)) if error else 0
        return replace(
            value,
            absolute=magnitude(error),
            relative=relative,
            slips=frozenset({bias} - {0}),
            rounded_once=once,
            bias=bias,
        )
    if value.rounded_once and value.rounded_once <= precision.digits:
        return value
    slips = value.slips if value.ratio.fits(precision.digits) else _EITHER_WAY
    if is_nearest and value.ratio.fits(precision.digits) and value.relative * 2 ** (precision.digits + 1) <= 1:
        slips = frozenset()  # The error so far is under half a unit in the last place, so rounding takes it out.
    reach = value.size + value.absolute
    absolute = HUGE if reach >= HUGE else value.absolute + precision.spacing(reach) / (2 if is_nearest else 1)
    relative = value.relative + unit + value.relative * unit if value.least else HUGE  # It may underflow.
    weighted = weighted_error(value) * (1 + unit) + unit * value.ratio.scale * value.ratio.top
    return tightened(
        replace(value, absolute=absolute, relative=relative, slips=slips, rounded_once=once, weighted=weighted, bias=0)
    )


def after_operation(op: Op, result: Estimate, parts: list[Estimate]) -> Estimate | None:
    """The estimate of an exact operation on floats, from a `result` that has only its value and range."""
    first, last = parts[0], parts[-1]
    match op:
        case op if op.is_wrapper:
            return replace(first, exact=result.exact)
        case Op.NEG:
            return replace(_negative(first), exact=result.exact)
        case Op.ABS:
            slips = _EITHER_WAY if first.slips else first.slips
            return replace(first, exact=result.exact, span=abs(first.span), slips=slips, bias=0)
        case Op.MIN | Op.MAX | Op.ITE:
            return _choice(result, parts)
        case Op.ADD | Op.SUB:
            return _sum(result, first, last if op is Op.ADD else _negative(last))
        case Op.MUL:
            return _product(result, first, last)
        case Op.DIV:
            return _product(result, first, _inverse(last))
        case Op.MEASURED | Op.BARE:
            scale = result.exact.data.scale ** (1 if op is Op.MEASURED else -1)
            return _product(result, first, Estimate(result.exact, Interval(scale, scale), Ratio.of(scale)))
        case Op.MOD | Op.TRUNC_MOD if first.is_exact_fraction and last.is_exact_fraction:
            return replace(result, ratio=first.ratio + last.ratio)
        case Op.SQRT:
            return _root(result, first)
        case Op.POW if last.is_exact:
            return _power(result, first, last)
        case Op.LOG2:
            return _logarithm(result, first, 2)
        case Op.LOG if parts[1:] and last.is_exact and not last.span.width and isinstance(last.size, int):
            return _logarithm(result, first, last.size)
    return None


def _negative(value: Estimate) -> Estimate:
    return replace(value, span=-value.span, slips=frozenset(-sign for sign in value.slips), bias=-value.bias)


def _choice(result: Estimate, arms: list[Estimate]) -> Estimate:
    digits = max(arm.rounded_once or 0 for arm in arms)
    is_once = digits and all(arm.rounded_once == digits or arm.is_float(digits) for arm in arms)
    is_irrational = any(arm.clearance for arm in arms)
    return replace(
        result,
        ratio=reduce(Ratio.__or__, (arm.ratio for arm in arms)),
        absolute=max(arm.absolute for arm in arms),
        relative=max(arm.relative for arm in arms),
        weighted=max(map(weighted_error, arms)),
        slips=frozenset().union(*(arm.slips for arm in arms)),
        rounded_once=digits if is_once else None,
        clearance=(lambda parts: min(arm.distance_to_multiples(parts) for arm in arms)) if is_irrational else None,
    )


def _with_clearance(
    result: Estimate, one: Estimate, other: Estimate, clearance: Callable[[Estimate, Ratio, int], Number]
) -> Estimate:
    """An irrational value keeps some of its clearance if the other operand is a fraction."""
    irrational, fraction = (one, other) if one.clearance else (other, one)
    if irrational.clearance is None:
        return result
    if fraction.clearance or not fraction.ratio.is_bounded or not fraction.ratio.scale:
        return replace(result, ratio=ANY, clearance=lambda _: 0)
    return replace(result, clearance=lambda parts: clearance(irrational, fraction.ratio, parts))


def _sum(result: Estimate, one: Estimate, other: Estimate) -> Estimate:
    may_cancel = not (min(one.span.low, other.span.low) >= 0 or max(one.span.high, other.span.high) <= 0)
    relative = HUGE if may_cancel and (one.absolute or other.absolute) else max(one.relative, other.relative)
    plain, rough = (one, other) if one.is_exact else (other, one)
    is_shift = plain.is_exact_fraction and plain.ratio.is_dyadic
    result = replace(
        result,
        ratio=one.ratio + other.ratio,
        absolute=one.absolute + other.absolute,
        relative=relative,
        weighted=scaled(weighted_error(one), other.ratio.bottom) + scaled(weighted_error(other), one.ratio.bottom),
        slips=rough.slips if rough.is_exact or is_shift else _EITHER_WAY,
    )
    return _with_clearance(result, one, other, lambda it, by, parts: it.distance_to_multiples(parts * by.denominator))


def _inverse(value: Estimate) -> Estimate:
    """The estimate of a reciprocal, for use as a factor only: it has no `exact` expression of its own."""
    result = Estimate(value.exact, value.span.reciprocal(), value.ratio.inverse())
    if value.clearance:
        result = replace(result, ratio=ANY, clearance=lambda _: 0)
    if value.is_exact or value.relative >= 1:
        return result if value.is_exact else unbounded(result)
    result = replace(result, slips=_EITHER_WAY, bias=-value.bias)  # Where 1/x is dyadic, x need not be.
    return tightened(replace(result, absolute=HUGE, relative=value.relative / Fraction(1 - value.relative)))


def _product(result: Estimate, one: Estimate, other: Estimate) -> Estimate:
    plain, rough = (one, other) if one.is_exact else (other, one)
    slips = rough.slips
    if not rough.is_exact:
        # The product is dyadic only where the rough factor is, if the other is the inverse of a dyadic number.
        keeps_boundaries = plain.is_exact_fraction and plain.ratio.inverse().is_dyadic
        is_biased = plain.is_exact and rough.bias
        slips = frozenset([rough.bias]) if is_biased else slips
        if not (keeps_boundaries or is_biased) or (slips and plain.span.low < 0):
            slips = _EITHER_WAY
    cross = scaled(one.absolute, other.absolute)
    result = replace(
        result,
        ratio=one.ratio * other.ratio,
        absolute=scaled(one.absolute, other.size) + scaled(other.absolute, one.size) + cross,
        relative=one.relative + other.relative + one.relative * other.relative,
        weighted=scaled(weighted_error(rough), plain.ratio.scale * plain.ratio.top)
        if plain.is_exact_fraction
        else HUGE,
        slips=slips,
    )

    def clearance(irrational: Estimate, by: Ratio, parts: int) -> Number:
        return Fraction(irrational.distance_to_multiples(parts * by.numerator)) / by.denominator

    return _with_clearance(result, one, other, clearance)


def after_summing(result: Estimate, term: Estimate, count: Number | float) -> Estimate | None:
    if isinstance(count, float) or not term.is_exact_fraction or term.ratio.bottom > 1:
        return None
    top = min(term.ratio.top * max(math.ceil(count), 1), HUGE)
    return replace(result, ratio=Ratio(term.ratio.scale, top, 1, top, 1))


def _power(result: Estimate, base: Estimate, exponent: Estimate) -> Estimate | None:
    if not exponent.span.width:
        if exponent.span.low == Fraction(1, 2):
            return _root(result, base)
        if not isinstance(count := exponent.span.low, int) or not 1 < abs(count) <= _MAX_POWER:
            return None
        factor = total = base if count > 0 else _inverse(base)
        for _ in range(abs(count) - 1):
            total = tightened(_product(Estimate(result.exact, total.span * factor.span), total, factor))
        return replace(total, span=result.span)
    is_whole = exponent.is_exact_fraction and exponent.ratio.denominator == 1
    if not (is_whole and base.is_exact and base.span == Interval(2, 2)) or exponent.size >= HUGE.bit_length() - 1:
        return None
    top, bottom = (1 << max(int(end), 0) for end in (exponent.span.high, -exponent.span.low))
    return replace(result, ratio=Ratio(Fraction(1), top, bottom, 1, 1))


def _root(result: Estimate, square: Estimate) -> Estimate | None:
    if square.clearance or not square.ratio.is_bounded or square.relative >= 1:
        return None
    top, bottom = square.ratio.numerator, square.ratio.denominator
    return replace(
        result,
        ratio=Ratio(Fraction(1), math.isqrt(top) + 1, bottom, math.isqrt(top) + 1, bottom),
        absolute=0 if square.is_exact else HUGE,
        relative=square.relative,
        slips=square.slips if square.span.width or square.is_exact else _EITHER_WAY,
        clearance=lambda parts: 1 / Fraction(parts * parts * bottom * (2 * (math.isqrt(top) + 1) + 1)),
    )


def _logarithm(result: Estimate, value: Estimate, base: int) -> Estimate | None:
    if base < 2 or value.clearance or not value.ratio.is_bounded or value.relative > Fraction(1, 4):
        return None
    largest = max(value.ratio.numerator, value.ratio.denominator)
    top = largest.bit_length() * base

    def clearance(parts: int) -> Number:
        """The power of a fraction that is no power of the base differs from one in its numerator or denominator."""
        steepness = _LN_2 * (base - 1).bit_length()
        return 1 / (parts * (largest**parts + 1) * steepness) if parts <= _MAX_LOG_PARTS else 0

    return replace(
        result,
        ratio=Ratio(Fraction(1), top, base, top, base),
        absolute=2 * value.relative,
        relative=0 if value.is_exact else HUGE,
        slips=value.slips if value.is_exact or base == 2 else _EITHER_WAY,
        clearance=clearance,
    )
