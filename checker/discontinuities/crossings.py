"""Pair each point with its neighbour along one input, so that the prover can ask about both at once.

A `Crossing` writes both points in terms of the inputs of one. There are three kinds:

    Neighbours      n and n + 1, or n + tp under the assumption `n % tp == 0`
    Leap            n = 64 and n = 128 under `n <= 64 or n >= 128`
    OneSidedLimit   a real x, and the limit towards it from above or from below
"""

from __future__ import annotations

from abc import ABC, abstractmethod
from dataclasses import replace
from fractions import Fraction
from functools import cached_property
from itertools import pairwise
from typing import NamedTuple

from checker.design.model import Model
from checker.design.witness import complete
from checker.discontinuities.branches import Branch, Branches
from checker.discontinuities.limits import limit
from checker.discontinuities.neighbours import conjuncts, period
from checker.discontinuities.rounding import is_rounding
from checker.prover.pairs import PRIME, primed
from checker.prover.portfolio import find, is_unsat, prove
from checker.prover.search import Effort
from checker.prover.verdict import UNKNOWN, Outcome
from checker.terms.conditions import is_met, plainly_equal
from checker.terms.definedness import defined
from checker.terms.domain import Domain, Number, Point
from checker.terms.evaluate import evaluate
from checker.terms.expr import TRUE, Expr, Op, all_of, any_of, apply, index, ite, literal, negate
from checker.terms.facts import inputs_of
from checker.terms.printing.text import show
from checker.terms.walk import rewrite, substitute, written_inputs

_EPSILON = Fraction(1, 10**12)
_FINE_STEP = Fraction(1, 2**20)
MAX_SPELLED_OUT = 32  # values of an input, each of which a leap is told at the start not to pass over
MAX_REFINEMENTS = 24


class Gap(NamedTuple):
    """A value at one point, with the flipping branches as they are at the lower point and at the upper one."""

    before: Expr
    after: Expr


class Crossing(ABC):
    """A pair of neighbouring points. `inside` says that both are in the domain of the input `along`."""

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

    @property
    def pairing(self) -> Expr:
        """The exact condition that the input and its primed copy are such a pair. A limit has no second point."""
        return self.inside

    @property
    @abstractmethod
    def words(self) -> str:
        """The pairing in short, for a reader."""

    def with_second_symbol(self, expr: Expr) -> Expr:
        """The expression with the input's primed copy for the upper point."""
        return expr

    def prove(self, claim: Expr, region: Expr, effort: Effort = Effort.FULL) -> Outcome:
        """Decide the claim for the pairs of neighbours in the region."""
        return prove(claim, all_of(self.inside, region), effort)

    def this_point(self, pair: Point) -> Point:
        """The lower point of a witness."""
        return pair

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


class Neighbours(Crossing):
    """A point, and the one with `later` in place of the input."""

    def __init__(self, along: Expr, branches: Branches, later: Expr, inside: Expr) -> None:
        super().__init__(along, branches, inside)
        self._later = later
        self._moved: dict[Expr, Expr] = {}
        self._early: dict[Expr, Expr] = {}
        self._late: dict[Expr, Expr] = {}

    @property
    def pairing(self) -> Expr:
        return all_of(self.inside, apply(Op.EQ, primed(self.along), self._later))

    @property
    def words(self) -> str:
        is_step = self._later.op is Op.ADD
        return f"{self.name}{PRIME} == " + (show(self._later) if is_step else f"next({self.name})")

    def with_second_symbol(self, expr: Expr) -> Expr:
        second = primed(self.along)
        return rewrite(expr, lambda node: second if node is self._later else None)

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


