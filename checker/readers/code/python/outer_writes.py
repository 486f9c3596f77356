"""Tell from its syntax which variables and objects outside it a function changes."""

from __future__ import annotations

import ast
import re
from collections.abc import Callable, Iterator, Sequence
from functools import partial

from checker.readers.code.python.syntax import CHANGING as CHANGING
from checker.readers.code.python.syntax import chain, names_of, spelling
from checker.terms.memo import per_run

CONSTRUCTORS = ("__init__", "__post_init__")
_Function = ast.FunctionDef | ast.AsyncFunctionDef
Callees = Callable[[str], Sequence[_Function]]  # by the last word of a call
_LOOK_UPS = ("get", "setdefault", "values", "items")
_OVER_ITEMS = ("enumerate", "zip", "sorted", "reversed", "list", "next", "iter", "getattr")


class OuterWrites:
    """For the functions in one block. A cached function stands for the objects that it keeps."""

    def __init__(self, body: Sequence[ast.stmt]) -> None:
        nodes = [it for statement in body for it in ast.walk(statement)]
        self.functions = [it for it in nodes if isinstance(it, _Function)]
        members = (it for cls in nodes if isinstance(cls, ast.ClassDef) for it in cls.body)
        self._methods = dict.fromkeys(it for it in members if isinstance(it, _Function))
        self._class_getters = {it.name: it for it in self._methods if _is_decorated(it, "classmethod|staticmethod")}
        self._held: dict[str, list[tuple[_Function, ast.expr]]] = {}  # what methods assign to each attribute
        for method in self._methods:
            for name, values in _assigned(method).items():
                if name.startswith("."):
                    self._held.setdefault(name, []).extend((method, it) for it in values)
        self._callees: dict[str, list[_Function]] = {}
        for function in self.functions:
            self._callees.setdefault(function.name, []).append(function)
        for cls in (it for it in nodes if isinstance(it, ast.ClassDef)):
            self._callees[cls.name] = [it for it in cls.body if isinstance(it, _Function) and it.name == "__init__"]
        self._known_roots: dict[tuple[ast.expr, int], set[str]] = {}
        self._getters = {it.name: it for it in body if isinstance(it, _Function)}
        self._storing = {it.name for it in self.functions if it.name not in CONSTRUCTORS and _stores_into(it)}

    def of(self, function: _Function, elsewhere: Callees = lambda word: ()) -> set[str]:
        """The names of the variables, and of the attributes of shared objects after a dot.

        `.*` stands for all the module's variables, `Cls.*` for all of a class's, and `global x` for a name that is
        bound anew. `elsewhere` has the functions of other blocks that it may call.
        """
        found: set[str] = set()
        names, roots = names_of(function), partial(self._roots, function)
        own = self._receiver(function)
        is_of_class = own == "cls" or _is_decorated(function, "classmethod")
        own_class = (own if is_of_class else "cls", f"type({own})", f"{own}.__class__")
        for node in ast.walk(function):
            match node:
                case ast.Name(name, ast.Store()) if name in names.declared_global:
                    found |= {name, f"global {name}"}
                case ast.Nonlocal(outer):
                    found |= {f"nonlocal {it}" for it in outer}
                case ast.Subscript(owner, _, ast.Store() | ast.Del()) | ast.Expr(ast.Call(ast.Attribute(owner))):
                    found |= roots(owner) | _own_part(owner, own)
                case ast.Call(ast.Attribute(owner, method)) if method in CHANGING or method in self._storing:
                    found |= roots(owner) | _own_part(owner, own)
                case ast.Call(ast.Name("setattr"), [owner, *_]):
                    found |= {word for it in roots(owner) for word in (it, f"{it}.*")}
                case ast.Attribute(owner, name, ast.Store()) if roots(owner) or spelling(owner) in own_class:
                    found |= {f".{name}", *roots(owner)}
                case ast.AugAssign(ast.Name() as alias, _, ast.List() | ast.ListComp() | ast.Dict() | ast.Set()):
                    found |= roots(alias)
            if isinstance(node, ast.Call):
                handed = filter(roots, _arguments(node))
                found.update(*(roots(it) for it in handed if self._changes(node, it, elsewhere)))
        return found

    def _changes(self, call: ast.Call, argument: ast.expr, elsewhere: Callees) -> bool:
        """Whether the callee changes the argument in place, by itself or through its helpers."""
        pending, seen = [(call, argument)], set()
        for call, argument in pending:
            word = getattr(call.func, "id", "") or getattr(call.func, "attr", "")
            for callee in (*self._callees.get(word, ()), *elsewhere(word)):
                for name, passed in _bound(call, callee):
                    if passed is argument and (callee, name) not in seen:
                        if name in _changed_parameters(callee):
                            return True
                        seen.add((callee, name))
                        pending += _handed_on(callee, name)
        return False

    def shared_results(self) -> dict[str, set[str]]:
        """For each function that may return a shared object, the variables that hold it."""
        return {name: roots for name, it in self._getters.items() if (roots := self._result_roots(it, 2))}

    def kept_by(self, method: _Function) -> set[str]:
        """The outer variables whose very objects it stores in attributes."""
        values = (it for name, each in _assigned(method).items() if name.startswith(".") for it in each)
        return set().union(
            *(self._roots(method, it) for it in values if isinstance(it, (ast.Name, ast.BoolOp, ast.IfExp)))
        )

    def _receiver(self, function: _Function) -> str:
        is_bound = function in self._methods and not _is_decorated(function, "staticmethod")
        return function.args.args[0].arg if is_bound and function.args.args else "self"

    def _roots(self, function: _Function, node: ast.expr, depth: int = 4) -> set[str]:
        """The outer variables of which the value may be part: `CFG` for `CFG["model"].sizes` or its alias."""
        if (node, depth) not in self._known_roots:
            self._known_roots[node, depth] = self._find_roots(function, node, depth)
        return self._known_roots[node, depth]

    def _find_roots(self, function: _Function, node: ast.expr, depth: int) -> set[str]:
        sources: list[tuple[_Function, ast.expr]] = []
        match node:
            case ast.Attribute(ast.Name(name), word) if name == self._receiver(function):
                sources = self._held.get(f".{word}", [])
            case ast.Attribute(owner) | ast.Subscript(owner):
                return self._roots(function, owner, depth)
            case ast.Call(ast.Name("globals")):
                return {".*"}
            case ast.Call(ast.Name(name)) if name in self._getters and depth:
                return self._result_roots(self._getters[name], depth - 1)
            case ast.Call(ast.Attribute(ast.Name(owner), name)) if name in self._class_getters and owner[0].isupper():
                return self._result_roots(self._class_getters[name], depth - 1) if depth else set()
            case ast.Call(ast.Attribute(owner, method)) if method in _LOOK_UPS:
                return self._roots(function, owner, depth)
            case ast.Call(ast.Name(name), values) if name in _OVER_ITEMS:
                sources = [(function, it) for it in values]
            case ast.BoolOp(_, values) | ast.Tuple(values):
                sources = [(function, it) for it in values]
            case ast.IfExp(_, one, other):
                sources = [(function, one), (function, other)]
            case ast.Name(name) if name not in names_of(function).local:
                return {name}
            case ast.Name(name):
                sources = [(function, it) for it in _assigned(function).get(name, [])]
        return {root for source in sources if depth for root in self._roots(*source, depth - 1)}

    def _result_roots(self, function: _Function, depth: int) -> set[str]:
        own = {function.name} if is_cached(function) else set()
        return own.union(*(self._roots(function, it, depth) for it in _returned(function)))


