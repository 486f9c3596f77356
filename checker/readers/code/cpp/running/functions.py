"""Run the body of a function or a lambda."""

from __future__ import annotations

import re
from collections.abc import Callable, Hashable, Iterator, Sequence
from contextlib import contextmanager, nullcontext
from dataclasses import dataclass, replace
from functools import partial

from checker.design.claims import Unread
from checker.readers.code.cpp.declarators import Declarator
from checker.readers.code.cpp.machine import Activation, Machine, quoted, unread
from checker.readers.code.cpp.memory import AccessSet
from checker.readers.code.cpp.names.index import held_by
from checker.readers.code.cpp.names.linking import with_body
from checker.readers.code.cpp.names.signatures import FunctionDeclarations
from checker.readers.code.cpp.running.access import address
from checker.readers.code.cpp.running.initialization import abandon, bind
from checker.readers.code.cpp.running.scalars import convert, load
from checker.readers.code.cpp.running.unreadable import unreadable_call
from checker.readers.code.cpp.scopes import BlockScope, Entity, Scope
from checker.readers.code.cpp.source.bodies import parse_body
from checker.readers.code.cpp.source.labels import only_jumps_ahead
from checker.readers.code.cpp.source.syntax import Node
from checker.readers.code.cpp.source.tokens import InStub
from checker.readers.code.cpp.source.vocabulary import WordRoles, vocabulary_of
from checker.readers.code.cpp.types import (
    Basic,
    Class,
    PointerTo,
    ReferenceTo,
    Type,
    UnknownType,
    arithmetic,
    class_around,
    referred,
)
from checker.readers.code.cpp.values import OMITTED, Lost, Overloads, Pack, Picked, Place, type_of
from checker.readers.code.executor import Label
from checker.readers.code.values import NOTHING, Value

CALL_STEPS = 5

_NOT_FOLLOWED = re.compile(r"decltype \( auto \)")


@dataclass(frozen=True)
class ReadyBody:
    """A body that is ready to run. `first` runs before it, as a constructor's list of initializers does."""

    key: Hashable
    name: Node
    scope: Scope
    parameters: Sequence[Declarator]
    types: Sequence[Type]
    returns: Type
    body: Node
    this: Value | None = None
    first: Callable[[], object] = lambda: None


def invoke(
    m: Machine,
    function: FunctionDeclarations,
    arguments: Sequence[Value],
    site: Node,
    this: Value | None = None,
    first: Callable[[], object] = lambda: None,
) -> Value:
    function = function if m.context.typing else with_body(m, function)
    main = function.main
    entity, name = main.entity, main.entity.declared.name or main.entity.node
    if isinstance(this, Place):
        this = replace(this, type=class_around(main.scope) or this.type, const=main.is_const, temporary=False)
    handed, returns = [*arguments, *([this] if this else [])], referred(main.returns)
    if m.context.typing and returns is not Basic.AUTO:
        return Lost(unread(site, "is not run"), type=returns, is_reference=returns is not main.returns)
    if main.body is None:
        taken = as_declared(m, arguments, main.types, site) if m.symbols else arguments
        passed = [_as_passed(m, argument, type_, site) for argument, type_ in zip(taken, main.types, strict=False)]
        return unreadable_call(
            m, site, [*passed, *handed[len(passed) :]], returns, word=entity.word, is_stub=entity.node.is_shipped
        )
    body = body_of(m, entity)
    if body is None:
        reason = "does not parse, or has a `decltype(auto)` or a `goto` back or into a block"
        why = Unread(name.at, f"the body of {quoted(name)} {reason}", site.text)
        return unreadable_call(m, site, [*handed, Overloads(())], returns, why)
    is_stub = body.is_shipped or any(stub.text == body.at.path for stub in m.reader.entry.stubs)
    if is_stub and not m.is_in_rule_file(site):
        body = m.once((InStub, main.scope, site), partial(_at_the_call, body, main.types, site), body)
    defaults = [_default(m, function, place) for place in range(len(arguments), len(main.types))]
    routine = ReadyBody(entity, name, main.scope, main.parameters, main.types, main.returns, body, this, first)
    result = run_routine(m, routine, [*arguments, *defaults], site)
    if m.symbols and not main.types and this is None and site.kind == "call_expression":
        result = m.symbols.queried(result, body, site)
    if entity.node.is_shipped:
        return m.run.each(result, partial(_from_getter, m, site))
    if isinstance(main.returns, Class) and entity.node.says("const"):
        return m.run.each(result, lambda it: replace(it, const=True) if isinstance(it, Place) else it)
    return result


