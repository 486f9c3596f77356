"""The items and lengths of symbols, and iteration over them."""

from __future__ import annotations

import ast
import re
from collections.abc import Sequence
from functools import partial

from checker.readers.code.behaviour.recorder import joined
from checker.readers.code.behaviour.result import PASSES, Loops
from checker.readers.code.behaviour.symbols import (
    TAKES_ITEM,
    Symbolic,
)
from checker.readers.code.loops import Loop, run_loop
from checker.readers.code.python.behaviour.conversions import as_array, as_number
from checker.readers.code.python.behaviour.machine import SymbolicMachine, key_text, varies
from checker.readers.code.python.behaviour.objects import as_object
from checker.readers.code.python.behaviour.parts import each_symbol, may_raise, read_part
from checker.readers.code.python.comparisons import equal, ordered
from checker.readers.code.python.mappings import DictKeys
from checker.readers.code.python.operators import binary
from checker.readers.code.python.subscripts import Slice, get_item
from checker.readers.code.python.values import (
    CONTENT,
    Consumer,
    Dict,
    Items,
    List,
    PyNumber,
    Range,
    constant,
    scalar,
    text_of,
)
from checker.readers.code.values import NOTHING, Opaque, Value
from checker.terms.expr import FALSE, TRUE, Expr, Op, all_of, apply, literal, negate

MAX_ITEMS = 5  # of a sum or a product in a witness, which is enough for a tensor's shape
_ABSENT = "\0"  # a key that no dict has


def item(py: SymbolicMachine, container: Value, index: Value) -> Value:
    def of(whole: Value, key: Value) -> Value:
        whole = as_array(py, whole)
        if isinstance(whole, Dict) and isinstance(key, Symbolic) and not py.content_symbol(whole):
            return py.run.each(as_key(py, whole, key), lambda it: get_item(py, whole, it))
        symbol = None if isinstance(whole, Dict) else py.content_symbol(whole)
        if symbol and symbol is not whole and py.is_touched(symbol.expr):
            return Opaque(py.why("is of a copy, which was made before or after a change"))
        is_reversal = isinstance(key, Slice) and [it is NOTHING or key_text(it) for it in key.bounds] == [
            True,
            True,
            "-1",
        ]
        if symbol and is_reversal and py.request.loops is Loops.UNROLLED:
            return _reversed(py, symbol)
        if symbol and (found := _item_of_slice(py, symbol, key)):
            return found
        if symbol and (spelled := key_text(key)) and not _may_alias(py, symbol, spelled):
            if py.request.loops is Loops.UNROLLED and isinstance(key, PyNumber) and spelled.lstrip("-").isdigit():
                least = int(spelled) + 1 if int(spelled) >= 0 else -int(spelled)
                _require(py, apply(Op.GE, length(py, symbol).expr, least))
                for it in py.run.symbols_in(py.run.part(py.stable(symbol.expr), f"[{spelled}]", py.at)):
                    it.is_in_range = True
            py.run.need(symbol.expr, py.at, TAKES_ITEM)
            return read_part(py, symbol.expr, f"[{spelled}]", text_of(key) or "")
        if symbol:
            found = py.view("item({})", symbol, key)
            may_raise(py, found.expr)
            _note_slice(py, found, symbol, key)
            return found
        if isinstance(whole, (List, Items, Range)):
            number = partial(as_number, py)
            key = Slice(tuple(map(number, key.bounds))) if isinstance(key, Slice) else number(key)  # type: ignore[arg-type]
        return py.or_view(get_item(py, whole, key), "item({})", [whole, key])

    return py.each_of([py.run.each(container, partial(as_object, py)), index], of)


def _require(py: SymbolicMachine, condition: Expr) -> None:
    """Leave the inputs that do not meet it out of the search for a witness."""
    if (fails := py.run.decide(negate(condition))) is not FALSE:
        py.run.unfinished.append((py.run.path, fails))


def _note_slice(py: SymbolicMachine, found: Symbolic, whole: Symbolic, key: Value) -> None:
    if not (isinstance(key, Slice) and key.bounds[2] is NOTHING and (made := py.run.symbol_of(found.expr))):
        return
    spelled = ["" if it is NOTHING else key_text(it) or "?" for it in key.bounds[:2]]
    if all(re.fullmatch(r"-?\d*", it) for it in spelled):
        py.slices[made] = whole, int(spelled[0] or 0), int(spelled[1]) if spelled[1] else None


def _reversal_of(py: SymbolicMachine, part: Symbolic) -> Symbolic | None:
    return py.reversals.get(symbol) if (symbol := py.run.symbol_of(part.expr)) else None


