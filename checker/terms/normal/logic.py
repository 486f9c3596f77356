"""Normalises Boolean conditions. Only "not" and "and" are kept: `a or b` is `not (not a and not b)`.

A conjunction drops the parts that follow from the others, so `n <= 3 and n <= 5` is `n <= 3`.
"""

from collections.abc import Iterable

from checker.terms.domain import Number
from checker.terms.memo import per_run
from checker.terms.normal.algebra import subtract
from checker.terms.normal.polynomial import polynomial
from checker.terms.normal.term import NO, YES, Facts, Sort, Term, TermKind, intern

_MAX_MERGED_CLAUSES = 32
_MAX_COMPARED_BOUNDS = 8


def condition(kind: TermKind, *args: Term) -> Term:
    return intern(kind, args, None, lambda: Facts(Sort.BOOL))


@per_run
def not_(term: Term) -> Term:
    if term.is_constant:
        return NO if term is YES else YES
    return term.args[0] if term.kind is TermKind.NOT else condition(TermKind.NOT, term)


def or_(*terms: Term) -> Term:
    return not_(and_(*map(not_, terms)))


def conjuncts(term: Term) -> tuple[Term, ...]:
    if term is YES:
        return ()
    return term.args if term.kind is TermKind.AND else (term,)


def is_clause(term: Term) -> bool:
    """Whether it is an "or"."""
    return term.kind is TermKind.NOT and term.args[0].kind is TermKind.AND


class Known:
    """A set of conditions that hold. It decides those that follow directly, such as a looser bound on the same sum."""

    def __init__(self, facts: Iterable[Term] = ()) -> None:
        self._facts: set[Term] = set()
        self._verdicts: dict[Term, bool | None] = {}
        self._tightest: dict[tuple[Term, bool], tuple[Number, Term]] = {}
        self._texts: dict[Term, Term] = {}
        self._zeros: dict[Term, Number] = {}
        for fact in facts:
            self.add(fact)

    def add(self, fact: Term) -> None:
        self._verdicts.clear()
        holds = fact.kind is not TermKind.NOT
        test = fact if holds else fact.args[0]
        if test.kind is TermKind.AT_MOST_ZERO:
            varying, limit = _as_limit(test)
            earlier = self._tightest.get((varying, holds))
            if earlier and (earlier[0] <= limit if holds else earlier[0] >= limit):
                return
            self._facts.discard(earlier[1] if earlier else fact)
            self._tightest[varying, holds] = (limit, fact)
        elif holds and test.kind is TermKind.SAME_TEXT and test.args[1].is_constant:
            self._texts[test.args[0]] = test.args[1]
        elif holds and test.kind is TermKind.IS_ZERO:
            varying, limit = _as_limit(test)
            self._zeros[varying] = limit
        self._facts.add(fact)

    def decide(self, term: Term) -> bool | None:
        if term not in self._verdicts:
            self._verdicts[term] = self._decide(term)
        return self._verdicts[term]

    def _decide(self, term: Term) -> bool | None:
        if term in self._facts or term.is_constant:
            return term is not NO
        if term.kind is TermKind.NOT:
            inner = self.decide(term.args[0])
            return None if inner is None else not inner
        if not_(term) in self._facts:
            return False
        if term.kind is TermKind.SAME_TEXT and term.args[1].is_constant and term.args[0] in self._texts:
            return self._texts[term.args[0]] is term.args[1]
        return self._by_limits(term) if term.kind in (TermKind.AT_MOST_ZERO, TermKind.IS_ZERO) else None

    def _by_limits(self, test: Term) -> bool | None:
        varying, limit = _as_limit(test)
        is_bound = test.kind is TermKind.AT_MOST_ZERO
        if varying in self._zeros:
            return self._zeros[varying] <= limit if is_bound else self._zeros[varying] == limit
        at_most, above = self._tightest.get((varying, True)), self._tightest.get((varying, False))
        if above and above[0] >= limit:
            return False
        if at_most and (at_most[0] <= limit if is_bound else at_most[0] < limit):
            return is_bound
        return self._by_similar_sums(test.args[0], varying) if is_bound else None

    def _by_similar_sums(self, difference: Term, varying: Term) -> bool | None:
        """If a + b is within a limit, so is a alone."""
        if len(self._tightest) > _MAX_COMPARED_BOUNDS:
            return None
        for (other, holds), (limit, _) in self._tightest.items():
            if other is not varying and _extends(varying, other):
                excess = subtract(difference, other).range + limit
                if excess.high <= 0 if holds else excess.low >= 0:
                    return holds
        return None

    @property
    def facts(self) -> set[Term]:
        return self._facts


def _extends(asked: Term, known: Term) -> bool:
    """Whether one sum is the other plus more parts. A longer known sum must have a value wherever the asked one has."""
    if known.parts.items() <= asked.parts.items():
        return True
    return asked.parts.items() <= known.parts.items() and all(part.total or part in asked.parts for part in known.parts)


@per_run
def _as_limit(test: Term) -> tuple[Term, Number]:
    difference = test.args[0]
    return (polynomial(0, difference.parts) if difference.constant else difference), -difference.constant


def and_(*terms: Term) -> Term:
    pending = sorted({part for term in terms for part in conjuncts(term)})
    if len(pending) < 2:
        return pending[0] if pending else YES
    known = Known()
    for fact in sorted((term for term in pending if not is_clause(term)), key=_strongest_first):
        verdict = known.decide(fact)
        if verdict is False:
            return NO
        if verdict is None:
            known.add(fact)
    clauses = [term for term in pending if is_clause(term)]
    shortened = _merged([short for clause in clauses if (short := _shortened(clause, known)) is not YES])
    if shortened != clauses:
        return and_(*known.facts, *shortened)
    parts = sorted([*known.facts, *clauses])
    return parts[0] if len(parts) == 1 else condition(TermKind.AND, *parts)


def _strongest_first(fact: Term) -> tuple[bool, int]:
    """Equalities settle bounds. An upper bound on a longer sum, or a lower bound on a shorter one, settles others."""
    holds = fact.kind is not TermKind.NOT
    test = fact if holds else fact.args[0]
    length = len(test.args[0].parts) if test.kind is TermKind.AT_MOST_ZERO else 0
    return fact.kind is not TermKind.IS_ZERO, -length if holds else length


def _shortened(clause: Term, known: Known) -> Term:
    excluded = clause.args[0].args
    verdicts = list(map(known.decide, excluded))
    if False in verdicts:
        return YES
    if True not in verdicts:
        return clause
    return not_(and_(*(part for part, verdict in zip(excluded, verdicts, strict=True) if verdict is None)))


def _merged(clauses: list[Term]) -> list[Term]:
    """Join the two paths of one `if`: (a and b) or (a and not b) is a."""
    if len(clauses) > _MAX_MERGED_CLAUSES:
        return clauses
    sets = [set(conjuncts(not_(clause))) for clause in clauses]
    for first, one in enumerate(sets):
        for second, other in enumerate(sets[:first]):
            differing = list(one ^ other) if len(one) == len(other) else []
            if len(differing) == 2 and differing[0] is not_(differing[1]):
                rest = [clause for place, clause in enumerate(clauses) if place not in (first, second)]
                return [*rest, not_(and_(*one & other))]
    return clauses
