"""Implicit conversion sequences: how an argument reaches a parameter, and which of two ways is better.

`"nz"` reaches `bool` by a standard conversion and `std::string` by a constructor, so `f(bool)` is the better fit.
"""

from __future__ import annotations

from dataclasses import dataclass, replace
from enum import IntEnum

from checker.readers.code.cpp.machine import Machine
from checker.readers.code.cpp.names.arguments import Argument
from checker.readers.code.cpp.names.index import INHERITED
from checker.readers.code.cpp.names.lookup import constructors, member
from checker.readers.code.cpp.names.signatures import candidates_of
from checker.readers.code.cpp.numeric import BOOL, CHAR, DOUBLE, FLOAT, INT64, LONG_LONG, Numeric
from checker.readers.code.cpp.running.scalars import fixed_value
from checker.readers.code.cpp.types import (
    Basic,
    Class,
    Enumeration,
    PointerTo,
    ReferenceTo,
    Tuple,
    Type,
    UnknownType,
    Wrapper,
    derives_from,
    is_same,
    referred,
)
from checker.readers.code.cpp.values import Initializer, Num, Overloads, Text, is_loose


class Rank(IntEnum):
    EXACT = 0
    PROMOTION = 1
    CONVERSION = 2
    USER_DEFINED = 3
    ELLIPSIS = 4


@dataclass(frozen=True)
class Conversion:
    """Unless it `is_certain`, it may not exist, and `rank` is the best that it could have.

    Within a rank, a lower `penalty` is better, and so is a nearer `base`.
    One that `misbinds` has the right type, but drops a `const` or binds the wrong kind of reference.
    """

    rank: Rank
    is_certain: bool = True
    penalty: int = 0
    base: Class | None = None
    parameter: Type | None = None
    knows_binding: bool = True
    misbinds: bool = False


EXACT = Conversion(Rank.EXACT)
_STANDARD = Conversion(Rank.CONVERSION)
_TO_BOOL = Conversion(Rank.CONVERSION, penalty=2)
_USER_DEFINED = Conversion(Rank.USER_DEFINED)
_UNKNOWN = Conversion(Rank.EXACT, is_certain=False)
_MAYBE_STANDARD = Conversion(Rank.CONVERSION, is_certain=False)
_MAYBE_USER_DEFINED = Conversion(Rank.USER_DEFINED, is_certain=False)


def conversion(m: Machine, argument: Argument, parameter: Type, is_deduced: bool = False) -> Conversion | None:
    """None if there is none. A `T&` or `T&&` that `is_deduced` takes on the `const` of its argument."""
    wanted = referred(parameter)
    found = _standard(argument, wanted) or _user_defined(m, argument, wanted)
    if found is None:
        return None
    found = replace(found, parameter=parameter)
    if not isinstance(parameter, ReferenceTo):
        return found
    is_known = None not in (argument.is_lvalue, argument.is_const)
    if is_deduced or wanted is Basic.AUTO:
        is_const = parameter.const or bool(argument.is_const)
        actual = ReferenceTo(argument.type, is_const, parameter.to_temporary and not argument.is_lvalue)
        takes_any = is_const or parameter.to_temporary
        is_certain, misbinds = (
            found.is_certain and (takes_any or is_known),
            argument.is_lvalue is False and not takes_any,
        )
        return replace(found, is_certain=is_certain, parameter=actual, knows_binding=is_known, misbinds=misbinds)
    binds = _binds(argument, parameter)
    return replace(found, is_certain=found.is_certain and binds is not None, misbinds=binds is False)


def _binds(argument: Argument, parameter: ReferenceTo) -> bool | None:
    if parameter.const and not parameter.to_temporary:
        return True
    if not derives_from(argument.type, parameter.target):
        return parameter.to_temporary if is_same(argument.type, parameter.target) is False else None
    if argument.is_const and not parameter.const:
        return False
    if isinstance(argument.value, Num) and not parameter.to_temporary:
        return False
    if argument.is_lvalue is None or argument.is_const is None:
        return None
    return argument.is_lvalue != parameter.to_temporary


def _standard(argument: Argument, wanted: Type) -> Conversion | None:
    actual, value = argument.type, argument.value
    if isinstance(value, Initializer) or isinstance(wanted, UnknownType):
        return _UNKNOWN
    if isinstance(argument.copied_type, UnknownType):
        return _UNKNOWN
    if wanted is Basic.AUTO or wanted in (actual, argument.copied_type):
        return EXACT
    if isinstance(actual, Numeric | Enumeration):
        return _from_number(argument, actual, wanted)
    if actual is Basic.TEXT or isinstance(argument.copied_type, PointerTo):
        return _from_pointer(argument, wanted)
    if derives_from(actual, wanted):
        return replace(_STANDARD, base=wanted) if isinstance(wanted, Class) else EXACT
    if isinstance(actual, Class) and isinstance(wanted, Class) and actual.is_open:
        return _MAYBE_STANDARD
    if actual is Basic.CALLABLE and wanted == BOOL:
        return _MAYBE_STANDARD
    return _UNKNOWN if is_same(actual, wanted) is None else None


