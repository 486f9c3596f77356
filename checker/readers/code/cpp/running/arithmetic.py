"""Evaluate the built-in operators and conversions on numbers, with their real bit widths.

`Op.WRAP` marks each step that may overflow. A bit pattern, such as a mask, wraps on purpose and gets no mark.
"""

from __future__ import annotations

from checker.readers.code.cpp.machine import Machine
from checker.readers.code.cpp.numeric import BOOL, Numeric, common_type
from checker.readers.code.cpp.types import arithmetic
from checker.readers.code.cpp.values import Num
from checker.terms.expr import Expr, Op, Width, all_of, apply, ite, literal, negate, wrap
from checker.terms.facts import bounds, constant_value, is_integer, simplified
from checker.terms.location import Location

MAX_RANGE_STEPS = 10_000
WRAP_STEPS = 20  # The normal form of a wrap costs as much as so many statements.

COMPARISONS = {"<": Op.LT, "<=": Op.LE, ">": Op.GT, ">=": Op.GE, "==": Op.EQ, "!=": Op.NE}
_ON_REALS = {"+": Op.ADD, "-": Op.SUB, "*": Op.MUL, "/": Op.DIV}
_ON_BITS = {"&": Op.BIT_AND, "|": Op.BIT_OR, "^": Op.BIT_XOR}


def is_within(expr: Expr, width: Width) -> bool:
    ends = bounds(expr)
    return width.low <= ends.low and ends.high <= width.high


def is_never_negative(expr: Expr) -> bool:
    return bounds(expr).low >= 0


def fitted(m: Machine, expr: Expr, width: Width, at: Location) -> Expr:
    if m.context.typing or is_within(expr, width) or _is_proved_within(m, expr, width):
        return expr
    m.run.step(WRAP_STEPS)
    return wrap(expr, width, at)


def _is_proved_within(m: Machine, expr: Expr, width: Width) -> bool:
    """Whether the value provably fits the width.

    The answer only simplifies values, so it has a budget of its own and never makes one unread.
    """
    run = m.run
    if m.range_steps > MAX_RANGE_STEPS or run.unknowns.within(expr) or constant_value(expr) is not None:
        return False
    before = run.steps
    proved = run.surely(all_of(apply(Op.GE, expr, width.low), apply(Op.LE, expr, width.high)))
    m.range_steps, run.steps = m.range_steps + run.steps - before, before
    return proved


def _same_bits(expr: Expr, width: Width, at: Location) -> Expr:
    if is_within(expr, width):
        return expr
    low_bits = apply(Op.MOD, expr - width.low if width.signed else expr, 1 << width.bits, at=at)
    result = low_bits + width.low if width.signed else low_bits
    known = constant_value(result)
    return result if known is None else literal(known, at)


def as_condition(m: Machine, number: Num, at: Location) -> Expr:
    if (type_ := arithmetic(number.type)) and type_.real:
        return m.run.floats.comparison(Op.NE, number.expr, literal(0), at, of_floats=False)
    return number.expr if number.type == BOOL else apply(Op.NE, number.expr, 0, at=at)


def as_type(m: Machine, number: Num, target: Numeric, at: Location) -> Expr:
    """The number after a conversion."""
    source, expr = arithmetic(number.type), number.expr
    if expr.op is Op.ENUM:
        expr = expr.args[0]
    if target == BOOL:
        return as_condition(m, number, at)
    if source == BOOL:
        return ite(expr, literal(1), literal(0), at)
    if target.real:
        is_widened = source and source.real and source.bits <= target.bits
        return expr if is_widened else m.run.floats.converted(expr, target.precision, at)
    if source and target.holds(source) and not number.is_loose:
        return expr
    (held,) = m.run.floats.held(Op.TRUNC, expr) if source and source.real else (expr,)
    if held is not expr or not is_integer(expr):
        expr = apply(Op.FLOOR if is_never_negative(held) else Op.TRUNC, held, at=at)
    if source and source.real:
        m.run.floats.infinities.note_integer(expr)
    return _same_bits(expr, target.width, at) if number.is_pattern else fitted(m, expr, target.width, at)


def unary(m: Machine, sign: str, number: Num, own: Numeric, at: Location) -> Num | None:
    type_ = own.promoted
    expr = as_type(m, number, type_, at)
    if sign == "+":
        return Num(expr, type_)
    if sign == "-":
        negative, is_literal = apply(Op.NEG, expr, at=at), expr.op is Op.LITERAL
        if type_.real:
            return Num(negative, type_)
        fit = _same_bits(negative, type_.width, at) if is_literal else fitted(m, negative, type_.width, at)
        return Num(fit, type_, is_pattern=is_literal and expr.data == 1)
    if type_.real:
        return None
    return Num(apply(Op.SUB, -1 if type_.signed else type_.width.high, expr, at=at), type_, is_pattern=True)


