"""Define a jump, and search for one with the prover.

Take `n if n <= 8 else 2 * n` between n = 8 and 9. Its change from 8 to 18 is partly growth. To measure the branch
alone, evaluate both arms at each point: the gap is 8 to 16 at the first, and 9 to 18 at the second.

In general, the branches that are reached at both points and flip are held first as at the one point and then as at the
other. Gaps that are non-zero and of one direction make a jump, whose size is the smaller gap.
"""

import math
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from fractions import Fraction
from itertools import product

from checker.design.declarations import Name, Tolerance
from checker.design.tolerance import agree
from checker.design.witness import complete
from checker.discontinuities.branches import Branch
from checker.discontinuities.crossings import Crossing, Crossings, Gap, Leap, OneSidedLimit
from checker.discontinuities.epsilon import is_small_enough
from checker.prover.portfolio import is_proved, prove
from checker.prover.search import Effort
from checker.prover.verdict import PROVED, UNKNOWN, Outcome, weakest
from checker.terms.conditions import is_met, met_at
from checker.terms.definedness import defined
from checker.terms.domain import Point
from checker.terms.evaluate import value_at
from checker.terms.expr import FALSE, TRUE, Expr, Op, all_of, any_of, apply, literal, negate
from checker.terms.facts import Sort, sort_of
from checker.terms.interval import Interval
from checker.terms.values import Evaluated
from checker.terms.walk import rewrite, substitute

MAX_EPSILONS = 3  # tried in a proof of continuity, each the cube of the one before
_STEADY = Tolerance(Fraction(1, 100), relative=True, text="1%")

Region = Callable[[Crossing], Expr]


@dataclass(frozen=True)
class Threshold:
    """A jump counts if it is above `within`, for a value of `subject`.

    One that is `plain` has both gaps, and actual values that are non-zero and of one sign. `effort` is spent on each
    question about it.
    """

    within: Tolerance | None = None
    subject: Name | None = None
    plain: bool = False
    effort: Effort = Effort.FULL


ANY_SIZE = Threshold()


@dataclass(frozen=True)
class Jump:
    """`before` and `after` are the actual values. `size` is a share of the smaller magnitude, and None for strings.

    The crossing's conditions are evaluated at `pair`. `gaps` has the two ends of the gap at each point.
    """

    crossing: Crossing
    pair: Point
    point: Point
    next_point: Point
    before: Evaluated | None
    after: Evaluated | None
    size: Fraction | float | None
    branches: tuple[Branch, ...]
    gaps: tuple[tuple[Evaluated | None, Evaluated | None], ...]


@dataclass(frozen=True)
class JumpOutcome:
    """`proved` says that there is no jump, and `refuted` comes with one."""

    outcome: Outcome
    jump: Jump | None = None


def jumps(value: Expr, crossing: Crossing, threshold: Threshold = ANY_SIZE) -> Expr:
    """The condition that the value jumps across the crossing. It has a value itself at every point."""
    return any_of(*_jumps_by_direction(value, crossing, threshold))


def _jumps_by_direction(value: Expr, crossing: Crossing, threshold: Threshold) -> list[Expr]:
    """Upwards and downwards. Apart, each is a conjunction, which the prover can narrow."""
    gaps = crossing.gaps(value)
    before, after = gaps[0].before, gaps[-1].after
    measured = [all_of(*map(defined, gap)) for gap in gaps]
    is_text = sort_of(value) in (Sort.TEXT, Sort.MIXED)

    def opens(gap: Gap, direction: Op) -> Expr:
        return all_of(apply(direction, *gap), negate(agree(*gap, threshold.within, threshold.subject)))

    def all_open(direction: Op) -> Expr:
        return all_of(*(any_of(negate(has), opens(gap, direction)) for gap, has in zip(gaps, measured, strict=True)))

    if threshold.plain:
        one_sign = any_of(*(all_of(apply(op, before, 0), apply(op, after, 0)) for op in (Op.GT, Op.LT)))
        counts = all_of(*measured, one_sign)
    else:
        counts = all_of(defined(before), defined(after), any_of(*measured))
    return [all_of(counts, all_open(direction)) for direction in ((Op.NE,) if is_text else (Op.LT, Op.GT))]


