"""Execute Python statements symbolically, with one rule for each kind of syntax node."""

from __future__ import annotations

import ast

from checker.readers.code.executor import Label
from checker.readers.code.loops import Loop, run_loop
from checker.readers.code.python.assignment import assign, augment, by_items
from checker.readers.code.python.classes import define
from checker.readers.code.python.escapes import skip
from checker.readers.code.python.exceptions import execute_raise, execute_try, execute_with
from checker.readers.code.python.expressions import condition, test
from checker.readers.code.python.frames import TextOrigin
from checker.readers.code.python.machine import Machine
from checker.readers.code.python.patterns import execute_match
from checker.readers.code.python.syntax import bound_names, own_nodes
from checker.readers.code.python.tallies import start_tallies
from checker.readers.code.python.variables import store
from checker.readers.code.results import passed_on
from checker.readers.code.values import NOTHING, UNSET, Value
from checker.terms.expr import negate


def execute(py: Machine, node: ast.stmt) -> None:
    match node:
        case ast.Assign():
            value = py.evaluate(node.value)
            for target in node.targets:
                assign(py, target, by_items(py, target, node.value, value))
        case ast.Expr():
            py.evaluate(node.value)
        case ast.If():
            py.run.fork(test(py, node.test), lambda: py.execute(node.body), lambda: py.execute(node.orelse))
        case ast.Return() if py.frame.exit:
            value, caller = py.evaluate(node.value) if node.value else NOTHING, py.frame.caller
            py.run.leave(
                py.frame.exit, passed_on(py.run, value, py.at) if caller and caller.role is TextOrigin.CALL else value
            )
        case ast.AugAssign():
            augment(py, node)
        case ast.AnnAssign():
            if node.value:
                assign(py, node.target, py.evaluate(node.value))
        case ast.FunctionDef() | ast.AsyncFunctionDef() | ast.ClassDef():
            define(py, node)
        case ast.For():
            _for(py, node)
        case ast.While():
            _while(py, node)
        case ast.Break() | ast.Continue() if py.frame.loops:
            py.run.leave(py.frame.loops[-1][isinstance(node, ast.Continue)])
        case ast.Assert():
            py.throw("AssertionError", "fails an assertion", negate(condition(py, node.test)))
        case ast.Raise():
            execute_raise(py, node)
        case ast.Try():
            execute_try(py, node)
        case ast.With():
            execute_with(py, node.items, node.body)
        case ast.Match():
            execute_match(py, node)
        case ast.Import() | ast.ImportFrom():
            py.import_names(node)
        case ast.Delete():
            for target in node.targets:
                assign(py, target, UNSET)
        case ast.Pass() | ast.Global() | ast.Nonlocal():
            pass
        case _ if type(node).__name__ == "TypeAlias":  # from Python 3.12
            for name in bound_names([node]):
                store(py, name, py.outside("is a type alias"))
        case _:
            _unreadable(py, node)


def _unreadable(py: Machine, node: ast.stmt) -> None:
    unread, frame = skip(py, node, py.why()), py.frame
    written = {type(inner) for inner in own_nodes([node])}
    if frame.consumer and written & {ast.Yield, ast.YieldFrom}:
        py.iterate(unread, frame.consumer)
    broken, continued = frame.loops[-1] if frame.loops else (None, None)
    for kind, label in ((ast.Return, frame.exit), (ast.Break, broken), (ast.Continue, continued)):
        if label and kind in written:
            py.run.fork(py.run.unknowns.new(unread.why), lambda: py.run.leave(label, unread))  # noqa: B023


def _iteration(py: Machine, body: list[ast.stmt], broken: Label, continued: Label) -> None:
    loops = py.frame.loops
    loops.append((broken, continued))
    try:
        py.execute(body)
    finally:
        loops.pop()


def _for(py: Machine, node: ast.For) -> None:
    source = py.evaluate(node.iter)

    def whole(broken: Label) -> None:
        def iteration(item: Value) -> None:
            assign(py, node.target, item)
            py.run.gather(lambda continued: _iteration(py, node.body, broken, continued))

        with py.inside(py.frame, node.iter):
            py.iterate(source, iteration)
        py.execute(node.orelse)

    py.run.gather(whole)


def _while(py: Machine, node: ast.While) -> None:
    loop = Loop(
        py.at,
        test=lambda: condition(py, node.test),
        body=lambda broken, continued: _iteration(py, node.body, broken, continued),
        finish=lambda: py.execute(node.orelse),
        condense=lambda cells: start_tallies(py, cells),
    )
    run_loop(py.run, loop)
