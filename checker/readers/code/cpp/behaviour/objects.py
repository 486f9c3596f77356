"""Storage whose content is a symbol: parameters, the object of a method, and all that unread code gives.

Such storage starts with one `Content`, and each part of it that is read gets a symbol of its own type. A value whose
type no file defines is a handle: a place of unknown type, which may serve as an object, a pointer or an `int64_t`.
"""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import reduce
from itertools import combinations

from checker.readers.code.behaviour.recorder import Recorder
from checker.readers.code.behaviour.symbols import IS_NONE, Flat, SymbolKind
from checker.readers.code.cpp.behaviour.copies import Copies, Handle, is_pointee
from checker.readers.code.cpp.behaviour.storage import Content, SymbolicMemory, domain_of, spelled
from checker.readers.code.cpp.behaviour.volatiles import Volatiles
from checker.readers.code.cpp.machine import Activation, Machine
from checker.readers.code.cpp.numeric import INT64
from checker.readers.code.cpp.running.scalars import convert, load
from checker.readers.code.cpp.scopes import Entity
from checker.readers.code.cpp.source.syntax import Node
from checker.readers.code.cpp.types import (
    TEXTS,
    UNTYPED,
    Array,
    Class,
    Enumeration,
    PointerTo,
    Type,
    UnknownType,
    arithmetic,
    held_by_optional,
    held_by_pointer,
)
from checker.readers.code.cpp.values import (
    NO_VALUE,
    Num,
    Path,
    Place,
    Pointer,
    Storage,
)
from checker.readers.code.values import Value, options
from checker.terms.domain import BOOLEANS, Domain
from checker.terms.expr import Expr, Op, ite, literal
from checker.terms.location import Location
from checker.terms.walk import unwrapped

THIS = "this"


