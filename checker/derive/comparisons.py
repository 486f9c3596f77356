"""Simplifies a comparison for display: `2048·B ≤ 16384` is `B ≤ 8`, and `("A" if c else "B") == "A"` is `c`."""

from __future__ import annotations

import math
from collections.abc import Callable
from fractions import Fraction

from checker.derive.algebra import Algebra, number_in
from checker.terms.domain import Number
from checker.terms.expr import Expr, Op, apply, ite
from checker.terms.facts import Sort, bounds, inputs_of, is_integer, sort_of
from checker.terms.walk import postorder

MAX_LABELS = 32


def plain_comparison(node: Expr, algebra: Algebra, simplify: Callable[[Expr], Expr]) -> Expr:
    """Takes a comparison of simplified sides that is not constant. What varies goes on the left."""
    op, (left, right) = node.op, node.args
    if not inputs_of(left):
        op, left, right = op.mirrored, right, left
    if right.op is Op.LITERAL and _is_label(left):
        test, then, otherwise = left.args
        return simplify(ite(test, apply(op, then, right), apply(op, otherwise, right)))
    limit = number_in(right)
    if limit is None or sort_of(left) is not Sort.NUMBER:
        return algebra.node(op, left, right)
    offset = algebra.terms(left).get(algebra.one, 0)
    multiple, factors = algebra.factors(algebra.add([(left, 1), (algebra.one, -offset)]))
    rest = algebra.multiply(factors.items())
    if not multiple or rest is None:
        return node
    op, limit = op.mirrored if multiple < 0 else op, Fraction(limit - offset) / multiple
    if op.is_equality:
        return algebra.node(op, rest, algebra.scalar(limit))
    if is_integer(rest):
        limit = math.floor(limit) if op in (Op.LE, Op.GT) else math.ceil(limit)
    undone = _without_quotient(op, rest, limit)
    return simplify(undone) if undone else algebra.node(op, rest, algebra.scalar(limit))


def _without_quotient(op: Op, value: Expr, limit: Number) -> Expr | None:
    """`⌊a/b⌋ ≥ 1` is `a ≥ b`."""
    below = op in (Op.LT, Op.LE)
    if value.op is Op.FLOOR:
        return apply(Op.LT if below else Op.GE, value.args[0], limit + (op in (Op.LE, Op.GT)))
    if value.op is Op.CEIL:
        return apply(Op.LE if below else Op.GT, value.args[0], limit - (op in (Op.LT, Op.GE)))
    if value.op is Op.DIV and bounds(value.args[1]).low > 0:
        top, bottom = value.args
        return apply(op, top * limit.denominator, bottom * limit.numerator)
    return None


def _is_label(expr: Expr) -> bool:
    """Whether this is a choice among a few literals."""
    nodes = list(postorder(expr, children=lambda it: it.args[1:] if it.op is Op.ITE else ()))
    return 1 < len(nodes) <= MAX_LABELS and all(node.op in (Op.ITE, Op.LITERAL) for node in nodes)
