"""Add up what the code that a reading put off does with which names, and trace each use back to that code.

Code that names a function or class may call it, so that one's text counts too. So does the text of all that a module
defines, once the module is passed on, and that of each module that any of this code may import.
"""

from __future__ import annotations

import posixpath
from collections import defaultdict
from collections.abc import Callable, Hashable, Iterable, Iterator, Set
from dataclasses import dataclass
from enum import StrEnum

from checker.readers.code.python.footprints import Footprint, Import, footprint_of
from checker.readers.code.python.import_graph import module_word
from checker.terms.memo import per_run

LAZY = "__getattr__"  # a module's function that makes the names which it lacks


class Verb(StrEnum):
    NAMES = "names"
    PASSES = "passes on"
    PASSES_MODULE = "passes on the module"
    TAKES = "imports from"
    ASSIGNS = "assigns an attribute of"
    TARGETS = "assigns the attribute"
    SUBCLASSES = "subclasses"
    CHANGES = "may change"
    SETS = "sets an attribute of"
    CALLS = "may call"
    KEEPS = "may keep what it is handed at"

    __hash__ = str.__hash__


_ALIASED = Verb.NAMES, Verb.PASSES, Verb.PASSES_MODULE, Verb.ASSIGNS, Verb.SUBCLASSES, Verb.CHANGES, Verb.SETS
_WAKING = Verb.PASSES_MODULE, Verb.NAMES, Verb.TAKES  # done to a module, these may run its functions


@dataclass(frozen=True, eq=False)
class NameUse:
    """Make one with `use_of`, so that equal ones are the same object."""

    verb: Verb
    word: str


use_of = per_run(NameUse)
_woken = per_run(footprint_of)
_Code = tuple[Hashable, str, Footprint]


