"""Reduce a Python function to its skeleton: leave out logging, guards and annotations, and number its variables."""

from __future__ import annotations

import ast
import builtins
import re
from collections.abc import Hashable, Iterable, Iterator, Sequence

from checker.design.context import RunContext
from checker.design.findings import Assumption
from checker.readers.code.behaviour.clocks import CLOCKS
from checker.readers.code.behaviour.result import ReadRequest
from checker.readers.code.behaviour.skeleton import Skeleton
from checker.readers.code.names import is_logging
from checker.readers.code.python.behaviour.state import is_defined, properties
from checker.readers.code.python.syntax import (
    Def,
    bound_names,
    dotted_name,
    name_bound_by,
    names_of,
    read_module,
    spelling,
)
from checker.terms.location import Location

_LEVELS = frozenset({"debug", "info", "warn", "warning", "error", "exception", "critical"})
_HARMLESS = frozenset({"isinstance", "hasattr", "len", "str", "repr", "type", "round", "int", "float", "abs"})
_REFLECTING = frozenset({"locals", "vars", "eval", "exec", "dir", "_getframe", "currentframe"})
_PLAIN_DECORATORS = frozenset({"staticmethod", "classmethod", "property"})
_ACTING = (ast.Subscript, ast.NamedExpr, ast.Await, ast.Yield, ast.YieldFrom, ast.Starred, ast.comprehension)
_CONDITIONAL = (ast.IfExp, ast.BoolOp, ast.Lambda, ast.ListComp, ast.SetComp, ast.DictComp, ast.GeneratorExp)
_DIVIDING = (ast.Div, ast.FloorDiv, ast.Mod)


def skeleton(path: str, function: Def, request: ReadRequest, context: RunContext) -> Skeleton | None:
    nodes = list(ast.walk(function))
    words = {getattr(it, "id", "") or getattr(it, "attr", "") for it in nodes}
    if not _REFLECTING.isdisjoint(words) or not request.changed.isdisjoint(words - names_of(function).local):
        return None
    # A variable that is only logged is left out too. Each that turns out to have another use is put back.
    idle = set(names_of(function).local)
    while used := idle & (writer := _Writer(path, function, nodes, context, frozenset(idle))).used:
        idle -= used
    return Skeleton(tuple(writer.words), writer.guards, frozenset(writer.risks), tuple(writer.assumes))


