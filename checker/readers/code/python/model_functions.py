"""Tell from its syntax alone whether a Python function computes a number.

It does if a value that leaves it comes from arithmetic, or from a choice between numbers:

    def pages(n): return (n + 4095) // 4096     # yes
    def width(half): return 2 if half else 4    # yes
    def last(items): return items[len(items) - 1]   # no: the number is only an index
    def label(n): return "page " + str(n)           # no: the sum is text
"""

from __future__ import annotations

import ast
import inspect
from collections.abc import Iterator, Mapping

from checker.design.context import RunContext
from checker.readers.code.catalogue import Listed
from checker.readers.code.python.syntax import Def, parse_module, read_module
from checker.readers.code.python.usage import word_of

_MATHS = frozenset({"min", "max", "sum", "abs", "round", "pow", "divmod", "ceil", "floor", "prod", "sqrt", "log2"})
_TEXTUAL = frozenset({"str", "repr", "join", "format", "Path", "list", "tuple", "set", "dirname", "strip", "replace"})
_OWN_RECEIVERS = ("self", "cls", "math", "np", "numpy", "jnp")
_COLLECTING = ("append", "update", "setdefault")
_NO_NUMBERS = (ast.JoinedStr, ast.List, ast.Tuple, ast.Set, ast.Dict, ast.ListComp, ast.SetComp)
_SIMPLE = frozenset({ast.Assign, ast.AugAssign, ast.Expr, ast.Return})
_DEFINITIONS = (ast.FunctionDef, ast.AsyncFunctionDef, ast.ClassDef)
_BLOCKS = ("body", "handlers", "cases", "orelse", "finalbody")


def list_python(context: RunContext, path: str) -> list[Listed]:
    # The tree is not kept, or a large repository would fill the memory.
    body = inspect.unwrap(parse_module)(path, read_module(context, path))
    functions = dict(definitions(body))
    flows = {name: _Flow(node) for name, node in functions.items()}
    own = _computing(flows)
    imported = {it.name for node in body if isinstance(node, ast.ImportFrom) for it in node.names}
    return [
        Listed(path, node.lineno, node.end_lineno or node.lineno, name, flows[name].uses(), name not in own)
        for name, node in functions.items()
        if name in own or flows[name].gives_a_number(imported)
    ]


def definitions(body: list[ast.stmt], prefix: str = "") -> Iterator[tuple[str, Def]]:
    """A module's functions and methods, by their full names. A function inside another is left out."""
    for node in _statements(body, into_definitions=False):
        if isinstance(node, Def):
            if not any(word_of(it) in ("setter", "deleter") for it in node.decorator_list):
                yield prefix + node.name, node
        elif isinstance(node, ast.ClassDef):
            yield from definitions(node.body, f"{prefix}{node.name}.")


def model_functions(functions: Mapping[str, Def]) -> set[str]:
    """The names of those that compute a number, themselves or through one of the others."""
    return _computing({name: _Flow(node) for name, node in functions.items()})


def _computing(flows: Mapping[str, _Flow]) -> set[str]:
    found: set[str] = set()
    while True:
        helpers = {name.rpartition(".")[2] for name in found} - {"__init__"}
        more = {name for name, flow in flows.items() if name not in found and flow.gives_a_number(helpers)}
        if not more:
            return found
        found |= more


def _statements(body: list[ast.stmt], *, into_definitions: bool) -> Iterator[ast.AST]:
    """Each statement at any depth, in order. Skipping the expressions makes this several times as fast as a walk."""
    pending: list[ast.AST] = [*reversed(body)]
    while pending:
        yield (node := pending.pop())
        if type(node) not in _SIMPLE and (into_definitions or not isinstance(node, _DEFINITIONS)):
            pending += reversed([inner for block in _BLOCKS for inner in getattr(node, block, ())])


