"""Iterate over Python values. Each item is pushed to a callback, so a generator can be read like a function."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import replace
from functools import partial

from checker.readers.code.executor import TICK, Label
from checker.readers.code.loops import MAX_ITERATIONS, Loop, repeat_unread, run_loop
from checker.readers.code.python import mappings
from checker.readers.code.python.comparisons import among, same_or_equal, truth
from checker.readers.code.python.lookup import call_special, written_method
from checker.readers.code.python.machine import Machine
from checker.readers.code.python.mappings import DictKey
from checker.readers.code.python.sequences import append, range_length
from checker.readers.code.python.strings import concretely
from checker.readers.code.python.tallies import COUNT, EqualItems, equal_items, start_tallies
from checker.readers.code.python.type_errors import refuse_number, require_hashable
from checker.readers.code.python.values import (
    CONTENT,
    Class,
    Consumer,
    Dict,
    DictView,
    Items,
    List,
    PyIterator,
    PyNumber,
    Range,
    Set,
    Text,
    boolean,
    constant,
    unboxed,
)
from checker.readers.code.values import NOTHING, UNSET, Opaque, Record, Value
from checker.terms.budgets import budget
from checker.terms.expr import FALSE, Expr, Op, all_of, apply, ite, literal, negate


def iterate(py: Machine, value: Value, consume: Consumer, any_order: bool = False) -> None:
    py.run.each(value, lambda one: _iterate(py, one, consume, any_order))


def _iterate(py: Machine, value: Value, consume: Consumer, any_order: bool) -> None:
    if method := written_method(py, value, "__iter__"):
        iterator = py.call(method)
        return iterate(py, iterator, consume, any_order) if iterator is not value else _unreadable(py, value, consume)
    match unboxed(value):
        case Items() as items if items.ordered or any_order or len(items.entries) < 2:
            for present, item in items.entries:
                py.run.step(TICK)
                py.run.fork(present, partial(_feed, consume, item))
        case Items() | Opaque():
            unknown_items(py, value, consume)
        case List() as container if equal := equal_items(py, container):
            repeat(py, equal, watching(py, [container], consume))
        case List() as container:
            _live(py, container, consume)
        case Set() as container:
            iterate(py, py.run.read(container, CONTENT), watching(py, [container], consume), any_order)
        case Dict() as mapping:
            _view(py, DictView(mapping, "keys"), consume)
        case DictView() as view:
            _view(py, view, consume)
        case Range() as span:
            _count(py, span, consume)
        case PyIterator() as stream:
            _drain(py, stream, consume, any_order)
        case Text() as text:
            iterate(py, concretely(py, tuple, text), consume)
        case Class(members=dict(members)):
            iterate(py, Items.of(dict.fromkeys(members.values())), consume)
        case _ if value is NOTHING:
            py.fail("TypeError", "iterates over None")
        case _:
            refuse_number(py, iter, value)
            _unreadable(py, value, consume)
    return None


def repeat(py: Machine, equal: EqualItems, consume: Consumer) -> None:
    _count(py, Range(literal(0), equal.length, literal(1)), lambda _: consume(equal.item))


def _feed(consume: Consumer, item: Value) -> None:
    consume(item)


def _unreadable(py: Machine, value: Value, consume: Consumer) -> None:
    py.escape([value], py.why())
    unknown_items(py, value, consume)


def unknown_items(py: Machine, source: Value, consume: Consumer) -> None:
    """Run the consumer an unknown number of times, each with an unread item."""
    if py.iterates_symbol(source, consume):
        return
    item = py.unread(source)
    if isinstance(source, Items):
        item = replace(item, why=py.why("goes through a set, whose order is not fixed"))

    def iteration() -> None:
        consume(item)
        py.may_raise(item.why)

    repeat_unread(py.run, iteration, item.why)


def _live(py: Machine, container: List, consume: Consumer) -> None:
    """Iterate over a list that may change meanwhile."""
    start, place = py.run.read(container, CONTENT), 0
    if not isinstance(start, Items) or not start.dense:
        return iterate(py, start, watching(py, [container], consume))
    while isinstance(now := py.run.read(container, CONTENT), Items) and now.dense:
        if place >= len(now.entries):
            return None
        py.run.step(TICK)
        consume(now.entries[place][1])
        place += 1
    return unknown_items(py, py.unread(now), consume)


def watching(py: Machine, sources: list[Value], consume: Consumer) -> Consumer:
    """Wrap a consumer that goes through a copy of the sources' items. Once it changes a source, the rest is unread."""
    containers = [it.mapping if isinstance(it, DictView) else it for it in sources]

    def snapshot() -> list[Value]:
        records = [it for it in containers if isinstance(it, Record)]
        viewed = [it.mapping for it in sources if isinstance(it, DictView)]
        cells = [(record, key) for record in records for key in (record.keys if record in viewed else [CONTENT, COUNT])]
        return [py.run.read(*cell) for cell in cells]

    before = snapshot()

    def guarded(item: Value) -> None:
        # The copy may hold items that are gone, so even this iteration is not sure to happen.
        if snapshot() == before:
            consume(item)
        if snapshot() != before:
            unknown_items(py, py.unread(*sources), consume)

    return guarded


