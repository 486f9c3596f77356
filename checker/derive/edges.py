"""Finds the edges between regimes, which are pairs of neighbouring points, and whether the value jumps across them."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from fractions import Fraction

from checker.derive.conditions import is_light
from checker.derive.regimes import Region
from checker.design.model import Model
from checker.design.witness import complete
from checker.discontinuities.crossings import Crossing, Crossings
from checker.discontinuities.search import Jump, JumpSearch, jump_at, jumps
from checker.prover.bisection import last_alike
from checker.prover.portfolio import find, surely
from checker.terms.conditions import is_met, met_at
from checker.terms.domain import Point, tidy
from checker.terms.evaluate import Evaluator
from checker.terms.expr import Expr, all_of, negate
from checker.terms.walk import written_inputs

MAX_DOUBLINGS = 64  # how far an input with no upper end is followed


@dataclass(frozen=True)
class Edge:
    """Two neighbouring points, in regimes that are counted from 1. `jump.size` is 0 if the value does not jump there.

    `decided` says that it jumps there, or that it is proved to jump nowhere on the way out of the first regime.
    """

    out_of: int
    into: int
    jump: Jump
    decided: bool

    @property
    def beyond(self) -> Point:
        """The second point. Along a real input, both are the boundary."""
        return self.jump.point if self.jump.crossing.along.data.domain.is_real else self.jump.next_point


def find_edges(model: Model, value: Expr, regions: Sequence[Region], given: Expr) -> list[Edge | None]:
    """For each regime, a place where a growing input leaves it, or else enters it, if no other edge shows that."""
    if len(regions) == 1:
        return [None]
    search = _Search(model, value, [all_of(*it.conditions) for it in regions], given)
    walked = [edge for region in regions if region.sample is not None for edge in search.walk(region.sample)]
    walked.sort(key=_interest, reverse=True)
    numbers = range(1, len(regions) + 1)
    exits = [search.way_out(number, next((it for it in walked if it.out_of == number), None)) for number in numbers]
    entered = {edge.into for edge in exits if edge}
    entries = {edge.into: edge for edge in reversed(walked) if edge.into not in entered}
    return [edge or entries.get(number) for number, edge in zip(numbers, exits, strict=True)]


def _interest(edge: Edge) -> tuple[bool, bool, bool, Fraction | float]:
    jump = edge.jump
    return jump.size != 0, jump.crossing.along.data.domain.is_range, jump.before != jump.after, jump.size or 0


class _Search:
    def __init__(self, model: Model, value: Expr, conditions: Sequence[Expr], given: Expr) -> None:
        self._crossings = Crossings(model)
        self._value = value
        self._conditions = list(map(is_met, conditions))
        self._given = given
        self._inputs = written_inputs(value)

    def walk(self, sample: Point) -> Iterator[Edge]:
        """The nearest edge in each direction from a point. Evaluating costs far less than asking the prover."""
        start = complete(self._crossings.model, sample, self._value, self._given, *self._conditions)
        for crossing in self._across(*self._conditions):
            if (values := crossing.along.data.domain.values) is None:
                points = [self._last_inside(start, crossing, direction) for direction in (-1, 1)]
            else:
                points = [start | {crossing.name: value} for value in values]
            yield from filter(None, (self._edge(crossing, point) for point in points if point))

    def way_out(self, number: int, seen: Edge | None) -> Edge | None:
        """An edge at which the regime ends. One with a jump is preferred to the one that was `seen`."""
        if seen and seen.decided:
            return seen
        within = self._conditions[number - 1]

        def region(crossing: Crossing) -> Expr:
            return all_of(crossing.at_both(self._given), crossing.at_lower(within), crossing.at_upper(negate(within)))

        decided, listed = True, None
        for crossing in self._across(within):
            leaves, domain = all_of(crossing.inside, region(crossing)), crossing.along.data.domain
            if not domain.is_real and not is_light(self._value):
                decided = decided and surely(negate(jumps(self._value, crossing)), leaves)
                continue
            if not domain.is_range:
                outcome = find(all_of(leaves, jumps(self._value, crossing)))
                decided &= outcome.proved
                listed = listed or (None if outcome.witness is None else self._edge(crossing, outcome.witness))
                continue
            outcome = find(leaves)
            if outcome.witness is None:
                decided &= outcome.proved
                continue
            found = JumpSearch(self._crossings, self._value, region).along(crossing.name)
            if found.jump:
                return self._edge(found.jump.crossing, found.jump.pair)
            decided &= found.outcome.proved
            seen = seen or self._edge(crossing, outcome.witness)
        return listed or (seen and replace(seen, decided=decided))

    def _across(self, *conditions: Expr) -> list[Crossing]:
        """Also from one listed number to the next, as from 8 ranks to 16."""
        crossings, domains = self._crossings, written_inputs(*conditions)
        names = [
            it for it in crossings.model.inputs if it in domains and not isinstance(domains[it].smallest, str | bool)
        ]
        return [crossing for name in names for crossing in crossings.along(name) or [crossings.step(name)]]

    def _last_inside(self, start: Point, crossing: Crossing, direction: int) -> Point | None:
        """The lower of two neighbours, of which only one is in the regime of `start`."""
        domain, origin, home = crossing.along.data.domain, start[crossing.name], self._regime_at(start)
        if domain.is_real or not isinstance(origin, int | Fraction):
            return None

        def moved(steps: int) -> Point:
            return start | {crossing.name: tidy(origin + steps * domain.step)}

        def is_outside(steps: int) -> bool:
            return self._regime_at(moved(steps)) != home

        end = domain.high if direction > 0 else domain.low
        room = 2**MAX_DOUBLINGS if end is None else abs(end - origin) // domain.step
        near = 0
        for far in dict.fromkeys(direction * min(2**doublings, room) for doublings in range(MAX_DOUBLINGS)):
            if is_outside(far):
                return moved(last_alike(is_outside, near, far) + min(direction, 0))
            near = far
        return None

    def _regime_at(self, point: Point) -> int | None:
        evaluate = Evaluator(point)
        numbers = (number for number, it in enumerate(self._conditions, 1) if evaluate.get(it))
        return next(numbers, None) if evaluate.get(self._given) else None

    def _edge(self, crossing: Crossing, lower: Point) -> Edge | None:
        point = complete(self._crossings.model, lower, self._value, self._given, crossing.inside, *self._conditions)
        out_of, into = (
            next((number for number, it in enumerate(self._conditions, 1) if met_at(at(it), point)), None)
            for at in (crossing.at_lower, crossing.at_upper)
        )
        if not (
            out_of and into and out_of != into and met_at(all_of(crossing.inside, crossing.at_both(self._given)), point)
        ):
            return None
        jump = jump_at(self._crossings, self._value, crossing, point)
        here, there = ({name: it[name] for name in it if name in self._inputs} for it in (jump.point, jump.next_point))
        return Edge(out_of, into, replace(jump, point=here, next_point=there), decided=jump.size != 0)
