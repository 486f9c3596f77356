"""Name lookup: find the value, type, namespace or field that a name means where it is written."""

from __future__ import annotations

from dataclasses import replace
from typing import Any

from checker.design.claims import Unread
from checker.readers.code.cpp.declarators import (
    Declarator,
    declared_by,
    name_parts,
    parameters_of,
    template_arguments,
    word_of,
)
from checker.readers.code.cpp.library.names import is_type_or_trait, standard_meaning
from checker.readers.code.cpp.machine import Activation, Machine
from checker.readers.code.cpp.names.arguments import is_computed
from checker.readers.code.cpp.names.index import DeclarationPoint, TemplateInstance
from checker.readers.code.cpp.names.templates import is_for_one_instance, match_arguments
from checker.readers.code.cpp.numeric import numeric_named
from checker.readers.code.cpp.running.scalars import load
from checker.readers.code.cpp.scopes import BlockScope, DeclarationKind, Entity, Namespace, Scope, block_of
from checker.readers.code.cpp.source.syntax import Node, parse_expression
from checker.readers.code.cpp.source.tokens import texts_held
from checker.readers.code.cpp.types import (
    Basic,
    Class,
    Qualified,
    ReferenceTo,
    Type,
    UnknownType,
    Wrapper,
    class_around,
    unqualified,
    with_const,
)
from checker.readers.code.cpp.values import Overloads, Place, Standard
from checker.readers.code.values import Opaque, Value

_CONSTANTS = ("_constant::value", "_type::value")


class EntryScope(BlockScope):
    """Where the rule file's expressions stand. A name that only one namespace has needs no qualifier here."""


def resolve(m: Machine, name: Node, inside: Scope | None = None, skips_last: bool = False) -> Any:
    """What a name means, or None if nothing declares it. With `inside`, that class's members come first."""
    return unqualified(resolve_qualified(m, name, inside, skips_last))


def resolve_qualified(m: Machine, name: Node, inside: Scope | None = None, skips_last: bool = False) -> Any:
    """As `resolve`, but a type keeps its `const`."""
    parts = name_parts(name)[: -1 if skips_last else None]
    word = word_of(parts[0])
    found = member(m, inside, word) if inside else None
    if found is None and (inside is None or parts[1:]):
        found = member(m, m.unit.root, word) if name.first.text == "::" else visible(m, word)
    if found is not None and (macro := m.unit.macros.table.get(word)) and macro.undecided and macro.body:
        return Opaque(macro.undecided.unread, (Overloads(()),), havocked=True)
    meaning = _meaning(m, found, parts[0])
    if isinstance(meaning, Overloads) and _has_library_rivals(m, meaning, word):
        meaning = replace(meaning, is_partial=True)
    for part in parts[1:]:
        meaning = unqualified(meaning)
        if not isinstance(meaning, Scope):
            meaning = meaning if isinstance(meaning, Opaque) else _standard_member(meaning, part)
        else:
            meaning = _meaning(m, member(m, meaning, word_of(part)), part)
    if meaning is None and inside is None:
        meaning = _standard(m, parts)
    if isinstance(meaning, Standard) and meaning.name.endswith(_CONSTANTS):
        owner = standard_meaning(replace(meaning, name=meaning.name.removesuffix("::value")), name)
        return owner.bound["value"] if isinstance(owner, Class) else None
    return standard_meaning(meaning, name) if isinstance(meaning, Standard) else meaning


def _standard(m: Machine, parts: list[Node]) -> Standard | None:
    words = [word_of(part) for part in parts]
    start = words.index("std") + 1 if "std" in words[:-1] else 0
    name = "::".join(words[start:])
    is_open = _uses_std(m)
    is_known = m.is_standard_function(name, is_open) or (is_open and is_type_or_trait(name))
    if not (start or is_known or numeric_named(name)):
        return None
    return Standard(name, tuple(argument for part in parts[start:] for argument in arguments_of(m, part) or ()))


def _uses_std(m: Machine) -> bool:
    return any(using.word == "std" for scope in m.scope.outwards() for using in scope.usings)


