"""An epsilon stands for a limit along a real input. It can step over a narrow branch, such as `abs(x - 1) < 1e-15`."""

from collections.abc import Iterator
from typing import Any

from checker.checks.conditions import is_met, met_at
from checker.checks.jumps.crossings import Crossing, Crossings, OneSidedLimit
from checker.checks.jumps.limits import limit
from checker.checks.jumps.search import Jump
from checker.checks.rules.question import Question
from checker.prover.portfolio import prove
from checker.prover.verdict import Outcome, weakest
from checker.terms.domain import Domain, Point
from checker.terms.expr import Expr, Op, all_of, apply, literal, variable
from checker.terms.walk import rewrite, substitute

_SHARE = variable("share of an epsilon", Domain(0, 1, None))


def is_fine_enough(question: Question, edges: list[OneSidedLimit]) -> Outcome:
    """Whether every shorter epsilon gives the branches the same truth, which is then that of the limit."""
    return weakest(*(outcome for edge in edges for outcome in _comparisons(question, edge)))


def _comparisons(question: Question, edge: OneSidedLimit) -> Iterator[Outcome]:
    branches = question.crossings.branches.of(question.value)
    shorter: Any = _SHARE * edge.epsilon
    region = all_of(edge.inside, apply(Op.GT, _SHARE, 0))
    conditions = [part for branch in branches if branch.stands_alone for part in (branch.test, branch.reached)]
    for condition in dict.fromkeys([question.given, *conditions] if branches else []):
        shifted = limit(condition, edge.name, edge.epsilon)
        if shifted is not condition:
            yield prove(apply(Op.EQ, is_met(shifted), is_met(limit(condition, edge.name, shorter))), region)
    # A test that reads a sum's index has a truth only inside that sum.
    inner = {branch.test for branch in branches if not branch.stands_alone}

    def beside(epsilon: Any) -> Expr:
        return rewrite(question.value, lambda node: limit(node, edge.name, epsilon) if node in inner else None)

    if inner:
        yield prove(apply(Op.EQ, beside(edge.epsilon), beside(shorter)), region)


def is_certain(value: Expr, jump: Jump) -> bool:
    """A fine step along a real input has its boundary somewhere inside, so the arms must differ all along it."""
    along, name = jump.crossing.along, jump.crossing.name
    if isinstance(jump.crossing, OneSidedLimit) or not along.data.domain.is_real:
        return True
    tests = {branch.test for branch in jump.branches if branch.stands_alone}

    def arm(point: Point) -> Expr:
        held = rewrite(value, lambda node: literal(met_at(node, point)) if node in tests else None)
        return substitute(held, {other: at for other, at in jump.point.items() if other != name})

    inside = all_of(apply(Op.GE, along, jump.point[name]), apply(Op.LE, along, jump.next_point[name]))
    return prove(is_met(apply(Op.NE, arm(jump.point), arm(jump.next_point))), inside).proved


class Finer(Crossings):
    """The same branches, with much shorter epsilon in place of these edges."""

    def __init__(self, crossings: Crossings, edges: list[OneSidedLimit]) -> None:
        super().__init__(crossings.model, crossings.branches)
        self._edges: list[Crossing] = [OneSidedLimit(edge.along, self.branches, edge.epsilon**3) for edge in edges]

    def along(self, name: str) -> list[Crossing]:
        return self._edges if name == self._edges[0].name else super().along(name)
