"""Proves that a value never falls, or never rises, as one input grows.

Rules of composition come first: `ceil(n / b) + n` rises with `n` because both summands do, if `b` is positive. Where
they do not settle it, the prover compares the value at `n` with that at the next `n`, and then at any larger `n'`.
"""

from checker.prover import portfolio
from checker.prover.divisibility import exact_where
from checker.prover.pairs import primed
from checker.prover.search import Effort, Search
from checker.prover.signs import Signs, facts_of
from checker.prover.verdict import PROVED, Outcome, Verdict
from checker.terms.budgets import budget
from checker.terms.definedness import defined
from checker.terms.expr import TRUE, Expr, ExpressionError, Op, all_of, apply
from checker.terms.facts import inputs_of
from checker.terms.floats import Accuracy
from checker.terms.normal import algebra
from checker.terms.normal.choice import as_number
from checker.terms.normal.comparison import below
from checker.terms.normal.logic import and_, conjuncts, not_
from checker.terms.normal.lower import lower, lower_condition
from checker.terms.normal.polynomial import monomial, polynomial
from checker.terms.normal.term import NO, Term, TermKind
from checker.terms.walk import postorder, substitute

# 1 never falls, -1 never rises, 0 does neither, and None is not known. A condition rises from false to true.
Direction = int | None


def keeps_direction(value: Expr, along: Expr, later: Expr, rising: bool) -> Expr:
    """The claim that the value has not fallen, or not risen, where the input `along` is `later`."""
    return apply(Op.LE if rising else Op.GE, value, substitute(value, {along.data.name: later}))


def prove_monotone(value: Expr, along: Expr, rising: bool, given: Expr = TRUE, effort: Effort = Effort.FULL) -> Outcome:
    """Decide it for pairs of points that both meet `given`. A witness has the input and its primed copy."""
    name, domain = along.data
    wanted = 1 if rising else -1
    try:
        region, term = lower_condition(given), as_number(lower(value))
        directions = _Directions(name, region)
        if directions.of(term) in (0, wanted) or directions.of(exact_where(term, region)) in (0, wanted):
            return PROVED
        is_unbroken = name not in inputs_of(given, defined(given), defined(value))
    except ExpressionError:
        is_unbroken = False

    def compare_with(later: Expr, placed: Expr) -> Outcome:
        claim = keeps_direction(value, along, later, rising)
        return portfolio.prove(claim, all_of(placed, given, substitute(given, {name: later})), effort)

    other = primed(along)
    if domain.is_range and not domain.is_real:
        inside = TRUE if domain.high is None else apply(Op.LE, along + domain.step, domain.high)
        outcome = compare_with(along + domain.step, inside)
        if outcome.witness is not None:
            lower_value = outcome.witness.get(name, domain.smallest)
            return Outcome(
                Verdict.REFUTED, outcome.witness | {name: lower_value, other.data.name: lower_value + domain.step}
            )
        # Neighbours settle it only if the allowed values have no holes.
        if outcome.proved and is_unbroken:
            return outcome
    return compare_with(other, apply(Op.LT, along, other))


def _combined(*directions: Direction) -> Direction:
    moving = set(directions) - {0}
    return None if len(moving) > 1 else next(iter(moving), 0)


def _times(direction: Direction, sign: Direction) -> Direction:
    if direction == 0:
        return 0
    return None if direction is None or sign is None else direction * sign


