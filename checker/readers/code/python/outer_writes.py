"""Tell from its syntax which variables and objects outside it a function changes.

Aliases are followed to any length and in any order of statements: through variables, attributes, containers, the
results of the block's functions and the parameters of callees.
"""

from __future__ import annotations

import ast
import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import cached_property, partial
from typing import NamedTuple

from checker.readers.code.names import is_logging
from checker.readers.code.python.syntax import CHANGING as CHANGING
from checker.readers.code.python.syntax import chain, names_of, spelling
from checker.terms.memo import per_run

CONSTRUCTORS = ("__init__", "__post_init__")
MAX_LEVELS = 4  # of containers that are told apart. What lies deeper may be anything in them.
_Function = ast.FunctionDef | ast.AsyncFunctionDef
Callees = Callable[[str], Sequence[_Function]]  # by the last word of a call
_LOOK_UPS = ("get", "setdefault", "values", "items")
_OVER_ITEMS = ("enumerate", "zip", "sorted", "reversed", "list", "next", "iter", "getattr")
_TAKING = ("popitem", "popleft")
_COPYING = ("copy", "dict", "tuple", "set")
_ONLY_READING = re.compile(r"print|dump|write|assert|check|add_argument|warn")


class _Source(NamedTuple):
    """An expression of a function, or what its value holds so many `levels` of containers down."""

    function: _Function
    node: ast.expr
    levels: int = 0


