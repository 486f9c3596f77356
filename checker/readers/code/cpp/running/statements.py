"""Execute C++ statements symbolically, with one rule for each kind of syntax node."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import partial

from checker.design.claims import Unread
from checker.readers.code.cpp.declarators import declared_by
from checker.readers.code.cpp.machine import Machine, quoted, unread
from checker.readers.code.cpp.names.lookup import resolve, visible
from checker.readers.code.cpp.running import repetition
from checker.readers.code.cpp.running.destruction import has_destructor, until_destroyed
from checker.readers.code.cpp.running.initialization import temporary
from checker.readers.code.cpp.running.macro_names import ends_the_call, is_guard, jumps_of, may_return, runs_later
from checker.readers.code.cpp.running.scalars import condition, load
from checker.readers.code.cpp.running.special import acts_when_copied
from checker.readers.code.cpp.running.switch import switch
from checker.readers.code.cpp.running.unreadable import (
    maybe_jump,
    unreadable_statement,
    variables_named,
)
from checker.readers.code.cpp.running.variables import clause_value, declare, introduce
from checker.readers.code.cpp.source.bodies import UNREADABLE
from checker.readers.code.cpp.source.labels import labels_of, targets_in
from checker.readers.code.cpp.source.noise import looks_like_macro
from checker.readers.code.cpp.source.syntax import Node, parse_expression
from checker.readers.code.cpp.source.tokens import ASSIGNMENTS, JUMPS, SourceToken, UndecidedIf, text_at
from checker.readers.code.cpp.types import Basic, Class, ReferenceTo, Type
from checker.readers.code.cpp.values import Overloads, Place
from checker.readers.code.executor import Label, PathEnded
from checker.readers.code.names import is_logging
from checker.readers.code.results import passed_on
from checker.readers.code.values import NOTHING, Opaque, Primitive, Value
from checker.terms.expr import literal


def execute_all(m: Machine, statements: Sequence[Node], ends_block: bool = True) -> None:
    """Run the statements in the current scope, and destroy the objects that they declare if it ends with them."""
    labels = [(word, place) for place, it in enumerate(statements) for word in labels_of(it)]
    for position, node in enumerate(statements):
        ahead = [(word, place - position) for word, place in labels if place > position]
        if ahead and not targets_in(node).isdisjoint(dict(ahead)):
            _execute_to(m, statements[position:], ahead)
            execute_all(m, statements[position + ahead[-1][1] :], ends_block)
            return
        if objects := [value for value in _execute(m, node, ends_block) if has_destructor(m, value)]:
            until_destroyed(m, objects, partial(execute_all, m, statements[position + 1 :]), node)
            return


def _execute_to(m: Machine, statements: Sequence[Node], labels: Sequence[tuple[str, int]]) -> None:
    """Run the statements before the last label, and merge at each label the paths that jump there."""
    *earlier, (word, place) = labels

    def before(label: Label) -> None:
        with m.within(m.context._replace(ahead=(*m.context.ahead, (word, label)))):
            if earlier:
                _execute_to(m, statements, earlier)
            m.execute_all(statements[earlier[-1][1] if earlier else 0 : place], ends_block=False)

    m.run.gather(before)


def _execute(m: Machine, node: Node, destructor_handled: bool) -> list[Value]:
    m.run.step()
    undecided, name = node.first.undecided, (node.first.holds or [node.first])[0].text
    if looks_like_macro(name) and runs_later(name) and visible(m, name) is None and not m.symbols:
        why = Unread(node.at, f"`{name}` is a macro of a missing header, and may run its argument later", name)
        m.memory.unsettle(variables_named(m, node.first.holds or node.tokens), why)
    if undecided and undecided != m.context.undecided:
        _under_undecided_if(m, node, undecided)
    elif (expression := _misread_expression(m, node)) is not None:
        m.evaluate(expression)
    elif node.kind == "declaration":
        return [value for declared, value in declare(m, node, destructor_handled) if not declared.is_reference]
    else:
        _RULES.get(node.kind, _other)(m, node)
    return []


def _misread_expression(m: Machine, node: Node) -> Node | None:
    """The parser takes `f(x) = 0;`, `f<T>(x);` and `f(x)(y);` for declarations."""
    if node.kind not in ("declaration", "function_definition") or not node.get("declarator"):
        return None
    written = node.get("type")
    if written and (node["declarator"].first.text != "(" or isinstance(resolve(m, written), Type)):
        return None
    is_built_in = written and written.kind in ("primitive_type", "sized_type_specifier", "placeholder_type_specifier")
    return None if is_built_in else m.once((Node, node), lambda: parse_expression(node.tokens[:-1]), None)


def _under_undecided_if(m: Machine, node: Node, undecided: UndecidedIf) -> None:
    """Run a statement under an undecided `#if`. It may run or not, and what it declares is unread."""
    why = undecided.unread
    if node.kind not in _RULES and node.kind != "declaration":
        _other(m, node, why)
        return
    with m.within(m.context._replace(undecided=undecided)):
        is_compiled = m.symbols.is_compiled(undecided) if m.symbols else m.run.unknowns.new(why)
        m.run.fork(is_compiled, lambda: _alone(m, node))
    for declared in declared_by(node) if node.kind == "declaration" else ():
        aliases = variables_named(m, node.tokens) if declared.layers else []
        introduce(m, declared.name or declared.owner, Opaque(why, tuple(aliases), havocked=True))


def _alone(m: Machine, node: Node) -> None:
    with m.new_block():
        execute_all(m, [node], ends_block=False)


def _other(m: Machine, node: Node, why: Unread | None = None) -> None:
    """A local type, alias or `using`, or else a statement that cannot be read."""
    if node.kind in ("function_definition", "template_declaration") or not m.unit.add_local(node, m.scope, why):
        unreadable_statement(m, node.tokens, why or Unread(node.at, f"the statement {quoted(node)} cannot be read"))


def _expression(m: Machine, node: Node) -> None:
    if node.first.text == UNREADABLE:
        _unparsed(m, node.first.holds or (), node)
        return
    name = node.first.text
    if m.context.ahead and (exits := m.context.exits(targets_in(node) - JUMPS)):
        why = Unread(node.at, f"`{name}` is a macro of a missing header, and may jump to `{exits[0][0]}`", name)
        unreadable_statement(m, node.tokens, why, may_declare=False)
        return
    if is_logging(name) and looks_like_macro(name) and visible(m, name) is None and _assigns(node.tokens):
        why = Unread(node.at, f"`{name}` is a macro of a missing header, and may skip the assignment after it", name)
        unreadable_statement(m, node.tokens, why, may_declare=False)
        return
    if is_logging(name) and looks_like_macro(name) and visible(m, name) is None:
        reason = f"`{name}` is a macro of a missing header, and may skip the call in its arguments"
        hint = "Make the call in a statement of its own, or define the macro in a stub."
        result = _maybe_skipped(m, node, Unread(node.at, reason, hint=hint))
    elif name == "assert" and "NDEBUG" in m.unit.macros.table:
        reason = "`assert` skips its argument under `NDEBUG`, and this one changes something"
        result = _maybe_skipped(m, node, Unread(node.at, reason, hint="Make the change in a statement of its own."))
    else:
        result = m.evaluate(node.named[0]) if node.named else NOTHING
    if isinstance(result, Opaque) and looks_like_macro(name) and visible(m, name) is None:
        why = Unread(node.at, f"`{name}` is a macro of a missing header, and may return", name)
        m.unread_macros += [] if is_logging(name) else [why]
        jumps = jumps_of(node.tokens)
        if "return" in jumps:
            m.assume(node.at, f"`{name}` does not end the call with a failure")
        maybe_jump(m, jumps, why)


def _maybe_skipped(m: Machine, node: Node, why: Unread) -> Value:
    """Run a macro that may skip its arguments, so what a call in them changes is unread."""
    run = m.run
    with run.trial() as trial, m.memory.recording() as accesses:
        ends = run.follow(run.state, lambda: m.evaluate(node.named[0]))
        trial.kept = not ends or not accesses.written or not accesses.written.intersection(trial.changes(ends[0].state))
        if not ends:
            raise PathEnded
    if trial.kept:
        return ends[0].value
    run.fork(run.unknowns.new(why), lambda: m.evaluate(node.named[0]))
    return Opaque(why)


def _assigns(tokens: Sequence[SourceToken]) -> bool:
    """Whether something like `VLOG(3) << n++` assigns in what it streams."""
    return text_at(tokens, 1) == "(" and any(token.text in ASSIGNMENTS for token in tokens)


def _unparsed(m: Machine, tokens: Sequence[SourceToken], node: Node) -> None:
    acts = any(token.text in ASSIGNMENTS or token.text in JUMPS or token.text == "{" for token in tokens)
    is_macro_call = not acts and text_at(tokens, 1) == "(" and not may_return(tokens[0].text)
    if is_macro_call and ends_the_call(tokens) and not is_guard(tokens):
        m.fail(node.at, f"ends in `{tokens[0].text}`")
    elif is_macro_call and is_logging(tokens[0].text):
        m.assume(node.at, f"`{tokens[0].text}` only logs")
    else:
        undecided = next(
            (token.undecided for token in tokens if token.undecided and token.undecided != m.context.undecided), None
        )
        unreadable_statement(
            m, tokens, undecided.unread if undecided else Unread(node.at, "this statement does not parse")
        )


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
    if context.is_watched and node.named and _is_undeclared_name(m, node.named[0], value):
        m.reader.note_result(Primitive(literal(node.named[0].text)))
    _leave(m, context.returned, node, passed_on(m.run, value, node.at) if context.is_watched else value)


def _is_undeclared_name(m: Machine, written: Node, value: Value) -> bool:
    """A status from a missing header, such as `sdk::FAILED`, is told from the others by its name."""
    if written.kind == "qualified_identifier":
        loaded = load(m, value, written)
        return isinstance(loaded, Opaque) or (isinstance(loaded, Primitive) and m.run.unknowns.within(loaded.expr))
    return written.kind == "identifier" and visible(m, written.text) is None


def _movable(m: Machine, value: Value, written: Node) -> Value:
    """A variable that is returned may be copied, moved or be the result itself, as the compiler chooses."""
    is_object = isinstance(value, Place) and isinstance(value.type, Class) and written.kind == "identifier"
    if not isinstance(value, Place) or not is_object or isinstance(m.context.returns, ReferenceTo):
        return value
    home = next((scope for scope in m.scope.outwards() if written.text in scope.bound), None)
    if home is None or written.text in home.references:
        return value
    if acts_when_copied(m, value.type):
        why = unread(written, "may be copied or moved by its class's own code as it is returned")
        m.memory.havoc([value, Overloads(())], why)
    return replace(value, temporary=True)


def _leave(m: Machine, label: Label | None, node: Node, value: Value = NOTHING) -> None:
    if label is not None:
        m.run.leave(label, value)
    _other(m, node)


def _throw(m: Machine, node: Node) -> None:
    thrown = node.named[0].get("function") if node.named else None
    m.run.fail(node.at, f"throws {quoted(thrown)}" if thrown else "throws an exception")


def _try(m: Machine, node: Node) -> None:
    """Read a `try` statement as its body, where nothing in that can throw."""
    run, calls = m.run, m.unreadable_calls
    with run.trial() as trial, m.memory.recording() as accesses:
        ends = run.follow(run.state, lambda: m.execute_block(node["body"]))
        trial.kept = calls == m.unreadable_calls and all(failure.culprit for failure in trial.failures)
        if trial.kept and not ends:
            raise PathEnded
    if not trial.kept:
        why = Unread(node.at, "what this `try` catches cannot be followed")
        unreadable_statement(m, node.tokens, why, may_declare=False, written=accesses.written)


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
    "goto_statement": lambda m, node: _leave(m, dict(m.context.ahead).get(node["label"].text), node),
    "throw_statement": _throw,
    "try_statement": _try,
    "labeled_statement": lambda m, node: execute_all(m, node.named[1:], ends_block=False),
}
