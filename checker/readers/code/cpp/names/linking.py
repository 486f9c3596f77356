"""Join the project's source files into one program, as far as the code that runs needs them.

Each file is preprocessed and indexed alone, so it has its own macros and statics. Three things cross between them: a
function's body, a variable with external linkage, and a class or enum of a header that both include.
"""

from __future__ import annotations

import re
from collections.abc import Callable, Hashable, Sequence
from typing import TypeVar

from checker.design.claims import Unread
from checker.readers.code.cpp.declarators import Declarator, last_word
from checker.readers.code.cpp.machine import Activation, Machine, quoted
from checker.readers.code.cpp.names.index import TranslationUnit
from checker.readers.code.cpp.names.lookup import defined_outside
from checker.readers.code.cpp.names.signatures import FunctionDeclarations, Overload, functions_of, specialized
from checker.readers.code.cpp.scopes import BlockScope, DeclarationKind, Entity, Scope
from checker.readers.code.cpp.source.macros import TooLarge
from checker.readers.code.cpp.source.syntax import Node
from checker.readers.code.cpp.types import Class, is_same
from checker.readers.code.cpp.values import Overloads

MAX_FILES = 16  # that may define one name
_TEST_FOLDER = re.compile(r"(?:^|[/_])(?:tests?|unittests?|mocks?|fakes?|stubs?)[/_.]")

T = TypeVar("T")


def with_body(m: Machine, function: FunctionDeclarations) -> FunctionDeclarations:
    """The function, with the body that another source file has for it, if it has none in this one."""
    main = function.main
    is_special = main.entity.node.find("default_method_clause", "delete_method_clause") or main.entity.declared.value
    if (
        (main.body and not _is_weak(main.entity))
        or is_special
        or _is_internal([it.entity for it in function.signatures])
    ):
        return function
    arguments = tuple(main.scope.bound.values()) if main.entity.templates else None

    def bodies(entities: list[Entity]) -> list[Overload | None]:
        if any(entity.why for entity in entities):
            return [None]
        overloads = Overloads(tuple(it for it in entities if it.kind is DeclarationKind.FUNCTION), arguments)
        same = [it for it in functions_of(m, overloads, []) if it.main.body and _is_same(it.main, main)]
        same = [it for it in same if not _is_weak(it.main.entity)] or same * (not main.body)
        public = [it for it in same if not _is_internal([each.entity for each in it.signatures])]
        return [found.main if (found := specialized(m, it, overloads)) else None for it in public]

    found = m.once((with_body, main.scope), lambda: _definition(m, main.entity, bodies, lambda it: it.entity), None)
    return FunctionDeclarations([found, *function.signatures], function.named or function) if found else function


def shared_variable(m: Machine, declarations: Sequence[Entity], entity: Entity) -> Entity:
    """The one declaration that stands for a variable in all the files. That is its definition, if one is found."""
    home = _home(entity)
    is_const = entity.declared.is_const and not entity.declared.layers
    is_shared = isinstance(home, Class) or not is_const or any(it.node.says("extern", "inline") for it in declarations)
    if entity.templates or not is_shared or _is_internal(declarations):
        return entity

    def definitions(entities: list[Entity]) -> list[Entity | None]:
        variables = [it for it in entities if it.kind is DeclarationKind.VARIABLE and _is_definition(it)]
        variables.sort(key=lambda it: it.declared.value is None)  # In C, `int n;` may stand before `int n = 3;`.
        return [] if _is_internal(entities) else [None if it.why else it for it in variables[:1]]

    def find() -> Entity:
        return entity if _is_definition(entity) else _definition(m, entity, definitions, lambda it: it) or entity

    return m.once((shared_variable, home if isinstance(home, Class) else home.path, entity.word), find, entity)


def _is_weak(function: Entity) -> bool:
    """Whether its body gives way to one that another file has."""
    words = {token.text.strip("_") for token in function.node.tokens}
    return words >= {"attribute", "weak"}


def _is_definition(variable: Entity) -> bool:
    is_in_class = isinstance(variable.scope, Class) and not variable.node.says("inline")
    return variable.declared.value is not None or not (variable.node.says("extern") or is_in_class)


def _home(entity: Entity) -> Scope:
    return next(scope for scope in entity.scope.outwards() if not isinstance(scope, BlockScope))


