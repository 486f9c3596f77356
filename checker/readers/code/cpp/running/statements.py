"""One rule for each kind of statement."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from dataclasses import replace

from checker.design.claims import Unread
from checker.readers.code.cpp.declarators import Declared, declared_by
from checker.readers.code.cpp.machine import Machine, quoted
from checker.readers.code.cpp.names.lookup import member, visible
from checker.readers.code.cpp.names.overloads import choose
from checker.readers.code.cpp.names.written_types import entity_type
from checker.readers.code.cpp.running import repetition
from checker.readers.code.cpp.running.functions import invoke
from checker.readers.code.cpp.running.initialization import temporary
from checker.readers.code.cpp.running.scalars import condition
from checker.readers.code.cpp.running.switch import switch
from checker.readers.code.cpp.running.unreadable import may_return, maybe_return, unreadable_call, unreadable_statement
from checker.readers.code.cpp.running.variables import clause_value, declare, introduce
from checker.readers.code.cpp.scopes import Entity, Kind
from checker.readers.code.cpp.source.bodies import UNREADABLE
from checker.readers.code.cpp.source.syntax import Node
from checker.readers.code.cpp.source.tokens import Doubt
from checker.readers.code.cpp.types import Basic, Class
from checker.readers.code.cpp.values import Overloads, Place
from checker.readers.code.executor import Arrival, Label, PathEnded
from checker.readers.code.values import NOTHING, Opaque, Value


def execute_all(m: Machine, statements: Sequence[Node]) -> None:
    """Run the statements in the current scope, and destroy the objects that they declare."""
    for position, node in enumerate(statements):
        objects = [it for it in _execute(m, node) if isinstance(it, Place) and _has_destructor(m, it)]
        if objects:
            return _until_destroyed(m, objects, statements[position + 1 :], node)
    return None


def _execute(m: Machine, node: Node) -> list[Value]:
    m.run.step()
    doubt = node.first.doubt
    if doubt and doubt != m.context.doubt:
        _in_doubt(m, node, doubt)
    elif node.kind == "declaration":
        return [value for declared, value in declare(m, node) if not declared.is_reference]
    else:
        _RULES.get(node.kind, _other)(m, node)
    return []


def _in_doubt(m: Machine, node: Node, doubt: Doubt) -> None:
    why = Unread(doubt.at, doubt.reason, doubt.name)
    if node.kind not in _RULES:
        return _other(m, node, why)
    with m.within(m.context._replace(doubt=doubt)):
        m.run.fork(m.run.unknowns.new(why), lambda: m.execute_block(node))
    return None


def _other(m: Machine, node: Node, why: Unread | None = None) -> None:
    """A local type, alias or `using`, or else a statement that cannot be read."""
    if node.kind == "declaration" and why:
        with m.within(m.context._replace(doubt=node.first.doubt)):
            m.run.fork(m.run.unknowns.new(why), lambda: m.execute_block(node))
        for declared in declared_by(node):
            reaches = [
                it for token in node.tokens if declared.layers and isinstance(it := visible(m, token.text), Value)
            ]
            introduce(m, declared.word, Opaque(why, tuple(reaches), spoiled=True))
    elif not m.unit.add(node, Entity(Kind.UNREAD, "", Declared(node), m.scope, m.scope.horizon or 0, why=why)):
        unreadable_statement(m, node.tokens, why or Unread(node.at, f"the statement {quoted(node)} cannot be read"))


def _expression(m: Machine, node: Node) -> None:
    if node.first.text == UNREADABLE:
        tokens = node.first.holds or ()
        doubt = next((token.doubt for token in tokens if token.doubt and token.doubt != m.context.doubt), None)
        why = Unread(doubt.at, doubt.reason, doubt.name) if doubt else Unread(node.at, "this statement does not parse")
        unreadable_statement(m, tokens, why)
    elif node.named:
        result, name = m.evaluate(node.named[0]), node.first.text
        if isinstance(result, Opaque) and may_return(name) and visible(m, name) is None:
            maybe_return(m, Unread(node.at, f"`{name}` is a macro of a missing header, and may return", name))


def _if(m: Machine, node: Node) -> None:
    def arm(statement: Node | None) -> None:
        if statement:
            m.execute_block(statement)

    clause, other = node["condition"], node.get("alternative")
    with m.new_block():
        test = m.run.branch(condition(m, clause_value(m, clause), clause["value"]), clause["value"].at)
        m.run.fork(test, lambda: arm(node["consequence"]), lambda: arm(other and other.named[0]))


def _return(m: Machine, node: Node) -> None:
    context, value = m.context, NOTHING if not node.named else m.evaluate(node.named[0])
    if node.named and value is not NOTHING and context.returns is not Basic.VOID:
        value = temporary(m, context.returns, _movable(m, value, node.named[0]), node.named[0])
    for word in m.watch.words if context.is_watched and m.watch.hiding else ():
        if isinstance(local := visible(m, word), Value) and local in m.watch.hiding:
            m.run.write(m.watch.cells, word, local)
    _leave(m, context.returned, node, value)


def _movable(m: Machine, value: Value, written: Node) -> Value:
    """A local that is returned is the result itself, and is not copied."""
    is_local = isinstance(value, Place) and not value.path and written.kind == "identifier"
    return (
        replace(value, temporary=True)
        if is_local and isinstance(value, Place) and isinstance(value.type, Class)
        else value
    )


def _leave(m: Machine, label: Label | None, node: Node, value: Value = NOTHING) -> None:
    if label is None:
        return _other(m, node)
    m.run.leave(label, value)


def _throw(m: Machine, node: Node) -> None:
    thrown = node.named[0].get("function") if node.named else None
    m.run.fail(node.at, f"throws {quoted(thrown)}" if thrown else "throws an exception")


def _try(m: Machine, node: Node) -> None:
    """Read as its body where nothing in it can throw."""
    run, calls = m.run, m.unreadable_calls
    with run.trial() as trial:
        ends = run.follow(run.state, lambda: m.execute_block(node["body"]))
        trial.kept = calls == m.unreadable_calls and all(failure.culprit for failure in trial.failures)
        if trial.kept and not ends:
            raise PathEnded
    if not trial.kept:
        why = Unread(node.at, "what this `try` catches cannot be followed")
        unreadable_statement(m, node.tokens, why, may_declare=False)


def _has_destructor(m: Machine, place: Place) -> bool:
    return isinstance(place.type, Class) and bool(_destructors(m, place))


def _destructors(m: Machine, place: Place) -> list[tuple[Place, Value]]:
    """Those of the object, its fields and its bases that have a body with something in it, in the order of their calls."""
    found: list[tuple[Place, Value]] = []
    for owner in reversed(place.type.lineage) if isinstance(place.type, Class) else ():
        declared = member(m, owner, f"~{owner.name}") or []
        if any(entity.why or ((body := entity.node.get("body")) and body.first.holds) for entity in declared):
            found.append((place, m.realize(declared, None)))
        for field in reversed(owner.fields):
            found += _destructors(m, place.part(field, entity_type(m, field)))
    return found


def _until_destroyed(m: Machine, objects: list[Place], rest: Sequence[Node], site: Node) -> None:
    def destroy(arrival: Arrival) -> None:
        for this, overloads in (pair for place in reversed(objects) for pair in _destructors(m, place)):
            function = choose(m, overloads, [], this, False) if isinstance(overloads, Overloads) else None
            invoke(m, function, [], site, this) if function else unreadable_call(m, site, [this, overloads])
        if arrival.label:
            m.run.leave(arrival.label, arrival.value)

    m.run.intercept(lambda: execute_all(m, rest), destroy)


_RULES: dict[str, Callable[[Machine, Node], object]] = {
    "compound_statement": lambda m, node: m.execute_block(*node.named),
    "expression_statement": _expression,
    "if_statement": _if,
    "switch_statement": switch,
    "while_statement": repetition.while_loop,
    "do_statement": repetition.do_loop,
    "for_statement": repetition.for_loop,
    "for_range_loop": repetition.range_loop,
    "return_statement": _return,
    "break_statement": lambda m, node: _leave(m, m.context.broken, node),
    "continue_statement": lambda m, node: _leave(m, m.context.continued, node),
    "throw_statement": _throw,
    "try_statement": _try,
    "labeled_statement": lambda m, node: execute_all(m, node.named[1:]),
}
