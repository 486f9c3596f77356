"""Limit the proof work that reading code may do. It is counted in steps, so results never depend on a clock."""

from checker.prover import sampling
from checker.prover.portfolio import surely
from checker.readers.code.unknowns import CONNECTIVES
from checker.terms.expr import Expr, ExpressionError, all_of, negate
from checker.terms.normal.lower import lower, lower_condition
from checker.terms.normal.term import NO, Term
from checker.terms.walk import operands, postorder

MAX_QUESTION_SIZE = 6_000  # operands in a question's normal form
MAX_TESTS_DECIDED = 64
MAX_TESTS_PROVED = 2_000
MAX_ENUMERATION = 1_000_000  # points times operations

_OPERANDS_IN_A_STEP = 2
_ENUMERATED_IN_A_STEP = 100
_QUESTION_STEPS = 200


class ProofBudget:
    """Counts what this reading has built, and not what is cached, so that a limit falls alike in every run."""

    def __init__(self) -> None:
        self._seen: set[Term] = set()
        self._tests: dict[Expr, int] = {}

    def tests_in(self, condition: Expr) -> int:
        """How many tests the condition joins. The cost of its normal form grows much faster than that."""
        counts = self._tests

        def joined(node: Expr) -> tuple[Expr, ...]:
            return operands(node) if node.op in CONNECTIVES and node not in counts else ()

        for node in postorder(condition, children=joined):
            counts[node] = counts.get(node) or min(sum(counts[part] for part in joined(node)) or 1, 2**31)
        return counts[condition]

    def of_normal_form(self, expr: Expr) -> int:
        """The steps for those parts of it that are new."""
        seen = self._seen
        fresh = [
            term
            for term in postorder(lower(expr), children=lambda it: () if it in seen else it.args)
            if term not in seen
        ]
        seen.update(fresh)
        return sum(len(term.args) for term in fresh) // _OPERANDS_IN_A_STEP

    def prove(self, claim: Expr, given: Expr) -> tuple[bool, int]:
        """Whether the claim is proved, and the steps that it took."""
        if self.tests_in(claim) > MAX_TESTS_PROVED or self.tests_in(given) > MAX_TESTS_PROVED:
            return False, _QUESTION_STEPS
        try:
            steps = _QUESTION_STEPS + self.of_normal_form(failure := all_of(given, negate(claim)))
            goal = lower_condition(failure)
        except ExpressionError:
            return False, _QUESTION_STEPS
        size = sum(len(term.args) for term in postorder(goal))
        if goal is NO or size > MAX_QUESTION_SIZE:
            return goal is NO, steps
        if size > _QUESTION_STEPS and (cost := sampling.enumeration_cost(goal)) <= MAX_ENUMERATION:
            # What is large comes from a loop, where trying each point is the quickest proof.
            if sampling.sample(goal, 8) is not None:
                return False, steps
            if sampling.enumerate_points(goal).proved:
                return True, steps + int(cost) // _ENUMERATED_IN_A_STEP
        return surely(claim, given), steps + 4 * size
