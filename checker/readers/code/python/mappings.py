"""Model dicts and sets, whose keys may depend on the inputs."""

from __future__ import annotations

from collections.abc import Hashable, Iterable
from dataclasses import dataclass
from functools import cached_property, partial
from itertools import zip_longest
from typing import Self

from checker.readers.code.python.comparisons import among, same_or_equal
from checker.readers.code.python.machine import Machine
from checker.readers.code.python.sequences import joined, kept, select
from checker.readers.code.python.type_errors import require_hashable
from checker.readers.code.python.values import (
    CONTENT,
    Class,
    Dict,
    Function,
    GuardedItem,
    Items,
    Native,
    PyNumber,
    Set,
    constant,
)
from checker.readers.code.values import NOTHING, UNSET, Opaque, Primitive, Value, either, options
from checker.terms.expr import FALSE, TRUE, Expr, Op, all_of, any_of, negate
from checker.terms.walk import unwrapped


class DictKey(Value):
    """`slot` is the key of the cell that holds its value. Keys that are not `fixed` have to be compared."""

    def __init__(self, value: Value) -> None:
        self.value = value
        slot = _slot(value)
        self.fixed = slot is not None
        self.slot: Hashable = self if slot is None else slot

    def parts(self) -> Iterable[Value]:
        return (self.value,)


def _slot(value: Value) -> Hashable | None:
    if isinstance(value, PyNumber) and value.rounds and unwrapped(value.expr).op is not Op.LITERAL:
        return None  # Which key a computed float is depends on its rounding.
    if isinstance(value, Primitive):
        return constant(value.expr)
    if isinstance(value, Items) and value.dense:
        slots = tuple(map(_slot, value.parts()))
        return None if None in slots else slots
    return value if value is NOTHING or isinstance(value, (Class, Function, Native)) else None


@dataclass(frozen=True, eq=False)
class DictKeys(Items):
    """A dict's content: a `DictKey` in each entry. A key's cell is set just where the key is present."""

    @cached_property
    def keys(self) -> list[tuple[Expr, DictKey]]:
        return [(present, key) for present, key in self.entries if isinstance(key, DictKey)]

    @cached_property
    def fixed(self) -> bool:
        return all(key.fixed for _, key in self.keys)

    def merged(self, condition: Expr, other: Self) -> Value:
        entries: list[GuardedItem] = []
        for ours, theirs in zip_longest(self.keys, other.keys):
            if ours and theirs and ours[1].value is theirs[1].value and ours[1].slot == theirs[1].slot:
                entries.append((either(condition, ours[0], theirs[0]), ours[1]))
            else:
                entries += [(all_of(condition, ours[0]), ours[1])] if ours else []
                entries += [(all_of(negate(condition), theirs[0]), theirs[1])] if theirs else []
        return DictKeys(tuple(entries))


def new_dict(py: Machine, pairs: Iterable[tuple[Value, Value]] = ()) -> Dict:
    made = py.run.create(Dict())
    keys: dict[Hashable, GuardedItem] = {}
    others: list[tuple[Value, Value]] = []
    for key, value in ((DictKey(key), value) for key, value in pairs):
        if key.fixed and not others:
            keys.setdefault(key.slot, (TRUE, key))
            py.run.write(made, key.slot, value)
        else:
            others.append((key.value, value))
    py.run.write(made, CONTENT, DictKeys(tuple(keys.values())))
    for other, value in others:
        put(py, made, other, value)
    return made


def get(py: Machine, mapping: Dict, wanted: Value) -> Value:
    """The value under a key, or `UNSET` where the key is absent."""

    def read(content: Value, value: Value) -> Value:
        require_hashable(py, value)
        key = DictKey(value)
        if not isinstance(content, DictKeys):
            return py.or_else(py.run.read(mapping, key.slot), lambda: py.unread(content, *_values(py, mapping)))
        if key.fixed and content.fixed:
            return py.run.read(mapping, key.slot)
        if isinstance(value, Opaque):
            return py.unread(value, *_values(py, mapping))
        cases = [(hit, py.run.read(mapping, found.slot)) for hit, found in _hits(py, content, value)]
        return select(py, [*cases, (TRUE, UNSET)])

    return py.each_of([py.run.read(mapping, CONTENT), wanted], read)


