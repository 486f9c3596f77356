"""Work out from its syntax how to call a C++ function, and which values it returns or stores."""

from __future__ import annotations

from collections.abc import Sequence
from functools import partial

from checker.readers.code.cpp.declarators import Declarator
from checker.readers.code.cpp.definitions import Definition, Definitions
from checker.readers.code.cpp.numeric import BOOL, Numeric
from checker.readers.code.cpp.running.scalars import fixed_value
from checker.readers.code.cpp.scopes import DeclarationKind, Entity
from checker.readers.code.cpp.source.syntax import Node
from checker.readers.code.cpp.types import Class, Enumeration, Type
from checker.readers.code.cpp.usage import MemberUse, accesses, null_tests, placeholders
from checker.readers.code.summaries.ranges import Guess, InputShape
from checker.readers.code.summaries.source_text import name_for, words_of
from checker.readers.code.summaries.survey import Argument, Survey, Wanted


def survey_cpp(function: Definition, definitions: Definitions) -> Survey:
    entity, used = function.entity, accesses(function.tokens)
    objects = {access.root for access in used if access.is_object}
    parameters, arguments, outputs = [], [], set()
    for parameter in function.parameters:
        is_output = bool(parameter.layers) and any(it.root == parameter.word and it.is_written for it in used)
        is_value = not parameter.layers or (parameter.is_reference and len(parameter.layers) == 1 and not is_output)
        is_scalar = is_value and parameter.word and parameter.word not in objects
        guess = _declared(definitions, parameter, entity, function.owner) if is_scalar else None
        parameters += [Argument(parameter.word, parameter.word, guess)] if guess else []
        arguments.append("{}" if guess else "_")
        outputs |= {parameter.word} if is_output else set()
    inner = {access.root for access in used if access.is_declared} | {it.word for it in function.parameters} - outputs
    assigned = {access.text: access for access in used if access.is_written}
    stored = [_wanted(text) for text, access in assigned.items() if access.root not in inner]
    is_method = function.is_member and not entity.node.says("static")
    callee = _callee(function, is_method=is_method)
    tests = [
        test for it in function.parameters if it.layers and it.word for test in null_tests(function.tokens, it.word)
    ]
    return Survey(
        f"{callee}({', '.join(arguments)})",
        parameters,
        results=[*_results(function, definitions, has_others=bool(stored)), *stored],
        locals=[_wanted(text) for text, access in assigned.items() if access.root in inner],
        members=[*tests, *(_members_read(function, definitions) if is_method else [])],
        fillable=dict.fromkeys(placeholders(function.tokens), Guess()),
        guess_for=partial(_guess_for_field, definitions),
        remarks=[f"the template is covered only as `{callee}`"] if "<" in callee else [],
    )


def _callee(function: Definition, *, is_method: bool) -> str:
    """The text before the call's brackets. A template gets arguments, unless they can be deduced from the call."""
    entity, owner = function.entity, function.owner and function.owner.primary
    own = [it for each in entity.templates[-1:] for it in each.named]
    is_the_owners = (
        bool(owner and owner.templates) and len(entity.templates) == 1 and entity.scope is not function.owner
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


def _results(function: Definition, definitions: Definitions, *, has_others: bool) -> list[Wanted]:
    declared = function.entity.declared
    if isinstance(type_ := definitions.type_of(declared, function.entity, function.owner), Class):
        return [Wanted(name_for(field.word), f"result.{field.word}") for field in type_.fields]
    written = declared.owner.get("type")
    returned = written.text.rpartition("::")[2] if written else ""
    is_status = has_others and ("status" in returned.lower() or returned == "bool")
    return [] if returned in ("", "void") or is_status else [Wanted(name_for(function.entity.word), "result")]


def _members_read(function: Definition, definitions: Definitions) -> list[str]:
    """What the method, or one that it calls, reads from its object and never sets. A new object would hold 0 there."""
    siblings = {it.entity.word: it for it in definitions.functions if it.qualifiers == function.qualifiers}
    fields = {it.word for it in (function.owner.fields if function.owner else ()) if not it.declared.is_const}
    reached: list[Definition] = [function]
    used: list[MemberUse] = []
    for method in reached:
        own = accesses(method.tokens)
        hidden = {it.root for it in own if it.is_declared} | {it.word for it in method.parameters}
        used += [it for it in own if it.root not in hidden and (it.root in fields or it.root.endswith("_"))]
        called = dict.fromkeys(siblings[it.text] for it in own if it.is_called and it.text in siblings)
        reached += [it for it in called if it not in reached]
    written = {access.text for access in used if access.is_written}
    return list(dict.fromkeys(it.text for it in used if not it.is_called and it.text not in written))


def _declared(definitions: Definitions, declared: Declarator, entity: Entity, owner: Class | None) -> Guess | None:
    guess = _guess(definitions.type_of(declared, entity, owner))
    default = definitions.default_of(declared, entity, owner) if guess else None
    # A field that starts at 0 is only waiting for its value.
    is_usual = default is not None and (default or entity.kind is DeclarationKind.FUNCTION)
    return guess.taking([default], "its default") if guess and default is not None and is_usual else guess


def _guess(type_: Type) -> Guess | None:
    """None for a class. An unknown type is taken for an integer."""
    if isinstance(type_, Numeric):
        shape = InputShape.TRUTH if type_ == BOOL else InputShape.REAL if type_.real else InputShape.WHOLE
        if type_.real:
            return Guess(shape, is_declared=True)
        return Guess(shape, most=type_.width.high, least=type_.width.low, is_declared=True)
    if isinstance(type_, Enumeration):
        values = [value for member in type_.bound.values() if (value := fixed_value(member)) is not None]
        return Guess(InputShape.CHOICE, tuple(values)) if len(values) == len(type_.bound) else Guess()
    return None if isinstance(type_, Class) else Guess()


def _guess_for_field(definitions: Definitions, word: str) -> Guess | None:
    """The type of the last scalar field with that name, in any class."""
    fields = [field for owner in definitions.classes for field in owner.fields if field.word == word]
    return next(filter(None, (_declared(definitions, it.declared, it, None) for it in reversed(fields))), None)