def _from_getter(m: Machine, site: Node, result: Value) -> Value:
    """A shipped stub returns a `const` reference where the real function returns a copy. Only `given` needs it."""
    if not isinstance(result, Place):
        return result
    is_copied = result.const and not isinstance(result.type, Class) and not m.context.keeps_places
    return load(m, result.named_by(site), site) if is_copied else result.named_by(site)


def _at_the_call(body: Node, types: Sequence[Type], site: Node) -> Node:
    """A stub's body is placed at its call, as a macro's is. A number that it hands back is named as there."""
    if site.is_shipped:
        return body.moved(site.first.at)
    arguments = site["arguments"].named if site.kind == "call_expression" else []
    outputs = [
        node.text.removeprefix("&").strip()
        for node, type_ in zip(arguments, types, strict=False)
        if isinstance(type_, ReferenceTo | PointerTo) and not type_.const and arithmetic(type_.target)
    ]
    at = InStub(*site.at)
    at.written = [*outputs, site.text][0]
    return body.moved(at)


def as_declared(m: Machine, arguments: Sequence[Value], types: Sequence[Type], site: Node) -> list[Value]:
    """The arguments, with each number in the type of its parameter."""
    converted = [
        convert(m, it, type_, site) if arithmetic(type_) and arithmetic(type_of(it)) else it
        for it, type_ in zip(arguments, types, strict=False)
    ]
    return [*converted, *arguments[len(converted) :]]


def _as_passed(m: Machine, argument: Value, type_: Type, site: Node) -> Value:
    """What a function with no body gets of a number: a copy, or by a reference that is not const its address."""
    if not arithmetic(referred(type_)):
        return argument
    if isinstance(type_, ReferenceTo) and not type_.const:
        return address(m, argument.place if isinstance(argument, Picked) else argument)
    if isinstance(type_, ReferenceTo) or not arithmetic(type_of(argument)):
        return argument
    number = load(m, argument, site)
    return number.with_expr(number.expr) if isinstance(number, Picked) else number


def body_of(m: Machine, function: Entity) -> Node | None:
    return m.once((Node, function.node), lambda: _parsed(m, function.node, m.unit_of(function.scope).words), None)


def _parsed(m: Machine, function: Node, outer: WordRoles) -> Node | None:
    body = function.get("body")
    tokens = held_by(body) if body and body.kind == "compound_statement" else None
    if body is None or tokens is None or _NOT_FOLLOWED.search(" ".join(it.text for it in (*function.tokens, *tokens))):
        return None
    words = vocabulary_of([*function.tokens, *tokens], outer)
    parsed = body if body.first.holds is None else parse_body(body.first, words)
    if parsed and not only_jumps_ahead(parsed):
        return None
    if parsed and not parsed.is_shipped:
        m.given.note_matches(parsed)
    return parsed


def _default(m: Machine, function: FunctionDeclarations, place: int) -> Value:
    found = function.default(place)
    if found is None:
        return OMITTED
    with m.within(Activation(found[0].scope)):
        return m.evaluate(found[1])


