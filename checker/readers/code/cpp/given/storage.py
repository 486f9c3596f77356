"""Keys of `given` that name storage.

With `given: {rows_: rows}`, the member holds `rows` when the called function starts:

    rows_ = AlignUp(rows_, 16);  // takes effect
    sdk::Refresh(&rows_);        // cannot be read, and so leaves `rows` there
    int rows_ = 1;               // in a helper: another variable

Each key first gets a `Home`, from the names that the called function has. When the variable of that home comes into
being, the key's route is followed, and the place at its end becomes a `GivenCell`. The rest is ordinary memory.
"""

from __future__ import annotations

from collections.abc import Hashable, Iterable
from dataclasses import dataclass
from enum import Enum, auto
from functools import partial
from typing import Any

from checker.design.claims import Unread
from checker.design.declarations import GivenNone
from checker.readers.code.cpp.declarators import last_word
from checker.readers.code.cpp.given.called import CalledFunction, is_declared_as_variable, outer_locals
from checker.readers.code.cpp.given.keys import GivenKey, Route
from checker.readers.code.cpp.given.routes import behind_reference, follow, is_reference, stand_in
from checker.readers.code.cpp.machine import Activation, Machine
from checker.readers.code.cpp.names.lookup import member, resolve, visible
from checker.readers.code.cpp.running.access import field_of
from checker.readers.code.cpp.scopes import DeclarationKind, Entity
from checker.readers.code.cpp.snippets import syntax_key
from checker.readers.code.cpp.source.syntax import Node
from checker.readers.code.cpp.types import Class, Compound
from checker.readers.code.cpp.values import BLANK, GivenCell, Overloads, Place, Standard, type_of
from checker.readers.code.values import NOTHING, UNSET, Marker, Opaque, Primitive, Record, Value
from checker.terms.expr import Expr
from checker.terms.location import Location


class Home(Enum):
    OUTER = auto()  # a parameter of the called function, or a local of its outermost block
    INNER = auto()  # a local of one of its other blocks
    MEMBER = auto()
    FILE = auto()  # a variable at file level, or a name that no file declares
    HELPER = auto()  # whatever the first helper that has the name means by it


class Moment(Enum):
    """When a key is applied."""

    BUILDING = auto()  # the constructor of the called function's object has yet to run
    ENTRY = auto()
    UNASSIGNED = auto()  # a declaration with no initializer
    SHARED = auto()  # a name is given to storage that may have the value already
    START_UP = auto()


@dataclass(eq=False)
class StorageKey:
    """`owner` tells the variable that the key names from others of its spelling.

    It `is_blocked` once its route has turned out to pass an operator of a class, a constant or the project's own call.
    """

    key: GivenKey
    route: Route
    home: Home = Home.HELPER
    owner: Hashable = None
    shared: Hashable = None
    is_blocked: bool = False
    is_applied: bool = False

    @property
    def is_syntax(self) -> bool:
        """Whether it is matched as an expression instead."""
        return self.is_blocked or (self.route.has_call and not self.is_applied)


