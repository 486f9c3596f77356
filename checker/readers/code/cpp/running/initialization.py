"""Give a new variable, parameter or part its first value."""

from __future__ import annotations

from collections import deque
from dataclasses import replace
from functools import reduce

from checker.readers.code.cpp.machine import Machine, unread
from checker.readers.code.cpp.names.lookup import constructors
from checker.readers.code.cpp.numeric import BOOL, INT64, UINT64, Numeric, common_type
from checker.readers.code.cpp.running.access import LENGTH, address, tuple_part
from checker.readers.code.cpp.running.scalars import convert, load
from checker.readers.code.cpp.running.special import acts_when_copied, acts_when_destroyed, classes_inside
from checker.readers.code.cpp.running.unreadable import unreadable_call
from checker.readers.code.cpp.source.syntax import Node
from checker.readers.code.cpp.types import (
    Array,
    Basic,
    Class,
    Compound,
    Map,
    PointerTo,
    ReferenceTo,
    Tuple,
    Type,
    UnknownType,
    arithmetic,
    decayed,
    derives_from,
    held_by_optional,
)
from checker.readers.code.cpp.values import (
    BLANK,
    EMPTY,
    NO_VALUE,
    ZERO,
    Closure,
    Initializer,
    Item,
    Lost,
    MapContent,
    Num,
    Overloads,
    Picked,
    Place,
    Pointer,
    Standard,
    Text,
    is_loose,
    is_sketch,
    type_of,
)
from checker.readers.code.values import Choice, Opaque, Primitive, Value, options
from checker.terms.expr import literal, named
from checker.terms.location import Location

MAX_ELEMENTS = 4_096
ELEMENT_STEPS = 5
FEW_ELEMENTS = 16  # Each of so few has a cell of its own, so that a loop can add to it in closed form.


def bind(
    m: Machine,
    type_: Type,
    start: Value | None,
    site: Node,
    name: str = "",
    const: bool = False,
    destructor_handled: bool = False,
) -> Value:
    """What the variable's name stands for: its place, or for a constant number the number itself."""
    if start is not None:
        type_, start = _deduced(m, type_, start, site)
    if isinstance(type_, ReferenceTo) and start is not None:
        target = type_
        start = _place_for(target, start, site) if isinstance(start, Picked) else start
        return m.run.each(start, lambda option: _reference(m, target, option, site))
    if const and arithmetic(type_) and start is not None and not is_sketch(start):
        return with_name(m, convert(m, start, type_, site), name, site.at)
    place = m.memory.new(type_, destructor_handled=destructor_handled)
    initialize(m, place, start, site, name)
    return replace(place, const=True) if const else place


def _place_for(reference: ReferenceTo, number: Picked, site: Node) -> Value:
    may_write = not (reference.const or reference.to_temporary)
    if number.type == reference.target:
        return number.place if may_write or not isinstance(number.place, Opaque) else number
    why = unread(site, "binds a reference to a given value whose type is not stated")
    return Lost(replace(why, given=""), (number.place,), True, reference.target) if may_write else number


def temporary(m: Machine, type_: Type, start: Value | None, site: Node) -> Value:
    """The value of `T(...)`, of a cast, or of a function that returns that type."""
    if start is not None:
        type_, start = _deduced(m, type_, start, site)
    if isinstance(type_, ReferenceTo):
        return bind(m, type_, start, site)
    place = m.memory.new(type_, temporary=True)
    start = _as_written(m, start, type_) or start
    if start is not None and not isinstance(start, Initializer) and not isinstance(type_, Compound | Map):
        return convert(m, start, type_, site)
    initialize(m, place, start, site)
    return load(m, place, site)


def with_name(m: Machine, value: Value, name: str, at: Location) -> Value:
    def mark(option: Value) -> Value:
        if isinstance(option, Num):
            return Num(named(name, option.expr, at), option.type, is_pattern=option.is_pattern)
        return option.with_expr(named(name, option.expr, at)) if isinstance(option, Primitive) else option

    return m.run.each(value, mark) if name else value