def _bounds(py: SymbolicMachine, part: Symbolic) -> tuple[Symbolic, int, int | None] | None:
    found = py.slices.get(symbol) if (symbol := py.run.symbol_of(part.expr)) else None
    return found if found and not (py.is_touched(part.expr) or py.is_touched(found[0].expr)) else None


def _slice_of(py: SymbolicMachine, part: Symbolic) -> tuple[Symbolic, Expr, Expr] | None:
    """The sequence of which it is a slice, with the index of its first item there, and its length."""
    if py.request.loops is not Loops.UNROLLED or not (bounds := _bounds(py, part)):
        return None
    whole, start, stop = bounds
    size = length(py, whole).expr
    first = literal(start) if start >= 0 else apply(Op.MAX, 0, size + start)
    end = size if stop is None else size + stop if stop < 0 else apply(Op.MIN, stop, size)
    return whole, first, apply(Op.MAX, 0, end - first)


def _item_of_slice(py: SymbolicMachine, part: Symbolic, key: Value) -> Value | None:
    if (whole := _reversal_of(py, part)) and isinstance(key, PyNumber) and (key_text(key) or "").isdigit():
        return _item_of_reversal(py, whole, int(key_text(key) or 0))
    if not (
        isinstance(key, PyNumber) and (bounds := _bounds(py, part)) and isinstance(place := constant(key.expr), int)
    ):
        return None
    if (of := _slice_of(py, part)) is None:
        whole, start, stop = bounds
        is_inside = min(start, place) >= 0 and (stop is None or start + place < stop)
        return item(py, whole, scalar(start + place)) if is_inside else None
    whole, first, size = of
    _require(py, apply(Op.GE, size, place + 1 if place >= 0 else -place))
    index = first + place if place >= 0 else first + size + place
    return item(py, whole, PyNumber(index) if (fixed := constant(index)) is None else scalar(fixed))


def _may_alias(py: SymbolicMachine, whole: Symbolic, index: str) -> bool:
    """Whether an item that was assigned may be this one, counted from the other end."""
    stored = (it.head[1:-1] for it in py.stored_under(whole.expr) if re.fullmatch(r"\[-?\d+\]", it.head))
    return any(it.startswith("-") != index.startswith("-") for it in stored)


def as_key(py: SymbolicMachine, mapping: Dict, key: Value) -> Value:
    """A symbol as each of the dict's keys that it may equal, or as one that the dict lacks."""
    content = py.run.read(mapping, CONTENT)
    if not isinstance(key, Symbolic) or not isinstance(content, DictKeys):
        return key
    if (
        mapping.factory is not NOTHING
        and py.request.loops is Loops.UNROLLED
        and not any(it.fixed for _, it in content.keys)
    ):
        return as_number(py, key, may_be_none=True)  # A look-up adds the key.
    cases = [(equal(py, key, it.value), partial(lambda it: it.value, it)) for _, it in content.keys]
    return py.run.first([*cases, (FALSE, lambda: scalar(_ABSENT))])


def require_length(py: SymbolicMachine, content: Value, count: Value) -> None:
    """Where loops are unrolled, a witness must give a symbol as many items as are unpacked from it."""
    if not (isinstance(content, Symbolic) and isinstance(count, PyNumber)):
        return
    for symbol in py.run.symbols_in(py.stable(content.expr)):
        symbol.unpacked = int(constant(count.expr) or 0)
    if py.request.loops is Loops.UNROLLED:

        def require(node: Expr) -> Value:
            py.run.unfinished.append((py.run.path, apply(Op.NE, length(py, py.symbolic(node)).expr, count.expr)))
            return NOTHING

        each_symbol(py, content.expr, require)


def length(py: SymbolicMachine, whole: Symbolic) -> PyNumber:
    if mapping := viewed(py, whole, "keys()", "values()", "items()"):
        return length(py, mapping)
    if original := _reversal_of(py, whole):
        return length(py, original)
    if of := _slice_of(py, whole):
        return PyNumber(of[2])
    # A store under a string may add a key.
    keys = [py.run.read(py.stores, it.name) for it in py.stored_under(whole.expr) if it.head.startswith("['")]
    versions = [*py.handed_to(whole.expr), *keys]
    node = py.run.part(py.stable(whole.expr), "length", py.at, spelled="len({})")
    if versions:
        flat = joined("later length {}", map(py.flatten, [PyNumber(node), *versions]))
        node = py.run.view(flat, py.label, py.at, usual=node)
    py.run.numbers.update(it.name for it in py.run.symbols_in(node))
    return PyNumber(node)


