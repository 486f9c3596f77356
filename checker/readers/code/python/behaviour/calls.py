"""Calls while a behaviour is read: of symbols, of built-in functions on symbols, and of `print`."""

from __future__ import annotations

import re
from collections.abc import Sequence
from functools import partial

from checker.readers.code.behaviour.result import SMALL_LINES, Channel, Loops
from checker.readers.code.behaviour.symbols import SAME_TEXT, Flat, Symbolic, SymbolKind
from checker.readers.code.names import is_logging, words_of
from checker.readers.code.python.behaviour import operations, sequences, texts
from checker.readers.code.python.behaviour.conversions import as_array, as_number
from checker.readers.code.python.behaviour.lasting import is_changed_state
from checker.readers.code.python.behaviour.machine import SymbolicMachine, key_text
from checker.readers.code.python.behaviour.objects import as_object, attribute
from checker.readers.code.python.behaviour.outputs import FORMAT, leaves
from checker.readers.code.python.behaviour.parts import each_symbol, read_part
from checker.readers.code.python.behaviour.state import is_defined
from checker.readers.code.python.behaviour.unread_calls import emit_arguments, seems_getter, spelled_callee, unread_call
from checker.readers.code.python.calls import apply
from checker.readers.code.python.iteration import collect
from checker.readers.code.python.library import numeric
from checker.readers.code.python.library.evaluation import visible
from checker.readers.code.python.values import (
    CONTENT,
    FLOAT,
    INT,
    Arguments,
    Bound,
    Consumer,
    Dict,
    Function,
    Infinity,
    Instance,
    List,
    Native,
    PyIterator,
    PyNumber,
    Set,
    boolean,
    constant,
    text_of,
)
from checker.readers.code.values import NOTHING, UNSET, Choice, Opaque, Value, options
from checker.terms.domain import BOOLEANS
from checker.terms.expr import TRUE, Expr, Op
from checker.terms.walk import postorder, unwrapped, written_inputs

_ON_NUMBERS = frozenset({*numeric.MATH, *numeric.NUMPY, *numeric.BUILTINS, *numeric.OPERATOR, "range", "Fraction"})
_ROUNDING = frozenset({"int", "round", "floor", "ceil", "trunc"})
_RATIOS = frozenset({"ratio", "fraction", "frac", "factor", "scale", "time", "latency", "seconds"})
_OVER_NUMBERS = frozenset({"min", "max", "sum", "prod", "fsum"})
_REARRANGING = frozenset(
    {"sorted", "reversed", "set", "frozenset", "product", "chain", "type", "vars", "deepcopy", "copy", "asdict", "dict"}
)
_FORMATTING = frozenset({"str", "repr", "format", "join"})
_OF_ARRAYS = frozenset({"axis", "keepdims", "dtype"})
# The methods of Python's own types that change nothing.
_LOOK_UPS = frozenset(
    {"items", "keys", "values", "startswith", "endswith", "split", "format", "join", "bit_length", "index", "count"}
)


def call(py: SymbolicMachine, callee: Value, is_discarded: bool, arguments: Arguments) -> Value:
    def one(option: Value) -> Value:
        if isinstance(option, Symbolic):
            return each_symbol(py, py.stable(option.expr), partial(_call_symbol, py, arguments, is_discarded))
        function = option.function if isinstance(option, Bound) else option
        passed = arguments.after(option.receiver) if isinstance(option, Bound) else arguments
        if isinstance(function, Native):
            return _call_native(py, function, passed, is_method=function is not option)
        if isinstance(function, Function):
            return _call_function(py, function, passed, is_discarded)
        if isinstance(option, Opaque) and is_discarded and not is_logging(spelled_callee(py, "")):
            emit_arguments(py, "a function", arguments.positional, arguments.keywords)
        return py.apply(option, arguments)

    return py.run.each(py.run.each(callee, partial(as_object, py)), one)


def _call_function(py: SymbolicMachine, function: Function, arguments: Arguments, is_discarded: bool) -> Value:
    name = function.signature.name
    is_inner = any(it.function for it in function.home.outwards())
    is_small = is_inner or (function.node.end_lineno or 0) - function.node.lineno <= SMALL_LINES or not py.run.entered
    owner, *keys = arguments.positional or [NOTHING]
    is_getter = owner in py.objects and seems_getter(py, f".{name}", keys) and not arguments.keywords
    if not py.request.follows(name, is_small):
        if is_getter:
            return unread_call(py, f".{name}", [owner], Arguments(keys), is_discarded)
        return unread_call(py, name, [], arguments, is_discarded, is_own=True)
    py.run.getters.update([name] * is_getter)
    for decorator in py.decorators.get(function, ()):
        made = py.run.unread_call(Flat(f"@{decorator}"), f"@{decorator}", py.at, [], is_discarded=False)
        # With other arguments, it may do something else.
        effect = made.node if "(" in decorator else TRUE
        py.run.emit(Channel.HANDED, f"the effect of `@{decorator.partition('(')[0]}`", effect, py.at)
    is_awaited = py.node in py.awaited or not py.run.entered
    return py.or_view(apply(py, function, arguments, is_awaited), "{}", [function, *arguments.values])


