"""Ask a large question of the few steps that lead up to its fault, with a symbol for each number before them.

    tile = search(n)                                `cores // tiles == 0` is asked for any `tile` in the search's range,
    if n <= tile * cores // 2:                      under the one decision that reads nothing else
        tiles = ceil(n / tile)
        rows = cores // tiles

Every point that meets the question meets each window, so ruling out one window is a proof.
"""

from collections.abc import Iterator
from itertools import islice

from checker.terms.conditions import is_met
from checker.terms.domain import INTEGERS, REALS
from checker.terms.expr import Expr, Op, all_of, unknown
from checker.terms.facts import Sort, bounds, is_integer, sort_of
from checker.terms.loop import has_loops
from checker.terms.loop_ranges import domain_within
from checker.terms.paths import Decision, decisions_in, near
from checker.terms.walk import breadth_first, operands, postorder, rewrite, unwrapped

MAX_WINDOWS = 4
_MAX_PART = 80  # nodes of a decision that a window keeps


def ways_to_meet(condition: Expr) -> Iterator[list[Expr]]:
    """Lists of conditions, each ending in a fault. Every point that meets this condition meets all of some list."""
    *others, fault = (it.condition for it in decisions_in(condition, True))
    if unwrapped(fault).op is not Op.OR:
        yield [*others, fault]
        return
    for each in unwrapped(fault).args:
        yield from ([*others, *way] for way in ways_to_meet(each))


def windows(parts: list[Expr]) -> Iterator[Expr]:
    """Conditions that follow from the parts. Each goes back one named step further from the last part, and then one
    keeps its loops.
    """
    opened: set[Expr] = set()
    for _ in range(MAX_WINDOWS):
        steps = _steps_before(parts[-1], opened)
        if not steps:
            break
        symbols = {
            it: unknown(f"?step{place}", domain_within(INTEGERS if is_integer(it) else REALS, bounds(it)))
            for place, it in enumerate(steps)
        }
        kept = [it for it in parts[:-1] if _is_in_view(it, symbols)]
        yield is_met(rewrite(all_of(*kept, parts[-1]), symbols.get))
        opened.update(steps)
    yield is_met(all_of(near(parts[-1], (Decision(it, holds=True) for it in parts[:-1])), parts[-1]))


def _steps_before(fault: Expr, opened: set[Expr]) -> list[Expr]:
    """The nearest named numbers that read a loop, past those that are `opened`."""
    steps: dict[Expr, None] = {}

    def inside(node: Expr) -> tuple[Expr, ...]:
        if not has_loops(node) or node.op in (Op.LOOP, Op.SUM):
            return ()
        if node.op is Op.NAMED and sort_of(node) is Sort.NUMBER and unwrapped(node) not in opened:
            steps[unwrapped(node)] = None
            return ()
        return operands(node)

    for _ in postorder(fault, children=inside):
        pass
    return list(steps)


def _is_in_view(part: Expr, symbols: dict[Expr, Expr]) -> bool:
    nodes = list(islice(breadth_first(part, lambda it: () if it in symbols else operands(it)), _MAX_PART + 1))
    return len(nodes) <= _MAX_PART and not any(it.op is Op.LOOP and it not in symbols for it in nodes)
