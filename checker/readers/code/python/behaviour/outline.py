"""Outline a Python file: its definitions, the attributes that its classes and parsers declare, and its calls."""

from __future__ import annotations

import ast
import re
from collections.abc import Iterator, Mapping, Sequence

from checker.readers.code.behaviour.outline import CallSite, Definition, FileOutline
from checker.readers.code.frontend import Function
from checker.readers.code.python.syntax import bound_names, dotted_name, names_of

OPTIONS = "argparse"  # the class under which options are declared
_TOKEN = re.compile(r"\w+|\S")


def outline(path: str, body: Sequence[ast.stmt], text: str, functions: Sequence[Function]) -> FileOutline:
    nodes = [node for statement in body for node in ast.walk(statement)]
    imports = [it for it in nodes if isinstance(it, (ast.Import, ast.ImportFrom))]
    modules = [name for it in imports for name in (getattr(it, "module", None) or "", *(one.name for one in it.names))]
    starred = (it.module or "" for it in imports if isinstance(it, ast.ImportFrom) and it.names[0].name == "*")
    options = dict(filter(None, map(_option, nodes)))
    classes = [it for it in nodes if isinstance(it, ast.ClassDef)]
    fields = {name: it for cls in classes for name, it in _attributes(cls).items() if it}
    constructors = (it.args for it in nodes if isinstance(it, ast.FunctionDef) and it.name == "__init__")
    constructed = [it.arg for each in constructors for it in (*each.args, *each.kwonlyargs)]
    by_line = {it.lines.start: it for it in functions}
    declarations = [
        Definition(path, frozenset([name]), frozenset(), (name, "=", default)) for name, default in options.items()
    ]
    return FileOutline(
        (*_definitions(path, body, "", by_line, text.split("\n")), *declarations),
        frozenset(word for name in modules for word in name.split(".")),
        frozenset(it.rpartition(".")[2] for it in starred),
        {OPTIONS: tuple(options), **{cls.name: tuple(_attributes(cls)) for cls in classes}},
        {name: it for name, it in (fields | options).items() if it},
        frozenset([*options, *fields, *constructed, *filter(None, map(_key, nodes))]),
        tuple(_call_site(it) for it in nodes if isinstance(it, ast.Call)),
    )


def _definitions(
    path: str, body: Sequence[ast.stmt], scope: str, functions: Mapping[int, Function], lines: list[str]
) -> Iterator[Definition]:
    own = [f"class {scope}"] * bool(scope)
    for node in body:
        if isinstance(node, ast.ClassDef):
            header = [*node.bases, *node.keywords, *node.decorator_list]
            words = frozenset([node.name, f"class {node.name}"])
            yield Definition(path, words, _mentions(header), (node.name, *_syntax(header)))
            yield from _definitions(path, node.body, node.name, functions, lines)
        elif isinstance(node, ast.FunctionDef):
            yield _function(path, node, scope, functions.get(node.lineno), lines)
        elif isinstance(node, (ast.Import, ast.ImportFrom)):
            for alias in node.names:
                source = (getattr(node, "module", None) or "", alias.name)
                yield Definition(path, frozenset(bound_names([alias])), frozenset([alias.name]), source)
        elif isinstance(node, (ast.If, ast.Try)) and any(isinstance(it, ast.FunctionDef) for it in node.body):
            blocks = [*node.body, *node.orelse, *(it for each in getattr(node, "handlers", ()) for it in each.body)]
            yield from _definitions(path, blocks, scope, functions, lines)
        elif not _is_docstring(node) and "__name__" not in _mentions([getattr(node, "test", ast.Pass())]):
            words = frozenset([*bound_names([node]), *_changed_by(node), *[scope] * bool(scope)])
            yield Definition(path, words, _mentions([node]) | {*own}, _syntax([node]), scope=scope)


def _function(path: str, node: ast.FunctionDef, scope: str, listed: Function | None, lines: list[str]) -> Definition:
    body = [it for it in node.body if not _is_docstring(it)]
    signature = node.args
    defaults = [*signature.defaults, *filter(None, signature.kw_defaults)]
    mentions = _mentions([*body, *defaults, *node.decorator_list], hidden=names_of(node).local)
    inner = [it for statement in body for it in ast.walk(statement)]
    return Definition(
        path,
        frozenset([node.name, *[scope] * node.name.startswith("__")]) - {""},
        mentions | {f"class {scope}"},
        _syntax([*node.decorator_list, signature, *body]),
        "\n".join(lines[node.lineno - 1 : node.end_lineno]),
        scope,
        listed,
        useful=any(map(_gives_something, inner)),
    )


