"""Work out which of the modules and statements that a reading put off its values depend on.

What is put off yields unread values, and makes unread all that it may change. A call that reads none of those is right
as it stands. Otherwise the entry is read again, with the code behind those values run in its place:

    reading 1   `from chips import CORES` is put off, and the call reads `CORES`    so `chips` is needed
    reading 2   `tuning` is put off, but assigns `chips.CORES`, which the call reads    so `tuning` is needed
    reading 3   the call reads nothing that was put off
"""

from __future__ import annotations

import ast
from collections.abc import Callable, Hashable, Iterable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field

from checker.design.claims import Reading, Unread
from checker.readers.code.python.machine import UNLIMITED, Machine
from checker.readers.code.values import Opaque, Value, options
from checker.terms.budgets import budget
from checker.terms.location import Location

LOOK_AHEAD = 1_500  # steps for which a reading that must be repeated goes on, to find more that is needed
MAX_SUSPECTED = 750_000  # characters of needed modules, past which none is run only because it may patch a value
MAX_HAVOC_STEPS = 30_000  # in one reading, past which the last such modules are put off again


class TooCostly(Exception):
    """The modules that were run because they may patch a value take too long. The needs have been cut back."""


@dataclass
class Needs:
    """What earlier readings showed. `parts` are stems of modules, and places of statements at a module's top level.

    `slow` has the statements that overspent their allowance. `fallback` is `parts` before the last code was added that
    only may patch a value. No more such code is added once the needs are cut back to it.
    """

    parts: set[Hashable] = field(default_factory=set)
    slow: set[Hashable] = field(default_factory=set)
    wants_all: bool = False
    fallback: set[Hashable] | None = None
    is_cut_back: bool = False
    is_trusting: bool = False  # Code that only gets hold of a module or class replaces no function in it.

    def __contains__(self, part: Hashable) -> bool:
        return self.wants_all or part in self.parts


class Demand:
    """`depth` counts the modules whose top level is running. What those read is needed only if the call needs them."""

    def __init__(self, py: Machine, needs: Needs) -> None:
        self.needs = needs
        self.depth = 0
        self.is_paused = False
        self._py = py
        self._causes: dict[str, Callable[[], Iterable[Hashable]]] = {}
        self._read_at: dict[tuple[str, int], set[str]] = {}
        self._demanded: set[str] = set()
        self._tracing: set[str] = set()
        self._first_wanted: set[Hashable] = set()  # what made this reading one that must be repeated
        self._havoc_steps: float = 0
        self._suspicions: set[str] = set()
        self.size_of: Callable[[str], int] = lambda stem: 0
        self._before_call = (0, 0)

    def put_off(self, at: Location, reason: str, causes: Callable[[], Iterable[Hashable]], hint: str = "") -> Unread:
        """The reason for values that running the `causes` would make readable."""
        why = Unread(at, reason, hint=hint)
        self._causes[reason] = causes
        self._py.unread_modules.add(why)
        self._py.run.watcher = self._watch
        return why

    def suspect(self, at: Location, reason: str, causes: Callable[[], Iterable[Hashable]]) -> Unread:
        """The same for a value that the `causes` only may change. It stays unread if they are too much to run."""
        self._suspicions.add(reason)
        return self.put_off(at, reason, causes, "`--effort 4` allows four times as much of that code to be read.")

    def is_put_off(self, value: Value) -> bool:
        return isinstance(value, Opaque) and value.why.reason in self._causes

    def is_suspicion(self, why: Unread) -> bool:
        return why.reason in self._suspicions

    def causes_of(self, why: Unread) -> list[Hashable]:
        """A reason that lies behind itself adds nothing the second time."""
        if why.reason in self._tracing:
            return []
        self._tracing.add(why.reason)
        try:
            return list(self._causes[why.reason]())
        finally:
            self._tracing.remove(why.reason)

    def require(self, why: Unread) -> None:
        self._demanded |= self._behind(why)

    def insist(self, why: Unread) -> None:
        """Require it whatever it costs, since no unread value stands for what the code may do."""
        self._suspicions.discard(why.reason)
        self.require(why)

    @contextmanager
    def passing_over(self) -> Iterator[dict[Unread, None]]:
        """Within this, what is read is not needed for that. Gives the reasons of what was put off among it."""
        run, met = self._py.run, dict[Unread, None]()

        def note(value: Value) -> None:
            for _, option in () if self.is_paused else options(value):
                if isinstance(option, Opaque) and option.why.reason in self._causes:
                    met[option.why] = None

        watcher, run.watcher = run.watcher, run.watcher and note
        try:
            yield met
        finally:
            run.watcher = watcher

    @property
    def will_repeat(self) -> bool:
        """Whether the call is already known to need more than this reading ran."""
        return bool(self._first_wanted)

    def charge(self, steps: float) -> None:
        """Count the work of allowing for what was put off."""
        self._havoc_steps += steps
        needs = self.needs
        if needs.fallback is not None and self._havoc_steps > budget(MAX_HAVOC_STEPS):
            needs.parts, needs.fallback, needs.is_cut_back = needs.fallback, None, True
            raise TooCostly

    def call_starts(self) -> None:
        self._before_call = len(self._py.run.failures), self._py.run.unknowns.count

    def widen(self, reading: Reading | None) -> bool:
        """Add to the needs what this reading depended on. Returns whether the entry must be read again."""
        run, (failures, unknowns) = self._py.run, self._before_call
        if not self._causes:
            return False
        names = [name for failure in run.failures[failures:] for name in run.unknowns.written(failure.condition)]
        for why in (*map(run.unknowns.reason, names), *run.unknowns.reasons_since(unknowns)):
            self.require(why)
        for why in (*reading.unread.values(), *reading.warnings) if reading else ():
            self.require(why)
        wanted = self._wanted(self._demanded) | self._first_wanted
        if wanted - self._wanted(self._demanded - self._suspicions) and not self.needs.is_cut_back:
            self.needs.fallback = set(self.needs.parts)
        self.needs.parts |= wanted
        return bool(wanted)

    def _watch(self, value: Value) -> None:
        py = self._py
        if self.is_paused or (self.depth and isinstance(py.node, (ast.Import, ast.ImportFrom))):
            return
        for _, option in options(value):
            if isinstance(option, Opaque) and (reasons := self._behind(option.why)):
                if self.depth:
                    # What this line computes from the value may be unread for a reason of its own.
                    line = py.frame.module.path, getattr(py.node, "lineno", 0)
                    self._read_at.setdefault(line, set()).update(reasons)
                elif fresh := reasons - self._demanded:
                    self._demanded |= fresh
                    if py.allowance == UNLIMITED and (wanted := self._wanted(fresh)):
                        self._first_wanted = wanted
                        py.allowance = py.run.steps + LOOK_AHEAD

    def _wanted(self, reasons: set[str]) -> set[Hashable]:
        parts = set(self.needs.parts)
        for reason in sorted(reasons - self._suspicions if self.needs.is_cut_back else reasons):
            more = parts.union(self._causes[reason]())
            sizes = (self.size_of(it) for it in more if isinstance(it, str))
            if reason not in self._suspicions or sum(sizes) <= budget(MAX_SUSPECTED):
                parts = more
        return parts - self.needs.parts

    def _behind(self, why: Unread) -> set[str]:
        return {why.reason} if why.reason in self._causes else self._read_at.get((why.at.path, why.at.line), set())
