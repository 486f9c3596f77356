"""Simplifies a goal by using its own conditions, before any search.

In `n <= 8 and m == 2·n and min(n, 16) > k`, the range of `n` shrinks to end at 8, `m` is replaced by `2·n`, and the
minimum becomes `n`.
"""

from __future__ import annotations

import math
from dataclasses import dataclass
from itertools import permutations

from checker.prover.program import compiled, compiled_for_proof, lowest_point, ordered_variables
from checker.terms.domain import Domain, Point
from checker.terms.interval import EVERYTHING, Interval
from checker.terms.normal import algebra
from checker.terms.normal.choice import extreme
from checker.terms.normal.comparison import at_most, is_zero
from checker.terms.normal.logic import Known, and_, conjuncts, not_
from checker.terms.normal.polynomial import ratio
from checker.terms.normal.rebuild import rebuild, replace, transform
from checker.terms.normal.term import NO, Sort, Term, TermKind, constant, variable

_MAX_ROUNDS = 6
_MAX_FILTERED_VALUES = 64
_MAX_ORDERED_OPERANDS = 5


@dataclass(frozen=True)
class Goal:
    """A condition to satisfy. `solved` has the variables that were eliminated, so that a witness can be completed."""

    goal: Term
    solved: tuple[tuple[str, Term], ...] = ()

    def substitute(self, values: dict[Term, Term], *also: Term) -> Goal:
        replaced = tuple((old.data.name, new) for old, new in sorted(values.items()))
        return Goal(and_(replace(self.goal, values), *also), self.solved + replaced)

    def assume(self, *facts: Term) -> Goal:
        return Goal(and_(self.goal, *facts), self.solved)

    def restore(self, point: Point) -> Point:
        for name, term in reversed(self.solved):
            point = lowest_point(term) | point
            point[name] = compiled(term)(point)
        return point


def narrow(problem: Goal) -> Goal:
    """Decide inner tests, shrink ranges and eliminate variables, for a few rounds or until nothing changes."""
    for _ in range(_MAX_ROUNDS):
        before = problem.goal
        problem = _eliminate(_shrink_domains(Goal(_in_context(before), problem.solved)))
        if problem.goal is before or problem.goal.is_constant:
            break
    return problem


def as_nonnegative(fact: Term) -> Term | None:
    """A number that is at least 0 where this comparison holds."""
    if fact.kind is TermKind.AT_MOST_ZERO:
        return algebra.negative(fact.args[0])
    if fact.kind is TermKind.NOT and fact.args[0].kind is TermKind.AT_MOST_ZERO:
        positive = fact.args[0].args[0]
        return algebra.shift(positive, -1) if positive.integer else positive
    return None


def _in_context(goal: Term) -> Term:
    """Settle the branches, minima and maxima inside each condition by the other conditions."""
    parts = conjuncts(goal)
    if len(parts) < 2:
        return goal
    known = Known(parts)

    def settled(node: Term) -> Term | None:
        if node.sort is Sort.BOOL and (verdict := known.decide(node)) is not None:
            return constant(verdict)
        if node.kind in (TermKind.MIN, TermKind.MAX) and len(node.args) <= _MAX_ORDERED_OPERANDS:
            for low, high in permutations(node.args, 2):
                if known.decide(at_most(low, high)) or known.decide(at_most(high, low)) is False:
                    loser = high if node.kind is TermKind.MIN else low
                    return extreme(node.kind, *(arg for arg in node.args if arg is not loser))
        return None

    done: dict[Term, Term] = {}

    def inside(part: Term) -> Term:
        test = part.args[0] if part.kind is TermKind.NOT else part
        simpler = rebuild(test, tuple(transform(arg, settled, done) for arg in test.args))
        return simpler if test is part else not_(simpler)

    return and_(*map(inside, parts))


def _shrink_domains(problem: Goal) -> Goal:
    narrower: dict[Term, Term] = {}
    for each in ordered_variables(problem.goal):
        facts = [part for part in conjuncts(problem.goal) if each in part.variables]
        domain = _allowed(each, facts)
        if domain is None:
            return Goal(NO)
        if domain != each.data.domain:
            narrower[each] = variable(each.data._replace(domain=domain))
    return problem.substitute(narrower) if narrower else problem


def _allowed(each: Term, facts: list[Term]) -> Domain | None:
    domain: Domain = each.data.domain
    span = each.range
    if each.sort is Sort.NUMBER:
        for fact in facts:
            span &= _implied_range(each, fact)
    if domain.values is not None or (domain.size or math.inf) <= _MAX_FILTERED_VALUES:
        own = [compiled_for_proof(fact) for fact in facts if len(fact.variables) == 1]
        fitting = (value for value in domain if isinstance(value, str) or value in span)
        kept = tuple(value for value in fitting if all(test({each.data.name: value}) is not False for test in own))
        if not kept or domain.values is not None:
            return Domain(values=kept) if kept else None
        return Domain(kept[0], kept[-1])  # type: ignore[arg-type]
    if span == each.range:
        return domain
    span = span.whole() if each.integer else span
    low, high = (None if isinstance(end, float) else end for end in (span.low, span.high))
    return Domain(low, high, domain.step) if span.low <= span.high else None


def _implied_range(each: Term, fact: Term) -> Interval:
    """What a·x + b ≥ 0 says of x."""
    nonnegative = as_nonnegative(fact)
    if nonnegative is None or each not in nonnegative.atoms:
        return EVERYTHING
    by_power = algebra.split_by(nonnegative, each)
    slope, rest = by_power.get(1), by_power.get(0, constant(0))
    if slope is None or not by_power.keys() <= {0, 1} or 0 in slope.range:
        return EVERYTHING
    root = -rest.range * slope.range.reciprocal()
    return Interval(root.low, math.inf) if slope.range.low > 0 else Interval(-math.inf, root.high)


def _eliminate(problem: Goal) -> Goal:
    """Solve one equation for a variable that stands alone in it."""
    # The flip of a branch is an equation that comes as two bounds.
    bounds = {bound for fact in conjuncts(problem.goal) if (bound := as_nonnegative(fact)) is not None}
    problem = problem.assume(*(is_zero(bound) for bound in bounds if algebra.negative(bound) in bounds))
    for fact in conjuncts(problem.goal):
        if fact.kind is not TermKind.IS_ZERO or not fact.total:
            continue
        for each, coefficient in fact.args[0].parts.items():
            if each.kind is not TermKind.VARIABLE or not each.data.domain.is_range:
                continue
            value = algebra.subtract(each, algebra.scale(fact.args[0], ratio(1, coefficient)))
            if each not in value.variables and value.depth < 4 and (value.integer or not each.integer):
                domain = each.data.domain
                limits = [at_most(constant(domain.low), value)] if domain.low is not None else []
                limits += [at_most(value, constant(domain.high))] if domain.high is not None else []
                return problem.substitute({each: value}, *limits)
    return problem


def independent_parts(goal: Term) -> list[Term]:
    """Conditions that share no variable, so that each can be met on its own."""
    groups: list[tuple[frozenset[Term], list[Term]]] = []
    for part in conjuncts(goal):
        linked = [group for group in groups if group[0] & part.variables]
        groups = [group for group in groups if not group[0] & part.variables]
        groups.append((part.variables.union(*(g[0] for g in linked)), [part, *(p for g in linked for p in g[1])]))
    return [and_(*parts) for _, parts in groups] if len(groups) > 1 else [goal]
