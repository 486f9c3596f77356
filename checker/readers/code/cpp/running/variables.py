"""Declare variables. One at file level is initialized when it is first named, and one in a block where it stands."""

from __future__ import annotations

from dataclasses import replace

from checker.readers.code.cpp.declarators import Declarator, declared_by, last_word, parameters_of
from checker.readers.code.cpp.machine import Machine, unread
from checker.readers.code.cpp.names.lookup import resolve, visible, with_qualifiers
from checker.readers.code.cpp.names.templates import is_for_one_instance
from checker.readers.code.cpp.names.written_types import declared_type
from checker.readers.code.cpp.running.access import element, field_of, part_of_unread, tuple_part
from checker.readers.code.cpp.running.initialization import bind, initialize
from checker.readers.code.cpp.running.packs import values_of
from checker.readers.code.cpp.running.scalars import load
from checker.readers.code.cpp.running.start_up import may_be_changed
from checker.readers.code.cpp.running.unreadable import names_active_class
from checker.readers.code.cpp.scopes import DeclarationKind, Entity, Namespace
from checker.readers.code.cpp.source.syntax import Node, parse_expression
from checker.readers.code.cpp.types import (
    UNTYPED,
    Array,
    Basic,
    Class,
    PointerTo,
    Qualified,
    ReferenceTo,
    Tuple,
    Type,
    UnknownType,
    referred,
)
from checker.readers.code.cpp.values import (
    ZERO,
    Closure,
    Initializer,
    Lost,
    Overloads,
    Place,
    Pointer,
    Storage,
    in_brackets,
    type_of,
)
from checker.readers.code.store import BORN, State
from checker.readers.code.values import Opaque, Primitive, Value
from checker.terms.expr import literal
from checker.terms.facts import constant_value


def global_variable(m: Machine, entity: Entity) -> Value:
    """A variable at file level. Its initializer runs as it does before `main`, whichever path first names it."""
    run, declared = m.run, entity.declared
    name = declared.name or declared.owner
    current, start = run.state, State()
    try:
        with m.memory.recording(is_apart=True):
            ends = run.follow(start, lambda: _first_value(m, entity, name))
    finally:
        run.state = current
    if not ends:
        return Opaque(unread(name, "has no value"))
    cells = {**start.cells, **ends[0].state.changes_since(start)}
    value = ends[0].value
    m.memory.lasting.update(record for record, key in cells if key is BORN)
    changed = unread(name, "starts by changing another variable")
    for (record, key), content in cells.items():
        if (record, BORN) not in cells:
            # The order of initializers is not followed, so the other variable may hold either value.
            record.initial[key] = Opaque(replace(changed, given=""), (content, *record.initial.values()), havocked=True)
        elif key is BORN:
            record.is_created = False
        else:
            record.initial[key] = content
    if any((record, BORN) not in cells for record, _ in cells):
        return Opaque(changed, (value,))
    if isinstance(value, Place) and not value.const:
        m.memory.globals.append(value)
        value.storage.unsteady = value.storage.unsteady or m.memory.globals_unsteady
        if why := m.memory.globals_havocked or m.others.early_write(declared.word, _is_exported(entity)):
            # No key can stand for a whole object, so each of its parts names itself.
            is_named = not (isinstance(value.type, Class | Array) and why.given == declared.word)
            value.storage.initial = dict.fromkeys([(), *value.storage.initial], Opaque(why, havocked=is_named))
        if m.symbols and is_assigned(m, entity):
            m.symbols.variable(value, entity)
    if m.symbols:
        m.symbols.defined(declared, value, None)
    return value


def is_assigned(m: Machine, variable: Entity) -> bool:
    return m.others.is_assigned(variable.declared.word, _is_exported(variable))


def _is_exported(entity: Entity) -> bool:
    return isinstance(entity.scope, Class) or not entity.node.says("static")


def _first_value(m: Machine, entity: Entity, name: Node) -> Value:
    declared = entity.declared
    type_ = declared_type(m, declared)
    if declared.value:
        return bind(
            m, type_, m.evaluate(declared.value), name, declared.word, declared.is_const, destructor_handled=True
        )
    place = m.memory.new(type_, destructor_handled=True)
    is_in_class = isinstance(entity.scope, Class) and not declared.owner.says("inline")
    if declared.owner.says("extern") or is_in_class or is_for_one_instance(entity):
        m.memory.fill(place, Lost(unread(name, "is defined in a file that is not included"), type=type_))
        if m.symbols:
            m.symbols.external(place, entity)
    else:
        m.memory.fill(place, ZERO)
        initialize(m, place, None, name)
    return replace(place, const=declared.is_const)


