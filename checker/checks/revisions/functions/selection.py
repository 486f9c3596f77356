"""Find the functions that a change touches: those whose code changed, and those that use something that did.

This works on outlines, by the words that each definition gives a meaning and mentions. Only changed files are parsed,
and those that spell a changed word and name the module or header that has it.
"""

from __future__ import annotations

import posixpath
import re
from collections import Counter, defaultdict
from collections.abc import Callable, Collection, Hashable, Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from difflib import SequenceMatcher
from typing import NamedTuple

from checker.checks.revisions.revision import Revision
from checker.design.context import RunContext
from checker.design.errors import InvalidProject, Problem, SpecproofError
from checker.readers.code.behaviour.outline import FileOutline, OutlineItem
from checker.readers.code.frontend import PYTHON_SUFFIXES, frontend_for
from checker.terms.budgets import budget
from checker.terms.location import Location

MAX_USING_FILES = 150
MAX_CALLERS_TEXT = 400_000  # bytes, in the files that are searched only for the callers of functions
_CPP_SOURCES = (".c", ".cc", ".cpp", ".cxx", ".cu")
MIN_LIKENESS = 0.6  # of the tokens of a function that is taken to be renamed

# The source files that spell one of the first words and one of the second.
Search = Callable[[Collection[str], Collection[str]], list[str]]


class FileChange(NamedTuple):
    """The paths of a file before and after. One is empty if it was added or deleted."""

    old: str
    new: str


class Touched(NamedTuple):
    """A function on both sides. If it `is_edited` its own syntax differs, and if it `is_reached` something that it
    uses does. If neither, only its layout or comments changed.
    """

    old: OutlineItem
    new: OutlineItem
    is_edited: bool
    is_reached: bool


@dataclass
class Selection:
    """`changed` has every word whose meaning may differ. `old` and `new` are the outlines of the changed files, and
    `others` those of the files that use them. `unparsed` files are on the side that their revision names.
    `switches` are the names that an `#if` tests around a change.
    """

    functions: list[Touched] = field(default_factory=list)
    added: list[OutlineItem] = field(default_factory=list)
    removed: list[OutlineItem] = field(default_factory=list)
    changed: frozenset[str] = frozenset()
    switches: frozenset[str] = frozenset()
    old: dict[str, FileOutline] = field(default_factory=dict)
    new: dict[str, FileOutline] = field(default_factory=dict)
    others: dict[str, FileOutline] = field(default_factory=dict)
    unparsed: list[tuple[Revision, Problem]] = field(default_factory=list)
    not_searched: set[str] = field(default_factory=set)


def select(
    old: Revision, new: Revision, changes: Sequence[FileChange], search: Search, is_wanted: Callable[[str], bool]
) -> Selection:
    """A test file is left out, unless it `is_wanted`."""
    found = Selection()
    for change in (it for it in changes if any(is_wanted(path) or not is_test_file(path) for path in it if path)):
        sides = [
            _outline(side, path, found) if path else FileOutline()
            for side, path in zip((old, new), change, strict=True)
        ]
        if sides[0] and sides[1]:
            found.old |= {change.old: sides[0]} if change.old else {}
            found.new |= {change.new: sides[1]} if change.new else {}
    moves = {it.old: it.new for it in changes}
    pairs = _paired(found, moves)
    spread = _Spread(
        found,
        new,
        lambda *words: [it for it in search(*words) if is_wanted(it) or not is_test_file(it)],
        {it.new for it in changes},
    )
    versions = [(found.old[it.old], found.new[it.new]) for it in changes if it.old in found.old and it.new in found.new]
    resettled = [it for before, now in versions if _has_swap(before, now) for it in now.definitions]
    for change in (it for it in changes if it.old in found.old and it.new in found.new):
        if found.old[change.old].surroundings != found.new[change.new].surroundings:
            resettled += spread.users_of(change.new, _with_other_meanings(old, new, change))
    spread.reached.update(resettled)
    spread.start([*_differences(found, moves), *((it.path, it) for it in resettled)])
    found.switches = frozenset(
        word for before, now in versions for word, _ in before.switched.items() ^ now.switched.items()
    )
    found.changed = frozenset(spread.origins)
    partners = {now: before for before, now in pairs}
    for outline in (*found.new.values(), *found.others.values()):
        for now in (it for it in outline.definitions if it.function):
            before = partners.get(now, now if now.path in found.others else None)
            is_edited = before is not None and before.syntax != now.syntax
            if before and (
                is_edited
                or now in spread.reached
                or (before.text, before.path, before.scope) != (now.text, now.path, now.scope)
            ):
                found.functions.append(Touched(before, now, is_edited, now in spread.reached))
    return found


