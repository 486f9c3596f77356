"""Prove two versions of a value equal, spending as little as the question allows.

Code often passes a plain formula through something that the prover finds hard, as `round(log(size), 2)` does. If both
versions have that same outside, it is enough to prove what is inside equal.
"""

from __future__ import annotations

from collections.abc import Hashable
from dataclasses import replace
from itertools import islice

from checker.checks.rounding import unrounded
from checker.design.claims import Claim, Reading
from checker.design.declarations import CodeEntry
from checker.prover.portfolio import glance, prove
from checker.prover.search import Effort
from checker.prover.verdict import PROVED, UNKNOWN, Outcome
from checker.readers.code.idle_rounding import drop_idle_rounding
from checker.readers.code.summaries.harness import NO_FILE
from checker.terms.budgets import budget
from checker.terms.conditions import normal_form, plainly_equal
from checker.terms.expr import TRUE, Expr, Op, apply
from checker.terms.location import Location
from checker.terms.walk import breadth_first, operands, postorder, rewrite, unwrapped
from checker.terms.work import Allowance

MAX_SEARCHES = 12  # for one function. Further questions get only the cheapest tactics, and hard ones none.
MAX_SEARCHED_SIZE = 1_500
MAX_SMALL_SIZE = 120
FULL_COST = 3  # in searches
PROOF_WORK = 3_000_000  # for the questions about one function
QUESTION_WORK = {Effort.QUICK: 300_000, Effort.HUNT: 800_000, Effort.FULL: 2_000_000}
_HARD = frozenset({Op.LOG, Op.LOG2, Op.EXP, Op.SQRT, Op.ROUND, Op.LOOP})


class Proofs:
    """The questions about one function. `allowed` holds for all inputs."""

    def __init__(self, allowed: Expr) -> None:
        self._allowed = allowed
        self._left = budget(MAX_SEARCHES)
        self.work = Allowance(PROOF_WORK)
        self._tried: dict[Hashable, bool] = {}
        self._equals: dict[Hashable, Expr] = {}

    def ask(self, claim: Expr, given: Expr, effort: Effort = Effort.FULL) -> Outcome:
        """The cheapest tactics go first, and the others only while the budget lasts."""
        return self.work.attempt(lambda: self._ask(claim, given, effort), UNKNOWN, QUESTION_WORK[effort])

    def _ask(self, claim: Expr, given: Expr, effort: Effort) -> Outcome:
        is_costly = is_hard(claim) or is_hard(given)
        if is_costly and self._left <= 0:
            return PROVED if plainly_equal(claim, TRUE) else UNKNOWN
        outcome = glance(claim, given)
        self._left -= is_costly and not outcome.proved
        if outcome.proved or outcome.refuted or effort is Effort.QUICK or self._left <= 0:
            return outcome
        outcome = prove(claim, given, Effort.HUNT if is_costly else effort)
        if is_costly or not outcome.proved:
            self._left -= FULL_COST if is_costly or effort is Effort.FULL else 1
        return outcome

    def equal(self, old: Expr, new: Expr, region: Expr) -> Outcome:
        new = self.as_old(new)
        parts = _differing_parts(old, new)
        if parts != [(unwrapped(old), unwrapped(new))] and all(self._learn(*it) for it in parts):
            return PROVED
        return self._equal(old, new, region)

    def same_parts(self, old: Expr, new: Expr) -> bool:
        """Whether they are equal at a glance, with a little work of its own."""
        parts = (apply(Op.EQ, *it) for it in _differing_parts(old, new))
        allowance = Allowance(QUESTION_WORK[Effort.QUICK])
        return allowance.attempt(lambda: all(glance(it, self._allowed).proved for it in parts), False)

    def as_old(self, new: Expr) -> Expr:
        """An expression of the new side, with the old version of each part that was proved equal to it."""
        return rewrite(new, lambda node: self._equals.get(normal_form(node))) if self._equals else new

    def _learn(self, old: Expr, new: Expr) -> bool:
        key = normal_form(old), normal_form(new)
        if key not in self._tried:
            self._tried[key] = self._equal(old, new, self._allowed).proved
            self._equals |= {key[1]: old} if self._tried[key] else {}
        return self._tried[key]

    def _equal(self, old: Expr, new: Expr, region: Expr) -> Outcome:
        exact = unrounded(old), unrounded(new)
        outcome = self.ask(apply(Op.EQ, *exact), region)
        if exact == (old, new) or outcome.refuted:
            return outcome
        in_floats = apply(Op.EQ, old, new)
        if is_hard(in_floats) or self._left <= 0 or self.ask(in_floats, region, Effort.QUICK).refuted:
            return self.ask(in_floats, region, Effort.HUNT)
        tidied = self.work.attempt(lambda: [_tidied(it, self._allowed) for it in (old, new)], [old, new])
        return self.ask(apply(Op.EQ, *tidied), region)


def is_large(value: Expr) -> bool:
    """Whether samples of the whole function are cheaper than the prover's own."""
    return any(islice(breadth_first(value), MAX_SMALL_SIZE, None))


def is_hard(value: Expr) -> bool:
    """Whether even the cheapest tactics are slow on it."""
    return any(islice(breadth_first(value), budget(MAX_SEARCHED_SIZE), None)) or _has_hard_operation(value)


def _has_hard_operation(value: Expr) -> bool:
    return any(node.op in _HARD for node in postorder(value, children=operands))


def _differing_parts(old: Expr, new: Expr) -> list[tuple[Expr, Expr]]:
    """The outermost parts in which the two differ, below all hard operations that they share."""
    pending, parts = [(unwrapped(old), unwrapped(new))], []
    for one, other in pending:
        if plainly_equal(one, other):
            continue
        is_alike = (one.op, one.data, len(one.args)) == (other.op, other.data, len(other.args))
        if is_alike and one.op not in (Op.SUM, Op.LOOP) and _has_hard_operation(one):
            pairs = zip(map(unwrapped, one.args), map(unwrapped, other.args), strict=True)
            pending += [it for it in pairs if it not in pending]
        else:
            parts.append((one, other))
    return parts


def _tidied(value: Expr, allowed: Expr) -> Expr:
    """The value without the roundings that provably change no decision."""
    exact, at = unrounded(value), Location(NO_FILE, 1)
    if exact is value:
        return value
    readings = [Reading(CodeEntry(NO_FILE, at, None, {}), claims={"": Claim(it, at)}) for it in (exact, value)]
    ieee = drop_idle_rounding(replace(readings[0], ieee=readings[1]), allowed).ieee
    return ieee.claims[""].value if ieee else exact
