"""Work out the type that a declaration spells, and its size and alignment."""

from __future__ import annotations

from dataclasses import replace

from checker.design.claims import Unread
from checker.readers.code.cpp.declarators import Declarator, declared_by
from checker.readers.code.cpp.library.names import stands_for
from checker.readers.code.cpp.machine import Activation, Machine, quoted
from checker.readers.code.cpp.names.index import CLASS_KINDS
from checker.readers.code.cpp.names.lookup import resolve, resolve_qualified, undeclared
from checker.readers.code.cpp.numeric import BOOL, CHAR, Numeric, numeric_named
from checker.readers.code.cpp.running.scalars import fixed_value
from checker.readers.code.cpp.scopes import DeclarationKind, Entity, block_of
from checker.readers.code.cpp.source.syntax import Node
from checker.readers.code.cpp.types import (
    Array,
    Basic,
    Class,
    PointerTo,
    Qualified,
    ReferenceTo,
    Type,
    UnknownType,
    arithmetic,
    unqualified,
)
from checker.readers.code.cpp.values import Lost, Num, Place, Standard, type_of
from checker.readers.code.values import Opaque

POINTER_BYTES = 8

_CIRCULAR: Type = UnknownType("a class that holds itself")


def declared_type(m: Machine, declared: Declarator) -> Type:
    """For a function, the type that it returns."""
    trailing = declared.signature and declared.signature.find("trailing_return_type")
    if trailing:
        return declared_type(m, declared_by(trailing.named[0])[0])
    written = declared.specifiers.get("type")
    named = _named(m, written) if written else Basic.VOID
    type_: Type = unqualified(named)
    if declared.owner.kind == "type_definition" and _is_resized(declared.owner):
        return UnknownType(declared.word, Unread(declared.owner.at, "an attribute changes the size of this type"))
    const = declared.specifiers.says("const") or (isinstance(named, Qualified) and named.is_certain)
    is_text = const and type_ == CHAR
    for layer in declared.layers:
        if type_ is Basic.REJECTED:
            break
        type_ = Basic.TEXT if is_text and "reference" not in layer.kind else _layered(m, type_, layer, const)
        const = const if "array" in layer.kind else layer.says("const")
        is_text = False
    return _bit_field(m, type_, declared.bits) if declared.bits else type_


def _is_resized(definition: Node) -> bool:
    words = {token.text.strip("_") for token in definition.tokens}
    return "attribute" in words and bool(words & {"mode", "vector_size"})


def _layered(m: Machine, inner: Type, layer: Node, const: bool) -> Type:
    if "function" in layer.kind or inner is Basic.CALLABLE:
        return Basic.CALLABLE
    if "pointer" in layer.kind:
        return PointerTo(inner, const)
    if "reference" in layer.kind:
        to_temporary = layer.first.text == "&&"
        if isinstance(inner, ReferenceTo):
            return replace(inner, to_temporary=inner.to_temporary and to_temporary)
        return ReferenceTo(inner, const, to_temporary)
    size = layer.get("size")
    length = fixed_value(m.template_argument(size)) if size else None
    if size and not isinstance(length, int):
        return UnknownType(size.text, Unread(size.at, f"the length {quoted(size)} is not a constant", size.text))
    return Array(inner, length if isinstance(length, int) else None)


def _bit_field(m: Machine, type_: Type, bits: Node) -> Type:
    count = fixed_value(m.template_argument(bits))
    if type_ != BOOL and isinstance(type_, Numeric) and isinstance(count, int) and 0 < count <= type_.bits:
        return replace(type_, bits=count, is_bit_field=True)
    return type_ if type_ == BOOL else UnknownType(f":{bits.text}", Unread(bits.at, "this bit-field cannot be read"))


def named_type(m: Machine, written: Node) -> Type:
    """The type that a specifier names, without any pointer or array."""
    type_: Type = unqualified(_named(m, written))
    return type_