class JumpSearch:
    """Looks for one value's jumps, between the points that `region` lets through.

    A question that stays undecided costs the most, so it asks no more once `undecided` has reached `patience`.
    """

    def __init__(
        self,
        crossings: Crossings,
        value: Expr,
        region: Region,
        threshold: Threshold = ANY_SIZE,
        patience: float = math.inf,
    ) -> None:
        self.undecided = 0
        self.gave_up = False
        self._patience = patience
        self._crossings = crossings
        self._value = value
        self.region = region
        self._threshold = threshold

    def is_jump(self, crossing: Crossing) -> Expr:
        """The condition that `along` searches the region for, one way of flipping and one direction at a time."""
        ways = _ways(crossing, self._crossings.branches.of(self._value))
        return all_of(any_of(*ways), jumps(self._value, crossing, self._threshold)) if ways else FALSE

    def along(self, name: str, branches: Iterable[Branch] | None = None) -> JumpOutcome:
        """A jump along the input at which one of the branches flips: by default, any of the value's."""
        suspects = self._crossings.branches.of(self._value) if branches is None else list(branches)
        return self._search(name, self._crossings.along(name), suspects)

    def prove_continuous(self, name: str, given: Expr) -> JumpOutcome:
        """Like `along`, but a proof along a real input counts only once its epsilon is shown to miss no branch.

        `given` is the condition on single points from which the region was made.
        """
        branches, crossings = self._crossings.branches.of(self._value), self._crossings.along(name)
        for _ in range(MAX_EPSILONS):
            found = self._search(name, crossings, branches)
            sides = [each for each in crossings if isinstance(each, OneSidedLimit)]
            if not (found.outcome.proved and sides):
                return found
            if not (exact := is_small_enough(sides, self._value, branches, given)).refuted:
                return JumpOutcome(exact)
            crossings = [side.closer() for side in sides]
        return JumpOutcome(UNKNOWN)

    def _search(self, name: str, crossings: list[Crossing], suspects: list[Branch]) -> JumpOutcome:
        found = first_jump(self._across(crossing, suspects) for crossing in crossings)
        if found.jump or found.outcome.proved or not isinstance(crossings[0], OneSidedLimit):
            return found
        # A boundary such as x² = 2 is at no exact point. The two sides of a fine step stand in for it.
        step = self._crossings.step(name)
        sizes = [gap.after - gap.before for gap in step.gaps(self._value)]
        near = self._across(step, suspects, all_of(*map(defined, sizes), agree(sizes[0], sizes[1], _STEADY)))
        return near if near.jump else found

    def _across(self, crossing: Crossing, suspects: list[Branch], also: Expr = TRUE) -> JumpOutcome:
        ways = _ways(crossing, suspects)
        if not ways:
            return JumpOutcome(PROVED)
        region = self.region(crossing)
        faults = [all_of(each, also) for each in _jumps_by_direction(self._value, crossing, self._threshold)]

        def each_way() -> Iterator[JumpOutcome]:
            for way, fault in product(dict.fromkeys(ways), faults):
                if self.undecided >= self._patience:
                    self.gave_up = True
                    yield JumpOutcome(UNKNOWN)
                    return
                outcome = crossing.prove(negate(all_of(way, fault)), region, self._threshold.effort)
                if outcome.witness is None:
                    self.undecided += not outcome.proved
                    yield JumpOutcome(outcome)
                    continue
                point = complete(self._crossings.model, outcome.witness, fault, region, crossing.inside, crossing.along)
                if not isinstance(crossing, Leap):
                    point = self._lowest(point, all_of(crossing.inside, region, any_of(*ways), any_of(*faults)))
                yield JumpOutcome(outcome, jump_at(self._crossings, self._value, crossing, point))

        return first_jump(each_way())

    def _lowest(self, point: Point, shows: Expr) -> Point:
        """A smaller witness, if there is one. The point is smallest for one way of flipping, but another may jump below
        it.
        """
        inputs = self._crossings.model.inputs
        domains = {name: inputs[name].data.domain for name in point}
        steps = {name: domain.step for name, domain in domains.items() if domain.is_range and domain.step}
        for name, step in steps.items():
            below = point | {name: point[name] - step}
            if below[name] in domains[name] and met_at(shows, below):
                bounds = (apply(Op.LE, inputs[each], below[each]) for each in steps)
                witness = prove(negate(shows), all_of(*bounds), Effort.HUNT).witness
                return below if witness is None else complete(self._crossings.model, witness, shows)
        return point


def _ways(crossing: Crossing, branches: list[Branch]) -> list[Expr]:
    return [way for branch in branches for way in (crossing.ways(branch) if branch.stands_alone else (TRUE,))]


def first_jump(attempts: Iterable[JumpOutcome]) -> JumpOutcome:
    outcomes = []
    for found in attempts:
        if found.jump:
            return found
        outcomes.append(found.outcome)
    return JumpOutcome(weakest(*outcomes))


def jump_at(crossings: Crossings, value: Expr, crossing: Crossing, point: Point) -> Jump:
    """What happens to the value across the crossing at a point that sets all of its inputs. No jump has size 0."""
    ends = [(value_at(gap.before, point), value_at(gap.after, point)) for gap in crossing.gaps(value)]
    shares = [share(before, after) for before, after in ends if before is not None and after is not None]
    sizes = [size for size in shares if size is not None]
    size = min(sizes, default=None) if met_at(jumps(value, crossing), point) else Fraction(0)
    branches = crossings.branches.of(value)
    flipping = tuple(each for each in branches if not each.stands_alone or met_at(crossing.flips(each), point))
    here, there = crossing.this_point(point), crossing.next_point(point)
    return Jump(crossing, point, here, there, ends[0][0], ends[-1][1], size, flipping, tuple(ends))


def is_certain(value: Expr, jump: Jump) -> bool:
    """Whether the jump is proved. One found across a fine step of a real input has its boundary somewhere inside the
    step, so the two arms must differ all along it.
    """
    along, name = jump.crossing.along, jump.crossing.name
    if isinstance(jump.crossing, OneSidedLimit) or not along.data.domain.is_real:
        return True
    tests = {branch.test for branch in jump.branches if branch.stands_alone}

    def arm(point: Point) -> Expr:
        held = rewrite(value, lambda node: literal(met_at(node, point)) if node in tests else None)
        return substitute(held, {other: at for other, at in jump.point.items() if other != name})

    inside = all_of(apply(Op.GE, along, jump.point[name]), apply(Op.LE, along, jump.next_point[name]))
    return is_proved(is_met(apply(Op.NE, arm(jump.point), arm(jump.next_point))), inside)


def share(before: Evaluated, after: Evaluated) -> Fraction | float | None:
    """The difference over the smaller magnitude: infinite if only one is 0, and None if they are not numbers."""
    first, second = as_fraction(before), as_fraction(after)
    if first is None or second is None:
        return None
    if not (first and second):
        return Fraction(0) if first == second else math.inf
    return abs(second - first) / min(abs(first), abs(second))


def as_fraction(value: Evaluated | None) -> Fraction | None:
    """A number, or one end of its enclosure."""
    number = value.low if isinstance(value, Interval) else value
    return Fraction(number) if isinstance(number, (int, Fraction)) else None
