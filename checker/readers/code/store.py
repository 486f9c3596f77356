"""The executor's memory. Each path stores only the cells that it changed since it forked, so merging paths is cheap."""

from __future__ import annotations

from collections.abc import Hashable, Iterator
from typing import TypeAlias

from checker.readers.code.values import UNSET, Marker, Record, Value, choose
from checker.terms.expr import TRUE, Expr, Op, all_of, any_of, negate
from checker.terms.walk import unwrapped

Cell: TypeAlias = tuple[Record, Hashable]

BORN = Marker("born")  # the key of the cell that tells on which paths a record exists

_RECALLED_FORKS = 48


class State:
    """`condition` is what this state adds to its parent's path. A state is not written while a child of it is alive."""

    def __init__(self, parent: State | None = None, condition: Expr = TRUE) -> None:
        self.parent = parent
        self.condition = condition
        self.depth: int = parent.depth + 1 if parent else 0
        self.path: Expr = all_of(parent.path, condition) if parent else condition
        self.cells: dict[Cell, Value] = {}
        self._facts = _implied(condition)

    def read(self, cell: Cell) -> Value:
        state: State | None = self
        while state is not None:
            if (value := state.cells.get(cell)) is not None:
                return value
            state = state.parent
        return cell[0].initial.get(cell[1], UNSET)

    def knows(self, condition: Expr) -> bool | None:
        """The condition's truth, if this path has lately forked on that very expression."""
        atom, positive = _atom(condition)
        state: State | None = self
        while state is not None and self.depth - state.depth < _RECALLED_FORKS:
            if (truth := state._facts.get(atom)) is not None:
                return truth == positive
            state = state.parent
        return None

    def changes_since(self, ancestor: State) -> dict[Cell, Value]:
        changes: dict[Cell, Value] = {}
        for state in reversed(list(self._up_to(ancestor))):
            changes.update(state.cells)
        return changes

    def descends_from(self, ancestor: State) -> bool:
        """Whether it is that state, or forked from it."""
        state = self
        while state.depth > ancestor.depth and state.parent is not None:
            state = state.parent
        return state is ancestor

    def condition_since(self, ancestor: State) -> Expr:
        return all_of(*reversed([state.condition for state in self._up_to(ancestor)]))

    def _up_to(self, ancestor: State) -> Iterator[State]:
        state = self
        while state is not ancestor and state.parent is not None:
            yield state
            state = state.parent


def merge(first: State, second: State) -> tuple[State, Expr]:
    """One state for two disjoint paths, and the condition that tells the first from the second."""
    fork = _common_ancestor(first, second)
    selector, other = first.condition_since(fork), second.condition_since(fork)
    complete = other.op is Op.NOT and other.args[0] is selector
    merged = State(fork, TRUE if complete else any_of(selector, other))
    ours, theirs = first.changes_since(fork), second.changes_since(fork)
    for cell in {**ours, **theirs}:
        birth = (cell[0], BORN)
        if (birth in ours) != (birth in theirs):
            merged.cells[cell] = ours.get(cell) or theirs[cell]
        else:
            merged.cells[cell] = choose(
                selector, ours.get(cell) or fork.read(cell), theirs.get(cell) or fork.read(cell)
            )
    return merged, selector


def split(state: State, condition: Expr) -> tuple[State, State]:
    return State(state, condition), State(state, negate(condition))


def _common_ancestor(first: State, second: State) -> State:
    while first is not second:
        if first.depth < second.depth:
            first, second = second, first
        assert first.parent is not None
        first = first.parent
    return first


def _atom(condition: Expr) -> tuple[Expr, bool]:
    positive = True
    while (condition := unwrapped(condition)).op is Op.NOT:
        condition, positive = condition.args[0], not positive
    return condition, positive


def _implied(condition: Expr) -> dict[Expr, bool]:
    facts: dict[Expr, bool] = {}
    pending = [(condition, True)]
    while pending and len(facts) < 32:  # Only a shortcut: deeper facts are left to the prover.
        part, truth = pending.pop()
        atom, positive = _atom(part)
        facts[atom] = truth = truth == positive
        if atom.op is (Op.AND if truth else Op.OR):
            pending += [(arg, truth) for arg in atom.args if arg not in facts]
    return facts
