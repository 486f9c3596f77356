"""From a name as it is written to what it means there: a value, a type, a namespace, or a field's declaration."""

from __future__ import annotations

from dataclasses import replace
from typing import Any

from checker.design.claims import Unread
from checker.readers.code.cpp.declarators import (
    Declared,
    declared_by,
    name_parts,
    parameters_of,
    template_arguments,
    word_of,
)
from checker.readers.code.cpp.library.names import is_type_or_trait, standard_meaning
from checker.readers.code.cpp.machine import Context, Machine
from checker.readers.code.cpp.names.templates import match_arguments
from checker.readers.code.cpp.numeric import numeric_named
from checker.readers.code.cpp.running.scalars import load
from checker.readers.code.cpp.scopes import Block, Entity, Kind, Namespace, Scope, block_of
from checker.readers.code.cpp.source.syntax import Node, parse_expression
from checker.readers.code.cpp.types import Class, Type, Wrapper
from checker.readers.code.cpp.values import Overloads, Standard
from checker.readers.code.values import Opaque, Value

_CONSTANTS = ("_constant::value", "_type::value")


class Lobby(Block):
    """Where the rule file's expressions stand. A name that only one namespace has needs no qualifier here."""


def resolve(m: Machine, name: Node, inside: Scope | None = None, skips_last: bool = False) -> Any:
    """None if nothing declares the name. With `inside`, it is looked for among that class's members first."""
    parts = name_parts(name)[: -1 if skips_last else None]
    word = word_of(parts[0])
    found = member(m, inside, word) if inside else None
    if found is None and (inside is None or parts[1:]):
        found = member(m, m.unit.root, word) if name.first.text == "::" else visible(m, word)
    meaning = _meaning(m, found, parts[0])
    for part in parts[1:]:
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
    is_open = any(using.word == "std" for scope in m.scope.outwards() for using in scope.usings)
    is_known = m.is_standard_function(name, is_open) or (is_open and is_type_or_trait(name))
    if not (start or is_known or numeric_named(name)):
        return None
    return Standard(name, tuple(argument for part in parts[start:] for argument in arguments_of(m, part) or ()))


def _standard_member(owner: Any, part: Node) -> Standard | None:
    return replace(owner, name=f"{owner.name}::{word_of(part)}") if isinstance(owner, Standard) else None


def visible(m: Machine, word: str, skips_classes: bool = False) -> Any:
    late = None
    for scope in m.scope.outwards():
        found = None if skips_classes and isinstance(scope, Class) else member(m, scope, word)
        if found is not None and not _is_in_sight(m, scope, word, found):
            late = late or found
        elif found is not None:
            return found
    if late is None and any(isinstance(scope, Lobby) for scope in m.scope.outwards()):
        homes = [it for it in dict.fromkeys(m.unit.namespaces) if word in it.bound or it.entities.get(word)]
        late = member(m, homes[0], word) if len(homes) == 1 else None
    return late or _class_with_no_definition(m, word)


def _is_in_sight(m: Machine, scope: Scope, word: str, found: Any) -> bool:
    if isinstance(scope, Class):
        return all(member(m, base, word) != found for base in scope.dependent_bases)
    horizon = m.scope.horizon
    is_ordered = isinstance(scope, Namespace) and isinstance(found, list)
    return not is_ordered or horizon is None or any(entity.order <= horizon for entity in found)


def _class_with_no_definition(m: Machine, word: str) -> Class | None:
    """A class whose header is missing is known by the methods that the file defines."""
    methods = [it for (owner, _), found in m.unit.outside.items() if owner == word for it in found]
    if (
        not methods
        or methods[0].kind is Kind.UNREAD
        or len(name_parts(methods[0].declared.name or methods[0].node)) < 2
    ):
        return None
    owner = m.once((Class, word), lambda: Class(methods[0].scope, word, None), None)
    assert owner is not None
    owner.has_gaps = True
    return owner


def member(m: Machine, scope: Scope, word: str, seen: tuple[Scope, ...] = ()) -> Any:
    """What the scope itself binds to the word, or else a list of its declarations, or None."""
    if word in scope.bound:
        return scope.bound[word]
    found = list(scope.entities.get(word, ()))
    if isinstance(scope, Class):
        found += _defined_outside(m, scope, word)
        if word == scope.name:
            return scope
        inherited = (member(m, base, word) for base in scope.bases if isinstance(base, Class))
        return found or next((it for it in inherited if it is not None), None)
    for using in scope.usings:
        used = imported(m, using)
        if isinstance(used, Scope) and used not in seen and (more := member(m, used, word, (*seen, scope))):
            if not isinstance(more, list):
                return found or more
            found += [replace(it, why=using.why) if using.why else it for it in more if it not in found]
    return found or None


