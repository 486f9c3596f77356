"""Raise the errors that a class imposes: an attribute outside its `__slots__`, or an instance of an abstract class."""

from __future__ import annotations

from functools import partial

from checker.readers.code.python.lookup import lookup
from checker.readers.code.python.machine import Machine
from checker.readers.code.python.sequences import sequence_content
from checker.readers.code.python.values import OBJECT, Class, Descriptor, Function, Instance, Items, scalar, text_of
from checker.readers.code.values import UNSET, Value

ABC = Class("ABC", [OBJECT])
ABC.has_abc_meta = True
ABC.initial["__slots__"] = Items()

_ABSTRACT = "__isabstractmethod__"


def mark_abstract(py: Machine, method: Value, /) -> Value:
    """`abc.abstractmethod`."""
    if isinstance(method, Function):
        py.run.write(method, _ABSTRACT, scalar(True))
    return method


def refuse_abstract(py: Machine, cls: Class) -> None:
    """Raise `TypeError` if the class leaves an abstract method unwritten."""

    def check(name: str, found: Value) -> None:
        function = found.function if isinstance(found, Descriptor) else found
        if isinstance(function, Function) and py.run.read(function, _ABSTRACT) is not UNSET:
            py.fail("TypeError", f"makes an instance of `{cls.name}`, whose `{name}` is abstract")

    if any(base.has_abc_meta for base in cls.known):
        for name in dict.fromkeys(key for base in cls.known for key in base.keys if isinstance(key, str)):
            py.run.each(lookup(py, cls, name), partial(check, name))


def require_slot(py: Machine, instance: Instance, name: str) -> None:
    """Raise `AttributeError` if the class and all its bases have `__slots__`, and none lists the name."""
    cls = instance.cls
    if instance.sketch or cls is OBJECT or len(cls.known) < len(cls.mro):
        return
    for base in (it for it in cls.known if it is not OBJECT):
        written = py.run.read(base, "__slots__")
        listed = sequence_content(py, written)
        slots = [text_of(it) for it in (listed.parts() if isinstance(listed, Items) else [written])]
        # A private name is stored with its class's name before it.
        if any(it in (None, "__dict__", name) or (it and it.startswith("__") and name.endswith(it)) for it in slots):
            return
    py.fail("AttributeError", f"assigns `{name}`, which is not among the slots of `{cls.name}`")
