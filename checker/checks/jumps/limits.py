"""The truth of a condition just beside a point, along a real input."""

from checker.terms.domain import Number
from checker.terms.expr import COMPARISONS, Expr, ExpressionError, Op, apply, ite
from checker.terms.facts import simplified
from checker.terms.walk import postorder


def limit(condition: Expr, name: str, nudge: Number) -> Expr:
    """The condition as the input comes to each point from the side of the nudge.

    The nudge is only used to tell which way a comparison goes where its sides are equal, so no boundary is misplaced.
    """
    try:
        # The normal form has one rounding, FLOOR.
        written = simplified(condition)
    except ExpressionError:
        written = condition
    here: dict[Expr, Expr] = {}
    beside: dict[Expr, Expr] = {}
    for node in postorder(written):
        here[node] = node.with_args(tuple(here[arg] for arg in node.args))
        beside[node] = node.with_args(tuple(beside[arg] for arg in node.args))
        if node.op is Op.INPUT and node.data.name == name:
            beside[node] = node + nudge
        elif all(beside[arg] is here[arg] for arg in node.args):
            beside[node] = here[node]
        elif node.op in COMPARISONS:
            here[node] = beside[node] = ite(apply(Op.EQ, *here[node].args), beside[node], here[node])
        elif node.op is Op.FLOOR:
            is_whole = apply(Op.EQ, here[node], here[node].args[0])
            here[node] = beside[node] = ite(is_whole, beside[node], here[node])
    return condition if here[written] is written else here[written]
