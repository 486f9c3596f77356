"""Computes the exact value of an expression at a point.

It works on the expression as written and shares no rewriting with the normal form. That makes it an independent check
of each counterexample that the prover finds.
"""

from __future__ import annotations

import operator
from collections.abc import Callable, Generator, Mapping
from fractions import Fraction

from checker.terms import values as exact
from checker.terms.domain import Scalar
from checker.terms.expr import Expr, ExpressionError, Op
from checker.terms.floats import rounded
from checker.terms.interval import enclose
from checker.terms.values import Evaluated, Member, NoValue, Real, Undecidable, real, truth, whole

MAX_SUM_TERMS = 20_000
_MAX_NESTED_TERMS = 200_000


def _ceil(value: Real) -> int:
    return -exact.floor(-value)


def _trunc(value: Real) -> int:
    return _ceil(value) if exact.at_most_zero(value) else exact.floor(value)


def _round(value: Real) -> int:
    return round(value) if isinstance(value, (int, Fraction)) else exact.floor(value + Fraction(1, 2))


def _two_to(count: Real) -> Real:
    if whole(count) < 0:
        raise NoValue("a negative shift")
    return exact.power(2, count)


_ARITHMETIC: dict[Op, Callable[..., Real]] = {
    Op.ADD: operator.add,
    Op.SUB: operator.sub,
    Op.MUL: operator.mul,
    Op.DIV: exact.divide,
    Op.NEG: operator.neg,
    Op.POW: exact.power,
    Op.FLOOR_DIV: exact.floor_divide,
    Op.MOD: lambda a, b: a - b * exact.floor_divide(a, b),
    Op.TRUNC_DIV: lambda a, b: _trunc(exact.divide(a, b)),
    Op.TRUNC_MOD: lambda a, b: a - b * _trunc(exact.divide(a, b)),
    Op.FLOOR: exact.floor,
    Op.CEIL: _ceil,
    Op.TRUNC: _trunc,
    Op.ROUND: _round,
    Op.ALIGN_UP: lambda x, a: -exact.floor_divide(-x, a) * a,
    Op.ALIGN_DOWN: lambda x, a: exact.floor_divide(x, a) * a,
    Op.MIN: exact.minimum,
    Op.MAX: exact.maximum,
    Op.ABS: abs,
    Op.SQRT: lambda x: exact.power(x, Fraction(1, 2)),
    Op.LOG: exact.logarithm,
    Op.LOG2: lambda x: exact.logarithm(x, 2),
    Op.EXP: lambda x: exact.elementary("exp", x),
    Op.SIN: lambda x: exact.elementary("sin", x),
    Op.COS: lambda x: exact.elementary("cos", x),
    Op.PI: lambda: enclose("pi"),
    Op.BIT_AND: lambda a, b: whole(a) & whole(b),
    Op.BIT_OR: lambda a, b: whole(a) | whole(b),
    Op.BIT_XOR: lambda a, b: whole(a) ^ whole(b),
    Op.SHIFT_LEFT: lambda a, count: a * _two_to(count),
    Op.SHIFT_RIGHT: lambda a, count: exact.floor_divide(a, _two_to(count)),
}

_TESTS: dict[Op, Callable[..., bool]] = {
    Op.LE: lambda a, b: exact.at_most_zero(real(a) - real(b)),
    Op.GE: lambda a, b: exact.at_most_zero(real(b) - real(a)),
    Op.LT: lambda a, b: not exact.at_most_zero(real(b) - real(a)),
    Op.GT: lambda a, b: not exact.at_most_zero(real(a) - real(b)),
    Op.EQ: exact.equal,
    Op.NE: lambda a, b: not exact.equal(a, b),
    Op.NOT: lambda a: not truth(a),
}

# Yields each operand that it needs, and is sent that operand's value.
_Steps = Generator[Expr, Evaluated, Evaluated]


