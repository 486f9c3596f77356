"""Storage whose content is a symbol: parameters, the object of a method, and all that unread code gives.

Such storage starts with one `Content`, and each part of it that is read gets a symbol of its own type. A value whose
type no file defines is a handle: a place of unknown type, which may serve as an object, a pointer or an `int64_t`.
"""

from __future__ import annotations

import re
from collections.abc import Callable, Hashable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, fields, replace
from functools import reduce
from hashlib import sha256
from itertools import combinations

from checker.readers.code.behaviour.loops import NewSymbol
from checker.readers.code.behaviour.recorder import Recorder, flat_choice, joined
from checker.readers.code.behaviour.symbols import IS_NONE, Flat, SymbolKind
from checker.readers.code.cpp.behaviour.layouts import type_name
from checker.readers.code.cpp.machine import Activation, Machine, unread
from checker.readers.code.cpp.memory import Memory
from checker.readers.code.cpp.numeric import INT64, UINT64
from checker.readers.code.cpp.running.access import LENGTH
from checker.readers.code.cpp.running.scalars import convert, fixed_value, load
from checker.readers.code.cpp.scopes import Entity
from checker.readers.code.cpp.source.syntax import Node
from checker.readers.code.cpp.source.tokens import texts_held
from checker.readers.code.cpp.types import (
    TEXTS,
    UNTYPED,
    Array,
    Basic,
    Class,
    Enumeration,
    PointerTo,
    Type,
    UnknownType,
    arithmetic,
)
from checker.readers.code.cpp.values import (
    Closure,
    Initializer,
    MapContent,
    Num,
    Overloads,
    Pack,
    Path,
    Place,
    Pointer,
    Standard,
    Storage,
    Text,
    Wrapped,
)
from checker.readers.code.store import Cell
from checker.readers.code.values import UNSET, Choice, Marker, Opaque, Value, choose, options
from checker.terms.domain import BOOLEANS, REALS, Domain
from checker.terms.expr import FALSE, Expr, Op, ite, literal
from checker.terms.facts import constant_value
from checker.terms.location import Location
from checker.terms.walk import unwrapped

THIS = "this"
LEFT = "left "  # starts the head of what an unread call leaves in a variable
MAX_DEPTH = 6  # of the pointers that are followed to tell two values apart
MAX_CHOICES = 64  # members of an enumeration that are an input's values


@dataclass(frozen=True, eq=False)
class Content(Value):
    """What lies at `steps` inside the symbol `whole`. `version` is the last unread call that was handed it."""

    whole: Expr
    steps: Path = ()
    version: Expr | None = None

    def merge_key(self) -> Hashable:
        return Content, self.whole, self.steps, self.version


@dataclass(frozen=True, eq=False)
class Copy(Place):
    """A handle that a variable holds. As a number it is what it was then, when its owners had these `versions`."""

    versions: tuple[Expr, ...] = ()

    def merge_key(self) -> Hashable:
        return super().merge_key(), self.versions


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


