"""Tell from its syntax which variables and objects outside it a function changes."""

from __future__ import annotations

import ast
import re
from collections.abc import Sequence
from functools import partial

from checker.readers.code.python.syntax import chain, names_of, spelling
from checker.terms.memo import per_run

CONSTRUCTORS = ("__init__", "__post_init__")
CHANGING = frozenset({"append", "extend", "insert", "add", "update", "setdefault", "pop", "remove", "clear"})
_Function = ast.FunctionDef | ast.AsyncFunctionDef
_OWN_CLASS = ("cls", "type(self)", "self.__class__")


class OuterWrites:
    """For the functions in one block. A cached function stands for the objects that it keeps."""

    def __init__(self, body: Sequence[ast.stmt]) -> None:
        self.functions = [it for statement in body for it in ast.walk(statement) if isinstance(it, _Function)]
        self._getters = {it.name: it for it in body if isinstance(it, _Function)}
        self._storing = {it.name for it in self.functions if it.name not in CONSTRUCTORS and _stores_into(it)}

    def of(self, function: _Function) -> set[str]:
        """The names of the variables, and of the attributes of shared objects after a dot.

        `.*` stands for all the module's variables, `Cls.*` for all of a class's, and `global x` for a name that is
        bound anew.
        """
        found: set[str] = set()
        names, roots = names_of(function), partial(self._roots, function)
        for node in ast.walk(function):
            match node:
                case ast.Name(name, ast.Store()) if name in names.declared_global:
                    found |= {name, f"global {name}"}
                case ast.Nonlocal(outer):
                    found |= {f"nonlocal {it}" for it in outer}
                case ast.Subscript(owner, _, ast.Store() | ast.Del()) | ast.Expr(ast.Call(ast.Attribute(owner))):
                    found |= roots(owner) | _own_part(owner)
                case ast.Call(ast.Attribute(owner, method)) if method in CHANGING or method in self._storing:
                    found |= roots(owner) | _own_part(owner)
                case ast.Call(ast.Name("setattr"), [owner, *_]):
                    found |= {word for it in roots(owner) for word in (it, f"{it}.*")}
                case ast.Call(ast.Name(name), arguments) if name in self._storing and name in self._getters:
                    pairs = zip((callee := self._getters[name]).args.args, arguments, strict=False)
                    found.update(*(roots(it) for parameter, it in pairs if parameter.arg in _stores_into(callee)))
                case ast.Attribute(owner, name, ast.Store()) if roots(owner) or spelling(owner) in _OWN_CLASS:
                    found |= {f".{name}", *roots(owner)}
        return found

    def shared_results(self) -> dict[str, set[str]]:
        """For each function that may return a shared object, the variables that hold it."""
        return {name: roots for name, it in self._getters.items() if (roots := self._result_roots(it, 2))}

    def _roots(self, function: _Function, node: ast.expr, depth: int = 3) -> set[str]:
        """The outer variables of which the value may be part: `CFG` for `CFG["model"].sizes` or its alias."""
        while isinstance(node, (ast.Attribute, ast.Subscript)):
            node = node.value
        match node:
            case ast.Call(ast.Name("globals")):
                return {".*"}
            case ast.Call(ast.Name(name)) if name in self._getters and depth:
                return self._result_roots(self._getters[name], depth - 1)
            case ast.Name(name) if name not in names_of(function).local:
                return {name}
            case ast.Name(name) if depth:
                sources = _assigned(function).get(name, [])
                return {root for it in sources for root in self._roots(function, it, depth - 1)}
        return set()

    def _result_roots(self, function: _Function, depth: int) -> set[str]:
        own = {function.name for it in function.decorator_list if "cache" in spelling(it)}
        return own.union(*(self._roots(function, it, depth) for it in _returned(function)))


@per_run
def _returned(function: _Function) -> list[ast.expr]:
    return [it.value for it in ast.walk(function) if isinstance(it, ast.Return) and it.value]


@per_run
def _stores_into(function: _Function) -> set[str]:
    """The parameters whose attributes or items it assigns."""
    parts = (it for it in ast.walk(function) if isinstance(it, (ast.Attribute, ast.Subscript)))
    owners = {getattr(chain(it)[-1], "id", "") for it in parts if not isinstance(it.ctx, ast.Load)}
    return owners & {it.arg for it in function.args.args}


def _own_part(node: ast.expr) -> set[str]:
    """`self.SIZES` may be the class's own."""
    found = re.match(r"(?:self|cls)(\.\w+)", spelling(node))
    return {found[1]} if found else set()


@per_run
def _assigned(function: _Function) -> dict[str, list[ast.expr]]:
    found: dict[str, list[ast.expr]] = {}
    for node in ast.walk(function):
        if isinstance(node, ast.Assign) and isinstance(target := node.targets[0], ast.Name):
            found.setdefault(target.id, []).append(node.value)
    return found
