"""Check that the epsilon of a one-sided limit is small enough.

A limit is taken by moving a real input by a tiny epsilon. That can step over a narrow branch, such as
`abs(x - 1) < 1e-15`. An epsilon is small enough if every smaller one gives each test the same truth.
"""

from collections.abc import Iterator
from typing import Any

from checker.discontinuities.branches import Branch
from checker.discontinuities.crossings import OneSidedLimit
from checker.discontinuities.limits import limit
from checker.prover.portfolio import prove
from checker.prover.verdict import Outcome, weakest
from checker.terms.conditions import is_met
from checker.terms.domain import Domain
from checker.terms.expr import Expr, Op, all_of, apply, variable
from checker.terms.walk import rewrite

_SHARE = variable("share of an epsilon", Domain(0, 1, None))


def is_small_enough(sides: list[OneSidedLimit], value: Expr, branches: list[Branch], given: Expr) -> Outcome:
    """Prove that no epsilon of `sides` steps over a boundary of the value's branches, or of the region `given`."""
    return weakest(*(outcome for side in sides for outcome in _comparisons(side, value, branches, given)))


def _comparisons(side: OneSidedLimit, value: Expr, branches: list[Branch], given: Expr) -> Iterator[Outcome]:
    shorter: Any = _SHARE * side.epsilon
    region = all_of(side.inside, apply(Op.GT, _SHARE, 0))
    conditions = [part for branch in branches if branch.stands_alone for part in (branch.test, branch.reached)]
    for condition in dict.fromkeys([given, *conditions] if branches else []):
        shifted = limit(condition, side.name, side.epsilon)
        if shifted is not condition:
            yield prove(apply(Op.EQ, is_met(shifted), is_met(limit(condition, side.name, shorter))), region)
    # A test that reads a sum's index has a truth only inside that sum.
    inner = {branch.test for branch in branches if not branch.stands_alone}

    def beside(epsilon: Any) -> Expr:
        return rewrite(value, lambda node: limit(node, side.name, epsilon) if node in inner else None)

    if inner:
        yield prove(apply(Op.EQ, beside(side.epsilon), beside(shorter)), region)
