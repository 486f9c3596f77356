"""Solves a condition for one input by undoing the operations around it, one at a time.

For example, `ceil(x / a) <= b` becomes `x / a <= b` and then `x <= a·b`, for a positive `a` and a whole number `b`.
"""

from __future__ import annotations

from checker.derive.algebra import number_in
from checker.derive.simplify import Simplifier
from checker.prover.portfolio import surely
from checker.terms.expr import Expr, Op, all_of, any_of, apply
from checker.terms.facts import Sort, is_integer, sort_of
from checker.terms.printing.text import show
from checker.terms.walk import postorder

MAX_MOVES = 150


class CannotIsolate(Exception):
    """The input cannot be isolated. The message is a clause that says why."""


class Isolator:
    """Each move keeps the meaning where `given` holds. The caller still has the prover confirm the result."""

    def __init__(self, simplify: Simplifier, name: str, given: Expr) -> None:
        self._simplify = simplify
        self._name = name
        self._given = given
        self._moves = 0

    def __call__(self, condition: Expr) -> Expr:
        self._moves += 1
        if self._moves > MAX_MOVES:
            raise CannotIsolate("the condition has too many cases")
        condition = self._simplify(condition)
        if not self._has(condition) or condition.op is Op.INPUT:
            return condition
        if condition.op.is_connective:
            return apply(condition.op, *map(self, condition.args))
        if condition.op is Op.ITE:
            return self._either(*condition.args)
        if not condition.op.is_comparison:
            raise CannotIsolate(f"{show(condition)} is not a comparison")
        left, right = condition.args
        if sort_of(left) is not Sort.NUMBER:
            return condition if left.op is Op.INPUT else self._by_cases(condition)
        if (linear := self._linear(self._simplify(left - right))) is None:
            return self._by_cases(condition)
        core, slope, limit = linear
        op = condition.op if self._sign(slope) > 0 else condition.op.mirrored
        return self._undo(core, op, limit)

    def _has(self, expr: Expr) -> bool:
        return any(node.op is Op.INPUT and node.data.name == self._name for node in postorder(expr))

    def _sign(self, expr: Expr) -> int:
        for sign, op in ((1, Op.GT), (-1, Op.LT)):
            if surely(apply(op, expr, 0), self._given):
                return sign
        raise CannotIsolate(f"{show(self._simplify(expr))} may be zero or change its sign; set more inputs")

    def _linear(self, expr: Expr) -> tuple[Expr, Expr, Expr] | None:
        """As `slope·(core - limit)`, where only the core holds the unknown. SymPy collects the terms."""
        import sympy

        from checker.derive.symbolic import Atoms, NoAnswer, bounded, factorings

        atoms = Atoms(self._simplify)

        def work() -> tuple[Expr, Expr, Expr] | None:
            form = atoms.form(expr)
            varying = atoms.symbols_of(self._has)
            # A sum under a square or a line is one core, so powers stay as they are.
            form = form.replace(lambda it: it.is_Pow and it.has(*varying), lambda it: atoms.symbol(atoms.expr(it)))
            varying = atoms.symbols_of(self._has)
            slopes = sympy.expand_mul(form).as_coefficients_dict(*varying)
            offset = slopes.pop(sympy.S.One, sympy.S.Zero)
            if len(slopes) != 1:
                return None
            ((core, slope),) = slopes.items()
            return atoms.expr(core), atoms.shortest(*factorings(slope)), atoms.shortest(*factorings(-offset / slope))

        try:
            return bounded(work)
        except NoAnswer as reason:
            raise CannotIsolate(str(reason)) from None

    def _either(self, test: Expr, then: Expr, otherwise: Expr) -> Expr:
        return any_of(all_of(self(test), self(then)), all_of(self(apply(Op.NOT, test)), self(otherwise)))

    def _by_cases(self, condition: Expr) -> Expr:
        choices = [it for it in postorder(condition) if (it.op.is_extremum or it.op is Op.ITE) and self._has(it)]
        if not choices:
            raise CannotIsolate(f"{self._name} stands in several places of {show(condition)}; set the other inputs")
        choice = choices[-1]
        first, *rest = choice.args
        if choice.op is not Op.ITE:
            others = apply(choice.op, *rest) if len(rest) > 1 else rest[0]
            first, rest = apply(Op.GE if choice.op is Op.MAX else Op.LE, first, others), [first, others]
        return self._either(first, *(self._simplify.replacing(condition, {choice: arm}) for arm in rest))

    def _undo(self, core: Expr, op: Op, limit: Expr) -> Expr:
        """Solves `core op limit` for the unknown, by undoing the outermost operation of `core`."""
        if core.op is Op.INPUT or core.op is Op.MEASURED:
            return self._bound(core, op, limit)
        if op.is_equality:
            low, high = (Op.GE, Op.LE) if op is Op.EQ else (Op.LT, Op.GT)
            return (all_of if op is Op.EQ else any_of)(self._undo(core, low, limit), self._undo(core, high, limit))
        below = op in (Op.LT, Op.LE)
        match core.op, core.args:
            case Op.FLOOR, [inner]:
                first_above = apply(Op.FLOOR, limit) + 1 if op in (Op.LE, Op.GT) else apply(Op.CEIL, limit)
                return self(apply(Op.LT if below else Op.GE, inner, first_above))
            case Op.CEIL, [inner]:
                last_below = apply(Op.FLOOR, limit) if op in (Op.LE, Op.GT) else apply(Op.CEIL, limit) - 1
                return self(apply(Op.LE if below else Op.GT, inner, last_below))
            case Op.ALIGN_UP | Op.ALIGN_DOWN, [inner, step] if not self._has(step):
                return self(
                    apply(op, apply(Op.CEIL if core.op is Op.ALIGN_UP else Op.FLOOR, inner / step) * step, limit)
                )
            case Op.MIN | Op.MAX, args:
                return (all_of if below == (core.op is Op.MAX) else any_of)(
                    *(self(apply(op, it, limit)) for it in args)
                )
            case Op.ABS, [inner]:
                return self._undo(apply(Op.MAX, inner, -inner), op, limit)
            case Op.DIV, [top, bottom]:
                return self(apply(op if self._sign(bottom) > 0 else op.mirrored, top, limit * bottom))
        return self._undo_rising(core, op, limit) or self._by_cases(self._simplify(apply(op, core, limit)))

    def _undo_rising(self, core: Expr, op: Op, limit: Expr) -> Expr | None:
        match core.op, core.args:
            case Op.LOG2, [inner]:
                return self(apply(op, inner, apply(Op.POW, 2, limit)))
            case Op.LOG, [inner]:
                return self(apply(op, inner, apply(Op.EXP, limit)))
            case Op.EXP, [inner] if self._sign(limit) > 0:
                return self(apply(op, inner, apply(Op.LOG, limit)))
            case Op.SQRT, [inner] if self._sign(limit) > 0:
                return self(apply(op, inner, apply(Op.POW, limit, 2)))
            case Op.POW, [base, inner] if number_in(base) == 2 and self._sign(limit) > 0:
                return self(apply(op, inner, apply(Op.LOG2, limit)))
            case Op.POW, [inner, power] if number_in(power) == 2 and self._sign(limit) > 0:
                return self(apply(op, apply(Op.ABS, inner), apply(Op.SQRT, limit)))
        return None

    def _bound(self, unknown: Expr, op: Op, limit: Expr) -> Expr:
        if is_integer(unknown) and not op.is_equality:
            whole = apply(Op.FLOOR if op in (Op.LE, Op.GT) else Op.CEIL, limit)
            limit = whole + {Op.LT: -1, Op.GT: 1}.get(op, 0)
            op = Op.LE if op in (Op.LT, Op.LE) else Op.GE
        return apply(op, unknown, limit)
