"""Looks up declared names in a text under all their spellings, so that `BW_{gm}` in LaTeX is the name `BW_gm`."""

from __future__ import annotations

import re
from collections import ChainMap
from collections.abc import Iterable, Mapping
from copy import copy
from functools import lru_cache
from typing import Protocol

from checker.notation.latex import BOND, EDGE, GREEK
from checker.notation.plain import make_plain
from checker.terms.expr import Expr, measured, ref
from checker.terms.location import Location
from checker.terms.unit import Unit

# Scripts that are written with no spaces, in which a name may start at any character.
UNSPACED = "\u3040-\u30ff\u3400-\u4dbf\u4e00-\u9fff\uac00-\ud7af\U00020000-\U0002ffff"
UNSPACED_START = re.compile(f"[{UNSPACED}]")
_MARKS = "\u0300-\u036f\u0900-\u0963\u0966-\u0dff\u0e31-\u0e4e"
LETTERS = rf"(?:[^\W{UNSPACED}]|[{BOND}{_MARKS}])+"
ATOM = re.compile(rf"{LETTERS}|[^\s{EDGE}]")
_NEXT_ATOM = re.compile(rf"([ \t{EDGE}]*\n?[ \t{EDGE}]*)({ATOM.pattern})")
_NEEDLESS_SPACE = re.compile(f"(?<=[{UNSPACED}]) | (?=[{UNSPACED}])")
_GREEK_NAMES = str.maketrans({letter: name for name, letter in GREEK.items()})
_MAX_PRODUCT_LETTERS = 24


class DeclaredName(Protocol):
    @property
    def unit(self) -> Unit | None: ...
    @property
    def aka(self) -> tuple[str, ...]: ...


class FunctionDefinition(Protocol):
    @property
    def parameters(self) -> tuple[str, ...]: ...
    @property
    def body(self) -> Expr: ...


def spelling_key(spelling: str) -> str:
    """The same for `BW_{gm}`, `\\text{BW\\_gm}` and `BW_gm`, and for `GM 带宽` and `GM带宽`."""
    return _key(make_plain(spelling).text)


def lookup_forms(spelling: str) -> set[str]:
    """A lookup that this spelling can answer leaves one of these in a watched vocabulary's record."""
    key = spelling_key(spelling)
    return {_start(key), _loose(key).casefold()}


def word_form(atom: str) -> str:
    """The form under which `lookup_forms` has the spellings that start with this word."""
    return _start(atom)


def _key(plain: str) -> str:
    if plain.isascii() and plain.isidentifier():
        return plain
    return _NEEDLESS_SPACE.sub("", " ".join(plain.replace(EDGE, "").replace(BOND, " ").split()))


@lru_cache(maxsize=8192)
def _loose(key: str) -> str:
    """Makes one spelling of `α` and `alpha`, and of `L₂` and `L2`."""
    return re.sub(r"_(?=\d+$)", "", key.translate(_GREEK_NAMES))


@lru_cache(maxsize=8192)
def _start(key: str) -> str:
    first = ATOM.match(key.replace(BOND, " "))
    return _loose(first[0]).casefold() if first else ""


class _Spellings:
    """One layer of spellings. A looser form that fits two names stands for neither."""

    def __init__(self, names: Iterable[tuple[str, str]]) -> None:
        self.exact: dict[str, str] = {}
        self.loose: dict[str, str | None] = {}
        self.folded: dict[str, str | None] = {}
        self.most_atoms: dict[str, int] = {}
        for spelling, name in names:
            key = spelling_key(spelling)
            self.exact.setdefault(key, name)
            _note(self.loose, _loose(key), name)
            if len(key) > 1:
                _note(self.folded, _loose(key).casefold(), name)
            start = _start(key)
            self.most_atoms[start] = max(self.most_atoms.get(start, 0), len(ATOM.findall(key)))


def _note(table: dict[str, str | None], key: str, name: str) -> None:
    table[key] = name if table.get(key, name) == name else None


class Vocabulary:
    """`words` are the strings that may be written with no quotes, as in `layout = nd`."""

    def __init__(
        self,
        names: Mapping[str, DeclaredName] | None = None,
        functions: Mapping[str, FunctionDefinition] | None = None,
        words: Iterable[str] = (),
    ) -> None:
        names = names or {}
        self.functions = {} if functions is None else functions
        self.words = frozenset(words)
        self._units = ChainMap({name: declared.unit for name, declared in names.items()})
        others = ((spelling, name) for name, declared in names.items() for spelling in declared.aka)
        self._layers: tuple[_Spellings, ...] = (_Spellings([*((name, name) for name in names), *others]),)
        self.looked_up: set[str] | None = None

    def watched(self, looked_up: set[str]) -> Vocabulary:
        """A copy that adds each word it is asked for to the set, in its loosest form. So do its local ones."""
        watched = copy(self)
        watched.looked_up = looked_up
        return watched

    def local(self, names: Mapping[str, str] | None = None, helpers: Iterable[str] = ()) -> Vocabulary:
        """With more spellings, which win over the others. A helper is a name of its own, with no unit."""
        own = list(helpers)
        nearby = copy(self)
        nearby._layers = (_Spellings([*((helper, helper) for helper in own), *(names or {}).items()]), *self._layers)
        nearby._units = self._units.new_child(dict.fromkeys(own))
        return nearby

    def find(self, spelling: str, *, exactly: bool = False) -> str | None:
        """The name that is spelled so."""
        return self._find(spelling_key(spelling), exactly)

    def reference(self, name: str, at: Location | None = None) -> Expr:
        """The name's physical value."""
        unit = self._units.get(name)
        return measured(ref(name, at), unit) if unit else ref(name, at)

    def match(self, plain: str, start: int) -> tuple[str, int] | None:
        """The longest name that starts here in a plain text, and where it ends."""
        first = ATOM.match(plain, start)
        opening = _start(first[0]) if first else ""
        if self.looked_up is not None:
            self.looked_up.add(opening)
        most = max(layer.most_atoms.get(opening, 0) for layer in self._layers)
        if not first or not (most or BOND in first[0]):
            return None
        ends = [first.end()]
        while len(ends) < most and (following := _NEXT_ATOM.match(plain, ends[-1])):
            ends.append(following.end())
        for end in reversed(ends):
            written = plain[start:end]
            name = self._find(_key(written)) or (BOND in written and self._find(written.replace(BOND, "_")))
            if name:
                return name, end
        return None

    def factors(self, word: str) -> tuple[str, ...]:
        """The spellings of the short names that the word is made of, if it splits in exactly one way."""
        stem = len(word.partition("_")[0])
        if stem > _MAX_PRODUCT_LETTERS:
            return ()
        splits: dict[int, list[tuple[str, ...]]] = {len(word): [()]}
        for start in reversed(range(stem)):
            ends = {end if end < stem else len(word) for end in (start + 1, start + 2) if end <= stem}
            known = [end for end in sorted(ends) if splits[end] and self._find(word[start:end], exactly=True)]
            splits[start] = [(word[start:end], *rest) for end in known for rest in splits[end]][:2]
        return splits[0][0] if stem and len(splits[0]) == 1 else ()

    def _find(self, key: str, exactly: bool = False) -> str | None:
        if self.looked_up is not None:
            self.looked_up.add(_loose(key).casefold())
        for layer in self._layers:
            if key in layer.exact:
                return layer.exact[key]
        loose = _loose(key)
        for layer in self._layers:
            if loose in layer.loose:
                return layer.loose[loose]
        if exactly or len(key) < 2:
            return None
        folded = loose.casefold()
        return next((layer.folded[folded] for layer in self._layers if folded in layer.folded), None)