def binary(m: Machine, sign: str, left: Num, right: Num, at: Location) -> Num | None:
    """Apply a binary operator. None if the language has no such operation, or a type is not known."""
    left_type, right_type = arithmetic(left.type), arithmetic(right.type)
    if left_type is None or right_type is None:
        return None
    type_ = common_type(left_type, right_type)
    if sign in ("<<", ">>"):
        return (
            None
            if type_.real
            else _shift(m, sign, left, left_type.promoted, as_type(m, right, right_type.promoted, at), at)
        )
    if sign in ("+", "-", "*"):
        left, right = _as_amount(left, left_type), _as_amount(right, right_type)
    a, b = as_type(m, left, type_, at), as_type(m, right, type_, at)
    if sign in COMPARISONS and type_.real:
        of_floats = left_type.real and right_type.real
        test = m.run.floats.comparison(COMPARISONS[sign], a, b, at, of_floats=of_floats)
        return Num(m.run.floats.infinities.in_comparison(COMPARISONS[sign], a, b, test), BOOL)
    if sign in COMPARISONS:
        return Num(_sign_test(sign, a, b, at) or apply(COMPARISONS[sign], a, b, at=at), BOOL)
    if type_.real:
        if sign not in _ON_REALS:
            return None
        result = m.run.floats.marked(m.checked(apply(_ON_REALS[sign], a, b, at=at), at), type_.precision)
        if sign == "/":
            m.run.floats.infinities.note_quotient(result)
        return Num(result, type_)
    if sign in ("/", "%"):
        return Num(_division(m, sign, a, b, type_, at), type_)
    if sign in _ON_BITS:
        a, b = _as_masks(a, b, type_) if sign == "&" else (a, b)
        return Num(apply(_ON_BITS[sign], a, b, at=at), type_, is_pattern=left.is_pattern and right.is_pattern)
    if sign not in _ON_REALS:
        return None
    exact, is_meant = apply(_ON_REALS[sign], a, b, at=at), left.is_pattern or right.is_pattern
    return Num(_same_bits(exact, type_.width, at) if is_meant else fitted(m, exact, type_.width, at), type_)


def _sign_test(sign: str, a: Expr, b: Expr, at: Location) -> Expr | None:
    """`(x ^ y) >= 0` asks whether two numbers have the same sign, which is far easier to reason about."""
    if a.op is not Op.BIT_XOR or sign not in (">=", "<") or constant_value(b) != 0:
        return None
    if all(map(is_never_negative, a.args)):
        return literal(sign == ">=")
    return apply(Op.EQ if sign == ">=" else Op.NE, *(apply(Op.LT, it, 0, at=at) for it in a.args), at=at)


def _as_amount(number: Num, type_: Numeric) -> Num:
    """In a sum, `-1` is minus one, but an unsigned `~x` is still a pattern, as in `~x + 1`."""
    return number.with_expr(number.expr) if number.is_pattern and type_.signed else number


def _division(m: Machine, sign: str, a: Expr, b: Expr, type_: Numeric, at: Location) -> Expr:
    floors = not type_.signed or (is_never_negative(a) and is_never_negative(b))
    if sign == "%":
        return m.checked(apply(Op.MOD if floors else Op.TRUNC_MOD, a, b, at=at), at)
    quotient = m.checked(apply(Op.FLOOR_DIV if floors else Op.TRUNC_DIV, a, b, at=at), at)
    may_overflow = not floors and type_.width.low in bounds(a) and -1 in bounds(b)
    return fitted(m, quotient, type_.width, at) if may_overflow else quotient


def _as_masks(a: Expr, b: Expr, type_: Numeric) -> tuple[Expr, Expr]:
    """A mask whose top bit is set keeps the bits above it too, so that it does not hide an overflow in the other."""
    size = 1 << type_.bits

    def is_mask(expr: Expr) -> bool:
        return bounds(expr).low >= size // 2 and bounds(expr).low != size - 1

    if type_.signed or is_mask(a) == is_mask(b):
        return a, b
    return (simplified(a - size), b) if is_mask(a) else (a, simplified(b - size))


def _shift(m: Machine, sign: str, left: Num, type_: Numeric, count: Expr, at: Location) -> Num:
    m.fail(at, "shifts by a negative count", negate(apply(Op.GE, count, 0)))
    # A count past the width is undefined. Processors take its low bits, and that wrap shows as an overflow.
    count = fitted(m, count, Width(type_.bits.bit_length() - 1, signed=False), at)
    value = as_type(m, left, type_, at)
    if sign == ">>":
        return Num(apply(Op.SHIFT_RIGHT, value, count, at=at), type_)
    shifted = apply(Op.SHIFT_LEFT, value, count, at=at)
    if left.is_pattern:
        return Num(_same_bits(shifted, type_.width, at), type_, is_pattern=True)
    return Num(fitted(m, shifted, type_.width, at), type_)
