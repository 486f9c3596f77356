"""Decide whether a name in the code means the function or object that the same name in a key of `given` means.

    int64_t Width(const Shape& shape) { return shape.Dim(1); }
    int64_t Plan(const Shape& shape, const Shape& other) { return Width(shape) + Width(other); }

The key `shape.Dim(1)` is about the `shape` of `Plan`, so it holds in the first call of `Width` and not in the second.
Where the called function has no such name, the key is about the first thing of that name that the code uses.
"""

from __future__ import annotations

from collections.abc import Hashable

from checker.readers.code.cpp.declarators import last_word
from checker.readers.code.cpp.given.called import CalledFunction
from checker.readers.code.cpp.machine import Activation, Machine
from checker.readers.code.cpp.names.lookup import resolve
from checker.readers.code.cpp.running.access import field_of
from checker.readers.code.cpp.running.dispatch import class_of
from checker.readers.code.cpp.scopes import Entity
from checker.readers.code.cpp.snippets import syntax_key
from checker.readers.code.cpp.source.syntax import Node
from checker.readers.code.cpp.types import Compound, PointerTo, arithmetic
from checker.readers.code.cpp.values import Initializer, Overloads, Place, Pointer, is_sketch
from checker.readers.code.values import Choice, Marker, Opaque, Primitive, Value
from checker.terms.facts import constant_value
from checker.terms.walk import unwrapped

_UNDECLARED = Marker("undeclared")
_NO_OBJECT_YET = Marker("no object yet")


class Origin(Marker):
    """It goes with the result of an unread call, and says what the call was handed before it could change that."""

    def __init__(self, arguments: Hashable) -> None:
        super().__init__("origin")
        self.arguments = arguments


class Referents:
    def __init__(self, m: Machine) -> None:
        self._m = m
        self.called: CalledFunction | None = None
        self._claimed: dict[Hashable, list[Hashable]] = {}

    def is_meant(self, key: Node, name: Node) -> bool:
        """`key` is the first name of a key, and `name` stands in its position in the code that is running."""
        m, called = self._m, self.called
        if called is None:
            return syntax_key(key) == syntax_key(name)
        if syntax_key(key) != syntax_key(name):
            own = self._in_called_function(key, follows_copies=False)
            return own not in (_UNDECLARED, _NO_OBJECT_YET) and own == self._referent(name, follows_copies=False)
        claimed, referent = self._claimed.setdefault(syntax_key(key), []), self._referent(name)
        is_inside = m.watch.context is not None and m.watch.context.scope in m.scope.outwards()
        if not is_inside and not m.is_in_rule_file(name) and referent not in claimed:
            word, own = last_word(key), self._in_called_function(key)
            if own is not _UNDECLARED:
                return own in (referent, _NO_OBJECT_YET)
            if word in called.outer | called.inner and key.kind == "identifier":
                return False
            if claimed or word in called.spelled:
                return referent is _UNDECLARED
        claimed += [] if m.context.typing or referent in claimed else [referent]
        return True

    def other_spelling(self, name: Node) -> str | None:
        """What the called function calls the object that this name means here, or else the argument that passed it."""
        m, referent = self._m, self._referent(name, follows_copies=False)
        for scope in m.watch.caller.scope.outwards() if m.watch.caller else ():
            for word, value in scope.bound.items():
                if word != name.text and isinstance(value, Value) and self.identity(value, False) == referent:
                    return word
        passed = place.origin if isinstance(place := resolve(m, name), Place) else None
        is_chain = passed is not None and passed.kind in ("identifier", "call_expression", "field_expression")
        return passed.text if passed and is_chain and passed.text != name.text and not passed.is_shipped else None

    def _in_called_function(self, name: Node, follows_copies: bool = True) -> Hashable:
        m = self._m
        assert self.called is not None
        here = m.context if m.context.is_watched else m.watch.caller or m.watch.context
        with m.within(here or Activation(self.called.scope)):
            return self._referent(name, follows_copies)

    def _referent(self, name: Node, follows_copies: bool = True) -> Hashable:
        m, this = self._m, self._m.context.this
        meaning = resolve(m, name)
        if isinstance(meaning, Entity):
            return self.identity(field_of(m, this, meaning, name), follows_copies) if this else _NO_OBJECT_YET
        if isinstance(meaning, Overloads) and meaning.entities:
            first = meaning.entities[0]
            is_static = first.is_internal or any(it.node.says("static") for it in meaning.entities)
            if class_of(first) and not is_static:  # Its overrides are the same method.
                return (first.word, self.identity(this, follows_copies)) if this else _NO_OBJECT_YET
            return first.scope.path, first.word, is_static and not class_of(first) and first.node.at
        return (
            self.identity(meaning, follows_copies)
            if isinstance(meaning, Place | Opaque | Choice | Primitive)
            else _UNDECLARED
        )

    def identity(self, value: Value, follows_copies: bool = True) -> Hashable:
        """Equal for one object and the pointers to it. If it `follows_copies`, also for all that are got in one way."""
        memory = self._m.memory
        if isinstance(value, Place):
            with memory.recording(is_apart=True):
                held = None if isinstance(value.type, Compound) else memory.content(value)
            if isinstance(held, Primitive) or (
                isinstance(held, Pointer) and held.target and held.target.storage not in memory.foreign
            ):
                return self.identity(held, follows_copies)
            source = value.storage.sources.get(value.path)
            return (
                source
                if source and (follows_copies or isinstance(value.type, PointerTo))
                else (value.storage, value.path)
            )
        if isinstance(value, Pointer) and (target := value.target):
            own = (follows_copies and target.storage.sources.get(target.path)) or (target.storage, target.path)
            return own if value.offset is None else (own, self.identity(Primitive(value.offset)))
        if isinstance(value, Primitive):
            known = constant_value(value.expr)
            return unwrapped(value.expr) if known is None else (Primitive, known)
        if isinstance(value, Opaque) and (value.havocked or not value.reaches):
            return value.why.given or value.why
        if isinstance(value, Opaque) and (origins := [it.arguments for it in value.reaches if isinstance(it, Origin)]):
            return value.why.given, *origins
        label = value.why.given if isinstance(value, Opaque) else type(value).__name__
        is_made_of_parts = isinstance(value, Opaque | Initializer | Choice)
        return (label, *(self.identity(part) for part in value.parts())) if is_made_of_parts else label

    def note_source(self, place: Place, start: Value | None, site: Node) -> None:
        if not arithmetic(place.type) and not is_sketch(start) and (start or not place.path):
            is_built = start is None or isinstance(start, Initializer)
            source = start and self.identity(start)
            place.storage.sources[place.path] = (site.text, source) if is_built else source
