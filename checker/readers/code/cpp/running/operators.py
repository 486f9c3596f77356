"""Evaluate operators and assignments by the kinds of their operands: numbers, pointers, objects or unread values."""

from __future__ import annotations

from dataclasses import replace

from checker.readers.code.cpp.declarators import last_word
from checker.readers.code.cpp.machine import Machine, unread
from checker.readers.code.cpp.names.written_types import entity_type
from checker.readers.code.cpp.numeric import BOOL, INT64
from checker.readers.code.cpp.running import arithmetic as built_in
from checker.readers.code.cpp.running.access import address, moved, tuple_part
from checker.readers.code.cpp.running.dispatch import call_operator
from checker.readers.code.cpp.running.initialization import copy_whole, temporary, with_name
from checker.readers.code.cpp.running.scalars import convert, fixed_value, is_given_object, load
from checker.readers.code.cpp.running.unreadable import holds_input, unreadable_call
from checker.readers.code.cpp.source.syntax import Node, without_brackets
from checker.readers.code.cpp.types import UNTYPED, Array, Class, Compound, Tuple, Type, arithmetic, decayed, referred
from checker.readers.code.cpp.values import BLANK, Closure, GivenCell, Num, Place, Pointer, Standard, Text, type_of
from checker.readers.code.values import Opaque, Primitive, Value, options
from checker.terms.expr import FALSE, Expr, Op, apply, literal, negate
from checker.terms.location import Location

_STREAMS = ("cout", "cerr", "clog")


def binary(m: Machine, sign: str, left: Value, right: Value, site: Node, at: Location) -> Value:
    """Apply a binary operator. `left` is loaded already, so that the right operand cannot have changed it."""
    if (own := call_operator(m, sign, [left, right], site)) is not None:
        return own
    if sign == ">>" and not isinstance(left, Primitive) and not arithmetic(type_of(left)):
        why = unread(site, "may read a stream into its right side")
        m.memory.havoc([right], why, lambda cell, _: cell.value)
    left, right = _as_scalar(m, left, site), _as_scalar(m, right, site)
    if isinstance(type_of(left), Class):
        return unreadable_call(m, site, [left, right])
    return m.run.each(left, lambda a: m.run.each(right, lambda b: _binary(m, sign, a, b, site, at)))


def _as_scalar(m: Machine, value: Value, site: Node) -> Value:
    converted = m.conversion_of(value, None, site) if isinstance(type_of(value), Class) else None
    return load(m, converted or value, site)


def _binary(m: Machine, sign: str, left: Value, right: Value, site: Node, at: Location) -> Value:
    if m.symbols and (symbol := m.symbols.operated(sign, left, right, site)):
        return symbol
    left, right = _as_pointer(m, left, site), _as_pointer(m, right, site)
    if sign in ("==", "!=") and Pointer in (type(left), type(right)):
        left, right = (address(m, it) if isinstance(it, Place) and is_given_object(it) else it for it in (left, right))
    result: Value | None = None
    if isinstance(left, Num) and isinstance(right, Num):
        result = built_in.binary(m, sign, left, right, at)
    if result is None and isinstance(left, Primitive) and isinstance(right, Primitive) and sign in ("==", "!="):
        is_plain = all(isinstance(it, Text) or built_in.is_never_negative(it.expr) for it in (left, right))
        result = Num(apply(built_in.COMPARISONS[sign], left.expr, right.expr, at=at), BOOL) if is_plain else None
    elif isinstance(left, Pointer) or isinstance(right, Pointer):
        result = _on_pointers(m, sign, left, right, at)
    if result is not None:
        return result
    if sign == "<<" and isinstance(left, Standard) and left.name in _STREAMS:
        return left
    return _unread_result(m, [left, right], site, BOOL if sign in built_in.COMPARISONS else UNTYPED, sign in "+-")


