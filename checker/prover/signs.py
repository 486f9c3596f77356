"""A tactic that proves an inequality by replacing floors, minima, maxima and variables with bounds, outermost first.

To show `n - b·⌊n/b⌋ >= 0` for positive `b`, it sees that the left side falls as the floor grows. So it puts the upper
bound `n/b` in place of the floor, which leaves `0 >= 0`.
"""

import math
from collections.abc import Iterator
from itertools import takewhile

from checker.prover.narrowing import as_nonnegative
from checker.terms.normal import algebra
from checker.terms.normal.algebra import add, multiply, negative, scale, shift, subtract
from checker.terms.normal.logic import conjuncts
from checker.terms.normal.term import ONE, ZERO, Term, TermKind, constant

_STEPS = 100
_PARTS_IN_A_STEP = 6
_MAX_PARTS = 40
_MAX_FACTS = 8

# A numerator and a positive denominator.
_Bound = tuple[Term, Term]


class Signs:
    """Proves the signs of terms, given `facts` that are known to be at least 0. An instance has one budget of steps."""

    def __init__(self, facts: list[Term], steps: int = _STEPS) -> None:
        self._facts = facts
        self._steps = steps

    def nonnegative(self, term: Term) -> bool:
        # An integer above -1 is at least 0, which leaves room for the error of a rounding's bound.
        return self._above(shift(term, 1), strictly=True) if term.integer else self._above(term, strictly=False)

    def positive(self, term: Term) -> bool:
        return self._above(term, strictly=True)

    def _above(self, term: Term, *, strictly: bool) -> bool:
        self._steps -= 1 + len(term.parts) // _PARTS_IN_A_STEP
        if term.range.low > 0 or (term.range.low == 0 and not strictly):
            return True
        if self._steps < 0 or term.range.high < 0 or term.is_constant or len(term.parts) > _MAX_PARTS:
            return False
        powers = algebra.divisors(term)
        if powers:
            return all(base.range.low > 0 for base in powers) and self._above(
                algebra.cleared(term, powers), strictly=strictly
            )
        related = (fact for fact in self._facts if not fact.parts.keys().isdisjoint(term.parts))
        if any((rest := subtract(term, fact).range).low > 0 or (rest.low == 0 and not strictly) for fact in related):
            return True
        deepest = sorted(term.atoms, key=lambda base: (-base.depth, base.key))
        return any(self._steps > 0 and self._without(term, base, strictly) for base in deepest[:2])

    def _without(self, term: Term, base: Term, strictly: bool) -> bool:
        by_power = algebra.split_by(term, base)
        if max(by_power) > 1:
            return self._by_expansion(by_power, base, strictly)
        slope, rest = by_power[1], by_power.get(0, ZERO)
        rising = self.nonnegative(slope)
        if not rising and not self.nonnegative(negative(slope)):
            return False
        return any(
            all(
                self._above(add(multiply(slope, top), multiply(rest, bottom)), strictly=strictly)
                for top, bottom in cases
            )
            for cases in takewhile(lambda _: self._steps > 0, self._bounds(base, from_below=rising))
        )

    def _by_expansion(self, by_power: dict[int, Term], base: Term, strictly: bool) -> bool:
        """Whether the polynomial, expanded around the atom's lowest value, has no negative coefficient."""
        low = base.range.low
        if isinstance(low, float) or max(by_power) > 8:
            return False
        for order in range(max(by_power) + 1):
            terms = (
                scale(k, math.comb(power, order) * low ** (power - order))
                for power, k in by_power.items()
                if power >= order
            )
            if not self._above(add(*terms), strictly=strictly and order == 0):
                return False
        return True

    def _bounds(self, base: Term, *, from_below: bool) -> Iterator[list[_Bound]]:
        """Each list is one way to bound the atom: at every point, one of its members is a bound."""
        if base.kind is TermKind.GROUP:
            yield [(base.args[0], ONE)]
        elif base.kind is TermKind.FLOOR and base.args[1].range.low > 0:
            top, bottom = base.args
            yield [(shift(subtract(top, bottom), top.integer and bottom.integer) if from_below else top, bottom)]
        elif base.kind is (TermKind.MAX if from_below else TermKind.MIN):
            yield from ([(operand, ONE)] for operand in base.args)
        elif base.kind in (TermKind.MIN, TermKind.MAX, TermKind.ITE):
            yield [(operand, ONE) for operand in base.args[base.kind is TermKind.ITE :]]
        elif base.kind is TermKind.SERIES:
            term, _, count = base.args
            extreme = term.range.low if from_below else term.range.high
            if not isinstance(extreme, float):
                yield [(scale(count, extreme), ONE)]
        for fact in self._facts:
            by_power = algebra.split_by(fact, base) if base in fact.atoms else {}
            if 1 in by_power and by_power.keys() <= {0, 1}:
                slope, rest = by_power[1], by_power.get(0, ZERO)
                if (slope.range.low > 0) if from_below else (slope.range.high < 0):
                    yield [(negative(rest), slope) if from_below else (rest, negative(slope))]
        end = base.range.low if from_below else base.range.high
        if not isinstance(end, float):
            yield [(constant(end), ONE)]


def facts_of(condition: Term, besides: Term | None = None) -> list[Term]:
    found = (as_nonnegative(part) for part in conjuncts(condition) if part is not besides and part.total)
    return [fact for fact in found if fact is not None][:_MAX_FACTS]


def is_contradictory(goal: Term) -> bool:
    """Whether one of the goal's comparisons must fail where the others hold."""
    for part in sorted(conjuncts(goal), key=lambda part: (-part.depth, part.key))[:3]:
        test = part.args[0] if part.kind is TermKind.NOT else part
        if test.kind not in (TermKind.AT_MOST_ZERO, TermKind.IS_ZERO) or not test.total:
            continue
        signs, value = Signs(facts_of(goal, besides=part)), test.args[0]
        if test.kind is TermKind.AT_MOST_ZERO:
            fails = signs.positive(value) if test is part else signs.nonnegative(negative(value))
        elif test is part:
            fails = signs.positive(value) or signs.positive(negative(value))
        else:
            fails = signs.nonnegative(value) and signs.nonnegative(negative(value))
        if fails:
            return True
    return False