class _Directions:
    """Works out which way each term moves over the input's whole range, given the conditions on other inputs."""

    def __init__(self, name: str, given: Term) -> None:
        self._name = name
        self._context = and_(*(part for part in conjuncts(given) if not self._moves(part)))
        self._known: dict[Term, Direction] = {}

    def _moves(self, term: Term) -> bool:
        return any(each.data.name == self._name for each in term.variables)

    def of(self, term: Term) -> Direction:
        for node in postorder(
            term, children=lambda node: () if node in self._known or not self._moves(node) else node.args
        ):
            if node not in self._known:
                self._known[node] = self._rule(node) if self._moves(node) else 0
        return self._known[term]

    def _sign(self, term: Term) -> Direction:
        signs = Signs(facts_of(self._context))
        if signs.nonnegative(term):
            return 1
        return -1 if signs.nonnegative(algebra.negative(term)) else None

    def _rule(self, node: Term) -> Direction:
        kind, inner = node.kind, [self._known[arg] for arg in node.args]
        if not node.total:
            return None
        if kind is TermKind.VARIABLE:
            return 1
        if kind in (TermKind.GROUP, TermKind.MIN, TermKind.MAX, TermKind.AND) or (
            kind is TermKind.FUNCTION and node.data == "exp"
        ):
            return _combined(*inner)
        if kind is TermKind.NOT or kind is TermKind.AT_MOST_ZERO:
            return _times(inner[0], -1)
        if kind is TermKind.SUM:
            return self._sum(node)
        if kind is TermKind.PRODUCT:
            return self._product(node)
        if kind is TermKind.FLOOR:
            return self._quotient(*node.args)
        if kind is TermKind.ITE:
            return self._choice(node)
        if kind is TermKind.LOG or (kind is TermKind.ROUNDED and node.data.accuracy is Accuracy.NEAREST):
            return inner[0]
        if kind is TermKind.POWER:
            base, exponent = node.args
            growth = 1 if base.range.low >= 1 else -1 if base.range.high <= 1 else None
            sides = _times(inner[0], self._sign(exponent)), _times(inner[1], growth)
            return _combined(*sides) if base.range.low >= 0 else None
        if kind is TermKind.SERIES:
            return _combined(inner[0], _times(inner[2], self._sign(node.args[0])))
        return None

    def _sum(self, node: Term) -> Direction:
        cofactors: dict[Term, dict[Term, int]] = {}
        for part, coefficient in node.parts.items():
            moving = monomial({base: power for base, power in part.factors.items() if self._moves(base)})
            cofactors.setdefault(moving, {})[algebra.monomial_quotient(part, moving)] = coefficient  # type: ignore[assignment]
        moving_parts = ((part, polynomial(0, rest)) for part, rest in cofactors.items() if self._moves(part))
        return _combined(*(_times(self.of(part), self._sign(rest)) for part, rest in moving_parts))

    def _product(self, node: Term) -> Direction:
        directions = []
        for base, power in node.factors.items():
            # The sign of the derivative of base^power, times the other factors.
            slope = monomial({**node.factors, base: power - 1})
            directions.append(_times(_times(self._known[base], 1 if power > 0 else -1), self._termwise_sign(slope)))
        return _combined(*directions)

    def _termwise_sign(self, product: Term) -> Direction:
        sign: Direction = 1
        for base, power in product.factors.items():
            if power % 2:
                sign = _times(sign, self._sign(base))
        return sign

    def _quotient(self, dividend: Term, divisor: Term) -> Direction:
        by_dividend = _times(self._known[dividend], self._sign(divisor))
        return _combined(by_dividend, _times(_times(self._known[divisor], -1), self._sign(dividend)))

    def _choice(self, node: Term) -> Direction:
        """A choice has a direction if both arms have it, and the step from one arm to the other goes that way too."""
        test, then, otherwise = node.args
        flip, arms = self._known[test], _combined(self._known[then], self._known[otherwise])
        if flip == 0 or flip is None or arms is None:
            return arms if flip == 0 else None
        # The search would take an outer sum's index, which is free here, for that of an inner sum.
        if any(inner.kind is TermKind.SERIES and inner.args[1] in node.variables for inner in postorder(node)):
            return None
        for direction in (arms,) if arms else (1, -1):
            wrong_step = below(then, otherwise) if flip == direction else below(otherwise, then)
            for side in (test, not_(test)):
                goal = and_(self._context, side, wrong_step)
                if goal is NO or Search(budget(portfolio.ENUMERATION_LIMIT), Effort.QUICK).run(goal).proved:
                    return direction
        return None
