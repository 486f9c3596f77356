"""Pair the parameters and attributes of two revisions, and say what to do with those that only one has."""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from difflib import SequenceMatcher
from itertools import pairwise, product

from checker.checks.revisions.functions.leftovers import changed_definitions
from checker.checks.revisions.functions.moves import moved_members
from checker.checks.revisions.functions.reach import out_of_reach
from checker.checks.revisions.functions.selection import Selection, Touched
from checker.readers.code.behaviour.outline import FileOutline, Formula, OutlineItem
from checker.readers.code.behaviour.result import ReadRequest


@dataclass(frozen=True)
class Renames:
    """The new name for each old one. `unpaired` has, for each side, the attributes that the other does not have."""

    parameters: Mapping[str, str]
    attributes: Mapping[str, str]
    unpaired: Sequence[frozenset[str]]

    def step(self, head: str) -> str:
        """A step of a path, such as `.hidden` or `['hidden']`, as the new side spells it."""
        return re.sub(r"(?<=[.'])\w+", lambda it: self.attributes.get(it[0], it[0]), head) if self.attributes else head

    def path(self, path: str) -> str:
        names = {**self.attributes, **self.parameters}
        return re.sub(r"(?<![.'\w])\w+", lambda it: names.get(it[0], it[0]), self.step(path))


def by_position(old: Sequence[str], new: Sequence[str]) -> Iterator[tuple[str, str]]:
    """Each name that is gone, with the new name that took its place."""
    for tag, start, end, new_start, new_end in SequenceMatcher(None, old, new, autojunk=False).get_opcodes():
        gone = [it for it in old[start:end] if it not in new]
        come = [it for it in new[new_start:new_end] if it not in old]
        if tag == "replace" and len(gone) == len(come):
            yield from zip(gone, come, strict=True)


class Pairing:
    """What the changed files declare on each side. An attribute is renamed only if its declaration is."""

    def __init__(self, selection: Selection) -> None:
        self._selection, self.switches = selection, sorted(selection.switches)
        old, new = list(selection.old.values()), list(selection.new.values())
        self._declared = before, now = _declared(old), _declared(new)
        self._reordered = _reordered(old, new)
        self._same_imports = _same_imports(selection)
        scopes = {it: it for it in before} | dict(by_position(list(before), list(now)))
        stores = [{scope: each for it in side for scope, each in it.formulas().items()} for side in (old, new)]
        still_used = {word for scope in before for word in before[scope] if word in stores[1].get(scopes[scope], ())}
        self._attributes = {
            gone: come
            for scope, words in before.items()
            for gone, come in by_position(words, now.get(scopes[scope], ()))
            if gone not in stores[1].get(scopes[scope], ())
        }
        self._moved = {gone: come for gone, come in moved_members(old, new).items() if gone not in self._attributes}
        self._recomputed: dict[str, set[str]] = {}
        for scope, attributes in stores[0].items():
            for word, earlier in attributes.items():
                later = stores[1].get(scopes.get(scope, scope), {}).get(self._attributes.get(word, word), frozenset())
                for spelled in (names := {word, self._attributes.get(word, word)}):
                    self._recomputed.setdefault(spelled, set()).update(
                        _reworked(earlier - later, later - earlier, names)
                    )
        paired = {*self._attributes, *self._attributes.values()}
        keys = [frozenset(word for it in side for word in it.keys) - paired for side in (old, new)]
        declared = [frozenset(word for words in side.values() for word in words) - paired for side in (before, now)]
        # A field that its own class assigns is state, of which the first value says nothing.
        state = [frozenset(word for it in side for word in it.state) for side in (old, new)]
        self._own = [declared[0] - declared[1] - state[0] - still_used, declared[1] - declared[0] - state[1]]
        known = [declared[side].union(*(it.assigned for it in each)) - paired for side, each in enumerate((old, new))]
        self._unpaired = [known[0] - known[1], known[1] - known[0]]
        self._lone_keys = [keys[0] - keys[1], keys[1] - keys[0]]
        self._new_keys = [frozenset[str](), keys[1] - keys[0]]
        self._defaults = [{word: text for it in side for word, text in it.defaults.items()} for side in (old, new)]
        self._types = {word: kind for it in (*old, *new) for word, kind in it.types.items()}
        self._own_classes = [frozenset(before.keys() - now.keys()), frozenset(now.keys() - before.keys())]
        edited = (it for it in changed_definitions(selection) if it.scope in before and it.scope in now)
        members = [*edited, *(it.new for it in selection.functions if it.is_reached)]
        self._changed_members = frozenset((it.scope, word) for it in members if it.scope for word in it.words)

    def requests(self, touched: Touched) -> tuple[Renames, ReadRequest, ReadRequest]:
        """How the two sides are to be read."""
        old, new = (it.function.parameters if it.function else () for it in (touched.old, touched.new))
        renamed = dict(by_position(old, new))
        if set(old) == set(new) and old != new and not self._is_called_by_keyword(touched.new):
            # Callers pass by position, so parameters that swap places swap their meanings.
            renamed = {before: now for before, now in zip(old, new, strict=False) if before != now}
        elif len(old) < len(new) and not renamed:
            # A parameter was renamed, and others were added after it.
            renamed = {before: now for before, now in by_position(old, new[: len(old)]) if before not in new}
        gone = [it for it in old if it not in new and it not in renamed]
        come = [it for it in new if it not in old and it not in renamed.values()]
        selection = self._selection
        caches = [self._caches(0, touched.new, touched.old), self._caches(1, touched.old, touched.new)]
        requests = (
            ReadRequest(
                passed=dict(_passed(definition, names, [*outlines.values(), *selection.others.values()])),
                own_words=self._own[side],
                new_keys=self._new_keys[side],
                lone_keys=self._lone_keys[side],
                defaults=self._defaults[side],
                types=self._types,
                changed=selection.changed,
                own_classes=self._own_classes[side],
                changed_files=frozenset(selection.new),
                changed_members=self._changed_members,
                declared=self._declared[side],
                reordered=self._reordered,
                same_imports=self._same_imports,
                moved=self._moved,
                caches=caches[side],
            )
            for side, (definition, names, outlines) in enumerate(
                [(touched.old, gone, selection.old), (touched.new, come, selection.new)]
            )
        )
        return Renames(renamed, self._attributes, self._unpaired), next(requests), next(requests)

    def _caches(self, side: int, other: OutlineItem, own: OutlineItem) -> frozenset[str]:
        """The members that only this side has, and computes with a name which its function no longer needs."""
        lacking = {it for it in other.mentions - own.mentions if it.isidentifier()}
        outlines = (self._selection.new if side else self._selection.old).values()
        fields = {word for words in self._declared[side].values() for word in words} & self._unpaired[side]
        return frozenset(
            word
            for word in fields & own.mentions
            if any(
                not lacking.isdisjoint(_assigned_from(it, word)) for outline in outlines for it in outline.definitions
            )
        )

    def has_new_neighbours(self, touched: Touched) -> bool:
        """Whether it has moved to another class or to an existing file, where its names may mean other things."""
        old, new = touched.old, touched.new
        return old.scope != new.scope or (old.path != new.path and new.path in self._selection.old)

    def stands_apart(self, touched: Touched) -> bool:
        """Whether no other edit reaches it."""
        return bool(out_of_reach(self._selection, [touched], [touched]))

    def recomputed(self, words: Iterable[str], entered: frozenset[str]) -> frozenset[str]:
        """Those of the attributes that a method which was not entered now stores by another formula, by both names."""
        found = {it for it in words if self._recomputed.get(it, set()) - entered}
        return frozenset(found.union(*(pair for pair in self._attributes.items() if not found.isdisjoint(pair))))

    def _is_called_by_keyword(self, function: OutlineItem) -> bool:
        outlines = (*self._selection.new.values(), *self._selection.others.values())
        calls = [it.arguments for outline in outlines for it in outline.calls if it.word in function.words]
        is_keyword_only = function.syntax[1:3] == ("*", ",") or function.syntax[1:5] == ("self", ",", "*", ",")
        return is_keyword_only or (bool(calls) and not any(0 in it for it in calls))


