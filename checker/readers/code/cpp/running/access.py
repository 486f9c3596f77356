"""Find the place that `x.field`, `x[i]` or `*p` names, and do pointer arithmetic."""

from __future__ import annotations

from dataclasses import replace
from functools import partial

from checker.design.claims import Unread
from checker.readers.code.cpp.machine import Machine, quoted, unread
from checker.readers.code.cpp.names.written_types import entity_type
from checker.readers.code.cpp.numeric import UINT64
from checker.readers.code.cpp.running.scalars import load
from checker.readers.code.cpp.scopes import Entity
from checker.readers.code.cpp.source.syntax import Node
from checker.readers.code.cpp.types import (
    UNTYPED,
    Array,
    Basic,
    Class,
    PointerTo,
    ReferenceTo,
    Tuple,
    Type,
    UnknownType,
    referred,
)
from checker.readers.code.cpp.values import Lost, Num, Place, Pointer, type_of
from checker.readers.code.values import Marker, Opaque, Value
from checker.terms.expr import TRUE, Expr, Op, any_of, apply, literal
from checker.terms.facts import bounds, constant_value

MAX_INDEX_CHOICES = 512
MAX_OPEN_CHOICES = 64  # in a review, where an element of an array that is no constant table can be a symbol

LENGTH = Marker("length")  # the key of a vector's length


def part_of_unread(whole: Value, type_: Type, site: Node) -> Lost:
    """A part of an unread value. If a call havocked the whole, that call stays the reported reason."""
    if isinstance(whole, Opaque) and whole.havocked:
        return Lost(whole.why, whole.reaches, True, referred(type_))
    reaches = whole.reaches if isinstance(whole, Opaque) else (whole,)
    return Lost(unread(site, "has no known value"), reaches, False, referred(type_))


def field_of(m: Machine, owner: Value, field: Entity, site: Node) -> Value:
    type_ = entity_type(m, field)

    def of(option: Value) -> Value:
        if not isinstance(option, Place) or not isinstance(option.type, Class):
            return part_of_unread(option, type_, site)
        part = option.part(field, type_, field.declared.is_const)
        is_mutable = field.node.says("mutable") or (option.const and isinstance(type_, ReferenceTo))
        return through_reference(m, replace(part, origin=site, const=part.const and not is_mutable), site)

    return m.run.each(owner, of)


def through_reference(m: Machine, part: Place, site: Node) -> Value:
    """Follow a part that is a reference, which is stored as a pointer to what it names."""
    if not isinstance(part.type, ReferenceTo):
        return part
    return dereference(m, replace(part, type=PointerTo(part.type.target, part.type.const)), site)


def undeclared_field(m: Machine, owner: Value, word: str, site: Node) -> Value:
    """A field that no known class declares: one of a pair, one that `obj` set, or else unread."""
    if m.symbols and not isinstance(type_of(owner), Tuple) and (whole := m.symbols.object_of(owner, site)):
        return whole.part(word, UNTYPED).named_by(site)
    if isinstance(owner, Place):
        if isinstance(owner.type, Tuple) and word in ("first", "second") and len(owner.type.parts) == 2:
            return tuple_part(m, owner, int(word == "second"), site)
        if type_ := owner.storage.extras.get((*owner.path, word)):
            return owner.part(word, type_).named_by(site)
        if part := owner.storage.stand_ins.get((*owner.path, word)):
            return replace(part, const=owner.const, origin=site)
        if isinstance(owner.type, UnknownType):
            content = m.memory.content(owner)
            return part_of_unread(content if isinstance(content, Opaque) else owner.part(word, UNTYPED), UNTYPED, site)
        return part_of_unread(owner.part(word, UNTYPED), UNTYPED, site)
    parts = type_.parts if isinstance(type_ := type_of(owner), Tuple) else ()
    return part_of_unread(owner, parts[word == "second"] if len(parts) == 2 else UNTYPED, site)


def tuple_part(m: Machine, owner: Place, place: int, site: Node) -> Value:
    assert isinstance(owner.type, Tuple)
    return through_reference(m, owner.part(place, owner.type.parts[place]).named_by(site), site)


def length_of(m: Machine, array: Place, site: Node) -> Expr | None:
    assert isinstance(array.type, Array)
    if array.type.template != "vector":
        return None if array.type.length is None else literal(array.type.length, site.at)
    length = load(m, array.part(LENGTH, UINT64).named_by(site), site)
    return length.expr if isinstance(length, Num) else None


