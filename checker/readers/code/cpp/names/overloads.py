"""Choose among the functions of one name, as a compiler does. Where that is not certain, choose none."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, field
from enum import IntEnum

from checker.design.claims import Unread
from checker.readers.code.cpp.declarators import Declared, name_parts, parameters_of, template_arguments
from checker.readers.code.cpp.machine import Context, Machine
from checker.readers.code.cpp.names.templates import Deduction, identity, is_settled, match_arguments
from checker.readers.code.cpp.numeric import BOOL, DOUBLE, FLOAT, Numeric
from checker.readers.code.cpp.scopes import Block, Entity, block_of
from checker.readers.code.cpp.source.syntax import Node
from checker.readers.code.cpp.types import (
    Array,
    Basic,
    Class,
    Compound,
    Enumeration,
    Map,
    PointerTo,
    ReferenceTo,
    Type,
    UnknownType,
    decayed,
    derives_from,
    referred,
)
from checker.readers.code.cpp.values import Initializer, Num, Overloads, Place, type_of
from checker.readers.code.values import Value, options


class Fit(IntEnum):
    EXACT = 0
    ADDS_CONST = 1
    PROMOTED = 2
    CONVERTED = 3
    CONSTRUCTED = 4
    UNCERTAIN = 5
    NONE = 6


@dataclass
class Signature:
    """One declaration, with its template's parameters bound in `scope`."""

    entity: Entity
    scope: Block
    parameters: list[Declared]
    types: list[Type]
    returns: Type

    @property
    def is_const(self) -> bool:
        return bool(self.entity.declared.signature and self.entity.declared.signature.says("const"))

    @property
    def body(self) -> Node | None:
        return self.entity.node.get("body") or self.entity.node.find("try_statement")

    @property
    def is_variadic(self) -> bool:
        signature = self.entity.declared.signature
        return bool(signature and signature["parameters"].find("..."))


@dataclass
class Function:
    """The declarations of one function. Its defaults may stand on any of them."""

    signatures: list[Signature] = field(default_factory=list)

    @property
    def main(self) -> Signature:
        return next((signature for signature in self.signatures if signature.body), self.signatures[0])

    def says(self, *keywords: str) -> bool:
        holders = [node for it in self.signatures for node in (it.entity.node, it.entity.declared.signature)]
        return any(node and node.says(*keywords) for node in holders)

    def default(self, place: int) -> tuple[Signature, Node] | None:
        return next(((it, value) for it in self.signatures if (value := it.parameters[place].value)), None)


def functions_of(m: Machine, overloads: Overloads, arguments: Sequence[Value], lenient: bool = False) -> list[Function]:
    functions: dict[object, Function] = {}
    for entity in overloads.entities:
        if not _is_specialization(entity) and (signature := _signature(m, entity, overloads, arguments, lenient)):
            shape = _shape(entity) if entity.templates else None
            functions.setdefault((*signature.types, signature.is_const, shape), Function()).signatures.append(signature)
    return list(functions.values())


def _shape(entity: Entity) -> tuple[int, ...]:
    """Tells apart templates that take the same types for these arguments."""
    own = [token.text for token in entity.templates[-1].tokens if token.is_word]
    written = [it.owner.get("type") for it in parameters_of(entity.declared.signature)]
    generic = [node.text for node in written if node and node.text in own]
    return tuple(generic.index(node.text) if node and node.text in own else -1 for node in written)


def choose(
    m: Machine, overloads: Overloads, arguments: Sequence[Value], receiver: Value | None, lenient: bool
) -> Function | None:
    """`lenient` is for the rule file's own call, which may leave arguments out."""
    functions = functions_of(m, overloads, arguments, lenient)
    scored = [(it, fits) for it in functions if Fit.NONE not in (fits := _fits(it, arguments, receiver))]
    viable = [pair for pair in scored if _needed(pair[0]) <= len(arguments)] or (scored if lenient else [])
    horizon = overloads.horizon
    seen = [pair for pair in viable if horizon is None or any(it.entity.order <= horizon for it in pair[0].signatures)]
    viable = seen or viable
    if len(viable) > 1 and any(Fit.UNCERTAIN in fits for _, fits in viable):
        return None
    best = [it for it, fits in viable if all(a <= b for _, other in viable for a, b in zip(fits, other, strict=True))]
    plainest = min(map(_generality, best), default=0)
    best = [it for it in best if _generality(it) == plainest]
    if len(best) != 1 or sum(bool(signature.body) for signature in best[0].signatures) > 1:
        return None
    return _specialized(m, best[0], overloads)


def _generality(function: Function) -> int:
    entity = function.main.entity
    return 1 + len(set(_shape(entity)) - {-1}) if entity.templates else 0


def _needed(function: Function) -> int:
    return sum(function.default(place) is None for place in range(len(function.main.types)))


def _is_specialization(entity: Entity) -> bool:
    return bool(entity.templates) and not entity.templates[-1].named


def _specialized(m: Machine, function: Function, overloads: Overloads) -> Function | None:
    main = function.main
    actuals = tuple(main.scope.bound.values())
    for entity in filter(_is_specialization, overloads.entities) if main.entity.templates else ():
        if not all(map(is_settled, actuals)):
            return None
        signature = _resolved(m, entity, block_of(entity))
        patterns = template_arguments(name_parts(entity.declared.name or entity.node)[-1]) or []
        if signature.types == main.types and match_arguments(m, entity, patterns, actuals) is not None:
            return Function([signature, *function.signatures])
    return function


