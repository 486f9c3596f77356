"""Construct objects of the project's classes, by a constructor, by aggregate initialization or by copying."""

from __future__ import annotations

from collections import deque
from dataclasses import replace

from checker.readers.code.cpp.declarators import last_word, parameters_of
from checker.readers.code.cpp.machine import Activation, Machine, unread
from checker.readers.code.cpp.names.index import INHERITED
from checker.readers.code.cpp.names.linking import with_body
from checker.readers.code.cpp.names.lookup import constructors, member
from checker.readers.code.cpp.names.overloads import choose, takes_list
from checker.readers.code.cpp.names.signatures import FunctionDeclarations
from checker.readers.code.cpp.names.written_types import entity_type, named_type
from checker.readers.code.cpp.running.functions import invoke
from checker.readers.code.cpp.running.initialization import abandon, copy_whole, initialize, take_part
from checker.readers.code.cpp.running.special import is_greedy, is_written
from checker.readers.code.cpp.running.unreadable import unreadable_call
from checker.readers.code.cpp.scopes import DeclarationKind, Entity, block_of
from checker.readers.code.cpp.source.syntax import Node
from checker.readers.code.cpp.types import Array, Class, Compound, Type, class_around, derives_from
from checker.readers.code.cpp.values import BLANK, EMPTY, ZERO, Initializer, Item, Overloads, Place, type_of
from checker.readers.code.values import Opaque, Value


def field_named(m: Machine, type_: Type, word: str) -> tuple[Entity, Type] | None:
    found = member(m, type_, word) if isinstance(type_, Class) else None
    if isinstance(found, list) and found[0].kind is DeclarationKind.FIELD:
        return found[0], entity_type(m, found[0])
    return None


def written_constructors(m: Machine, owner: Class) -> list[Entity]:
    """The constructors that are neither `= default` nor `= delete`, with any that the class inherits."""
    own = [it for it in constructors(m, owner) if is_written(it)]
    inherited = [base for base in owner.bases if isinstance(base, Class) and (INHERITED, base.name) in owner.entities]
    return [*own, *(it for base in inherited for it in written_constructors(m, base))]


def is_aggregate(m: Machine, type_: Type) -> bool:
    if isinstance(type_, Array):
        return type_.template != "vector"
    return isinstance(type_, Class) and not written_constructors(m, type_) and not type_.is_open


def construct(m: Machine, place: Place, start: Value | None, site: Node) -> None:
    place.storage.destructor_handled |= m.is_in_rule_file(site)
    m.given.constructing(place, site)
    _construct(m, place, start, site)
    if not place.storage.destructor_handled:
        abandon(m, place, site)


def _construct(m: Machine, place: Place, start: Value | None, site: Node) -> None:
    owner = place.type
    assert isinstance(owner, Class)
    arguments = start.values if isinstance(start, Initializer) else [start] if start else []
    written = written_constructors(m, owner)
    source = arguments[0] if len(arguments) == 1 else None
    if isinstance(source, Place) and derives_from(source.type, owner):
        is_elided = source.temporary and source.type == owner
        if is_elided:
            return m.memory.relocate(place, source, unread(site, "makes an object that points into itself"))
        if any(map(is_greedy, written)):
            return copy_whole(m, place, source, site)
        if not any(_copies(entity, owner) for entity in written):
            return copy_fields(m, place, source, site)
    has_default = not written or any(
        it.node.find("default_method_clause") and not _parameters(it) for it in constructors(m, owner)
    )
    if not arguments and has_default:
        # To the rule file, `Cls()` is only a way to get an object: a member with no initializer is not known there.
        if start is not None and not m.is_in_rule_file(site):
            _zero(m, place)
        return initialize_members(m, place, {}, site)
    if not written and isinstance(start, Initializer) and not owner.is_open:
        items = deque(start.items)
        take_fields(m, place, items, site)
        if not items:
            return None
    lists = [entity for entity in written if _parameters(entity)[:1] == ["initializer_list"]]
    is_braced = isinstance(start, Initializer) and start.is_braced and bool(arguments)
    if start and is_braced and (lists := [entity for entity in lists if takes_list(m, entity, arguments)]):
        return _by_constructor(m, place, lists, [start], site)
    is_cast = site.kind == "cast_expression" or site.first.text == "static_cast"
    return _by_constructor(m, place, written, arguments, site, not (is_cast or isinstance(start, Initializer | None)))


def _parameters(entity: Entity) -> list[str]:
    return [last_word(it.owner.get("type") or it.owner) for it in parameters_of(entity.declared.signature)]


def _copies(constructor: Entity, owner: Class) -> bool:
    return constructor.kind is DeclarationKind.UNREAD or _parameters(constructor)[:1] == [owner.name]


def _zero(m: Machine, place: Place) -> None:
    assert isinstance(place.type, Class)
    for field in (field for owner in place.type.lineage for field in owner.fields):
        part = place.part(field, entity_type(m, field))
        if isinstance(part.type, Compound):
            m.memory.fill(part, ZERO)
        else:
            initialize(m, part, EMPTY, field.declared.name or field.node, field.word)


