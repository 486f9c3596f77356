"""Work out whether a call is to a function, constructor, cast, lambda or library routine, and evaluate it."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace
from typing import TypeGuard

from checker.design.claims import Unread
from checker.readers.code.cpp.declarators import last_word, name_parts, template_arguments, word_of
from checker.readers.code.cpp.library.functions import call_standard
from checker.readers.code.cpp.library.methods import call_standard_method
from checker.readers.code.cpp.machine import Machine, unread
from checker.readers.code.cpp.names.associated import with_those_of_arguments
from checker.readers.code.cpp.names.lookup import member, resolve, undeclared
from checker.readers.code.cpp.names.signatures import functions_of, is_one_function
from checker.readers.code.cpp.names.written_types import named_type
from checker.readers.code.cpp.numeric import Numeric
from checker.readers.code.cpp.running.access import dereference
from checker.readers.code.cpp.running.dispatch import call_functions, call_operator, class_of
from checker.readers.code.cpp.running.initialization import bind, temporary
from checker.readers.code.cpp.running.lambdas import call_closure
from checker.readers.code.cpp.running.names import as_object, member_value, named_value
from checker.readers.code.cpp.running.packs import values_of
from checker.readers.code.cpp.running.scalars import load
from checker.readers.code.cpp.running.unreadable import unreadable_call, with_callee
from checker.readers.code.cpp.source.ambiguity import LAUNCH
from checker.readers.code.cpp.source.noise import looks_like_macro
from checker.readers.code.cpp.source.syntax import Node, without_brackets
from checker.readers.code.cpp.source.vocabulary import CASTS
from checker.readers.code.cpp.types import Class, ReferenceTo, Type, UnknownType, referred
from checker.readers.code.cpp.values import (
    Closure,
    Overloads,
    Place,
    Standard,
    Wrapped,
    in_brackets,
    is_sketch,
    type_of,
)
from checker.readers.code.values import Opaque, Value

NAME_KINDS = ("identifier", "qualified_identifier", "template_function")


def call_expression(m: Machine, node: Node) -> Value:
    function, written = without_brackets(node["function"]), node["arguments"].named
    if function.kind == "field_expression":
        owner, arguments = owner_in(m, function), values_of(m, written)
        return m.run.each(owner, lambda option: _call_member(m, option, function["field"], arguments, node))
    if function.kind == "primitive_type":
        return temporary(m, named_type(m, function), in_brackets(values_of(m, written)), node)
    if function.kind not in NAME_KINDS:
        return call_value(m, m.evaluate(function), values_of(m, written), node)
    if word_of(function) in CASTS and (types := template_arguments(function)) and len(written) == 1:
        return cast(m, named_type(m, types[0]), m.evaluate(written[0]), node)
    return _call_name(m, function, values_of(m, written), node)


def _call_name(m: Machine, name: Node, arguments: Sequence[Value], site: Node) -> Value:
    meaning = resolve(m, name)
    if isinstance(meaning, Type):
        return temporary(m, meaning, in_brackets(arguments), site)
    is_plain = name.kind == "identifier" or (name.kind == "template_function" and isinstance(meaning, Overloads))
    if is_plain and name is site["function"] and isinstance(meaning, Overloads | Standard | None):
        meaning = with_those_of_arguments(m, meaning, word_of(name), arguments)
    if isinstance(meaning, Overloads) and _adds_to_the_library(m, meaning):
        meaning = _beside_the_library(m, meaning, arguments)
    if meaning is None:
        return _call_undeclared(m, name, arguments, site)
    if not isinstance(meaning, Overloads):
        return call_value(m, named_value(m, name, meaning), arguments, site)
    this = m.context.this
    if this is None and arguments and is_sketch(arguments[0]) and (owner := _class_of_method(m, name, meaning)):
        this, arguments = temporary(m, owner, arguments[0], site), arguments[1:]
        return call_functions(m, meaning, arguments, site, this)
    return call_functions(m, meaning, arguments, site, this, by_object=name.kind != "qualified_identifier")


def _adds_to_the_library(m: Machine, overloads: Overloads) -> bool:
    """Whether they are the project's own overloads in `std`, as of `std::ceil` for its 16-bit floats."""
    own = overloads.entities
    return bool(own) and all(it.scope.path == ("std",) and m.is_standard_function(it.word, True) for it in own)


def _beside_the_library(m: Machine, overloads: Overloads, arguments: Sequence[Value]) -> Overloads | Standard:
    """For built-in numbers, the library's function beats any that takes only objects."""
    if all(isinstance(type_of(it), Numeric) for it in arguments) and not any(it.templates for it in overloads.entities):
        taken = (type_ for it in functions_of(m, overloads, arguments) for type_ in it.main.types)
        if all(isinstance(referred(it), Class) for it in taken):
            return Standard(overloads.entities[0].word, overloads.arguments or ())
    return replace(overloads, is_partial=True)


def _class_of_method(m: Machine, name: Node, overloads: Overloads) -> Class | None:
    """The class whose object `Cls::Method(obj(...))` sketches."""
    if any(entity.node.says("static") or not class_of(entity) for entity in overloads.entities):
        return None
    owner = resolve(m, name, skips_last=True) if name_parts(name)[1:] else None
    return owner if isinstance(owner, Class) else None


