"""Substitutes into terms and normalises the result. It also builds sums over an index, which need substitution.

A sum gets a closed form where there is one, is unrolled if it is short, and otherwise stays as one atom.
"""

from collections.abc import Callable, Mapping

from checker.terms.domain import Number
from checker.terms.interval import Interval
from checker.terms.normal import algebra, functions
from checker.terms.normal.algebra import add, multiply, scale, shift, subtract, whole_power
from checker.terms.normal.bits import bit_and
from checker.terms.normal.choice import choose, equal, extreme, member
from checker.terms.normal.closed_sums import geometric_sum, power_sum
from checker.terms.normal.comparison import at_most_zero, below, is_zero
from checker.terms.normal.logic import and_, not_
from checker.terms.normal.loops import loop_result
from checker.terms.normal.polynomial import monomial, polynomial
from checker.terms.normal.term import NO, YES, ZERO, Facts, Term, TermKind, atom, constant
from checker.terms.walk import postorder

MAX_UNROLLED_TERMS = 256
_MAX_UNROLLED_NODES = 16_000  # Sums inside sums would multiply.
_MAX_SUMMED_POWER = 16
_FEW_TERMS = 8
_MAX_STRETCHES = 3
_CHOICES = frozenset({TermKind.AT_MOST_ZERO, TermKind.MIN, TermKind.MAX})

_BUILDERS: dict[TermKind, Callable[..., Term]] = {
    TermKind.GROUP: lambda inner: inner,
    TermKind.FLOOR: lambda dividend, divisor: functions.floor(functions.divide(dividend, divisor)),
    TermKind.MIN: lambda *operands: extreme(TermKind.MIN, *operands),
    TermKind.MAX: lambda *operands: extreme(TermKind.MAX, *operands),
    TermKind.ITE: choose,
    TermKind.POWER: functions.power,
    TermKind.LOG: functions.logarithm,
    TermKind.BIT_AND: bit_and,
    TermKind.SERIES: lambda term, index, count: series(term, index, count),
    TermKind.ENUM: member,
    TermKind.AT_MOST_ZERO: at_most_zero,
    TermKind.IS_ZERO: is_zero,
    TermKind.SAME_TEXT: equal,
    TermKind.NOT: not_,
    TermKind.AND: and_,
}


def rebuild(term: Term, args: tuple[Term, ...]) -> Term:
    """The term's operation on other operands."""
    if args == term.args:
        return term
    if term.kind is TermKind.SUM:
        return add(constant(term.constant), *map(scale, args, term.parts.values()))
    if term.kind is TermKind.PRODUCT:
        return algebra.product(map(whole_power, args, term.factors.values()))
    if term.kind is TermKind.FUNCTION:
        return functions.elementary(term.data, *args)
    if term.kind is TermKind.ROUNDED:
        return functions.rounded(term.data, *args)
    if term.kind is TermKind.LOOP:
        return loop_result(term.data, *args)
    return _BUILDERS[term.kind](*args)


def transform(term: Term, replacement: Callable[[Term], Term | None], done: dict[Term, Term] | None = None) -> Term:
    """Put in each `replacement(node)` that is not None, and normalise what lies above it."""
    results = {} if done is None else done

    def children(node: Term) -> tuple[Term, ...]:
        if node not in results and (new := replacement(node)) is not None:
            results[node] = new
        return () if node in results else node.args

    for node in postorder(term, children=children):
        if node not in results:
            results[node] = rebuild(node, tuple(results[arg] for arg in node.args))
    return results[term]


def replace(term: Term, values: Mapping[Term, Term]) -> Term:
    """Put terms in place of variables, atoms or conditions."""

    def replacement(node: Term) -> Term | None:
        if node in values:
            return values[node]
        return None if any(old.variables <= node.variables for old in values) else node

    return transform(term, replacement)


def series(term: Term, index: Term, count: Term) -> Term:
    """The sum of a term as its index runs from 0 to count - 1. The count is never negative."""
    total = multiply(term, count) if index.is_constant else _summed(term, index, count)
    # An empty sum is 0 even where its term has no value, and the count must not cancel against that divisor.
    return total if term.total else choose(below(ZERO, count), total, ZERO)


