"""The few conditions that matter to one part of a large expression.

In `0 if x == 0 else (x - 1) // 32`, a question about `x - 1` needs `x != 0`, and seldom the many tests that lead there.
"""

from collections.abc import Callable, Iterable, Iterator
from itertools import islice
from typing import NamedTuple

from checker.terms.expr import Expr, Op, all_of, negate
from checker.terms.walk import breadth_first, operands, postorder, unwrapped

MAX_NEW_NODES = 60  # that a condition near to a value has, besides the value's own


class Decision(NamedTuple):
    """A test, and how it came out."""

    test: Expr
    holds: bool

    @property
    def condition(self) -> Expr:
        return negate(negate(self.test)) if self.holds else negate(self.test)


def decisions_in(test: Expr, holds: bool) -> Iterator[Decision]:
    """Split a decision into those that follow from it, such as the parts of an `and` that holds."""
    pending = [(test, holds)]
    while pending:
        test, holds = pending.pop()
        test = unwrapped(test)
        if test.op is Op.NOT or test.op is (Op.AND if holds else Op.OR):
            pending += [(part, holds != (test.op is Op.NOT)) for part in reversed(test.args)]
        else:
            yield Decision(test, holds)


def decided_before(
    postordered: list[Expr], children: Callable[[Expr], tuple[Expr, ...]] = operands
) -> dict[Expr, tuple[Decision, ...]]:
    """For each node of an expression, the decisions that are made on every path to it."""
    found: dict[Expr, tuple[Decision, ...]] = {postordered[-1]: ()}
    for node in reversed(postordered):
        for place, child in enumerate(children(node)):
            path = found[node]
            if own := _decisions_for(node, place):
                path = tuple(dict.fromkeys([*path, *own]))
            if (other := found.get(child, path)) is not path:
                path = tuple(filter(set(other).__contains__, path))
            found[child] = path
    return found


def _decisions_for(node: Expr, place: int) -> list[Decision]:
    if node.op is Op.ITE and place:
        return list(decisions_in(node.args[0], place == 1))
    if node.op is Op.AND or node.op is Op.OR:
        return [it for test in node.args[:place] for it in decisions_in(test, node.op is Op.AND)]
    return []


def near(value: Expr, decisions: Iterable[Decision]) -> Expr:
    """The condition of those decisions that are made of little else than the value's own parts."""
    own = set(postorder(value, children=operands))

    def is_near(test: Expr) -> bool:
        nodes = breadth_first(test, lambda node: [it for it in operands(node) if it not in own])
        return sum(1 for _ in islice(nodes, MAX_NEW_NODES + 1)) <= MAX_NEW_NODES

    return all_of(*(it.condition for it in decisions if is_near(it.test)))
