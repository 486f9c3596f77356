"""Operate on tuples and lists, in which an item may be present for some inputs only.

After `if n > 4: xs.append(y)`, the list has an entry `y` with the condition `n > 4`. Lengths and indexes are then
expressions over such conditions.
"""

from __future__ import annotations

import operator
from collections.abc import Callable, Sequence
from functools import partial

from checker.readers.code.python.machine import Machine
from checker.readers.code.python.tallies import append_to_tally
from checker.readers.code.python.type_errors import refuse_types
from checker.readers.code.python.values import (
    CONTENT,
    GuardedItem,
    Infinity,
    Items,
    List,
    PyNumber,
    Range,
    Text,
    constant,
    integer_of,
    unboxed,
)
from checker.readers.code.values import NOTHING, UNSET, Opaque, Value, choose
from checker.terms.expr import FALSE, TRUE, Expr, Op, all_of, apply, ite, literal

MAX_ITEMS = 10_000


def sequence_content(py: Machine, value: Value) -> Value | None:
    """What a tuple or list holds, which may be unread. None for anything else."""
    if isinstance(value, List):
        return py.run.read(value, CONTENT)
    return Items(value.entries) if isinstance(value, Items) else None


def positions(items: Items) -> list[Expr]:
    """How many items stand before each entry, and last how many there are."""
    certain, possible, counts = 0, None, [literal(0)]
    for present, _ in items.entries:
        if present is TRUE:
            certain += 1
        else:
            one = ite(present, literal(1), literal(0))
            possible = one if possible is None else possible + one
        counts.append(literal(certain) if possible is None else possible + certain if certain else possible)
    return counts


def length(items: Items) -> Expr:
    return literal(len(items.entries)) if items.dense else positions(items)[-1]


def range_length(span: Range) -> Expr:
    distance = span.stop if constant(span.start) == 0 else span.stop - span.start
    return apply(Op.MAX, 0, distance if constant(span.step) == 1 else apply(Op.CEIL, distance / span.step))