class Evaluator:
    """Evaluates at one point, each node once."""

    def __init__(
        self, point: Mapping[str, Scalar], indices: Mapping[str, Real] | None = None, iterations: int = 1
    ) -> None:
        """Inside sums, `iterations` is how many times the enclosing sums evaluate their term."""
        self._iterations = iterations
        self._point = point
        self._indices = indices or {}
        self._known: dict[Expr, Evaluated] = {}

    def __call__(self, expr: Expr) -> Evaluated:
        known = self._known
        if expr in known:
            return known[expr]
        stack = [(expr, self._steps(expr))]
        answer: Evaluated | None = None
        while stack:
            node, steps = stack[-1]
            try:
                needed = next(steps) if answer is None else steps.send(answer)
            except StopIteration as finished:
                answer = known[node] = finished.value
                stack.pop()
                continue
            answer = needed.data if needed.op is Op.LITERAL else known.get(needed)
            if answer is None:
                stack.append((needed, self._steps(needed)))
        return known[expr]

    def get(self, expr: Expr) -> Evaluated | None:
        """The value, or None if there is none."""
        try:
            return self(expr)
        except NoValue:
            return None

    def _steps(self, node: Expr) -> _Steps:
        op, args = node.op, node.args
        if op.is_wrapper and op is not Op.GUARD:
            return (yield args[0])
        if op is Op.ITE:
            return (yield args[1] if truth((yield args[0])) else args[2])
        if op is Op.GUARD:
            if not truth((yield args[1])):
                raise NoValue("it has no value here")
            return (yield args[0])
        if op is Op.AND or op is Op.OR:
            for arg in args:
                if truth((yield arg)) == (op is Op.OR):
                    return op is Op.OR
            return op is Op.AND
        if op is Op.SUM:
            return self._sum(node, real((yield args[2])), real((yield args[3])))
        operands = []
        for arg in args:
            operands.append((yield arg))
        return self._apply(node, operands)

    def _apply(self, node: Expr, operands: list[Evaluated]) -> Evaluated:
        op = node.op
        if op in _ARITHMETIC:
            return exact.settled(_ARITHMETIC[op](*map(real, operands)))
        if op in _TESTS:
            return _TESTS[op](*operands)
        if op is Op.LITERAL:
            return node.data  # type: ignore[no-any-return]
        if op is Op.INDEX:
            if node.data not in self._indices:
                raise Undecidable("a sum's term has no value on its own")
            return self._indices[node.data]
        if op is Op.ENUM:
            value, name = operands
            return Member(value if isinstance(value, str) else whole(real(value)), str(name))
        if op is Op.MEASURED:
            return exact.settled(real(operands[0]) * node.data.scale)
        if op is Op.BARE:
            return exact.divide(real(operands[0]), node.data.scale)
        if op is Op.ROUNDED:
            return rounded(node.data, *map(real, operands))
        if op is Op.WRAP:
            return int((whole(real(operands[0])) - node.data.low) % (1 << node.data.bits) + node.data.low)
        name = node.data if op is Op.REF else node.data.name
        if name not in self._point:
            raise Undecidable(f"{name} is not set")
        return self._point[name]

    def _sum(self, node: Expr, first: Real, last: Real) -> Real:
        count = exact.floor(last - first) + 1
        if count > MAX_SUM_TERMS or count * self._iterations > _MAX_NESTED_TERMS:
            raise Undecidable("the sum is too long")
        total: Real = 0
        for offset in range(count):
            indices = {**self._indices, node.args[1].data: first + offset}
            total += real(Evaluator(self._point, indices, count * self._iterations)(node.args[0]))
        return exact.settled(total)


def evaluate(expr: Expr, point: Mapping[str, Scalar]) -> Evaluated:
    try:
        return Evaluator(point)(expr)
    except Undecidable:
        # Algebra settles some of what enclosures cannot, such as cos(pi), and sums of a million terms.
        from checker.terms.definedness import defined
        from checker.terms.facts import constant_value
        from checker.terms.walk import substitute

        fixed = substitute(expr, point)
        try:
            value = constant_value(fixed) if constant_value(defined(fixed)) else None
        except ExpressionError:
            value = None
        if value is None:
            raise
        return value


def value_at(expr: Expr, point: Mapping[str, Scalar]) -> Evaluated | None:
    try:
        return evaluate(expr, point)
    except NoValue:
        return None
