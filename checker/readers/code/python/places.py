"""Identify the storage that a variable, attribute or item refers to, even inside an object that cannot be read.

After `cfg = lib.load()` and `c = cfg`, `c.heads` and `cfg.heads` are one place, and `cfg.draft.heads` is another. To
tell them apart, each unread value gets an identity: an `Overlay` record, and the steps that lead from it to the value.
The record also holds what readable code assigns there, until unread code gets hold of the object.
"""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Callable, Hashable
from dataclasses import replace
from typing import NamedTuple

from checker.readers.code.python import mappings
from checker.readers.code.python.lookup import written_method
from checker.readers.code.python.machine import Machine
from checker.readers.code.python.sequences import with_item
from checker.readers.code.python.values import (
    CONTENT,
    Arguments,
    Class,
    Descriptor,
    Dict,
    Instance,
    Items,
    List,
    Module,
    Native,
    constant,
    scalar,
    unboxed,
)
from checker.readers.code.store import BORN, Cell, State
from checker.readers.code.values import REST, UNSET, Bundle, Choice, Opaque, Primitive, Record, Value, options
from checker.terms.domain import Scalar
from checker.terms.expr import literal

# A data frame's methods that choose or order its rows, and leave the values in each column as they are.
KEEPS_COLUMNS = ("copy", "drop_duplicates", "dropna", "head", "query", "reset_index", "sort_index", "sort_values")


class Access(NamedTuple):
    """`.key`, or `[key]`. A variable is an attribute of its scope."""

    key: Scalar
    is_item: bool = False


class Overlay(Record):
    """What readable code has assigned in an unread object. Each key is a tuple of steps."""

    def __init__(self) -> None:
        super().__init__()
        self.mutable = False  # It has nothing to havoc until something is noted.


class AccessPath(NamedTuple):
    """One step leads to a cell of a readable record. Any number may lead into `Overlay`."""

    record: Record
    steps: tuple[Access, ...]

    @property
    def is_real(self) -> bool:
        return not isinstance(self.record, Overlay)


def item_step(index: Value) -> Access | None:
    """The step `[index]`. None unless the index is the same for all inputs."""
    key = constant(plain.expr) if isinstance(plain := unboxed(index), Primitive) else None
    return None if key is None else Access(key, is_item=True)


def _may_be_one_key(one: Scalar, other: Scalar) -> bool:
    """An index from the end may be any index from the start."""
    return one == other or (isinstance(one, int) and isinstance(other, int) and (one < 0) != (other < 0))