def select(py: Machine, cases: Sequence[GuardedItem]) -> Value:
    """The value of the first case that holds. The last takes what is left."""
    py.run.step(len(cases) // 4)
    chosen: Value | None = None
    for condition, value in reversed(cases):
        if (condition := py.run.decide(condition)) is not FALSE:
            chosen = value if chosen is None else choose(condition, value, chosen)
    return chosen or UNSET


def as_index(py: Machine, value: Value) -> Expr | None:
    """A whole number. None if the value is no number, or if it is not known to be no float."""
    if isinstance(value := unboxed(value), (Text, Infinity)):
        refuse_types(py, operator.index, value)
    if not isinstance(value, PyNumber):
        return None
    if float in value.types:
        fractional = apply(Op.NE, apply(Op.FLOOR, value.expr), value.expr)
        py.throw("TypeError", "uses a float where an integer is needed", value.is_float or fractional)
    return value.expr if value.is_float is not None or not value.rounds else None


def from_start(py: Machine, index: Expr, size: Expr) -> Expr:
    """An index that may count from the end, as one from the start. Raises where it is out of range."""
    py.throw("IndexError", "indexes past the end", apply(Op.OR, apply(Op.GE, index, size), apply(Op.LT, index, -size)))
    return ite(py.run.decide(apply(Op.LT, index, 0)), index + size, index)


def matches(py: Machine, items: Items, index: Expr) -> list[Expr]:
    """For each entry, whether it is the one at this index."""
    counts = positions(items)
    place = from_start(py, index, counts[-1])
    py.run.step(len(counts) // 4)
    pairs = zip(items.entries, counts, strict=False)
    return [py.run.decide(all_of(present, apply(Op.EQ, place, count))) for (present, _), count in pairs]


def item_at(py: Machine, items: Items, index: Expr) -> Value:
    fixed = constant(index)
    if items.dense and isinstance(fixed, int) and -len(items.entries) <= fixed < len(items.entries):
        return items.entries[fixed][1]
    return select(py, list(zip(matches(py, items, index), items.parts(), strict=True)))


def with_item(py: Machine, items: Items, index: Expr, value: Value) -> Items:
    pairs = zip(matches(py, items, index), items.entries, strict=True)
    return Items(tuple((present, choose(hit, value, old)) for hit, (present, old) in pairs))


def kept(py: Machine, items: Items, conditions: Sequence[Expr]) -> Items:
    """The entries for which the conditions hold."""
    pairs = zip(items.entries, conditions, strict=False)
    entries = ((all_of(present, py.run.decide(condition)), value) for (present, value), condition in pairs)
    return Items(tuple(entry for entry in entries if entry[0] is not FALSE), ordered=items.ordered)


def sliced(py: Machine, items: Items, lower: Value, upper: Value, step: Value) -> Value:
    bounds = [None if bound is NOTHING else as_index(py, bound) for bound in (lower, upper, step)]
    if any(bound is None and given is not NOTHING for bound, given in zip(bounds, (lower, upper, step), strict=True)):
        return py.unread(lower, upper, step, items)
    fixed = [integer_of(PyNumber(bound)) if bound else None for bound in bounds]
    if fixed[2] == 0:
        py.fail("ValueError", "slices with a step of 0")
    if all(bound is None or number is not None for bound, number in zip(bounds, fixed, strict=True)):
        window = slice(*fixed)
        if items.dense or (bounds[:2] == [None, None] and fixed[2] in (None, 1, -1)):
            return Items(items.entries[window])
        if fixed[2] not in (None, 1):
            return each_length(py, items, lambda values: Items.of(values[window]))
    if bounds[2] is not None and fixed[2] != 1:
        return py.unread(items)
    counts = positions(items)
    low, high = (it and ite(py.run.decide(apply(Op.LT, it, 0)), it + counts[-1], it) for it in bounds[:2])
    inside = [
        all_of(apply(Op.LE, low, count) if low else TRUE, apply(Op.LT, count, high) if high else TRUE)
        for count in counts
    ]
    return kept(py, items, inside)


def packed(py: Machine, items: Items) -> Items:
    """The same items, with the nth of them in the nth entry."""
    if items.dense:
        return items
    counts = positions(items)
    entries = []
    for place in range(len(items.entries)):
        later = zip(items.entries[place:], counts[place:], strict=False)
        value = select(py, [(all_of(present, apply(Op.EQ, count, place)), it) for (present, it), count in later])
        if value is not UNSET:
            entries.append((py.run.decide(apply(Op.GT, counts[-1], place)), value))
    return Items(tuple(entry for entry in entries if entry[0] is not FALSE))


def each_length(py: Machine, items: Items, action: Callable[[list[Value]], Value | None]) -> Value:
    """Run the action on the plain list of the items, once for each length that it can have."""
    tight = packed(py, items)
    values = tight.parts()
    cases = [(present, partial(action, values[: place + 1])) for place, (present, _) in enumerate(tight.entries)]
    certain = sum(present is TRUE for present, _ in tight.entries)
    return py.run.first([*reversed(cases[certain:]), (TRUE, partial(action, values[:certain]))])


def joined(py: Machine, first: Items, second: Items) -> Value:
    py.run.step(len(first.entries) // 256)
    if len(first.entries) + len(second.entries) > MAX_ITEMS:
        return py.unread(first, second)
    return Items(first.entries + second.entries, ordered=first.ordered)


def repeated(py: Machine, items: Items, times: Expr) -> Value:
    fixed = constant(times)
    if isinstance(fixed, int):
        return Items(items.entries * max(fixed, 0)) if len(items.entries) * fixed <= MAX_ITEMS else py.unread(items)
    most = next((n for n in (4, 16, 64, 256) if py.run.surely(apply(Op.LE, times, n))), None)
    if most is None or most * len(items.entries) > MAX_ITEMS:
        return py.unread(items)
    copies = [apply(Op.GT, times, iteration) for iteration in range(most) for _ in items.entries]
    return kept(py, Items(items.entries * most), copies)


def change(py: Machine, target: List, update: Callable[[Items], Value], *added: Value) -> Value:
    """Replace a list's content by what the update makes of it."""

    def changed(content: Value) -> Value:
        return update(content) if isinstance(content, Items) else py.unread(content, *added)

    py.run.write(target, CONTENT, py.run.each(py.run.read(target, CONTENT), changed))
    return NOTHING


def append(py: Machine, target: List, value: Value) -> Value:
    if isinstance(content := py.run.read(target, CONTENT), Opaque) and (
        more := py.on_symbols("append", content, value)
    ):
        py.run.write(target, CONTENT, more)
        return NOTHING
    if append_to_tally(py, target, value):
        return NOTHING
    return change(py, target, lambda items: joined(py, items, Items.of([value])), value)
