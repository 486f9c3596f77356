"""Declarations of variables: at file level, where each is read when it is first named, and in blocks."""

from __future__ import annotations

from dataclasses import replace

from checker.design.claims import Unread
from checker.readers.code.cpp.declarators import Declared, declared_by, parameters_of
from checker.readers.code.cpp.machine import Machine, unread
from checker.readers.code.cpp.names.lookup import resolve, visible
from checker.readers.code.cpp.names.written_types import declared_type
from checker.readers.code.cpp.running.access import element, field_of, part_of_unread, tuple_part
from checker.readers.code.cpp.running.initialization import bind, initialize
from checker.readers.code.cpp.running.scalars import load
from checker.readers.code.cpp.scopes import Entity
from checker.readers.code.cpp.source.syntax import Node, parse_expression
from checker.readers.code.cpp.types import UNTYPED, Array, Class, PointerTo, ReferenceTo, Tuple, Type
from checker.readers.code.cpp.values import ZERO, Lost, Picked, Place, Pointer, in_brackets, type_of
from checker.readers.code.store import BORN, State
from checker.readers.code.values import Opaque, Term, Value
from checker.terms.expr import literal
from checker.terms.facts import constant_value


def global_variable(m: Machine, entity: Entity) -> Value:
    """Its initializer runs as it does before `main`, whichever path first names it."""
    run, declared = m.run, entity.declared
    name = declared.name or declared.owner
    current, start = run.state, State()
    try:
        ends = run.follow(start, lambda: _first_value(m, entity, name))
    finally:
        run.state = current
    if not ends:
        return Opaque(unread(name, "has no value"))
    cells = {**start.cells, **ends[0].state.changes_since(start)}
    value = ends[0].value
    for (record, key), content in cells.items():
        if (record, BORN) not in cells:
            return Opaque(unread(name, "starts by changing another variable"))
        if key is not BORN:
            record.initial[key] = content
    if isinstance(value, Place) and not value.const:
        m.memory.globals.append(value)
        if why := m.memory.globals_spoiled:
            value.storage.initial = dict.fromkeys([(), *value.storage.initial], Opaque(why, spoiled=True))
    return value


def _first_value(m: Machine, entity: Entity, name: Node) -> Value:
    declared = entity.declared
    type_ = declared_type(m, declared)
    if declared.value:
        return bind(m, type_, m.evaluate(declared.value), name, declared.word, declared.is_const)
    place = m.memory.new(type_)
    if declared.owner.says("extern") or (isinstance(entity.scope, Class) and not declared.owner.says("inline")):
        m.memory.fill(place, Lost(unread(name, "is defined in a file that is not included"), type=type_))
    else:
        m.memory.fill(place, ZERO)
        initialize(m, place, None, name)
    return replace(place, const=declared.is_const)


def declare(m: Machine, node: Node) -> list[tuple[Declared, Value]]:
    """Run a declaration in a block. Gives its variables."""
    written = node.get("type")
    if written and written.get("body"):
        m.unit.add_local(written, m.scope)
    return [(it, value) for it in declared_by(node) if (value := _declare_one(m, it)) is not None]


def clause_value(m: Machine, clause: Node) -> Value:
    """What the brackets after `if`, `while` or `switch` test. They may declare it, or run a statement first."""
    if first := clause.get("initializer"):
        m.execute_all(first.named)
    tested = clause["value"]
    return declare(m, tested)[0][1] if tested.kind == "declaration" else m.evaluate(tested)


def _declare_one(m: Machine, declared: Declared) -> Value | None:
    if declared.name is None or declared.owner.says("extern"):
        return None
    if not declared.signature:
        return define(m, declared, m.evaluate(declared.value) if declared.value else None)
    # `T x(a, b);` parses as a function's declaration, and is one only if those are types.
    written = [parse_expression(parameter.owner.tokens) for parameter in parameters_of(declared.signature)]
    arguments = [node for node in written if node and not isinstance(resolve(m, node), Type)]
    if not arguments or len(arguments) < len(written):
        return None
    return define(m, declared, in_brackets(map(m.evaluate, arguments)))


def define(m: Machine, declared: Declared, start: Value | None) -> Value:
    name, type_ = declared.name or declared.owner, declared_type(m, declared)
    if isinstance(type_, ReferenceTo):
        m.scope.references.add(declared.word)
        start = start.place if isinstance(start, Picked) else start
    if name.kind == "structured_binding_declarator":
        whole = bind(m, type_, start, name, const=declared.is_const)
        for place, word in enumerate(name.named):
            introduce(m, word.text, m.run.each(whole, lambda it, place=place, word=word: _unpacked(m, it, place, word)))  # type: ignore[misc]
        return whole
    value = bind(m, type_, start, name, declared.word, declared.is_const)
    if declared.owner.says("static", "thread_local") and not _is_the_same_in_each_call(declared, value):
        why = unread(name, "is static, so it keeps its value from earlier calls")
        value = _as_unread(m, value, why)
    elif isinstance(value, Place) and isinstance(value.type, PointerTo) and isinstance(value.type.target, Class):
        _point_to_foreign_object(m, value, value.type, name)
    introduce(m, declared.word, value)
    return value


def _is_the_same_in_each_call(declared: Declared, value: Value) -> bool:
    return declared.is_const and (not isinstance(value, Term) or constant_value(value.expr) is not None)


def _as_unread(m: Machine, value: Value, why: Unread) -> Value:
    if not isinstance(value, Place):
        return m.unknown(type_of(value), why)
    m.memory.fill(value, Opaque(why))
    return value


def _point_to_foreign_object(m: Machine, variable: Place, type_: PointerTo, name: Node) -> None:
    """What an unread pointer to a known class points to can still be written, and then read back."""
    pointer = load(m, variable, name)
    if isinstance(pointer, Opaque) and not m.memory.reaches_a_number(pointer):
        target = replace(m.memory.new(type_.target), whole=None)
        m.memory.foreign[target.storage] = target
        m.memory.write(variable, Pointer(type_, target, is_null=m.run.unknowns.new(pointer.why)))


def _unpacked(m: Machine, whole: Value, place: int, name: Node) -> Value:
    if isinstance(whole, Place):
        type_ = whole.type
        if isinstance(type_, Tuple) and place < len(type_.parts):
            return tuple_part(m, whole, place, name)
        if isinstance(type_, Array):
            return element(m, whole, literal(place), name)
        if isinstance(type_, Class) and not type_.bases and not type_.is_open and place < len(type_.fields):
            return field_of(m, whole, type_.fields[place], name)
    return part_of_unread(whole, UNTYPED, name)


def introduce(m: Machine, word: str, value: Value) -> None:
    """Bind a local's name, and show it to `gives` unless it hides another for the length of an inner block."""
    watch = m.watch
    if m.context.is_watched and word in watch.words and watch.context:
        if m.scope is not watch.context.scope and visible(m, word) is not None:
            watch.hiding.add(value)
        else:
            m.run.write(watch.cells, word, value)
    m.scope.bound[word] = value
