"""Reads and writes of variables, attributes and items, under the keys of `given` that name such storage.

A key is bound to a place, and not to a spelling. With `given: {self.rows: R}`:

    def size(self):                   # On entry, this object's `rows` becomes R.
        self.rows = pad(self.rows)    # A later write takes effect,
        return self.part.size()       # and the part's own `self.rows` is left alone.

A place that has no value on entry gets the key's at its first assignment. Which function is the called one, and which
helper owns a key that it lacks, shows only at the end: see `Plan`.
"""

from __future__ import annotations

import ast
from collections import Counter
from collections.abc import Callable, Hashable, Iterable, Mapping
from dataclasses import replace

from checker.design.claims import Unread
from checker.readers.code.python.frames import Frame, TextOrigin
from checker.readers.code.python.given_keys import KeyUse, Plan, StorageKey, scope_of, spellings_in
from checker.readers.code.python.machine import Machine
from checker.readers.code.python.places import Access, AccessPath, Places
from checker.readers.code.python.syntax import spelling
from checker.readers.code.python.values import Dict, Instance, Items, List, Module, PyNumber, scalar
from checker.readers.code.store import Cell
from checker.readers.code.values import NOTHING, REST, UNSET, Opaque, Record, Value, choose, options
from checker.terms.expr import Op, apply

_UNBOUND, _BOUND = scalar(0), scalar(1)
_WRITTEN = "what readable code last wrote"
_OTHER_STORAGE = "`given` sets other storage that is spelled so. Give the expression that this one is assigned from."


