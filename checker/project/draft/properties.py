"""The kinds of rule that a draft may suggest. Each can be observed at sample points, proved, and put into words."""

from __future__ import annotations

from abc import ABC, abstractmethod
from collections.abc import Sequence
from dataclasses import dataclass, field
from enum import Enum
from typing import NamedTuple

from checker.design.model import Model
from checker.design.witness import complete, format_value
from checker.project.draft.formulas import typed
from checker.project.draft.samples import Samples, number_at
from checker.project.draft.sheet import DraftedRule
from checker.prover.monotone import prove_monotone
from checker.prover.pairs import primed, split_witness
from checker.prover.portfolio import prove
from checker.prover.search import Effort
from checker.prover.verdict import Outcome
from checker.reports.wording import listed, point_text
from checker.terms.domain import Number, Point
from checker.terms.evaluate import value_at
from checker.terms.expr import Expr, Op, all_of, apply
from checker.terms.facts import same
from checker.terms.walk import operands, postorder, substitute


class Observation(NamedTuple):
    """What was seen at one point, or at two. It is `telling` unless a constant or a 0 would have done as well."""

    points: tuple[Point, ...]
    holds: bool
    is_telling: bool


class Property(ABC):
    """Something that may be true of the quantity `result`."""

    model: Model
    result: str

    @abstractmethod
    def observed(self, samples: Samples) -> list[Observation]: ...

    @abstractmethod
    def decide(self, given: Expr, effort: Effort) -> Outcome: ...

    @abstractmethod
    def rule(self) -> DraftedRule: ...

    @abstractmethod
    def failure(self, witness: Point, regime: Expr) -> str:
        """A sentence on what happens at the witness."""

    @property
    def value(self) -> Expr:
        value = self.model.value(self.result)
        assert value is not None
        return value


class Trend(Enum):
    """How a result moves with an input, and the words for that."""

    PROPORTIONAL = "proportional-to", "is proportional to {}"
    INVERSE = "inverse-to", "is inversely proportional to {}"
    RISING = "rises-with", "never falls as {} grows"
    FALLING = "falls-with", "never rises as {} grows"
    INDEPENDENT = "independent-of", "does not depend on {}"

    def holds(self, before: Number, after: Number, lower: Number, higher: Number) -> bool:
        match self:
            case Trend.PROPORTIONAL:
                return before * higher == after * lower
            case Trend.INVERSE:
                return before * lower == after * higher
            case Trend.RISING:
                return before <= after
            case Trend.FALLING:
                return before >= after
        return before == after

    @property
    def is_ratio(self) -> bool:
        return self in (Trend.PROPORTIONAL, Trend.INVERSE)


