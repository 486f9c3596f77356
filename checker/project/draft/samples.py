"""Evaluate a draft's results at seeded points, which rules out most candidate rules before the prover sees them."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from fractions import Fraction
from itertools import islice
from random import Random

from checker.design.model import Model
from checker.prover.portfolio import find, scattered_points
from checker.prover.program import compiled
from checker.prover.sampling import boundary_points, draw
from checker.prover.search import Effort
from checker.terms.conditions import is_met
from checker.terms.domain import Domain, Number, Point, Scalar
from checker.terms.expr import Expr
from checker.terms.interval import Interval
from checker.terms.normal.choice import as_number
from checker.terms.normal.lower import lower, lower_condition

_POINTS = 16
_TRIES = 400
_FOR_EACH_TEST = 8
_BOUNDARIES = 2


class Samples:
    """Allowed points, with some on each side of each of the `tests`, and some just where it flips.

    The `typical` ones have no count at 0 or 1, where too many formulas agree.
    """

    def __init__(self, model: Model, tests: Iterable[Expr] = ()) -> None:
        self._domains: dict[str, Domain] = {name: it.data.domain for name, it in model.inputs.items()}
        self._allowed = compiled(lower_condition(is_met(model.allowed)))
        self._random = Random(0)
        self.typical = self._drawn(is_typical=True)
        self.points = [*self.typical, *self._drawn(is_typical=False)]
        for test in tests:
            self.points += map(self._completed, scattered_points(test, model.allowed, _FOR_EACH_TEST))
            beside = map(self._completed, boundary_points(lower_condition(test), _BOUNDARIES))
            self.points += filter(self._allowed, beside)
        if not self.points and (found := find(model.allowed, Effort.HUNT).witness) is not None:
            self.points.append(self._completed(found))
        self._pairs: dict[str, list[tuple[Point, Point]]] = {}

    def pairs(self, name: str) -> list[tuple[Point, Point]]:
        """Allowed points that differ only in this input, the lower one first."""
        if name not in self._pairs:
            moved = ((point, point | {name: it}) for point in self.points for it in self._near(name, point[name]))
            allowed = (pair for pair in moved if self._allowed(pair[1]))
            self._pairs[name] = [(a, b) if a[name] < b[name] else (b, a) for a, b in allowed]  # type: ignore[operator]
        return self._pairs[name]

    def _near(self, name: str, value: Scalar) -> Iterator[Scalar]:
        domain = self._domains[name]
        if not isinstance(value, str):
            others = domain.values or (value * 2, value + 1, value // 2, value - 1)
            yield from islice((it for it in dict.fromkeys(others) if it != value and it in domain), 2)

    def _drawn(self, *, is_typical: bool) -> list[Point]:
        points = ({name: self._draw(it, is_typical) for name, it in self._domains.items()} for _ in range(_TRIES))
        return list(islice(filter(self._allowed, points), _POINTS))

    def _draw(self, domain: Domain, is_typical: bool) -> Scalar:
        values = [draw(domain, self._random) for _ in range(1 + 4 * is_typical)]
        return next((it for it in values if not domain.is_range or it not in (-1, 0, 1)), values[0])

    def _completed(self, point: Point) -> Point:
        return {name: point[name] if name in point else self._draw(it, True) for name, it in self._domains.items()}


def number_at(value: Expr, point: Point) -> Number | None:
    """A logarithm or a root is only close to its value, which does for a first look."""
    number = compiled(as_number(lower(value)))(point)
    if isinstance(number, Interval):
        return Fraction(number.low) if number.is_bounded else None
    return number if isinstance(number, int | Fraction) else None


def holds_at(condition: Expr, point: Point) -> bool:
    return bool(compiled(lower_condition(condition))(point))