class Objects:
    """`symbols` has the symbol that each storage was made for."""

    def __init__(self, m: Machine, run: Recorder, memory: SymbolicMemory) -> None:
        self._m, self._run, self._memory = m, run, memory
        self.symbols: dict[Storage, Expr] = {}
        self.pointers: set[Expr] = set()
        self.texts: set[Expr] = set()  # the symbols that are strings
        self.defaulted: dict[Entity, Type] = {}  # the fields that were read, and whose default may have changed
        self.moved: dict[str, str] = {}  # for the steps to a member that was moved, those that both sides name it by
        self.moved_used: set[str] = set()
        self._storages: dict[Expr, Storage] = {}

    def place(self, symbol: Expr, type_: Type = UNTYPED) -> Place:
        """The one storage of a symbol, as that type."""
        symbol = unwrapped(symbol)
        if symbol not in self._storages:
            storage = self._storages[symbol] = Storage(destructor_handled=True)
            storage.initial[()], self.symbols[storage] = Content(symbol), symbol
        return Place(self._storages[symbol], (), type_, whole=type_ if isinstance(type_, Class) else None)

    def is_handle(self, value: Value) -> bool:
        is_root = isinstance(value, Place) and not value.path and value.storage in self.symbols
        return is_root and isinstance(getattr(value, "type", None), UnknownType)

    def symbol_of(self, value: Value, site: Node) -> Expr | None:
        """The symbol that a handle is, or that a number is which may be one."""
        if isinstance(value, Place) and self.is_handle(value):
            return (
                self._resolved(self._memory.content(value), site.at, None, stable=True) or self.symbols[value.storage]
            )
        if isinstance(value, Pointer) and value.target and not value.target.path:
            return self.symbols.get(value.target.storage)
        return value.expr if isinstance(value, Num) else None

    def number(self, value: Value, site: Node) -> Value:
        """A handle as an `int64_t`, or as what was assigned through it. Any other value stays as it is."""

        def one(option: Value) -> Value:
            if not isinstance(option, Place) or not self.is_handle(option):
                return option
            then = option.versions if isinstance(option, Copy) else None
            return self._run.each(self._memory.content(option), lambda it: self.typed(it, INT64, site, then) or it)

        loaded = load(self._m, value, site) if isinstance(getattr(value, "type", None), UnknownType) else value
        return self._run.each(loaded, one) if any(self.is_handle(it) for _, it in options(loaded)) else loaded

    def typed(self, content: Value, type_: Type, site: Node, then: Sequence[Expr] | None = None) -> Value | None:
        """The value of that type for a content. None if the content is no symbol. `then` are a copy's versions."""
        if not isinstance(content, Content):
            return None
        run, field = self._run, content.steps[-1] if content.steps else None
        is_moved = self.moved and any(it in self.moved.values() for it in self._steps(content.steps))
        if isinstance(field, Entity) and field.word in run.request.own_words and field.declared.value and not is_moved:
            run.fixed[f"`{field.word}` has its default"] = None
            with self._m.within(Activation(field.scope)):
                return convert(self._m, self._m.evaluate(field.declared.value), type_, site)
        if isinstance(field, Entity) and field.word in run.request.changed and field.declared.value:
            self.defaulted[field] = type_
        domain = domain_of(type_)
        symbol = self._resolved(content, site.at, domain, stable=domain is None, then=then)
        assert symbol
        if number := arithmetic(type_):
            run.numbers.update(it.name for it in run.symbols_in(symbol))
            own = Num(symbol, type_ if isinstance(type_, Enumeration) else number)
            is_own = symbol.op is Op.INPUT and symbol.data.domain == domain
            return own if is_own or number.real else convert(self._m, Num(symbol, INT64), type_, site)
        if not isinstance(type_, PointerTo):
            self.texts.update([symbol] * (type_ in TEXTS))
            return self.place(symbol, type_ if isinstance(type_, UnknownType) else UNTYPED)
        pointer = self.pointer(symbol, type_, site.at)
        return replace(pointer, is_null=self.as_of_now(pointer.is_null, content, site.at))

    def copied(self, handle: Place) -> Place:
        if isinstance(handle, Copy):
            return handle
        parts = {it.name: getattr(handle, it.name) for it in fields(Place)}
        return Copy(**parts, versions=tuple(self._versions_around(Content(self.symbols[handle.storage]))))

    def as_of_now(self, test: Expr, subject: Value, at: Location) -> Expr:
        """A test of a member, whose answer an unread call on its object may have changed."""
        content = self._memory.content(subject) if isinstance(subject, Place) else subject
        if not isinstance(content, Content):
            return test
        around = subject.versions if isinstance(subject, Copy) else self._versions_around(content)
        versions = [it for it in (content.version if content.steps else None, *around) if it]
        return self._run.view(Flat("later test", (test, *versions)), "", at, BOOLEANS, usual=test) if versions else test

    def pointer(self, symbol: Expr, type_: PointerTo, at: Location) -> Pointer:
        self.pointers.add(symbol)
        is_null = self._run.test(symbol, IS_NONE, at)
        if isinstance(type_.target, (Class, UnknownType)):
            return Pointer(type_, replace(self.place(symbol, type_.target), whole=None), None, is_null)
        return Pointer(type_, self.place(symbol, Array(type_.target, None)), literal(0), is_null)

    def _resolved(
        self, content: Value, at: Location, domain: Domain | None, *, stable: bool, then: Sequence[Expr] | None = None
    ) -> Expr | None:
        """The symbol for a content. A `stable` one is the object itself, whichever calls it was handed to."""
        if not isinstance(content, Content):
            return None
        run, symbol = self._run, content.whole
        steps = self._steps(content.steps)
        for depth, step in enumerate(steps, 1):
            owner = run.symbol_of(symbol)
            shown = step.replace(".", "->", 1) if symbol in self.pointers else step
            label = step.lstrip(".") if owner and owner.head == THIS else "{}" + shown
            symbol = run.part(symbol, step, at, domain if depth == len(steps) else None, label)
        around = self._versions_around(content) if then is None else then
        versions = [] if stable else [it for it in (content.version, *around) if it]
        if not versions:
            return symbol
        label = getattr(run.symbol_of(symbol), "label", "")
        return run.view(Flat("later", (symbol, *versions)), label, at, domain, usual=symbol)

    def owners(self, whole: Expr) -> list[Storage]:
        """The objects from which this one was reached, by members and methods. What changes them may change it."""
        found = []
        while (symbol := self._run.symbol_of(whole)) and symbol.operands and symbol.head.startswith((".", "[")):
            whole = unwrapped(symbol.operands[-1])
            found += [self._storages[whole]] if whole in self._storages else []
        return found

    def _versions_around(self, content: Content) -> Iterator[Expr]:
        """For each of its owners, the last unread call that was handed that. A call's own result stays as it is."""
        is_result = not content.steps and any(
            it.origin is SymbolKind.CALL for it in self._run.symbols_in(content.whole)
        )
        for owner in () if is_result else self.owners(content.whole):
            versions = [(test, getattr(it, "version", None)) for test, it in options(self._run.read(owner, ()))]
            if any(it for _, it in versions):
                yield reduce(lambda rest, it: ite(it[0], it[1] or literal(0), rest), versions[::-1], literal(0))

    def _steps(self, path: Path) -> list[str]:
        steps = [spelled((it,)) for it in path]
        for start, end in combinations(range(len(steps) + 1), 2) if self.moved else ():
            if step := self.moved.get("".join(steps[start:end])):
                self.moved_used.add(step)
                return [*steps[:start], step, *steps[end:]]
        return steps

    def as_moved(self, path: str) -> str:
        """The path of an output, with the name that both sides give to a member that was moved."""
        for steps, name in self.moved.items():
            path = re.sub(rf"(?<=[.>]){re.escape(steps[1:])}(?!\w)", name[1:], path)
        return path

    def label(self, place: Place) -> str:
        """How the code may spell a place in a symbol's storage."""
        symbol = self.symbols[place.storage]
        owner, steps = self._run.symbol_of(symbol), spelled(place.path)
        if owner and owner.head == THIS and steps:
            return steps.lstrip(".")
        return (owner.label if owner else "(…)") + (steps.replace(".", "->", 1) if symbol in self.pointers else steps)

    # Flat values

    def flatten(self, value: Value, site: Node, around: tuple[Hashable, ...] = (), *, stable: bool = True) -> Flat:
        """Two values with equal shapes and operands are the same to any code that is handed them."""
        run = self._run
        run.step()

        def parts(template: str, values: Sequence[Value], *more: Hashable) -> Flat:
            return joined(template, (self.flatten(it, site, (*around, *more), stable=stable) for it in values))

        match value:
            case Choice():
                return flat_choice(value, lambda it: self.flatten(it, site, around, stable=stable))
            case Num():
                return Flat("_", (value.expr,))
            case Text():
                return Flat("'_'", (value.expr,))
            case Marker() | Standard():
                return Flat(value.name)
            case Content():
                return Flat("_", (self._resolved(value, site.at, None, stable=stable) or value.whole,))
            case Place() if (value.storage, value.path) in around or len(around) > MAX_DEPTH:
                return Flat("outer")
            case Place() if arithmetic(value.type) and not isinstance(self._memory.content(value), Marker):
                return self.flatten(load(self._m, value, site), site, around)
            case Place():
                paths = self._memory.cells_in(value)
                held = [self._memory.content(value), *(run.read(value.storage, it) for it in paths)]
                names = "".join(spelled(it[len(value.path) :]) for it in paths)
                return parts(f"{names} in {{}}" if paths else "{}", held, (value.storage, value.path))
            case Pointer():
                offset = [Num(value.offset, INT64)] if value.offset and value.offset.op is not Op.LITERAL else []
                moved = f"+{value.offset.data}" if value.offset and not offset and value.offset.data else ""
                # A template or an overload may treat the elements of another type differently.
                moved += f" {type_name(number)}" if (number := arithmetic(value.type.target)) else ""
                return parts(f"{{}}{moved}", [value.target, *offset]) if value.target else Flat("null")
            case Initializer() | Pack() | Wrapped():
                return parts("({})", list(value.parts()))
            case MapContent():
                return parts("table({})", [it for row in value.rows for it in row])
            case Overloads() if self._is_unchanged([it.word for it in value.entities]):
                return Flat(" ".join(sorted({it.word for it in value.entities})))
            case Closure() if self._is_unchanged(words := texts_held(value.node.tokens)):
                digest = sha256(" ".join(words).encode()).hexdigest()[:12]
                return parts(f"lambda {digest}({{}})", list(value.parts()), value)
        why = (
            value.why if isinstance(value, Opaque) else unread(site, "uses code that has changed, and is not followed")
        )
        return Flat("_", (run.unknowns.new(why, REALS),))

    def _is_unchanged(self, words: Sequence[str]) -> bool:
        request = self._run.request
        return (request.changed - request.skipped).isdisjoint(words)

    def hand_over(self, values: Sequence[Value], call: Expr, site: Node, *, fills: bool = True) -> None:
        """Give all that an unread call can write the value that it leaves there. It seldom does unless it `fills`."""
        run, count = self._run, 0

        def left(held: Value, type_: Type) -> Value:
            nonlocal count
            count += 1
            if isinstance(held, Content):
                return replace(held, version=call)
            flat, label = Flat(f"{LEFT}{count}", (call,)), f"what {site.text} leaves"
            if isinstance(held, Pointer) and held.target:  # What it points to is handed over too.
                if not is_pointed_to:
                    return held
                is_null = run.view(Flat(f"null {count}", (call,)), label, site.at, BOOLEANS, usual=held.is_null)
                return replace(held, is_null=is_null)
            if not isinstance(held, (Num, Marker, Pointer, Text, MapContent)) or held is UNSET:
                return held
            if type_ is Basic.TEXT and not is_pointed_to:
                return held
            if isinstance(held, Text) and constant_value(held.expr) != "":
                changes = run.view(Flat(f"changes {count}", (call,)), label, site.at, BOOLEANS, usual=FALSE)
                return choose(changes, Content(run.view(flat, label, site.at)), held)
            if not isinstance(held, Num):
                return Content(run.view(flat, label, site.at, domain_of(type_)))
            # A variable that holds only a literal is there to be filled.
            is_filled = fills and unwrapped(held.expr).op is Op.LITERAL and arithmetic(type_) and not is_inside
            name = held.expr.data if held.expr.op is Op.NAMED else label
            return held.with_expr(run.view(flat, name, site.at, held.domain, usual=None if is_filled else held.expr))

        targets = [it.target.storage for it in values if isinstance(it, Pointer) and it.target]
        for place in sorted(self._memory.reach(values), key=lambda it: it.const):
            is_pointed_to = place.storage in targets and (isinstance(place.type, PointerTo) or place.type is Basic.TEXT)
            for path in () if place.const else (place.path, *self._memory.cells_in(place)):
                is_inside = path != place.path
                type_ = UNTYPED if is_inside else place.type
                held = self._memory.content(replace(place, path=path))
                run.write(place.storage, path, run.each(held, lambda it: left(it, type_)))  # noqa: B023

    def replace_elements(self, array: Place, call: Expr) -> None:
        """After a write at an open index, every element is a part of that write's symbol."""
        for path in self._memory.cells_in(array):
            if path[len(array.path)] is not LENGTH:
                self._run.write(array.storage, path, UNSET)
        if isinstance(array.type, Array) and array.type.template == "vector":
            size = array.part(LENGTH, UINT64)
            self._run.write(size.storage, size.path, self._memory.content(size))
        self._run.write(array.storage, array.path, Content(call))

    # Loops

    def flatten_cell(self, cell: Cell, site: Node) -> Flat:
        held = self._run.read(*cell)
        is_storage = isinstance(cell[0], Storage) and isinstance(cell[1], tuple)
        if is_storage and any(it is UNSET for _, it in options(held)):
            held = self._memory.content(Place(cell[0], cell[1], UNTYPED))  # type: ignore[arg-type]
        return self.flatten(held, site, stable=False)

    def stand_in(self, cell: Cell, held: Sequence[Value], new_symbol: NewSymbol) -> Value:
        numbers = [it for it in held if isinstance(it, Num)]
        first = held[0] if held else None
        if numbers and all(isinstance(it, (Num, Marker, Content)) for it in held) and numbers[-1].domain:
            return numbers[-1].with_expr(new_symbol(numbers[-1].domain))
        if isinstance(first, Content) and all(
            isinstance(it, Content) and (it.whole, it.steps) == (first.whole, first.steps) for it in held
        ):
            return replace(first, version=new_symbol(None))
        if isinstance(first, Pointer) and first.offset and all(it.merge_key() == first.merge_key() for it in held):
            return replace(first, offset=new_symbol(None))
        return Content(new_symbol(None))


def domain_of(type_: Type) -> Domain | None:
    """The values of a type, if it is a number."""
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
