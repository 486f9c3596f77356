"""Call one of the project's functions, methods or operators: find them all, choose one, and follow `virtual`."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any

from checker.design.claims import Unread
from checker.readers.code.cpp.machine import Machine, quoted, unread
from checker.readers.code.cpp.names.associated import with_those_of_arguments
from checker.readers.code.cpp.names.index import FRIEND
from checker.readers.code.cpp.names.lookup import member, visible
from checker.readers.code.cpp.names.overloads import choose
from checker.readers.code.cpp.names.signatures import FunctionDeclarations, functions_of
from checker.readers.code.cpp.running.functions import as_declared, invoke
from checker.readers.code.cpp.running.special import copiers
from checker.readers.code.cpp.running.unreadable import unreadable_call
from checker.readers.code.cpp.scopes import Entity
from checker.readers.code.cpp.source.syntax import Node
from checker.readers.code.cpp.types import (
    UNTYPED,
    Class,
    Enumeration,
    Type,
    UnknownType,
    class_around,
    derives_from,
    referred,
)
from checker.readers.code.cpp.values import Overloads, Place, type_of
from checker.readers.code.values import Opaque, Value

_MEMBERS_ONLY = ("=", "()", "[]", "->")


def call_functions(
    m: Machine, overloads: Overloads, arguments: Sequence[Value], site: Node, this: Value | None, by_object: bool = True
) -> Value:
    """Choose an overload and call it. `by_object` is false for a qualified name, which is never virtual."""
    this = this if any(map(class_of, overloads.entities)) else None
    handed = [*arguments, *([this] if this else []), overloads]
    function = choose(m, overloads, arguments, this, site)
    if m.symbols and function is None and (numbers := m.symbols.as_numbers(arguments, site)) != list(arguments):
        function, arguments = choose(m, overloads, numbers, this, site), numbers
    if m.symbols and not m.symbols.follows(overloads):
        handed = as_declared(m, arguments, function.main.types, site) + handed[len(arguments) :] if function else handed
        return unreadable_call(m, site, handed, referred(function.main.returns) if function else UNTYPED)
    if function is None:
        reason = f"it is not certain which function {quoted(site)} calls"
        if all(entity.templates for entity in overloads.entities):
            reason += ", or with which template arguments"
        return unreadable_call(m, site, handed, why=Unread(site.at, reason, site.text))
    if function.says("static") or this is None:
        return invoke(m, function, arguments, site)
    final = _overrider(m, function, this, arguments) if by_object and _is_virtual(m, function, arguments) else function
    if final is None:
        why = unread(site, "is virtual, and the class of its object is not known")
        return unreadable_call(m, site, handed, referred(function.main.returns), why)
    return invoke(m, final, arguments, site, this)


def class_of(entity: Entity) -> Class | None:
    is_friend = entity in entity.scope.entities.get((FRIEND, entity.word), ())
    return None if is_friend else class_around(entity.scope)


def _members(m: Machine, owner: Type, word: str) -> Any:
    found = member(m, owner, word) if isinstance(owner, Class) else None
    return m.realize(found, None) if isinstance(found, list) else None


def _same_in(
    m: Machine, owner: Class, function: FunctionDeclarations, arguments: Sequence[Value]
) -> FunctionDeclarations | None:
    main = function.main
    overloads = _members(m, owner, main.entity.word)
    candidates = functions_of(m, overloads, arguments) if isinstance(overloads, Overloads) else []
    return next((it for it in candidates if (it.main.types, it.main.is_const) == (main.types, main.is_const)), None)


def _is_virtual(m: Machine, function: FunctionDeclarations, arguments: Sequence[Value]) -> bool:
    owner = class_of(function.main.entity)
    same = (_same_in(m, base, function, arguments) for base in (owner.lineage if owner else ()))
    return not function.says("final") and any(it and it.says("virtual", "override") for it in same)


def _overrider(
    m: Machine, function: FunctionDeclarations, this: Value, arguments: Sequence[Value]
) -> FunctionDeclarations | None:
    whole, word = this.whole if isinstance(this, Place) else None, function.main.entity.word
    for owner in reversed(whole.lineage) if whole else ():
        if isinstance(_members(m, owner, word), Opaque):
            return None
        if word in owner.entities and (final := _same_in(m, owner, function, arguments)):
            return FunctionDeclarations(final.signatures, named=function)
    return None


def call_operator(m: Machine, sign: str, operands: Sequence[Value], site: Node) -> Value | None:
    """The result of the project's own operator. None if it has none for these operands."""
    types = [type_of(operand) for operand in operands]
    if not any(isinstance(type_, Class | Enumeration) for type_ in types):
        return None
    word = f"operator{sign}"
    own, free = _members(m, types[0], word), _free_operators(m, sign, operands)
    if (
        sign == "="
        and isinstance(types[0], Class)
        and derives_from(types[1], types[0])
        and not _assigns_itself(m, types[0])
    ):
        return None
    as_member, as_free = _applies(m, own, operands[1:], operands[0]), _applies(m, free, operands, None)
    if as_member is None or as_free is None or (as_member and as_free):
        why = Unread(site.at, f"it is not certain which operator {quoted(site)} calls", site.text)
        return unreadable_call(m, site, [*operands, Overloads(())], why=why)
    if as_member:
        return m.run.each(operands[0], lambda this: call_functions(m, own, operands[1:], site, this))
    return call_functions(m, free, operands, site, None) if as_free else None


