"""Model the methods of numbers, strings, tuples, lists, dicts and sets."""

from __future__ import annotations

import ast
from collections.abc import Callable
from functools import partial

from checker.readers.code.python import mappings
from checker.readers.code.python.comparisons import same_or_equal
from checker.readers.code.python.iteration import collect
from checker.readers.code.python.library.iterables import sort
from checker.readers.code.python.library.jax_numpy import converted
from checker.readers.code.python.library.numeric import NUMPY, bit_length, is_whole
from checker.readers.code.python.library.registry import Library, native, pure
from checker.readers.code.python.machine import Machine
from checker.readers.code.python.numpy_scalars import JAX, giving_scalars
from checker.readers.code.python.operators import combined, in_place, update
from checker.readers.code.python.sequences import (
    append,
    change,
    joined,
    kept,
    positions,
    select,
    sequence_content,
    sliced,
)
from checker.readers.code.python.strings import concretely, with_safe_format
from checker.readers.code.python.subscripts import get_item, set_item
from checker.readers.code.python.values import (
    CONTENT,
    Bound,
    Dict,
    DictView,
    Items,
    List,
    Maker,
    Native,
    PyNumber,
    Set,
    Text,
    scalar,
)
from checker.readers.code.values import NOTHING, UNSET, Opaque, Primitive, Value
from checker.terms.expr import FALSE, Expr, all_of, any_of, negate

NUMBER, STRING, TUPLE, LIST, DICT, SET = Library(), Library(), Library(), Library(), Library(), Library()

_METHODS: dict[type, tuple[Library, type]] = {
    PyNumber: (NUMBER, int),
    Text: (STRING, str),
    Items: (TUPLE, tuple),
    List: (LIST, list),
    Dict: (DICT, dict),
    Set: (SET, set),
}


def method_of(py: Machine, value: Value, name: str) -> Value:
    """The attribute of a built-in value, or `UNSET` if its type has none of that name."""
    if isinstance(value, Native) and value.name in ("dict", "OrderedDict") and name == "fromkeys":
        return native(name, _fromkeys)
    table, kind = _METHODS.get(type(value), (Library(), None))
    if name in table:
        return Bound(table[name], value)
    if kind is dict and name in ("move_to_end", "default_factory"):  # it may be one of `collections`
        return py.unread(value)
    # A number may be NumPy's, and a value of the rule file may stand for an enum's member.
    if kind in (str, tuple, list, dict, set) and not hasattr(kind, name) and not getattr(value, "loose", False):
        return UNSET
    return (
        pure(name)
        if isinstance(value, Primitive) and hasattr(kind, name) and callable(getattr(kind, name))
        else py.unread(value)
    )


NUMBER.add("bit_length")(bit_length)
NUMBER.add("is_integer")(is_whole)
NUMBER.add("item")(lambda py, number: PyNumber(number.expr, number.types, floating=number.floating))


@NUMBER.add("astype")
def _astype(py: Machine, number: Value, kind: Value, /) -> Value:
    if isinstance(number, PyNumber) and Maker.JAX in number.makers:
        name = kind.name.removesuffix("32") if isinstance(kind, Native) and number.makers == JAX else ""
        return converted(name, py, number) if name in ("int", "float") else py.unread_scalar(kind)
    converts = isinstance(kind, Native) and kind.name in ("int", "float", "int64", "float64")
    if not (converts and isinstance(kind, Native)):
        return py.unread_scalar(kind)
    return py.call(giving_scalars(NUMPY["float64" if "float" in kind.name else "int64"]), number)


def _string_method(name: str, py: Machine, *operands: Value) -> Value:
    return concretely(py, getattr(str, name), *operands)


for _name in (
    *("lower", "upper", "casefold", "title", "capitalize", "strip", "lstrip", "rstrip", "removeprefix", "removesuffix"),
    *("startswith", "endswith", "find", "rfind", "index", "count", "isdigit", "isalpha", "isupper", "islower"),
    *("split", "rsplit", "partition", "rpartition", "replace"),
):
    STRING.add(_name)(partial(_string_method, _name))


@STRING.add("join")
def _join(py: Machine, separator: Value, parts: Value, /) -> Value:
    return concretely(py, str.join, separator, collect(py, parts))


@STRING.add("format", spread=False)
def _format(py: Machine, template: Value, /, *values: Value, **named: Value) -> Value:
    def fill(text: str, *all_values: object) -> str:
        return text.format(*all_values[: len(values)], **dict(zip(named, all_values[len(values) :], strict=True)))

    return concretely(py, with_safe_format(fill), template, *values, *named.values())


def _first_match(py: Machine, items: Items, wanted: Value) -> list[Expr]:
    """For each entry, whether it is the first that equals the value. Raises where none does."""
    earlier, firsts = FALSE, []
    for present, item in items.entries:
        hit = py.run.decide(all_of(present, same_or_equal(py, item, wanted)))
        firsts.append(all_of(negate(earlier), hit))
        earlier = any_of(earlier, hit)
    py.throw("ValueError", "looks for a value that is not in the list", negate(earlier))
    return firsts


def _on_items(py: Machine, sequence: Value, action: Callable[[Items], Value]) -> Value:
    return py.with_content(sequence_content(py, sequence) or sequence, action)