def _is_internal(declarations: Sequence[Entity]) -> bool:
    """Whether no other file can name it."""
    home = _home(declarations[0]) if declarations else None
    if isinstance(home, Class):
        return any(it.primary.is_internal for it in home.outwards() if isinstance(it, Class) and it.primary)
    return any(it.is_internal or it.node.says("static") for it in declarations)


def _definition(
    m: Machine, declared: Entity, among: Callable[[list[Entity]], list[T | None]], entity_of: Callable[[T], Entity]
) -> T | None:
    """What `among` finds in a file's declarations of the name. Where several files have one, each is a candidate.

    None is a definition that cannot be read. What a shipped stub declares is the vendor's, so a body is only a mock.
    """
    home, word = _home(declared), declared.word
    is_function = declared.kind is DeclarationKind.FUNCTION
    if m.others.open is None or declared.node.is_shipped:
        return None
    for unit in list(m.linked):  # A program has one definition, so one that it has already is that.
        with m.within(Activation(unit.root)):
            if linked := among(_declared_in(m, home, word)):
                return linked[0]
    paths = m.others.may_define(word, home.path, is_member=isinstance(home, Class), is_function=is_function)
    if len(paths) > MAX_FILES:
        return None
    found: dict[Hashable, tuple[str, T | None]] = {}
    for path in paths:
        other = _opened(m, path)
        with m.within(Activation((other or m.unit).root)):
            for it in among(_declared_in(m, home, word)) if other else [None]:
                found.setdefault(entity_of(it).node.at if it else None, (f"`{path}`", it))
    if found and all(map(_TEST_FOLDER.search, paths)) and not _TEST_FOLDER.search(m.entry_unit.path):
        found.setdefault(None, ("a library for which that one stands in", None))
    if not found:
        return None
    places, options = zip(*found.values(), strict=True)
    reason = f"`{word}` may be defined in {' or '.join(places)}"
    hint = "List the files that the build uses in `compile_commands.json`, or say what it is under `given`."
    chosen: T | None = m.reader.candidates.pick(Unread(declared.node.at, reason, hint=hint), options, (word, *places))
    if chosen:
        _link(m, m.unit_of(entity_of(chosen).scope))
    return chosen


def _declared_in(m: Machine, home: Scope, word: str) -> list[Entity]:
    """What the current file declares under that name, in a class or namespace that may be another file's."""
    if isinstance(home, Class):
        return defined_outside(m, home, word)
    own = m.unit.root.namespace(home.path)
    return list(own.entities.get(word, ())) if own else []


def _opened(m: Machine, path: str) -> TranslationUnit | None:
    """The file's index, or None if it is too large to preprocess."""
    if unit := next((it for it in m.units.values() if path in it.files), None):
        return unit
    assert m.others.open is not None
    try:
        unit = m.others.open(path)
    except TooLarge:
        return None
    m.units[unit.root] = unit
    return unit


def _link(m: Machine, unit: TranslationUnit) -> None:
    m.linked += [] if unit in m.linked else [unit]
    # Calls that could not be read had no variable to change so far. This file may have some.
    for (word, is_method), site in m.unsearched_calls.items():
        if body := m.others.defining(word, is_method):
            m.memory.globals_havocked = m.memory.globals_havocked or unread_body(site, body)
    m.unsearched_calls.clear()


def unread_body(site: Node, path: str) -> Unread:
    reason = f"{quoted(site)} has its body in {path}, which is not read, and may change what it can reach"
    return Unread(site.at, reason, site.written)


def _is_same(one: Overload, other: Overload) -> bool:
    """Whether they declare one function. A type that one of the files does not know is compared by its spelling."""
    if (len(one.parameters), one.is_const, one.has_ellipsis) != (
        len(other.parameters),
        other.is_const,
        other.has_ellipsis,
    ):
        return False
    return all(
        own == its or (is_same(own, its) is None and _spelling(first) == _spelling(second))
        for own, its, first, second in zip(one.types, other.types, one.parameters, other.parameters, strict=False)
    )


def _spelling(parameter: Declarator) -> Hashable:
    is_const = bool(parameter.layers) and parameter.owner.says("const")
    return last_word(parameter.owner.get("type") or parameter.owner), len(parameter.layers), is_const
