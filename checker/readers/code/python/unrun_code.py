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
from checker.readers.code.python.escapes import give_up_on, sets_own_class
from checker.readers.code.python.footprints import Footprint, Import, footprint_of
from checker.readers.code.python.holdings import Holdings
from checker.readers.code.python.import_graph import module_word
from checker.readers.code.python.machine import Machine
from checker.readers.code.python.syntax import outer_names
from checker.readers.code.python.values import Class, Descriptor, Dict, Function, Instance, List, Module, Set
from checker.readers.code.values import NOTHING, Choice, Marker, Opaque, Primitive, Value, options
from checker.terms.location import Location
from checker.terms.memo import per_run

_NAMES, _PASSES, _TAKES, _ASSIGNS = "names", "passes on", "imports from", "assigns an attribute of"
_TARGETS, _SUBCLASSES, _CHANGES, _SETS = "assigns the attribute", "subclasses", "may change", "sets an attribute of"
_VERBS = _NAMES, _PASSES, _TAKES, _ASSIGNS, _TARGETS, _SUBCLASSES, _CHANGES, _SETS
_HEIRS = "__subclasses__"
_LAZY = "__getattr__"  # a module's function that makes the names which it lacks


@dataclass(frozen=True)
class NameUse:
    verb: str
    word: str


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
        self._uses: dict[str, dict[str, list[Hashable]]] = {it: defaultdict(list) for it in _VERBS}
        self._dormant: dict[str, list[tuple[Hashable, str, Footprint]]] = defaultdict(list)
        self._asleep: dict[str, list[tuple[Hashable, str, Footprint]]] = defaultdict(list)  # by the module's name
        self._set: dict[str, set[str]] = defaultdict(set)
        self._starts: dict[Unread, Hashable] = {}
        self._reached_by: dict[Hashable, list[Hashable]] = {}  # empty for a source that certainly runs
        self._aliases: set[tuple[str, str]] = set()
        self._whys: dict[NameUse, Unread] = {}
        self._held = Holdings(py.run)
        self._calls: set[tuple[ast.AST, NameUse]] = set()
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
                    self._held.classes.clear()
                    self._held.values.clear()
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

    def note_use(self, word: str, why: Unread, *, is_passed: bool) -> None:
        """Code that is run uses a value that was put off. That may be a function, or an alias of what was run."""
        if (word, why, is_passed) not in self._reached_by:
            self.add(
                (word, why, is_passed),
                "",
                Footprint(words={word}, changed={word}, passed={word} if is_passed else set()),
                why,
            )

    def hand_over(self, definition: Value, why: Unread) -> None:
        """Code that was put off gets hold of a function or class, and may call it."""
        node = getattr(definition, "node", None)
        if node is not None and node not in self._reached_by:
            module = self._py.frame.module
            self.add(node, module.path, _footprint(node, module), why)
        if node is None or (isinstance(definition, Function) and function_footprint(definition).rebound):
            self._py.escape([definition], why)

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
        self._held.drop_if_stale()
        try:
            while self.is_pending:
                self.is_pending, run.steps = False, 0
                if self._has_new_words:
                    self._follow_aliases()
                    self._wake()
                    self._has_new_words = self.is_pending
                for module in self._modules() if not self.is_pending else ():
                    self._havoc_in(module)
                if _HEIRS in self._uses[_NAMES]:
                    self._use_heirs()
                self._demand.charge(run.steps)
            self._held.settle()
        except BaseException:
            self._held.drop()
            raise
        finally:
            self._demand.is_paused, run.steps = False, steps

    def _follow_aliases(self) -> None:
        for verb in (_NAMES, _PASSES, _ASSIGNS, _SUBCLASSES, _CHANGES, _SETS):
            uses = self._uses[verb]
            for alias, original in self._aliases:
                if verb == _SETS and alias in uses:
                    self._set[original] |= self._set[alias]
                if alias in uses and NameUse(verb, alias) not in uses[original]:
                    uses[original].append(NameUse(verb, alias))
                    self.is_pending = True

    def _wake(self) -> None:
        """Allow for the functions and classes whose names are used, and for all of a module that is passed on."""
        while names := sorted((self._dormant.keys() & self._uses[_NAMES].keys()) - {_LAZY}):
            for name in names:
                for home in self._dormant.pop(name):
                    self._wake_one(*home, name, NameUse(_NAMES, name))
        for verb in (_PASSES, _NAMES, _TAKES):
            for word in sorted(self._asleep.keys() & self._uses[verb].keys()):
                for source, path, module in self._asleep.pop(word) if verb == _PASSES else self._asleep[word]:
                    for name in module.dormant if verb == _PASSES else module.dormant.keys() & {_LAZY}:
                        self._wake_one(source, path, module, name, NameUse(verb, word))

    def _wake_one(self, source: Hashable, path: str, module: Footprint, name: str, use: NameUse) -> None:
        if (source, name) not in self._reached_by:
            self.add((source, name), path, _woken(module.dormant[name], module.roots), source)
            # Only what uses it has to be run, unless the module may not be imported at all.
            self._reached_by[source, name] = [use, *self._reached_by[source]]

    def _havoc_in(self, module: Module) -> None:
        for word in sorted(self._uses[_SUBCLASSES].keys() & module.keys.keys()):
            for _, base in options(self._py.run.read(module, word)):
                if isinstance(base, Class) and any("__init_subclass__" in it.keys for it in base.known):
                    self._use_class(base, NameUse(_SUBCLASSES, word))
                elif isinstance(base, Opaque) and not self._demand.is_put_off(base):
                    self._hold([base], NameUse(_SUBCLASSES, word))
        self._name(module, own := posixpath.basename(module.name).rpartition(".")[2])
        for verb in (_NAMES, _TAKES) if _LAZY in module.keys else ():
            if own in self._uses[verb]:
                self._hold([self._py.run.read(module, _LAZY)], NameUse(verb, own))
        for word in sorted(self._uses[_NAMES].keys() & module.keys.keys()):
            found = self._py.run.state.read((module, word))
            for value in found.parts() if isinstance(found, Choice) else [found]:
                if not (isinstance(value, (Primitive, Marker)) or self._demand.is_put_off(value)):
                    self._name(value, word)

    def _name(self, value: Value, word: str) -> None:
        is_only_called = value in self._plain and not (word in self._uses[_SETS] or word in self._uses[_ASSIGNS])
        if is_only_called and not self._has_more(value):
            return
        use = NameUse(next((verb for verb in (_ASSIGNS, _PASSES) if word in self._uses[verb]), _NAMES), word)
        run = self._py.run
        if word in self._uses[_SETS] and isinstance(value, (Module, Class, Function)):
            why = self._why(NameUse(_SETS, word))
            for name in sorted(self._set[word] - {"print"}):
                run.write(value, name, Opaque(why, (run.read(value, name),), havocked=True))
        if isinstance(value, Function) and use.verb == _ASSIGNS:
            self._demand.insist(self._why(use))
        if isinstance(value, (List, Set, Dict)) and getattr(value, "factory", NOTHING) is NOTHING:
            if word in self._uses[_CHANGES]:
                self._hold([value], NameUse(_CHANGES, word))
            else:
                self._hold([run.read(value, key) for key in value.keys], NameUse(_NAMES, word))
        elif not isinstance(value, (Module, Class)):
            self._hold([value], NameUse(_NAMES, word))
        elif use.verb != _NAMES:
            self._hold([value], use)
        elif isinstance(value, Class):
            self._use_class(value, use)

    def _hold(self, values: list[Value], use: NameUse) -> None:
        """The code has hold of the values."""
        py, fresh = self._py, [it for it in values if it not in self._held.values and self._has_more(it)]
        if not fresh:
            return
        reached = py.run.havoc(fresh, self._why(use), passed := set[Value]())
        self._held.values.update(fresh)
        self._held.rest_on(passed)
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
            if base.node and base not in self._held.classes:
                self._held.classes[base] = None
                self._held.rest_on([base])
                factories = [it.factory for it in (base.fields or {}).values() if it.factory]
                self._hold([*(run.read(base, key) for key in base.keys), *factories], use)
                for name in sorted(self._uses[_TARGETS].keys() & base.keys.keys()):
                    run.write(
                        base, name, Opaque(self._why(NameUse(_TARGETS, name)), (run.read(base, name),), havocked=True)
                    )

    def _use_heirs(self) -> None:
        """The code asks classes for their subclasses, which it need not name."""
        for cls in (pending := list(self._held.classes)):
            for heir in cls.heirs:
                if heir not in self._held.classes:
                    self._use_class(heir, NameUse(_NAMES, _HEIRS))
                    pending.append(heir)

    def _call(self, function: Function, use: NameUse) -> None:
        py, home = self._py, function.home
        if function.node not in self._reached_by:
            self.add(function.node, home.module.path, function_footprint(function), use)
        elif (function.node, use) not in self._calls:
            self._reached_by[function.node].append(use)
        self._calls.add((function.node, use))
        footprint = function_footprint(function)
        for name in sorted(footprint.rebound):
            self._held.rest_on([home.module])
            py.run.write(home.module, name, Opaque(self._why(use), (py.run.read(home.module, name),), havocked=True))
        if footprint.reflects:
            self._hold([home.module], use)
        if sets_class := home.owner and ("cls" in footprint.assigned or sets_own_class(function)):
            self._hold([home.owner], use)
        if any(frame.function for frame in home.outwards()):
            # A closure's variables have no name outside it.
            passed = give_up_on(py, [function], self._why(use), self._held.given_up)
            self._held.rest_on(passed)
            self._held.rest_on_names(passed)
        elif not (footprint.rebound or footprint.reflects or sets_class or any(map(self._has_more, function.parts()))):
            self._plain.add(function)

    def _why(self, use: NameUse) -> Unread:
        if use not in self._whys:
            reason = f"code that may be imported, and is not read, {use.verb} `{use.word}`"
            self._whys[use] = self._put_off(reason, use)
        return self._whys[use]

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
