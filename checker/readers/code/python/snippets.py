"""Parse the pieces of Python in a rule file: `setup`, `call`, `gives` and the keys of `given`."""

from __future__ import annotations

import ast
import keyword
import re
import unicodedata
from collections.abc import Iterable, Iterator
from contextlib import suppress

from checker.design.declarations import Snippet
from checker.design.errors import InvalidProject, Problem
from checker.readers.code.python.syntax import FUNCTIONS, names_of, own_nodes, parse
from checker.readers.code.python.values import BOOL, FLOAT, INT, PyNumber, Text
from checker.readers.code.values import Opaque, Value
from checker.terms.expr import Expr, ExpressionError, Op, apply
from checker.terms.facts import Sort, is_integer, sort_of
from checker.terms.location import Location
from checker.terms.walk import written_inputs

_ESCAPE = "_keyword_"
_STRING_OR_WORD = re.compile(r"""("(?:[^"\\]|\\.)*"|'(?:[^'\\]|\\.)*')|\w+""")


def parse_snippet(snippet: Snippet, declared: Iterable[str] = ()) -> ast.expr:
    """A keyword that is among the declared names is a name, unless the text parses as it stands."""
    try:
        tree = _parsed(f"({snippet.text}\n)", "eval", declared)
    except SyntaxError as error:
        message = f"`{snippet.text}` is not a Python expression: {error.msg}"
        raise InvalidProject([Problem(snippet.at, message)]) from None
    assert isinstance(tree, ast.Expression)
    return tree.body


def parse_setup(setup: Snippet, declared: Iterable[str]) -> list[ast.stmt]:
    try:
        tree = _parsed(setup.text, "exec", declared)
    except SyntaxError as error:
        at = line_in(setup, error.lineno or 1)
        raise InvalidProject([Problem(at, f"`setup` is not valid Python: {error.msg}")]) from None
    assert isinstance(tree, ast.Module)
    if stray := next((it for it in own_nodes(tree.body) if isinstance(it, (ast.Return, ast.Yield))), None):
        raise InvalidProject([Problem(line_in(setup, stray.lineno), "`setup` gives no value; put that under `call`")])
    return tree.body


def line_in(snippet: Snippet, line: int) -> Location:
    return Location(snippet.at.path, snippet.at.line + line - 1)


def _parsed(text: str, mode: str, declared: Iterable[str]) -> ast.AST:
    keywords = set(filter(keyword.iskeyword, declared))
    with suppress(SyntaxError):
        return parse(text, mode)
    tree = parse(_STRING_OR_WORD.sub(lambda word: _ESCAPE * (word[0] in keywords) + word[0], text), mode)
    for node in ast.walk(tree):
        if isinstance(node, ast.Name):
            node.id = node.id.removeprefix(_ESCAPE)
    return tree


def free_names(
    node: ast.AST, bound: frozenset[str] = frozenset(), leads: bool = False
) -> Iterator[tuple[ast.Name, bool]]:
    """Each name that the text does not bind, and whether it leads a call, an attribute or an item."""
    if isinstance(node, (*FUNCTIONS, ast.ListComp, ast.SetComp, ast.DictComp, ast.GeneratorExp)):
        bound |= names_of(node).local
    if isinstance(node, ast.Name) and node.id not in bound:
        yield node, leads
    first = node.func if isinstance(node, ast.Call) else getattr(node, "value", None)
    for child in ast.iter_child_nodes(node):
        yield from free_names(
            child, bound, child is first and isinstance(node, (ast.Call, ast.Attribute, ast.Subscript))
        )


def as_identifier(name: str) -> str:
    """The name as Python normalises it, which changes some letters, such as the micro sign."""
    return unicodedata.normalize("NFKC", name)


def from_rules(value: Expr | Opaque) -> Value:
    """A formula's value, with the type that Python code would be given."""
    if isinstance(value, Opaque):
        return value
    try:
        if sort_of(value) is Sort.TEXT:
            return Text(value, loose=True)
        if sort_of(value) is Sort.BOOL:
            return PyNumber(value, BOOL)
        if is_integer(value):
            return PyNumber(value, INT, loose=True)
    except ExpressionError:
        pass
    is_real = any(domain.is_real for domain in written_inputs(value).values())
    floating = apply(Op.NE, apply(Op.FLOOR, value), value)
    return PyNumber(value, FLOAT if is_real else INT | FLOAT, loose=True, floating=floating)
