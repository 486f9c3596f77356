"""Survey a C++ function or method."""

from __future__ import annotations

from collections.abc import Iterator, Sequence

from checker.design.sources import Sources
from checker.project.draft.cpp_usage import MemberUse, accesses, null_tests, placeholders
from checker.project.draft.survey import Guess, InputShape, Survey, Wanted, name_for, no_such_function, words_of
from checker.readers.code.cpp.declarators import Declarator, parameters_of
from checker.readers.code.cpp.literals import number_literal
from checker.readers.code.cpp.names.index import TranslationUnit, held_by
from checker.readers.code.cpp.numeric import BOOL, numeric_named
from checker.readers.code.cpp.scopes import DeclarationKind, Entity, Scope
from checker.readers.code.cpp.source.headers import Headers
from checker.readers.code.cpp.source.preprocess import Preprocessor
from checker.readers.code.cpp.source.syntax import Node
from checker.readers.code.cpp.source.tokens import SourceToken
from checker.readers.code.cpp.types import Class


def survey_cpp(path: str, name: str, sources: Sources) -> Survey:
    preprocessor = Preprocessor(Headers(sources), {})
    preprocessor.run(path)
    index = _Index(TranslationUnit(preprocessor, path))
    wanted = name.replace(".", "::")
    own = [it for it in index.functions if it.entity.node.at.path == path]
    matches = [it for it in (*own, *index.functions) if f"::{it.full_name}".endswith(f"::{wanted}")]
    if not matches:
        raise no_such_function(path, name, (it.entity.word for it in own))
    return _survey(min(matches, key=lambda it: it.full_name != wanted), index)


class _Function:
    """`owner` is the name of its class, or empty."""

    def __init__(self, entity: Entity, qualifiers: Sequence[str], owner: str) -> None:
        self.entity = entity
        self.owner = owner
        self.qualifiers = [word for word in (*qualifiers, owner) if word]
        self.full_name = "::".join([*self.qualifiers, entity.word])
        self.tokens: Sequence[SourceToken] = held_by(entity.node["body"])
        self.parameters = parameters_of(entity.declared.signature)


class _Index:
    """The functions that have a body, each class's fields, and each enum's values."""

    def __init__(self, unit: TranslationUnit) -> None:
        self.functions: list[_Function] = []
        self.fields: dict[str, list[Declarator]] = {}
        self.classes: dict[str, Entity] = {}
        self.enums: dict[str, tuple[int, ...]] = {}
        self._unit = unit
        for namespace in unit.namespaces:
            self._add(namespace)
        for (owner, _), entities in unit.outside.items():
            self.functions += [_Function(it, _path(it.scope), owner) for it in entities if _is_defined(it)]

    def _add(self, scope: Scope) -> None:
        for entity in dict.fromkeys(it for entities in list(scope.entities.values()) for it in entities):
            body = entity.node.get("body")
            if _is_defined(entity):
                owner = scope.name if isinstance(scope, Class) else ""
                self.functions.append(_Function(entity, _path(scope.parent if owner else scope), owner))
            elif entity.kind is DeclarationKind.ENUM and body:
                self.enums[entity.word] = tuple(dict.fromkeys(_enum_values([member.tokens for member in body.named])))
            elif entity.kind is DeclarationKind.CLASS and body:
                members = Class(scope, entity.word, entity, ())
                self._unit.add_all(held_by(body), members)
                self.classes[entity.word] = entity
                self.fields[entity.word] = [field.declared for field in members.fields]
                self._add(members)

    def guess(self, declared: Declarator) -> Guess | None:
        """None for a class."""
        written = _type_of(declared)
        if numeric := numeric_named(written):
            shape = InputShape.TRUTH if numeric == BOOL else InputShape.REAL if numeric.real else InputShape.WHOLE
            return Guess(shape, most=numeric.width.high)
        if written in self.enums:
            return Guess(InputShape.CHOICE, self.enums[written])
        return None if written in self.fields else Guess()


def _is_defined(entity: Entity) -> bool:
    return entity.kind is DeclarationKind.FUNCTION and entity.node.get("body") is not None


def _path(scope: Scope | None) -> list[str]:
    return [each.name for each in scope.outwards()][::-1] if scope else []


def _type_of(declared: Declarator) -> str:
    written = declared.owner.get("type")
    return written.text.rpartition("::")[2] if written else ""


def _enum_values(members: list[Sequence[SourceToken]]) -> Iterator[int]:
    """Exact if each is a plain number or follows one."""
    value = -1
    for tokens in members:
        written = number_literal(tokens[-1].text) if len(tokens) == 3 else None
        value = int(written.value) if written else value + 1
        yield value