def _call_symbol(py: SymbolicMachine, arguments: Arguments, is_discarded: bool, callee: Expr) -> Value:
    symbol = py.run.symbol_of(callee)
    if symbol is None:
        return py.apply(Opaque(py.why()), arguments)
    owners = py.owners(symbol)
    if not owners or (
        not owners[-1].operands and owners[-1].origin is SymbolKind.VIEW and owners[-1].head in py.libraries
    ):
        name = "".join(it.head for it in (*reversed(owners), symbol))
        is_named = not (owners[-1] if owners else symbol).operands and symbol.origin is SymbolKind.VIEW
        return unread_call(
            py, name if is_named else "()", [] if is_named else [py.symbolic(callee)], arguments, is_discarded
        )
    receiver, word, given = py.symbolic(owners[0].node), symbol.head[1:], arguments.positional
    if word == "get" and 1 <= len(given) <= 2 and not arguments.keywords:
        if not (key := key_text(given[0])):
            return py.view("get({})", receiver, *given)
        return _if_present(py, receiver, f"[{key}]", text_of(given[0]) or "", [*given, NOTHING][1])
    axis = arguments.values[0] if word == "size" and len(arguments.values) == 1 else None
    if isinstance(axis, PyNumber) and not (is_discarded or py.files.once(is_defined, word)):
        py.assume("is that item of the tensor's `shape`")
        return sequences.item(py, attribute(py, receiver, "shape"), axis)
    if word in SAME_TEXT and not given:
        same = py.run.view(Flat(word, (receiver.expr,)), py.label, py.at, usual=receiver.expr)
        for it in py.run.symbols_in(same):
            it.is_text = True
        return py.symbolic(same)
    if word in _LOOK_UPS and not given and not is_discarded and not py.is_touched(receiver.expr):
        return py.symbolic(py.run.part(receiver.expr, f"{word}()", py.at, spelled=f"{{}}.{word}()"))
    if word in _LOOK_UPS and not is_discarded:
        return py.view(f"{word}({{}})", receiver, *arguments.values)
    py.receivers.add(py.stable(receiver.expr))
    return unread_call(py, symbol.head, [receiver], arguments, is_discarded)


def _if_present(py: SymbolicMachine, whole: Symbolic, step: str, word: str, default: Value) -> Value:
    present = py.run.branch(operations.is_present(py, whole.expr, step, word), py.at)
    return py.run.fork(present, lambda: read_part(py, whole.expr, step, word), lambda: default)