def _parameters(
    m: Machine, routine: ReadyBody, arguments: Sequence[Value], site: Node
) -> tuple[BlockScope, list[tuple[Value, Node]]]:
    """Bind the parameters. Returns their scope, and those that are passed by value."""
    scope = BlockScope(routine.scope)
    copies: list[tuple[Value, Node]] = []
    scope.varying = {parameter.word for parameter in routine.parameters}
    scope.references = {parameter.word for parameter in routine.parameters if parameter.is_reference}
    for place, parameter in enumerate(routine.parameters):
        at = parameter.name or parameter.owner if m.is_in_rule_file(site) else site
        if place < len(routine.types):
            type_ = routine.types[place]
            value = scope.bound[parameter.word] = bind(
                m, type_, arguments[place], at, const=parameter.is_const, destructor_handled=True
            )
            if m.symbols:
                m.symbols.defined(parameter, value, arguments[place])
            if not isinstance(type_, ReferenceTo):
                copies.append((value, at))
                if isinstance(value, Place):
                    value.storage.is_parameter = True
        else:
            type_ = ReferenceTo(Basic.AUTO, parameter.is_const) if parameter.is_reference else Basic.AUTO
            scope.bound[parameter.word] = Pack(tuple(bind(m, type_, it, at) for it in arguments[place:]))
    return scope, copies


@contextmanager
def _as_references(m: Machine, routine: ReadyBody, arguments: Sequence[Value], scope: BlockScope) -> Iterator[None]:
    """A type from a missing header may be a reference. So a write to such a parameter makes its argument unread."""
    doubtful = [
        (parameter, type_, argument, copy)
        for parameter, type_, argument in zip(routine.parameters, routine.types, arguments, strict=False)
        if isinstance(type_, UnknownType) and isinstance(argument, Place) and not argument.temporary
        if isinstance(copy := scope.bound[parameter.word], Place)
    ]
    with m.memory.recording() if doubtful else nullcontext(AccessSet()) as accesses:
        yield
    for parameter, type_, argument, copy in doubtful:
        if any(storage is copy.storage for storage, _ in accesses.written):
            reason = f"`{parameter.word}` is assigned, and its type `{type_.name}` is unknown and may be a reference"
            hint = "Name the folder of the header that defines it under `search`, or define it in a stub."
            m.memory.havoc([argument], Unread((parameter.name or parameter.owner).at, reason, hint=hint))


def run_routine(m: Machine, routine: ReadyBody, arguments: Sequence[Value], site: Node) -> Value:
    m.run.step(CALL_STEPS)
    scope, copies = _parameters(m, routine, arguments, site)
    m.watch.caller = m.context if m.context.is_watched else m.watch.caller

    def body(returned: Label) -> Value:
        undecided, unassigned, macros = routine.body.first.undecided, m.context.unassigned, len(m.unread_macros)
        context = Activation(scope, routine.this, routine.returns, returned, undecided=undecided, unassigned=unassigned)
        if site is m.watch.site and m.watch.context is None:
            context = m.watch.context = context._replace(is_watched=True)
            m.reader.place = routine.name.at
        with m.within(context):
            m.given.entered(routine.key, routine.body)
            if m.symbols:
                m.symbols.entered(routine.body)
            routine.first()
            m.execute_all(routine.body.named)
        if routine.returns in (Basic.VOID, Basic.AUTO):
            return NOTHING
        if len(m.unread_macros) == macros:
            m.run.fail(routine.body.tokens[-1].at, f"reaches the end of {quoted(routine.name)} without a `return`")
        return Lost(m.unread_macros[-1], havocked=True, type=referred(routine.returns))

    def cut_off() -> Value:
        is_spent = m.run.budget_exhausted
        why = m.run.exhaustion(site.at) if is_spent else unread(site, "recurses too deeply to be followed")
        handed = [*arguments, *([routine.this] if routine.this else []), Overloads(())]
        handed += [value for value in routine.scope.bound.values() if isinstance(value, Value)]
        m.memory.havoc(handed, why)  # This is the project's own code, so no `given` says what it leaves.
        return unreadable_call(m, site, handed, referred(routine.returns), why)

    def call() -> Value:
        return m.run.call(routine.key, body, cut_off, lambda: "" if m.is_in_rule_file(site) else site.written)

    with _as_references(m, routine, arguments, scope):
        is_entry = m.is_in_rule_file(site)
        result = call() if is_entry else m.run.spend(lambda: Unread(site.at, quoted(site), site.written), call)
    for copy, at in copies:
        abandon(m, copy, at)  # Compilers differ in when they destroy a parameter.
    return result