def _has_library_rivals(m: Machine, overloads: Overloads, word: str) -> bool:
    """Whether the standard library's functions of this name are found along with the project's."""
    if m.unit.is_c or not m.is_standard_function(word, True):
        return False
    nearer = [scope for scope in m.scope.outwards() if scope is not m.unit.root]
    if any(it.scope in nearer or class_around(it.scope) for it in overloads.entities):
        return False
    return _uses_std(m) or (word not in ("min", "max") and m.is_standard_function(word, False))


def _standard_member(owner: Any, part: Node) -> Standard | None:
    return replace(owner, name=f"{owner.name}::{word_of(part)}") if isinstance(owner, Standard) else None


def visible(m: Machine, word: str, skips_classes: bool = False) -> Any:
    """What an unqualified name finds. Only where nothing is in sight may that be a later declaration."""
    found = _in_sight(m, word, skips_classes, is_strict=True)
    if found is None:
        found = _in_sight(m, word, skips_classes, is_strict=False)
    if found is None and any(isinstance(scope, EntryScope) for scope in m.scope.outwards()):
        homes = [it for it in dict.fromkeys(m.unit.namespaces) if word in it.bound or it.entities.get(word)]
        found = member(m, homes[0], word) if len(homes) == 1 else None
    return _class_with_no_definition(m, word) if found is None else found


def _in_sight(m: Machine, word: str, skips_classes: bool, is_strict: bool) -> Any:
    """The names of a `using namespace` appear in the nearest scope around both it and that namespace."""
    horizon = m.scope.horizon if is_strict else None
    nominated: dict[Scope, Unread | None] = {}
    too_late, is_renamed = None, False
    for scope in m.scope.outwards():
        if isinstance(scope, TemplateInstance):
            is_hidden, is_renamed = is_renamed and word in scope.bound, is_renamed or word in scope.renamed
            if is_hidden:
                continue
        if isinstance(scope, DeclarationPoint):
            too_late = scope.parent if is_strict and word not in scope.words else None
            continue
        if isinstance(scope, Class):
            found = None if skips_classes else member(m, scope, word)
            if found is not None and not (
                is_strict and any(member(m, it, word) == found for it in scope.dependent_bases)
            ):
                return found
            if not skips_classes and any(word in it.unnamed_parts for it in scope.lineage):
                return None
            continue
        _nominate(m, scope, horizon, nominated)
        homes: dict[Scope, Unread | None] = {} if scope is too_late else {scope: None}
        for used in [it for it in nominated if not isinstance(it, Namespace) or scope in it.outwards()]:
            homes.setdefault(used, nominated.pop(used))
        if (found := _declared_in(m, homes, word, horizon)) is not None:
            return found
    return None


def _nominate(m: Machine, scope: Scope, horizon: int | None, nominated: dict[Scope, Unread | None]) -> None:
    """Add the namespaces that the scope's `using namespace`s name, directly or not, each with any undecided `#if`."""
    for using in scope.usings:
        used = imported(m, using) if horizon is None or using.order <= horizon else None
        if isinstance(used, Scope) and used not in nominated:
            nominated[used] = using.why or nominated.get(scope)
            _nominate(m, used, horizon, nominated)


def _declared_in(m: Machine, homes: dict[Scope, Unread | None], word: str, horizon: int | None) -> Any:
    found: list[Entity] = []
    for home, why in homes.items():
        limit = horizon if isinstance(home, Namespace) else None
        if word in home.bound:
            bound = home.bound[word]
            if limit is None or m.unit.opened.get(bound, limit) <= limit:
                return found or bound
        entities = home.entities.get(word, ())
        if limit is None or any(entity.order <= limit for entity in entities):
            found += [replace(entity, why=why) if why else entity for entity in entities]
    return found or None


def _class_with_no_definition(m: Machine, word: str) -> Class | None:
    """A class whose header is missing is known by the methods that the file defines."""
    methods = [it for (owner, _), found in m.unit.outside.items() if owner == word for it in found]
    if (
        not methods
        or methods[0].kind is DeclarationKind.UNREAD
        or len(name_parts(methods[0].declared.name or methods[0].node)) < 2
    ):
        return None
    owner = m.once((Class, word, m.unit), lambda: Class(methods[0].scope, word, None), None)
    assert owner is not None
    owner.has_gaps = True
    return owner


