"""Find the function that is to be read in the running code's index, and choose the arguments of its templates."""

from __future__ import annotations

import re
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace
from itertools import pairwise
from typing import Any

from checker.design.declarations import Snippet
from checker.design.errors import InvalidProject
from checker.readers.code.behaviour.symbols import Flat, SymbolKind
from checker.readers.code.cpp.behaviour.interpreter import BehaviourInterpreter
from checker.readers.code.cpp.behaviour.sizes import OPEN_TYPE
from checker.readers.code.cpp.behaviour.storage import domain_of
from checker.readers.code.cpp.declarators import declared_by, name_parts
from checker.readers.code.cpp.definitions import Definitions, FunctionBody
from checker.readers.code.cpp.machine import Activation
from checker.readers.code.cpp.names.entities import instance_with, is_specialized
from checker.readers.code.cpp.names.index import TemplateInstance
from checker.readers.code.cpp.names.lookup import arguments_of, resolve
from checker.readers.code.cpp.names.signatures import FunctionDeclarations, functions_of
from checker.readers.code.cpp.names.templates import parameter_of, template_parameters
from checker.readers.code.cpp.numeric import INT64
from checker.readers.code.cpp.scopes import Namespace, Scope
from checker.readers.code.cpp.snippets import RULE_NAME, parse_snippet
from checker.readers.code.cpp.source.syntax import Node
from checker.readers.code.cpp.source.tokens import tokens_of
from checker.readers.code.cpp.types import (
    Class,
    Type,
    UnknownType,
    arithmetic,
    class_around,
)
from checker.readers.code.cpp.values import Overloads
from checker.readers.code.summaries.harness import NO_FILE
from checker.readers.code.values import Value
from checker.terms.expr import Expr
from checker.terms.location import Location

_TRAIT = re.compile(r"(\w+) < [\w ,]+ > :: (\w+)")
_TO_NAME = 4  # tokens from a type to what it declares or casts
_TYPE_QUESTIONS = frozenset({"sizeof", "alignof", "numeric_limits", "is_same", "is_same_v", "constexpr"})


