"""Reads a SymPy object as an expression. It walks the object's tree, and never parses or evaluates text."""

from collections.abc import Callable
from fractions import Fraction
from functools import reduce
from typing import Any

import sympy

from checker.terms.expr import FALSE, PI, TRUE, Expr, Op, all_of, any_of, apply, guard, index, ite, literal, negate
from checker.terms.walk import postorder, rewrite


class Untranslatable(Exception):
    """The message names the construct that has no form as an expression."""


def _operation(op: Op) -> Callable[..., Expr]:
    return lambda *args: apply(op, *args)


def _sign(value: Expr) -> Expr:
    return ite(apply(Op.GT, value, 0), literal(1), ite(apply(Op.LT, value, 0), literal(-1), literal(0)))


def _truth(value: Expr) -> Expr:
    return negate(negate(value))


_BY_CLASS: dict[Any, Callable[..., Expr]] = {
    sympy.floor: _operation(Op.FLOOR),
    sympy.ceiling: _operation(Op.CEIL),
    sympy.frac: lambda value: apply(Op.MOD, value, 1),
    sympy.Mod: _operation(Op.MOD),
    sympy.Min: _operation(Op.MIN),
    sympy.Max: _operation(Op.MAX),
    sympy.Abs: _operation(Op.ABS),
    sympy.sign: _sign,
    sympy.log: _operation(Op.LOG),
    sympy.exp: _operation(Op.EXP),
    sympy.sin: _operation(Op.SIN),
    sympy.cos: _operation(Op.COS),
    sympy.Lt: _operation(Op.LT),
    sympy.Le: _operation(Op.LE),
    sympy.Gt: _operation(Op.GT),
    sympy.Ge: _operation(Op.GE),
    sympy.Eq: _operation(Op.EQ),
    sympy.Ne: _operation(Op.NE),
    sympy.Not: negate,
    sympy.And: all_of,
    sympy.Or: any_of,
    sympy.Implies: lambda premise, claim: any_of(negate(premise), claim),
    sympy.Xor: lambda *args: reduce(_operation(Op.NE), map(_truth, args)),
    sympy.Equivalent: lambda first, *rest: all_of(*(apply(Op.EQ, _truth(first), _truth(it)) for it in rest)),
    sympy.ITE: ite,
    sympy.UnevaluatedExpr: lambda value: value,
}
_BITWISE = {"BitAnd": Op.BIT_AND, "BitOr": Op.BIT_OR, "BitXor": Op.BIT_XOR}
_CONSTANTS = {sympy.true: TRUE, sympy.false: FALSE, sympy.pi: PI, sympy.E: apply(Op.EXP, 1)}


def from_sympy(form: Any, symbol: Callable[[Any], Expr], rank: Callable[[Any], Any] | None = None) -> Expr:
    """`symbol` gives the expression for a SymPy symbol. The parts of sums and products are ordered by `rank`."""
    done: dict[Any, Expr] = {}
    for node in postorder(form, children=_children):
        if node.is_Symbol:
            done[node] = symbol(node)
        elif node.is_Add or node.is_Mul:
            parts = sorted(node.args, key=rank) if rank else list(node.args)
            done[node] = (_sum if node.is_Add else _product)([done[it] for it in parts])
        else:
            done[node] = _convert(node, [done[it] for it in _children(node)])
    return done[form]


def _children(node: Any) -> list[Any]:
    if isinstance(node, sympy.Piecewise):
        return [part for pair in node.args for part in pair.args]
    if isinstance(node, sympy.Sum):
        if any(len(it) != 3 for it in node.limits):
            raise Untranslatable("a `Sum` with no ends")
        return [node.function, *(part for limits in node.limits for part in limits)]
    is_known = type(node) in _BY_CLASS or type(node).__name__ in _BITWISE or node.is_Add or node.is_Mul or node.is_Pow
    if node.args and not is_known:
        raise Untranslatable(f"`{type(node).__name__}`")
    return list(node.args)


def _convert(node: Any, args: list[Expr]) -> Expr:
    if node.is_Rational:
        return literal(Fraction(node.p, node.q))
    if node.is_Float:
        # 0.1 means a tenth, as it does in a rule file.
        return literal(Fraction(repr(float(node)) if node == sympy.Float(float(node)) else str(node)))
    if isinstance(node, sympy.core.symbol.Str):
        return literal(node.name)
    if node in _CONSTANTS:
        return _CONSTANTS[node]
    if node.is_Pow:
        return _power(*args)
    if isinstance(node, sympy.Piecewise):
        pairs = reversed(list(zip(args[::2], args[1::2], strict=True)))
        return reduce(lambda rest, pair: ite(pair[1], pair[0], rest), pairs, guard(args[-2], FALSE))
    if isinstance(node, sympy.Sum):
        return reduce(_series, zip(node.variables, args[1::3], args[2::3], args[3::3], strict=True), args[0])
    if type(node).__name__ in _BITWISE:
        return apply(_BITWISE[type(node).__name__], *args)
    if type(node) in _BY_CLASS:
        return _BY_CLASS[type(node)](*args)
    raise Untranslatable(f"`{node}`")


def _series(term: Expr, limits: tuple[Any, Expr, Expr, Expr]) -> Expr:
    """SymPy's sum from 5 down to 2 is minus the terms 3 and 4, where ours has no terms."""
    symbol, stand_in, first, last = limits
    counter = index(symbol.name)
    body = rewrite(term, lambda node: counter if node is stand_in else None)
    return apply(Op.SUM, body, counter, first, last) - apply(Op.SUM, body, counter, last + 1, first - 1)


def _power(base: Expr, exponent: Expr) -> Expr:
    if exponent.op is not Op.LITERAL or isinstance(exponent.data, str):
        return apply(Op.POW, base, exponent)
    if exponent.data < 0:
        return literal(1) / _power(base, literal(-exponent.data))
    return {1: base, Fraction(1, 2): apply(Op.SQRT, base)}.get(exponent.data) or apply(Op.POW, base, exponent)


def _sum(parts: list[Expr]) -> Expr:
    return reduce(_operation(Op.ADD), parts)


def _product(parts: list[Expr]) -> Expr:
    """One fraction, in which `log(x)/log(2)` is `log2(x)`, whose floor is exact at a power of two."""
    is_inverse = [it.op is Op.DIV and it.args[0].op is Op.LITERAL and it.args[0].data == 1 for it in parts]
    above = [it for it, inverse in zip(parts, is_inverse, strict=True) if not inverse]
    below = []
    for divisor in (it.args[1] for it, inverse in zip(parts, is_inverse, strict=True) if inverse):
        logarithm = next((it for it in above if _is_natural_logarithm(it)), None)
        if logarithm and _is_natural_logarithm(divisor) and divisor.args[0].op is Op.LITERAL:
            value, base = logarithm.args[0], divisor.args[0]
            above[above.index(logarithm)] = apply(Op.LOG2, value) if base.data == 2 else apply(Op.LOG, value, base)
        else:
            below.append(divisor)
    top = reduce(_operation(Op.MUL), above or [literal(1)])
    return top / reduce(_operation(Op.MUL), below) if below else top


def _is_natural_logarithm(expr: Expr) -> bool:
    return expr.op is Op.LOG and len(expr.args) == 1
