"""Find the storage that the code reads as `volatile`, so that each read may give another value."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterable, Sequence

from checker.readers.code.cpp.declarators import Declarator
from checker.readers.code.cpp.machine import Activation, Machine
from checker.readers.code.cpp.names.lookup import visible
from checker.readers.code.cpp.scopes import Entity
from checker.readers.code.cpp.source.syntax import Node
from checker.readers.code.cpp.source.tokens import SourceToken
from checker.readers.code.cpp.values import Path, Place, Storage


class Volatiles:
    """Storage that was once named as `volatile` stays so, under whichever name it is read later."""

    def __init__(self, m: Machine) -> None:
        self._m = m
        self._marked: defaultdict[Storage, set[Path]] = defaultdict(set)
        self._said: dict[Node, bool] = {}

    def mark(self, places: Iterable[Place]) -> None:
        for place in places:
            self._marked[place.storage].add(place.path)

    def covers(self, place: Place) -> bool:
        if any(place.path[: len(it)] == it for it in self._marked.get(place.storage, ())):
            return True
        return any(self._is_volatile_field(it) for it in place.path if isinstance(it, Entity))

    def _is_volatile_field(self, field: Entity) -> bool:
        if field.declared.owner in self._said:
            return self._said[field.declared.owner]
        with self._m.within(Activation(field.scope)):
            return self.is_declared_so(field.declared)

    def is_declared_so(self, declared: Declarator) -> bool:
        owner = declared.owner
        if owner not in self._said:
            written = owner.get("type")
            is_said = owner.says("volatile") or any(it.says("volatile") for it in declared.layers)
            self._said[owner] = is_said or (written is not None and self.is_spelled_in(written.tokens))
        return self._said[owner]

    def is_spelled_in(self, type_: Sequence[SourceToken]) -> bool:
        """Whether a written type has the word, itself or in an alias."""
        if any(it.text == "volatile" for it in type_):
            return True
        found = (visible(self._m, it.text) for it in type_ if it.is_word)
        nodes = (it.node for each in found if isinstance(each, list) for it in each)
        aliases = (it for it in nodes if it.kind in ("type_definition", "alias_declaration"))
        return any(token.text == "volatile" for it in aliases for token in it.tokens)
