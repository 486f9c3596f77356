"""Expressions as ordinary SymPy, for the public API and for display. No verdict rests on this form.

Roundings and remainders are built unevaluated, because SymPy's own rules for them give wrong values.
"""

import operator
from collections.abc import Callable, Container
from typing import Any

import sympy

from checker.terms.expr import Expr, Op
from checker.terms.facts import inputs_of
from checker.terms.normal.lower import lower
from checker.terms.walk import operands, postorder, rewrite, unwrapped


def _floor(value: Any) -> Any:
    return sympy.floor(value, evaluate=bool(value.is_number))


def _ceiling(value: Any) -> Any:
    return sympy.ceiling(value, evaluate=bool(value.is_number))


def _trunc(value: Any) -> Any:
    return sympy.sign(value) * _floor(sympy.Abs(value))


def _round(value: Any) -> Any:
    half = sympy.S.Half
    return _floor((value + half) / 2) + _ceiling((value - half) / 2)


def _bitwise(name: str, function: Callable[[int, int], int]) -> Any:
    def on_integers(_: Any, left: Any, right: Any) -> Any:
        return sympy.Integer(function(int(left), int(right))) if left.is_Integer and right.is_Integer else None

    return type(name, (sympy.Function,), {"eval": classmethod(on_integers)})


_ON_NUMBERS: dict[Op, Callable[..., Any]] = {
    Op.PI: lambda: sympy.pi,
    Op.ADD: operator.add,
    Op.SUB: operator.sub,
    Op.MUL: operator.mul,
    Op.DIV: operator.truediv,
    Op.NEG: operator.neg,
    Op.POW: operator.pow,
    Op.FLOOR_DIV: lambda a, b: _floor(a / b),
    Op.MOD: lambda a, b: a - b * _floor(a / b),
    Op.TRUNC_DIV: lambda a, b: _trunc(a / b),
    Op.TRUNC_MOD: lambda a, b: a - b * _trunc(a / b),
    Op.FLOOR: _floor,
    Op.CEIL: _ceiling,
    Op.TRUNC: _trunc,
    Op.ROUND: _round,
    Op.ALIGN_UP: lambda x, a: a * _ceiling(x / a),
    Op.ALIGN_DOWN: lambda x, a: a * _floor(x / a),
    Op.MIN: sympy.Min,
    Op.MAX: sympy.Max,
    Op.ABS: sympy.Abs,
    Op.SQRT: sympy.sqrt,
    Op.LOG: sympy.log,
    Op.LOG2: lambda x: sympy.log(x, 2),
    Op.EXP: sympy.exp,
    Op.SIN: sympy.sin,
    Op.COS: sympy.cos,
    Op.SUM: lambda term, index, first, last: sympy.Sum(term, (index, first, sympy.Max(last, first - 1))),
    Op.BIT_AND: _bitwise("BitAnd", operator.and_),
    Op.BIT_OR: _bitwise("BitOr", operator.or_),
    Op.BIT_XOR: _bitwise("BitXor", operator.xor),
    Op.SHIFT_LEFT: lambda a, count: a * 2**count,
    Op.SHIFT_RIGHT: lambda a, count: _floor(a / 2**count),
    Op.LT: sympy.Lt,
    Op.LE: sympy.Le,
    Op.GT: sympy.Gt,
    Op.GE: sympy.Ge,
    Op.EQ: sympy.Eq,
    Op.NE: sympy.Ne,
}
_ON_CONDITIONS = {Op.NOT: sympy.Not, Op.AND: sympy.And, Op.OR: sympy.Or}


