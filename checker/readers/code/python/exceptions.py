"""Interpret `raise`, `try` and `with`."""

from __future__ import annotations

import ast
from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import partial

from checker.readers.code.executor import Arrival, Label
from checker.readers.code.python.assignment import assign
from checker.readers.code.python.comparisons import truth
from checker.readers.code.python.kinds import is_instance
from checker.readers.code.python.known_libraries import lets_exceptions_through
from checker.readers.code.python.machine import Handler, Machine
from checker.readers.code.python.syntax import dotted_name
from checker.readers.code.python.values import Class, Function, Instance, Raised
from checker.readers.code.python.variables import store
from checker.readers.code.values import NOTHING, UNSET, Opaque, Primitive, Value
from checker.terms.expr import TRUE, negate


def execute_raise(py: Machine, node: ast.Raise) -> None:
    if node.exc is None:
        return py.propagate(py.handling) if py.handling else py.throw("RuntimeError", "raises RuntimeError")
    # With nothing to catch it, the exception's arguments are of no interest.
    written = node.exc.func if isinstance(node.exc, ast.Call) and not py.handlers else node.exc
    at, reason = py.at, f"raises {dotted_name(node.exc) or 'an exception'}"

    def propagate(exception: Value) -> None:
        made = py.call(exception) if isinstance(exception, Class) and py.handlers else exception
        py.propagate(Raised(made, at, reason))

    py.run.each(py.evaluate(written), propagate)
    return None


def guarded(
    py: Machine, body: Callable[[], Value | None], handle: Callable[[Raised], Value | None], catches: bool = True
) -> Value:
    """Run the body, and `handle` each exception that leaves it."""

    def attempt(done: Label, failed: Label) -> None:
        before = py.handlers
        py.handlers = (*before, Handler(failed, catches))
        try:
            py.run.leave(done, body() or NOTHING)
        finally:
            py.handlers = before

    def whole(done: Label) -> Value:
        raised = py.run.gather(partial(attempt, done))
        return py.run.each(raised, lambda one: handle(one) if isinstance(one, Raised) else one)

    return py.run.gather(whole)


def catching(py: Machine, kinds: Value, body: Callable[[], Value | None], instead: Callable[[], Value | None]) -> Value:
    def handle(raised: Raised) -> Value:
        return py.run.fork(is_instance(py, raised.exception, kinds), instead, lambda: py.propagate(raised))

    return guarded(py, body, handle)


def finally_do(py: Machine, body: Callable[[], Value | None], cleanup: Callable[[], object]) -> None:
    def resume(arrival: Arrival) -> None:
        cleanup()
        if arrival.label:
            py.run.leave(arrival.label, arrival.value)

    def whole(escaped: Label) -> Value:
        def with_exceptions() -> Value:
            return guarded(py, body, lambda raised: py.run.leave(escaped, raised), catches=False)

        return py.run.intercept(with_exceptions, resume)

    py.run.each(py.run.gather(whole), lambda it: py.propagate(it) if isinstance(it, Raised) else None)


def execute_try(py: Machine, node: ast.Try) -> None:
    def with_handlers() -> None:
        def whole(handled: Label) -> None:
            guarded(py, lambda: py.execute(node.body), lambda it: py.run.leave(handled, _handle(py, node.handlers, it)))
            py.execute(node.orelse)

        if node.handlers:
            py.run.gather(whole)
        else:
            py.execute(node.body)

    if node.finalbody:
        finally_do(py, with_handlers, lambda: py.execute(node.finalbody))
    else:
        with_handlers()


def _handle(py: Machine, handlers: Sequence[ast.ExceptHandler], raised: Raised) -> Value:
    if not handlers:
        py.propagate(raised)
    handler = handlers[0]

    def run_handler() -> None:
        before, py.handling = py.handling, raised
        try:
            if handler.name:
                store(py, handler.name, raised.exception)
            py.execute(handler.body)
            if handler.name:
                store(py, handler.name, UNSET)
        finally:
            py.handling = before

    caught = is_instance(py, raised.exception, py.evaluate(handler.type)) if handler.type else TRUE
    return py.run.fork(caught, run_handler, lambda: _handle(py, handlers[1:], raised))


def execute_with(py: Machine, items: Sequence[ast.withitem], body: Sequence[ast.stmt]) -> None:
    if not items:
        return py.execute(body)
    item = items[0]

    def inner(entered: Value) -> None:
        if item.optional_vars:
            assign(py, item.optional_vars, entered)
        execute_with(py, items[1:], body)

    def managed(manager: Value) -> None:
        if isinstance(manager, Instance):
            return _with_object(py, manager, inner)
        if isinstance(manager, Primitive) and py.given(item.context_expr):
            return inner(py.outside())
        # One that cannot be read, such as a lock or a timer, acts on what it was handed as it starts and ends.
        unread = py.unread(manager)
        py.escape([manager], unread.why)
        block: Callable[[], Value | None] = partial(inner, py.on_symbols("enter", manager) or unread)
        if _may_swallow(py, item.context_expr, unread):
            why = py.why("cannot be read, and may swallow an exception")
            why = replace(
                why, hint=f"The 0 leaves `{why.given}` out, which is right if it swallows none.", leave_out=why.given
            )
            block = partial(guarded, py, block, lambda it: py.propagate(it, py.run.unknowns.new(why)))
        return finally_do(py, block, lambda: (py.escape([manager], unread.why), py.on_symbols("exit", manager)))

    manager = py.evaluate(item.context_expr)
    with py.inside(py.frame, item.context_expr):
        py.run.each(manager, managed)
    return None


def _may_swallow(py: Machine, written: ast.expr, manager: Opaque) -> bool:
    if functions := [it for it in manager.reaches if isinstance(it, Function)]:
        return any(_may_catch(it.node) for it in functions)
    return not lets_exceptions_through(py.qualified(written), dotted_name(written))


def _may_catch(function: ast.AST) -> bool:
    return any(isinstance(node, (ast.ExceptHandler, ast.With)) for node in ast.walk(function))


def _with_object(py: Machine, manager: Instance, body: Callable[[Value], None]) -> None:
    leave, entered = py.attribute(manager, "__exit__"), py.call(py.attribute(manager, "__enter__"))

    def on_exception(raised: Raised) -> None:
        kind = raised.exception.cls if isinstance(raised.exception, Instance) else raised.exception
        swallowed = truth(py, py.call(leave, kind, raised.exception, Opaque(py.why())))
        py.propagate(raised, negate(swallowed))

    def whole(done: Label) -> None:
        def failing(failed: Label) -> None:
            def attempt() -> None:
                guarded(py, lambda: body(entered), lambda raised: py.run.leave(failed, raised))

            def resume(arrival: Arrival) -> None:
                if arrival.label is not failed:
                    py.call(leave, NOTHING, NOTHING, NOTHING)
                py.run.leave(arrival.label or done, arrival.value)

            py.run.intercept(attempt, resume)

        py.run.each(py.run.gather(failing), lambda it: on_exception(it) if isinstance(it, Raised) else None)

    py.run.gather(whole)