def _deduced(m: Machine, type_: Type, start: Value, site: Node) -> tuple[Type, Value]:
    """The type with `auto` and a missing length filled in."""
    inner = type_.target if isinstance(type_, ReferenceTo | PointerTo) else type_
    if isinstance(type_, Array) and type_.length is None and type_.template != "vector":
        is_plain = isinstance(start, Initializer) and all(item.designator is None for item in start.items)
        if is_plain and isinstance(start, Initializer) and not start.is_sketch:
            is_flat = isinstance(type_.element, Compound) and not all(map(_is_whole, start.values))
            element = (
                decayed(type_of(start.values[0])) if type_.element is Basic.AUTO and start.items else type_.element
            )
            return Array(element, None if is_flat else len(start.items), type_.template), start
    if inner is not Basic.AUTO:
        return type_, start
    if isinstance(start, Initializer) and len(start.items) == 1 and not start.is_sketch:
        start = start.values[0]
    actual = type_of(start)
    if isinstance(type_, ReferenceTo):
        return replace(type_, target=actual), start
    if type_ is Basic.AUTO and any(_is_a_bit(option) for _, option in options(start)):
        return ReferenceTo(actual), start
    actual = decayed(actual)
    if isinstance(actual, PointerTo) and isinstance(start, Place) and isinstance(start.type, Array):
        actual = replace(actual, const=start.const)
    if isinstance(actual, PointerTo) and isinstance(type_, PointerTo) and type_.const:
        actual = replace(actual, const=True)
    return actual, start


def _is_a_bit(value: Value) -> bool:
    """An element of a `std::vector<bool>` is a proxy, which `auto` keeps."""
    array = value.array if isinstance(value, Place) and not value.const else None
    return array is not None and array.type == Array(BOOL, None, "vector")


def _is_whole(value: Value) -> bool:
    return isinstance(value, Initializer) or isinstance(type_of(value), Compound)


def _reference(m: Machine, type_: ReferenceTo, start: Value, site: Node) -> Value:
    target = type_.target
    if isinstance(start, Initializer) and len(start.items) == 1 and not start.is_sketch:
        only = start.values[0]
        if not start.is_braced or derives_from(type_of(only), target):
            return m.run.each(only, lambda option: _reference(m, type_, option, site))
    if isinstance(start, Place) and (derives_from(start.type, target) or _is_same_unknown(start, type_)):
        own = target if isinstance(start.type, Class) and isinstance(target, Class) else start.type
        return replace(start, type=own, const=start.const or type_.const, temporary=False, unsequenced=None)
    if isinstance(start, Opaque):
        return Lost(start.why, start.reaches, start.havocked, target)
    if isinstance(start, Place) and isinstance(start.type, UnknownType) and not type_.const:
        if m.symbols and (whole := m.symbols.object_of(start, site) if isinstance(target, Compound) else None):
            return replace(whole, type=target)
        return Lost(unread(site, "names something whose type is not known"), (start,), type=target)
    fresh = bind(m, target, start, site, const=type_.const)
    return replace(fresh, whole=None) if isinstance(fresh, Place) and is_sketch(start) else fresh


def _is_same_unknown(start: Place, type_: ReferenceTo) -> bool:
    """A reference that is not const binds only to its own type, whatever that is called."""
    is_object = isinstance(start.type, Compound | UnknownType)
    return isinstance(type_.target, UnknownType) and (is_object or not (type_.const or type_.to_temporary))


def initialize(m: Machine, place: Place, start: Value | None, site: Node, name: str = "") -> None:
    """Give a place its first value. With no `start` it is default-initialized, so a number has no value."""
    type_ = place.type
    m.given.copied(place, start, site)
    start = _as_written(m, start, type_) or start
    if isinstance(start, Place) and start.unsequenced:
        start = Lost(start.unsequenced, (replace(start, unsequenced=None),), True, start.type)
    elif isinstance(start, Place):
        m.memory.copy_stand_ins(place, start)
    if m.symbols and start and isinstance(type_, Compound) and m.symbols.started(place, start, site):
        return
    if isinstance(start, Choice) and isinstance(type_, Compound):
        m.run.each(start, lambda option: initialize(m, place, option, site, name))
    elif isinstance(start, Opaque) and isinstance(type_, Compound):
        m.memory.fill(place, Opaque(start.why, start.reaches, start.havocked))
    elif isinstance(start, Initializer) and start.is_sketch:
        _sketch(m, place, start, site)
    elif isinstance(type_, Class):
        m.construct(place, start, site)
    elif isinstance(type_, Array | Tuple):
        _sequence(m, place, start, site, name)
        if isinstance(type_, Tuple) or type_.template == "vector" or not place.storage.destructor_handled:
            abandon(m, place, site)
    elif start is None:
        if m.symbols and type_ is Basic.STRING:
            m.memory.write(place, Text(literal(""), type_))
        elif m.symbols and held_by_optional(type_):
            m.memory.write(place, NO_VALUE)
    elif isinstance(type_, ReferenceTo):
        m.memory.write(place, address(m, bind(m, type_, start, site)))
    elif isinstance(type_, PointerTo) and isinstance(start, Initializer) and _is_pointed_to(start):
        array = temporary(m, Array(type_.target, None), start, site)
        m.memory.write(place, convert(m, array, type_, site))
    elif isinstance(type_, Map) and isinstance(start, Initializer):
        m.memory.write(place, _table(m, type_, start, site))
    elif isinstance(type_, UnknownType) and isinstance(start, Initializer) and _takes_a_constructor(m, type_, start):
        # In a review, two objects are the same only if their lists have the same form.
        form = [Standard(f"{start.is_braced} {[it.designator for it in start.items]}")] if m.symbols else []
        m.memory.fill(place, unreadable_call(m, site, [*start.values, *form], type_))
    else:
        m.memory.write(place, with_name(m, _copied(m, start, type_, site), name, site.at))