def _assigns_itself(m: Machine, owner: Class) -> bool:
    """Whether the class has its own assignment. If not, the compiler-generated `operator=` fits best."""
    return any(it.word == "operator=" for base in owner.lineage for it in copiers(m, base))


def has_operator(m: Machine, sign: str, left: Value) -> bool:
    """Whether the project may give the sign a meaning for this left operand."""
    type_ = type_of(left)
    return isinstance(type_, Class) and bool(_members(m, type_, f"operator{sign}") or _free_operators(m, sign, [left]))


def _free_operators(m: Machine, sign: str, operands: Sequence[Value]) -> Any:
    if sign in _MEMBERS_ONLY:
        return None
    word = f"operator{sign}"
    found = visible(m, word, skips_classes=True)
    return with_those_of_arguments(m, m.realize(found, None) if isinstance(found, list) else None, word, operands)


def _applies(m: Machine, overloads: Any, arguments: Sequence[Value], this: Value | None) -> bool | None:
    """Whether one of the operators is meant for these operands. None if that is not known."""
    if not isinstance(overloads, Overloads):
        return False if overloads is None else None
    types = [type_of(argument) for argument in arguments]
    for function in functions_of(m, overloads, arguments):
        main = function.main
        wanted = [referred(type_) for type_ in main.types]
        is_meant = this is not None or any(map(_is_of_own_type, types, wanted))
        if is_meant and len(wanted) == len(types) and not main.entity.node.find("default_method_clause"):
            return True
    return False


def _is_of_own_type(actual: Type, wanted: Type) -> bool:
    return (
        wanted in actual.lineage if isinstance(actual, Class) else isinstance(actual, Enumeration) and actual == wanted
    )


def conversion_of(m: Machine, place: Value, target: Type | None, site: Node) -> Value | None:
    """The result of the object's conversion operator: the one to that type, or the only one."""
    overloads = _members(m, type_of(place), "operator cast")
    entities = overloads.entities if isinstance(overloads, Overloads) else ()
    functions = [function for entity in entities for function in functions_of(m, Overloads((entity,)), [])]
    fitting = [function for function in functions if function.main.returns == target] or functions
    if len(fitting) != 1 or isinstance(referred(fitting[0].main.returns), Class | UnknownType):
        return None
    if fitting[0].says("explicit") and functions[1:]:
        return None  # An implicit conversion would take another one.
    return invoke(m, fitting[0], [], site, place)
