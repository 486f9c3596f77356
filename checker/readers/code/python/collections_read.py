"""Find the tuples and lists that Python functions go through, and what they read from each item.

rows, columns = self.shape                      # two numbers
total = sum(it.flops for it in self.layers)     # objects that have `flops`
"""

from __future__ import annotations

import ast
from collections.abc import Iterable, Iterator

from checker.readers.code.python.syntax import spelling
from checker.readers.code.python.usage import word_of
from checker.readers.code.summaries.survey import Collection

_REDUCTIONS = ("sum", "prod", "min", "max", "reduce")
_PASSING_ON = ("sorted", "reversed", "list", "tuple")


def collections_in(functions: Iterable[ast.FunctionDef]) -> list[Collection]:
    return [found for function in functions for node in ast.walk(function) for found in _read_by(node)]


def _read_by(node: ast.AST) -> Iterator[Collection]:
    lines = range(getattr(node, "lineno", 0), (getattr(node, "end_lineno", None) or 0) + 1)
    match node:
        case ast.Assign([ast.Tuple(items) | ast.List(items)], value) if not isinstance(value, ast.Tuple):
            if not any(isinstance(it, ast.Starred | ast.Tuple) for it in items):
                yield Collection(spelling(value), lines, length=len(items))
        case ast.For(target, items):
            yield from _iterated(target, items, node, lines)
        case ast.GeneratorExp(_, generators) | ast.ListComp(_, generators):
            yield from _iterated(generators[0].target, generators[0].iter, node, lines)
        case ast.Call(callee, arguments) if word_of(callee) in _REDUCTIONS:
            for items in arguments[1:2] if word_of(callee) == "reduce" else arguments if len(arguments) == 1 else ():
                if isinstance(items, ast.Name | ast.Attribute | ast.Subscript):
                    yield Collection(spelling(items), lines)


def _iterated(target: ast.expr, items: ast.expr, loop: ast.AST, lines: range) -> Iterator[Collection]:
    match target, items:
        case _, ast.Call(ast.Name(callee), [inner]) if callee in _PASSING_ON:
            yield from _iterated(target, inner, loop, lines)
        case ast.Tuple([_, item]), ast.Call(ast.Name("enumerate"), [inner]):
            yield from _iterated(item, inner, loop, lines)
        case ast.Tuple(names), ast.Call(ast.Name("zip"), lists):
            for item, inner in zip(names, lists, strict=False):
                yield from _iterated(item, inner, loop, lines)
        case ast.Name(name), ast.Name() | ast.Attribute() | ast.Subscript():
            read = [it for it in ast.walk(loop) if isinstance(it, ast.Attribute) and spelling(it.value) == name]
            read.sort(key=lambda it: (it.lineno, it.col_offset))
            called = {it.func for it in ast.walk(loop) if isinstance(it, ast.Call)}
            yield Collection(spelling(items), lines, tuple(dict.fromkeys(it.attr for it in read if it not in called)))