def constructors(m: Machine, owner: Class) -> list[Entity]:
    return [*owner.entities.get(owner.name, ()), *_defined_outside(m, owner, owner.name)]


def imported(m: Machine, entity: Entity) -> Any:
    """What a `using` names."""

    def find() -> Any:
        with m.within(Context(block_of(entity))):
            return resolve(m, entity.declared.name or entity.node)

    return m.once(entity, find, None)


def _defined_outside(m: Machine, owner: Class, word: str) -> list[Entity]:
    none: list[Entity] = []
    return m.once((owner, word), lambda: _adopted(m, owner, word), none)


def _adopted(m: Machine, owner: Class, word: str) -> list[Entity]:
    adopted = []
    for entity in m.unit.outside.get((owner.name, word), ()):
        if entity.kind is Kind.UNREAD or entity.declared.name is None:
            adopted.append(entity)
            continue
        qualifier = name_parts(entity.declared.name)[-2]
        if owner.primary and not _may_name(m, entity, owner.primary):
            continue
        scope, templates = Block(owner, horizon=entity.order), entity.templates
        if (patterns := template_arguments(qualifier)) is not None and templates:
            bound = match_arguments(m, replace(entity, templates=templates[:1]), patterns, owner.arguments)
            if bound is None:
                continue
            scope.bound, templates = bound, templates[1:]
        adopted.append(replace(entity, scope=scope, templates=templates))
    return adopted


def _may_name(m: Machine, definition: Entity, primary: Entity) -> bool:
    """Whether a definition's qualifier can mean this class, and not another of the same name."""
    assert definition.declared.name is not None
    *outer, last = name_parts(definition.declared.name)[:-1]
    if outer:
        return primary.scope.name in ("", word_of(outer[-1]))
    with m.within(Context(block_of(definition))):
        found = visible(m, word_of(last))
    return isinstance(found, list) and primary in found


def _meaning(m: Machine, found: Any, part: Node) -> Any:
    arguments = arguments_of(m, part) if found is not None else None
    if isinstance(found, Class) and arguments is not None and found.primary:
        found = found.primary.scope.entities[found.name]
    if isinstance(found, list) and _says_const(part) and any(_says_const(it.declared.name) for it in found):
        return Opaque(Unread(part.at, f"`{part.text}` may choose a specialization by `const`", part.text))
    if isinstance(found, list):
        found = m.realize(found, arguments)
    if isinstance(found, Standard | Overloads) and arguments is not None:
        return replace(found, arguments=arguments)
    return found


def _says_const(name: Node | None) -> bool:
    return name is not None and any(token.text == "const" for token in name.tokens)


def arguments_of(m: Machine, part: Node) -> tuple[Any, ...] | None:
    nodes = template_arguments(part)
    return None if nodes is None else tuple(template_argument(m, node) for node in nodes)


def template_argument(m: Machine, node: Node) -> Any:
    """A type or a value. The parser takes `N` and `f(N)` for types."""
    if node.kind == "type_descriptor":
        written = node["type"]
        is_name = written.kind in ("type_identifier", "qualified_identifier", "template_type")
        meaning = resolve(m, written) if is_name else None
        is_value = isinstance(meaning, Value) and not isinstance(meaning, Opaque)
        expression = parse_expression(node.tokens) if is_value or (is_name and meaning is None) else None
        if expression is None or not (is_value or m.is_given(expression)):
            return _written_type(m, declared_by(node)[0])
        node = expression
    with m.within(m.context._replace(typing=False)):
        return load(m, m.evaluate(node), node)


def _written_type(m: Machine, declared: Declared) -> Type:
    type_ = m.declared_type(declared)
    if declared.signature is None:
        return type_
    return Wrapper(type_, tuple(map(m.declared_type, parameters_of(declared.signature))))


def undeclared(m: Machine, name: Node) -> Unread:
    """Why a name that nothing declares is unread."""
    macro = m.unit.macros.table.get(name.text)
    if macro and macro.doubt:
        return macro.doubt.unread
    return Unread(name.at, f"`{name.text}` is not declared in any file that was found", name.text)
