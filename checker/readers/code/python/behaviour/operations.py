"""Python's operators, tests, strings and iteration where an operand is a symbol."""

from __future__ import annotations

import ast
import re
from collections.abc import Sequence
from fractions import Fraction
from functools import partial

from checker.readers.code.behaviour.recorder import joined
from checker.readers.code.behaviour.result import Loops
from checker.readers.code.behaviour.symbols import EQUALS, IS_BOOL, IS_NONE, IS_TRUE, Flat, Symbolic, SymbolKind
from checker.readers.code.loops import Loop, run_loop
from checker.readers.code.python.behaviour.conversions import as_array, as_number
from checker.readers.code.python.behaviour.in_place import note_augmented
from checker.readers.code.python.behaviour.machine import TEXT, SymbolicMachine, key_text, type_words, varies
from checker.readers.code.python.behaviour.objects import as_object
from checker.readers.code.python.behaviour.parts import each_symbol, may_raise, read_part
from checker.readers.code.python.behaviour.type_tests import type_test
from checker.readers.code.python.comparisons import equal, ordered
from checker.readers.code.python.mappings import DictKeys
from checker.readers.code.python.operators import BINARY, binary
from checker.readers.code.python.subscripts import Slice, get_item
from checker.readers.code.python.syntax import dotted_name
from checker.readers.code.python.values import (
    BOOL,
    CONTENT,
    Consumer,
    Dict,
    Infinity,
    Instance,
    Items,
    List,
    PyNumber,
    Range,
    Text,
    constant,
    scalar,
    text_of,
    unboxed,
)
from checker.readers.code.values import NOTHING, UNSET, Opaque, Value, options
from checker.terms.domain import BOOLEANS
from checker.terms.expr import FALSE, TRUE, Expr, Op, all_of, any_of, apply, negate

_KINDS = {word: kind for kind, (_, word) in BINARY.items()}
_SPEC = re.compile(r"(?<=[%:])[-+,\d]*\.\d+[efg%]")
_ABSENT = "\0"  # a key that no dict has


def operation(py: SymbolicMachine, name: str, operands: Sequence[Value]) -> Value | None:
    """See `Machine.on_symbols`."""
    if name == "mod" and isinstance(operands[0], Text) and is_formatted(py, operands[1:]):
        return text(py, name, operands)
    if name in _KINDS and all(isinstance(it, Infinity) for it in operands):
        return _on_infinities(py, name, operands)
    if not any(isinstance(it, Symbolic) or py.content_symbol(it) for it in operands):
        return None
    if name == "items":
        return operands[0]
    if name == "unpack":
        _require_length(py, *operands)
        return None
    if name == "item":
        return item(py, *operands)
    if name == "exit":  # A call inside the block is not the same as one after it.
        made = [it for one in py.flatten(operands[0]).operands[:1] for it in py.run.symbols_in(one)]
        if roots := [root for it in made if it.origin is SymbolKind.CALL for root in it.roots]:
            py.run.unread_call(Flat("exit", (made[0].node,)), py.label, py.at, roots, is_discarded=True)
        return None
    if isinstance(py.node, ast.AugAssign) and isinstance(operands[0], Symbolic) and name in _KINDS:
        note_augmented(py, name, operands[0], operands[-1])
    if name not in _KINDS or any(isinstance(it, Symbolic) and py.stable(it.expr) in py.sequences for it in operands):
        return py.view(f"{name}({{}})", *operands)
    if (name == "add" and any(map(py.is_text, operands))) or (name == "mod" and py.is_text(operands[0])):
        py.note_texts(operands if name == "add" else ())
        return text(py, name, operands)
    if name == "mul" and any(map(py.is_text, operands)):
        return py.view("mul({})", *operands)
    if (objects := [as_object(py, it) for it in operands]) != list(operands):
        return binary(py, _KINDS[name], objects[0], objects[1])
    if name != "matmul" and all(
        isinstance(it, (Symbolic, PyNumber, Infinity, Instance)) or it is NOTHING for it in operands
    ):
        if not any(isinstance(it, Symbolic) for it in operands):
            return None
        result = _as_numbers(py, name, operands)
        return (
            py.or_view(result, f"{name}({{}})", operands)
            if any(isinstance(it, Instance) for it in operands)
            else result
        )
    return py.view(f"{name}({{}})", *operands)


def _on_infinities(py: SymbolicMachine, name: str, operands: Sequence[Value]) -> Value:
    left, right = (it.sign for it in operands if isinstance(it, Infinity))
    if (name, left * right) in (("add", 1), ("sub", -1)):
        return operands[0]
    result = py.view(f"{name}({{}})", *operands)
    for symbol in py.run.symbols_in(result.expr):
        symbol.is_nan = True
    return result


def _require_length(py: SymbolicMachine, content: Value, count: Value) -> None:
    """Where loops are unrolled, a witness must give a symbol as many items as are unpacked from it."""
    if py.request.loops is Loops.UNROLLED and isinstance(content, Symbolic) and isinstance(count, PyNumber):

        def require(node: Expr) -> Value:
            py.run.unfinished.append((py.run.path, apply(Op.NE, length(py, py.symbolic(node)).expr, count.expr)))
            return NOTHING

        each_symbol(py, content.expr, require)


