"""Answer `isinstance` and `type` for symbolic values."""

from __future__ import annotations

from checker.readers.code.python.lookup import class_of, is_namespace
from checker.readers.code.python.machine import Machine
from checker.readers.code.python.values import (
    BOOL,
    FLOAT,
    INT,
    OBJECT,
    Class,
    Dict,
    Infinity,
    Instance,
    Items,
    List,
    Maker,
    Native,
    PyNumber,
    Range,
    Set,
    Text,
    Types,
    unboxed,
)
from checker.readers.code.values import NOTHING, Opaque, Value
from checker.terms.expr import FALSE, TRUE, Expr, all_of, any_of, literal, negate

_CONTAINERS: dict[type, str] = {
    Items: "tuple",
    List: "list",
    Dict: "dict",
    Range: "range",
    Text: "str",
    Infinity: "float",
}
_NUMBERS: dict[str, Types] = {"int": INT | BOOL, "Integral": INT | BOOL, "bool": BOOL, "float": FLOAT}
_NUMBERS |= dict.fromkeys(("Real", "Number"), INT | BOOL | FLOAT)
_TYPES = {*_CONTAINERS.values(), *_NUMBERS, "set", "frozenset", "type"}


def type_names(value: Value) -> list[str]:
    """The built-in types that the value may have."""
    if isinstance(value, PyNumber):
        return [] if value.may_be_numpy else sorted(kind.__name__ for kind in value.types)
    if isinstance(value, Set):
        return ["set" if value.mutable else "frozenset"]
    return ["type"] if isinstance(value, Class) else [name for kind, name in _CONTAINERS.items() if type(value) is kind]


def _is_like_python(number: PyNumber, kind: str) -> bool:
    """NumPy's integers are `Integral` but no `int`, its `float64` is a `float`, and its Booleans are no numbers."""
    if Maker.JAX in number.makers:
        return False
    if kind == "float":
        return Maker.FLOAT32 not in number.makers
    return kind not in ("int", "bool") and number.types != BOOL


def is_instance(py: Machine, value: Value, kinds: Value) -> Expr:
    return py.ask([value, kinds], lambda one, kind: _is_instance(py, one, kind))


def _is_instance(py: Machine, value: Value, kind: Value) -> Expr:
    if isinstance(kind, Items):
        return any_of(*(all_of(present, is_instance(py, value, one)) for present, one in kind.entries))
    if kind is OBJECT or kind is NOTHING:
        return literal(kind is OBJECT or value is NOTHING)
    if isinstance(value, Opaque) or not isinstance(kind, (Class, Native)):
        return py.relation("isinstance", value, kind)
    cls = class_of(value)
    if cls and kind in cls.known:
        return TRUE
    # An object of `obj(...)` has any class, but is no number, string or container.
    is_sketch = isinstance(value, Instance) and value.sketch and isinstance(kind, Class)
    if is_sketch or is_namespace(value) or (cls and len(cls.known) < len(cls.mro)):
        return py.unknown_test()
    if isinstance(kind, Class):
        is_structural = any(base.name == "Protocol" and base.node is None for base in kind.known)
        return py.unknown_test() if is_structural else FALSE
    if kind.name not in _TYPES:
        return py.unknown_test()
    plain = unboxed(value)
    if isinstance(plain, (PyNumber, Infinity)) and kind.name in _NUMBERS:
        types = plain.types if isinstance(plain, PyNumber) else FLOAT
        if isinstance(plain, PyNumber) and plain.may_be_numpy and not _is_like_python(plain, kind.name):
            return py.unknown_test() if len(plain.makers) > 1 else FALSE
        if (
            isinstance(plain, PyNumber)
            and types == INT | FLOAT
            and plain.floating
            and not plain.loose
            and kind.name in ("int", "Integral", "float")
        ):
            return plain.floating if kind.name == "float" else negate(plain.floating)
        return TRUE if types <= _NUMBERS[kind.name] else py.unknown_test() if types & _NUMBERS[kind.name] else FALSE
    return literal(kind.name in type_names(plain))
