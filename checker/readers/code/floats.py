"""Track floating-point rounding while code is read. Floats count as real numbers until one reaches a decision.

A front end marks each float operation with its `Precision`, which changes nothing about its value. For a decision, such
as a floor or a comparison, it asks `Floats.held` for the operands. Where rounding cannot matter they come back as they
are. Otherwise `n * 1.1` becomes `ROUNDED(n * ROUNDED(1.1)) if ROUNDS else n * 1.1`, so whatever the executor concludes
holds both ways. `Floats.concluded` then gives one reading for each value of `ROUNDS`, with no marks left.
"""

from __future__ import annotations

from collections.abc import Callable, Collection
from contextlib import suppress
from dataclasses import replace
from typing import NamedTuple

from checker.design.claims import Reading
from checker.readers.code.infinities import Infinities
from checker.terms.domain import BOOLEANS
from checker.terms.error_bounds import ErrorBounds
from checker.terms.expr import Expr, ExpressionError, Op, apply, ite, literal, negate, variable
from checker.terms.facts import bounds, is_integer, same
from checker.terms.floats import DOUBLE, Accuracy, Precision
from checker.terms.location import Location
from checker.terms.walk import operands, postorder, rewrite

ROUNDS = variable("?rounds", BOOLEANS)

_EXACT_ON_FLOATS = frozenset({Op.NAMED, Op.GUARD, Op.ITE, Op.MIN, Op.MAX, Op.ABS, Op.NEG})
_ARITHMETIC = frozenset({Op.ADD, Op.SUB, Op.MUL, Op.DIV, Op.POW, Op.SUM})


class Mark(NamedTuple):
    """The `data` of a float operation. Python divides two integers `whole`, with no conversion before it.

    `steps` has the operations behind a known value that is written as a literal.
    """

    precision: Precision
    whole: bool = False
    steps: Expr | None = None


class _Sources(NamedTuple):
    """What a value is computed from."""

    inputs: bool
    reals: bool
    marks: bool


