"""Split a large question about a value that code chooses among routes, into a small one for each route.

    if is_small(n): cores = rows                    `cores <= 64` is asked of `rows`,
    else: cores = min(64, ceil(n / search(n)))      and of `min(64, t)` for any `t` in the quotient's range

Every point that meets the question meets all the conditions of some route, so ruling out one for each is a proof.
"""

from collections.abc import Callable, Iterator
from itertools import islice

from checker.prover.windows import windows
from checker.terms.conditions import is_met
from checker.terms.expr import TRUE, Expr, Op, all_of
from checker.terms.facts import Sort, sort_of
from checker.terms.loop import conjuncts_of, has_loops
from checker.terms.paths import Decision, decisions_in
from checker.terms.walk import breadth_first, operands, postorder, rewrite, unwrapped

MAX_ROUTES = 32


def by_route(given: Expr, fault: Expr, rest: Expr = TRUE) -> list[Iterator[Expr]]:
    """For each route, conditions that follow there from the three, the smallest first. Only the last has `rest`.

    There are none if the fault is about no choice, or about one with too many routes.
    """
    nodes = breadth_first(fault, lambda it: () if it.op in (Op.ITE, Op.LOOP, Op.SUM) else _always_evaluated(it))
    choice = next((it for it in nodes if it.op is Op.ITE and has_loops(it) and sort_of(it) is Sort.NUMBER), None)
    if choice is None:
        return []
    # A search that was written out has very many routes, and is then asked about as one.
    attempts = (list(islice(_routes(choice, is_split), MAX_ROUTES + 1)) for is_split in (lambda _: True, has_loops))
    routes = next((it for it in attempts if len(it) <= MAX_ROUTES), [])
    copies = [it for it in postorder(fault, children=operands) if unwrapped(it) is choice]
    return [_conditions(given, rewrite(fault, dict.fromkeys(copies, it).get), path, rest) for it, path in routes]


def _always_evaluated(node: Expr) -> tuple[Expr, ...]:
    return node.args[:1] if node.op is Op.AND or node.op is Op.OR else operands(node)


def _routes(choice: Expr, is_split: Callable[[Expr], bool]) -> Iterator[tuple[Expr, list[Decision]]]:
    pending: list[tuple[Expr, list[Decision]]] = [(choice, [])]
    while pending:
        value, path = pending.pop()
        if (node := unwrapped(value)).op is not Op.ITE or not is_split(node):
            yield node, path
            continue
        test, then, otherwise = node.args
        pending += [(otherwise, [*path, *decisions_in(test, False)]), (then, [*path, *decisions_in(test, True)])]


def _conditions(given: Expr, fault: Expr, path: list[Decision], rest: Expr) -> Iterator[Expr]:
    decided = [it.condition for it in path]
    yield from windows([*conjuncts_of(given), *decided, fault])
    yield is_met(all_of(given, *decided, fault))
    if rest is not TRUE:
        yield is_met(all_of(given, rest, *decided, fault))
