"""Suggest integer arithmetic in place of a float decision, such as a `ceil` of a quotient, for the hint of a
`rounding`.
"""

from checker.terms.expr import Expr, ExpressionError, Op, apply, literal
from checker.terms.facts import is_integer, same, simplified
from checker.terms.normal.lower import lower
from checker.terms.printing.text import show
from checker.terms.ratios import common_measure
from checker.terms.walk import operands, postorder, written_inputs

_MAX_LENGTH = 100
_SIGNS = {Op.LT: "<", Op.LE: "<=", Op.GT: ">", Op.GE: ">=", Op.EQ: "==", Op.NE: "!="}


def integer_spelling(decision: Expr, in_python: bool) -> str:
    """A sentence, or nothing if the decision is not one on fractions of the inputs."""
    if any(node.op in (Op.LOG, Op.LOG2) for node in postorder(decision, children=operands)):
        return "Count in integers: compare with the powers of the base, or use the bit length for base 2."
    try:
        text = _spelled(decision, "//" if in_python else "/") if written_inputs(decision) else ""
    except ExpressionError:
        return ""
    return f"Write it in integers: `{text}`." if 0 < len(text) <= _MAX_LENGTH else ""


def _spelled(decision: Expr, division: str) -> str:
    op, args = decision.op, decision.args
    fraction = _as_fraction(args[0] / args[1] if args[1:] else args[0])
    if fraction is None or op is Op.ROUND:
        return ""
    coefficients = [k for part in map(lower, fraction) for k in (part.constant, *part.parts.values())]
    top, bottom = (part / common_measure(*coefficients) for part in fraction)
    if op.is_comparison and same(top, bottom):
        return ""
    if op.is_comparison:
        return f"{_written(top)} {_SIGNS[op]} {_written(bottom)}"
    dividend = _written(top + bottom - 1 if op is Op.CEIL else top, bracketed_for="+-")
    return dividend if _written(bottom) == "1" else f"{dividend} {division} {_written(bottom, bracketed_for='+-*')}"


def _written(value: Expr, bracketed_for: str = "") -> str:
    text = show(simplified(value)).replace("·", " * ")
    return f"({text})" if any(sign in text for sign in bracketed_for) else text


def _as_fraction(value: Expr) -> tuple[Expr, Expr] | None:
    """A numerator and a denominator in integers."""
    one, found = literal(1), dict[Expr, tuple[Expr, Expr]]()

    def parts(node: Expr) -> tuple[Expr, ...]:
        return operands(node) if node.op in (Op.NAMED, Op.GUARD, Op.ADD, Op.SUB, Op.MUL, Op.DIV) else ()

    for node in postorder(value, children=parts):
        inner = [found[arg] for arg in parts(node)]
        if len(inner) == 1:
            found[node] = inner[0]
        elif inner:
            (a, b), (c, d) = inner
            if node.op in (Op.MUL, Op.DIV):
                found[node] = (a * c, b * d) if node.op is Op.MUL else (a * d, b * c)
            else:
                found[node] = (apply(node.op, a, c), b) if same(b, d) else (apply(node.op, a * d, c * b), b * d)
        elif node.op is Op.LITERAL:
            found[node] = literal(node.data.numerator), literal(node.data.denominator)
        elif is_integer(node):
            found[node] = node, one
        else:
            return None
    return found[value]
