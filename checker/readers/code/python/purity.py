"""Tell cheaply whether a call only computes on scalars, so that its result depends on nothing else that can change."""

from __future__ import annotations

import ast
from collections.abc import Iterable

from checker.readers.code.python.machine import Machine
from checker.readers.code.python.syntax import names_of
from checker.readers.code.python.values import Function, Module, Native
from checker.readers.code.values import NOTHING, UNSET, Primitive, Value
from checker.terms.memo import per_run

_SCALAR_SYNTAX = (
    *(ast.Return, ast.If, ast.Assign, ast.AugAssign, ast.AnnAssign, ast.Expr, ast.Assert, ast.While, ast.For, ast.Pass),
    *(ast.BinOp, ast.UnaryOp, ast.BoolOp, ast.Compare, ast.IfExp, ast.Call, ast.keyword, ast.Name, ast.Constant),
    *(ast.Attribute, ast.Tuple, ast.Break, ast.Continue, ast.Raise, ast.JoinedStr, ast.FormattedValue),
    *(ast.operator, ast.unaryop, ast.boolop, ast.cmpop, ast.expr_context),
)
_SCALAR_BUILTINS = ("abs", "min", "max", "int", "float", "bool", "round", "divmod", "pow", "range", "ValueError")


def outer_values(py: Machine, function: Value, arguments: Iterable[Value]) -> dict[tuple[Function, str], Value] | None:
    """All that the outcome depends on, beside the arguments. None unless the function only computes on scalars."""
    outer: dict[tuple[Function, str], Value] = {}
    scalars = all(isinstance(it, Primitive) or it is NOTHING for it in arguments)
    return outer if scalars and _gather(py, function, outer) else None


def _gather(py: Machine, function: Value, outer: dict[tuple[Function, str], Value]) -> bool:
    if isinstance(function, Native) and function.name == "cached":
        function = function.holds[0]
    if not isinstance(function, Function) or (names := _outer_names(function.node)) is None:
        return False
    for name in names:
        if (function, name) in outer:
            continue
        outer[function, name] = value = py.run.read(function.home.outer_holder(name), name)
        is_constant = isinstance(value, Primitive) or (
            isinstance(value, Module) and value.name == "math" and not value.keys
        )
        if not (is_constant or (value is UNSET and name in _SCALAR_BUILTINS) or _gather(py, value, outer)):
            return False
    return all(isinstance(it, Primitive) or it is NOTHING for it in function.parts())


@per_run
def _outer_names(function: ast.FunctionDef | ast.AsyncFunctionDef | ast.Lambda) -> list[str] | None:
    """The outer names that the function reads. None if its body may build or change an object."""
    body = function.body if isinstance(function.body, list) else [function.body]
    nodes = [node for statement in body for node in ast.walk(statement)]
    if not all(isinstance(node, _SCALAR_SYNTAX) for node in nodes):
        return None
    if any(isinstance(node, ast.Attribute) and getattr(node.value, "id", "") != "math" for node in nodes):
        return None
    return [node.id for node in nodes if isinstance(node, ast.Name) and node.id not in names_of(function).local]
