"""Symbols for what a function names outside itself: variables at file level, and names that nothing declares."""

from __future__ import annotations

from copy import copy
from dataclasses import replace

from checker.readers.code.behaviour.symbols import Flat, SymbolKind
from checker.readers.code.cpp.behaviour.builds import Builds
from checker.readers.code.cpp.behaviour.hidden_changes import is_changed_macro
from checker.readers.code.cpp.behaviour.layouts import type_name
from checker.readers.code.cpp.behaviour.objects import Objects
from checker.readers.code.cpp.behaviour.storage import Content, domain_of
from checker.readers.code.cpp.names.lookup import resolve, visible
from checker.readers.code.cpp.names.templates import is_settled
from checker.readers.code.cpp.scopes import BlockScope, DeclarationKind, Entity
from checker.readers.code.cpp.source.syntax import Node
from checker.readers.code.cpp.types import (
    UNTYPED,
    Basic,
    Class,
    UnknownType,
    arithmetic,
    unqualified,
)
from checker.readers.code.cpp.values import Place
from checker.readers.code.values import Opaque, Value
from checker.terms.location import Location


class OuterNames:
    def __init__(self, objects: Objects, builds: Builds) -> None:
        self._m, self._run, self._objects, self._builds = objects.m, objects.run, objects, builds
        self.first_values: list[tuple[str, Place, Location]] = []  # of the variables that are inputs

    def unread(self, name: Node, value: Opaque) -> Value:
        request, meaning = self._run.request, resolve(self._m, name)
        if meaning is None and (chosen := self._builds.macro(name)):
            return chosen
        if meaning is None and not value.havocked and not is_changed_macro(self._m, request, name.text):
            return self._undeclared(name)
        found = visible(self._m, name.text) if name.kind == "identifier" and name.text not in request.changed else None
        is_unparsed_member = isinstance(found, list) and all(
            it.kind is DeclarationKind.UNREAD and isinstance(it.scope, Class) for it in found
        )
        return self._undeclared(name) if is_unparsed_member else value

    def _undeclared(self, name: Node) -> Value:
        """A member of a class that is not known in full, or else a constant of a missing header."""
        this, text = self._m.context.this, name.text
        is_open = isinstance(this, Place) and (not isinstance(this.type, Class) or this.type.is_open)
        is_constant = "::" in text or text.upper() == text or (text[0] == "k" and text[1:2].isupper())
        if isinstance(this, Place) and is_open and not is_constant:
            return this.part(text, UNTYPED).named_by(name)
        # In a template, `T::value` is another constant for each `T`.
        scope = visible(self._m, name.first.text) if "::" in text else None
        owner = type_name(unqualified(scope)) if isinstance(unqualified(scope), Class | UnknownType) else ""
        head = text.replace(name.first.text, owner, 1) if owner else text
        place = self._objects.place(self._run.view(Flat(head), text, name.at))
        if not is_constant:
            self._objects.of_libraries.add(place.storage)
        return replace(place, const=is_constant)

    def variable(self, place: Place, entity: Entity) -> None:
        """Its first value is only a default, as any function may have run before this one."""
        name, site = "::".join([*entity.scope.path, entity.word]), entity.declared.value or entity.node
        if entity.word in self._run.request.changed:
            self.first_values.append((name, replace(place, storage=copy(place.storage)), site.at))
        place.storage.initial = {
            (): Content(self._run.view(Flat(name), name, site.at, domain_of(place.type), origin=SymbolKind.INPUT))
        }

    def external(self, place: Place, entity: Entity) -> None:
        """Unless it is a constant, any unread call may change it."""
        owner = next(it for it in entity.scope.outwards() if not isinstance(it, BlockScope))
        is_one = not entity.templates and all(map(is_settled, getattr(owner, "arguments", ())))
        is_scalar = arithmetic(place.type) or place.type is Basic.CALLABLE or isinstance(place.type, UnknownType)
        if (entity.declared.is_const or is_scalar) and is_one and entity.word not in self._run.request.changed:
            name = "::".join([*([type_name(owner)] if isinstance(owner, Class) else owner.path), entity.word])
            symbol = self._run.view(Flat(name), name, entity.node.at, domain_of(place.type))
            self._objects.memory.fill(place, Content(symbol))
            if not entity.declared.is_const:
                self._objects.of_libraries |= {place.storage, self._objects.place(symbol).storage}
