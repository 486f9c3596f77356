"""Look up a name in a class and its bases, and bind a method that is found to its receiver."""

from __future__ import annotations

from dataclasses import replace

from checker.readers.code.python.machine import Machine
from checker.readers.code.python.values import (
    NAMESPACE_VIEW,
    OBJECT,
    Bound,
    Class,
    Descriptor,
    Function,
    Instance,
    Items,
    Native,
)
from checker.readers.code.values import NOTHING, UNSET, Opaque, Value


def class_of(value: Value) -> Class | None:
    return value.cls if isinstance(value, (Instance, Items)) else None


def is_namespace(value: Value) -> bool:
    """Whether it is an object's `__dict__`."""
    return class_of(value) is NAMESPACE_VIEW


def intercepting_base(py: Machine, cls: Class) -> Opaque | None:
    """A base that cannot be read, and so may intercept attributes or replace methods."""
    return next((base for base in cls.mro if isinstance(base, Opaque) and base not in py.plain_bases), None)


def lookup(py: Machine, cls: Class, name: str, after: Class | None = None) -> Value:
    """The attribute of the first class that has it, or `UNSET`. `after` is for `super()`."""

    def search(place: int) -> Value:
        if place == len(cls.mro):
            return UNSET
        base = cls.mro[place]
        return base if isinstance(base, Opaque) else py.or_else(py.cell(base, name), lambda: search(place + 1))

    return search(cls.mro.index(after) + 1 if after in cls.known else 0)


def bind(py: Machine, found: Value, receiver: Value | None, cls: Class) -> Value:
    """A class's attribute as seen from an instance, or from the class if there is no receiver."""
    if isinstance(found, Function) or (isinstance(found, Native) and found.binds):
        return Bound(found, receiver) if receiver else found
    if isinstance(found, Descriptor):
        if found.kind == "staticmethod":
            return found.function
        if found.kind == "classmethod":
            return Bound(found.function, cls)
        return py.call(found.function, receiver) if receiver else found
    if isinstance(found, Instance) and (getter := written_method(py, found, "__get__")):
        return py.call(getter, receiver or NOTHING, cls)
    if isinstance(found, Opaque):
        return replace(py.part_of(found), reaches=(*found.reaches, receiver or cls))
    return found


def special(py: Machine, value: Value, name: str) -> Value:
    """A bound method such as `__add__`. `UNSET` if there is none, and `Opaque` if that is not known."""
    if (cls := class_of(value)) is None:
        return UNSET
    found = lookup(py, cls, name)
    if isinstance(found, (Function, Native, Descriptor)):
        return bind(py, found, value, cls)
    return found if found is UNSET else py.unread(found, value)


def written_method(py: Machine, value: Value, name: str) -> Value | None:
    """A hook such as `__setattr__`, bound, unless it is only that of `object`."""
    cls = class_of(value)
    for base in cls.known if cls else ():
        if (name in base.keys or (name in base.initial and base is not OBJECT)) and (
            found := py.run.read(base, name)
        ) is not UNSET:
            return Bound(found, value)
    return None


def call_special(py: Machine, value: Value, name: str, *operands: Value) -> Value:
    """Call a method that only looks at its operands. `UNSET` if there is none."""
    method = special(py, value, name)
    if isinstance(method, Opaque):
        return py.unread(method, *operands)
    return method if method is UNSET else py.call(method, *operands)
