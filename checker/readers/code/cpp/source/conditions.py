"""Evaluate the expression of an `#if`, once its macros are expanded. None stands for an unknown value."""

import operator
from collections.abc import Callable, Sequence
from typing import NamedTuple

from checker.readers.code.cpp.literals import number_literal
from checker.readers.code.cpp.numeric import INT64, UINT64
from checker.readers.code.cpp.source.syntax import Node, parse_expression
from checker.readers.code.cpp.source.tokens import SourceToken


class _Integer(NamedTuple):
    value: int
    unsigned: bool = False


def _quotient(left: int, right: int) -> int:
    return abs(left) // abs(right) * (1 if (left < 0) == (right < 0) else -1)


_Operation = Callable[[int, int], int]
_ARITHMETIC: dict[str, _Operation] = {
    "+": operator.add,
    "-": operator.sub,
    "*": operator.mul,
    "/": _quotient,
    "%": lambda left, right: left - right * _quotient(left, right),
    "&": operator.and_,
    "|": operator.or_,
    "^": operator.xor,
}
_SHIFTS: dict[str, _Operation] = {"<<": operator.lshift, ">>": operator.rshift}
_COMPARISONS: dict[str, _Operation] = {
    "<": operator.lt,
    "<=": operator.le,
    ">": operator.gt,
    ">=": operator.ge,
    "==": operator.eq,
    "!=": operator.ne,
}


def decide(tokens: Sequence[SourceToken]) -> bool | None:
    """The truth of the expression, or None. Any name that is left in the tokens is unknown."""
    node = parse_expression(tokens)
    found = node and _value(node)
    return bool(found.value) if found else None


def _fitted(value: int, unsigned: bool) -> _Integer:
    low = (UINT64 if unsigned else INT64).width.low
    return _Integer((value - low) % 2**64 + low, unsigned)


def _value(node: Node) -> _Integer | None:
    match node.kind:
        case "number_literal" | "char_literal":
            number = number_literal(node.text)
            if number and isinstance(number.value, int):
                has_suffix = "u" in node.text.lower() and node.kind == "number_literal"
                return _Integer(number.value, has_suffix or number.value > INT64.width.high)
        case "true" | "false":
            return _Integer(int(node.kind == "true"))
        case "parenthesized_expression":
            return _value(node.named[0])
        case "unary_expression":
            operand = _value(node["argument"])
            return operand and _unary(node["operator"].text, operand)
        case "binary_expression":
            return _binary(node["operator"].text, _value(node["left"]), _value(node["right"]))
        case "conditional_expression":
            test, arms = _value(node["condition"]), [_value(node[arm]) for arm in ("alternative", "consequence")]
            taken = test and arms[bool(test.value)]
            return taken and _fitted(taken.value, any(arm and arm.unsigned for arm in arms))
    return None


def _unary(sign: str, operand: _Integer) -> _Integer:
    if sign == "!":
        return _Integer(int(not operand.value))
    return _fitted({"-": -operand.value, "~": ~operand.value}.get(sign, operand.value), operand.unsigned)


def _binary(sign: str, left: _Integer | None, right: _Integer | None) -> _Integer | None:
    if sign in ("&&", "||"):
        decisive = sign == "||"
        if any(side and bool(side.value) == decisive for side in (left, right)):
            return _Integer(int(decisive))
        return left and right and _Integer(int(not decisive))
    if not left or not right or (sign in "/%" and not right.value):
        return None
    if sign in _SHIFTS:
        return _fitted(_SHIFTS[sign](left.value, right.value), left.unsigned) if 0 <= right.value < 64 else None
    unsigned = left.unsigned or right.unsigned
    operands = _fitted(left.value, unsigned).value, _fitted(right.value, unsigned).value
    if sign in _COMPARISONS:
        return _Integer(int(_COMPARISONS[sign](*operands)))
    return _fitted(_ARITHMETIC[sign](*operands), unsigned) if sign in _ARITHMETIC else None
