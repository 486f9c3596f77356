"""The parameters and result of each function of one name, with its template's parameters deduced."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, field

from checker.design.claims import Unread
from checker.readers.code.cpp.declarators import Declared, name_parts, parameters_of, template_arguments
from checker.readers.code.cpp.machine import Context, Machine
from checker.readers.code.cpp.names.templates import Deduction, identity, is_settled, match_arguments
from checker.readers.code.cpp.scopes import Block, Entity, block_of
from checker.readers.code.cpp.source.syntax import Node
from checker.readers.code.cpp.types import Array, Basic, PointerTo, Type, decayed, referred
from checker.readers.code.cpp.values import Initializer, Overloads, is_loose, is_sketch, type_of
from checker.readers.code.values import Value


@dataclass
class Signature:
    """One declaration, with its template's parameters bound in `scope`. `types` leaves out a last parameter pack."""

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
    def has_pack(self) -> bool:
        return len(self.parameters) > len(self.types)

    @property
    def has_ellipsis(self) -> bool:
        signature = self.entity.declared.signature
        return bool(signature and signature["parameters"].find("..."))


@dataclass
class Function:
    """The declarations of one function. Its defaults stand on any of them, or on those of the one that was `named`."""

    signatures: list[Signature] = field(default_factory=list)
    named: Function | None = None

    @property
    def main(self) -> Signature:
        return next((signature for signature in self.signatures if signature.body), self.signatures[0])

    def says(self, *keywords: str) -> bool:
        holders = [node for it in self.signatures for node in (it.entity.node, it.entity.declared.signature)]
        return any(node and node.says(*keywords) for node in holders)

    def default(self, place: int) -> tuple[Signature, Node] | None:
        signatures = (self.named or self).signatures
        return next(((it, value) for it in signatures if (value := it.parameters[place].value)), None)


def functions_of(m: Machine, overloads: Overloads, arguments: Sequence[Value], lenient: bool = False) -> list[Function]:
    """If `lenient`, the rule file's names settle a template's parameters, and other arguments convert."""
    functions: dict[object, Function] = {}
    for entity in overloads.entities:
        if not _is_specialization(entity) and (signature := _signature(m, entity, overloads, arguments, lenient)):
            key = (*signature.types, signature.is_const, generality(entity), _home(signature))
            functions.setdefault(key, Function()).signatures.append(signature)
    return list(functions.values())


def _home(signature: Signature) -> object:
    """Functions of different namespaces are different ones."""
    return next(scope for scope in signature.entity.scope.outwards() if not isinstance(scope, Block))


def generality(entity: Entity) -> tuple[int, ...]:
    """Lower for the more specialized of two functions that fit the arguments equally."""
    if not entity.templates:
        return (0,)
    own = {token.text for token in entity.templates[-1].tokens}
    parameters = parameters_of(entity.declared.signature)
    generic = [it for it in parameters if it.owner.get("type") and it.owner["type"].text in own]
    layers = sum(not layer.kind.endswith("reference_declarator") for it in generic for layer in it.layers)
    return (
        1,
        any(it.is_pack for it in parameters),
        len(generic),
        len({it.owner["type"].text for it in generic}),
        -layers,
    )


def _is_specialization(entity: Entity) -> bool:
    return bool(entity.templates) and not entity.templates[-1].named


def specialized(m: Machine, function: Function, overloads: Overloads) -> Function | None:
    """The function itself, unless it has a specialization for these template arguments. None if that is not known."""
    main = function.main
    actuals = tuple(main.scope.bound.values())
    found = []
    for entity in filter(_is_specialization, overloads.entities) if main.entity.templates else ():
        if not all(map(is_settled, actuals)):
            return None
        signature = _resolved(m, entity, block_of(entity))
        patterns = template_arguments(name_parts(entity.declared.name or entity.node)[-1]) or []
        if signature.types == main.types and match_arguments(m, entity, patterns, actuals) is not None:
            found.append(signature)
    return Function(found, named=function) if found else function


def _signature(
    m: Machine, entity: Entity, overloads: Overloads, arguments: Sequence[Value], lenient: bool
) -> Signature | None:
    if not entity.templates:
        plain = m.once((Signature, entity), lambda: _resolved(m, entity, block_of(entity)), None)
        return plain if overloads.arguments is None else None
    deduction = Deduction(m, entity, overloads.arguments or ())
    pairs = zip(parameters_of(entity.declared.signature), arguments, strict=False)
    for parameter, argument in sorted(pairs, key=lambda pair: is_loose(pair[1]) != lenient):
        actual = type_of(argument) if parameter.is_reference else decayed(type_of(argument))
        if not parameter.is_pack and (not isinstance(argument, Initializer) or is_sketch(argument)):
            (deduction.suggest if is_loose(argument) or lenient else deduction.match)(parameter, actual)
    scope = None if deduction.has_clash else deduction.complete(allows_pack=True)
    if scope is None:
        return None
    key = (Signature, entity, *map(identity, scope.bound.values()))
    signature = m.once(key, lambda: _resolved(m, entity, scope), None)
    return None if signature is None or Basic.REJECTED in (signature.returns, *signature.types) else signature


def _resolved(m: Machine, entity: Entity, scope: Block) -> Signature:
    parameters = parameters_of(entity.declared.signature)
    with m.within(Context(scope)):
        types = parameter_types(m, parameters)
    names, unevaluated = Block(scope), Unread(entity.node.at, f"the type of `{entity.word}` cannot be read")
    for parameter, type_ in zip(parameters, types, strict=False):
        names.bound[parameter.word] = m.unknown(referred(type_), unevaluated)
    with m.within(Context(names)):
        return Signature(entity, scope, parameters, types, m.declared_type(entity.declared))


def parameter_types(m: Machine, parameters: Sequence[Declared]) -> list[Type]:
    fixed = parameters[:-1] if parameters and parameters[-1].is_pack else parameters
    return [_parameter_type(m, parameter) for parameter in fixed]


def _parameter_type(m: Machine, parameter: Declared) -> Type:
    type_ = Basic.CALLABLE if parameter.signature else m.declared_type(parameter)
    if isinstance(type_, Array) and not type_.template:
        return PointerTo(type_.element, parameter.owner.says("const"))
    return type_
