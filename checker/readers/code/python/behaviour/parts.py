"""Read and write the attributes and items of symbols, which come into being when they are first read.

`cfg.hidden` is a symbol of its own, and is another one after unread code was handed `cfg`.
"""

from __future__ import annotations

from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import partial

from checker.readers.code.behaviour.symbols import ERROR_OF, RAISES, Flat, Symbol, Symbolic, SymbolKind
from checker.readers.code.executor import TICK
from checker.readers.code.guards import UNREAD_RAISE
from checker.readers.code.python.behaviour.built_keys import rivals, stored_keys
from checker.readers.code.python.behaviour.class_attributes import in_class, note_default
from checker.readers.code.python.behaviour.declarations import declare, parse_text
from checker.readers.code.python.behaviour.machine import SymbolicMachine
from checker.readers.code.python.behaviour.new_fields import Evidence, evidence_of_field
from checker.readers.code.python.behaviour.state import properties
from checker.readers.code.python.values import (
    CONTENT,
    Class,
    Dict,
    Function,
    Instance,
    Items,
    List,
    Module,
    PyNumber,
    Raised,
    Set,
    Text,
    scalar,
)
from checker.readers.code.store import Cell
from checker.readers.code.values import NOTHING, UNSET, Opaque, Primitive, Record, Value, choose
from checker.terms.domain import BOOLEANS
from checker.terms.expr import FALSE, TRUE, Expr, Op
from checker.terms.walk import unwrapped


def each_symbol(py: SymbolicMachine, expr: Expr, action: Callable[[Expr], Value]) -> Value:
    """Run the action on each symbol that the expression may be, on its own path."""
    node = unwrapped(expr)
    if node.op is Op.ITE:
        return py.run.fork(node.args[0], *(partial(each_symbol, py, arm, action) for arm in node.args[1:]))
    return action(node)


def read_part(py: SymbolicMachine, whole: Expr, step: str, word: str = "") -> Value:
    """An attribute or a fixed item of a symbol. `word` is its name or key."""

    def of(node: Expr) -> Value:
        part = py.run.part(node, step, py.at)
        symbol = py.run.symbol_of(part)
        if symbol is None:
            return py.symbolic(part)
        return py.or_else(py.run.read(py.stores, symbol.name), partial(initial, symbol))

    def initial(symbol: Symbol) -> Value:
        if word in py.request.own_words and word in py.request.defaults and symbol.origin is SymbolKind.INPUT:
            evidence = evidence_of_field(py.request.declared, word, symbol.label, py.frame.module.lines)
            if evidence > (Evidence.SOME if py.is_set_elsewhere(word) else Evidence.NONE):
                py.run.fixed[f"`{symbol.label}` has its default, {py.request.defaults[word]}"] = None
                return py.evaluate_plainly(parse_text(py.request.defaults[word]))
            if evidence or not py.is_set_elsewhere(word):
                why = py.why("is named as a field that only one side declares, but its object may be of another class")
                return Opaque(replace(why, given="", hint="Annotate the object with its class."))
        if word in py.request.recomputed and step.startswith("."):
            return stored_otherwise(py)
        if word in py.request.defaults and symbol.origin is SymbolKind.INPUT:
            py.defaults[symbol.label] = py.evaluate_plainly(parse_text(py.request.defaults[word]))
            kind = py.request.types.get(word)
            declare(py, symbol.node, None, parse_text(kind) if kind else None, py.defaults[symbol.label])
        for cls in py.homes if word in py.request.changed and symbol.origin is SymbolKind.INPUT else ():
            if (cls.name, word) in py.request.changed_members:  # The object may be of this class.
                note_default(py, cls, word)
        if step.startswith("['") and rivals(word, stored_keys(py, py.symbolic(symbol.operands[0]))):
            return py.view("item({})", py.symbolic(symbol.operands[0]), scalar(word))
        may_raise(py, symbol.node)
        if step.startswith("."):
            symbol.computed_from = py.files.once(properties).get(word, frozenset())
        symbol.is_required |= py.run.path is TRUE and not py.handlers and not py.handed_to(symbol.operands[0])
        if step.startswith(".") and py.stored_under(symbol.operands[0]) and py.is_property(word):
            # It may be computed from what was stored.
            flat = py.as_now(f"later {word}({{}})", [py.symbolic(symbol.operands[0])])
            return py.symbolic(py.run.view(flat, symbol.label, py.at, usual=symbol.node))
        return current(py, symbol.node)

    return each_symbol(py, py.stable(whole), of)


def current(py: SymbolicMachine, part: Expr) -> Value:
    """The part as it is now, which is another symbol once unread code was handed what holds it."""
    symbol = py.run.symbols_in(part)[0]
    versions = [it for owner in py.owners(symbol) if (it := py.run.read(py.versions, owner.name)) is not UNSET]
    if not versions:
        return py.symbolic(part)
    flat = py.flatten(Items.of([py.symbolic(py.stable(part)), *versions]))
    later = py.run.view(flat._replace(shape=f"later {flat.shape}"), symbol.label, py.at, usual=part)
    for made in py.run.symbols_in(later):
        made.is_whole = symbol.is_whole
        made.is_real, made.is_text, made.is_boolean = symbol.is_real, symbol.is_text, symbol.is_boolean
    return py.symbolic(later)


