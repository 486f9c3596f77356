"""Code spells `⌈a/b⌉` and `align_up(a, b)` in many ways. The normal form says whether an expression is one."""

from __future__ import annotations

from collections.abc import Iterator

from checker.terms.expr import COMPARISONS, Expr, Op, apply
from checker.terms.facts import Sort, same, sort_of
from checker.terms.walk import postorder

_OUTERMOST = frozenset({Op.FLOOR, Op.NEG, Op.ADD, Op.SUB, Op.ITE})
_AROUND_A_ROUNDING = frozenset({Op.ADD, Op.SUB, Op.ITE, *COMPARISONS})


def as_ceilings(node: Expr) -> Iterator[Expr]:
    """Each ceiling of a division nearby that equals the simplified expression."""
    if node.op not in _OUTERMOST or sort_of(node) is not Sort.NUMBER:
        return
    for part in postorder(node, children=lambda it: it.args if it is node or it.op in _AROUND_A_ROUNDING else ()):
        for dividend, divisor in _divisions(part):
            ceiling = apply(Op.CEIL, dividend / divisor)
            yield from (guess for guess in (ceiling, ceiling * divisor) if same(guess, node))


def _divisions(part: Expr) -> list[tuple[Expr, Expr]]:
    if part.op is Op.MOD:
        return [(part.args[0], part.args[1])]
    if part.op is not Op.FLOOR or part.args[0].op is not Op.DIV:
        return []
    top, bottom = part.args[0].args
    return [(top - bottom + 1, bottom), (top + 1, bottom), (-top, bottom)]