def _unread_result(m: Machine, operands: list[Value], site: Node, type_: Type, may_point: bool) -> Value:
    if m.symbols and not m.context.typing and not any(isinstance(it, Opaque) for it in operands):
        return m.symbols.pure(getattr(site.get("operator"), "text", site.text), operands, type_, site)
    lost = next((operand for operand in operands if isinstance(operand, Opaque)), None)
    pointers = [operand for operand in operands if not isinstance(operand, Primitive)] if may_point else []
    if pointers and not arithmetic(own := type_of(pointers[0])) and not isinstance(own, Compound):
        type_ = own if all(isinstance(operand, Primitive) for operand in operands[1:]) else type_
    why = lost.why if lost else unread(site, "has operands whose types are not known")
    why = why.besides(operand.why for operand in operands if isinstance(operand, Opaque))
    pointers = pointers or [operand for operand in operands if isinstance(operand, Pointer)]
    if any(holds_input(m, operand) for operand in operands):
        m.run.unknowns.feed(why)
    return m.unknown(type_, why, pointers, bool(lost and lost.havocked))


def _as_pointer(m: Machine, value: Value, site: Node) -> Value:
    is_array = isinstance(value, Place) and isinstance(value.type, Array) and not value.type.template
    return convert(m, value, decayed(type_of(value)), site) if is_array else value


def _on_pointers(m: Machine, sign: str, left: Value, right: Value, at: Location) -> Value | None:
    if sign in ("==", "!=") and any(isinstance(it, Text) for it in (left, right)):
        is_null = any(isinstance(it, Pointer) and it.target is None for it in (left, right))
        return Num(literal(sign == "!="), BOOL) if is_null else None
    if isinstance(right, Pointer) and isinstance(left, Num) and sign in ("+", "==", "!="):
        left, right = right, left
    if not isinstance(left, Pointer):
        return None
    if isinstance(right, Num) and sign in ("+", "-"):
        distance = built_in.as_type(m, right, INT64, at)
        return moved(left, distance if sign == "+" else -distance)
    if isinstance(right, Num) and fixed_value(right) == 0:
        right = Pointer(left.type, is_null=literal(True))
    if not isinstance(right, Pointer):
        return None
    if sign in ("==", "!=") and (same := _is_same_address(left, right)) is not None:
        return Num(same if sign == "==" else negate(same), BOOL)
    if left.offset is None or right.offset is None or _address(left) != _address(right):
        return None
    if sign == "-":
        return Num(apply(Op.SUB, left.offset, right.offset, at=at), INT64)
    comparison = built_in.COMPARISONS.get(sign)
    return comparison and Num(apply(comparison, left.offset, right.offset, at=at), BOOL)


def _address(pointer: Pointer) -> object:
    return pointer.target and (pointer.target.storage, pointer.target.path)


def _is_same_address(left: Pointer, right: Pointer) -> Expr | None:
    if left.target is None or right.target is None:
        return right.is_null if left.target is None else left.is_null
    is_whole = left.offset is None and right.offset is None and left.is_null is right.is_null is FALSE
    return literal(_address(left) == _address(right)) if is_whole and left.type.target == right.type.target else None


def unary(m: Machine, sign: str, operand: Value, site: Node) -> Value:
    def on(option: Value) -> Value:
        option = m.symbols.as_numbers([option], site)[0] if m.symbols else option
        own = arithmetic(type_of(option))
        result = built_in.unary(m, sign, option, own, site.at) if isinstance(option, Num) and own else None
        return result or _unread_result(m, [option], site, UNTYPED, may_point=False)

    return call_operator(m, sign, [operand], site) or m.run.each(_as_scalar(m, operand, site), on)


def assign(m: Machine, target: Value, value: Value, written: Node, at: Location) -> None:
    """Assign the value to the target. `written` is the target as the source spells it."""
    m.run.each(target, lambda option: _assign(m, option, value, written, at))