def member(m: Machine, scope: Scope, word: str) -> Any:
    """What a name after `scope::` finds: what the scope binds to it, or else a list of its declarations, or None."""
    if word in scope.bound:
        return scope.bound[word]
    found = list(scope.entities.get(word, ()))
    if isinstance(scope, Class):
        found += defined_outside(m, scope, word)
        if word == scope.name:
            return scope
        inherited = (member(m, base, word) for base in scope.bases if isinstance(base, Class))
        found = [it for it in found if it.kind is DeclarationKind.VARIABLE and is_for_one_instance(it)] or found
        return found or next((it for it in inherited if it is not None), None)
    return found or _through_usings(m, scope, word, {scope})


def _through_usings(m: Machine, scope: Scope, word: str, seen: set[Scope]) -> Any:
    found: list[Entity] = []
    for using in scope.usings:
        used = imported(m, using)
        if isinstance(used, Scope) and used not in seen:
            seen.add(used)
            more = _declared_in(m, {used: None}, word, None) or _through_usings(m, used, word, seen) or []
            if not isinstance(more, list):
                return found or more
            found += [replace(it, why=using.why) if using.why else it for it in more]
    return found or None


def first_of_its_copies(m: Machine, entity: Entity) -> Entity:
    """Each source file has its own entity for a class or enum of a header. The first that is used stands for all."""
    if entity.kind not in (DeclarationKind.CLASS, DeclarationKind.ENUM) or not isinstance(entity.scope, Namespace):
        return entity

    def first() -> Entity:
        node = entity.node
        texts = tuple(texts_held(node.tokens))
        place = None if node.is_shipped else (node.at, getattr(node.first.at, "start", 0))
        earlier = m.once((entity.scope.path, place, texts), lambda: entity, entity)
        return entity if earlier.scope.root is entity.scope.root else earlier

    return m.once((first_of_its_copies, entity), first, entity)


def constructors(m: Machine, owner: Class) -> list[Entity]:
    return [*owner.entities.get(owner.name, ()), *defined_outside(m, owner, owner.name)]


def imported(m: Machine, entity: Entity) -> Any:
    """What a `using` names."""

    def find() -> Any:
        with m.within(Activation(block_of(entity))):
            return resolve(m, entity.declared.name or entity.node)

    return m.once(entity, find, None)


def defined_outside(m: Machine, owner: Class, word: str) -> list[Entity]:
    none: list[Entity] = []
    return m.once((owner, word, m.unit), lambda: _adopted(m, owner, word), none)


def _adopted(m: Machine, owner: Class, word: str) -> list[Entity]:
    adopted = []
    for entity in m.unit.outside.get((owner.name, word), ()):
        if entity.kind is DeclarationKind.UNREAD or entity.declared.name is None:
            adopted.append(entity)
            continue
        qualifier = name_parts(entity.declared.name)[-2]
        if owner.primary and not _may_name(m, entity, owner.primary):
            continue
        scope, templates, why = BlockScope(owner, horizon=entity.order), entity.templates, entity.why
        if (patterns := template_arguments(qualifier)) is not None and templates:
            own = replace(entity, templates=templates[:1])
            fits, bound = match_arguments(m, own, patterns, owner.arguments, owner.primary)
            if fits is False:
                continue
            scope = TemplateInstance(replace(entity, scope=owner), bound)
            if isinstance(owner.parent, TemplateInstance):
                scope.renamed = frozenset(owner.parent.bound) - {it.text for it in templates[0].tokens}
            templates = templates[1:]
            if fits is None and not bound:
                why = Unread(qualifier.at, f"it is not known whether `{qualifier.text}` is this class")
        scope.root = entity.scope.root
        adopted.append(replace(entity, scope=scope, templates=templates, why=why))
    return adopted


