"""Work out the parameter and result types of each overload of a name, with its template parameters deduced."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from itertools import takewhile

from checker.design.claims import Unread
from checker.readers.code.cpp.declarators import Declarator, name_parts, parameters_of, template_arguments
from checker.readers.code.cpp.machine import Activation, Machine
from checker.readers.code.cpp.names.arguments import Argument, described
from checker.readers.code.cpp.names.index import TemplateInstance
from checker.readers.code.cpp.names.ordering import binding, is_template, pattern_of_function
from checker.readers.code.cpp.names.templates import (
    Deduction,
    identity,
    is_dependent,
    is_for_one_instance,
    is_settled,
    match_arguments,
)
from checker.readers.code.cpp.scopes import BlockScope, Entity, Namespace, Scope, block_of
from checker.readers.code.cpp.source.syntax import Node
from checker.readers.code.cpp.types import Array, Basic, PointerTo, Type, UnknownType, is_same, referred
from checker.readers.code.cpp.values import Overloads, is_loose
from checker.readers.code.values import Value


@dataclass
class Overload:
    """One declaration, with its template's parameters bound in `scope`. `types` leaves out a last parameter pack.

    Unless it `is_sure`, a constraint or a type that is not read may rule it out.
    """

    entity: Entity
    scope: BlockScope
    parameters: list[Declarator]
    types: list[Type]
    returns: Type
    is_sure: bool = True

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
class FunctionDeclarations:
    """The declarations of one function. Its defaults stand on any of them, or on those of the one that was `named`."""

    signatures: list[Overload] = field(default_factory=list)
    named: FunctionDeclarations | None = None

    @property
    def main(self) -> Overload:
        return next((signature for signature in self.signatures if signature.body), self.signatures[0])

    @property
    def is_sure(self) -> bool:
        return all(signature.is_sure for signature in self.signatures)

    @property
    def needed(self) -> int:
        """How many arguments have no default."""
        return sum(self.default(place) is None for place in range(len(self.main.types)))

    def says(self, *keywords: str) -> bool:
        holders = [node for it in self.signatures for node in (it.entity.node, it.entity.declared.signature)]
        return any(node and node.says(*keywords) for node in holders)

    def default(self, place: int) -> tuple[Overload, Node] | None:
        signatures = (self.named or self).signatures
        return next(((it, value) for it in signatures if (value := it.parameters[place].value)), None)


def functions_of(m: Machine, overloads: Overloads, values: Sequence[Value]) -> list[FunctionDeclarations]:
    return candidates_of(m, overloads, described(m, values))[0]


def candidates_of(
    m: Machine, overloads: Overloads, arguments: Sequence[Argument], lenient: bool = False
) -> tuple[list[FunctionDeclarations], bool]:
    """The functions, and whether a compiler may deduce one more.

    If `lenient`, the rule file's names settle a template's parameters, and other arguments convert.
    """
    functions: dict[object, FunctionDeclarations] = {}
    has_undeduced = False
    for entity in overloads.entities:
        if _is_specialization(entity):
            continue
        signature, is_sure = _signature(m, entity, overloads, arguments, lenient)
        if signature:
            pattern = is_template(entity) and pattern_of_function(entity, len(signature.parameters))
            bindings = tuple(binding(it) for it in signature.parameters if pattern and it.is_reference)
            key = (*signature.types, signature.is_const, signature.has_pack, pattern, bindings, _home(signature))
            functions.setdefault(key, FunctionDeclarations()).signatures.append(signature)
        has_undeduced |= not (signature or is_sure) and may_take(entity, len(arguments))
    for function in functions.values():
        if any(it.body and not it.entity.node.is_shipped for it in function.signatures):
            function.signatures = [it for it in function.signatures if not it.entity.node.is_shipped]
        if any(is_for_one_instance(it.entity) for it in function.signatures):
            function.signatures = [it for it in function.signatures if not it.body or is_for_one_instance(it.entity)]
    return list(functions.values()), has_undeduced


def is_one_function(m: Machine, overloads: Overloads) -> bool:
    """If not, the type of the pointer that holds it chooses the function, and that type is not kept."""
    functions = functions_of(m, overloads, [])
    declared = [entity for entity in overloads.entities if not _is_specialization(entity)]
    return len(functions) == 1 and len(functions[0].signatures) == len(declared)


def may_take(entity: Entity, count: int) -> bool:
    parameters = parameters_of(entity.declared.signature)
    needed = sum(not (it.value or it.is_pack) for it in parameters)
    return needed <= count and (count <= len(parameters) or any(it.is_pack for it in parameters))


def _home(signature: Overload) -> object:
    """Functions of different namespaces are different ones."""
    return next(scope for scope in signature.entity.scope.outwards() if not isinstance(scope, BlockScope))


def _is_specialization(entity: Entity) -> bool:
    return bool(entity.templates) and not entity.templates[-1].named


def specialized(m: Machine, function: FunctionDeclarations, overloads: Overloads) -> FunctionDeclarations | None:
    """The function itself, unless it has a specialization for these template arguments. None if that is not known."""
    main = function.main
    actuals = tuple(main.scope.bound.values())
    found, is_sure = [], True
    for entity in filter(_is_specialization, overloads.entities) if main.entity.templates else ():
        if not all(map(is_settled, actuals)):
            return None
        if all(entity.order < it.entity.order for it in function.signatures):
            continue  # It specializes an earlier template.
        signature = _resolved(m, entity, block_of(entity))
        patterns = template_arguments(name_parts(entity.declared.name or entity.node)[-1]) or []
        pairs = zip([signature.returns, *signature.types], [main.returns, *main.types], strict=False)
        sames = [one == other or is_same(one, other) for one, other in pairs]
        sames += [len(signature.types) == len(main.types), match_arguments(m, entity, patterns, actuals).fits]
        found += [signature] if all(sames) else []
        is_sure &= False in sames or None not in sames
    return FunctionDeclarations(found, named=function) if found else function if is_sure else None


def _signature(
    m: Machine, entity: Entity, overloads: Overloads, arguments: Sequence[Argument], lenient: bool
) -> tuple[Overload | None, bool]:
    """With whether a compiler would surely agree that there is one, or none."""
    if not entity.templates:
        plain = m.once((Overload, entity), lambda: _resolved(m, entity, block_of(entity)), None)
        return plain if overloads.arguments is None else None, True
    deduction = Deduction(m, entity, overloads.arguments or ())
    pairs = zip(parameters_of(entity.declared.signature), arguments, strict=False)
    for parameter, argument in sorted(pairs, key=lambda pair: is_loose(pair[1].value) != lenient):
        if not parameter.is_pack:
            deduction.match_argument(parameter, argument, is_suggestion=is_loose(argument.value) or lenient)
    scope = deduction.complete(allows_pack=True)
    if scope is None:
        return None, deduction.is_sure
    key = (Overload, entity, *map(identity, scope.bound.values()))
    signature = m.once(key, lambda: _resolved(m, entity, scope), None)
    if signature is None or Basic.REJECTED in (signature.returns, *signature.types):
        return None, True
    return replace(signature, is_sure=signature.is_sure and deduction.is_sure), True


def _resolved(m: Machine, entity: Entity, scope: BlockScope) -> Overload:
    parameters = parameters_of(entity.declared.signature)
    with m.within(Activation(scope)):
        types = parameter_types(m, parameters)
    names, unevaluated = (
        BlockScope(_where_result_is_written(entity, scope)),
        Unread(entity.node.at, f"the type of `{entity.word}` cannot be read"),
    )
    for parameter, type_ in zip(parameters, types, strict=False):
        names.bound[parameter.word] = m.unknown(referred(type_), unevaluated)
    with m.within(Activation(names)):
        returns = m.declared_type(entity.declared)
    return Overload(entity, scope, parameters, types, returns, _is_surely_valid(entity, scope, returns))


def _where_result_is_written(entity: Entity, scope: BlockScope) -> Scope:
    """In `T Cls::Get()`, the name `T` stands outside the class."""
    name, signature = entity.declared.name, entity.declared.signature
    is_trailing = entity.declared.cast or (signature and signature.find("trailing_return_type"))
    if is_trailing or name is None or len(name_parts(name)) < 2:
        return scope
    scopes = list(scope.outwards())
    outside = BlockScope(next(it for it in scopes if isinstance(it, Namespace)), horizon=scope.horizon)
    for block in reversed(list(takewhile(lambda it: isinstance(it, BlockScope), scopes))):
        outside.bound |= block.bound
    return outside


def _is_surely_valid(entity: Entity, scope: BlockScope, returns: Type) -> bool:
    """A template drops out if its head is invalid for the arguments, as `decltype(x.size())` is for a number."""
    body = entity.node.get("body")
    head = entity.node.tokens[: -len(body.tokens)] if body else entity.node.tokens
    words = {token.text for token in head}
    if "requires" in words or not isinstance(scope, TemplateInstance):
        return "requires" not in words
    written = entity.declared.signature and entity.declared.signature.find("trailing_return_type")
    written = written or entity.node.get("type")
    is_unread = isinstance(returns, UnknownType) and returns not in scope.bound.values()
    return "decltype" not in words and not (is_unread and written and is_dependent(entity, written))


def parameter_types(m: Machine, parameters: Sequence[Declarator]) -> list[Type]:
    fixed = parameters[:-1] if parameters and parameters[-1].is_pack else parameters
    return [_parameter_type(m, parameter) for parameter in fixed]


def _parameter_type(m: Machine, parameter: Declarator) -> Type:
    type_ = Basic.CALLABLE if parameter.signature else m.declared_type(parameter)
    if isinstance(type_, Array) and not type_.template:
        return PointerTo(type_.element, parameter.owner.says("const"))
    return type_
