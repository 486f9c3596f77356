"""Outline a Python file: its definitions, the attributes that its classes and parsers declare, and its calls."""

from __future__ import annotations

import ast
import builtins
import re
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from functools import partial
from typing import NamedTuple

from checker.readers.code.behaviour.outline import CallSite, FileOutline, OutlineItem
from checker.readers.code.frontend import FunctionRef
from checker.readers.code.python.behaviour.annotations import live_annotations, reflects
from checker.readers.code.python.behaviour.implicit_uses import (
    is_operator,
    operand_classes,
    positional_fields,
    special_methods,
    words_in,
)
from checker.readers.code.python.behaviour.stores import formulas_by_class
from checker.readers.code.python.syntax import Def, bound_names, dotted_name, names_of
from checker.terms.memo import per_run

OPTIONS = "argparse"  # the class under which options are declared
_LEAVES = (ast.Name, ast.Constant)
_KEYED = (ast.Attribute, ast.Subscript, ast.Call, ast.Compare)
_STRING = re.compile(r""" +(?:'(?:[^'\\]|\\.)*'|"(?:[^"\\]|\\.)*")""")
_TOKEN = re.compile(r"\w+|\S")


class _Source(NamedTuple):
    lines: list[str]
    reflects: bool  # on annotations


def outline(path: str, body: Sequence[ast.stmt], text: str, functions: Sequence[FunctionRef]) -> FileOutline:
    nodes = _nodes(body)
    imports = [it for it in nodes if isinstance(it, (ast.Import, ast.ImportFrom))]
    modules = [name for it in imports for name in (getattr(it, "module", None) or "", *(one.name for one in it.names))]
    starred = (it.module or "" for it in imports if isinstance(it, ast.ImportFrom) and it.names[0].name == "*")
    declared = list(filter(None, map(_option, nodes)))
    options = {name: default for name, default, _ in declared}
    classes = [it for it in nodes if isinstance(it, ast.ClassDef)]
    fields = {name: it for cls in classes for name, it in _attributes(cls).items() if it}
    constructors = (it.args for it in nodes if isinstance(it, Def) and it.name == "__init__")
    constructed = [it.arg for each in constructors for it in (*each.args, *each.kwonlyargs)]
    by_line = {it.lines.start: it for it in functions}
    declarations = [
        OutlineItem(path, frozenset([name]), frozenset(), (name, "=", default)) for name, default in options.items()
    ]
    positional = dict(filter(None, map(positional_fields, nodes)))
    declarations += [
        OutlineItem(path, frozenset([f"layout {name}"]), frozenset(), it) for name, it in positional.items()
    ]
    definitions = list(_definitions(path, body, "", by_line, _Source(text.split("\n"), reflects(text))))
    return FileOutline(
        (*definitions, *declarations, *_starred(path, imports, definitions)),
        frozenset(word for name in modules for word in name.split(".")),
        frozenset(it.rpartition(".")[2] for it in starred),
        {OPTIONS: tuple(options), **{cls.name: tuple(_attributes(cls)) for cls in classes}},
        {name: it for name, it in (fields | options).items() if it},
        frozenset([*options, *fields, *constructed, *filter(None, map(_key, nodes))]),
        tuple(_call_site(it) for it in nodes if isinstance(it, ast.Call)),
        positional=positional,
        types={name: kind for name, _, kind in declared if kind in ("int", "float")},
        formulas=partial(formulas_by_class, classes),
    )


def _starred(path: str, imports: Sequence[ast.stmt], definitions: Sequence[OutlineItem]) -> Iterator[OutlineItem]:
    """Each word that the file does not define may come from one of its `import *`."""
    stars = [it for it in imports if isinstance(it, ast.ImportFrom) and it.names[0].name == "*"]
    defined = {*dir(builtins), *(word for it in definitions for word in it.words)}
    for word in sorted({word for it in definitions for word in it.mentions} - defined) if stars else ():
        if word.isidentifier():
            yield OutlineItem(path, frozenset([word]), frozenset(), _syntax(stars), useful=False)