def declare(m: Machine, node: Node, destructor_handled: bool = False) -> list[tuple[Declarator, Value]]:
    """Run a declaration in a block. Returns its variables, which the caller destroys if `destructor_handled`."""
    written = node.get("type")
    if written and written.get("body"):
        m.unit.add_local(written, m.scope)
    return [(it, value) for it in declared_by(node) if (value := _declare_one(m, it, destructor_handled)) is not None]


def clause_value(m: Machine, clause: Node) -> Value:
    """What the brackets after `if`, `while` or `switch` test. They may declare it, or run a statement first."""
    if first := clause.get("initializer"):
        m.execute_all(first.named, ends_block=False)
    tested = clause["value"]
    return declare(m, tested)[0][1] if tested.kind == "declaration" else m.evaluate(tested)


def _declare_one(m: Machine, declared: Declarator, destructor_handled: bool) -> Value | None:
    if declared.name is None:
        return None
    if declared.owner.says("extern"):
        if not declared.signature:
            home = next(scope for scope in m.scope.outwards() if isinstance(scope, Namespace))
            found = resolve(m, declared.name, home)
            elsewhere = Opaque(unread(declared.name, "is defined in a file that is not included"))
            m.scope.bound[declared.word] = found if isinstance(found, Value) else elsewhere
        else:
            _declare_function(m, declared)
        return None
    if declared.owner.says("static", "thread_local"):
        _declare_static(m, declared, declared.name)
        return None
    return _create(m, declared, destructor_handled)


def _declare_static(m: Machine, declared: Declarator, name: Node) -> None:
    """Declare a static local. Its initializer runs only in the first call, and every call shares its storage."""
    if m.symbols and not m.context.typing:
        first = _create(m, declared, destructor_handled=True)
        start = declared.value or declared.signature
        words = {it.text for it in start.tokens} if start else set()
        if first and (not declared.is_const or any(words & it.varying for it in m.scope.outwards()) or "this" in words):
            first = first if isinstance(first, Place) else bind(m, type_of(first), first, name)
            m.scope.varying.add(declared.word)
            introduce(m, name, m.symbols.static(first, name) if isinstance(first, Place) else first)
        return
    why = unread(name, "is static, so it keeps its value from earlier calls")
    with m.run.trial() as trial:
        trial.kept = True
        value = _create(m, declared, destructor_handled=True)
        for record, key in trial.changes(m.run.state):
            if isinstance(record, Storage):
                m.run.write(record, key, Opaque(why, (m.run.read(record, key),), havocked=True))
    if value is None or (declared.is_const and not _varies(m, declared) and _is_constant(value)):
        return
    m.scope.varying.add(declared.word)
    if isinstance(value, Place) and value.path in value.storage.given:
        m.scope.bound[declared.word] = m.once((Storage, name), lambda: _kept_between_calls(value), value)
    elif isinstance(value, Place) and not declared.is_reference:
        value.storage.unsteady = why
    else:
        introduce(m, name, m.unknown(type_of(value), why, [value]))


def _kept_between_calls(variable: Place) -> Place:
    """Storage that has the variable's given value on entry, on every path."""
    cell, kept = variable.storage.given[variable.path], replace(variable, storage=Storage(destructor_handled=True))
    kept.storage.given[kept.path] = replace(cell, place=kept)
    kept.storage.initial[kept.path] = cell.value
    return kept


def _is_constant(value: Value) -> bool:
    return not isinstance(value, Primitive) or constant_value(value.expr) is not None


def _varies(m: Machine, declared: Declarator) -> bool:
    """Whether the initializer may give something else in another call."""
    if declared.owner.says("constexpr"):
        return False
    start = declared.value or declared.signature
    words = {token.text for token in start.tokens if token.is_word} if start else set()
    if "this" in words or any(words & scope.varying for scope in m.scope.outwards()):
        return True
    found = [visible(m, word) for word in words]
    entities = [entity for it in found if isinstance(it, list) for entity in it]
    has_state = m.memory.globals or m.context.this
    return any(
        it.kind is DeclarationKind.FIELD
        or may_be_changed(it)
        or (it.kind is DeclarationKind.FUNCTION and has_state and not it.node.says("constexpr"))
        for it in entities
    )