def _takes_a_constructor(m: Machine, type_: UnknownType, start: Initializer) -> bool:
    """A review knows what an optional makes of one value."""
    return len(start.items) > (1 if m.symbols and held_by_optional(type_) else 0)


def _is_pointed_to(items: Initializer) -> bool:
    """Whether a list stands for an array. One value in braces is else the pointer itself."""
    return len(items.items) > 1 or (items.is_braced and any(map(is_loose, items.values)))


def _as_written(m: Machine, start: Value | None, type_: Type) -> Initializer | None:
    """A given object or list of no known type takes the first type that it is stored in."""
    if not isinstance(start, Place) or isinstance(type_, UnknownType | ReferenceTo):
        return None
    held = m.memory.content(start) if isinstance(start.type, UnknownType) and not start.storage.literal else start
    if not isinstance(held, Place) or held.path or held.type == type_ or held.storage.unsteady:
        return None
    return held.storage.literal


def _copied(m: Machine, start: Value, type_: Type, site: Node) -> Value:
    value = convert(m, start, type_, site)
    if isinstance(value, Closure) and value.is_mutable and isinstance(start, Place):
        return Lost(unread(site, "is a copy of a lambda that has a state"), (value,))
    return value


def _sketch(m: Machine, place: Place, sketch: Initializer, site: Node) -> None:
    """`_` and `obj(...)`: storage with no known content, but for the fields that are named."""
    type_ = place.type
    if isinstance(type_, PointerTo | ReferenceTo):
        array = m.memory.new(Array(type_.target, None))
        target = replace(array.part(0, type_.target), whole=None)
        if sketch.items:
            _sketch(m, target, sketch, site)
        pointer = PointerTo(type_.target, type_.const)
        is_object = isinstance(type_.target, Class | UnknownType)
        m.memory.write(place, Pointer(pointer, target) if is_object else Pointer(pointer, array, literal(0)))
        return
    if isinstance(type_, Map) and type_.value and sketch.items:
        rows = (Initializer((Item(Text(literal(str(word)))), Item(value))) for value, word in sketch.items)
        m.memory.write(place, _table(m, type_, Initializer(tuple(map(Item, rows))), site))
        return
    for value, word in sketch.items:
        field = m.field_named(type_, str(word))
        if field is None:
            own = own_type(value)
            place.storage.extras[(*place.path, word)] = own
            initialize(m, place.part(word, own), value, site)
        else:
            initialize(m, place.part(*field), value, field[0].declared.name or site)


def own_type(value: Value) -> Type:
    """The type for a value of the rule file, where no file declares one."""
    if is_sketch(value):
        return UnknownType("obj")
    if not isinstance(value, Initializer):
        return decayed(type_of(value))
    types = list(dict.fromkeys(map(own_type, value.values))) or [INT64]
    numbers = [it for it in types if isinstance(it, Numeric)]
    if numbers != types and types[1:]:
        return Tuple(tuple(map(own_type, value.values)))
    return Array(reduce(common_type, numbers) if numbers else types[0], len(value.items), "array")


def _sequence(m: Machine, place: Place, start: Value | None, site: Node, name: str) -> None:
    type_ = place.type
    assert isinstance(type_, Array | Tuple)
    if isinstance(start, Initializer) and len(start.items) == 1 and _is_copy(start.values[0], type_, start.is_braced):
        return initialize(m, place, start.values[0], site, name)
    if isinstance(start, Place) and isinstance(start.type, Tuple) and isinstance(type_, Tuple):
        parts = [tuple_part(m, start, number, site) for number in range(len(start.type.parts))]
        start = Initializer(tuple(map(Item, parts)))
    if isinstance(start, Place) and derives_from(start.type, type_):
        return copy_whole(m, place, start, site)
    is_vector = isinstance(type_, Array) and type_.template == "vector"
    if is_vector and isinstance(start, Initializer) and not start.is_braced and start.items:
        return _sized_vector(m, place, start.values, site)
    if start is None and not is_vector and isinstance(type_, Array) and not isinstance(type_.element, Compound):
        return None
    items = deque(start.items if isinstance(start, Initializer) else ())
    if start is None or isinstance(start, Initializer):
        take_items(m, place, items, site, name, zeroes=start is not None)
    if items or not (start is None or isinstance(start, Initializer)):
        m.memory.fill(place, Opaque(unread(site, "starts as something that cannot be read"), (start or EMPTY,)))
    return None


