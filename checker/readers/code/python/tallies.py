"""Follow a list whose length depends on the inputs by a few facts, as its items cannot be listed.

`[x] * n`, and a list that a long loop appends to, keep their length, their last item, and for numbers their sum, least
and greatest. Each fact is a cell of the list, so a loop finds its closed form as for any variable. The facts count only
while the list's content is the very value that they were noted for.
"""

from __future__ import annotations

from collections.abc import Iterable
from typing import NamedTuple

from checker.design.claims import Unread
from checker.readers.code.python.machine import Machine
from checker.readers.code.python.values import CONTENT, Items, List, PyNumber, scalar
from checker.readers.code.store import Cell
from checker.readers.code.values import NOTHING, UNSET, Marker, Opaque, Primitive, Value, choose, options
from checker.terms.expr import Expr, Op, any_of, apply, literal

COUNT, LAST, TOTAL, LEAST, MOST = map(Marker, ("count", "last", "total", "least", "most"))
_NOTED_FOR = Marker("noted for")
_OBJECTS = Marker("objects")  # all items but numbers and strings, so that unread code can still reach them
_ALL_EQUAL = Marker("all equal")  # set while nothing was appended to `[x] * n`
_TOO_LONG = "this loop makes a long list, of which only the length, sum, least, greatest and last item are followed"


class EqualItems(NamedTuple):
    length: Expr
    item: Value


def tallied(py: Machine, value: Value, fact: Marker) -> Value | None:
    """That fact, if the value is a list whose facts are known. An empty one's last, least and most are `UNSET`."""
    if not isinstance(value, List) or _NOTED_FOR not in value.keys:
        return None
    found = py.run.read(value, fact) if py.run.read(value, CONTENT) is py.run.read(value, _NOTED_FOR) else None
    return None if any(isinstance(one, Opaque) for _, one in options(found or NOTHING)) else found


def tallied_length(py: Machine, value: Value) -> Expr | None:
    count = tallied(py, value, COUNT)
    return count.expr if isinstance(count, PyNumber) else None


def equal_items(py: Machine, value: Value) -> EqualItems | None:
    """The list as one item and how often it comes, if it is proved to be that."""
    length, last = tallied_length(py, value), tallied(py, value, LAST)
    items = [one for _, one in options(last or UNSET) if one is not UNSET]
    if length is None or len(items) != 1:
        return None
    is_equal = tallied(py, value, _ALL_EQUAL) is NOTHING or _has_one_number(py, value, length)
    return EqualItems(length, items[0]) if is_equal else None


def _has_one_number(py: Machine, value: Value, length: Expr) -> bool:
    facts = (tallied(py, value, fact) or NOTHING for fact in (LEAST, MOST, TOTAL))
    least, most, total = ([one for _, one in options(fact) if one is not UNSET] for fact in facts)
    match least, most, total:
        # 1 and 1.0 are equal too, but only the sum shows that both are there.
        case [PyNumber() as low], [PyNumber() as high], [PyNumber() as added] if added.types <= low.types | {int}:
            is_equal = any_of(apply(Op.LE, length, 0), apply(Op.EQ, low.expr, high.expr))
            return len(low.types | high.types) == 1 and py.run.surely(is_equal)
    return False


def note_repeated(py: Machine, made: List, items: Value, times: Expr) -> None:
    """Note the facts of `[x] * times`, which is the list that was just made."""
    if not (isinstance(items, Items) and items.dense and len(items.entries) == 1):
        return
    run, item = py.run, items.entries[0][1]
    if not isinstance(content := run.read(made, CONTENT), Items):
        run.write(made, CONTENT, Opaque(content.why if isinstance(content, Opaque) else py.why(), (made,)))
    is_filled = run.decide(apply(Op.GT, times, 0))
    extreme = choose(is_filled, item, UNSET) if isinstance(item, PyNumber) else _unread(py)
    count = PyNumber(times if run.surely(apply(Op.GE, times, 0)) else apply(Op.MAX, times, 0))
    is_whole = isinstance(item, PyNumber) and item.types == count.types and not item.may_be_numpy
    total = PyNumber(count.expr * item.expr) if isinstance(item, PyNumber) and is_whole else _unread(py)
    facts = {COUNT: count, LAST: choose(is_filled, item, UNSET), TOTAL: total, LEAST: extreme, MOST: extreme}
    for fact, value in {**facts, _OBJECTS: item, _ALL_EQUAL: NOTHING, _NOTED_FOR: run.read(made, CONTENT)}.items():
        run.write(made, fact, value)


def start_tallies(py: Machine, cells: Iterable[Cell]) -> bool:
    """Follow these lists by their facts, since a loop is about to make their content unread. False if there is none."""
    run, found = py.run, False
    for record, key in cells:
        if not (isinstance(record, List) and key is CONTENT and isinstance(items := run.read(record, key), Items)):
            continue
        is_known = tallied(py, record, COUNT) is not None
        if not (items.dense or is_known):
            continue
        content = Opaque(Unread(py.at, _TOO_LONG), (record,))
        empty = {COUNT: scalar(0), TOTAL: scalar(0), **dict.fromkeys((LAST, LEAST, MOST, _OBJECTS), UNSET)}
        for fact, value in {**({} if is_known else empty), CONTENT: content, _NOTED_FOR: content}.items():
            run.write(record, fact, value)
        for item in () if is_known else items.parts():
            append_to_tally(py, record, item)
        found = True
    return found


def append_to_tally(py: Machine, target: List, item: Value) -> bool:
    """False if the list's items are followed, or if nothing of it is."""
    run = py.run
    if (length := tallied_length(py, target)) is None or isinstance(run.read(target, CONTENT), Items):
        return False
    run.write(target, COUNT, PyNumber(apply(Op.ADD, length, literal(1), at=py.at)))
    run.write(target, LAST, item)
    run.write(target, _ALL_EQUAL, UNSET)
    if not isinstance(item, Primitive):
        run.write(target, _OBJECTS, Opaque(py.why(), (run.read(target, _OBJECTS), item)))
    for fact, function in ((TOTAL, "sum"), (LEAST, "min"), (MOST, "max")):

        def with_item(so_far: Value, function: str = function) -> Value:
            if not isinstance(item, PyNumber) or isinstance(so_far, Opaque):
                return so_far if isinstance(so_far, Opaque) else _unread(py)
            return item if so_far is UNSET else py.call(py.builtins.initial[function], Items.of([so_far, item]))

        run.write(target, fact, run.each(run.read(target, fact), with_item))
    return True


def _unread(py: Machine) -> Opaque:
    return Opaque(py.why())