class NameUses:
    """A source is a module's stem, a statement's `Location`, or a function or class that those may call.

    `words` has the names for each verb, and `attributes` those that are set on each owner. `meant(path, imports)` gives
    the stem, path and footprint of each module that those imports of a file may load for the first time.
    """

    def __init__(self, meant: Callable[[str, list[Import]], Iterable[tuple[str, str, Footprint]]]) -> None:
        self._meant = meant
        self.words: dict[Verb, set[str]] = {verb: set() for verb in Verb}
        self.attributes: dict[str, set[str]] = defaultdict(set)
        self._fresh: dict[Verb, set[str]] = defaultdict(set)  # the words that may lead to more than is counted
        self._causes: dict[Hashable, dict[Hashable, None]] = {}  # empty for a source that certainly runs
        self._unindexed: list[_Code] = []
        self._users: dict[NameUse, list[Hashable]] = defaultdict(list)
        self._dormant: dict[str, list[_Code]] = defaultdict(list)
        self._asleep: dict[str, list[_Code]] = defaultdict(list)  # by the module's name
        self._aliases: dict[str, set[str]] = defaultdict(set)
        self._other_names: dict[str, set[str]] = defaultdict(set)
        self._modules: set[str] = set()
        self._members: dict[str, set[str]] = defaultdict(set)  # what may be modules, among a module's attributes
        self._exposed: set[str] = set()  # the members of modules that are passed on
        self._by_owner: dict[str, list[tuple[str, Hashable]]] = defaultdict(list)
        self._by_part: dict[str, list[Hashable]] = defaultdict(list)

    def __contains__(self, source: Hashable) -> bool:
        return source in self._causes

    def __bool__(self) -> bool:
        return bool(self._causes)

    def add(self, source: Hashable, path: str, footprint: Footprint, cause: Hashable = None) -> None:
        """Count code, and what it may import. `cause` is what leads to it, unless it certainly runs.

        The certain imports of such code are the caller's to follow.
        """
        pending = [(source, path, footprint, cause)]
        for source, path, footprint, cause in pending:
            is_new = source not in self._causes
            if is_new or cause is None:
                self._causes[source] = {} if cause is None else {cause: None}
            if is_new:
                self._count(source, path, footprint)
                if imports := [it for it in footprint.imports if cause is not None or not it.is_certain]:
                    pending += [(*found, source) for found in self._meant(path, imports)]

    def link(self, effect: Hashable, cause: Hashable) -> None:
        """Note one more thing that leads to a source or a use."""
        self._causes.setdefault(effect, {})[cause] = None

    def note_stem(self, stem: str, imported: Iterable[str] = ()) -> None:
        """There is such a module, and it has imported these names."""
        words = stem.split("/")
        for word, members in zip(words, [*([it] for it in words[1:]), imported], strict=True):
            self.note_module(word)
            self._members[word].update(members)
            if word in self.words[Verb.PASSES_MODULE]:
                self.expose(self._members[word])

    def note_module(self, word: str) -> None:
        """The word may name a module. `a.b` passes on a module only if `a` is one too, or if `b` is exposed."""
        if word not in self._modules:
            self._modules.add(word)
            for part, source in self._by_owner.pop(word, ()):
                self._imply(Verb.PASSES_MODULE, part, source)
            for alias in sorted(self._other_names.pop(word, ())):
                self.note_module(alias)

    def expose(self, members: Iterable[str]) -> None:
        """These are attributes of a module that is passed on, so any object may have them."""
        for part in sorted({*members} - self._exposed):
            self._exposed.add(part)
            for source in self._by_part.pop(part, ()):
                self._imply(Verb.PASSES_MODULE, part, source)

    @property
    def is_complete(self) -> bool:
        return not self._fresh

    def causes(self, effect: Hashable) -> list[Hashable]:
        """What leads to a source or a use."""
        if not isinstance(effect, NameUse):
            return list(self._causes.get(effect, ()))
        # Most readings never ask, so the index is made late.
        for source, path, footprint in self._unindexed:
            for verb, words in _words_by_verb(footprint, path):
                for word in words:
                    self._users[use_of(verb, word)].append(source)
        self._unindexed = []
        return [*self._users[effect], *self._causes.get(effect, ())]

    def complete(self) -> set[str]:
        """Count all that the names lead to. Returns the words of which more is known than at the last call."""
        changed: set[str] = set()
        while self._fresh:
            verb, words = self._fresh.popitem()
            changed |= words
            if verb in _ALIASED:
                self._follow_aliases(verb, words)
            if verb is Verb.PASSES_MODULE:
                self.expose(it for word in words & self._members.keys() for it in self._members[word])
            self._wake(verb, words)
        return changed

    def _count(self, source: Hashable, path: str, footprint: Footprint) -> None:
        self._unindexed.append(code := (source, path, footprint))
        for verb, words in _words_by_verb(footprint, path):
            if not (known := self.words[verb]).issuperset(words):
                self._fresh[verb].update(it for it in words if it not in known)
                known.update(words)
        for owner, attribute in footprint.sets:
            self._set(owner, {attribute})
        for alias, original in footprint.aliases:
            if original not in self._aliases[alias]:
                self._aliases[alias].add(original)
                self._look_again({alias}, *_ALIASED)
                self.note_module(alias) if original in self._modules else self._other_names[original].add(alias)
        for owner, part in footprint.passed_parts:
            if owner in self._modules or part in self._exposed:
                self._imply(Verb.PASSES_MODULE, part, source)
            else:
                self._by_owner[owner].append((part, source))
                self._by_part[part].append(source)
        if footprint.dormant:
            for name in footprint.dormant:
                self._dormant[name].append(code)
            self._asleep[word := module_word(path)].append(code)
            self._look_again(footprint.dormant.keys(), Verb.NAMES)
            self._look_again({word}, *_WAKING)
        if isinstance(source, str):
            self.note_stem(source, footprint.roots - footprint.dormant.keys())

    def _look_again(self, words: Set[str], *verbs: Verb) -> None:
        for verb in verbs:
            if used := words & self.words[verb]:
                self._fresh[verb] |= used

    def _set(self, owner: str, attributes: set[str]) -> None:
        if not attributes <= self.attributes[owner]:
            self.attributes[owner] |= attributes
            self._fresh[Verb.SETS].add(owner)

    def _imply(self, verb: Verb, word: str, cause: Hashable) -> None:
        self.link(use_of(verb, word), cause)
        if word not in self.words[verb]:
            self.words[verb].add(word)
            self._fresh[verb].add(word)

    def _follow_aliases(self, verb: Verb, words: set[str]) -> None:
        for alias in sorted(words & self._aliases.keys()):
            for original in sorted(self._aliases[alias]):
                self._imply(verb, original, use_of(verb, alias))
                if verb is Verb.SETS:
                    self._set(original, self.attributes[alias])

    def _wake(self, verb: Verb, words: set[str]) -> None:
        for name in sorted((words & self._dormant.keys()) - {LAZY}) if verb is Verb.NAMES else ():
            for home in self._dormant.pop(name):
                self._wake_one(*home, name, use_of(verb, name))
        is_whole = verb is Verb.PASSES_MODULE
        for word in sorted(words & self._asleep.keys()) if verb in _WAKING else ():
            for source, path, module in self._asleep.pop(word) if is_whole else self._asleep[word]:
                for name in module.dormant if is_whole else [LAZY] * (LAZY in module.dormant):
                    self._wake_one(source, path, module, name, use_of(verb, word))

    def _wake_one(self, source: Hashable, path: str, module: Footprint, name: str, use: NameUse) -> None:
        if (source, name) not in self._causes:
            self.add((source, name), path, _woken(module.dormant[name], module.roots), source)
            # Only what uses it has to be run, unless the module may not be imported at all.
            self._causes[source, name] = {use: None, **self._causes[source]}


def _words_by_verb(it: Footprint, path: str) -> Iterator[tuple[Verb, Iterable[str]]]:
    yield from ((Verb.NAMES, it.words), (Verb.CHANGES, it.changed), (Verb.SUBCLASSES, it.bases))
    if it.passed or it.passed_parts:
        yield from ((Verb.PASSES, it.passed), (Verb.PASSES_MODULE, it.passed))
        yield Verb.PASSES, [part for _, part in it.passed_parts]
    if it.assigned or it.targets or it.sets:
        yield from ((Verb.ASSIGNS, it.assigned), (Verb.TARGETS, it.targets))
        yield Verb.SETS, [owner for owner, _ in it.sets]
    if it.imports:
        package = posixpath.basename(posixpath.dirname(path))
        yield Verb.TAKES, [found.dotted.rpartition(".")[2] or package for found in it.imports if found.names]
