"""Work out the value that a constructor gives an attribute."""

from __future__ import annotations

import ast
from functools import partial

from checker.readers.code.behaviour.symbols import Flat, Symbolic, SymbolKind
from checker.readers.code.python.behaviour.class_attributes import in_class
from checker.readers.code.python.behaviour.machine import SymbolicMachine
from checker.readers.code.python.behaviour.state import assigned_later
from checker.readers.code.python.outer_writes import CONSTRUCTORS
from checker.readers.code.python.syntax import assigned_attributes
from checker.readers.code.python.values import (
    Arguments,
    Function,
    Instance,
)
from checker.readers.code.values import NOTHING, UNSET, Primitive, Value, options
from checker.terms.expr import Expr, Op
from checker.terms.walk import rewrite, unwrapped, written_inputs


def constructed(py: SymbolicMachine, instance: Instance, name: str, default: Value) -> Value:
    """The value that a constructor gives an attribute, in terms of the attributes that mean the same on both sides."""
    cls, run, own_words = instance.cls, py.run, py.request.own_words
    setters = [
        it.name
        for base in cls.known
        for it in (base.node.body if base.node else ())
        if isinstance(it, ast.FunctionDef) and name in assigned_attributes(it)  # type: ignore[arg-type]
    ]
    if not setters:
        return UNSET if name in py.request.recomputed else default
    constructor = in_class(py, cls, setters[0])
    if instance in py.constructing or not set(setters) <= set(CONSTRUCTORS) or not isinstance(constructor, Function):
        return UNSET
    if any(it.node and name in assigned_attributes(it.node) for it in cls.heirs):
        return UNSET
    signature = constructor.signature
    arguments = {
        it: signature.defaults[it]
        if it in own_words | py.request.new_keys and it in signature.defaults
        else py.symbolic(run.view(Flat(f"{cls.name}({it})"), it, py.at))
        for it in (*signature.positional[1:], *signature.keyword_only)
    }
    start = py.objects[instance]
    py.constructing.add(instance)
    with run.trial():
        ends = run.follow(run.state, lambda: py.apply(constructor, Arguments([instance], arguments)))
        held = {it: run.read(py.stores, it.name) for it in py.stored_under(start)} if ends else {}
    py.constructing.remove(instance)
    kept = {
        unwrapped(it.expr): part.node
        for part, it in held.items()
        if isinstance(it, (Symbolic, Primitive))
        and run.symbol_of(it.expr)
        and part.head[1:] not in own_words | py.request.recomputed
    }

    def restated(node: Expr) -> Expr | None:
        symbol = run.symbol_of(node) if node.op is Op.INPUT else None
        if node in kept or symbol is None or not symbol.operands or symbol.origin is SymbolKind.CALL:
            return kept.get(node)
        operands = tuple(rewrite(it, restated) for it in symbol.operands)
        if symbol.origin is SymbolKind.TEST:
            return run.test(operands[0], symbol.head, symbol.at, is_asked=symbol.is_asked)
        is_part = symbol.head.startswith((".", "[")) and len(operands) == 1
        return run.part(operands[0], symbol.head, symbol.at) if is_part else None

    def again(value: Value) -> Value:
        if isinstance(value, Symbolic):
            return py.symbolic(rewrite(value.expr, restated))
        return value.with_expr(rewrite(value.expr, restated)) if isinstance(value, Primitive) else value

    value = next((it for part, it in held.items() if part.head == f".{name}"), UNSET)
    cases = [(rewrite(test, restated), it) for test, it in options(value)]
    if not all(isinstance(it, (Symbolic, Primitive)) or it is NOTHING for _, it in cases):
        return UNSET
    # It keeps its first value when a method assigns what it was computed from.
    later = {f".{word}" for base in cls.known if base.node for word in assigned_later(base.node)}
    values = (again(it) for _, it in cases)
    sources = written_inputs(*(it.expr for it in values if isinstance(it, (Symbolic, Primitive))))
    if any(it in run.symbols and run.symbols[it].head in later for it in sources):
        return UNSET
    return run.first([(test, partial(again, it)) for test, it in cases])
