"""The truth of a condition just beside a point, along a real input."""

from checker.discontinuities.branches import is_flag
from checker.discontinuities.rounding import plain
from checker.terms.domain import Number
from checker.terms.expr import Expr, ExpressionError, Op, apply, ite
from checker.terms.facts import simplified
from checker.terms.walk import postorder, rewrite, written_inputs


def limit(condition: Expr, name: str, epsilon: Number) -> Expr:
    """The condition as the input comes to each point from the side of the epsilon.

    The epsilon is only used to tell which way a comparison goes where its sides are equal, so no boundary is misplaced.
    """
    tested = rewrite(condition, finish=_with_comparisons)
    try:
        # The normal form has one rounding, FLOOR.
        written = simplified(tested)
    except ExpressionError:
        written = tested
    here: dict[Expr, Expr] = {}
    beside: dict[Expr, Expr] = {}
    for node in postorder(written):
        here[node] = node.with_args(tuple(here[arg] for arg in node.args))
        beside[node] = node.with_args(tuple(beside[arg] for arg in node.args))
        if node.op is Op.INPUT and node.data.name == name:
            beside[node] = node + epsilon
        elif all(beside[arg] is here[arg] for arg in node.args):
            beside[node] = here[node]
        elif node.op.is_comparison:
            here[node] = beside[node] = ite(apply(Op.EQ, *here[node].args), beside[node], here[node])
        elif node.op is Op.FLOOR:
            is_whole = apply(Op.EQ, here[node], here[node].args[0])
            here[node] = beside[node] = ite(is_whole, beside[node], here[node])
    return condition if here[written] is written else here[written]


def _with_comparisons(node: Expr, copy: Expr) -> Expr:
    """A limit is taken at each comparison, so a real number that is tested gets its `!= 0`."""
    return copy.with_args(tuple(map(_tested, copy.args))) if node.op.is_connective or node.op is Op.BRANCH else copy


def _tested(value: Expr) -> Expr:
    if _may_be_no_number(value) or not any(domain.is_real for domain in written_inputs(value).values()):
        return value
    return apply(Op.NE, value, 0, at=value.at)


def _may_be_no_number(value: Expr) -> bool:
    if is_flag(value):
        return True
    ends = postorder(plain(value), children=lambda node: map(plain, node.args[1:]) if node.op is Op.ITE else ())
    return any(_is_word(node) for node in ends)


def _is_word(node: Expr) -> bool:
    written = node.data.domain.smallest if node.op is Op.INPUT else node.data if node.op is Op.LITERAL else None
    return node.op is Op.ENUM or isinstance(written, str)
