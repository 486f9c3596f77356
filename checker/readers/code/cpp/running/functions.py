"""Run the body of a function or a lambda."""

from __future__ import annotations

from collections.abc import Callable, Hashable, Sequence
from dataclasses import dataclass, replace

from checker.design.claims import Unread
from checker.readers.code.cpp.declarators import Declared
from checker.readers.code.cpp.machine import Context, Machine, quoted, unread
from checker.readers.code.cpp.names.overloads import Function
from checker.readers.code.cpp.running.initialization import bind
from checker.readers.code.cpp.running.unreadable import unreadable_call
from checker.readers.code.cpp.scopes import Block, Scope
from checker.readers.code.cpp.source.bodies import parse_body
from checker.readers.code.cpp.source.syntax import Node
from checker.readers.code.cpp.source.vocabulary import vocabulary_of
from checker.readers.code.cpp.types import Basic, Class, Type, referred
from checker.readers.code.cpp.values import OMITTED, Lost, Overloads, Place
from checker.readers.code.executor import Label
from checker.readers.code.values import NOTHING, Value


@dataclass(frozen=True)
class Routine:
    """A body that is ready to run. `first` runs before it, as a constructor's list of initializers does."""

    key: Hashable
    name: Node
    scope: Scope
    parameters: Sequence[Declared]
    types: Sequence[Type]
    returns: Type
    body: Node
    this: Value | None = None
    first: Callable[[], object] = lambda: None


def invoke(
    m: Machine,
    function: Function,
    arguments: Sequence[Value],
    site: Node,
    this: Value | None = None,
    first: Callable[[], object] = lambda: None,
) -> Value:
    main = function.main
    entity, name = main.entity, main.entity.declared.name or main.entity.node
    if isinstance(this, Place):
        owner = next((scope for scope in main.scope.outwards() if isinstance(scope, Class)), this.type)
        this = replace(this, type=owner, const=main.is_const, temporary=False)
    handed = [*arguments, *([this] if this else [])]
    if m.context.typing and referred(main.returns) is not Basic.AUTO:
        return Lost(unread(site, "is not run"), type=referred(main.returns))
    if main.body is None:
        return unreadable_call(m, site, handed, referred(main.returns))
    body = m.once((Node, main.body), lambda: _parsed(m, entity.node, main.body), None)
    if body is None or m.once(
        (Label, body), lambda: any(token.text == "goto" for token in main.body.first.holds or ()), False
    ):
        what = "does not parse" if body is None else "uses `goto`"
        why = Unread(name.at, f"the body of {quoted(name)} {what}", site.text)
        return unreadable_call(m, site, [*handed, Overloads(())], referred(main.returns), why)
    complete = [
        *arguments[: len(main.types)],
        *(_default(m, function, it) for it in range(len(arguments), len(main.types))),
    ]
    routine = Routine(entity, name, main.scope, main.parameters, main.types, main.returns, body, this, first)
    return run_routine(m, routine, complete, site)


def _parsed(m: Machine, function: Node, body: Node | None) -> Node | None:
    if body is None or body.kind != "compound_statement":
        return None
    words = vocabulary_of([*function.tokens, *(body.first.holds or ())], m.unit.words)
    parsed = parse_body(body.first, words) if body.first.holds is not None else body
    if parsed:
        m.note_matches(parsed)
    return parsed


def _default(m: Machine, function: Function, place: int) -> Value:
    found = function.default(place)
    if found is None:
        return OMITTED
    with m.within(Context(found[0].scope)):
        return m.evaluate(found[1])


def run_routine(m: Machine, routine: Routine, arguments: Sequence[Value], site: Node) -> Value:
    scope = Block(routine.scope)
    for parameter, type_, argument in zip(routine.parameters, routine.types, arguments, strict=False):
        at = site if not m.is_in_rule_file(site) else parameter.name or parameter.owner
        scope.bound[parameter.word] = bind(m, type_, argument, at, const=parameter.is_const)
    is_watched = site is m.watch.site

    def body(returned: Label) -> Value:
        doubt, unassigned = routine.body.first.doubt, m.context.unassigned
        context = Context(scope, routine.this, routine.returns, returned, doubt=doubt, unassigned=unassigned)
        if is_watched:
            context = m.watch.context = context._replace(is_watched=True)
            m.reader.place = routine.name.at
        with m.within(context):
            routine.first()
            m.execute_all(routine.body.named)
        if routine.returns not in (Basic.VOID, Basic.AUTO):
            m.run.fail(routine.body.tokens[-1].at, f"reaches the end of {quoted(routine.name)} without a `return`")
        return NOTHING

    def cut_off() -> Value:
        why = unread(site, "recurses too deeply, or comes after too many steps, to be followed")
        handed = [*arguments, *([routine.this] if routine.this else []), Overloads(())]
        handed += [value for value in routine.scope.bound.values() if isinstance(value, Value)]
        return unreadable_call(m, site, handed, referred(routine.returns), why)

    return m.run.call(routine.key, body, cut_off)
