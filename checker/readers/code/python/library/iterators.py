"""Model the functions that make or advance an iterator, such as `zip`, `enumerate` and `next`."""

from __future__ import annotations

import ast
import math
from collections.abc import Callable, Sequence
from itertools import product

from checker.readers.code.executor import Label
from checker.readers.code.python.comparisons import truth
from checker.readers.code.python.iteration import collect, fold, repeat, watching
from checker.readers.code.python.library.registry import Library
from checker.readers.code.python.machine import Machine
from checker.readers.code.python.operators import binary
from checker.readers.code.python.sequences import MAX_ITEMS, length, packed, range_length
from checker.readers.code.python.tallies import EqualItems, equal_items, tallied_length
from checker.readers.code.python.values import (
    CONTENT,
    Arguments,
    Consumer,
    Instance,
    Items,
    PyIterator,
    Range,
    integer_of,
    scalar,
)
from checker.readers.code.values import NOTHING, UNSET, Value
from checker.terms.expr import Op, all_of, any_of, apply

BUILTINS, ITERTOOLS = Library(), Library()


def _stream(py: Machine, produce: Callable[[Consumer, bool], object], *sources: Value) -> PyIterator:
    return py.run.create(PyIterator(produce, sources))


@BUILTINS.add("iter", spread=False)
def _iter(py: Machine, source: Value, /) -> Value:
    if isinstance(source, PyIterator):
        return source
    return _stream(py, lambda consume, any_order: py.iterate(source, consume, any_order), source)


@BUILTINS.add("next")
def _next(py: Machine, source: Value, default: Value = UNSET, /) -> Value:
    def first(found: Label) -> Value:
        py.iterate(source, lambda item: py.run.leave(found, item))
        return py.fail("StopIteration", "takes the next of nothing") if default is UNSET else default

    return py.call(py.attribute(source, "__next__")) if isinstance(source, Instance) else py.run.gather(first)


@BUILTINS.add("enumerate", spread=False)
def _enumerate(py: Machine, iterable: Value, start: Value | None = None) -> Value:
    def produce(consume: Consumer, any_order: bool) -> None:
        counter = py.holding(start or scalar(0))

        def numbered(item: Value) -> None:
            count = py.run.read(counter, CONTENT)
            fixed = integer_of(count)
            py.run.write(
                counter, CONTENT, binary(py, ast.Add, count, scalar(1)) if fixed is None else scalar(fixed + 1)
            )
            consume(Items.of([count, item]))

        py.iterate(iterable, numbered)

    return _stream(py, produce, iterable)


def _rearranged(py: Machine, sources: Sequence[Value], arrange: Callable[[list[Items]], Value]) -> PyIterator:
    """An iterator over what is made of all the sources' items."""

    def readable(*contents: Value) -> Value:
        known = [content for content in contents if isinstance(content, Items)]
        # How much of an iterator this uses up depends on the other sources.
        iterators = [source for source in sources if isinstance(source, PyIterator) and len(sources) > 1]
        for iterator in iterators:
            py.run.write(iterator, CONTENT, py.unread())
        shared = len(set(iterators)) < len(iterators)
        return arrange(known) if len(known) == len(contents) and not shared else py.unread(*contents)

    def produce(consume: Consumer, any_order: bool) -> None:
        content = py.each_of([collect(py, source) for source in sources], readable)
        py.iterate(content, watching(py, list(sources), consume))

    return _stream(py, produce, *sources)