def _call_native(py: SymbolicMachine, function: Native, arguments: Arguments, *, is_method: bool) -> Value:
    name, given = function.name, arguments.positional
    if name == "cached" and isinstance(kept := function.holds[0], Function) and is_changed_state(py, kept):
        return py.view("kept by {}", kept, *arguments.values)
    if name == "print":
        return _print(py, given)
    if any(isinstance(it, Choice) and any(py.content_symbol(one) for _, one in it.options) for it in given):
        return py.each_of(
            given,
            lambda *chosen: _call_native(py, function, Arguments([*chosen], arguments.keywords), is_method=is_method),
        )
    if name == "abs" and len(given) == 1 and any(isinstance(it, Infinity) for _, it in options(given[0])):
        finite = partial(_call_native, py, function, is_method=is_method)
        return py.run.each(given[0], lambda it: Infinity(1) if isinstance(it, Infinity) else finite(Arguments([it])))
    if len(given) == 1 and name in ("all", "any", "len", "list", "tuple", *_OVER_NUMBERS):
        arguments = Arguments(given := [as_array(py, given[0])], arguments.keywords, arguments.rest)
    template = f"{name}({{}}; {', '.join(arguments.keywords)})"
    if (
        name in {*numeric.NUMPY, *_OVER_NUMBERS}
        and not is_method
        and arguments.keywords.keys() & _OF_ARRAYS
        and "out" not in arguments.keywords
    ):
        py.run.has_open_loops = True
        is_wide = arguments.keywords.keys() == {"dtype"} and bool(re.search(r"dtype=[\w.]*64\)$", py.label))
        if is_wide and py.request.loops is Loops.UNROLLED:  # A witness has small whole numbers.
            return _call_native(py, function, Arguments(given), is_method=False)
        return py.view(template, *arguments.values)
    if given and not arguments.rest and (known := _on_symbols(py, function, arguments, template, is_method)):
        return known
    if name in _OVER_NUMBERS and given and "key" not in arguments.keywords:
        given = (
            [as_number(py, it) for it in given]
            if given[1:] and name in ("min", "max")
            else [_numbers_in(py, given[0]), *given[1:]]
        )
    elif name in _ON_NUMBERS and not is_method:
        if name in _ROUNDING and given:
            given = [_with_ratios(py, name, given[0], has_digits=len(arguments.values) > 1), *given[1:]]
        given = [as_number(py, it, is_real=name in _ROUNDING and not place) for place, it in enumerate(given)]
    elif name == "get" and is_method and isinstance(given[0], Dict) and given[1:]:
        given = [given[0], sequences.as_key(py, given[0], given[1]), *given[2:]]
    if name == "join" and len(given) == 2 and isinstance(given[1], PyIterator):
        arguments = Arguments(given := [given[0], collect(py, given[1])])
    listed = [py.run.read(it, CONTENT) for it in given[1:] if name == "join" and isinstance(it, List)]
    if name in _FORMATTING and texts.is_formatted(py, [*arguments.values, *listed]):
        return texts.built(py, name, arguments.positional, arguments.keywords)
    result = py.apply(function, Arguments(given, arguments.keywords, arguments.rest))
    if name in _FORMATTING and isinstance(result, Opaque):
        return texts.built(py, name, arguments.positional, arguments.keywords)
    evaluates = name in ("eval", "exec") and not is_method and isinstance(result, Opaque)
    if evaluates:
        module = py.frame.module
        py.run.premises[f"it evaluates text, which may use what changed in {module.path}"] = tuple(module.lines)
    seen = visible(py) if evaluates or (name in ("locals", "vars") and not given) else []
    result = py.or_view(result, template, [function, *arguments.values, *seen])
    if name in ("min", "max") and "default" in arguments.keywords:
        return _or_default(py, result, arguments.keywords["default"])
    return result


def _or_default(py: SymbolicMachine, extreme: Value, default: Value) -> Value:
    """The result of a loop over a symbol does not show whether there were any items."""
    flat = py.flatten(extreme)
    symbols = (py.run.symbols.get(it) for it in written_inputs(*flat.operands))
    if not any(it and it.origin is SymbolKind.STATE for it in symbols):
        return extreme
    is_empty = py.run.view(Flat("is of no items", flat.operands), f"{py.label} has no items", py.at, BOOLEANS)
    return py.run.fork(is_empty, lambda: default, lambda: extreme)


def _with_ratios(py: SymbolicMachine, rounding: str, value: Value, *, has_digits: bool) -> Value:
    """Code that rounds a product takes a factor to be real: one that is named as a ratio, or else the last.

    `int` alone shows less, since it is often written where it does nothing. Rounding to digits shows more.
    """
    if not isinstance(value, (PyNumber, Symbolic)) or unwrapped(value.expr).op not in (Op.MUL, Op.INPUT):
        return value
    nodes = postorder(value.expr, children=lambda it: it.args if it.op is Op.MUL or it.op.is_transparent else ())
    factors = [symbol for it in nodes if it.op is Op.INPUT and (symbol := py.run.symbol_of(it)) and not symbol.is_whole]
    named = [it for it in factors if not _RATIOS.isdisjoint(words_of(it.label.partition("(")[0])[-1:])]
    is_whole = isinstance(value, Symbolic) or value.types == INT
    for symbol in named or factors[-1:] * (rounding != "int" and is_whole):
        symbol.is_real = True
        symbol.is_ratio |= bool(named) or has_digits
    return PyNumber(value.expr, FLOAT) if isinstance(value, PyNumber) and is_whole and named else value