def _by_constructor(
    m: Machine, place: Place, written: list[Entity], arguments: list[Value], site: Node, is_implicit: bool = False
) -> None:
    why = next((entity.why for entity in written if entity.why), None)
    function = None if why else choose(m, Overloads(tuple(written)), arguments, None, site, is_implicit)
    if function and is_implicit and isinstance(place.type, Class) and _copies(function.main.entity, place.type):
        # Its parameter would need this very conversion, which C++ does not try twice.
        function = function if all(derives_from(type_of(it), place.type) for it in arguments[:1]) else None
    function = function and with_body(m, function)
    if function is None or not function.main.body:
        if m.symbols and written and not m.context.typing:
            m.symbols.constructed(place, [*arguments, Overloads(tuple(written))], site)
            return
        why = why or unread(site, "is built by a constructor that cannot be read")
        unreadable_call(m, site, arguments, why=why, word=written[0].word if written else "")
        m.memory.fill(place, BLANK if m.is_in_rule_file(site) else Opaque(why, tuple(arguments)))
        return
    this = replace(place, const=False, temporary=False)
    owner = class_around(function.main.scope)
    assert owner is not None
    building = replace(this, type=owner, whole=owner)
    invoke(m, function, arguments, site, building, lambda: _run_initializers(m, function, building, site))
    if owner is not place.type:
        initialize_members(m, place, {}, site, done=owner)


def _run_initializers(m: Machine, function: FunctionDeclarations, this: Place, site: Node) -> None:
    listed = function.main.entity.node.find("field_initializer_list")
    written: dict[object, Node] = {}
    for node in listed.named if listed else ():
        field = field_named(m, this.type, node.named[0].text)
        written[field[0] if field else named_type(m, node.named[0])] = node
    if this.type in written:
        construct(m, this, m.evaluate(written[this.type].named[-1]), written[this.type])
    else:
        initialize_members(m, this, written, site)


def initialize_members(
    m: Machine, place: Place, written: dict[object, Node], site: Node, done: Class | None = None
) -> None:
    """Initialize the bases and then the fields, each from its entry in `written` or else by its default."""
    owner = place.type
    assert isinstance(owner, Class)
    for key, entry in written.items():
        if not isinstance(key, Entity | Class):
            unreadable_call(m, entry, [m.evaluate(entry.named[-1])])
    for base in owner.bases:
        if isinstance(base, Class) and base is not done:
            node = written.get(base)
            place.storage.bases.add((place.path, base))
            construct(m, replace(place, type=base), m.evaluate(node.named[-1]) if node else None, node or site)
    for field in owner.fields:
        part = place.part(field, entity_type(m, field))
        if node := written.get(field):
            initialize(m, part, m.evaluate(node.named[-1]), node, field.word)
        else:
            _by_default(m, place, part, field, None)
        for cell in m.memory.given_in(part):
            if cell.is_building and not cell.last_read:
                m.memory.write(cell.place, cell.value)


def _by_default(m: Machine, this: Place, part: Place, field: Entity, otherwise: Value | None) -> None:
    name, written = field.declared.name or field.node, field.declared.value
    if field.why:
        return m.memory.fill(part, Opaque(field.why, havocked=True))
    with m.within(Activation(block_of(field), this=replace(this, const=False, temporary=False))):
        return initialize(m, part, m.evaluate(written) if written else otherwise, name, field.word)


def take_fields(m: Machine, place: Place, items: deque[Item], site: Node) -> None:
    """Fill an aggregate from the front of a list, whose items may name their fields."""
    owner = place.type
    assert isinstance(owner, Class)
    if items and any(field.why for field in owner.fields) and items[0].designator is None:
        items.clear()
        return m.memory.fill(place, Opaque(unread(site, "sets fields whose order is not certain")))
    for base in owner.bases:
        take_part(m, replace(place, type=base), items if items and items[0].designator is None else deque(), site, "")
    words = [field.word for field in owner.fields]
    left, position = list(owner.fields), 0
    while items and (items[0].designator in words or (items[0].designator is None and position < len(words))):
        position = words.index(str(items[0].designator)) if items[0].designator else position
        field = owner.fields[position]
        _defaults(m, place, [it for it in owner.fields[:position] if it in left])
        left = [it for it in owner.fields[position + 1 :] if it in left]
        take_part(m, place.part(field, entity_type(m, field)), items, site, field.word)
        position += 1
    return _defaults(m, place, left)


def _defaults(m: Machine, place: Place, fields: list[Entity]) -> None:
    for field in fields:
        _by_default(m, place, place.part(field, entity_type(m, field)), field, EMPTY)


def copy_fields(m: Machine, target: Place, source: Place, site: Node) -> None:
    """Copy an object as the compiler-generated copy does."""
    owner = target.type
    assert isinstance(owner, Class)
    for base in owner.bases:
        if isinstance(base, Class):
            construct(m, replace(target, type=base), replace(source, type=base, temporary=False), site)
    for field in owner.fields:
        type_ = entity_type(m, field)
        if isinstance(type_, Class):
            construct(m, target.part(field, type_), replace(source.part(field, type_), temporary=False), site)
        else:
            copy_whole(m, target.part(field, type_), source.part(field, type_), site)
