"""Converts an expression as written to its normal form. The result is cached on each node."""

from collections.abc import Callable
from fractions import Fraction

from checker.terms.domain import Domain
from checker.terms.expr import Expr, ExpressionError, Op, Variable
from checker.terms.normal import bits, functions
from checker.terms.normal.algebra import add, multiply, negative, scale, shift, subtract
from checker.terms.normal.choice import as_number, as_truth, choose, equal, extreme, member
from checker.terms.normal.comparison import at_most, below
from checker.terms.normal.functions import ceiling, divide, floor, power, truncate
from checker.terms.normal.logic import and_, not_, or_
from checker.terms.normal.loops import loop_result
from checker.terms.normal.rebuild import series
from checker.terms.normal.term import ZERO, Stepping, Term, TermKind, constant, variable
from checker.terms.routine import compiled_loop
from checker.terms.walk import bind_index, operands, postorder

_TWO = constant(2)

_ON_NUMBERS: dict[Op, Callable[..., Term]] = {
    Op.PI: lambda: functions.PI,
    Op.ADD: add,
    Op.SUB: subtract,
    Op.MUL: multiply,
    Op.DIV: divide,
    Op.NEG: negative,
    Op.POW: power,
    Op.FLOOR_DIV: lambda a, b: floor(divide(a, b)),
    Op.MOD: lambda a, b: subtract(a, multiply(b, floor(divide(a, b)))),
    Op.TRUNC_DIV: lambda a, b: truncate(divide(a, b), a, b),
    Op.TRUNC_MOD: lambda a, b: subtract(a, multiply(b, truncate(divide(a, b), a, b))),
    Op.FLOOR: floor,
    Op.CEIL: ceiling,
    Op.TRUNC: truncate,
    Op.ROUND: functions.round_to_even,
    Op.ALIGN_UP: lambda x, a: multiply(a, ceiling(divide(x, a))),
    Op.ALIGN_DOWN: lambda x, a: multiply(a, floor(divide(x, a))),
    Op.MIN: lambda *terms: extreme(TermKind.MIN, *terms),
    Op.MAX: lambda *terms: extreme(TermKind.MAX, *terms),
    Op.ABS: functions.absolute,
    Op.SQRT: lambda x: power(x, constant(Fraction(1, 2))),
    Op.LOG: functions.logarithm,
    Op.LOG2: lambda x: functions.logarithm(x, _TWO),
    Op.EXP: lambda x: functions.elementary("exp", x),
    Op.SIN: lambda x: functions.elementary("sin", x),
    Op.COS: lambda x: functions.elementary("cos", x),
    Op.BIT_AND: lambda a, b: bits.bit_and(floor(a), floor(b)),
    Op.BIT_OR: lambda a, b: bits.bit_or(floor(a), floor(b)),
    Op.BIT_XOR: lambda a, b: bits.bit_xor(floor(a), floor(b)),
    Op.SHIFT_LEFT: lambda a, count: multiply(a, power(_TWO, count)),
    Op.SHIFT_RIGHT: lambda a, count: floor(divide(a, power(_TWO, count))),
    Op.LE: at_most,
    Op.LT: below,
    Op.GE: lambda a, b: at_most(b, a),
    Op.GT: lambda a, b: below(b, a),
}

_ON_ANY: dict[Op, Callable[..., Term]] = {
    **{op: lambda value: value for op in Op if op.is_wrapper},
    Op.ENUM: member,
    Op.EQ: equal,
    Op.NE: lambda a, b: not_(equal(a, b)),
    Op.NOT: lambda a: not_(as_truth(a)),
    Op.AND: lambda *terms: and_(*map(as_truth, terms)),
    Op.OR: lambda *terms: or_(*map(as_truth, terms)),
}


def lower(expr: Expr) -> Term:
    if expr.normal is None:
        for node in postorder(expr, children=_pending):
            if node.normal is None:
                node.normal = _lower_node(node)
    term: Term = expr.normal
    return term


def lower_condition(expr: Expr) -> Term:
    """The normal form of the expression's truth: a number is true unless it is 0."""
    return as_truth(lower(expr))


def _pending(node: Expr) -> tuple[Expr, ...]:
    if node.normal is not None:
        return ()
    if node.op is Op.LOOP:
        return compiled_loop(node)[1]
    return node.args[2:] if node.op is Op.SUM else operands(node)


def _lower_node(node: Expr) -> Term:
    op = node.op
    if op is Op.LITERAL:
        return constant(node.data)
    if op is Op.SUM:
        return _lower_sum(node)
    if op is Op.LOOP:
        part, arguments = compiled_loop(node)
        return loop_result(part, *(argument.normal for argument in arguments))
    args: list[Term] = [arg.normal for arg in operands(node)]
    if op in _ON_NUMBERS:
        return _ON_NUMBERS[op](*map(as_number, args))
    if op in _ON_ANY:
        return _ON_ANY[op](*args)
    if op is Op.ITE:
        return choose(as_truth(args[0]), args[1], args[2])
    if op.is_unit_conversion:
        return scale(as_number(args[0]), node.data.scale if op is Op.MEASURED else 1 / node.data.scale)
    if op is Op.ROUNDED:
        return functions.rounded(node.data, *map(as_number, args))
    if op is Op.WRAP:
        return bits.wrap(as_number(args[0]), node.data)
    if op is Op.INPUT or op is Op.UNKNOWN or op is Op.STATE:
        return _lower_variable(node.data, unread=op is Op.UNKNOWN)
    raise ExpressionError(f"{node.data} has no value")


def _lower_variable(declared: Variable, *, unread: bool) -> Term:
    """A stepped input is a multiple of a plain integer, so that what divides it is known."""
    name, domain = declared
    if domain.values is not None or domain.step is None:
        return variable(Stepping(name, domain, unread=unread))
    step = domain.step
    offset = (domain.low or 0) % step
    low, high = (None if end is None else (end - offset) // step for end in (domain.low, domain.high))
    return shift(scale(variable(Stepping(name, Domain(low, high), step, offset, unread)), step), offset)


def _lower_sum(node: Expr) -> Term:
    term, index, first, last = node.args
    count = extreme(TermKind.MAX, ZERO, shift(floor(subtract(as_number(last.normal), as_number(first.normal))), 1))
    if count is ZERO:
        return ZERO
    offsets = Domain(0, int(count.range.high) - 1 if count.range.is_bounded else None)
    offset = Expr(Op.INPUT, data=Variable(_index_name(node), offsets))
    return series(as_number(lower(bind_index(term, index.data, first + offset))), lower(offset), count)


def _index_name(total: Expr) -> str:
    """A name for a sum's index that is the same for equal sums, and differs from every index that the sum reads."""
    names = (node.data.name for node in postorder(total) if node.op is Op.INPUT)
    return f"#{max((int(name[1:]) + 1 for name in names if name.startswith('#')), default=0)}"
