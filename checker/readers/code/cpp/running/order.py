"""Evaluate arguments and operands, allowing for each order in which a compiler may evaluate them.

They are evaluated from left to right, with a record of the cells that each one touches. If one writes what another
reads or writes, as in `Pair(arena.Take(4), arena.Take(8))`, that run is undone, and the other orders are run too, under
an unknown test. A value that is the same in every order loses the unknown again, and any other is unread.
"""

from __future__ import annotations

from collections.abc import Callable, Collection, Sequence
from dataclasses import replace
from functools import partial
from itertools import permutations
from typing import NamedTuple

from checker.design.claims import Unread
from checker.readers.code.cpp.machine import Machine, quoted
from checker.readers.code.cpp.memory import AccessSet, Cell
from checker.readers.code.cpp.running.scalars import load
from checker.readers.code.cpp.source.syntax import Node
from checker.readers.code.cpp.source.tokens import ASSIGNMENTS
from checker.readers.code.cpp.types import arithmetic
from checker.readers.code.cpp.values import Place, type_of
from checker.readers.code.executor import PathEnded
from checker.readers.code.values import Record, Value, options

MAX_PERMUTED = 3  # More operands than this are only rotated, each way round, so that each is once first and once last.

_MAY_ACT = frozenset({"(", "{", "[", *ASSIGNMENTS})


class OrderedOperand(NamedTuple):
    node: Node
    evaluate: Callable[[], Value]


def in_any_order(m: Machine, operands: Sequence[OrderedOperand], by_value: bool) -> list[Value]:
    """With `by_value`, no operand that is a number is bound to a reference."""
    actions = [partial(_loaded, m, operand) if by_value else operand.evaluate for operand in operands]
    if len(operands) < 2 or m.context.typing or not _may_clash(m, operands):
        return [action() for action in actions]
    site = (OrderedOperand, operands[0].node)
    if site not in m.known:
        values: list[Value] = []
        touched: list[AccessSet] = []
        with m.run.trial() as trial:
            ends = m.run.follow(m.run.state, partial(_record, m, actions, values, touched))
            clashing = [own for own, one in enumerate(touched) if any(_clash(one, other) for other in touched)]
            trial.kept = not clashing
            if trial.kept and not ends:
                raise PathEnded
        if not clashing:
            return values
        m.known[site] = clashing
    return _in_every_order(m, operands, actions, m.known[site])


def _loaded(m: Machine, operand: OrderedOperand) -> Value:
    value = operand.evaluate()
    return load(m, value, operand.node) if arithmetic(type_of(value)) else value


def _may_clash(m: Machine, operands: Sequence[OrderedOperand]) -> bool:
    def judge() -> bool:
        nodes = [operand.node for operand in operands if any(token.is_word for token in operand.node.tokens)]
        return len(nodes) > 1 and any(token.text in _MAY_ACT for node in nodes for token in node.tokens)

    return m.once((_may_clash, operands[0].node, len(operands)), judge, True)


def _record(m: Machine, actions: Sequence[Callable[[], Value]], values: list[Value], touched: list[AccessSet]) -> None:
    for action in actions:
        with m.memory.recording() as accesses:
            touched.append(accesses)
            values.append(action())
            accesses.passed = _cells_named(values[-1])


def _cells_named(value: Value) -> set[Cell]:
    return {(it.storage, it.path) for _, it in options(value) if isinstance(it, Place)}


def _clash(one: AccessSet, other: AccessSet) -> bool:
    return one is not other and (_disturbs(one, other) or _disturbs(other, one))


def _disturbs(writer: AccessSet, other: AccessSet) -> bool:
    """What unread code havocs is unread in any order, unless the other operand has seen it or set it."""
    seen = other.read | other.written
    return _overlap(writer.written, seen | other.passed) or _overlap(writer.havocked, seen)


def _overlap(some: Collection[Cell], others: Collection[Cell]) -> bool:
    shared = {storage for storage, _ in some} & {storage for storage, _ in others}
    return any(
        storage is other and path[: len(its)] == its[: len(path)]
        for storage, path in some
        if storage in shared
        for other, its in others
    )


def _in_every_order(
    m: Machine, operands: Sequence[OrderedOperand], actions: Sequence[Callable[[], Value]], clashing: list[int]
) -> list[Value]:
    clashing = [position for position in clashing if position < len(operands)] or [0]
    first, last = operands[clashing[0]].node, operands[clashing[-1]].node
    reason = f"the compiler may evaluate {quoted(first)} before or after {quoted(last)}, and one changes the other"
    why = Unread(first.at, reason, hint="Compute them in statements of their own, in the order that is meant.")
    results = m.run.create(Record())

    def run(order: Sequence[int]) -> None:
        values: list[Value] = []
        touched: list[AccessSet] = []
        _record(m, [actions[position] for position in order], values, touched)
        for position, value, own in zip(order, values, touched, strict=True):
            is_changed = any(other is not own and _overlap(other.written, own.passed) for other in touched)
            m.run.write(results, position, m.run.each(value, partial(_unsequenced, why)) if is_changed else value)

    others = [position for position in range(len(operands)) if position not in clashing]
    orders = [[*order, *others] for order in _orders(clashing)]
    m.run.first([(m.run.unknowns.new(why), partial(run, order)) for order in orders])
    return [m.run.read(results, position) for position in range(len(operands))]


def _unsequenced(why: Unread, value: Value) -> Value:
    return replace(value, unsequenced=why) if isinstance(value, Place) else value


def _orders(positions: list[int]) -> list[Sequence[int]]:
    if len(positions) <= MAX_PERMUTED:
        return list(permutations(positions))
    return [[*row[start:], *row[:start]] for row in (positions, positions[::-1]) for start in range(len(row))]
