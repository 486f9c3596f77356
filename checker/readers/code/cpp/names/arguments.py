"""Describe a call's arguments for overload resolution and deduction: their types, `const`, and value categories."""

from __future__ import annotations

from collections.abc import Sequence
from typing import NamedTuple

from checker.readers.code.cpp.declarators import Declarator, last_word, name_parts, template_arguments
from checker.readers.code.cpp.machine import Machine
from checker.readers.code.cpp.names.index import TemplateInstance
from checker.readers.code.cpp.source.syntax import Node, without_brackets
from checker.readers.code.cpp.types import Array, Basic, Enumeration, PointerTo, Qualified, ReferenceTo, Type, decayed
from checker.readers.code.cpp.values import Num, Place, is_loose, type_of
from checker.readers.code.values import Opaque, Value, options

_COMPUTED = ("_literal", "true", "false", "binary_expression", "unary_expression", "sizeof_expression")


class Argument(NamedTuple):
    """None stands for what is not known. `node` is the expression, where the call spells it out."""

    value: Value
    is_lvalue: bool | None
    is_const: bool | None
    node: Node | None = None

    @property
    def type(self) -> Type:
        return type_of(self.value)

    @property
    def copied_type(self) -> Type:
        type_ = self.type
        is_array = isinstance(type_, Array) and not type_.template
        return (
            PointerTo(type_.element, bool(self.is_const)) if isinstance(type_, Array) and is_array else decayed(type_)
        )


def described(m: Machine, values: Sequence[Value], nodes: Sequence[Node] = ()) -> list[Argument]:
    if len(nodes) != len(values) or any(node.kind == "parameter_pack_expansion" for node in nodes):
        return [_argument(m, value, None) for value in values]
    return [_argument(m, value, without_brackets(node)) for value, node in zip(values, nodes, strict=True)]


def is_computed(node: Node) -> bool:
    """Whether an expression whose value is a number surely names no variable."""
    callee = node.get("function") if node.kind == "call_expression" else None
    if callee and (callee.kind in ("primitive_type", "sized_type_specifier") or last_word(callee) == "static_cast"):
        return "&" not in callee.text
    return node.kind.endswith(_COMPUTED) or (node.kind == "cast_expression" and "&" not in node["type"].text)


def _argument(m: Machine, value: Value, node: Node | None) -> Argument:
    choices = [option for _, option in options(value)]
    places = [option for option in choices if isinstance(option, Place)]
    if places and len(places) == len(choices):
        kinds = {_is_lvalue(m, place, node) for place in places}
        constant = {place.const for place in places}
        is_sure = len(constant) == 1 and (node is None or node.kind != "conditional_expression")
        return Argument(
            value, kinds.pop() if len(kinds) == 1 and is_sure else None, constant.pop() if is_sure else None, node
        )
    if places or any(isinstance(option, Opaque) for option in choices):
        return Argument(value, None, None, node)
    if isinstance(value, Num) and not is_loose(value):
        is_variable = _names_constant(m, value, node) if node else None
        return Argument(value, is_variable, is_variable, node)
    is_literal = type_of(value) is Basic.TEXT
    return Argument(value, None, None, node) if is_literal else Argument(value, False, False, node)


def _names_constant(m: Machine, number: Num, node: Node) -> bool | None:
    """A constant variable is held as its number, so only its spelling tells it from a computed one."""
    if node.kind not in ("identifier", "qualified_identifier"):
        return False if is_computed(node) else None
    if any(isinstance(scope, TemplateInstance) and node.text in scope.bound for scope in m.scope.outwards()):
        return False
    return None if isinstance(number.type, Enumeration) or m.is_given(node) else True


def _is_lvalue(m: Machine, place: Place, node: Node | None) -> bool | None:
    written = node or place.origin
    callee = written.get("function") if written else None
    word = last_word(callee) if callee and callee.kind != "field_expression" else ""
    if word == "move":
        return False
    if word == "forward":
        types = template_arguments(name_parts(callee)[-1]) if callee and node else None
        type_ = m.template_argument(types[0]) if types else None
        if type_ is None or (isinstance(type_, Qualified) and not type_.is_certain):
            return None
        return isinstance(type_, ReferenceTo) and not type_.to_temporary
    cast = callee if word == "static_cast" else written.get("type") if written else None
    return None if cast and "&&" in cast.text else not place.temporary


def as_deduced(argument: Argument, parameter: Declarator, is_forwarded: bool) -> Type | Qualified:
    """What `T` is for a parameter `T`, `T&` or `const T&`, or for `T&&` if it `is_forwarded`."""
    type_, is_const = argument.type if parameter.is_reference else argument.copied_type, argument.is_const
    # A literal is an array, and `nullptr` has a type of its own.
    is_literal = type_ == PointerTo(Basic.VOID) or (type_ is Basic.TEXT and parameter.is_reference)
    if is_literal and not isinstance(argument.value, Place):
        return Qualified(type_, is_certain=False)
    if parameter.is_const or not parameter.is_reference:
        return type_
    if is_const is None or (is_forwarded and argument.is_lvalue is None):
        return Qualified(type_, is_certain=False)
    if is_forwarded and argument.is_lvalue:
        return ReferenceTo(type_, is_const)
    return Qualified(type_) if is_const else type_