def _has_swap(before: FileOutline, now: FileOutline) -> bool:
    return any(one - other and other - one for one, other in zip(before.surroundings, now.surroundings, strict=False))


def _with_other_meanings(old: Revision, new: Revision, change: FileChange) -> set[str]:
    """The names that both sides can use, and for which an `#include` or a `using` brings other declarations."""
    frontends = [(frontend_for(path, side.context), path) for side, path in zip((old, new), change, strict=True)]
    try:
        before, now = (it.meanings(path) if it else {} for it, path in frontends)
    except (SpecproofError, RecursionError):
        return set()
    return {word for word in before.keys() & now.keys() if before[word] - {change.old} != now[word] - {change.new}}


def outline_of(context: RunContext, path: str) -> FileOutline:
    """A changed file that is in neither language is one that C++ includes."""
    frontend = frontend_for(path, context) or frontend_for(f"{path}.inc", context)
    return frontend.outline(path) if frontend else FileOutline()


def _outline(side: Revision, path: str, found: Selection) -> FileOutline | None:
    try:
        return side.context.once(outline_of, path)
    except InvalidProject as invalid:
        found.unparsed.append((side, invalid.problems[0]))
    except (SpecproofError, RecursionError) as error:
        reason = str(error) if isinstance(error, SpecproofError) else "it nests too deeply"
        found.unparsed.append((side, Problem(Location(path, 1), reason)))
    return None


def _paired(found: Selection, moves: dict[str, str]) -> list[tuple[OutlineItem, OutlineItem]]:
    """Pair the functions of the two sides by file and name, then by name, and then by likeness."""
    before, now = (
        [it for each in side.values() for it in each.definitions if it.function] for side in (found.old, found.new)
    )
    pairs = []

    def name(it: OutlineItem) -> str:
        return it.function.name if it.function else ""

    keys: list[tuple[Callable[[OutlineItem, str], object], float]] = [
        (lambda it, path: (path, name(it), it.syntax), 0),
        (lambda it, path: (path, name(it), it.function and len(it.function.parameters)), 0),
        (lambda it, path: (path, name(it)), 0),
        (lambda it, path: (it.function and it.function.short_name, _is_python(path)), MIN_LIKENESS / 2),
        (lambda it, path: (it.function and it.function.computes_number, _is_python(path)), MIN_LIKENESS),
    ]
    for key, least in keys:
        groups: defaultdict[object, tuple[list[OutlineItem], list[OutlineItem]]] = defaultdict(lambda: ([], []))
        for it in before:
            groups[key(it, moves.get(it.path) or it.path)][0].append(it)
        for it in now:
            groups[key(it, it.path)][1].append(it)
        pairs += [pair for olds, news in groups.values() for pair in _most_alike(olds, news, least)]
        taken = {it for pair in pairs for it in pair}
        before, now = [it for it in before if it not in taken], [it for it in now if it not in taken]
    found.removed, found.added = before, now
    return pairs


def _most_alike(
    olds: list[OutlineItem], news: list[OutlineItem], least: float
) -> Iterator[tuple[OutlineItem, OutlineItem]]:
    if len(olds) == len(news) == 1 and not least:
        yield olds[0], news[0]
        return
    scores = []
    for now in news:
        matcher = SequenceMatcher(None, b=now.syntax, autojunk=False)
        for before in olds:
            matcher.set_seq1(before.syntax)
            if matcher.real_quick_ratio() >= least and matcher.quick_ratio() >= least and matcher.ratio() >= least:
                scores.append((matcher.ratio(), before, now))
    taken: set[OutlineItem] = set()
    for _, before, now in sorted(scores, key=lambda it: -it[0]):
        if taken.isdisjoint((before, now)):
            taken |= {before, now}
            yield before, now


