"""What the value does where one regime ends and another begins."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass

from checker.checks.conditions import is_met, met_at
from checker.checks.evidence import complete
from checker.checks.jumps.crossings import Crossing, Crossings
from checker.checks.jumps.search import Jump, JumpSearch, jump_at
from checker.design.model import Model
from checker.prover.ladder import find
from checker.terms.domain import Point
from checker.terms.expr import Expr, all_of, negate


@dataclass(frozen=True)
class Edge:
    """Two neighbouring points, in regimes that are counted from 1. `jump.size` is 0 if the value does not jump there.

    A pair with a jump is preferred. `decided` says that there is one, or that the whole edge is proved to have none.
    """

    out_of: int
    into: int
    jump: Jump
    decided: bool

    @property
    def beyond(self) -> Point:
        """The second point. Along a real input, both are the boundary."""
        return self.jump.point if self.jump.crossing.along.data.domain.is_real else self.jump.next_point


def find_edges(model: Model, value: Expr, conditions: Sequence[Expr], given: Expr) -> list[Edge | None]:
    """For each regime, a place where a growing input leaves it, or else one where it enters, if no other shows that."""
    search = _Search(model, value, conditions, given)
    exits = [search.edge(condition, leaving=True) for condition in conditions]
    entered = {edge.into for edge in exits if edge}
    return [
        edge or (None if number in entered else search.edge(condition, leaving=False))
        for number, (edge, condition) in enumerate(zip(exits, conditions, strict=True), 1)
    ]


class _Search:
    def __init__(self, model: Model, value: Expr, conditions: Sequence[Expr], given: Expr) -> None:
        self._crossings = Crossings(model)
        self._value = value
        self._conditions = list(map(is_met, conditions))
        self._given = given

    def edge(self, condition: Expr, *, leaving: bool) -> Edge | None:
        within = is_met(condition)
        lower, upper = (within, negate(within)) if leaving else (negate(within), within)

        def region(crossing: Crossing) -> Expr:
            return all_of(crossing.at_both(self._given), crossing.at_lower(lower), crossing.at_upper(upper))

        smooth, decided = None, True
        for crossing in self._crossings.across(condition):
            crosses = all_of(crossing.inside, region(crossing))
            outcome = find(crosses)
            if outcome.witness is None:
                decided &= outcome.proved
                continue
            found = JumpSearch(self._crossings, self._value, region).along(crossing.name)
            if found.jump:
                return self._between_regimes(found.jump, decided=True)
            decided &= found.outcome.proved
            point = complete(self._crossings.model, outcome.witness, self._value, crosses)
            smooth = smooth or jump_at(self._crossings, self._value, crossing, point)
        return smooth and self._between_regimes(smooth, decided=decided)

    def _between_regimes(self, jump: Jump, *, decided: bool) -> Edge | None:
        point = complete(self._crossings.model, jump.point, *self._conditions)
        out_of, into = (
            next((number for number, it in enumerate(self._conditions, 1) if met_at(at(it), point)), None)
            for at in (jump.crossing.at_lower, jump.crossing.at_upper)
        )
        return Edge(out_of, into, jump, decided) if out_of and into else None
