"""Helpers for claims about two points that differ in one input. The second point has a primed copy, `n'` for `n`."""

from checker.terms.domain import Point
from checker.terms.expr import Expr, variable

PRIME = "'"


def primed(input_expr: Expr) -> Expr:
    return variable(input_expr.data.name + PRIME, input_expr.data.domain)


def split_witness(point: Point) -> tuple[Point, Point]:
    """The two points, the lower one first."""
    first = {name: value for name, value in point.items() if not name.endswith(PRIME)}
    second = first | {name.removesuffix(PRIME): value for name, value in point.items() if name.endswith(PRIME)}
    for name, value in first.items():
        other = second[name]
        if not isinstance(value, str) and not isinstance(other, str) and other < value:
            return second, first
    return first, second