def _assigned_from(function: OutlineItem, member: str) -> list[str]:
    """The tokens of what C++ assigns to the member, or starts it with."""
    text = " ".join(function.syntax) if function.function and member in function.mentions else ""
    found = re.findall(rf"\b{member} = ([^;]*) ;|[:,] {member} [({{] ([^;]*?)(?= , \w+ [({{]| ;|$)", text)
    return [word for each in found for it in each for word in it.split()]


def _reworked(gone: frozenset[Formula], come: frozenset[Formula], names: set[str]) -> Iterator[str]:
    """The methods into which, or out of which, a step of a computation may have moved, such as a change of unit."""
    own = {it.lstrip("_") for it in names}  # A parameter is often renamed along with its attribute.
    for old, new in product(gone, come):
        fewer, more = sorted(({"" if it in own else it for it in one.operands} for one in (old, new)), key=len)
        is_alike = bool(fewer) and (fewer == more or (new.is_constructor and fewer < more))
        if old.method == new.method and is_alike and (old.computes or new.computes):
            yield new.method


def _same_imports(selection: Selection) -> dict[str, frozenset[str]]:
    """The changed words whose import was at most added, removed or moved, and the attributes that are set on each."""
    origins: dict[str, set[object]] = {}
    assigned: dict[str, frozenset[str]] = {}
    for outline in (*selection.old.values(), *selection.new.values(), *selection.others.values()):
        for it in outline.definitions:
            for word in it.words & selection.changed:
                following = {after for token, after in pairwise(it.syntax) if token == word}
                if it.is_statement and following == {"."}:
                    assigned[word] = assigned.get(word, frozenset()) | it.words - {word}
                else:
                    origins.setdefault(word, set()).add(it.is_import and it.syntax)
    return {word: assigned.get(word, frozenset()) for word, found in origins.items() if len(found) == 1 and all(found)}


def _declared(outlines: Iterable[FileOutline]) -> dict[str, list[str]]:
    found: dict[str, list[str]] = {}
    for outline in outlines:
        for scope, words in outline.declared.items():
            found.setdefault(scope, []).extend(words)
    return found


def _reordered(old: Iterable[FileOutline], new: Iterable[FileOutline]) -> frozenset[str]:
    """The classes whose fields are used by position, and of which a field has another place."""
    before, now = ({name: it for outline in side for name, it in outline.positional.items()} for side in (old, new))
    return frozenset(
        name
        for name, fields in now.items()
        if any(it in fields and fields.index(it) != place for place, it in enumerate(before.get(name, ())))
    )


def _passed(definition: OutlineItem, names: list[str], outlines: list[FileOutline]) -> Iterator[tuple[str, str]]:
    """For each parameter the constant that all callers pass, if there is one."""
    function = definition.function
    for name in names if function else ():
        assert function
        place = function.parameters.index(name)
        calls = (it for outline in outlines for it in outline.calls if it.word in definition.words)
        texts = {it.arguments.get(name) or it.arguments.get(place) for it in calls}
        yield name, (texts.pop() or "") if len(texts) == 1 else ""