def owner_in(m: Machine, access: Node) -> Value:
    """The object on the left of `.` or `->`."""
    owner = m.evaluate(access["argument"])
    if access["operator"].text == ".":
        return owner
    return dereference(m, call_operator(m, "->", [owner], access) or owner, access["argument"])


def cast(m: Machine, target: Type, value: Value, site: Node) -> Value:
    if not isinstance(target, ReferenceTo):
        return temporary(m, target, value, site)

    def renamed(option: Value) -> Value:
        if not isinstance(option, Place):
            return bind(m, target, option, site)
        if option.type == target.target or (option.whole and target.target in option.whole.lineage):
            return replace(option, type=target.target, const=target.const)
        if isinstance(option.type, Class) and target.target in option.type.lineage:
            return bind(m, target, option, site)
        return m.unknown(target, unread(site, "names storage as another type"), [replace(option, const=target.const)])

    return m.run.each(value, renamed)


def _call_undeclared(m: Machine, name: Node, arguments: Sequence[Value], site: Node) -> Value:
    """Call a name that nothing declares. It may be a method of a missing base, which then gets the object."""
    this, parts = m.context.this, name_parts(name)
    owner = type_of(this) if this else None
    handed = list(arguments)
    if name.first.text == LAUNCH:
        copies = [load(m, it, site) for it in handed] + [Overloads(())] * m.unit.has_managed_variables
        why = Unread(site.at, "this launches a kernel, which may write where its arguments point")
        return unreadable_call(m, site, [replace(it, const=True) if _is_object(it) else it for it in copies], why=why)
    if this and isinstance(owner, Class) and owner.is_open and not looks_like_macro(name.text):
        classes = " ".join([owner.name, *(base.name for it in owner.lineage for base in it.bases)])
        handed += [this] if len(parts) == 1 or word_of(parts[-2]) in classes else []
    macro = m.unit.macros.table.get(name.text)
    result = unreadable_call(m, site, handed)
    return (
        replace(result, why=undeclared(m, name)) if macro and macro.undecided and isinstance(result, Opaque) else result
    )


def _is_object(value: Value) -> TypeGuard[Place]:
    return isinstance(value, Place) and isinstance(value.type, Class)


def call_value(m: Machine, callee: Value, arguments: Sequence[Value], site: Node) -> Value:
    return m.run.each(load(m, callee, site), lambda option: _call_value(m, option, arguments, site))


def _call_value(m: Machine, callee: Value, arguments: Sequence[Value], site: Node) -> Value:
    if isinstance(callee, Overloads) and is_one_function(m, callee):
        return call_functions(m, callee, arguments, site, None)
    if isinstance(callee, Closure):
        return call_closure(m, callee, arguments, site)
    if isinstance(callee, Wrapped) and len(arguments) == len(callee.type.parameters):
        passed = [bind(m, type_, it, site) for type_, it in zip(callee.type.parameters, arguments, strict=True)]
        return temporary(m, callee.type.returns, call_value(m, callee.function, passed, site), site)
    if isinstance(callee, Opaque) and callee.havocked:
        this = [m.context.this] if m.context.this and _names_a_member(m, site) else []
        return unreadable_call(m, site, [*with_callee(m, callee, arguments), *this], why=callee.why)
    known = call_standard(m, callee, arguments, site) if isinstance(callee, Standard) else None
    handed = [callee, *arguments]
    if m.symbols and isinstance(callee, Standard) and isinstance(known, Opaque):
        numbers = m.symbols.as_numbers(arguments, site)
        known = call_standard(m, callee, numbers, site) if numbers != list(arguments) else known
        known = m.symbols.pure(callee.name, arguments, type_of(known), site) if isinstance(known, Opaque) else known
    return (
        known or call_operator(m, "()", handed, site) or unreadable_call(m, site, with_callee(m, handed[0], handed[1:]))
    )


def _names_a_member(m: Machine, site: Node) -> bool:
    owner = m.context.this and type_of(m.context.this)
    return isinstance(owner, Class) and member(m, owner, last_word(site.get("function") or site)) is not None


def _call_member(m: Machine, owner: Value, field: Node, arguments: Sequence[Value], site: Node) -> Value:
    if m.symbols and (known := m.symbols.optional(owner, last_word(field), arguments, site)):
        return known
    owner = as_object(m, owner, site)
    is_open = m.symbols and isinstance(type_of(owner), UnknownType)
    owner = (m.symbols and is_open and m.symbols.object_of(owner, site)) or owner
    type_ = type_of(owner)
    if not isinstance(type_, Class):
        known = call_standard_method(m, owner, last_word(field), arguments, site)
        return known or unreadable_call(m, site, with_callee(m, owner, arguments))
    meaning = resolve(m, field, type_)
    if isinstance(meaning, Overloads):
        return call_functions(m, meaning, arguments, site, owner, by_object=field.kind != "qualified_identifier")
    if meaning is None or isinstance(meaning, Opaque):
        return unreadable_call(
            m, site, [*arguments, owner] if m.symbols else [owner, *arguments], why=meaning.why if meaning else None
        )
    return call_value(m, member_value(m, owner, field, site), arguments, site)
