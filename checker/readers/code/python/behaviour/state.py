"""Find the variables of modules and classes that some function changes. Those may hold anything when a call starts."""

from __future__ import annotations

import ast

from checker.design.context import RunContext
from checker.readers.code.python.syntax import dotted_name, names_of, parse_module, read_module

_CHANGING = frozenset({"append", "extend", "insert", "add", "update", "setdefault", "pop", "remove", "clear"})


def changed_state(context: RunContext, path: str) -> frozenset[str]:
    """The names of such variables in a module, and of such class attributes after a dot."""
    found: set[str] = set()
    nodes = (node for statement in parse_module(path, context.once(read_module, path)) for node in ast.walk(statement))
    for function in (it for it in nodes if isinstance(it, ast.FunctionDef)):
        names = names_of(function)
        for node in ast.walk(function):
            match node:
                case ast.Name(name, ast.Store()) if name in names.declared_global:
                    found.add(name)
                case ast.Subscript(ast.Name(name), _, ast.Store()) if name not in names.local:
                    found.add(name)
                case ast.Call(ast.Attribute(ast.Name(name), method)) if method in _CHANGING and name not in names.local:
                    found.add(name)
                case ast.Attribute(owner, name, ast.Store()):
                    first = dotted_name(owner).partition(".")[0]
                    found |= {f".{name}"} if first == "cls" or first not in names.local else set()
    return frozenset(found)
