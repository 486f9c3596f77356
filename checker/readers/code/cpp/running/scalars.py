"""Read what a place holds, and convert it to a number, a string or a pointer."""

from __future__ import annotations

from dataclasses import replace

from checker.design.claims import Unread
from checker.readers.code.cpp.machine import Machine, quoted, unread
from checker.readers.code.cpp.numeric import BOOL, DOUBLE, INT64, Numeric
from checker.readers.code.cpp.running.arithmetic import as_type
from checker.readers.code.cpp.source.syntax import Node
from checker.readers.code.cpp.source.tokens import InStub
from checker.readers.code.cpp.types import (
    TEXTS,
    UNTYPED,
    Array,
    Basic,
    Class,
    Compound,
    Enumeration,
    PointerTo,
    Type,
    UnknownType,
    Wrapper,
    arithmetic,
    derives_from,
)
from checker.readers.code.cpp.values import (
    BLANK,
    ZERO,
    Closure,
    Initializer,
    Lost,
    MapContent,
    Num,
    Overloads,
    Place,
    Pointer,
    Standard,
    Text,
    Wrapped,
)
from checker.readers.code.values import NOTHING, UNBOUND, UNSET, Opaque, Primitive, Value
from checker.terms.domain import Number
from checker.terms.expr import FALSE, TRUE, Expr, Op, Width, apply, ite, literal, negate
from checker.terms.facts import Sort, bounds, constant_value, is_integer, sort_of
from checker.terms.location import Location
from checker.terms.walk import unwrapped

MAX_NAMED_MEMBERS = 64
UNTYPED_STORAGE = ("stand_in", "Untyped")  # the class with which a stub holds an object of whatever type is asked for

_FITS_EVERY_TYPE = Width(7, signed=False)


def loose(expr: Expr | Opaque) -> Value:
    """A value of the rule file, as an `int64_t`, a `double`, a `bool` or a string."""
    if isinstance(expr, Opaque):
        return expr
    if sort_of(expr) is Sort.TEXT:
        return Text(expr)
    type_ = BOOL if sort_of(expr) is Sort.BOOL else INT64 if is_integer(expr) else DOUBLE
    return Num(expr, type_, is_loose=True)


def fixed_value(value: object) -> Number | None:
    known = constant_value(value.expr) if isinstance(value, Num) else None
    return None if isinstance(known, str) else int(known) if isinstance(known, bool) else known


def load(m: Machine, value: Value, site: Node) -> Value:
    """The value of an operand. An object or an array stays a `Place`."""
    return value if isinstance(value, Primitive) else m.run.each(value, lambda option: _load(m, option, site))


def _load(m: Machine, value: Value, site: Node) -> Value:
    if isinstance(value, Lost) and arithmetic(value.type):
        return m.unknown(value.type, value.why)
    if value is UNSET:
        return _unassigned(m, Opaque(unread(site, "has no value here")), is_local=True)
    if not isinstance(value, Place) or isinstance(value.type, Compound):
        return value
    if m.symbols and not value.unsequenced and (symbol := m.symbols.loaded(value, site)):
        return symbol
    if value.unsequenced:
        return m.unknown(value.type, value.unsequenced, [replace(value, unsequenced=None)], havocked=True)
    if isinstance(value.type, UnknownType) and (
        (value.storage.literal and not value.path) or any(path[:-1] == value.path for path in value.storage.extras)
    ):
        return value
    origin, is_given = value.origin or site, value.path in value.storage.given
    held = m.memory.read_given(value, origin.at, m.context.typing) if is_given else m.memory.content(value)
    return m.run.each(held, lambda content: _with_stand_ins(m, typed_content(m, content, value, origin), value))


def _with_stand_ins(m: Machine, loaded: Value, place: Place) -> Value:
    """An unread pointer still leads to the storage that `given` has put behind it."""
    behind = m.memory.stand_ins_in(place) if isinstance(loaded, Opaque) else []
    return replace(loaded, reaches=(*loaded.reaches, *behind)) if isinstance(loaded, Opaque) and behind else loaded


