"""Marks the tests in a rule file's formula with `Op.BRANCH`, as the code readers mark the tests in code.

The search for jumps looks only at marked tests, so this lets it treat formulas and code alike.
"""

from collections.abc import Callable

from checker.terms.definedness import path_to_operand
from checker.terms.expr import TRUE, Expr, Op, all_of, any_of, branch, ite, literal
from checker.terms.walk import operands, postorder, rewrite

_ARITHMETIC = frozenset({Op.ADD, Op.SUB, Op.MUL, Op.DIV, Op.NEG, Op.POW, Op.MIN, Op.MAX})


def mark_branches(formula: Expr) -> Expr:
    """Wrap each test of a choice in `Op.BRANCH`. A condition that is used as a number is such a test."""
    nodes = list(postorder(formula, children=operands))
    if not any(node.op is Op.ITE or _counts_a_condition(node) for node in nodes):
        return formula
    reached = reach(nodes)

    def finish(node: Expr, copy: Expr) -> Expr:
        def marked(test: Expr) -> Expr:
            return test if test.op is Op.BRANCH else branch(test, reached.get(node, TRUE), test.at or node.at)

        if node.op is Op.ITE:
            return copy.with_args((marked(copy.args[0]), *copy.args[1:]))
        if _counts_a_condition(node):
            counted = (ite(marked(a), literal(1), literal(0), a.at) if a.op.is_condition else a for a in copy.args)
            return copy.with_args(tuple(counted))
        return copy

    return rewrite(formula, finish=finish)


def _counts_a_condition(node: Expr) -> bool:
    return node.op in _ARITHMETIC and any(arg.op.is_condition for arg in node.args)


def reach(postordered: list[Expr], children: Callable[[Expr], tuple[Expr, ...]] = operands) -> dict[Expr, Expr]:
    """For each node of an expression, the condition under which it is evaluated."""
    reached = {postordered[-1]: TRUE}
    for node in reversed(postordered):
        for place, child in enumerate(children(node)):
            path = all_of(reached[node], TRUE if node.op is Op.GUARD else path_to_operand(node, place))
            reached[child] = any_of(reached[child], path) if child in reached else path
    return reached


def unrolled_iterations(expr: Expr) -> int:
    """How many choices come from unrolling a loop. Their tests, unlike that of an `if`, are not marked."""
    nodes = postorder(expr, children=lambda it: () if it.op is Op.LOOP else operands(it))
    return sum(node.op is Op.ITE and node.args[0].op is not Op.BRANCH for node in nodes)