class Instances:
    """`defaults` has those of the templates' value parameters."""

    def __init__(self, m: BehaviourInterpreter, definition: FunctionBody, known: Definitions, at: Location) -> None:
        self._m, self._definition, self._known, self._at, self._site = m, definition, known, at, m.site
        self._numbers: dict[str, int] = {}  # of the type parameters
        self.defaults: dict[str, Value] = {}

    def find(self) -> tuple[FunctionDeclarations | None, Class | None]:
        """The function and its class."""
        m, definition = self._m, self._definition
        entity, primary = definition.entity, definition.owner and definition.owner.primary
        of_owner = primary.templates[-1].named if primary and primary.templates else []
        is_the_owners = bool(of_owner) and len(entity.templates) == 1 and entity.scope is not definition.owner
        own = [] if is_the_owners else [it for each in entity.templates[-1:] for it in each.named]
        scope = "::".join(definition.qualifiers) + self._template_arguments(of_owner)
        name = f"{scope}::{entity.word}{self._template_arguments(own)}".removeprefix("::")
        owner = self.meaning(scope) if definition.is_member else None
        owner = owner if isinstance(owner, Class) else None
        found = self.meaning(name)
        candidates = [found] if isinstance(found, Overloads) else []
        # A constructor, or a method of a class that no file defines, is not found by its name.
        filed = [it for each in (owner.entities.values() if owner else ()) for it in each]
        filed += [it for each in m.unit.outside.values() for it in each]
        if entity.word.startswith("operator") and not definition.is_member:
            space = self.meaning("::".join(definition.qualifiers)) if definition.qualifiers else m.unit.root
            filed += space.entities.get(entity.word, ()) if isinstance(space, Scope) else ()
        candidates += [Overloads((it,)) for it in filed if it.word == entity.word and it.node.at == entity.node.at]
        for overloads in candidates:
            for function in functions_of(m, overloads, []):
                if function.main.body and function.main.entity.node.at == entity.node.at:
                    return function, owner or class_around(function.main.scope)
        return self._specialization()

    def _specialization(self) -> tuple[FunctionDeclarations | None, Class | None]:
        """No choice of arguments may lead to a specialization, so its parameters are bound directly."""
        m, entity, written = self._m, self._definition.entity, self._definition.owner
        primary = written and written.primary
        home = m.unit.root.namespace(
            next(it for it in (primary or entity).scope.outwards() if isinstance(it, Namespace)).path
        )
        if home is None or (self._definition.is_member and not (primary and isinstance(primary.scope, Namespace))):
            return None, None
        names = (it.declared.name for it in (entity, primary) if it)
        patterns = [it.joined.partition("<")[2].rpartition(">")[0] for it in names if it]
        m.run.premises["it is a specialization for other arguments than it was"] = set(patterns) - {""}
        bound, owner = self._bound(entity.templates), None
        if primary:
            is_inside = entity.scope is written
            own = self._bound(primary.templates)
            if not is_inside and entity.templates and entity.templates[0].named and primary.templates:
                outer = template_parameters(replace(entity, templates=entity.templates[:1]))
                own |= {
                    one.word: bound[other.word]
                    for one, other in zip(template_parameters(primary), outer, strict=False)
                    if other.word in bound
                }
            elif not is_inside and (name := entity.declared.name) and not is_specialized(primary):
                with m.within(Activation(home)):
                    given = arguments_of(m, name_parts(name)[-2]) or ()
                own |= {it.word: argument for it, argument in zip(template_parameters(primary), given, strict=False)}
            made = instance_with(m, replace(primary, scope=home), own)
            if not isinstance(made, Class):
                return None, None
            owner = made
        scope = TemplateInstance(replace(entity, scope=owner or home), bound)
        functions = functions_of(m, Overloads((replace(entity, scope=scope, templates=(), why=None),)), [])
        return next(iter(functions), None), owner

    def _bound(self, lists: Sequence[Node]) -> dict[str, Any]:
        m, bound = self._m, dict[str, Any]()
        for parameter in (it for each in lists for it in each.named):
            word = parameter_of(parameter).word
            if text := self._template_arguments([parameter]):
                bound[word] = (arguments_of(m, self.parsed(f"f{text}")) or [UnknownType(word)])[0]
        return bound

    def _note_uses(self, parameter: str, number: int, words: Sequence[str]) -> None:
        """Two type parameters are read as one type, so a proof needs each name to be declared or cast as it was."""
        for place in (at for at, word in enumerate(words) if word == parameter):
            if name := next(filter(str.isidentifier, words[place + 1 : place + _TO_NAME]), ""):
                self._m.missing_types.add(f"`{name}` in the template", f"parameter {number}")

    def _template_arguments(self, parameters: Sequence[Node]) -> str:
        """A value is an input. A type is `int32_t`, or one that no file defines if the code asks about it."""
        m, definition, texts = self._m, self._definition, list[str]()
        words = [it.text for it in definition.tokens]
        nodes = (*definition.entity.templates, *(it for it in definition.entity.node.children if it.role != "body"))
        head = " ".join(token.text for it in nodes for token in it.tokens)
        traits = [word for it in _TRAIT.findall(" ".join(words)) for word in it]
        is_asked = not _TYPE_QUESTIONS.isdisjoint(words) or not m.run.request.changed.isdisjoint(traits)
        for parameter in (it for it in parameters if "variadic" not in it.kind and "enable_if" not in it.text):
            default = parameter.get("default_type") or parameter.get("default_value")
            if "type" in parameter.kind or "template" in parameter.kind:
                name = next((it.text for it in parameter.named if it.kind == "type_identifier"), "")
                if default:
                    m.missing_types.add(f"the default of `{name}`", default.text)
                if name or not parameter.kind.startswith("optional"):
                    is_real = re.search(rf"(?<!! std :: )\b\w*floating_point\w* (?:< )?{name}\b", head)
                    type_name = (
                        "double"
                        if name and is_real
                        else ""
                        if is_asked or (name, "::") in pairwise(words)
                        else "int32_t"
                    )
                    number = self._numbers.setdefault(name, len(self._numbers))
                    self._note_uses(name, number, words)
                    texts.append(type_name or f"{OPEN_TYPE}{number}")
                    m.run.fixed |= {f"`{name or 'a type'}` is `{type_name}`": None} if type_name else {}
            else:
                declared = declared_by(parameter)[0]
                type_ = self._known.type_of(declared, definition.entity, definition.owner)
                type_ = arithmetic(type_) or INT64
                value = m.calls.value_of(input_symbol(m, declared.word, type_, self._at), type_, self._site)
                m.scope.bound[RULE_NAME + declared.word] = value
                if default:
                    with m.within(Activation(definition.entity.scope)):
                        self.defaults[declared.word] = m.evaluate(default)
                texts.append(RULE_NAME + declared.word)
        return f"<{', '.join(texts)}>" if texts else ""

    def meaning(self, text: str) -> object:
        with suppress(InvalidProject):
            return resolve(self._m, self.parsed(text))
        return None

    def parsed(self, text: str) -> Node:
        at = Location(NO_FILE, 1)
        tokens = [it._replace(disguise="name") if it.text.startswith(RULE_NAME) else it for it in tokens_of(text, at)]
        return parse_snippet(self._m.unit, Snippet(text, at), tokens)


def input_symbol(m: BehaviourInterpreter, name: str, type_: Type, at: Location) -> Expr:
    return m.run.view(Flat(name), name, at, domain_of(type_), origin=SymbolKind.INPUT)
