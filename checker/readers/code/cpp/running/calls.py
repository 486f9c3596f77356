"""From a call as it is written to the function, constructor, lambda or library routine that it runs."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace
from typing import Any

from checker.design.claims import Unread
from checker.readers.code.cpp.declarators import last_word, name_parts, template_arguments, word_of
from checker.readers.code.cpp.library.functions import call_standard
from checker.readers.code.cpp.library.methods import call_standard_method
from checker.readers.code.cpp.machine import Machine, quoted, unread
from checker.readers.code.cpp.names.index import FRIEND
from checker.readers.code.cpp.names.lookup import member, resolve, undeclared, visible
from checker.readers.code.cpp.names.overloads import Function, choose, functions_of
from checker.readers.code.cpp.names.written_types import named_type
from checker.readers.code.cpp.running.access import dereference
from checker.readers.code.cpp.running.functions import invoke
from checker.readers.code.cpp.running.initialization import temporary
from checker.readers.code.cpp.running.lambdas import call_closure
from checker.readers.code.cpp.running.names import as_object, member_value, named_value
from checker.readers.code.cpp.running.scalars import convert, load
from checker.readers.code.cpp.running.unreadable import unreadable_call
from checker.readers.code.cpp.scopes import Entity, Kind, Namespace
from checker.readers.code.cpp.source.noise import looks_like_macro
from checker.readers.code.cpp.source.syntax import Node, without_brackets
from checker.readers.code.cpp.types import Class, Enumeration, Type, UnknownType, referred
from checker.readers.code.cpp.values import Closure, Initializer, Overloads, Place, Standard, in_brackets, type_of
from checker.readers.code.values import Opaque, Value

NAME_KINDS = ("identifier", "qualified_identifier", "template_function")

_CASTS = ("static_cast", "const_cast", "reinterpret_cast", "dynamic_cast")


def call_expression(m: Machine, node: Node) -> Value:
    function = without_brackets(node["function"])
    if function.kind == "field_expression":
        owner = owner_in(m, function)
        arguments = _arguments(m, node)
        return m.run.each(owner, lambda option: _call_member(m, option, function["field"], arguments, node))
    if function.kind == "primitive_type":
        return temporary(m, named_type(m, function), in_brackets(_arguments(m, node)), node)
    if function.kind not in NAME_KINDS:
        return call_value(m, m.evaluate(function), _arguments(m, node), node)
    if word_of(function) in _CASTS and (written := template_arguments(function)):
        return cast(m, named_type(m, written[0]), _arguments(m, node)[0], node, word_of(function))
    meaning, arguments = resolve(m, function), _arguments(m, node)
    if isinstance(meaning, Type):
        return temporary(m, meaning, in_brackets(arguments), node)
    if function.kind == "identifier" and (meaning is None or isinstance(meaning, Overloads | Standard)):
        meaning = _with_those_of_arguments(m, meaning, function.text, arguments)
    if meaning is None:
        return _call_undeclared(m, function, arguments, node)
    if isinstance(meaning, Overloads):
        return _call_functions(m, meaning, arguments, node, m.context.this, function.kind != "qualified_identifier")
    return call_value(m, named_value(m, function, meaning), arguments, node)


def _arguments(m: Machine, call: Node) -> list[Value]:
    return [m.evaluate(node) for node in call["arguments"].named]


def owner_in(m: Machine, access: Node) -> Value:
    """The object on the left of `.` or `->`."""
    owner = m.evaluate(access["argument"])
    if access["operator"].text == ".":
        return owner
    return dereference(m, call_operator(m, "->", [owner], access) or owner, access["argument"])


def cast(m: Machine, target: Type, value: Value, site: Node, keyword: str = "") -> Value:
    if keyword == "const_cast" or (not keyword and hasattr(target, "const")):
        value = m.run.each(value, lambda it: replace(it, const=False) if isinstance(it, Place) else it)
    if hasattr(target, "const") and referred(target) is not target and isinstance(value, Place):
        is_downcast = isinstance(value.whole, Class) and referred(target) in value.whole.lineage
        if is_downcast:
            return replace(value, type=referred(target))
        if type_of(value) != referred(target) and not isinstance(referred(target), Class):
            return m.unknown(target, unread(site, "reads storage as another type"), [value])
    return temporary(m, target, value, site)


def _call_undeclared(m: Machine, name: Node, arguments: Sequence[Value], site: Node) -> Value:
    """In a class with a missing base it may be a method of that base, which is handed the object."""
    this, parts = m.context.this, name_parts(name)
    owner = type_of(this) if this else None
    handed = list(arguments)
    if this and isinstance(owner, Class) and owner.is_open and not looks_like_macro(name.text):
        missing = {base.name.split("::")[-1].split("<")[0].strip() for it in owner.lineage for base in it.bases}
        handed += [this] if len(parts) == 1 or word_of(parts[-2]) in {*missing, owner.name} else []
    is_doubtful = name.text in m.unit.macros.table and m.unit.macros.table[name.text].doubt
    result = unreadable_call(m, site, handed)
    return replace(result, why=undeclared(m, name)) if is_doubtful and isinstance(result, Opaque) else result


def _with_those_of_arguments(m: Machine, found: Any, word: str, arguments: Sequence[Value]) -> Any:
    """Add the functions that argument-dependent lookup finds."""
    entities: list[Entity] = list(found.entities) if isinstance(found, Overloads) else []
    if any(isinstance(scope, Class) for entity in entities for scope in entity.scope.outwards()):
        return found
    more: list[Entity] = []
    for type_ in map(type_of, arguments):
        for owner in type_.lineage if isinstance(type_, Class) else [type_] if isinstance(type_, Enumeration) else []:
            home = next(scope for scope in owner.outwards() if isinstance(scope, Namespace))
            more += [*owner.entities.get((FRIEND, word), ()), *home.entities.get(word, ())]
    more = [entity for entity in more if entity.kind in (Kind.FUNCTION, Kind.UNREAD)]
    return m.realize(list(dict.fromkeys([*entities, *more])), None) if more else found


def call_value(m: Machine, callee: Value, arguments: Sequence[Value], site: Node) -> Value:
    def call(option: Value) -> Value:
        if isinstance(option, Overloads):
            return _call_functions(m, option, arguments, site, None, False)
        if isinstance(option, Closure):
            return call_closure(m, option, arguments, site)
        known = call_standard(m, option, arguments, site) if isinstance(option, Standard) else None
        if isinstance(option, Opaque) and option.spoiled:
            this = [m.context.this] if m.context.this and _names_a_member(m, site) else []
            return unreadable_call(m, site, [option, *arguments, *this], why=option.why)
        return (
            known
            or call_operator(m, "()", [option, *arguments], site)
            or unreadable_call(m, site, [option, *arguments])
        )

    return m.run.each(load(m, callee, site), call)


def _names_a_member(m: Machine, site: Node) -> bool:
    owner = m.context.this and type_of(m.context.this)
    return isinstance(owner, Class) and member(m, owner, last_word(site.get("function") or site)) is not None


def _call_member(m: Machine, owner: Value, field: Node, arguments: Sequence[Value], site: Node) -> Value:
    owner = as_object(m, owner, site)
    type_ = type_of(owner)
    if not isinstance(type_, Class):
        known = call_standard_method(m, owner, last_word(field), arguments, site)
        return known or unreadable_call(m, site, [owner, *arguments])
    meaning = resolve(m, field, type_)
    if isinstance(meaning, Overloads):
        return _call_functions(m, meaning, arguments, site, owner, field.kind != "qualified_identifier")
    if meaning is None or isinstance(meaning, Opaque):
        return unreadable_call(m, site, [owner, *arguments], why=meaning and meaning.why)
    return call_value(m, member_value(m, owner, field, site), arguments, site)


def _call_functions(
    m: Machine, overloads: Overloads, arguments: Sequence[Value], site: Node, this: Value | None, is_virtual: bool
) -> Value:
    lenient = m.is_in_rule_file(site)
    owner = class_of(overloads.entities[0]) if overloads.entities else None
    if owner and this is None and lenient and arguments and isinstance(arguments[0], Initializer):
        methods = [it for it in overloads.entities if not it.node.says("static")]
        if arguments[0].is_sketch and len(methods) == len(overloads.entities):
            named = resolve(m, site["function"]["scope"]) if site["function"].get("scope") else None
            this, arguments = (
                temporary(m, named if isinstance(named, Class) else owner, arguments[0], site),
                arguments[1:],
            )
    this = this if owner else None
    function = choose(m, overloads, arguments, this, lenient)
    if function is None:
        why = Unread(site.at, f"it is not certain which function {quoted(site)} calls", site.text)
        return unreadable_call(m, site, [*arguments, *([this] if this else []), overloads], why=why)
    if function.says("static") or this is None:
        return invoke(m, function, arguments, site)
    if is_virtual and _is_virtual(m, function, arguments):
        final = _overrider(m, function, this, arguments)
        if final is None:
            why = unread(site, "is virtual, and the class of its object is not known")
            return unreadable_call(m, site, [*arguments, this, overloads], referred(function.main.returns), why)
        function = final
    return invoke(m, function, arguments, site, this)


def class_of(entity: Entity) -> Class | None:
    if entity in entity.scope.entities.get((FRIEND, entity.word), ()):
        return None
    return next((scope for scope in entity.scope.outwards() if isinstance(scope, Class)), None)


def _same_in(m: Machine, owner: Class, function: Function, arguments: Sequence[Value]) -> Function | None:
    main = function.main
    found = member(m, owner, main.entity.word)
    overloads = m.realize(found, None) if isinstance(found, list) else None
    candidates = functions_of(m, overloads, arguments) if isinstance(overloads, Overloads) else []
    return next((it for it in candidates if (it.main.types, it.main.is_const) == (main.types, main.is_const)), None)


def _is_virtual(m: Machine, function: Function, arguments: Sequence[Value]) -> bool:
    owner = class_of(function.main.entity)
    same = (_same_in(m, base, function, arguments) for base in (owner.lineage if owner else ()))
    return not function.says("final") and any(it and it.says("virtual", "override") for it in same)


def _overrider(m: Machine, function: Function, this: Value, arguments: Sequence[Value]) -> Function | None:
    whole = this.whole if isinstance(this, Place) else None
    if whole is None or any(
        it.has_gaps and it.entities.get(function.main.entity.word, [None])[0] is None and it.primary is None
        for it in whole.lineage
    ):
        return None
    own = (it for it in reversed(whole.lineage) if function.main.entity.word in it.entities)
    final = next(filter(None, (_same_in(m, it, function, arguments) for it in own)), None)
    # The defaults are those of the function that was named.
    return final and Function([final.main, *function.signatures] if final.main.body else final.signatures)


def call_operator(m: Machine, sign: str, operands: Sequence[Value], site: Node) -> Value | None:
    """The result of the project's own operator. None if the operands are of no class or enum that has one."""
    types = [type_of(operand) for operand in operands]
    if not any(isinstance(type_, Class | Enumeration) for type_ in types):
        return None
    word = f"operator{sign}"
    own = member(m, types[0], word) if isinstance(types[0], Class) else None
    free = visible(m, word) if sign not in ("=", "()", "[]", "->") else None
    free = [entity for entity in free if not class_of(entity)] if isinstance(free, list) else None
    choices = [
        (m.realize(own, None) if isinstance(own, list) else None, operands[0], operands[1:]),
        (_with_those_of_arguments(m, m.realize(free, None) if free else None, word, operands), None, operands),
    ]
    for overloads, this, arguments in choices:
        if isinstance(overloads, Opaque):
            return unreadable_call(m, site, [*operands, overloads], why=overloads.why)
        function = choose(m, overloads, arguments, this, False) if overloads else None
        if function and not function.main.entity.node.find("default_method_clause"):
            is_exact = any(isinstance(type_, Class) for type_ in types) or set(
                map(referred, function.main.types)
            ) & set(types)
            if is_exact:
                return (
                    m.run.each(this, lambda it, o=overloads, a=arguments: _call_functions(m, o, a, site, it, True))
                    if this
                    else invoke(m, function, arguments, site)
                )
    return None


def converted_object(m: Machine, place: Value, target: Type, site: Node) -> Value:
    owner = type_of(place)
    found = member(m, owner, "operator cast") if isinstance(owner, Class) else None
    overloads = m.realize(found, None) if isinstance(found, list) else None
    functions = (
        []
        if not isinstance(overloads, Overloads)
        else [f for it in overloads.entities for f in functions_of(m, Overloads((it,)), [])]
    )
    fitting = [it for it in functions if it.main.returns == target] or functions
    if len(fitting) != 1 or isinstance(referred(fitting[0].main.returns), Class | UnknownType):
        return m.unknown(target, unread(site, "is converted in a way that cannot be read"), [place])
    return convert(m, invoke(m, fitting[0], [], site, place), target, site)
