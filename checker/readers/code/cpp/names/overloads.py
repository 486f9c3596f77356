"""Choose among the functions of one name, as a compiler does. Where that is not certain, choose none."""

from __future__ import annotations

from collections.abc import Sequence
from enum import IntEnum

from checker.readers.code.cpp.declarators import last_word
from checker.readers.code.cpp.machine import Machine
from checker.readers.code.cpp.names.signatures import Function, functions_of, generality, specialized
from checker.readers.code.cpp.numeric import BOOL, DOUBLE, FLOAT, Numeric
from checker.readers.code.cpp.types import (
    TEXTS,
    Basic,
    Class,
    Compound,
    Enumeration,
    Map,
    PointerTo,
    ReferenceTo,
    Type,
    UnknownType,
    Wrapper,
    decayed,
    derives_from,
    referred,
)
from checker.readers.code.cpp.values import Initializer, Overloads, Place, is_loose, type_of
from checker.readers.code.values import Value, options


class Fit(IntEnum):
    EXACT = 0
    ADDS_CONST = 1
    PROMOTED = 2
    CONVERTED = 3
    CONSTRUCTED = 4
    UNCERTAIN = 5
    NONE = 6


def choose(
    m: Machine, overloads: Overloads, arguments: Sequence[Value], receiver: Value | None, lenient: bool = False
) -> Function | None:
    """`lenient` is for the rule file's own call, which may leave arguments out."""
    functions = functions_of(m, overloads, arguments, lenient)
    scored = [(it, fits) for it in functions if Fit.NONE not in (fits := _fits(it, arguments, receiver))]
    viable = [pair for pair in scored if _needed(pair[0]) <= len(arguments)] or (scored if lenient else [])
    viable = [pair for pair in viable if _is_in_sight(pair[0], overloads)] or viable
    if len(viable) > 1 and any(Fit.UNCERTAIN in fits or _is_constrained(it) for it, fits in viable):
        return None
    best = [it for it, fits in viable if all(a <= b for _, other in viable for a, b in zip(fits, other, strict=True))]
    narrowest = min((generality(it.main.entity) for it in best), default=None)
    best = [it for it in best if generality(it.main.entity) == narrowest]
    if len(best) != 1 or sum(bool(signature.body) for signature in best[0].signatures) > 1:
        return None
    return specialized(m, best[0], overloads)


def _is_in_sight(function: Function, overloads: Overloads) -> bool:
    return any(signature.entity not in overloads.unseen for signature in function.signatures)


def _is_constrained(function: Function) -> bool:
    return function.main.entity.is_constrained


def _needed(function: Function) -> int:
    return sum(function.default(place) is None for place in range(len(function.main.types)))


def _fits(function: Function, arguments: Sequence[Value], receiver: Value | None) -> list[Fit]:
    main = function.main
    extra = Fit.EXACT if main.has_pack else Fit.CONSTRUCTED if main.has_ellipsis else Fit.NONE
    is_const = isinstance(receiver, Place) and receiver.const
    own = Fit.EXACT if main.is_const == is_const else Fit.PROMOTED if is_const else Fit.ADDS_CONST
    fits = [_fit(argument, type_) for argument, type_ in zip(arguments, main.types, strict=False)]
    return [own, *fits, *[extra] * (len(arguments) - len(fits))]


def _fit(argument: Value, parameter: Type) -> Fit:
    actual, wanted = type_of(argument), referred(parameter)
    if isinstance(argument, Initializer):
        return Fit.UNCERTAIN
    if isinstance(wanted, Enumeration) and (actual in TEXTS or is_loose(argument)):
        return Fit.CONSTRUCTED
    plain = _type_fit(actual, wanted)
    if not isinstance(parameter, ReferenceTo) or plain is Fit.UNCERTAIN:
        return plain
    place = options(argument)[0][1]
    is_variable = isinstance(place, Place) and not place.temporary
    is_writable = is_variable and isinstance(place, Place) and not place.const
    if parameter.const:
        return plain
    if parameter.to_temporary and isinstance(place, Place) and _is_cast_to_temporary(place):
        return Fit.UNCERTAIN
    if parameter.to_temporary:
        return max(plain, Fit.ADDS_CONST if is_variable else Fit.EXACT)
    # A deduced `T&` takes a constant too, so a reference that is not const is only the worse fit for one.
    is_same = derives_from(actual, wanted) or wanted is Basic.AUTO
    return max(plain, Fit.EXACT if is_writable else Fit.PROMOTED) if is_same else Fit.NONE


def _is_cast_to_temporary(place: Place) -> bool:
    callee = place.origin and place.origin.get("function")
    return callee is not None and last_word(callee) in ("move", "forward")


def _type_fit(actual: Type, wanted: Type) -> Fit:
    if isinstance(actual, UnknownType) or isinstance(wanted, UnknownType):
        return Fit.UNCERTAIN
    if actual != wanted and actual in TEXTS and wanted in TEXTS:
        return Fit.NONE if wanted is Basic.TEXT else Fit.CONSTRUCTED
    if wanted is Basic.AUTO or wanted in (actual, decayed(actual)):
        return Fit.EXACT
    if isinstance(wanted, PointerTo) and isinstance(pointer := decayed(actual), PointerTo):
        if pointer.target == wanted.target:
            return Fit.ADDS_CONST if wanted.const else Fit.PROMOTED
        is_vague = any(isinstance(it, UnknownType | Basic) for it in (pointer.target, wanted.target))
        return Fit.CONVERTED if is_vague or derives_from(pointer.target, wanted.target) else Fit.NONE
    if isinstance(wanted, Compound | Map | Wrapper) or isinstance(actual, Class):
        return Fit.CONVERTED if derives_from(actual, wanted) else Fit.CONSTRUCTED
    if isinstance(actual, Enumeration) and isinstance(wanted, Numeric):
        promoted = wanted in (actual.underlying, actual.underlying.promoted)
        return Fit.NONE if actual.is_scoped else Fit.PROMOTED if promoted else Fit.CONVERTED
    if isinstance(actual, Numeric) and isinstance(wanted, Numeric):
        return Fit.PROMOTED if wanted == actual.promoted or (actual, wanted) == (FLOAT, DOUBLE) else Fit.CONVERTED
    may_be_null = isinstance(wanted, PointerTo) and isinstance(actual, Numeric)
    return Fit.CONVERTED if wanted == BOOL or may_be_null else Fit.NONE
