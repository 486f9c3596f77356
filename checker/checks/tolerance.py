"""What `within` accepts."""

from checker.design.declarations import Tolerance
from checker.terms.domain import tidy
from checker.terms.expr import Expr, Op, any_of, apply
from checker.terms.facts import Sort, sort_of
from checker.terms.unit import Unit


def agree(a: Expr, b: Expr, within: Tolerance | None, unit: Unit | None = None) -> Expr:
    """The condition that two bare numbers in `unit`, or else two physical values, count as the same."""
    equal = apply(Op.EQ, a, b)
    if within is None or not within.amount or {sort_of(a), sort_of(b)} != {Sort.NUMBER}:
        return equal
    gap = apply(Op.ABS, a - b)
    if within.relative:
        close = apply(Op.LE, gap, apply(Op.MIN, apply(Op.ABS, a), apply(Op.ABS, b)) * within.amount)
    else:
        close = apply(Op.LE, gap, tidy(within.amount / unit.scale) if within.unit and unit else within.amount)
    return any_of(equal, close)
