"""Find the tuples and lists that Python functions go through, and what they read from each item.

rows, columns = self.shape                      # two numbers
total = sum(it.flops for it in self.layers)     # objects that have `flops`
"""

from __future__ import annotations

import ast
from collections.abc import Iterable, Iterator

from checker.readers.code.python.own_arithmetic import operands_in
from checker.readers.code.python.syntax import Def, spelling
from checker.readers.code.python.usage import word_of
from checker.readers.code.summaries.survey import Collection

_REDUCTIONS = ("sum", "prod", "min", "max", "reduce")
_PASSING_ON = ("sorted", "reversed", "list", "tuple")


def collections_in(function: Def, helpers: Iterable[Def]) -> list[Collection]:
    """The function's own come first, then those that it hands to a helper, and last those of the helpers."""
    theirs = {helper: _all_read_by(helper) for helper in helpers}
    calls = [it for it in ast.walk(function) if isinstance(it, ast.Call)]
    handed = [it for call in calls for helper, read in theirs.items() for it in _handed(call, helper, read)]
    return [*_all_read_by(function), *handed, *(it for read in theirs.values() for it in read)]


def _all_read_by(function: Def) -> list[Collection]:
    return [found for node in ast.walk(function) for found in _read_by(node)]


def _handed(call: ast.Call, helper: Def, read: list[Collection]) -> Iterator[Collection]:
    if read and word_of(call.func) == helper.name:
        parameters = [it.arg for it in (*helper.args.posonlyargs, *helper.args.args) if it.arg not in ("self", "cls")]
        passed = dict(zip(parameters, call.args, strict=False)) | {it.arg or "": it.value for it in call.keywords}
        for collection in read:
            if isinstance(argument := passed.get(collection.source), ast.Name | ast.Attribute | ast.Subscript):
                yield collection._replace(source=spelling(argument))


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
        case ast.Name(index), ast.Call(ast.Name("range"), [ast.Call(ast.Name("len"), [counted])]):
            picked = (it for it in operands_in(ast.walk(loop)) if isinstance(it, ast.Subscript))
            indexed = dict.fromkeys(spelling(it.value) for it in picked if spelling(it.slice) == index)
            yield from (Collection(it, lines) for it in indexed if spelling(counted) in indexed)
        case _, ast.Call(ast.Name("range")):
            return
        case ast.Name(name), ast.Name() | ast.Attribute() | ast.Subscript() | ast.Call():
            read = [it for it in ast.walk(loop) if isinstance(it, ast.Attribute) and spelling(it.value) == name]
            read.sort(key=lambda it: (it.lineno, it.col_offset))
            fields = tuple(dict.fromkeys(it.attr for it in read))
            yield Collection(spelling(items), lines, fields, parts=("",) * _is_asked_for_more(name, loop))
        case ast.Tuple(names), ast.Name() | ast.Attribute() | ast.Subscript() | ast.Call() if names[1:]:
            numbers = {it.id for it in operands_in(ast.walk(loop)) if isinstance(it, ast.Name)}
            yield Collection(spelling(items), lines, parts=tuple(it * (it in numbers) for it in map(spelling, names)))


def _is_asked_for_more(item: str, loop: ast.AST) -> bool:
    """Whether the loop calls a method of the item, or goes deeper into it than one attribute."""
    for node in ast.walk(loop):
        match node:
            case (
                ast.Call(ast.Attribute(ast.Name(name)))
                | ast.Attribute(ast.Attribute(ast.Name(name)))
                | ast.Subscript(ast.Attribute(ast.Name(name)) | ast.Name(name))
            ) if name == item:
                return True
    return False