def _may_name(m: Machine, definition: Entity, primary: Entity) -> bool:
    """Whether a definition's qualifier can mean this class, and not another of the same name."""
    assert definition.declared.name is not None
    *outer, last = name_parts(definition.declared.name)[:-1]
    if outer:
        around = list(primary.scope.outwards())
        others = {it.name for it in m.unit.namespaces} - {it.name for it in around}
        is_inside = definition.scope.path in [it.path for it in around] and not any(
            word_of(part) in others for part in outer
        )
        return is_inside and primary.scope.name in ("", word_of(outer[-1]))
    with m.within(Activation(block_of(definition))):
        found = visible(m, word_of(last))
    return isinstance(found, list) and any(first_of_its_copies(m, it) is primary for it in found)


def _meaning(m: Machine, found: Any, part: Node) -> Any:
    arguments = arguments_of(m, part) if found is not None else None
    if isinstance(found, Class) and arguments is not None and found.primary:
        found = found.primary.scope.entities[found.name]
    if isinstance(found, list):
        found = m.realize(found, arguments)
    if isinstance(found, Standard | Overloads) and arguments is not None:
        return replace(found, arguments=arguments)
    return found


def arguments_of(m: Machine, part: Node) -> tuple[Any, ...] | None:
    nodes = template_arguments(part)
    return None if nodes is None else tuple(template_argument(m, node) for node in nodes)


def template_argument(m: Machine, node: Node) -> Any:
    """A type or a value. The parser takes `N` and `f(N)` for types."""
    if node.kind == "type_descriptor":
        written = node["type"]
        is_name = written.kind in ("type_identifier", "qualified_identifier", "template_type")
        meaning = resolve_qualified(m, written) if is_name else None
        if isinstance(meaning, Type | Qualified) and len(node.children) == 1:
            return meaning
        is_value = isinstance(meaning, Value) and not isinstance(meaning, Opaque)
        expression = parse_expression(node.tokens) if is_value or (is_name and meaning is None) else None
        if expression is None or not (is_value or m.is_given(expression)):
            type_ = _written_type(m, declared_by(node)[0])
            if m.symbols and expression and isinstance(type_, UnknownType):
                return replace(type_, as_value=m.evaluate(expression))
            return type_
        node = expression
    with m.within(m.context._replace(typing=False)):
        return load(m, m.evaluate(node), node)


def _written_type(m: Machine, declared: Declarator) -> Type | Qualified:
    if declared.signature is None:
        return with_qualifiers(m, declared)
    return Wrapper(m.declared_type(declared), tuple(map(m.declared_type, parameters_of(declared.signature))))


def with_qualifiers(m: Machine, declared: Declarator) -> Type | Qualified:
    """The type of a template argument or an alias, with its outermost `const`."""
    type_, written = m.declared_type(declared), declared.owner.get("type")
    if written is None or type_ is Basic.REJECTED:
        return type_
    is_name = written.kind in ("type_identifier", "qualified_identifier", "template_type", "dependent_type")
    named = resolve_qualified(m, written) if is_name and not declared.layers else None
    is_vague = written.kind == "decltype" and not _is_plainly_declared(m, written.named[0], type_)
    if is_vague or declared.owner.says("volatile") or (isinstance(named, Qualified) and not named.is_certain):
        return Qualified(type_, is_certain=False)
    result: Type | Qualified = with_const(type_, declared.is_const or isinstance(named, Qualified))
    return result


def _is_plainly_declared(m: Machine, operand: Node, type_: Type) -> bool:
    """Whether `decltype` of the operand is surely neither `const` nor a reference."""
    if isinstance(type_, ReferenceTo):
        return False
    found = visible(m, operand.text) if operand.kind == "identifier" else None
    return (isinstance(found, Place) and not found.const) or is_computed(operand)


def undeclared(m: Machine, name: Node) -> Unread:
    """Why a name that nothing declares is unread."""
    macro = m.unit.macros.table.get(name.text)
    if macro and macro.undecided:
        return macro.undecided.unread
    return Unread(name.at, f"`{name.text}` is not declared in any file that was found", name.text)
