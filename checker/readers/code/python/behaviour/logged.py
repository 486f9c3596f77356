"""Run the parts of a logged text, which is no output, without the costly work of rounding and wording its numbers."""

from __future__ import annotations

import ast
from collections.abc import Sequence

from checker.readers.code.python.behaviour.machine import SymbolicMachine
from checker.readers.code.python.syntax import dotted_name
from checker.readers.code.python.values import Function, scalar
from checker.readers.code.values import Value
from checker.terms.memo import per_run

_HARMLESS = frozenset({"str", "round", "int", "float", "abs", "min", "max", "format", "divmod"})
_ACTING = (ast.Global, ast.Nonlocal, ast.Raise, ast.Assert, ast.Yield, ast.YieldFrom, ast.Delete, ast.AugAssign)


def run_for_effects(py: SymbolicMachine, parts: Sequence[ast.expr]) -> Value:
    """A part may still fail, or change something."""
    for part in parts:
        match part:
            case ast.Call(ast.Name() as name, [number, *rest], named) if _only_formats(py, py.evaluate(name)):
                options = (*rest, *(it.value for it in named))
                if isinstance(number, ast.Starred) or not all(isinstance(it, ast.Constant) for it in options):
                    py.evaluate(part)
                else:
                    py.assume("only formats what is logged")
                    py.evaluate(number)
            case _:
                py.evaluate(part)
    return scalar("")


def _only_formats(py: SymbolicMachine, callee: Value) -> bool:
    if isinstance(callee, Function):
        return callee.signature.name not in py.request.changed and _makes_text(callee.node)
    return callee is py.builtins.initial["round"]


@per_run
def _makes_text(function: ast.AST) -> bool:
    """Whether it has strings among its results, and can change nothing."""
    nodes = list(ast.walk(function))
    results = (part for it in nodes if isinstance(it, ast.Return) for part in ast.walk(it))
    return any(isinstance(it, ast.Constant) and isinstance(it.value, str) for it in results) and not any(
        isinstance(it, _ACTING)
        or (isinstance(it, (ast.Attribute, ast.Subscript)) and isinstance(it.ctx, ast.Store))
        or (isinstance(it, ast.Call) and not _is_harmless(dotted_name(it.func)))
        for it in nodes
    )


def _is_harmless(callee: str) -> bool:
    return callee in _HARMLESS or callee.startswith("math.")