class OuterWrites:
    """For the functions in one block. A cached function stands for the objects that it keeps."""

    def __init__(self, body: Sequence[ast.stmt]) -> None:
        nodes = [it for statement in body for it in ast.walk(statement)]
        self.functions = [it for it in nodes if isinstance(it, _Function)]
        members = (it for cls in nodes if isinstance(cls, ast.ClassDef) for it in cls.body)
        self._methods = dict.fromkeys(it for it in members if isinstance(it, _Function))
        self._class_getters = {it.name: it for it in self._methods if _is_decorated(it, "classmethod|staticmethod")}
        self._held: dict[str, list[_Source]] = {}  # what goes into each attribute and each outer variable
        for function in self.functions:
            for name, values in _assigned(function).items():
                if function in self._methods if name.startswith(".") else name not in names_of(function).local:
                    self._held.setdefault(name, []).extend(_Source(function, it) for it in values)
        self._callees: dict[str, list[_Function]] = {}
        for function in self.functions:
            self._callees.setdefault(function.name, []).append(function)
        for cls in (it for it in nodes if isinstance(it, ast.ClassDef)):
            self._callees[cls.name] = [it for it in cls.body if isinstance(it, _Function) and it.name == "__init__"]
        self._known_origins: dict[ast.expr, set[str | ast.arg]] = {}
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
                case ast.Call(ast.Name("setattr"), [owner, *_]):
                    found |= {word for it in roots(owner) for word in (it, f"{it}.*")}
                case ast.Attribute(owner, name, ast.Store()) if roots(owner) or spelling(owner) in own_class:
                    found |= {f".{name}", *roots(owner)}
            if changed := self._changed_in_place(node):
                found |= roots(changed) | _own_part(changed, own)
            if isinstance(node, ast.Call):
                handed = filter(roots, _arguments(node))
                found.update(*(roots(it) for it in handed if self._changes(node, it, elsewhere)))
        return found

    def handed_out(self, function: _Function, elsewhere: Callees) -> set[str]:
        """The outer variables that it hands to a library's function whose result it drops, as in `shuffle(ORDER)`."""
        found: set[str] = set()
        for call in (it.value for it in ast.walk(function) if isinstance(it, ast.Expr)):
            if isinstance(call, ast.Call) and call.args and (roots := self._roots(function, call.args[0])):
                word, callee = _word(call), chain(call.func)[-1]
                is_library = isinstance(callee, ast.Name) and callee.id not in names_of(function).local
                is_known = word in self._callees or elsewhere(word) or (word in CHANGING and not call.args[1:])
                if is_library and not (is_known or _ONLY_READING.search(word) or is_logging(spelling(call.func))):
                    found |= roots
        return found

    def _changed_in_place(self, node: ast.AST) -> ast.expr | None:
        match node:
            case ast.Subscript(owner, _, ast.Store() | ast.Del()) | ast.Expr(ast.Call(ast.Attribute(owner))):
                return owner
            case ast.Call(ast.Attribute(owner, method)) if (
                method in CHANGING or method in _TAKING or method in self._storing
            ):
                return owner
            case ast.AugAssign(ast.Name() as alias, ast.Add() | ast.BitOr()):
                return alias
        return None

    @cached_property
    def _changed_parameters(self) -> set[ast.arg]:
        """Those whose objects any of the block's functions changes, also after a constructor has kept them."""
        found: set[ast.arg] = set()
        for function in self.functions:
            for node in ast.walk(function):
                match node:
                    case ast.Attribute(owner, _, ast.Store() | ast.Del()) | ast.Call(ast.Name("setattr"), [owner, *_]):
                        changed: ast.expr | None = owner
                    case _:
                        changed = self._changed_in_place(node)
                found.update(
                    it for it in (self._origins(function, changed) if changed else ()) if not isinstance(it, str)
                )
        return found

    def _changes(self, call: ast.Call, argument: ast.expr, elsewhere: Callees) -> bool:
        """Whether the callee changes the argument in place, by itself or through its helpers."""
        pending, seen = [(call, argument)], set()
        for call, argument in pending:
            own = self._callees.get(_word(call), [])
            for callee in dict.fromkeys((*own, *elsewhere(_word(call)))):
                block = self if callee in own else _alone(callee)
                for parameter, passed in _bound(call, callee):
                    if passed is argument and parameter not in seen:
                        if parameter in block._changed_parameters:
                            return True
                        seen.add(parameter)
                        handed = ((inner, it) for inner in _calls(callee) for it in _arguments(inner))
                        pending += [it for it in handed if parameter in block._origins(callee, it[1])]
        return False

    def shared_results(self) -> dict[str, set[str]]:
        """For each function that may return a shared object, the variables that hold it."""
        found = {
            name: set([name] * is_cached(it)).union(*(self._roots(it, one) for one in _returned(it)))
            for name, it in self._getters.items()
        }
        return {name: roots for name, roots in found.items() if roots}

    def kept_by(self, method: _Function) -> set[str]:
        """The outer variables whose very objects it stores in attributes."""
        values = (it for name, each in _assigned(method).items() if name.startswith(".") for it in each)
        return set().union(
            *(self._roots(method, it) for it in values if isinstance(it, (ast.Name, ast.BoolOp, ast.IfExp)))
        )

    def _receiver(self, function: _Function) -> str:
        is_bound = function in self._methods and not _is_decorated(function, "staticmethod")
        return function.args.args[0].arg if is_bound and function.args.args else "self"

    def _roots(self, function: _Function, node: ast.expr) -> set[str]:
        """The outer variables of which the value may be part: `CFG` for `CFG["model"].sizes` or its alias."""
        return {it for it in self._origins(function, node) if isinstance(it, str)}

    def _origins(self, function: _Function, node: ast.expr) -> set[str | ast.arg]:
        """Those variables, and the parameters."""
        if node not in self._known_origins:
            found = self._known_origins[node] = set()
            pending = [_Source(function, node)]
            seen = set(pending)
            for source in pending:
                for it in self._sources(*source):
                    if not isinstance(it, _Source):
                        found.add(it)
                    elif it not in seen:
                        seen.add(it)
                        pending.append(it)
        return self._known_origins[node]

    def _sources(self, function: _Function, node: ast.expr, levels: int) -> Iterator[_Source | str | ast.arg]:
        def each(values: Iterable[ast.expr], change: int = 0) -> Iterator[_Source]:
            return (_Source(function, it, levels if levels == MAX_LEVELS else levels + change) for it in values)

        match node:
            case ast.Attribute(ast.Name(name), word) if name == self._receiver(function):
                yield from (it._replace(levels=levels) for it in self._held.get(f".{word}", ()))
            case ast.Attribute(owner, word):
                yield from each([owner], 1)
                yield from each(_assigned(function).get(f".{word}", ()))
            case ast.Subscript(owner):
                yield from each([owner], 1)
            case ast.Call(ast.Name("globals")):
                yield ".*"
            case ast.Call() if getter := self._getter(node):
                yield from [getter.name] * is_cached(getter)
                yield from (_Source(getter, it, levels) for it in _returned(getter))
                handed_back = {getattr(chain(it)[-1], "id", "") for it in _returned(getter)}
                yield from each(it for parameter, it in _bound(node, getter) if parameter.arg in handed_back)
            case ast.Call(ast.Attribute(owner, method)) if method in _LOOK_UPS:
                yield from each([owner], 1)
            case ast.Call(ast.Name(name), values) if name in _OVER_ITEMS:
                yield from each(values, int(name in ("next", "getattr")))
            case ast.Call(callee, values) if _word(node) in _COPYING and levels:
                yield from each(values or [getattr(callee, "value", callee)])
            case ast.BoolOp(_, values) | ast.Tuple(values) if not levels or isinstance(node, ast.BoolOp):
                yield from each(values)
            case ast.List(values) | ast.Set(values) | ast.Tuple(values) | ast.Dict(_, values) if levels:
                yield from each(values, -1)
            case ast.ListComp(item) | ast.GeneratorExp(item) | ast.DictComp(_, item) if levels:
                yield from each([item], -1)
            case ast.IfExp(_, one, other):
                yield from each([one, other])
            case ast.NamedExpr(_, value):
                yield from each([value])
            case ast.Name(name) if name in names_of(function).local or name in _assigned(function):
                yield from (it for it in _parameters(function) if it.arg == name)
                yield from each(_assigned(function).get(name, ()))
        if isinstance(node, ast.Name) and node.id not in names_of(function).local:
            yield node.id
            yield from (it._replace(levels=levels) for it in self._held.get(node.id, ()))

    def _getter(self, call: ast.Call) -> _Function | None:
        """The function of this block that is called, if that is plain to see."""
        match call.func:
            case ast.Name(name):
                return self._getters.get(name)
            case ast.Attribute(ast.Name(owner), name) if owner[0].isupper():
                return self._class_getters.get(name)
            case ast.Attribute(ast.Name("self" | "cls"), name):
                return next((it for it in self._callees.get(name, ()) if it in self._methods), None)
        return None


