"""Infer whether a formula is a number, a Boolean or a string, which is called its sort."""

from collections.abc import Callable
from enum import Enum, auto

from checker.terms.domain import Scalar
from checker.terms.expr import Expr, Op, apply
from checker.terms.walk import rewrite


class FormulaSort(Enum):
    NUMBER = auto()
    BOOLEAN = auto()
    STRING = auto()


class StringError(Exception):
    """A string stands where a number or a condition is needed."""


def sort_of_value(value: Scalar) -> FormulaSort:
    return (
        FormulaSort.STRING
        if isinstance(value, str)
        else FormulaSort.BOOLEAN
        if isinstance(value, bool)
        else FormulaSort.NUMBER
    )


def common_sort(*sorts: FormulaSort | None) -> FormulaSort | None:
    return sorts[0] if len(set(sorts)) == 1 else None


def with_sort(expr: Expr, sort_of_name: Callable[[str], FormulaSort | None]) -> tuple[Expr, FormulaSort | None]:
    """The formula and its sort, or None for an unknown sort. `and` and `or` of numbers become choices, as in Python."""
    sorts: dict[Expr, FormulaSort | None] = {}

    def finish(_: Expr, node: Expr) -> Expr:
        args = [sorts[arg] for arg in node.args]
        if FormulaSort.STRING in (args[:1] if node.op is Op.ITE else args) and node.op not in (Op.EQ, Op.NE, Op.GUARD):
            raise StringError
        if node.op in (Op.AND, Op.OR) and FormulaSort.NUMBER in (args if node.op is Op.OR else args[-1:]):
            node = _as_choice(node)
            sorts[node] = FormulaSort.NUMBER
        else:
            sorts[node] = sort_of_name(node.data) if node.op is Op.REF else _sort(node, args)
        return node

    result = rewrite(expr, finish=finish)
    return result, sorts[result]


def _sort(node: Expr, args: list[FormulaSort | None]) -> FormulaSort | None:
    if node.op is Op.LITERAL:
        return sort_of_value(node.data)
    if node.op is Op.ITE:
        return common_sort(*args[1:])
    if node.op is Op.GUARD:
        return args[0]
    return FormulaSort.BOOLEAN if node.op.is_condition else FormulaSort.NUMBER


def _as_choice(node: Expr) -> Expr:
    value = node.args[-1]
    for earlier in reversed(node.args[:-1]):
        arms = (earlier, value) if node.op is Op.OR else (value, earlier)
        value = apply(Op.ITE, apply(Op.NE, earlier, 0, at=node.at), *arms, at=node.at)
    return value
