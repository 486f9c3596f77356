"""Raise `TypeError` where an operation does not accept the types of its built-in operands.

CPython itself is asked, with a sample of each operand's type: `"tiles: " + count` fails because `"a" + 1` does.
"""

from __future__ import annotations

from collections.abc import Callable
from contextlib import suppress

from checker.readers.code.python.machine import Machine
from checker.readers.code.python.values import (
    Dict,
    Infinity,
    Instance,
    Items,
    List,
    PyNumber,
    Range,
    Set,
    Text,
    UnreadText,
    constant,
)
from checker.readers.code.values import NOTHING, Value

_UNKNOWN = object()
_EMPTY: dict[type, Callable[[], object]] = {List: list, Dict: dict, Range: lambda: range(1), Infinity: float}


def _sample(value: Value, any_text: bool) -> object:
    match value:
        case PyNumber() if len(value.types) == 1 and not value.may_be_numpy:
            return next(iter(value.types))(1)
        case Text() if not value.loose and (text := constant(value.expr)) is not None:
            return text
        case Text() | UnreadText():
            # A string of the rule file may stand for an enum's member.
            return "a" if any_text and not getattr(value, "loose", False) else _UNKNOWN
        case Items(cls=None, ordered=True) if value.dense:
            samples = tuple(_sample(item, any_text) for item in value.parts())
            return _UNKNOWN if any(it is _UNKNOWN for it in samples) else samples
        case Set():
            return set() if value.mutable else frozenset()
    return None if value is NOTHING else _EMPTY.get(type(value), lambda: _UNKNOWN)()


def refuse_types(py: Machine, function: Callable[..., object], *operands: Value, any_text: bool = True) -> None:
    """Raise `TypeError` if the function refuses such operands. Without `any_text`, that depends on a string's text."""
    samples = [_sample(operand, any_text) for operand in operands]
    if any(sample is _UNKNOWN for sample in samples):
        return
    try:
        with suppress(ArithmeticError, LookupError, ValueError):
            function(*samples)
    except TypeError as error:
        py.fail("TypeError", f"raises TypeError ({error})")


def refuse_number(py: Machine, function: Callable[..., object], value: Value) -> None:
    """The same for what needs a container. A number of the rule file may be a stand-in for one that does not matter."""
    if isinstance(value, PyNumber) and not value.loose:
        refuse_types(py, function, value)


def require_hashable(py: Machine, key: Value) -> None:
    if isinstance(key, Items) and key.dense:
        for item in key.parts():
            py.run.each(item, lambda one: require_hashable(py, one))
    elif isinstance(key, (List, Dict, Set)):
        refuse_types(py, hash, key)
    elif isinstance(key, Instance) and not key.sketch and len(key.cls.known) == len(key.cls.mro):
        # A class that defines equality, as a dataclass does, loses the hash of its bases.
        base = next((it for it in key.cls.known if "__eq__" in it.keys or "__hash__" in it.keys), None)
        if base and (py.run.read(base, "__hash__") is NOTHING or not ("__hash__" in base.keys or base.frozen)):
            py.fail("TypeError", f"raises TypeError (unhashable type: '{key.cls.name}')")
