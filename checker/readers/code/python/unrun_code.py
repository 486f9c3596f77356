"""Havoc what the code that a reading put off may change, going by the names in its text.

Code that names an object may change it, unless it only looks at a container's items. Code that passes on a module or a
class may change any of its attributes. `name_uses.py` adds up the names.

What is put off may act at any later time, through the functions that it defines. So the names add up, and the havoc is
repeated whenever such code may have run.
"""

from __future__ import annotations

import ast
import posixpath
from collections.abc import Callable, Hashable, Iterable, Iterator
from functools import partial

from checker.design.claims import Unread
from checker.readers.code.python.demand import Demand
from checker.readers.code.python.escapes import call_back, havoc_named, sets_own_class
from checker.readers.code.python.footprints import Footprint, Import, footprint_of
from checker.readers.code.python.holdings import Holdings, Step
from checker.readers.code.python.machine import Machine, reachable
from checker.readers.code.python.name_uses import LAZY, NameUse, NameUses, Verb, use_of
from checker.readers.code.python.syntax import outer_names
from checker.readers.code.python.values import Bound, Class, Descriptor, Dict, Function, Instance, List, Module, Set
from checker.readers.code.values import NOTHING, Keeper, Marker, Opaque, Primitive, Record, Value, options
from checker.terms.location import Location
from checker.terms.memo import per_run

_HEIRS = "__subclasses__"


