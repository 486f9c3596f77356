"""Model the builtins that inspect objects, classes and scopes, such as `getattr`, `isinstance` and `super`."""

from __future__ import annotations

import ast
from collections.abc import Callable
from dataclasses import replace
from functools import partial

from checker.readers.code.python.attributes import set_attribute, set_plainly
from checker.readers.code.python.comparisons import truth
from checker.readers.code.python.exceptions import catching
from checker.readers.code.python.kinds import is_instance, type_names
from checker.readers.code.python.library.evaluation import visible
from checker.readers.code.python.library.namespaces import view_of
from checker.readers.code.python.library.registry import Library, native
from checker.readers.code.python.lookup import class_of, special
from checker.readers.code.python.machine import Machine, reachable
from checker.readers.code.python.strings import as_string, by_text, concretely
from checker.readers.code.python.subscripts import write_through
from checker.readers.code.python.values import (
    EXCEPTIONS,
    NOT_IMPLEMENTED,
    OBJECT,
    Arguments,
    Bound,
    Class,
    Descriptor,
    Function,
    Instance,
    Native,
    Super,
    boolean,
    scalar,
    text_of,
)
from checker.readers.code.values import NOTHING, UNSET, Marker, Opaque, Value

BUILTINS = Library({**EXCEPTIONS, "object": OBJECT, "NotImplemented": NOT_IMPLEMENTED, "__debug__": scalar(True)})

BUILTINS.add("bool", spread=False)(lambda py, value=NOTHING, /: boolean(truth(py, value)))
BUILTINS.add("str")(lambda py, value=None, /: as_string(py, value) if value else scalar(""))
BUILTINS.add("repr")(lambda py, value, /: as_string(py, value, repr))
BUILTINS.add("isinstance", spread=False)(lambda py, value, kinds, /: boolean(is_instance(py, value, kinds)))
for _function in (ord, chr, bin, hex):
    BUILTINS.add(_function.__name__)(partial(lambda function, py, value, /: concretely(py, function, value), _function))
for _kind in ("staticmethod", "classmethod"):
    BUILTINS.add(_kind)(partial(lambda kind, py, function, /: Descriptor(kind, function), _kind))
BUILTINS.add("property")(lambda py, fget, fset=NOTHING, doc=NOTHING: Descriptor("property", fget, fset))


@BUILTINS.add("print", spread=False)
def _print(py: Machine, *values: Value, **options: Value) -> None:
    py.assume("only logs, and changes nothing")


@BUILTINS.add("exit", "quit", spread=False)
def exit_program(py: Machine, status: Value = NOTHING, /) -> None:
    py.fail("SystemExit", "exits")


@BUILTINS.add("type")
def _type(py: Machine, value: Value, /) -> Value:
    if (cls := class_of(value)) and not (isinstance(value, Instance) and value.sketch):
        return cls
    names = type_names(value)
    return py.builtins.initial[names[0]] if len(names) == 1 else py.unread_scalar(value)


@BUILTINS.add("issubclass")
def _issubclass(py: Machine, cls: Value, kinds: Value, /) -> Value:
    return boolean(is_instance(py, Instance(cls), kinds)) if isinstance(cls, Class) else py.unread_scalar(cls)


@BUILTINS.add("callable")
def _callable(py: Machine, value: Value, /) -> Value:
    method = value if isinstance(value, (Function, Native, Bound, Class, Opaque)) else special(py, value, "__call__")
    return py.unread_scalar(method) if isinstance(method, Opaque) else scalar(method is not UNSET)


@BUILTINS.add("getattr")
def _getattr(py: Machine, value: Value, name: Value, default: Value = UNSET, /) -> Value:
    def read(text: str) -> Value:
        if default is UNSET:
            return py.attribute(value, text)
        return catching(py, EXCEPTIONS["AttributeError"], lambda: py.attribute(value, text), lambda: default)

    return by_text(py, name, read, lambda: py.unread(name, value, default))


@BUILTINS.add("hasattr")
def _hasattr(py: Machine, value: Value, name: Value, /) -> Value:
    absent = Marker("absent")
    found = py.call(BUILTINS["getattr"], value, name, absent)
    return py.run.each(found, lambda it: py.unread_scalar(it) if isinstance(it, Opaque) else scalar(it is not absent))


def _setattr(
    assign: Callable[[Machine, Value, str, Value], None],
    py: Machine,
    target: Value,
    name: Value,
    value: Value = UNSET,
    /,
) -> Value:
    def on(one: Value, text: Value) -> Value | None:
        if isinstance(one, Opaque) and (attribute := text_of(text)):
            return py.write_part(ast.Attribute(ast.Name("_"), attribute), one, NOTHING, value)
        return by_text(
            py, text, lambda it: assign(py, one, it, value), lambda: write_through(py, py.unread(text, one), value)
        )

    return py.each_of([target, name], on)


BUILTINS.add("setattr", "delattr", spread=False)(partial(_setattr, set_attribute))


def _initialize(py: Machine, arguments: Arguments) -> Value:
    return NOTHING


OBJECT.initial["__init__"] = Native("object.__init__", _initialize, binds=True)
OBJECT.initial["__init_subclass__"] = Native("object.__init_subclass__", _initialize)
OBJECT.initial["__setattr__"] = replace(native("__setattr__", partial(_setattr, set_plainly)), binds=True)


@BUILTINS.add("super")
def _super(py: Machine, after: Value | None = None, receiver: Value | None = None, /) -> Value:
    method = next((frame for frame in py.frame.outwards() if frame.function), None)
    if after is None and method and method.function and method.function.signature.positional:
        after, receiver = method.owner, py.run.read(method.cells, method.function.signature.positional[0])
    return Super(after, receiver) if isinstance(after, Class) and receiver else py.unread(receiver or NOTHING)


@BUILTINS.add("globals")
def _globals(py: Machine) -> Value:
    return view_of(py, py.frame.module)


@BUILTINS.add("locals", "vars")
def _locals(py: Machine, value: Value | None = None, /) -> Value:
    if value is None and py.frame.function:
        return Opaque(py.why(), reachable(visible(py)))
    return py.attribute(value, "__dict__") if value else py.unread(py.frame.cells)


BUILTINS.add_pure("id hash dir format ascii oct bytes complex slice open input")
BUILTINS.update(dict.fromkeys(("IOError", "EnvironmentError"), EXCEPTIONS["OSError"]))