def _gives_something(node: ast.AST) -> bool:
    is_stored = isinstance(node, (ast.Attribute, ast.Subscript)) and isinstance(node.ctx, ast.Store)
    return is_stored or isinstance(node, (ast.Yield, ast.Global)) or (isinstance(node, ast.Return) and bool(node.value))


def _is_docstring(node: ast.stmt) -> bool:
    return isinstance(node, ast.Expr) and isinstance(node.value, ast.Constant)


def _syntax(nodes: Sequence[ast.AST]) -> tuple[str, ...]:
    lines = (line for node in nodes for line in ast.unparse(node).split("\n"))
    return tuple(
        it
        for line in lines
        for it in (" " * (len(line) - len(line.lstrip())), *_TOKEN.findall(line), *re.findall(r"'[^']* [^']*'", line))
    )


def _mentions(roots: Sequence[ast.AST], hidden: frozenset[str] = frozenset()) -> frozenset[str]:
    nodes = [node for root in roots for node in ast.walk(root)]
    imported = {it.asname or it.name for it in nodes if isinstance(it, ast.alias)}
    names = {it.id for it in nodes if isinstance(it, ast.Name)} - (hidden - imported)
    return frozenset([*names, *filter(None, map(_key, nodes))])


def _changed_by(statement: ast.stmt) -> Iterator[str]:
    """The objects that a statement changes in place, as `SIZES["a"] = 1` and `SIZES.update(more)` do."""
    for node in ast.walk(statement):
        if isinstance(node, (ast.Attribute, ast.Subscript)) and isinstance(node.ctx, ast.Store):
            yield from dotted_name(node if isinstance(node, ast.Attribute) else node.value).split(".")
        elif (
            isinstance(node, ast.Expr)
            and isinstance(node.value, ast.Call)
            and isinstance(node.value.func, ast.Attribute)
        ):
            yield dotted_name(node.value.func.value).rpartition(".")[2]


def _key(node: ast.AST) -> str:
    match node:
        case ast.Attribute(_, word) | ast.Subscript(_, ast.Constant(str() as word)):
            return word
        case ast.Call(ast.Attribute(_, "get"), [ast.Constant(str() as word), *_]):
            return word
        case ast.Call(ast.Name("getattr" | "hasattr"), [_, ast.Constant(str() as word), *_]):
            return word
        case ast.Compare(ast.Constant(str() as word), [ast.In() | ast.NotIn()]):
            return word
    return ""


def _constant_text(node: ast.expr | None) -> str:
    """The text of an expression that needs no name to be worked out, or else nothing."""
    is_fixed = node and not any(isinstance(it, (ast.Name, ast.Lambda, ast.Starred)) for it in ast.walk(node))
    return ast.unparse(node) if node and is_fixed else ""


def _attributes(cls: ast.ClassDef) -> dict[str, str]:
    """Each field and each attribute that a method assigns, with the text of its default if it has one."""
    found = {}
    for node in cls.body:
        if isinstance(node, ast.AnnAssign) and isinstance(node.target, ast.Name):
            value = node.value
            if isinstance(value, ast.Call):
                value = next((it.value for it in value.keywords if it.arg == "default"), None)
            found[node.target.id] = _constant_text(value)
    stored = (it for it in ast.walk(cls) if isinstance(it, ast.Attribute) and isinstance(it.ctx, ast.Store))
    for target in sorted(stored, key=lambda it: (it.lineno, it.col_offset)):
        if dotted_name(target.value) == "self":
            found.setdefault(target.attr, "")
    return found


def _option(node: ast.AST) -> tuple[str, str] | None:
    """The name and default of the option that a call of `add_argument` declares."""
    if not (isinstance(node, ast.Call) and isinstance(node.func, ast.Attribute) and node.func.attr == "add_argument"):
        return None
    flags = [it.value for it in node.args if isinstance(it, ast.Constant) and isinstance(it.value, str)]
    given = {it.arg: _constant_text(it.value) for it in node.keywords}
    flag = next((it for it in flags if it.startswith("--")), flags[0] if flags else "")
    name = given.get("dest", "").strip("'") or flag.lstrip("-").replace("-", "_")
    is_needed = given.get("required") == "True" or not flag.startswith("-")
    implied = {"'store_true'": "False", "'store_false'": "True"}.get(
        given.get("action", ""), "" if is_needed else "None"
    )
    return (name, given.get("default", implied)) if name else None


def _call_site(call: ast.Call) -> CallSite:
    arguments: dict[int | str, ast.expr] = {
        **dict(enumerate(call.args)),
        **{it.arg or "**": it.value for it in call.keywords},
    }
    word = dotted_name(call.func).rpartition(".")[2] or getattr(call.func, "attr", "")
    return CallSite(word, {key: _constant_text(it) or None for key, it in arguments.items()})