def _signature(
    m: Machine, entity: Entity, overloads: Overloads, arguments: Sequence[Value], lenient: bool
) -> Signature | None:
    if not entity.templates:
        plain = m.once((Signature, entity), lambda: _resolved(m, entity, block_of(entity)), None)
        return plain if overloads.arguments is None else None
    deduction = Deduction(m, entity, overloads.arguments or ())
    pairs = list(zip(parameters_of(entity.declared.signature), arguments, strict=False))
    for parameter, argument in sorted(pairs, key=lambda pair: lenient and not _is_loose(pair[1])):
        actual = type_of(argument) if parameter.is_reference else decayed(type_of(argument))
        if not isinstance(argument, Initializer) or argument.is_sketch:
            deduction.match(parameter, actual, yields=lenient and bool(deduction.found))
    scope = None if deduction.has_clash else deduction.complete()
    if scope is None:
        return None
    key = (Signature, entity, *map(identity, scope.bound.values()))
    signature = m.once(key, lambda: _resolved(m, entity, scope), None)
    return None if signature is None or Basic.REJECTED in (signature.returns, *signature.types) else signature


def _is_loose(argument: Value) -> bool:
    return isinstance(argument, Num) and argument.is_loose


def _resolved(m: Machine, entity: Entity, scope: Block) -> Signature:
    parameters = parameters_of(entity.declared.signature)
    with m.within(Context(scope)):
        types = [parameter_type(m, parameter) for parameter in parameters]
    names, unevaluated = Block(scope), Unread(entity.node.at, f"the type of `{entity.word}` cannot be read")
    for parameter, type_ in zip(parameters, types, strict=True):
        names.bound[parameter.word] = m.unknown(referred(type_), unevaluated)
    with m.within(Context(names)):
        return Signature(entity, scope, parameters, types, m.declared_type(entity.declared))


def parameter_type(m: Machine, parameter: Declared) -> Type:
    type_ = Basic.CALLABLE if parameter.signature else m.declared_type(parameter)
    if isinstance(type_, Array) and not type_.template:
        return PointerTo(type_.element, parameter.owner.says("const"))
    return type_


def _fits(function: Function, arguments: Sequence[Value], receiver: Value | None) -> list[Fit]:
    main = function.main
    extra = [Fit.CONSTRUCTED if main.is_variadic else Fit.NONE] * (len(arguments) - len(main.types))
    is_fixed = isinstance(receiver, Place) and receiver.const
    own = Fit.EXACT if main.is_const == is_fixed else Fit.ADDS_CONST
    return [own, *(fit(argument, type_) for argument, type_ in zip(arguments, main.types, strict=False)), *extra]


def fit(argument: Value, parameter: Type) -> Fit:
    actual, wanted = type_of(argument), referred(parameter)
    if isinstance(argument, Initializer):
        return Fit.UNCERTAIN
    if isinstance(wanted, Enumeration) and (_is_loose(argument) or actual is Basic.TEXT):
        return Fit.CONSTRUCTED
    plain = _type_fit(actual, wanted)
    if not isinstance(parameter, ReferenceTo) or plain is Fit.UNCERTAIN:
        return plain
    place = options(argument)[0][1]
    is_variable = isinstance(place, Place) and not place.temporary
    is_writable = isinstance(place, Place) and is_variable and not place.const
    if parameter.const or parameter.to_temporary:
        return max(plain, Fit.ADDS_CONST if parameter.to_temporary and is_variable else Fit.EXACT)
    # A deduced `T&` takes a constant too, so a reference that is not const is only the worse fit for one.
    is_same = derives_from(actual, wanted) or wanted is Basic.AUTO
    return max(plain, Fit.EXACT if is_writable else Fit.PROMOTED) if is_same else Fit.NONE


def _type_fit(actual: Type, wanted: Type) -> Fit:
    if isinstance(actual, UnknownType) or isinstance(wanted, UnknownType):
        return Fit.UNCERTAIN
    if wanted is Basic.AUTO or wanted in (actual, decayed(actual)):
        return Fit.EXACT
    if isinstance(wanted, PointerTo) and isinstance(pointer := decayed(actual), PointerTo):
        if pointer.target == wanted.target:
            return Fit.ADDS_CONST
        is_vague = any(isinstance(it, UnknownType | Basic) for it in (pointer.target, wanted.target))
        return Fit.CONVERTED if is_vague or derives_from(pointer.target, wanted.target) else Fit.NONE
    if isinstance(wanted, Compound) or isinstance(actual, Class):
        return Fit.CONVERTED if derives_from(actual, wanted) else Fit.CONSTRUCTED
    if isinstance(actual, Enumeration) and isinstance(wanted, Numeric):
        promoted = wanted in (actual.underlying, actual.underlying.promoted)
        return Fit.NONE if actual.is_scoped else Fit.PROMOTED if promoted else Fit.CONVERTED
    if isinstance(actual, Numeric) and isinstance(wanted, Numeric):
        return Fit.PROMOTED if wanted == actual.promoted or (actual, wanted) == (FLOAT, DOUBLE) else Fit.CONVERTED
    is_null = isinstance(wanted, PointerTo) and isinstance(actual, Numeric)
    return Fit.CONSTRUCTED if wanted in (BOOL, Basic.TEXT) or is_null or isinstance(wanted, Map) else Fit.NONE
