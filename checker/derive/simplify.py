"""Substitute and simplify as a person would: fold numbers, cancel, and leave the rest as it was written."""

from __future__ import annotations

from collections.abc import Callable, Mapping
from fractions import Fraction

from checker.derive.algebra import ARITHMETIC, MAX_POWER, Algebra, number_in
from checker.derive.comparisons import plain_comparison
from checker.prover.portfolio import surely
from checker.terms.domain import Number, Point
from checker.terms.evaluate import value_at
from checker.terms.expr import FALSE, TRUE, Expr, Op, all_of, any_of, apply, negate
from checker.terms.facts import Sort, bounds, constant_value, is_integer, same, simplified, sort_of
from checker.terms.idioms import ceilings, floored_divisions, plainer, recognised
from checker.terms.indices import FreeIndices
from checker.terms.walk import operands, postorder, rewrite, written_inputs

MAX_FOLDED_BITS = 4096
MAX_IDIOM_SIZE = 120
_PLUS_ONE = 2  # nodes
_ALGEBRA = ARITHMETIC | {Op.MEASURED, Op.BARE}


class Simplifier:
    """Results have the value of the original wherever `allowed` holds and the original has one.

    `keeps` says which named parts stay as names. `branches` gathers the conditions that are tests in the source.
    """

    def __init__(self, settings: Point, allowed: Expr, keeps: Callable[[Expr], bool], *, amounts: bool) -> None:
        self.algebra = Algebra()
        self.branches: set[Expr] = set()
        self._settings = settings
        self._allowed = allowed
        self._keeps = keeps
        self._amounts = amounts
        self._done: dict[Expr, Expr] = {}
        self._indices = FreeIndices()
        self._irrational: set[Expr] = set()

    def __call__(self, expr: Expr) -> Expr:
        for node in postorder(expr, children=self._operands):
            if node not in self._done:
                simple = self._simplify(node, [self._done[arg] for arg in self._operands(node)])
                self._done[node] = self._done[simple] = simple
        return self._done[expr]

    def replacing(self, expr: Expr, parts: Mapping[Expr, Expr]) -> Expr:
        """A simplified expression with some of its parts replaced, simplified again."""

        def keep_branch(node: Expr, copy: Expr) -> Expr:
            if node in self.branches:
                self.branches.add(self(copy))
            return copy

        return self(rewrite(expr, lambda node: node if node.op is Op.NAMED else parts.get(node), keep_branch))

    def keeping(self, name: str, simple: Expr) -> Expr:
        """A simplified expression under a name that stays."""
        node = self.algebra.node(Op.NAMED, simple, data=name)
        return self._done.setdefault(node, node)

    def size(self, simple: Expr) -> int:
        return self.algebra.sizes[simple]

    def _operands(self, node: Expr) -> tuple[Expr, ...]:
        if node in self._done:
            return ()
        return operands(node)

    def _simplify(self, node: Expr, args: list[Expr]) -> Expr:
        algebra = self.algebra
        if self._indices(node) and node.op not in _ALGEBRA:
            # The term of a sum has no range or normal form of its own.
            return args[0] if node.op.is_wrapper else algebra.node(node.op, *args, data=node.data)
        match node.op:
            case Op.LITERAL:
                return algebra.scalar(node.data)
            case Op.INPUT if node.data.name in self._settings:
                return algebra.scalar(self._settings[node.data.name])
            case Op.BRANCH:
                self.branches.add(self._truth(args[0]))
                return args[0]
            case Op.GUARD:
                return args[0]
            case Op.ENUM:
                return args[0] if args[0].op is Op.LITERAL and args[0] is args[1] else algebra.node(Op.ENUM, *args)
            case Op.NAMED if not self._keeps(node):
                return args[0]
            case Op.MEASURED | Op.BARE if not (self._amounts and self._shows_unit(node, args[0])):
                return self._scaled(args[0], node.data.scale if node.op is Op.MEASURED else 1 / node.data.scale)
            case Op.WRAP if node.data.low <= bounds(args[0]).low and bounds(args[0]).high <= node.data.high:
                return args[0]
            case Op.WRAP:
                # One that can happen is written out, as it would otherwise be invisible.
                return self(apply(Op.MOD, args[0] - node.data.low, 1 << node.data.bits) + node.data.low)
            case Op.TRUNC_DIV | Op.TRUNC_MOD if all(surely(apply(Op.GE, arg, 0), self._allowed) for arg in args):
                return self(next(floored_divisions(apply(node.op, *args))))
            case op if op.is_connective:
                args = [self._truth(arg) for arg in args]
            case Op.ITE:
                args[0] = self._truth(args[0])
        made = algebra.node(node.op, *args, data=node.data)
        if not args or node.op in (Op.NAMED, Op.MEASURED):
            return made
        if all(arg.op in (Op.LITERAL, Op.PI) or arg in self._irrational for arg in args):
            if folded := self._folded(value_at(made, {})):
                return folded
            self._irrational.add(made)
        if plain := plainer(made):
            return self(plain)
        return self._as_ceiling(self._reduced(made) or made)

    def _shows_unit(self, node: Expr, inner: Expr) -> bool:
        return node.op is Op.MEASURED and inner.op in (Op.LITERAL, Op.INPUT)

    def _truth(self, simple: Expr) -> Expr:
        return self(apply(Op.NE, simple, 0)) if sort_of(simple) is Sort.NUMBER else simple

    def _folded(self, value: object) -> Expr | None:
        if isinstance(value, int | Fraction) and max(abs(value.numerator), value.denominator) >> MAX_FOLDED_BITS:
            return None
        return self.algebra.scalar(value) if isinstance(value, int | Fraction | str) else None

    def _scaled(self, simple: Expr, scale: Number) -> Expr:
        if simple.op.is_extremum and scale != 1:
            return self.algebra.node(simple.op, *(self.algebra.add([(arg, scale)]) for arg in simple.args))
        return simple if scale == 1 else self.algebra.add([(simple, scale)])

    def _as_ceiling(self, node: Expr) -> Expr:
        # Of constants alone, `⌊a/b⌋ + 1` would pass for `⌈a/b⌉` at their present values.
        if self.size(node) > MAX_IDIOM_SIZE or self._indices(node) or not written_inputs(node):
            return node
        found = min((node, *map(self, recognised(node, [ceilings], same))), key=self.size)
        # `⌊(n - 1)/b⌋ + 1` spells a ceiling. `⌊(n + 3)/b⌋ + 1` only equals one, and would smooth to another slope.
        return node if node.op is Op.ADD and self.size(node) - self.size(found) <= _PLUS_ONE else found

    def _reduced(self, node: Expr) -> Expr | None:
        algebra, args = self.algebra, node.args
        match node.op:
            case op if op in ARITHMETIC:
                return algebra.arithmetic(op, args)
            case Op.POW if isinstance(power := number_in(args[1]), int) and abs(power) <= MAX_POWER:
                return algebra.multiply([(args[0], power)])
            case op if op.is_rounding and is_integer(args[0]) and not _divides_by_a_name(args[0]):
                return args[0]
            case Op.FLOOR | Op.CEIL if merged := self._merged_rounding(node):
                return merged
            case Op.TRUNC if bounds(args[0]).low >= 0:
                return self(apply(Op.FLOOR, args[0]))
            case Op.ABS if bounds(args[0]).low >= 0:
                return args[0]
            case Op.MIN | Op.MAX:
                return self._extreme(node)
            case Op.AND | Op.OR:
                parts = [part for arg in args for part in (arg.args if arg.op is node.op else [arg])]
                joined = all_of(*parts) if node.op is Op.AND else any_of(*parts)
                return algebra.node(joined.op, *joined.args, data=joined.data)
            case Op.NOT if args[0].op is Op.NOT:
                return args[0].args[0]
            case Op.NOT if args[0].op in (Op.AND, Op.OR):
                flipped = Op.OR if args[0].op is Op.AND else Op.AND
                return self(apply(flipped, *(apply(Op.NOT, part) for part in args[0].args)))
            case Op.ITE:
                return self._choice(*args)
            case Op.SUM:
                closed = simplified(node)
                return None if any(part.op in (Op.SUM, Op.ITE) for part in postorder(closed)) else self(closed)
        if node.op.is_comparison:
            return self._folded(constant_value(node)) or plain_comparison(node, algebra, self)
        return None

    def _merged_rounding(self, node: Expr) -> Expr | None:
        """`⌊⌊x⌋/n⌋` is `⌊x/n⌋` for a positive whole number n."""
        if node.args[0].op is not Op.DIV:
            return None
        top, bottom = node.args[0].args
        if top.op is node.op and is_integer(bottom) and bounds(bottom).low > 0:
            return self(apply(node.op, top.args[0] / bottom))
        return None

    def _extreme(self, node: Expr) -> Expr:
        """Without the arguments that never win."""
        parts = list(dict.fromkeys(it for arg in node.args for it in (arg.args if arg.op is node.op else [arg])))
        if len(parts) > MAX_POWER:
            return node
        for part in list(parts):
            pairs = [(part, other) if node.op is Op.MAX else (other, part) for other in parts if other is not part]
            if any(bounds(lower).high <= bounds(higher).low for lower, higher in pairs):
                parts.remove(part)
        return parts[0] if len(parts) == 1 else self.algebra.node(node.op, *parts)

    def _choice(self, condition: Expr, then: Expr, otherwise: Expr) -> Expr | None:
        if condition is TRUE or condition is FALSE or then is otherwise:
            return otherwise if condition is FALSE else then
        if then is TRUE or then is FALSE or otherwise is TRUE or otherwise is FALSE:
            return self._connective(condition, then, otherwise)
        if condition.op.is_ordering and set(condition.args) == {then, otherwise}:
            picks_smaller = (condition.op in (Op.LT, Op.LE)) == (condition.args[0] is then)
            return self(apply(Op.MIN if picks_smaller else Op.MAX, *condition.args))
        return None

    def _connective(self, condition: Expr, then: Expr, otherwise: Expr) -> Expr | None:
        if sort_of(then) is not Sort.BOOL or sort_of(otherwise) is not Sort.BOOL:
            return None
        if then.op is not Op.LITERAL:
            condition, then, otherwise = negate(condition), otherwise, then
        return self(any_of(condition, otherwise) if then is TRUE else all_of(negate(condition), otherwise))


def _divides_by_a_name(simple: Expr) -> bool:
    """Such a quotient may be whole only for the present value of a constant, so a reader still needs its rounding."""
    parts = postorder(simple, children=lambda it: it.args if it.op in _ALGEBRA else ())
    return any(it.op is Op.DIV and any(part.op is Op.NAMED for part in postorder(it.args[1])) for it in parts)