def copy_whole(m: Machine, target: Place, source: Place, site: Node) -> None:
    """Copy all at once, which is not followed if a class inside has its own way to copy."""
    if acts_when_copied(m, target.type):
        why = unread(site, "copies objects whose class has its own way to copy")
        m.memory.havoc([source, Overloads(())], why)
        m.memory.fill(target, Opaque(why, (source,), havocked=True))
    else:
        m.memory.copy(target, source)


def abandon(m: Machine, place: Value, site: Node) -> None:
    """Havoc what an object's destructor could change, where that destructor is not run."""
    if (
        isinstance(place, Place)
        and not m.context.typing
        and not m.is_in_rule_file(site)
        and acts_when_destroyed(m, place.type)
    ):
        why = unread(site, "makes an object whose destructor is not followed")
        m.memory.unsettle([replace(place, const=True), Overloads(())], why)


def _is_copy(only: Value, type_: Array | Tuple, is_braced: bool) -> bool:
    if isinstance(only, Initializer):
        # `std::array<int, 2> a = {{1, 2}}` spells out the braces of the array inside.
        if not isinstance(type_, Array) or type_.template != "array":
            return not is_braced
        return not is_braced or not isinstance(type_.element, Compound) or all(map(_is_whole, only.values))
    return derives_from(type_of(only), type_) or (not is_braced and isinstance(type_of(only), Tuple))


def take_items(m: Machine, place: Place, items: deque[Item], site: Node, name: str, zeroes: bool = True) -> None:
    """Fill an array or a tuple from the front of a list."""
    type_ = place.type
    if isinstance(type_, Tuple):
        for number, part in enumerate(type_.parts):
            take_part(m, place.part(number, part), items, site, name)
        return
    assert isinstance(type_, Array)
    m.memory.fill(place, ZERO if zeroes else BLANK)
    index, filled = 0, set()
    while items and not isinstance(items[0].designator, str):
        index = index if items[0].designator is None else items[0].designator
        if type_.length is not None and index >= type_.length:
            break
        filled.add(index)
        take_part(m, place.part(index, type_.element), items, site, name)
        index += 1
    if type_.template == "vector":
        m.memory.write(place.part(LENGTH, UINT64), Num(literal(index, site.at), UINT64))
    elif isinstance(type_.element, Compound) and (type_.length or 0) > MAX_ELEMENTS:
        m.memory.fill(place, Opaque(unread(site, f"has more than {MAX_ELEMENTS:,} elements")))
    elif isinstance(type_.element, Compound) or (zeroes and (type_.length or 0) <= FEW_ELEMENTS):
        for rest in sorted(set(range(type_.length or 0)) - filled):
            m.run.step(ELEMENT_STEPS)
            initialize(m, place.part(rest, type_.element), EMPTY if zeroes else None, site)


def take_part(m: Machine, part: Place, items: deque[Item], site: Node, name: str) -> None:
    """One item makes the part, or several do where its own braces are left out."""
    if not items:
        return initialize(m, part, EMPTY, site, name)
    value = items.popleft().value
    is_flat = not _is_whole(value) and not isinstance(value, Text | Opaque)
    if is_flat and m.is_aggregate(part.type):
        items.appendleft(Item(value))
        return (
            m.take_fields(part, items, site) if isinstance(part.type, Class) else take_items(m, part, items, site, name)
        )
    return initialize(m, part, value, site, name)


def _sized_vector(m: Machine, place: Place, arguments: list[Value], site: Node) -> None:
    assert isinstance(place.type, Array)
    element = place.type.element
    if len(arguments) > 2 or isinstance(element, Compound) or not arithmetic(type_of(arguments[0])):
        code = [Overloads(())] if any(constructors(m, it) for it in classes_inside(m, element)) else []
        return m.memory.fill(place, unreadable_call(m, site, [*arguments, *code]))
    m.memory.fill(place, convert(m, arguments[1], element, site) if arguments[1:] else ZERO)
    return m.memory.write(place.part(LENGTH, UINT64), convert(m, arguments[0], UINT64, site))


def _table(m: Machine, type_: Map, start: Initializer, site: Node) -> Value:
    rows = []
    for value in start.values:
        row = m.memory.new(type_.row)
        initialize(m, row, value, site)
        row.storage.is_shared = True
        rows.append((load(m, row.part(0, type_.key) if type_.value else row, site), replace(row, const=True)))
    return MapContent(type_, tuple(rows))