def _assign(m: Machine, target: Value, value: Value, written: Node, at: Location) -> None:
    type_, name = type_of(target), _name_of(written)
    why = unread(written, "is written, but what it names is not known")
    cell = target.storage.given.get(target.path) if isinstance(target, Place) else None
    if not isinstance(target, Place) or (
        not cell and (target.path in target.storage.extras or target.storage.stands_for)
    ):
        is_typed = arithmetic(type_) and not isinstance(target, Place)
        stored = convert(m, value, type_, written, at) if is_typed else load(m, value, written)
        m.note_assignment(written, with_name(m, stored, name, at), is_unread=True)
        if m.symbols and not m.context.typing:
            m.symbols.stored_elsewhere(written, stored)
        why = target.why if isinstance(target, Opaque) and target.havocked else why
        m.memory.havoc([target], why, lambda given, held: None if _may_write(m, target, written, given) else held)
        m.memory.escaped += [it for _, it in options(stored) if isinstance(it, Pointer | Closure)]
        return
    m.memory.overwrite_aliases(target, why)
    m.memory.drop_stand_ins(target)
    before = {given: m.memory.content(given.place) for given in m.memory.given_in(target)}
    if cell and isinstance(cell.value, Primitive) and not arithmetic(type_):
        type_ = type_of(cell.with_width(cell.value, at))
    if target.storage.is_shared:
        target.storage.unsteady = unread(written, "writes to a table, which is read only as a constant")
    if isinstance(type_, Tuple):
        m.run.each(_same_shape(m, type_, value, written), lambda source: _assign_parts(m, target, source, written, at))
    elif isinstance(type_, Compound):
        source = value if type_of(value) == type_ else temporary(m, type_, value, written)
        m.run.each(source, lambda option: _assign_object(m, target, option, written))
    else:
        stored = with_name(m, convert(m, value, type_, written, at), name, at)
        m.memory.fill(target, stored)
        m.note_assignment(written, stored, is_unread=target.storage in m.memory.foreign and not cell)
    if not cell:
        m.memory.havoc([it for given in before if (it := given.place).storage is not target.storage], why)
    for given, held in before.items():
        _replace_first_assignment(m, given, held)


def _replace_first_assignment(m: Machine, cell: GivenCell, before: Value) -> None:
    """Given storage that had no value on entry takes the given one in place of its first."""
    cell.fills += before is BLANK and not m.context.typing
    is_early, stored = cell.is_building and not cell.last_read, m.memory.content(cell.place)
    m.memory.write(cell.place, m.run.each(before, lambda it: cell.value if is_early or it is BLANK else stored))


def _may_write(m: Machine, target: Value, written: Node, cell: GivenCell) -> bool:
    """Whether a write to something unread, from which given storage can be reached, may be a write to that storage."""
    if isinstance(target, Place) and cell in m.memory.given_in(target):
        return True
    field = without_brackets(written).get("field")
    return field is None or last_word(field) in cell.words


def _assign_parts(m: Machine, target: Place, source: Value, written: Node, at: Location) -> None:
    assert isinstance(target.type, Tuple)
    for number in range(len(target.type.parts)):
        part = tuple_part(m, source, number, written) if isinstance(source, Place) else source
        assign(m, tuple_part(m, target, number, written), part, written, at)


def _same_shape(m: Machine, type_: Tuple, value: Value, site: Node) -> Value:
    """The value as a tuple. References in it stay references, so `std::tie(a, b) = std::tie(b, a)` does not swap."""
    own = type_of(value)
    if isinstance(own, Tuple) and len(own.parts) == len(type_.parts):
        return value
    return temporary(m, replace(type_, parts=tuple(map(referred, type_.parts))) if m.symbols else type_, value, site)


def _assign_object(m: Machine, target: Place, source: Value, written: Node) -> None:
    type_ = target.type
    if isinstance(source, Opaque):
        m.memory.fill(target, Opaque(source.why, source.reaches, source.havocked))
    elif not isinstance(source, Place):
        m.memory.havoc([target], unread(written, "is given a value that cannot be read"))
    elif not isinstance(type_, Class):
        copy_whole(m, target, source, written)
    else:
        for field in (field for owner in type_.lineage for field in owner.fields):
            own = entity_type(m, field)
            part, other = target.part(field, own), source.part(field, own)
            if not isinstance(own, Class):
                copy_whole(m, part, other, written)
            elif call_operator(m, "=", [part, other], written) is None:
                _assign_object(m, part, other, written)


def _name_of(written: Node) -> str:
    named = written.get("field") or written
    return last_word(named) if named.kind.endswith("identifier") else written.text
