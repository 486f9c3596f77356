"""Havoc what the code that a reading put off may change, going by the names in its text.

Code that names an object may change it, unless it only looks at a container's items. Code that passes on a module or a
class may change any of its attributes. Code that names a function may call it, so that function's text counts too.

What is put off may act at any later time, through the functions that it defines. So the names add up, and the havoc is
repeated whenever such code may have run.
"""

from __future__ import annotations

import ast
import posixpath
from collections import defaultdict
from collections.abc import Callable, Hashable, Iterable, Iterator
from dataclasses import dataclass
from functools import partial

from checker.design.claims import Unread
from checker.readers.code.python.demand import Demand
from checker.readers.code.python.escapes import call_back, havoc_named, sets_own_class
from checker.readers.code.python.footprints import Footprint, Import, footprint_of
from checker.readers.code.python.holdings import Holdings, Step
from checker.readers.code.python.import_graph import module_word
from checker.readers.code.python.machine import Machine, reachable
from checker.readers.code.python.syntax import outer_names
from checker.readers.code.python.values import Bound, Class, Descriptor, Dict, Function, Instance, List, Module, Set
from checker.readers.code.values import NOTHING, Keeper, Marker, Opaque, Primitive, Record, Value, options
from checker.terms.location import Location
from checker.terms.memo import per_run

_NAMES, _PASSES, _TAKES, _ASSIGNS = "names", "passes on", "imports from", "assigns an attribute of"
_TARGETS, _SUBCLASSES, _CHANGES, _SETS = "assigns the attribute", "subclasses", "may change", "sets an attribute of"
_VERBS = _NAMES, _PASSES, _TAKES, _ASSIGNS, _TARGETS, _SUBCLASSES, _CHANGES, _SETS
_CALLS, _KEEPS = "may call", "may keep what it is handed at"
_HEIRS = "__subclasses__"
_LAZY = "__getattr__"  # a module's function that makes the names which it lacks


@dataclass(frozen=True, eq=False)
class NameUse:
    """Make one with `_use`, so that equal ones are the same object."""

    verb: str
    word: str


_use = per_run(NameUse)


