"""Normalises comparisons to `sum <= 0` or `sum == 0`, or the negation of one.

The sum has no divisor and no common factor, and its sign is fixed. So for an integer `n`, `2·n < 8` and `n <= 3` are
the same term. A "table" here is a choice among constants; a comparison with one is decided row by row.
"""

import math
from collections.abc import Callable

from checker.terms.memo import per_run
from checker.terms.normal import algebra
from checker.terms.normal.algebra import negative, scale, shift, subtract
from checker.terms.normal.logic import and_, condition, not_, or_
from checker.terms.normal.polynomial import polynomial, ratio
from checker.terms.normal.term import NO, YES, Term, TermKind, constant
from checker.terms.walk import postorder

_MAX_TABLE_DEPTH = 300


def at_most(left: Term, right: Term) -> Term:
    return at_most_zero(subtract(left, right))


def below(left: Term, right: Term) -> Term:
    return not_(at_most(right, left))


@per_run
def at_most_zero(term: Term) -> Term:
    if term.is_constant:
        return constant(term.constant <= 0)
    if term.range.high <= 0 or term.range.low > 0:
        return constant(term.range.high <= 0)
    plain = _plain(term, keep_sign=True)
    if plain is not term:
        return at_most_zero(plain)
    if (table := table_in(term)) is not None:
        return on_rows(table, lambda row: constant(term.parts[table] * row.constant + term.constant <= 0), either)
    if all(part.integer for part in term.parts):
        if term.constant.denominator != 1:
            return at_most_zero(polynomial(math.ceil(term.constant), term.parts))
        if next(iter(term.parts.values())) < 0:
            return not_(at_most_zero(shift(negative(term), 1)))
        only = next(iter(term.parts))
        if len(term.parts) == 1 and only.kind is TermKind.FLOOR and only.args[1].range.low >= 0:
            return below(only.args[0], scale(only.args[1], 1 - term.constant))
    return condition(TermKind.AT_MOST_ZERO, term)


@per_run
def is_zero(term: Term) -> Term:
    if term.is_constant or 0 not in term.range:
        return constant(term.is_constant and term.constant == 0)
    plain = _plain(term, keep_sign=False)
    if plain is not term:
        return is_zero(plain)
    if term.constant.denominator != 1 and all(part.integer for part in term.parts):
        return NO
    if (table := table_in(term)) is not None:
        return on_rows(table, lambda row: constant(term.parts[table] * row.constant + term.constant == 0), either)
    if term.kind is TermKind.PRODUCT:
        return or_(*(is_zero(algebra.ungrouped(base)) for base in term.factors))
    if term.range.low == 0 or term.range.high == 0:
        return at_most_zero(term if term.range.low == 0 else negative(term))
    return condition(TermKind.IS_ZERO, term)


def same_text(left: Term, right: Term) -> Term:
    """The condition that two strings are equal. Each is a constant or a variable."""
    first, second = sorted((left, right), key=lambda term: (term.is_constant, term.key))
    if first is second or first.is_constant:
        return constant(first is second)
    if second.is_constant and second.data not in first.data.domain:
        return NO
    return condition(TermKind.SAME_TEXT, first, second)


def either(test: Term, then: Term, otherwise: Term) -> Term:
    """A choice between two conditions."""
    if then is otherwise:
        return then
    if then is YES or otherwise is YES:
        return or_(test, otherwise) if then is YES else or_(not_(test), then)
    return or_(and_(test, then), and_(not_(test), otherwise))


def _plain(term: Term, *, keep_sign: bool) -> Term:
    """A simpler term with the same zeros and, if asked, the same sign."""
    powers = {b: power for b, power in algebra.divisors(term).items() if not keep_sign or _is_one_signed(b)}
    if powers:
        flips = sum(power for base, power in powers.items() if base.range.low < 0)
        return scale(algebra.cleared(term, powers), (-1) ** flips)
    if term.kind is TermKind.GROUP:
        return term.args[0]
    positive = {base: power for base, power in algebra.shared_factors(term).items() if base.range.low > 0}
    if positive:
        return algebra.without(term, positive)
    size = algebra.content(term.parts.values())
    return scale(term, ratio(1, size if keep_sign or next(iter(term.parts.values())) > 0 else -size))


def _is_one_signed(term: Term) -> bool:
    return term.range.low >= 0 or term.range.high <= 0


def table_in(term: Term) -> Term | None:
    """The term's only part, if that is a choice among constants."""
    only = next(iter(term.parts), term)
    return only if len(term.parts) == 1 and only.kind is TermKind.ITE and is_table(only) else None


@per_run
def is_table(term: Term) -> bool:
    return term.depth < _MAX_TABLE_DEPTH and all(
        row.is_constant or row.kind is TermKind.ITE for row in postorder(term, children=_arms)
    )


def _arms(term: Term) -> tuple[Term, ...]:
    return term.args[1:] if term.kind is TermKind.ITE else ()


def on_rows(choice: Term, change: Callable[[Term], Term], choose: Callable[[Term, Term, Term], Term]) -> Term:
    """Change each outcome of nested choices, and `choose` among the results."""
    done: dict[Term, Term] = {}
    for node in postorder(choice, children=_arms):
        done[node] = choose(node.args[0], *map(done.__getitem__, _arms(node))) if _arms(node) else change(node)
    return done[choice]
