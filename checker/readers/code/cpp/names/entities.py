"""Turn declarations into the types, variables and overload sets that they stand for, when they are first named."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from typing import Any

from checker.design.claims import Unread
from checker.readers.code.cpp.declarators import name_parts, template_arguments
from checker.readers.code.cpp.machine import Activation, Machine
from checker.readers.code.cpp.names.index import TemplateInstance, held_by, is_scoped
from checker.readers.code.cpp.names.linking import shared_variable
from checker.readers.code.cpp.names.lookup import first_of_its_copies, imported, with_qualifiers
from checker.readers.code.cpp.names.ordering import is_instance, pattern_of_arguments
from checker.readers.code.cpp.names.templates import (
    Deduction,
    identity,
    is_settled,
    match_arguments,
    template_parameters,
)
from checker.readers.code.cpp.numeric import INT, INT64, UINT, UINT64, Numeric
from checker.readers.code.cpp.running.scalars import convert, fixed_value
from checker.readers.code.cpp.running.start_up import may_be_changed, start_up
from checker.readers.code.cpp.running.variables import global_variable, is_assigned
from checker.readers.code.cpp.scopes import BlockScope, DeclarationKind, Entity, block_of
from checker.readers.code.cpp.source.syntax import Node
from checker.readers.code.cpp.types import Class, Enumeration, UnknownType, class_around
from checker.readers.code.cpp.values import Num, Overloads
from checker.readers.code.values import Opaque
from checker.terms.expr import Op, apply, literal

MAX_BASE_NESTING = 100

Arguments = tuple[Any, ...]


def realize(m: Machine, entities: Sequence[Entity], arguments: Arguments | None) -> Any:
    """A field stands for its own `Entity`, as it needs an object."""
    if m.symbols and any(it.why for it in entities) and (found := m.symbols.undecided(entities, arguments)) is not None:
        return found
    imports = [imported(m, entity) for entity in entities if entity.kind is DeclarationKind.IMPORT]
    functions = [entity for entity in entities if entity.kind is DeclarationKind.FUNCTION]
    functions += [entity for found in imports if isinstance(found, Overloads) for entity in found.entities]
    if why := next((entity.why for entity in entities if entity.why), None):
        return Opaque(why, (Overloads(()),) if functions else (), havocked=True)
    if functions:
        return _overloads(m, entities, tuple(dict.fromkeys(functions)), arguments)
    own = [first_of_its_copies(m, entity) for entity in entities if entity.kind is not DeclarationKind.IMPORT]
    own = [entity for entity in own if not entity.node.is_shipped] or own  # A stub gives way to the real thing.
    if not own:
        found = imports[0]
        return realize(m, found.templates, arguments) if isinstance(found, Template) else found
    entity = min(own, key=_preference)
    if entity.kind is DeclarationKind.FIELD:
        return entity
    if (
        len({it.scope for it in own if not isinstance(it.scope, Class | BlockScope)}) > 1
        and entity.kind is DeclarationKind.VARIABLE
    ):
        return Opaque(Unread(entity.node.at, f"more than one `{entity.word}` is in sight", entity.word))
    if entity.kind is DeclarationKind.ENUMERATOR:
        enumeration = realize(m, entity.scope.entities[entity.node], None)
        return enumeration.bound.get(entity.word) if isinstance(enumeration, Enumeration) else enumeration
    if entity.kind is DeclarationKind.VARIABLE:
        entity = shared_variable(m, own, entity)
    # In a review, a variable that some function assigns is an input, whatever it starts as.
    if may_be_changed(entity) and not (m.symbols and is_assigned(m, entity)):
        start_up(m)
    if not entity.templates:
        return _instance(m, entity, entity, block_of(entity), ())
    return Template(own) if arguments is None else _template_instance(m, own, arguments)


def _overloads(
    m: Machine, entities: Sequence[Entity], functions: tuple[Entity, ...], arguments: Arguments | None
) -> Overloads:
    """A `using` brings in only the functions that are declared before it."""
    horizon, seen, is_partial = m.scope.horizon, set(), False
    for entity in entities:
        if horizon is not None and entity.order > horizon and not class_around(entity.scope):
            continue
        found = imported(m, entity) if entity.kind is DeclarationKind.IMPORT else Overloads((entity,))
        if isinstance(found, Overloads):
            seen |= set(found.entities) - found.unseen
        is_partial |= not isinstance(found, Overloads) or found.is_partial
    return Overloads(functions, arguments, frozenset(functions) - seen, is_partial)


class Template:
    """A template that is named with no arguments."""

    def __init__(self, templates: Sequence[Entity]) -> None:
        self.templates = templates


def _preference(entity: Entity) -> tuple[bool, bool, bool]:
    """A variable hides a class, and a definition is better than a declaration."""
    is_defined = entity.declared.value or entity.node.get("body") or entity.kind is DeclarationKind.ALIAS
    is_value = entity.kind in (DeclarationKind.VARIABLE, DeclarationKind.FIELD, DeclarationKind.ENUMERATOR)
    return not is_value, not is_defined, entity.kind is DeclarationKind.ALIAS or entity.node.says("extern")


def _patterns(entity: Entity) -> list[Node] | None:
    name = entity.declared.name if entity.kind is not DeclarationKind.ALIAS else None
    return template_arguments(name_parts(name)[-1]) if name else None


def _template_instance(m: Machine, entities: Sequence[Entity], written: Arguments) -> Any:
    primaries = [entity for entity in entities if _patterns(entity) is None]
    unsettled = Opaque(
        Unread(entities[0].node.at, f"the template `{entities[0].word}` cannot be read for its arguments")
    )
    scope = next(filter(None, (Deduction(m, entity, written).complete() for entity in primaries)), None)
    if scope is None:
        return unsettled
    arguments = tuple(scope.bound.values())
    primary = min(primaries, key=_preference)
    specials = [(entity, patterns) for entity in entities if (patterns := _patterns(entity)) is not None]
    if specials and not all(map(is_settled, arguments)):
        return unsettled
    declaring = next(it for it in primaries if Deduction(m, it, written).complete()) if specials else primary
    matches = {entity: match_arguments(m, entity, patterns, arguments, declaring) for entity, patterns in specials}
    fitting = [entity for entity, match in matches.items() if match.fits]
    full = [entity for entity in fitting if not matches[entity].bound]
    if not full and (undecided := [entity for entity, match in matches.items() if match.fits is None]):
        name = undecided[0].declared.name or undecided[0].node
        hint = "if it names a type from a missing header, add that header's folder to `search`"
        return Opaque(Unread(name.at, f"it is not known whether the specialization `{name.text}` applies", hint=hint))
    if not fitting:
        return _instance(
            m, primary, primary, TemplateInstance(primary, Deduction(m, primary, arguments).found), arguments
        )
    entity = min(full, key=_preference) if full else _most_specialized(fitting)
    return (
        _instance(m, entity, primary, TemplateInstance(entity, matches[entity].bound), arguments)
        if entity
        else unsettled
    )


def _most_specialized(entities: Sequence[Entity]) -> Entity | None:
    patterns = {entity: pattern_of_arguments(entity, _patterns(entity) or ()) for entity in entities}
    best = [entity for entity, own in patterns.items() if all(is_instance(own, other) for other in patterns.values())]
    return best[0] if len(best) == 1 else None


def _instance(m: Machine, entity: Entity, primary: Entity, scope: BlockScope, arguments: Arguments) -> Any:
    key = (entity, *map(identity, arguments))
    makers: dict[DeclarationKind, Callable[[], Any]] = {
        DeclarationKind.VARIABLE: lambda: global_variable(m, entity),
        DeclarationKind.ALIAS: lambda: with_qualifiers(m, entity.declared),
        DeclarationKind.ENUM: lambda: _enumeration(m, entity, key),
        DeclarationKind.CLASS: lambda: _class(m, entity, Class(scope, entity.word, primary, arguments), key),
    }
    circular = Opaque(Unread(entity.node.at, f"`{entity.word}` is defined by itself", entity.word))
    with m.within(Activation(scope)):
        m.run.step()
        return m.once(key, makers[entity.kind], circular)


def class_as_written(m: Machine, entity: Entity) -> Any:
    """The class. For a template, it is an instance of whose arguments nothing is known."""
    unknown = {it.word: UnknownType(it.word) for it in template_parameters(entity)}
    scope = TemplateInstance(entity, unknown) if entity.templates else block_of(entity)
    return _instance(m, entity, entity, scope, tuple(unknown.values()))


def instance_with(m: Machine, entity: Entity, bound: dict[str, Any]) -> Any:
    """The class that this very definition makes for these parameters, even if it is a specialization."""
    return _instance(m, entity, entity, TemplateInstance(entity, bound), tuple(bound.values()))


def is_specialized(entity: Entity) -> bool:
    return _patterns(entity) is not None


def _class(m: Machine, entity: Entity, made: Class, key: tuple[Any, ...]) -> Class | UnknownType:
    node, body = entity.node, entity.node.get("body")
    if body is None or node.kind == "union_specifier":
        what = "is declared but not defined" if body is None else "is a union, whose fields overlap"
        return UnknownType(entity.word, Unread(node.at, f"`{entity.word or 'this type'}` {what}"))
    if m.bases_pending > MAX_BASE_NESTING:
        return UnknownType(entity.word, Unread(node.at, f"base classes nest more than {MAX_BASE_NESTING} deep"))
    # Two unknown values are never one, so `struct A : Base<A<N>>` would be opened again and again.
    arguments = [identity(it) if is_settled(it) else None for it in made.arguments]
    pending = m.known.setdefault((_class, entity), [])
    if arguments in pending:
        return UnknownType(entity.word, Unread(node.at, f"a base of `{entity.word}` names it with unknown arguments"))
    m.known[key] = made
    m.unit.add_all(held_by(body), made, body.first.undecided)
    pending.append(arguments)
    try:
        return _with_bases(m, entity, made)
    finally:
        pending.pop()


def _with_bases(m: Machine, entity: Entity, made: Class) -> Class | UnknownType:
    node = entity.node
    clause = node.find("base_class_clause")
    for written in clause.named if clause else ():
        if written.kind != "access_specifier":
            m.bases_pending += 1
            base = m.named_type(written)
            m.bases_pending -= 1
            if isinstance(base, Class) and set(base.lineage) & set(made.lineage):
                return UnknownType(entity.word, Unread(node.at, f"`{entity.word}` has one base by two routes"))
            if isinstance(base, Class) and _has_virtual_base(base):
                return UnknownType(entity.word, Unread(node.at, f"a base of `{entity.word}` has a virtual base"))
            made.bases.append(base if isinstance(base, Class) else UnknownType(written.text))
            if isinstance(base, Class) and _is_dependent(m, written):
                made.dependent_bases.append(base)
    return made


def _is_dependent(m: Machine, base: Node) -> bool:
    """Whether a base is spelled with a template's parameter, or with a member of a template."""
    scopes = list(m.scope.outwards())
    depth = max(
        (place + 1 for place, it in enumerate(scopes) if isinstance(it, TemplateInstance) and it.bound), default=0
    )
    words = [token.text for token in base.tokens]
    return any(word in scope.bound or scope.entities.get(word) for scope in scopes[:depth] for word in words)


