"""Work out from its syntax how to call a C++ function, and which values it returns or stores."""

from __future__ import annotations

import re
from collections.abc import Sequence
from dataclasses import replace
from functools import partial

from checker.design.context import RunContext
from checker.readers.code.cpp.declarators import Declarator, declared_by
from checker.readers.code.cpp.definitions import Definitions, FunctionBody
from checker.readers.code.cpp.lone.survey import Describer, name_of_target
from checker.readers.code.cpp.names.templates import template_parameters
from checker.readers.code.cpp.numeric import BOOL, Numeric, numeric_named
from checker.readers.code.cpp.running.scalars import fixed_value
from checker.readers.code.cpp.scopes import DeclarationKind, Entity
from checker.readers.code.cpp.source.syntax import Node
from checker.readers.code.cpp.types import Basic, Class, Enumeration, PointerTo, Type, UnknownType
from checker.readers.code.cpp.units import likely_folders
from checker.readers.code.cpp.usage import (
    accesses,
    closure_parameters,
    computed_variables,
    counted_loops,
    fields_read,
    null_tests,
    placeholders,
    queries_of,
    ranges_iterated,
    terms_of,
)
from checker.readers.code.summaries.ranges import ANOTHER, Guess, InputShape
from checker.readers.code.summaries.source_text import name_for
from checker.readers.code.summaries.survey import PassedScalar, Survey, Wanted

_SOME_TYPE = "int32_t"
_SETTER = re.compile(r"(.+(?:\.|->))set_(\w+)")


def survey_cpp(function: FunctionBody, definitions: Definitions, in_any_build: Definitions) -> Survey:
    used, call = accesses(function.tokens), _Call(function, definitions)
    text = call.text()
    outputs = {it.word for it in function.parameters if it.layers}
    inner = {access.root for access in used if access.is_declared} | {it.word for it in function.parameters} - outputs
    assigned = {access.text: access for access in used if access.is_written}
    stored = [_wanted(text) for text, access in assigned.items() if access.root not in inner and text not in call.moved]
    setters = (_SETTER.fullmatch(access.text) for access in used if access.is_called)
    stored += [Wanted(it[2], f"{it[1]}get_{it[2]}()") for it in setters if it and definitions.has_getter(it[2])]
    tests = [
        test for it in function.parameters if it.layers and it.word for test in null_tests(function.tokens, it.word)
    ]
    loops = counted_loops(function.tokens)
    describer = Describer(function, in_any_build, _guess)
    return Survey(
        text,
        call.parameters,
        results=[*_results(function, has_others=bool(stored)), *stored],
        locals=[_wanted(text) for text, access in assigned.items() if access.root in inner],
        null_tests=tests,
        fillable=dict.fromkeys(placeholders(function.tokens), Guess()),
        guess_for=partial(_guess_for, function, definitions),
        collections=ranges_iterated(function.tokens),
        computed=computed_variables(function.tokens),
        terms=terms_of(function.tokens),
        queries=queries_of(function.tokens),
        counts=[count for _, count in loops],
        counters=[counter for counter, _ in loops],
        # A name cannot pick a later overload, so the first has the formulas of all.
        excerpts=describer.excerpts(of_all_overloads=definitions.named(function.name)[0] is function),
        guess_of=describer.guess_of,
        fields=fields_read(function.tokens),
        stubs=definitions.stubs,
        unparsed=sorted({it.at.line for it in describer.formulas.skipped}),
        remarks=[f"the template is covered only for `{_SOME_TYPE}`"] if call.has_some_type else [],
    )


def with_search(survey: Survey, path: str, context: RunContext) -> Survey:
    """With folders under `search`, if the file's headers can be chosen in too many ways to read each."""
    folders = likely_folders(context, path, survey.stubs)
    remark = "several headers have the same name, and `search` picks the nearest; see that the build does too"
    return replace(survey, search=folders, remarks=[*survey.remarks, remark]) if folders else survey