def is_cached(function: ast.AST) -> bool:
    return _is_decorated(function, "cache")


def _is_decorated(function: ast.AST, pattern: str) -> bool:
    return any(re.search(pattern, spelling(it)) for it in getattr(function, "decorator_list", ()))


@per_run
def _returned(function: _Function) -> list[ast.expr]:
    return [it.value for it in ast.walk(function) if isinstance(it, ast.Return) and it.value]


@per_run
def _stores_into(function: _Function) -> set[str]:
    """The parameters whose attributes or items it assigns."""
    parts = (it for it in ast.walk(function) if isinstance(it, (ast.Attribute, ast.Subscript)))
    owners = {getattr(chain(it)[-1], "id", "") for it in parts if not isinstance(it.ctx, ast.Load)}
    return owners & {it.arg for it in function.args.args}


def _arguments(call: ast.Call) -> list[ast.expr]:
    return [*call.args, *(it.value for it in call.keywords)]


def _bound(call: ast.Call, callee: _Function) -> list[tuple[str, ast.expr]]:
    """Each parameter with its argument."""
    names = [it.arg for it in callee.args.args]
    is_bound = callee.col_offset and (callee.name == "__init__" or isinstance(call.func, ast.Attribute))
    names = names[1:] if is_bound and not _is_decorated(callee, "staticmethod") else names
    return [*zip(names, call.args, strict=False), *((it.arg or "", it.value) for it in call.keywords)]


def _handed_on(function: _Function, parameter: str) -> Iterator[tuple[ast.Call, ast.expr]]:
    """Its calls that get the parameter or a part of it, each with that argument."""
    for call in _calls(function):
        yield from ((call, it) for it in _arguments(call) if getattr(chain(it)[-1], "id", "") == parameter)


@per_run
def _calls(function: _Function) -> list[ast.Call]:
    return [it for it in ast.walk(function) if isinstance(it, ast.Call)]


@per_run
def _changed_parameters(function: _Function) -> set[str]:
    methods = (it for it in ast.walk(function) if isinstance(it, ast.Attribute) and it.attr in CHANGING)
    return _stores_into(function) | {getattr(chain(it)[-1], "id", "") for it in methods}


def _own_part(node: ast.expr, receiver: str) -> set[str]:
    """`self.SIZES` may be the class's own."""
    found = re.match(rf"(?:self|cls|{receiver})(\.\w+)", spelling(node))
    return {found[1]} if found else set()


@per_run
def _assigned(function: _Function) -> dict[str, list[ast.expr]]:
    """What each variable, and after a dot each attribute, is taken from. A default and a loop's items count."""
    signature = function.args
    defaults = [
        *zip(reversed(signature.args), reversed(signature.defaults), strict=False),
        *zip(signature.kwonlyargs, signature.kw_defaults, strict=True),
    ]
    found = {parameter.arg: [default] for parameter, default in defaults if default}
    for node in ast.walk(function):
        match node:
            case (
                ast.Assign([target, *_], value) | ast.AnnAssign(target, _, ast.expr() as value) | ast.For(target, value)
            ):
                if isinstance(target, ast.Attribute):
                    found.setdefault(f".{target.attr}", []).append(value)
                for name in ast.walk(target):
                    if isinstance(name, ast.Name) and isinstance(name.ctx, ast.Store):
                        found.setdefault(name.id, []).append(value)
    return found