class Floats:
    def __init__(self, assume: Callable[[Location, str], None]) -> None:
        self._assume = assume
        self._bounds = ErrorBounds()
        self._explicit: dict[Expr, Expr] = {}
        self._sources: dict[Expr, _Sources] = {}
        self.infinities = Infinities()
        self._is_used = False

    def marked(self, node: Expr, precision: Precision = DOUBLE, *, whole: bool = False) -> Expr:
        """Mark a node that was just made as an operation whose result is rounded."""
        self._is_used = True
        node.data = Mark(precision, whole)
        return node

    def converted(self, value: Expr, precision: Precision, at: Location | None) -> Expr:
        """The value, as one that is converted to a float."""
        with suppress(ExpressionError):
            is_whole = not self._sources_of(value).marks and is_integer(value)
            if is_whole and abs(bounds(value)).high <= 1 << precision.digits:
                return value
        return self.marked(apply(Op.TO_FLOAT, value, at=at), precision)

    def abridged(self, steps: Expr, value: Expr) -> Expr:
        """The real value of a known float. Its steps come back only where a decision depends on their rounding."""
        node = apply(Op.TO_FLOAT, value, at=steps.at)
        node.data = Mark(precision_of(list(postorder(steps))) or DOUBLE, steps=steps)
        self._is_used = True
        return node

    def accumulated(self, total: Expr, parts: Collection[Expr], precision: Precision, *additions: Expr) -> Expr:
        """A closed form over those parts, as the result of a loop's many roundings.

        `additions` are the start, step and count, if the loop does nothing to the value but add the step.
        """
        many = precision.with_accuracy(Accuracy.UNKNOWN)

        def kept(node: Expr) -> Expr | None:
            return node if node in parts else self.marked(node, many) if node.op is Op.SUM else None

        inner = rewrite(total, kept, lambda _, copy: self.marked(copy, many) if copy.op in _ARITHMETIC else copy)
        return self.marked(apply(Op.TO_FLOAT, inner, *additions, at=total.at), many)

    def held(self, decision: Op | Callable[..., Expr], *values: Expr) -> tuple[Expr, ...]:
        """The operands to put into a decision, which is its operator or a function that makes its node."""
        if any(self._sources_of(value).reals for value in values):
            return values
        floats = tuple(map(self._as_float, values))
        if floats == values:
            return values
        node = Expr(decision, floats) if isinstance(decision, Op) else decision(*floats)
        safety = self._bounds.safety(node)
        with suppress(ExpressionError):
            if safety.everywhere or same(node, safety.exact):
                return values
        self._is_used = True
        return tuple(it if it is value else ite(ROUNDS, it, value) for it, value in zip(floats, values, strict=True))

    def as_held(self, value: Expr) -> Expr:
        """The value for decisions that are made elsewhere, as by a formula under `given`."""
        if self._sources_of(value).reals or (held := self._as_float(value)) is value:
            return value
        self._is_used = True
        return ite(ROUNDS, held, value)

    def comparison(self, op: Op, left: Expr, right: Expr, at: Location, *, of_floats: bool) -> Expr:
        """A comparison with a float on one side, or on both."""
        is_real = self.takes_as_real(left, right, at, of_floats=of_floats)
        return apply(op, *(left, right) if is_real else self.held(op, left, right), at=at)

    def takes_as_real(self, left: Expr, right: Expr, at: Location, *, of_floats: bool) -> bool:
        """Whether a comparison is taken as one of real numbers, which is then listed as an assumption."""
        is_real = of_floats and self._sources_of(left).inputs and self._sources_of(right).inputs
        if is_real:
            self._assume(at, "two floats that depend on inputs compare as real numbers do")
        return is_real

    def stands_for(self, symbol: Expr, *values: Expr) -> None:
        """Note that a symbol for a loop's variable depends on inputs if the values that it takes do."""
        sources = [self._sources_of(value) for value in values]
        self._sources[symbol] = _Sources(any(it.inputs for it in sources), any(it.reals for it in sources), False)

    def is_computed(self, value: Expr) -> bool:
        """Whether the value is the result of float operations."""
        return self._sources_of(value).marks

    def remainder(self, node: Expr, precision: Precision = DOUBLE) -> Expr:
        """`%` or `fmod`. How often the divisor goes in is a decision, and what is left stays a float."""
        marked, whole_part = self.marked(node, precision), Op.FLOOR if node.op is Op.MOD else Op.TRUNC
        held = self.held(lambda a, b: apply(whole_part, a / b), *node.args)
        if held == node.args:
            return marked
        count = apply(whole_part, held[0] / held[1], at=node.at)
        return ite(ROUNDS, apply(Op.SUB, node.args[0], node.args[1] * count, at=node.at), marked)

    def is_exact(self, value: Expr) -> bool:
        """Whether the float is its real value, or is taken to be."""
        return self._sources_of(value).reals or self._bounds.estimate(self._as_float(value)).is_exact

    def concluded(self, reading: Reading) -> Reading:
        """The reading as the checks take it."""
        if not self._is_used:
            return reading
        reading = self.infinities.excused(reading)
        return replace(_in_both_arithmetics(reading), as_computed=reading.values)

    def adopted(self, value: Expr) -> Expr:
        """A value that an earlier reading computed, with its marks."""
        self._is_used = True
        return value

    def _sources_of(self, expr: Expr) -> _Sources:
        known = self._sources
        for node in postorder(expr, children=lambda it: () if it in known else operands(it)):
            if node not in known:
                inner = [known[arg] for arg in operands(node)]
                is_input = node.op is Op.INPUT and node.data != ROUNDS.data
                known[node] = _Sources(
                    is_input or any(it.inputs for it in inner),
                    (is_input and node.data.domain.is_real) or any(it.reals for it in inner),
                    isinstance(node.data, Mark) or (_passes_floats(node) and any(it.marks for it in inner)),
                )
        return known[expr]

    def _as_float(self, expr: Expr) -> Expr:
        """The value that the machine has, with each rounding written out."""
        done = self._explicit
        for node in postorder(expr, children=lambda it: () if it in done else self._float_operands(it)):
            if node not in done:
                done[node] = self._written_out(node)
        return done[expr]

    def _float_operands(self, node: Expr) -> tuple[Expr, ...]:
        if isinstance(node.data, Mark):
            return (node.data.steps,) if node.data.steps else node.args[:1] if node.op is Op.SUM else node.args
        if not self._sources_of(node).marks and _is_whole(node):
            return ()
        if node.op is Op.ITE:
            return node.args[2:] if node.args[0] is ROUNDS else node.args[1:]
        if node.op in _EXACT_ON_FLOATS:
            return operands(node)
        return node.args if self._sources_of(node).marks and not _is_whole(node) else ()

    def _written_out(self, node: Expr) -> Expr:
        inner = {arg: self._explicit[arg] for arg in self._float_operands(node)}
        if not inner:
            # A literal or a value of the rule file arrives as the nearest double. A stand-in is a float already.
            return node if node.op in (Op.UNKNOWN, Op.LOOP) or _is_whole(node) else _rounded(node, DOUBLE)
        args = tuple(inner.get(arg, arg) for arg in node.args)
        if node.op is Op.ITE and node.args[0] is ROUNDS:
            return args[2]
        if not isinstance(node.data, Mark):
            copy = node.with_args(args)
            return copy if node.op in _EXACT_ON_FLOATS else _rounded(copy, DOUBLE.with_accuracy(Accuracy.UNKNOWN))
        if node.data.steps:
            return inner[node.data.steps]
        precision, at = node.data.precision, node.at
        if node.op is Op.TO_FLOAT:
            is_literal = node.args[0].op is Op.LITERAL and not args[1:]
            return _rounded(node.args[0], precision) if is_literal else Expr(Op.ROUNDED, args, precision, at)
        if node.op is not Op.SUM and not node.data.whole:
            width = Precision(max(precision.digits, DOUBLE.digits))
            args = tuple(arg if self._is_float(arg, width) else _rounded(arg, width) for arg in args)
        if at and (precision.accuracy is Accuracy.LIBRARY or node.op is Op.LOG):
            self._assume(at, "the maths library is less than one unit in the last place off")
        if node.op is Op.LOG and args[1:] and precision.accuracy is Accuracy.NEAREST:
            # Python's `log(x, base)` divides two natural logarithms.
            library = precision.with_accuracy(Accuracy.LIBRARY)
            logarithms = (_rounded(apply(Op.LOG, arg, at=at), library, at) for arg in args)
            return _rounded(apply(Op.DIV, *logarithms, at=at), precision, at)
        return _rounded(Expr(node.op, args, None, at), precision, at)

    def _is_float(self, value: Expr, precision: Precision) -> bool:
        """Only an integer still has to be converted."""
        if value.op is Op.ROUNDED or not _is_whole(value):
            return True
        return self._bounds.estimate(value).is_float(precision.digits)