def viewed(py: SymbolicMachine, view: Value, *kinds: str) -> Symbolic | None:
    """The dict of which it is one of these views."""
    symbol = py.run.symbol_of(view.expr) if isinstance(view, Symbolic) else None
    return py.symbolic(symbol.operands[0]) if symbol and symbol.head in kinds else None


def _item_in_turn(py: SymbolicMachine, source: Value, place: Value) -> Value:
    """All ways to go through a dict give the same symbols. A witness lists its keys and its values."""
    if not (mapping := viewed(py, source, "keys()", "values()", "items()")):
        return item(py, source, place)
    if py.request.loops is Loops.UNROLLED:
        views = (py.run.part(mapping.expr, it, py.at, spelled=f"{{}}.{it}") for it in ("keys()", "values()"))
        key, value = (item(py, py.symbolic(it), place) for it in views)
    else:
        value = item(py, mapping, key := item(py, mapping, place))
    return key if viewed(py, source, "keys()") else value if viewed(py, source, "values()") else Items.of([key, value])


def iterate(py: SymbolicMachine, columns: Sequence[Value], consume: Consumer, *, is_counted: bool = False) -> None:
    """Go through the items of one symbol, or through those of several sequences side by side, or with their places."""
    run, counter = py.run, py.holding(scalar(0))
    known_length = partial(py.call, py.builtins.initial["len"])
    lengths = [length(py, symbol) if (symbol := py.content_symbol(it)) else known_length(it) for it in columns]

    def position() -> Value:
        return run.read(counter, CONTENT)

    def advance() -> None:
        following = binary(py, ast.Add, position(), scalar(1))
        fixed = constant(following.expr) if isinstance(following, PyNumber) else None
        run.write(counter, CONTENT, following if fixed is None else scalar(fixed))

    def body(*_: object) -> None:
        row = [*[position()] * is_counted, *(_item_in_turn(py, it, position()) for it in columns)]
        consume(row[0] if len(row) == 1 else Items.of(row))

    run_loop(run, Loop(py.at, lambda: all_of(*(ordered(py, Op.LT, position(), it) for it in lengths)), body, advance))


def repeated(py: SymbolicMachine, *operands: Value) -> Value | None:
    """`[0] * n` with a few items, for a witness."""
    row, count = operands if isinstance(operands[0], List) else operands[::-1]
    content = py.run.read(row, CONTENT) if isinstance(row, List) else None
    is_open = isinstance(count, Symbolic) or (isinstance(count, PyNumber) and varies(count.expr))
    if not (is_open and isinstance(content, Items) and content.dense and len(content.entries) == 1):
        return None
    py.run.has_open_loops = True  # This asks for the reading with unrolled loops.
    if py.request.loops is not Loops.UNROLLED or not isinstance(number := as_number(py, count), PyNumber):
        return None
    _require(py, all_of(apply(Op.GE, number.expr, 1), apply(Op.LE, number.expr, PASSES[0])))
    present = (apply(Op.GT, number.expr, place) if place else TRUE for place in range(PASSES[0]))
    return py.new_list(Items(tuple((it, content.entries[0][1]) for it in present)))


def _reversed(py: SymbolicMachine, whole: Symbolic) -> Value:
    """`whole[::-1]` for a witness, which is a symbol whose length and items are those of the whole."""
    found = py.view("reversed({})", whole)
    py.reversals |= dict.fromkeys(py.run.symbols_in(found.expr), whole)
    return found


def _item_of_reversal(py: SymbolicMachine, whole: Symbolic, place: int) -> Value:
    size = length(py, whole).expr
    _require(py, all_of(apply(Op.GT, size, place), apply(Op.LE, size, MAX_ITEMS)))
    sizes = range(place + 1, max(MAX_ITEMS, place + 1) + 1)
    return py.run.first([(apply(Op.EQ, size, it), partial(item, py, whole, scalar(it - 1 - place))) for it in sizes])


def total(py: SymbolicMachine, items: Symbolic, *, is_product: bool) -> Value:
    """The sum or product of a few items, for a witness."""
    result: Value = scalar(int(is_product))
    size, operator = length(py, items).expr, ast.Mult if is_product else ast.Add
    _require(py, apply(Op.LE, size, MAX_ITEMS))
    for place in range(MAX_ITEMS):
        one = py.run.fork(
            apply(Op.GT, size, place),
            lambda: as_number(py, item(py, items, scalar(place))),  # noqa: B023
            lambda: scalar(int(is_product)),
        )
        result = binary(py, operator, result, one) if place else one
    return result