@dataclass(eq=False)
class Along(Property):
    """The result has a trend along one input. The trends of that result and input share `values`."""

    model: Model
    result: str
    name: str
    trend: Trend
    values: list[tuple[Point, Point, Number, Number]] = field(default_factory=list)

    def observed(self, samples: Samples) -> list[Observation]:
        if not self.values:
            seen = ((a, b, number_at(self.value, a), number_at(self.value, b)) for a, b in samples.pairs(self.name))
            self.values += [(a, b, one, other) for a, b, one, other in seen if one is not None and other is not None]
        ends = (((a, b), one, other, _number(a, self.name), _number(b, self.name)) for a, b, one, other in self.values)
        return [
            Observation(
                points, self.trend.holds(one, other, low, high), one != other or self.trend is Trend.INDEPENDENT
            )
            for points, one, other, low, high in ends
            if low > 0 or not self.trend.is_ratio
        ]

    def decide(self, given: Expr, effort: Effort) -> Outcome:
        along = self.model.inputs[self.name]
        if self.trend in (Trend.RISING, Trend.FALLING):
            return prove_monotone(self.value, along, self.trend is Trend.RISING, given, effort)
        given = all_of(given, apply(Op.GT, along, 0)) if self.trend.is_ratio else given
        copy = {self.name: primed(along)}
        both = all_of(apply(Op.LT, along, primed(along)), given, substitute(given, copy))
        return prove(apply(Op.EQ, self._steady, substitute(self._steady, copy)), both, effort)

    @property
    def _steady(self) -> Expr:
        along = self.model.inputs[self.name]
        return {Trend.PROPORTIONAL: self.value / along, Trend.INVERSE: self.value * along}.get(self.trend, self.value)

    def rule(self, names: Sequence[str] = ()) -> DraftedRule:
        """The rule for this input, or for several along which the result has the same trend."""
        names, (slug, words) = names or [self.name], self.trend.value
        product = " * ".join(names)
        of = {
            Trend.PROPORTIONAL: f"{self.result} / {f'({product})' if names[1:] else product}",
            Trend.INVERSE: f"{self.result} * {product}",
        }.get(self.trend, self.result)
        key = {Trend.RISING: "increasing_in", Trend.FALLING: "decreasing_in"}.get(self.trend, "independent_of")
        keys: dict[str, str | list[str]] = {"of": of, key: list(names) if names[1:] else names[0]}
        if self.trend.is_ratio and (low := [it for it in names if self.model.inputs[it].data.domain.smallest <= 0]):
            keys["when"] = " and ".join(f"{it} > 0" for it in low)
        inputs = listed([f"`{it}`" for it in names], "and" if self.trend.is_ratio else "or")
        name = f"{self.result}-{slug}-{names[0]}{'-etc' * (len(names) > 1)}"
        return DraftedRule(name, f"`{self.result}` {words.format(inputs)}", keys)

    def failure(self, witness: Point, regime: Expr) -> str:
        along = self.model.inputs[self.name]
        points = split_witness(complete(self.model, witness, self.value, regime, along, primed(along)))
        before, after = (format_value(value_at(self._steady, point)) for point in points)
        lower, higher = (format_value(point[self.name]) for point in points)
        others = point_text({name: it for name, it in points[0].items() if name != self.name}, {})
        change = (
            f"`{self.rule().keys['of']}` goes from {before} to {after} as {self.name} goes from {lower} to {higher}"
        )
        return f"{change}, at {others}" if others else change


@dataclass(eq=False)
class Relation(Property):
    """The result stands in a relation to other values: it is a bound, or parts add up.

    It is telling where the `parts` of a sum are not 0, and where a bound is not just met.
    """

    model: Model
    result: str
    slug: str
    words: str
    condition: Expr
    parts: Sequence[Expr] = ()

    def observed(self, samples: Samples) -> list[Observation]:
        first, second = self.condition.args
        sides = ((point, number_at(first, point), number_at(second, point)) for point in samples.points)
        return [
            Observation((point,), self._holds(left, right), self._is_telling(point, left != right))
            for point, left, right in sides
            if left is not None and right is not None
        ]

    @property
    def is_by_chance(self) -> bool:
        """Whether it is a bound by another value that no `min` or `max` sets, so that nobody relies on it."""
        other = self.condition.args[1]
        limits = (arg for node in postorder(self.value, children=operands) if node.op.is_extremum for arg in node.args)
        return not self.parts and other.op is not Op.LITERAL and not any(same(other, it) for it in limits)

    def _holds(self, left: Number, right: Number) -> bool:
        return left == right or (self.condition.op is not Op.EQ and (left < right) == (self.condition.op is Op.LE))

    def _is_telling(self, point: Point, differs: bool) -> bool:
        return all(number_at(part, point) for part in self.parts) if self.parts else differs

    def decide(self, given: Expr, effort: Effort) -> Outcome:
        return prove(self.condition, given, effort)

    def rule(self) -> DraftedRule:
        return DraftedRule(f"{self.result}-{self.slug}", self.words, {"holds": typed(self.condition)})

    def failure(self, witness: Point, regime: Expr) -> str:
        point = complete(self.model, witness, self.condition, regime)
        sides = [it for it in self.condition.args if it.op is not Op.LITERAL]
        values = " and ".join(f"`{typed(it)}` is {format_value(value_at(it, point))}" for it in sides)
        return f"{values}, at {point_text(point, {})}"


def _number(point: Point, name: str) -> Number:
    value = point[name]
    assert not isinstance(value, str)
    return value