class Leap(Neighbours):
    """A point whose step ends in a hole, and the first allowed point beyond it, which is a primed copy of the input.

    `inside` cannot say that nothing between the two is allowed, so it takes in some pairs that are no neighbours. That
    is sound for a proof. A witness that passes over an allowed value is ruled out, and the question is asked again.
    """

    def __init__(self, step: Neighbours, allowed: Expr, model: Model) -> None:
        self._far, self._allowed, self._model = primed(step.along), allowed, model
        along, near = step.along, step.at_upper(step.along)
        super().__init__(along, step._branches, self._far, TRUE)
        domain = along.data.domain
        is_small = domain.size is not None and domain.size <= MAX_SPELLED_OUT
        between = [literal(value) for value in domain] if is_small else [step.at_upper(near)]
        beyond = all_of(step.inside, apply(Op.LT, near, self._far), negate(step.at_upper(allowed)))
        self.inside = all_of(beyond, *map(self._skips_none_at, between))

    @property
    def pairing(self) -> Expr:
        domain = self.along.data.domain
        if domain.values is not None:
            return all_of(self.inside, *(self._skips_none_at(literal(value)) for value in domain))
        steps = index("steps")
        is_allowed = ite(
            substitute(self._allowed, {self.name: self.along + steps * domain.step}), literal(1), literal(0)
        )
        skipped = apply(Op.SUM, is_allowed, steps, 1, (self._far - self.along) / domain.step - 1)
        return all_of(self.inside, apply(Op.EQ, skipped, 0))

    def _skips_none_at(self, value: Expr) -> Expr:
        is_between = all_of(apply(Op.LT, self.along, value), apply(Op.LT, value, self._far))
        return negate(all_of(is_between, substitute(self._allowed, {self.name: value})))

    def prove(self, claim: Expr, region: Expr, effort: Effort = Effort.FULL) -> Outcome:
        for _ in range(MAX_REFINEMENTS):
            outcome = super().prove(claim, region, effort)
            if outcome.witness is None:
                return outcome
            pair = complete(self._model, outcome.witness, self.inside)
            others = {name: value for name, value in pair.items() if name != self.name}
            bounds = apply(Op.GT, self.along, pair[self.name]), apply(Op.LT, self.along, pair[self._far.data.name])
            skipped = find(all_of(*bounds, substitute(self._allowed, others)))
            if skipped.witness is None:
                return replace(outcome, witness=pair) if skipped.proved else UNKNOWN
            value = complete(self._model, skipped.witness, self.along)[self.name]
            region = all_of(region, self._skips_none_at(literal(value)))
        return UNKNOWN

    def this_point(self, pair: Point) -> Point:
        return {name: value for name, value in pair.items() if name != self._far.data.name}

    def next_point(self, point: Point) -> Point:
        return self.this_point(super().next_point(point))


class OneSidedLimit(Crossing):
    """A point of a real input, and the limit towards it from the side of the epsilon."""

    def __init__(self, along: Expr, branches: Branches, epsilon: Number) -> None:
        domain = along.data.domain
        end = domain.high if epsilon > 0 else domain.low
        super().__init__(along, branches, TRUE if end is None else apply(Op.LT if epsilon > 0 else Op.GT, along, end))
        self.epsilon = epsilon
        self._limits: dict[Expr, Expr] = {}
        self._beside: dict[Expr, Expr] = {}

    @property
    def words(self) -> str:
        return f"{self.name}{PRIME} → {self.name}"

    def closer(self) -> OneSidedLimit:
        """The limit from the same side, with a much smaller epsilon."""
        return OneSidedLimit(self.along, self._branches, self.epsilon**3)

    def at_lower(self, condition: Expr) -> Expr:
        return condition if self.epsilon > 0 else self._limit(condition)

    def at_upper(self, condition: Expr) -> Expr:
        return self._limit(condition) if self.epsilon > 0 else condition

    def _limit(self, condition: Expr) -> Expr:
        if condition not in self._limits:
            self._limits[condition] = limit(condition, self.name, self.epsilon)
        return self._limits[condition]

    def gaps(self, value: Expr) -> tuple[Gap, ...]:
        self._branches.scan(value)
        beside = rewrite(value, lambda node: self._limit(node) if self._branches.at(node) else None, done=self._beside)
        return (Gap(value, beside) if self.epsilon > 0 else Gap(beside, value),)

    def next_point(self, point: Point) -> Point:
        here = point[self.name]
        assert not isinstance(here, str)
        return point | {self.name: here + max(self.epsilon, 0)}


