"""Parse Python source, and answer questions that need only its syntax tree, such as which names a function binds."""

import ast
import re
import sys
import warnings
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from importlib.util import decode_source

from checker.design.context import RunContext
from checker.design.errors import InvalidProject, Problem
from checker.terms.location import Location
from checker.terms.memo import per_run

FUNCTIONS = (ast.FunctionDef, ast.AsyncFunctionDef, ast.Lambda)
Def = ast.FunctionDef | ast.AsyncFunctionDef
MAX_NESTING = 2_000
# The methods that change a list, a dict or a set.
CHANGING = frozenset({"append", "extend", "insert", "add", "update", "setdefault", "pop", "remove", "clear"})

_DECLARE = "save it as UTF-8, or declare its encoding in a coding line"
_NEWER_SYNTAX = (
    ((3, 12), "a `type` statement", re.compile(r"^\s*type\s+\w+\s*[=\[]")),
    ((3, 12), "type parameters", re.compile(r"\b(?:def|class)\s+\w+\s*\[")),
    ((3, 12), "an f-string", re.compile(r"""(?i)\b(?:r?f|fr)["'][^\n]*\{|\nf-string""")),
    ((3, 14), "`except` without brackets", re.compile(r"^\s*except\s+[\w.]+\s*,")),
    ((3, 14), "a template string", re.compile(r"""(?<![\w"'\\])t["'][^\n]*\{""")),
)


@dataclass(frozen=True)
class Bindings:
    """How a function, class body or comprehension binds names. `shared` are declared `global` or `nonlocal`."""

    local: frozenset[str] = frozenset()
    declared_global: frozenset[str] = frozenset()
    shared: frozenset[str] = frozenset()
    yields: bool = False


def parse(text: str, mode: str = "exec") -> ast.AST:
    """Parse the text, or raise `SyntaxError`."""
    try:
        with shallow_stack(), warnings.catch_warnings(action="ignore"):
            return ast.parse(text, mode=mode)
    except (RecursionError, MemoryError):
        raise SyntaxError("it nests too deeply") from None
    except ValueError as error:
        raise SyntaxError(str(error)) from None


@contextmanager
def shallow_stack() -> Iterator[None]:
    """Lower the recursion limit for a while. The reader's own is too high for parsers that recurse on the C stack."""
    frame, depth, limit = sys._getframe(), 0, sys.getrecursionlimit()
    while frame.f_back:
        frame, depth = frame.f_back, depth + 1
    sys.setrecursionlimit(depth + MAX_NESTING)
    try:
        yield
    finally:
        sys.setrecursionlimit(limit)


def read_module(context: RunContext, path: str) -> str:
    """The file's text, decoded as CPython does: by its coding line, or else as UTF-8."""
    try:
        return decode_source(context.read_bytes(path))
    except UnicodeDecodeError as error:
        line = error.object.count(b"\n", 0, error.start) + 1
        problem = Problem(Location(path, line), f"the file is not {error.encoding.upper()}; {_DECLARE}")
    except (SyntaxError, LookupError, UnicodeError) as error:
        problem = Problem(Location(path, 1), f"Python cannot decode this file ({error}); {_DECLARE}")
    raise InvalidProject([problem])


@per_run
def parse_module(path: str, text: str) -> list[ast.stmt]:
    try:
        tree = parse(text)
    except SyntaxError as error:
        raise InvalidProject([Problem(Location(path, error.lineno or 1), _syntax_problem(error, text))]) from None
    assert isinstance(tree, ast.Module)
    return tree.body


def _syntax_problem(error: SyntaxError, text: str) -> str:
    running = f"{sys.version_info.major}.{sys.version_info.minor}"
    line = "".join(text.split("\n")[(error.lineno or 1) - 1 :][:1])
    for version, feature, pattern in _NEWER_SYNTAX:
        if sys.version_info < version and pattern.search(f"{line}\n{error.msg}"):
            needed = ".".join(map(str, version))
            return (
                f"this is not valid in Python {running}, which runs specproof: {error.msg}. "
                f"If the line uses {feature} of Python {needed}, install specproof under that version or a later one"
            )
    return f"this is not valid Python {running}: {error.msg}"


@per_run
def spelling(node: ast.AST) -> str:
    """A text that is the same for expressions that differ only in spaces, quotes and brackets."""
    return ast.unparse(node)


@per_run
def names_of(scope: ast.AST) -> Bindings:
    if isinstance(scope, (ast.ListComp, ast.SetComp, ast.DictComp, ast.GeneratorExp)):
        return Bindings(frozenset(bound_names(clause.target for clause in scope.generators)))
    assert isinstance(scope, (*FUNCTIONS, ast.ClassDef))
    body = scope.body if isinstance(scope.body, list) else [scope.body]
    parameters = [] if isinstance(scope, ast.ClassDef) else ast.iter_child_nodes(scope.args)
    return bindings_in(body, [node.arg for node in parameters if isinstance(node, ast.arg)])


