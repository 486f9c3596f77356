"""Computes the exact value of an expression at a point.

It works on the expression as written and shares no rewriting with the normal form. That makes it an independent check
of each counterexample that the prover finds.
"""

from __future__ import annotations

from collections.abc import Generator, Mapping

from checker.terms import values as exact
from checker.terms.domain import Scalar
from checker.terms.expr import Expr, ExpressionError, Op
from checker.terms.operations import operation
from checker.terms.routine import UNDECIDED, compiled_loop
from checker.terms.values import Evaluated, NoValue, Real, Undecidable, real, truth
from checker.terms.work import spend

MAX_SUM_TERMS = 20_000
_MAX_NESTED_TERMS = 200_000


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
                spend(3)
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
        if op is Op.LOOP:
            part, arguments = compiled_loop(node)
            return part.routine(*map(self._argument, arguments)).get(part.which)  # type: ignore[no-any-return]
        operands = []
        for arg in args:
            operands.append((yield arg))
        return self._apply(node, operands)

    def _argument(self, expr: Expr) -> object:
        """A loop need not read all of its arguments, so one with no value is no fault yet."""
        try:
            return self(expr)
        except Undecidable:
            return UNDECIDED
        except NoValue:
            return None

    def _apply(self, node: Expr, operands: list[Evaluated]) -> Evaluated:
        op = node.op
        if operands or op is Op.PI:
            return operation(op, node.data)(*operands)
        if op is Op.LITERAL:
            return node.data  # type: ignore[no-any-return]
        if op is Op.INDEX:
            if node.data not in self._indices:
                raise Undecidable("a sum's term has no value on its own")
            return self._indices[node.data]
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
