"""Read, write and delete items and slices (`x[i]`)."""

from __future__ import annotations

import operator
from dataclasses import dataclass

from checker.readers.code.python import mappings
from checker.readers.code.python.iteration import collect
from checker.readers.code.python.lookup import call_special, special
from checker.readers.code.python.machine import Machine, keep
from checker.readers.code.python.operators import combined
from checker.readers.code.python.sequences import (
    as_index,
    change,
    from_start,
    item_at,
    joined,
    kept,
    matches,
    sequence_content,
    sliced,
    with_item,
)
from checker.readers.code.python.strings import concretely
from checker.readers.code.python.tallies import LAST, equal_items, tallied, tallied_length
from checker.readers.code.python.type_errors import refuse_number, refuse_types
from checker.readers.code.python.values import (
    Class,
    Dict,
    Items,
    List,
    Native,
    Range,
    Set,
    Text,
    constant,
    scalar,
    text_of,
    unboxed,
)
from checker.readers.code.values import NOTHING, UNSET, Opaque, Value
from checker.terms.expr import negate


@dataclass(frozen=True, eq=False)
class Slice(Value):
    bounds: tuple[Value, Value, Value]


def get_item(py: Machine, container: Value, index: Value) -> Value:
    return py.each_of([container, index], lambda whole, key: _get(py, whole, key))


def _get(py: Machine, container: Value, index: Value) -> Value:
    if (answer := call_special(py, container, "__getitem__", index)) is not UNSET:
        return answer
    match unboxed(container):
        case Opaque() as whole:
            return py.part_of(whole)
        case Dict() as mapping:
            return py.or_else(mappings.get(py, mapping, index), lambda: _absent(py, mapping, index))
        case Class(members=dict(members)):
            by_name = mappings.new_dict(py, ((scalar(name), member) for name, member in members.items()))
            return get_item(py, by_name, index)
        case Class() | Native():
            return container  # a generic type
        case Text() as text if isinstance(index, Slice):
            return concretely(py, lambda whole, *bounds: whole[slice(*bounds)], text, *index.bounds)
        case Text() as text:
            return concretely(py, str.__getitem__, text, index)
        case Range():
            return get_item(py, collect(py, container), index) if not isinstance(index, Slice) else py.unread()
    if container is NOTHING:
        py.fail("TypeError", "takes an item of None")
    if (content := sequence_content(py, container)) is None:
        refuse_number(py, operator.itemgetter(0), container)
        if isinstance(container, Set):
            refuse_types(py, operator.itemgetter(0), container)
        return py.unread(container)
    if isinstance(index, Slice):
        part = py.with_content(content, lambda items: _slice(py, items, index))
        return py.new_list(part) if isinstance(container, List) else part
    place = as_index(py, index)
    if place and (count := tallied_length(py, container)):
        if last := tallied(py, container, LAST) if constant(place) == -1 else None:
            return py.or_else(last, lambda: py.fail("IndexError", "indexes past the end"))
        if equal := equal_items(py, container):
            from_start(py, place, count)
            return equal.item
    return py.with_content(content, lambda items: item_at(py, items, place) if place else py.unread(index, items))


def _slice(py: Machine, items: Items, window: Slice) -> Value:
    return py.each_of(window.bounds, lambda lower, upper, step: sliced(py, items, lower, upper, step))


def _absent(py: Machine, mapping: Dict, key: Value) -> Value:
    if mapping.factory is not NOTHING:
        mappings.put(py, mapping, key, made := py.call(mapping.factory))
        return made
    if (text := text_of(key)) is None:
        py.fail("KeyError", "raises KeyError")
    return py.missing("KeyError", "the dict", text, mapping.keys)


def set_item(py: Machine, container: Value, index: Value, value: Value) -> None:
    """Assign `container[index]`. Setting `UNSET` deletes the item."""
    py.each_of([container, index], lambda whole, key: _set(py, whole, key, value))


def _set(py: Machine, container: Value, index: Value, value: Value) -> None:
    method = special(py, container, "__delitem__" if value is UNSET else "__setitem__")
    if method is not UNSET:
        py.call(method, index, *([] if value is UNSET else [value]))
    elif isinstance(container, Dict):
        if value is UNSET:
            py.throw("KeyError", "raises KeyError", negate(mappings.has(py, container, index)))
        mappings.put(py, container, index, value)
    elif isinstance(container, List):
        change(py, container, lambda items: _edited(py, items, index, value), value)
    elif container is NOTHING or isinstance(container, (Items, Text)):
        py.fail("TypeError", "assigns to an item of something that cannot change")
    else:
        write_through(py, container, value)


def _edited(py: Machine, items: Items, index: Value, value: Value) -> Value:
    if isinstance(index, Slice) and index.bounds == (NOTHING, NOTHING, NOTHING):
        return Items() if value is UNSET else combined(py, joined, Items(), collect(py, value))
    if (place := as_index(py, index)) is None:
        return py.unread(index, items, value)
    if value is UNSET:
        return kept(py, items, [negate(hit) for hit in matches(py, items, place)])
    return with_item(py, items, place, value)


def write_through(py: Machine, container: Value, value: Value) -> None:
    """Assign into an unread container, which may be an alias of a known one, and which keeps the value."""
    why = py.blame(container) if isinstance(container, Opaque) else py.why()
    py.escape([container], why)
    keep(container, [value])
    py.may_raise(why)