def typed_content(m: Machine, content: Value, place: Place, origin: Node) -> Value:
    if content is BLANK:
        is_local = not place.path and origin.text in m.watch.cells.keys
        why = m.given.mend_for(origin, unread(origin, "has no known value"))
        return _unassigned(m, m.unknown(place.type, why), is_local=is_local)
    if content is ZERO:
        return zero(m, place.type, origin)
    if isinstance(content, Opaque) and isinstance(content.why.at, InStub) and not content.havocked:
        return m.unknown(place.type, unread(origin, "has no known value"), content.reaches)
    if isinstance(content, Opaque):
        is_part = not content.havocked and not isinstance(content, Lost)
        why = replace(content.why, given=origin.written) if is_part and content.why.given else content.why
        return m.unknown(place.type, why, content.reaches, content.havocked)
    return content


def _unassigned(m: Machine, otherwise: Value, *, is_local: bool) -> Value:
    if m.context.unassigned and not m.context.typing:
        m.run.leave(m.context.unassigned, UNBOUND if is_local else UNSET)
    return otherwise


def zero(m: Machine, type_: Type, site: Node) -> Value:
    if isinstance(type_, Numeric):
        return Num(FALSE if type_ == BOOL else literal(0, site.at), type_)
    if isinstance(type_, Enumeration):
        return _member(Num(literal(0, site.at), type_), type_)
    if isinstance(type_, PointerTo):
        return Pointer(type_, is_null=TRUE)
    if m.symbols and isinstance(type_, UnknownType) and not m.context.typing:
        return m.symbols.empty(type_, site)
    return m.unknown(type_, unread(site, "has no known value"))


def condition(m: Machine, value: Value, site: Node) -> Expr:
    result = convert(m, value, BOOL, site)
    assert isinstance(result, Num)
    return result.expr


def convert(m: Machine, value: Value, target: Type, site: Node, at: Location | None = None) -> Value:
    """For a `Numeric` or an `Enumeration` the result is always a `Num`."""
    if m.symbols and target == BOOL and (is_set := m.symbols.optional(value, "has_value", [], site)):
        return is_set
    return m.run.each(load(m, value, site), lambda option: _convert(m, option, target, site, at or site.at))


def _convert(m: Machine, value: Value, target: Type, site: Node, at: Location) -> Value:
    if target is Basic.VOID:
        return NOTHING
    if isinstance(value, Initializer) and not value.is_sketch and len(value.items) < 2:
        return convert(m, value.values[0], target, site, at) if value.items else zero(m, target, site)
    if m.symbols and (symbol := m.symbols.converted(value, target, site)):
        return symbol
    if isinstance(value, Opaque):
        return m.unknown(target, value.why, value.reaches, value.havocked)
    if isinstance(value, Place) and isinstance(value.type, Class) and not isinstance(target, UnknownType):
        result = m.conversion_of(value, target, site)
        return convert(m, result, target, site, at) if result else m.unknown(target, _why_not(target, site), [value])
    if isinstance(value, Place) and isinstance(value.type, Array) and not value.type.template:
        value = Pointer(PointerTo(value.type.element, value.const), value, literal(0))
    result = _converted(m, value, target, at)
    return result or m.unknown(target, _why_not(target, site), [value, *_enclosing(value, target)])


def _enclosing(value: Value, target: Type) -> list[Value]:
    """A pointer to a first field may be cast to the struct around it."""
    if (
        isinstance(value, Pointer)
        and value.target
        and isinstance(target, PointerTo)
        and isinstance(target.target, Class)
    ):
        return [replace(value.target, path=(), type=UNTYPED, const=target.const)]
    return []


def _why_not(target: Type, site: Node) -> Unread:
    if not isinstance(target, UnknownType):
        return unread(site, "is converted in a way that cannot be read")
    if target.why and target.why.given != target.name:
        return target.why
    reason = f"the type of {quoted(site)}, `{target.name}`, is not defined in any file that was found"
    return Unread(site.at, reason, site.text)


def _converted(m: Machine, value: Value, target: Type, at: Location) -> Value | None:
    if isinstance(target, UnknownType):
        return _to_unknown_type(value, target)
    if isinstance(value, Place) and is_given_object(value) and target == BOOL:
        return Num(TRUE, BOOL)
    if isinstance(value, Num):
        return _from_number(m, value, target, at)
    if isinstance(value, Pointer):
        m.memory.escaped += [value] if arithmetic(target) and target != BOOL else []
        return Num(negate(value.is_null), BOOL) if target == BOOL else _from_pointer(value, target)
    if isinstance(value, Text) and isinstance(target, Enumeration):
        return _member_named(m, value.expr, target, at)
    if isinstance(value, Closure | Overloads | Standard | Wrapped) and isinstance(target, Wrapper):
        return None if isinstance(value, Closure) and value.is_mutable else Wrapped(target, value)
    if isinstance(value, Closure | Overloads | Standard | Wrapped):
        return value if target is Basic.CALLABLE else Num(TRUE, BOOL) if target == BOOL else None
    if isinstance(value, Text):
        is_tested = target == BOOL and value.type is Basic.TEXT
        return Text(value.expr, target) if target in TEXTS else Num(TRUE, BOOL) if is_tested else None
    return value if isinstance(value, MapContent) and value.type == target else None