@TUPLE.add("index")
@LIST.add("index")
def _index(py: Machine, sequence: Value, wanted: Value, /) -> Value:
    def find(items: Items) -> Value:
        return select(py, list(zip(_first_match(py, items, wanted), map(PyNumber, positions(items)), strict=False)))

    return _on_items(py, sequence, find)


@TUPLE.add("count")
@LIST.add("count")
def _count(py: Machine, sequence: Value, wanted: Value, /) -> Value:
    def count(items: Items) -> Value:
        return PyNumber(positions(kept(py, items, [same_or_equal(py, it, wanted) for it in items.parts()]))[-1])

    return _on_items(py, sequence, count)


LIST.add("append", spread=False)(append)
LIST.add("copy")(lambda py, target: py.new_list(py.run.read(target, CONTENT)))
LIST.add("clear")(lambda py, target: py.run.write(target, CONTENT, Items()))
LIST.add("reverse")(lambda py, target: change(py, target, lambda items: Items(items.entries[::-1])))


@LIST.add("extend", spread=False)
def _extend(py: Machine, target: List, more: Value, /) -> None:
    in_place(py, ast.Add, target, more)


@LIST.add("insert")
def _insert(py: Machine, target: List, index: Value, value: Value, /) -> Value:
    def inserted(items: Items) -> Value:
        head = combined(py, joined, sliced(py, items, NOTHING, index, NOTHING), Items.of([value]))
        return combined(py, joined, head, sliced(py, items, index, NOTHING, NOTHING))

    return change(py, target, inserted, value)


@LIST.add("pop")
def _pop(py: Machine, target: List, index: Value | None = None, /) -> Value:
    item = get_item(py, target, index or scalar(-1))
    set_item(py, target, index or scalar(-1), UNSET)
    return item


@LIST.add("remove")
def _remove(py: Machine, target: List, wanted: Value, /) -> Value:
    return change(py, target, lambda items: kept(py, items, [negate(it) for it in _first_match(py, items, wanted)]))


@LIST.add("sort")
def _sort(py: Machine, target: List, /, *, key: Value = NOTHING, reverse: Value = NOTHING) -> Value:
    return change(py, target, lambda items: sort(py, items, key, reverse))


for _name in ("keys", "values", "items"):
    DICT.add(_name)(partial(lambda shows, py, mapping: DictView(mapping, shows), _name))


@DICT.add("get", spread=False)
def _get(py: Machine, mapping: Dict, key: Value, default: Value = NOTHING, /) -> Value:
    found = py.or_else(mappings.get(py, mapping, key), lambda: default)
    return py.run.each(found, lambda it: py.unread(py.part_of(it), default) if isinstance(it, Opaque) else it)


@DICT.add("setdefault", spread=False)
def _setdefault(py: Machine, mapping: Dict, key: Value, default: Value = NOTHING, /) -> Value:
    mappings.put(py, mapping, key, value := py.call(DICT["get"], mapping, key, default))
    return value


@DICT.add("pop", spread=False)
def _pop_key(py: Machine, mapping: Dict, key: Value, default: Value = UNSET, /) -> Value:
    value = py.or_else(py.call(DICT["get"], mapping, key, default), lambda: py.fail("KeyError", "raises KeyError"))
    mappings.put(py, mapping, key, UNSET)
    return value


@DICT.add("update", spread=False)
def _update(py: Machine, mapping: Dict, source: Value | None = None, /, **named: Value) -> None:
    update(py, mapping, source or Items())
    for name, value in named.items():
        mappings.put(py, mapping, scalar(name), value)


def _fromkeys(py: Machine, keys: Value, value: Value = NOTHING, /) -> Value:
    made = mappings.new_dict(py)
    py.iterate(keys, lambda key: mappings.put(py, made, key, value))
    return made


@DICT.add("copy")
def _copy(py: Machine, mapping: Dict, /) -> Value:
    made = mappings.new_dict(py)
    made.factory = mapping.factory
    update(py, made, mapping)
    return made


@DICT.add("clear")
def _clear(py: Machine, mapping: Dict, /) -> None:
    for slot in list(mapping.keys):
        py.run.write(mapping, slot, mappings.DictKeys() if slot is CONTENT else UNSET)


SetOperation = Callable[[Machine, Items, Items], Value]


def _members(combine: SetOperation, py: Machine, members: Set, other: Value, /) -> Value:
    return combined(py, combine, py.run.read(members, CONTENT), collect(py, other, any_order=True))


def _derived_set(combine: SetOperation, py: Machine, members: Set, other: Value, /) -> Value:
    return mappings.new_set(py, _members(combine, py, members, other))


def _change_set(combine: SetOperation, single: bool, py: Machine, members: Set, other: Value, /) -> None:
    py.run.write(members, CONTENT, _members(combine, py, members, Items.of([other]) if single else other))


for _combine in (mappings.union, mappings.intersection, mappings.difference):
    SET.add(_combine.__name__)(partial(_derived_set, _combine))
SET.add("add")(partial(_change_set, mappings.union, True))
SET.add("discard")(partial(_change_set, mappings.difference, True))
SET.add("update")(partial(_change_set, mappings.union, False))
SET.add("copy")(lambda py, members: mappings.new_set(py, py.run.read(members, CONTENT)))
SET.add_pure("issubset issuperset isdisjoint symmetric_difference")