def _survey(function: _Function, index: _Index) -> Survey:
    entity, used = function.entity, accesses(function.tokens)
    objects = {access.root for access in used if access.is_object}
    parameters, arguments, outputs = [], [], set()
    for parameter in function.parameters:
        is_output = bool(parameter.layers) and any(it.root == parameter.word and it.is_written for it in used)
        is_value = not parameter.layers or (parameter.is_reference and len(parameter.layers) == 1 and not is_output)
        guess = index.guess(parameter) if is_value and parameter.word and parameter.word not in objects else None
        parameters += [(parameter.word, guess)] if guess else []
        arguments.append("{}" if guess else "_")
        outputs |= {parameter.word} if is_output else set()
    inner = {access.root for access in used if access.is_declared} | {it.word for it in function.parameters} - outputs
    assigned = {access.text: access for access in used if access.is_written}
    stored = [_wanted(text) for text, access in assigned.items() if access.root not in inner]
    is_method = bool(function.owner) and not entity.node.says("static")
    callee = _callee(function, index, is_method=is_method)
    fields = {
        field.word: guess for fields in index.fields.values() for field in fields if (guess := index.guess(field))
    }
    tests = [
        test for it in function.parameters if it.layers and it.word for test in null_tests(function.tokens, it.word)
    ]
    return Survey(
        entity.word,
        range(entity.node.at.line, (function.tokens or [entity.node.first])[-1].at.line + 1),
        f"{callee}({', '.join(arguments)})",
        parameters,
        results=[*_results(function, index, has_others=bool(stored)), *stored],
        locals=[_wanted(text) for text, access in assigned.items() if access.root in inner],
        members=[*tests, *(_members_read(function, index) if is_method else [])],
        outputs=dict.fromkeys(placeholders(function.tokens), Guess()),
        guesses=fields,
        remarks=[f"the template is covered only as `{callee}`"] if "<" in callee else [],
    )


def _callee(function: _Function, index: _Index, *, is_method: bool) -> str:
    """A template gets arguments unless those of the call settle them."""
    entity, owner = function.entity, index.classes.get(function.owner)
    own = [it for each in entity.templates[-1:] for it in each.named]
    is_the_owners = (
        bool(owner and owner.templates) and len(entity.templates) == 1 and entity.scope.name != function.owner
    )
    in_signature = {token.text for parameter in function.parameters for token in parameter.owner.tokens}
    is_settled = is_the_owners or all(it.tokens[-1].text in in_signature for it in own)
    name = entity.word + ("" if is_settled else _template_arguments(own))
    scope = "::".join(function.qualifiers) + _template_arguments(
        owner.templates[-1].named if owner and owner.templates else []
    )
    return f"{scope}().{name}" if is_method else f"{scope}::{name}".removeprefix("::")


def _template_arguments(parameters: Sequence[Node]) -> str:
    needed = [it for it in parameters if not it.kind.startswith(("optional", "variadic"))]
    return f"<{', '.join('int32_t' if 'type' in it.kind else '1' for it in needed)}>" if needed else ""


def _wanted(source: str) -> Wanted:
    return Wanted(name_for(words_of(source)[-1]), source)


def _results(function: _Function, index: _Index, *, has_others: bool) -> list[Wanted]:
    returned = _type_of(function.entity.declared)
    if returned in index.fields:
        return [Wanted(name_for(field.word), f"result.{field.word}") for field in index.fields[returned]]
    is_status = has_others and ("status" in returned.lower() or returned == "bool")
    return [] if returned in ("", "void") or is_status else [Wanted(name_for(function.entity.word), "result")]


def _members_read(function: _Function, index: _Index) -> list[str]:
    """What the method, or one that it calls, reads from its object and never sets. A new object would hold 0 there."""
    siblings = {it.entity.word: it for it in index.functions if it.owner == function.owner}
    fields = {field.word for field in index.fields.get(function.owner, []) if not field.is_const}
    reached: list[_Function] = [function]
    used: list[MemberUse] = []
    for method in reached:
        own = accesses(method.tokens)
        hidden = {it.root for it in own if it.is_declared} | {it.word for it in method.parameters}
        used += [it for it in own if it.root not in hidden and (it.root in fields or it.root.endswith("_"))]
        called = dict.fromkeys(siblings[it.text] for it in own if it.is_called and it.text in siblings)
        reached += [it for it in called if it not in reached]
    written = {access.text for access in used if access.is_written}
    return list(dict.fromkeys(it.text for it in used if not it.is_called and it.text not in written))