def may_raise(py: SymbolicMachine, cause: Expr) -> None:
    """Let a handler catch what reading or calling a symbol may raise."""
    if any(handler.catches for handler in py.handlers):
        raises = py.run.view(Flat(RAISES, (cause,)), f"{py.label} raises", py.at, BOOLEANS)
        for symbol in py.run.symbols_in(raises):
            py.note_shield(symbol)
        error = py.run.view(Flat(ERROR_OF, (cause,)), f"the error of {py.label}", py.at)
        py.propagate(Raised(py.symbolic(error), py.at, UNREAD_RAISE), raises)


def write_part(py: SymbolicMachine, whole: Expr, step: str, value: Value) -> None:
    def store(node: Expr) -> Value:
        for symbol in py.run.symbols_in(py.run.part(node, step, py.at)):
            py.stored_at[symbol.name] = py.at
            py.run.write(py.stores, symbol.name, value)
        return NOTHING

    each_symbol(py, py.stable(whole), store)


def shared_with_copy(py: SymbolicMachine, part: Symbol) -> Expr | None:
    """`c.m` for `copy(c).m`, since a shallow copy holds the very objects that its original does."""
    path = [part, *py.owners(part)]
    place = next((place for place, it in enumerate(path) if it.head.startswith(("copy(", ".copy(", "dict("))), 0)
    if not (place and path[place].operands):
        return None
    original = py.stable(path[place].operands[0])
    for step in reversed(path[:place]):
        original = py.run.part(original, step.head, py.at)
    return original


def lend(py: SymbolicMachine, values: Sequence[Value], keepers: Sequence[Value]) -> None:
    """Note that the objects may keep the containers and functions that their unread code is handed."""
    lent = [it for it in values if isinstance(it, (List, Set, Dict, Function))]
    for symbol in _symbols(py, keepers) if lent else ():
        py.kept.setdefault(symbol, {}).update(dict.fromkeys(lent))


def kept_by(py: SymbolicMachine, keepers: Sequence[Value]) -> list[Value]:
    """What was made in a trial that was undone, as in an earlier reading of a loop's pass, is left out."""
    lent = (it for symbol in _symbols(py, keepers) for it in py.kept.get(symbol, ()))
    return [it for it in lent if not isinstance(it, Record) or py.run.exists(it)]


def _symbols(py: SymbolicMachine, values: Sequence[Value]) -> list[Symbol]:
    return [symbol for it in values if isinstance(it, Symbolic) for symbol in py.run.symbols_in(py.stable(it.expr))]


def hand_over(py: SymbolicMachine, values: list[Value], call: Expr) -> None:
    """Give all that an unread call can reach the value that it leaves there."""
    run, pending, seen, written = py.run, list(values), set[Value](), set[Cell]()
    count = 0

    def left(value: Value) -> Value:
        nonlocal count
        count += 1
        flat, usual = Flat(f"left {count}", (call,)), getattr(value, "expr", None)
        if isinstance(value, PyNumber):
            return value.with_expr(run.view(flat, py.label, py.at, value.domain or BOOLEANS, usual=usual))
        if value is NOTHING or isinstance(value, Text):
            changes = run.view(Flat(f"changes {count}", (call,)), py.label, py.at, BOOLEANS, usual=FALSE)
            return choose(changes, py.symbolic(run.view(flat, f"what {py.label} leaves", py.at)), value)
        is_replaced = isinstance(value, (Symbolic, Items))
        return py.symbolic(run.view(flat, f"what {py.label} leaves", py.at, usual=usual)) if is_replaced else value

    for value in pending:
        if value in seen or isinstance(value, (Primitive, Class, Module, Function)):
            continue
        seen.add(value)
        run.step(TICK)
        whole = value.expr if isinstance(value, Symbolic) else py.objects.get(value)
        cells: list[Cell] = [(py.stores, it.name) for it in py.stored_under(whole)] if whole else []
        for symbol in run.symbols_in(py.stable(whole)) if whole else ():
            if symbol.name not in run.numbers and symbol.name not in py.texts:
                run.write(py.versions, symbol.name, PyNumber(call))
        if isinstance(value, (List, Set, Dict, Instance)) and not (isinstance(value, Instance) and value.cls.members):
            _own_class_values(py, value)
            py.with_unknown_keys.add(value)
            cells += [(value, key) for key in value.keys]
        pending += value.parts()
        for record, key in (it for it in cells if it not in written):
            written.add((record, key))
            pending.append(held := run.read(record, key))
            if record.mutable and not (isinstance(held, Items) and key is not CONTENT):
                run.write(record, key, run.each(held, left))


def _own_class_values(py: SymbolicMachine, value: Value) -> None:
    """Give an object that was made here its own cell for each plain value of its class, which a call may replace."""
    if not isinstance(value, Instance) or value in py.objects:
        return
    for key in {key: None for cls in value.cls.known for key in cls.keys if isinstance(key, str) and key[:2] != "__"}:
        held = in_class(py, value.cls, key)
        if py.run.read(value, key) is UNSET and (held is NOTHING or isinstance(held, (PyNumber, Text))):
            py.run.write(value, key, held)


def stored_otherwise(py: SymbolicMachine) -> Opaque:
    why = py.why("is now stored by another formula, which may make up for the change here")
    return Opaque(replace(why, given=""))