def _definitions(
    path: str, body: Sequence[ast.stmt], scope: str, functions: Mapping[int, FunctionRef], source: _Source
) -> Iterator[OutlineItem]:
    own = [f"class {scope}"] * bool(scope)
    times: Counter[str] = Counter()  # how often each word has been assigned so far
    for node in body:
        if isinstance(node, ast.ClassDef):
            header = [*node.bases, *node.keywords, *node.decorator_list]
            words = frozenset([node.name, f"class {node.name}"])
            yield OutlineItem(path, words, _mentions(header), (node.name, "(", *_syntax(header)), is_statement=True)
            if settings := re.findall(
                r"(?:\w+: .*)?\b(?:eq|compare)=False", "\n".join(map(ast.unparse, _settings(node)))
            ):
                yield OutlineItem(path, frozenset([node.name, f"operators {node.name}"]), frozenset(), tuple(settings))
            # The order of fields is that of a constructor's parameters, and of an enum's numbers.
            fields = bound_names([it for it in node.body if isinstance(it, (ast.Assign, ast.AnnAssign))])
            yield OutlineItem(path, frozenset([node.name]), frozenset(), (node.name, ":", *fields))
            yield from _definitions(path, node.body, node.name, functions, source)
        elif isinstance(node, Def):
            yield _function(path, node, scope, functions.get(node.lineno), source)
            for decorator in node.decorator_list:
                if registry := _reached_by(ast.Expr(ast.Call(decorator, [], [])), body):
                    syntax = (*_syntax([decorator]), node.name)
                    has_key = bool(getattr(decorator, "args", ()))
                    yield OutlineItem(path, frozenset(registry), frozenset([node.name]), syntax, is_statement=has_key)
        elif isinstance(node, (ast.Import, ast.ImportFrom)):
            for alias in node.names:
                origin = ("." * getattr(node, "level", 0) + (getattr(node, "module", None) or ""), alias.name)
                yield OutlineItem(
                    path, frozenset(bound_names([alias])), frozenset([alias.name]), origin, is_import=True
                )
        elif isinstance(node, (ast.If, ast.Try)) and any(isinstance(it, Def) for it in node.body):
            blocks = [*node.body, *node.orelse, *(it for each in getattr(node, "handlers", ()) for it in each.body)]
            if isinstance(node, ast.If):
                chosen = frozenset(bound_names([node]))
                yield OutlineItem(path, chosen, _mentions([node.test]), _syntax([node.test]), scope=scope)
            yield from _definitions(path, blocks, scope, functions, source)
        elif "__name__" in _mentions([getattr(node, "test", ast.Pass())]):
            yield OutlineItem(path, frozenset(), _mentions([node]), _syntax([node]), useful=False, is_statement=True)
        elif not (_is_docstring(node) or isinstance(node, ast.Pass)):
            changed, mentions = {*bound_names([node]), *_reached_by(node, body)}, _mentions([node])
            order = [f"{word} {times[word]}" for word in sorted(mentions) if times[word] > 1]
            mentions |= _layouts([node.annotation] if isinstance(node, ast.AnnAssign) else [])
            times.update(bound_names([node]))
            words = frozenset([*changed, *[scope] * bool(scope)])
            yield OutlineItem(
                path, words, mentions | {*own}, (*_syntax([node]), *order), scope=scope, is_statement=True
            )


def _settings(cls: ast.ClassDef) -> list[ast.AST]:
    return [*cls.decorator_list, *(it for it in cls.body if isinstance(it, ast.AnnAssign))]


def _function(path: str, node: Def, scope: str, listed: FunctionRef | None, source: _Source) -> OutlineItem:
    body = [it for it in node.body if not _is_docstring(it)]
    signature = node.args
    defaults = [*signature.defaults, *filter(None, signature.kw_defaults)]
    mentions = _mentions([*body, *defaults, *node.decorator_list], hidden=names_of(node).local)
    annotations = [it.annotation for it in ast.walk(signature) if isinstance(it, ast.arg) and it.annotation]
    mentions |= _layouts(annotations) | {f"layout {scope}", *(f"operators {it}" for it in operand_classes(node))}
    if "value" in mentions:  # An enum's member is not named where its value is read.
        mentions |= _mentions(annotations) | {scope} - {""}
    inner = _nodes(body)
    if scope and _uses_itself(inner):
        mentions |= {f"operators {scope}"}
    live = live_annotations([node, *inner], is_reflected=source.reflects)
    return OutlineItem(
        path,
        frozenset([node.name, *[scope] * node.name.startswith("__"), *[f"operators {scope}"] * is_operator(node.name)])
        - {""},
        mentions | {f"class {scope}"},
        ("async",) * isinstance(node, ast.AsyncFunctionDef)
        + _syntax([*node.decorator_list, signature, *body, *filter(None, [node.returns] * ("0 return" in live))]),
        "\n".join(source.lines[node.lineno - 1 : node.end_lineno]),
        scope,
        listed,
        useful=any(map(_gives_something, inner)),
        is_statement=listed is None,  # as for a setter, or the first of two definitions
        multiplies=any(isinstance(it, (ast.Mult, ast.Div, ast.FloorDiv)) for it in inner),
        annotations=live,
        special_methods=partial(special_methods, node),
    )


def _uses_itself(nodes: Sequence[ast.AST]) -> bool:
    """Whether `self` is used as a whole, as in `len(self)`, and not only for its attributes."""
    owners = {it.value for it in nodes if type(it) is ast.Attribute}
    return any(type(it) is ast.Name and it.id == "self" and it not in owners for it in nodes)


def _gives_something(node: ast.AST) -> bool:
    is_stored = isinstance(node, (ast.Attribute, ast.Subscript)) and isinstance(node.ctx, ast.Store)
    return is_stored or isinstance(node, (ast.Yield, ast.Global)) or (isinstance(node, ast.Return) and bool(node.value))


def _is_docstring(node: ast.stmt) -> bool:
    return isinstance(node, ast.Expr) and isinstance(node.value, ast.Constant)