class _Writer:
    """`risks` are the parts that were left out and may fail by accident: divisions, and names that may be unbound."""

    def __init__(
        self, path: str, function: Def, nodes: Sequence[ast.AST], context: RunContext, idle: frozenset[str]
    ) -> None:
        self.used: set[str] = set()  # the names in the words, the guards and the risks
        self._path, self._context, self._local = path, context, names_of(function).local
        self.words: list[str] = []
        self.guards: dict[Hashable, Location] = {}
        self.risks: set[Hashable] = set()
        self.assumes: list[Assumption] = []
        # A handler turns a failure into a result, so no guard is left out of a function that may have one.
        self._may_catch = any(isinstance(it, (ast.Try, ast.With)) for it in nodes)
        spelled = {
            getattr(it, "arg", "") or name_bound_by(it) for it in nodes if not isinstance(it, (ast.Name, ast.keyword))
        }
        spelled.update(name for it in nodes if isinstance(it, (ast.Global, ast.Nonlocal)) for name in it.names)
        has_class = any(isinstance(it, ast.ClassDef) for it in nodes)
        self._variables = frozenset[str]() if has_class else names_of(function).local - spelled
        self._idle = frozenset[str]() if self._may_catch else idle & self._variables
        self._feeds: dict[str, set[str]] = {}  # the names from which each idle variable is computed
        self._numbers: dict[str, str] = {}
        self._is_typed = not _PLAIN_DECORATORS.issuperset(map(spelling, function.decorator_list))
        self.words.append(type(function).__name__)
        self._write([function.decorator_list, function.args, function.returns if self._is_typed else None])
        self._block(function.body, {it.arg for it in ast.walk(function.args) if isinstance(it, ast.arg)})
        while fed := self.used & self._feeds.keys():
            self.used.update(*(self._feeds.pop(it) for it in fed))

    def _block(self, body: Sequence[ast.stmt], bound: set[str]) -> None:
        bound = set(bound)
        self.words.append("{")
        for node in _flattened(body):
            self._statement(node, bound)
            bound.update(bound_names([node]) if isinstance(node, ast.Assign) else ())
        self.words.append("}")

    def _statement(self, node: ast.stmt, bound: set[str]) -> None:
        at = Location(self._path, node.lineno)
        match node:
            case ast.Pass() | ast.Expr(ast.Constant()):
                pass
            case ast.Expr(ast.Call(ast.Attribute(owner, level), given, named)) if self._logs(owner, level):
                self.assumes.append(Assumption(at, f"`{spelling(owner)}.{level}` only logs, and changes nothing"))
                self._leave_out(
                    [*[owner] * isinstance(owner, ast.Attribute), *given, *(it.value for it in named)], bound
                )
            case ast.Assert(test) | ast.If(test, [ast.Raise()], []) if self._is_guard(node, test):
                self.guards[len(self.words), _raised(node), self._spelled(test)] = at
                self._leave_out([test], bound)
            case ast.Assert(test) if not self._may_catch:
                self._write(["assert", test])
            case ast.Assign([ast.Name(name)], value) | ast.AnnAssign(ast.Name(name), _, ast.expr() as value) if (
                name in self._idle and not any(map(self._acts, ast.walk(value)))
            ):
                self._feeds.setdefault(name, set()).update(it.id for it in ast.walk(value) if isinstance(it, ast.Name))
                self._leave_out([value], bound)
            case ast.AnnAssign(ast.Name() as target, _, ast.expr() as value):
                self._write(ast.Assign([target], value, None))
            case ast.If(test, body, otherwise) | ast.While(test, body, otherwise):
                self._write([type(node).__name__, test])
                self._block(body, bound)
                self._block(otherwise, bound)
            case ast.For(target, items, body, otherwise):
                self._write(["for", target, items])
                self._block(body, bound | set(bound_names([target])))
                self._block(otherwise, bound)
            case ast.With(items, body):
                self._write(["with", items])
                self._block(body, bound)
            case _:
                self._write(node)

    def _logs(self, owner: ast.expr, level: str) -> bool:
        """The project must have no body for the call."""
        name = dotted_name(owner)
        if level not in _LEVELS or not (name == "warnings" or is_logging(name.rpartition(".")[2])):
            return False
        standard = rf"^(?:import {name}$|{name} = logging\.getLogger\()"
        is_standard = name not in self._local and re.search(standard, self._context.once(read_module, self._path), re.M)
        return bool(is_standard) or not self._context.once(is_defined, level)

    def _is_guard(self, node: ast.stmt, test: ast.expr) -> bool:
        nodes = list(ast.walk(test))
        is_plain = any(isinstance(it, ast.Name) for it in nodes) and not any(map(self._acts, nodes))
        return is_plain and not self._may_catch and not _raised(node).startswith("Stop")

    def _acts(self, node: ast.AST) -> bool:
        """A look-up may add a key to a `defaultdict`, and `in` may use up an iterator."""
        match node:
            case ast.Call(callee):
                return dotted_name(callee) not in _HARMLESS and not self._reads_clock(node)
            case ast.Attribute(_, word):
                return word in self._context.once(properties)
            case ast.Compare(_, operators, others):
                searched = (it for op, it in zip(operators, others, strict=True) if isinstance(op, (ast.In, ast.NotIn)))
                return not all(isinstance(it, (ast.Tuple, ast.List, ast.Set)) for it in searched)
        return isinstance(node, _ACTING)

    def _reads_clock(self, node: ast.AST) -> bool:
        if (
            not (isinstance(node, ast.Call) and (name := dotted_name(node.func)) in CLOCKS)
            or node.args
            or node.keywords
        ):
            return False
        module, text = name.partition(".")[0], self._context.once(read_module, self._path)
        return module not in self._local and bool(re.search(rf"^import {module}$", text, re.M))

    def _leave_out(self, values: Iterable[ast.AST], bound: set[str]) -> None:
        """What may change something is kept."""
        for node in (it for it in values if not self._reads_clock(it)):
            if self._acts(node):
                self._write(node)
                continue
            is_unsure = isinstance(node, ast.Name) and node.id not in bound and not hasattr(builtins, node.id)
            if is_unsure or (isinstance(node, ast.BinOp) and isinstance(node.op, _DIVIDING)):
                self.risks.add((len(self.words), self._spelled(node)))
            if isinstance(node, _CONDITIONAL) and any(map(self._acts, ast.walk(node))):
                self._write(node)
            else:
                self._leave_out(ast.iter_child_nodes(node), bound)

    def _spelled(self, node: ast.AST) -> tuple[str, ...]:
        """Its words, which are not made part of the skeleton."""
        start, numbers = len(self.words), dict(self._numbers)
        self._write(node)
        found, self._numbers = tuple(self.words[start:]), numbers
        del self.words[start:]
        return found

    def _write(self, part: object) -> None:
        if isinstance(part, ast.Name):
            self.used.add(part.id)
        if isinstance(part, ast.Name) and part.id in self._variables:
            self.words.append(self._numbers.setdefault(part.id, f"#{len(self._numbers)}"))
        elif isinstance(part, ast.arg) and not self._is_typed:
            self.words.append(part.arg)
        elif isinstance(part, (ast.AST, list)):
            self.words.append(f"{type(part).__name__}(")
            for it in part if isinstance(part, list) else (value for _, value in ast.iter_fields(part)):
                self._write(it)
            self.words.append(")")
        else:
            self.words.append(repr(part))


def _flattened(body: Sequence[ast.stmt]) -> Iterator[ast.stmt]:
    """The statements, with no `else` after a branch that always leaves."""
    for node in body:
        if isinstance(node, ast.If) and node.orelse and _leaves(node.body):
            yield ast.copy_location(ast.If(node.test, node.body, []), node)
            yield from _flattened(node.orelse)
        else:
            yield node


def _leaves(body: Sequence[ast.stmt]) -> bool:
    last = body[-1] if body else None
    if isinstance(last, ast.If):
        return _leaves(last.body) and _leaves(last.orelse)
    return isinstance(last, (ast.Return, ast.Raise, ast.Break, ast.Continue))


def _raised(guard: ast.stmt) -> str:
    match guard:
        case ast.If(_, [ast.Raise(ast.expr() as error)]):
            return spelling(error.func if isinstance(error, ast.Call) else error)
    return "AssertionError" if isinstance(guard, ast.Assert) else ""