class Places:
    def __init__(self, py: Machine) -> None:
        self._py = py
        self._identities: dict[Value, AccessPath] = {}
        self._roots: dict[Hashable, Overlay] = {}
        self._readable: set[Record] = set()
        self._made: dict[Record, bool] = {}
        self._getters: dict[Record, str] = {}
        self._results: defaultdict[str, Bundle] = defaultdict(Bundle)

    def of(self, owner: Value, step: Access) -> AccessPath:
        if holder := self._holder(owner, step):
            return AccessPath(holder, (step,))
        record, steps = self._identities.get(owner) or self.root(owner)
        if not isinstance(owner, Opaque):
            self._readable.add(record)
        return AccessPath(record, (*steps, step))

    def of_target(self, owner: Value, step: Access) -> AccessPath:
        """An assignment to an object's attribute hides that of its class."""
        place = self.of(owner, step)
        return AccessPath(owner, place.steps) if place.is_real and isinstance(owner, Record) else place

    def is_unread(self, place: AccessPath) -> bool:
        """Whether it lies in an object that cannot be read, and not behind a property or in a tuple."""
        return place.record not in self._readable

    def root(self, name: Hashable, owner: Record | None = None) -> AccessPath:
        """A new root. Notes with an owner are as old as it is, so a loop does not track those that its body makes."""
        if name not in self._roots:
            self._roots[name] = notes = Overlay()
            state: State | None = self._py.run.state
            while owner and state:
                if (owner, BORN) in state.cells:
                    state.cells[notes, BORN] = BORN
                state = state.parent
        return AccessPath(self._roots[name], ())

    def beside(self, place: AccessPath, topic: str) -> Cell:
        """A cell in which to keep something about the place."""
        return self.root((topic, place.record), place.record).record, place.steps

    def _holder(self, owner: Value, step: Access) -> Record | None:
        """The record that has a plain cell for this step."""
        run = self._py.run
        if step.is_item:
            content = run.read(owner, CONTENT) if isinstance(owner, (Dict, List)) else None
            if isinstance(owner, Dict):
                return owner if all(getattr(it, "fixed", True) for _, it in options(content or UNSET)) else None
            count = len(content.entries) if isinstance(content, Items) and content.dense else 0
            fits = isinstance(step.key, int) and -count <= step.key < count
            return owner if isinstance(owner, List) and fits else None
        if not isinstance(owner, (Instance, Class)):
            return owner if isinstance(owner, Module) else None
        bases = (owner if isinstance(owner, Class) else owner.cls).known
        base = next((it for it in bases if run.read(it, step.key) is not UNSET), None)
        found = run.read(base, step.key) if base else UNSET
        if isinstance(found, Descriptor) or written_method(self._py, found, "__get__"):
            return None
        is_own = step.key in owner.keys or any(run.read(owner, key) is not UNSET for key in (step.key, REST))
        return owner if is_own else base or owner

    def read(self, place: AccessPath) -> Value:
        """The value that is stored or noted at the place, or `UNSET`."""
        run, record, key = self._py.run, place.record, place.steps[-1].key
        if not isinstance(record, List):
            return run.read(record, key if place.is_real else place.steps)
        content = run.read(record, CONTENT)
        is_there = isinstance(content, Items) and isinstance(key, int) and len(content.entries) > max(key, -key - 1)
        return content.parts()[key] if isinstance(content, Items) and isinstance(key, int) and is_there else UNSET

    def write(self, place: AccessPath, value: Value) -> None:
        py, record, key = self._py, place.record, place.steps[-1].key
        if isinstance(record, Dict):
            mappings.put(py, record, scalar(key), value)
        elif isinstance(record, List):
            if isinstance(content := py.run.read(record, CONTENT), Items) and isinstance(key, int):
                py.run.write(record, CONTENT, with_item(py, content, literal(key), value))
        else:
            record.mutable |= not place.is_real
            py.run.write(record, key if place.is_real else place.steps, value)

    # Identities

    def identified(self, value: Value, identity: Callable[[], AccessPath] | None = None) -> Value:
        """The value, of which each unread option has an identity: its own, or else this one, or else a new one."""
        if isinstance(value, Choice) and any(isinstance(it, Opaque) for it in value.parts()):
            return Choice(tuple((guard, self.identified(option, identity)) for guard, option in value.options))
        if not isinstance(value, Opaque) or value in self._identities:
            return value
        place = identity() if identity else AccessPath(self._py.run.create(Overlay()), ())
        own = (place.record, *filter(None, [self._results.get(self.getter_of(place))]))
        others = tuple(it for it in value.reaches if it not in own)
        copy = replace(value, reaches=others if self._is_other_column(place) else (*others, *own))
        self._identities[copy] = place
        return copy

    def fetched(self, value: Opaque, getter: str, identity: Callable[[], AccessPath] | None) -> Value:
        """What an unread function returns. That may be the object that it returns at any other time."""
        if value in self._identities:
            return value
        place = identity() if identity else AccessPath(self._py.run.create(Overlay()), ())
        self._results[getter].values[place.record] = None
        self._getters[place.record] = getter
        return self.identified(value, lambda: place)

    def getter_of(self, place: AccessPath) -> str:
        """The unread function in whose result the place lies, if there is one."""
        return self._getters.get(place.record, "")

    def made(self, value: Opaque, *, is_deep: bool) -> Value:
        """An unread result that is a new object. If it `is_deep`, so is all that it holds."""
        is_new = value not in self._identities
        found = self.identified(value)
        if is_new:
            self._made[self._identities[found].record] = is_deep
        return found

    def may_alias(self, owner: Opaque, one: AccessPath, other: AccessPath) -> bool:
        """Whether an assignment to the first place, in the owner, may change the second in an object of another name.

        The two may be results of one function, or the owner may have been taken out of the other object.
        """
        if other.is_real or one == other:
            return False
        if one.record is other.record:
            ours, theirs = ([it.key for it in place.steps if it.key != "__dict__"] for place in (one, other))
            return len(ours) == len(theirs) and all(map(_may_be_one_key, ours, theirs))
        if self.getter_of(one) == self.getter_of(other) != "" and other.steps[: len(one.steps)] == one.steps:
            return True
        is_new = one.record in self._made and (self._made[one.record] or len(one.steps) == 1)
        return not is_new and one.steps[-1].key == other.steps[-1].key and other.record in owner.reaches

    def found_at(self, place: AccessPath, value: Value) -> Value:
        """The value that was read from the place, with the identity of what is stored there."""

        def identity() -> AccessPath:
            stored = self.read(place)
            known = [self._identities.get(it) for _, it in options(stored) if isinstance(it, Opaque)]
            if len(known) == 1 and known[0]:
                return known[0]
            if stored is UNSET and not place.is_real:
                return place
            held = self._py.run.read(place.record, REST) if stored is UNSET else stored
            return self.root((place, held), place.record)

        return self.identified(value, identity)

    def _is_other_column(self, place: AccessPath) -> bool:
        """Code that is handed `df["a"]` cannot change `df["b"]`."""
        noted = [key[0] for key in place.record.keys if isinstance(key, tuple) and key[0].is_item]
        return bool(noted and place.steps) and place.steps[0].is_item and place.steps[0] not in noted

    # What is assigned in unread objects

    def assign_in(self, owner: Opaque, step: Access, value: Value, assign: Callable[[], object]) -> None:
        """Make an assignment into an unread object. It havocs the object, but leaves its other keys as they are."""
        place, run = self.of(owner, step), self._py.run
        kept = self._noted(owner, lambda it: it != step and it.is_item == step.is_item and isinstance(it.key, str))
        assign()
        for steps, old in kept.items():
            run.write(place.record, (*place.steps[:-1], *steps), old)
        self.write(place, value if place.record in owner.reaches else self._py.unread(owner))

    def choosing_rows(self, table: Value, step: Access | None, read: Callable[[], Value]) -> Value:
        """Read a part of a table. What `table.dropna()` or `table[mask]` gives has the same columns."""
        if not isinstance(table, Opaque) or not (step is None or (step.key in KEEPS_COLUMNS and not step.is_item)):
            return read()

        def choose(make: Callable[[], Value]) -> Value:
            columns = self._noted(table, lambda it: it.is_item and isinstance(it.key, str))
            rows = self.identified(make())
            for holder in filter(None, map(self._identities.get, (table, rows))):
                for steps, old in columns.items():
                    self.write(AccessPath(holder.record, (*holder.steps, *steps)), old)
            return rows

        if not self._noted(table, lambda it: it.is_item):
            return read()
        if step is None:
            return choose(read)
        method = read()

        def call(py: Machine, arguments: Arguments) -> Value:
            return choose(lambda: py.apply(method, arguments))

        return Native(str(step.key), call, holds=(method,))

    def _noted(self, owner: Value, wanted: Callable[[Access], bool]) -> dict[tuple[Access, ...], Value]:
        """The notes inside the owner, by the steps from it, whose first step is wanted."""
        record, start = self._identities.get(owner) or self.root(owner)
        inside = (key for key in record.keys if isinstance(key, tuple) and key[: len(start)] == start != key)
        return {key[len(start) :]: self._py.run.read(record, key) for key in inside if wanted(key[len(start)])}