def _syntax(nodes: Sequence[ast.AST]) -> tuple[str, ...]:
    lines = (line for node in nodes for line in _lines(node))
    return tuple(
        it
        for line in lines
        for it in (" " * (len(line) - len(line.lstrip())), *_TOKEN.findall(line), *re.findall(r"'[^']* [^']*'", line))
    )


def _lines(node: ast.AST) -> list[str]:
    """A string that is a statement of its own is a comment."""
    first, *rest = ast.unparse(node).split("\n")
    return [first, *(it for it in rest if not _STRING.fullmatch(it))]


def _nodes(roots: Sequence[ast.AST]) -> list[ast.AST]:
    """Those of each root in the order of `ast.walk`, but without the marks for loads and stores, and much sooner."""
    found: list[ast.AST] = []
    for root in roots:
        nodes = [root]
        for node in nodes:
            for field in node._fields if type(node) not in _LEAVES else ():
                value = getattr(node, field, None)
                if type(value) is list:
                    nodes += [it for it in value if isinstance(it, ast.AST)]
                elif field != "ctx" and isinstance(value, ast.AST):
                    nodes.append(value)
        found += nodes
    return found


def _mentions(roots: Sequence[ast.AST], hidden: frozenset[str] = frozenset()) -> frozenset[str]:
    nodes = _nodes(roots)
    imported = {it.asname or it.name for it in nodes if isinstance(it, ast.alias)}
    names = {it.id for it in nodes if isinstance(it, ast.Name)} - (hidden - imported)
    return frozenset([*names, *filter(None, map(_key, nodes))])


def _layouts(annotations: Sequence[ast.expr]) -> frozenset[str]:
    """Code may unpack or compare an object without naming its class anywhere else."""
    return frozenset(f"layout {word}" for it in annotations for word in words_in(it))


def _reached_by(statement: ast.stmt, body: Sequence[ast.stmt]) -> set[str]:
    """What a statement may change, also through the functions that it calls and the aliases in its block."""
    found, pending = set(_changed_by(statement)), [statement]
    if isinstance(statement, ast.Expr) and isinstance(call := statement.value, ast.Call):
        is_own = any(isinstance(it, Def) and it.name == dotted_name(call.func) for it in body)
        found.update(it.id for it in call.args if is_own and isinstance(it, ast.Name))
    for code in pending:
        called = {dotted_name(it.func) for it in ast.walk(code) if isinstance(it, ast.Call)}
        for function in body if called else ():
            if isinstance(function, Def) and function.name in called and function not in pending:
                names = names_of(function)
                found |= {*names.declared_global, *_changed_by(function)} - names.local
                pending.append(function)
    for alias in reversed(body) if found else ():
        if isinstance(alias, ast.Assign) and isinstance(alias.value, (ast.Name, ast.Attribute, ast.Subscript)):
            found |= _mentions([alias.value]) if found.intersection(bound_names([alias])) else set()
    return found


def _changed_by(statement: ast.stmt) -> Iterator[str]:
    """The objects that a statement changes in place, as `SIZES["a"] = 1` and `SIZES.update(more)` do."""
    for node in ast.walk(statement):
        if isinstance(node, (ast.Attribute, ast.Subscript)) and not isinstance(node.ctx, ast.Load):
            yield from dotted_name(node if isinstance(node, ast.Attribute) else node.value).split(".")
        elif (
            isinstance(node, ast.Expr)
            and isinstance(node.value, ast.Call)
            and isinstance(node.value.func, ast.Attribute)
        ):
            yield dotted_name(node.value.func.value).rpartition(".")[2]


def _key(node: ast.AST) -> str:
    if type(node) not in _KEYED:
        return ""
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


@per_run
def _attributes(cls: ast.ClassDef) -> dict[str, str]:
    """Each field and each attribute that a method assigns, with the text of its default if it has one."""
    found = {}
    for node in cls.body:
        if isinstance(node, ast.AnnAssign) and isinstance(node.target, ast.Name):
            value = node.value
            if isinstance(value, ast.Call):
                value = next((it.value for it in value.keywords if it.arg == "default"), None)
            found[node.target.id] = _constant_text(value)
    stored = (it for it in _nodes([cls]) if isinstance(it, ast.Attribute) and isinstance(it.ctx, ast.Store))
    for target in sorted(stored, key=lambda it: (it.lineno, it.col_offset)):
        if dotted_name(target.value) == "self":
            found.setdefault(target.attr, "")
    return found


def _option(node: ast.AST) -> tuple[str, str, str] | None:
    """The name, default and type of the option that a call of `add_argument` declares."""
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
    kind = next((dotted_name(it.value) for it in node.keywords if it.arg == "type"), "")
    return (name, given.get("default", implied), kind) if name else None


def _call_site(call: ast.Call) -> CallSite:
    arguments: dict[int | str, ast.expr] = {
        **dict(enumerate(call.args)),
        **{it.arg or "**": it.value for it in call.keywords},
    }
    word = dotted_name(call.func).rpartition(".")[2] or getattr(call.func, "attr", "")
    return CallSite(word, {key: _constant_text(it) or None for key, it in arguments.items()})
