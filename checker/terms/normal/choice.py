"""Normalises choices (`a if c else b`), minima and maxima, and equality between terms of any sort.

A choice that only spells something simpler becomes that: `a if a < b else b` is `min(a, b)`, and
`n // b if n % b == 0 else n // b + 1` is a ceiling.
"""

from collections.abc import Callable

from checker.terms.expr import ExpressionError
from checker.terms.interval import Interval
from checker.terms.memo import per_run
from checker.terms.normal import algebra
from checker.terms.normal.algebra import add, multiply, negative, scale, shift, subtract
from checker.terms.normal.comparison import at_most, below, either, is_table, is_zero, on_rows, same_text
from checker.terms.normal.logic import Known, and_, conjuncts, not_, or_
from checker.terms.normal.partial import needs
from checker.terms.normal.polynomial import polynomial, ratio
from checker.terms.normal.rounding import floor_divide
from checker.terms.normal.term import NO, ONE, ZERO, Facts, Sort, Term, TermKind, atom, constant, intern

_MAX_COMPARED_OPERANDS = 8


@per_run
def choose(test: Term, then: Term, otherwise: Term) -> Term:
    """The term for `then if test else otherwise`."""
    if test.is_constant or then is otherwise:
        return then if test is not NO else otherwise
    if test.kind is TermKind.NOT:
        test, then, otherwise = test.args[0], otherwise, then
    then, otherwise = _taken(then, test), _taken(otherwise, not_(test))
    sorts = {then.sort, otherwise.sort}
    if then is otherwise:
        return then
    if sorts == {Sort.BOOL}:
        return either(test, then, otherwise)
    if sorts == {Sort.ENUM}:
        return member(*(choose(test, one, other) for one, other in zip(then.args, otherwise.args, strict=True)))
    if sorts <= {Sort.NUMBER, Sort.BOOL}:
        return _choose_number(test, as_number(then), as_number(otherwise))
    return intern(
        TermKind.ITE,
        (test, then, otherwise),
        None,
        lambda: Facts(Sort.TEXT if len(sorts) == 1 and Sort.TEXT in sorts else Sort.MIXED),
    )


def _taken(arm: Term, fact: Term) -> Term:
    """An arm of a choice, with the inner choices that the outer test decides replaced by their outcomes."""
    known = Known(conjuncts(fact)) if arm.kind is TermKind.ITE else None
    while known and arm.kind is TermKind.ITE and (verdict := known.decide(arm.args[0])) is not None:
        arm = arm.args[1 if verdict else 2]
    return arm


def _choose_number(test: Term, then: Term, otherwise: Term) -> Term:
    if test.kind is TermKind.AT_MOST_ZERO:
        if test.variables == (difference := subtract(then, otherwise)).variables and difference.parts:
            less = (at_most(then, otherwise), below(then, otherwise))
            # A minimum needs both arms, though the test may be there to keep one from dividing by zero.
            if (test in less or not_(test) in less) and needs(then) ^ needs(otherwise) <= needs(test):
                return extreme(TermKind.MIN if test in less else TermKind.MAX, then, otherwise)
        if (rounded := _as_rounding(test.args[0], then, otherwise)) is not None:
            return rounded

    def make(one: Term, other: Term) -> Term:
        return atom(
            TermKind.ITE,
            (test, one, other),
            lambda: Facts(range=one.range | other.range, integer=one.integer and other.integer),
        )

    if (then.is_constant or otherwise.is_constant) and is_table(then) and is_table(otherwise):
        return make(then, otherwise)
    return _factored([then, otherwise], make)


def _as_rounding(tested: Term, then: Term, otherwise: Term) -> Term | None:
    """A choice on whether a remainder is 0, rewritten as a rounding if that is all that its arms differ by."""
    for quotient in tested.atoms:
        if quotient.kind is not TermKind.FLOOR:
            continue
        dividend, divisor = quotient.args
        if not (dividend.integer and divisor.integer and divisor.range.low >= 0):
            continue
        remainder = subtract(dividend, multiply(divisor, quotient))
        if tested is remainder:
            exact, inexact = then, otherwise
        elif tested is shift(negative(remainder), 1):
            exact, inexact = otherwise, then
        else:
            continue
        extra = subtract(inexact, exact)
        for slope in (0, -1, 1):
            step = subtract(extra, scale(remainder, slope))
            if step.is_constant or step in (divisor, negative(divisor)):
                is_inexact = subtract(shift(floor_divide(shift(dividend, -1), divisor), 1), quotient)
                return add(exact, scale(remainder, slope), multiply(step, is_inexact))
    return None


