"""Finds the leading term of a formula with no choices, as one input grows without bound.

A rounding of something that grows is that thing plus a bounded error: `⌈x/16⌉` is `x/16 + θ`. The error seldom reaches
the leading term. Where it does, the term swings, and keeps the rounding: `2^⌈log2(x)⌉` is between x and 2·x.
"""

from __future__ import annotations

from typing import Any, NamedTuple

import sympy

from checker.derive.questions.smoothing import is_rounded, unrounded
from checker.derive.simplify import Simplifier
from checker.derive.symbolic import Atoms, NoAnswer, bounded, factorings
from checker.prover.portfolio import is_unsat, surely
from checker.terms.expr import FALSE, TRUE, Expr, Op, all_of, any_of, apply, ite, literal
from checker.terms.walk import postorder, rewrite

MAX_TIES = 3  # terms that are looked at, for the inputs at which those before them cancel
_NO_LIMIT = (sympy.oo, -sympy.oo, sympy.zoo, sympy.nan, sympy.Limit, sympy.AccumBounds)


class LeadingTerm(NamedTuple):
    """`coefficient·order`, where `order` has only the input. The coefficient of a term that `swings` has it too."""

    whole: Expr
    coefficient: Expr
    order: Expr
    swings: bool


class Asymptotics:
    def __init__(self, simplify: Simplifier, unknown: Expr) -> None:
        self._simplify = simplify
        self._unknown = unknown
        self.atoms = Atoms(simplify, [unknown])
        self._x = sympy.Symbol("x", positive=True)
        self._forms: dict[Expr, Any] = {}
        # Each bounded symbol, and what it stands for.
        self._errors: dict[Any, Any] = {}

    def term(self, settled: Expr) -> LeadingTerm:
        def work() -> LeadingTerm:
            coefficient, order = self._leading(self._form(settled))
            swings = coefficient.has(*self._errors)
            whole = self._restored(coefficient * order) if swings else coefficient * order
            whole_expr = min(map(self._expr, factorings(whole)), key=self._simplify.size)
            order_expr = self._expr(order / sympy.log(2) ** _logarithms(order, whole_expr))
            return LeadingTerm(whole_expr, self._simplify(whole_expr / order_expr), order_expr, swings)

        return bounded(work)

    def eventually(self, comparison: Expr, difference: Expr) -> Expr:
        """The condition on the other inputs under which the comparison holds from some value on.

        `difference` is that of its sides. Where the input never settles it, as for `x % 2 == 0`, the comparison stays.
        """
        return bounded(lambda: self._eventually(comparison.op, self._form(difference), comparison))

    def settled(self, simple: Expr, given: Expr) -> tuple[Expr, bool]:
        """The formula with each rounding that comes to rest at its last value, as `⌈n/x⌉` does at 1.

        One that no allowed input brings so far is smoothed instead. The second result says whether any was.
        """
        smoothed = False

        def finish(_: Expr, node: Expr) -> Expr:
            nonlocal smoothed
            if node.op is Op.SHIFT_LEFT and self.atoms.varies(node):
                return node.args[0] * apply(Op.POW, 2, node.args[1])
            if not (is_rounded(node) and self.atoms.varies(node)):
                return node
            quotient, op, rebuilt = _as_rounding(node)
            last = bounded(lambda: self._last_value(self._simplify(quotient), op, given))
            if last is None:
                return node
            if is_unsat(all_of(given, apply(Op.EQ, apply(op, quotient), last))):
                smoothed = True
                return unrounded(node)
            return rewrite(rebuilt, lambda it: last if it is _ROUNDED else None)

        result = rewrite(simple, lambda node: None if self.atoms.varies(node) else node, finish)
        return self._simplify(result), smoothed

    def _last_value(self, quotient: Expr, op: Op, given: Expr) -> Expr | None:
        form = self._form(quotient)
        coefficient, order = self._leading(form)
        if self._grows(order) or (order == 1 and coefficient.has(*self._errors)):
            return None
        limit = coefficient if order == 1 else sympy.S.Zero
        op_beside = Op.GT if op is Op.CEIL else Op.LT
        is_beside = self._eventually(op_beside, form - limit, apply(op_beside, quotient, self._expr(limit)))
        if self.atoms.varies(is_beside):
            return None
        at = self._expr(sympy.factor(limit))
        beside = apply(Op.FLOOR, at) + 1 if op is Op.CEIL else apply(Op.CEIL, at) - 1
        return self._simplify(ite(TRUE if surely(is_beside, given) else is_beside, beside, apply(op, at)))

    def _eventually(self, op: Op, form: Any, undecided: Expr, ties: int = MAX_TIES) -> Expr:
        """The sign of the leading term decides `form op 0`. Where that is 0, the next term does."""
        coefficient, order = self._leading(form)
        sign = 0 if coefficient == 0 else 1 if coefficient.is_positive else -1 if coefficient.is_negative else None
        if sign is not None:
            return self._simplify(apply(op, sign, 0))
        if coefficient.has(*self._errors) or not ties:
            return undecided
        signed = sympy.Mul(*(it for it in sympy.Mul.make_args(sympy.factor(coefficient)) if not it.is_positive))
        losses = sympy.Add(*(it for it in sympy.Add.make_args(signed) if it.could_extract_minus_sign()))
        sides = self._expr(signed - losses), self._expr(-losses)
        if_tied = self._eventually(op, form - coefficient * order, undecided, ties - 1)
        strictly = {Op.LE: Op.LT, Op.GE: Op.GT, Op.EQ: None}.get(op, op)
        if if_tied is TRUE and op.is_ordering:
            return self._simplify(apply(Op.LE if strictly is Op.LT else Op.GE, *sides))
        return self._simplify(
            any_of(apply(strictly, *sides) if strictly else FALSE, all_of(apply(Op.EQ, *sides), if_tied))
        )

    def _form(self, simple: Expr) -> Any:
        if simple not in self._forms:
            form = self.atoms.form(simple, self._special)
            self._forms[simple] = form.xreplace({self.atoms.symbol(self._unknown): self._x})
        return self._forms[simple]

    def _special(self, node: Expr) -> Any:
        """A bounded part is one symbol, and a rounding of something unbounded is that plus one."""
        is_masked = node.op is Op.BIT_AND and any(surely(apply(Op.GE, it, 0)) for it in node.args if self._is_fixed(it))
        if is_masked or node.op in (Op.SIN, Op.COS) or (node.op.is_remainder and self._is_fixed(node.args[1])):
            return self._error(node, 0, 1)
        if not is_rounded(node):
            return None
        if not self._grows(self._leading(self._form(self._simplify(_as_rounding(node)[0])))[1]):
            return self._error(node, 0, 1)
        step = node.args[1] if node.op.is_alignment or node.op.is_remainder else literal(1)
        return self._error(node, self._form(self._simplify(unrounded(node))), self._form(self._simplify(step)))

    def _is_fixed(self, node: Expr) -> bool:
        return not self.atoms.varies(node)

    def _error(self, node: Expr, smooth: Any, step: Any) -> Any:
        error = sympy.Symbol(f"error_{self.atoms.symbol(node).name}", real=True)
        self._errors[error] = (self.atoms.symbol(node) - smooth) / step
        return smooth + step * error

    def _restored(self, form: Any) -> Any:
        while form.has(*self._errors):
            form = sympy.expand(form).xreplace(self._errors)
        return sympy.powsimp(sympy.expand(form))

    def _expr(self, form: Any) -> Expr:
        symbol = self.atoms.symbol(self._unknown)
        return self.atoms.expr(form.xreplace({self._x: symbol}), variables_last=True)

    def _grows(self, order: Any) -> bool:
        return bool(order != 1 and sympy.limit(order, self._x, sympy.oo).is_infinite)

    def _leading(self, form: Any) -> tuple[Any, Any]:
        """The coefficient, and the order that it multiplies."""
        x = self._x
        if not form.has(x):
            return sympy.cancel(form), sympy.S.One
        if form.is_rational_function(x):
            top, bottom = (sympy.Poly(it, x) for it in sympy.together(form).as_numer_denom())
            order = sympy.S.One if top.is_zero else x ** (top.degree() - bottom.degree())
            return sympy.cancel(top.LC() / bottom.LC()), order
        (above, top), (below, bottom) = map(self._dominant, sympy.together(form).as_numer_denom())
        return sympy.cancel(above / below), sympy.powsimp(top / bottom)

    def _dominant(self, total: Any) -> tuple[Any, Any]:
        """Term by term, since SymPy keeps in an order every term whose coefficient is a symbol."""
        x, coefficient, order = self._x, sympy.S.Zero, None
        for term in sympy.Add.make_args(sympy.expand(total, multinomial=False)):
            factor, varying = term.as_independent(x, as_Add=False)
            own, own_order = self._by_limit(varying)
            ratio = sympy.oo if order is None else sympy.limit(own_order / order, x, sympy.oo)
            if ratio.is_infinite:
                coefficient, order = factor * own, own_order
            else:
                coefficient += factor * own * ratio
        return self._by_limit(total) if sympy.expand(coefficient) == 0 else (coefficient, order)

    def _by_limit(self, form: Any) -> tuple[Any, Any]:
        x = self._x
        if not form.has(x) or form.as_base_exp()[0] == x:
            return (sympy.S.One, form) if form.has(x) else (form, sympy.S.One)
        order = sympy.Order(form, (x, sympy.oo))
        if not isinstance(order, sympy.Order):
            return sympy.S.Zero, sympy.S.One
        # SymPy writes `log(1/x)` and `exp(x·log(2))`.
        order = sympy.powsimp(sympy.expand_log(order.expr).rewrite(sympy.Pow)).as_independent(x, as_Add=False)[1]
        coefficient = sympy.limit(form / order, x, sympy.oo)
        if coefficient == 0 or order.has(*self._errors) or coefficient.has(x, *_NO_LIMIT):
            raise NoAnswer("SymPy finds no leading term")
        return coefficient, order


_ROUNDED = literal(0)


def _as_rounding(node: Expr) -> tuple[Expr, Op, Expr]:
    """What is rounded, in which direction, and the node with `_ROUNDED` for the result. Operands count as positive."""
    op = Op.CEIL if node.op in (Op.CEIL, Op.ALIGN_UP) else Op.FLOOR
    if node.op.is_alignment:
        return node.args[0] / node.args[1], op, _ROUNDED * node.args[1]
    if node.op.is_remainder:
        return node.args[0] / node.args[1], op, node.args[0] - _ROUNDED * node.args[1]
    return unrounded(node) + literal(1) / 2 if node.op is Op.ROUND else unrounded(node), op, _ROUNDED


def _logarithms(order: Any, term: Expr) -> int:
    """The power of the logarithm in the order, if the term is written with `log2`."""
    powers = (power for base, power in order.as_powers_dict().items() if isinstance(base, sympy.log))
    return sum(powers) if any(it.op is Op.LOG2 for it in postorder(term)) else 0
