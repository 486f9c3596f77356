"""Remember what code that was put off has hold of, so that it is havocked again only after something has changed.

A large program is havocked after almost every import. Most imports write to nothing that was havocked before.
"""

from __future__ import annotations

from collections.abc import Iterable

from checker.readers.code.executor import Executor
from checker.readers.code.python.values import Class, Function, Instance
from checker.readers.code.values import Bundle, Marker, Record, Value


class Holdings:
    """`values` and `classes` have been havocked, and `given_up` with all that they name. None needs it again."""

    def __init__(self, run: Executor) -> None:
        self._run = run
        self.values: set[Value] = set()
        self.classes: dict[Class, None] = {}
        self.given_up: set[Value] = set()
        self._records: set[Record] = set()
        self._bundles: dict[Bundle, int] = {}
        self._notes, self._last = Record(), Marker("havocked")

    def rest_on(self, values: Iterable[Value]) -> None:
        """The holdings are out of date once one of these is written to, or keeps more."""
        for value in values:
            if isinstance(value, Record):
                self._records.add(value)
            elif isinstance(value, Bundle):
                self._bundles[value] = len(value.values)

    def rest_on_names(self, values: Iterable[Value]) -> None:
        """The same for the scopes in which these functions and objects find their names."""
        for value in values:
            if isinstance(value, Function):
                self._records.update(frame.cells for frame in value.home.outwards())
                self._records.add(value.home.module)
            elif isinstance(value, Instance):
                self._records.update(value.cls.known)

    def drop_if_stale(self) -> None:
        run = self._run
        # The last havoc may have been on another path, or in a trial that was undone.
        is_current = run.state.read((self._notes, None)) is self._last and self._records.isdisjoint(run.written)
        if not (is_current and all(len(bundle.values) == size for bundle, size in self._bundles.items())):
            self.drop()

    def drop(self) -> None:
        self.values, self.classes, self.given_up, self._bundles = set(), {}, set(), {}

    def settle(self) -> None:
        """A havoc is complete."""
        self._last = Marker("havocked")
        self._run.write(self._notes, None, self._last)
        self._run.written.clear()