@BUILTINS.add("zip")
def _zip(py: Machine, *sources: Value, strict: Value = NOTHING) -> Value:
    def rows(columns: list[Items]) -> Value:
        uneven = any_of(*(apply(Op.NE, length(column), length(columns[0])) for column in columns[1:]))
        py.throw("ValueError", "zips sequences of different lengths", all_of(truth(py, strict), uneven))
        zipped = zip(*(packed(py, column).entries for column in columns), strict=False)
        return Items(tuple((all_of(*(it for it, _ in row)), Items.of(it for _, it in row)) for row in zipped))

    def produce(consume: Consumer, any_order: bool) -> None:
        columns = [it for it in (equal_items(py, source) for source in sources) if it]
        if len(columns) < len(sources):
            return py.iterate(_rearranged(py, sources, rows), consume, any_order)
        uneven = any_of(*(apply(Op.NE, column.length, columns[0].length) for column in columns[1:]))
        py.throw("ValueError", "zips sequences of different lengths", all_of(truth(py, strict), uneven))
        shortest = apply(Op.MIN, *(column.length for column in columns))
        row = EqualItems(shortest, Items.of(column.item for column in columns))
        return repeat(py, row, watching(py, list(sources), consume))

    is_tallied = sources and all(tallied_length(py, source) for source in sources)
    return _stream(py, produce, *sources) if is_tallied else _rearranged(py, sources, rows)


@BUILTINS.add("reversed")
def _reversed(py: Machine, source: Value, /) -> Value:
    if isinstance(source, Range):
        last = source.start + (range_length(source) - 1) * source.step
        return _iter(py, Range(last, source.start - source.step, -source.step)) or NOTHING
    if isinstance(source, PyIterator):
        py.fail("TypeError", "reverses an iterator")
    if isinstance(source, Instance):
        return py.call(py.attribute(source, "__reversed__"))
    return _rearranged(py, [source], lambda only: Items(only[0].entries[::-1]))


@BUILTINS.add("map", spread=False)
def _map(py: Machine, function: Value, source: Value, /, *others: Value) -> Value:
    def mapped(item: Value) -> Value:
        if not others:
            return py.call(function, item)
        return (
            py.call(function, *item.parts())
            if isinstance(item, Items)
            else py.apply(function, Arguments(rest=py.unread(item)))
        )

    rows = py.call(BUILTINS["zip"], source, *others) if others else source
    return _stream(
        py, lambda consume, any_order: py.iterate(rows, lambda it: consume(mapped(it)), any_order), function, rows
    )


@BUILTINS.add("filter", spread=False)
def _filter(py: Machine, function: Value, source: Value, /) -> Value:
    def produce(consume: Consumer, any_order: bool) -> None:
        def passing(item: Value) -> None:
            test = truth(py, item if function is NOTHING else py.call(function, item))
            py.run.fork(py.run.branch(test, py.at), lambda: py.iterate(Items.of([item]), consume))

        py.iterate(source, passing, any_order)

    return _stream(py, produce, function, source)


@ITERTOOLS.add("chain", spread=False)
def _chain(py: Machine, *sources: Value) -> Value:
    def produce(consume: Consumer, any_order: bool) -> None:
        for source in sources:
            py.iterate(source, consume, any_order)

    return _stream(py, produce, *sources)


@ITERTOOLS.add("product")
def _product(py: Machine, *sources: Value) -> Value:
    def rows(*columns: Value) -> Value:
        known = [column for column in columns if isinstance(column, Items)]
        if len(known) < len(columns) or math.prod(len(column.entries) for column in known) > MAX_ITEMS:
            return py.unread(*columns)
        table = product(*(column.entries for column in known))
        return Items(tuple((all_of(*(it for it, _ in row)), Items.of(it for _, it in row)) for row in table))

    return _iter(py, py.each_of([collect(py, source) for source in sources], rows)) or NOTHING


@ITERTOOLS.add("accumulate", spread=False)
def _accumulate(py: Machine, source: Value, func: Value = NOTHING) -> Value:
    def produce(consume: Consumer, any_order: bool) -> None:
        def combined(total: Value, item: Value) -> Value:
            if total is UNSET:
                return item
            return binary(py, ast.Add, total, item) if func is NOTHING else py.call(func, total, item)

        def step(total: Value, item: Value) -> Value:
            consume(following := py.run.each(total, lambda so_far: combined(so_far, item)))
            return following

        fold(py, source, UNSET, step, any_order=False)

    return _stream(py, produce, source, func)
