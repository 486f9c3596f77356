"""Model the types, traits and constants of the standard library, such as `std::array` and `std::numeric_limits`."""

from __future__ import annotations

import re
from collections.abc import Callable
from dataclasses import replace
from functools import reduce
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
    Qualified,
    ReferenceTo,
    Tuple,
    Type,
    UnknownType,
    Wrapper,
    decayed,
    is_known,
    is_same,
    referred,
    unqualified,
    with_const,
)
from checker.readers.code.cpp.values import Num, Standard
from checker.readers.code.values import Opaque
from checker.terms.domain import Number
from checker.terms.expr import PI, literal
from checker.terms.memo import per_run


def _is_integer(type_: Any) -> bool:
    return isinstance(type_, Numeric) and not type_.real


def _is_same(one: Any, other: Any) -> bool | None:
    """One type here stands for both `pair` and `tuple`, and so on."""
    is_shared = isinstance(one, Tuple | Map) or (isinstance(one, Array) and one.template == "vector")
    return None if is_shared and one == other else is_same(one, other)


_TESTS: dict[str, Callable[..., bool | None]] = {
    "is_same": _is_same,
    "is_const": lambda type_: isinstance(type_, Qualified),
    "is_reference": lambda type_: isinstance(type_, ReferenceTo),
    "is_lvalue_reference": lambda type_: isinstance(type_, ReferenceTo) and not type_.to_temporary,
    "is_rvalue_reference": lambda type_: isinstance(type_, ReferenceTo) and type_.to_temporary,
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


def _with_sign(type_: Any, signed: bool) -> Any:
    number = unqualified(type_)
    if not _is_integer(number) or not is_known(type_):
        return None
    keyword = number.keyword if number.bits == 64 else ""
    return with_const(Numeric(number.bits, signed, keyword=keyword), type_ != number)


def _underlying(type_: Any) -> Numeric | None:
    """Left to itself, g++ takes an unsigned type where no member is negative."""
    if not isinstance(type_, Enumeration):
        return None
    values = [fixed_value(member) for member in type_.bound.values()]
    is_signed = any(value is None or value < 0 for value in values)
    return type_.underlying if type_.is_fixed or is_signed else replace(type_.underlying, signed=False)


def _without_reference(type_: Any) -> Any:
    if isinstance(type_, ReferenceTo):
        return with_const(type_.target, type_.const)
    return replace(type_, target=referred(type_.target)) if isinstance(type_, Qualified) else type_


def _without_const(type_: Any) -> Any:
    return type_.target if isinstance(type_, Qualified) and type_.is_certain else type_


def _common(*types: Any) -> Any:
    types = tuple(map(decayed, types))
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


@per_run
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
    "make_unsigned": lambda type_: _with_sign(type_, False),
    "make_signed": lambda type_: _with_sign(type_, True),
    "underlying_type": _underlying,
    "decay": decayed,
    "remove_cvref": referred,
    "remove_reference": _without_reference,
    "type_identity": lambda type_: type_,
    "add_const": with_const,
    **dict.fromkeys(("remove_cv", "remove_const"), _without_const),
}
# The others take `const T` as they take `T`.
_SEES_CONST = re.compile(
    r"is_same|is_const|enable_if|conditional|make_\w*signed|remove_(?!cvref)|type_identity|add_const"
)
_TYPES: dict[str, Callable[..., Any]] = {
    "string": lambda: Basic.STRING,
    "string_view": lambda: Basic.STRING_VIEW,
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
    word, written_arguments = name.name, name.arguments
    if not _SEES_CONST.match(word):
        name = replace(name, arguments=tuple(map(unqualified, written_arguments)))
    arguments = name.arguments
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
    is_sure = trait == "is_same" or not any(isinstance(it, Qualified) and not it.is_certain for it in written_arguments)
    if trait in _TESTS and arguments and is_sure and (truth := _truth(trait, arguments)) is not None:
        return _constant(truth, BOOL) if trait == word else Num(literal(truth), BOOL)
    if arguments and (trait in _TESTS or word in _LIMITS):
        return Opaque(Unread(written.at, f"`{written.text}` asks what is not known of a type", written.text))
    return numeric_named(word) or name


def stands_for(name: Standard) -> Type | None:
    """The pointer or number as which a class of the library is used, if it is not modelled itself."""
    held = name.arguments[0] if name.arguments and isinstance(name.arguments[0], Type) else None
    if held and name.name in ("shared_ptr", "unique_ptr", "optional"):
        return PointerTo(held.element if isinstance(held, Array) and not held.template else held)
    return held if name.name == "atomic" else None


def _truth(trait: str, arguments: tuple[Any, ...]) -> bool | None:
    if any(isinstance(unqualified(argument), UnknownType) for argument in arguments):
        return None
    truth: bool | None = _made(_TESTS[trait], arguments)
    return truth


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
