"""Tell apart the names of an object whose type is not known, though they share one storage.

    Range a = whole, b = whole;
    b.advance();        // `a` has missed this change, unless `Range` is a kind of pointer
    return a == b;

So what is read through `a` is only the same on both sides if it is read through a name that missed the same changes.
"""

from __future__ import annotations

from collections.abc import Hashable
from dataclasses import dataclass, field, fields, replace
from typing import Any

from checker.readers.code.cpp.source.syntax import Node
from checker.readers.code.cpp.types import Type
from checker.readers.code.cpp.values import Place, Storage
from checker.terms.expr import Expr


@dataclass(eq=False)
class _Name:
    """All names of an object share `changes`, which has the name through which each was made."""

    changes: list[_Name] = field(default_factory=list)
    source: _Name | None = None
    inherited: int = 0  # how many changes came before it was copied from its source

    def has_seen(self, change: int) -> bool:
        if self.source and change < self.inherited:
            return self.source.has_seen(change)
        return self.changes[change] is self


@dataclass(frozen=True, eq=False)
class Handle(Place):
    """A symbol's storage, or a part of it, with the way by which the code got there.

    A copy that a variable holds is, as a number, what it was when its owners had these `versions`. `names` are its
    own and those of the objects that it is a member of. It `is_pointee` in `*e` and `e->x`, and `behind` then has
    what `e` had missed.
    """

    versions: tuple[Expr, ...] | None = None
    names: tuple[_Name, ...] = ()
    is_pointee: bool = False
    behind: str = ""

    def part(self, key: Hashable, type_: Type, const: bool = False) -> Place:
        part = super().part(key, type_, const)
        return as_handle(part, names=self.names, is_pointee=self.is_pointee, behind=self.behind)

    def named_by(self, origin: Node) -> Place:
        return replace(self, origin=origin, unsequenced=None)

    def merge_key(self) -> Hashable:
        return super().merge_key(), self.versions, self.names, self.is_pointee, self.behind


def as_handle(place: Place, **changes: Any) -> Handle:
    if isinstance(place, Handle):
        return replace(place, **changes)
    return Handle(**{it.name: getattr(place, it.name) for it in fields(Place)}, **changes)


def is_pointee(value: object) -> bool:
    return isinstance(value, Handle) and value.is_pointee and not value.path


class Copies:
    """Paths are not told apart, so a name has missed a change that any earlier branch made."""

    def __init__(self) -> None:
        self._originals: dict[tuple[Storage, bool], _Name] = {}

    def _names(self, place: Place) -> tuple[_Name, ...]:
        if isinstance(place, Handle) and place.names:
            return place.names
        return (self._originals.setdefault((place.storage, isinstance(place, Handle) and place.is_pointee), _Name()),)

    def copy(self, handle: Place) -> Handle:
        return as_handle(handle, names=tuple(_Name(it.changes, it, len(it.changes)) for it in self._names(handle)))

    def member(self, cell: Place, held: Place) -> Handle:
        """The handle that a member of an unknown object holds, as a part of that object."""
        behind = cell.behind if isinstance(cell, Handle) else ""
        return as_handle(held, names=(*self._names(cell), *self._names(held)), behind=behind)

    def pointee(self, pointer: Place, target: Place) -> Handle:
        return as_handle(target, is_pointee=True, behind=self.missed(pointer))

    def pointer(self, pointee: Handle) -> Handle:
        """The `e` of `&*e`."""
        return replace(pointee, is_pointee=False, names=self._names(pointee))

    def change(self, place: Place) -> None:
        for name in self._names(place):
            name.changes.append(name)

    def has_changed(self, place: Place) -> bool:
        return bool(self._names(place)[-1].changes)

    def missed(self, place: Place) -> str:
        """Words for the changes that were made through other names. Empty if there are none."""
        numbers = (
            f" {level}.{change}"
            for level, name in enumerate(self._names(place))
            for change, maker in enumerate(name.changes)
            if maker is not name and not name.has_seen(change)
        )
        return (place.behind if isinstance(place, Handle) else "") + "".join(numbers)