def _view(py: Machine, view: DictView, consume: Consumer) -> None:
    def entry(key: Value) -> None:
        if not isinstance(key, DictKey):
            consume(py.unread(key, view.mapping))
        elif view.shows == "keys":
            consume(key.value)
        else:
            value = py.or_else(py.run.read(view.mapping, key.slot), lambda: py.fail("KeyError", "raises KeyError"))
            consume(value if view.shows == "values" else Items.of([key.value, value]))

    iterate(py, py.run.read(view.mapping, CONTENT), watching(py, [view.mapping], entry))


def _count(py: Machine, span: Range, consume: Consumer) -> None:
    run, at = py.run, py.at
    start, step, iterations = constant(span.start), constant(span.step), constant(range_length(span))
    if isinstance(iterations, int) and iterations <= budget(MAX_ITERATIONS):
        for iteration in range(iterations):
            run.step(TICK)
            fixed = isinstance(start, int) and isinstance(step, int)
            consume(PyNumber(literal(start + iteration * step) if fixed else span.start + span.step * iteration))  # type: ignore[operator]
        return
    counter = py.holding(PyNumber(span.start))
    rising = run.decide(apply(Op.GT, span.step, 0))
    if rising is not FALSE and run.surely(rising):
        rising = literal(True)

    def test() -> Expr:
        now = run.read(counter, CONTENT)
        if not isinstance(now, PyNumber):
            return py.unknown_test(now)
        return ite(rising, apply(Op.LT, now.expr, span.stop, at=at), apply(Op.GT, now.expr, span.stop, at=at))

    def advance() -> None:
        if isinstance(now := run.read(counter, CONTENT), PyNumber):
            fixed = constant(following := now.expr + span.step)
            run.write(counter, CONTENT, PyNumber(following if fixed is None else literal(fixed)))

    def body(*_: Label) -> None:
        consume(run.read(counter, CONTENT))

    run_loop(run, Loop(at, test, body, advance, condense=partial(start_tallies, py)))


def _drain(py: Machine, stream: PyIterator, consume: Consumer, any_order: bool) -> None:
    def resume(state: Value) -> None:
        if state is not UNSET:
            return iterate(py, state, consume)
        py.run.write(stream, CONTENT, Opaque(py.why("leaves an iterator partly used"), (stream,), havocked=True))
        stream.produce(py.here(consume), any_order)
        return py.run.write(stream, CONTENT, Items())

    py.run.each(py.run.read(stream, CONTENT), resume)


def collect(py: Machine, value: Value, any_order: bool = False) -> Value:
    """The items of an iterable: `Items`, or unread."""

    def items(one: Value) -> Value:
        if isinstance(one, Items) and one.cls is None:
            return one
        if isinstance(one, Opaque):
            return py.on_symbols("items", one) or py.unread(one)
        if isinstance(one, List):
            return py.run.read(one, CONTENT)
        return py.run.read(listed(py, one, any_order), CONTENT)

    return py.run.each(value, items)


def listed(py: Machine, value: Value, any_order: bool = False) -> List:
    """A new list of the items. Unlike `collect`, it keeps what is known of one that is too long to follow."""
    made = py.new_list(Items())
    iterate(py, value, lambda item: append(py, made, item), any_order)
    return made


def fold(py: Machine, value: Value, start: Value, step: Callable[[Value, Value], Value], any_order: bool) -> Value:
    total = py.holding(start)
    iterate(py, value, lambda it: py.run.write(total, CONTENT, step(py.run.read(total, CONTENT), it)), any_order)
    return py.run.read(total, CONTENT)


def search(py: Machine, value: Value, test: Callable[[Value], Expr]) -> Expr:
    """The condition that some item passes the test. Items after the first that does are not looked at."""

    def body(found: Label) -> Value:
        iterate(
            py, value, lambda item: py.run.fork(test(item), lambda: py.run.leave(found, boolean(literal(True)))), True
        )
        return boolean(FALSE)

    return truth(py, py.run.gather(body))


def contains(py: Machine, container: Value, item: Value) -> Expr:
    def question(whole: Value) -> Expr:
        if (answer := call_special(py, whole, "__contains__", item)) is not UNSET:
            return truth(py, answer)
        match unboxed(whole):
            case Items() as items:
                return among(py, item, items)
            case List() | Set() as holder:
                if isinstance(holder, Set) and not isinstance(item, Set):
                    require_hashable(py, item)
                return contains(py, py.run.read(holder, CONTENT), item)
            case (Dict() as mapping) | DictView(mapping, "keys"):
                return mappings.has(py, mapping, item)
            case Text() as text:
                return truth(py, concretely(py, lambda whole, part: part in whole, text, item))
            case Range() as span if isinstance(item, PyNumber):
                steps = (item.expr - span.start) / span.step
                whole_steps = apply(Op.EQ, apply(Op.FLOOR, steps), steps)
                return all_of(whole_steps, apply(Op.GE, steps, 0), negate(apply(Op.GE, steps, range_length(span))))
            case Opaque() | Class():
                return py.relation("in", whole, item)
        return search(py, whole, lambda one: same_or_equal(py, one, item))

    return py.ask([container], question)
