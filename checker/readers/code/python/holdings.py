"""Remember what code that was put off has hold of, so that only what has changed since is havocked again.

A large program is havocked after almost every import and unread call. Most of those write to little that was havocked.
"""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass, field
from enum import Enum, auto
from typing import Generic, TypeVar

from checker.readers.code.executor import Executor
from checker.readers.code.store import State
from checker.readers.code.values import Bundle, Record, Value

Use = TypeVar("Use")


class Step(Enum):
    """What has been done to a value."""

    SEARCHED = auto()  # a module, for the names that the code uses
    HAVOCKED = auto()
    GIVEN_UP = auto()  # havocked with all that it names
    USED = auto()  # a class or a function

    __hash__ = object.__hash__


@dataclass
class _Layer:
    """The steps that were taken in one state, and so hold on the paths that go through it."""

    state: State
    taken: dict[tuple[Step, Value], None] = field(default_factory=dict)


class Holdings(Generic[Use]):
    """`done` has the values for which each step holds on the current path."""

    def __init__(self, run: Executor) -> None:
        self._run = run
        self.done: dict[Step, dict[Value, None]] = {step: {} for step in Step}
        self._uses: dict[tuple[Step, Value], Use] = {}
        self._resting: dict[Record, dict[tuple[Step, Value], None]] = defaultdict(dict)
        self._sizes: dict[Bundle, int] = {}
        self._layers: list[_Layer] = []
        self._stale: dict[tuple[Step, Value], None] = {}

    def note(self, step: Step, values: Iterable[Value], use: Use) -> None:
        """The step was taken for the values. It holds until one is written to, or keeps more."""
        done, taken = self.done[step], self._layers[-1].taken
        for value in values:
            done[value], key = None, (step, value)
            if isinstance(value, Record):
                self._uses[key] = use
                self._resting[value][key] = taken[key] = None
            elif isinstance(value, Bundle):
                self._uses[key], self._sizes[value] = use, 0

    def rest_on(self, records: Iterable[Record], step: Step, value: Record) -> None:
        """The step is also out of date once one of these records is written to."""
        for record in records:
            self._resting[record][step, value] = None

    def outdate(self, step: Step, value: Record) -> None:
        self._stale[step, value] = None

    def begin(self) -> None:
        """Work out what is out of date. The last havoc may have been on another path, or in a trial that was undone."""
        run, layers = self._run, self._layers
        while layers and not run.state.descends_from(layers[-1].state):
            self.abandon()
        if not layers or layers[-1].state is not run.state:
            layers.append(_Layer(run.state))
        changed = [key for record in run.written for key in self._resting.get(record, ())]
        grown = (bundle for bundle, size in self._sizes.items() if len(bundle.values) != size)
        changed += [(step, bundle) for bundle in grown for step in Step]
        self._stale |= {(step, value): None for step, value in changed if value in self.done[step]}

    def take_stale(self) -> list[tuple[Step, Value, Use]]:
        """The steps to take again, none of which is `done` any longer. Those for other paths' records wait."""
        stale = {key: None for key in self._stale if not isinstance(key[1], Record) or self._run.exists(key[1])}
        self._stale = {key: None for key in self._stale if key not in stale}
        self._layers[-1].taken |= stale
        for step, value in stale:
            self.done[step].pop(value, None)
        return [(*key, self._uses[key]) for key in stale]

    def abandon(self) -> None:
        """The steps of the last state no longer hold, but the code keeps what it got hold of there."""
        self._stale |= self._layers.pop().taken

    def settle(self) -> None:
        """A havoc is complete."""
        self._sizes = {bundle: len(bundle.values) for bundle in self._sizes}
        self._run.written.clear()