@per_run
def _alone(function: _Function) -> OuterWrites:
    return OuterWrites([function])


def _word(call: ast.Call) -> str:
    return getattr(call.func, "id", "") or getattr(call.func, "attr", "")


def _parameters(function: _Function) -> list[ast.arg]:
    return [*function.args.posonlyargs, *function.args.args, *function.args.kwonlyargs]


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


def _bound(call: ast.Call, callee: _Function) -> list[tuple[ast.arg, ast.expr]]:
    """Each parameter with its argument."""
    is_bound = callee.col_offset and (callee.name == "__init__" or isinstance(call.func, ast.Attribute))
    parameters = _parameters(callee)[bool(is_bound and not _is_decorated(callee, "staticmethod")) :]
    named = ((parameter, it.value) for it in call.keywords for parameter in parameters if parameter.arg == it.arg)
    return [*zip(parameters, call.args, strict=False), *named]


@per_run
def _calls(function: _Function) -> list[ast.Call]:
    return [it for it in ast.walk(function) if isinstance(it, ast.Call)]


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

    def note(target: ast.expr, value: ast.expr) -> None:
        match target:
            case ast.Name(name):
                found.setdefault(name, []).append(value)
            case ast.Attribute(_, word):
                found.setdefault(f".{word}", []).append(value)
            case ast.Subscript(owner):
                note(owner, ast.List([value]))
            case ast.Tuple(parts) | ast.List(parts):
                for part in parts:
                    note(part, ast.Subscript(value, ast.Constant(0)))

    for node in ast.walk(function):
        match node:
            case ast.Assign(targets, value):
                for target in targets:
                    note(target, value)
            case ast.AnnAssign(target, _, ast.expr() as value) | ast.NamedExpr(target, value):
                note(target, value)
            case ast.withitem(value, ast.expr() as target):
                note(target, value)
            case ast.For(target, value) | ast.comprehension(target, value):
                note(target, ast.Subscript(value, ast.Constant(0)))
            case ast.Call(ast.Attribute(owner, "append" | "insert" | "add" | "setdefault"), [*_, value]):
                note(owner, ast.List([value]))
    return found
