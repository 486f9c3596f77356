"""Converts a normal form back to an expression that a person can read."""

from functools import reduce

from checker.terms.domain import Domain, Number, magnitude
from checker.terms.expr import PI, Expr, Op, Variable, apply, index, ite, literal
from checker.terms.normal import algebra
from checker.terms.normal.logic import is_clause, not_
from checker.terms.normal.polynomial import polynomial, ratio
from checker.terms.normal.term import ONE, Term, TermKind
from checker.terms.routine import loop_of
from checker.terms.walk import postorder

_DIRECT = {
    TermKind.MIN: Op.MIN,
    TermKind.MAX: Op.MAX,
    TermKind.POWER: Op.POW,
    TermKind.LOG: Op.LOG,
    TermKind.BIT_AND: Op.BIT_AND,
    TermKind.ENUM: Op.ENUM,
    TermKind.SAME_TEXT: Op.EQ,
}


def write_back(term: Term) -> Expr:
    return _Writer().write(term)


class _Writer:
    def __init__(self) -> None:
        self._done: dict[Term, Expr] = {}

    def write(self, term: Term) -> Expr:
        for node in postorder(term, children=lambda node: () if node in self._done else node.args):
            if node not in self._done:
                self._done[node] = self._node(node)
        return self._done[term]

    def _node(self, term: Term) -> Expr:
        kind, args = term.kind, [self._done[arg] for arg in term.args]
        if kind is TermKind.CONSTANT:
            return literal(term.data)
        if kind is TermKind.VARIABLE:
            steps = _input(term) - term.data.offset if term.data.offset else _input(term)
            return steps / term.data.scale if term.data.scale != 1 else steps
        if kind is TermKind.SUM or kind is TermKind.PRODUCT:
            return self._sum(algebra.entries(term))
        if kind is TermKind.FLOOR:
            return apply(Op.FLOOR, args[0] if term.args[1] is ONE else args[0] / args[1])
        if kind is TermKind.AT_MOST_ZERO or kind is TermKind.IS_ZERO:
            return self._comparison(Op.LE if kind is TermKind.AT_MOST_ZERO else Op.EQ, term.args[0])
        if kind is TermKind.AND:
            return apply(Op.AND, *map(self.write, _guards_first(term)))
        if kind is TermKind.NOT:
            if is_clause(term):
                return apply(Op.OR, *(self.write(not_(part)) for part in _guards_first(term.args[0])))
            inner = args[0]
            return apply(inner.op.negated, *inner.args) if inner.op in (Op.LE, Op.GE, Op.EQ) else apply(Op.NOT, inner)
        if kind is TermKind.FUNCTION:
            return apply(Op[term.data.upper()], *args) if args else PI
        if kind is TermKind.ROUNDED:
            return Expr(Op.ROUNDED, tuple(args), term.data)
        if kind is TermKind.LOOP:
            return loop_of(term.data, args)
        if kind is TermKind.SERIES:
            return apply(Op.SUM, args[0], args[1], 0, args[2] - 1)
        if kind is TermKind.ITE:
            return ite(*args[:3])  # type: ignore[arg-type]
        return args[0] if kind is TermKind.GROUP else apply(_DIRECT[kind], *args)

    def _comparison(self, op: Op, difference: Term) -> Expr:
        steps = [
            base.data.scale for part in difference.parts for base in part.factors if base.kind is TermKind.VARIABLE
        ]
        difference = algebra.scale(difference, max(steps, default=1))
        left = polynomial(0, {part: k for part, k in difference.parts.items() if k > 0})
        right = algebra.subtract(left, difference)
        if left.is_constant:
            return apply(Op.GE if op is Op.LE else op, self.write(right), self.write(left))
        return apply(op, self.write(left), self.write(right))

    def _sum(self, entries: list[tuple[Term, Number]]) -> Expr:
        (first, coefficient), *rest = sorted(
            entries, key=lambda entry: (entry[1] < 0, entry[0] is ONE, _names(entry[0]))
        )
        total = self._product(first, magnitude(coefficient))
        total = total if coefficient > 0 else -total
        for part, coefficient in rest:
            total = apply(Op.ADD if coefficient > 0 else Op.SUB, total, self._product(part, magnitude(coefficient)))
        return total

    def _product(self, part: Term, coefficient: Number) -> Expr:
        above: list[Expr] = []
        below: list[Expr] = []
        for base, exponent in sorted(part.factors.items(), key=lambda factor: _names(factor[0])):
            if base.kind is TermKind.VARIABLE and not base.data.offset:
                written = _input(base)
                coefficient = ratio(
                    coefficient,
                    ratio(base.data.scale, 1) ** exponent if exponent > 0 else ratio(1, base.data.scale**-exponent),
                )
            else:
                written = self.write(base)
            (above if exponent > 0 else below).append(
                written if abs(exponent) == 1 else apply(Op.POW, written, abs(exponent))
            )
        top = [literal(coefficient.numerator)] * (coefficient.numerator != 1 or not above) + above
        bottom = [literal(coefficient.denominator)] * (coefficient.denominator != 1) + below
        return reduce(Expr.__mul__, top) / reduce(Expr.__mul__, bottom) if bottom else reduce(Expr.__mul__, top)


def _guards_first(conjunction: Term) -> list[Term]:
    """Orders conditions so that one that may have no value comes after those that guard it."""
    return sorted(conjunction.args, key=lambda part: 0 if part.total else part.depth)


def _names(term: Term) -> list[str]:
    return sorted(each.data.name for each in term.variables)


def _input(term: Term) -> Expr:
    name, domain, step, offset, unread = term.data
    if name.startswith("#"):
        lap, letter = divmod(int(name[1:]), 6)
        return index(f"{'ijklmn'[letter]}{lap or ''}")
    if domain.is_range and not domain.is_real:
        low, high = (None if end is None else end * step + offset for end in (domain.low, domain.high))
        domain = Domain(low, high, step)
    return Expr(Op.UNKNOWN if unread else Op.INPUT, data=Variable(name, domain))
