"""Two neighbouring points along one input, both written in terms of the inputs of a single point."""

from abc import ABC, abstractmethod
from fractions import Fraction
from functools import cached_property
from itertools import pairwise
from typing import NamedTuple

from checker.checks.conditions import is_met, plainly_equal
from checker.checks.jumps.branches import Branch, Branches
from checker.checks.jumps.limits import limit
from checker.design.model import Model
from checker.terms.domain import Domain, Number, Point
from checker.terms.evaluate import evaluate
from checker.terms.expr import TRUE, Expr, Op, all_of, any_of, apply, ite, literal, negate
from checker.terms.facts import inputs_of
from checker.terms.hazards import defined
from checker.terms.walk import rewrite, substitute

_NUDGE = Fraction(1, 10**12)
_FINE_STEP = Fraction(1, 2**20)


class Gap(NamedTuple):
    """A value at one point, with the flipping branches as they are at the lower point and at the upper one."""

    before: Expr
    after: Expr


class Crossing(ABC):
    """`inside` says that both points are in the input's domain."""

    def __init__(self, along: Expr, branches: Branches, inside: Expr) -> None:
        self.along = along
        self.name: str = along.data.name
        self.inside = inside
        self._branches = branches
        self._ways: dict[Branch, tuple[Expr, ...]] = {}

    @abstractmethod
    def at_lower(self, condition: Expr) -> Expr: ...

    @abstractmethod
    def at_upper(self, condition: Expr) -> Expr: ...

    @abstractmethod
    def gaps(self, value: Expr) -> tuple[Gap, ...]:
        """The first gap starts at the value's actual lower end, and the last ends at its upper one."""

    @abstractmethod
    def next_point(self, point: Point) -> Point: ...

    def at_both(self, condition: Expr) -> Expr:
        met = is_met(condition)
        return all_of(self.at_lower(met), self.at_upper(met))

    def changes(self, condition: Expr) -> Expr:
        return any_of(*self._turns(condition))

    def ways(self, branch: Branch) -> tuple[Expr, ...]:
        """Where the branch is reached at both points and turns false, and where it turns true."""
        if branch not in self._ways:
            turns = self._turns(branch.test)
            self._ways[branch] = tuple(all_of(self.at_both(branch.reached), turn) for turn in turns)
        return self._ways[branch]

    def flips(self, branch: Branch) -> Expr:
        return any_of(*self.ways(branch))

    def _turns(self, condition: Expr) -> tuple[Expr, ...]:
        lower, upper = self.at_lower(condition), self.at_upper(condition)
        if plainly_equal(lower, upper):
            return ()
        known = self.at_both(defined(condition))
        return all_of(known, lower, negate(upper)), all_of(known, negate(lower), upper)


class Step(Crossing):
    """A point, and the one with `later` in place of the input."""

    def __init__(self, along: Expr, branches: Branches, later: Expr, inside: Expr) -> None:
        super().__init__(along, branches, inside)
        self._later = later
        self._moved: dict[Expr, Expr] = {}
        self._early: dict[Expr, Expr] = {}
        self._late: dict[Expr, Expr] = {}

    def at_lower(self, condition: Expr) -> Expr:
        return condition

    def at_upper(self, condition: Expr) -> Expr:
        return substitute(condition, {self.name: self._later}, self._moved)

    def gaps(self, value: Expr) -> tuple[Gap, ...]:
        self._branches.scan(value)
        moved = self.at_upper(value)

        def as_at_upper(node: Expr, copy: Expr) -> Expr:
            return self._held(node, copy, node, self._moved[node])

        def as_at_lower(node: Expr, copy: Expr) -> Expr:
            if not node.args or copy.args == self._moved[node].args:
                copy = self._moved[node]
            return self._held(node, copy, self._moved[node], node)

        early = rewrite(value, finish=as_at_upper, done=self._early)
        late = rewrite(value, finish=as_at_lower, done=self._late)
        return Gap(value, early), Gap(late, moved)

    def _held(self, node: Expr, copy: Expr, here: Expr, there: Expr) -> Expr:
        """A branch's test with the other point's outcome where it flips. Elsewhere it is evaluated, as `copy`."""
        branch = self._branches.at(node)
        if branch is None or not self.ways(branch):
            return copy
        if copy is here:
            return ite(self.at_both(all_of(is_met(branch.reached), defined(node))), there, here)
        return ite(self.flips(branch), there, copy)

    def next_point(self, point: Point) -> Point:
        later = evaluate(self._later, point)
        assert isinstance(later, (int, Fraction))
        return point | {self.name: later}