def is_given_object(place: Place) -> bool:
    """Whether it is an `obj(...)` of no known type. That may stand for a pointer, which is then not null."""
    return isinstance(place.type, UnknownType) and place.storage.literal is not None


def _to_unknown_type(value: Value, target: UnknownType) -> Value | None:
    """Only a code from the rule file is taken to survive: a status or a data type, which any type can hold."""
    if isinstance(value, Text) or (
        isinstance(value, Place) and (isinstance(value.type, UnknownType) or value.storage.literal)
    ):
        return value
    if not isinstance(value, Num):
        return None
    is_code = value.is_loose or isinstance(value.type, UnknownType)
    is_small = is_code and is_integer(value.expr) and bounds(value.expr).low >= 0
    if value.type == target or (is_small and bounds(value.expr).high <= _FITS_EVERY_TYPE.high):
        return Num(value.expr, target)
    return None


def _from_number(m: Machine, number: Num, target: Type, at: Location) -> Value | None:
    if number.type == target and not number.is_loose:
        return number
    if isinstance(target, Numeric):
        return Num(as_type(m, number, target, at), target, is_pattern=number.is_pattern)
    if isinstance(target, Enumeration):
        return _member(Num(as_type(m, number, target.underlying, at), target), target)
    return Pointer(target, is_null=TRUE) if isinstance(target, PointerTo) and fixed_value(number) == 0 else None


def _member(number: Num, enumeration: Enumeration) -> Num:
    """The number, as the member that has it, so that it equals the member's name too."""
    result = number.expr
    members = [it.expr for it in enumeration.bound.values() if unwrapped(it.expr).op is Op.ENUM]
    for member in reversed(members) if len(members) <= MAX_NAMED_MEMBERS else ():
        test = apply(Op.EQ, number.expr, member.args[0])
        known = constant_value(test)
        result = ite(test if known is None else literal(known), member, result)
    return Num(result, enumeration)


def _member_named(m: Machine, name: Expr, enumeration: Enumeration, at: Location) -> Value:
    """A string of the rule file stands for the member that it spells."""
    spelled = _strings_in(name)
    members = {word: it for word, it in enumeration.bound.items() if spelled is None or word in spelled}
    cases = [(apply(Op.EQ, name, word), lambda member=member: member) for word, member in members.items()]
    if spelled is not None and spelled <= members.keys():
        return m.run.first(cases)
    missing = Unread(at, f"a string is given that spells no member of `{enumeration.name}`")
    return m.run.first([*cases, (TRUE, lambda: m.unknown(enumeration, missing))])


def _strings_in(text: Expr) -> set[object] | None:
    """All that the string may be, if that is plain to see."""
    text = unwrapped(text)
    if text.op is Op.ITE:
        one, other = map(_strings_in, text.args[1:])
        return one and other and one | other
    return {text.data} if text.op is Op.LITERAL else set(text.data.domain.values) if text.op is Op.INPUT else None


def _from_pointer(pointer: Pointer, target: Type) -> Pointer | None:
    if not isinstance(target, PointerTo):
        return None
    place = pointer.target
    if place is None or target.target is Basic.VOID:
        return replace(pointer, type=target)
    actual = place.type.element if pointer.offset is not None and isinstance(place.type, Array) else place.type
    if actual == target.target:
        return replace(pointer, type=target)
    if isinstance(actual, Class) and actual.path == UNTYPED_STORAGE:
        storage = place if pointer.offset is None else _only_element(place, pointer.offset, actual)
        return Pointer(target, storage.part(target.target, target.target), None, pointer.is_null) if storage else None
    if isinstance(target.target, Class) and derives_from(place.whole or actual, target.target):
        element = place if pointer.offset is None else _only_element(place, pointer.offset, actual)
        return Pointer(target, replace(element, type=target.target), None, pointer.is_null) if element else None
    return None


def _only_element(array: Place, offset: Expr, element: Type) -> Place | None:
    index = constant_value(offset)
    return array.part(index, element) if isinstance(index, int) else None