class UnrunCode:
    """`meant` is for `NameUses`. `modules()` gives the modules that have been run, and the libraries."""

    def __init__(
        self,
        py: Machine,
        demand: Demand,
        meant: Callable[[str, list[Import]], Iterable[tuple[str, str, Footprint]]],
        modules: Callable[[], Iterable[Module]],
    ) -> None:
        self._py, self._demand, self._modules = py, demand, modules
        self._uses = NameUses(meant)
        self._words, self.allows_for = self._uses.words, self._uses.__contains__
        self._starts: dict[Unread, Hashable] = {}
        self._unreads: dict[NameUse, Opaque] = {}
        self._keepers: dict[Keeper, NameUse] = {}
        self._held = Holdings[NameUse](py.run)
        self._handed: dict[Value, NameUse] = {}
        self._plain: set[Function] = set()  # those whose text is allowed for, and which change nothing besides
        self.is_pending = False  # whether there is code that has not been allowed for

    def add(self, source: Hashable, path: str, footprint: Footprint, cause: Hashable = None) -> None:
        """Allow for code, as `NameUses.add` takes it."""
        self.is_pending = True
        self._uses.add(source, path, footprint, cause)

    @property
    def has_code(self) -> bool:
        return bool(self._uses)

    def note_use(self, words: frozenset[str], whys: Iterable[Unread], *, is_passed: bool) -> None:
        """Code that is run uses values that were put off. Each may be a function, or an alias of what was run."""
        source = words, is_passed
        for why in whys:
            if source not in self._uses:
                passed = {*words} if is_passed else set()
                self.add(source, "", Footprint(words={*words}, changed={*words}, passed=passed), why)
            self._uses.link(source, why)

    def hand_over(self, definition: Value, why: Unread) -> None:
        """Code that was put off gets hold of a function or class, and may call it."""
        node = getattr(definition, "node", None)
        if node is not None and node not in self._uses:
            module = self._py.frame.module
            self.add(node, module.path, _footprint(node, module), why)
        if node is None:
            self._py.escape([definition], why)
        elif isinstance(definition, Function) and function_footprint(definition).rebound:
            self._may_call(definition, why)
            self.havoc()

    def call_back(self, callbacks: list[Value], why: Unread) -> None:
        """Unread code may call these. A function's text stands for its run, until the call is seen to depend on it."""
        run = self._py.run
        for callback in callbacks:
            function = callback.function if isinstance(callback, Bound) else callback
            if not isinstance(function, Function) or _is_closure(function):
                call_back(self._py, callback, why)
            elif (at := Location(function.home.module.path, function.node.lineno)) in self._demand.needs:
                steps = run.steps
                call_back(self._py, callback, why)
                self._demand.charge(run.steps - steps)
            else:
                self._may_call(function, at)
        if self.is_pending:
            self.havoc()

    def keep(self, values: Iterable[Value], taker: Unread) -> None:
        """Code that was put off is handed the values, and may change them at any later time."""
        for value in filter(self._has_more, values):
            self._hand(value, use_of(Verb.KEEPS, str(self._py.at)), taker)

    def _may_call(self, function: Function, cause: Hashable) -> None:
        self._hand(function, use_of(Verb.CALLS, function.signature.name), cause)

    def _hand(self, value: Value, use: NameUse, cause: Hashable) -> None:
        self._uses.link(self._handed.setdefault(value, use), cause)
        self.is_pending = True

    def may_import(self, stem: str) -> Unread | None:
        """Why it is not known whether the module has been imported, if that is so."""
        if not self._uses.causes(stem):
            return None
        reason = f"code that is not read may import `{stem}`"
        return self._put_off(reason, stem)

    def _put_off(self, reason: str, start: Hashable) -> Unread:
        why = self._demand.suspect(self._py.at, reason, partial(self._behind, start))
        self._starts[why] = start
        return why

    def havoc(self) -> None:
        """Make unread all that the code may have changed by this time."""
        run, steps = self._py.run, self._py.run.steps
        if not self.has_code:
            return
        self.is_pending = self._demand.is_paused = True
        self._held.begin()
        try:
            while self.is_pending or not self._uses.is_complete:
                self.is_pending, run.steps = False, 0
                self._take_in(self._uses.complete())
                self._havoc_what_is_new()
                self._demand.charge(run.steps)
            self._held.settle()
        except BaseException:
            self._held.abandon()
            raise
        finally:
            self._demand.is_paused, run.steps = False, steps

    def _take_in(self, words: set[str]) -> None:
        """More is known of what the code does with these words."""
        done, targets = self._held.done, words & self._words[Verb.TARGETS]
        for module in done[Step.SEARCHED] if words else ():
            assert isinstance(module, Module)
            if _own_word(module) in words or not words.isdisjoint(module.keys):
                self._held.outdate(Step.SEARCHED, module)
        for one in done[Step.USED] if targets else ():
            if isinstance(one, Class) and not targets.isdisjoint(one.keys):
                self._held.outdate(Step.USED, one)

    def _havoc_what_is_new(self) -> None:
        for step, value, use in self._held.take_stale():
            if step is Step.HAVOCKED:
                self._hold([value], use)
            elif step is Step.GIVEN_UP:
                self._give_up(value, use)
            elif isinstance(value, Class):
                self._use_class(value, use)
            elif isinstance(value, Function):
                self._call(value, use)
        for module in self._modules():
            if module not in self._held.done[Step.SEARCHED]:
                self._havoc_in(module)
        done = self._held.done[Step.HAVOCKED]
        for value, use in [it for it in self._handed.items() if it[0] not in done]:
            self._hold([value], use)
        for keeper, use in [it for it in self._keepers.items() if it[0].values]:
            kept = list(keeper.values)
            keeper.values.clear()
            self._hold(kept, use)
        if _HEIRS in self._words[Verb.NAMES]:
            self._use_heirs()

    def _havoc_in(self, module: Module) -> None:
        own = _own_word(module)
        self._uses.note_stem(module.name.replace(".", "/"))
        self._held.note(Step.SEARCHED, [module], use_of(Verb.NAMES, own))
        for word in sorted(self._words[Verb.SUBCLASSES] & module.keys.keys()):
            for _, base in options(self._py.run.read(module, word)):
                if isinstance(base, Class) and any("__init_subclass__" in it.keys for it in base.known):
                    self._use_class(base, use_of(Verb.SUBCLASSES, word))
                elif isinstance(base, Opaque) and not self._demand.is_put_off(base):
                    self._hold([base], use_of(Verb.SUBCLASSES, word))
        self._name(module, own)
        for verb in (Verb.NAMES, Verb.TAKES) if LAZY in module.keys else ():
            if own in self._words[verb]:
                self._hold([self._py.run.read(module, LAZY)], use_of(verb, own))
        for word in sorted(self._words[Verb.NAMES] & module.keys.keys()):
            for _, found in options(self._py.run.state.read((module, word))):
                for value in self._possible(found):
                    self._name(value, word)
                    self._held.rest_on([value] if isinstance(value, Record) else [], Step.SEARCHED, module)

    def _possible(self, found: Value) -> list[Value]:
        """The objects that a variable may hold. One that the code may assign may still hold what it did before."""
        if isinstance(found, Opaque) and self._demand.is_put_off(found):
            before = [it for it in found.reaches if not isinstance(it, Keeper)]
            return before if len(before) < len(found.reaches) else []
        return [] if isinstance(found, (Primitive, Marker)) else [found]

    def _name(self, value: Value, word: str) -> None:
        is_assigned = word in self._words[Verb.SETS] or word in self._words[Verb.ASSIGNS]
        if value in self._plain and not (is_assigned or self._has_more(value)):
            return
        if isinstance(value, Module):
            self._uses.note_module(word)
        passes = Verb.PASSES_MODULE if isinstance(value, Module) else Verb.PASSES
        use = use_of(next((verb for verb in (Verb.ASSIGNS, passes) if word in self._words[verb]), Verb.NAMES), word)
        run = self._py.run
        if word in self._words[Verb.SETS] and isinstance(value, (Module, Class, Function)):
            for name in sorted(self._uses.attributes[word] - {"print"}):
                self._assign(value, name, use_of(Verb.SETS, word))
        if isinstance(value, Function) and use.verb == Verb.ASSIGNS:
            self._demand.insist(self._why(use))
        if isinstance(value, (List, Set, Dict)) and getattr(value, "factory", NOTHING) is NOTHING:
            if word in self._words[Verb.CHANGES]:
                self._hold([value], use_of(Verb.CHANGES, word))
            else:
                self._hold([run.read(value, key) for key in value.keys], use_of(Verb.NAMES, word))
        elif not isinstance(value, (Module, Class)):
            self._hold([value], use_of(Verb.NAMES, word))
        elif use.verb != Verb.NAMES and not (self._demand.needs.is_trusting and use.verb == passes):
            self._hold([value], use)
        elif isinstance(value, Class):
            self._use_class(value, use)

    def _assign(self, holder: Record, name: str, use: NameUse) -> None:
        """The code may assign the variable, or leave it as it is."""
        run, unread = self._py.run, self._unread(use)
        run.write(holder, name, Opaque(unread.why, reachable([run.read(holder, name), unread]), havocked=True))

    def _hold(self, values: list[Value], use: NameUse) -> None:
        """The code has hold of the values."""
        done = self._held.done[Step.HAVOCKED]
        if not (fresh := [it for it in values if it not in done and self._has_more(it)]):
            return
        reached = self._py.run.havoc_more(fresh, self._unread(use), done)
        self._held.note(Step.HAVOCKED, reached, use)
        for value in reached:
            if isinstance(value, (Instance, Class)):
                self._use_class(value if isinstance(value, Class) else value.cls, use)
            elif isinstance(value, Module):
                self._uses.expose(it for it in value.keys if isinstance(it, str))
            elif isinstance(value, Descriptor):
                self._hold([value.function, value.setter], use)
            elif isinstance(value, Function):
                self._call(value, use)

    def _has_more(self, value: Value) -> bool:
        """Whether havocking it can have any effect. Most values are methods, and are met at every havoc."""
        if isinstance(value, Function):
            return value not in self._plain or bool(value.keys)
        if isinstance(value, Descriptor):
            return self._has_more(value.function) or self._has_more(value.setter)
        return bool(value.reaches) if isinstance(value, Opaque) else not isinstance(value, (Primitive, Marker))

    def _use_class(self, cls: Class, use: NameUse) -> None:
        """The code may make instances, call methods, and change the objects that the class holds."""
        run = self._py.run
        for base in cls.known:
            if base.node and base not in self._held.done[Step.USED]:
                self._held.note(Step.USED, [base], use)
                factories = [it.factory for it in (base.fields or {}).values() if it.factory]
                self._hold([*(run.read(base, key) for key in base.keys), *factories], use)
                for name in sorted(self._words[Verb.TARGETS] & base.keys.keys()):
                    self._assign(base, name, use_of(Verb.TARGETS, name))

    def _use_heirs(self) -> None:
        """The code asks classes for their subclasses, which it need not name."""
        used = self._held.done[Step.USED]
        for cls in (pending := [it for it in used if isinstance(it, Class)]):
            for heir in cls.heirs:
                if heir not in used:
                    self._use_class(heir, use_of(Verb.NAMES, _HEIRS))
                    pending.append(heir)

    def _call(self, function: Function, use: NameUse) -> None:
        home = function.home
        if function.node not in self._uses:
            self.add(function.node, home.module.path, function_footprint(function), use)
        self._uses.link(function.node, use)
        footprint = function_footprint(function)
        if footprint.rebound:
            self._held.note(Step.USED, [function], use)
            self._held.rest_on([home.module], Step.USED, function)
        for name in sorted(footprint.rebound):
            self._assign(home.module, name, use)
        if footprint.reflects:
            self._hold([home.module], use)
        if sets_class := home.owner and ("cls" in footprint.assigned or sets_own_class(function)):
            self._hold([home.owner], use)
        if _is_closure(function):
            self._give_up(function, use)  # A closure's variables have no name outside it.
        elif not (footprint.rebound or footprint.reflects or sets_class or any(map(self._has_more, function.parts()))):
            self._plain.add(function)

    def _give_up(self, value: Value, use: NameUse) -> None:
        """Havoc all that the value names, and again whenever a scope in which it finds its names is written to."""
        passed = havoc_named(self._py, [value], self._unread(use), self._held.done[Step.GIVEN_UP])
        self._held.note(Step.GIVEN_UP, passed, use)
        for one in passed:
            if isinstance(one, Function):
                scopes = [one.home.module, *(frame.cells for frame in one.home.outwards())]
                self._held.rest_on(scopes, Step.GIVEN_UP, one)
            elif isinstance(one, Instance):
                self._held.rest_on(one.cls.known, Step.GIVEN_UP, one)

    def _why(self, use: NameUse) -> Unread:
        return self._unread(use).why

    def _unread(self, use: NameUse) -> Opaque:
        """What the code leaves in a cell. That may be anything that it has hold of."""
        if use not in self._unreads:
            reason = f"code that may be imported, and is not read, {use.verb} `{use.word}`"
            self._keepers[keeper := Keeper(lambda others: self._run_again(keeper, others))] = use
            self._unreads[use] = Opaque(self._put_off(reason, use), (keeper,), havocked=True)
        return self._unreads[use]

    def _run_again(self, keeper: Keeper, others: Opaque) -> None:
        """Other unread code gets at what this code holds, so it may call any of it, and hand it the others."""
        if not self._demand.is_paused:
            self.havoc()
            keeper.values[others] = None

    def _behind(self, start: Hashable) -> Iterator[Hashable]:
        """The modules and statements that lead to a use or a source."""
        pending, seen = [start], {start}
        for one in pending:
            if isinstance(one, Unread):
                earlier = [self._starts[one]] if one in self._starts else self._demand.causes_of(one)
            else:
                earlier = self._uses.causes(one)
            if isinstance(one, (str, Location)):
                yield one
            pending += [it for it in earlier if it not in seen]
            seen.update(earlier)


def _own_word(module: Module) -> str:
    return posixpath.basename(module.name).rpartition(".")[2]


def _is_closure(function: Function) -> bool:
    return any(frame.function for frame in function.home.outwards())


def function_footprint(function: Function) -> Footprint:
    return _footprint(function.node, function.home.module)


def statement_footprint(node: ast.stmt, module: Module) -> Footprint:
    return footprint_of(_text_of(node, module), "*")


def _footprint(node: ast.stmt | ast.expr, module: Module) -> Footprint:
    if (known := _footprints()).get(node) is None:
        known[node] = footprint_of(_text_of(node, module), {"cls", *(dotted[0] for dotted in outer_names(node))})
    return known[node]


@per_run
def _footprints() -> dict[ast.AST, Footprint]:
    """By the syntax alone, since each reading has its own module for the same text."""
    return {}


def _text_of(node: ast.stmt | ast.expr, module: Module) -> str:
    first = min(it.lineno for it in (node, *getattr(node, "decorator_list", ())))
    return "\n".join(module.lines[first - 1 : node.end_lineno])