def bindings_in(body: Sequence[ast.AST], parameters: Iterable[str] = ()) -> Bindings:
    nodes = list(own_nodes(body))
    declarations = [node for node in nodes if isinstance(node, (ast.Global, ast.Nonlocal))]
    shared = frozenset(name for node in declarations for name in node.names)
    return Bindings(
        frozenset([*bound_names(body), *parameters]) - shared,
        frozenset(name for node in declarations if isinstance(node, ast.Global) for name in node.names),
        shared,
        any(isinstance(node, (ast.Yield, ast.YieldFrom)) for node in nodes),
    )


def own_nodes(roots: Iterable[ast.AST]) -> Iterator[ast.AST]:
    """The nodes, without those that belong to an inner scope."""
    pending = list(roots)
    while pending:
        yield (node := pending.pop())
        if isinstance(node, ast.comprehension):
            pending += [node.iter, *node.ifs]
        elif isinstance(node, (*FUNCTIONS, ast.ClassDef)):
            inner = set(node.body) if isinstance(node.body, list) else {node.body}
            pending += [child for child in ast.iter_child_nodes(node) if child not in inner]
        else:
            pending += ast.iter_child_nodes(node)


def bound_names(roots: Iterable[ast.AST]) -> Iterator[str]:
    return filter(None, map(name_bound_by, own_nodes(roots)))


def name_bound_by(node: ast.AST) -> str:
    match node:
        case ast.Name(ctx=ast.Store() | ast.Del()):
            return node.id
        case ast.FunctionDef() | ast.AsyncFunctionDef() | ast.ClassDef():
            return node.name
        case ast.alias():
            return node.asname or node.name.partition(".")[0]
        case ast.ExceptHandler(name=str(name)) | ast.MatchAs(name=str(name)) | ast.MatchStar(name=str(name)):
            return name
        case ast.MatchMapping(rest=str(name)):
            return name
    return ""


def chain(node: ast.expr) -> list[ast.expr]:
    """`a.b(c)[d]`, then `a.b(c)`, `a.b` and `a`."""
    links = [node]
    while isinstance(node, (ast.Attribute, ast.Subscript, ast.Call)):
        links.append(node := node.func if isinstance(node, ast.Call) else node.value)
    return links


def dotted_name(node: ast.expr) -> str:
    """`a.b` for `a.b(c)[d]`."""
    links = reversed(chain(node))
    return ".".join(name for link in links if (name := getattr(link, "attr", None) or getattr(link, "id", None)))


@per_run
def assigned_attributes(cls: ast.ClassDef) -> frozenset[str]:
    """The attributes that the class's methods assign, on any object."""
    names = set()
    for node in ast.walk(cls):
        if isinstance(node, ast.Attribute) and not isinstance(node.ctx, ast.Load):
            names.add(node.attr)
        elif isinstance(node, ast.Call) and "setattr" in dotted_name(node.func):
            names |= {str(arg.value) for arg in node.args[:2] if isinstance(arg, ast.Constant)}
    return frozenset(names)


@per_run
def assigns_any_attribute(cls: ast.ClassDef) -> bool:
    """Whether its methods assign attributes whose names they compute, as from keyword arguments."""
    calls = [(spelling(it.func), it.args) for it in ast.walk(cls) if isinstance(it, ast.Call)]
    return any(
        name.endswith(".__dict__.update")
        or bool(re.fullmatch(r"vars\(\w+\)\.update", name))
        or ("setattr" in name and not any(isinstance(it, ast.Constant) for it in arguments[:2]))
        for name, arguments in calls
    )


@per_run
def declares_outer(function: ast.AST) -> bool:
    return any(isinstance(node, (ast.Global, ast.Nonlocal)) for node in ast.walk(function))


@per_run
def outer_names(function: ast.AST) -> list[tuple[str, ...]]:
    """The dotted names in it that do not start with one of its own variables."""
    names = dict.fromkeys(_dotted(node) for node in ast.walk(function) if isinstance(node, (ast.Name, ast.Attribute)))
    return [name for name in names if name and name[0] not in names_of(function).local]


@per_run
def attribute_owners(function: ast.AST) -> list[tuple[str, ...]]:
    """The dotted names whose attributes it assigns or deletes. A call counts as its callee."""
    targets = (it for it in ast.walk(function) if isinstance(it, ast.Attribute) and not isinstance(it.ctx, ast.Load))
    return [name for name in dict.fromkeys(_dotted(target.value) for target in targets) if name]


def _dotted(node: ast.expr) -> tuple[str, ...]:
    if isinstance(node, ast.Attribute):
        return (*owner, node.attr) if (owner := _dotted(node.value)) else ()
    return _dotted(node.func) if isinstance(node, ast.Call) else (node.id,) if isinstance(node, ast.Name) else ()


def operator_line(left: ast.expr, right: ast.expr, lines: Sequence[str]) -> int:
    """The line of the operator between two operands."""
    last = left.end_lineno or left.lineno
    for number in range(last + 1, min(right.lineno, len(lines)) + 1):
        if lines[number - 1].lstrip(" \t)").startswith(tuple("+-*/%<>=!&|^@")):
            return number
    return last