def _on_symbols(
    py: SymbolicMachine, function: Native, arguments: Arguments, template: str, is_method: bool
) -> Value | None:
    """The built-in functions that must look into a symbol, or into a container whose items are one."""
    name, given = function.name, arguments.positional
    first, symbol = given[0], py.content_symbol(given[0])
    if name in ("getattr", "hasattr") and (isinstance(first, Symbolic) or first in py.objects) and given[1:]:
        return _named_attribute(py, name, *given)
    if name == "setattr" and len(given) == 3 and (isinstance(first, Symbolic) or first in py.objects):
        word = text_of(given[1])
        return (
            py.set_attribute(first, word, given[2])
            if word
            else unread_call(py, name, [first], Arguments(given[1:]), True)
        )
    if name == "isinstance" and isinstance(first, Instance) and first in py.objects and given[-1] in first.cls.heirs:
        return py.apply(function, Arguments([py.symbolic(py.objects[first]), *given[1:]]))
    if name == "zip" and any(map(py.content_symbol, given)):
        return py.run.create(PyIterator(lambda consume, _: sequences.iterate(py, given, py.here(consume)), given))
    if name == "enumerate" and symbol and len(arguments.values) == 1:
        counted = partial(sequences.iterate, py, given, is_counted=True)
        return py.run.create(PyIterator(lambda consume, _: counted(py.here(consume)), given))
    if name == "map" and len(given) == 2 and isinstance(first, Native) and py.content_symbol(given[1]):
        each = partial(_call_with, py, first)
        return py.run.create(PyIterator(lambda consume, _: py.iterate(given[1], lambda it: consume(each(it))), given))
    if name in _REARRANGING and not is_method and (any(map(py.content_symbol, given)) or first in py.objects):
        return py.view(template, *arguments.values)
    if symbol is None:
        return None
    if name == "next":
        return unread_call(py, name, [first], Arguments(given[1:]), is_discarded=False)
    if name == "len":
        return sequences.length(py, symbol)
    if name in ("prod", "sum") and not (is_method or arguments.values[1:]) and py.request.loops is Loops.UNROLLED:
        return sequences.total(py, symbol, is_product=name == "prod")  # NumPy's too: a witness may pass a flat list.
    py.run.has_open_loops |= name in ("prod", "sum")  # This asks for the reading that gives it items.
    if name in _ON_NUMBERS and (py.is_text(first) or not isinstance(first, Symbolic)) and name not in _OVER_NUMBERS:
        return py.view(template, *arguments.values)
    if not (is_method and isinstance(first, (List, Set, Dict))):
        return None
    if name == "append" and isinstance(first, List) and len(arguments.values) == 2:
        py.run.write(first, CONTENT, py.view("append({})", symbol, given[-1]))  # as a comprehension does
        return NOTHING
    result = py.view(template, *arguments.values)
    if name not in _LOOK_UPS and name not in ("get", "copy"):
        change_content(py, first, f"after {template}", arguments.values[1:])
    return result


def _call_with(py: SymbolicMachine, function: Value, argument: Value) -> Value:
    return call(py, function, False, Arguments([argument]))


def change_content(py: SymbolicMachine, container: List | Set | Dict, template: str, operands: Sequence[Value]) -> None:
    """Make the container's items a symbol for what an operation makes of them."""
    content = py.view(template, container, *operands)
    py.with_unknown_keys.add(container)
    for slot in list(container.keys):
        py.run.write(container, slot, content if slot is CONTENT else UNSET)


def _named_attribute(py: SymbolicMachine, name: str, owner: Value, word: Value, default: Value = UNSET) -> Value:
    spelled = text_of(word)
    if spelled is None:
        return py.view(f"{name}({{}})", owner, word, default)
    if name == "getattr" and default is UNSET:
        return attribute(py, owner, spelled)
    whole = owner.expr if isinstance(owner, Symbolic) else py.objects[owner]
    is_stored = any(it.head == f".{spelled}" for it in py.stored_under(whole))
    present = TRUE if is_stored else py.run.branch(operations.is_present(py, whole, f".{spelled}", spelled), py.at)
    if name == "hasattr":
        return boolean(present)
    return py.run.fork(present, lambda: attribute(py, owner, spelled), lambda: default)


def _numbers_in(py: SymbolicMachine, source: Value) -> Value:
    def produce(consume: Consumer, any_order: bool) -> None:
        py.iterate(source, lambda it: consume(as_number(py, it)), any_order)

    return py.run.create(PyIterator(produce, [source]))


def _print(py: SymbolicMachine, values: Sequence[Value]) -> Value:
    """Each number is an output, named after the text around it."""
    line = texts.built(py, "print", values)
    found = [
        it
        for it in leaves(py, "", line)
        if it.path.endswith(FORMAT) or not (it.is_text and constant(it.value) is not None)
    ]
    for leaf in found:
        py.run.fork(leaf.given, partial(py.run.emit, Channel.PRINTED, f"the printed{leaf.path}", leaf.value, py.at))
    if not found:
        words = " ".join(text_of(it) or "" for it in values).strip()
        py.run.emit(Channel.MESSAGE, f'whether "{words[:40]}" is printed', TRUE, py.at)
    return NOTHING