class GivenStorage:
    """`value_of(text)` is a key's value, and counts the key as used."""

    def __init__(
        self,
        py: Machine,
        keys: Iterable[StorageKey],
        plan: Plan,
        value_of: Callable[[str], Value],
        copied_from: Mapping[Cell, Cell],
    ) -> None:
        self.places = Places(py)
        self.keys = {key.text: key for key in keys}
        self._py, self._plan, self._value_of, self._copied_from = py, plan, value_of, copied_from
        self._last_steps = {key.steps[-1] for key in self.keys.values()}
        self._last_words = {step.key for step in self._last_steps}
        self._steps = {step for key in self.keys.values() for step in key.steps}
        self._bound: dict[AccessPath, tuple[StorageKey, KeyUse]] = {}
        self._early = dict(plan.early)
        self._read_unbound: set[AccessPath] = set()
        self._names: dict[Record, Hashable] = {}
        self._sites: Counter[Hashable] = Counter()
        self._has_value: set[AccessPath] = set()  # bound in an object whose other cells are unknown, and not absent
        self._first_assignments: set[tuple[AccessPath, Hashable]] = set()
        self._called: Frame | None = None
        self.peeking = False

    def next_plan(self, entry: Hashable) -> Plan:
        if entry != self._plan.entry:
            return Plan(entry)
        homes = {text: home for text, key in self.keys.items() if (home := key.best_rival()) is not None}
        return Plan(entry, {**homes, **self._plan.homes}, self._early)

    # Binding

    def enter_called(self, frame: Frame, modules: Iterable[Module]) -> None:
        """The called function starts, or the module of an entry that calls none."""
        self._called, by_path = frame, {module.path: Frame(module, module) for module in modules}
        for text, key in self.keys.items():
            home = self._plan.homes.get(text)
            if scope := frame if home is None else by_path.get(home) if isinstance(home, str) else None:
                holder = scope.holder(key.root)
                is_local = holder is not scope.module
                key.has_root = is_local or self._py.run.read(holder, key.root) is not UNSET
                key.is_found |= bool(key.has_root and scope.function and text in spellings_in(scope.function.node))
                key.is_found |= is_local and len(key.steps) == 1
                self._bind(key, self._open(key, scope), early=True)

    def enter(self, frame: Frame) -> None:
        """Any other function starts. A call of itself has arguments of its own."""
        assert frame.function
        for key in self.keys.values() if not self.peeking else ():
            if key.root in frame.names.local and self._is_home(key, frame):
                is_argument = self._py.run.read(frame.cells, key.root) is not UNSET
                if not (is_argument and (key.text not in self._plan.homes or _is_recursive(frame))):
                    self._bind(key, self._open(key, frame))

    def _is_home(self, key: StorageKey, frame: Frame) -> bool:
        home = self._plan.homes.get(key.text) or (self._called and scope_of(self._called, key.root))
        return home == scope_of(frame, key.root) and not (isinstance(home, str) and self._called is None)

    @staticmethod
    def _open(key: StorageKey, frame: Frame) -> KeyUse:
        return key.uses.setdefault(frame.holder(key.root), KeyUse(frame))

    def _bind(self, key: StorageKey, use: KeyUse, early: bool = False, only_unread: bool = False) -> None:
        """Bind the key to what it names at this point."""
        py = self._py

        last = key.steps[-1] if key.steps[-1].is_item else Access(use.frame.mangled(str(key.steps[-1].key)))

        def bind(owner: Value) -> None:
            if isinstance(owner, Items) and len(key.steps) == 2 and not only_unread:
                variable = AccessPath(use.frame.holder(key.root), key.steps[:1])
                if (changed := self._with_item(key, owner)) is not owner:
                    self.places.write(variable, owner := changed)
                    if early and variable in self._read_unbound:
                        self._early[self._name(variable)] = key.text
            place = AccessPath(use.frame.holder(key.root), key.steps) if owner is UNSET else self.places.of(owner, last)
            stored = self.places.read(place)
            if not only_unread or isinstance(owner, Opaque) or isinstance(stored, Opaque):
                use.is_bound = True
                for alias in self._with_copies(place):
                    self._bind_place(alias, key, use, early)

        owner = UNSET if len(key.steps) == 1 else self._owner(key, use.frame)
        for guard, option in options(owner) if owner is not None else ():
            py.run.fork(guard, lambda: bind(option))  # noqa: B023

    def _with_item(self, key: StorageKey, items: Items) -> Items:
        """The tuple with the key's value in it. A tuple has no cells, so the variable gets a new one."""
        step, fields = key.steps[-1], list(items.cls.fields or () if items.cls else ())
        index = step.key if step.is_item else fields.index(str(step.key)) if step.key in fields else None
        if not (items.dense and isinstance(index, int) and -len(items.entries) <= index < len(items.entries)):
            return items
        values = items.parts()
        values[index] = self._value_of(key.text)
        return Items.of(values, items.cls)

    def _bind_place(self, place: AccessPath, key: StorageKey, use: KeyUse, early: bool) -> None:
        run, is_new = self._py.run, place not in self._bound
        self._bound[place] = key, use
        if early and place in self._read_unbound:
            self._early[self._name(place)] = key.text
        stored = self.places.read(place)
        if not place.is_real:
            key.is_found |= self.places.is_unread(place)
            if is_new and stored is not UNSET:
                self.places.write(place, UNSET)
            return
        marks, steps = self.places.beside(place, "is bound on this path")
        marks.initial[steps] = _UNBOUND
        mark = run.read(marks, steps)
        is_open = not isinstance(place.record, Module) and run.read(place.record, REST) is not UNSET
        if stored is UNSET and is_open:
            key.is_found = True
            self._has_value.add(place)
        if stored is not UNSET and mark is not _BOUND:
            key.is_found = True
            is_first = apply(Op.EQ, mark.expr, 0) if isinstance(mark, PyNumber) else self._py.unknown_test(mark)
            self.places.write(place, choose(run.decide(is_first), self._value_of(key.text), stored))
        if mark is not _BOUND:
            run.write(marks, steps, _BOUND)

    def _owner(self, key: StorageKey, frame: Frame) -> Value | None:
        """The value of the key without its last step, read without any effect. None if it has none yet."""
        assert isinstance(key.tree, (ast.Attribute, ast.Subscript))
        return self.peek(key.tree.value, frame)

    def peek(self, node: ast.expr, frame: Frame) -> Value | None:
        py = self._py
        before = py.handlers, dict(py.run.assumes)
        self.peeking, py.handlers = True, ()
        try:
            with py.run.trial(), py.inside(frame):
                ends = py.run.follow(py.run.state, lambda: py.evaluate(node))
        finally:
            self.peeking, (py.handlers, py.run.assumes) = False, before
        return ends[0].value if ends else None

    def _with_copies(self, place: AccessPath) -> list[AccessPath]:
        """`from hw import TILE` names the same setting as `hw.TILE`, and as that import in another module."""

        def origin(cell: Cell) -> Cell:
            for _ in self._copied_from:
                if cell not in self._copied_from:
                    break
                cell = self._copied_from[cell]
            return cell

        if not place.is_real or place.steps[0].is_item:
            return [place]
        first = origin((place.record, place.steps[0].key))
        cells = [first, *(cell for cell in self._copied_from if origin(cell) == first)]
        return [AccessPath(record, (Access(str(name)),)) for record, name in cells]

    def _name(self, place: AccessPath) -> Hashable:
        """A name that the place also has in the next reading: where its record was first seen."""
        if place.record not in self._names:
            site = self._py.site
            self._sites[site] += 1
            is_module = isinstance(place.record, Module)
            self._names[place.record] = getattr(place.record, "name", "") if is_module else (site, self._sites[site])
        return self._names[place.record], place.steps

    # Reading

    def spelled(self, node: ast.expr) -> StorageKey | None:
        return None if self.peeking or self._py.frame.role is TextOrigin.CALL else self.keys.get(spelling(node))

    def without_owner(self, key: StorageKey) -> Value | None:
        """The value of a key that is read as it is spelled, although what leads up to it does not exist."""
        frame = self._py.frame
        if len(key.steps) == 1 or self._owner(key, frame) is not None:
            return None
        if not self._is_home(key, frame):
            key.rivals.setdefault(scope_of(frame, key.root), (True, False))
            return None
        key.is_found = True
        return self._value_of(key.text)

    def read(self, node: ast.expr, place: AccessPath, read: Callable[[], Value]) -> Value:
        value = self._read(node, place, read)
        if self._called is not None or self.peeking:
            return value
        for key in self.keys.values():
            if isinstance(value, (Dict, Instance, List)):
                self._read_whole(key, value)
            elif isinstance(value, Items) and key.steps[:-1] == place.steps and self._is_early(key, place):
                self.places.write(place, value := self._with_item(key, value))
        return value

    def _read_whole(self, key: StorageKey, whole: Value) -> None:
        """Code that gets hold of an object before the call may read all of it, as `{**BASE}` and `asdict(self)` do."""
        owners: list[Value] = []
        for step in key.steps[1:]:
            kinds = (Dict, List) if step.is_item else (Instance,)
            places = [AccessPath(it, (step,)) for it in (*owners, whole) if isinstance(it, kinds)]
            owners = [self.places.read(it) for it in places]
        for place, held in zip(places if owners else (), owners, strict=True):
            if held is not UNSET and self._is_early(key, place):
                self.places.write(place, self._value_of(key.text))

    def _is_early(self, key: StorageKey, place: AccessPath) -> bool:
        """Note a read before the call. Whether the place is the key's is known from the second reading on."""
        self._read_unbound.add(place)
        return self._plan.early.get(self._name(place)) == key.text

    def _read(self, node: ast.expr, place: AccessPath, read: Callable[[], Value]) -> Value:
        py = self._py
        is_renamed = self._copied_from.get((place.record, place.steps[0].key), (None, ""))[1] in self._last_words
        if place.steps[-1] not in self._last_steps and place not in self._bound and not is_renamed:
            return self.places.found_at(place, read())
        key = self.spelled(node)
        if key and place not in self._bound:
            self._bind_late(key)
        if place in self._bound:
            return self._read_bound(place, read)
        if not self.peeking:
            self._read_unbound.add(place)
            if text := self._plan.early.get(self._name(place)):
                return self._value_of(text)
        if key is None:
            return self.places.found_at(place, read())
        scope = scope_of(py.frame, key.root)
        rank = key.rivals.get(scope, (False, False))
        key.rivals[scope] = True, False  # This stays if reading it fails.
        value = self.places.found_at(place, read())
        is_unread = any(isinstance(it, Opaque) for _, it in options(value))
        key.rivals[scope] = max(rank, (is_unread, self._called is not None and not is_unread))
        if isinstance(value, Opaque) and value.why.given == key.text:
            return replace(value, why=replace(value.why, given="", hint=_OTHER_STORAGE))
        return value

    def _bind_late(self, key: StorageKey) -> None:
        """The key's owner may have come about in a way that no assignment shows, or been havocked since."""
        frame = self._py.frame
        use = key.uses.get(frame.holder(key.root))
        if use is None and key.text in self._plan.homes and self._is_home(key, frame) and not _is_recursive(frame):
            use = self._open(key, frame)
        if use and not (use.has_moved or use.is_written):
            self._bind(key, use, only_unread=use.is_bound)

    def _read_bound(self, place: AccessPath, read: Callable[[], Value]) -> Value:
        run, (key, use) = self._py.run, self._bound[place]
        key.is_found = True
        use.is_read |= not self.peeking
        given = self._value_of(key.text)
        if not place.is_real:
            is_unread = self.places.is_unread(place)
            return run.each(self.places.read(place), lambda it: given if it is UNSET else it if is_unread else read())

        def value(stored: Value) -> Value:
            if stored is UNSET:
                self.places.write(place, given)
                return given
            if isinstance(stored, Opaque) and stored.havocked:
                # Unread code left it there, unless readable code wrote it, as in a loop that was cut off.
                return run.each(
                    run.read(*self.places.beside(place, _WRITTEN)),
                    lambda it: stored if isinstance(it, Opaque) else given,
                )
            return stored

        stored = self.places.read(place)
        is_plain = not any(it is UNSET or isinstance(it, Opaque) for _, it in options(stored))
        return stored if is_plain else self.places.found_at(place, run.each(stored, value))

    # Writing

    def write(self, place: AccessPath, value: Value, write: Callable[[Value], object]) -> None:
        """`write` makes the assignment, with the value that is to be stored."""
        if self.peeking:
            write(value)
            return
        py, step = self._py, place.steps[-1]
        for key in self.keys.values():
            if key.steps == (step,) and place not in self._bound and place.record is py.frame.holder(key.root):
                self._bind_late(key)
        is_first = self._is_first(place) if place in self._bound or step in self._steps else False
        if place in self._bound:
            value = self._replaced(place, value, is_first)
        write(self.places.identified(value))
        if is_first and isinstance(py.node, ast.ImportFrom) and place in self._bound:
            self._bind(*self._bound[place], early=True)
        for key in self.keys.values():
            if step in key.steps[:-1]:
                self._follow(key, place, is_first)

    def write_aliases(self, owner: Opaque, place: AccessPath) -> None:
        """The code assigns in an unread object, which may be one that a key describes under another name."""
        why = Unread(self._py.at, "this assignment may change what `given` sets, through another name for its object")
        for other in self._bound:
            if self.places.may_alias(owner, place, other):
                self.places.write(other, Opaque(why, havocked=True))

    def write_anywhere(self, owner: Opaque) -> None:
        """The code assigns an item of an unread object, and it is not known which."""
        record, steps = self.places.of(owner, Access(0))
        for place in self._bound:
            if place.record is record and place.steps[:-1] == steps[:-1]:
                self.places.write(place, Opaque(self._py.why("may assign an item that `given` sets")))

    def _is_first(self, place: AccessPath) -> bool:
        """Whether this assignment is the first to the place, or was so in an earlier iteration of a loop."""
        site = place, self._py.site
        if place.is_real and all(it is UNSET or it is NOTHING for _, it in options(self.places.read(place))):
            self._first_assignments.add(site)
        return site in self._first_assignments

    def _replaced(self, place: AccessPath, value: Value, is_first: bool) -> Value:
        key, use = self._bound[place]
        if is_first and value is not UNSET and place not in self._has_value:
            return self._value_of(key.text)
        if not use.is_read and any(isinstance(it, Opaque) for _, it in options(value)):
            # It was not computed from the given value, so it is what unread code leaves there.
            given = self._value_of(key.text)
            return self._py.run.each(value, lambda it: given if isinstance(it, Opaque) else it)
        use.is_written = True
        self._py.run.write(*self.places.beside(place, _WRITTEN), value)
        return value

    def _follow(self, key: StorageKey, place: AccessPath, is_first: bool) -> None:
        """A step before the key's last was assigned, so the key may name another place."""
        frame = self._py.frame
        if key.text in self._plan.homes and self._is_home(key, frame) and not _is_recursive(frame):
            self._open(key, frame)
        use = key.uses.get(frame.holder(key.root)) or next(reversed(key.uses.values()), None)
        if use is None or (len(key.steps) == 2 and place.record is not use.frame.holder(key.root)):
            return
        if use.is_read and not is_first:
            use.has_moved = True
        else:
            self._bind(key, use, only_unread=use.is_bound and not is_first)


def _is_recursive(frame: Frame) -> bool:
    caller = frame.caller
    while caller and caller.function is not frame.function:
        caller = caller.caller
    return caller is not None and frame.function is not None
