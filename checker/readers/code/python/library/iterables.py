"""Model the functions that build a container or reduce one to a value, such as `list`, `sorted` and `sum`."""

from __future__ import annotations

import ast
from functools import partial

from checker.readers.code.python import mappings
from checker.readers.code.python.comparisons import ordered, truth
from checker.readers.code.python.iteration import collect, fold, listed, search
from checker.readers.code.python.library.registry import Library, native
from checker.readers.code.python.lookup import call_special
from checker.readers.code.python.machine import Machine
from checker.readers.code.python.operators import amount, binary, update
from checker.readers.code.python.sequences import (
    as_index,
    each_length,
    length,
    range_length,
    sequence_content,
)
from checker.readers.code.python.strings import concretely
from checker.readers.code.python.tallies import LEAST, MOST, TOTAL, tallied, tallied_length
from checker.readers.code.python.type_errors import refuse_number
from checker.readers.code.python.values import (
    CONTENT,
    FLOAT,
    FRACTION,
    Class,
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
    scalar,
    unboxed,
)
from checker.readers.code.values import NOTHING, UNSET, Opaque, Value, choose
from checker.terms.expr import FALSE, TRUE, Expr, Op, apply, literal, negate
from checker.terms.floats import DOUBLE, Accuracy

BUILTINS, MATH, NUMPY, FUNCTOOLS = Library(), Library(), Library(), Library()

MAX_SORTED = 12  # items whose order depends on the inputs


@BUILTINS.add("range")
def _range(py: Machine, first: Value, /, *others: Value) -> Value:
    if NOTHING in (first, *others):
        py.fail("TypeError", "takes a range of None")
    bounds = [bound for operand in (first, *others) if (bound := as_index(py, operand))]
    if len(bounds) != 1 + len(others) or len(bounds) > 3:
        return py.unread_scalar(first, *others)
    start, stop, step = [*([literal(0)] if not others else []), *bounds, literal(1)][:3]
    py.throw("ValueError", "takes a range with a step of 0", apply(Op.EQ, step, 0))
    return Range(start, stop, step)


@BUILTINS.add("len")
def _len(py: Machine, value: Value, /) -> Value:
    if (answer := call_special(py, value, "__len__")) is not UNSET:
        return answer
    match unboxed(value):
        case Items() as items:
            return PyNumber(length(items))
        case List() if count := tallied_length(py, value):
            return PyNumber(count)
        case List() | Set() | Dict() as container:
            return py.run.each(py.run.read(container, CONTENT), partial(_len, py))
        case DictView(mapping):
            return py.call(BUILTINS["len"], mapping)
        case Range() as span:
            return PyNumber(range_length(span))
        case Text() as text:
            return concretely(py, len, text)
        case Class(members=dict(members)):
            return scalar(len(set(members.values())))
        case Opaque() as whole:
            return py.unread_scalar(py.part_of(whole))
    py.throw("TypeError", "takes the length of None", TRUE if value is NOTHING else FALSE)
    refuse_number(py, len, value)
    return py.unread_scalar()


@BUILTINS.add("tuple", spread=False)
def _tuple(py: Machine, source: Value | None = None, /) -> Value:
    return collect(py, source or Items())


@BUILTINS.add("list", spread=False)
def _list(py: Machine, source: Value | None = None, /) -> Value:
    return listed(py, source) if isinstance(source, PyIterator | Range) else py.new_list(collect(py, source or Items()))


@BUILTINS.add("set", spread=False)
def _set(py: Machine, source: Value | None = None, /) -> Set:
    return mappings.new_set(py, collect(py, source or Items(), any_order=True))


@BUILTINS.add("frozenset", spread=False)
def _frozenset(py: Machine, source: Value | None = None, /) -> Value:
    made = mappings.new_set(py, collect(py, source or Items(), any_order=True))
    made.mutable = False
    return made


@BUILTINS.add("dict", spread=False)
def make_dict(py: Machine, source: Value | None = None, /, **named: Value) -> Dict:
    made = mappings.new_dict(py)
    update(py, made, source or Items())
    for name, value in named.items():
        mappings.put(py, made, scalar(name), value)
    return made


def _accumulate(
    kind: type[ast.operator], neutral: int, py: Machine, source: Value, /, start: Value | None = None
) -> Value:
    first = scalar(neutral, py.at)

    def step(total: Value, item: Value) -> Value:
        skips_neutral = total is first and isinstance(item, PyNumber) and bool not in item.types
        return item if skips_neutral else binary(py, kind, total, item)

    if kind is ast.Add and start is None and (added := tallied(py, source, TOTAL)):
        return added
    return fold(py, source, start or first, step, any_order=start is None)


BUILTINS.add("sum", spread=False)(partial(_accumulate, ast.Add, 0))
MATH.add("prod", spread=False)(partial(_accumulate, ast.Mult, 1))


@MATH.add("fsum", spread=False)
def _fsum(py: Machine, source: Value, /) -> Value:
    """`math.fsum`, which adds exactly and rounds once."""

    def add(total: Value, item: Value) -> Value:
        if isinstance(total, PyNumber) and isinstance(item, PyNumber):
            return PyNumber(apply(Op.ADD, total.expr, amount(py, item), at=py.at), FRACTION)
        return py.unread_scalar(total, item)

    def rounded(total: Value) -> Value:
        precision = DOUBLE.with_accuracy(Accuracy.UNKNOWN)
        if not isinstance(total, PyNumber):
            return total
        return PyNumber(py.run.floats.marked(apply(Op.TO_FLOAT, total.expr, at=py.at), precision), FLOAT)

    start = PyNumber(literal(0), FRACTION)
    return py.run.each(fold(py, source, start, lambda *pair: py.each_of(pair, add), any_order=True), rounded)


