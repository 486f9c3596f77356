"""Find a rule that holds in some regimes of a result and fails in another, as it may point at a bug.

    traffic = batch * size * (passes if spills else 1)     # where `passes` was computed from `batch` by mistake

`traffic` is proportional to `batch`, except where `spills`. A regime is one side of one of the result's tests.
"""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from typing import NamedTuple

from checker.design.model import Model
from checker.project.draft.formulas import typed
from checker.project.draft.preconditions import opposite
from checker.project.draft.properties import Observation, Property
from checker.project.draft.samples import holds_at, number_at
from checker.project.draft.sheet import Doubt
from checker.prover.portfolio import surely
from checker.prover.verdict import Outcome
from checker.terms.expr import TRUE, Expr, Op, all_of, apply, negate
from checker.terms.walk import operands, postorder

MAX_TESTS = 8
_MAX_REGIME_LENGTH = 120

Decide = Callable[[Property, Expr], Outcome]


class CodeRegime(NamedTuple):
    condition: Expr
    text: str

    def is_rounding(self, allowed: Expr) -> bool:
        """Whether it tests a remainder, as `n % 8` and `n // 8 * 8 < n` do."""
        tests = postorder(
            self.condition, children=lambda it: operands(it) if it.op.is_wrapper or it.op.is_condition else ()
        )
        return any(node.op.is_remainder or _tests_divisibility(node, allowed) for node in tests)


def _tests_divisibility(test: Expr, allowed: Expr) -> bool:
    parts = postorder(test, children=operands) if test.op.is_comparison else ()
    divides = (apply(Op.EQ, apply(Op.MOD, *it.args), 0) for it in parts if it.op.is_division or it.op.is_alignment)
    return any(surely(apply(Op.EQ, test, side), allowed) for it in divides for side in (it, negate(it)))


def branches_of(model: Model, *values: Expr) -> list[Expr]:
    """The tests that can be written in the draft's own names, those nearest to the values first."""
    branches = [node for node in postorder(*values, children=operands) if node.op is Op.BRANCH]
    return [it for it in reversed(branches) if _is_declared(model, it.args[0])][:MAX_TESTS]


def regimes_of(model: Model, *values: Expr) -> list[CodeRegime]:
    """Each side of each test, and the same for just the inputs that get to the test."""
    conditions = []
    for branch in branches_of(model, *values):
        test, reached = branch.args
        sides = [test, opposite(test)]
        is_inner = reached is not TRUE and _is_declared(model, reached)
        conditions += [*sides, *(all_of(reached, side) for side in sides if is_inner)]
    found = {typed(it): it for it in reversed(conditions)}
    return [CodeRegime(it, text) for text, it in reversed(found.items()) if 0 < len(text) <= _MAX_REGIME_LENGTH]


def exception(
    claim: Property,
    seen: Sequence[Observation],
    regimes: Sequence[CodeRegime],
    rivals: Sequence[Sequence[Observation]],
    decide: Decide,
) -> Doubt | None:
    """The narrowest regime in which the claim is refuted, and outside which it is proved.

    `rivals` are the observations of the same trend along other inputs. There is nothing odd about a regime in which
    one of those takes over, as when a time is divided by one bandwidth or by another.
    """
    allowed = claim.model.allowed
    for regime in _fitting(claim, seen, regimes):
        is_idle = not any(it.is_telling for it in _split(seen, regime)[0])
        if is_idle and any(_takes_over(*_split(rival, regime)) for rival in rivals):
            continue
        if decide(claim, all_of(allowed, negate(regime.condition))).proved:
            witness = decide(claim, all_of(allowed, regime.condition)).witness
            if witness is not None:
                return Doubt(claim.rule(), f"where {regime.text}", claim.failure(witness, regime.condition))
    return None


def wrong_step(
    claim: Property, seen: Sequence[Observation], regimes: Sequence[CodeRegime], decide: Decide
) -> Doubt | None:
    """A trend that is proved on both sides of a test, and fails where the test flips."""
    allowed, failing = claim.model.allowed, [it.points for it in seen if not it.holds]
    for regime in regimes:
        if all(len({holds_at(regime.condition, point) for point in points}) == 2 for points in failing):
            sides = (all_of(allowed, side) for side in (regime.condition, negate(regime.condition)))
            if all(decide(claim, side).proved for side in sides) and (witness := decide(claim, allowed).witness):
                return Doubt(claim.rule(), f"where {regime.text} flips", claim.failure(witness, regime.condition))
            break
    return None


def _fitting(claim: Property, seen: Sequence[Observation], regimes: Sequence[CodeRegime]) -> Iterator[CodeRegime]:
    fitting = []
    for regime in regimes:
        inside, outside = _split(seen, regime)
        holds_outside = all(it.holds for it in outside) and any(it.is_telling for it in outside)
        # A regime that gives one fixed value is an early return, and no formula that could be wrong.
        if holds_outside and not all(it.holds for it in inside) and _varies(claim, inside) and _varies(claim, outside):
            fitting.append((len(inside), regime))
    yield from (regime for _, regime in sorted(fitting, key=lambda it: it[0])[:2])


def _split(seen: Sequence[Observation], regime: CodeRegime) -> tuple[list[Observation], list[Observation]]:
    """Those that lie wholly inside the regime, and those that lie wholly outside it."""
    sides = [(it, {holds_at(regime.condition, point) for point in it.points}) for it in seen]
    return [it for it, side in sides if side == {True}], [it for it, side in sides if side == {False}]


def _takes_over(inside: Sequence[Observation], outside: Sequence[Observation]) -> bool:
    is_idle_outside = not any(it.is_telling for it in outside)
    return is_idle_outside and all(it.holds for it in inside) and any(it.is_telling for it in inside)


def _varies(claim: Property, seen: Sequence[Observation]) -> bool:
    first = number_at(claim.value, seen[0].points[0])
    return any(number_at(claim.value, point) != first for it in seen for point in it.points)


def _is_declared(model: Model, condition: Expr) -> bool:
    nodes = postorder(condition, children=lambda node: () if node.op is Op.NAMED else operands(node))
    return all(model.declares(node) if node.op is Op.NAMED else node.op is not Op.WRAP for node in nodes)
