"""Conversions between conditions and numbers, which hide a branch where no `if` is written.

    base + extra * (n > 500)    a condition used as a number: it is a branch's test
    1 if x - 5 else 9           a number used as a condition: the test is `x - 5 != 0`

An `Expr` keeps such conversions as its author wrote them, since findings quote it and baselines store its digest. The
search learns of them here, from the expression alone, so no reader can hide a branch by failing to mark one.
"""

from checker.discontinuities.rounding import plain
from checker.terms.expr import Expr, ExpressionError, Op, apply
from checker.terms.facts import Sort, sort_of
from checker.terms.walk import postorder, rewrite, written_inputs


class Conversions:
    """Finds the conditions that are used as numbers. Call `visit` on each node after its arguments."""

    def __init__(self) -> None:
        self._conditions: dict[Expr, tuple[Expr, ...]] = {}

    def visit(self, node: Expr) -> None:
        self._conditions[node] = self._conditions_giving(node)

    def used_as_numbers(self, node: Expr) -> tuple[Expr, ...]:
        """The conditions that a visited node takes as numbers, as in `extra * spills` or `rate >> spills`."""
        if node.op.is_connective or node.op is Op.ENUM or plain(node) is not node:
            return ()
        if node.op is Op.ITE and [arm.data for arm in node.args[1:] if arm.op is Op.LITERAL] == [1, 0]:
            return self._conditions[node.args[0]]  # C++ converts a `bool` so.
        used = node.args[1:] if node.op is Op.ITE else node.args
        found = tuple(condition for arg in used for condition in self._conditions[arg])
        return () if found and node.op is Op.ITE and not is_number(node) else found

    def _conditions_giving(self, node: Expr) -> tuple[Expr, ...]:
        """The conditions whose truth may be the node's own value."""
        if plain(node).op.is_condition:
            return (node,)
        if plain(node) is not node:
            return self._conditions[node.args[0]]
        arms = node.args[1:] if node.op is Op.ITE else ()
        found = tuple(dict.fromkeys(condition for arm in arms for condition in self._conditions[arm]))
        return () if found and is_number(node) else found


def as_number(value: Expr) -> Expr:
    """The value, with its conversion to a number written out if it is a condition."""
    return value + 0 if sort_if_any(value) is Sort.BOOL else value


def with_explicit_tests(condition: Expr) -> Expr:
    """The condition with `!= 0` written out wherever it tests a number that depends on a real input."""

    def finish(node: Expr, copy: Expr) -> Expr:
        return copy.with_args(tuple(map(_tested, copy.args))) if node.op.is_connective or node.op is Op.BRANCH else copy

    return rewrite(condition, finish=finish)


def is_number(value: Expr) -> bool:
    return sort_if_any(value) is Sort.NUMBER


def sort_if_any(value: Expr) -> Sort | None:
    """None for an expression with no normal form, such as one that reads the index of a sum around it."""
    try:
        return sort_of(value)
    except ExpressionError:
        return None


def _tested(value: Expr) -> Expr:
    if _may_be_no_number(value) or not any(domain.is_real for domain in written_inputs(value).values()):
        return value
    return apply(Op.NE, value, 0, at=value.at)


def _may_be_no_number(value: Expr) -> bool:
    if plain(value).op.is_condition:
        return True
    ends = postorder(plain(value), children=lambda node: map(plain, node.args[1:]) if node.op is Op.ITE else ())
    return any(_is_word(node) for node in ends)


def _is_word(node: Expr) -> bool:
    written = node.data.domain.smallest if node.op is Op.INPUT else node.data if node.op is Op.LITERAL else None
    return node.op is Op.ENUM or isinstance(written, str)