def _summed(term: Term, index: Term, count: Term) -> Term:
    closed: dict[Term, Number] = {}
    other: dict[Term, Number] = {}
    for part, coefficient in algebra.entries(term):
        is_power = all(base is index or index not in base.variables for base in part.factors)
        (closed if is_power and 0 <= part.factors.get(index, 0) <= _MAX_SUMMED_POWER else other)[part] = coefficient
    by_power = algebra.split_by(polynomial(0, closed), index)
    pieces = [multiply(factor, power_sum(exponent, count)) for exponent, factor in by_power.items()]
    rest = polynomial(0, other)
    if other and count.range.high > _FEW_TERMS:
        return add(*pieces, geometric_sum(rest, index, count) or _by_stretches(rest, index, count))
    return add(*pieces, _term_by_term(rest, index, count) if other else ZERO)


def _by_stretches(term: Term, index: Term, count: Term) -> Term:
    """Split the sum where a branch, a minimum or a maximum changes sides as the index grows."""
    choices = [node for node in _moving(term, index) if node.kind in _CHOICES]
    # One that reads an inner sum's index does not change sides at one place.
    if not 0 < len(choices) <= _MAX_STRETCHES or not term.total or not choices[0].variables <= term.variables:
        return _term_by_term(term, index, count)
    choice = choices[0]
    if choice.kind is TermKind.AT_MOST_ZERO:
        gap, when_low, when_high = choice.args[0], YES, NO
    else:
        gap, (when_low, when_high) = subtract(*choice.args[:2]), choice.args[:2]
        if choice.kind is TermKind.MAX:
            when_low, when_high = when_high, when_low
        when_low, when_high = (extreme(choice.kind, arm, *choice.args[2:]) for arm in (when_low, when_high))
    by_power = algebra.split_by(gap, index)
    slope, start = by_power.get(1, ZERO), by_power.get(0, ZERO)
    if not by_power.keys() <= {0, 1} or index in slope.variables | start.variables or 0 in slope.range:
        return _term_by_term(term, index, count)
    root = functions.divide(algebra.negative(start), slope)
    if slope.range.low > 0:
        switch, early, late = shift(functions.floor(root), 1), when_low, when_high
    else:
        switch, early, late = functions.ceiling(root), when_high, when_low
    switch = extreme(TermKind.MAX, ZERO, extreme(TermKind.MIN, switch, count))
    before, after = replace(term, {choice: early}), replace(term, {choice: late})
    # Each arm is summed beyond its own stretch, where it might divide by zero.
    if not (before.total and after.total):
        return _term_by_term(term, index, count)
    return add(series(subtract(before, after), index, switch), series(after, index, count))


def _term_by_term(term: Term, index: Term, count: Term) -> Term:
    if count.range.high > MAX_UNROLLED_TERMS or count.range.high * len(_moving(term, index)) > _MAX_UNROLLED_NODES:
        return add(*(scale(_long_sum(part, index, count), k) for part, k in algebra.entries(term)))
    places = [constant(place) for place in range(int(count.range.high))]
    reached = [(place, test) for place in places if (test := below(place, count)) is not NO]
    return add(*(choose(test, replace(term, {index: place}), ZERO) for place, test in reached))


def _long_sum(part: Term, index: Term, count: Term) -> Term:
    """The sum as one atom. Factors that do not read the index go outside, wherever they were written."""
    term = monomial({base: power for base, power in part.factors.items() if index in base.variables})
    span = Interval(0, count.range.high) * term.range
    total = atom(TermKind.SERIES, (term, index, count), lambda: Facts(range=span, integer=term.integer))
    return multiply(algebra.monomial_quotient(part, term), total)


def _moving(term: Term, index: Term) -> list[Term]:
    """The nodes that read the index."""
    return list(postorder(term, children=lambda node: [arg for arg in node.args if index in arg.variables]))
