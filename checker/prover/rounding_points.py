"""A tactic that samples the points at which a float's rounding can change a floor or a comparison.

Those are the points where the exact operand lies on a boundary, and random points seldom hit them. For `ceil(n * 1.1)`
they are the multiples of 10, and at `n = 50` floats give 56 where the exact result is 55.
"""

import math
from collections.abc import Callable, Iterator
from fractions import Fraction
from random import Random
from typing import Any

from checker.prover import sampling
from checker.prover.bisection import last_alike
from checker.prover.program import compiled, lowest_point, ordered_variables
from checker.terms.domain import Domain, Point
from checker.terms.interval import Interval
from checker.terms.normal.rebuild import rebuild
from checker.terms.normal.term import Stepping, Term, TermKind
from checker.terms.walk import postorder

_STEPS = 12_000
_FIRST_VALUES = 256
_UNBOUNDED_REACH = 2**70
_TESTS = (TermKind.AT_MOST_ZERO, TermKind.IS_ZERO)


def has_rounding(goal: Term) -> bool:
    return any(node.kind is TermKind.ROUNDED for node in compiled(goal).nodes)


def sample_roundings(goal: Term) -> Point | None:
    test = compiled(goal)
    return next((point for point in _points(goal, max(40, min(400, _STEPS // test.cost))) if test(point)), None)


def sample_small_values(goal: Term) -> Point | None:
    """Try each input's first values in order. Rounding faults are scattered, so shrinking would miss these."""
    test, lowest, counted = compiled(goal), lowest_point(goal), _counted(goal)
    for step in range(min(_FIRST_VALUES, _STEPS // (test.cost * max(len(counted), 1)))):
        for each in counted:
            if (value := _start(each.domain) + step) in each.domain and test(point := {**lowest, each.name: value}):
                return point
    return None


def _counted(goal: Term) -> list[Stepping]:
    return [it.data for it in ordered_variables(goal) if it.data.domain.is_range and not it.data.domain.is_real]


def _points(goal: Term, count: int) -> Iterator[Point]:
    """Each order of magnitude is tried in turn, so that a witness is about the smallest."""
    lowest, counted = lowest_point(goal), _counted(goal)
    aims = [
        (decision, it.data)
        for decision in _decisions(goal)
        for it in ordered_variables(decision.node)
        if it.data in counted
    ]
    random, fresh = Random(7), sampling.points(goal, seed=8)
    for attempt in range(count if aims else 0):
        (decision, along), size = aims[attempt % len(aims)], attempt // len(aims)
        point: dict[str, Any] = next(fresh)
        if (value := _start(along.domain) + (1 << size)) in along.domain and 1 << size < _UNBOUNDED_REACH:
            point[along.name] = value
        elif random.randrange(2):
            point |= {it.name: _start(it.domain) + random.randrange(100) for it in counted if it is not along}
            point |= {it.name: lowest[it.name] for it in counted if point[it.name] not in it.domain}
        for value in decision.near_boundaries(point, along.name, along.domain):
            if value in along.domain:
                yield {**point, along.name: value}


def _start(domain: Domain) -> int:
    return 0 if 0 in domain else int(domain.smallest)


def _decisions(goal: Term) -> list["_Decision"]:
    """The floors and comparisons that have a rounded operand."""
    exact: dict[Term, Term] = {}
    found = []
    for node in compiled(goal).nodes:
        args = tuple(exact.get(arg, arg) for arg in node.args)
        if args != node.args and (node.kind is TermKind.FLOOR or node.kind in _TESTS):
            found.append(_Decision(node, args))
        elif node.kind is TermKind.ROUNDED:
            exact[node] = args[0]
        elif args != node.args and node.kind is not TermKind.SERIES:
            exact[node] = rebuild(node, args)
    return found


class _Decision:
    def __init__(self, node: Term, exact_operands: tuple[Term, ...]) -> None:
        self.node = node
        self._exact = [compiled(operand) for operand in exact_operands]
        self._digits = min(it.data.digits for it in postorder(node) if it.kind is TermKind.ROUNDED)

    def near_boundaries(self, point: dict[str, Any], name: str, domain: Domain) -> Iterator[int]:
        """Values of one input, upwards from the point's."""
        start, decided = point[name], compiled(self.node if self.node.kind is TermKind.FLOOR else self.node.args[0])

        def outcome(value: int) -> object:
            result = decided({**point, name: value})
            return result if self.node.kind is TermKind.FLOOR or result is None else _middle(result) > 0

        yield from self._on_line(lambda value: self._operand({**point, name: value}), start)
        end = start + _UNBOUNDED_REACH if domain.high is None else int(domain.high)
        if (change := _next_change(outcome, start, end)) is not None:
            yield from (change - 1, change, change - 2, change + 1)

    def _operand(self, point: Point) -> Fraction | None:
        top, *bottom = (program(point) for program in self._exact)
        if top is None or any(it is None or not _middle(it) for it in bottom):
            return None
        return _middle(top) / math.prod(map(_middle, bottom))

    def _on_line(self, operand: Callable[[int], Fraction | None], start: int) -> Iterator[int]:
        """Values at which a linear operand is a whole number. If it rises by p/q a step, that is every q-th."""
        here, there = operand(start), operand(start + 1)
        if self.node.kind is not TermKind.FLOOR or here is None or there is None:
            return
        slope = _as_written(there - here, self._digits)
        period = slope.denominator
        first = start + -round(here * period) * pow(slope.numerator, -1, period) % period
        yield from range(first, first + 3 * period, period)


def _middle(value: Any) -> Fraction:
    if isinstance(value, Interval):
        return Fraction(value.low + value.high) / 2 if value.is_bounded else Fraction(0)
    return Fraction(value)


def _as_written(value: Fraction, digits: int) -> Fraction:
    """The plain fraction that a float stands for, such as 11/10."""
    for bits in range(4, 64, 2):
        if abs((plain := value.limit_denominator(1 << bits)) - value) * 2 ** (digits - 2) <= abs(value):
            return plain
    return value


def _next_change(outcome: Callable[[int], object], start: int, end: int) -> int | None:
    """A value after the start, and near to it, whose outcome is not that of the one before."""
    first, low, stride = outcome(start), start, 1
    while outcome(high := min(low + stride, end)) == first:
        if high == end:
            return None
        low, stride = high, 4 * stride
    return last_alike(lambda value: outcome(value) != first, low, high) + 1
