"""Python's operators, tests, strings and iteration where an operand is a symbol."""

from __future__ import annotations

import ast
import re
from collections.abc import Sequence
from fractions import Fraction
from functools import partial

from checker.readers.code.behaviour.symbols import EQUALS, IS_BOOL, IS_NONE, IS_TRUE, Flat, Symbolic, SymbolKind
from checker.readers.code.python.behaviour.conversions import as_number
from checker.readers.code.python.behaviour.in_place import note_augmented
from checker.readers.code.python.behaviour.machine import SymbolicMachine, key_text, varies
from checker.readers.code.python.behaviour.objects import as_object
from checker.readers.code.python.behaviour.parts import read_part
from checker.readers.code.python.behaviour.sequences import item, repeated, require_length, viewed
from checker.readers.code.python.behaviour.texts import built, is_formatted
from checker.readers.code.python.behaviour.type_tests import type_test
from checker.readers.code.python.comparisons import equal, ordered
from checker.readers.code.python.mappings import DictKeys
from checker.readers.code.python.operators import BINARY, binary
from checker.readers.code.python.values import (
    BOOL,
    CONTENT,
    Dict,
    Infinity,
    Instance,
    PyNumber,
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


def operation(py: SymbolicMachine, name: str, operands: Sequence[Value]) -> Value | None:
    """See `Machine.on_symbols`."""
    if name == "mod" and isinstance(operands[0], Text) and is_formatted(py, operands[1:]):
        return built(py, name, operands)
    if name in _KINDS and all(isinstance(it, Infinity) for it in operands):
        return _on_infinities(py, name, operands)
    if name == "mul" and (filled := repeated(py, *operands)):
        return filled
    if not any(isinstance(it, Symbolic) or py.content_symbol(it) for it in operands):
        return None
    if name == "items":
        return operands[0]
    if name == "update":
        return _overridden(py, *operands)
    if name == "unpack":
        require_length(py, *operands)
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
        return built(py, name, operands)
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


def _overridden(py: SymbolicMachine, mapping: Value, source: Value) -> Value | None:
    """`defaults.update(options)`, after which each known key has the value of either."""
    content = py.run.read(mapping, CONTENT) if isinstance(mapping, Dict) else None
    if not (isinstance(mapping, Dict) and isinstance(source, Symbolic) and isinstance(content, DictKeys)):
        return None
    words = [key.slot for present, key in content.keys if present is TRUE and isinstance(key.slot, str)]
    if len(words) != len(content.keys):
        return None
    whole = py.view("updated({})", mapping, source)
    for word in words:
        py.run.write(mapping, word, _option_or(py, source, word, py.run.read(mapping, word)))
    py.run.write(mapping, CONTENT, whole)
    py.with_unknown_keys.add(mapping)
    return NOTHING


def _option_or(py: SymbolicMachine, options: Symbolic, word: str, default: Value) -> Value:
    def given() -> Value:
        value = read_part(py, options.expr, f"[{word!r}]", word)
        for it in py.run.symbols_in(value.expr) if isinstance(value, Symbolic) else ():
            it.is_real |= isinstance(default, PyNumber) and float in default.types
        return value

    return py.run.fork(py.run.branch(is_present(py, options.expr, f"[{word!r}]", ""), py.at), given, lambda: default)


def _on_infinities(py: SymbolicMachine, name: str, operands: Sequence[Value]) -> Value:
    left, right = (it.sign for it in operands if isinstance(it, Infinity))
    if (name, left * right) in (("add", 1), ("sub", -1)):
        return operands[0]
    result = py.view(f"{name}({{}})", *operands)
    for symbol in py.run.symbols_in(result.expr):
        symbol.is_nan = True
    return result


def _as_numbers(py: SymbolicMachine, name: str, operands: Sequence[Value]) -> Value:
    return binary(py, _KINDS[name], as_number(py, operands[0]), as_number(py, operands[1]))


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
    if name == "in" and isinstance(first, Symbolic) and (mapping := viewed(py, first, "keys()")):
        return relation(py, name, [mapping, last])
    if name == "in" and isinstance(first, DictKeys):
        return any_of(*(all_of(present, equal(py, last, key.value)) for present, key in first.keys))
    if name == "in" and isinstance(first, Symbolic) and (key := key_text(last)):
        word = text_of(last) or ""
        # A word that is only searched for may be part of a string, and no option.
        is_key = re.search(rf"""(?:\[|get\(|pop\()["']{re.escape(word)}["']""", "\n".join(py.frame.module.lines))
        return is_present(py, first.expr, f"[{key}]", word if is_key else "")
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
        # A member of `class Kind(str, Enum)` equals its string.
        return run.test(symbol.expr, EQUALS + (text_of(unboxed(other)) or py.member_name(other)), py.at)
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
