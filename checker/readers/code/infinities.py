"""Follow the infinity from a float division by zero in C++ or NumPy. It is no failure if `min` or a test drops it."""

from collections.abc import Sequence
from dataclasses import replace

from checker.design.claims import Reading
from checker.terms.definedness import defined, own_undefinedness
from checker.terms.expr import FALSE, Expr, Op, all_of, any_of, apply, ite, literal, negate
from checker.terms.facts import bounds, is_integer
from checker.terms.walk import operands, postorder

_KEEP_INFINITY = frozenset({Op.NAMED, Op.TO_FLOAT, Op.FLOOR, Op.CEIL, Op.ADD, Op.SUB, Op.MUL, Op.DIV, Op.MAX, Op.ITE})


class Infinities:
    """Follows positive infinity only. Anything else that a division by zero gives stays a failure."""

    def __init__(self) -> None:
        self._quotients: dict[Expr, Expr] = {}
        self._known: dict[Expr, Expr] = {}
        self._integers: set[Expr] = set()
        self._is_dropped = False

    def note_quotient(self, node: Expr) -> None:
        dividend, divisor = node.args
        # A divisor that can be negative can also be -0.0.
        if own_undefinedness(node) and (bounds(divisor).low >= 0 or is_integer(divisor)):
            self._quotients[node] = all_of(defined(dividend), apply(Op.EQ, divisor, 0), apply(Op.GT, dividend, 0))

    def note_integer(self, node: Expr) -> None:
        """Record that the node is an integer, and so is never infinite."""
        self._integers.add(node)

    def in_minimum(self, values: Sequence[Expr]) -> list[Expr]:
        """The operands of a minimum, each with another in its place where it is infinite."""
        result = list(values)
        for place, value in enumerate(values if values[1:] else ()):
            if (infinite := self._where(value)) is not FALSE:
                self._is_dropped = True
                result[place] = ite(infinite, result[place - 1], value)
        return result

    def in_comparison(self, op: Op, left: Expr, right: Expr, test: Expr) -> Expr:
        """The test, with its answer where one side is infinite and the other is not."""
        for value, other, answers in ((left, right, (Op.GT, Op.GE, Op.NE)), (right, left, (Op.LT, Op.LE, Op.NE))):
            if (infinite := self._where(value)) is not FALSE:
                self._is_dropped = True
                test = ite(all_of(infinite, defined(other)), literal(op in answers), test)
        return test

    def excused(self, reading: Reading) -> Reading:
        """The reading without the failures whose infinity reaches nothing that is wanted."""
        if not self._is_dropped:
            return reading
        results = [part for claim in reading.claims.values() for part in (claim.value, claim.assigned)]
        is_unharmed = all_of(*map(defined, results), *(defined(it.condition) for it in reading.failures))
        failures = (
            replace(it, condition=all_of(it.condition, negate(all_of(self._quotients[it.culprit], is_unharmed))))
            if it.culprit in self._quotients
            else it
            for it in reading.failures
        )
        return replace(reading, failures=tuple(failures))

    def _where(self, value: Expr) -> Expr:
        """The condition that the value is infinite."""
        known = self._known

        def carriers(node: Expr) -> tuple[Expr, ...]:
            return operands(node) if node.op in _KEEP_INFINITY and node not in known else ()

        for node in postorder(value, children=carriers) if self._quotients else ():
            if node not in known:
                known[node] = FALSE if node in self._integers else self._own(node, [known[it] for it in carriers(node)])
        return known.get(value, FALSE)

    def _own(self, node: Expr, inner: list[Expr]) -> Expr:
        if node in self._quotients or all(it is FALSE for it in inner):
            return self._quotients.get(node, FALSE)
        if node.op is Op.ITE:
            return all_of(defined(node.args[0]), ite(node.args[0], inner[1], inner[2]))
        if len(inner) != 2:
            return inner[0] if len(inner) == 1 else FALSE

        def bears(place: int) -> Expr:
            other = node.args[place]
            if node.op in (Op.MUL, Op.DIV):
                return all_of(defined(other), apply(Op.GT, other, 0))
            return defined(other) if node.op is Op.SUB else any_of(inner[place], defined(other))

        from_right = FALSE if node.op in (Op.SUB, Op.DIV) else all_of(inner[1], bears(0))
        return any_of(all_of(inner[0], bears(1)), from_right)