class GivenStorage:
    def __init__(self, m: Machine, keys: Iterable[StorageKey]) -> None:
        self._m = m
        self._by_word: dict[str, list[StorageKey]] = {}
        for key in keys:
            self._by_word.setdefault(key.route.word, []).append(key)
        self._receiver: Node | None = None
        self._at_file_level: dict[Hashable, Value] = {}
        self._applied: dict[tuple[StorageKey, Hashable], None] = {}
        self._set_on_path = Record()

    @property
    def keys(self) -> list[StorageKey]:
        return [key for keys in self._by_word.values() for key in keys]

    def find_homes(self, called: CalledFunction) -> None:
        m, self._receiver = self._m, called.receiver
        for key in self.keys:
            route = key.route
            is_bare = route.root.kind == "identifier"
            if is_bare and route.word in called.outer:
                key.home = Home.OUTER
                continue
            with m.within(Activation(called.scope)):
                meaning = visible(m, route.word) if route.is_member else resolve(m, route.root)
            meaning = meaning[0] if isinstance(meaning, list) else meaning
            if isinstance(meaning, Entity):
                key.home = Home.MEMBER
            elif isinstance(meaning, Primitive | Place | Opaque) and not route.is_member:
                key.home, key.owner = Home.FILE, _identity(meaning, route.root)
                self._apply_at_file_level(key, meaning)
            elif is_bare and route.word in called.inner:
                key.home = Home.INNER
            elif is_bare and route.word in called.spelled and meaning is None:
                key.home = Home.FILE

    # The moments at which a name comes into being

    def constructing(self, place: Place, site: Node) -> None:
        if site is self._receiver and not self._m.context.typing:
            for key in self.keys:
                if key.home is Home.MEMBER and (part := self._member(key, place)):
                    self._apply(key, part, Moment.BUILDING)

    def entered(self, function: Hashable, body: Node) -> None:
        """Apply the keys that name a parameter of the function that starts, or a member of its object."""
        m, context = self._m, self._m.context
        for key in self.keys:
            word, is_bare = key.route.word, key.route.root.kind == "identifier"
            found: Any = visible(m, word) if is_bare else None
            is_parameter = isinstance(found, Value) and (word in m.scope.bound or isinstance(found, Primitive))
            if context.is_watched and key.home is Home.OUTER and not is_parameter and word not in outer_locals(body):
                key.home = Home.MEMBER if self._member(key, context.this) else Home.HELPER  # It was another overload's.
            if context.is_watched and key.home is Home.MEMBER:
                if part := self._member(key, context.this):
                    self._apply(key, part, Moment.ENTRY)
            elif context.is_watched and key.home in (Home.OUTER, Home.FILE):
                if is_parameter:
                    m.scope.bound[word] = self._apply(key, found, Moment.ENTRY)
            elif key.home is Home.HELPER and any(token.text == word for token in body.tokens):
                if is_parameter and self._may_be_meant(word, found) and self._claims(key, (function, word), body.at):
                    moment = Moment.SHARED if word in m.scope.references or key.route.steps else Moment.ENTRY
                    m.scope.bound[word] = self._apply(key, found, moment)
                elif (
                    not is_parameter
                    and (part := self._member(key, context.this))
                    and self._claims(key, Home.MEMBER, body.at)
                ):
                    self._apply(key, part, Moment.SHARED)

    def _may_be_meant(self, word: str, parameter: Value) -> bool:
        """A helper's parameter that is passed a known number gives way to any other variable of its name."""
        m = self._m
        held = m.memory.content(parameter) if isinstance(parameter, Place) else parameter
        is_known = isinstance(held, Primitive) and not m.run.unknowns.within(held.expr)
        return not is_known or not m.once((Home, word), lambda: is_declared_as_variable(m, word), False)

    def _claims(self, key: StorageKey, owner: Hashable, at: Location) -> bool:
        """Whether the key names this variable. The first one that may be meant takes it, and a second is reported."""
        key.owner = owner if key.owner is None else key.owner
        if key.owner != owner and not self._m.context.typing and not key.route.has_call:
            reason = f"`given` sets the first `{key.route.word}` that is met, and this is another one"
            hint = "Give the call or the member from which the value comes."
            self._m.run.warnings.append(Unread(at, reason, hint=hint))
        return key.owner == owner or key.route.has_call

    def declared(self, name: Node | Unread, word: str, value: Value, is_initialized: bool) -> Value:
        """What a new local stands for. `name` is its declaration, or why that cannot be read."""
        m, called = self._m, self._m.watch.context
        for key in self._by_word.get(word, ()):
            is_inside = called is not None and called.scope in m.scope.outwards()
            if key.home is Home.OUTER:
                is_meant = called is not None and m.scope is called.scope
            else:
                may_be_meant = key.home is Home.HELPER or (key.home is Home.INNER and is_inside)
                is_meant = may_be_meant and self._claims(key, name, name.at)
            if is_meant and key.route.root.kind == "identifier":
                is_alias = word in m.scope.references or 0 in key.route.steps or key.route.has_call
                moment = Moment.SHARED if is_alias else Moment.ENTRY if is_initialized else Moment.UNASSIGNED
                value = self._apply(key, value, moment)
        return value

    def named(self, name: Node, value: Value) -> Value:
        """What a name stands for if it is at file level, or declared nowhere. `value` is what the code gives it."""
        m, keys = self._m, self._by_word.get(last_word(name))
        if not keys or (name.kind == "identifier" and isinstance(visible(m, name.text), Value)):
            return value
        meaning = None if name.kind == "field_identifier" else resolve(m, name)
        if isinstance(meaning, Overloads) or not isinstance(meaning, Value | None):
            return value
        identity = _identity(meaning, name)
        for key in keys:
            is_spelled = syntax_key(name) == syntax_key(key.route.root)
            is_free = key.home in (Home.HELPER, Home.FILE)
            if key.owner == identity or (is_spelled and is_free and (name.named or key.owner is None)):
                key.owner = key.owner or identity
                self._apply_at_file_level(key, meaning, name)
        found = self._at_file_level.get(identity, value)
        for key in keys if isinstance(found, Primitive) and found is not value else ():
            key.key.note_use()
        return found.named_by(name) if isinstance(found, Place) else found

    # Applying a key

    def _apply_at_file_level(self, key: StorageKey, meaning: Any, name: Node | None = None) -> None:
        identity = _identity(meaning, name or key.route.root)
        if (key, identity) not in self._applied and (isinstance(meaning, Place) or not key.route.has_call):
            self._applied[key, identity] = None
            is_undeclared = isinstance(meaning, Standard | None)
            root = self._at_file_level.get(identity) or (stand_in(NOTHING, is_last=True) if is_undeclared else meaning)
            self._at_file_level[identity] = self._apply(key, root, Moment.START_UP)

    def _member(self, key: StorageKey, this: Value | None) -> Value | None:
        owner = type_of(this) if this else None
        found = member(self._m, owner, key.route.word) if isinstance(owner, Class) else None
        if this is None or not isinstance(found, list) or found[0].kind is not DeclarationKind.FIELD:
            return None
        part = field_of(self._m, this, found[0], key.route.root)
        if isinstance(part, Opaque) and isinstance(this, Place) and is_reference(self._m, found[0]):
            return behind_reference(this, found[0], part, is_last=not key.route.steps)
        return part

    def _apply(self, key: StorageKey, root: Value, moment: Moment) -> Value:
        """Gives what the key's first name stands for from now on."""
        return self._m.run.each(root, partial(self._apply_to_option, key, moment))

    def _apply_to_option(self, key: StorageKey, moment: Moment, root: Value) -> Value:
        m, steps = self._m, key.route.steps
        if isinstance(root, Primitive) and not steps:
            if moment is not Moment.START_UP:
                key.key.note_use()
            at = root.expr.at or m.reader.place
            return key.key.with_width(key.key.value_in(type_of(root), at), at)
        if key.route.has_call and (m.context.typing or not isinstance(root, Place)):
            key.is_blocked |= not m.context.typing
            return root
        if isinstance(root, Opaque):
            root = stand_in(root, is_last=not steps)
        places = follow(m, root, steps, key.key.node) if isinstance(root, Place) else None
        if key.route.has_call and not all(_can_hold(place, key.key) for place in places or ()):
            places = None
        key.is_blocked |= places is None
        for place in places or ():
            if self._may_name(key, place, root, moment):
                key.is_applied = True
                for part, value in self._contents(key.key, place):
                    self._set(key.key, part, value, moment)
        return root

    def _contents(self, key: GivenKey, place: Place) -> list[tuple[Place, Value]]:
        """Each scalar that the key sets. An object or a list is the same as a key for each of its parts."""
        m, storage = self._m, place.storage
        cell = storage.given.get(place.path)
        value = cell.value if cell else key.value_in(place.type, _declared_at(m, place))
        if not isinstance(value, Place) or not isinstance(place.type, Compound):
            return [(place, value)]
        storage.extras |= {(*place.path, *path): type_ for path, type_ in value.storage.extras.items()}
        cells = [(path, m.run.read(value.storage, path)) for path in value.storage.keys if isinstance(path, tuple)]
        return [
            (Place(storage, (*place.path, *path), type_of(held)), held)
            for path, held in cells
            if not isinstance(held, Marker)
        ]

    @staticmethod
    def _may_name(key: StorageKey, place: Place, root: Value, moment: Moment) -> bool:
        """A helper may be called on several objects, and a key names the storage of only one."""
        if key.home is not Home.HELPER or moment is not Moment.SHARED or place.storage.is_stand_in:
            return True
        if isinstance(root, Place) and place.storage is root.storage and root.storage.is_parameter:
            return True
        key.shared = key.shared or (place.storage, place.path)
        return bool(key.shared == (place.storage, place.path))

    def _set(self, key: GivenKey, place: Place, value: Value, moment: Moment) -> None:
        m, storage = self._m, place.storage
        cell = storage.given.get(place.path)
        is_new = cell is None
        if cell is None:
            words = frozenset(token.text for token in key.node.tokens)
            cell = GivenCell(place, value, words, key.note_use, key.with_width)
            storage.given[place.path] = cell
        was_building, cell.is_building = cell.is_building, moment is Moment.BUILDING
        if moment is Moment.UNASSIGNED and m.memory.content(place) is BLANK:
            return
        if is_new and (storage.is_stand_in or moment is Moment.START_UP):
            storage.initial[place.path] = cell.value
            if not isinstance(m.memory.content(place), Opaque):
                return
        if moment is Moment.SHARED and not storage.is_stand_in:
            m.run.each(m.run.read(self._set_on_path, cell), lambda it: self._write(cell) if it is UNSET else None)
            m.run.write(self._set_on_path, cell, NOTHING)
        elif is_new or not (moment is Moment.SHARED or (was_building and cell.last_read)):
            self._write(cell)

    def _write(self, cell: GivenCell) -> None:
        self._m.memory.write(cell.place, cell.value)


def _can_hold(place: Place, key: GivenKey) -> bool:
    """`None` or a Boolean, given for a getter that returns a pointer to an object, is about the pointer."""
    return not isinstance(key.written, GivenNone) and isinstance(key.written, Expr) != isinstance(place.type, Compound)


def _identity(meaning: Any, name: Node) -> Hashable:
    if isinstance(meaning, Standard | None):
        return syntax_key(name)
    return meaning.why if isinstance(meaning, Opaque) else (meaning,)


def _declared_at(m: Machine, place: Place) -> Location:
    field = place.path[-1] if place.path else None
    return field.node.at if isinstance(field, Entity) and not field.node.is_shipped else m.reader.place