class _Call:
    """Writes the call with a `{}` for each scalar, which is added to `parameters`. Any other argument is unknown."""

    def __init__(self, function: FunctionBody, definitions: Definitions) -> None:
        self._function, self._definitions = function, definitions
        self.parameters: list[PassedScalar] = []
        self.has_some_type = False
        # A pointer that the function advances is not one of its results.
        self.moved = {it.word for it in function.parameters if it.layers and not it.is_reference}

    def text(self) -> str:
        function, entity = self._function, self._function.entity
        owner = function.owner and function.owner.primary
        scope = "::".join(function.qualifiers)
        if owner and owner.templates:
            scope += self._instance_of(owner)
        is_the_owners = (
            bool(owner and owner.templates) and len(entity.templates) == 1 and entity.scope is not function.owner
        )
        own = [] if is_the_owners else [it for each in entity.templates[-1:] for it in each.named]
        in_signature = {token.text for parameter in function.parameters for token in parameter.owner.tokens}
        is_specialization = bool(entity.templates) and not (is_the_owners or own)
        name = entity.word + self.template_arguments(own, in_signature)
        name += _specialized(entity.declared.name) if is_specialization else ""
        arguments = [self._argument(it) for it in function.parameters if not it.is_pack]
        if function.is_member and entity.word == function.qualifiers[-1]:
            return f"{scope}({', '.join(arguments)})"
        if not function.is_member and entity.word.startswith("operator") and len(arguments) == 2:
            types = (getattr(it.owner.get("type"), "text", "") for it in function.parameters)
            left, right = (f"{type_}(_)" if it == "_" else it for it, type_ in zip(arguments, types, strict=True))
            return f"{left} {entity.word.removeprefix('operator')} {right}"
        receiver = ["obj()"] if function.is_member and not self._definitions.is_static(function) else []
        text = f"{scope}::{name}({', '.join([*receiver, *arguments])})".removeprefix("::")
        if (inner := closure_parameters(function.tokens)) is not None:
            guesses = ((word, _guess(numeric_named(type_) or UnknownType(type_)) or Guess()) for type_, word in inner)
            text += f"({', '.join(self._add(word, guess) for word, guess in guesses)})"
        return text

    def _instance_of(self, owner: Entity) -> str:
        """The arguments of a class template. A specialization has its own, with its parameters filled in."""
        parameters, pattern = owner.templates[-1].named, _specialized(owner.node.get("name"))
        if not pattern:
            return self.template_arguments(parameters, set())
        named = dict(zip((it.word for it in template_parameters(owner)), parameters, strict=True))
        return re.sub(r"\w+", lambda it: self._template_argument(named[it[0]]) if it[0] in named else it[0], pattern)

    def _argument(self, parameter: Declarator) -> str:
        function, word = self._function, parameter.word
        used = [it for it in accesses(function.tokens) if it.root == word]
        is_output = bool(parameter.layers) and any(it.is_written for it in used)
        is_value = not parameter.layers or (parameter.is_reference and len(parameter.layers) == 1 and not is_output)
        type_ = self._definitions.type_of(parameter, function.entity, function.owner)
        if word and (type_ in (Basic.STRING, Basic.STRING_VIEW) or parameter.owner.text.startswith("const char")):
            strings = [it.text[1:-1] for it in function.tokens if re.fullmatch(r'"[\w.+-]+"', it.text)]
            return self._add(word, Guess(InputShape.CHOICE, (*dict.fromkeys(strings), ANOTHER))) if strings else "_"
        is_scalar = is_value and word and not any(it.is_object or it.is_called for it in used)
        guess = _declared(self._definitions, parameter, function.entity, function.owner) if is_scalar else None
        if guess is None:
            return "_"
        # A number from the rule file has no type by which one of several overloads could be chosen.
        is_cast = isinstance(type_, Numeric) and self._definitions.is_overloaded(function)
        written = parameter.owner["type"].text if is_cast else ""
        return f"({written}){self._add(word, guess)}" if is_cast else self._add(word, guess)

    def template_arguments(self, parameters: Sequence[Node], deduced: set[str]) -> str:
        """An input for each value. The last ones are left out if they are types that are deduced or have defaults."""
        needed = [it for it in parameters if not it.kind.startswith("variadic")]
        while needed and (
            ("type" in needed[-1].kind and needed[-1].kind.startswith("optional"))
            or (needed[-1].tokens[-1].text in deduced and not _is_value(needed[-1]))
            or "enable_if" in needed[-1].text
        ):
            needed.pop()
        return f"<{', '.join(map(self._template_argument, needed))}>" if needed else ""

    def _template_argument(self, parameter: Node) -> str:
        if not _is_value(parameter):
            self.has_some_type = True
            return _SOME_TYPE
        declared, function = declared_by(parameter)[0], self._function
        guess = _declared(self._definitions, declared, function.entity, function.owner)
        return self._add(declared.word or "value", guess or Guess())

    def _add(self, name: str, guess: Guess) -> str:
        self.parameters.append(PassedScalar(name, name, guess))
        return "{}"