def has(py: Machine, mapping: Dict, wanted: Value) -> Expr:
    def question(content: Value, key: Value) -> Expr:
        if not isinstance(content, DictKeys) or isinstance(key, Opaque):
            return py.relation("in", content, key)
        return py.ask([get(py, mapping, key)], lambda found: FALSE if found is UNSET else TRUE)

    return py.ask([py.run.read(mapping, CONTENT), wanted], question)


def _values(py: Machine, mapping: Dict) -> list[Value]:
    py.run.step(len(mapping.keys) // 8)
    return [py.run.read(mapping, slot) for slot in mapping.keys if slot is not CONTENT]


def _hits(py: Machine, content: DictKeys, wanted: Value) -> list[tuple[Expr, DictKey]]:
    py.run.step(len(content.entries) // 4)
    tests = ((all_of(present, same_or_equal(py, key.value, wanted)), key) for present, key in content.keys)
    return [(hit, key) for test, key in tests if (hit := py.run.decide(test)) is not FALSE]


def put(py: Machine, mapping: Dict, wanted: Value, new: Value) -> None:
    """Set the value under a key. Putting `UNSET` removes the key."""
    run = py.run

    def replace(content: DictKeys, old: DictKey) -> None:
        run.write(mapping, old.slot, new)
        if new is UNSET:
            run.write(mapping, CONTENT, DictKeys(tuple(entry for entry in content.keys if entry[1].slot != old.slot)))

    def add(content: DictKeys, key: DictKey, absent: Expr = TRUE) -> None:
        if new is not UNSET:
            run.step(len(content.entries) // 64)
            run.write(mapping, key.slot, new)
            if run.decide(absent) is not FALSE:
                run.write(mapping, CONTENT, DictKeys((*content.entries, (run.decide(absent), key))))

    def write(content: Value, value: Value) -> None:
        require_hashable(py, value)
        key = DictKey(value)
        if not isinstance(content, DictKeys) and key.fixed:
            run.write(mapping, key.slot, new)
        elif not isinstance(content, DictKeys) or isinstance(value, Opaque):
            if py.on_symbols("put", mapping, value, new) is None:
                forget(py, mapping, content, value, new)
        elif not (key.fixed and content.fixed):
            cases = [(hit, partial(replace, content, old)) for hit, old in _hits(py, content, value)]
            run.first([*cases, (TRUE, partial(add, content, key))])
        elif new is UNSET:
            replace(content, key)
        else:
            add(content, key, any_of(*(test for test, old in options(run.read(mapping, key.slot)) if old is UNSET)))

    py.each_of([run.read(mapping, CONTENT), wanted], write)


def forget(py: Machine, mapping: Dict, *causes: Value) -> None:
    """Allow for any key having been set. The objects that the dict holds stay as they are."""
    unread = py.unread(*causes, *_values(py, mapping))
    for slot in list(mapping.keys):
        py.run.write(mapping, slot, unread)


def new_set(py: Machine, content: Value) -> Set:
    made = py.run.create(Set())

    def members(items: Value) -> Value:
        if isinstance(items, Items):
            return union(py, Items(ordered=False), items)
        return py.on_symbols("set", items) or py.unread(items)

    py.run.write(made, CONTENT, py.run.each(content, members))
    return made


def union(py: Machine, members: Items, more: Items) -> Value:
    slots = {_slot(value) if present is TRUE else None for present, value in members.entries}
    entries = list(members.entries)
    for present, value in more.entries:
        if (slot := _slot(value)) is None:
            py.run.fork(present, partial(py.run.each, value, partial(require_hashable, py)))
        fixed = slot is not None and None not in slots
        absent = negate(among(py, value, Items(tuple(entries)))) if not fixed else FALSE if slot in slots else TRUE
        if absent is not FALSE:
            entries.append((all_of(present, absent), value))
            slots.add(slot if entries[-1][0] is TRUE else None)
    return joined(py, Items(ordered=False), Items(tuple(entries)))


def intersection(py: Machine, members: Items, others: Items) -> Value:
    return kept(py, members, [among(py, value, others) for value in members.parts()])


def difference(py: Machine, members: Items, others: Items) -> Value:
    return kept(py, members, [negate(among(py, value, others)) for value in members.parts()])
