"""Take the one-sided limit of a condition along a real input.

At x = 5, `x <= 5` is true, but its limit from above is false. Everywhere else the condition and its limit agree.
"""

from checker.discontinuities.conversions import with_explicit_tests
from checker.terms.domain import Number
from checker.terms.expr import Expr, ExpressionError, Op, all_of, apply, ite
from checker.terms.facts import simplified
from checker.terms.walk import postorder


def limit(condition: Expr, name: str, epsilon: Number) -> Expr:
    """The condition as the input comes to each point from the side of the epsilon.

    The epsilon is only used to tell which way a comparison goes where its sides are equal, so no boundary is misplaced.
    """
    tested = with_explicit_tests(condition)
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
        elif node.op.is_extremum:
            # The epsilon only breaks ties, so it cannot carry a point across the kink.
            beats = Op.LT if node.op is Op.MIN else Op.GT
            for arm in node.args:
                wins = all_of(*(apply(beats, here[arm], here[it]) for it in node.args if it is not arm))
                beside[node] = ite(wins, beside[arm], beside[node])
        elif node.op is Op.FLOOR:
            is_whole = apply(Op.EQ, here[node], here[node].args[0])
            here[node] = beside[node] = ite(is_whole, beside[node], here[node])
    return condition if here[written] is written else here[written]
