"""Model `eval`, `exec` and `ast.literal_eval`. Their text is read only if it names nothing, and is never run."""

from __future__ import annotations

import ast
from collections.abc import Callable
from functools import partial

from checker.readers.code.python.escapes import give_up_on
from checker.readers.code.python.library.registry import Library
from checker.readers.code.python.machine import Machine
from checker.readers.code.python.strings import MAX_LENGTH, by_text
from checker.readers.code.python.syntax import parse, spelling
from checker.readers.code.values import Opaque, Value

BUILTINS = Library()
AST = Library()

_CLOSED_SYNTAX = (
    *(ast.Constant, ast.Tuple, ast.List, ast.Set, ast.Dict, ast.BinOp, ast.UnaryOp, ast.BoolOp, ast.Compare, ast.IfExp),
    *(ast.operator, ast.unaryop, ast.boolop, ast.cmpop, ast.expr_context),
)


def visible(py: Machine) -> list[Value]:
    frames = [frame for frame in py.frame.outwards() if frame.cells is not frame.module]
    return [py.run.read(frame.cells, name) for frame in frames for name in frame.cells.keys]


def _exec(py: Machine, *operands: Value) -> Value:
    why = py.why()
    give_up_on(py, [*operands, *visible(py), py.frame.module, *([] if py.frame.function else [py.frame.cells])], why)
    py.reach_by_name(spelling(py.node))
    py.may_raise(why)
    return Opaque(why, (py.frame.module,), havocked=True)


BUILTINS.add("exec", spread=False)(_exec)


@BUILTINS.add("eval", spread=False)
def _eval(py: Machine, source: Value, /, *scopes: Value) -> Value:
    unreadable = partial(_exec, py, source, *scopes)
    return unreadable() if scopes else _read_text(py, source, unreadable, only_literals=False)


@AST.add("literal_eval", spread=False)
def _literal_eval(py: Machine, node_or_string: Value) -> Value:
    return _read_text(py, node_or_string, partial(py.unread, node_or_string), only_literals=True)


def _read_text(py: Machine, source: Value, unreadable: Callable[[], Value], only_literals: bool) -> Value:
    def read(text: str) -> Value:
        if len(text) > MAX_LENGTH:
            return unreadable()
        try:
            tree = parse(text.lstrip(" \t"), "eval")
        except SyntaxError as error:
            # Without a line, the error is a limit of this parser rather than a fault of the text.
            return py.fail(type(error).__name__, "raises SyntaxError") if error.text is not None else unreadable()
        assert isinstance(tree, ast.Expression)
        try:
            if only_literals:
                ast.literal_eval(tree)
        except (ValueError, TypeError) as error:
            py.fail(type(error).__name__, f"raises {type(error).__name__}")
        nodes = list(ast.walk(tree.body))
        if not all(isinstance(node, _CLOSED_SYNTAX) for node in nodes):
            return unreadable()
        for node in nodes:
            ast.copy_location(node, py.node)
        return py.evaluate(tree.body)

    return py.run.each(source, lambda one: by_text(py, one, read, unreadable))