def element(m: Machine, array: Place, index: Expr, site: Node) -> Value:
    """The place of an array's element. It is a choice of places if the index depends on the inputs."""
    assert isinstance(array.type, Array)
    type_, run = array.type.element, m.run
    length = length_of(m, array, site)
    if length is not None:
        outside = any_of(apply(Op.LT, index, 0), apply(Op.GE, index, length))
        m.fail(site.at, f"indexes outside the array in {quoted(site)}", outside)
    ends = bounds(index)
    low, high = (ends.low, ends.high) if length is None else (max(ends.low, 0), min(ends.high, bounds(length).high - 1))
    unknowns = run.unknowns.written(index) if low != high else []
    most = MAX_OPEN_CHOICES if m.symbols and not array.const else MAX_INDEX_CHOICES
    if unknowns or not 0 <= high - low < most or m.context.typing:
        if m.symbols and not unknowns and not m.context.typing:
            return m.symbols.element(array, index, type_, site)
        why = run.unknowns.reason(unknowns[0]) if unknowns else _too_many(site)
        return Lost(why, (array,), True, type_)
    keys = range(int(low), int(high) + 1)
    return run.first([(apply(Op.EQ, index, key), partial(array.named_by(site).part, key, type_)) for key in keys])


def _too_many(site: Node) -> Unread:
    return unread(site, f"may be any of more than {MAX_INDEX_CHOICES} elements")


def dereference(m: Machine, pointer: Value, site: Node, index: Expr | None = None) -> Value:
    if m.symbols and index is None and (held := m.symbols.optional(pointer, "value", [], site)):
        return held

    def target(option: Value) -> Value:
        found = _pointed_to(m, option, site, index)
        return (_stand_in(pointer, index, site) or found) if isinstance(found, Opaque) else found

    return m.run.each(load(m, pointer, site), target)


def _stand_in(pointer: Value, index: Expr | None, site: Node) -> Place | None:
    """The storage that `given` has put behind an unread pointer."""
    if not isinstance(pointer, Place) or not pointer.storage.stand_ins:
        return None
    found = pointer.storage.stand_ins.get((*pointer.path, 0 if index is None else constant_value(index)))
    return found and replace(found, const=isinstance(pointer.type, PointerTo) and pointer.type.const, origin=site)


def _pointed_to(m: Machine, pointer: Value, site: Node, index: Expr | None) -> Value:
    if isinstance(pointer, Place) and isinstance(pointer.type, Array):
        return element(m, pointer, index or literal(0), site)
    is_open = isinstance(pointer, Num) or isinstance(type_of(pointer), UnknownType)
    if m.symbols and is_open and (whole := m.symbols.object_of(pointer, site)):
        found = m.symbols.pointee(whole, site, is_indexed=index is not None)
        if index is None or not isinstance(found, Place):
            return found if index is None else part_of_unread(found, UNTYPED, site)
        items = found.type if isinstance(found.type, Array) else Array(UNTYPED, None)
        return element(m, replace(found, type=items), index, site)
    if isinstance(pointer, Place) and isinstance(pointer.type, UnknownType) and index is None:
        return pointer
    type_ = type_of(pointer)
    if type_ is Basic.CALLABLE:
        return pointer
    inner = type_.target if isinstance(type_, PointerTo) else type_.element if isinstance(type_, Array) else UNTYPED
    if not isinstance(pointer, Pointer):
        return part_of_unread(pointer, inner, site)
    target = pointer.target
    if target is None:
        return Lost(unread(site, "is read through a null pointer"), type=inner)
    target = replace(target, const=pointer.type.const, temporary=False, origin=site)
    if pointer.offset is not None:
        return element(m, target, pointer.offset if index is None else _plus(pointer.offset, index), site)
    is_itself = index is None or m.run.decide(apply(Op.EQ, index, 0)) is TRUE
    if m.symbols and index is not None and not is_itself and not target.path and not m.context.typing:
        row = replace(target, type=Array(inner, None), whole=None)
        return (
            m.symbols.element(row, index, inner, site)
            if not m.run.unknowns.within(index)
            else part_of_unread(row, inner, site)
        )
    return target if is_itself else part_of_unread(replace(target, path=()), inner, site)


def _plus(offset: Expr, index: Expr) -> Expr:
    return index if offset.op is Op.LITERAL and offset.data == 0 else offset + index


def moved(pointer: Pointer, distance: Expr) -> Pointer | None:
    if pointer.offset is None or pointer.type.target is Basic.VOID:
        return None
    return replace(pointer, offset=_plus(pointer.offset, distance))


def address(m: Machine, value: Value) -> Value:
    return m.run.each(value, lambda option: _address(m, option))


def _address(m: Machine, value: Value) -> Value:
    if isinstance(value, Opaque):
        return Lost(value.why, value.reaches, value.havocked, PointerTo(type_of(value)))
    if isinstance(value, Num):
        box = m.memory.new(value.type)
        m.memory.write(box, value)
        value = replace(box, const=True)
    if not isinstance(value, Place):
        return value
    type_ = PointerTo(value.type, value.const)
    if value.array is not None and isinstance(index := value.path[-1], int):
        return Pointer(type_, value.array, literal(index))
    return Pointer(type_, replace(value, unsequenced=None))
