"""Use what a goal says of divisibility: where `n % g == 0`, `⌊a·n/g⌋` is `a·n/g`, and `⌈n/g⌉` is `n/g`.

Each such condition gives a quotient that is known to be whole. A floor then loses every part that is a product of those
quotients and of integers, which covers several divisors, chains such as `n % (g·h) == 0`, and `g % h == 0` beside them.
"""

from __future__ import annotations

from checker.prover.narrowing import as_nonnegative
from checker.prover.signs import Signs
from checker.terms.domain import Number
from checker.terms.memo import per_run
from checker.terms.normal import algebra, functions
from checker.terms.normal.algebra import add, multiply, negative, scale, subtract
from checker.terms.normal.logic import and_, conjuncts
from checker.terms.normal.polynomial import ratio
from checker.terms.normal.rebuild import rebuild
from checker.terms.normal.term import ZERO, Term, TermKind
from checker.terms.walk import postorder

_MAX_FACTORS = 4  # known quotients in one product
_MAX_QUOTIENTS = 24
_MAX_PARTS = 6  # of a condition that is tried as a remainder


def with_exact_quotients(goal: Term) -> Term:
    """A goal with the same points. The conditions that tell of divisibility stay as they are."""
    facts, quotients = divisibility_in(goal)
    if not quotients:
        return goal
    exact = _Rewriter(quotients)
    return and_(*(part if part in facts else exact(part) for part in conjuncts(goal)))


def exact_where(value: Term, given: Term) -> Term:
    """A term that equals the value wherever `given` holds."""
    quotients = divisibility_in(given)[1]
    return _Rewriter(quotients)(value) if quotients else value


@per_run
def divisibility_in(condition: Term) -> tuple[frozenset[Term], tuple[Term, ...]]:
    """The parts of the condition that make some quotient whole, and those quotients."""
    equations = {part: zero for part in conjuncts(condition) if (zero := _as_equation(part)) is not None}
    found: dict[Term, Term] = {}
    # `(n // g) % h == 0` says that n/(g·h) is whole, once it is known that n/g is.
    for part, zero in sorted(equations.items(), key=lambda it: (_count_floors(it[1]), it[0].key))[:_MAX_QUOTIENTS]:
        plainer = _Rewriter(tuple(found.values()))(zero) if found and _count_floors(zero) > 1 else zero
        if (quotient := _solved_for_floor(plainer)) is not None:
            found[part] = quotient
    return frozenset(found), tuple(found.values())


def _count_floors(term: Term) -> int:
    return sum(node.kind is TermKind.FLOOR for node in postorder(term))


@per_run
def _as_equation(fact: Term) -> Term | None:
    """What is 0 where the fact holds, if that has a floor. The normal form says `remainder <= 0` for `== 0`."""
    zero = fact.args[0] if fact.kind is TermKind.IS_ZERO else as_nonnegative(fact)
    if zero is None or not fact.total or len(zero.parts) > _MAX_PARTS:
        return None
    if not any(base.kind is TermKind.FLOOR for base in zero.atoms) or len(zero.parts) < 2:
        return None
    return zero if fact.kind is TermKind.IS_ZERO or Signs([], steps=20).nonnegative(negative(zero)) else None


def _solved_for_floor(zero: Term) -> Term | None:
    floors = sorted((it for it in zero.atoms if it.kind is TermKind.FLOOR), key=lambda it: (-it.depth, it.key))
    for floor in floors:
        by_power = algebra.split_by(zero, floor)
        if by_power.keys() == {0, 1} and 0 not in by_power[1].range:
            quotient = functions.divide(negative(by_power[0]), by_power[1])
            fraction = [scale(part, k) for part, k in algebra.entries(quotient) if not scale(part, k).integer]
            if fraction:
                whole = add(*fraction)
                return whole if algebra.entries(whole)[0][1] > 0 else negative(whole)
    return None


class _Rewriter:
    def __init__(self, quotients: tuple[Term, ...]) -> None:
        self._single = [algebra.entries(it)[0] for it in quotients if len(algebra.entries(it)) == 1]
        self._sums = [it for it in quotients if len(algebra.entries(it)) > 1]
        self._variables = frozenset().union(*(it.variables for it in quotients))
        self._done: dict[Term, Term] = {}

    def __call__(self, term: Term) -> Term:
        done = self._done

        def children(node: Term) -> tuple[Term, ...]:
            if node.kind in (TermKind.SERIES, TermKind.LOOP) or self._variables.isdisjoint(node.variables):
                done.setdefault(node, node)
            return () if node in done else node.args

        for node in postorder(term, children=children):
            if node not in done:
                args = tuple(done[arg] for arg in node.args)
                done[node] = (node.kind is TermKind.FLOOR and self._floor(*args)) or rebuild(node, args)
        return done[term]

    def _floor(self, dividend: Term, divisor: Term) -> Term | None:
        quotient = rest = functions.divide(dividend, divisor)
        for known in self._sums:
            rest = self._without_multiples(rest, known)
        rest = add(*(scale(part, k) for part, k in algebra.entries(rest) if not self._is_whole(part, k)))
        return None if rest is quotient else add(subtract(quotient, rest), functions.floor(rest))

    def _without_multiples(self, term: Term, known: Term) -> Term:
        lead, lead_size = algebra.entries(known)[0]
        for part, size in algebra.entries(term):
            times, how_often = algebra.monomial_quotient(part, lead), ratio(size, lead_size)
            if part in term.parts and self._is_whole(times, how_often):
                rest = subtract(term, multiply(scale(times, how_often), known))
                if rest is ZERO or len(rest.parts) <= len(term.parts) - len(known.parts):
                    term = rest
        return term

    def _is_whole(self, part: Term, size: Number, factors_left: int = _MAX_FACTORS) -> bool:
        """Whether that multiple of a monomial is a product of known quotients and integers."""
        below = {base for base, power in part.factors.items() if power < 0}
        if not below and size.denominator == 1:
            return all(base.integer for base in part.factors)
        for known, known_size in self._single if factors_left else ():
            cancels = any(known.factors.get(base, 0) < 0 for base in below)
            if (cancels or ratio(size, known_size).denominator < size.denominator) and self._is_whole(
                algebra.monomial_quotient(part, known), ratio(size, known_size), factors_left - 1
            ):
                return True
        return False