@FUNCTOOLS.add("reduce", spread=False)
def _reduce(py: Machine, function: Value, source: Value, initial: Value = UNSET, /) -> Value:
    def step(total: Value, item: Value) -> Value:
        return py.run.each(total, lambda so_far: item if so_far is UNSET else py.call(function, so_far, item))

    result = fold(py, source, initial, step, any_order=False)
    return py.or_else(result, lambda: py.fail("TypeError", "reduces an empty sequence"))


def _extreme(
    op: Op, py: Machine, first: Value, /, *others: Value, key: Value = NOTHING, default: Value = UNSET
) -> Value:
    made: set[Expr] = set()
    beats = Op.LT if op is Op.MIN else Op.GT

    def by_value(best: Value, item: Value) -> Value:
        if isinstance(best, PyNumber) and isinstance(item, PyNumber):
            operands = [*(best.expr.args if best.expr in made else [best.expr]), item.expr]
            finite = py.run.floats.infinities.in_minimum(operands) if op is Op.MIN else operands
            made.add(expr := apply(op, *finite, at=py.at))
            # At a tie the earlier one stays, with its type.
            return item.or_other(apply(beats, item.expr, best.expr), best, expr)
        if isinstance(best, Opaque) or isinstance(item, Opaque):
            return py.unread(best, item)
        return item if best is UNSET else choose(py.run.decide(ordered(py, beats, item, best)), item, best)

    def by_key(best: Value, rival: Value) -> Value:
        """Each is a pair of a key and its item."""
        if not (isinstance(best, Items) and isinstance(rival, Items)):
            return rival if best is UNSET else py.unread(best, rival)
        return choose(py.run.decide(ordered(py, beats, rival.parts()[0], best.parts()[0])), rival, best)

    def step(best: Value, item: Value) -> Value:
        if key is NOTHING:
            return py.each_of([best, item], by_value)
        return py.each_of([best, Items.of([py.call(key, item), item])], by_key)

    def winner(best: Value) -> Value:
        if best is UNSET and default is UNSET:
            py.fail("ValueError", f"takes the {op.name.lower()}imum of nothing")
        return default if best is UNSET else best.parts()[1] if key is not NOTHING and isinstance(best, Items) else best

    source = Items.of([first, *others]) if others else first
    known = tallied(py, source, LEAST if op is Op.MIN else MOST) if key is NOTHING else None
    return py.run.each(known or fold(py, source, UNSET, step, any_order=key is NOTHING), winner)


BUILTINS.add("min", spread=False)(partial(_extreme, Op.MIN))
BUILTINS.add("max", spread=False)(partial(_extreme, Op.MAX))


def _on_flat(function: Value, py: Machine, source: Value, /) -> Value:
    """A NumPy reduction of one number, or of a list of numbers."""
    content = Items.of([source]) if isinstance(source, PyNumber) else sequence_content(py, source)
    flat = isinstance(content, Items) and all(isinstance(item, PyNumber) for item in content.parts())
    return py.call(function, content) if content and flat else py.unread_scalar(content or source)


def _mean(py: Machine, items: Value) -> Value:
    return binary(py, ast.Div, _accumulate(ast.Add, 0, py, items), py.call(BUILTINS["len"], items))


for _names, _function in (
    ("sum", BUILTINS["sum"]),
    ("prod", MATH["prod"]),
    ("min amin", BUILTINS["min"]),
    ("max amax", BUILTINS["max"]),
    ("mean", native("mean", _mean)),
):
    NUMPY.add(*_names.split())(partial(_on_flat, _function))


@NUMPY.add("where")
def _where(py: Machine, test: Value, then: Value, otherwise: Value, /) -> Value:
    if not all(isinstance(it, PyNumber) for it in (test, then, otherwise)):
        return py.unread_scalar(test, then, otherwise)
    return choose(py.run.branch(truth(py, test), py.at), then, otherwise)


@BUILTINS.add("any", spread=False)
def _any(py: Machine, source: Value, /) -> Value:
    return boolean(search(py, source, partial(truth, py)))


@BUILTINS.add("all", spread=False)
def _all(py: Machine, source: Value, /) -> Value:
    return boolean(negate(search(py, source, lambda item: negate(truth(py, item)))))


@BUILTINS.add("sorted", spread=False)
def _sorted(py: Machine, source: Value, /, *, key: Value = NOTHING, reverse: Value = NOTHING) -> Value:
    return py.new_list(sort(py, collect(py, source, any_order=key is NOTHING), key, reverse))


def sort(py: Machine, content: Value, key: Value, reverse: Value) -> Value:
    def in_order(before: Op, values: list[Value]) -> Value:
        """A stable insertion sort, in which a swap may depend on the inputs."""
        pairs = [(value if key is NOTHING else py.call(key, value), value) for value in values]
        for end in range(1, len(pairs)):
            for place in range(end, 0, -1):
                py.run.step()
                low, high = pairs[place - 1 : place + 1]
                if (swap := py.run.decide(ordered(py, before, high[0], low[0]))) is FALSE:
                    break
                if swap is not TRUE and len(pairs) > MAX_SORTED:
                    return py.unread(*values)
                pairs[place - 1] = choose(swap, high[0], low[0]), choose(swap, high[1], low[1])
                pairs[place] = choose(swap, low[0], high[0]), choose(swap, low[1], high[1])
        return Items.of(value for _, value in pairs)

    def sorting(before: Op) -> Value:
        return py.with_content(content, lambda items: each_length(py, items, partial(in_order, before)))

    return py.run.fork(truth(py, reverse), lambda: sorting(Op.GT), lambda: sorting(Op.LT))
