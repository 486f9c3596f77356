"""Walk a translation unit's own index for the functions that have a body, and for the classes that they belong to."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cache, cached_property
from itertools import islice, takewhile

from checker.design.context import RunContext
from checker.design.declarations import SHIPPED_STUBS, CodeEntry, Design
from checker.design.model import Model
from checker.readers.code.candidates import Candidates
from checker.readers.code.cpp.declarators import Declarator, name_parts, parameters_of, template_arguments
from checker.readers.code.cpp.interpreter import Interpreter
from checker.readers.code.cpp.machine import Activation, Watch
from checker.readers.code.cpp.names.index import held_by
from checker.readers.code.cpp.names.templates import template_parameters
from checker.readers.code.cpp.other_files import OtherFiles
from checker.readers.code.cpp.running.scalars import fixed_value, load
from checker.readers.code.cpp.scopes import BlockScope, DeclarationKind, Entity, Scope
from checker.readers.code.cpp.source.noise import looks_like_macro
from checker.readers.code.cpp.source.preprocess import Preprocessor
from checker.readers.code.cpp.source.stub_sets import stands_for
from checker.readers.code.cpp.source.syntax import Node
from checker.readers.code.cpp.source.tokens import InStub, SourceToken
from checker.readers.code.cpp.source.vocabulary import CLASS_KEYS
from checker.readers.code.cpp.types import UNTYPED, Class, Type, UnknownType, unqualified
from checker.readers.code.cpp.units import preprocess, translation_unit
from checker.readers.code.executor import PathEnded, TooMuchWork
from checker.readers.code.frontend import no_such_function
from checker.readers.code.reading import EntryReader
from checker.readers.code.summaries.harness import NO_FILE
from checker.readers.code.values import Record
from checker.terms.domain import Number
from checker.terms.expr import ExpressionError
from checker.terms.location import Location


@dataclass(frozen=True, eq=False)
class FunctionBody:
    """A function with a body. `qualifiers` are its namespaces and classes, and the last is its class if it `is_member`.

    `owner` is that class, unless it is in a missing header.
    """

    entity: Entity
    qualifiers: tuple[str, ...]
    is_member: bool = False
    owner: Class | None = None

    @property
    def name(self) -> str:
        return "::".join([*self.qualifiers, self.entity.word])

    @property
    def tokens(self) -> Sequence[SourceToken]:
        return held_by(self.entity.node["body"])

    @property
    def parameters(self) -> list[Declarator]:
        return parameters_of(self.entity.declared.signature)


class Definitions:
    """What one file and its headers define. Names are looked up by the interpreter, as they are when code is read.

    `stubs` are the shipped sets that stand for a header which the file lacks, unless it comes `preprocessed`.
    """

    def __init__(self, path: str, context: RunContext, preprocessed: Preprocessor | None = None) -> None:
        missing = () if preprocessed else preprocess(context, path).missing
        self.stubs = tuple(it for it in SHIPPED_STUBS if any(stands_for(it, name) for name in missing))
        preprocessed = preprocessed or preprocess(context, path, stubs=self.stubs)
        unit = self.unit = translation_unit(context, preprocessed, path)
        self.others, reader = OtherFiles(context, unit.original), reader_of_nothing(path)
        watch = Watch(frozenset(), frozenset(), reader.run.create(Record()))
        self._machine = Interpreter(reader, unit, watch, self.others)
        self._opened, self._body = cache(self._open), cache(self._function_body)
        self._words_of, self._declared_in = cache(_words_of), cache(_declared_in)
        self._classes_called = cache(self._find_classes)

    @cached_property
    def classes(self) -> list[Class]:
        """Each class as it is written, so a template's parameters are not known in it."""
        return self._classes_where(lambda _: True)

    def classes_naming(self, word: str) -> list[Class]:
        """Those that have the word as their name or in their body. In a large unit, opening them all is slow."""
        return self._classes_where(lambda it: word in self._words_of(it))

    @cached_property
    def functions(self) -> list[FunctionBody]:
        return self._functions_in(self.classes, lambda _: True)

    def namesakes(self, word: str) -> list[FunctionBody]:
        """The functions that have this as the last part of their name."""
        is_one_word = word.isidentifier() and not word.startswith("operator")
        return self._functions_in(
            self.classes_naming(word) if is_one_word else self.classes, lambda it: it.word == word
        )

    @cached_property
    def own(self) -> list[FunctionBody]:
        """The functions of the file itself, in the order of its text."""

        def is_own(entity: Entity) -> bool:
            return entity.node.at.path == self.unit.path and not isinstance(entity.node.at, InStub)

        return sorted(self._functions_in(self._classes_where(is_own), is_own), key=lambda it: it.entity.node.at)

    def named(self, name: str) -> list[FunctionBody]:
        """The function that a user means, and its overloads. The file's own come before those of its headers."""
        wanted = name.replace(".", "::")
        # A namespace may be written as the macro that names it, and a class stands for its constructor.
        *scopes, word = wanted.split("::")
        visible = dict.fromkeys([*self.own, *self.namesakes(word)])
        inner = list(takewhile(lambda it: not looks_like_macro(it), reversed(scopes)))[::-1]
        endings = ("::" + wanted, "::".join(["", *inner, word]), f"::{wanted}::{word}")
        found = ([it for it in visible if f"::{it.name}".endswith(ending)] for ending in endings)
        matches = next(filter(None, found), [])
        if not matches:
            raise no_such_function(self.unit.path, name, (it.entity.word for it in self.own))
        first = min(matches, key=lambda it: it.name != wanted)
        return [it for it in matches if it.name == first.name and it.entity.node.at.path == first.entity.node.at.path]

    def functions_named(self, word: str, owners: Sequence[Class]) -> list[Entity]:
        """The declarations in these classes and in any namespace, with or without a body."""
        filed = (it for scope in (*owners, *self.unit.namespaces) for it in scope.entities.get(word, ()))
        return [it for it in filed if it.kind is DeclarationKind.FUNCTION]

    def is_static(self, function: FunctionBody) -> bool:
        """Only the declaration in the class says so."""
        declared = function.owner.entities.get(function.entity.word, ()) if function.owner else ()
        return any(it.node.says("static") for it in (function.entity, *declared))

    def is_overloaded(self, function: FunctionBody) -> bool:
        count = len(function.parameters)
        namesakes = self.namesakes(function.entity.word)
        return sum(it.name == function.name and len(it.parameters) == count for it in namesakes) > 1

    def has_getter(self, word: str) -> bool:
        return any(f"get_{word}" in owner.entities for owner in self.classes_naming(f"get_{word}"))

    def type_of(self, declared: Declarator, entity: Entity, owner: Class | None = None) -> Type:
        """The type of a parameter, field or result of `entity`, apart from its pointers, references and arrays."""
        written, m = declared.owner.get("type"), self._machine
        if written is None:
            return UNTYPED
        try:
            with m.within(Activation(_with_unknown_parameters(entity, owner or entity.scope))):
                named: Type = unqualified(m.named_type(written))
        except (PathEnded, TooMuchWork, RecursionError):
            return UNTYPED
        return named

    def default_of(self, declared: Declarator, entity: Entity, owner: Class | None = None) -> Number | None:
        """The default of a parameter or field of `entity`, if that is a constant."""
        value, m = declared.value, self._machine
        if value and value.kind == "initializer_list":
            value = next(iter(value.named), None)
        if value is None:
            return None
        try:
            with m.within(Activation(_with_unknown_parameters(entity, owner or entity.scope))):
                return fixed_value(load(m, m.evaluate(value), value))
        except (PathEnded, TooMuchWork, RecursionError, ExpressionError):
            return None

    def _classes_where(self, is_wanted: Callable[[Entity], bool]) -> list[Class]:
        """A class inside another is found only if that one is wanted too."""

        def inside(scope: Scope) -> Iterator[Class]:
            for entity in filter(is_wanted, self._declared_in(scope, DeclarationKind.CLASS)):
                yield (members := self._opened(entity))
                yield from inside(members)

        return [it for namespace in self.unit.namespaces for it in inside(namespace)]

    def _open(self, entity: Entity) -> Class:
        members = Class(_with_unknown_parameters(entity, entity.scope), entity.word, entity)
        self.unit.add_all(held_by(entity.node["body"]), members)
        return members

    def _functions_in(self, classes: Sequence[Class], is_wanted: Callable[[Entity], bool]) -> list[FunctionBody]:
        """Those of these classes and of all namespaces, and the members that are defined outside their class."""
        found = [
            self._body(entity, "")
            for scope in (*self.unit.namespaces, *classes)
            for entity in filter(is_wanted, self._declared_in(scope, DeclarationKind.FUNCTION))
        ]
        for (word, _), entities in self.unit.outside.items():
            defined = (it for it in entities if it.kind is DeclarationKind.FUNCTION and it.node.get("body"))
            found += [self._body(entity, word) for entity in filter(is_wanted, defined)]
        return found

    def _function_body(self, entity: Entity, word: str) -> FunctionBody:
        """`word` names the class of a member that is defined outside it. The nearest in its namespace is meant."""
        scope, around = entity.scope, _names_of(entity.scope)
        if not word:
            return FunctionBody(entity, around, isinstance(scope, Class), scope if isinstance(scope, Class) else None)
        named = self._classes_called(word)
        # A specialization has members of its own, and one whose arguments are spelled otherwise may be any.
        pattern = _pattern(entity, name_parts(entity.declared.name)[-2]) if entity.declared.name else None
        fitting = [it for it in named if it.primary and _pattern(it.primary, it.primary.declared.name) == pattern]
        is_one_member = bool(entity.templates) and not entity.templates[0].named
        named = fitting or [it for it in named if is_one_member or not named[1:]]
        inside = [it for it in named if _names_of(it)[: len(around)] == around]
        owner = min(inside, key=lambda it: len(_names_of(it)), default=next(iter(named), None))
        return FunctionBody(entity, _names_of(owner) if owner else (*around, word), True, owner)

    def _find_classes(self, word: str) -> list[Class]:
        def may_hold(entity: Entity) -> bool:
            words = self._words_of(entity)
            return entity.word == word or (word in words and _declares_class(entity, word))

        return [it for it in self._classes_where(may_hold) if it.name == word]