def to_sympy(expr: Expr, truths: Container[str] = (), atom: Callable[[Expr], Any] = lambda _: None) -> Any:
    """A name is a plain `Symbol`, and a string a `Str`. `truths` are the references that are Booleans.

    `atom` may give the form of a node, which is then not looked into.
    """
    done: dict[Expr, Any] = {}
    flags: set[Expr] = set()  # A SymPy symbol does not tell whether it is a Boolean.

    def children(node: Expr) -> tuple[Expr, ...]:
        if (form := atom(node)) is not None or (form := _loop(node)) is not None:
            done[node] = form
            return ()
        return operands(node)

    def typed(node: Expr, place: int) -> Any:
        arg = node.args[place]
        value, is_truth = done[arg], arg in flags
        if node.op.is_connective or (node.op is Op.ITE and place == 0):
            return value if is_truth else sympy.Ne(value, 0)
        stays = node.op.is_wrapper or (node.op is Op.ITE and node in flags)
        if node.op.is_equality and flags.issuperset(node.args):
            return value
        return sympy.Piecewise((1, value), (0, True)) if is_truth and not stays else value

    root = _by_member_names(expr)
    for node in postorder(root, children=children):
        if _is_truth(node, flags, truths):
            flags.add(node)
        if node not in done:
            args = [typed(node, place) for place in range(len(operands(node)))]
            done[node] = _convert(node, args, on_truths=flags.issuperset(node.args[-2:]))
    return done[root]


def _loop(node: Expr) -> Any:
    """A loop is an undefined function of the inputs that it reads, which is the same for equal loops."""
    if node.op is not Op.LOOP:
        return None
    return sympy.Function(f"loop_{lower(node).key[:6]}")(*map(sympy.Symbol, inputs_of(node)))


def _is_truth(node: Expr, flags: set[Expr], truths: Container[str]) -> bool:
    match node.op:
        case Op.LITERAL:
            return isinstance(node.data, bool)
        case Op.INPUT | Op.UNKNOWN:
            return isinstance(node.data.domain.smallest, bool)
        case Op.REF:
            return node.data.rstrip("'") in truths
        case Op.ITE:
            return flags.issuperset(node.args[1:])
    return node.args[0] in flags if node.op.is_wrapper else node.op.is_condition


def _by_member_names(expr: Expr) -> Expr:
    """An enum's member that is compared with a string is replaced by its name."""

    def finish(_: Expr, node: Expr) -> Expr:
        sides = [unwrapped(arg) for arg in node.args] if node.op.is_equality else []
        if not any(it.op is Op.LITERAL and isinstance(it.data, str) for it in sides):
            return node
        return node.with_args(tuple(map(_spelled, node.args)))

    return rewrite(expr, finish=finish) if any(it.op is Op.ENUM for it in postorder(expr)) else expr


def _spelled(value: Expr) -> Expr:
    done: dict[Expr, Expr] = {}
    for node in postorder(value, children=lambda it: it.args[1:] if it.op is Op.ITE else it.args[: it.op.is_wrapper]):
        done[node] = node.args[1] if node.op is Op.ENUM else node.with_args(tuple(done.get(it, it) for it in node.args))
    return done[value]


def _convert(node: Expr, args: list[Any], *, on_truths: bool) -> Any:
    op = node.op
    if op.is_equality and on_truths:
        return sympy.Equivalent(*args) if op is Op.EQ else sympy.Xor(*args)
    if op is Op.ITE and on_truths:
        return sympy.Or(sympy.And(args[0], args[1]), sympy.And(sympy.Not(args[0]), args[2]))
    if op in _ON_NUMBERS:
        return _ON_NUMBERS[op](*args)
    if op in _ON_CONDITIONS:
        return _ON_CONDITIONS[op](*args)
    if op is Op.LITERAL:
        return sympy.core.symbol.Str(node.data) if isinstance(node.data, str) else _exact(node.data)
    if op is Op.ITE:
        return sympy.Piecewise((args[1], args[0]), (args[2], True))
    if op.is_unit_conversion:
        return args[0] * _exact(node.data.scale if op is Op.MEASURED else 1 / node.data.scale)
    if op is Op.WRAP:
        return args[0] - 2**node.data.bits * _floor((args[0] - node.data.low) / 2**node.data.bits)
    if args:
        return args[0]
    return sympy.Symbol(node.data if op in (Op.REF, Op.INDEX) else node.data.name)


def _exact(value: Any) -> Any:
    if isinstance(value, bool):
        return sympy.true if value else sympy.false
    return sympy.Rational(value.numerator, value.denominator)
