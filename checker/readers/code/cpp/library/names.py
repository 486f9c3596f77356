"""The types, traits and constants of the standard library."""

from __future__ import annotations

import re
from collections.abc import Callable
from functools import cache, reduce
from typing import Any

from checker.design.claims import Unread
from checker.readers.code.cpp.numeric import BOOL, DOUBLE, INT, Numeric, common_type, numeric_named
from checker.readers.code.cpp.running.scalars import fixed_value
from checker.readers.code.cpp.scopes import Namespace
from checker.readers.code.cpp.source.syntax import Node
from checker.readers.code.cpp.types import (
    Array,
    Basic,
    Class,
    Enumeration,
    Map,
    PointerTo,
    Tuple,
    Type,
    UnknownType,
    Wrapper,
    decayed,
    referred,
)
from checker.readers.code.cpp.values import Num, Standard
from checker.readers.code.values import Opaque
from checker.terms.domain import Number
from checker.terms.expr import PI, literal

_UNTOLD_APART = re.compile(r"\b(?:const|decltype|long long)\b")  # differences that the types here do not keep


def _is_integer(type_: Any) -> bool:
    return isinstance(type_, Numeric) and not type_.real


_TESTS: dict[str, Callable[..., bool | None]] = {
    "is_same": lambda one, other: one == other,
    "is_integral": _is_integer,
    "is_floating_point": lambda type_: isinstance(type_, Numeric) and type_.real,
    "is_arithmetic": lambda type_: isinstance(type_, Numeric),
    "is_signed": lambda type_: isinstance(type_, Numeric) and type_.signed,
    "is_unsigned": lambda type_: isinstance(type_, Numeric) and not type_.signed,
    "is_enum": lambda type_: isinstance(type_, Enumeration),
    "is_pointer": lambda type_: isinstance(type_, PointerTo) if type_ is not Basic.TEXT else None,
    "is_empty": lambda type_: None if isinstance(type_, Class | Tuple) else False,
}


def _chosen(test: Any, then: Any, otherwise: Any) -> Any:
    known = fixed_value(test)
    return None if known is None else then if known else otherwise


def _common(*types: Any) -> Any:
    if len(set(types)) == 1:
        return types[0]
    return reduce(common_type, types) if all(isinstance(type_, Numeric) for type_ in types) else None


def _array(element: Any = Basic.AUTO, length: Any = None) -> Array | None:
    known = fixed_value(length)
    return Array(element, known if isinstance(known, int) else None, "array") if length is None or known else None


def _tuple(*parts: Any) -> Tuple | None:
    return Tuple(parts) if parts else None


def _vector(element: Any) -> Array:
    return Array(element, None, "vector")


def _set(key: Any) -> Map:
    return Map(key, None)


@cache
def _constant(value: Number | None, type_: Type) -> Class | None:
    """`std::integral_constant`, from which the traits derive."""
    if value is None or not isinstance(type_, Numeric):
        return None
    made = Class(Namespace(None), "integral_constant", None)
    made.bound = {"value": Num(literal(bool(value) if type_ == BOOL else value), type_), "type": made}
    return made


_TRANSFORMS: dict[str, Callable[..., Any]] = {
    "enable_if": lambda test, type_=Basic.VOID: _chosen(test, type_, Basic.REJECTED),
    "conditional": _chosen,
    "common_type": _common,
    "make_unsigned": lambda type_: Numeric(type_.bits, signed=False) if _is_integer(type_) else None,
    "make_signed": lambda type_: Numeric(type_.bits) if _is_integer(type_) else None,
    "underlying_type": lambda type_: type_.underlying if isinstance(type_, Enumeration) else None,
    "decay": decayed,
    **dict.fromkeys(("remove_reference", "remove_cvref"), referred),
    **dict.fromkeys(("remove_cv", "remove_const", "type_identity"), lambda type_: type_),
}
_TYPES: dict[str, Callable[..., Any]] = {
    "string": lambda: Basic.TEXT,
    "string_view": lambda: Basic.TEXT,
    "pair": _tuple,
    "tuple": _tuple,
    "vector": _vector,
    "initializer_list": _vector,
    "map": Map,
    "unordered_map": Map,
    "set": _set,
    "unordered_set": _set,
    "array": _array,
    "true_type": lambda: _constant(True, BOOL),
    "false_type": lambda: _constant(False, BOOL),
    "bool_constant": lambda value: _constant(fixed_value(value), BOOL),
    "integral_constant": lambda type_, value: _constant(fixed_value(value), type_),
    "function": lambda signature: signature if isinstance(signature, Wrapper) else None,
    **{spelling: make for name, make in _TRANSFORMS.items() for spelling in (f"{name}_t", f"{name}::type")},
}
_LIMITS: dict[str, Callable[[Numeric], Num]] = {
    "numeric_limits::digits": lambda type_: Num(literal(type_.bits - type_.signed), INT),
    "numeric_limits::is_signed": lambda type_: Num(literal(type_.signed), BOOL),
}


def standard_meaning(name: Standard, written: Node) -> Any:
    """A type or a constant if the name is one, and else the name itself, which may be a function's."""
    word, arguments = name.name, name.arguments
    if word in _TYPES:
        made = _made(_TYPES[word], arguments)
        if isinstance(made, Array | Tuple | Map) and not _holds_types(made):
            made = None
        return made or (UnknownType(written.text) if arguments else name)
    if word in _LIMITS and len(arguments) == 1 and _is_integer(arguments[0]):
        return _LIMITS[word](arguments[0])
    if word == "numbers::pi":
        return Num(PI, DOUBLE)
    trait = word.removesuffix("_v").removesuffix("::value")
    if trait in _TESTS and arguments and (truth := _truth(trait, arguments, written)) is not None:
        return _constant(truth, BOOL) if trait == word else Num(literal(truth), BOOL)
    if arguments and (trait in _TESTS or word in _LIMITS):
        return Opaque(Unread(written.at, f"`{written.text}` asks what is not known of a type", written.text))
    return numeric_named(word) or name


def _truth(trait: str, arguments: tuple[Any, ...], written: Node) -> bool | None:
    if any(isinstance(argument, UnknownType) for argument in arguments):
        return None
    truth: bool | None = _made(_TESTS[trait], arguments)
    is_fine_grained = _UNTOLD_APART.search(written.text) and not re.search("decay|remove_cv", written.text)
    return None if truth and trait == "is_same" and is_fine_grained else truth


def _made(make: Callable[..., Any], arguments: tuple[Any, ...]) -> Any:
    try:
        return make(*arguments)
    except TypeError:  # The code gives the template another number of arguments.
        return None


def _holds_types(container: Array | Tuple | Map) -> bool:
    if isinstance(container, Map):
        return isinstance(container.key, Type) and isinstance(container.value, Type | None)
    return all(
        isinstance(it, Type) for it in ([container.element] if isinstance(container, Array) else container.parts)
    )


def is_type_or_trait(word: str) -> bool:
    head = word.split("::")[0]
    return word in _TYPES or head.removesuffix("_v") in _TESTS or head == "numeric_limits"
