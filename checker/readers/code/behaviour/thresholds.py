"""Find the numbers that code tests a value for, such as 0 and -1 in `x < 0`, or 8 and 9 in `min(x, 8)`."""

from collections.abc import Iterator
from fractions import Fraction
from itertools import permutations

from checker.terms.domain import Number
from checker.terms.expr import Expr, ExpressionError, Op
from checker.terms.facts import constant_value
from checker.terms.walk import operands, postorder, unwrapped

_LARGEST_SIZE = 2**64 - 1
_STEPS = {Op.LT: -1, Op.GE: -1, Op.GT: 1, Op.LE: 1}


def thresholds(node: Expr) -> Iterator[tuple[Expr, Number]]:
    """Each input that this one node compares with a constant, with the numbers on either side of the test."""
    if not node.op.is_comparison and node.op not in (Op.MIN, Op.MAX):
        return
    for one, other in permutations(node.args, 2):
        converted = unwrapped(one)
        subject = converted.args[0] if converted.op is Op.WRAP and node.op.is_comparison else one
        if unwrapped(subject).op is Op.INPUT and isinstance(limit := _constant(other), (int, Fraction)):
            if node.op.is_comparison:
                step = _STEPS.get(node.op if one is node.args[0] else node.op.mirrored, 0)
                if subject is not one and limit == converted.data.high == _LARGEST_SIZE:
                    limit, step = -1, 0  # That is what converts to it.
                yield from ((subject, limit), (subject, limit + step))
            elif limit > 0:  # `max(x, 0)` and the like claim no negative input
                yield from ((one, limit), (one, limit + 1))


def _constant(expr: Expr) -> object:
    if any(node.op is Op.INPUT for node in postorder(expr, children=operands)):
        return None
    try:
        return constant_value(expr)
    except ExpressionError:
        return None
