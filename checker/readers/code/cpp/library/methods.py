"""Model the methods of the standard containers and strings. A call for which a model gives None is unreadable."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import partial

from checker.readers.code.cpp.machine import Machine, quoted, unread
from checker.readers.code.cpp.numeric import BOOL, INT64, UINT64
from checker.readers.code.cpp.running.access import LENGTH, element, length_of, part_of_unread
from checker.readers.code.cpp.running.initialization import initialize
from checker.readers.code.cpp.running.scalars import condition, convert, load
from checker.readers.code.cpp.source.syntax import Node
from checker.readers.code.cpp.types import TEXTS, UNTYPED, Array, Compound, Map, PointerTo, arithmetic
from checker.readers.code.cpp.values import BLANK, Initializer, Lost, MapContent, Num, Place, Pointer, Text, type_of
from checker.readers.code.values import NOTHING, Opaque, Value
from checker.terms.expr import TRUE, Expr, Op, any_of, apply, ite, literal

_ONLY_LOOK = ("size", "length", "empty", "c_str", "count", "contains", "find", "end", "cend", "at")
_COUNTING = {"size": UINT64, "length": UINT64, "count": UINT64, "empty": BOOL, "contains": BOOL}


def call_standard_method(m: Machine, owner: Value, name: str, arguments: Sequence[Value], site: Node) -> Value | None:
    type_ = type_of(owner)
    if isinstance(owner, Place) and isinstance(type_, Array):
        return _on_array(m, owner, type_, name, arguments, site)
    if not isinstance(type_, Array | Map) and type_ not in TEXTS:
        return None
    value = load(m, owner, site)
    if isinstance(value, MapContent):
        if isinstance(owner, Place) and not owner.const:
            value = MapContent(value.type, tuple((key, replace(row, const=False)) for key, row in value.rows))
        return _on_table(m, value, name, arguments, site)
    if isinstance(value, Text) and name in ("c_str", "empty"):
        return Text(value.expr) if name == "c_str" else Num(apply(Op.EQ, value.expr, "", at=site.at), BOOL)
    if name not in _ONLY_LOOK:
        return None
    if m.symbols and not m.context.typing and isinstance(owner, Place):
        if name != "at" or type_ in TEXTS:
            return m.symbols.pure(name, [owner, *arguments], _COUNTING.get(name, UNTYPED), site)
        if name == "at" and len(arguments) == 1 and (row := _symbolic_row(m, owner, arguments[0], site)):
            return row
    result = type_.element if isinstance(type_, Array) and name == "at" else UINT64 if name == "size" else UNTYPED
    why = value.why if isinstance(value, Opaque) and value.havocked else unread(site, "has no known value")
    m.unreadable_calls += name == "at"  # It may throw.
    return Lost(why, (owner if name in ("at", "end", "find") else value,), type=result)


def _on_array(
    m: Machine, array: Place, type_: Array, name: str, arguments: Sequence[Value], site: Node
) -> Value | None:
    length = length_of(m, array, site)
    if length is None:
        return None

    def pointer(offset: Expr) -> Value:
        return Pointer(PointerTo(type_.element, array.const), array, offset)

    def index() -> Expr:
        number = convert(m, arguments[0], arithmetic(type_of(arguments[0])) or INT64, site)
        assert isinstance(number, Num)
        return number.expr

    methods: dict[tuple[str, int], Callable[[], Value | None]] = {
        ("size", 0): lambda: Num(length, UINT64),
        ("empty", 0): lambda: Num(apply(Op.EQ, length, 0, at=site.at), BOOL),
        ("front", 0): lambda: element(m, array, literal(0), site),
        ("back", 0): lambda: element(m, array, length - 1, site),
        ("at", 1): lambda: element(m, array, index(), site),
        **{(it, 0): lambda: pointer(literal(0)) for it in ("begin", "cbegin", "data")},
        **{(it, 0): lambda: pointer(length) for it in ("end", "cend")},
        ("fill", 1): lambda: _fill(m, array, type_, arguments[0], site),
        **{(it, 1): lambda: _push(m, array, length, arguments[0], site) for it in ("push_back", "emplace_back")},
        ("clear", 0): lambda: _resize(m, array, literal(0)),
        ("reserve", 1): lambda: NOTHING,
    }
    method = methods.get((name, len(arguments)))
    return method() if method else None


def _fill(m: Machine, array: Place, type_: Array, value: Value, site: Node) -> Value | None:
    if isinstance(type_.element, Compound):
        return None
    m.memory.fill(array, convert(m, value, type_.element, site))
    return NOTHING


def _resize(m: Machine, vector: Place, length: Expr) -> Value:
    m.memory.write(vector.part(LENGTH, UINT64), Num(length, UINT64))
    return NOTHING


def _push(m: Machine, vector: Place, length: Expr, value: Value, site: Node) -> Value:
    def put(slot: Value) -> None:
        if isinstance(slot, Place):
            m.memory.fill(slot, BLANK)
            initialize(m, slot, value, site)
        elif isinstance(slot, Opaque):
            m.memory.havoc([vector], slot.why)

    _resize(m, vector, length + 1)
    return m.run.each(element(m, vector, length, site), put)


def _on_table(m: Machine, table: MapContent, name: str, arguments: Sequence[Value], site: Node) -> Value | None:
    """An iterator is a pointer to a row, and the end is null."""
    type_ = table.type
    assert isinstance(type_, Map)
    end = Pointer(PointerTo(type_.row, const=True), is_null=TRUE)
    if name in ("end", "cend"):
        return end
    if len(arguments) != 1 or isinstance(arguments[0], Initializer) or name not in _ONLY_LOOK:
        return None
    key = convert(m, arguments[0], type_.key, site)
    tests = [(condition(m, m.operate("==", key, known, site), site), row) for known, row in table.rows]
    found = any_of(*(test for test, _ in tests))
    if name in ("count", "contains"):
        return Num(found, BOOL) if name == "contains" else Num(ite(found, literal(1), literal(0)), UINT64)
    if name == "find":
        return m.run.first([*((test, partial(Pointer, end.type, row)) for test, row in tests), (TRUE, lambda: end)])
    if name != "at" or type_.value is None or not tests:
        return None
    m.fail(site.at, f"finds no such key in {quoted(site)}", apply(Op.NOT, found))
    return m.run.first([(test, partial(row.part, 1, type_.value)) for test, row in tests])


def _symbolic_row(m: Machine, table: Place, key: Value, site: Node) -> Value | None:
    """While a behaviour is read, a table whose rows are not known is like an array with any index."""
    type_ = table.type
    if not (m.symbols and isinstance(type_, Map) and type_.value) or isinstance(load(m, table, site), MapContent):
        return None
    key = convert(m, key, type_.key, site) if arithmetic(type_.key) else load(m, key, site)
    return m.symbols.element(table, key.expr, type_.value, site) if isinstance(key, Num | Text) else None


def subscript_standard(m: Machine, owner: Value, index: Value, site: Node) -> Value | None:
    """`table[key]` adds a row where the key is missing, so it is not followed."""
    if type_of(owner) in TEXTS:
        is_symbol = m.symbols and not m.context.typing
        return (
            m.symbols.pure("[]", [owner, index], UNTYPED, site)
            if m.symbols and is_symbol
            else part_of_unread(owner, UNTYPED, site)
        )
    if not isinstance(type_ := type_of(owner), Map):
        return None
    if (
        m.symbols
        and not m.context.typing
        and isinstance(owner, Place)
        and (row := _symbolic_row(m, owner, index, site))
    ):
        m.symbols.unread_call(site, [owner, load(m, index, site)], UNTYPED, is_macro=False)  # It may add the row.
        return row
    why = unread(site, "may add a row to the table")
    m.memory.havoc([owner], why)
    return Lost(why, (owner,), type=type_.value or UNTYPED)