def extreme(kind: TermKind, *terms: Term) -> Term:
    """The minimum or maximum, without the operands that cannot win."""
    operands = sorted({operand for term in terms for operand in _spread(kind, term)})
    for operand in list(operands):
        if any(_beats(kind, other, operand, len(operands)) for other in operands if other is not operand):
            operands.remove(operand)
    pick = min if kind is TermKind.MIN else max

    def make(*args: Term) -> Term:
        span = Interval(pick(arg.range.low for arg in args), pick(arg.range.high for arg in args))
        return atom(kind, tuple(sorted(args)), lambda: Facts(range=span, integer=all(arg.integer for arg in args)))

    return operands[0] if len(operands) == 1 else _factored(operands, make)


def _spread(kind: TermKind, term: Term) -> list[Term]:
    """The operands of a nested minimum or maximum, with what was factored out of it put back."""
    nested = [part for part, k in term.parts.items() if part.kind is kind and k > 0]
    if len(nested) != 1 or len(nested[0].args) >= _MAX_COMPARED_OPERANDS or len(term.parts) > 2:
        return [term]
    size = term.parts[nested[0]]
    rest = subtract(term, scale(nested[0], size))
    return [add(rest, scale(operand, size)) for operand in nested[0].args]


def _beats(kind: TermKind, one: Term, other: Term, rivals: int) -> bool:
    low, high = (one, other) if kind is TermKind.MIN else (other, one)
    if low.range.high <= high.range.low:
        return True
    related = rivals <= _MAX_COMPARED_OPERANDS and low.variables & high.variables
    return bool(related) and subtract(low, high).range.high <= 0


def _factored(operands: list[Term], make: Callable[..., Term]) -> Term:
    """Take what the operands share out of a choice among them."""
    first, *others = (dict(algebra.entries(operand)) for operand in operands)
    shared = polynomial(0, {part: k for part, k in first.items() if all(o.get(part) == k for o in others)})
    # Apart, the two could have a wider range than together, as x and -⌊x/2⌋ have.
    rests = [subtract(operand, shared) for operand in operands]
    if any((shared.range + rest.range).width > o.range.width for rest, o in zip(rests, operands, strict=True)):
        shared, rests = ZERO, operands
    size = algebra.content(k for rest in rests for _, k in algebra.entries(rest))
    return add(shared, scale(make(*(scale(rest, ratio(1, size)) for rest in rests)), size))


def member(value: Term, name: Term) -> Term:
    return intern(TermKind.ENUM, (value, name), None, lambda: Facts(Sort.ENUM))


def as_number(term: Term) -> Term:
    if term.sort is Sort.NUMBER:
        return term
    if term.sort is Sort.BOOL:
        return choose(term, ONE, ZERO)
    if term.sort is Sort.TEXT:
        raise ExpressionError("it does arithmetic on a string")
    return as_number(term.args[0]) if term.sort is Sort.ENUM else on_rows(term, as_number, choose)


def as_truth(term: Term) -> Term:
    if term.sort is Sort.BOOL:
        return term
    if term.sort is Sort.ENUM:
        return as_truth(term.args[0])
    if term.sort is Sort.MIXED:
        return on_rows(term, as_truth, either)
    return not_(equal(term, ZERO if term.sort is Sort.NUMBER else constant("")))


def equal(left: Term, right: Term) -> Term:
    if left is right:
        return constant(True)
    for one, other in ((left, right), (right, left)):
        if one.kind is TermKind.ITE and one.sort is not Sort.NUMBER:
            return on_rows(one, lambda row, other=other: equal(row, other), either)  # type: ignore[misc]
    for one, other in ((left, right), (right, left)):
        if one.sort is Sort.ENUM:
            if other.sort is Sort.ENUM:
                return equal(one.args[0], other.args[0])
            return or_(equal(one.args[0], other), equal(one.args[1], other))
    sorts = {left.sort, right.sort}
    if Sort.TEXT in sorts:
        return same_text(left, right) if len(sorts) == 1 else NO
    if sorts == {Sort.BOOL}:
        return either(left, right, not_(right))
    difference = subtract(as_number(left), as_number(right))
    return _as_ordering(difference) or is_zero(difference)


def _as_ordering(difference: Term) -> Term | None:
    """Rewrites an equation with a minimum or maximum as an inequality: `a == max(a, b)` is `b <= a`."""
    for part, size in difference.parts.items():
        if part.kind in (TermKind.MIN, TermKind.MAX) and len(part.args) <= _MAX_COMPARED_OPERANDS:
            rest = subtract(difference, scale(part, size))
            gaps = [add(rest, scale(operand, size)) for operand in part.args]
            if ZERO in gaps:
                sign = 1 if (part.kind is TermKind.MAX) == (size > 0) else -1
                return and_(*(at_most(scale(gap, sign), ZERO) for gap in gaps))
    return None