def _passes_floats(node: Expr) -> bool:
    """A loop's result is marked by itself."""
    return not node.op.is_decision and node.op is not Op.LOOP


def _rounded(value: Expr, precision: Precision, at: Location | None = None) -> Expr:
    return Expr(Op.ROUNDED, (value,), precision, at)


def _is_whole(value: Expr) -> bool:
    try:
        return is_integer(value)
    except ExpressionError:
        # It reads the index of a sum.
        nodes = postorder(value, children=lambda it: () if it.op.is_decision else operands(it))
        return not any(it.op is Op.DIV or (not it.args and it.op is not Op.INDEX and not _is_whole(it)) for it in nodes)


def as_real(operand: Expr) -> Expr:
    """The operand as it was before `Floats.held`."""
    return operand.args[2] if operand.op is Op.ITE and operand.args[0] is ROUNDS else operand


def precision_of(nodes: Collection[Expr]) -> Precision | None:
    """That of the coarsest float operation among them."""
    return min((node.data.precision for node in nodes if isinstance(node.data, Mark)), default=None)


def _in_both_arithmetics(reading: Reading) -> Reading:
    """The reading in exact arithmetic. Its `ieee` is the reading in floats, if a decision may differ there."""
    unmarked: dict[Expr, Expr] = {}
    switches: list[Expr] = []

    def without_mark(node: Expr, copy: Expr) -> Expr:
        if node.op is Op.INPUT and node.data == ROUNDS.data:
            switches.append(node)
        if not isinstance(node.data, Mark):
            return copy
        return copy.args[0] if node.op is Op.TO_FLOAT else Expr(copy.op, copy.args, None, copy.at)

    def folded(node: Expr, copy: Expr) -> Expr:
        if copy is not node and node.op is Op.ITE:
            return ite(copy.args[0], copy.args[1], copy.args[2], node.at)
        return negate(copy.args[0]) if copy is not node and node.op is Op.NOT else copy

    def setting(rounds: bool) -> Reading:
        done = dict.fromkeys(switches, literal(rounds))
        return plain.rewritten(lambda expr: rewrite(expr, finish=folded, done=done))

    plain = reading.rewritten(lambda expr: rewrite(expr, finish=without_mark, done=unmarked))
    return replace(setting(False), ieee=setting(True)) if switches else plain