def _named(m: Machine, written: Node) -> Type | Qualified:
    kind = written.kind
    m.unit.assume_defaults(written.first.hidden, m.run)
    if kind == "primitive_type" and written.text in m.unit.aliases and isinstance(own := resolve(m, written), Numeric):
        return own  # The project has its own `uint32_t`.
    if kind == "primitive_type" or kind == "sized_type_specifier":
        words = " ".join(token.text for token in written.tokens if token.text not in ("const", "volatile"))
        return Basic.VOID if words == "void" else numeric_named(words) or UnknownType(words)
    if kind == "placeholder_type_specifier":
        return Basic.AUTO if written.text == "auto" else UnknownType(written.text)
    if kind == "decltype":
        return _type_as_declared(m, written.named[0])
    if kind == "type_descriptor":
        return declared_type(m, declared_by(written)[0])
    if kind in (*CLASS_KINDS, "enum_specifier"):
        defined = next((scope.entities[written] for scope in m.scope.outwards() if written in scope.entities), None)
        meaning = m.realize(defined, None) if defined else resolve(m, written.get("name") or written)
    else:
        meaning = resolve_qualified(m, written)
    if isinstance(meaning, Type | Qualified):
        return meaning
    why = meaning.why if isinstance(meaning, Opaque) else undeclared(m, written)
    return UnknownType(written.text, why, stands_for(meaning) if isinstance(meaning, Standard) else None)


def _type_as_declared(m: Machine, operand: Node) -> Type:
    """`decltype` keeps the reference of what names a place, unless that is a plain variable or field."""
    value = m.without_effects(operand)
    if operand.kind == "identifier":
        home = next((scope for scope in m.scope.outwards() if operand.text in scope.bound), None)
        is_reference = home is not None and operand.text in home.references
    else:
        is_place = isinstance(value, Place) and not value.temporary and operand.kind != "field_expression"
        is_reference = (
            is_place or operand.kind == "subscript_expression" or (isinstance(value, Lost) and value.is_reference)
        )
    is_const = value.const if isinstance(value, Place) else isinstance(value, Num)
    return ReferenceTo(type_of(value), is_const) if is_reference else type_of(value)


def entity_type(m: Machine, entity: Entity) -> Type:
    """The type of a variable or field, as seen from its declaration."""

    def find() -> Type:
        with m.within(Activation(block_of(entity))):
            type_ = inner = declared_type(m, entity.declared)
        while isinstance(inner, Array) and inner.template != "vector":
            inner = inner.element
        parts = [field for owner in inner.lineage for field in owner.fields] if isinstance(inner, Class) else []
        return _CIRCULAR if any(entity_type(m, field) is _CIRCULAR for field in parts) else type_

    return UnknownType(entity.word, entity.why) if entity.why else m.once((Type, entity), find, _CIRCULAR)


def layout(m: Machine, type_: Type) -> tuple[int, int] | None:
    """The size and the alignment, where they are certain."""
    if number := arithmetic(type_):
        return None if number.is_bit_field else (number.size, number.size)
    if isinstance(type_, ReferenceTo | PointerTo):
        return POINTER_BYTES, POINTER_BYTES
    if isinstance(type_, Array):
        element = layout(m, type_.element)
        return (element[0] * type_.length, element[1]) if element and type_.length else None
    return _class_layout(m, type_) if isinstance(type_, Class) and not m.unit.is_packed else None


def _class_layout(m: Machine, owner: Class) -> tuple[int, int] | None:
    members = [
        entity for found in owner.entities.values() for entity in found if entity.kind is not DeclarationKind.CLASS
    ]
    marked = [token for entity in members for token in entity.node.tokens]
    asked = owner.primary and owner.primary.node.find("alignas_qualifier")
    marked += [it for it in owner.primary.node.tokens if not asked or it is not asked.first] if owner.primary else ()
    if owner.is_open or owner.bases or {"virtual", "alignas", "__attribute__"} & {token.text for token in marked}:
        return None
    with m.within(Activation(owner)):
        size, alignment = 0, fixed_value(m.template_argument(asked.named[0])) if asked else 1
    if not isinstance(alignment, int) or alignment < 1:
        return None
    for field in owner.fields:
        part = None if field.declared.bits else layout(m, entity_type(m, field))
        if part is None:
            return None
        size, alignment = size + -size % part[1] + part[0], max(alignment, part[1])
    return max(1, size + -size % alignment), alignment