def _as_numbers(py: SymbolicMachine, name: str, operands: Sequence[Value]) -> Value:
    return binary(py, _KINDS[name], as_number(py, operands[0]), as_number(py, operands[1]))


def is_formatted(py: SymbolicMachine, parts: Sequence[Value]) -> bool:
    """Whether a string keeps these parts as outputs. A fixed number is part of its text, unless it is printed."""
    is_printed = isinstance(py.discarded, ast.Call) and dotted_name(py.discarded.func) == "print"
    return any(
        is_formatted(py, it.parts())
        if isinstance(it, Items)
        else isinstance(it, Symbolic) or (isinstance(it, PyNumber) and (is_printed or varies(it.expr)))
        for part in parts
        for _, it in options(part)
    )


def text(py: SymbolicMachine, template: str, parts: Sequence[Value], specs: str = "") -> Symbolic:
    """A string that is built from values. Its fixed parts are in the head, so that the others can be its outputs."""

    def flat(part: Value) -> Flat:
        return Flat(repr(known)) if (known := text_of(part)) is not None else py.flatten(part)

    shows_types = _shows_types(template, parts, specs)
    types = " ".join(type_words(parts)) * shows_types
    whole = joined(f"{TEXT}{template} {specs} {types}({{}})", map(flat, parts))
    node = py.run.view(whole, py.label, py.at, as_written=True)
    if node.op is Op.UNKNOWN:  # Its parts are still outputs, each under its own label.
        why = py.run.unknowns.reason(node.data.name)
        node = py.run.symbol(SymbolKind.UNREAD, Flat(""), why.reason, why.at).node
    for symbol in py.run.symbols_in(node):
        symbol.is_text = True
        py.texts[symbol.name] = tuple(parts)
        py.showing_types.update([symbol.name] * shows_types)
        py.formats[symbol.name] = specs or " ".join(
            _SPEC.findall(text_of(parts[0]) or "") if parts and template != "print" else ()
        )
    return py.symbolic(node)


def _shows_types(template: str, parts: Sequence[Value], specs: str) -> bool:
    """Whether a string may have `4.0` for a float where it has `4` for an integer."""
    pattern = text_of(parts[0]) if parts and template in ("mod", "format") and not specs else None
    if pattern and template == "mod":
        return bool(re.search(r"%[-\d]*[sr]", pattern))
    values = [it for it in parts if text_of(it) is None]
    return template != "print" and len(re.findall(r"[defg%](?:}| |$)", specs or _fields(pattern))) < len(values)


def _fields(pattern: str | None) -> str:
    return "".join(re.findall(r":[^{}]*}", pattern or ""))


def relation(py: SymbolicMachine, name: str, operands: Sequence[Value]) -> Expr | None:
    """See `Machine.relation`."""
    first, last = operands[0], operands[-1]
    if any(isinstance(it, Opaque) and not isinstance(it, Symbolic) for it in operands):
        return None
    if name == "true" and isinstance(first, Symbolic):
        if py.stable(first.expr) not in py.receivers or not py.handed_to(first.expr):
            return py.run.test(first.expr, IS_TRUE, py.at)
        # A method may have emptied it or filled it.
        later = py.run.view(py.as_now("true({})", operands), py.label, py.at, BOOLEANS)
        return all_of(negate(py.run.test(first.expr, IS_NONE, py.at, is_asked=False)), later)
    if name in ("==", "is"):
        symbol, other = (first, last) if isinstance(first, Symbolic) else (last, first)
        if isinstance(symbol, Symbolic) and (known := _equals(py, symbol, other)) is not None:
            is_strict = name == "is" and isinstance(other, PyNumber) and other.types == BOOL
            return all_of(known, py.run.for_each(symbol.expr, partial(_is_bool, py))) if is_strict else known
    if name in Op.__members__ and all(isinstance(unboxed(it), (Symbolic, PyNumber, Infinity)) for it in operands):
        is_real = any(_is_fraction(it) for it in operands)
        return ordered(py, Op[name], as_number(py, first, is_real=is_real), as_number(py, last, is_real=is_real))
    if name == "in" and isinstance(first, DictKeys):
        return any_of(*(all_of(present, equal(py, last, key.value)) for present, key in first.keys))
    if name == "in" and isinstance(first, Symbolic) and (key := key_text(last)):
        return is_present(py, first.expr, f"[{key}]", text_of(last) or "")
    if name == "isinstance":
        return type_test(py, first, last)
    return py.run.view(py.as_now(f"{name}({{}})", operands), py.label, py.at, BOOLEANS)


def _is_bool(py: SymbolicMachine, value: Expr) -> Expr:
    """`1 == True`, but `1 is not True`."""
    symbol = py.run.symbol_of(value)
    if symbol and symbol.is_boolean:
        return TRUE
    return py.run.view(Flat(IS_BOOL, (value,)), symbol.label if symbol else py.label, py.at, BOOLEANS, usual=TRUE)