def _differences(found: Selection, moves: dict[str, str]) -> Iterator[tuple[str, OutlineItem]]:
    """Each definition that only one side of a file has, with the file's present path."""
    sides: defaultdict[str, list[Sequence[OutlineItem]]] = defaultdict(lambda: [(), ()])
    for path, outline in found.old.items():
        sides[moves[path] or path][0] = outline.definitions
    for path, outline in found.new.items():
        sides[path][1] = outline.definitions
    for path, (before, now) in sides.items():
        counts = [Counter(map(_key, side)) for side in (before, now)]
        yield from ((path, it) for it in (*before, *now) if counts[0][_key(it)] != counts[1][_key(it)])
        if not _is_python(path):
            kept = ([it for it in side if counts[0][_key(it)] == counts[1][_key(it)]] for side in (before, now))
            yield from ((path, it) for it in _reordered(*kept))


def _key(definition: OutlineItem) -> Hashable:
    return definition.scope, definition.words, definition.syntax, definition.function and definition.function.name


def _reordered(before: Sequence[OutlineItem], now: Sequence[OutlineItem]) -> Iterator[OutlineItem]:
    """Each macro or overload that has moved past code which names it, since C++ sees only what comes before."""
    if list(map(_key, before)) == list(map(_key, now)):
        return
    places = {_key(it): place for place, it in enumerate(before)}
    counts = Counter(word for it in now if not it.scope for word in it.words)
    for place, it in enumerate(now):
        if not it.scope and (it.syntax[:1] == ("#",) or any(counts[word] > 1 for word in it.words)):
            users = (other for other in enumerate(now) if not it.words.isdisjoint(other[1].mentions | other[1].words))
            if any((at < place) != (places[_key(user)] < places[_key(it)]) for at, user in users):
                yield it