class Edge(Crossing):
    """A point of a real input, and the limit towards it from the side of the nudge."""

    def __init__(self, along: Expr, branches: Branches, nudge: Number) -> None:
        domain = along.data.domain
        end = domain.high if nudge > 0 else domain.low
        super().__init__(along, branches, TRUE if end is None else apply(Op.LT if nudge > 0 else Op.GT, along, end))
        self.nudge = nudge
        self._limits: dict[Expr, Expr] = {}
        self._beside: dict[Expr, Expr] = {}

    def at_lower(self, condition: Expr) -> Expr:
        return condition if self.nudge > 0 else self._limit(condition)

    def at_upper(self, condition: Expr) -> Expr:
        return self._limit(condition) if self.nudge > 0 else condition

    def _limit(self, condition: Expr) -> Expr:
        if condition not in self._limits:
            self._limits[condition] = limit(condition, self.name, self.nudge)
        return self._limits[condition]

    def gaps(self, value: Expr) -> tuple[Gap, ...]:
        self._branches.scan(value)
        beside = rewrite(value, lambda node: self._limit(node) if self._branches.at(node) else None, done=self._beside)
        return (Gap(value, beside) if self.nudge > 0 else Gap(beside, value),)

    def next_point(self, point: Point) -> Point:
        here = point[self.name]
        assert not isinstance(here, str)
        return point | {self.name: here + max(self.nudge, 0)}


class Crossings:
    """The crossings along each input of a design. They remember what they rewrite, so values share the work."""

    def __init__(self, model: Model) -> None:
        self.model = model
        self.branches = Branches(model)
        self._along: dict[str, list[Crossing]] = {}

    def along(self, name: str) -> list[Crossing]:
        """None for an input that lists its values, as it has no jumps."""
        if name not in self._along:
            along = self.model.inputs[name]
            domain = along.data.domain
            if domain.is_real:
                nudge = _NUDGE * min(1, _width(domain))
                self._along[name] = [Edge(along, self.branches, nudge), Edge(along, self.branches, -nudge)]
            else:
                self._along[name] = [self.step(name)] if domain.is_range else []
        return self._along[name]

    def across(self, condition: Expr) -> list[Crossing]:
        """The crossings along each input that the condition depends on."""
        names = sorted(inputs_of(condition), key=self._place.__getitem__)
        return [crossing for name in names for crossing in self.along(name)]

    def step(self, name: str) -> Step:
        """To the input's next value. A real input has none, and takes a fine step."""
        along = self.model.inputs[name]
        domain = along.data.domain
        if domain.values is not None:
            ordered = sorted(domain.values)
            later = along
            for value, following in pairwise(ordered):
                later = ite(apply(Op.EQ, along, value), literal(following), later)
            return Step(along, self.branches, later, apply(Op.LT, along, ordered[-1]))
        later = along + (domain.step or _FINE_STEP * _width(domain))
        return Step(along, self.branches, later, TRUE if domain.high is None else apply(Op.LE, later, domain.high))

    @cached_property
    def _place(self) -> dict[str, int]:
        return {name: place for place, name in enumerate(self.model.inputs)}


def _width(domain: Domain) -> Number:
    return 1 if domain.low is None or domain.high is None or domain.low == domain.high else domain.high - domain.low
