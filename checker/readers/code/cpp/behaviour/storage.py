"""Memory in which a cell may hold a symbol. Each part that has no cell of its own is that part of the symbol."""

from __future__ import annotations

from collections.abc import Callable, Hashable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, replace

from checker.readers.code.behaviour.recorder import Recorder
from checker.readers.code.cpp.behaviour.copies import is_pointee
from checker.readers.code.cpp.memory import Memory
from checker.readers.code.cpp.running.access import LENGTH
from checker.readers.code.cpp.running.scalars import fixed_value
from checker.readers.code.cpp.types import (
    Enumeration,
    Type,
    arithmetic,
    held_by_optional,
)
from checker.readers.code.cpp.values import (
    Num,
    Path,
    Place,
    Storage,
)
from checker.readers.code.store import Cell
from checker.readers.code.values import UNSET, Value, options
from checker.terms.domain import Domain
from checker.terms.expr import Expr

MAX_CHOICES = 64  # members of an enumeration that are an input's values


@dataclass(frozen=True, eq=False)
class Content(Value):
    """What lies at `steps` inside the symbol `whole`. `version` is the last unread call that was handed it."""

    whole: Expr
    steps: Path = ()
    version: Expr | None = None

    def merge_key(self) -> Hashable:
        return Content, self.whole, self.steps, self.version


class SymbolicMemory(Memory):
    """`written` has each place that the code itself wrote. `on_write` is called with the place after each write."""

    def __init__(self, run: Recorder, on_write: Callable[[Place], None]) -> None:
        super().__init__(run)
        self.written: dict[Cell, Place] = {}
        self._on_write = on_write
        self._reached: dict[tuple[Value, ...], list[Place]] | None = None

    def _written(self, storage: Storage, path: Path) -> Value:
        def around() -> Value:
            outer = self._written(storage, path[:-1])
            if not any(isinstance(it, Content) for _, it in options(outer)):
                return outer
            return self._run.each(
                outer, lambda it: replace(it, steps=(*it.steps, path[-1])) if isinstance(it, Content) else it
            )

        value = self._run.read(storage, path)
        if not path or all(it is not UNSET for _, it in options(value)):
            return super()._written(storage, path)
        return self._run.each(value, lambda it: around() if it is UNSET else it)

    def write(self, place: Place, value: Value) -> None:
        super().write(place, value)
        self._note(place)

    def fill(self, place: Place, value: Value) -> None:
        place = place.part(0, place.type) if is_pointee(place) and isinstance(value, Num) else place
        if isinstance(value, Num) and arithmetic(place.type):  # `*optional = 3` leaves it an optional.
            held = (it for _, it in options(self._run.read(place.storage, place.path)) if isinstance(it, Num))
            value = next((Num(value.expr, it.type) for it in held if held_by_optional(it.type)), value)
        stale = self._inside(place) if isinstance(value, Content) else []
        super().fill(place, value)
        for path in stale:
            self._run.write(place.storage, path, UNSET)
        self._note(place)

    def _note(self, place: Place) -> None:
        self.written.setdefault((place.storage, place.path), place)
        self._on_write(place)

    def cells_in(self, place: Place) -> list[Path]:
        """The parts that have a value of their own on this path, in a fixed order."""
        paths = (it for it in self._inside(place) if self._run.read(place.storage, it) is not UNSET)
        return sorted(paths, key=spelled)

    def reach(self, values: Sequence[Value]) -> list[Place]:
        """Inside `unchanging`, the same values are followed only once."""
        if self._reached is None:
            return self._reach(values)[0]
        if (key := tuple(values)) not in self._reached:
            self._reached[key] = self._reach(values)[0]
        return self._reached[key]

    @contextmanager
    def unchanging(self) -> Iterator[None]:
        """For code that stores no pointer before it has last asked what values reach."""
        outer, self._reached = self._reached, {}
        try:
            yield
        finally:
            self._reached = outer


def domain_of(type_: Type) -> Domain | None:
    """The values of a type, if it is a number or may hold one."""
    type_ = held_by_optional(type_) or type_
    if isinstance(type_, Enumeration) and 0 < len(type_.bound) <= MAX_CHOICES:
        values = [value for member in type_.bound.values() if (value := fixed_value(member)) is not None]
        if len(values) == len(type_.bound):
            # In descending order, the values 0 and 1 are not taken for Booleans.
            return Domain(values=tuple(sorted(set(values), reverse=True)))
    number = arithmetic(type_)
    return number.domain if number else None


def spelled(path: Path) -> str:
    def step(key: Hashable) -> str:
        if key is LENGTH:
            return ".size()"
        return f"[{key}]" if isinstance(key, int) else f".{getattr(key, 'word', None) or getattr(key, 'name', key)}"

    return "".join(map(step, path))