class _Spread:
    """Follows changed words to the definitions that mention them. `origins` has the files in which each changed."""

    def __init__(self, found: Selection, new: Revision, search: Search, changed_paths: set[str]) -> None:
        self._found, self._new, self._search = found, new, search
        self._tried = set(changed_paths)
        self._text_left = budget(MAX_CALLERS_TEXT)
        self.origins: defaultdict[str, set[str]] = defaultdict(set)
        self.reached: set[OutlineItem] = set()
        self._scopes: defaultdict[str, set[str]] = defaultdict(set)

    def start(self, differences: Iterable[tuple[str, OutlineItem]]) -> None:
        fresh, is_first, hidden_words = list(differences), True, set[str]()
        while fresh:
            for path, definition in fresh:
                for word in definition.words:
                    self.origins[word].add(path)
                    self._scopes[word] |= {definition.scope} - {""}
            # What is new has no users in the files that did not change.
            used = [(path, it) for path, it in fresh if it.useful and it not in self._found.added]
            # A change shows only in the users of a constant, or of a function that is not compared itself.
            hidden = {
                it
                for _, it in used
                if (not (it.function and it.function.computes_number) if is_first else not it.function)
                if is_first or not hidden_words.isdisjoint(it.mentions)
            }
            hidden_words.update(word for it in hidden for word in it.words)
            self._load_users([it for it in used if it[1] in hidden], for_callers=False)
            self._load_users([it for it in used if it[1] not in hidden], for_callers=True)
            is_first = False
            outlines = self._found.new | self._found.others
            users = [(path, it) for path, outline in outlines.items() for it in self._users(path, outline)]
            self.reached.update(it for _, it in users)
            fresh = [(path, it) for path, it in users if it.useful or (it.function and it.function.computes_number)]

    def users_of(self, path: str, words: set[str]) -> list[OutlineItem]:
        """The definitions that mention one of the words, in this file and in those that include it."""
        header = source_word(path)
        for other in self._search(words, {header}) if words and not path.lower().endswith(_CPP_SOURCES) else ():
            if other not in self._tried and not _is_python(other):
                self._load(other, for_callers=False)
        outlines = (self._found.new | self._found.others).items()
        definitions = (it for own, each in outlines if own == path or header in each.sources for it in each.definitions)
        return [it for it in definitions if not words.isdisjoint(it.mentions)]

    def _load_users(self, changed: list[tuple[str, OutlineItem]], *, for_callers: bool) -> None:
        """Python names the module that it uses, and C++ the class. A plain C++ name may come through any header."""
        groups: defaultdict[tuple[bool, bool], list[tuple[str, OutlineItem]]] = defaultdict(list)
        for path, it in changed:
            if _is_python(path) or _is_shared(it) or self._may_be_extern(it):
                groups[_is_python(path), _is_python(path) or bool(it.scope)].append((path, it))
        for (is_python, is_named), group in groups.items():
            if for_callers and self._text_left <= -budget(MAX_CALLERS_TEXT) and self._found.not_searched:
                return
            words = {word.removeprefix("layout ") for _, it in group for word in it.words}
            words = {it.removeprefix("file ") for it in words if it.isidentifier() or it.startswith("file ")}
            names = {source_word(path) for path, _ in group} | {it.scope for _, it in group if it.scope}
            names |= {source_word(path) for path, it in self._found.others.items() if it.passes_on & names}
            found = self._search(words, names if is_named else words) if words else []
            paths = {path for path, _ in group}
            found = [it for it in found if it not in self._tried]
            nearness = {it: max(len(posixpath.commonprefix([it, path])) for path in paths) for it in found}
            for path in sorted(found, key=lambda it: -nearness[it]):
                if path not in self._tried and _is_python(path) == is_python:
                    self._load(path, for_callers)

    def _may_be_extern(self, constant: OutlineItem) -> bool:
        """A header may declare a source file's constant, as `extern` or as the member of a class."""
        head = constant.syntax[: constant.syntax.index("=")] if "=" in constant.syntax else constant.syntax
        if constant.function or "const" not in head or "static" in head:
            return False
        words = set(filter(str.isidentifier, constant.words))
        return "::" in head or any(it != constant.path for it in (self._search(words, {"extern"}) if words else ()))

    def _load(self, path: str, for_callers: bool) -> None:
        # An edited function may reach another change through a file that its own file uses.
        is_used = any(source_word(path) in it.sources for it in self._found.new.values())
        if len(self._found.others) >= budget(MAX_USING_FILES) or (for_callers and self._text_left <= 0 and not is_used):
            self._found.not_searched.add(path)
            return
        self._tried.add(path)
        self._found.not_searched.discard(path)
        if outline := _outline(self._new, path, self._found):
            self._found.others[path] = outline
            self._text_left -= len(self._new.context.read_bytes(path)) if for_callers else 0

    def _users(self, path: str, outline: FileOutline) -> Iterator[OutlineItem]:
        own = {word for it in outline.definitions for word in it.words}
        spelled = {word for it in outline.definitions for word in it.mentions}

        def is_seen(word: str) -> bool:
            origins = self.origins[word]
            if path in origins or not outline.sources.isdisjoint(map(source_word, origins)):
                return True
            if not any(_is_python(it) == _is_python(path) for it in origins):
                return False
            if _is_python(path):
                return not spelled.isdisjoint(self._scopes[word])
            return word not in own and (not self._scopes[word] or not spelled.isdisjoint(self._scopes[word]))

        seen = set(filter(is_seen, spelled & self.origins.keys()))
        for origins in self.origins.values() if outline.passes_on else ():
            if _is_python(path) and not outline.passes_on.isdisjoint(map(source_word, origins)):
                origins.add(path)
        return (it for it in outline.definitions if it not in self.reached and not seen.isdisjoint(it.mentions))


def _is_shared(definition: OutlineItem) -> bool:
    """Whether another C++ file may see it. Of a source file, only the functions and variables that link are seen."""
    if not definition.path.lower().endswith(_CPP_SOURCES):
        return True
    head = definition.syntax[: definition.syntax.index("(")] if "(" in definition.syntax else definition.syntax
    is_constant = not definition.function and not {"const", "constexpr", "#"}.isdisjoint(head)
    return "extern" in head or not ("static" in head or is_constant)


def source_word(path: str) -> str:
    """The word by which other files import or include this one."""
    folder, name = posixpath.split(posixpath.splitext(path)[0])
    return posixpath.basename(folder) if name == "__init__" else name


def is_test_file(path: str) -> bool:
    *folders, name = posixpath.splitext(path.lower())[0].split("/")
    is_named = re.search(r"^(?:test|conftest$)(?:s?$|s?_|$)|[_.-](?:unit)?tests?$", name)
    return bool(is_named) or any(re.fullmatch(r"(?:unit_?)?tests?|testing|testdata|ut", it) for it in folders)


def _is_python(path: str) -> bool:
    return path.lower().endswith(PYTHON_SUFFIXES)