class Objects:
    """`symbols` has the symbol that each storage was made for."""

    def __init__(self, m: Machine, run: Recorder, memory: SymbolicMemory) -> None:
        self.m, self.run, self.memory = m, run, memory
        self.symbols: dict[Storage, Expr] = {}
        self.pointers: set[Expr] = set()
        self.of_libraries: set[Storage] = set()  # the variables that no file defines
        self.texts: set[Expr] = set()  # the symbols that are strings
        self.defaulted: dict[Entity, Type] = {}  # the fields that were read, and whose default may have changed
        self.moved: dict[str, str] = {}  # for the steps to a member that was moved, those that both sides name it by
        self.moved_used: set[str] = set()
        self.copies, self.volatiles = Copies(), Volatiles(m)
        self._storages: dict[Expr, Storage] = {}

    def place(self, symbol: Expr, type_: Type = UNTYPED) -> Place:
        """The one storage of a symbol, as that type."""
        symbol = unwrapped(symbol)
        self._note_form(symbol, _form_of(type_))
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
            return self.resolved(self.memory.content(value), site.at, None, stable=True) or self.symbols[value.storage]
        if isinstance(value, Pointer) and value.target and not value.target.path:
            return self.symbols.get(value.target.storage)
        return value.expr if isinstance(value, Num) else None

    def number(self, value: Value, site: Node) -> Value:
        """A handle as an `int64_t`, or as what was assigned through it. Any other value stays as it is."""

        def one(option: Value) -> Value:
            if not isinstance(option, Place) or not self.is_handle(option):
                return option
            if is_pointee(option):
                return self.number(self.scalar(option, site), site)
            then = option.versions if isinstance(option, Handle) else None

            def of(held: Value) -> Value:
                number = self.typed(held, INT64, site, then) or held
                return self.read_from(option, number, site, was_stored=not isinstance(held, Content))

            return self.run.each(self.memory.content(option), of)

        loaded = load(self.m, value, site) if isinstance(getattr(value, "type", None), UnknownType) else value
        return self.run.each(loaded, one) if any(self.is_handle(it) for _, it in options(loaded)) else loaded

    def typed(self, content: Value, type_: Type, site: Node, then: Sequence[Expr] | None = None) -> Value | None:
        """The value of that type for a content. None if the content is no symbol. `then` are a copy's versions."""
        if not isinstance(content, Content):
            return None
        run, field = self.run, content.steps[-1] if content.steps else None
        is_moved = self.moved and any(it in self.moved.values() for it in self._steps(content.steps))
        if isinstance(field, Entity) and field.word in run.request.own_words and field.declared.value and not is_moved:
            run.fixed[f"`{field.word}` has its default"] = None
            with self.m.within(Activation(field.scope)):
                return convert(self.m, self.m.evaluate(field.declared.value), type_, site)
        if isinstance(field, Entity) and field.word in run.request.own_words and held_by_optional(type_):
            run.fixed[f"`{field.word}` has its default"] = None
            return NO_VALUE
        if isinstance(field, Entity) and field.word in run.request.changed and field.declared.value:
            self.defaulted[field] = type_
        domain = domain_of(type_)
        symbol = self.resolved(content, site.at, domain, stable=not arithmetic(type_), then=then)
        assert symbol
        self._note_form(symbol, _form_of(type_))
        if number := arithmetic(type_):
            run.numbers.update(it.name for it in run.symbols_in(symbol))
            own = Num(symbol, type_ if isinstance(type_, Enumeration) else number)
            is_own = symbol.op is Op.INPUT and symbol.data.domain == domain
            return own if is_own or number.real else convert(self.m, Num(symbol, INT64), type_, site)
        if not isinstance(type_, PointerTo):
            self.texts.update([symbol] * (type_ in TEXTS))
            return self.place(symbol, type_ if isinstance(type_, UnknownType) else UNTYPED)
        pointer = self.pointer(symbol, type_, site.at)
        return replace(pointer, is_null=self.as_of_now(pointer.is_null, content, site.at))

    def _note_form(self, value: Expr, form: str) -> None:
        if (symbol := self.run.symbol_of(value)) and symbol.origin is SymbolKind.INPUT:
            symbol.form = symbol.form or form

    def copied(self, handle: Place) -> Place:
        copy = self.copies.copy(handle)
        if copy.versions is not None:
            return copy
        return replace(copy, versions=tuple(self._versions_around(Content(self.symbols[handle.storage]))))

    def pointee(self, handle: Place) -> Place:
        """`*e` shares the storage of `e`, so that `e->x` is a member of that."""
        return (
            self.copies.pointee(handle, self.place(self.symbols[handle.storage])) if self.is_handle(handle) else handle
        )

    def scalar(self, value: Value, site: Node) -> Value:
        """As a number, a pointer or a row, `*e` is `e[0]`."""
        if not isinstance(value, Handle) or not is_pointee(value):
            return value
        self._note_form(self.symbols[value.storage], _form_of(PointerTo(UNTYPED)))
        held = load(self.m, value.part(0, UNTYPED), site)
        if value.versions is None or not self.is_handle(held):
            return held
        assert isinstance(held, Place)
        return self.copies.member(value, held)

    def mark_volatile(self, value: Value) -> None:
        """Nothing else can change a local variable, so reads of that are as usual."""
        shared = {*self.symbols, *(it.storage for it in self.memory.globals)}
        self.volatiles.mark(it for it in self.memory.reach([value]) if it.storage in shared)

    def is_unsteady(self, place: Place) -> bool:
        """Whether a read may give something else than the cell holds."""
        if place.storage in self.of_libraries:
            return True
        return self.volatiles.covers(place) or (place.storage in self.symbols and bool(self.copies.missed(place)))

    def read_from(self, place: Place, value: Value, site: Node, *, was_stored: bool) -> Value:
        """What a read of the place gives, where its cell has this value."""
        run, missed = self.run, self.copies.missed(place) if place.storage in self.symbols else ""
        if self.m.context.typing:
            return value
        if self.volatiles.covers(place):
            if isinstance(value, Pointer | Place):
                self.mark_volatile(value)
            elif isinstance(value, Num):
                flat = Flat("a volatile read", (value.expr,))
                read = run.unread_call(flat, site.text, site.at, ["volatile"], is_discarded=False, domain=value.domain)
                read.usual, read.doubt = value.expr, "which is `volatile`, and is not read as it was"
                value = value.with_expr(read.node)
        elif isinstance(value, Num) and place.storage in self.of_libraries:
            flat = Flat("a library's variable", (value.expr,))
            read = run.unread_call(flat, site.text, site.at, [], is_discarded=False, domain=value.domain)
            read.usual, read.is_measure, read.is_pause = value.expr, True, True  # It comes after all calls before it.
            value = value.with_expr(read.node)
        if isinstance(value, Place) and self.is_handle(value) and not was_stored:
            return self.copies.member(place, value) if place.path and isinstance(place.path[0], str) else value
        if not missed or (symbol := self.symbol_of(value, site)) is None:
            return value
        domain = value.domain if isinstance(value, Num) else None
        seen = self._past_changes(symbol, missed, site.text, site.at, domain, is_usual=not was_stored)
        return (
            value.with_expr(seen) if isinstance(value, Num) else self.place(seen) if isinstance(value, Place) else value
        )

    def _past_changes(
        self, value: Expr, missed: str, label: str, at: Location, domain: Domain | None, *, is_usual: bool = True
    ) -> Expr:
        seen = self.run.view(Flat(f"missed{missed}", (value,)), label, at, domain, usual=value if is_usual else None)
        if symbol := self.run.symbol_of(seen):
            symbol.doubt = "whose type is not known, after another copy of it was changed"
        return seen

    def as_of_now(self, test: Expr, subject: Value, at: Location) -> Expr:
        """A test of a member, whose answer an unread call on its object may have changed."""
        content = self.memory.content(subject) if isinstance(subject, Place) else subject
        if not isinstance(content, Content):
            return test
        if isinstance(subject, Place) and (missed := self.copies.missed(subject)):
            test = self._past_changes(test, missed, self.label(subject), at, BOOLEANS)
        then = subject.versions if isinstance(subject, Handle) else None
        around = self._versions_around(content) if then is None else then
        # A call on what a pointer points to leaves the pointer as it is.
        is_changed = content.steps or (isinstance(subject, Place) and self.copies.has_changed(subject))
        versions = [it for it in (content.version if is_changed else None, *around) if it]
        label = getattr(self.run.symbol_of(test), "label", "a test")
        return (
            self.run.view(Flat("later test", (test, *versions)), label, at, BOOLEANS, usual=test) if versions else test
        )

    def pointer(self, symbol: Expr, type_: PointerTo, at: Location) -> Pointer:
        self.pointers.add(symbol)
        is_null = self.run.test(symbol, IS_NONE, at)
        if isinstance(type_.target, (Class, UnknownType)):
            return Pointer(type_, replace(self.place(symbol, type_.target), whole=None), None, is_null)
        return Pointer(type_, self.place(symbol, Array(type_.target, None)), literal(0), is_null)

    def resolved(
        self, content: Value, at: Location, domain: Domain | None, *, stable: bool, then: Sequence[Expr] | None = None
    ) -> Expr | None:
        """The symbol for a content. A `stable` one is the object itself, whichever calls it was handed to."""
        if not isinstance(content, Content):
            return None
        run, symbol = self.run, content.whole
        steps = self._steps(content.steps)
        for depth, step in enumerate(steps, 1):
            owner = run.symbol_of(symbol)
            shown = step.replace(".", "->", 1) if symbol in self.pointers else step
            label = step.lstrip(".") if owner and owner.head == THIS else "{}" + shown
            symbol = run.part(symbol, step, at, domain if depth == len(steps) else None, label)
            for cache in run.symbols_in(symbol) if step[1:] in run.request.caches else ():
                cache.origin, cache.doubt = SymbolKind.VIEW, "which may hold what the other side computes here"
        around = self._versions_around(content) if then is None else then
        versions = [] if stable else [it for it in (content.version, *around) if it]
        if not versions:
            return symbol
        label = getattr(run.symbol_of(symbol), "label", "")
        return run.view(Flat("later", (symbol, *versions)), label, at, domain, usual=symbol)

    def owners(self, whole: Expr) -> list[Storage]:
        """The objects from which this one was reached, by members and methods. What changes them may change it."""
        found = []
        while (symbol := self.run.symbol_of(whole)) and symbol.operands and symbol.head.startswith((".", "[")):
            whole = unwrapped(symbol.operands[-1])
            found += [self._storages[whole]] if whole in self._storages else []
        return found

    def _versions_around(self, content: Content) -> Iterator[Expr]:
        """For each of its owners, the last unread call that was handed that. A call's own result stays as it is."""
        is_result = not content.steps and any(it.origin is SymbolKind.CALL for it in self.run.symbols_in(content.whole))
        for owner in () if is_result else self.owners(content.whole):
            versions = [(test, getattr(it, "version", None)) for test, it in options(self.run.read(owner, ()))]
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
        owner, steps = self.run.symbol_of(symbol), spelled(place.path)
        if owner and owner.head == THIS and steps:
            return steps.lstrip(".")
        return (owner.label if owner else "(…)") + (steps.replace(".", "->", 1) if symbol in self.pointers else steps)


def _form_of(type_: Type) -> str:
    if held := held_by_optional(type_):
        return "an optional" * bool(arithmetic(held))
    target = type_.target if isinstance(type_, PointerTo) else held_by_pointer(type_)
    return "a pointer" if target else "a number" * bool(arithmetic(type_))
