"""A tactic that splits a goal into simpler cases which together cover every point.

A goal that holds `min(a, b)`, for example, splits into the case in which `a` is the minimum and that in which `b` is.
"""

from itertools import permutations

from checker.prover.narrowing import Goal
from checker.prover.program import compiled, ordered_variables
from checker.prover.smt_text import is_nonlinear
from checker.terms.normal.algebra import multiply, shift, subtract
from checker.terms.normal.comparison import at_most
from checker.terms.normal.logic import conjuncts, is_clause, not_
from checker.terms.normal.partial import needs
from checker.terms.normal.rebuild import replace
from checker.terms.normal.term import NO, YES, Term, TermKind, constant

_FEW_VALUES = 16
_MANY_VALUES = 130
_MAX_PAIRED_FLOORS = 12


def has_branches(goal: Term) -> bool:
    return any(map(is_clause, conjuncts(goal))) or any(node.kind is TermKind.ITE for node in compiled(goal).nodes)


def by_listed_value(problem: Goal) -> list[Goal]:
    """The few values of an input that makes the goal nonlinear. Empty if there is none."""
    listed = [each for each in _nonlinear_variables(compiled(problem.goal).nodes) if not each.data.domain.is_range]
    return _by_value(problem, listed, _FEW_VALUES)


def by_branch(problem: Goal) -> list[Goal]:
    """The cases of a listed input, a branch, an "or", or a minimum or maximum. Empty if there is none."""
    nodes = compiled(problem.goal).nodes
    if few := by_listed_value(problem):
        return few
    branches = [node.args[0] for node in nodes if node.kind is TermKind.ITE]
    clauses = [part for part in conjuncts(problem.goal) if is_clause(part)]
    # A test with no value is neither true nor false, and so its two cases would leave that point out.
    met = needs(*conjuncts(problem.goal))
    for tests in (map(_first_test, branches), branches, map(_first_test, clauses)):
        for test in sorted(tests, key=lambda test: (test.depth, test.key)):
            if needs(test) <= met:
                return [_settled(problem, {test: value}, fact) for value, fact in ((YES, test), (NO, not_(test)))]
    if clauses:
        excluded = not_(clauses[0])
        return [_settled(problem, {excluded: NO}, not_(part)) for part in excluded.args]
    extremes = [node for node in nodes if node.kind is TermKind.MIN or node.kind is TermKind.MAX]
    if not extremes:
        return _by_neighbouring_floors(problem, nodes)
    extreme = extremes[0]
    cases = []
    for winner in extreme.args:
        order = ((winner, other) if extreme.kind is TermKind.MIN else (other, winner) for other in extreme.args)
        cases.append(_settled(problem, {extreme: winner}, *(at_most(*pair) for pair in order)))
    return cases


def _by_neighbouring_floors(problem: Goal, nodes: list[Term]) -> list[Goal]:
    """Split on whether a quotient's floor and its ceiling are equal or one apart."""
    floors = [node for node in nodes if node.kind is TermKind.FLOOR and is_nonlinear(node)]
    for upper, lower in permutations(floors[:_MAX_PAIRED_FLOORS], 2):
        divisor, gap = upper.args[1], subtract(upper.args[0], lower.args[0])
        if lower.args[1] is divisor and gap.is_constant and 0 < gap.constant <= divisor.range.low:
            reaches = at_most(multiply(divisor, upper), lower.args[0])
            return [
                _settled(problem, {lower: upper}, reaches),
                _settled(problem, {lower: shift(upper, -1)}, not_(reaches)),
            ]
    return []


def by_divisor(problem: Goal) -> list[Goal]:
    """The values of a narrow input that divides, or is an exponent or a count. Empty if there is none."""
    nodes = [node for node in compiled(problem.goal).nodes if is_nonlinear(node)]
    decisive = {
        each for node in nodes if node.kind is not TermKind.PRODUCT for arg in node.args[-1:] for each in arg.variables
    }
    candidates = [each for each in ordered_variables(problem.goal) if each in decisive]
    return _by_value(problem, candidates or _nonlinear_variables(nodes), _MANY_VALUES)


def _nonlinear_variables(nodes: list[Term]) -> list[Term]:
    return sorted({each for node in nodes if is_nonlinear(node) for each in node.variables})


def _by_value(problem: Goal, candidates: list[Term], most: int) -> list[Goal]:
    small = [each for each in candidates if (each.data.domain.size or most + 1) <= most]
    if not small:
        return []
    each = min(small, key=lambda each: each.data.domain.size)
    return [problem.substitute({each: constant(value)}) for value in each.data.domain]


def _first_test(condition: Term) -> Term:
    while condition.kind is TermKind.NOT or condition.kind is TermKind.AND:
        condition = min(condition.args, key=lambda test: (test.depth, test.key))
    return condition


def _settled(problem: Goal, values: dict[Term, Term], *facts: Term) -> Goal:
    return Goal(replace(problem.goal, values), problem.solved).assume(*facts)