class Crossings:
    """The crossings along each input of a design. They remember what they rewrite, so values share the work."""

    def __init__(self, model: Model, branches: Branches | None = None, thinned: Expr = TRUE) -> None:
        """`thinned` leaves out points as an assumption does."""
        self.model = model
        self.branches = branches or Branches(model)
        self._thinned = thinned
        self._along: dict[str, list[Crossing]] = {}
        self._steps: dict[str, list[Neighbours]] = {}

    def under(self, when: Expr) -> Crossings:
        """The crossings under a rule's `when`. A test of a remainder moves neighbours apart, and any other test leaves
        them.
        """
        thinned = all_of(*filter(is_rounding, conjuncts(when)))
        return self if thinned is TRUE else Crossings(self.model, self.branches, thinned)

    def along(self, name: str) -> list[Crossing]:
        """The crossings along an input. One that lists its values has none, and so has no jumps."""
        if name not in self._along:
            along = self.model.inputs[name]
            domain = along.data.domain
            if domain.is_real:
                epsilon = _EPSILON * min(1, _width(domain))
                self._along[name] = [
                    OneSidedLimit(along, self.branches, epsilon),
                    OneSidedLimit(along, self.branches, -epsilon),
                ]
            else:
                self._along[name] = [*self.steps(name)] if domain.is_range else []
        return self._along[name]

    def across(self, condition: Expr) -> list[Crossing]:
        """The crossings along each input that the condition depends on."""
        names = sorted(inputs_of(condition), key=self._place.__getitem__)
        return [crossing for name in names for crossing in self.along(name)]

    def steps(self, name: str) -> list[Neighbours]:
        """From each allowed point to the next one, along an input that is not real."""
        if name not in self._steps:
            allowed = all_of(self.model.allowed, self._thinned)
            self._steps[name] = (
                self._steps_within(name, allowed) if name in written_inputs(allowed) else [self.step(name)]
            )
        return self._steps[name]

    def _steps_within(self, name: str, allowed: Expr) -> list[Neighbours]:
        along, met = self.model.inputs[name], is_met(allowed)
        if along.data.domain.is_range:
            distance, irregular = period(along, allowed)
            step = self._step_by(along, distance)
        else:
            step, irregular = self.step(name), met
        far = primed(along)
        beyond = all_of(apply(Op.LT, step.at_upper(along), far), substitute(met, {name: far}))
        has_hole = all_of(met, negate(step.at_upper(irregular)), step.inside, beyond)
        return [step] if irregular is TRUE or is_unsat(has_hole) else [step, Leap(step, met, self.model)]

    def step(self, name: str) -> Neighbours:
        """To the next value in the input's domain. A real input has none, and takes a fine step."""
        along = self.model.inputs[name]
        domain = along.data.domain
        if domain.values is not None:
            ordered = sorted(domain.values)
            later = along
            for value, following in pairwise(ordered):
                later = ite(apply(Op.EQ, along, value), literal(following), later)
            return Neighbours(along, self.branches, later, apply(Op.LT, along, ordered[-1]))
        return self._step_by(along, literal(domain.step or _FINE_STEP * _width(domain)))

    def _step_by(self, along: Expr, distance: Expr) -> Neighbours:
        later, high = along + distance, along.data.domain.high
        return Neighbours(along, self.branches, later, TRUE if high is None else apply(Op.LE, later, high))

    @cached_property
    def _place(self) -> dict[str, int]:
        return {name: place for place, name in enumerate(self.model.inputs)}


def _width(domain: Domain) -> Number:
    return 1 if domain.low is None or domain.high is None or domain.low == domain.high else domain.high - domain.low
