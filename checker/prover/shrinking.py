"""Shrinks a witness until no integer input can be lowered by one step and still show the fault."""

from fractions import Fraction
from itertools import combinations
from typing import Any

from checker.prover.program import compiled, ordered_variables
from checker.terms.domain import Domain, Point, tidy
from checker.terms.normal.term import Term

_MAX_ROUNDS = 400
_NEAR_START = 8


def shrink(goal: Term, point: Point) -> Point:
    return _Shrinker(goal, point).run()


class _Shrinker:
    def __init__(self, goal: Term, point: Point) -> None:
        self._test = compiled(goal)
        self._domains: dict[str, Domain] = {each.data.name: each.data.domain for each in ordered_variables(goal)}
        self._point: dict[str, Any] = dict(point)

    def run(self) -> Point:
        counted = [name for name, domain in self._domains.items() if domain.is_range and not domain.is_real]
        for round_number in range(_MAX_ROUNDS):
            before = dict(self._point)
            self._halve(counted)
            for name, domain in self._domains.items():
                if name in counted:
                    self._lower_integer(name)
                else:
                    self._lower_other(name, domain)
            # Inputs that are tied, as by x == y, fall only together.
            if len(counted) <= 8 and (self._point == before or round_number > 1):
                for pair in combinations(counted, 2):
                    self._lower_together(pair)
            self._repeat(before, counted)
            if self._point == before:
                break
        return self._point

    def _try(self, changes: dict[str, Any]) -> bool:
        candidate = self._point | changes
        is_allowed = all(value in self._domains[name] for name, value in changes.items())
        if candidate == self._point or not is_allowed or not self._test(candidate):
            return False
        self._point = candidate
        return True

    def _room(self, name: str) -> int:
        """How far the input is above its lower end, or above 0 if it has none."""
        return max(0, int(self._point[name] - self._domains[name].smallest))

    def _halve(self, names: list[str]) -> None:
        while self._try({name: self._point[name] - self._room(name) // 2 for name in names}):
            pass

    def _lower_integer(self, name: str) -> None:
        start = self._point[name] - self._room(name)
        if not any(self._try({name: start + step}) for step in range(min(_NEAR_START, self._room(name)))):
            self._lower_together((name,))

    def _lower_together(self, names: tuple[str, ...]) -> None:
        if len(names) > 1 and not self._try({name: self._point[name] - 1 for name in names if self._room(name)}):
            return
        for bit in reversed(range(min(map(self._room, names)).bit_length())):
            if 1 << bit <= min(map(self._room, names)):
                self._try({name: self._point[name] - (1 << bit) for name in names})

    def _repeat(self, before: dict[str, Any], names: list[str]) -> None:
        """Keep moving in the last round's direction, in growing strides, to follow a narrow band of witnesses."""
        stride = {name: before[name] - self._point[name] for name in names}
        while all(stride[name] <= self._room(name) for name in names) and self._try(
            {name: self._point[name] - stride[name] for name in names}
        ):
            stride = {name: 2 * step for name, step in stride.items()}

    def _lower_other(self, name: str, domain: Domain) -> None:
        value = self._point[name]
        if domain.values is not None:
            candidates: list[Any] = list(domain.values) if isinstance(value, str) else sorted(domain.values)
        else:
            candidates = [domain.smallest, *(tidy(round(Fraction(value), digits)) for digits in range(16))]
        for candidate in candidates:
            if candidate == value or self._try({name: candidate}):
                return
