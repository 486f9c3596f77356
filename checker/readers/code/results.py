"""Tell the paths on which a function declines its input from those on which it does its work.

A path declines if it returns a constant that no working path returns. A member that it leaves unassigned is no fault:

    if (rows > kMaxRows) return false;   // declines, so nobody reads `tiles_` after it
    tiles_ = CeilDiv(rows, 16);
    return true;
"""

from collections.abc import Callable
from functools import cache

from checker.prover.portfolio import find
from checker.prover.search import Effort
from checker.readers.code.executor import Executor
from checker.readers.code.values import NOTHING, Opaque, Primitive, Value, either, options
from checker.terms.domain import Scalar
from checker.terms.expr import FALSE, TRUE, Expr, Op, all_of, any_of, apply, literal, negate
from checker.terms.facts import Sort, constant_value, sort_of
from checker.terms.location import Location
from checker.terms.walk import postorder


class Results:
    """What a call returns, beside the paths on which it assigns a wanted value."""

    def __init__(self, run: Executor, result: Value, assigned: Expr) -> None:
        self._run, self._options, self._assigned = run, options(result), assigned
        self._is_reserved = cache(self._is_never_returned)

    def declining(self, *, is_read: bool) -> Expr:
        """The paths that decline. An object, such as a status, counts as a constant unless the value `is_read` from it.

        A result that cannot be read, such as an error code that is passed on, is not known to be a fault.
        """
        found = []
        for guard, value in self._options:
            if isinstance(value, Primitive):
                found.append(all_of(guard, _over_arms(value.expr, self._declines)))
            elif isinstance(value, Opaque) or ((value is NOTHING or not is_read) and not self._happens(guard)):
                found.append(guard)
        return any_of(*found)

    def unread_everywhere(self) -> Opaque | None:
        """The result, if no path's can be read."""
        (_, value), *others = self._options
        return value if isinstance(value, Opaque) and not others else None

    def _declines(self, arm: Expr) -> Expr:
        if self._run.unknowns.written(arm) and sort_of(arm) is not Sort.BOOL:
            return TRUE
        if sort_of(arm) is Sort.BOOL:
            true, false = (literal(self._is_reserved(truth, Sort.BOOL)) for truth in (True, False))
            return either(arm, true, false)
        constant = constant_value(arm)
        return literal(constant is not None and self._is_reserved(constant, sort_of(arm)))

    def _is_never_returned(self, constant: Scalar, sort: Sort) -> bool:
        def equals(arm: Expr) -> Expr:
            is_comparable = sort_of(arm) is sort and not self._run.unknowns.written(arm)
            return apply(Op.EQ, arm, constant) if is_comparable else FALSE

        terms = ((guard, value.expr) for guard, value in self._options if isinstance(value, Primitive))
        return not self._happens(any_of(*(all_of(guard, _over_arms(expr, equals)) for guard, expr in terms)))

    def _happens(self, condition: Expr) -> bool:
        """Whether the condition is seen to hold on a path that assigns the value."""
        return find(all_of(self._run.survived, self._assigned, condition), Effort.HUNT).refuted


def passed_on(run: Executor, value: Value, at: Location) -> Value:
    """An input that one path returns untouched has no line. This gives it that of the `return`, for findings."""
    if isinstance(value, Primitive) and value.expr.op is Op.INPUT and run.path is not TRUE:
        return value.with_expr(Expr(Op.GUARD, (value.expr, TRUE), at=at))
    return value


def _over_arms(value: Expr, test: Callable[[Expr], Expr]) -> Expr:
    """Where the test holds of the arm that the value's choices come to."""

    def arms(node: Expr) -> tuple[Expr, ...]:
        return node.args[1:] if node.op is Op.ITE else node.args[:1] if node.op in (Op.NAMED, Op.WRAP) else ()

    held: dict[Expr, Expr] = {}
    for node in postorder(value, children=arms):
        inner = [held[arm] for arm in arms(node)]
        held[node] = either(negate(negate(node.args[0])), *inner) if node.op is Op.ITE else (inner or [test(node)])[0]
    return held[value]
