"""Hands formulas to SymPy for algebra and calculus, and bounds the work that it may do.

SymPy sees only arithmetic. Each rounding, choice and named constant is an opaque atom, so `⌈n/t⌉·t + ⌈n/t⌉` is
`a0·a1 + a0` to it, and comes back as `⌈n/t⌉·(t + 1)`. Nothing that comes back is trusted: each caller confirms it.
"""

from __future__ import annotations

import inspect
import math
import sys
from collections.abc import Callable, Collection
from fractions import Fraction
from types import FrameType
from typing import Any, TypeVar

import sympy

from checker.derive.algebra import ARITHMETIC, MAX_POWER, number_in
from checker.derive.simplify import Simplifier
from checker.terms.budgets import budget
from checker.terms.expr import Expr, ExpressionError, Op, apply
from checker.terms.facts import Sort, bounds, sort_of
from checker.terms.from_sympy import Untranslatable, from_sympy
from checker.terms.printing.text import show
from checker.terms.sympy_form import to_sympy
from checker.terms.walk import postorder

MAX_CALLS = 1_500_000  # of Python functions, in one question to SymPy: a few seconds
_SMOOTH = ARITHMETIC | {Op.POW, Op.SQRT, Op.LOG, Op.LOG2, Op.EXP, Op.SIN, Op.COS, Op.NAMED}
# SymPy has no error of its own for "I cannot".
_REFUSALS = (NotImplementedError, ArithmeticError, ValueError, TypeError, RecursionError, sympy.PoleError)

Result = TypeVar("Result")


class NoAnswer(Exception):
    """The message is a clause that says why."""


class _Exhausted(BaseException):
    """No `except Exception` in SymPy may swallow this."""


def bounded(work: Callable[[], Result], calls: int = MAX_CALLS) -> Result:
    """Runs work that uses SymPy, which can go on for ever. It counts calls and not seconds, so load changes nothing."""
    left = budget(calls)

    def count(frame: FrameType, _event: str, _argument: object) -> None:
        nonlocal left
        left -= 1
        # A generator also runs when it is collected, and an exception raised then is lost.
        if left < 0 and not frame.f_code.co_flags & inspect.CO_GENERATOR and frame.f_code.co_name != "__del__":
            raise _Exhausted

    tracer = sys.gettrace()
    sys.settrace(count)
    try:
        return work()
    except _Exhausted:
        raise NoAnswer("SymPy did not finish within its budget") from None
    except Untranslatable as construct:
        raise NoAnswer(f"SymPy's answer has {construct}") from None
    except (*_REFUSALS, sympy.polys.polyerrors.BasePolynomialError, ExpressionError):
        raise NoAnswer("SymPy finds no answer") from None
    finally:
        sys.settrace(tracer)


class Atoms:
    """Translates one simplifier's expressions to SymPy and back. `variables` are the nodes that calculus is done on.

    Roots, logarithms and the like are opened only where they hold a variable. An atom that is never negative counts as
    positive, since a derivative or a root is taken at an ordinary point.
    """

    def __init__(self, simplify: Simplifier, variables: Collection[Expr] = ()) -> None:
        self._simplify = simplify
        self._variables = variables
        self._symbols: dict[Expr, Any] = {}
        self._nodes: dict[Any, Expr] = {}
        self._ranks: dict[Any, float] = {}
        self._varying: dict[Expr, bool] = {}

    def varies(self, expr: Expr) -> bool:
        known = self._varying
        for node in postorder(expr, children=lambda it: () if it in known else it.args):
            if node not in known:
                known[node] = node in self._variables or any(known[arg] for arg in node.args)
        return known[expr]

    def symbol(self, node: Expr) -> Any:
        if node not in self._symbols:
            is_positive = sort_of(node) in (Sort.NUMBER, Sort.BOOL) and bounds(node).low >= 0
            symbol = sympy.Symbol(f"a{len(self._symbols):04}", real=True, positive=is_positive or None)
            self._ranks[symbol] = len(self._symbols)
            self._symbols[node], self._nodes[symbol] = symbol, node
        return self._symbols[node]

    def symbols_of(self, wanted: Callable[[Expr], bool]) -> list[Any]:
        return [symbol for node, symbol in self._symbols.items() if wanted(node)]

    def form(self, simple: Expr, special: Callable[[Expr], Any] = lambda _: None) -> Any:
        """`special` may give the form of a node that holds a variable and is not smooth."""

        def atom(node: Expr) -> Any:
            if node.op in ARITHMETIC or node.op in (Op.LITERAL, Op.PI) or _is_small_power(node):
                return None
            if node in self._variables or not self.varies(node):
                return self.symbol(node)
            if (form := special(node)) is not None or node.op in _SMOOTH:
                return form
            raise NoAnswer(f"`{show(node)}` has no smooth form")

        return to_sympy(simple, atom=atom)

    def expr(self, form: Any, *, variables_last: bool = False) -> Expr:
        """Simplified, with its atoms in the order in which they were first met."""

        def rank(part: Any) -> tuple[bool, float]:
            is_late = variables_last and any(self.varies(self._nodes[it]) for it in part.free_symbols)
            return is_late, min((self._ranks[it] for it in part.free_symbols), default=math.inf)

        return self._simplify(from_sympy(self._under_one_root(self._in_base_two(form)), self._nodes.__getitem__, rank))

    def shortest(self, *forms: Any) -> Expr:
        return min(map(self.expr, forms), key=self._simplify.size)

    def _under_one_root(self, form: Any) -> Any:
        """SymPy writes `sqrt(a/b)` as `sqrt(a)/sqrt(b)`, and `sqrt(a/3)` as `sqrt(3)·sqrt(a)/3`."""

        def roots_of(product: Any) -> list[Any]:
            return [it for it in product.args if it.is_Pow and it.exp.is_Rational and it.exp.q > 1]

        def joined(product: Any) -> Any:
            roots, degree = sympy.Mul(*roots_of(product)), math.lcm(*(it.exp.q for it in roots_of(product)))
            number = abs(product.as_coeff_Mul()[0])
            options = []
            for inside in (roots, roots * number):
                under = self.expr(inside**degree)
                root = apply(Op.SQRT, under) if degree == 2 else apply(Op.POW, under, Fraction(1, degree))
                options.append(product / inside * self.symbol(self._simplify(root)))
            return min(options, key=lambda it: self._simplify.size(self.expr(it)))

        return form.replace(lambda it: it.is_Mul and len(roots_of(it)) > 1, joined)

    def _in_base_two(self, form: Any) -> Any:
        """SymPy has only the natural logarithm."""
        two = sympy.log(2)
        if not form.has(two):
            return form
        logarithms = sorted((it for it in form.atoms(sympy.log) if not it.is_number), key=sympy.default_sort_key)
        binary = {it: two * self.symbol(self._simplify(apply(Op.LOG2, self.expr(it.args[0])))) for it in logarithms}
        other = sympy.factor_terms(form.xreplace(binary))
        return other if other.count(two) < form.count(two) else form


def factorings(form: Any) -> list[Any]:
    """The form as it is, with common factors taken out, and as one fraction in lowest terms."""
    return [form, sympy.factor_terms(form), sympy.factor_terms(sympy.expand_mul(form)), sympy.factor(form)]


def _is_small_power(node: Expr) -> bool:
    return node.op is Op.POW and isinstance(power := number_in(node.args[1]), int) and abs(power) <= MAX_POWER
