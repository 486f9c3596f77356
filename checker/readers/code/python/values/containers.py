"""Python's tuples, lists, sets, dicts, ranges and iterators."""

from __future__ import annotations

from collections.abc import Callable, Hashable, Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import zip_longest
from typing import TYPE_CHECKING, Self, TypeAlias

from checker.readers.code.values import NOTHING, Compound, Marker, Record, Value, choose, either
from checker.terms.expr import FALSE, TRUE, Expr

if TYPE_CHECKING:
    from checker.readers.code.python.values.objects import Class

GuardedItem: TypeAlias = tuple[Expr, Value]
Consumer: TypeAlias = Callable[[Value], object]

CONTENT = Marker("content")  # the key of the cell that holds a container's `Items`


@dataclass(frozen=True, eq=False)
class Items(Compound):
    """A tuple, or what a container holds: those of the entries whose conditions are true.

    `cls` is a named tuple's class. What a set holds is not `ordered`.
    """

    entries: tuple[GuardedItem, ...] = ()
    cls: Class | None = None
    ordered: bool = True

    @staticmethod
    def of(values: Iterable[Value], cls: Class | None = None) -> Items:
        return Items(tuple((TRUE, value) for value in values), cls)

    @cached_property
    def dense(self) -> bool:
        return all(present is TRUE for present, _ in self.entries)

    def parts(self) -> list[Value]:
        return [value for _, value in self.entries]

    def merge_key(self) -> Hashable:
        return Items, self.cls, self.ordered

    def merged(self, condition: Expr, other: Self) -> Value:
        entries = []
        for ours, theirs in zip_longest(self.entries, other.entries):
            (here, one), (there, another) = ours or (FALSE, theirs[1]), theirs or (FALSE, ours[1])
            entries.append(
                ours if ours is theirs else (either(condition, here, there), choose(condition, one, another))
            )
        return Items(tuple(entries), self.cls, self.ordered)

    def joined(self, other: Value) -> Compound | None:
        return self if self.components_of(other) is not None else None

    def components_of(self, value: Value) -> Sequence[Value] | None:
        is_alike = isinstance(value, Items) and value.dense and value.merge_key() == self.merge_key()
        return parts if is_alike and self.ordered and len(parts := list(value.parts())) == len(self.entries) else None

    def with_components(self, components: Sequence[Value]) -> Value:
        return Items.of(components, self.cls)


class List(Record):
    pass


class Set(Record):
    pass


class Dict(Record):
    """Each value has a cell of its own, so that a loop can sum it up. `factory` is a `defaultdict`'s."""

    factory: Value = NOTHING


@dataclass(frozen=True, eq=False)
class DictView(Value):
    """`shows` is "keys", "values" or "items"."""

    mapping: Dict
    shows: str

    def parts(self) -> Iterable[Value]:
        return (self.mapping,)


@dataclass(frozen=True, eq=False)
class Range(Value):
    start: Expr
    stop: Expr
    step: Expr


class PyIterator(Record):
    """An iterator. `produce(consume, any_order)` hands each item to the consumer as it is made."""

    def __init__(self, produce: Callable[[Consumer, bool], object], sources: Iterable[Value] = ()) -> None:
        super().__init__()
        self.produce, self._sources = produce, tuple(sources)

    def parts(self) -> Iterable[Value]:
        return self._sources
