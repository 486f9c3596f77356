"""Read a symbol whose class is known as an object of that class.

Its methods and properties are followed, and only what the object would hold itself is a symbol.
"""

from __future__ import annotations

import ast
from collections.abc import Callable
from functools import partial

from checker.readers.code.behaviour.symbols import EQUALS, Flat, Symbolic, SymbolKind
from checker.readers.code.python.attributes import get_attribute
from checker.readers.code.python.behaviour.class_attributes import (
    attribute_declarations,
    holds,
    in_class,
    lacks,
    note_default,
)
from checker.readers.code.python.behaviour.constructed import constructed
from checker.readers.code.python.behaviour.conversions import as_array
from checker.readers.code.python.behaviour.declarations import declare
from checker.readers.code.python.behaviour.lasting import is_changed_state, on_entry
from checker.readers.code.python.behaviour.machine import SymbolicMachine
from checker.readers.code.python.behaviour.parts import current, each_symbol, read_part, stored_otherwise
from checker.readers.code.python.comparisons import equal
from checker.readers.code.python.syntax import dotted_name
from checker.readers.code.python.values import (
    Class,
    Descriptor,
    Function,
    Instance,
    Module,
)
from checker.readers.code.values import UNSET, Primitive, Value
from checker.terms.expr import TRUE, Expr


def as_object(py: SymbolicMachine, value: Value) -> Value:
    """An object in place of each symbol whose class is known."""

    def made(node: Expr) -> Value:
        symbol = py.run.symbol_of(node)
        cls = py.classes.get(symbol.name) if symbol else None
        if cls is None:
            return py.symbolic(node)
        if cls.members:
            members = dict.fromkeys(cls.members.values())
            return py.run.first([(equal(py, py.symbolic(node), it), partial(lambda it: it, it)) for it in members])
        return _object_of(py, cls, node)

    if not isinstance(value, Symbolic) or not any(
        it.name in py.classes for it in py.run.symbols_in(py.stable(value.expr))
    ):
        return value
    return each_symbol(py, py.stable(value.expr), made)


def attribute(py: SymbolicMachine, owner: Value, name: str) -> Value:
    def of(one: Value) -> Value:
        if isinstance(one, Symbolic):
            return read_part(py, one.expr, f".{name}", name)
        if isinstance(one, Instance) and one in py.objects and holds(py, one, name):
            return py.or_else(py.run.read(one, name), lambda: _field(py, one, name))
        is_receiver = one is py.receiver and isinstance(py.node, ast.Attribute) and dotted_name(py.node.value) == "cls"
        if is_receiver and isinstance(one, Class) and py.is_overridden(one, name):
            return py.symbolic(py.run.view(Flat(f"cls.{name}"), f"cls.{name}", py.at, origin=SymbolKind.INPUT))
        value = get_attribute(py, one, name)
        if isinstance(one, Function) and py.is_calling and is_changed_state(py, one, name):
            py.defaults[label := f"{one.signature.name}.{name}"] = value
            return py.symbolic(py.run.view(Flat(f"global {label}"), label, py.at))
        holder = one.cls if isinstance(one, Instance) and name not in one.keys else one
        is_shared = isinstance(holder, Module) or (
            isinstance(holder, Class) and not isinstance(in_class(py, holder, name), (Function, Descriptor))
        )
        label = name if isinstance(holder, Module) else f"{getattr(holder, 'name', '')}.{name}"
        return on_entry(py, holder, name, label, value) if is_shared else value

    def of_any(one: Value) -> Value:
        one = one if hasattr(int, name) or hasattr(float, name) or name == "item" else as_array(py, one)
        if isinstance(one, Symbolic):
            py.run.need(one.expr, py.at, f"reads `{name}` of None")
        return py.run.each(py.run.each(as_object(py, one), partial(_as_heir, py, name)), of)

    return py.run.each(owner, of_any)


def _as_heir(py: SymbolicMachine, name: str, value: Value) -> Value:
    """An input may be of a subclass. It is read as one of each subclass whose own member of this name has changed.

    What any other subclass has in place of a changed member is not known.
    """
    if (
        name not in py.request.changed
        or name.startswith("__")
        or not (isinstance(value, Instance) and value in py.objects)
    ):
        return value
    node = py.objects[value]
    heirs = {it.name: it for it in value.cls.heirs if (it.name, name) in py.request.changed_members}
    others = sorted(py.overriders(value.cls, name) - heirs.keys())[:1]
    if not (heirs or others):
        return value
    kind = py.run.part(node, "type", py.at, spelled="type({})")
    objects: dict[str, Callable[[], Value]] = {it: partial(_object_of, py, cls, node) for it, cls in heirs.items()}
    objects |= dict.fromkeys(others, partial(py.symbolic, node))
    cases = [(py.run.test(kind, EQUALS + it, py.at), made) for it, made in objects.items()]
    if lacks(py, value, name):
        reason = f"raises AttributeError, as `{value.cls.name}` has no `{name}`"
        return py.run.first([*cases, (TRUE, lambda: py.fail("AttributeError", reason))])
    return py.run.first([*cases, (TRUE, lambda: value)])


def _object_of(py: SymbolicMachine, cls: Class, node: Expr) -> Value:
    known = (it for it, expr in py.objects.items() if expr is node and isinstance(it, Instance) and it.cls is cls)
    found = next(known, None) or Instance(cls)
    py.objects[found] = node
    return found


def _field(py: SymbolicMachine, instance: Instance, name: str) -> Value:
    whole, cls = py.objects[instance], instance.cls
    part = py.run.part(whole, f".{name}", py.at)
    field = next((base.fields[name] for base in cls.known if name in (base.fields or ()) and base.fields), None)
    default = field.default or UNSET if field else in_class(py, cls, name)
    is_new = part not in py.declared
    py.declared.add(part)
    for base in reversed(cls.known) if is_new else ():
        for annotation, value in attribute_declarations(base.node).get(name, ()) if base.node else ():
            own = py.evaluate_plainly(value) if isinstance(value, ast.Constant) else UNSET
            # A counter that starts as 0 says little of what it holds later.
            declare(py, part, py.homes.get(base), annotation, own if default is UNSET else default)

    def initial() -> Value:
        is_recomputed = name in py.request.recomputed
        if (is_recomputed or name in py.request.own_words) and (
            fixed := constructed(py, instance, name, default)
        ) is not UNSET:
            py.run.fixed[f"`{py.run.symbols_in(part)[0].label}` is as a new object has it"] = None
            return fixed
        if is_recomputed:
            return stored_otherwise(py)
        if (field and isinstance(default, Primitive)) or name in py.request.changed:
            note_default(py, cls, name)
        return current(py, part)

    return py.or_else(py.run.read(py.stores, py.run.symbols_in(part)[0].name), initial)