class UnrunCode:
    """A source is a module's stem, a statement's `Location`, or the syntax of a function that those may call.

    `meant(path, imports)` gives the stem, path and footprint of each module that those imports of a file may load for
    the first time. `modules()` gives the modules that have been run, and the libraries.
    """

    def __init__(
        self,
        py: Machine,
        demand: Demand,
        meant: Callable[[str, list[Import]], Iterable[tuple[str, str, Footprint]]],
        modules: Callable[[], Iterable[Module]],
    ) -> None:
        self._py, self._demand, self._meant, self._modules = py, demand, meant, modules
        self._uses: dict[str, dict[str, list[Hashable]]] = {it: defaultdict(list) for it in (*_VERBS, _CALLS, _KEEPS)}
        self._dormant: dict[str, list[tuple[Hashable, str, Footprint]]] = defaultdict(list)
        self._asleep: dict[str, list[tuple[Hashable, str, Footprint]]] = defaultdict(list)  # by the module's name
        self._set: dict[str, set[str]] = defaultdict(set)
        self._starts: dict[Unread, Hashable] = {}
        self._reached_by: dict[Hashable, list[Hashable]] = {}  # empty for a source that certainly runs
        self._aliases: set[tuple[str, str]] = set()
        self._unreads: dict[NameUse, Opaque] = {}
        self._keepers: dict[Keeper, NameUse] = {}
        self._held = Holdings[NameUse](py.run)
        self._handed: dict[Value, NameUse] = {}
        self._links: set[tuple[Hashable, Hashable]] = set()  # a source, and what it is known to be reached by
        self._plain: set[Function] = set()  # those whose text is allowed for, and which change nothing besides
        self._has_new_words = False
        self.is_pending = False  # whether there is code that has not been allowed for

    def add(self, source: Hashable, path: str, footprint: Footprint, reached_by: Hashable = None) -> None:
        """Allow for code, and for what it may import. `reached_by` is what leads to it, unless it certainly runs.

        The certain imports of such code are the caller's to follow.
        """
        self.is_pending = True
        pending = [(source, path, footprint, reached_by)]
        for source, path, footprint, reached_by in pending:
            is_new = source not in self._reached_by
            if is_new or reached_by is None:
                self._reached_by[source] = [] if reached_by is None else [reached_by]
            if is_new:
                self._has_new_words = True
                self._aliases |= footprint.aliases
                if not footprint.targets <= self._uses[_TARGETS].keys():
                    self._held.outdate(Step.USED)
                for name in footprint.dormant:
                    self._dormant[name].append((source, path, footprint))
                if footprint.dormant:
                    self._asleep[module_word(path)].append((source, path, footprint))
                for verb, words in zip(_VERBS, _words_by_verb(footprint, path), strict=True):
                    for word in words:
                        self._uses[verb][word].append(source)
                for owner, attribute in footprint.sets:
                    self._set[owner].add(attribute)
                if imports := [it for it in footprint.imports if reached_by is not None or not it.is_certain]:
                    pending += [(*found, source) for found in self._meant(path, imports)]

    @property
    def has_code(self) -> bool:
        return bool(self._reached_by)

    def note_use(self, words: frozenset[str], whys: Iterable[Unread], *, is_passed: bool) -> None:
        """Code that is run uses values that were put off. Each may be a function, or an alias of what was run."""
        source = words, is_passed
        for why in whys:
            if source not in self._reached_by:
                passed = {*words} if is_passed else set()
                self.add(source, "", Footprint(words={*words}, changed={*words}, passed=passed), why)
            elif (source, why) not in self._links:
                self._reached_by[source].append(why)
            self._links.add((source, why))

    def hand_over(self, definition: Value, why: Unread) -> None:
        """Code that was put off gets hold of a function or class, and may call it."""
        node = getattr(definition, "node", None)
        if node is not None and node not in self._reached_by:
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
            self._hand(value, _use(_KEEPS, str(self._py.at)), taker)

    def _may_call(self, function: Function, cause: Hashable) -> None:
        self._hand(function, _use(_CALLS, function.signature.name), cause)

    def _hand(self, value: Value, use: NameUse, cause: Hashable) -> None:
        use = self._handed.setdefault(value, use)
        if cause not in (causes := self._uses[use.verb][use.word]):
            causes.append(cause)
        self.is_pending = True

    def may_import(self, stem: str) -> Unread | None:
        """Why it is not known whether the module has been imported, if that is so."""
        if not self._reached_by.get(stem):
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
            while self.is_pending:
                self.is_pending, run.steps = False, 0
                if self._has_new_words:
                    self._follow_aliases()
                    self._wake()
                    self._held.outdate(Step.SEARCHED)
                    self._has_new_words = self.is_pending
                if not self.is_pending:
                    self._havoc_what_is_new()
                self._demand.charge(run.steps)
            self._held.settle()
        except BaseException:
            self._held.abandon()
            raise
        finally:
            self._demand.is_paused, run.steps = False, steps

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
        if _HEIRS in self._uses[_NAMES]:
            self._use_heirs()

    def _follow_aliases(self) -> None:
        for verb in (_NAMES, _PASSES, _ASSIGNS, _SUBCLASSES, _CHANGES, _SETS):
            uses = self._uses[verb]
            for alias, original in self._aliases:
                if verb == _SETS and alias in uses:
                    self._set[original] |= self._set[alias]
                if alias in uses and _use(verb, alias) not in uses[original]:
                    uses[original].append(_use(verb, alias))
                    self.is_pending = True

    def _wake(self) -> None:
        """Allow for the functions and classes whose names are used, and for all of a module that is passed on."""
        while names := sorted((self._dormant.keys() & self._uses[_NAMES].keys()) - {_LAZY}):
            for name in names:
                for home in self._dormant.pop(name):
                    self._wake_one(*home, name, _use(_NAMES, name))
        for verb in (_PASSES, _NAMES, _TAKES):
            for word in sorted(self._asleep.keys() & self._uses[verb].keys()):
                for source, path, module in self._asleep.pop(word) if verb == _PASSES else self._asleep[word]:
                    for name in module.dormant if verb == _PASSES else module.dormant.keys() & {_LAZY}:
                        self._wake_one(source, path, module, name, _use(verb, word))

    def _wake_one(self, source: Hashable, path: str, module: Footprint, name: str, use: NameUse) -> None:
        if (source, name) not in self._reached_by:
            self.add((source, name), path, _woken(module.dormant[name], module.roots), source)
            # Only what uses it has to be run, unless the module may not be imported at all.
            self._reached_by[source, name] = [use, *self._reached_by[source]]

    def _havoc_in(self, module: Module) -> None:
        own = posixpath.basename(module.name).rpartition(".")[2]
        self._held.note(Step.SEARCHED, [module], _use(_NAMES, own))
        for word in sorted(self._uses[_SUBCLASSES].keys() & module.keys.keys()):
            for _, base in options(self._py.run.read(module, word)):
                if isinstance(base, Class) and any("__init_subclass__" in it.keys for it in base.known):
                    self._use_class(base, _use(_SUBCLASSES, word))
                elif isinstance(base, Opaque) and not self._demand.is_put_off(base):
                    self._hold([base], _use(_SUBCLASSES, word))
        self._name(module, own)
        for verb in (_NAMES, _TAKES) if _LAZY in module.keys else ():
            if own in self._uses[verb]:
                self._hold([self._py.run.read(module, _LAZY)], _use(verb, own))
        for word in sorted(self._uses[_NAMES].keys() & module.keys.keys()):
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
        is_only_called = value in self._plain and not (word in self._uses[_SETS] or word in self._uses[_ASSIGNS])
        if is_only_called and not self._has_more(value):
            return
        use = _use(next((verb for verb in (_ASSIGNS, _PASSES) if word in self._uses[verb]), _NAMES), word)
        run = self._py.run
        if word in self._uses[_SETS] and isinstance(value, (Module, Class, Function)):
            for name in sorted(self._set[word] - {"print"}):
                self._assign(value, name, _use(_SETS, word))
        if isinstance(value, Function) and use.verb == _ASSIGNS:
            self._demand.insist(self._why(use))
        if isinstance(value, (List, Set, Dict)) and getattr(value, "factory", NOTHING) is NOTHING:
            if word in self._uses[_CHANGES]:
                self._hold([value], _use(_CHANGES, word))
            else:
                self._hold([run.read(value, key) for key in value.keys], _use(_NAMES, word))
        elif not isinstance(value, (Module, Class)):
            self._hold([value], _use(_NAMES, word))
        elif use.verb != _NAMES:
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
                for name in sorted(self._uses[_TARGETS].keys() & base.keys.keys()):
                    self._assign(base, name, _use(_TARGETS, name))

    def _use_heirs(self) -> None:
        """The code asks classes for their subclasses, which it need not name."""
        used = self._held.done[Step.USED]
        for cls in (pending := [it for it in used if isinstance(it, Class)]):
            for heir in cls.heirs:
                if heir not in used:
                    self._use_class(heir, _use(_NAMES, _HEIRS))
                    pending.append(heir)

    def _call(self, function: Function, use: NameUse) -> None:
        home = function.home
        if function.node not in self._reached_by:
            self.add(function.node, home.module.path, function_footprint(function), use)
        elif (function.node, use) not in self._links:
            self._reached_by[function.node].append(use)
        self._links.add((function.node, use))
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
            if isinstance(one, NameUse):
                earlier: Iterable[Hashable] = self._uses[one.verb][one.word]
            elif isinstance(one, Unread):
                earlier = [self._starts[one]] if one in self._starts else self._demand.causes_of(one)
            else:
                earlier = self._reached_by.get(one, ())
            if isinstance(one, (str, Location)):
                yield one
            pending += [it for it in earlier if it not in seen]
            seen.update(earlier)


def _is_closure(function: Function) -> bool:
    return any(frame.function for frame in function.home.outwards())


def _words_by_verb(it: Footprint, path: str) -> tuple[set[str], ...]:
    package = posixpath.basename(posixpath.dirname(path))
    origins = {found.dotted.rpartition(".")[2] or package for found in it.imports if found.names}
    return it.words, it.passed, origins, it.assigned, it.targets, it.bases, it.changed, {owner for owner, _ in it.sets}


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


_woken = per_run(footprint_of)


def _text_of(node: ast.stmt | ast.expr, module: Module) -> str:
    first = min(it.lineno for it in (node, *getattr(node, "decorator_list", ())))
    return "\n".join(module.lines[first - 1 : node.end_lineno])
