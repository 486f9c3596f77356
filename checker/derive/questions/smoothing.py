"""Turns a formula into one that calculus applies to: with no rounding, and with one arm of each choice.

At `n = 100`, `max(⌈n/16⌉·16, 64)` takes its first arm, and smooths to `n`.
"""

from __future__ import annotations

from collections.abc import Callable
from typing import NamedTuple

from checker.derive.simplify import Simplifier
from checker.terms.conditions import met_at
from checker.terms.domain import Point
from checker.terms.expr import Expr, Op, apply, literal, negate
from checker.terms.indices import FreeIndices
from checker.terms.walk import postorder, rewrite


class Branching(NamedTuple):
    test: Expr
    then: Expr
    otherwise: Expr


def choice_in(node: Expr) -> Branching | None:
    """A branch, a minimum, a maximum or a magnitude, as a test and two arms."""
    if node.op is Op.ITE:
        return Branching(*node.args)
    if node.op is Op.ABS:
        return Branching(apply(Op.GE, node.args[0], 0), node.args[0], -node.args[0])
    if not node.op.is_extremum:
        return None
    first, *rest = node.args
    others = apply(node.op, *rest) if len(rest) > 1 else node.args[-1]
    return Branching(apply(Op.GE if node.op is Op.MAX else Op.LE, first, others), first, others)


def is_rounded(node: Expr) -> bool:
    return node.op.is_rounding or node.op.is_alignment or node.op.is_remainder or node.op in _QUOTIENTS


_QUOTIENTS = frozenset({Op.FLOOR_DIV, Op.TRUNC_DIV, Op.SHIFT_RIGHT})


def unrounded(node: Expr) -> Expr:
    """What a rounding would be if it did not round. A remainder is then 0."""
    if node.op.is_remainder:
        return literal(0)
    if node.op is Op.SHIFT_RIGHT:
        return node.args[0] / apply(Op.POW, 2, node.args[1])
    return node.args[0] / node.args[1] if node.op in _QUOTIENTS else node.args[0]


def smoothed(simple: Expr, simplify: Simplifier, wanted: Callable[[Expr], bool] = lambda _: True) -> Expr:
    """The formula with each `wanted` rounding left out. Named constants, and tests of equality, stay as they are."""

    def kept(node: Expr) -> Expr | None:
        return node if node.op is Op.NAMED or node.op.is_equality or not wanted(node) else None

    def finish(_: Expr, node: Expr) -> Expr:
        if node.op is Op.SHIFT_LEFT:
            return node.args[0] * apply(Op.POW, 2, node.args[1])
        return unrounded(node) if is_rounded(node) else node

    return simplify(rewrite(simple, kept, finish))


def arm_at(
    simple: Expr, point: Point, simplify: Simplifier, wanted: Callable[[Expr], bool] = lambda _: True
) -> tuple[Expr, list[Expr]]:
    """The formula with each `wanted` choice made as it is at the point, and the tests that say so."""
    tests: dict[Expr, None] = {}
    taken: dict[Expr, Expr] = {}
    indices = FreeIndices()

    def children(node: Expr) -> tuple[Expr, ...]:
        if node.op is Op.NAMED or not wanted(node):
            return ()
        choice = None if indices(node) else choice_in(node)
        if choice is None:
            return node.args
        is_met = met_at(choice.test, point)
        tests[choice.test if is_met else negate(choice.test)] = None
        taken[node] = choice.then if is_met else choice.otherwise
        return taken[node], choice.test

    done: dict[Expr, Expr] = {}
    for node in postorder(simple, children=children):
        done[node] = done[taken[node]] if node in taken else node.with_args(tuple(done.get(it, it) for it in node.args))
    return simplify(done[simple]), [negate(done[it.args[0]]) if it not in done else done[it] for it in tests]