def _pattern(entity: Entity, name: Node | None) -> tuple[str | int, ...] | None:
    """The arguments that a class is specialized for, with each parameter as its place. None for the template itself."""
    arguments = template_arguments(name_parts(name)[-1]) if name else None
    words = [it.word for it in template_parameters(replace(entity, templates=entity.templates[:1]))]
    if arguments is None or [it.joined.removesuffix("...") for it in arguments] == words:
        return None
    return tuple(words.index(it.text) if it.text in words else it.text for each in arguments for it in each.tokens)


def _words_of(owner: Entity) -> frozenset[str]:
    return frozenset([owner.word, *(it.text for it in held_by(owner.node["body"]))])


def _declares_class(owner: Entity, word: str) -> bool:
    """Whether the word stands in the head of a class inside this one."""
    texts = [it.text for it in held_by(owner.node["body"])]
    keys = (place for place, it in enumerate(texts) if it in CLASS_KEYS)
    return any(word in takewhile(lambda it: it not in "{;", islice(texts, place, None)) for place in keys)


def reader_of_nothing(path: str) -> EntryReader:
    """One for an interpreter that is only asked for types and constants."""
    return EntryReader(CodeEntry(path, Location(NO_FILE, 1), None, {}), Model(Design(NO_FILE)), Candidates())


def _declared_in(scope: Scope, kind: DeclarationKind) -> list[Entity]:
    """The declarations of that kind that have a body. One may be filed under several keys."""
    entities = dict.fromkeys(it for filed in scope.entities.values() for it in filed)
    return [it for it in entities if it.kind is kind and it.node.get("body")]


def _names_of(scope: Scope) -> tuple[str, ...]:
    return tuple(it.name for it in scope.outwards() if it.name)[::-1]


def _with_unknown_parameters(entity: Entity, scope: Scope) -> Scope:
    """A scope in which a template's parameters hide other things of their names."""
    block = BlockScope(scope, horizon=entity.order)
    block.bound.update({it.word: UnknownType(it.word) for it in template_parameters(entity)})
    return block