def _from_number(argument: Argument, actual: Numeric | Enumeration, wanted: Type) -> Conversion | None:
    if not isinstance(wanted, Numeric):
        is_pointer = isinstance(wanted, PointerTo) or wanted in (Basic.TEXT, Basic.CALLABLE)
        return _MAYBE_STANDARD if is_pointer and fixed_value(argument.value) == 0 else None
    if isinstance(actual, Enumeration):
        if actual.is_scoped:
            return None
        promotions = (actual.underlying, actual.underlying.promoted)
        return Conversion(Rank.PROMOTION, penalty=promotions.index(wanted)) if wanted in promotions else _STANDARD
    is_wide = is_loose(argument.value) and (actual, wanted) == (INT64, LONG_LONG)
    is_promoted = wanted == actual.promoted or (actual, wanted) == (FLOAT, DOUBLE)
    return Conversion(Rank.PROMOTION) if is_promoted or is_wide else _STANDARD


def _as_pointer(type_: Type) -> Type:
    return PointerTo(CHAR, const=True) if type_ is Basic.TEXT else type_


def _from_pointer(argument: Argument, wanted: Type) -> Conversion | None:
    actual, wanted = _as_pointer(argument.copied_type), _as_pointer(wanted)
    assert isinstance(actual, PointerTo)
    if isinstance(wanted, Numeric) and argument.node and "NULL" in argument.node.first.hidden:
        return _UNKNOWN  # For g++ it is also a `long`.
    if wanted == BOOL:
        return _MAYBE_STANDARD if _may_be_given(argument) or actual.target is Basic.VOID else _TO_BOOL
    if actual.target is Basic.VOID and (isinstance(wanted, PointerTo) or wanted is Basic.CALLABLE):
        return _MAYBE_STANDARD  # `nullptr` has this type too.
    if not isinstance(wanted, PointerTo):
        return None
    adds_const, drops_const = wanted.const and not actual.const, actual.const and not wanted.const
    same = wanted.target is Basic.AUTO or actual.target == wanted.target or is_same(actual.target, wanted.target)
    if same is not False:
        return Conversion(Rank.EXACT, bool(same), int(adds_const), misbinds=drops_const)
    if wanted.target is Basic.VOID:
        return Conversion(Rank.CONVERSION, penalty=1, misbinds=drops_const)
    if isinstance(wanted.target, Class) and derives_from(actual.target, wanted.target):
        return Conversion(Rank.CONVERSION, base=wanted.target, misbinds=drops_const)
    is_open = isinstance(actual.target, Class) and actual.target.is_open
    return _MAYBE_STANDARD if is_open or isinstance(actual.target, PointerTo | Basic) else None


def _may_be_given(argument: Argument) -> bool:
    """A string of the rule file stands for any kind of string, or for the member of an enum."""
    is_literal = argument.node is not None and argument.node.first.text.endswith('"')
    return isinstance(argument.value, Text) and argument.type is Basic.TEXT and not is_literal


def _user_defined(m: Machine, argument: Argument, wanted: Type) -> Conversion | None:
    actual = argument.copied_type
    if isinstance(actual, Class) and (actual.is_open or member(m, actual, "operator cast")):
        return _MAYBE_USER_DEFINED
    if isinstance(wanted, Class):
        return _by_constructor(m, argument, wanted)
    if isinstance(wanted, Enumeration):
        return _USER_DEFINED if is_loose(argument.value) or isinstance(argument.value, Text) else None
    if wanted in (Basic.STRING, Basic.STRING_VIEW):
        pointer = _as_pointer(actual)
        is_text = actual is Basic.STRING or (isinstance(pointer, PointerTo) and pointer.target == CHAR)
        return _USER_DEFINED if is_text else None
    if isinstance(wanted, Wrapper) or wanted is Basic.CALLABLE:
        is_callable = isinstance(actual, Class | Wrapper | PointerTo) or actual is Basic.CALLABLE
        return _MAYBE_USER_DEFINED if is_callable else None
    return _MAYBE_USER_DEFINED if isinstance(actual, Tuple) and isinstance(wanted, Tuple) else None


def _by_constructor(m: Machine, argument: Argument, wanted: Class) -> Conversion | None:
    declared = constructors(m, wanted)
    inherits = any((INHERITED, base.name) in wanted.entities for base in wanted.bases)
    if wanted.has_gaps or inherits or any(it.why or it.templates for it in declared):
        return _MAYBE_USER_DEFINED
    functions, _ = candidates_of(m, Overloads(tuple(declared)), [argument])
    usable = [it for it in functions if it.main.types and it.needed <= 1 and not it.says("explicit")]
    found = [way for it in usable if (way := _standard(argument, referred(it.main.types[0])))]
    return replace(_USER_DEFINED, is_certain=any(way.is_certain for way in found)) if found else None


def compare(one: Conversion, other: Conversion) -> int | None:
    """Negative if the first is better, positive if it is worse, and None if that is not known."""
    if one.rank != other.rank:
        better = min(one, other, key=lambda it: it.rank)
        return one.rank - other.rank if better.is_certain else None
    if one.parameter == other.parameter and one.knows_binding and other.knows_binding:
        return 0
    if not (one.is_certain and other.is_certain):
        return None
    if one.base and other.base and one.base is not other.base:
        return derives_from(other.base, one.base) - derives_from(one.base, other.base)
    return one.penalty - other.penalty or _compare_bindings(one, other)


def _compare_bindings(one: Conversion, other: Conversion) -> int | None:
    first, second = one.parameter, other.parameter
    if isinstance(first, PointerTo) and isinstance(second, PointerTo) and first.target == second.target:
        return first.const - second.const
    if not isinstance(first, ReferenceTo) or not isinstance(second, ReferenceTo):
        return 0
    if not (one.knows_binding and other.knows_binding):
        return None
    if one.rank is Rank.USER_DEFINED and first.target != second.target:
        return 0
    return second.to_temporary - first.to_temporary or (first.const - second.const) * (first.target == second.target)