class _Flow:
    """What the values that leave one function are made of, through its variables and in any order of statements."""

    def __init__(self, function: Def) -> None:
        self._assigned: dict[str, list[ast.AST]] = {}
        self._leaving: list[ast.AST] = []
        self._returned: list[ast.expr] = []
        self._tests: list[ast.expr] = []
        self._parameters = {it.arg for it in (*function.args.args, *function.args.kwonlyargs)}
        for statement in _statements(function.body, into_definitions=True):
            self._note(statement)
        self._words: set[str] = set()
        chooses = len(self._returned) > 1 and all(isinstance(it, ast.Constant) for it in self._returned)
        is_computed = self._follow(*self._returned, *self._leaving, *(self._tests if chooses else ()))
        self._is_arithmetic = is_computed or _are_several_numbers(self._returned)

    def gives_a_number(self, helpers: set[str]) -> bool:
        return self._is_arithmetic or not helpers.isdisjoint(self._words)

    def uses(self) -> tuple[str, ...]:
        """The words of the calls and attributes that its values are made from, or that choose among them."""
        self._follow(*self._tests)
        return tuple(sorted(self._words - {""}))

    def _note(self, node: ast.AST) -> None:
        match node:
            case ast.Return(ast.expr() as value) | ast.Expr(ast.Yield(ast.expr() as value)):
                self._returned.append(value)
            case ast.Assign(targets, value):
                self._assign(targets, value)
            case ast.AnnAssign(target, _, ast.expr() as value):
                self._assign([target], value)
            case ast.AugAssign(target, operator, value):
                self._assign([target], ast.BinOp(ast.Name(""), operator, value))
            case ast.Expr(ast.Call(callee) as call):
                if word_of(callee) in _COLLECTING and isinstance(callee, ast.Attribute):
                    collected = ast.Tuple([*call.args, *(it.value for it in call.keywords)])
                    self._assign([callee.value], collected)
                    self._leaving += [collected] * (getattr(callee.value, "id", "") in self._parameters)
                elif _is_own(callee):
                    self._leaving.append(call)
            case ast.If(test):
                self._tests.append(test)

    def _assign(self, targets: list[ast.expr], value: ast.AST) -> None:
        for target in targets:
            if isinstance(target, ast.Tuple | ast.List):
                self._assign(target.elts, value)
            elif isinstance(target, ast.Name):
                self._assigned.setdefault(target.id, []).append(value)
            else:
                self._leaving.append(value)

    def _follow(self, *roots: ast.AST) -> bool:
        """Notes the words in these values, and returns whether there is arithmetic in them."""
        pending, is_arithmetic = list(roots), False
        while pending:
            node = pending.pop()
            if isinstance(node, ast.Name):
                values = self._assigned.pop(node.id, [])
                is_arithmetic = is_arithmetic or _are_several_numbers(values)
                pending += values
            elif not isinstance(node, ast.Constant):
                is_arithmetic = is_arithmetic or _is_arithmetic(node)
                if isinstance(node, ast.Call | ast.Attribute):
                    self._words.add(word_of(node))
                pending += _value_parts(node)
        return is_arithmetic


def _value_parts(node: ast.AST) -> Iterator[ast.AST]:
    """The parts whose value may become the node's. An index does not, nor an argument of another library's function."""
    match node:
        case ast.Subscript(value) | ast.Attribute(value):
            yield value
        case ast.BinOp(left, _, right):
            yield from (left, right)
        case ast.Call(callee) if not _is_own(callee):
            return
        case ast.comprehension():
            return
        case _:
            yield from ast.iter_child_nodes(node)


def _is_own(callee: ast.expr) -> bool:
    root = callee
    while isinstance(root, ast.Attribute):
        root = root.value
    word = word_of(callee)
    is_near = root is callee or (word_of(root) in _OWN_RECEIVERS and "log" not in ast.dump(callee).replace(word, ""))
    return is_near or word[:1].isupper() or word == "format"


def _is_arithmetic(node: ast.AST) -> bool:
    match node:
        case ast.BinOp(_, ast.BitOr() | ast.MatMult()):
            return False
        case ast.BinOp():
            return not has_no_number(node)
        case ast.Call(callee):
            return word_of(callee) in _MATHS and _is_own(callee)
        case ast.IfExp(_, then, otherwise):
            return _is_number(then) or _is_number(otherwise)
        case ast.Compare(_, [ast.Lt() | ast.LtE() | ast.Gt() | ast.GtE(), *_]):
            return True
    return False


def has_no_number(operation: ast.expr) -> bool:
    """Whether it, or an operand of it, shows that this is a text, a path or a list."""
    pending: list[ast.expr] = [operation]
    while pending:
        match pending.pop():
            case ast.BinOp(left, _, right):
                pending += [left, right]
            case ast.Constant(str() | bytes()):
                return True
            case ast.Call(callee) if word_of(callee) in _TEXTUAL:
                return True
            case operand if isinstance(operand, _NO_NUMBERS):
                return True
    return False


def _is_number(node: ast.AST) -> bool:
    return isinstance(node, ast.Constant) and type(node.value) in (int, float)


def _are_several_numbers(values: list[ast.AST] | list[ast.expr]) -> bool:
    return len(values) > 1 and any(map(_is_number, values))