def _create(m: Machine, declared: Declarator, destructor_handled: bool) -> Value | None:
    if not declared.signature:
        return define(m, declared, m.evaluate(declared.value) if declared.value else None, destructor_handled)
    # `T x(a, b);` parses as a function's declaration, and is one only if those are types.
    written = [parse_expression(parameter.owner.tokens) for parameter in parameters_of(declared.signature)]
    arguments = [node for node in written if node and not isinstance(resolve(m, node), Type)]
    if not arguments or len(arguments) < len(written):
        _declare_function(m, declared)
        return None
    return define(m, declared, in_brackets(values_of(m, arguments)), destructor_handled)


def _declare_function(m: Machine, declared: Declarator) -> None:
    """A function that a block declares hides the overloads outside it, so calls of that name are unread."""
    if visible(m, declared.word) is not None:
        why = unread(declared.name or declared.owner, "is declared in a block, which hides its other overloads")
        m.scope.bound[declared.word] = Opaque(why, (Overloads(()),), havocked=True)


def define(m: Machine, declared: Declarator, start: Value | None, destructor_handled: bool = False) -> Value:
    name, type_ = declared.name or declared.owner, declared_type(m, declared)
    if isinstance(type_, ReferenceTo):
        m.scope.references.add(declared.word)
    if isinstance(start, Initializer) and referred(type_) is Basic.AUTO and _is_loaded(m, declared):
        return introduce(m, name, start)
    if name.kind == "structured_binding_declarator":
        whole = bind(m, type_, start, name, const=declared.is_const)
        for place, word in enumerate(name.named):
            m.scope.varying.add(word.text)
            introduce(m, word, m.run.each(whole, lambda it, place=place, word=word: _unpacked(m, it, place, word)))  # type: ignore[misc]
        return whole
    is_const = declared.is_const or (isinstance(type_, Class) and with_qualifiers(m, declared) == Qualified(type_))
    value = bind(m, type_, start, name, declared.word, is_const, destructor_handled)
    if not declared.is_const or (start is not None and (declared.value is None or _varies(m, declared))):
        m.scope.varying.add(declared.word)
    if isinstance(value, Place) and isinstance(value.type, PointerTo) and isinstance(value.type.target, Class):
        _point_to_foreign_object(m, value, value.type, name)
    if isinstance(value, Place) and isinstance(value.type, UnknownType) and not declared.is_reference:
        _allow_for_hidden_objects(m, value, declared, start)
    if m.symbols:
        m.symbols.defined(declared, value, start)
    return introduce(m, name, value, is_initialized=start is not None)


def _is_loaded(m: Machine, declared: Declarator) -> bool:
    """In `setup`, `auto` keeps a table or list of the rule file as it is, so that it can still become any type."""
    is_named = declared.name is not None and declared.name.kind == "identifier"
    return (
        is_named
        and m.is_in_rule_file(declared.owner)
        and bool(declared.value and declared.value.kind.endswith("_expression"))
    )


def _allow_for_hidden_objects(m: Machine, variable: Place, declared: Declarator, start: Value | None) -> None:
    """A type that is not read, such as a smart pointer or a scope guard, may build and destroy the project's own."""
    tokens = declared.owner.tokens
    if names_active_class(m, tokens):
        m.memory.havoc([Overloads(())], unread(declared.name or declared.owner, "may run a constructor"))
    is_guard = isinstance(start, Initializer) and any(
        isinstance(it, Closure) or (isinstance(it, Pointer) and it.target) for it in start.values
    )
    variable.storage.is_owner = is_guard or names_active_class(m, tokens, "~")


def _point_to_foreign_object(m: Machine, variable: Place, type_: PointerTo, name: Node) -> None:
    """What an unread pointer to a known class points to can still be written, and then read back."""
    pointer = load(m, variable, name)
    if isinstance(pointer, Opaque) and not variable.storage.stand_ins and not m.memory.reaches_a_number(pointer):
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
    if m.symbols and isinstance(type_of(whole), UnknownType) and (owner := m.symbols.object_of(whole, name)):
        return owner.part(("first", "second")[place] if place < 2 else place, UNTYPED).named_by(name)
    return part_of_unread(whole, UNTYPED, name)


def introduce(m: Machine, name: Node, value: Value, is_initialized: bool = True) -> Value:
    """Bind a local's name, and show it to `gives` unless it hides another for the length of an inner block."""
    watch, word = m.watch, last_word(name)
    value = m.given.declared(name, word, value, is_initialized)
    if m.symbols:
        m.symbols.introduced(name, value)
    if m.context.is_watched and word in watch.words and watch.context:
        if m.scope is not watch.context.scope and visible(m, word) is not None:
            watch.hiding.add(value)
        else:
            m.run.write(watch.cells, word, value)
    m.scope.bound[word] = value
    return value