def _specialized(name: Node | None) -> str:
    """The arguments that an explicit specialization is for: `<4>` of `Tile<4>`."""
    found = re.search(r"<.*>$", name.text) if name else None
    return found[0] if found else ""


def _is_value(parameter: Node) -> bool:
    """Whether a template's parameter is a value. An unknown argument says nothing from which one could be deduced."""
    return "type" not in parameter.kind and "template" not in parameter.kind


def _wanted(source: str) -> Wanted:
    return Wanted(name_of_target(source), source)


def _results(function: FunctionBody, *, has_others: bool) -> list[Wanted]:
    """A constructor's result is its object. Beside other results, a status is none."""
    word = function.entity.word
    if function.is_member and word == function.qualifiers[-1]:
        return [Wanted(word, "result")]
    written = function.entity.declared.owner.get("type")
    returned = written.text.rpartition("::")[2] if written else ""
    is_status = has_others and ("status" in returned.lower() or returned == "bool")
    gives_itself = " return * this ;" in " ".join(["", *(it.text for it in function.tokens)])
    is_value = returned not in ("", "void") or bool(function.entity.declared.layers)
    name = "value" if word.startswith("operator") else name_for(word)
    return [Wanted(name, "result")] if is_value and not is_status and not gives_itself else []


def _declared(definitions: Definitions, declared: Declarator, entity: Entity, owner: Class | None) -> Guess | None:
    guess = _guess(definitions.type_of(declared, entity, owner))
    default = definitions.default_of(declared, entity, owner) if guess else None
    # A field that starts at 0 is only waiting for its value.
    is_usual = default is not None and (default or entity.kind is DeclarationKind.FUNCTION)
    return guess.taking([default], "its default") if guess and default is not None and is_usual else guess


def _guess(type_: Type) -> Guess | None:
    """None for what is no scalar. An unknown type is taken for an integer."""
    if isinstance(type_, Numeric):
        shape = InputShape.TRUTH if type_ == BOOL else InputShape.REAL if type_.real else InputShape.WHOLE
        if type_.real:
            return Guess(shape, is_declared=True)
        return Guess(shape, most=type_.width.high, least=type_.width.low, is_declared=True)
    if isinstance(type_, Enumeration):
        values = [value for member in type_.bound.values() if (value := fixed_value(member)) is not None]
        return Guess(InputShape.CHOICE, tuple(values)) if values and len(values) == len(type_.bound) else Guess()
    return Guess() if isinstance(type_, UnknownType) or type_ is Basic.AUTO else None


def _guess_for(function: FunctionBody, definitions: Definitions, word: str) -> Guess | None:
    """The type of the parameter, field or method's result with that name. The function's own class comes first.

    A pointer that is tested stands for whether it points anywhere.
    """
    owners = [*filter(None, [function.owner]), *reversed(definitions.classes_naming(word))]
    named = [(it, function.entity, function.owner) for it in function.parameters if it.word == word]
    named += [(it.declared, it, None) for owner in owners for it in owner.fields if it.word == word]
    named += [(it.declared, it, None) for it in definitions.functions_named(word, owners)]
    for declared, entity, owner in named:
        type_ = definitions.type_of(declared, entity, owner)
        is_pointer = any("pointer" in it.kind for it in declared.layers) or isinstance(type_, PointerTo)
        if is_pointer and not isinstance(type_, Numeric):
            return Guess(InputShape.TRUTH, is_declared=True)
        if guess := _declared(definitions, declared, entity, owner):
            return guess
    return None