def _has_virtual_base(owner: Class) -> bool:
    clause = owner.primary.node.find("base_class_clause") if owner.primary else None
    return clause is not None and any(token.text == "virtual" for token in clause.tokens)


def _enumeration(m: Machine, entity: Entity, key: tuple[Any, ...]) -> Enumeration | UnknownType:
    node = entity.node
    made = m.known[key] = Enumeration(m.scope, entity.word)
    made.is_scoped = is_scoped(node)
    base = node.get("base")
    written_type = m.named_type(base) if base else INT if made.is_scoped else None
    if written_type and not isinstance(written_type, Numeric):
        return UnknownType(entity.word, written_type.why if isinstance(written_type, UnknownType) else None)
    fixed = written_type if isinstance(written_type, Numeric) else None
    members: dict[str, Num] = {}
    following = literal(0)
    with m.within(Activation(made)):
        for member in node["body"].named:
            written = member.get("value")
            value = m.template_argument(written) if written else Num(following, fixed or INT64)
            own = value.type if isinstance(value, Num) and isinstance(value.type, Numeric) else INT64
            number = convert(m, value, fixed or own, member)
            assert isinstance(number, Num)
            made.bound[member.first.text] = members[member.first.text] = number
            known = fixed_value(number)
            following = number.expr + 1 if known is None else literal(known + 1)
    made.is_fixed = fixed is not None
    made.underlying = fixed or _smallest_holding([fixed_value(number) or 0 for number in members.values()])
    places = {member.first.text: member.at for member in node["body"].named}
    for word, number in members.items():
        known = fixed_value(number)
        value = number.expr if known is None else literal(known, places[word])
        made.bound[word] = Num(apply(Op.ENUM, value, word, at=places[word]), made)
    return made


def _smallest_holding(values: Sequence[Any]) -> Numeric:
    fitting = (it for it in (INT, UINT, INT64) if all(it.width.low <= value <= it.width.high for value in values))
    return next(fitting, UINT64)