def _is_fraction(value: Value) -> bool:
    return isinstance(value, PyNumber) and not varies(value.expr) and isinstance(constant(value.expr), Fraction)


def _equals(py: SymbolicMachine, symbol: Symbolic, other: Value) -> Expr | None:
    run = py.run
    if other is NOTHING:
        return run.test(symbol.expr, IS_NONE, py.at)
    if isinstance(other, Instance) and other.cls.members is not None:
        return run.test(symbol.expr, EQUALS + py.member_name(other), py.at)
    if isinstance(other, Text):
        return run.for_each(other.expr, lambda it: run.test(symbol.expr, f"{EQUALS}{constant(it)}", py.at))
    if isinstance(other, Symbolic):
        return apply(Op.EQ, symbol.expr, other.expr, at=py.at)
    if not isinstance(other, PyNumber):
        return None
    number = as_number(py, symbol, is_real=_is_fraction(other), may_be_none=True)
    for it in run.symbols_in(symbol.expr) if other.types == BOOL else ():
        it.seems_boolean = True
    return all_of(negate(run.test(symbol.expr, IS_NONE, py.at, is_asked=False)), equal(py, number, other))


def is_present(py: SymbolicMachine, whole: Expr, step: str, word: str) -> Expr:
    """Whether a symbol has an attribute or key. One that only this side knows is a new option, which is not set."""
    stored = (
        py.run.read(py.stores, it.name)
        for it in py.stored_under(whole)
        if it.head == step and it.operands[0] is py.stable(whole)
    )
    if any(it is not UNSET and all(one is not UNSET for _, one in options(it)) for it in stored):
        return TRUE
    if word in py.request.own_words or (word in py.request.new_keys and not py.is_set_elsewhere(word)):
        py.run.fixed[f"`{word}` is not set"] = None
        return FALSE
    if py.handed_to(whole) or (step.startswith("[") and py.stored_under(whole)):
        return py.run.view(py.as_now("has({})", [py.symbolic(whole), scalar(step)]), py.label, py.at, BOOLEANS)
    spelled = f"{{}} has {word or step}"
    return py.run.part(py.stable(whole), f"has {step}", py.at, BOOLEANS, spelled)


def item(py: SymbolicMachine, container: Value, index: Value) -> Value:
    def of(whole: Value, key: Value) -> Value:
        whole = as_array(py, whole)
        if isinstance(whole, Dict) and isinstance(key, Symbolic) and not py.content_symbol(whole):
            return py.run.each(as_key(py, whole, key), lambda it: get_item(py, whole, it))
        symbol = None if isinstance(whole, Dict) else py.content_symbol(whole)
        if symbol and symbol is not whole and py.is_touched(symbol.expr):
            return Opaque(py.why("is of a copy, which was made before or after a change"))
        if symbol and (spelled := key_text(key)) and not _may_alias(py, symbol, spelled):
            py.run.need(symbol.expr, py.at, "takes an item of None")
            return read_part(py, symbol.expr, f"[{spelled}]", text_of(key) or "")
        if symbol:
            found = py.view("item({})", symbol, key)
            may_raise(py, found.expr)
            return found
        if isinstance(whole, (List, Items, Range)):
            number = partial(as_number, py)
            key = Slice(tuple(map(number, key.bounds))) if isinstance(key, Slice) else number(key)  # type: ignore[arg-type]
        return py.or_view(get_item(py, whole, key), "item({})", [whole, key])

    return py.each_of([py.run.each(container, partial(as_object, py)), index], of)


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


def length(py: SymbolicMachine, whole: Symbolic) -> PyNumber:
    # A store under a string may add a key.
    keys = [py.run.read(py.stores, it.name) for it in py.stored_under(whole.expr) if it.head.startswith("['")]
    versions = [*py.handed_to(whole.expr), *keys]
    node = py.run.part(py.stable(whole.expr), "length", py.at, spelled="len({})")
    if versions:
        flat = joined("later length {}", map(py.flatten, [PyNumber(node), *versions]))
        node = py.run.view(flat, py.label, py.at, usual=node)
    py.run.numbers.update(it.name for it in py.run.symbols_in(node))
    return PyNumber(node)


def iterate(py: SymbolicMachine, columns: Sequence[Value], consume: Consumer) -> None:
    """Go through the items of one symbol, or through those of several sequences side by side."""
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
        row = [item(py, it, position()) for it in columns]
        consume(row[0] if len(row) == 1 else Items.of(row))

    run_loop(run, Loop(py.at, lambda: all_of(*(ordered(py, Op.LT, position(), it) for it in lengths)), body, advance))


def total(py: SymbolicMachine, items: Value, *, is_product: bool) -> Value:
    so_far, operator = py.holding(scalar(int(is_product))), ast.Mult if is_product else ast.Add

    def include(one: Value) -> None:
        py.run.write(so_far, CONTENT, binary(py, operator, py.run.read(so_far, CONTENT), one))

    iterate(py, [items], include)
    return py.run.read(so_far, CONTENT)
